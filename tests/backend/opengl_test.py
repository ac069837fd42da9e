"""The GLSL and GLSL ES targets on a real driver: Mesa's OpenGL, through EGL with no window."""
import ctypes
import os
import pathlib
import subprocess
import tempfile
import unittest
from typing import Any

SPVMIX = os.environ["SPVMIX"]
CASES = pathlib.Path(__file__).parent.parent / "cases"
TARGETS = ("glsl", "essl")
STAGES = {"vert": 0x8B31, "tesc": 0x8E88, "tese": 0x8E87, "geom": 0x8DD9, "frag": 0x8B30, "comp": 0x91B9}
TRIANGLES, PATCHES, TEXTURE_2D, R32F = 0x4, 0xE, 0xDE1, 0x822E
FRAMEBUFFER, RENDERBUFFER, STORAGE_BUFFER = 0x8D40, 0x8D41, 0x90D2

os.environ.update(EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1", MESA_SHADER_CACHE_DISABLE="true")
egl = ctypes.CDLL("libEGL.so.1")
for function in (egl.eglGetDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
    function.restype = ctypes.c_void_p

# One triangle that covers the target.
CORNER = "float4 Corner(uint i) { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }\n"
COVERING = CORNER + "float4 MainVS(uint i : SV_VertexID) : SV_Position { return Corner(i); }\n"


def gl(name: str, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_void_p)(egl.eglGetProcAddress(b"gl" + name.encode()))(*arguments)


def make(kind: str, binding: int | None = None) -> int:
    number = ctypes.c_uint()
    gl(f"Gen{kind}s", 1, ctypes.byref(number))
    gl(f"Bind{kind}", *([binding] if binding else []), number)
    return number.value


class OpenGlTest(unittest.TestCase):
    def use(self, target: str, source: str, name: str = "Test.hlsl", *options: str) -> None:
        """Starts a context with a target of 2 by 2 floats, and the program in use."""
        display = ctypes.c_void_p(egl.eglGetDisplay(None))
        self.assertTrue(egl.eglInitialize(display, None, None), "Mesa's EGL does not start")
        api, major, minor = (0x30A0, 3, 2) if target == "essl" else (0x30A2, 4, 5)
        egl.eglBindAPI(api)
        context = egl.eglCreateContext(display, None, None, (ctypes.c_int * 5)(0x3098, major, 0x30FB, minor, 0x3038))
        self.assertTrue(context and egl.eglMakeCurrent(display, None, None, ctypes.c_void_p(context)))
        make("VertexArray")
        make("Framebuffer", FRAMEBUFFER)
        colour = make("Renderbuffer", RENDERBUFFER)
        gl("RenderbufferStorage", RENDERBUFFER, 0x8814, 2, 2)
        gl("FramebufferRenderbuffer", FRAMEBUFFER, 0x8CE0, RENDERBUFFER, colour)
        gl("Viewport", 0, 0, 2, 2)
        gl("Clear", 0x4000)

        program = ctypes.c_uint(gl("CreateProgram"))
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, name).write_text(source)
            subprocess.run([SPVMIX, "link", name, "--target", target, "--validate", "-o", "out.txt", *options],
                           cwd=folder, check=True)
            for path in pathlib.Path(folder).glob("out.*.txt"):
                shader = ctypes.c_uint(gl("CreateShader", STAGES[path.name.split(".")[1]]))
                gl("ShaderSource", shader, 1, ctypes.byref(ctypes.c_char_p(path.read_bytes())), None)
                gl("CompileShader", shader)
                self.require("Shader", shader, 0x8B81, path.read_text())
                gl("AttachShader", program, shader)
        gl("LinkProgram", program)
        self.require("Program", program, 0x8B82)
        gl("UseProgram", program)

    def require(self, kind: str, number: ctypes.c_uint, status: int, text: str = "") -> None:
        is_done, log = ctypes.c_int(), ctypes.create_string_buffer(4096)
        gl(f"Get{kind}iv", number, status, ctypes.byref(is_done))
        gl(f"Get{kind}InfoLog", number, len(log), None, log)
        self.assertTrue(is_done.value, log.value.decode() + text)

    def draw(self, primitive: int = TRIANGLES) -> list[float]:
        """The red of the four pixels, by rows."""
        gl("DrawArrays", primitive, 0, 3)
        pixels = (ctypes.c_float * 16)()
        gl("ReadPixels", 0, 0, 2, 2, 0x1908, 0x1406, pixels)
        return [round(value, 3) for value in pixels[::4]]

    def test_any_name_is_valid(self) -> None:
        source = COVERING + """
            struct device { float kernel, input, main; };
            static float fract = 2, gl_Position = 3;
            float mix(device texture) { return lerp(texture.kernel, texture.input, 0.5) + texture.main; }
            float4 main(float4 p : SV_Position) : SV_Target {
                device d = {fract, 4, gl_Position};
                return mix(d) + frac(p.x);
            }"""
        for target in TARGETS:
            self.use(target, source, "Test.hlsl", "--entry", "vs=MainVS", "--entry", "ps=main")
            self.assertEqual(self.draw(), [6.5] * 4)

    def test_clip_distances_clip(self) -> None:
        source = CORNER + """
            float4 MainVS(uint i : SV_VertexID, out float d : SV_ClipDistance0, out float c : SV_CullDistance0)
                : SV_Position { d = Corner(i).x; c = 1; return Corner(i); }
            float4 MainPS() : SV_Target { return 1; }"""
        for target in TARGETS:
            self.use(target, source)
            gl("Enable", 0x3000)
            self.assertEqual(self.draw(), [0, 1, 0, 1])

    def test_the_vertex_stage_writes_a_layer(self) -> None:
        self.use("glsl", CORNER + """
            float4 MainVS(uint i : SV_VertexID, out uint layer : SV_RenderTargetArrayIndex) : SV_Position
                { layer = 0; return Corner(i); }
            float4 MainPS() : SV_Target { return 1; }""")
        self.assertEqual(self.draw(), [1] * 4)

    def test_the_pixel_stage_decides_interpolation(self) -> None:
        source = CORNER + """
            float4 MainVS(uint i : SV_VertexID, out float v : V) : SV_Position { v = i + 1; return Corner(i); }
            float4 MainPS(nointerpolation float v : V) : SV_Target { return v; }"""
        for target in TARGETS:
            self.use(target, source)
            self.assertEqual(len(set(self.draw())), 1)

    def test_tessellation_keeps_winding_and_passes_arrays(self) -> None:
        source = "shader Test {" + CORNER + """
            stream uint Index : SV_VertexID; stream float4 Position : SV_Position; stream float4 Colour : SV_Target0;
            stream bool IsFront : SV_IsFrontFace; stream float2 Pair[2]; stream float Grid[2][2]; stream int Kind;
            patchstream float Edges[3] : SV_TessFactor; patchstream float Inside : SV_InsideTessFactor;
            void VSMain() {
                streams.Position = Corner(streams.Index); streams.Kind = 100;
                streams.Pair[0] = 1; streams.Pair[1] = float2(2, 20); streams.Grid[0][1] = 7; streams.Grid[1][0] = 3;
            }
            #ifdef WINDING
            [domain("tri")] [partitioning("integer")] [outputtopology(WINDING)] [outputcontrolpoints(3)]
            [patchconstantfunc("Factors")]
            void HSMain(InputPatch<Input, 3> points, out Output result, uint i : SV_OutputControlPointID)
                { streams = points[i]; result = streams; }
            void Factors(const OutputPatch<Output, 3> points, out Constants patch)
                { patch.Edges[0] = patch.Edges[1] = patch.Edges[2] = patch.Inside = points[1].Pair[1].x; }
            void DSMain(const OutputPatch<Input, 3> points, out Output result, float3 w : SV_DomainLocation)
                { streams = points[0] * w.x + points[1] * w.y + points[2] * w.z; result = streams; }
            #endif
            float Sum() { return streams.Kind + streams.Pair[1].y + streams.Grid[1][0]; }
            void PSMain() { streams.Colour = streams.IsFront ? Sum() : -Sum(); }
        };"""
        for target in TARGETS:
            self.use(target, source, "Test.sdsl")
            self.assertEqual(self.draw(), [123] * 4)
            # In Direct3D, such a domain stage with `triangle_cw` keeps the winding of its patch.
            for winding, expected in (("triangle_cw", 123), ("triangle_ccw", -123)):
                for options in ((), ("-O",)):
                    self.use(target, source, "Test.sdsl", f'-DWINDING="{winding}"', *options)
                    self.assertEqual(self.draw(PATCHES), [expected] * 4, (target, winding, options))

    def test_a_discarded_pixel_serves_derivatives_and_writes_nothing(self) -> None:
        source = COVERING + """
            RWStructuredBuffer<uint> Log;
            void Cut(float x) { clip(x - 1); }
            float4 MainPS(float4 p : SV_Position) : SV_Target {
                InterlockedAdd(Log[0], 1);
                Cut(p.x);
                uint before;
                InterlockedAdd(Log[1], 1, before);
                for (uint i = 0; i < 2; Log[2 + uint(p.x)] = ++i) {}
                float square = p.x * p.x * (before < 9);
                return ddx(square);
            }"""
        for target in TARGETS:
            for options in ((), ("-O",)):
                self.use(target, source, "Test.hlsl", *options)
                log = (ctypes.c_uint * 4)()
                gl("BindBufferBase", STORAGE_BUFFER, 0, make("Buffer", STORAGE_BUFFER))
                gl("BufferData", STORAGE_BUFFER, ctypes.c_size_t(16), log, 0x88E9)
                self.assertEqual(self.draw(), [0, 2, 0, 2])
                mapped = gl("MapBufferRange", STORAGE_BUFFER, ctypes.c_size_t(0), ctypes.c_size_t(16), 1)
                self.assertEqual(list(type(log).from_address(mapped)), [4, 2, 0, 2])

    def test_images_without_a_format_are_read(self) -> None:
        source = "shader Test {" + CORNER + """
            RWTexture2D<float> Level; RWTexture2D<float4> Wide[2];
            stream uint Index : SV_VertexID; stream float4 Position : SV_Position; stream float4 Colour : SV_Target0;
            float Twice(RWTexture2D<float> image) { return 2 * image[uint2(0, 0)]; }
            void VSMain() { streams.Position = Corner(streams.Index); }
            void PSMain() { Wide[1][uint2(0, 0)] = 1; streams.Colour = Twice(Level); }
        };"""
        for target in TARGETS:
            self.use(target, source, "Test.sdsl")
            texture = make("Texture", TEXTURE_2D)
            gl("TexStorage2D", TEXTURE_2D, 1, R32F, 1, 1)
            gl("TexSubImage2D", TEXTURE_2D, 0, 0, 0, 1, 1, 0x1903, 0x1406, ctypes.byref(ctypes.c_float(21)))
            gl("BindImageTexture", 0, texture, 0, 0, 0, 0x88B8, R32F)
            self.assertEqual(self.draw(), [42] * 4)

    def test_every_kind_of_stage_links(self) -> None:
        for target in TARGETS:
            for name in ("Tessellation.sdsl", "Geometry.sdsl"):
                self.use(target, (CASES / "stages" / name).read_text(), name)


if __name__ == "__main__":
    unittest.main()
