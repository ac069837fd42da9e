#include "ir/storage/v1/numbers.h"
#include "ir/storage/v1/reflection_schema.h"
#include "ir/storage/v1/v1.h"

namespace spvmix::ir::v1 {
namespace {

class ReflectionReader : public storage::ByteReader<ReflectionReader> {
public:
    using ByteReader::ByteReader;

    void operator()(auto&... values) { (get(values), ...); }

    template <class Value>
    void getOwn(Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            constexpr auto kValues = valuesOf(Value{});
            const auto stored = number<uint8_t>();
            isSound_ &= stored < kValues.size();
            if (isSound_) value = kValues[stored];
        } else {
            reflection::transfer(*this, value);
        }
    }
};

}  // namespace

bool readReflection(std::string_view bytes, Arena& arena, storage::StoredReflection& stored) {
    ReflectionReader reader(bytes, arena);
    reader(stored);
    return reader.hasReadAll();
}

}  // namespace spvmix::ir::v1
