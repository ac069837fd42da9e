// A pack with its checksum made right, or an NVRHI blob, and everything that can be read from it.
#include <spvmix/pack.h>

#include <cstring>

#include "ir/storage/pack/format.h"
#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"
#include "tools/variants/build_record.h"

namespace spvmix::fuzz {
namespace {

Result<Pack> openRepaired(std::string bytes) {
    using ir::pack::Header;
    if (bytes.size() >= sizeof(Header)) {
        const ir::Hash checksum = ir::pack::checksumOf(bytes);
        std::memcpy(bytes.data() + offsetof(Header, checksum), &checksum, sizeof(checksum));
    }
    return Pack::fromBytes(std::move(bytes), "Fuzz.pack");
}

void readContent(const Pack& pack) {
    for (size_t i = 0; i < pack.variantCount(); ++i) {
        const PackVariant variant = pack.variant(i);
        const std::optional<PackVariant> found = pack.findByKey(variant.shader, variant.stage, variant.key);
        promise(!found || found->key == variant.key, "a look-up gives what was asked for");
        const Result<Program> program = decodeProgram(variant.words(), variant.reflection);
        if (isAccepted(program)) checkReflection(program->reflection());

        pack.description(variant.shader);

        PackWriter writer;
        const std::string blob = exportNvrhiBlob(pack, variant.shader, variant.stage);
        promise(importNvrhiBlob(blob, variant.shader, variant.stage, writer).empty(), "an exported blob imports");
    }
    for (const PackItem& record : pack.records()) tools::BuildRecord::parse(record.bytes);
    isAccepted(loadFragments(pack));
}

bool runPack(std::string_view input) {
    std::optional<PackWriter> writer;
    if (input.starts_with("NVSP")) {
        const Diagnostics errors = importNvrhiBlob(input, "Fuzz", Stage::Vertex, writer.emplace());
        checkDiagnostics(errors);
        if (hasErrors(errors)) return false;
    } else {
        const Result<Pack> pack = openRepaired(std::string(input));
        if (!isAccepted(pack)) return false;
        readContent(*pack);
        writer.emplace(pack->target()).merge(*pack);
    }
    const Result<std::string> written = writer->finish();
    if (isAccepted(written)) promise(isAccepted(Pack::fromBytes(*written)), "a pack that was written opens");
    return true;
}

Inputs packSeeds() {
    Inputs seeds;
    for (const std::string& text : textsWith({"cbuffer", "Texture2D", "SamplerState", "StructuredBuffer"})) {
        ShaderLibrary library(confinedOptions());
        library.setSource("Fuzz.sdsl", text);
        for (const std::string& name : namesAfter("shader ", text)) {
            const Result<Program> program = ShaderMixer(library).link(name, {.supplyVertexStage = true});
            if (!program) continue;
            // A pack's reader never looks beyond a module's first word, and fragments have their own target.
            const std::string_view code(reinterpret_cast<const char*>(program->words().data()), 8);
            PackWriter writer;
            writer.add({name, Stage::Vertex, "A=1 B=0", code, encodeReflection(program->reflection())});
            writer.add({name, Stage::Vertex, "", "text", "", "{}"});
            writer.addFragment({"Cut.spv", code});
            writer.addRecord({name, tools::BuildRecord{1, 3, {"search"}, {"Cut.spv"}}.text()});
            seeds.push_back(*writer.finish());
            if (seeds.size() == 1) seeds.push_back(exportNvrhiBlob(*Pack::fromBytes(seeds[0]), name, Stage::Vertex));
        }
    }
    return seeds;
}

}  // namespace

const Target kPacks = {"packs", runPack, packSeeds, mutateNumbers};

}  // namespace spvmix::fuzz
