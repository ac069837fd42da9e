// Inside the runtime a failure unwinds, which frees half-built Vulkan objects. Public functions turn it into a result.
#pragma once

#include <fmt/core.h>
#include <spvmix/diagnostic.h>

#include <exception>

#include "runtime/codes.h"
#include "support/diagnostics.h"

namespace spvmix::runtime {

class Failure : public std::exception {
public:
    explicit Failure(Diagnostics diagnostics) : diagnostics_(std::move(diagnostics)) {}
    const char* what() const noexcept override { return diagnostics_.front().message.c_str(); }
    const Diagnostics& diagnostics() const { return diagnostics_; }

private:
    Diagnostics diagnostics_;
};

template <class... Arguments>
[[noreturn]] void fail(std::string_view code, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw Failure({makeError(code, fmt::format(format, std::forward<Arguments>(arguments)...))});
}

inline void require(const Diagnostics& diagnostics) {
    if (hasErrors(diagnostics)) throw Failure(diagnostics);
}

template <class T>
T require(Result<T> result) {
    if (!result) throw Failure(std::move(result.diagnostics));
    return std::move(*result);
}

/// The errors that `action` fails with.
template <class Action>
Diagnostics attempt(Action&& action) {
    try {
        action();
        return {};
    } catch (const Failure& failure) {
        return failure.diagnostics();
    }
}

/// Calls `make`, and returns its value or the errors that it fails with.
template <class Make>
auto attemptResult(Make&& make) {
    Result<decltype(make())> result;
    result.diagnostics = attempt([&] { result.value.emplace(make()); });
    return result;
}

}  // namespace spvmix::runtime
