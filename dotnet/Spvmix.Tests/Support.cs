global using static Spvmix.Tests.Support;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Spvmix.Tests;

internal static class Support
{
    public static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

    public static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string? text = null)
    {
        if (!holds) throw new InvalidOperationException($"Not true: {text}");
    }

    public static void Equal<T>(T actual, T expected, [CallerArgumentExpression(nameof(actual))] string? text = null) =>
        Check(EqualityComparer<T>.Default.Equals(actual, expected),
            $"{text} is\n  {actual}\nbut should be\n  {expected}");

    public static void Has(string text, string part) =>
        Check(text.Contains(part, StringComparison.Ordinal), $"'{part}' is in\n{text}");

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
    }

    public static string Joined<T>(IEnumerable<T> items) => string.Join(' ', items);

    /// <summary>A shader named Test whose pixel stage gives <paramref name="value"/>.</summary>
    public static string Drawing(string value, string members = "", string bases = "") => $$"""
        shader Test {{bases}} { {{members}}
            stream float4 Colour : SV_Target0;
            void PSMain() { streams.Colour = {{value}}; }
        }
        """;

    public static ShaderLibrary LibraryWith(string source, string file = "Test.sdsl")
    {
        var library = new ShaderLibrary();
        library.SetSource(file, source);
        return library;
    }

    public static LinkedProgram Link(string source)
    {
        using ShaderLibrary library = LibraryWith(source);
        return library.Link("Test");
    }

    /// <summary>Whether a module has a constant of that value, which tests choose to look like no other word.</summary>
    public static bool Holds(ReadOnlySpan<byte> module, float value) =>
        MemoryMarshal.Cast<byte, float>(module).Contains(value);

    public static bool LinkHolds(ShaderMixer mixer, Composition composition, float value)
    {
        using LinkedProgram program = mixer.Link(composition);
        return Holds(program.Bytes, value);
    }

    /// <summary>Runs a tool on a file of these bytes, and returns what it prints. It must succeed.</summary>
    public static string RunOn(ReadOnlySpan<byte> bytes, string tool, params string[] arguments)
    {
        using var folder = new TemporaryFolder();
        string file = Path.Join(folder.Path, "input");
        File.WriteAllBytes(file, bytes);
        using Process process =
            Process.Start(new ProcessStartInfo(tool, [.. arguments, file]) { RedirectStandardOutput = true })!;
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        Check(process.ExitCode == 0, $"{tool} succeeds: {output}");
        return output;
    }

    public static void CheckValid(ReadOnlySpan<byte> module) =>
        RunOn(module, "spirv-val", "--target-env", "vulkan1.2", "--scalar-block-layout");

    public static void CollectGarbage()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }
}

internal sealed class TemporaryFolder : IDisposable
{
    public string Path { get; } = Directory.CreateTempSubdirectory("mes shaders é ").FullName;

    /// <summary>Replaces a file whole, so that a watcher never sees half of it.</summary>
    public string Write(string name, string text)
    {
        string path = System.IO.Path.Join(Path, name);
        File.WriteAllText(path + ".new", text);
        File.Move(path + ".new", path, overwrite: true);
        return path;
    }

    public void Dispose() => Directory.Delete(Path, recursive: true);
}
