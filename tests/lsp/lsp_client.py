"""A client of the language server, and a test case with a workspace of its own. SPVMIX names the command."""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

Json = Any
SAMPLES = Path(__file__).resolve().parents[2] / "samples"
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"tagSupport": {"valueSet": [1]}},
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
    },
}


def program() -> str:
    return os.path.abspath(os.environ.get("SPVMIX", "build/bin/spvmix"))


def position_of(text: str, offset: int) -> Json:
    start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset), "character": len(text[start:offset].encode("utf-16-le")) // 2}


def offset_of(text: str, position: Json) -> int:
    lines = text.split("\n")
    before = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:position["line"]]) + len(before)


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


def with_edits(text: str, edits: list[Json]) -> str:
    spans = [(offset_of(text, it["range"]["start"]), offset_of(text, it["range"]["end"]), it["newText"])
             for it in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def framed(message: Json) -> bytes:
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    def __init__(self, *arguments: str, environment: dict[str, str] | None = None) -> None:
        self.process = subprocess.Popen([program(), "lsp", "--no-samples", *arguments], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, env={**os.environ, **(environment or {})})
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.last_id = 0
        self.versions: dict[str, int] = {}
        self.diagnostics: dict[str, list[Json]] = {}
        self.others: list[Json] = []

    def start(self, *folders: Path, capabilities: Json = CAPABILITIES) -> Json:
        result = self.request("initialize", capabilities=capabilities,
                              workspaceFolders=[{"uri": folder.as_uri(), "name": ""} for folder in folders])
        self.notify("initialized")
        return result["capabilities"]

    def stop(self) -> int:
        self.process.communicate(framed({"id": 0, "method": "shutdown"}) + framed({"method": "exit"}))
        return self.process.returncode

    def write(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def notify(self, method: str, **params: Json) -> None:
        self.write(framed({"method": method, "params": params}))

    def send(self, method: str, **params: Json) -> int:
        self.last_id += 1
        self.write(framed({"id": self.last_id, "method": method, "params": params}))
        return self.last_id

    def wait(self, is_wanted: Callable[[Json], bool]) -> Json:
        while True:
            header = self.output.readline()
            assert header, "the server has ended"
            self.output.readline()
            message = json.loads(self.output.read(int(header.split(b":")[1])))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            elif "method" in message:
                self.others.append(message)
            if is_wanted(message):
                return message

    def answer(self) -> Json:
        return self.wait(lambda message: "method" not in message)

    def call(self, method: str, **params: Json) -> Json:
        self.send(method, **params)
        return self.answer()

    def request(self, method: str, **params: Json) -> Json:
        answer = self.call(method, **params)
        assert "error" not in answer, f"{method}: {answer}"
        return answer["result"]

    def published(self, uri: str, is_wanted: Callable[[list[Json]], bool]) -> list[Json]:
        """Waits until the diagnostics of a file are as wanted."""
        if not is_wanted(self.diagnostics.get(uri, [])):
            self.wait(lambda _: is_wanted(self.diagnostics.get(uri, [])))
        return self.diagnostics.get(uri, [])

    def change(self, uri: str, *changes: Json) -> list[Json]:
        self.versions[uri] += 1
        self.notify("textDocument/didChange", textDocument={"uri": uri, "version": self.versions[uri]},
                    contentChanges=changes)
        return self._diagnostics_of_version(uri)

    def show(self, uri: str, text: str, language: str = "sdsl") -> list[Json]:
        """Opens the document or replaces its text, and gives the diagnostics of that version."""
        if uri in self.versions:
            return self.change(uri, {"text": text})
        self.versions[uri] = 1
        self.notify("textDocument/didOpen",
                    textDocument={"uri": uri, "version": 1, "languageId": language, "text": text})
        return self._diagnostics_of_version(uri)

    def close(self, uri: str) -> None:
        del self.versions[uri]
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def _diagnostics_of_version(self, uri: str) -> list[Json]:
        self.wait(lambda it: bool(it.get("method") == "textDocument/publishDiagnostics" and it["params"]["uri"] == uri
                                  and it["params"].get("version") == self.versions[uri]))
        return self.diagnostics[uri]


class WorkspaceTest(unittest.TestCase):
    """A spot in a file is given by the text around it, with a '|' at the cursor."""

    FILES: dict[str, str] = {}

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é#"))).resolve()
        self.texts: dict[str, str] = {}
        for name, text in self.FILES.items():
            self.save(name, text)
        self.client = self.connect()
        self.capabilities = self.client.start(self.root)

    def connect(self, *arguments: str, environment: dict[str, str] | None = None) -> Client:
        client = Client(*arguments, environment=environment)
        self.addCleanup(self.disconnect, client)
        return client

    def disconnect(self, client: Client) -> None:
        if client.process.returncode is None:
            self.assertEqual(client.stop(), 0)

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def save(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())
        self.texts[name] = text

    def show(self, name: str, text: str | None = None) -> list[Json]:
        self.texts[name] = self.texts[name] if text is None else text
        return self.client.show(self.uri(name), self.texts[name])

    def spot(self, name: str, around: str) -> Json:
        text = self.texts[name]
        offset = text.index(around.replace("|", "")) + around.index("|")
        return {"textDocument": {"uri": self.uri(name)}, "position": position_of(text, offset)}

    def ask(self, what: str, name: str, around: str = "|", **more: Json) -> Json:
        return self.client.request(f"textDocument/{what}", **self.spot(name, around), **more)

    def items(self, name: str, text: str) -> dict[str, Json]:
        """Replaces the file's text, and completes at its '|'."""
        self.show(name, text.replace("|", ""))
        return {item["label"]: item for item in self.ask("completion", name, text)["items"]}

    def marked(self, name: str, span: Json) -> str:
        text = self.texts[name]
        return text[offset_of(text, span["start"]):offset_of(text, span["end"])]

    def places(self, locations: list[Json]) -> list[str]:
        """Spells each as FILE:LINE:TEXT."""
        names = [str(path_of(it["uri"]).relative_to(self.root)) for it in locations]
        return [f"{name}:{it['range']['start']['line'] + 1}:{self.marked(name, it['range'])}"
                for name, it in zip(names, locations)]

    def problems(self, name: str, text: str | None = None) -> list[tuple[str, str]]:
        """The code and the marked text of each diagnostic."""
        return [(it["code"], self.marked(name, it["range"])) for it in self.show(name, text)]

    def command(self, name: str, *files: str) -> Json:
        return self.client.request("workspace/executeCommand", command=f"spvmix.{name}",
                                   arguments=[self.uri(file) for file in files])
