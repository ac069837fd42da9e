#!/usr/bin/env python3
"""Has MinGW's compiler check every source file for Windows, without making code or building a library.

usage: check_windows.py BUILD_FOLDER

The units, their include folders and their macros are those of a finished Linux build.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FLAGS = """-Wall -Wextra -Werror -Wno-missing-field-initializers -D_WIN32_WINNT=0x0A00 -DNOMINMAX -DWIN32_LEAN_AND_MEAN
    -DANTLR4CPP_STATIC""".split()
CXX = ["x86_64-w64-mingw32-g++-posix", "-std=c++20", "-Wno-subobject-linkage"]
C = ["x86_64-w64-mingw32-gcc-posix", "-std=c99"]
# Most of a unit's time would go to these. The Linux build shows a file that forgets to include one.
PRECOMPILED = """algorithm array atomic charconv chrono cmath condition_variable deque filesystem fstream functional
    future map memory mutex numeric optional random regex set span sstream string thread unordered_map unordered_set
    variant vector fmt/format.h nlohmann/json.hpp""".split()
# These would not fit the precompiled header, or the libraries that Windows gets.
DROPPED = ("-DFMT_SHARED", "-DNDEBUG", "-D_GLIBCXX_ASSERTIONS", "-DTBB_USE_DEBUG")
# Never part of a Windows build.
LINUX_ONLY = re.compile(r"/tests/benchmarks/|/cli/dxc_alone\.cpp")


@dataclass(frozen=True)
class Unit:
    sources: tuple[str, ...]
    folder: str
    flags: tuple[str, ...]


def read_unit(entry: dict[str, str], headers: Path) -> Unit:
    file = entry["file"]
    sources = re.findall(r'#include "(.*)"', Path(file).read_text(encoding="utf-8")) if "/Unity/" in file else [file]
    words = shlex.split(entry["command"].replace(" -isystem ", " -isystem"))
    flags = [word.replace("/usr/include", str(headers)) for word in words if word.startswith(("-I", "-isystem", "-D"))]
    return Unit(
        tuple(it.replace("_posix.cpp", "_windows.cpp") for it in sources if not LINUX_ONLY.search(it)),
        entry["directory"],
        tuple(it for it in flags if it not in DROPPED),
    )


def list_units(build: Path, headers: Path) -> list[Unit]:
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    units = [unit for unit in (read_unit(entry, headers) for entry in entries) if unit.sources]
    known = {source for unit in units for source in unit.sources}
    others = [file for folder in ("support", "tests") for file in sorted((ROOT / folder).rglob("*_windows.cpp"))]
    return units + [Unit((str(file),), str(build), (f"-I{ROOT}",)) for file in others if str(file) not in known]


def main(build: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        headers, common = Path(scratch, "include"), Path(scratch, "common.h")
        subprocess.run([str(HERE / "copy-headers"), scratch], check=True)
        flags = [*FLAGS, f"-isystem{headers}"]
        common.write_text("".join(f"#include <{name}>\n" for name in PRECOMPILED))
        subprocess.run([*CXX, *flags, "-x", "c++-header", str(common)], check=True)

        def check(unit: Unit) -> bool:
            language = [*C, "-x", "c"] if unit.sources[0].endswith(".c") else [*CXX, f"-include{common}", "-x", "c++"]
            text = "".join(f'#include "{source}"\n' for source in unit.sources)
            command = [*language, *flags, *unit.flags, "-fsyntax-only", "-"]
            result = subprocess.run(command, input=text, cwd=unit.folder, capture_output=True, text=True)
            print(result.stderr, end="", file=sys.stderr)
            return result.returncode == 0

        units = list_units(build, headers)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            failures = list(pool.map(check, units)).count(False)
    count = len({source for unit in units for source in unit.sources})
    print(f"checked {count} source files for Windows in {len(units)} units, of which {failures} failed")
    return 1 if failures or not units else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
