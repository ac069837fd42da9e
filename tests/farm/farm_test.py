"""Runs the farm driver against real Dask clusters on loopback. SPVMIX names the command."""

import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import psutil
from distributed import Client

DRIVER = Path(__file__).resolve().parents[2] / "tools" / "farm" / "spvmix_farm.py"
SPVMIX = os.path.abspath(os.environ["SPVMIX"])
PATIENCE = 240
BUILD = ["shaders", "-I", "common"]

sys.path.insert(0, str(DRIVER.parent))
from spvmix_farm import start_local_cluster  # noqa: E402

SOURCES = {
    "common/deep/Gain.hlsli": "cbuffer Knobs : register(b0) { float Gain; };",
    "shaders/Tint.hlsl": """// $variants A={0,1} B={0,1}
// $fragment_variants LEVEL={1,2,3}
#include "Gain.hlsli"
float4 MainVS(float4 p : POSITION) : SV_Position { return p + A + 2 * B; }
float4 MainPS() : SV_Target { return Gain * LEVEL * SCALE + A + 2 * B; }
""",
    "shaders/Flat.sdsl": """// $variants C={0,1} D={0,1}
shader Flat : Grey { stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = C + 2 * D + ColourAt(0); } }
""",
    "common/Grey.sksl": "half4 main(float2 frag) { return half4(0.5); }",
}


class FarmTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.cluster = cls.enterClassContext(start_local_cluster(2, Path(scratch)))
        cls.client = cls.enterClassContext(Client(cls.cluster))

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in SOURCES.items():
            self.write(name, text)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def wrap_spvmix(self, script):
        """Workers run `script` before spvmix, with $HERE as the test's folder."""
        path = self.write("wrapper", f"#!/bin/sh\nHERE='{self.folder}'\n{script}\nexec '{SPVMIX}' \"$@\"\n")
        path.chmod(0o755)
        return ["--scheduler", self.cluster.scheduler_address, "--worker-spvmix", str(path)]

    def start(self, *options):
        command = [sys.executable, DRIVER, *BUILD, "-o", "farm.pack", "--spvmix", SPVMIX, *options, "--", "-DSCALE=5"]
        driver = self.enterContext(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True))
        self.addCleanup(driver.kill)
        return driver

    def finish(self, driver, status):
        messages = driver.communicate(timeout=PATIENCE)[1]
        self.assertEqual(driver.returncode, status, messages)
        return messages

    def check_pack(self):
        subprocess.run([SPVMIX, "build", *BUILD, "-DSCALE=5", "-o", "plain.pack"], cwd=self.folder, check=True)
        self.assertEqual((self.folder / "farm.pack").read_bytes(), (self.folder / "plain.pack").read_bytes())

    def test_workers_read_the_project_file(self):
        self.write("spvmix.json", '{"searchFolders": ["more"], "hlsl": {"shiftB": 7}}')
        self.write("more/Grey.sksl", SOURCES["common/Grey.sksl"])
        (self.folder / "common/Grey.sksl").unlink()
        self.finish(self.start("--scheduler", self.cluster.scheduler_address), 0)
        self.check_pack()

    def test_a_worker_is_killed_midway(self):
        driver = self.start("--shards", "6", *self.wrap_spvmix("""
            echo >>"$HERE/runs"
            if [ "$(wc -l <"$HERE/runs")" -ge 3 ] && mkdir "$HERE/held" 2>/dev/null; then
                echo $PPID $$ >"$HERE/held/ids" && mv "$HERE/held/ids" "$HERE/ids"
                exec sleep 600
            fi"""))
        deadline = time.monotonic() + PATIENCE
        while not (self.folder / "ids").exists():
            self.assertIsNone(driver.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        worker, shard = map(int, (self.folder / "ids").read_text().split())
        self.addCleanup(os.kill, shard, signal.SIGKILL)
        self.assertIn(worker, self.client.run(os.getpid).values())
        os.kill(worker, signal.SIGKILL)

        self.finish(driver, 0)
        self.assertGreater((self.folder / "runs").read_text().count("\n"), 6)
        self.check_pack()

    def test_a_crash_is_tried_again(self):
        self.finish(self.start("--shards", "2", *self.wrap_spvmix('mkdir "$HERE/once" && kill -KILL $$')), 0)
        self.check_pack()

    def test_retries_run_out(self):
        driver = self.start("--shards", "1", "--retries", "1", *self.wrap_spvmix('echo >>"$HERE/runs"; exit 70'))
        self.assertIn("status 70", self.finish(driver, 1))
        self.assertEqual((self.folder / "runs").read_text(), "\n\n")
        self.assertFalse((self.folder / "farm.pack").exists())

    def test_an_error_is_told_once_and_keeps_the_old_pack(self):
        self.write("common/deep/Gain.hlsli", "static float Gain = oops;")
        old = self.write("farm.pack", "old")
        messages = self.finish(self.start("--shards", "3", *self.wrap_spvmix("")), 1)
        self.assertEqual(messages.count("common/deep/Gain.hlsli:1:"), 1, messages)
        self.assertEqual(old.read_text(), "old")

    def test_paths_must_be_inside_the_working_folder(self):
        self.assertIn("relative path", self.finish(self.start("-I", str(self.folder / "common")), 2))

    def test_the_default_cluster_and_more_shards_than_variants(self):
        self.finish(self.start("--workers", "1", "--shards", "24"), 0)
        self.check_pack()

    def test_a_local_cluster_listens_on_loopback_only(self):
        processes = [psutil.Process(), *map(psutil.Process, self.client.run(os.getpid).values())]
        hosts = {each.laddr.ip for process in processes for each in process.connections() if each.status == "LISTEN"}
        self.assertEqual(hosts, {"127.0.0.1"})


if __name__ == "__main__":
    unittest.main()
