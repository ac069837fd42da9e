using System.Collections.Concurrent;
using System.Text;
using Spvmix.Effects;

namespace Spvmix.Tests;

internal static class EffectTests
{
    private static readonly EffectTarget Vulkan = new(GraphicsApi.Vulkan);
    private static readonly EffectTarget Direct3D11 = new(GraphicsApi.Direct3D11);
    private static readonly EffectTarget Direct3D12 = new(GraphicsApi.Direct3D12);

    private const string Material = """
        shader Test {
            stream float4 At : SV_Position; stream float3 Normal : NORMAL1; stream float4 Colour : SV_Target0;
            rgroup PerView.Lighting { Texture2D Shadow; Texture2D Spare; }
            rgroup PerView.Fog { Texture2D Haze; }
            rgroup PerView.Lighting { StructuredBuffer<float3> Lights; }
            cbuffer PerView { float4 Eye; }
            SamplerState Linear : register(s5, space2);
            ByteAddressBuffer Raw;
            RWTexture2D<float> Marks;
            float Gain;
            void VSMain() { streams.At = Eye * streams.Normal.x; }
            void PSMain() { Marks[int2(0, 0)] = Gain; clip(Gain);
                streams.Colour = Shadow.Sample(Linear, 0) + Haze.Load(0) + Lights[0].x + Raw.Load(0); } }
        """;

    public static void GivesVulkanOneSeriesInSetZero()
    {
        using var engine = new Engine { ["Test"] = Material };
        LinkedEffect effect = engine.Linker.Link("Test", Vulkan);
        CheckValid(effect.Module);
        Equal(SlotsOf(effect), "Globals=0[Raw=1 Marks=2 Linear=3] PerView=4[Shadow=5 Spare=6 Lights=7 Haze=8]");
        string glsl = RunOn(effect.Module, "spirv-cross", "-V", "--stage", "frag");
        Has(glsl, "layout(set = 0, binding = 3) uniform sampler Test_Linear");
        Has(glsl, "layout(set = 0, binding = 8) uniform texture2D Test_Haze");
        Check(!effect.Reflection.Features.Contains("shaderDemoteToHelperInvocation"));
    }

    public static void GivesDirect3D11RegistersSemanticsAndTypes()
    {
        using var engine = new Engine { ["Test"] = Material };
        LinkedEffect effect = engine.Linker.Link("Test", Direct3D11);
        CheckValid(effect.Module);
        Equal(SlotsOf(effect), "Globals=0[Raw=0 Marks=1 Linear=0] PerView=1[Shadow=1 Spare=0 Lights=2 Haze=3]");
        Equal(effect.Groups[1].Resources[2].Resource.Stride, 12);

        string hlsl = RunOn(effect.Module, "spirv-cross", "--hlsl", "--shader-model", "50", "--stage", "frag");
        Has(hlsl, "cbuffer Globals : register(b0)");
        Has(hlsl, "Test_Haze : register(t3)");
        Has(hlsl, "RWTexture2D<float> Test_Marks : register(u1)");
        Has(hlsl, "SamplerState Test_Linear : register(s0)");
        RunOn(Encoding.UTF8.GetBytes(hlsl), "glslangValidator", "-D", "-V", "-S", "frag", "-e", "main", "-o",
            "/dev/null");
        string listing = RunOn(effect.Module, "spirv-dis");
        Has(listing, "UserSemantic \"NORMAL1\"");
        Has(listing, "%Test_Lights UserTypeGOOGLE \"structuredbuffer:<float3>\"");
        Has(listing, "%Test_Raw UserTypeGOOGLE \"byteaddressbuffer\"");
    }

    public static void SharesABindingBetweenResourcesOfOneKeyOnVulkan()
    {
        using var engine = new Engine
        {
            ["Test"] = Drawing("A.Load(0) + B.Load(1)", """[Link("Map")] Texture2D A; [Link("Map")] Texture2D B;"""),
        };
        LinkedEffect effect = engine.Linker.Link("Test", Vulkan);
        Equal(SlotsOf(effect), "Globals=0[A=0]");
        Equal(RunOn(effect.Module, "spirv-dis").Split("Binding 0").Length - 1, 2);
        Equal(SlotsOf(engine.Linker.Link("Test", Direct3D11)), "Globals=0[A=0 B=1]");
    }

    public static void DefinesTheMacrosOfEachBackEnd()
    {
        using var engine = new Engine
        {
            ["Test"] = """
                #if defined(STRIDE_GRAPHICS_API_VULKAN)
                #define API 1.25
                #elif STRIDE_GRAPHICS_API_DIRECT3D && STRIDE_GRAPHICS_API_DIRECT3D11
                #define API 2.25
                #elif STRIDE_GRAPHICS_API_DIRECT3D12
                #define API 3.25
                #endif

                """ + Drawing("float4(API, STRIDE_GRAPHICS_PROFILE, 0, 0)"),
        };
        Composition root = new Composition("Test").Define("STRIDE_GRAPHICS_PROFILE", "7");
        Check(Holds(engine.Linker.Link(root, Direct3D11).Module, 2.25f));
        Check(Holds(engine.Linker.Link(root, Direct3D12).Module, 3.25f));
        byte[] module = engine.Linker.Link(root, Vulkan with { Profile = 0xA100 }).Module;
        Check(Holds(module, 1.25f) && Holds(module, 0xA100));
    }

