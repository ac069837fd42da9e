"""Damaged and oversized pictures and meshes are refused, in little memory. SPVMIX names the command."""

import base64
import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

SHADER = """shader Test { Texture2D Map; stream float4 Target : SV_Target0;
    void PSMain() { streams.Target = Map.Load(0); } };"""
# How much more memory a refusal may take than a small picture does, in KiB. Each file asks for a gigabyte or more.
ALLOWANCE = 100 << 10


def png(width: int, height: int, data: bytes) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def gigabyte_of_zeros() -> bytes:
    """A zlib stream. After a full flush each block stands alone, so one can be repeated."""
    compressor = zlib.compressobj()
    first, block = (compressor.compress(bytes(1 << 20)) + compressor.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * 1023 + compressor.flush()


def tga(width: int, height: int, kind: int) -> bytes:
    return struct.pack("<3B9x2H2B", 0, 0, kind, width, height, 32, 0)


def gltf(**changes: Any) -> bytes:
    data = base64.b64encode(struct.pack("<9f3I", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 7)).decode()
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [positions(3), {"bufferView": 0, "byteOffset": 36, "componentType": 5125, "count": 3,
                                     "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"byteLength": 48, "uri": "data:application/octet-stream;base64," + data}], **changes}).encode()


def positions(count: int) -> dict[str, Any]:
    return {"bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3"}


class DamagedFilesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "Test.sdsl").write_text(SHADER)

    def render(self, *arguments: str) -> tuple[int, str, int]:
        """The exit code, what was printed, and the peak of memory."""
        command = [os.environ["SPVMIX"], "render", "Test.sdsl", "--size", "32", *arguments]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True, errors="replace") as process:
            assert process.stderr
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        return process.returncode, errors, usage.ru_maxrss

    def check_refused(self, option: str, good: str, files: dict[str, tuple[bytes, str]]) -> None:
        code, errors, usual = self.render(option + good, "-o", "good.png")
        self.assertEqual(code, 0, errors)
        for name, (content, message) in files.items():
            with self.subTest(name=name):
                (self.folder / name).write_bytes(content)
                code, errors, peak = self.render(option + name, "-o", "out.png")
                self.assertEqual(code, 1, errors)
                self.assertIn(f"'{name}' ", errors)
                self.assertIn(message, errors)
                self.assertLess(peak, usual + ALLOWANCE)
                self.assertFalse((self.folder / "out.png").exists())

    def test_pictures(self) -> None:
        whole = {}
        for name in "whole.png", "whole.jpg", "whole.tga", "whole.hdr":
            self.assertEqual(self.render("-o", name)[0], 0)
            whole[name] = (self.folder / name).read_bytes()
        frame = whole["whole.jpg"].index(b"\xff\xc0") + 5
        self.check_refused("--set=Map=", "whole.jpg", {
            **{"cut-" + name: (data[:len(data) * 3 // 4], "is cut short") for name, data in whole.items()},
            "empty.png": (b"", "PNG, JPEG, TGA or HDR"),
            "text.tga": (b"This is not a picture of any kind.", "PNG, JPEG, TGA or HDR"),
            "wide.png": (png(20000, 1, zlib.compress(bytes(80001))), "can have sides of 16384"),
            "hollow.png": (png(16000, 16000, zlib.compress(bytes(100))), "is cut short"),
            "bomb.png": (png(16, 16, gigabyte_of_zeros()), "is damaged"),
            "hollow.jpg": (whole["whole.jpg"][:frame] + struct.pack(">2H", 16000, 16000)
                           + whole["whole.jpg"][frame + 4:], "is cut short"),
            "hollow.tga": (tga(16000, 16000, 10) + bytes(100), "is cut short"),
            "short.tga": (tga(4, 4, 2) + bytes(60), "is cut short"),
            "huge.hdr": (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 10000 +X 10000\n", "take 1 GiB")})

    def test_meshes(self) -> None:
        (self.folder / "whole.gltf").write_bytes(gltf())
        triangle = b"v 0 0 0\nv 1 0 0\nv 0 1 0\n"
        self.check_refused("--mesh=", "whole.gltf", {
            "empty.obj": (b"", "has no triangles"),
            "binary.obj": (bytes(range(256)), "OBJ or glTF"),
            "beyond.obj": (triangle + b"f 1 2 900000000\n", "is damaged"),
            "before.obj": (triangle + b"f -9 1 2\n", "OBJ or glTF"),
            "coordinates.obj": (triangle + b"f 1/5 2/5 3/5\n", "OBJ or glTF"),
            "point.obj": (b"v 1 1 1\nf 1 1 1\n", "in one place"),
            "fans.obj": (triangle + (b"f" + b" 1 2 3" * 333 + b"\n") * 4100, "too large"),
            "cut.gltf": (gltf()[:100], "is damaged"),
            "cut.glb": (b"glTF" + struct.pack("<4I", 2, 1 << 30, 1 << 29, 0x4E4F534A) + b"{}", "is damaged"),
            "deep.gltf": (b'{"extras":' + b"[" * 100000, "deeply nested"),
            "count.gltf": (gltf(accessors=[positions(1 << 40)]), "too large"),
            "range.gltf": (gltf(accessors=[positions(3000000)]), "does not fit its buffer"),
            "index.gltf": (gltf(meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]), "an index"),
            "cycle.gltf": (gltf(nodes=[{"mesh": 0, "children": [0]}]), "no tree"),
            "copies.gltf": (gltf(scenes=[{"nodes": list(range(3000))}], nodes=[{"mesh": 0}] * 3000,
                                 meshes=[{"primitives": [{"attributes": {"POSITION": 0}}] * 3000}]), "too large"),
            "buffer.gltf": (gltf(buffers=[{"byteLength": 48, "uri": "gone.bin"}]), "gone.bin")})


if __name__ == "__main__":
    unittest.main()
