// Fragment files, one after another, with their checksums made right. The first is linked against the rest.
// Instructions are trusted (docs/fragments.md), so the module need not be valid, but reading and linking must be safe.
#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>

#include <algorithm>
#include <cstring>

#include "ir/fragment_file/format.h"
#include "ir/fragment_file/fragment_file.h"
#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"

namespace spvmix::fuzz {
namespace {

constexpr std::string_view kSpirvMagic = "\x03\x02\x23\x07";
constexpr size_t kLargestFragmentSeed = 24 << 10;

std::string_view bytesOf(std::span<const uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

std::vector<uint32_t> withRightChecksum(std::string_view file) {
    using namespace ir::fragment_file;
    std::vector<uint32_t> words(file.size() / 4);
    file.copy(reinterpret_cast<char*>(words.data()), words.size() * 4);
    const size_t position = (std::min(file.find(kChecksumPrefix), file.size()) + kChecksumPrefix.size()) / 4;
    if (position + kChecksumWords <= words.size())
        std::memcpy(&words[position], checksumOf(words, position).data(), 4 * kChecksumWords);
    return words;
}

bool runFragments(std::string_view input) {
    PackWriter writer;
    Composition root;
    for (size_t count = 0; !input.empty(); ++count) {
        const std::string_view file = input.substr(0, input.find(kSpirvMagic, 1));
        input.remove_prefix(file.size());
        const std::vector<uint32_t> words = withRightChecksum(file);
        writer.addFragment({std::to_string(count), bytesOf(words)});
        if (count > 0) continue;
        const Result<ir::Fragment> first = ir::readFragment(words);
        if (!isAccepted(first)) return false;
        root.mix(first->self().name.text);
    }
    const Result<std::unique_ptr<FragmentSource>> source = loadFragments(*Pack::fromBytes(*writer.finish()));
    if (!isAccepted(source)) return false;
    const ShaderMixer mixer(**source);
    const Result<Program> linked = mixer.link(root, {.supplyVertexStage = true});
    if (!isAccepted(linked)) return false;
    promise(toJson(linked->reflection()).starts_with('{'), "a reflection can be printed");
    isAccepted(mixer.explain(root));
    return true;
}

Inputs fragmentSeeds() {
    Inputs seeds;
    for (const std::string& text : textsWith({"PSMain", "CSMain"})) {
        ShaderLibrary library(confinedOptions());
        library.setSource("Fuzz.sdsl", text);
        for (const std::string& name : namesAfter("shader ", text)) {
            const FragmentRecorder recorder(library);
            if (!ShaderMixer(recorder).link(name, {.supplyVertexStage = true})) continue;
            std::string seed;
            for (const FragmentFile& file : recorder.files()) {
                const bool isRoot = ir::readFragment(file.words)->self().name.text == name;
                seed.insert(isRoot ? 0 : seed.size(), bytesOf(file.words));
            }
            if (seed.size() <= kLargestFragmentSeed) seeds.push_back(std::move(seed));
        }
    }
    return seeds;
}

}  // namespace

const Target kFragments = {"fragments", runFragments, fragmentSeeds, mutateNumbers};

}  // namespace spvmix::fuzz