    public static void ReloadsWhatTheEngineResets()
    {
        using var engine = new Engine
        {
            ["Test"] = Drawing("Get()", bases: ": Base"),
            ["Base"] = "shader Base { float Get() { return 1.25; } }",
            ["Unused"] = "shader Unused { }",
        };
        LinkedEffect first = engine.Linker.Link("Test", Vulkan);
        Equal(Joined(first.Shaders.Keys), "Base Test");
        engine["Base"] = "shader Base { float Get() { return 2.25; } }";
        Equal(engine.Linker.Find("Base")!.Hash, first.Shaders["Base"]);
        engine.Linker.Reset(["Base"]);
        LinkedEffect second = engine.Linker.Link("Test", Vulkan);
        Check(Holds(second.Module, 2.25f));
        Check(second.Shaders["Base"] != first.Shaders["Base"] && second.Shaders["Test"] == first.Shaders["Test"]);
    }

    public static void KeepsHashesInStepWithCodeDuringEdits()
    {
        using var engine = new Engine { ["Test"] = Drawing("1.375") };
        ConcurrentDictionary<UInt128, float> values = new() { [Engine.HashOf(Drawing("1.375"))] = 1.375f };
        Parallel.For(2, 66, new ParallelOptions { MaxDegreeOfParallelism = 8 }, i =>
        {
            if (i % 4 == 0)
            {
                values[Engine.HashOf(Drawing($"{i}.375"))] = i + 0.375f;
                engine["Test"] = Drawing($"{i}.375");
                engine.Linker.Reset(["Test"]);
            }
            LinkedEffect effect = engine.Linker.Link("Test", Vulkan);
            Check(Holds(effect.Module, values[effect.Shaders["Test"]]));
        });
    }

    public static void LocatesErrorsAndNoticesTheirMending()
    {
        using var engine = new Engine { ["Test"] = Drawing("Nothing", bases: ": Base") };
        Has(Throws<SpvmixException>(() => engine.Linker.Link("Test", Vulkan)).Message, "'Base'");
        engine["Base"] = "shader Base { }";
        Has(Throws<SpvmixException>(() => engine.Linker.Link("Test", Vulkan)).Message,
            @"C:\Game\Test.sdsl(3,38): error");
        engine["Test"] = Drawing("4.25");
        Check(Holds(engine.Linker.Link("Test", Vulkan).Module, 4.25f));
    }

    public static void LinksInlineShaders()
    {
        using var engine = new Engine { ["Test"] = Drawing("1.25"), ["Base"] = "shader Base { }" };
        LinkedEffect inline = engine.Linker.Link(
            "Test", Vulkan, new Dictionary<string, string> { ["Test"] = Drawing("2.25", bases: ": Base") });
        Check(Holds(inline.Module, 2.25f));
        Equal(Joined(inline.Shaders.Keys), "Base");
        Check(Holds(engine.Linker.Link("Test", Vulkan).Module, 1.25f));
    }

    public static void KnowsAShaderByItsFile()
    {
        using var engine = new Engine { ["Renamed"] = Drawing("1.25") };
        Equal(Joined(engine.Linker.Link("Renamed", Vulkan).Shaders.Keys), "Renamed");
    }

    public static void RefusesWhatTheEngineCannotBind()
    {
        (string Source, string Named)[] cases =
        [
            (Drawing("Maps[1].Load(0)", "Texture2D Maps[2];"), "the array of resources 'Test.Maps'"),
            (Drawing("Gain", "[[vk::push_constant]] cbuffer Draw { float Gain; }"), "push constants"),
            (Drawing("Queue.Consume()", "ConsumeStructuredBuffer<float> Queue;"), "the counter 'Test.Queue.Counter'"),
            (ReflectionTests.Capture, "stream output"),
        ];
        foreach ((string source, string named) in cases)
        {
            using var engine = new Engine { ["Test"] = source };
            Has(Throws<NotSupportedException>(() => engine.Linker.Link("Test", Vulkan)).Message, named);
        }
        using var capturing = new Engine { ["Test"] = ReflectionTests.Capture };
        Equal(capturing.Linker.Link("Test", Direct3D11).Reflection.StreamOutputs.Count, 2);
        using var writing = new Engine { ["Test"] = Drawing("Items[0]", "RWStructuredBuffer<float> Items;") };
        Equal(SlotsOf(writing.Linker.Link("Test", Vulkan)), "Globals=0[Items=0]");
    }

    private static string SlotsOf(LinkedEffect effect) => Joined(effect.Groups.Select(group =>
        $"{group.Name}={group.BufferSlot}[{Joined(group.Resources.Select(r => $"{r.Resource.Name}={r.Slot}"))}]"));

    /// <summary>The sources of a game, with a linker that reads them.</summary>
    private sealed class Engine : IDisposable
    {
        private readonly ConcurrentDictionary<string, string> sources = [];

        public Engine() => Linker = new EffectLinker(name =>
            sources.TryGetValue(name, out string? text) ? new(text, $@"C:\Game\{name}.sdsl", HashOf(text)) : null);

        public EffectLinker Linker { get; }

        public string this[string shader]
        {
            set => sources[shader] = value;
        }

        public static UInt128 HashOf(string text) =>
            BitConverter.ToUInt128(System.Security.Cryptography.SHA256.HashData(Encoding.UTF8.GetBytes(text)));

        public void Dispose() => Linker.Dispose();
    }
}
