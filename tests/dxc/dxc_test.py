"""Runs spvmix-dxc as a build would. SPVMIX and SPVMIX_DXC name the two programs, and CMAKE names cmake."""

import os
import re
import shlex
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SPVMIX = os.path.abspath(os.environ["SPVMIX"])
DXC = os.path.abspath(os.environ["SPVMIX_DXC"])
PIXEL = "float4 main() : SV_Target { return VALUE; }\n"
RESOURCES = """
float Loose;
cbuffer Frame : register(b1) { float Gain; }
Texture2D Near : register(t2);
Texture2D Far : register(t3, space1);
SamplerState Smooth : register(s4);
RWStructuredBuffer<float> Counts : register(u5);
Texture2D Free;
float4 main(float2 uv : TEXCOORD3) : SV_Target {
    Counts[Counts.IncrementCounter()] = Loose;
    return Near.Sample(Smooth, uv) * Far.Sample(Smooth, uv) * Free.Sample(Smooth, uv) * Gain;
}
"""


class Project(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def run_program(self, *words: str, code: int = 0) -> str:
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def dxc(self, arguments: str, code: int = 0) -> str:
        return self.run_program(DXC, *shlex.split(arguments), code=code)

    def listing(self, module: str = "out.spv", environment: str = "vulkan1.0") -> str:
        self.run_program("spirv-val", "--target-env", environment, "--scalar-block-layout", module)
        return self.run_program("spirv-dis", module)

    def compile(self, source: str, flags: str = "", profile: str = "ps_6_2") -> str:
        self.write("a.hlsl", source)
        self.dxc(f"-spirv -T {profile} {flags} a.hlsl -Fo out.spv")
        environment = re.search(r"vulkan1\.\d", flags)
        return self.listing(environment=environment[0] if environment else "vulkan1.0")

    def refusal(self, source: str, flags: str = "", code: int = 5) -> str:
        self.write("a.hlsl", source)
        message = self.dxc(f"-spirv -T ps_6_2 a.hlsl -Fo refused.spv {flags}", code)
        self.assertFalse((self.folder / "refused.spv").exists())
        return message

    def assert_gives(self, listing: str, value: int) -> None:
        self.assertRegex(listing, rf"OpConstant %float {value}\n")


def places(listing: str) -> dict[str, str]:
    """The set and binding of each descriptor, by its name."""
    names = dict(re.findall(r'OpName %(\w+) "\$?(.*)"', listing))
    sets = dict(re.findall(r"OpDecorate %(\w+) DescriptorSet (\d+)", listing))
    bindings = re.findall(r"OpDecorate %(\w+) Binding (\d+)", listing)
    return {names[each].replace(".", "_"): f"{sets[each]}.{binding}" for each, binding in bindings}


class ArgumentsTest(Project):
    def test_both_programs_take_any_extension_and_any_spelling(self) -> None:
        expected = self.compile(PIXEL, "-D VALUE=7")
        self.assert_gives(expected, 7)
        for name in "a.frag", "a", "in/a@b.sdsl", "a.json":
            self.write(name, PIXEL)
            self.run_program(SPVMIX, "dxc", "-spirv", "-Tps_6_2", "-DVALUE=7", name, "-Foout.spv")
            self.assertEqual(self.listing(), expected)
        self.dxc(f"/spirv /T ps_5_0 /Emain /DVALUE=1 /D VALUE=7 /Zpc {self.folder}/a.hlsl /Fo out.spv")
        self.assertEqual(self.listing(), expected)

    def test_response_files_hold_quotes_comments_and_other_response_files(self) -> None:
        self.write("my shaders/a.hlsl", PIXEL)
        self.write("outer.rsp", '# A comment.\n-spirv\r\n"my shaders/a.hlsl" @inner.rsp')
        self.write("inner.rsp", '-T ps_6_0 -D "VALUE=3 + 4"\n')
        self.dxc("@outer.rsp -Fo out.spv")
        self.assert_gives(self.listing(), 7)
        self.write("loop.rsp", "@loop.rsp")
        self.assertIn("name itself", self.dxc("@loop.rsp", 1))

    def test_flags_that_cannot_affect_the_module_change_nothing(self) -> None:
        expected = self.compile(PIXEL, "-DVALUE")
        flags = ("-H -Vi -Vd -ftime-report -opt-disable gvn -select-validator internal -Qpdb_in_private -nologo "
                 "-all_resources_bound -res-may-alias -Zss -Fd pdb/ -Wno-conversion -validator-version 1.7 -O3 -Od")
        self.assertEqual(self.compile(PIXEL, "-DVALUE " + flags), expected)

    def test_what_cannot_be_honoured_is_refused_by_name(self) -> None:
        for flag in "-fspv-flatten-resource-arrays", "-Frobnicate", "-metal", "-HV", "-fvk-t-shift":
            self.assertIn(flag, self.refusal(PIXEL, flag, 1))
        for flags, word in (("-HV 2020", "2020"), ("-T xs_6_0", "xs_6_0"), ("-fspv-target-env=opengl", "opengl"),
                            ("-denorm ftz", "-denorm"), ("-fvk-b-shift x 0", "'x'"), ("b.hlsl", "two inputs"),
                            ("-T ps_6_0 -enable-16bit-types", "6.2"), ("-D 1x", "1x")):
            self.assertIn(word, self.refusal(PIXEL, flags, 1))
        self.assertIn("DXIL", self.dxc("-T ps_6_0 a.hlsl", 1))
        self.assertIn("-T", self.dxc("-spirv a.hlsl", 1))
        self.assertIn("missing.hlsl", self.dxc("-spirv -T ps_6_0 missing.hlsl", 1))
        self.assertIn("a.hlsl:1:36: error:", self.refusal(PIXEL))
        self.assertIn("replace an input", self.dxc("-spirv -T ps_6_0 -DVALUE a.hlsl -Fo a.hlsl", 1))

    def test_warning_flags(self) -> None:
        source = "#warning mind the gap\n#define VALUE 1\n" + PIXEL
        self.write("a.hlsl", source)
        for flags, is_shown in (("", True), ("-Wno-#warnings", False), ("-WX -Wno-#warnings", False),
                                ("-no-warnings", False), ("-WX -Wno-error=#warnings", True)):
            self.assertEqual("mind the gap" in self.dxc(f"-spirv -T ps_6_0 a.hlsl -Fo out.spv {flags}"), is_shown)
        for flags in "-WX", "-Werror=#warnings":
            self.assertIn("error: #warning mind the gap", self.refusal(source, flags))
        self.assertEqual(self.refusal(source, "-WX -Fe log.txt"), "")
        self.assertIn("mind the gap", self.read("log.txt"))

    def test_the_header_and_the_listing_hold_the_module(self) -> None:
        self.compile(PIXEL, "-DVALUE=7 -Fh out.h -Vn kPixel -Fc out.txt")
        header = self.read("out.h")
        self.assertIn("const unsigned char kPixel[] = {", header)
        self.assertEqual(bytes(int(n, 16) for n in re.findall("0x..", header)), (self.folder / "out.spv").read_bytes())
        self.assert_gives(self.read("out.txt"), 7)
        self.assertEqual(self.dxc("-spirv -T ps_6_2 -DVALUE=7 a.hlsl"), self.read("out.txt"))
        self.dxc("-spirv -T ps_6_2 -DVALUE=7 a.hlsl -Fh out.h")
        self.assertIn("g_main[]", self.read("out.h"))

    def test_the_command_lines_of_shadermake(self) -> None:
        self.write("include/value.h", "#define VALUE (BASE + 2)\n")
        self.write("a.hlsl", "#include <value.h>\n" + RESOURCES.replace("Gain;\n}", "Gain * VALUE;\n}"))
        shifts = " ".join(f"-fvk-s-shift 128 {space} -fvk-t-shift 0 {space} -fvk-b-shift 256 {space} "
                          f"-fvk-u-shift 384 {space}" for space in range(8))
        for more in "-O3 -WX -all_resources_bound", "-Od -Zi -Zsb -Qembed_debug -Qstrip_reflect -Fd PDB/ -Zpr":
            for layout in "dx", "gl", "scalar":
                self.dxc(f"-nologo -Fo out.spv -T ps_6_5 -E main -D BASE=5 -D SPIRV -I include {more} -HV 2021 "
                         f"-enable-16bit-types -spirv -fspv-target-env=vulkan1.3 -fvk-use-{layout}-layout "
                         f"-fspv-extension=SPV_EXT_descriptor_indexing -fspv-extension=KHR {shifts} a.hlsl")
                listing = self.listing(environment="vulkan1.3")
                self.assert_gives(listing, 7)
                self.assertEqual(places(listing)["Frame"], "0.257")
                self.assertEqual("OpLine" in listing, "-Zi" in more)


class PreprocessorTest(Project):
    def expand(self, source: str, flags: str = "") -> str:
        self.write("a.hlsl", source)
        self.dxc(f"-P a.hlsl {flags}")
        return " ".join(re.sub(r"#line.*", "", self.read("a.i")).split())

    def test_predefined_macros(self) -> None:
        source = ("__hlsl_dx_compiler __spirv__ __HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MAJOR "
                  "__SHADER_TARGET_MINOR __SHADER_STAGE_MESH __SPIRV_MINOR_VERSION__ __HLSL_ENABLE_16_BIT "
                  "STRIDE_GRAPHICS_PROFILE")
        self.assertEqual(self.expand(source, "-T vs_6_1"),
                         "1 1 2021 1 6 1 13 0 __HLSL_ENABLE_16_BIT STRIDE_GRAPHICS_PROFILE")
        self.assertEqual(self.expand(source, "-T cs_6_6 -HV 202x -enable-16bit-types -fspv-target-env=vulkan1.2"),
                         "1 1 2029 5 6 6 13 5 1 STRIDE_GRAPHICS_PROFILE")

    def test_link_has_the_macros_too(self) -> None:
        self.write("a.hlsl", "#define VALUE __HLSL_VERSION * __spirv__ + __SHADER_TARGET_STAGE\n" + PIXEL)
        for flags, value in ((), 2018), (("--hlsl-version", "2021"), 2021), (("--dxc=-HV 2016",), 2016):
            self.run_program(SPVMIX, "link", "a.hlsl", "--entry", "ps=main", *flags, "-o", "out.spv")
            self.assert_gives(self.listing(environment="vulkan1.2"), value)

    def test_counter_and_pragma_operator(self) -> None:
        self.assertEqual(self.expand("#define N __COUNTER__\n#ifdef __COUNTER__\nN N N\n#endif"), "0 1 2")
        matrix = "float4x4 M; float4 main() : SV_Target { return M[1]; }"
        self.assertIn(" RowMajor", self.compile(matrix))
        self.assertIn(" ColMajor", self.compile(matrix, "-Zpr"))
        self.assertIn(" ColMajor", self.compile('#define ROWS _Pragma("pack_matrix(row_major)")\nROWS\n' + matrix))
        self.assertIn("'_Pragma' takes", self.refusal("_Pragma(once)"))

    def test_preprocessed_text_compiles_to_the_same_module(self) -> None:
        source = ("#define NEG(x) -x\n#pragma pack_matrix(row_major)\nfloat4x4 M;\n"
                  "float4 main() : SV_Target { return -NEG(M[1]) + NEG(-1.5e-3); }")
        expected = self.compile(source)
        for arguments in "-P -Fi b.hlsl a.hlsl", "-P b.hlsl a.hlsl":
            self.write("b.hlsl", "")
            self.dxc(arguments)
            self.assertEqual(self.compile(self.read("b.hlsl")), expected)

    def test_includes_are_sought_beside_each_open_file_and_then_in_the_folders(self) -> None:
        self.write("inc/outer.h", '#include "near.h"\n#include "far.h"\n#include <last.h>')
        for path in "inc/near.h", "near.h", "far.h", "first/far.h", "first/last.h", "second/last.h", "first/sub/deep.h":
            self.write(path, path.replace("/", "_")[:-2])
        self.assertEqual(self.expand('#include "inc/outer.h"', "-I first -I second"), "inc_near far first_last")
        self.assertIn("cannot find", self.refusal('#include "deep.h"', "-I first"))

    @unittest.skipIf(os.environ.get("SYSTEM") == "Windows", "Windows takes '..' out before it follows links")
    def test_dots_in_an_include_follow_symbolic_links(self) -> None:
        self.write("engine/shaders/inner.h", '#include "../value.h"')
        self.write("engine/value.h", "real")
        self.write("value.h", "lexical")
        (self.folder / "linked").symlink_to("engine/shaders")
        self.assertEqual(self.expand('#include "linked/inner.h"\n#include "linked/../value.h"'), "real real")

    def test_pragma_once_holds_for_two_paths_to_one_file(self) -> None:
        self.write("inc/once.h", "#pragma once\nonce")
        self.assertEqual(self.expand('#include "inc/once.h"\n#include <once.h>', f"-I {self.folder}/inc"), "once")

    def test_dependencies(self) -> None:
        self.write("my inc/v$.h", "#define VALUE 1")
        self.write("a.hlsl", '#include "v$.h"\n' + PIXEL)
        files = ": a.hlsl \\\n my\\ inc/v$$.h\n"
        self.assertEqual(self.dxc("-T ps_6_0 -M -I 'my inc' a.hlsl"), "a.hlsl" + files)
        self.assertEqual(self.dxc("-spirv -T ps_6_0 -M -MF only.d -I 'my inc' a.hlsl -Fo out.spv"), "")
        self.assertEqual(self.read("only.d"), "out.spv" + files)
        self.assertFalse((self.folder / "out.spv").exists())
        self.dxc("-spirv -T ps_6_0 -MD -I 'my inc' a.hlsl -Fo out.spv")
        self.assertEqual(self.read("a.d"), "out.spv" + files)
        self.assert_gives(self.listing(), 1)


class ModuleTest(Project):
    def test_bindings(self) -> None:
        names = "Counts", "Counts_Counter", "Far", "Frame", "Free", "Globals", "Near", "Smooth"
        for flags, numbers in (
            ("", "0.5 0.6 1.3 0.1 0.3 0.0 0.2 0.4"),
            ("-fvk-t-shift 10 all -fvk-t-shift 30 1 -fvk-t-shift 20 1 -fvk-b-shift 40 0",
             "0.5 0.2 1.23 0.41 0.1 0.0 0.12 0.4"),
            ("-fvk-t-shift 10 0 -fvk-b-shift 41 0 -fvk-auto-shift-bindings", "0.5 0.0 1.3 0.42 0.10 0.41 0.12 0.4"),
            ("-fvk-bind-globals 9 2", "0.5 0.3 1.3 0.1 0.0 2.9 0.2 0.4"),
            ("-auto-binding-space 3", "3.5 3.6 1.3 3.1 3.3 3.0 3.2 3.4"),
        ):
            with self.subTest(flags=flags):
                self.assertEqual(places(self.compile(RESOURCES, flags)), dict(zip(names, numbers.split())))

    def test_each_register_can_be_placed(self) -> None:
        source = "Texture2D A : register(t1, space2); float4 main() : SV_Target { return A[uint2(0, 0)]; }"
        self.assertEqual(places(self.compile(source, "-fvk-bind-register t1 2 7 4")), {"A": "4.7"})
        self.assertIn("no binding for 't1' of space 2", self.refusal(source, "-vkbr t1 0 7 4"))
        self.assertIn("needs one", self.refusal("Texture2D B;" + source, "-vkbr t1 2 7 4"))
        self.assertIn("past binding", self.refusal(source, "-fvk-t-shift 4294967295 2"))
        self.assertIn("past binding", self.refusal(RESOURCES, "-fvk-bind-globals 0 65536"))

    def test_only_the_entry_point_asked_for_counts(self) -> None:
        source = """
        float4 MainVS(out float a : A, out float b : B) : SV_Position { a = b = 1; return 0; }
        float4 MainPS(float b : B) : SV_Target { return b; }"""
        listing = self.compile(source, "-E MainPS -fspv-entrypoint-name=pixel")
        self.assertEqual(re.findall(r'OpEntryPoint (\w+) %\w+ "(\w+)"', listing), [("Fragment", "pixel")])
        self.assertIn("%in_B0 Location 0", listing)

    def test_system_values_take_no_locations(self) -> None:
        fields = "struct V { float4 at : SV_Position; float2 clip : SV_ClipDistance; float a : A; };"
        vertex = fields + 'V main([[vk::builtin("PointSize")]] out float size : PSIZE) { size = 1; return (V)1; }'
        pixel = fields + "float4 main(V v) : SV_Target { return v.clip.y * v.a; }"
        for listing in self.compile(vertex, profile="vs_6_0"), self.compile(pixel):
            self.assertEqual(re.findall(r"%(?:in|out)_(?!SV_TARGET)(\w+) Location", listing), ["A0"])
            self.assertIn("BuiltIn ClipDistance", listing)

    def test_target_environments(self) -> None:
        for flags, version, storage in (("", 0, "BufferBlock"), ("-fspv-target-env=vulkan1.1", 3, "StorageBuffer"),
                                        ("-fspv-target-env=vulkan1.2", 4, "StorageBuffer")):
            listing = self.compile(RESOURCES, flags + " -fspv-reflect -Gis")
            for part in (f"; Version: 1.{version}", storage, 'UserSemantic "TEXCOORD3"', "NoContraction",
                         '%Far UserTypeGOOGLE "texture2d:<float4>"', 'UserTypeGOOGLE "cbuffer"',
                         "%Counts CounterBuffer %Counts_Counter", "SignedZeroInfNanPreserve 32"):
                self.assertIn(part, listing)
        wave = "float4 main(float a : A) : SV_Target { return WaveActiveSum(a); }"
        self.assertIn("vulkan1.1", self.refusal(wave))
        self.assertIn("OpGroupNonUniformFAdd", self.compile(wave, "-fspv-target-env=vulkan1.1"))

    def test_the_semantics_of_a_geometry_stage_are_reflected(self) -> None:
        source = """struct V { float a : A; };
        [maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }"""
        listing = self.compile(source, "-fspv-reflect -fvk-invert-y", "gs_6_0")
        self.assertEqual(re.findall('UserSemantic "(.*)"', listing), ["A0", "A0"])

    def test_extensions(self) -> None:
        source = """Texture2D T[2];
        float4 main(uint i : I) : SV_Target { return T[NonUniformResourceIndex(i)][uint2(0, 0)]; }"""
        self.assertIn("SPV_EXT_descriptor_indexing", self.refusal(source, "-fspv-extension=KHR"))
        for flags in "-fspv-extension=SPV_EXT_descriptor_indexing", "-fspv-extension=KHR -fspv-target-env=vulkan1.2":
            self.assertIn("NonUniform", self.compile(source, flags))
        clips = "float4 main(float a : A) : SV_Target { clip(a); return ddx(a); }"
        self.assertIn("OpKill", self.compile(clips))
        self.assertIn("OpDemote", self.compile(clips, "-fspv-target-env=vulkan1.3"))

    def test_ids_can_count_from_zero(self) -> None:
        source = "float4 main(uint v : SV_VertexID, uint i : SV_InstanceID) : SV_Position { return v * i; }"
        for name in "Instance", "Vertex":
            listing = self.compile(source, f"-fvk-support-nonzero-base-{name.lower()}", "vs_6_0")
            self.assertEqual(re.findall(r"BuiltIn Base(\w+)", listing), [name])
            self.assertRegex(listing, rf"(%\w+) = OpLoad %\w+ %gl_{name}Index\n +(%\w+) = OpLoad %\w+ %\w+\n"
                                      r" +%\w+ = OpISub %\w+ \1 \2\n")

    def test_link_and_build_take_the_same_flags(self) -> None:
        flags = ("-fvk-t-shift 20 1 -fvk-use-dx-layout -fvk-use-dx-position-w -Gis -fspv-reflect "
                 "-fspv-target-env=vulkan1.1")
        expected = self.compile(RESOURCES, flags)
        same = f"--dxc={flags} -T ps_6_2 -fvk-s-shift 0 all -fvk-b-shift 0 all -fvk-u-shift 0 all -HV 2021"
        self.run_program(SPVMIX, "link", "a.hlsl", same, "-o", "out.spv")
        self.assertEqual(self.listing(environment="vulkan1.1"), expected)
        for each, is_strict in (same, True), (same.replace("-Gis", ""), False):
            self.run_program(SPVMIX, "build", "a.hlsl", each, "-o", "a.pack")
            self.run_program(SPVMIX, "pack", "extract", "a.pack", "-o", str(is_strict))
            listing = self.listing(str(next((self.folder / str(is_strict)).rglob("*.spv"))), "vulkan1.1")
            self.assertEqual(places(listing), places(expected))
            self.assertEqual("NoContraction" in listing, is_strict)
        self.assertIn("'-Fo'", self.run_program(SPVMIX, "link", "a.hlsl", "--dxc=-Fo x", "-o", "out.spv", code=2))
        self.assertIn("no target code", self.run_program(SPVMIX, "check", "a.hlsl", "--dxc=-Gis", code=2))


class BuildTest(Project):
    """Builds the project that docs/dxc.md shows."""

    def check_generator(self, generator: str) -> None:
        rule = re.findall(r"^```cmake\n(.*?)^```", (ROOT / "docs/dxc.md").read_text(), re.M | re.S)[0]
        self.write("my game/CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(game NONE)\n" + rule)
        self.write("my game/sky.frag", '#include "level.h"\n' + PIXEL)
        self.write("my game/include/level.h", "#define VALUE 3\n")
        cmake = os.environ.get("CMAKE", "cmake")
        self.run_program(cmake, "-S", "my game", "-B", "build", "-G", generator, f"-DDXC={DXC}")

        def builds(value: int) -> None:
            self.assertIn("sky.spv", self.run_program(cmake, "--build", "build"))
            self.assert_gives(self.listing("build/sky.spv", "vulkan1.2"), value)
            self.assertNotIn("sky.spv", self.run_program(cmake, "--build", "build"))

        def edit(name: str, text: str) -> None:
            """The file's clock may tick too slowly to tell the edit from the build before it."""
            while True:
                self.write(name, text)
                if (self.folder / name).stat().st_mtime_ns > built:
                    return
                time.sleep(0.01)

        builds(3)
        built = (self.folder / "build/sky.spv").stat().st_mtime_ns
        edit("my game/include/level.h", "#define VALUE 4\n")
        builds(4)
        built = (self.folder / "build/sky.spv").stat().st_mtime_ns
        edit("my game/include/level.h", "#error broken\n")
        for _ in range(2):
            failed = subprocess.run([cmake, "--build", "build"], cwd=self.folder, capture_output=True)
            self.assertNotEqual(failed.returncode, 0)
        edit("my game/include/level.h", "#define VALUE 5\n")
        builds(5)

    def test_ninja(self) -> None:
        self.check_generator("Ninja")

    def test_make(self) -> None:
        self.check_generator("Unix Makefiles")


if __name__ == "__main__":
    unittest.main()
