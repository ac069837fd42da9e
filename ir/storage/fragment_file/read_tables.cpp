#include <algorithm>

#include "ir/storage/encoding/enumerations.h"
#include "ir/storage/fragment_file/schema.h"
#include "ir/storage/fragment_file/table_archives.h"

namespace spvmix::ir::fragment_file {
namespace {

class TableReader : public storage::ValueReader<TableReader> {
public:
    using ValueReader::ValueReader;

    /// Returns what `readTables` does.
    std::string run(Fragment& fragment, std::vector<Placement>& placements) {
        const auto listed = take<std::vector<std::string>>();
        for (uint32_t left = in_.count(); left > 0 && in_.isSound(); --left) readTypeRecord();
        read(fragment);
        read(placements);
        if (hasUnknownNumber_) return storage::needsNewerReader("fragment", "");
        const std::string* unknown = in_.isSound() ? known_.findUnknown<std::string>(listed) : nullptr;
        return unknown ? storage::needsNewerReader("fragment", *unknown) : "";
    }

    /// A field that the record ends before keeps its default.
    template <class... Values>
    void operator()(Values&... values) {
        ((in_.isAtEnd() ? void() : read(values)), ...);
    }

    template <class T>
    void required(std::string_view name, T& field) {
        known_.add(name);
        (*this)(field);
    }

    void begin(Record /*record*/) {}
    void chargeForWalk() { in_.chargeForWalk(); }

    template <class T>
    void readOwn(T& value) {
        if constexpr (std::is_enum_v<T>) {
            const uint32_t number = in_.number();
            if (requireKnown(number <= static_cast<uint32_t>(storage::lastOf(value)))) value = static_cast<T>(number);
        } else if constexpr (FixedSize<T>) {
            transfer(*this, value);
        } else {
            const size_t outerEnd = in_.enterRecord();
            transfer(*this, value);
            in_.leaveRecord(outerEnd);
        }
    }

    void readOwn(Type& type) { type = in_.typeAt(in_.number()); }

    /// A list of SPIR-V's numbers.
    void readOwn(Features& features) {
        for (const uint32_t number : take<std::vector<uint32_t>>()) {
            const auto* found = std::find_if(kFeatures.begin(), kFeatures.end(), [&](const Feature& feature) {
                return static_cast<uint32_t>(feature.capability) == number;
            });
            if (requireKnown(found != kFeatures.end())) features.add(found->capability);
        }
    }

private:
    bool requireKnown(bool isKnown) {
        hasUnknownNumber_ |= !isKnown;
        return in_.require(isKnown);
    }

    void readTypeRecord() {
        const size_t outerEnd = in_.enterRecord();
        const storage::TableInput::TypeSize siblings = in_.beginType();
        in_.endType(readDescription(), siblings);
        in_.leaveRecord(outerEnd);
    }

    storage::RequiredFields known_;
    bool hasUnknownNumber_ = false;
};

}  // namespace

std::string readTables(storage::TableInput& input, Fragment& fragment, std::vector<Placement>& placements) {
    return TableReader(input).run(fragment, placements);
}

}  // namespace spvmix::ir::fragment_file
