// The C API converts enumerators by their numbers, which are fixed for good.
#include <spvmix/diagnostic.h>
#include <spvmix/spvmix.h>
#include <spvmix/surface.h>
#include <spvmix/target.h>
#include <spvmix/transition.h>

namespace spvmix {
namespace {

template <class Enum>
constexpr bool same(Enum value, uint32_t number) {
    return static_cast<uint32_t>(value) == number;
}

static_assert(same(Severity::Error, SPVMIX_SEVERITY_ERROR) && same(Severity::Warning, SPVMIX_SEVERITY_WARNING));
static_assert(same(Stage::Vertex, SPVMIX_STAGE_VERTEX) && same(Stage::TessControl, SPVMIX_STAGE_TESS_CONTROL) &&
              same(Stage::TessEval, SPVMIX_STAGE_TESS_EVAL) && same(Stage::Geometry, SPVMIX_STAGE_GEOMETRY) &&
              same(Stage::Fragment, SPVMIX_STAGE_FRAGMENT) && same(Stage::Compute, SPVMIX_STAGE_COMPUTE));
static_assert(same(Stage::Task, SPVMIX_STAGE_TASK) && same(Stage::Mesh, SPVMIX_STAGE_MESH) &&
              same(Stage::RayGeneration, SPVMIX_STAGE_RAY_GENERATION) && same(Stage::AnyHit, SPVMIX_STAGE_ANY_HIT) &&
              same(Stage::ClosestHit, SPVMIX_STAGE_CLOSEST_HIT) && same(Stage::Miss, SPVMIX_STAGE_MISS) &&
              same(Stage::Intersection, SPVMIX_STAGE_INTERSECTION) && same(Stage::Callable, SPVMIX_STAGE_CALLABLE));
static_assert(same(Scalar::Bool, SPVMIX_SCALAR_BOOL) && same(Scalar::Int, SPVMIX_SCALAR_INT) &&
              same(Scalar::UInt, SPVMIX_SCALAR_UINT) && same(Scalar::Float, SPVMIX_SCALAR_FLOAT) &&
              same(Scalar::Double, SPVMIX_SCALAR_DOUBLE) && same(Scalar::Half, SPVMIX_SCALAR_HALF) &&
              same(Scalar::Int16, SPVMIX_SCALAR_INT16) && same(Scalar::UInt16, SPVMIX_SCALAR_UINT16) &&
              same(Scalar::Int64, SPVMIX_SCALAR_INT64) && same(Scalar::UInt64, SPVMIX_SCALAR_UINT64));
static_assert(same(BufferLayout::Direct3D, SPVMIX_LAYOUT_DIRECT3D) &&
              same(BufferLayout::Std140, SPVMIX_LAYOUT_STD140) && same(BufferLayout::Scalar, SPVMIX_LAYOUT_SCALAR));
static_assert(same(BufferLayout::Dxc, SPVMIX_LAYOUT_DXC) &&
              same(BufferLayout::DxcDirect3D, SPVMIX_LAYOUT_DXC_DIRECT3D) &&
              same(BufferLayout::DxcOpenGl, SPVMIX_LAYOUT_DXC_OPENGL) &&
              same(BufferLayout::DxcScalar, SPVMIX_LAYOUT_DXC_SCALAR));
static_assert(same(ResourceKind::Sampler, SPVMIX_RESOURCE_SAMPLER) &&
              same(ResourceKind::Texture, SPVMIX_RESOURCE_TEXTURE) &&
              same(ResourceKind::Image, SPVMIX_RESOURCE_IMAGE) &&
              same(ResourceKind::TexelBuffer, SPVMIX_RESOURCE_TEXEL_BUFFER) &&
              same(ResourceKind::StorageTexelBuffer, SPVMIX_RESOURCE_STORAGE_TEXEL_BUFFER) &&
              same(ResourceKind::StorageBuffer, SPVMIX_RESOURCE_STORAGE_BUFFER) &&
              same(ResourceKind::AccelerationStructure, SPVMIX_RESOURCE_ACCELERATION_STRUCTURE) &&
              same(ResourceKind::ConstantBuffer, SPVMIX_RESOURCE_CONSTANT_BUFFER) &&
              same(ResourceKind::InputAttachment, SPVMIX_RESOURCE_INPUT_ATTACHMENT));
static_assert(same(BufferKind::None, SPVMIX_BUFFER_NONE) && same(BufferKind::Structured, SPVMIX_BUFFER_STRUCTURED) &&
              same(BufferKind::ByteAddress, SPVMIX_BUFFER_BYTE_ADDRESS) &&
              same(BufferKind::Append, SPVMIX_BUFFER_APPEND) && same(BufferKind::Consume, SPVMIX_BUFFER_CONSUME) &&
              same(BufferKind::Counter, SPVMIX_BUFFER_COUNTER));
static_assert(same(TextureShape::None, SPVMIX_SHAPE_NONE) && same(TextureShape::Line, SPVMIX_SHAPE_LINE) &&
              same(TextureShape::Plane, SPVMIX_SHAPE_PLANE) && same(TextureShape::Volume, SPVMIX_SHAPE_VOLUME) &&
              same(TextureShape::Cube, SPVMIX_SHAPE_CUBE));
static_assert(same(Primitive::None, SPVMIX_PRIMITIVE_NONE) && same(Primitive::Points, SPVMIX_PRIMITIVE_POINTS) &&
              same(Primitive::Lines, SPVMIX_PRIMITIVE_LINES) &&
              same(Primitive::LinesWithAdjacency, SPVMIX_PRIMITIVE_LINES_WITH_ADJACENCY) &&
              same(Primitive::Triangles, SPVMIX_PRIMITIVE_TRIANGLES) &&
              same(Primitive::TrianglesWithAdjacency, SPVMIX_PRIMITIVE_TRIANGLES_WITH_ADJACENCY));
static_assert(same(BindingKind::UniformBlock, SPVMIX_BINDING_UNIFORM_BLOCK) &&
              same(BindingKind::StorageBuffer, SPVMIX_BINDING_STORAGE_BUFFER) &&
              same(BindingKind::Texture, SPVMIX_BINDING_TEXTURE) && same(BindingKind::Image, SPVMIX_BINDING_IMAGE) &&
              same(BindingKind::Sampler, SPVMIX_BINDING_SAMPLER) &&
              same(BindingKind::AccelerationStructure, SPVMIX_BINDING_ACCELERATION_STRUCTURE) &&
              same(BindingKind::PushConstant, SPVMIX_BINDING_PUSH_CONSTANT));
static_assert(same(Change::Kept, SPVMIX_CHANGE_KEPT) && same(Change::Added, SPVMIX_CHANGE_ADDED) &&
              same(Change::Removed, SPVMIX_CHANGE_REMOVED) && same(Change::Renamed, SPVMIX_CHANGE_RENAMED) &&
              same(Change::Resized, SPVMIX_CHANGE_RESIZED) && same(Change::Retyped, SPVMIX_CHANGE_RETYPED));
static_assert(same(Target::Spirv, SPVMIX_TARGET_SPIRV) && same(Target::Glsl, SPVMIX_TARGET_GLSL) &&
              same(Target::Essl, SPVMIX_TARGET_ESSL) && same(Target::Hlsl, SPVMIX_TARGET_HLSL) &&
              same(Target::Msl, SPVMIX_TARGET_MSL));
static_assert(same(Optimisation::None, SPVMIX_OPTIMISATION_NONE) &&
              same(Optimisation::Speed, SPVMIX_OPTIMISATION_SPEED) &&
              same(Optimisation::Size, SPVMIX_OPTIMISATION_SIZE));
static_assert(same(SlotClass::Descriptor, SPVMIX_SLOT_DESCRIPTOR) &&
              same(SlotClass::UniformBuffer, SPVMIX_SLOT_UNIFORM_BUFFER) &&
              same(SlotClass::StorageBuffer, SPVMIX_SLOT_STORAGE_BUFFER) &&
              same(SlotClass::Texture, SPVMIX_SLOT_TEXTURE) && same(SlotClass::Image, SPVMIX_SLOT_IMAGE) &&
              same(SlotClass::Sampler, SPVMIX_SLOT_SAMPLER) &&
              same(SlotClass::UnorderedAccess, SPVMIX_SLOT_UNORDERED_ACCESS) &&
              same(SlotClass::Buffer, SPVMIX_SLOT_BUFFER));
static_assert(same(PropertyScope::Material, SPVMIX_SCOPE_MATERIAL) &&
              same(PropertyScope::Hidden, SPVMIX_SCOPE_HIDDEN) && same(PropertyScope::Global, SPVMIX_SCOPE_GLOBAL));

}  // namespace
}  // namespace spvmix
