// Builds three-address code by hand, and compares what folding, the passes and the emitter make of it.
#include <doctest/doctest.h>
#include <spvmix/validate.h>

#include "ir/storage/fragment_file/fragment_file.h"
#include "ir/tac/builder.h"
#include "ir/tac/passes/compile.h"
#include "ir/tac/verify.h"

namespace spvmix::ir::tac {
namespace {

const Type kBool = Type::scalar(Scalar::Bool);
const Type kInt = Type::scalar(Scalar::Int);
const Type kFloat = Type::scalar(Scalar::Float);
const Type kFloat2 = Type::vector(Scalar::Float, 2);

struct Code {
    Function function{.name = "f", .result = kInt};
    Builder b{function};
    Fragment fragment;

    Operand of(const Type& type, std::initializer_list<double> numbers) {
        std::vector<uint64_t> lanes;
        for (const double number : numbers) lanes.push_back(numberToLane(type.scalarKind(), number));
        return b.constant(Constant::fromLanes(type, std::move(lanes)));
    }
    Operand integer(double value) { return of(kInt, {value}); }
    Operand real(double value) { return of(kFloat, {value}); }
    std::string text(Operand value) const { return value.isConstant() ? b.constantOf(value).text() : "not folded"; }

    Operand load(Operand pointer) { return b.core(spv::OpLoad, Type(function.typeOf(pointer)), {pointer}); }
    void store(Operand pointer, Operand value) { b.core(spv::OpStore, {}, {pointer, value}); }
    void mark(Op op, Operands operands = {}) { b.add(op, {}, operands); }
    Operand named(SymbolKind kind, const char* name, const Type& type = {}, uint32_t via = kNone) {
        return b.symbol({.kind = kind, .via = via, .member = hashBytes(name), .type = type, .name = name});
    }

