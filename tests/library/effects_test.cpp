// The effect language: each test runs an effect and compares the composition that it makes.
#include "tests/library/fixture.h"

namespace spvmix::test {
namespace {

/// Such as `A B<1> s=(C) t=[(D)(E)] #M=1`.
std::string describe(const Composition& node) {
    std::string text;
    for (const Composition::Mixin& mixin : node.mixins) text += " " + mixin.text();
    for (const Composition::Slot& slot : node.slots) {
        text += " " + slot.name + (slot.isArray ? "=[" : "=");
        for (const Composition& element : slot.elements) text += "(" + describe(element) + ")";
        if (slot.isArray) text += "]";
    }
    for (const Composition::Macro& macro : node.macros) text += " #" + macro.name + "=" + macro.value;
    return text.erase(0, 1);
}

Result<Composition> tryRun(const std::string& source, const char* json = "{}", const char* request = "Main") {
    ShaderLibrary library;
    library.setSource("Effects.sdfx", source);
    return library.load(request, {.parameters = valueOf(parseEffectParameters(json))});
}

std::string run(const std::string& source, const char* json = "{}", const char* request = "Main") {
    return describe(valueOf(tryRun(source, json, request)));
}

std::string inMain(const std::string& statements) {
    return "effect Main { using params PKeys;\n" + statements + " }";
}

TEST_CASE("effects: mixins, slots and macros") {
    CHECK(run(inMain("mixin A; mixin B<2.0, true, \"x\", float2(1, 0.5), -1, My.Key, TEXCOORD0>; mixin clone A;")) ==
          "A B<2, true, x, float2(1, 0.5), -1, My.Key, TEXCOORD0>");
    CHECK(run(inMain("mixin compose s = A; mixin compose s = B; mixin compose t += C; mixin compose t += D<1>;")) ==
          "s=(B) t=[(C)(D<1>)]");
    CHECK(
        run(inMain("mixin macro A = 1 + 2; mixin macro PKeys.On; mixin macro PKeys.Unset; mixin macro Y = PKeys.V.Y;"),
            R"({"P.On": true, "PKeys.V": [4, 5.5]})") == "#A=3 #On=true #Unset= #Y=5.5");
    CHECK(run(inMain("mixin A; mixin B<1>; mixin A; mixin B<2>; mixin C<1>; mixin remove A; mixin remove B<1>; "
                     "mixin remove C;")) == "B<2>");
}

TEST_CASE("effects: values that are mixed in") {
    const std::string source = "effect Inner { mixin I; }" +
                               inMain("mixin compose s = Old; mixin A; mixin PKeys.V; mixin compose t = (PKeys.V);");
    CHECK(run(source) == "A s=(Old) t=()");
    CHECK(run(source, R"({"P.V": "G<1>"})") == "A G<1> s=(Old) t=(G<1>)");
    CHECK(run(source, R"({"P.V": "Inner"})") == "A I s=(Old) t=(I)");
    CHECK(run(source, R"({"P.V": {"mixins": ["B", "Inner"], "compose": {"s": "New"}, "macros": {"M": "1"}}})") ==
          "A B I s=(New) t=(B I s=(New) #M=1) #M=1");
    CHECK(run(inMain("var A = \"B\"; mixin A; mixin (A);")) == "A B");
}

TEST_CASE("effects: conditions, loops and locals") {
    const std::string branches = inMain(
        "if (PKeys.N == null) mixin Unset; else if (PKeys.N < 2 && !PKeys.Off) mixin Few; else { mixin Many; discard; }"
        "mixin End;");
    CHECK(run(branches) == "Unset End");
    CHECK(run(branches, R"({"P.N": 0})") == "Few End");
    CHECK(run(branches, R"({"P.N": 0, "P.Off": true})") == "Many");
    CHECK(run(inMain(
                  "foreach (ShaderSource s in PKeys.L) mixin compose l += (s); foreach (var s in PKeys.None) mixin X;"),
              R"({"P.L": ["A", {"mixins": ["B", "C"]}]})") == "l=[(A)(B C)]");
    CHECK(
        run(inMain("for (int i = 0; ; i++) { if (i == 1) continue; if (i > 3) break; mixin T<i, i / 2, i / 2.0>; }")) ==
        "T<0, 0, 0> T<2, 1, 1> T<3, 1, 1.5>");
    CHECK(run(inMain("var x = 1; { var x = 2; x += 5; } PKeys.N = x + 1; mixin T<x, PKeys.N>;")) == "T<1, 2>");
}

TEST_CASE("effects: defaults come from params, then from the engine, and are otherwise null") {
    const std::string source = R"(params Knobs { bool Fog = true; int Taps; float Gain = 1.5; }
        effect Main { using params Knobs; using params MaterialKeys;
            mixin S<Knobs.Fog, Knobs.Taps, Knobs.Gain, MaterialKeys.SkinningMaxBones, MaterialKeys.Other>; })";
    CHECK(run(source) == "S<true, 0, 1.5, 56, 0>");
    CHECK(run(source, R"({"Knobs.Fog": 0, "Knobs.Taps": 3, "Material.SkinningMaxBones": 8})") ==
          "S<false, 3, 1.5, 8, 0>");
    CHECK(mentions(onlyError(tryRun(source, R"({"Knobs.Taps": "many"})").diagnostics), "Knobs.Taps"));
}

TEST_CASE("effects: a key is looked up with its path first, and in pushed sets from the top") {
    const std::string source =
        "effect Leaf { using params PKeys; mixin (PKeys.Shader); }"
        "effect Middle { mixin compose inner = Leaf; }" +
        inMain(R"(foreach (var t in PKeys.List) {
                                   context.PushParameters(t.Parameters); mixin compose list += Middle; context.PopParameters();
                               } mixin Leaf;)");
    CHECK(run(source, R"({"P.Shader": "Plain", "P.Shader.inner.list[2]": "ByPath",
                          "P.List": [{"P.Shader": "Pushed"}, {}, {"Parameters": {"P.Shader": "Hidden"}}]})") ==
          "Plain list=[(inner=(Pushed))(inner=(Plain))(inner=(ByPath))]");
}

