// Waiting for a Reloader or a ServerReloader.
#pragma once

#include <doctest/doctest.h>
#include <spvmix/reloader.h>

namespace spvmix::test {

/// Waits until `update` has something to report. Only a failing test waits long.
template <class AnyReloader>
void awaitReport(AnyReloader& reloader) {
    REQUIRE(reloader.waitForReport(std::chrono::minutes(1)));
}

/// Applies the reloader's next reports, and returns the last.
template <class AnyReloader>
ReloadReport nextReport(AnyReloader& reloader) {
    awaitReport(reloader);
    return reloader.update().back();
}

}  // namespace spvmix::test
