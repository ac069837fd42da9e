"""Times the language server from outside: its start, and keystrokes in the shaders of a folder.

A keystroke is one incremental change, its diagnostics, and a completion. The folder is measured as it is, and again
with nine renamed copies of each file beside it.
"""

import argparse
import ctypes
import random
import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from lsp_client import SAMPLES, Client, position_of

KEYS_PER_FILE = 50


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def processor_seconds(client: Client) -> float:
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(client.process.pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


def type_in(client: Client, file: Path, chance: random.Random) -> list[tuple[float, float]]:
    """Takes a stretch out of the file's code and types it in again. Gives each key's wall and processor time."""
    text, uri, times = read(file), file.as_uri(), []
    first = chance.randrange(text.index("shader "), len(text))
    typed = range(first, min(first + KEYS_PER_FILE, len(text)))
    client.show(uri, text[:first] + text[typed.stop:])
    for offset in typed:
        at, after = position_of(text, offset), position_of(text, offset + 1)
        used, start = processor_seconds(client), time.perf_counter()
        client.change(uri, {"range": {"start": at, "end": at}, "text": text[offset]})
        client.request("textDocument/completion", textDocument={"uri": uri}, position=after)
        times.append((time.perf_counter() - start, processor_seconds(client) - used))
    client.close(uri)
    return times


def mebibytes(client: Client) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())[0]) / 1024


def measure(folder: Path, files: list[Path], edits: int, material: Path | None) -> None:
    starts = []
    for file in files[:9]:
        start = time.perf_counter()
        client = Client()
        client.start(folder)
        client.show(file.as_uri(), read(file))
        starts.append(1000 * (time.perf_counter() - start))
        client.stop()

    client = Client()
    client.start(folder)
    if material:
        client.request("workspace/executeCommand", command="spvmix.setMaterial", arguments=[material.as_uri()])
    chance = random.Random(1)
    times: list[tuple[float, float]] = []
    memory: list[float] = []
    while len(times) < edits:
        times += type_in(client, chance.choice(files), chance)
        if len(times) * 5 >= edits * (len(memory) + 1):
            memory.append(mebibytes(client))
    client.stop()
    print(f"{len(list(folder.rglob('*.sdsl')))} files, {len(times)} keystrokes")
    print(f"  first diagnostics: median {statistics.median(starts):.0f} ms, slowest {max(starts):.0f} ms")
    for title, seconds in zip(("keystroke", "the server's processor time"), zip(*times)):
        cuts = statistics.quantiles(seconds, n=20)
        print(f"  {title}: median {1000 * cuts[9]:.2f} ms, 95th percentile {1000 * cuts[18]:.2f} ms")
    print(f"  MiB after each fifth: {', '.join(f'{it:.1f}' for it in memory)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=SAMPLES / "shaders")
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--material", type=lambda it: Path(it).resolve(), help="link this after each keystroke too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        shutil.copytree(options.folder, folder / "library")
        sources = sorted(folder.rglob("*.sdsl"))
        files = [file for file in sources if "shader " in read(file)]
        random.Random(1).shuffle(files)
        measure(folder, files, options.edits, options.material)
        for copy in range(9):
            for file in sources:
                target = folder / f"copy{copy}" / file.relative_to(folder).with_stem(f"{file.stem}Copy{copy}")
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(re.sub(r"\b((?:shader|block|template) \w+)", rf"\1Copy{copy}", read(file)))
        measure(folder, files, options.edits, options.material)


if __name__ == "__main__":
    main()
