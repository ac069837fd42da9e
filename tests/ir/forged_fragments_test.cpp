// Fragments with a right checksum and false tables. They may give a useless module, but nothing from other memory.
#include <doctest/doctest.h>
#include <spvmix/pack.h>

#include "tests/ir/fragment_files.h"

namespace spvmix::ir::stored {
namespace {

/// The pixel stage's method, which has two nested loops.
Function& loopsOf(Fragment& fragment) {
    return fragment.functions[fragment.methods[fragment.entryPoint(Stage::Fragment)->method].function];
}

uint32_t idNamed(const Words& words, std::string_view name) {
    for (size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const bool isName = (words[at] & spv::OpCodeMask) == spv::OpName;
        if (isName && name == reinterpret_cast<const char*>(&words[at + 2])) return words[at + 1];
    }
    FAIL("nothing is named ", name);
    return 0;
}

TEST_CASE("code cannot name a symbol that a link leaves without an id") {
    const Words good = Compiled().largest();
    const auto slotIsInCode = [](Fragment& f) {
        for (Symbol& symbol : loopsOf(f).symbols) {
            if (symbol.kind != SymbolKind::Slot) continue;
            symbol.isInCode = true;
            symbol.type = Type::scalar(Scalar::Float);
        }
    };
    CHECK(refusalWith(test::valueOf(readFragment(good)), slotIsInCode) == "invalid-fragment");

    // A call outside the loops is turned to a function that only their body calls. With no element, nothing sets its
    // id.
    Words forged = good;
    size_t changes = 0;
    for (size_t at = 5; at < forged.size(); at += forged[at] >> spv::WordCountShift) {
        if ((forged[at] & spv::OpCodeMask) != spv::OpFunctionCall) continue;
        if (forged[at + 3] != idNamed(good, "Scene.lights[0].shine")) continue;
        forged[at + 3] = idNamed(good, "element0.shine");
        ++changes;
    }
    REQUIRE(changes == 1);
    CHECK(refusalOf(withRightChecksum(forged)) == "invalid-fragment");
}

TEST_CASE("a small file cannot ask for much text or for many walks over a vast type") {
    Fragment holder;
    holder.classes.push_back(ShaderRef::make(Name("Holder"), {}, {}));
    const auto withAttributes = [&](size_t count) {
        return refusalWith(holder, [&](Fragment& f) { f.attributes.resize(count, {std::string(200'000, 'x')}); });
    };
    CHECK(withAttributes(10) == "");
    CHECK(withAttributes(1000) == "invalid-fragment");

    Type vast = Type::scalar(Scalar::Float);
    for (int i = 0; i < 14; ++i) vast = Type::structure("Pair", {{"a", vast}, {"b", vast}});
    const auto withVariables = [&](size_t count) {
        return refusalWith(holder, [&](Fragment& f) {
            f.variables.resize(count, {.name = Name("x"), .kind = VariableKind::Static, .type = vast});
        });
    };
    CHECK(withVariables(10) == "");
    CHECK(withVariables(1000) == "invalid-fragment");
}

TEST_CASE("a fragment is not taken for another shader whose key it was given") {
    std::vector<FragmentFile> files = Compiled().files;
    REQUIRE(files.at(1).name == "Light.spv");
    Fragment light = test::valueOf(readFragment(files[1].words));
    light.classes[kOwnClass].name = Name("Impostor");
    files[1].words = writeFragment(light);
    const test::TemporaryFolder folder;
    save(files, folder);
    const auto loaded = test::valueOf(loadFragments(folder.path()));
    CHECK(ShaderMixer(*loaded).link("Lamp<3, Sky.Map>").diagnostics.at(0).code == "missing-fragment");
}

TEST_CASE("two shaders that were given one key are not taken for one") {
    std::vector<FragmentFile> files;
    std::vector<ShaderRef> chain;
    for (const char* name : {"Top", "Middle", "Bottom"}) chain.push_back(ShaderRef::make(Name(name), {}, {}));
    chain[1].arguments.push_back({Name("1")});
    chain[1].compileKey = chain[2].compileKey;
    for (size_t i = 0; i < chain.size(); ++i) {
        Fragment fragment;
        fragment.classes.assign(chain.begin() + i, chain.end());
        fragment.generics.resize(chain[i].arguments.size());
        if (fragment.classes.size() > 1) fragment.bases.push_back(1);
        files.push_back({chain[i].name.text + ".spv", writeFragment(fragment)});
    }
    const test::TemporaryFolder folder;
    save(files, folder);
    const auto loaded = test::valueOf(loadFragments(folder.path()));
    CHECK(ShaderMixer(*loaded).link("Top").diagnostics.at(0).code == "name-clash");
}

/// Gives each link the fragments that are set.
class Swappable final : public FragmentSource {
public:
    std::shared_ptr<const FragmentSnapshot> snapshot() const override { return current->snapshot(); }

    const FragmentSource* current = nullptr;
};

std::string outcomeOf(const Result<Program>& linked) {
    if (!linked) return toText(linked.diagnostics);
    return std::string(reinterpret_cast<const char*>(linked->words().data()), linked->words().size_bytes()) +
           encodeReflection(linked->reflection());
}

TEST_CASE("whatever a value of the tables becomes, a link does not depend on the link before it") {
    const Compiled compiled;
    const Words& good = compiled.largest();
    Words numbers;                  // The ids of small constants.
    std::vector<size_t> positions;  // Of the tables' operands.
    for (size_t at = 5; (good[at] & spv::OpCodeMask) != spv::OpFunction; at += good[at] >> spv::WordCountShift) {
        const uint32_t opcode = good[at] & spv::OpCodeMask;
        if (opcode == spv::OpConstant && (good[at + 3] < 12 || good[at + 3] == kNone)) numbers.push_back(good[at + 2]);
        for (size_t i = 5; opcode == spv::OpExtInst && i < good[at] >> spv::WordCountShift; ++i)
            positions.push_back(at + i);
    }

    // Each mixer reuses its memory, and the other link leaves other words there.
    Swappable source;
    const std::array<ShaderMixer, 2> mixers{ShaderMixer(source), ShaderMixer(source)};
    const std::array earlier{scene().append("lights", "Light"),
                             Composition("Scene").append("lights", "Lamp<3, Secret>")};
    size_t accepted = 0;
    for (size_t i = 0; i < positions.size(); i += 7) {
        Words forged = good;
        forged[positions[i]] = numbers[i % numbers.size()];
        forged = withRightChecksum(forged);
        PackWriter writer;
        for (const FragmentFile& file : compiled.files) {
            const Words& words = &file.words == &good ? forged : file.words;
            writer.addFragment({file.name, {reinterpret_cast<const char*>(words.data()), words.size() * 4}});
        }
        const auto loaded = loadFragments(*Pack::fromBytes(*writer.finish()));
        if (!loaded) continue;
        ++accepted;
        std::array<std::string, 2> outcomes;
        for (size_t side = 0; side < 2; ++side) {
            source.current = &compiled.library;
            REQUIRE(mixers[side].link(earlier[side]).value.has_value());
            source.current = loaded->get();
            outcomes[side] = outcomeOf(mixers[side].link(scene()));
        }
        CAPTURE(i);
        REQUIRE((outcomes[0] == outcomes[1]));
    }
    CHECK(accepted > 50);
}

}  // namespace
}  // namespace spvmix::ir::stored
