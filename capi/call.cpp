#include "capi/call.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "capi/codes.h"
#include "capi/mirror.h"
#include "support/diagnostics.h"

namespace spvmix::capi {

static spvmix_location convert(Mirror& mirror, const SourceLocation& location) {
    return {.file = mirror.text(location.file),
            .line_text = mirror.text(location.lineText),
            .line = location.line,
            .column = location.column,
            .length = location.length};
}

static spvmix_note convert(Mirror& mirror, const Note& note) {
    return {.message = mirror.text(note.message), .location = mirror.one(note.location)};
}

static spvmix_diagnostic convert(Mirror& mirror, const Diagnostic& diagnostic) {
    return {.severity = numberOf(diagnostic.severity),
            .code = mirror.text(diagnostic.code),
            .message = mirror.text(diagnostic.message),
            .location = mirror.one(diagnostic.location),
            .notes = mirror.list(diagnostic.notes),
            .note_count = diagnostic.notes.size()};
}

static spvmix_diagnostics convert(Mirror& mirror, const Diagnostics& diagnostics) {
    return {.items = mirror.list(diagnostics),
            .count = diagnostics.size(),
            .text = mirror.text(toText(diagnostics)),
            .json = mirror.text(toJson(diagnostics))};
}

void refuseNull(const char* name) {
    throw InvalidArgument(fmt::format("'{}' must not be null", name));
}

const char* textOf(const char* text, const char* name) {
    return &required(text, name);
}

std::string_view bytesOf(const void* bytes, size_t size) {
    return {arrayOf(static_cast<const char*>(bytes), size, "bytes").data(), size};
}

std::filesystem::path pathOf(const char* text, const char* name) {
    const std::string_view bytes = textOf(text, name);
    return std::u8string(bytes.begin(), bytes.end());
}

std::vector<Composition::Macro> macrosOf(const spvmix_macro* macros, size_t count, const char* name) {
    std::vector<Composition::Macro> copies;
    for (const spvmix_macro& macro : arrayOf(macros, count, name)) {
        copies.push_back({textOf(macro.name, "name"), macro.value ? macro.value : "1"});
    }
    return copies;
}

void copyOptions(const void* given, size_t givenSize, void* known, size_t knownSize) {
    // The upper bound catches most sizes that were never set.
    constexpr size_t kLargestOptions = 1024;
    if (givenSize == 0 || givenSize > kLargestOptions || givenSize % sizeof(size_t) != 0) {
        throw InvalidArgument("'struct_size' must be the size of the options");
    }
    const size_t common = std::min(givenSize, knownSize);
    if (bytesOf(given, givenSize).find_first_not_of('\0', common) != std::string_view::npos) {
        throw InvalidArgument(fmt::format("the options set a field that spvmix {} does not know", spvmix_version()));
    }
    std::memcpy(known, given, common);
}

std::shared_ptr<void> holdContext(void* context, spvmix_release release) {
    return {context, [release](void* held) {
                if (release) release(held);
            }};
}

char* newText(std::string_view text) {
    char* copy = new char[text.size() + 1];
    copy[text.copy(copy, text.size())] = '\0';
    return copy;
}

void Call::report(Diagnostics diagnostics) {
    std::move(diagnostics.begin(), diagnostics.end(), std::back_inserter(diagnostics_));
    if (hasErrors(diagnostics_)) throw BadInput();
}

spvmix_status Call::statusOfException() noexcept try {
    try {
        throw;
    } catch (const BadInput&) {
        return SPVMIX_BAD_INPUT;
    } catch (const InvalidArgument& error) {
        diagnostics_.push_back(makeError(codes::kInvalidArgument, error.what()));
        return SPVMIX_INVALID_ARGUMENT;
    } catch (const std::bad_alloc&) {
        return SPVMIX_OUT_OF_MEMORY;
    } catch (const std::exception& error) {
        diagnostics_.push_back(makeError(codes::kCallFailed, error.what()));
        return SPVMIX_INTERNAL_ERROR;
    }
} catch (const std::bad_alloc&) {
    return SPVMIX_OUT_OF_MEMORY;
} catch (...) {
    return SPVMIX_INTERNAL_ERROR;
}

spvmix_diagnostics* Call::publish() const noexcept try {
    return diagnostics_.empty() ? nullptr : makeOwned(diagnostics_);
} catch (...) {
    return nullptr;
}

}  // namespace spvmix::capi

const char* spvmix_status_name(spvmix_status status) {
    switch (status) {
        case SPVMIX_OK: return "ok";
        case SPVMIX_BAD_INPUT: return "bad input";
        case SPVMIX_NOT_FOUND: return "not found";
        case SPVMIX_INVALID_ARGUMENT: return "invalid argument";
        case SPVMIX_OUT_OF_MEMORY: return "out of memory";
        case SPVMIX_INTERNAL_ERROR: return "internal error";
        default: return "unknown status";
    }
}

const char* spvmix_version() {
    return SPVMIX_VERSION;
}

void spvmix_text_destroy(char* text) {
    delete[] text;
}

void spvmix_diagnostics_destroy(spvmix_diagnostics* diagnostics) {
    spvmix::capi::destroyOwned(diagnostics);
}
