#include "frontend/syntax/words.h"

#include <utility>

#include "frontend/syntax/ast.h"

namespace spvmix::frontend {
namespace {

using namespace ast;

template <class Value>
struct Entry {
    std::string_view word;
    Value value;
};

template <class Value, size_t N>
const Value* lookUp(const Entry<Value> (&table)[N], std::string_view word) {
    size_t size = word.size();
    char first = word[0];
    for (const Entry<Value>& entry : table) {
        if (entry.word.size() == size && entry.word[0] == first && entry.word == word) return &entry.value;
    }
    return nullptr;
}

}  // namespace

TokenKind reservedKind(std::string_view word) {
    using enum TokenKind;
    static constexpr Entry<TokenKind> kReserved[] = {
        {"return", Return},   {"if", If},           {"else", Else},         {"for", For},
        {"while", While},     {"do", Do},           {"switch", Switch},     {"case", Case},
        {"default", Default}, {"break", Break},     {"continue", Continue}, {"discard", Discard},
        {"struct", Struct},   {"typedef", Typedef}, {"cbuffer", Cbuffer},   {"tbuffer", Tbuffer},
        {"true", Bool},       {"false", Bool},      {"foreach", Foreach},   {"namespace", Namespace}};
    const TokenKind* kind = lookUp(kReserved, word);
    return kind ? *kind : Identifier;
}

const ModifierWord* findModifier(std::string_view word) {
    static constexpr Entry<ModifierWord> kModifiers[] = {
        {"static", {kStatic, true}},
        {"const", {kConst, true}},
        {"uniform", {kUniform, true}},
        {"groupshared", {kGroupShared, true}},
        {"in", {kIn, true}},
        {"out", {kOut, true}},
        {"inout", {kIn | kOut, true}},
        {"row_major", {kRowMajor, true}},
        {"column_major", {kColumnMajor, true}},
        {"unorm", {kUnorm, true}},
        {"snorm", {kSnorm, true}},
        {"precise", {kPrecise}},
        {"globallycoherent", {kGloballyCoherent}},
        {"nointerpolation", {kNoInterpolation}},
        {"linear", {kLinear}},
        {"centroid", {kCentroid}},
        {"noperspective", {kNoPerspective}},
        {"sample", {kSample}},
        {"point", {kPoint}},
        {"line", {kLine}},
        {"lineadj", {kLineAdj}},
        {"triangle", {kTriangle}},
        {"triangleadj", {kTriangleAdj}},
        {"vertices", {kMeshVertices}},
        {"primitives", {kMeshPrimitives}},
        {"indices", {kMeshIndices}},
        {"payload", {kMeshPayload}},
        {"stage", {kStage}},
        {"stream", {kStream}},
        {"patchstream", {kPatchStream}},
        {"compose", {kCompose}},
        {"override", {kOverride}},
        {"abstract", {kAbstract}},
        {"clone", {kClone}},
        {"extern", {}},
        {"shared", {}},
        {"volatile", {}},
        {"inline", {}},
        {"export", {}},
        {"virtual", {}},
        {"internal", {}},
        {"public", {}},
        {"partial", {}},
    };
    return lookUp(kModifiers, word);
}

}  // namespace spvmix::frontend
