#include "frontend/syntax/words.h"

#include <algorithm>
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

template <size_t N>
bool isAmong(const std::string_view (&words)[N], std::string_view word) {
    return std::find(words, words + N, word) != words + N;
}

bool endsWithDimension(std::string_view word) {
    return !word.empty() && word.back() >= '1' && word.back() <= '4';
}

bool isScalarName(std::string_view word) {
    static constexpr std::string_view kScalars[] = {
        "float",   "int",        "uint",       "bool",     "half",      "double",    "dword",    "long",
        "ulong",   "min16float", "min10float", "min16int", "min12int",  "min16uint", "int32_t",  "uint32_t",
        "int64_t", "uint64_t",   "int16_t",    "uint16_t", "float16_t", "float32_t", "float64_t"};
    return isAmong(kScalars, word);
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

bool isNumericTypeName(std::string_view word) {
    return isMatrixTypeName(word) || isScalarName(endsWithDimension(word) ? word.substr(0, word.size() - 1) : word);
}

bool isMatrixTypeName(std::string_view word) {
    size_t size = word.size();
    return size > 3 && endsWithDimension(word) && word[size - 2] == 'x' &&
           endsWithDimension(word.substr(0, size - 2)) && isScalarName(word.substr(0, size - 3));
}

bool isTemplateName(std::string_view word) {
    static constexpr std::string_view kTemplates[] = {"vector",
                                                      "matrix",
                                                      "Texture1D",
                                                      "Texture1DArray",
                                                      "Texture2D",
                                                      "Texture2DArray",
                                                      "Texture2DMS",
                                                      "Texture2DMSArray",
                                                      "Texture3D",
                                                      "TextureCube",
                                                      "TextureCubeArray",
                                                      "Buffer",
                                                      "StructuredBuffer",
                                                      "AppendStructuredBuffer",
                                                      "ConsumeStructuredBuffer",
                                                      "ConstantBuffer",
                                                      "TextureBuffer",
                                                      "InputPatch",
                                                      "OutputPatch",
                                                      "PointStream",
                                                      "LineStream",
                                                      "TriangleStream"};
    for (std::string_view prefix : {"RW", "RasterizerOrdered"}) {
        if (word.starts_with(prefix)) word.remove_prefix(prefix.size());
    }
    return isAmong(kTemplates, word);
}

}  // namespace spvmix::frontend
