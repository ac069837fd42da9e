#!/usr/bin/env python3
"""Checks every #include of a checkout against the table of layers, and looks for cycles among folders.

usage: check_layers.py [CHECKOUT [TABLE]]
"""

import graphlib
import posixpath
import re
import sys
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

SHARED_LIBRARIES = ("support", "ir")
# Tests may look inside the libraries, and the only C in an editor's folder is that of npm packages.
UNCHECKED_FOLDERS = ("tests", "build", "editors")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')

# For each row, the rows that it may include: itself, those that it names, and theirs.
Table = dict[str, set[str]]


@dataclass(frozen=True)
class Include:
    file: PurePosixPath
    line: int
    header: PurePosixPath

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: includes {self.header}"


def read_table(path: Path, errors: list[str]) -> Table:
    table: Table = {}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        folder, _, names = line.partition(":")
        if folder in table:
            errors.append(f"{path}:{number}: {folder} has two rows")
        allowed = {folder}
        for name in names.split():
            if name not in table:
                errors.append(f"{path}:{number}: {name} has no row above this one")
            allowed |= table.get(name, set())
        table[folder] = allowed
    return table


def list_sources(root: Path) -> list[PurePosixPath]:
    folders = [it for it in root.iterdir() if it.is_dir() and not it.name.startswith((".", *UNCHECKED_FOLDERS))]
    files = [file for folder in folders for file in folder.rglob("*") if file.suffix in (".h", ".c", ".cpp")]
    return sorted(PurePosixPath(file.relative_to(root).as_posix()) for file in files)


def is_public(file: PurePosixPath) -> bool:
    return "include" in file.parts


def list_includes(root: Path, sources: list[PurePosixPath]) -> list[Include]:
    """Finds the includes that name one of `sources`. The others are the system's, or generated."""
    by_name = {str(file): file for file in sources}
    by_name |= {str(file).rpartition("/include/")[2]: file for file in sources if is_public(file)}
    includes = []
    for file in sources:
        for number, line in enumerate((root / file).read_text(encoding="utf-8").splitlines(), 1):
            if match := INCLUDE.match(line):
                beside = posixpath.normpath(file.parent / match[1])
                if header := by_name.get(beside) or by_name.get(match[1]):
                    includes.append(Include(file, number, header))
    return includes


def row_of(file: PurePosixPath, table: Table) -> str | None:
    return next((str(folder) for folder in file.parents if str(folder) in table), None)


def check_include(include: Include, table: Table) -> str | None:
    library = include.header.parts[0]
    is_foreign = library != include.file.parts[0] and library not in SHARED_LIBRARIES
    if is_foreign and not is_public(include.header):
        return f"{include}, which is private to {library}"
    row, used = row_of(include.file, table), row_of(include.header, table)
    if row and used and used not in table[row]:
        return f"{include}, but {row} may not use {used}"
    return None


def find_cycle(includes: list[Include]) -> str | None:
    """Describes one cycle among folders, with an include for each step."""
    uses: dict[PurePosixPath, dict[PurePosixPath, Include]] = {}
    for include in includes:
        if include.file.parent != include.header.parent:
            uses.setdefault(include.file.parent, {}).setdefault(include.header.parent, include)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        folders = error.args[1][::-1]
        steps = "".join(f"\n  {uses[user][used]}" for user, used in zip(folders, folders[1:]))
        return f"these folders form a cycle: {' -> '.join(map(str, folders))}{steps}"
    return None


def check(root: Path, table_path: Path) -> list[str]:
    errors: list[str] = []
    table = read_table(table_path, errors)
    sources = list_sources(root)
    includes = list_includes(root, sources)
    errors += [f"{table_path}: there is no folder {row}" for row in table if not (root / row).is_dir()]
    errors += [f"{file}: its folder has no row in {table_path}" for file in sources if not row_of(file, table)]
    errors += filter(None, [*(check_include(include, table) for include in includes), find_cycle(includes)])
    return errors


def main(arguments: list[str]) -> int:
    here = Path(__file__).resolve().parent
    root = Path(arguments[0]) if arguments else here.parents[1]
    errors = check(root, Path(arguments[1]) if len(arguments) > 1 else here / "layers.txt")
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
