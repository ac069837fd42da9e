using System.Globalization;
using System.Numerics;
using System.Text.Json.Nodes;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>The bindings that the first register of each class gets in a plain HLSL file.</summary>
/// <param name="T">That of <c>t0</c>.</param>
/// <param name="S">That of <c>s0</c>.</param>
/// <param name="B">That of <c>b0</c>.</param>
/// <param name="U">That of <c>u0</c>.</param>
public readonly record struct RegisterShifts(uint T, uint S, uint B, uint U);

/// <summary>How an input becomes a composition.</summary>
public sealed unsafe record LoadOptions
{
    /// <summary>What effects read, by key.</summary>
    /// <remarks>
    /// A value is a <see cref="bool"/>, a number, a <see cref="string"/>, a vector of <c>System.Numerics</c>, a
    /// <see cref="Composition"/> or a sequence of them, or a <see cref="JsonNode"/> for lists and inner sets.
    /// </remarks>
    public IReadOnlyDictionary<string, object>? Parameters { get; init; }

    /// <summary>Files are read with these, and they override the macros of the root.</summary>
    public IReadOnlyDictionary<string, string>? Macros { get; init; }

    /// <summary>Which pass of a surface: <c>Name</c> or <c>Template.Name</c>. Null is the first.</summary>
    public string? Pass { get; init; }

    /// <summary>The entry points of a plain HLSL file, such as <c>ps=Main</c>.</summary>
    public IReadOnlyList<string> HlslEntries { get; init; } = [];

    /// <summary>Null is 0, 128, 256 and 384.</summary>
    public RegisterShifts? HlslShifts { get; init; }

    /// <summary>2016, 2017, 2018 or 2021, or 2029 for 202x. It holds for mixins too.</summary>
    public int HlslVersion { get; init; } = 2018;

    /// <summary>Gives <c>half</c> and the <c>min16</c> types 16 bits.</summary>
    public bool Hlsl16BitTypes { get; init; }

    /// <summary>Makes a matrix row-major unless the source says otherwise.</summary>
    public bool HlslRowMajor { get; init; }

    /// <summary>Takes the input as plain HLSL whatever its extension, with only the entry points given.</summary>
    public bool HlslLikeDxc { get; init; }

    /// <summary>Such as <c>ps_6_6</c>. It sets DXC's macros.</summary>
    public string? HlslProfile { get; init; }

    internal CLoadOptions* ToNative(Scratch scratch) => scratch.Copy(new CLoadOptions
    {
        Size = sizeof(CLoadOptions),
        Parameters = ParametersToNative(scratch),
        Macros = scratch.Macros(Macros),
        HlslEntries = scratch.Texts(HlslEntries),
        HlslShifts = HlslShifts is { } shifts ? scratch.Copy(shifts) : null,
        Pass = scratch.Text(Pass),
        HlslVersion = (uint)HlslVersion,
        Hlsl16BitTypes = Hlsl16BitTypes,
        HlslRowMajor = HlslRowMajor,
        HlslLikeDxc = HlslLikeDxc,
        HlslProfile = scratch.Text(HlslProfile),
    });

    private nint ParametersToNative(Scratch scratch)
    {
        if (Parameters is null) return 0;
        Call.Check(Native.spvmix_effect_parameters_create(out nint set, out var said), said);
        scratch.Own(new Handle(set, &Native.spvmix_effect_parameters_destroy));
        foreach ((string key, object value) in Parameters)
            Call.Check(Set(set, Scratch.Checked(key), value, scratch, out said), said);
        return set;
    }

    private static Status Set(nint set, string key, object value, Scratch scratch, out CDiagnostics* said)
    {
        CultureInfo invariant = CultureInfo.InvariantCulture;
        switch (value)
        {
            case bool flag:
                return Native.spvmix_effect_parameters_set_bool(set, key, flag, out said);
            case sbyte or byte or short or ushort or int or uint or long or ulong or Enum:
                return Native.spvmix_effect_parameters_set_int(set, key, Convert.ToInt64(value, invariant), out said);
            case float or double or decimal:
                double number = Convert.ToDouble(value, invariant);
                return Native.spvmix_effect_parameters_set_float(set, key, number, out said);
            case string text:
                return Native.spvmix_effect_parameters_set_string(set, key, Scratch.Checked(text), out said);
            case Composition one:
                return Native.spvmix_effect_parameters_set_composition(set, key, scratch.Own(one.ToNative()), out said);
            case IEnumerable<Composition> list:
                nint[] all = [.. list.Select(element => scratch.Own(element.ToNative()))];
                return Native.spvmix_effect_parameters_set_compositions(set, key, all, (nuint)all.Length, out said);
        }
        string written = value switch
        {
            Vector2 v => string.Create(invariant, $"float2({v.X}, {v.Y})"),
            Vector3 v => string.Create(invariant, $"float3({v.X}, {v.Y}, {v.Z})"),
            Vector4 v => string.Create(invariant, $"float4({v.X}, {v.Y}, {v.Z}, {v.W})"),
            JsonNode node => node.ToJsonString(),
            _ => throw new ArgumentException($"Effects have no type for the value of '{key}'."),
        };
        return Native.spvmix_effect_parameters_set_parsed(set, key, written, out said);
    }
}
