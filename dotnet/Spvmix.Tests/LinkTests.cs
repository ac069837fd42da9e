using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json.Nodes;

namespace Spvmix.Tests;

internal static class LinkTests
{
    private const string Terms = """
        shader Term { float Value() { return 0; } }
        shader Number<float N> : Term { override float Value() { return N; } }
        shader Scaled : Term { override float Value() { return SCALE; } }
        shader Sum { compose Term First; compose Term Rest[]; stream float4 Colour : SV_Target0;
            void PSMain() { float rest = 0; foreach (var term in Rest) rest += term.Value();
                            streams.Colour = float4(First.Value(), rest, 0, 1); } }
        effect Knobbed { using params Knobs; mixin Sum;
            mixin compose First = Knobs.First;
            foreach (var term in Knobs.Rest) mixin compose Rest += (term);
            mixin compose Rest += Number<Knobs.Count>;
            mixin compose Rest += Number<Knobs.Gain>;
            if (Knobs.Extra) mixin compose Rest += Knobs.Named;
            if (Knobs.Size.y == 2.5 && Knobs.Pair.x == 3) mixin compose Rest += Number<1000>; }
        """;

    public static void BuildsParsesAndCopiesCompositions()
    {
        using ShaderLibrary library = LibraryWith(Terms);
        Composition sum = new Composition("Sum").Compose("First", new Composition("Scaled").Define("SCALE", "12.5"));
        Composition more = sum.Clone().Append("Rest", "Number<7.25>");
        using LinkedProgram program = library.Link(more);
        CheckValid(program.Bytes);
        Equal(program.Words[0], 0x07230203u);
        Check(Holds(program.Bytes, 12.5f) && Holds(program.Bytes, 7.25f));
        Check(!LinkHolds(library, sum, 7.25f));

        Composition parsed = Composition.Parse(more.ToJson());
        using LinkedProgram again = library.Link(parsed);
        Check(again.Words.SequenceEqual(program.Words));
        Check(LinkHolds(library, parsed.Append("Rest", "Number<9.75>"), 9.75f));
        Equal(library.GetStages(parsed), StageMask.Pixel);
        Has(library.Explain(parsed), "Number<9.75>");
    }

    public static void GivesEffectsEveryKindOfParameter()
    {
        using ShaderLibrary library = LibraryWith(Terms);
        var options = new LoadOptions
        {
            Parameters = new Dictionary<string, object>
            {
                ["Knobs.First"] = new Composition("Number<1>"),
                ["Knobs.Rest"] = new Composition[] { "Number<2>", "Number<3>" },
                ["Knobs.Count"] = 4,
                ["Knobs.Gain"] = 5.5f,
                ["Knobs.Extra"] = true,
                ["Knobs.Named"] = "Number<6>",
                ["Knobs.Size"] = new Vector2(1, 2.5f),
                ["Knobs.Pair"] = JsonNode.Parse("[3, 4]")!,
            },
        };
        JsonNode slots = JsonNode.Parse(library.Load("Knobbed", options).ToJson())!["compose"]!;
        Equal((string?)slots["First"], "Number<1>");
        Equal(Joined(slots["Rest"]!.AsArray()), "Number<2> Number<3> Number<4> Number<5.5> Number<6> Number<1000>");
        Equal(library.ExpandEffects("Knobbed", options).ToJson(), library.Load("Knobbed", options).ToJson());
        var wrong = new LoadOptions { Parameters = new Dictionary<string, object> { ["Knobs.Count"] = new object() } };
        Has(Throws<ArgumentException>(() => library.Load("Knobbed", wrong)).Message, "Knobs.Count");
    }

    public static void GivesDiagnosticsAsData()
    {
        using ShaderLibrary library = LibraryWith(Drawing("Gian", "float Gain;"), "Tést.sdsl");
        SpvmixException failure = Throws<SpvmixException>(() => library.Link("Test"));
        Diagnostic error = failure.Diagnostics.Single();
        Equal((error.Severity, error.Code), (Severity.Error, "undeclared-name"));
        Equal(error.Location, new("Tést.sdsl", 3, 38, 4, "    void PSMain() { streams.Colour = Gian; }"));
        Has(error.ToString(), "Tést.sdsl(3,38): error undeclared-name: ");
        Has(failure.Message, "streams.Colour = Gian");
        Check(!library.TryLink("Test", out LinkedProgram? none, out IReadOnlyList<Diagnostic> said) && none is null);
        Equal(said.Single().Message, error.Message);
        Equal(library.Check("Tést.sdsl").Single().Code, error.Code);
        Equal(Throws<SpvmixException>(() => Composition.Parse("{\n[", "a.json")).Diagnostics[0].Location!.Line, 2);

        library.SetSource("Tést.sdsl", Drawing("1"));
        using LinkedProgram program = library.Link(new Composition("Test").Compose("Nowhere", "Test"));
        Equal((program.Warnings.Single().Severity, program.Warnings[0].Code), (Severity.Warning, "unknown-slot"));
    }

