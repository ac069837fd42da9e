#include "ir/fragment/blocks.h"

#include "ir/fragment/plain_hlsl.h"

namespace spvmix::ir {
namespace {

/// A mixin that is named by a path may have any character.
size_t findFileMark(std::string_view mixin) {
    const bool isPath = isFileName(mixin) || mixin.ends_with(".sksl");
    return isPath ? std::string_view::npos : mixin.find('@');
}

}  // namespace

std::string_view declaredName(std::string_view mixin) {
    const size_t mark = findFileMark(mixin);
    if (mark == std::string_view::npos) return mixin;
    const std::string_view fullName = mixin.substr(0, mark);
    return fullName.substr(fullName.rfind('.') + 1);
}

std::string_view fileStemOf(std::string_view mixin) {
    const size_t mark = findFileMark(mixin);
    if (mark == std::string_view::npos) return mixin;
    const std::string_view rest = mixin.substr(mark + 1);
    return rest.substr(0, rest.find('.'));
}

}  // namespace spvmix::ir
