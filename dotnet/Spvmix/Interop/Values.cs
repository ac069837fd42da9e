// The types that the structures of the C API are made of.
using System.Runtime.InteropServices;

namespace Spvmix.Interop;

/// <summary>A structure of the C API that has a managed form.</summary>
internal interface IReadable<out T>
{
    T Read();
}

internal readonly struct CBool(uint value)
{
    public static implicit operator CBool(bool flag) => new(flag ? 1u : 0u);
    public static implicit operator bool(CBool flag) => flag.Value != 0;

    private uint Value => value;
}

internal readonly struct CText(nint pointer)
{
    public static implicit operator string(CText text) => text.ToString();

    public override string ToString() => Marshal.PtrToStringUTF8(pointer) ?? "";

    public string? OrNull() => ToString() is { Length: > 0 } text ? text : null;
}

/// <summary>A pointer to items, and their count.</summary>
internal readonly unsafe struct CList(nint* items, nint count)
{
    public readonly nint* Items = items;
    public readonly nuint Count = (nuint)count;

    /// <summary>Reads a list of pointers to structures.</summary>
    public T[] Read<TNative, T>() where TNative : unmanaged, IReadable<T>
    {
        T[] copies = Count == 0 ? [] : new T[Count];
        for (int i = 0; i < copies.Length; i++) copies[i] = ((TNative*)Items[i])->Read();
        return copies;
    }

    public string[] ReadTexts()
    {
        string[] copies = Count == 0 ? [] : new string[Count];
        for (int i = 0; i < copies.Length; i++) copies[i] = new CText(Items[i]);
        return copies;
    }

    public double[] ReadNumbers() => new ReadOnlySpan<double>(Items, (int)Count).ToArray();
}
