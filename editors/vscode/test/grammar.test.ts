// Runs the grammars in the tokeniser that VS Code uses.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";

const root = path.resolve(__dirname, "../..");
const engine = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(new Uint8Array(engine).buffer).then(() => oniguruma),
  loadGrammar: (scope) => {
    const file = path.join(root, "syntaxes", `${scope.replace("source.", "")}.tmLanguage.json`);
    return Promise.resolve(textmate.parseRawGrammar(fs.readFileSync(file, "utf8"), file));
  },
});

/** Each token with its innermost scope, and how many rules are still open at the end. */
async function tokenise(language: string, text: string): Promise<{ tokens: [string, string][]; depth: number }> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  assert(grammar);
  const tokens: [string, string][] = [];
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const result = grammar.tokenizeLine(line, state);
    for (const token of result.tokens) {
      tokens.push([line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1) ?? ""]);
    }
    state = result.ruleStack;
  }
  return { tokens, depth: state.depth };
}

/** A line, and the scope of each word in it. An empty scope means that the word is plain. */
const cases: [string, string, Record<string, string>][] = [
  ["sdsl", "shader Tint<LinkType Key, int N> : Base, Other<2>\n{ float x; }", {
    shader: "storage.type.class", Tint: "entity.name.type.class", LinkType: "storage.type", Key: "",
    Base: "entity.other.inherited-class", Other: "entity.other.inherited-class", 2: "constant.numeric", float: "storage.type",
  }],
  ["sdsl", "stage stream float3 Normal : NORMAL0;", {
    stage: "storage.modifier", stream: "storage.modifier", float3: "storage.type", NORMAL0: "support.variable.semantic",
  }],
  ["sdsl", "override void Run() { base.Step(); streams.Colour = 1.5e-3f; }", {
    override: "storage.modifier", Run: "entity.name.function", base: "variable.language", streams: "variable.language",
    Colour: "variable.other.member", "1.5e-3f": "constant.numeric",
  }],
  ["sdsl", "compose Layer layers[];", { compose: "storage.modifier", Layer: "entity.name.type.class" }],
  ["sdsl", '[Color] [Link("A.b")] Texture2D Map : register(t0);', {
    Color: "entity.other.attribute-name", Link: "entity.other.attribute-name", '"A.b"': "string.quoted.double",
    Texture2D: "support.type", register: "keyword.other",
  }],
  ["sdsl", "x = a ? b : other; y = grid[i][column] + point;", { other: "", column: "", point: "" }],
  ["sdsl", "/// Doc\n// float\n/* a\nint */", { "/// Doc": "comment.line.documentation", "// float": "comment.line", int: "comment.block" }],
  ["sdsl", "#ifndef COUNT\n# include <a.hlsli>\n#endif", {
    COUNT: "entity.name.function.preprocessor", "<a.hlsli>": "string.quoted", "#endif": "keyword.control.directive",
  }],
  ["sdsl", "effect Water { mixin compose lights += Sun; }", { effect: "storage.type", Water: "entity.name.type", compose: "keyword.control.mixin" }],
  ["sdsl", "surface Rust { use Lit { link Surface = Corrode; } tags { } }", {
    surface: "storage.type", use: "keyword.other.clause", link: "keyword.other.clause", tags: "keyword.other.clause",
  }],
  ["sksl", "uniform shader image; half4 main(vec2 p) { return image.eval(p * .5); } // end", {
    uniform: "storage.modifier", shader: "storage.type", vec2: "storage.type", main: "entity.name.function",
    return: "keyword.control", ".5": "constant.numeric", "// end": "comment.line",
  }],
];

for (const [language, text, expected] of cases) {
  void test(text, async () => {
    const { tokens } = await tokenise(language, text);
    for (const [word, scope] of Object.entries(expected)) {
      const found = tokens.find(([token]) => (scope ? token === word : token.includes(word)))?.[1];
      assert(found?.startsWith(scope || "source."), `'${word}' has the scope ${String(found)}`);
    }
  });
}

void test("no sample leaves a rule open", async () => {
  const samples = path.join(root, "../../samples");
  const files = fs.readdirSync(samples, { recursive: true, encoding: "utf8" }).filter((name) => /\.(sdsl|sdfx|sksl)$/.test(name));
  assert(files.length > 40);
  for (const name of files) {
    const { depth } = await tokenise(name.endsWith("sksl") ? "sksl" : "sdsl", fs.readFileSync(path.join(samples, name), "utf8"));
    assert.equal(depth, 1, name);
  }
});
