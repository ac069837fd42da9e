// The passes must not change what a program computes. This makes random methods of nested control flow, each as source
// and as a C++ closure, and compares their results on Vulkan.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <functional>
#include <random>

#include "tests/support/support.h"

namespace spvmix {
namespace {

constexpr uint32_t kMethods = 12;
constexpr uint32_t kInput = 3;
constexpr std::array<uint32_t, 2> kElements{5, 6};

/// Every place that a method can assign. The last two are one stream, merged by semantic.
constexpr std::array kPlaces{"a",       "b",       "c",      "v.x",    "v.y",         "v.z",
                             "list[0]", "list[1]", "pair.p", "pair.q", "streams.one", "streams.same"};
constexpr size_t kVector = 3;
constexpr size_t kList = 6;
constexpr size_t kStream = 10;

struct State {
    std::array<uint32_t, kStream + 1> places{kInput, 1};
    uint32_t trace = 0;
};

enum class Exit : uint8_t { Next, Break, Continue, Return };

struct Expression {
    std::string text;
    std::function<uint32_t(State&)> run;
};

struct Statement {
    std::string text;
    std::function<Exit(State&)> run;
};

uint32_t digestOf(const State& state) {
    uint32_t digest = state.trace;
    for (const size_t place : {size_t{0}, kVector + 1, kList, kStream}) digest = digest * 31 + state.places[place];
    return digest;
}
constexpr std::string_view kDigest = "return (((trace * 31 + a) * 31 + v.y) * 31 + list[0]) * 31 + streams.one;";

/// What encloses a statement.
struct Context {
    int depth = 0;
    bool mayBreak = false;
    bool mayContinue = false;
};

class Generator {
public:
    explicit Generator(uint32_t seed) : random_(seed) {}

    Statement block(Context context, uint32_t count) {
        ++context.depth;
        std::vector<Statement> statements;
        std::string text = "{\n";
        for (uint32_t i = 0; i < count; ++i) text += statements.emplace_back(statement(context)).text + "\n";
        return {text + "}", [statements](State& state) {
                    for (const Statement& each : statements) {
                        if (const Exit exit = each.run(state); exit != Exit::Next) return exit;
                    }
                    return Exit::Next;
                }};
    }

private:
    uint32_t below(size_t limit) { return random_() % limit; }
    Statement body(Context context) { return block(context, below(4)); }

    Expression value(int depth = 0) {
        const uint32_t choice = below(depth < 2 ? 6 : 3);
        const uint32_t place = below(kPlaces.size());
        if (choice == 0) return {fmt::format("{}u", place % 4), [place](State&) { return place % 4; }};
        if (choice < 3)
            return {kPlaces[place], [place](State& s) { return s.places[std::min<size_t>(place, kStream)]; }};
        const Expression x = value(depth + 1);
        if (choice == 3)
            return {fmt::format("list[{} & 1]", x.text), [x](State& s) { return s.places[kList + (x.run(s) & 1)]; }};
        const Expression y = value(depth + 1);
        if (choice == 4)
            return {fmt::format("({} + {})", x.text, y.text), [x, y](State& s) { return x.run(s) + y.run(s); }};
        return {fmt::format("({} * {})", x.text, y.text), [x, y](State& s) { return x.run(s) * y.run(s); }};
    }

    Expression condition() {
        const Expression x = value(1);
        return {fmt::format("({} & 1) == 0", x.text), [x](State& s) { return (x.run(s) & 1) == 0; }};
    }

    static Statement simple(std::string text, const std::function<void(State&)>& run) {
        return {std::move(text), [run](State& state) {
                    run(state);
                    return Exit::Next;
                }};
    }

    Statement assignment() {
        const Expression x = value();
        const uint32_t place = below(kPlaces.size());
        const size_t cell = std::min<size_t>(place, kStream);
        switch (below(8)) {
            case 0: return simple(fmt::format("bump({});", kPlaces[place]), [cell](State& s) { s.places[cell] += 7; });
            case 1:
                return simple("v.xz = v.zy;", [](State& s) {
                    s.places[kVector] = std::exchange(s.places[kVector + 2], s.places[kVector + 1]);
                });
            case 2:
                return simple(fmt::format("v[{} % 3] = 9;", x.text),
                              [x](State& s) { s.places[kVector + x.run(s) % 3] = 9; });
            case 3:
            case 4:
                return simple(fmt::format("trace = trace * 5 + {};", x.text),
                              [x](State& s) { s.trace = s.trace * 5 + x.run(s); });
            default:
                return simple(fmt::format("{} = {};", kPlaces[place], x.text),
                              [x, cell](State& s) { s.places[cell] = x.run(s); });
        }
    }

    Statement jump(Context context) {
        if (context.mayBreak && below(2) == 0) return {"break;", [](State&) { return Exit::Break; }};
        if (context.mayContinue && below(3) != 0) return {"continue;", [](State&) { return Exit::Continue; }};
        if (context.depth == 1 || below(2) == 0) return assignment();
        return {std::string(kDigest), [](State&) { return Exit::Return; }};
    }

