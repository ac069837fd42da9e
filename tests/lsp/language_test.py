"""What the server says about each of the languages."""

import unittest

from lsp_client import Json, WorkspaceTest, path_of, with_edits

BASE = """shader Base
{
    /// <summary>How much is let through.</summary>
    stage stream float3 Tint : TINT;
    struct Light { float3 Colour; float Range; };
    Light Lamp;
    Texture2D Map;
    compose Source sources[];

    /// Mixes two values.
    float Blend(float a, float b = 2) { return a + b; }
    float Blend(float3 v) { return v.x; }
    abstract void Run();
};
"""
MIDDLE = """shader Middle : Base
{
    override void Run() { streams.Tint = Blend(1, 2); }
};
"""
TOP = """#include "Common.hlsli"
shader Top : Middle
{
    compose Source single;
    override void Run()
    {
        base.Run();
        var lamp = Lamp;
        streams.Tint *= TWICE(lamp.Range) + Half(RED);
#if 0
        streams.Tint = single.Value();
#endif
    }
};
"""
COMMON = """#define TWICE(x) ((x) * 2)
#define RED streams.Tint.r
float Half(float x) { return x / 2; }
"""
PICTURE = """uniform shader image;
struct Ray { vec3 origin; };
half4 main(vec2 p) { Ray ray; ray.origin = p.xyy; return image.eval(mix(p, p, 0.5)); }
"""


