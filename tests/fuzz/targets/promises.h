// What the libraries promise for any input, beyond not crashing.
#pragma once

#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <stdexcept>

namespace spvmix::fuzz {

class BrokenPromise : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    /// The message without the numbers and names of one input, so that repeats can be told from news.
    std::string kind() const;
};

void promise(bool isKept, const std::string& message);

/// They can be printed, and none blames the compiler.
void checkDiagnostics(const Diagnostics& diagnostics);

/// Also that there is a value or an error, and never both. Says whether there is a value.
template <class T>
bool isAccepted(const Result<T>& result) {
    checkDiagnostics(result.diagnostics);
    promise(static_cast<bool>(result) != hasErrors(result.diagnostics), "a result has a value or an error");
    return static_cast<bool>(result);
}

/// It can be printed, stored, read back, and compared with itself.
void checkReflection(const Reflection& reflection);

/// If there is a program, its module validates. Says whether there is one.
bool isValidProgram(const Result<Program>& linked);

/// Links what was loaded, if anything, and checks the program.
bool links(const FragmentSource& source, const Result<Composition>& root);

/// The same, and each fragment that the link used is read back from its file.
bool linksAndStores(const FragmentSource& source, const Result<Composition>& root);

/// One thread, and no file but the sample mixins can be read, whatever an input names.
LibraryOptions confinedOptions();
/// The same, and those mixins are found by name.
LibraryOptions sampleOptions();

}  // namespace spvmix::fuzz
