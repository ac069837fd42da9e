using System.Numerics;

namespace Spvmix.Tests;

/// <summary>Reads every structure of the C API, whose layouts the binding repeats.</summary>
internal static class ReflectionTests
{
    public static void ReadsBuffers()
    {
        using LinkedProgram program = Link("[Tag(\"a\", 2)] " + Drawing("Tint.x + Pushed + Detail", """
            struct Spot { float3 At; float2 Cone; };
            cbuffer PerView.Lighting { [Color] [Range(0, 2)] float3 Tint = float3(1, 2, 3); Spot Spots[2][3];
                                       row_major float2x3 Turn; }
            [[vk::push_constant]] cbuffer Draw { int Pushed; }
            [[vk::constant_id(7)]] const int Detail = 4;
            """));
        ProgramReflection reflection = program.Reflection;
        ConstantBuffer buffer = reflection.ConstantBuffers.Single();
        Equal((buffer.Name, buffer.Set, buffer.Binding, buffer.Size, buffer.Stages),
            ("PerView", 0, 0, 240, StageMask.Pixel));
        BufferMember tint = buffer.Members[0];
        Equal((tint.Key, tint.Name, tint.LogicalGroup, tint.Size, tint.IsColour),
            ("Test.Tint", "Tint", "Lighting", 12, true));
        Equal(Joined(tint.DefaultValue), "1 2 3");
        Equal((tint.Attributes.Single().Name, Joined(tint.Attributes[0].Arguments)), ("Range", "0 2"));

        ShaderType spots = buffer.Members[1].Type;
        Equal((spots.StructName, spots.ElementCount, spots.Dimensions[0]), ("Spot", 6, new ArrayDimension(2, 96)));
        Equal(Joined(spots.Fields.Select(f => $"{f.Type}:{f.Name}@{f.Offset}+{f.Size}")),
            "float3:At@0+12 float2:Cone@16+8");
        ShaderType turn = buffer.Members[2].Type;
        Equal((buffer.Members[2].Offset, turn.Rows, turn.Columns, turn.IsRowMajor, turn.MatrixStride),
            (208, 2, 3, true, 16));
        Equal(reflection.PushConstants!.Members.Single().Type.Scalar, Scalar.Int);
        Equal(reflection.SpecialisationConstants.Single(),
            new("Test.Detail", "Detail", 7, Scalar.Int, 4, StageMask.Pixel));
        Equal(Joined(reflection.Shaders.Single().Attributes.Single().Arguments), "a 2");
        Has(program.GetReflectionJson(), "\"key\": \"Test.Tint\"");
    }

    public static void ReadsResources()
    {
        using LinkedProgram program = Link("""
            shader Test {
                rgroup PerView.Shadows {
                    TextureCubeArray<float> Maps;
                    SamplerComparisonState Compare { Filter = COMPARISON_MIN_MAG_LINEAR_MIP_POINT; AddressV = Wrap;
                        AddressW = Border; ComparisonFunc = Less; MaxAnisotropy = 4; MipLODBias = 0.5; MinLOD = 1.0;
                        MaxLOD = 2.0; BorderColor = float4(1, 2, 3, 4); };
                    RWByteAddressBuffer Raw; StructuredBuffer<float2> Pairs; Texture2D Several[3]; }
                [numthreads(2, 3, 4)] void CSMain() { Raw.Store(0, uint(Maps.SampleCmpLevelZero(Compare, 0, 0))); } }
            """);
        IReadOnlyList<Resource> all = program.Reflection.Resources;
        Equal(Joined(all.Select(r => $"{r.Name}:{r.Kind}:{r.BufferKind}:{r.Binding}x{r.Count}:{r.Stages}")),
            "Maps:Texture:None:0x1:Compute Compare:Sampler:None:1x1:Compute Raw:StorageBuffer:ByteAddress:2x1:Compute "
            + "Pairs:StorageBuffer:Structured:3x1:None Several:Texture:None:4x3:None");
        Equal((all[0].Group, all[0].LogicalGroup, all[0].Shape, all[0].IsLayered),
            ("PerView", "Shadows", TextureShape.Cube, true));
        Equal(all[1].SamplerState, new SamplerState(148, 3, 1, 4, 2, 4, 0.5f, 1, 2, new Vector4(1, 2, 3, 4)));
        Equal((all[1].IsComparison, all[2].IsWritable, all[3].Stride, all[3].Element.Text), (true, true, 8, "float2"));
        Equal(program.Reflection.EntryPoints.Single().WorkgroupSize, (2, 3, 4));
        Check(program.Reflection.Features.Contains("imageCubeArray"));
    }

