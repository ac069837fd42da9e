// The border between C and C++: checks arguments, and turns diagnostics and exceptions into a status.
#pragma once

#include <spvmix/c/composition.h>
#include <spvmix/composition.h>
#include <spvmix/diagnostic.h>

#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <type_traits>

namespace spvmix::capi {

/// Thrown by the checks below. It never passes `guard`.
struct InvalidArgument : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Thrown by `Call::take` when there is no value.
struct BadInput {};

[[noreturn]] void refuseNull(const char* name);

/// Dereferences a pointer argument, and refuses the call if it is null.
template <class T>
T& required(T* pointer, const char* name) {
    if (!pointer) refuseNull(name);
    return *pointer;
}

/// Clears an output argument and returns it. Call it first, so that every failure leaves null there.
template <class T>
T*& resultAt(T** pointer, const char* name) {
    return required(pointer, name) = nullptr;
}

template <class T>
std::span<const T> arrayOf(const T* items, size_t count, const char* name) {
    if (count > 0 && !items) refuseNull(name);
    return {items, count};
}

const char* textOf(const char* text, const char* name);
std::string_view bytesOf(const void* bytes, size_t size);
std::filesystem::path pathOf(const char* text, const char* name);
std::vector<Composition::Macro> macrosOf(const spvmix_macro* macros, size_t count, const char* name);

template <class Enum>
Enum enumOf(uint32_t number, Enum last, const char* name) {
    if (number > static_cast<uint32_t>(last)) throw InvalidArgument(std::string("'") + name + "' is out of range");
    return static_cast<Enum>(number);
}

void copyOptions(const void* given, size_t givenSize, void* known, size_t knownSize);

/// Copies a caller's options into this version's struct. Fields that an older caller lacks are zero.
template <class Options>
Options optionsOf(const Options* given) {
    // Padding could hold anything, and a later version would read it as a field.
    static_assert(std::has_unique_object_representations_v<Options>);
    Options options{};
    if (given) copyOptions(given, given->struct_size, &options, sizeof options);
    return options;
}

/// Owns a caller's context, and releases it when the last copy goes. Call it before any check that can fail.
std::shared_ptr<void> holdContext(void* context, spvmix_release release);

/// Copies text for the caller, who frees it with `spvmix_text_destroy`.
char* newText(std::string_view text);

/// Gathers the diagnostics of one C function.
class Call {
public:
    /// Ends the call if one is an error.
    void report(Diagnostics diagnostics);

    template <class T>
    T take(Result<T> result) {
        report(std::move(result.diagnostics));
        if (!result) throw BadInput();
        return std::move(*result);
    }

    /// Gives the status code for the exception that is being handled.
    spvmix_status statusOfException() noexcept;
    /// Hands the call's diagnostics to the caller. Returns null if there are none, or no memory for them.
    spvmix_diagnostics* publish() const noexcept;

private:
    Diagnostics diagnostics_;
};

/// Runs the body of a C function, which hands out its result last, when nothing can fail any more.
template <class Body>
spvmix_status guard(spvmix_diagnostics** diagnostics, const Body& body) noexcept {
    Call call;
    spvmix_status status = SPVMIX_OK;
    try {
        if constexpr (std::is_invocable_v<Body, Call&>) {
            body(call);
        } else {
            body();
        }
    } catch (...) {
        status = call.statusOfException();
    }
    if (diagnostics) *diagnostics = call.publish();
    return status;
}

}  // namespace spvmix::capi
