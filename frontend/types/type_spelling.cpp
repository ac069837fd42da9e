#include "frontend/types/type_spelling.h"

#include <fmt/format.h>

#include <charconv>
#include <vector>

#include "frontend/types/builtin_types.h"
#include "frontend/types/conversions.h"

namespace spvmix::frontend {
namespace {

constexpr std::string_view kRowMajorWord = "row_major";

class SpellingReader {
public:
    SpellingReader(std::string_view text, const DeclaredTypes& declared) : rest_(text), declared_(declared) {}

    std::optional<Type> whole() {
        std::optional<Type> found = type(0);
        skipSpaces();
        return rest_.empty() ? found : std::nullopt;
    }

private:
    // These only keep the reading itself small. The checker applies the language's limits to the result.
    static constexpr uint32_t kMaxDepth = 64;
    static constexpr uint32_t kMaxLength = 65'000;

    void skipSpaces() {
        while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    }

    bool take(char mark) {
        skipSpaces();
        if (!rest_.starts_with(mark)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view word() {
        skipSpaces();
        const std::string_view found = rest_.substr(0, rest_.find_first_of(" <>[]{};"));
        rest_.remove_prefix(found.size());
        return found;
    }

    /// A struct's name, which is quoted if it is that of a template's instance.
    std::string_view name() {
        if (!take('\'')) return word();
        const std::string_view found = rest_.substr(0, rest_.find('\''));
        rest_.remove_prefix(found.size());
        return take('\'') ? found : std::string_view();
    }

    std::optional<Type> type(uint32_t depth) {
        if (depth > kMaxDepth) return std::nullopt;
        std::optional<Type> found = element(depth);
        std::vector<uint32_t> counts;
        while (found && take('[')) {
            const std::string_view digits = word();
            uint32_t count = 0;
            const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), count).ptr;
            const bool isValid = end == digits.data() + digits.size() && count >= 1 && count <= kMaxLength;
            if (!isValid || !take(']') || counts.size() == kMaxDepth) return std::nullopt;
            counts.push_back(count);
        }
        for (size_t i = counts.size(); found && i-- > 0;) found = Type::array(*found, counts[i]);
        return found;
    }

    std::optional<Type> element(uint32_t depth) {
        const std::string_view written = name();
        if (take('{')) return structure(written, depth);
        if (std::optional<Type> numeric = numericType(written)) return numeric;
        const std::optional<ir::ResourceTraits> traits = resourceTraits(written);
        if (!traits) return declared_(written);
        const bool isGiven = take('<');
        const std::optional<Type> held = isGiven ? type(depth + 1) : defaultElement(*traits);
        if (!held || (isGiven && !take('>'))) return std::nullopt;
        const bool fits = *held == defaultElement(*traits) && traits->kind != ResourceKind::StorageBuffer;
        return fits || canHold(*traits, *held) ? std::optional(Type::resource(*traits, *held)) : std::nullopt;
    }

    static bool canHold(const ir::ResourceTraits& traits, const Type& held) {
        if (traits.kind == ResourceKind::Sampler) return false;
        if (traits.flavour == ir::BufferFlavour::ByteAddress) return held == defaultElement(traits);
        if (traits.kind == ResourceKind::StorageBuffer) return isData(held) && held.scalarCount() != 0;
        return held.isNumeric() && !held.is(TypeKind::Matrix) && ir::traitsOf(held.scalarKind()).bytes != 8;
    }

    std::optional<Type> structure(std::string_view structName, uint32_t depth) {
        std::vector<ir::Field> fields;
        while (!take('}')) {
            const std::string_view before = rest_;
            const bool isRowMajor = word() == kRowMajorWord;
            if (!isRowMajor) rest_ = before;
            const std::optional<Type> field = type(depth + 1);
            const std::string_view fieldName = word();
            if (!field || fieldName.empty() || !take(';')) return std::nullopt;
            fields.push_back({std::string(fieldName), *field, isRowMajor});
        }
        Type spelled = Type::structure(structName, std::move(fields));
        const std::optional<Type> known = declared_(structName);
        return known && *known == spelled ? *known : spelled;
    }

    std::string_view rest_;
    const DeclaredTypes& declared_;
};

}  // namespace

std::string spellOut(const Type& type) {
    if (type.is(TypeKind::Array)) {
        std::string sizes;
        Type element = type;
        for (; element.is(TypeKind::Array); element = element.element()) sizes += fmt::format("[{}]", element.count());
        return spellOut(element) + sizes;
    }
    std::string text = describe(type);
    if (type.is(TypeKind::Resource) && text.find('<') != std::string::npos)
        return fmt::format("{}<{}>", text.substr(0, text.find('<')), spellOut(type.element()));
    if (!type.is(TypeKind::Struct)) return text;
    if (text.find_first_of(" <[") != std::string::npos) text = fmt::format("'{}'", text);
    text += '{';
    for (const ir::Field& field : type.fields()) {
        if (field.rowMajor) text.append(kRowMajorWord).append(" ");
        text += fmt::format("{} {};", spellOut(field.type), field.name);
    }
    return text + '}';
}

std::optional<Type> readSpelling(std::string_view text, const DeclaredTypes& declared) {
    return SpellingReader(text, declared).whole();
}

}  // namespace spvmix::frontend