    public const string Capture = """
        shader Test { stream float4 At : SV_Position; stream float2 Uv : TexCoord12;
            void VSMain() { streams.At = streams.Uv.xyxy; }
            [StreamOutput("SV_Position.xyz; TEXCOORD12.y")] [maxvertexcount(1)]
            void GSMain(point Input at[1], inout PointStream<Output> sink) { streams = at[0]; sink.Append(streams); } }
        """;

    public static void ReadsStagesAndStreamOutput()
    {
        using LinkedProgram program = Link(Capture);
        ProgramReflection reflection = program.Reflection;
        Equal(Joined(reflection.EntryPoints.Select(e => $"{e.Stage}:{e.Name}:{e.InputPrimitive}")),
            "Vertex:VSMain:None Geometry:GSMain:Points");
        Varying input = reflection.VertexInputs.Single();
        Equal((input.SemanticName, input.SemanticIndex, input.Location, input.Type.Text),
            ("TEXCOORD", 12, 0, "float2"));
        Equal(reflection.StreamOutputs[0], new StreamOutput("SV_POSITION0", null, 0, 3, 0, 0, 16));
        Equal(reflection.StreamOutputs[1], new StreamOutput("TEXCOORD12", 0, 1, 1, 0, 12, 16));
    }

    public static void TranslatesAndCompares()
    {
        using ShaderLibrary library = LibraryWith(Drawing("Map.Load(0) * Gain", "Texture2D Map; float Gain;"));
        using LinkedProgram program = library.Link("Test", new LinkOptions { SupplyVertexStage = true });
        IReadOnlyList<TargetCode> hlsl = program.Translate(new TargetOptions { Target = Target.Hlsl });
        Equal(Joined(hlsl.Select(part => part.Stages)), "Vertex Pixel");
        TargetBinding map = hlsl[1].Bindings.Single(binding => binding.Key == "Test.Map");
        Equal((map.SlotClass, map.Slot, map.Count), (SlotClass.Texture, 0, 1));
        Has(hlsl[1].GetText(), $"{map.Name} : register(t0)");
        TargetCode older =
            program.Translate(new() { SpirvMinorVersion = 3, SplitStages = true, EntryPointName = "go" })[0];
        Equal((older.EntryPoint, older.Bytes.Span[5]), ("go", (byte)3));
        Equal(TargetOptions.LayoutFor(Target.Glsl), BufferLayout.Std140);

        library.SetSource("Test.sdsl", Drawing("Gain + Bias", "float Gain; float4 Bias;"));
        using LinkedProgram later = library.Link("Test", new LinkOptions { Previous = program });
        Equal(later.Reflection.ConstantBuffers[0].Binding, program.Reflection.ConstantBuffers[0].Binding);
        Transition transition = program.TransitionTo(later);
        Equal(Joined(transition.Bindings.Select(b => $"{b.Name}:{b.Kind}:{b.Change}")),
            "Globals:UniformBlock:Resized Test.Map:Texture:Removed");
        Equal(transition.Bindings[0].Members.Single(), new MemberChange("Test.Bias", Change.Added));
        Equal(Joined(transition.StagesRemoved), "vertex");
        Has(transition.Summary, "Globals");
    }

    public static void DescribesSurfaces()
    {
        using ShaderLibrary library = LibraryWith("""
            vertex block Place { void Main(in float4 At : POSITION, out float4 Clip : SV_Position) { Clip = At; } };
            fragment block Fill { keyword STEPS = 2, 4; [Color] [Display("Wet paint")] float4 Paint = 0.5;
                void Main(out float4 Colour : SV_Target0) { Colour = Paint * STEPS; } };
            template Flat {
                pass Forward { vertex { Place; } fragment { Fill; } }
                pass Depth { tags { Queue = "Early"; } vertex { Place; }
                    state { Blend = SrcAlpha One; ZWrite = Off; Offset = 1.5, 2; StencilRef = 7;
                            StencilZFail = Replace; } } };
            surface Test { use Flat; };
            """);
        Surface surface = library.Describe("Test");
        SurfaceProperty paint = surface.Properties[0];
        Equal((paint.Key, paint.DisplayName, paint.Type, paint.IsColour), ("Fill.Paint", "Wet paint", "float4", true));
        Equal(Joined(paint.DefaultValue), "0.5 0.5 0.5 0.5");
        Equal(surface.Keywords.Single().Values[1], "4");
        using LinkedProgram depth =
            library.Link(library.Load("Test", new LoadOptions { Pass = surface.Passes[1].FullName }));
        PassInfo pass = depth.Reflection.Pass!;
        Equal((pass.Surface, pass.Name, pass.Tags.Single()), ("Test", "Depth", new("Queue", "Early")));
        Equal(pass.State,
            new((6, 1, 6, 1), null, null, null, null, false, (1.5f, 2), null, 7, null, null, null, null, 2));
    }
}
