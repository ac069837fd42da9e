using System.Text;

namespace Spvmix;

/// <summary>Whether a diagnostic made its call fail.</summary>
public enum Severity
{
    /// <summary>It did.</summary>
    Error,
    /// <summary>The input is legal, but probably not what was meant.</summary>
    Warning,
}

/// <summary>A stretch of one source line.</summary>
/// <param name="File">The file's path or name.</param>
/// <param name="Line">Counted from 1. It is 0 for the whole file.</param>
/// <param name="Column">Counted from 1, in bytes of UTF-8.</param>
/// <param name="Length">In bytes of UTF-8.</param>
/// <param name="LineText">The line itself, if the source was at hand.</param>
public sealed record SourceLocation(string File, int Line, int Column, int Length, string? LineText)
{
    /// <summary>Gives <c>File(Line,Column)</c>, which Visual Studio and Rider make a link of.</summary>
    public override string ToString() => Line == 0 ? File : $"{File}({Line},{Column})";
}

/// <summary>A place or fact that bears on a diagnostic.</summary>
/// <param name="Message">One sentence.</param>
/// <param name="Location">Null if it has no place.</param>
public sealed record Note(string Message, SourceLocation? Location);

/// <summary>One error or warning.</summary>
/// <param name="Severity">Which of the two it is.</param>
/// <param name="Code">A stable name, such as <c>undeclared-name</c>.</param>
/// <param name="Message">One sentence, whose wording may change.</param>
/// <param name="Location">Null if it has no place.</param>
/// <param name="Notes">Related places and facts.</param>
public sealed record Diagnostic(
    Severity Severity, string Code, string Message, SourceLocation? Location, IReadOnlyList<Note> Notes)
{
    /// <summary>Gives a line in the form that MSBuild reads, and another for each note.</summary>
    public override string ToString()
    {
        var text = new StringBuilder(Prefix(Location));
        text.Append(Severity == Severity.Error ? "error " : "warning ").Append(Code).Append(": ").Append(Message);
        foreach (Note note in Notes) text.Append("\n  ").Append(Prefix(note.Location)).Append(note.Message);
        return text.ToString();
    }

    private static string Prefix(SourceLocation? location) => location is null ? "" : $"{location}: ";
}

/// <summary>A source, composition or file is at fault. The message shows each error with its source line.</summary>
/// <param name="message">The diagnostics as text.</param>
/// <param name="diagnostics">The diagnostics as data.</param>
public sealed class SpvmixException(string message, IReadOnlyList<Diagnostic> diagnostics) : Exception(message)
{
    /// <summary>The errors, and any warnings.</summary>
    public IReadOnlyList<Diagnostic> Diagnostics { get; } = diagnostics;
}
