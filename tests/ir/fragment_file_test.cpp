// Fragments as files: valid SPIR-V, lossless, and checked when read.
#include <doctest/doctest.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/shader_library.h>
#include <spvmix/validate.h>

#include <algorithm>
#include <cstring>

#include "ir/spirv/module_writer.h"
#include "ir/storage/fragment_file/format.h"
#include "ir/storage/fragment_file/fragment_file.h"
#include "tests/ir/fragment_files.h"

namespace spvmix::ir::stored {
namespace {

constexpr std::array<uint32_t, 1> kConstantHeader{4U << spv::WordCountShift | spv::OpConstant};

TEST_CASE("fragment files are valid SPIR-V, and link to the same bytes as their source") {
    for (const bool debugInfo : {false, true}) {
        const Compiled compiled({scene()}, debugInfo);
        CHECK(compiled.files.size() == 3);
        for (const FragmentFile& file : compiled.files) {
            CHECK(toText(validate(file.words, ModuleKind::Fragment)) == "");
            CHECK(writeFragment(test::valueOf(readFragment(file.words))) == file.words);
        }
        const std::string text = disassemble(compiled.largest());
        CHECK(text.find("LinkageAttributes \"Scene.PSMain\" Export") != std::string::npos);
        CHECK(text.find("LinkageAttributes \"Scene.Log\" Import") != std::string::npos);

        const auto loaded = test::valueOf(loadFragments(compiled.folder.path()));
        for (const Composition& composition : {scene(), scene("Lamp<1 + 2, Other.Key>")}) {
            CHECK(wordsOf(*loaded, composition) == wordsOf(compiled.library, composition));
            CHECK(toJson(ShaderMixer(*loaded).link(composition)->reflection()) ==
                  toJson(ShaderMixer(compiled.library).link(composition)->reflection()));
        }
    }
}

TEST_CASE("a method that cannot be used is refused from a file as it is from source") {
    ShaderLibrary library;
    library.setSource("Parts.sdsl", R"(
shader Parts { float Half(float x) { if (x > 0) return x / 2; } void PSMain() {} }
shader User : Parts { override void PSMain() { Half(1); } })");
    const FragmentRecorder recorder(library);
    const Diagnostics fromSource = ShaderMixer(recorder).link("User").diagnostics;
    const test::TemporaryFolder folder;
    save(recorder.files(), folder);

    const auto loaded = test::valueOf(loadFragments(folder.path()));
    CHECK(ShaderMixer(*loaded).link("Parts").value.has_value());
    const Diagnostics fromFiles = ShaderMixer(*loaded).link("User").diagnostics;
    REQUIRE(hasErrors(fromFiles));
    CHECK(fromFiles.back().code == "missing-return");
    CHECK(fromFiles.back().message == fromSource.back().message);
    CHECK(fromFiles.back().location.line == 2);
}

TEST_CASE("a folder serves the variant that saw the same macros, and names what it lacks") {
    const Compiled compiled({scene(), scene().define("COUNT", "5")});
    const auto loaded = test::valueOf(loadFragments(compiled.folder.path()));
    const Composition larger = scene().define("COUNT", "5").define("UNREAD");
    CHECK(wordsOf(*loaded, larger) == wordsOf(compiled.library, larger));
    CHECK(wordsOf(*loaded, scene()) == wordsOf(compiled.library, scene()));
    CHECK(wordsOf(*loaded, larger) != wordsOf(*loaded, scene()));

    const auto messageFor = [&](const Composition& composition) {
        return ShaderMixer(*loaded).link(composition).diagnostics.at(0).message;
    };
    CHECK(messageFor(scene("Lamp<4.0, K>")).ends_with("has no fragment of 'Lamp<4, K>'"));
    CHECK(messageFor(scene("Lihgt")).ends_with("did you mean 'Light'?"));
    CHECK(messageFor(scene().define("COUNT", "6")).ends_with("'Scene' that was compiled with these macros and bases"));
}

TEST_CASE("a fragment is chosen by its base's interface, even if it reads no macro itself") {
    ShaderLibrary library;
    library.setSource("Sized.sdsl", "shader Sized { static const float Size = SIZE; }");
    library.setSource("User.sdsl",
                      "shader User : Sized { stream float4 C : SV_Target; void PSMain() { streams.C = Size; } }");
    const std::array variants{Composition("User").define("SIZE", "2"), Composition("User").define("SIZE", "3")};
    const FragmentRecorder recorder(library);
    CHECK(wordsOf(recorder, variants[0]) != wordsOf(recorder, variants[1]));

    const test::TemporaryFolder folder;
    save(recorder.files(), folder);
    const auto loaded = test::valueOf(loadFragments(folder.path()));
    for (const Composition& variant : variants) CHECK(wordsOf(*loaded, variant) == wordsOf(library, variant));
}

TEST_CASE("texts that no OpString can hold survive") {
    Fragment fragment;
    fragment.classes.push_back(ShaderRef::make(Name("Long"), {}, {}));
    fragment.macros = {{"ZERO", std::string("a\0\0b", 4)}, {"LONG", std::string(600000, 'x')}};
    const Words words = writeFragment(fragment);
    CHECK(toText(validate(words, ModuleKind::Fragment)) == "");
    const Fragment read = test::valueOf(readFragment(words));
    CHECK(read.macros[0].value == fragment.macros[0].value);
    CHECK(read.macros[1].value == fragment.macros[1].value);
}

TEST_CASE("a damaged, cut-off or newer file is refused by name") {
    const Compiled compiled;
    const Words& good = compiled.largest();
    for (size_t at = 0; at < good.size(); at += 13) {
        Words damaged = good;
        damaged[at] ^= 1U << at % 32;
        CHECK(refusalOf(damaged) != "");
        CHECK(refusalOf({good.begin(), good.begin() + at}) == "invalid-fragment");
    }
    Words newer = good;
    ++newer[positionOf(good, fragment_file::kSetPrefix) + fragment_file::kSetPrefix.size() / 4];
    CHECK(refusalOf(newer) == "fragment-version");
    CHECK(refusalOf(wordsOf(compiled.library, scene())) == "invalid-fragment");

    const std::string path = compiled.folder.write("Broken.spv", "junk");
    CHECK(loadFragments(compiled.folder.path()).diagnostics.at(0).location.file == path);
    CHECK(loadFragments(path + ".absent").diagnostics.at(0).code == "unreadable-fragments");
}

TEST_CASE("a field of a newer spvmix is skipped, unless the file lists it as required") {
    Fragment fragment = test::valueOf(readFragment(Compiled().largest()));
    const Words good = writeFragment(fragment);

    // The last instruction of the tables is one record. It gets another value, and a new constant for its length.
    size_t last = 0;
    for (size_t at = 5; (good[at] & spv::OpCodeMask) != spv::OpFunction; at += good[at] >> spv::WordCountShift)
        last = at;
    const uint32_t length = good[last] >> spv::WordCountShift;
    REQUIRE(good[last + 4] == static_cast<uint32_t>(fragment_file::Record::Placement));
    const auto constant =
        std::find_end(good.begin(), good.begin() + last, kConstantHeader.begin(), kConstantHeader.end());
    Words longer = good;
    const uint32_t id = longer[3]++;
    longer[last] += 1U << spv::WordCountShift;
    longer[last + 5] = id;
    longer.insert(longer.begin() + last + length, id);
    longer.insert(longer.begin() + last, {kConstantHeader[0], constant[1], id, length - 5});
    CHECK(writeFragment(test::valueOf(readFragment(withRightChecksum(longer)))) == good);

    fragment.blocks[0].requested.namesSetZero = true;
    Words newer = writeFragment(fragment);
    CHECK(test::valueOf(readFragment(newer)).blocks[0].requested.namesSetZero);
    std::memcpy(&newer[positionOf(newer, "set-zero")], "set-nine", 8);
    const Diagnostic error = readFragment(withRightChecksum(newer)).diagnostics.at(0);
    CHECK(error.code == "fragment-version");
    CHECK(error.message.ends_with("needs its feature 'set-nine'"));
}

TEST_CASE("a chain of bases may be as long as in source, and no longer") {
    const test::TemporaryFolder folder;
    std::vector<FragmentFile> files;
    for (int i = 0; i <= 513; ++i) {
        Fragment link;
        link.classes.push_back(ShaderRef::make(Name("S" + std::to_string(i)), {}, {}));
        if (i > 0) {
            link.classes.push_back(ShaderRef::make(Name("S" + std::to_string(i - 1)), {}, {}));
            link.bases.push_back(1);
        }
        files.push_back({std::to_string(i) + ".spv", writeFragment(link)});
    }
    save(files, folder);
    const auto loaded = test::valueOf(loadFragments(folder.path()));
    CHECK(ShaderMixer(*loaded).stagesOf("S512").value.has_value());
    CHECK(ShaderMixer(*loaded).stagesOf("S513").diagnostics.at(0).code == "missing-fragment");
}

TEST_CASE("what a folder remembers of macro sets is let go") {
    const Compiled compiled;
    const auto loaded = test::valueOf(loadFragments(compiled.folder.path()));
    const ShaderMixer mixer(*loaded);
    const std::weak_ptr<const FragmentSnapshot> first = loaded->snapshot();
    for (int i = 0; i < 10'000 && !first.expired(); ++i)
        REQUIRE(mixer.stagesOf(scene().define("SEED", std::to_string(i))).value.has_value());
    CHECK(first.expired());
    CHECK(wordsOf(*loaded, scene()) == wordsOf(compiled.library, scene()));
}

TEST_CASE("an index out of range, or to the wrong kind of thing, is refused even under a right checksum") {
    const Compiled compiled;
    const Fragment good = test::valueOf(readFragment(compiled.largest()));
    const auto refusalAfter = [&](auto change) { return refusalWith(good, change); };
    CHECK(refusalAfter([](Fragment&) {}) == "");
    CHECK(refusalAfter([](Fragment& f) { f.bases.push_back(99); }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { f.methods[0].function = 99; }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { f.blocks[0].variables.count = kNone; }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { f.functions.back().regions[0].uses.count = 999; }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { uniformOf(f).kind = VariableKind::Resource; }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { uniformOf(f).layout.alignment = 0; }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { uniformOf(f).layout.type = {}; }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { uniformOf(f).initialiser = 0; }) == "invalid-fragment");
    CHECK(refusalAfter([](Fragment& f) { f.variables[0].counter = f.blocks[0].variables.first; }) ==
          "invalid-fragment");
    const auto bindSlotTypeAtLink = [](Fragment& f) {
        f.classes[f.slots[0].type].arguments.emplace_back();
        f.classes[f.slots[0].type].linkArguments.push_back(0);
    };
    CHECK(refusalAfter(bindSlotTypeAtLink) == "invalid-fragment");
    const auto callEveryVariable = [](Fragment& f) {
        for (Function& function : f.functions)
            for (Use& use : function.uses)
                if (use.access == Access::Mention) use.access = Access::Call;
    };
    CHECK(refusalAfter(callEveryVariable) == "invalid-fragment");

    // Whatever else a word becomes, reading must end in an answer.
    const size_t checksum = positionOf(compiled.largest(), fragment_file::kChecksumPrefix) + 2;
    size_t refusals = 0;
    for (size_t at = checksum + fragment_file::kChecksumWords; at < compiled.largest().size(); at += 11) {
        Words changed = compiled.largest();
        changed[at] += 1 + at % 3;
        refusals += refusalOf(withRightChecksum(changed)).empty() ? 0 : 1;
    }
    CHECK(refusals > 0);
}

TEST_CASE("a stored warning or fault must say something, and a warning cannot be an error") {
    const Fragment good = test::valueOf(readFragment(Compiled().largest()));
    const auto withWarning = [&](const Diagnostic& warning) {
        return refusalWith(good, [&](Fragment& f) { f.warnings.push_back(warning); });
    };
    const auto withFault = [&](const DeferredError& fault) {
        return refusalWith(good, [&](Fragment& f) { f.functions[0].faults.push_back(fault); });
    };
    CHECK(withWarning({Severity::Warning, "code", "message"}) == "");
    CHECK(withWarning({Severity::Warning, "", "message"}) == "invalid-fragment");
    CHECK(withWarning({Severity::Warning, "code", ""}) == "invalid-fragment");
    CHECK(withWarning({Severity::Error, "code", "message"}) == "invalid-fragment");
    CHECK(withFault({"code", "message"}) == "");
    CHECK(withFault({"", "message"}) == "invalid-fragment");
    CHECK(withFault({"code", ""}) == "invalid-fragment");
}

TEST_CASE("a type that no source can declare is refused") {
    const auto withVariable = [](const Type& type, VariableKind kind = VariableKind::Static) {
        return refusalWith({}, [&](Fragment& f) {
            f.classes.push_back(ShaderRef::make(Name("Holder"), {}, {}));
            f.variables.push_back({.name = Name("x"), .kind = kind, .type = type});
        });
    };
    const auto doubled = [](Type type, int times) {
        while (times-- > 0) type = Type::structure("Pair", {{"a", type}, {"b", type}});
        return type;
    };
    const Type number = Type::scalar(Scalar::Float);
    const Type texture = Type::resource({.shape = TextureShape::Plane}, number);
    CHECK(withVariable(doubled(number, 10)) == "");
    CHECK(withVariable(Type::array(Type::array(number, 16), 65'000)) == "");
    CHECK(withVariable(Type::array(texture, 2), VariableKind::Resource) == "");
    for (const Type& type : {doubled(number, 60), doubled(Type::structure("Empty", {}), 60), Type::array(number, 0),
                             Type::array(number, 70'000), Type::array(Type::array(number, 60'000), 60'000),
                             doubled(texture, 1), Type::streams(StreamsKind::Input), Type::array({}, 2)}) {
        INFO(type.text());
        CHECK(withVariable(type) == "invalid-fragment");
    }
    CHECK(withVariable(Type::array(Type::array(texture, 2), 2), VariableKind::Resource) == "invalid-fragment");
}

TEST_CASE("a plain HLSL file's fragment must keep the rules of one") {
    ShaderLibrary library;
    library.setSource("Flat.hlsl", "float Gain; float4 MainPS(float4 c : COLOR) : SV_Target { return c * Gain; }");
    const FragmentRecorder recorder(library);
    wordsOf(recorder, test::valueOf(library.load("Flat.hlsl")));
    const Fragment good = test::valueOf(readFragment(recorder.files().at(0).words));
    CHECK(refusalWith(good, [](Fragment& f) { uniformOf(f).block = kNone; }) == "invalid-fragment");
    CHECK(refusalWith(good, [](Fragment& f) { f.variables[f.index.semanticStreams.at(0)].name = Name("c"); }) ==
          "invalid-fragment");
}

TEST_CASE("fragments that disagree on a shader's link-time parameters are not linked") {
    ShaderLibrary library;
    library.setSource("Keys.sdsl", R"(
shader Keyed<LinkType Key> { [Link(Key)] float Gain; float Get() { return Gain; } }
shader Derived : Keyed<A> { stream float4 C : SV_Target; void PSMain() { streams.C = Get(); } })");
    const FragmentRecorder recorder(library);
    wordsOf(recorder, "Derived");
    std::vector<FragmentFile> files = recorder.files();
    Fragment derived = test::valueOf(readFragment(files.at(0).words));
    derived.classes[derived.bases.at(0)].linkArguments.clear();
    files[0].words = writeFragment(derived);

    const test::TemporaryFolder folder;
    save(files, folder);
    const auto loaded = test::valueOf(loadFragments(folder.path()));
    CHECK(ShaderMixer(*loaded).link("Derived").diagnostics.at(0).code == "missing-fragment");
}

TEST_CASE("a long source text is split even if it is not UTF-8") {
    Arena arena;
    ModuleWriter writer(arena);
    writer.sourceFile({"Junk.sdsl", std::string(300'000, '\x80')});
    const auto bytes = std::as_bytes(writer.sources.span());
    CHECK(std::count(bytes.begin(), bytes.end(), std::byte{0x80}) >= 300'000);
}

}  // namespace
}  // namespace spvmix::ir::stored
