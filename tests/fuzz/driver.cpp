// libFuzzer's entry points. libFuzzer leaves arguments that start with two dashes to us:
//   --target=NAME    The target to run. Without it, the names are listed.
//   --prepare=DIR    Only writes the target's seeds to DIR/corpus, and DIR/dictionary.
//   --broken=DIR     A broken promise is saved there, once for each kind, and the run goes on. Otherwise it aborts.
#include <fmt/core.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <unordered_set>

#include "support/hash.h"
#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/target.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t limit);

namespace {

using namespace spvmix::fuzz;
namespace fs = std::filesystem;

const Target* target = nullptr;
fs::path brokenFolder;

// libFuzzer's corpus fills with inputs that are refused in new ways, so half of the changes start from one of these.
constexpr size_t kMaxAccepted = 20'000;
Inputs accepted;

// The near copies of a slow input are slow too, and would soon take all the time. So no change starts from one.
constexpr std::clock_t kSlow = CLOCKS_PER_SEC / 2;
std::unordered_set<spvmix::ir::Hash> slowInputs;

void save(const fs::path& path, std::string_view bytes) {
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
}

std::string hashName(std::string_view bytes) {
    return fmt::format("{:016x}", spvmix::ir::hashBytes(bytes));
}

void prepare(const fs::path& folder) {
    for (const std::string& seed : target->seeds()) save(folder / "corpus" / hashName(seed), seed);
    std::string dictionary;
    for (const Inputs& family : wordFamilies()) {
        for (const std::string& word : family) {
            dictionary += '"';
            for (const unsigned char letter : word) dictionary += fmt::format("\\x{:02x}", letter);
            dictionary += "\"\n";
        }
    }
    save(folder / "dictionary", dictionary);
}

void keepIfSmallest(const BrokenPromise& broken, std::string_view input) {
    const fs::path path = brokenFolder / ("promise-" + hashName(broken.kind()));
    if (!fs::exists(path) || input.size() < fs::file_size(path)) save(path, input);
}

std::string_view viewOf(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const auto option = [&](std::string_view prefix) {
        for (const std::string_view argument : std::span(*arguments, *count)) {
            if (argument.starts_with(prefix)) return argument.substr(prefix.size());
        }
        return std::string_view();
    };
    target = findTarget(option("--target="));
    if (!target) {
        for (const Target& each : allTargets()) fmt::print("{}\n", each.name);
        std::exit(option("--target=").empty() ? 0 : 2);
    }
    if (const std::string_view folder = option("--prepare="); !folder.empty()) {
        prepare(folder);
        std::exit(0);
    }
    brokenFolder = option("--broken=");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    try {
        const std::clock_t start = std::clock();
        const bool isAccepted = target->run(viewOf(data, size));
        if (std::clock() - start > kSlow) {
            slowInputs.insert(spvmix::ir::hashBytes(viewOf(data, size)));
        } else if (isAccepted && accepted.size() < kMaxAccepted) {
            accepted.emplace_back(viewOf(data, size));
        }
    } catch (const BrokenPromise& broken) {
        if (brokenFolder.empty()) {
            fmt::print(stderr, "broken promise: {}\n", broken.what());
            std::abort();
        }
        keepIfSmallest(broken, viewOf(data, size));
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t limit, unsigned seed) {
    Random random(seed);
    const bool isSlow = slowInputs.contains(spvmix::ir::hashBytes(viewOf(data, size)));
    // libFuzzer's own changes rarely give something that is accepted, but they are what tests the refusals.
    if (!isSlow && random() % 4 == 0) return LLVMFuzzerMutate(data, size, limit);
    const bool startsAccepted = !accepted.empty() && (isSlow || random() % 3 != 0);
    // Favours the early ones, which are the corpus, over the many near copies that follow.
    std::string input(startsAccepted ? accepted[random() % (1 + random() % accepted.size())] : viewOf(data, size));
    target->mutate(input, random);
    return input.copy(reinterpret_cast<char*>(data), limit);
}