    public static void RefusesWrongUse()
    {
        var loop = new Composition("Sum");
        loop.Compose("First", loop);
        ShaderLibrary library = LibraryWith(Terms);
        Throws<InvalidOperationException>(() => library.Link(loop));
        Throws<ArgumentException>(() => library.Link("Sum\0Other"));
        Throws<ArgumentException>(() => _ = new ShaderLibrary(new LibraryOptions { Layout = (BufferLayout)99 }));

        LinkedProgram program = library.Link("Sum");
        library.Dispose();
        Throws<ObjectDisposedException>(() => library.Link("Sum"));
        ProgramReflection reflection = program.Reflection;
        program.Dispose();
        Throws<ObjectDisposedException>(() => _ = program.Words.Length);
        Equal(reflection.ColourTargets.Single().Semantic, "SV_TARGET0");
    }

    public static void KeepsWordsWhoseProgramWasCollected()
    {
        ReadOnlySpan<uint> words = WordsOfLostProgram();
        uint[] copy = words.ToArray();
        CollectGarbage();
        // These would take over the memory, had it been freed.
        for (int i = 0; i < 8; i++) Link(Drawing($"{i}.5")).Dispose();
        Check(words.SequenceEqual(copy));
    }

    public static void ReadsSourcesThroughACallback()
    {
        Dictionary<string, string> files = new()
        {
            ["Test.sdsl"] = "#include \"Value.h\"\n" + Drawing("VALUE", bases: ": Base"),
            ["Value.h"] = "#define VALUE 1.25",
        };
        using var library = new ShaderLibrary(new LibraryOptions
        {
            ReadSource = name => files.TryGetValue(name, out string? text) ? Encoding.UTF8.GetBytes(text)
                : name == "Base.sdsl" ? throw new IOException("It is locked.") : null,
        });
        CollectGarbage();
        Has(Throws<SpvmixException>(() => library.Link("Test")).Message, "It is locked.");
        files["Base.sdsl"] = "shader Base { }";
        Check(library.Refresh("Base.sdsl"));
        using LinkedProgram program = library.Link("Test", new LinkOptions { ListSources = true });
        Equal(Joined(program.Sources.Select(each => $"{each.File}:{each.Shader}")),
            "Base.sdsl:Base Test.sdsl:Test Value.h:");
        Check(Holds(program.Bytes, 1.25f) && program.Sources.All(library.IsCurrent));

        files["Value.h"] = "#define VALUE 2.25";
        Check(library.Refresh());
        Equal(program.Sources.Single(source => !library.IsCurrent(source)).File, "Value.h");
        Check(LinkHolds(library, "Test", 2.25f));
    }

    public static void LetsGoOfACallback()
    {
        WeakReference callback = CallbackOfDisposedLibrary();
        CollectGarbage();
        Check(!callback.IsAlive);
    }

    public static void LinksOnPoolThreadsDuringEdits()
    {
        using ShaderLibrary library = LibraryWith(Terms);
        Parallel.For(0, 64, new ParallelOptions { MaxDegreeOfParallelism = 8 }, i =>
        {
            if (i % 8 == 0) library.SetSource("Other.sdsl", $"shader Other{i} {{ }}");
            Check(LinkHolds(library, new Composition("Sum").Compose("First", $"Number<{i % 5}.375>"), i % 5 + 0.375f));
        });
    }

    public static void WatchesFolders()
    {
        using var folder = new TemporaryFolder();
        folder.Write("Test.sdsl", Drawing("1.25"));
        using var library = new ShaderLibrary(folder.Path);
        Check(LinkHolds(library, "Test", 1.25f));
        var heard = new TaskCompletionSource();
        using IDisposable watch = library.Watch(news =>
        {
            if (news.HasChanged && LinkHolds(library, "Test", 2.25f)) heard.TrySetResult();
        });
        folder.Write("Test.sdsl", Drawing("2.25"));
        Check(heard.Task.Wait(Patience));
    }

    public static void LinksOneStageOfPlainHlsl()
    {
        using ShaderLibrary library = LibraryWith("""
            Texture2D Map : register(t1);
            float4 Place(float4 at : POSITION) : SV_Position { return at; }
            float4 Paint() : SV_Target { return Map.Load(0) * GAIN; }
            """, "Both.hlsl");
        Composition both = library.Load("Both.hlsl", new LoadOptions
        {
            HlslEntries = ["vs=Place", "ps=Paint"],
            HlslShifts = new RegisterShifts(10, 20, 30, 40),
            Macros = new Dictionary<string, string> { ["GAIN"] = "3.25" },
        });
        using LinkedProgram program = library.Link(both, new LinkOptions { OnlyStage = Stage.Pixel });
        Equal(program.Reflection.EntryPoints.Single().Name, "Paint");
        Equal(program.Reflection.Resources.Single().Binding, 11);
        Check(Holds(program.Bytes, 3.25f));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ReadOnlySpan<uint> WordsOfLostProgram() => Link(Drawing("9.5")).Words;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference CallbackOfDisposedLibrary()
    {
        byte[] bytes = [1];
        Func<string, byte[]?> read = _ => bytes;
        new ShaderLibrary(new LibraryOptions { ReadSource = read }).Dispose();
        return new WeakReference(read);
    }
}
