namespace Spvmix;

/// <summary>How one program's interface differs from another's.</summary>
/// <param name="Bindings">Those of either program, by kind.</param>
/// <param name="StagesAdded">Such as <c>geometry</c>.</param>
/// <param name="StagesRemoved">Named in the same way.</param>
/// <param name="StaleNames">Names that no longer mean what they did, each with the reason.</param>
/// <param name="Summary">One line. It is empty if nothing changed.</param>
public sealed record Transition(
    IReadOnlyList<BindingChange> Bindings, IReadOnlyList<string> StagesAdded, IReadOnlyList<string> StagesRemoved,
    IReadOnlyList<KeyValuePair<string, string>> StaleNames, string Summary);

/// <summary>One binding of either program.</summary>
/// <param name="Name">Its key.</param>
/// <param name="OldName">The same, unless it was renamed.</param>
/// <param name="Kind">What it binds.</param>
/// <param name="Change">What became of it.</param>
/// <param name="Members">The members of a block that were added, removed or retyped.</param>
public sealed record BindingChange(
    string Name, string OldName, BindingKind Kind, Change Change, IReadOnlyList<MemberChange> Members);

/// <summary>A member of a block that differs. One that only moved counts as retyped.</summary>
/// <param name="Name">Its key.</param>
/// <param name="Change">What became of it.</param>
public sealed record MemberChange(string Name, Change Change);

/// <summary>What a binding binds.</summary>
public enum BindingKind
{
    /// <summary>A constant buffer.</summary>
    UniformBlock,
    /// <summary>A structured or byte-address buffer.</summary>
    StorageBuffer,
    /// <summary>A texture or texel buffer.</summary>
    Texture,
    /// <summary>A writable texture or texel buffer.</summary>
    Image,
    /// <summary>A sampler.</summary>
    Sampler,
    /// <summary>An acceleration structure.</summary>
    AccelerationStructure,
    /// <summary>One member of the push constants.</summary>
    PushConstant,
}

/// <summary>What became of a binding or a member.</summary>
public enum Change
{
    /// <summary>Nothing.</summary>
    Kept,
    /// <summary>Only the later program has it.</summary>
    Added,
    /// <summary>Only the earlier program has it.</summary>
    Removed,
    /// <summary>It has the same kind, slot and layout under a new name.</summary>
    Renamed,
    /// <summary>It is a block whose size differs.</summary>
    Resized,
    /// <summary>It differs otherwise in type, layout or slot.</summary>
    Retyped,
}
