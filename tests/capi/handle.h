// Owners for the C API's objects, and the steps that most tests begin with.
#pragma once

#include <doctest/doctest.h>
#include <spvmix/spvmix.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace spvmix::test {

template <class T, void (*destroy)(T*)>
class Handle {
public:
    Handle() = default;
    Handle(Handle&& other) noexcept : pointer_(std::exchange(other.pointer_, nullptr)) {}
    ~Handle() { destroy(pointer_); }

    /// Frees what it holds, and gives the place for a new result.
    T** out() {
        destroy(std::exchange(pointer_, nullptr));
        return &pointer_;
    }
    operator T*() const { return pointer_; }
    T* operator->() const { return pointer_; }

private:
    T* pointer_ = nullptr;
};

using CText = Handle<char, spvmix_text_destroy>;
using CDiagnostics = Handle<spvmix_diagnostics, spvmix_diagnostics_destroy>;
using CComposition = Handle<spvmix_composition, spvmix_composition_destroy>;
using CParameters = Handle<spvmix_effect_parameters, spvmix_effect_parameters_destroy>;
using CLibrary = Handle<spvmix_library, spvmix_library_destroy>;
using CSurface = Handle<spvmix_surface, spvmix_surface_destroy>;
using CMixer = Handle<spvmix_mixer, spvmix_mixer_destroy>;
using CProgram = Handle<spvmix_program, spvmix_program_destroy>;
using CPack = Handle<spvmix_pack, spvmix_pack_destroy>;
using CVariant = Handle<spvmix_variant, spvmix_variant_destroy>;
using CWatcher = Handle<spvmix_watcher, spvmix_watcher_destroy>;
using CTransition = Handle<spvmix_transition, spvmix_transition_destroy>;
using CTranslation = Handle<spvmix_translation, spvmix_translation_destroy>;

/// Calls a function, adding its last argument, and ends the test with the diagnostics if it fails.
template <class Function, class... Arguments>
void ok(Function function, Arguments&&... arguments) {
    CDiagnostics diagnostics;
    const spvmix_status status = function(std::forward<Arguments>(arguments)..., diagnostics.out());
    if (status != SPVMIX_OK) FAIL(std::string(diagnostics ? diagnostics->text : spvmix_status_name(status)));
}

inline CLibrary libraryWith(std::string_view source, const char* file = "Test.sdsl",
                            const spvmix_library_options* options = nullptr) {
    CLibrary library;
    ok(spvmix_library_create, options, library.out());
    ok(spvmix_library_set_source, library, file, source.data(), source.size());
    return library;
}

inline CComposition compositionOf(const char* mixin) {
    CComposition composition;
    ok(spvmix_composition_create, mixin, composition.out());
    return composition;
}

inline constexpr spvmix_link_options kDrawable{.struct_size = sizeof(spvmix_link_options), .supply_vertex_stage = 1};

inline CProgram linkWith(const spvmix_library* library, const spvmix_composition* root,
                         const spvmix_link_options* options = &kDrawable) {
    CMixer mixer;
    ok(spvmix_library_create_mixer, library, mixer.out());
    CProgram program;
    ok(spvmix_mixer_link, mixer, root, options, program.out());
    return program;
}

inline std::span<const uint32_t> wordsOf(const spvmix_program* program) {
    return {spvmix_program_words(program), spvmix_program_word_count(program)};
}

}  // namespace spvmix::test
