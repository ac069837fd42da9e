"""The server against the protocol's specification, and against messages that break it."""

import unittest

from lsp_client import Client, Json, WorkspaceTest, framed

GOOD = "shader A { float Gain; };"


def span(line: int, first: int, end: int) -> Json:
    return {"start": {"line": line, "character": first}, "end": {"line": line, "character": end}}


class ProtocolTest(WorkspaceTest):
    FILES = {"A.sdsl": GOOD}

    def code_of(self, answer: Json) -> int:
        return int(answer["error"]["code"])

    def test_life_cycle(self) -> None:
        client = self.connect()
        self.assertEqual(self.code_of(client.call("textDocument/hover")), -32002)
        client.start(self.root)
        self.assertEqual(self.code_of(client.call("initialize")), -32600)
        self.assertIsNone(client.request("shutdown"))
        self.assertEqual(self.code_of(client.call("textDocument/hover")), -32600)
        client.notify("exit")
        self.assertEqual(client.process.wait(), 0)
        client.process.communicate()

    def test_ending_without_a_shutdown_is_a_failure(self) -> None:
        for last in framed({"method": "exit"}), b"", b"Content-Length: 50\r\n\r\n{":
            client = Client()
            client.process.communicate(last)
            self.assertEqual(client.process.returncode, 1)

    def test_malformed_messages_get_errors(self) -> None:
        hover = {"id": 1, "method": "textDocument/hover"}
        document = {"uri": self.uri("A.sdsl")}
        for data, code in (
            (framed(b"{"), -32700), (framed(b""), -32700), (framed(b"\xff\xfe\xf0"), -32700),
            (framed(b"[" * 100_000), -32700), (b"Content-Type: text\r\n\r\n", -32700),
            (b"Content-Length: -1\r\n\r\n{}", -32700), (b"Content-Length: 99999999999\r\n\r\n", -32700),
            (framed(b"[]"), -32600), (framed(b"7"), -32600), (framed(b'{"id": 1, "method": "shutdown"}'), -32600),
            (framed({"id": {}, "method": "shutdown"}), -32600), (framed({"id": 1, "method": 2}), -32600),
            (framed({"id": "a", "method": "nothing"}), -32601), (framed(hover), -32602),
            (framed({**hover, "params": [1]}), -32602),
            (framed({**hover, "params": {"textDocument": document}}), -32602),
            (framed({**hover, "params": {"textDocument": document, "position": span(-1, 0, 0)["start"]}}), -32602),
            (framed({"id": 1, "method": "workspace/executeCommand", "params": {"command": "sh"}}), -32602),
        ):
            with self.subTest(data=data[:80]):
                self.client.write(data)
                self.assertEqual(self.code_of(self.client.answer()), code)
                self.assertIn("Gain", self.ask("hover", "A.sdsl", "|Gain")["contents"]["value"])

    def test_a_malformed_notification_changes_nothing(self) -> None:
        self.show("A.sdsl")
        self.client.notify("textDocument/didChange", textDocument={"uri": self.uri("A.sdsl"), "version": 2},
                           contentChanges=[{"text": "x"}, {"range": 1, "text": ""}])
        self.client.notify("textDocument/didClose", textDocument={"uri": self.uri("B.sdsl")})
        self.client.notify("textDocument/didOpen")
        self.client.notify("$/unknown")
        self.assertIsNotNone(self.ask("hover", "A.sdsl", "|Gain"))
        self.assertEqual(sum(it["method"] == "window/logMessage" for it in self.client.others), 3)

    def test_a_waiting_request_can_be_cancelled(self) -> None:
        # The server stands still while the pipe has no room for a large answer, and reads on meanwhile. The last
        # message is larger than a pipe holds, so once it is written, the cancellation has been read.
        self.show("A.sdsl", "shader A {" + "".join(f"float Member{i};\n" for i in range(8000)) + "};")
        document = {"uri": self.uri("A.sdsl")}
        self.client.send("textDocument/documentSymbol", textDocument=document)
        self.client.notify("$/cancelRequest", id=self.client.send("workspace/symbol", query=""))
        self.client.notify("$/padding", text=" " * (4 << 20))
        self.assertIn("result", self.client.answer())
        self.assertEqual(self.code_of(self.client.answer()), -32800)

    def test_incremental_changes_with_any_line_ends(self) -> None:
        uri = self.uri("A.sdsl")
        self.assertEqual(self.client.show(uri, "\ufeffshader A\r\n{\r/* \U0001F3A8 */ float F() { return 1; }\n};"), [])
        found = self.client.change(uri, {"range": span(2, 28, 29), "text": "é"},
                                   {"range": span(2, 28, 28), "text": "x"})
        self.assertEqual([it["range"] for it in found], [span(2, 28, 30)])
        self.assertEqual(self.client.change(uri, {"range": span(1, 99, 99), "text": " float xé;"}), [])
        found = self.client.change(uri, {"range": span(0, 9, 9), "text": " : Gone"})
        self.assertEqual([it["range"] for it in found], [span(0, 12, 16)])

    def test_half_a_surrogate_pair_keeps_positions(self) -> None:
        found = self.client.show(self.uri("A.sdsl"), "shader A /* \ud83c */ : Gone {};")
        self.assertEqual([it["range"] for it in found], [span(0, 19, 23)])

    def test_position_encodings(self) -> None:
        for encoding, start in ("utf-8", 24), ("utf-16", 21), ("utf-32", 20):
            client = self.connect()
            offered = {"general": {"positionEncodings": ["ebcdic", encoding]}}
            self.assertEqual(client.start(self.root, capabilities=offered)["positionEncoding"], encoding)
            found = client.show(self.uri("B.sdsl"), "shader B /* é\U0001F3A8 */ : Gone {};")
            self.assertEqual([it["range"] for it in found], [span(0, start, start + 4)])

    def test_windows_uris(self) -> None:
        base, share = "file:///c%3A/My%20Game/Base.sdsl", "file://server/share/Far.sdsl"
        self.client.show(base, "shader Base {};")
        self.client.show(share, "shader Far {};")
        self.assertEqual(self.client.show("file:///C:/My Game/B.sdsl", "shader B : Base, Far {};"), [])
        for column, uri in (12, base), (18, share):
            found = self.client.request("textDocument/definition", textDocument={"uri": "file:///c:/My%20Game/B.sdsl"},
                                        position={"line": 0, "character": column})
            self.assertEqual([it["uri"] for it in found], [uri])

    def test_a_document_that_is_no_file_hides_none(self) -> None:
        self.assertEqual(self.client.show("git:/old/A.sdsl?ref=1", "shader A {};"), [])
        self.assertEqual(self.client.show("untitled:1", "shader B : A { float F() { return Gain; } };"), [])

    def test_watched_files(self) -> None:
        def changed(name: str) -> None:
            self.client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": self.uri(name), "type": 2}])

        self.assertEqual(self.problems("B.sdsl", "shader B : New {};"), [("unknown-shader", "New")])
        self.assertEqual(self.client.others[0]["method"], "client/registerCapability")
        self.save("deep/New.sdsl", "shader New {};")
        changed("deep/New.sdsl")
        self.client.published(self.uri("B.sdsl"), lambda found: not found)
        (self.root / "deep/New.sdsl").unlink()
        changed("deep")
        self.client.published(self.uri("B.sdsl"), bool)

    def test_several_workspace_folders(self) -> None:
        self.save("one/B.sdsl", "shader B : C {};")
        self.save("two/C.sdsl", "shader C {};")
        self.client = self.connect()
        self.client.start(self.root / "one", self.root / "two")
        self.assertEqual(self.problems("one/B.sdsl"), [])
        folder = {"uri": self.uri("two")}
        self.client.notify("workspace/didChangeWorkspaceFolders", event={"removed": [folder], "added": []})
        self.client.published(self.uri("one/B.sdsl"), bool)
        self.client.notify("workspace/didChangeWorkspaceFolders", event={"removed": [], "added": [folder]})
        self.client.published(self.uri("one/B.sdsl"), lambda found: not found)


if __name__ == "__main__":
    unittest.main()
