// Version 1 stores neither a shader's kind nor its entry points. They follow from names, here and nowhere else.
#include <algorithm>
#include <array>
#include <utility>

#include "ir/storage/v1/fragment_schema.h"
#include "ir/storage/v1/numbers.h"
#include "ir/storage/v1/v1.h"

namespace spvmix::ir::v1 {
namespace {

class TableReader : public storage::ValueReader<TableReader> {
public:
    using ValueReader::ValueReader;

    template <class... Values>
    void operator()(Values&... values) {
        (read(values), ...);
    }

    void chargeForWalk() { in_.chargeForWalk(); }

    template <class T>
    void readOwn(T& value) {
        if constexpr (std::is_enum_v<T>) {
            constexpr auto kValues = valuesOf(T{});
            value = kValues[in_.number(kValues.size() - 1)];
        } else {
            transfer(*this, value);
        }
    }

    /// Its number among the types so far; or, at its first mention, none and then its description.
    void readOwn(Type& type) {
        uint32_t number = in_.number();
        if (number == kNone) {
            const storage::TableInput::TypeSize siblings = in_.beginType();
            number = in_.endType(readDescription(), siblings);
        }
        type = in_.typeAt(number);
    }

    void readOwn(Features& features) {
        const auto bits = take<uint64_t>();
        in_.require(bits >> kCapabilities.size() == 0);
        for (size_t i = 0; i < kCapabilities.size(); ++i) {
            if ((bits >> i & 1) != 0) features.add(kCapabilities[i]);
        }
    }
};

bool endsInAnyCase(std::string_view text, std::string_view lowerCase) {
    return text.size() >= lowerCase.size() &&
           std::equal(lowerCase.rbegin(), lowerCase.rend(), text.rbegin(), [](char wanted, char found) {
               return wanted == (found >= 'A' && found <= 'Z' ? found + 32 : found);
           });
}

ShaderKind kindOf(const Fragment& fragment) {
    const std::string_view name = fragment.self().name.text;
    if (endsInAnyCase(name, ".hlsl") || endsInAnyCase(name, ".hlsli")) return ShaderKind::PlainHlsl;
    if (!fragment.files.empty() && endsInAnyCase(fragment.files[0].path, ".sksl")) return ShaderKind::Sksl;
    if (name == "__Pass") return ShaderKind::Pass;
    if (name.find('@') == std::string_view::npos) return ShaderKind::Mixin;
    return name.ends_with(".vertex") || name.ends_with(".fragment") ? ShaderKind::BlockCaller : ShaderKind::Block;
}

void findEntryPoints(Fragment& fragment) {
    using Spelling = std::pair<std::string_view, Stage>;
    constexpr std::array<Spelling, 6> kMethods{{{"VSMain", Stage::Vertex},
                                                {"HSMain", Stage::TessControl},
                                                {"DSMain", Stage::TessEval},
                                                {"GSMain", Stage::Geometry},
                                                {"PSMain", Stage::Fragment},
                                                {"CSMain", Stage::Compute}}};
    constexpr std::array<Spelling, 3> kAdapterPrefixes{
        {{"vs.", Stage::Vertex}, {"ps.", Stage::Fragment}, {"cs.", Stage::Compute}}};

    for (uint32_t i = 0; i < fragment.methodDetails.size(); ++i) {
        const std::string& name = fragment.methodDetails[i].name.text;
        if (fragment.kind == ShaderKind::PlainHlsl) {
            for (const auto& [prefix, stage] : kAdapterPrefixes) {
                if (name.starts_with(prefix)) fragment.entryPoints.push_back({stage, i, name.substr(prefix.size())});
            }
        } else {
            for (const auto& [method, stage] : kMethods) {
                if (name == method) fragment.entryPoints.push_back({stage, i, name});
            }
        }
    }
}

}  // namespace

void readTables(storage::TableInput& input, Fragment& fragment, std::vector<storage::Placement>& placements) {
    TableReader reader(input);
    reader(fragment, placements);
    if (!input.require(!fragment.classes.empty())) return;
    fragment.kind = kindOf(fragment);
    findEntryPoints(fragment);
}

}  // namespace spvmix::ir::v1
