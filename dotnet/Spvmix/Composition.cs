using Spvmix.Interop;

namespace Spvmix;

/// <summary>What to link: mixins in order, the compositions that fill their slots, and macros.</summary>
/// <remarks>
/// It needs no disposal. Several threads may link one composition, as long as none changes it. A slot holds the
/// composition that it was given, not a copy.
/// </remarks>
/// <example>
/// <code>new Composition("ForwardShading").Append("lights", "PointLights&lt;4&gt;").Define("FOG")</code>
/// </example>
public sealed unsafe class Composition
{
    // The linker refuses less, with a located error. This bound stops a composition that contains itself.
    private const int MaxDepth = 300;

    // What was parsed or loaded stays native, since it also holds a surface's pass and the places of its mixins.
    private readonly Handle? loaded;
    private readonly List<Step> steps = [];

    /// <summary>Makes a composition of these mixins, each <c>Name</c> or <c>Name&lt;arguments&gt;</c>.</summary>
    public Composition(params ReadOnlySpan<string> mixins)
    {
        foreach (string mixin in mixins) Mix(mixin);
    }

    internal Composition(nint native, IReadOnlyList<Diagnostic> warnings)
        : this(new Handle(native, &Native.spvmix_composition_destroy), [], warnings)
    {
    }

    private Composition(Handle? loaded, List<Step> steps, IReadOnlyList<Diagnostic> warnings)
    {
        this.loaded = loaded;
        this.steps = steps;
        Warnings = warnings;
    }

    private enum StepKind { Mix, Compose, Append, Define, Undefine }

    /// <summary>What parsing or loading it had to say.</summary>
    public IReadOnlyList<Diagnostic> Warnings { get; } = [];

    /// <summary>Makes a composition of one mixin.</summary>
    public static implicit operator Composition(string mixin) => new(mixin);

    /// <summary>Reads the text of a composition file.</summary>
    /// <param name="json">The text.</param>
    /// <param name="fileName">What diagnostics call it.</param>
    /// <exception cref="SpvmixException">The text is no composition.</exception>
    public static Composition Parse(string json, string? fileName = null)
    {
        Status status = Native.spvmix_composition_parse(Scratch.Checked(json), fileName, out nint parsed, out var said);
        return new Composition(parsed, Call.Check(status, said));
    }

    /// <summary>Appends <c>Name</c> or <c>Name&lt;arguments&gt;</c> to the mixins.</summary>
    public Composition Mix(string mixin) => Add(StepKind.Mix, Scratch.Checked(mixin), null);

    /// <summary>Fills a slot, replacing what it held.</summary>
    public Composition Compose(string slot, Composition content) =>
        Add(StepKind.Compose, Scratch.Checked(slot), content ?? throw new ArgumentNullException(nameof(content)));

    /// <summary>Adds an element to a slot array.</summary>
    public Composition Append(string slot, Composition element) =>
        Add(StepKind.Append, Scratch.Checked(slot), element ?? throw new ArgumentNullException(nameof(element)));

    /// <summary>Defines a macro for this composition and those in its slots.</summary>
    public Composition Define(string macro, string value = "1") =>
        Add(StepKind.Define, Scratch.Checked(macro), Scratch.Checked(value));

    /// <summary>Makes a macro undefined for this composition and those in its slots, even a predefined one.</summary>
    public Composition Undefine(string macro) => Add(StepKind.Undefine, Scratch.Checked(macro), null);

    /// <summary>Makes a copy that can be changed on its own. Both hold the same compositions in their slots.</summary>
    public Composition Clone() => new(loaded, [.. steps], Warnings);

    /// <summary>Writes the text of a composition file.</summary>
    public string ToJson()
    {
        using Handle native = ToNative();
        Call.Check(Native.spvmix_composition_to_json(native, out CText json, out var said), said);
        return Call.TakeText(json);
    }

    internal Handle ToNative() => new(Build(0), &Native.spvmix_composition_destroy);

    private Composition Add(StepKind kind, string name, object? value)
    {
        steps.Add(new Step(kind, name, value));
        return this;
    }

    private nint Build(int depth)
    {
        if (depth > MaxDepth)
            throw new InvalidOperationException($"The composition contains itself, or is over {MaxDepth} slots deep.");
        Status status = loaded is null
            ? Native.spvmix_composition_create(null, out nint native, out var said)
            : Native.spvmix_composition_clone(loaded, out native, out said);
        Call.Check(status, said);
        try
        {
            foreach (Step step in steps) Apply(step, native, depth);
            return native;
        }
        catch
        {
            Native.spvmix_composition_destroy(native);
            throw;
        }
    }

    private static void Apply(Step step, nint native, int depth)
    {
        nint child = step.Value is Composition content ? content.Build(depth + 1) : 0;
        CDiagnostics* said;
        Status status = step.Kind switch
        {
            StepKind.Mix => Native.spvmix_composition_mix(native, step.Name, out said),
            StepKind.Compose => Native.spvmix_composition_compose(native, step.Name, child, out said),
            StepKind.Append => Native.spvmix_composition_append(native, step.Name, child, out said),
            StepKind.Define => Native.spvmix_composition_define(native, step.Name, (string)step.Value!, out said),
            _ => Native.spvmix_composition_undefine(native, step.Name, out said),
        };
        if (child != 0) Native.spvmix_composition_destroy(child);
        Call.Check(status, said);
    }

    private readonly record struct Step(StepKind Kind, string Name, object? Value);
}
