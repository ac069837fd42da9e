namespace Spvmix.Tests;

internal static class FamilyTests
{
    private const string Layers = """
        shader Layer { float Get() { return 0; } }
        shader Fixed<float N> : Layer { override float Get() { return N; } }
        shader Tuned : Layer { float Amount; override float Get() { return Amount; } }
        shader Stack { compose Layer layers[]; stream float4 Colour : SV_Target0;
            void PSMain() { float sum = 0; foreach (var layer in layers) sum += layer.Get(); streams.Colour = sum; } }
        shader Kernel { [numthreads(1, 1, 1)] void CSMain() { } }
        """;

    public static void MakesLinksAndSelects()
    {
        using ShaderLibrary library = LibraryWith(Layers);
        Composition both = StackOf("Fixed<1.25>", "Tuned"), one = StackOf("Tuned");
        Equal(Joined(library.SortIntoFamilies([both, "Kernel", one])), "0 1 0");
        Throws<SpvmixException>(() => library.MakeFamily([both, "Kernel"]));

        using Family made = library.MakeFamily([both, one]);
        CheckValid(made.Program.Bytes);
        using Family family = library.LinkFamily(Composition.Parse(made.GetComposition().ToJson()));
        Check(family.Program.Words.SequenceEqual(made.Program.Words));

        Selection selection = family.Select(one);
        Equal(selection.Keys.Single(), new("Tuned.Amount.layers[0]", "Tuned.Amount.layers[1]"));
        (string selector, uint value) = selection.Values.Single();
        Equal((value, family.Select(both).Values[selector]), (1u, 0u));
        Check(family.Program.Reflection.ConstantBuffers.SelectMany(each => each.Members).Any(m => m.Key == selector));
        Check(!family.TrySelect(StackOf("Fixed<2.25>"), out _));
        Has(Throws<SpvmixException>(() => family.Select(StackOf("Fixed<2.25>"))).Message, "Fixed<2.25>");
    }

    private static Composition StackOf(params string[] layers) =>
        layers.Aggregate(new Composition("Stack"), (stack, layer) => stack.Append("layers", layer));
}
