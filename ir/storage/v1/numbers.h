// The numbers that version 1 gives to enumerators. Frozen: never edit this folder to follow a change elsewhere.
//
// Stored hashes are made from these numbers too, and cannot be made again from a file. So an enumerator keeps its
// number for good, and moving one stops this file from compiling.
#pragma once

#include <array>

#include "ir/fragment/fragment.h"

namespace spvmix::ir::v1 {

void newEnumeratorsMustGoAtTheEnd();

template <class... Enum>
consteval auto numbered(Enum... values) {
    size_t number = 0;
    if (!((static_cast<size_t>(values) == number++) && ...)) newEnumeratorsMustGoAtTheEnd();
    return std::array{values...};
}

constexpr auto valuesOf(Stage) {
    using enum Stage;
    return numbered(Vertex, TessControl, TessEval, Geometry, Fragment, Compute);
}
constexpr auto valuesOf(Scalar) {
    using enum Scalar;
    return numbered(Bool, Int, UInt, Float, Double);
}
constexpr auto valuesOf(BufferLayout) {
    using enum BufferLayout;
    return numbered(Direct3D, Std140, Scalar);
}
constexpr auto valuesOf(ResourceKind) {
    using enum ResourceKind;
    return numbered(Sampler, Texture, Image, TexelBuffer, StorageTexelBuffer, StorageBuffer, AccelerationStructure);
}
constexpr auto valuesOf(TextureShape) {
    using enum TextureShape;
    return numbered(None, Line, Plane, Volume, Cube);
}
constexpr auto valuesOf(Primitive) {
    using enum Primitive;
    return numbered(None, Points, Lines, LinesWithAdjacency, Triangles, TrianglesWithAdjacency);
}
constexpr auto valuesOf(Severity) {
    using enum Severity;
    return numbered(Error, Warning);
}
constexpr auto valuesOf(TypeKind) {
    using enum TypeKind;
    return numbered(Void, Scalar, Vector, Matrix, Array, Struct, Resource, SampledImage, Streams, Pointer, Function);
}
constexpr auto valuesOf(StreamsKind) {
    using enum StreamsKind;
    return numbered(Streams, Input, Output, Constants);
}
constexpr auto valuesOf(Storage) {
    using enum Storage;
    return numbered(None, Function, Private, Workgroup, Uniform, PushConstant, StorageBuffer, UniformConstant, Image,
                    Input, Output);
}
constexpr auto valuesOf(BufferFlavour) {
    using enum BufferFlavour;
    return numbered(Structured, ByteAddress, Append, Consume);
}
constexpr auto valuesOf(SystemValue) {
    using enum SystemValue;
    return numbered(None, Unknown, Position, ClipDistance, CullDistance, RenderTargetArrayIndex, ViewportArrayIndex,
                    Target, Depth, DepthGreater, DepthLess, StencilRef, Coverage, IsFrontFace, SampleIndex, VertexId,
                    InstanceId, PrimitiveId, GsInstanceId, TessFactor, InsideTessFactor, DomainLocation,
                    OutputControlPointId, GroupId, GroupThreadId, DispatchThreadId, GroupIndex, WaveLaneIndex,
                    WaveLaneCount);
}
constexpr auto valuesOf(GenericKind) {
    using enum GenericKind;
    return numbered(Value, MemberName, Resource, LinkType, Semantic);
}
constexpr auto valuesOf(VariableKind) {
    using enum VariableKind;
    return numbered(Uniform, Resource, Stream, PatchStream, Static, GroupShared);
}
constexpr auto valuesOf(Direction) {
    using enum Direction;
    return numbered(In, Out, InOut);
}
constexpr auto valuesOf(ParameterRole) {
    using enum ParameterRole;
    return numbered(Plain, Vertices, Streams, OutputStream);
}
constexpr auto valuesOf(SymbolKind) {
    using enum SymbolKind;
    return numbered(Call, BaseCall, DirectCall, Variable, MemberIndex, FieldIndex, BufferParameter, Counter, InputPort,
                    Slot, SlotElement, ForeachElement);
}
constexpr auto valuesOf(Access) {
    using enum Access;
    return numbered(Call, Mention, Read, Write, ReadInput, ReadOutput, Foreach, MayWrite, MayCall);
}
constexpr auto valuesOf(GlobalKind) {
    using enum GlobalKind;
    return numbered(Type, Constant, GlslImport, SourceFile);
}
constexpr auto valuesOf(StepKind) {
    using enum StepKind;
    return numbered(Copy, Foreach, LoadStreams, StoreStreams, ConvertStreams, CombineStreams, EmitVertex);
}

/// By their bit in a function's set of features.
inline constexpr std::array kCapabilities{spv::CapabilityShader,
                                          spv::CapabilityGeometry,
                                          spv::CapabilityTessellation,
                                          spv::CapabilityFloat64,
                                          spv::CapabilityImageGatherExtended,
                                          spv::CapabilityImageQuery,
                                          spv::CapabilityDerivativeControl,
                                          spv::CapabilityInterpolationFunction,
                                          spv::CapabilityMinLod,
                                          spv::CapabilitySampled1D,
                                          spv::CapabilityImage1D,
                                          spv::CapabilitySampledBuffer,
                                          spv::CapabilityImageBuffer,
                                          spv::CapabilitySampledCubeArray,
                                          spv::CapabilityImageCubeArray,
                                          spv::CapabilityStorageImageExtendedFormats,
                                          spv::CapabilityStorageImageReadWithoutFormat,
                                          spv::CapabilityStorageImageWriteWithoutFormat,
                                          spv::CapabilityClipDistance,
                                          spv::CapabilityCullDistance,
                                          spv::CapabilitySampleRateShading,
                                          spv::CapabilityMultiViewport,
                                          spv::CapabilityGroupNonUniform,
                                          spv::CapabilityGroupNonUniformVote,
                                          spv::CapabilityGroupNonUniformArithmetic,
                                          spv::CapabilityGroupNonUniformBallot,
                                          spv::CapabilityGroupNonUniformShuffle,
                                          spv::CapabilityGroupNonUniformQuad,
                                          spv::CapabilityShaderViewportIndexLayerEXT,
                                          spv::CapabilityStencilExportEXT,
                                          spv::CapabilityShaderNonUniform};

}  // namespace spvmix::ir::v1