    Statement branch(Context context) {
        const Expression test = condition();
        const Statement yes = body(context);
        const Statement no = body(context);
        return {fmt::format("if ({}) {} else {}", test.text, yes.text, no.text),
                [test, yes, no](State& s) { return test.run(s) != 0 ? yes.run(s) : no.run(s); }};
    }

    Statement loop(Context context) {
        const bool testsFirst = below(2) == 0;
        const uint32_t rounds = below(4);
        const uint32_t counter = counters_++;
        const Statement inner = body({context.depth, true, true});
        return {testsFirst ? fmt::format("for (uint i{0} = 0; i{0} < {1}; ++i{0}) {2}", counter, rounds, inner.text)
                           : fmt::format("uint i{0} = 0; do {2} while (++i{0} < {1});", counter, rounds, inner.text),
                [inner, count = testsFirst ? rounds : std::max(rounds, 1U)](State& s) {
                    Exit exit = Exit::Next;
                    for (uint32_t i = 0; i < count && exit != Exit::Break && exit != Exit::Return; ++i)
                        exit = inner.run(s);
                    return exit == Exit::Return ? exit : Exit::Next;
                }};
    }

    /// Labels 0 to 2 of a selector below 4. One of them may be the default instead.
    Statement selection(Context context) {
        const Expression selector = value(1);
        const uint32_t fallback = below(4);
        std::string text = fmt::format("switch ({} & 3) {{", selector.text);
        std::vector<Statement> cases;
        for (uint32_t i = 0; i < 3; ++i) {
            text += i == fallback ? "default: " : fmt::format("case {}: ", i);
            text += cases.emplace_back(body({context.depth, true, context.mayContinue})).text;
        }
        return {text + "}", [selector, fallback, cases](State& s) {
                    const uint32_t label = selector.run(s) & 3;
                    Exit exit = Exit::Next;
                    for (uint32_t i = label < 3 ? label : fallback; i < 3 && exit == Exit::Next; ++i)
                        exit = cases[i].run(s);
                    return exit == Exit::Break ? Exit::Next : exit;
                }};
    }

    Statement foreach (Context context) {
        const size_t count = below(3) == 0 ? 0 : kElements.size();
        const uint32_t counter = counters_++;
        const Statement inner = body(context);
        return {fmt::format("foreach (var e{0} in {1}) {{ c += e{0}.get(); {2} }}", counter,
                            count == 0 ? "none" : "two", inner.text),
                [inner, count](State& s) {
                    Exit exit = Exit::Next;
                    for (size_t i = 0; i < count && exit == Exit::Next; ++i) {
                        s.places[2] += kElements[i];
                        exit = inner.run(s);
                    }
                    return exit;
                }};
    }

    Statement statement(Context context) {
        switch (below(context.depth < 4 ? 11 : 6)) {
            case 5: return jump(context);
            case 6:
            case 7: return branch(context);
            case 8: return loop(context);
            case 9: return selection(context);
            case 10: return foreach (context);
            default: return assignment();
        }
    }

    std::mt19937 random_;
    uint32_t counters_ = 0;
};

void checkSeed(uint32_t seed) {
    Generator generator(seed);
    std::string methods;
    std::string calls;
    std::string expected;
    for (uint32_t i = 0; i < kMethods; ++i) {
        const Statement body = generator.block({}, 6);
        methods += fmt::format(
            "uint m{}(uint a) {{ uint trace = 0, b = 1, c = 0; uint3 v = 0; uint list[2] = {{0, 0}}; Pair pair = "
            "(Pair)0; streams.one = 0;\n{}\n{} }}\n",
            i, body.text, kDigest);
        calls += fmt::format("Out[{0}] = m{0}(Input0);\n", i);
        State state;
        body.run(state);
        expected += fmt::format("{} ", digestOf(state));
    }
    const std::string source = fmt::format(R"(
        shader Element<uint N> : Part {{ override uint get() {{ return N; }} }}
        shader Test {{
            struct Pair {{ uint p; uint q; }};
            compose Part two[];
            compose Part none[];
            stream uint one : SHARED;
            stream uint same : SHARED;
            uint Input0;
            RWStructuredBuffer<uint> Out;
            void bump(inout uint x) {{ x += 7; }}
            {}
            [numthreads(1, 1, 1)] void CSMain() {{ {} }}
        }})",
                                           methods, calls);
    CAPTURE(seed);
    CAPTURE(source);
    Composition root("Test");
    for (const uint32_t element : kElements) root.append("two", fmt::format("Element<{}>", element));
    test::checkCase(test::link("shader Part { uint get() { return 0; } }" + source, root),
                    fmt::format("uniform.Input0={}, expect.Out=({})", kInput, expected));
}

TEST_CASE("random control flow computes the same on Vulkan as in C++") {
    const char* wanted = std::getenv("SPVMIX_TEST_SEEDS");
    const unsigned long count = wanted != nullptr ? std::strtoul(wanted, nullptr, 10) : 8;
    for (uint32_t seed = 0; seed < count; ++seed) checkSeed(seed);
}

}  // namespace
}  // namespace spvmix
