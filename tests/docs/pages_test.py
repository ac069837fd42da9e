"""Checks the manual's links, and runs its commands and the shaders that it shows. SPVMIX names the command."""

import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A command and the output shown below it. Other suites run `view` and `serve`, which do not end.
COMMAND = re.compile(r"^    ((?:build/bin/)?spvmix (?!view|serve).*)\n((?:    (?!\S*spvmix).*\n)*)", re.M)
# Its commands are long measurements.
MEASURED = "performance.md"
# Each is followed from a fresh checkout, with no file but those that it tells the reader to save.
GUIDES = ["surfaces.md", "guide-stride.md", "guide-engine.md", "guide-dxc.md"]
SAVED = re.compile(r"[Ss]ave this as\s`(.*?)`.*?^```\w+\n(.*?)^```", re.M | re.S)


def blocks_of(page: str, language: str) -> list[str]:
    return re.findall(f"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def commands_of(page: Path) -> list[tuple[str, str]]:
    indented = re.sub(r"^```sh\n(.*?)^```", lambda block: textwrap.indent(block[1], "    "), page.read_text(),
                      flags=re.M | re.S)
    return COMMAND.findall(indented)


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def links_of(page: Path) -> list[tuple[str, str]]:
    """The file and the anchor of each local link."""
    return re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class PagesTest(unittest.TestCase):
    def setUp(self) -> None:
        """Makes a folder that stands for the checkout."""
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in "samples", "docs", "tests":
            (self.folder / name).symlink_to(ROOT / name)
        self.programs = self.folder / "build" / "bin"
        self.programs.mkdir(parents=True)
        (self.programs / "spvmix").symlink_to(os.path.abspath(os.environ["SPVMIX"]))

    def run_command(self, command: str) -> str:
        environment = {**os.environ, "PATH": f"{self.programs}:{os.environ['PATH']}",
                       "STRIDE": str(ROOT / "tests" / "docs" / "stride")}
        result = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=self.folder, env=environment,
                                capture_output=True, text=True, errors="replace")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertNotIn("warning:", result.stderr)
        return result.stdout + result.stderr

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for file, anchor in links_of(page):
                with self.subTest(page=page.name, file=file, anchor=anchor):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_commands_work_and_print_what_is_shown(self) -> None:
        (self.folder / "Bars.sksl").write_text(blocks_of("sksl.md", "glsl")[0])
        commands = [found for page in PAGES if page.name not in [MEASURED, *GUIDES]
                    for found in commands_of(page)]
        self.assertGreater(len(commands), 30)
        for command, shown in commands:
            with self.subTest(command=command):
                printed = self.run_command(command)
                for line in shown.splitlines():
                    self.assertIn(line.strip(), printed)

    def test_each_guide_can_be_followed(self) -> None:
        for guide in GUIDES:
            self.setUp()
            page = ROOT / "docs" / guide
            for name, text in SAVED.findall(page.read_text()):
                (self.folder / name).write_text(text)
            windows = re.findall(r"^    spvmix view (.*)", page.read_text(), re.M)
            commands = [command for command, _ in commands_of(page)]
            self.assertTrue(commands)
            for command in commands + [f"spvmix render {arguments} -o window.png" for arguments in windows]:
                with self.subTest(guide=guide, command=command):
                    self.assertNotIn("note:", self.run_command(command))

    def test_the_examples_of_the_help_work(self) -> None:
        """The files that `diff` and `pack` take come from the examples of `link` and `build`."""
        for name in "link build compile check explain describe bench diff pack render test".split():
            examples = re.findall(r"^  (spvmix .*)", self.run_command(f"spvmix {name} --help"), re.M)
            self.assertTrue(examples)
            for example in examples:
                with self.subTest(example=example):
                    self.run_command(example)

    def test_quoted_samples_are_the_files(self) -> None:
        for page, language, sample in (("building.md", "json", "manifest.json"),
                                       ("effects.md", "hlsl", "effects/Water.sdfx"),
                                       ("hlsl.md", "hlsl", "hlsl/Blit.hlsl")):
            self.assertIn((ROOT / "samples" / sample).read_text(), blocks_of(page, language))

    def test_the_composition_links(self) -> None:
        (self.folder / "shown.json").write_text(blocks_of("commands.md", "json")[0])
        self.run_command("spvmix link shown.json -I samples/shaders --validate -o shown.spv")

    def test_the_unit_tests_pass(self) -> None:
        for name, source in zip(("Glow", "Squares"), blocks_of("testing.md", "hlsl"), strict=True):
            (self.folder / f"{name}.sdsl").write_text(source)
        self.assertIn("3 passed, 0 failed", self.run_command("spvmix test Glow.sdsl Squares.sdsl"))


if __name__ == "__main__":
    unittest.main()
