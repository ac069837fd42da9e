using System.Buffers;
using System.Runtime.InteropServices;

namespace Spvmix.Tests;

internal static class PackTests
{
    private static readonly string Variants = "// $variants A={1,2}\n" + Drawing("A + 0.25");

    public static void BuildsAndReadsAPack()
    {
        using var folder = new TemporaryFolder();
        string path = Path.Join(folder.Path, "game.pack");
        List<(int, int)> reports = [];
        var options =
            new BuildOptions { Inputs = [folder.Write("Test.sdsl", Variants)], Output = path, StoreFragments = true };
        Pack.Build(options, new Reporter(reports.Add)).Dispose();
        Equal(reports[^1], (2, 2));

        Pack pack = Pack.Open(path);
        Equal((pack.Target, pack.VariantCount), ("spirv", 2));
        Check(pack.Find("Test", Stage.Pixel) is null && pack.GetSurfaceJson("Test") is null);
        using Variant variant = pack.Find("Test", Stage.Pixel, new Dictionary<string, string> { ["A"] = "2" })!;
        using ShaderMixer mixer = pack.CreateMixer();
        pack.Dispose();
        Equal((variant.Shader, variant.Key, variant.Stage), ("Test", "A=2", Stage.Pixel));
        Check(Holds(variant.Code, 2.25f));
        using LinkedProgram program = variant.CreateProgram();
        Check(program.Bytes.SequenceEqual(variant.Code));
        Check(LinkHolds(mixer, new Composition("Test").Define("A", "1"), 1.25f));
        using ShaderMixer opened = ShaderMixer.Open(path);
        Check(LinkHolds(opened, new Composition("Test").Define("A", "2"), 2.25f));
    }

    public static void FitsLinksAndBuildsToAHostLayout()
    {
        const string Layout = """
            {"groups": [{"name": "PerView", "set": 2, "size": 64,
                         "members": [{"key": "Test.Gain", "type": "float", "offset": 20}]}]}
            """;
        static (int, int) PlaceOfGain(LinkedProgram program) =>
            (program.Reflection.ConstantBuffers[0].Set, program.Reflection.ConstantBuffers[0].Members[0].Offset);

        using var folder = new TemporaryFolder();
        string source = folder.Write("Test.sdsl", Drawing("Gain", "cbuffer PerView { float Gain; }"));
        using var library = new ShaderLibrary(folder.Path);
        using LinkedProgram linked = library.Link("Test", new LinkOptions { HostLayout = HostLayout.Parse(Layout) });
        Equal(PlaceOfGain(linked), (2, 20));

        using Pack pack = Pack.Build(new() { Inputs = [source], HostLayoutFile = folder.Write("layout.json", Layout) });
        using Variant variant = pack.GetVariant(0);
        using LinkedProgram built = variant.CreateProgram();
        Equal(PlaceOfGain(built), (2, 20));
    }

    public static void StopsABuild()
    {
        using var folder = new TemporaryFolder();
        var options = new BuildOptions
        {
            Inputs = [folder.Write("Test.sdsl", Variants)],
            Output = Path.Join(folder.Path, "game.pack"),
        };
        using var stop = new CancellationTokenSource();
        Throws<OperationCanceledException>(() => Pack.Build(options, new Reporter(_ => stop.Cancel()), stop.Token));
        Throws<FormatException>(() => Pack.Build(options, new Reporter(_ => throw new FormatException())));
        Check(!File.Exists(options.Output));
    }

    public static void OpensAPackInPlace()
    {
        using var folder = new TemporaryFolder();
        string path = Path.Join(folder.Path, "game.pack");
        Pack.Build(new BuildOptions { Inputs = [folder.Write("Test.sdsl", Variants)], Output = path }).Dispose();
        using var memory = new CountingMemory(File.ReadAllBytes(path));
        Pack pack = Pack.FromMemory(memory.Memory);
        Variant variant = pack.GetVariant(0);
        pack.Dispose();
        Check(variant.Code.Overlaps(memory.GetSpan()) && Holds(variant.Code, 1.25f));
        Equal(memory.Pins, 1);
        variant.Dispose();
        Equal(memory.Pins, 0);

        Has(Throws<SpvmixException>(() => Pack.FromMemory(memory.Memory[..^4], "asset")).Message, "asset");
        Equal(memory.Pins, 0);
    }

    /// <summary>Unlike <see cref="Progress{T}"/>, it reports at once.</summary>
    private sealed class Reporter(Action<(int, int)> report) : IProgress<(int Done, int Total)>
    {
        public void Report((int Done, int Total) value) => report(value);
    }

    private sealed unsafe class CountingMemory(byte[] bytes) : MemoryManager<byte>
    {
        private GCHandle pinned = GCHandle.Alloc(bytes, GCHandleType.Pinned);

        public int Pins { get; private set; }

        public override Span<byte> GetSpan() => bytes;

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            Pins++;
            return new MemoryHandle((byte*)pinned.AddrOfPinnedObject() + elementIndex, pinnable: this);
        }

        public override void Unpin() => Pins--;

        protected override void Dispose(bool disposing) => pinned.Free();
    }
}
