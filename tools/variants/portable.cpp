#include "tools/variants/portable.h"

#include <fmt/core.h>

#include <cstring>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

#include "ir/storage/fragment_file/fragment_file.h"
#include "support/os/files.h"

namespace spvmix::tools {
namespace {

constexpr size_t kHeaderWords = 5;

void dropFolder(std::string& path) {
    path = std::string(fileNameOf(path));
}

void appendString(uint32_t id, std::string_view text, std::vector<uint32_t>& words) {
    const auto textWords = static_cast<uint32_t>(text.size() / 4 + 1);
    words.insert(words.end(), {(textWords + 2) << spv::WordCountShift | spv::OpString, id});
    words.resize(words.size() + textWords);
    std::memcpy(&words[words.size() - textWords], text.data(), text.size());
}

}  // namespace

Program withoutFolders(const Program& program) {
    const std::span<const uint32_t> words = program.words();
    std::set<uint32_t> files;
    for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const uint32_t opcode = words[at] & spv::OpCodeMask;
        if (opcode == spv::OpLine) files.insert(words[at + 1]);
        if (opcode == spv::OpSource && words[at] >> spv::WordCountShift > 3) files.insert(words[at + 3]);
    }

    // The reflection still points into the original.
    auto storage = std::make_shared<std::pair<Program, std::vector<uint32_t>>>(program, std::vector<uint32_t>());
    std::vector<uint32_t>& copy = storage->second;
    copy.assign(words.begin(), words.begin() + kHeaderWords);
    for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const std::span<const uint32_t> instruction = words.subspan(at, words[at] >> spv::WordCountShift);
        if ((instruction[0] & spv::OpCodeMask) == spv::OpString && files.contains(instruction[1])) {
            appendString(instruction[1], fileNameOf(reinterpret_cast<const char*>(&instruction[2])), copy);
        } else {
            copy.insert(copy.end(), instruction.begin(), instruction.end());
        }
    }
    return {copy, program.reflection(), storage};
}

FragmentFile withoutFolders(const FragmentFile& file) {
    Result<ir::Fragment> fragment = ir::readFragment(file.words);
    if (!fragment) throw std::logic_error("fragment '" + file.name + "' cannot be read back");
    for (ir::SourceFile& source : fragment->files) dropFolder(source.path);
    for (Diagnostic& warning : fragment->warnings) {
        dropFolder(warning.location.file);
        for (Note& note : warning.notes) dropFolder(note.location.file);
    }
    std::vector<uint32_t> words = ir::writeFragment(*fragment);
    const ir::Hash hash = ir::hashBytes({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
    return {fmt::format("{}-{:016x}.spv", fragment->self().name.text, hash), std::move(words)};
}

}  // namespace spvmix::tools
