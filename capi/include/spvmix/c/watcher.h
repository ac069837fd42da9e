// Keeps a library in step with the files on disk. Not in libspvmix_lite.
#pragma once

#include <spvmix/c/library.h>

/// A thread that watches a library's folders, and refreshes the library after each burst of edits.
typedef struct spvmix_watcher spvmix_watcher;

/// Called on the watcher's thread once the library knows of an edit. `changed` says whether a link or a load could now
/// end differently. `warnings` name folders that cannot be watched; they may be null, and last as long as the call.
/// It may link, but must not destroy the watcher.
typedef void (*spvmix_watch_callback)(void* context, spvmix_bool changed, const spvmix_diagnostics* warnings);

/// Starts to watch. `callback` and `release` may be null.
SPVMIX_API spvmix_status spvmix_watcher_create(spvmix_library* library, spvmix_watch_callback callback,
                                               spvmix_release release, void* context, spvmix_watcher** watcher,
                                               spvmix_diagnostics** diagnostics);

/// Call it after loading or linking, which can bring in files from outside the search folders. It does not wait, and no
/// edit is missed meanwhile.
SPVMIX_API void spvmix_watcher_update(const spvmix_watcher* watcher);

/// Stops it, and waits for a callback that is under way.
SPVMIX_API void spvmix_watcher_destroy(spvmix_watcher* watcher);
