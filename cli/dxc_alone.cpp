// Lets spvmix-dxc do without the shared libraries of fmt and oneTBB, which have no archives on Debian. Loading them,
// and the C++ library that they bring, takes longer than compiling a small shader.
#include <fmt/format-inl.h>

#include <cstddef>

#include "support/parallel/parallel.h"

template auto fmt::detail::thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl<char>(locale_ref) -> char;

/// A plain HLSL file is one shader, so there is no work to share.
void spvmix::runOnThreads(size_t, void (*work)(void*), void* context) {
    work(context);
}
