// The structures that the C API gives, other than those of reflection.
#pragma warning disable CS0649 // The library fills the fields.
namespace Spvmix.Interop;

internal readonly struct CLocation
{
    private readonly CText file, lineText;
    private readonly int line, column, length;

    public SourceLocation? Read() =>
        line == 0 && file.OrNull() is null ? null : new(file, line, column, length, lineText.OrNull());
}

internal readonly unsafe struct CNote : IReadable<Note>
{
    private readonly CText message;
    private readonly CLocation* location;

    public Note Read() => new(message, location->Read());
}

internal readonly unsafe struct CDiagnostic : IReadable<Diagnostic>
{
    private readonly Severity severity;
    private readonly CText code, message;
    private readonly CLocation* location;
    private readonly CList notes;

    public Diagnostic Read() => new(severity, code, message, location->Read(), notes.Read<CNote, Note>());
}

internal readonly struct CDiagnostics
{
    private readonly CList items;
    public readonly CText Text;

    public Diagnostic[] Read() => items.Read<CDiagnostic, Diagnostic>();
}

internal readonly struct CSource : IReadable<UsedSource>
{
    private readonly CText shader, file;
    private readonly ulong hash;

    public UsedSource Read() => new(shader.OrNull(), file, hash);
}

internal readonly struct CTargetBinding : IReadable<TargetBinding>
{
    private readonly CText key, samplerKey, name;
    private readonly SlotClass slotClass;
    private readonly int space, slot, count;

    public TargetBinding Read() => new(key, samplerKey.OrNull(), name.OrNull(), slotClass, space, slot, count);
}

internal readonly unsafe struct CTargetCode : IReadable<TargetCode>
{
    private readonly StageMask stages;
    private readonly CText entryPoint;
    private readonly byte* code;
    private readonly nuint size;
    private readonly CList bindings;

    public TargetCode Read() => new(stages, entryPoint.OrNull(), new ReadOnlySpan<byte>(code, (int)size).ToArray(),
        bindings.Read<CTargetBinding, TargetBinding>());
}

internal readonly unsafe struct CVariant
{
    public readonly CText Shader, Key;
    public readonly Stage Stage;
    public readonly byte* Code;
    public readonly nuint CodeSize;
    public readonly CText TargetBindings;
}

internal readonly struct CProperty : IReadable<SurfaceProperty>
{
    private readonly CText key, displayName, type;
    private readonly PropertyScope scope;
    private readonly CBool isResource, isColour;
    private readonly CList defaultValues, attributes;

    public SurfaceProperty Read() => new(key, displayName, type, scope, isResource, isColour,
        defaultValues.ReadNumbers(), attributes.Read<CAttribute, AttributeInfo>());
}

internal readonly struct CKeyword : IReadable<Keyword>
{
    private readonly CText name;
    private readonly CList values;

    public Keyword Read() => new(name, values.ReadTexts());
}

internal readonly struct CSurface
{
    private readonly CText name;
    private readonly CList passes, properties, keywords;
    private readonly CText fallback;

    public Surface Read() => new(name, passes.Read<CPass, PassInfo>(), properties.Read<CProperty, SurfaceProperty>(),
        keywords.Read<CKeyword, Keyword>(), fallback.OrNull());
}

internal readonly struct CSelectorValue : IReadable<KeyValuePair<string, uint>>
{
    private readonly CText key;
    private readonly uint value;

    public KeyValuePair<string, uint> Read() => new(key, value);
}

internal readonly struct CSelection
{
    private readonly CList values, keys;

    public Selection Read() => new(values.Read<CSelectorValue, KeyValuePair<string, uint>>().ToDictionary(),
        keys.Read<CPair, KeyValuePair<string, string>>().ToDictionary());
}

internal readonly struct CMemberChange : IReadable<MemberChange>
{
    private readonly CText name;
    private readonly Change change;

    public MemberChange Read() => new(name, change);
}

internal readonly struct CBindingChange : IReadable<BindingChange>
{
    private readonly CText name, oldName;
    private readonly BindingKind kind;
    private readonly Change change;
#pragma warning disable CS0169 // The programs' reflections have what these point to.
    private readonly nint before, after;
#pragma warning restore CS0169
    private readonly CList members;

    public BindingChange Read() => new(name, oldName, kind, change, members.Read<CMemberChange, MemberChange>());
}

internal readonly struct CTransition
{
    private readonly CList bindings, stagesAdded, stagesRemoved, staleNames;
    private readonly CText summary;

    public Transition Read() => new(bindings.Read<CBindingChange, BindingChange>(), stagesAdded.ReadTexts(),
        stagesRemoved.ReadTexts(), staleNames.Read<CPair, KeyValuePair<string, string>>(), summary);
}
