namespace Spvmix;

/// <summary>A scalar, vector, matrix or struct, or an array of them, with its layout in a buffer.</summary>
/// <param name="Text">As HLSL spells it, such as <c>float3x3[2]</c>.</param>
/// <param name="Scalar">The type of its numbers, unless it is a struct.</param>
/// <param name="Rows">Above 1 for matrices only.</param>
/// <param name="Columns">Of a matrix, or the components of a vector.</param>
/// <param name="IsRowMajor">As HLSL means it: the elements of a row are adjacent.</param>
/// <param name="MatrixStride">Bytes from one column to the next, or one row if it is row-major.</param>
/// <param name="Dimensions">Outermost first. Empty unless it is an array.</param>
/// <param name="StructName">Null unless it is a struct.</param>
/// <param name="Fields">A struct's fields, in source order.</param>
public sealed record ShaderType(
    string Text, Scalar Scalar, int Rows, int Columns, bool IsRowMajor, int MatrixStride,
    IReadOnlyList<ArrayDimension> Dimensions, string? StructName, IReadOnlyList<StructField> Fields)
{
    /// <summary>The elements of an array in all its dimensions, or 0 if it is no array.</summary>
    public int ElementCount =>
        Dimensions.Count == 0 ? 0 : Dimensions.Aggregate(1, (count, dimension) => count * dimension.Count);

    /// <summary>Gives <see cref="Text"/>.</summary>
    public override string ToString() => Text;
}

/// <summary>One level of an array.</summary>
/// <param name="Count">Its elements.</param>
/// <param name="Stride">In bytes. It is 0 outside buffers.</param>
public readonly record struct ArrayDimension(int Count, int Stride);

/// <summary>One member of a struct.</summary>
/// <param name="Name">As declared.</param>
/// <param name="Offset">In bytes, from the start of the struct.</param>
/// <param name="Size">In bytes.</param>
/// <param name="Type">Its type and layout.</param>
public sealed record StructField(string Name, int Offset, int Size, ShaderType Type);
