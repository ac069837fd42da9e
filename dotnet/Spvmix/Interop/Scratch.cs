using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Spvmix.Interop;

/// <summary>Keeps the native memory and the handles that one call's options point to.</summary>
internal sealed unsafe class Scratch : IDisposable
{
    private readonly List<nint> blocks = [];
    private readonly List<Handle> held = [];

    /// <summary>Refuses a string that C would cut short.</summary>
    public static string Checked(string text, [CallerArgumentExpression(nameof(text))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(text, name);
        return text.Contains('\0') ? throw new ArgumentException("The text holds a zero character.", name) : text;
    }

    public byte* Text(string? text, [CallerArgumentExpression(nameof(text))] string? name = null) =>
        text is null ? null : (byte*)Keep(Marshal.StringToCoTaskMemUTF8(Checked(text, name)));

    public T* Copy<T>(T value) where T : unmanaged
    {
        T* copy = Allocate<T>(1);
        *copy = value;
        return copy;
    }

    public CList Texts(IReadOnlyList<string> texts, [CallerArgumentExpression(nameof(texts))] string? name = null)
    {
        string[] copies = [.. texts];
        nint* items = Allocate<nint>(copies.Length);
        for (int i = 0; i < copies.Length; i++) items[i] = (nint)Text(copies[i], name);
        return new CList(items, copies.Length);
    }

    public CList Macros(IReadOnlyDictionary<string, string>? macros)
    {
        KeyValuePair<string, string>[] copies = macros is null ? [] : [.. macros];
        nint* pairs = Allocate<nint>(2 * copies.Length);
        for (int i = 0; i < copies.Length; i++)
        {
            pairs[2 * i] = (nint)Text(copies[i].Key, nameof(macros));
            pairs[2 * i + 1] = (nint)Text(copies[i].Value, nameof(macros));
        }
        return new CList(pairs, copies.Length);
    }

    /// <summary>Returns the handle's pointer, which stays good even if the handle is disposed meanwhile.</summary>
    public nint Hold(Handle? handle)
    {
        if (handle is null) return 0;
        bool isAdded = false;
        handle.DangerousAddRef(ref isAdded);
        held.Add(handle);
        return handle.DangerousGetHandle();
    }

    /// <summary>Takes over an object that was made for this call.</summary>
    public nint Own(Handle handle)
    {
        using (handle) return Hold(handle);
    }

    public void Dispose()
    {
        blocks.ForEach(Marshal.FreeCoTaskMem);
        held.ForEach(handle => handle.DangerousRelease());
    }

    private T* Allocate<T>(int count) where T : unmanaged =>
        (T*)Keep(Marshal.AllocCoTaskMem(checked(count * sizeof(T))));

    private nint Keep(nint block)
    {
        blocks.Add(block);
        return block;
    }
}
