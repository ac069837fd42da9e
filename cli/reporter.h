// Prints diagnostics to standard error: each once, and never so many that the first scrolls away.
#pragma once

#include <spvmix/diagnostic.h>

#include <unordered_set>

namespace spvmix::cli {

class Reporter {
public:
    struct Settings {
        std::string format = "text";
        std::string colour = "auto";
        bool showsAll = false;
    };
    Settings settings;

    /// Prints the diagnostics. Returns true if none is an error.
    bool report(const Diagnostics& diagnostics);
    /// Prints the JSON array, or how many diagnostics were left out.
    void finish();
    /// Finishes what has been reported, and forgets it.
    void restart();

private:
    bool usesColour() const;
    void print(const Diagnostic& diagnostic);

    struct Allowance {
        size_t bytesLeft = 0;
        size_t leftOut = 0;
    };

    // Separate, so that warnings cannot crowd out the errors.
    Allowance errors_{.bytesLeft = 12'000};
    Allowance warnings_{.bytesLeft = 4'000};
    std::unordered_set<std::string> seen_;
    Diagnostics held_;
};

}  // namespace spvmix::cli
