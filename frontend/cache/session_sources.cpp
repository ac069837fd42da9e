// The files whose edits can change a fragment.
#include <algorithm>

#include "frontend/cache/compile_session.h"
#include "support/stack.h"

namespace spvmix::frontend {
namespace {

void addFilesOf(const ShaderSite& site, const Sources& files, std::vector<UsedSource>& sources) {
    if (site.file->path().starts_with(kBuiltInFolder)) return;
    sources.push_back({site.shader->name, site.file->path(), site.file->textHash()});
    for (const Inclusion& inclusion : site.outline->inclusions) {
        if (const File* file = files.findInclude(inclusion.name, inclusion.includer))
            sources.push_back({"", file->path(), file->textHash()});
    }
}

}  // namespace

const std::vector<UsedSource>& CompileSession::sourcesOf(ShaderInstantiation& instance) {
    if (instance.hasSources) return instance.sources;

    // A slot that stays empty brings no fragment of its type into the link, yet the type's declarations shaped the
    // code.
    std::vector<ShaderInstantiation*> types;
    std::unordered_set<const ShaderInstantiation*> seen(instance.bases.begin(), instance.bases.end());
    const auto add = [&](ShaderInstantiation* type) {
        if (seen.insert(type).second) types.push_back(type);
    };
    const ir::Fragment& fragment = *instance.resolved.fragment;
    for (const ir::Dependency& dependency : fragment.dependencies) {
        if (std::count(fragment.bases.begin(), fragment.bases.end(), dependency.shader) > 0) continue;
        const ir::ShaderRef& type = fragment.classes[dependency.shader];
        std::vector<std::string> arguments;
        arguments.reserve(type.arguments.size());
        for (const ir::LinkName& argument : type.arguments) arguments.push_back(argument.literal.text);
        ir::withStack(ir::kCompilerStackBytes, [&] {
            Diagnostics ignored;
            ShaderInstantiation* found = instantiate(type.name.text, arguments, &instance.site, ignored);
            if (found && summarise(*found)) add(found);
        });
    }

    std::vector<UsedSource> sources;
    addFilesOf(instance.site, shaderIndex_.sources(), sources);
    while (!types.empty()) {
        const ShaderInstantiation& type = *types.back();
        types.pop_back();
        addFilesOf(type.site, shaderIndex_.sources(), sources);
        for (ShaderInstantiation* base : type.bases) add(base);
    }
    const std::lock_guard lock(instancesMutex_);
    if (!instance.hasSources) instance.sources = std::move(sources);
    instance.hasSources = true;
    return instance.sources;
}

}  // namespace spvmix::frontend