TEST_CASE("effects: a child ends the effect that names it") {
    const std::string source = "effect Base { mixin A; mixin child Deep; mixin B; } effect Caster { mixin C; }" +
                               inMain("mixin Base; mixin child Caster; mixin child Alias = Plain; mixin Lights;");
    CHECK(run(source) == "A B Lights");
    CHECK(run(source, "{}", "Main.Caster") == "A B C");
    CHECK(run(source, "{}", "Main.Alias") == "A B Plain");
    CHECK(run(source, "{}", "Main.Deep") == "A Deep Lights");
    CHECK(tryRun(source, "{}", "Main.Typo").diagnostics.at(0).code == "unknown-child");
}

TEST_CASE("effects: a statement that cannot be run is refused, not passed over") {
    for (const char* statement : {"switch (1) { case 1: mixin A; }", "[branch] if (true) mixin A;"})
        CHECK(tryRun(inMain(statement), "{}", "Main").diagnostics.at(0).code == "effect-unsupported");
}

TEST_CASE("effects: a key that is close to a declared one draws a warning") {
    const auto warningsOf = [](const std::string& key, const char* given) {
        const std::string source = "params Knobs { bool Ripples; }" + inMain("if (Knobs." + key + ") mixin A;");
        std::string warnings;
        for (const Diagnostic& warning : tryRun(source, given).diagnostics) warnings += warning.message;
        return warnings;
    };
    CHECK(warningsOf("Riples", "{}") == "'Knobs' declares no parameter 'Riples'; did you mean 'Ripples'?");
    CHECK(warningsOf("Ripples", R"({"Knobs.Ripple": true})") ==
          "'Knobs' declares no parameter 'Ripple'; did you mean 'Ripples'?");
    CHECK(warningsOf("Ripples", R"({"Knobs.Ripples.slot": true, "Knobs.HostOnly": 1, "Other.Ripple": 1})").empty());
}

