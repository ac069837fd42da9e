"""Drives the server from headless Neovim, set up with the lines that docs/editors.md gives."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from lsp_client import SAMPLES, program


class NeovimTest(unittest.TestCase):
    def test_a_session(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(SAMPLES / "shaders", folder / "work/shaders")
        shutil.copy(SAMPLES / "materials/pbr.json", folder / "work")
        (folder / "bin").mkdir()
        (folder / "bin/spvmix").symlink_to(program())
        (setup,) = re.findall(r"^```lua\n(.*?)^```", (SAMPLES.parent / "docs/editors.md").read_text(), re.M | re.S)
        (folder / "init.lua").write_text(setup)
        homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
        environment = {**os.environ, **homes, "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
                       "SESSION": str(Path(__file__).resolve().with_name("neovim_session.lua"))}
        result = subprocess.run(["nvim", "--headless", "-n", "-u", folder / "init.lua", "-c",
                                 "lua dofile(vim.env.SESSION)",
                                 "-c", "cquit"], cwd=folder / "work", env=environment, stdin=subprocess.DEVNULL,
                                capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertTrue((folder / "work/shaders/shading/Matte.sdsl").exists())


if __name__ == "__main__":
    unittest.main()
