#include "tests/fuzz/targets/promises.h"

#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>
#include <spvmix/transition.h>
#include <spvmix/validate.h>

#include <cctype>

#include "ir/storage/fragment_file/fragment_file.h"
#include "support/codes.h"

namespace spvmix::fuzz {

std::string BrokenPromise::kind() const {
    const std::string_view message = what();
    std::string kind;
    bool isInName = false;
    for (const char letter : message.substr(0, message.find('\n'))) {
        // The validator names things as `12[%name]`.
        isInName = letter == '%' || (isInName && letter != ']' && letter != ' ');
        if (!isInName && std::isalpha(static_cast<unsigned char>(letter))) kind += letter;
    }
    return kind;
}

void promise(bool isKept, const std::string& message) {
    if (!isKept) throw BrokenPromise(message);
}

void checkDiagnostics(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        promise(!diagnostic.code.empty() && !diagnostic.message.empty(), "a diagnostic has a code and a message");
        promise(diagnostic.code != support_codes::kCompilerFailure, diagnostic.message);
    }
    promise(toText(diagnostics).empty() == diagnostics.empty() && toJson(diagnostics).starts_with('['),
            "diagnostics can be printed");
}

void checkReflection(const Reflection& reflection) {
    const std::string bytes = encodeReflection(reflection);
    const Result<Program> decoded = decodeProgram({}, bytes);
    promise(decoded && encodeReflection(decoded->reflection()) == bytes, "a reflection can be stored and read back");
    promise(toJson(reflection).starts_with('{'), "a reflection can be printed");
    promise(compare(reflection, decoded->reflection()).summary.empty(), "a reflection does not differ from itself");
}

bool isValidProgram(const Result<Program>& linked) {
    if (!isAccepted(linked)) return false;
    for (const Diagnostic& error : validate(*linked))
        throw BrokenPromise("the module is invalid: " + (error.notes.empty() ? "" : error.notes.front().message));
    checkReflection(linked->reflection());
    return true;
}

bool links(const FragmentSource& source, const Result<Composition>& root) {
    return isAccepted(root) && isValidProgram(ShaderMixer(source).link(*root, {.supplyVertexStage = true}));
}

bool linksAndStores(const FragmentSource& source, const Result<Composition>& root) {
    const FragmentRecorder recorder(source);
    const bool isLinked = links(recorder, root);
    for (const FragmentFile& file : recorder.files())
        promise(isAccepted(ir::readFragment(file.words)), "a fragment that was written can be read");
    return isLinked;
}

LibraryOptions confinedOptions() {
    return {.threads = 1, .confinedTo = {SPVMIX_SOURCE_DIR "/samples/shaders"}};
}

LibraryOptions sampleOptions() {
    LibraryOptions options = confinedOptions();
    options.searchPaths = options.confinedTo;
    return options;
}

}  // namespace spvmix::fuzz