TEST_CASE("effects: faults are errors at their line") {
    const std::pair<const char*, const char*> cases[] = {
        {"mixin Main;", "effect-limit"},
        {"mixin compose s = Main;", "effect-limit"},
        {"while (true) {}", "effect-limit"},
        {"mixin (nothing);", "effect-undeclared"},
        {"mixin (3);", "effect-value"},
        {"mixin A<1 / 0>;", "effect-value"},
        {"foreach (var x in 3) {}", "effect-value"},
        {"context.PopParameters();", "effect-value"},
        {"var x = sin(1);", "effect-unsupported"},
    };
    for (const auto& each : cases) {
        INFO(std::string(each.first));
        const Diagnostic error = onlyError(tryRun(inMain(each.first)).diagnostics);
        CHECK(error.code == each.second);
        CHECK(error.location.line == 2);
    }
}

TEST_CASE("effects: they are found in any file, expanded in compositions, and blamed by the link") {
    const TemporaryFolder folder;
    writeBasics(folder);
    folder.write("Add.sdsl", adder("Add", "1"));
    folder.write("sub/Whatever.sdsl",
                 "// effect Decoy {}\neffect Add { mixin Add; mixin Ten; }\n" + adder("Ten", "10"));
    folder.write("More.SDFX", "effect Both { mixin Add; }\neffect Typo { mixin Sum;\n mixin Tern; }");
    ShaderLibrary library({.searchPaths = {folder.path()}});
    const std::string file = folder.write("sum.json", R"({"mixins": ["Sum", "Add"], "compose": {"Terms": ["Both"]}})");
    CHECK(describe(valueOf(library.load(file))) == "Sum Add Terms=[(Add Ten)]");
    CHECK(sumOf(library, valueOf(library.load(file))) == 14);

    const Diagnostic error = onlyError(linkFrom(library, valueOf(library.load("Typo"))).diagnostics);
    CHECK((error.location.file.ends_with("More.SDFX") && error.location.line == 3));
    const Diagnostics checked =
        library.check(folder.write("Bad.sdfx", "effect Bad { if (false) { mixin Tern; x = 1; } }"));
    REQUIRE(checked.size() == 2);
    CHECK((checked[0].code == "unknown-mixin" && checked[1].code == "effect-undeclared"));
}

TEST_CASE("effects: one may define a macro that a shader of its own file reads") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Add.sdsl", "#ifndef Gain\n#define Gain 1\n#endif\n" + adder("Add", "Gain * STEP") + R"(
        params Knobs { int Gain = 3; }
        effect Scaled { using params Knobs; mixin Sum; mixin Add;
            if (Knobs.Gain > 1) { mixin macro Knobs.Gain; } mixin macro STEP = 10; })");
    CHECK(sumOf(library, valueOf(library.load("Scaled"))) == 31);
    CHECK(sumOf(library, valueOf(library.load("Scaled", {.macros = {{"STEP", "100"}}}))) == 301);
}

TEST_CASE("effects: parameters from text") {
    const auto argument = [](const char* text) {
        ShaderLibrary library;
        library.setSource("Main.sdfx", inMain("mixin A<PKeys.V>;"));
        LoadOptions options;
        options.parameters.set("P.V", valueOf(EffectValue::parse(text)));
        return valueOf(library.load("Main.sdfx", options)).mixins.at(0).arguments.at(0);
    };
    CHECK(argument("True") == "true");
    CHECK(argument("-3") == "-3");
    CHECK(argument(".5f") == "0.5");
    CHECK(argument("0.1") == "0.1");
    CHECK(argument("int3(1, 2, 3)") == "float3(1, 2, 3)");
    CHECK(argument("Brick.Map") == "Brick.Map");
    CHECK(!EffectValue::parse("[1, 2"));
    CHECK(onlyError(parseEffectParameters("{\n\"A.B\": ,}", "p.json").diagnostics).location.line == 2);
    CHECK(!parseEffectParameters("[]"));
    CHECK(!parseEffectParameters(R"({"A.B": {"mixins": 3}})"));
    CHECK(!parseEffectParameters("{\"A\": " + std::string(100'000, '[') + std::string(100'000, ']') + "}"));
}

}  // namespace
}  // namespace spvmix::test
