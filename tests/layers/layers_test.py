"""Plants faults in a small project, and checks that check_layers.py names each."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TABLE = """
support:
engine/include: support
engine/low: engine/include
engine/high: engine/low
game: engine/include
"""

FILES = {
    "support/text.h": "#include <string>\n",
    "engine/include/spvmix/engine.h": "",
    "engine/low/low.h": '#include <spvmix/engine.h>\n#include "support/text.h"\n',
    "engine/high/high.h": '#include "engine/high/parts/part.h"\n',
    "engine/high/parts/part.h": '#include "engine/low/low.h"\n',
    "game/main.cpp": "#include <spvmix/engine.h>\n",
    "tests/any.cpp": '#include "engine/low/low.h"\n',
}


def check(planted: dict[str, str], table: str = TABLE) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (FILES | planted | {"layers.txt": table}).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        command = [sys.executable, "-B", str(Path(__file__).resolve().with_name("check_layers.py")), ".", "layers.txt"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


class LayersTest(unittest.TestCase):
    def assert_refused(self, planted: dict[str, str], message: str, table: str = TABLE) -> None:
        result = check(planted, table)
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stderr)

    def test_a_sound_project_passes(self) -> None:
        result = check({})
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_an_include_of_a_higher_layer_is_refused_however_it_is_spelled(self) -> None:
        for spelling in ('"engine/high/high.h"', "<engine/high/high.h>", '"../high/high.h"'):
            self.assert_refused(
                {"engine/low/low.cpp": f"\n# include {spelling}\n"},
                "engine/low/low.cpp:2: includes engine/high/high.h, but engine/low may not use engine/high",
            )

    def test_a_public_header_of_a_higher_library_is_refused(self) -> None:
        self.assert_refused({"support/text.cpp": "#include <spvmix/engine.h>\n"}, "support may not use engine/include")

    def test_a_private_header_is_refused_even_if_the_table_allows_it(self) -> None:
        table = TABLE.replace("game: engine/include", "game: engine/high")
        self.assert_refused({"game/main.cpp": '#include "engine/low/low.h"\n'}, "which is private to engine", table)

    def test_a_cycle_within_one_row_is_refused(self) -> None:
        planted = {"engine/high/parts/part.cpp": '#include "engine/high/high.h"\n'}
        self.assert_refused(planted, "these folders form a cycle")
        self.assert_refused(planted, "\n  engine/high/parts/part.cpp:1: includes engine/high/high.h")

    def test_a_cycle_in_the_table_is_refused(self) -> None:
        table = TABLE.replace("engine/low: engine/include", "engine/low: engine/include engine/high")
        self.assert_refused({}, "layers.txt:4: engine/high has no row above this one", table)

    def test_the_table_and_the_folders_must_agree(self) -> None:
        self.assert_refused({"editor/main.cpp": ""}, "editor/main.cpp: its folder has no row")
        self.assert_refused({}, "there is no folder editor", TABLE + "editor: game\n")


if __name__ == "__main__":
    unittest.main()