    /// The code after the passes, without its first line. The fragment must be valid SPIR-V.
    std::string compiled() {
        Module module{.functions = {function}};
        module.declarations.classes.push_back(ShaderRef::make(Name("Test"), {}, {}));
        std::string dump;
        fragment = compile(std::move(module), {.dump = &dump});
        CHECK(toText(validate(writeFragment(fragment), ModuleKind::Fragment)) == "");
        return dump.substr(dump.find('\n'));
    }
};

TEST_CASE_FIXTURE(Code, "integers fold in 32 bits, and never where the result is undefined") {
    const auto folded = [&](spv::Op op, double x, double y) {
        return text(b.core(op, kInt, {integer(x), integer(y)}));
    };
    CHECK(folded(spv::OpIAdd, INT32_MAX, 1) == "-2147483648");
    CHECK(folded(spv::OpSDiv, -7, 2) == "-3");
    CHECK(folded(spv::OpSRem, -7, 2) == "-1");
    CHECK(folded(spv::OpUDiv, -2, 2) == "2147483647");
    CHECK(folded(spv::OpShiftRightArithmetic, -8, 1) == "-4");
    CHECK(folded(spv::OpSDiv, 1, 0) == "not folded");
    CHECK(folded(spv::OpSRem, INT32_MIN, -1) == "not folded");
    CHECK(folded(spv::OpShiftLeftLogical, 1, 32) == "not folded");
    CHECK(text(b.glsl(GLSLstd450FindSMsb, kInt, {integer(-1)})) == "-1");
}

TEST_CASE_FIXTURE(Code, "floats fold in single precision") {
    CHECK(text(b.core(spv::OpFAdd, kFloat, {real(16777216), real(1)})) == "16777216");
    CHECK(text(b.core(spv::OpFRem, kFloat, {real(-5.5), real(2)})) == "-1.5");
    const Operand nan = b.core(spv::OpFDiv, kFloat, {real(0), real(0)});
    CHECK(text(b.core(spv::OpFUnordNotEqual, kBool, {nan, nan})) == "true");
    CHECK(text(b.core(spv::OpFOrdNotEqual, kBool, {nan, nan})) == "false");
    CHECK(text(b.core(spv::OpConvertFToS, kInt, {real(1e20)})) == "2147483647");
    CHECK(text(b.core(spv::OpBitcast, kInt, {real(1)})) == "1065353216");
    CHECK(text(b.glsl(GLSLstd450RoundEven, kFloat2, {of(kFloat2, {2.5, -3.5})})) == "float2(2, -4)");
    CHECK(text(b.glsl(GLSLstd450Pow, kFloat, {real(-2), real(2)})) == "not folded");
    CHECK(text(b.glsl(GLSLstd450PackHalf2x16, kInt, {of(kFloat2, {1, 0x1p-24})})) == std::to_string(0x13C00));
    CHECK(text(b.glsl(GLSLstd450PackHalf2x16, kInt, {of(kFloat2, {0.1, 0})})) == "not folded");
}

TEST_CASE_FIXTURE(Code, "matrices fold with rows as SPIR-V's columns") {
    const Type float3 = Type::vector(Scalar::Float, 3);
    const Operand m = of(Type::matrix(Scalar::Float, 2, 3), {1, 2, 3, 4, 5, 6});
    const Operand transposed = b.core(spv::OpTranspose, Type::matrix(Scalar::Float, 3, 2), {m});
    CHECK(text(transposed) == "float3x2(1, 4, 2, 5, 3, 6)");
    CHECK(text(b.core(spv::OpMatrixTimesVector, float3, {m, of(kFloat2, {1, 10})})) == "float3(41, 52, 63)");
    CHECK(text(b.core(spv::OpVectorTimesMatrix, kFloat2, {of(float3, {1, 10, 100}), m})) == "float2(321, 654)");
    const Operand square = b.core(spv::OpMatrixTimesMatrix, Type::matrix(Scalar::Float, 2, 2), {transposed, m});
    CHECK(text(square) == "float2x2(14, 32, 32, 77)");
    CHECK(text(b.glsl(GLSLstd450Determinant, kFloat, {square})) == "54");
    CHECK(text(b.core(spv::OpCompositeExtract, kFloat, {m, Operand::literal(1), Operand::literal(0)})) == "4");
}

TEST_CASE_FIXTURE(Code, "constants pass through locals and branches") {
    const Operand x = b.local(kInt);
    mark(Op::If, {b.core(spv::OpIEqual, kBool, {load(x), integer(0)})});
    store(x, integer(2));
    mark(Op::Else);
    mark(Op::Discard);
    mark(Op::EndIf);
    mark(Op::Return, {b.core(spv::OpIMul, kInt, {load(x), integer(3)})});
    mark(Op::Return, {integer(9)});
    CHECK(compiled() == "\n  Return 6\n");
    CHECK(fragment.functions[0].restrictions.empty());
    CHECK(fragment.globals.size() == 3);
}

TEST_CASE_FIXTURE(Code, "a loop forgets what it writes, and keeps what it does not") {
    const Operand limit = b.parameter(kInt);
    const Operand count = b.local(kInt);
    const Operand step = b.local(kInt);
    store(step, integer(2));
    b.hint(b.add(Op::Loop), kUnroll);
    mark(Op::While, {b.core(spv::OpSLessThan, kBool, {load(count), limit})});
    store(count, b.core(spv::OpIAdd, kInt, {load(count), load(step)}));
    mark(Op::Continuing);
    mark(Op::EndLoop);
    mark(Op::Return, {load(count)});
    CHECK(compiled() == R"(
  %0: int = Parameter
  %1: int* = Local
  Loop [unroll]
    %2: int = Load %1
    %3: bool = SLessThan %2, %0
    While %3
    %4: int = IAdd %2, 2
    Store %1, %4
  Continuing
  EndLoop
  %5: int = Load %1
  Return %5
)");
}

TEST_CASE_FIXTURE(Code, "a vector that is taken apart and put together is one shuffle") {
    function.result = kFloat2;
    const Operand source = b.parameter(kFloat2);
    const Operand swapped = b.local(kFloat2);
    for (uint32_t i = 0; i < 2; ++i) {
        const Operand part = b.pointer(spv::OpAccessChain, Storage::Function, kFloat, {swapped, integer(i)});
        store(part, b.core(spv::OpCompositeExtract, kFloat, {source, Operand::literal(1 - i)}));
    }
    mark(Op::Return, {b.core(spv::OpFMul, kFloat2, {of(kFloat2, {3, 3}), load(swapped)})});
    CHECK(compiled() == R"(
  %0: float2 = Parameter
  %1: float2 = VectorShuffle %0, %0, #1, #0
  %2: float2 = VectorTimesScalar %1, 3f
  Return %2
)");
}

TEST_CASE_FIXTURE(Code, "a store to one variable may change another") {
    const Operand first = named(SymbolKind::Variable, "first", kInt);
    const Operand before = b.core(spv::OpIAdd, kInt, {load(first), load(first)});
    store(named(SymbolKind::Variable, "second", kInt), before);
    mark(Op::Return, {load(first)});
    CHECK(compiled() == R"(
  %0: int = Load @first
  %1: int = IAdd %0, %0
  Store @second, %1
  %2: int = Load @first
  Return %2
)");
}

TEST_CASE_FIXTURE(Code, "the summary keeps what folding removes, and each foreach has its own symbols") {
    const Operand slots = named(SymbolKind::Slot, "slots");
    const Operand stream = named(SymbolKind::Variable, "stream", kInt);
    const Operand element = b.symbol({.kind = SymbolKind::ForeachElement, .index = 0});
    const Operand call = named(SymbolKind::Call, "g", Type::function(kInt, {}), element.index);
    for (const double isKept : {0.0, 1.0}) {
        mark(Op::If, {of(kBool, {isKept})});
        mark(Op::Foreach, {slots});
        b.note(stream, Access::Write);
        store(stream, integer(1));
        mark(Op::Return, {b.add(Op::Call, kInt, {call})});
        mark(Op::EndForeach);
        mark(Op::EndIf);
    }
    CHECK(compiled() == R"(
  Foreach @slots
    Store @stream, 1
    %0: int = Call @element0.g
    Return %0
  EndForeach
)");
    const ir::Function& result = fragment.functions[0];
    REQUIRE(result.regions.size() == 3);
    for (uint32_t i = 1; i < 3; ++i) {
        const Region& region = result.regions[i];
        const auto uses = region.uses.of(result.uses);
        REQUIRE(uses.size() == 2);
        CHECK(uses[0].access == Access::MayWrite);
        CHECK(uses[1].access == Access::MayCall);
        CHECK(result.symbols[uses[1].target].via == region.symbols.first + 1);
        CHECK(result.symbols[uses[1].target].isInCode == (i == 2));
        CHECK(region.steps.count == i - 1);
    }
}

TEST_CASE_FIXTURE(Code, "an operation brings its capability and its stages") {
    function.result = kFloat;
    const Operand x = b.parameter(kFloat);
    b.setSpelling("ddx_fine");
    b.setLocation({.line = 7});
    mark(Op::Return, {b.core(spv::OpDPdxFine, kFloat, {x})});
    compiled();
    Features expected;
    expected.add(spv::CapabilityDerivativeControl);
    const ir::Function& result = fragment.functions[0];
    CHECK(result.features.bits == expected.bits);
    REQUIRE(result.restrictions.size() == 1);
    CHECK(result.restrictions[0].allowed == kDerivativeStages);
    CHECK(result.restrictions[0].operation == "ddx_fine");
    CHECK(result.restrictions[0].location.line == 7);
}

TEST_CASE_FIXTURE(Code, "the verifier names the faulty instruction") {
    mark(Op::If, {b.parameter(kBool)});
    const Operand inner = load(b.local(kInt));
    CHECK(verify(function) == "a construct is not closed");
    mark(Op::EndIf);
    CHECK(verify(function) == "");
    SUBCASE("a value outside its construct") {
        mark(Op::Return, {inner});
        CHECK(verify(function) == "instruction 5 (Return, line 0) uses something that is not available there");
    }
    SUBCASE("a break outside any loop") {
        mark(Op::Break);
        CHECK(verify(function) == "instruction 5 (Break, line 0) is out of place");
    }
    SUBCASE("a result of the wrong type") {
        mark(Op::Return, {real(1)});
        CHECK(verify(function) == "instruction 5 (Return, line 0) has operands of the wrong number or type");
    }
}

}  // namespace
}  // namespace spvmix::ir::tac