class LanguageTest(WorkspaceTest):
    FILES = {
        "Base.sdsl": BASE, "Middle.sdsl": MIDDLE, "Top.sdsl": TOP, "Common.hlsli": COMMON, "Picture.sksl": PICTURE,
        "Source.sdsl": "shader Source { float Gain; float4 Value() { return Gain; } };",
        "Keyed.sdsl": 'shader Keyed { [Link("Source.Gain")] float Same; };',
        "Mix.sdfx": "params Knobs { bool Shiny; }\neffect Mix { using params Knobs; mixin Top;\n"
                    "if (Knobs.Shiny) mixin compose single = Source; }",
        "top.json": '{"mixins": ["Top"], "compose": {"single": "Source"}}',
        "Blit.hlsl": 'struct In { float2 uv : UV; };\n#include "Part.hlsli"\n'
                     "float4 MainPS(In i) : SV_Target { return Shade(i); }",
        "Part.hlsli": "float4 Shade(In i) { return i.uv.xyxy; }",
        "Paint.sdsl": "template Flat { setting bool Cut = false; customization Look(out float3 Albedo = 1);\n"
                      "pass Main { fragment { customize Look; } } }\n"
                      "block Red { float Level; void Main(out float3 Albedo) { Albedo = Level; } };",
        "Wall.sdsl": "surface Wall { use Flat(Cut = true) { link Look = Red; } };",
    }

    def in_body(self, code: str) -> dict[str, Json]:
        start = '#include "Common.hlsli"\nshader New : Top { void F(float4 argument) { float2 local;'
        return self.items("New.sdsl", f"{start}\n{code}\n}} }};")

    def fixed(self, text: str) -> dict[str, str]:
        """The text after each quick fix, by its title."""
        found = self.show("New.sdsl", text)
        actions = self.ask("codeAction", "New.sdsl", range=found[0]["range"], context={"diagnostics": found})
        return {it["title"]: with_edits(text, it["edit"]["documentChanges"][0]["edits"]) for it in actions}

    def renamed(self, name: str, around: str, new: str) -> dict[str, str]:
        changes = self.ask("rename", name, around, newName=new)["documentChanges"]
        result = {path_of(it["oldUri"]).name + " moves": path_of(it["newUri"]).name for it in changes if "kind" in it}
        for change in (it for it in changes if "kind" not in it):
            file = path_of(change["textDocument"]["uri"]).name
            result[file] = with_edits(self.texts[file], change["edits"])
        return result

    def test_diagnostics_reach_open_and_closed_dependants(self) -> None:
        self.assertEqual(self.problems("Middle.sdsl"), [])
        self.show("Base.sdsl")
        self.show("Base.sdsl", BASE.replace("Tint", "Hue"))
        for name in "Middle.sdsl", "Top.sdsl":
            self.assertIn("no stream 'Tint'", self.client.published(self.uri(name), bool)[0]["message"])
        self.client.close(self.uri("Base.sdsl"))
        for name in "Middle.sdsl", "Top.sdsl":
            self.client.published(self.uri(name), lambda found: not found)

    def test_an_error_in_a_base_shows_at_the_name_that_leads_there(self) -> None:
        self.show("Base.sdsl", BASE.replace("Light Lamp", "Lite Lamp"))
        self.assertEqual(self.problems("New.sdsl", "shader New : Source, Middle {};"), [("unknown-type", "Middle")])
        related = self.client.diagnostics[self.uri("New.sdsl")][0]["relatedInformation"]
        self.assertEqual(self.places([related[0]["location"]]), ["Base.sdsl:6:Lite"])

    def test_an_include_is_checked_where_it_is_included(self) -> None:
        self.assertEqual(self.problems("Part.hlsli"), [])
        self.assertEqual(self.places(self.ask("definition", "Part.hlsli", "i.|uv")), ["Blit.hlsl:1:uv"])
        self.assertEqual(self.problems("Part.hlsli", "float4 Shade(In i) { return i.vu; }"), [("unknown-member", "vu")])

    def test_a_folder_s_own_shaders_come_first(self) -> None:
        self.save("other/Source.sdsl", "shader Source { float Own; };")
        self.assertEqual(self.problems("other/Source.sdsl"), [])
        self.assertEqual(self.problems("other/User.sdsl", "shader User : Source { float F() { return 1; } };"), [])
        self.save("other/Saved.sdsl", "shader Saved : Source { float F() { return Own; } };")
        self.client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": self.uri("other"), "type": 1}])
        self.assertEqual(self.problems("other/Saved.sdsl"), [])
        self.assertEqual(self.problems("New.sdsl", "shader New : Source { float F() { return Gain; } };"), [])

    def test_inactive_regions(self) -> None:
        self.assertEqual(self.problems("Top.sdsl"), [("inactive", "        streams.Tint = single.Value();\n")])

    def test_quick_fixes(self) -> None:
        for text, title, old, new in (
            ("shader New : Base { void F() { streams.Tnit = 1; } };", "Change to 'Tint'", "Tnit", "Tint"),
            ("shader New : Base { void F() { Tint = 1; } };", "Add 'streams.'", "Tint", "streams.Tint"),
            ("shader New : Middle { [Note] stage void Run() {} };", "Add 'override'", "stage", "override stage"),
            ("shader New { void F() { streams.Tint = 1; } };", "Add the base 'Base'", "New", "New : Base"),
            ("shader New : Base\n{ float4 F() { return Value(); } };", "Add the base 'Source'", "Base", "Base, Source"),
        ):
            with self.subTest(title=title):
                self.assertEqual(self.fixed(text)[title], text.replace(old, new))
                self.assertEqual(self.problems("New.sdsl", text.replace(old, new)), [])

    def test_completion_in_half_typed_code(self) -> None:
        for code, wanted, unwanted in (
            ("streams.|", "Tint", "Lamp"), ("if (streams.T|", "Tint", "true"), ("single.|", "Value Gain", "Tint"),
            ("sources[0].|", "Value", "Length"), ("foreach (var s in sources) s.|", "Value", "x"),
            ("local.|", "x y xy rg", "z"), ("Lamp.Colour.|", "xyz", "w"), ("single.Value().|", "rgba", "Gain"),
            ("(local * 2).|", "xy", "z"), ("Map.|", "Sample Load", "x"), ("base.|", "Run Blend", "F"),
            ("Source.|", "Gain", "Run"), ("float a b = Lamp.|", "Range", "x"), ("Lamp.|\nfloat next;", "Range", "x"),
            ("{ int gone; } |\nint later;", "local argument Blend Lamp lerp Half TWICE float3", "gone later Tint"),
            ("Sou|", "Source", "Top"), ("[|", "unroll", "local"), ("local = true ? 1 : |", "local", "SV_Target"),
            ("// lo|", "", "local"), ("local = 1.|", "", "x"), ("float3 lo|", "", "local"),
            ("#if 0\nstreams.|\n#endif", "Tint", "x"), ("#if|", "ifdef", "if2"), ("#ifdef |", "RED", "local"),
        ):
            with self.subTest(code=code):
                labels = set(self.in_body(code))
                self.assertLessEqual(set(wanted.split()), labels)
                self.assertFalse(set(unwanted.split()) & labels)

    def test_completion_in_declarations_and_other_languages(self) -> None:
        for name, text, wanted, unwanted in (
            ("New.sdsl", "shader New : Source, Mi| {};", "Middle", "Mix"),
            ("New.sdsl", "shader New { compose S| };", "Source", "SamplerState"),
            ("New.sdsl", "shader New { stream float4 P : SV_P|; };", "SV_Position", "float4"),
            ("New.sdsl", "shader New { [Li|", "Link", "Light"),
            ("New.sdsl", "shader New : Gone, Base { float F() { return La|", "Lamp", "Tint"),
            ("New.sdsl", "effect New { mixin Top; mixin compose | }", "single sources", "Top"),
            ("New.sdsl", "effect New { mixin M|; }", "Middle Mix", "Base"),
            ("New.sdsl", "effect New { if (Knobs.|) mixin Top; }", "Shiny", "Top"),
            ("New.sdsl", "surface New { use | }", "Flat", "Red"),
            ("New.sdsl", "surface New { use Flat { link | } }", "Look", "Red"),
            ("New.sdsl", "surface New { use Flat { link Look = | } }", "Red", "Look"),
            ("New.sdsl", "block New : Source { void Half(float x) { x = G| } }", "Gain", "Tint"),
            ("Blit.hlsl", "struct S { float f; }; float F(S s) { return s.| }", "f", "x"),
            ("Picture.sksl", PICTURE.replace("ray.origin", "ray.|"), "origin", "x"),
            ("Picture.sksl", PICTURE.replace("p.xyy", "p.|"), "xy", "z"),
            ("Picture.sksl", PICTURE.replace("mix", "m|"), "mix main", "mul"),
        ):
            with self.subTest(text=text):
                labels = set(self.items(name, text))
                self.assertLessEqual(set(wanted.split()), labels)
                self.assertNotIn(unwanted, labels)

    def test_completion_goes_on_while_a_base_is_broken(self) -> None:
        self.show("Base.sdsl", BASE.replace("Light Lamp;", "stream float Wet; float Lamp["))
        self.assertLessEqual({"Wet", "Tint"}, set(self.in_body("streams.|")))

    def test_completion_of_overrides(self) -> None:
        items = self.items("New.sdsl",
                           "shader New : Middle { override float Blend(float3 v) { return 0; }\noverride | };")
        self.assertEqual(items["Run()"]["textEdit"]["newText"], "void Run()\n{\n\tbase.Run();$0\n}")
        self.assertNotIn("Blend(float3 v)", items)
        resolved = self.client.request("completionItem/resolve", **items["Blend(float a, float b = 2)"])
        self.assertEqual(resolved["documentation"]["value"], "Mixes two values.")

    def test_hover(self) -> None:
        for name, around, *parts in (
            ("Top.sdsl", "streams.|Tint", "stage stream float3 Tint : TINT", "stream of [`Base`]",
             "\nHow much is let through."),
            ("Top.sdsl", "void |Run", "overrides [`Middle`]", "[`Base`]"), ("Top.sdsl", "|lamp.Range", "Light lamp"),
            ("Top.sdsl", "|TWICE", "#define TWICE(x) ((x) * 2)"),
            ("Middle.sdsl", "Ble|nd", "float Blend(float a, float b = 2)"),
            ("Picture.sksl", "|mix", "mix(a, b, t)"), ("Base.sdsl", "v.|x", "float x"),
        ):
            for part in parts:
                self.assertIn(part, self.ask("hover", name, around)["contents"]["value"])

    def test_signature_help(self) -> None:
        for code, labels, signature, parameter in (
            ("Blend(float2(1, 2).x, |", ["float Blend(float a, float b = 2)", "float Blend(float3 v)"], 0, 1),
            ("Map.SampleLevel(a, b, (|", ["SampleLevel(sampler, coordinate, level, [offset])"], 0, 2),
            ("lerp(sin(1)|);", ["lerp(a, b, t)"], 0, 0), ("base.Run(|);", ["override void Run()"], 0, 0),
        ):
            self.in_body(code)
            found = self.ask("signatureHelp", "New.sdsl", code)
            self.assertEqual(([it["label"] for it in found["signatures"]], found["activeSignature"],
                              found["activeParameter"]),
                             (labels, signature, parameter))

    def test_navigation(self) -> None:
        for what, name, around, *expected in (
            ("definition", "Top.sdsl", "base.|Run", "Middle.sdsl:3:Run"),
            ("declaration", "Top.sdsl", "base.|Run", "Base.sdsl:13:Run"),
            ("definition", "Top.sdsl", "TWICE(lamp.|Range", "Base.sdsl:5:Range"),
            ("definition", "Top.sdsl", "|TWICE", "Common.hlsli:1:TWICE"),
            ("definition", "Top.sdsl", "Half|(", "Common.hlsli:3:Half"),
            ("definition", "Top.sdsl", "Comm|on", "Common.hlsli:1:"),
            ("definition", "Top.sdsl", "single.|Value", "Source.sdsl:1:Value"),
            ("definition", "Common.hlsli", "streams.|Tint", "Base.sdsl:4:Tint"),
            ("definition", "Mix.sdfx", "Knobs.|Shiny", "Mix.sdfx:1:Shiny"),
            ("definition", "Mix.sdfx", "compose |single", "Top.sdsl:4:single"),
            ("definition", "Wall.sdsl", "|Red", "Paint.sdsl:3:Red"),
            ("definition", "Wall.sdsl", "|Look", "Paint.sdsl:1:Look"),
            ("definition", "Wall.sdsl", "|Cut", "Paint.sdsl:1:Cut"),
            ("definition", "Paint.sdsl", "= |Level", "Paint.sdsl:3:Level"),
            ("definition", "Picture.sksl", "ray.|origin", "Picture.sksl:2:origin"),
            ("definition", "Blit.hlsl", "|Shade", "Part.hlsli:1:Shade"),
            ("definition", "top.json", "T|op", "Top.sdsl:2:Top"),
            ("typeDefinition", "Top.sdsl", "|lamp.", "Base.sdsl:5:Light"),
            ("implementation", "Base.sdsl", "|Run", "Middle.sdsl:3:Run", "Top.sdsl:5:Run"),
            ("implementation", "Base.sdsl", "shader |Base", "Middle.sdsl:1:Middle", "Top.sdsl:2:Top"),
            ("references", "Base.sdsl", "|Blend(float a", "Middle.sdsl:3:Blend"),
            ("references", "Base.sdsl", "|Blend(float3"),
        ):
            with self.subTest(what=what, around=around):
                self.assertEqual(self.places(self.ask(what, name, around)), expected)

    def test_rename_reaches_every_use(self) -> None:
        for name, around, old, files in (
            ("Base.sdsl", "|Tint", "Tint", "Base.sdsl Middle.sdsl Top.sdsl Common.hlsli"),
            ("Top.sdsl", "base.|Run", "Run", "Base.sdsl Middle.sdsl Top.sdsl"),
            ("Top.sdsl", "|single", "single", "Top.sdsl Mix.sdfx top.json"),
            ("Source.sdsl", "|Gain", "Gain", "Source.sdsl Keyed.sdsl"),
            ("Blit.hlsl", "|uv", "uv", "Blit.hlsl Part.hlsli"), ("Wall.sdsl", "|Look", "Look", "Wall.sdsl Paint.sdsl"),
        ):
            with self.subTest(old=old):
                expected = {file: self.texts[file].replace(old, "Other") for file in files.split()}
                self.assertEqual(self.renamed(name, around, "Other"), expected)

    def test_rename_follows_member_name_arguments(self) -> None:
        self.show("Set.sdsl", "shader Set<int N, MemberName TName> : Base { void F() { streams.TName = N; } };")
        self.show("top.json", '{"mixins": ["Set<1, Tint>"]}')
        self.show("Mix.sdfx", "effect Mix { mixin Set<1, Tint>; }")
        renamed = self.renamed("Base.sdsl", "|Tint", "Hue")
        for name in "top.json", "Mix.sdfx":
            self.assertEqual(renamed[name], self.texts[name].replace("Tint", "Hue"))
        self.assertIn("streams.TOther", self.renamed("Set.sdsl", "|TName", "TOther")["Set.sdsl"])

    def test_renaming_a_shader_moves_its_file(self) -> None:
        files = "Source.sdsl Base.sdsl Top.sdsl Keyed.sdsl Mix.sdfx top.json".split()
        expected = {file: self.texts[file].replace("Source", "Input0") for file in files}
        self.assertEqual(self.renamed("Top.sdsl", "|Source", "Input0"),
                         {**expected, "Source.sdsl moves": "Input0.sdsl"})

    def test_rename_reads_the_disk_again(self) -> None:
        self.ask("references", "Base.sdsl", "|Tint")
        self.save("Middle.sdsl", "\n\n" + MIDDLE)
        self.assertEqual(self.renamed("Base.sdsl", "|Tint", "Hue")["Middle.sdsl"],
                         "\n\n" + MIDDLE.replace("Tint", "Hue"))

    def test_a_rename_that_would_change_a_program_is_refused(self) -> None:
        self.show("New.sdsl", "shader New : Source { float F() { float x = 1; return x + Gain; } void PSMain() {} };")
        for name, around, new, reason in (
            ("New.sdsl", "float |x", "Gain", "something else"), ("Source.sdsl", "|Gain", "x", "something else"),
            ("Base.sdsl", "|Lamp", "Map", "an error"), ("Base.sdsl", "|Lamp", "float3", "cannot be a name"),
            ("Base.sdsl", "|Lamp", "a b", "cannot be a name"), ("New.sdsl", "|PSMain", "Other", "entry point"),
            ("Top.sdsl", "|Middle", "Base", "already"), ("Paint.sdsl", "|Albedo)", "Other", "wired"),
            ("Picture.sksl", "|mix", "Other", "no source"),
        ):
            with self.subTest(around=around, new=new):
                answer = self.client.call("textDocument/rename", **self.spot(name, around), newName=new)
                self.assertIn(reason, answer["error"]["message"])

    def test_symbols(self) -> None:
        (shader,) = self.ask("documentSymbol", "Base.sdsl")
        self.assertEqual([it["name"] for it in shader["children"]],
                         "Tint Light Lamp Map sources Blend Blend Run".split())
        self.assertEqual([it["name"] for it in shader["children"][1]["children"]], ["Colour", "Range"])
        found = self.client.request("workspace/symbol", query="sour")
        self.assertEqual([(it["name"], it["containerName"]) for it in found], [("Source", ""), ("sources", "Base")])

    def test_semantic_tokens(self) -> None:
        data = self.ask("semanticTokens/full", "Middle.sdsl")["data"]
        types = self.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        self.assertEqual([(*data[i:i + 3], types[data[i + 3]], data[i + 4]) for i in range(0, len(data), 5)],
                         [(0, 7, 6, "class", 1), (0, 9, 4, "class", 0), (2, 18, 3, "method", 1),
                          (0, 16, 4, "property", 4),
                          (0, 7, 5, "method", 0)])

    def test_folding(self) -> None:
        self.show("New.sdsl", "// a\n// b\n" + TOP)
        found = {(it["startLine"], it["endLine"], it.get("kind")) for it in self.ask("foldingRange", "New.sdsl")}
        self.assertEqual(found, {(0, 1, "comment"), (3, 14, None), (6, 13, None), (11, 12, "region")})

    def test_hierarchies(self) -> None:
        (middle,) = self.ask("prepareTypeHierarchy", "Top.sdsl", "|Middle")
        for way, name in ("supertypes", "Base"), ("subtypes", "Top"):
            self.assertEqual([it["name"] for it in self.client.request(f"typeHierarchy/{way}", item=middle)], [name])
        (run,) = self.ask("prepareCallHierarchy", "Middle.sdsl", "|Run")
        callers = self.client.request("callHierarchy/incomingCalls", item=run)
        self.assertEqual([(it["from"]["detail"], it["from"]["name"]) for it in callers], [("Top", "Run")])
        self.assertEqual([it["to"]["name"] for it in self.client.request("callHierarchy/outgoingCalls", item=run)],
                         ["Blend"])


if __name__ == "__main__":
    unittest.main()
