"""What the server says once a material is picked, and about composition files."""

import json
import subprocess
import unittest

from lsp_client import WorkspaceTest, program

CORE = """shader Core
{
    stage stream float4 Position : SV_Position;
    stage stream float2 Uv : TEXCOORD0;
    stage stream float4 Target : SV_Target;
    stage stream float Spare;
    compose Paint paints[];
    float Fade() { return 1; }
    float Shift() { return 0; }
    float Lonely() { return 0; }
    void VSMain() { streams.Position = streams.Uv.xyxy + Shift(); }
    void PSMain() { foreach (var paint in paints) streams.Target += paint.Colour(streams.Uv) * Fade(); }
};
"""
LOOK = """shader Look : Core
{
    override float Fade() { return base.Fade() / 2; }
#if SHIFTED
    override float Shift() { return 1; }
#endif
};
"""
FLAT = """shader Flat : Paint
{
    cbuffer PerMaterial { float4 Tint; float Gain; }
    Texture2D Unread;
    override float4 Colour(float2 uv) { return Tint * Gain * uv.x; }
};
"""
MATERIAL = '{"mixins": ["Look"], "compose": {"paints": ["Flat", "Flat"]}, "macros": {"SHIFTED": 1}}'


class MaterialTest(WorkspaceTest):
    FILES = {"Core.sdsl": CORE, "Look.sdsl": LOOK, "Flat.sdsl": FLAT, "look.json": MATERIAL,
             "Paint.sdsl": "shader Paint { abstract float4 Colour(float2 uv); };",
             "Layered.sdsl": "shader Layered : Flat { compose Core inner; }; block Step : Flat { void Main() {} };",
             "package.json": '{"name": "mixins"}'}

    def lenses(self, name: str) -> dict[str, str]:
        return {self.marked(name, it["range"]): it["command"]["title"] for it in self.ask("codeLens", name)}

    def test_methods_and_streams(self) -> None:
        self.assertEqual(self.lenses("Core.sdsl"), {})
        self.assertEqual(self.command("listMaterials"), [{"uri": self.uri("look.json"), "isPicked": False}])
        self.command("setMaterial", "look.json")
        self.assertEqual(self.lenses("Core.sdsl"), {
            "Core": "part of look.json", "Position": "vertex -> output; written by Core.VSMain",
            "Uv": "attribute -> vertex -> pixel; read by Core.VSMain, Core.PSMain",
            "Target": "pixel -> output; written by Core.PSMain; read by Core.PSMain", "Spare": "never used",
            "Fade": "runs through base; overridden by Look", "Shift": "never runs; overridden by Look",
            "Lonely": "never called", "VSMain": "runs", "PSMain": "runs"})
        self.assertEqual(self.lenses("Look.sdsl")["Shift"], "runs; overrides Core")
        self.assertEqual(self.lenses("Layered.sdsl"), dict.fromkeys(["Layered", "Step"], "not part of look.json"))
        hover = self.ask("hover", "Core.sdsl", "streams.|Uv")["contents"]["value"]
        self.assertIn("- pixel input, location 0\n", hover)
        self.assertIn(f"- vertex stage: read by [`Core.VSMain`]({self.uri('Core.sdsl')}#L11)", hover)

    def test_parameters_are_as_the_reflection_has_them(self) -> None:
        self.command("setMaterial", "look.json")
        subprocess.run([program(), "link", "look.json", "-I", ".", "-o", "out.spv", "--reflect", "out.json"],
                       cwd=self.root, check=True)
        (buffer,) = json.loads((self.root / "out.json").read_text())["constantBuffers"]
        expected = [f"{it['key']}: PerMaterial, offset {it['offset']}, set {buffer['set']}, binding {buffer['binding']}"
                    for it in buffer["members"] if "Gain" in it["key"]]
        self.assertEqual(len(expected), 2)
        self.assertEqual(self.lenses("Flat.sdsl")["Gain"], "; ".join(expected))
        self.assertEqual(self.lenses("Flat.sdsl")["Unread"], "never used, so it has no key")

    def test_dead_code_is_dimmed_and_follows_edits(self) -> None:
        self.assertEqual([code for code, _ in self.problems("Look.sdsl")], ["inactive"])
        self.command("setMaterial", "look.json")
        self.assertEqual(self.problems("Look.sdsl"), [])
        self.assertEqual([text for _, text in self.problems("Core.sdsl")],
                         ["Spare", "float Shift() { return 0; }", "float Lonely() { return 0; }"])
        self.show("Look.sdsl", LOOK.replace("base.Fade()", "1"))
        self.client.published(self.uri("Core.sdsl"), lambda found: len(found) == 4)
        self.command("setMaterial")
        self.client.published(self.uri("Core.sdsl"), lambda found: not found)

    def test_link_errors_show_at_their_lines(self) -> None:
        self.assertEqual(self.problems("look.json", MATERIAL.replace("paints", "pains")), [("unknown-slot", '"pains"')])
        self.command("setMaterial", "look.json")
        self.show("look.json", MATERIAL)
        self.show("Look.sdsl", LOOK.replace("base.Fade()", "Lonely()").replace(
            "#if", "override float Lonely() { return Fade(); }\n#if"))
        found = self.client.published(self.uri("Look.sdsl"), bool)
        self.assertEqual([it["code"] for it in found], ["recursion"])

    def test_other_json_is_left_alone(self) -> None:
        self.assertEqual(self.problems("package.json"), [])
        self.assertEqual(self.items("package.json", '{"|": 1}'), {})

    def test_composition_completion(self) -> None:
        for text, expected in (
            ('{"mixins": ["Look"], "compose": {"|', "paints"), ('{"compose": {"|": 1}, "mixins": ["Look"]}', "paints"),
            ('{"mixins": ["Look"], "compose": {"paints": ["Flat", "|"]}}', "Flat Layered Paint"),
            ('{"mixins": ["Look"], "compose": {"paints": [{"mixins": ["L|"]}]}}', "Layered Flat"),
            ('{"mixins": ["Look"], "compose": {"paints": [{"mixins": ["Flat", "Lo|"]}]}}', "Look"),
            ('{"mixins": ["Look"], "compose": {"paints": [{"mixins": ["Layered"], "compose": {"inner": |', "Core Look"),
            ('{"mixins": ["Look"], "ma|"}', "macros"), ('{"mixins": [], "macros": {"|"}}', ""),
        ):
            with self.subTest(text=text):
                self.assertEqual(set(self.items("look.json", text)), set(expected.split()))

    def test_commands_use_unsaved_text(self) -> None:
        self.command("setMaterial", "look.json")
        self.show("Flat.sdsl", FLAT.replace("uv.x", "uv.x * 12345"))
        self.assertRegex(self.command("spirv", "Flat.sdsl")["text"], r"OpConstant %\w+ 12345")
        self.assertRegex(self.command("glsl", "Flat.sdsl")["text"], r"(?s)#version.*12345\.0")
        self.assertIn("paints[1]: Flat", self.command("explain", "Flat.sdsl")["text"])
        self.assertEqual(self.command("viewerArguments", "Flat.sdsl"),
                         ["view", str(self.root / "look.json"), "--no-project", "-I", str(self.root)])
        self.show("Flat.sdsl", FLAT.replace("uv.x", "vu.x"))
        answer = self.client.call("workspace/executeCommand", command="spvmix.spirv", arguments=[self.uri("Flat.sdsl")])
        self.assertIn("'vu' is not declared", answer["error"]["message"])


if __name__ == "__main__":
    unittest.main()
