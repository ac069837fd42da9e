// Looking a variant up in a small pack and in a large one.
#include <benchmark/benchmark.h>
#include <spvmix/pack.h>

#include <random>

namespace spvmix::bench {

namespace {

// Every variant has the same 17 switches, so only the pack's size differs between the two runs.
void setSwitches(std::vector<Composition::Macro>& defines, uint64_t variant) {
    for (size_t bit = 0; bit < defines.size(); ++bit) defines[bit].value[0] = variant >> bit & 1 ? '1' : '0';
}

void timeLookUp(benchmark::State& state) {
    const auto count = static_cast<uint64_t>(state.range(0));
    std::vector<Composition::Macro> defines;
    for (char letter = 'Q'; letter >= 'A'; --letter) defines.push_back({std::string("USE_") + letter, "0"});
    PackWriter writer;
    for (uint64_t variant = 0; variant < count; ++variant) {
        setSwitches(defines, variant);
        writer.add({"Material", Stage::Fragment, variantKey(defines), std::to_string(variant) + std::string(500, ' ')});
    }
    const Result<Pack> pack = Pack::fromBytes(*writer.finish());

    std::mt19937_64 random(1);
    while (state.KeepRunning()) {
        setSwitches(defines, random() % count);
        if (!pack->find("Material", Stage::Fragment, defines)) state.SkipWithError("a variant is missing");
    }
}

// A fixed count, so that each pack is made once. It is enough to reach nearly every variant of the larger.
BENCHMARK(timeLookUp)->Name("pack/look_up")->Arg(1'000)->Arg(100'000)->Iterations(500'000);

}  // namespace

}  // namespace spvmix::bench
