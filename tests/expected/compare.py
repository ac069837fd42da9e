#!/usr/bin/env python3
"""Runs the command in the first line of each source below this folder, and compares all that it prints with the
source's .expected file."""
import argparse
import difflib
import shlex
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
PREFIX = "// spvmix "


def run_case(spvmix: Path, source: Path) -> str:
    first_line = source.read_bytes().splitlines()[0].decode()
    if not first_line.startswith(PREFIX):
        sys.exit(f"{source}: the first line must start with '{PREFIX}'")
    arguments = shlex.split(first_line.removeprefix(PREFIX))
    result = subprocess.run([str(spvmix), *arguments], cwd=source.parent, capture_output=True, encoding="utf-8")
    if result.returncode not in (0, 1):
        sys.exit(f"{source}: spvmix ended with status {result.returncode}\n{result.stderr}")
    return f"{result.stdout}{result.stderr}exit status {result.returncode}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spvmix", type=Path, help="the command to test")
    parser.add_argument("--update", action="store_true", help="rewrite the .expected files instead of comparing")
    options = parser.parse_args()

    sources = sorted(path for path in FOLDER.glob("*/*") if path.suffix != ".expected")
    failures = 0 if sources else 1
    for source in sources:
        actual = run_case(options.spvmix.resolve(), source)
        path = source.with_suffix(".expected")
        if options.update:
            path.write_text(actual, encoding="utf-8")
            continue
        expected = path.read_text(encoding="utf-8") if path.exists() else ""
        if actual != expected:
            failures += 1
            sys.stdout.writelines(difflib.unified_diff(
                expected.splitlines(keepends=True), actual.splitlines(keepends=True), str(path), "what was printed"))
    print(f"{len(sources)} cases, {failures} differ" + ("; --update accepts the new output" if failures else ""))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
