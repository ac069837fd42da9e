// Compiles and links variants on one thread. Each thread has its own, as a library compiles one file for one set of
// macros at a time. It keeps what the last few variants used, so that shared bases are compiled once and memory
// stays level however many variants there are.
#pragma once

#include <spvmix/fragment_recorder.h>
#include <spvmix/shader_mixer.h>

#include "tools/variants/build_record.h"
#include "tools/variants/stage_interface_matcher.h"

namespace spvmix::tools {

struct LinkedVariant {
    struct Part {
        Program program;
        SharedInterface shared;  // Only if the subject has sides.
    };

    std::vector<Part>
        parts;  // One for each stage of plain HLSL, and otherwise one in all. None after errors, or for a library.
    Diagnostics diagnostics;
    Searches searches;
    std::vector<FragmentFile> fragments;
};

class VariantCompiler {
public:
    VariantCompiler(const BuildOptions& options, frontend::DiskSnapshot disk);

    /// `fit` may be null.
    LinkedVariant link(const Variant& variant, const StageInterfaceMatcher* fit, bool wantsFragments);

private:
    /// The mixer outlives the variants, to keep its scratch memory.
    struct CurrentSource final : FragmentSource {
        std::shared_ptr<const ir::FragmentSnapshot> current;
        std::shared_ptr<const ir::FragmentSnapshot> snapshot() const override { return current; }
    };

    frontend::BatchLibrary& libraryFor(const BuildTarget& subject);
    Diagnostics compileMixins(const Variant& variant, const frontend::InputSources& sources) const;
    void linkStages(const Variant& variant, const Composition& composition, const StageInterfaceMatcher* fit,
                    LinkedVariant& linked);

    const BuildOptions& options_;
    frontend::DiskSnapshot disk_;
    std::array<std::optional<frontend::BatchLibrary>, 2> libraries_;  // Without and with debug information.
    CurrentSource source_;
    ShaderMixer mixer_{source_};
};

}  // namespace spvmix::tools
