"""How the server and the command find their sources: spvmix.json, and NuGet's packages."""

import json
import socket
import subprocess
import unittest

from lsp_client import SAMPLES, Json, WorkspaceTest, program

USER = "shader User : Engine { float Sizes[COUNT]; float16_t Small() { return Level; } };"
PROJECT = {"searchFolders": [".", "..\\engine"], "macros": {"COUNT": 3}, "hlsl": {"enable16BitTypes": True}}
BLIT = "Texture2D t : register(t1); float4 MainPS() : SV_Target { return t[uint2(0, 0)]; }"


class ProjectTest(WorkspaceTest):
    FILES = {"game/shaders/User.sdsl": USER, "engine/Engine.sdsl": "shader Engine { float Level; };",
             "game/spvmix.json": "\ufeff// Comments are allowed.\r\n" + json.dumps(PROJECT), "game/Blit.hlsl": BLIT}

    def run_in(self, folder: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([program(), *arguments], cwd=self.root / folder, capture_output=True, text=True)

    def test_the_server_and_the_command_read_it_alike(self) -> None:
        self.assertEqual(self.problems("game/shaders/User.sdsl"), [])
        self.assertEqual(self.run_in("game/shaders", "check", "User.sdsl").stderr,
                         "spvmix: note: taking settings from ../spvmix.json; --no-project leaves them out\n")
        self.assertEqual(self.run_in(".", "compile", "User", "-o", "User.spv", "--project", "game/spvmix.json").stderr,
                         "")
        self.assertEqual(self.run_in("game/shaders", "check", "User.sdsl", "--no-project").returncode, 1)
        self.assertIn("invalid-array-size", self.run_in("game", "check", "shaders", "-D", "COUNT=0").stderr)

    def test_options_override_it(self) -> None:
        self.save("game/spvmix.json", '{"hlsl": {"shiftT": 10}}')
        for options, binding in ("", 11), ("--shift-t 0", 1), ("--no-project", 1):
            printed = self.run_in("game", "link", "Blit.hlsl", "-o", "Blit.spv", "--reflect", "-",
                                  *options.split()).stdout
            self.assertEqual(json.loads(printed)["resources"][0]["binding"], binding)

    def test_one_above_the_working_folder_is_served_only_if_named(self) -> None:
        for options, is_served in ("", False), ("--project ../spvmix.json", True):
            path = str(self.root / "s")
            with subprocess.Popen([program(), "serve", "--socket", path, *options.split()], stdout=subprocess.PIPE,
                                  cwd=self.root / "game/shaders") as server, socket.socket(socket.AF_UNIX) as client:
                try:
                    assert server.stdout
                    server.stdout.readline()
                    client.connect(path)
                    client.sendall(b'{"jsonrpc":"2.0","id":1,"method":"compile","params":{"shader":"Engine"}}\n')
                    with client.makefile() as lines:
                        answer = next(it for it in map(json.loads, lines) if "id" in it)
                    self.assertEqual(answer["result"]["ok"], is_served)
                finally:
                    server.terminate()

    def test_a_depfile_lists_it(self) -> None:
        self.assertEqual(self.run_in("game", "build", "Blit.hlsl", "-o", "a.pack", "--depfile", "a.d").returncode, 0)
        self.assertIn("spvmix.json", (self.root / "game/a.d").read_text())

    def test_a_change_takes_effect_and_mistakes_are_located(self) -> None:
        self.assertEqual(self.problems("game/shaders/User.sdsl"), [])
        self.save("game/spvmix.json", '{"serchFolders": [], "hlsl": {"version": 2020}}')
        self.client.notify("workspace/didChangeWatchedFiles",
                           changes=[{"uri": self.uri("game/spvmix.json"), "type": 2}])
        found = self.client.published(self.uri("game/spvmix.json"), bool)
        self.assertEqual([self.marked("game/spvmix.json", it["range"]) for it in found], ['"serchFolders"', "2020"])
        self.client.published(self.uri("game/shaders/User.sdsl"), bool)
        result = self.run_in("game", "check", "Blit.hlsl")
        self.assertEqual(result.returncode, 1)
        self.assertIn("--no-project", result.stderr)
        self.assertIn("spvmix.json:1:2: error: unknown key 'serchFolders'; did you mean 'searchFolders'?",
                      result.stderr)

    def test_the_schema_has_the_keys_and_values_that_are_read(self) -> None:
        def examples(schema: Json) -> list[Json]:
            if "properties" in schema:
                return [{key: value} for key, inner in schema["properties"].items() for value in examples(inner)]
            plain = {"string": "a", "array": ["."], "object": {"A": 1}, "boolean": True, "integer": 1}
            return list(schema["enum"]) if "enum" in schema else [plain[schema["type"]]]

        for example in examples(json.loads((SAMPLES.parent / "editors/vscode/spvmix.schema.json").read_text())):
            self.save("game/spvmix.json", json.dumps(example))
            self.assertEqual(self.run_in("game", "check", "Blit.hlsl").stderr, "", example)

    def test_a_rename_reaches_every_project_that_uses_the_library(self) -> None:
        self.save("tool/spvmix.json", json.dumps(PROJECT))
        self.save("tool/Tool.sdsl", "shader Tool : Engine { float F() { return Level; } };")
        changes = self.ask("rename", "game/shaders/User.sdsl", "|Level", newName="Height")["documentChanges"]
        self.assertEqual([it["textDocument"]["uri"] for it in changes],
                         [self.uri(it) for it in ("engine/Engine.sdsl", "game/shaders/User.sdsl", "tool/Tool.sdsl")])

    def test_stride_s_library_is_found_in_the_nuget_cache(self) -> None:
        for version in "4.1.0", "4.2.0", "4.3.0":
            self.save(f"cache/stride.rendering/{version}/stride/Assets/Lit.sdsl", "shader Lit { float Glow; };")
        self.save("mine/Game/Game.csproj",
                  '<Project><PackageReference Include="Stride.Engine" Version="4.2.0" /></Project>')
        self.save("mine/Game/Effects/Mine.sdsl", "shader Mine : Lit { float F() { return Glow; } };")
        restored = {"packageFolders": {f"{self.root}/none/": {}, f"{self.root}/cache/": {}},
                    "libraries": {"Stride.Rendering/4.1.0": {"path": "stride.rendering/4.1.0",
                                                             "files": ["lib/a.dll", "stride/Assets/Lit.sdsl"]}}}
        for version in "4.2.0", "4.1.0":
            self.client = self.connect(environment={"NUGET_PACKAGES": str(self.root / "cache")})
            self.client.start(self.root / "mine")
            self.assertEqual(self.places(self.ask("definition", "mine/Game/Effects/Mine.sdsl", "|Glow")),
                             [f"cache/stride.rendering/{version}/stride/Assets/Lit.sdsl:1:Glow"])
            answer = self.client.call("textDocument/prepareRename", **self.spot("mine/Game/Effects/Mine.sdsl", "|Glow"))
            self.assertIn("outside the workspace", answer["error"]["message"])
            self.save("mine/Game/obj/project.assets.json", json.dumps(restored))
        self.save("mine/spvmix.json", "{}")
        self.assertEqual(self.run_in("mine", "check", "Game/Effects/Mine.sdsl").stderr, "")


if __name__ == "__main__":
    unittest.main()
