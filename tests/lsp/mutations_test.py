"""Asks every request about prefixes and single-token mutations of the samples. None may fail.

usage: mutations_test.py [STRIDE [MUTATIONS [SEED]]], where STRIDE 1 tries every prefix
"""

import random
import re
import sys
from collections.abc import Iterator

from lsp_client import SAMPLES, Client, Json, position_of

TOKEN = re.compile(r'\w+|"[^"\n]*"|\S')
AT_POSITION = """completion hover signatureHelp definition declaration typeDefinition implementation references
    documentHighlight documentSymbol foldingRange semanticTokens/full semanticTokens/range codeAction codeLens
    prepareCallHierarchy prepareTypeHierarchy prepareRename rename""".split()
ON_ITEM = """callHierarchy/incomingCalls callHierarchy/outgoingCalls typeHierarchy/supertypes
    typeHierarchy/subtypes""".split()
REQUEST_FAILED = -32803


def mutations(texts: dict[str, str], count: int, seed: int) -> Iterator[tuple[str, str, int]]:
    """Deletes, replaces or precedes one token."""
    chance = random.Random(seed)
    tokens = [(uri, token) for uri, text in texts.items() for token in TOKEN.finditer(text)]
    for uri, token in sorted(chance.choices(tokens, k=count), key=lambda it: it[0]):
        other = chance.choice(tokens)[1][0]
        new = chance.choice(["", other, f"{other} {token[0]}"])
        yield uri, texts[uri][:token.start()] + new + texts[uri][token.end():], token.start() + len(new)


def check_ranges(value: Json) -> None:
    """VS Code drops a whole answer for a range that ends before it starts, or a name outside its symbol."""
    if isinstance(value, dict) and "range" in value:
        inner = value.get("selectionRange", value["range"])
        points = [value["range"]["start"], inner["start"], inner["end"], value["range"]["end"]]
        ordered = [(it["line"], it["character"]) for it in points]
        assert ordered == sorted(ordered), value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        check_ranges(child)


def ask_everything(client: Client, uri: str, text: str, offset: int) -> None:
    check_ranges(found := client.show(uri, text))
    assert all(it["code"] != "compiler-failure" for it in found), found
    at = position_of(text, offset)
    span = {"start": at, "end": at}
    for name in AT_POSITION:
        client.send(f"textDocument/{name}", textDocument={"uri": uri}, position=at, range=span, newName="Renamed")
    for name in ON_ITEM:
        client.send(name, item={"uri": uri, "selectionRange": span})
    client.send("workspace/symbol", query=text[max(offset - 4, 0):offset])
    for name in [*AT_POSITION, *ON_ITEM, "workspace/symbol"]:
        answer = client.answer()
        is_refused = "ename" in name and answer.get("error", {}).get("code") == REQUEST_FAILED
        assert is_refused or "result" in answer, (name, answer)
        check_ranges(answer.get("result") if name != "completion" else None)
    assert all(it["method"] != "window/logMessage" for it in client.others), client.others


def main(stride: int = 61, count: int = 600, seed: int = 1) -> None:
    files = sorted(it for it in SAMPLES.rglob("*") if re.search(r"\.(sdsl|sdfx|hlsli?|sksl)$|materials/", str(it)))
    texts = {file.as_uri(): file.read_text() for file in files}
    prefixes = [(uri, text[:end], end) for uri, text in texts.items()
                for end in range(seed % stride, len(text), stride)]
    client = Client()
    client.start(SAMPLES)
    client.request("workspace/executeCommand", command="spvmix.setMaterial",
                   arguments=[(SAMPLES / "materials/pbr.json").as_uri()])
    for uri, text, offset in [*prefixes, *mutations(texts, count, seed)]:
        for other in [it for it in client.versions if it != uri]:
            client.close(other)
        try:
            ask_everything(client, uri, text, offset)
        except Exception:
            print(f"{uri} as:\n{text[:offset]}|{text[offset:]}", file=sys.stderr)
            raise
    assert client.stop() == 0
    print(f"{len(prefixes)} prefixes and {count} mutations of {len(files)} files were answered")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
