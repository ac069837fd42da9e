#include <spvmix/c/watcher.h>
#include <spvmix/library_watcher.h>

#include "capi/call.h"
#include "capi/compiler/library.h"

using namespace spvmix;
using namespace spvmix::capi;

struct spvmix_watcher {
    std::shared_ptr<ShaderLibrary> library;
    std::unique_ptr<LibraryWatcher> value;
};

spvmix_status spvmix_watcher_create(spvmix_library* library, spvmix_watch_callback callback, spvmix_release release,
                                    void* context, spvmix_watcher** watcher, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        if (watcher) *watcher = nullptr;
        const auto listener = [callback, held = holdContext(context, release)](const WatchEvent& event) {
            if (!callback) return;
            spvmix_diagnostics* warnings = nullptr;
            guard(&warnings, [&](Call& call) { call.report(event.diagnostics); });
            callback(held.get(), event.hasChanged ? 1 : 0, warnings);
            spvmix_diagnostics_destroy(warnings);
        };
        auto& result = resultAt(watcher, "watcher");
        const std::shared_ptr<ShaderLibrary>& watched = required(library, "library").value;
        auto started = std::make_unique<LibraryWatcher>(*watched, listener);
        result = new spvmix_watcher{watched, std::move(started)};
    });
}

void spvmix_watcher_update(const spvmix_watcher* watcher) {
    if (watcher) watcher->value->update();
}

void spvmix_watcher_destroy(spvmix_watcher* watcher) {
    delete watcher;
}
