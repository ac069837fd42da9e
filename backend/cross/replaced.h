// Corrects generated text where SPIRV-Cross has no hook.
#pragma once

#include <string>
#include <string_view>

namespace spvmix::backend {

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

}  // namespace spvmix::backend
