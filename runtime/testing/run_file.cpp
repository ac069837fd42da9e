// Links the cases of one file, and checks those that expect a diagnostic.
#include <spvmix/device_link.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <algorithm>
#include <fstream>

#include "runtime/failure.h"
#include "runtime/parameters/literal.h"
#include "runtime/testing/method_call.h"
#include "runtime/testing/run_case.h"
#include "runtime/testing/texture_case.h"
#include "support/ascii.h"
#include "support/os/paths.h"
#include "support/text.h"

namespace spvmix::runtime {
namespace {

class ExpectedDiagnostic {
public:
    explicit ExpectedDiagnostic(CaseHeader& header)
        : severity_(header.label() == "Error" ? Severity::Error : Severity::Warning),
          line_(readCount(header.take("Line").value_or("0"))),
          mentions_(header.take("Mentions").value_or("")),
          code_(header.take("Code").value_or("")) {
        header.requireAllTaken();
        if (line_ == 0 && mentions_.find_first_not_of("| ") == std::string::npos && code_.empty())
            fail(codes::kInvalidCase, "the case expects nothing");
    }

    CaseResult check(const Result<Program>& linked) const {
        const Diagnostics& all = linked.diagnostics;
        if (static_cast<bool>(linked) == (severity_ == Severity::Warning) &&
            std::any_of(all.begin(), all.end(), [&](const Diagnostic& each) { return matches(each); })) {
            return {.passed = true};
        }
        std::string text = severity_ == Severity::Error ? "expected an error" : "expected to link with a warning";
        if (line_ != 0) text += fmt::format(" at line {}", line_);
        if (!code_.empty()) text += fmt::format(" with the code '{}'", code_);
        if (!mentions_.empty()) text += fmt::format(" that mentions '{}'", mentions_);
        return {.message = text + (all.empty() ? ", got none" : ", got:\n" + failedWith(all).message)};
    }

private:
    bool matches(const Diagnostic& diagnostic) const {
        if (diagnostic.severity != severity_ || (line_ != 0 && diagnostic.location.line != line_)) return false;
        if (!code_.empty() && diagnostic.code != code_) return false;
        std::string text = lowerCase(diagnostic.message);
        for (const Note& note : diagnostic.notes) text += "\n" + lowerCase(note.message);
        for (size_t start = 0, end = 0; start < mentions_.size(); start = end + 1) {
            end = std::min(mentions_.find('|', start), mentions_.size());
            if (text.find(lowerCase(mentions_.substr(start, end - start))) == std::string::npos) return false;
        }
        return true;
    }

    Severity severity_;
    uint32_t line_;
    std::string mentions_;
    std::string code_;
};

class FileRunner {
public:
    FileRunner(const Device& device, std::string path, const LibraryOptions& libraryOptions, LoadOptions loadOptions)
        : device_(device),
          path_(std::move(path)),
          loadOptions_(std::move(loadOptions)),
          library_(libraryOptions),
          mixer_(library_),
          textures_(device, library_) {}

    CaseResult run(std::string_view text) {
        CaseHeader header(text);
        const Result<Program> linked = link(header);
        if (header.label() == "Error" || header.label() == "Warning") return ExpectedDiagnostic(header).check(linked);
        if (header.label() == "main" && lowerCase(path_).ends_with(".sksl")) {
            return runTextureCase(device_, textures_, path_, require(linked), header);
        }
        CaseResult result = runOnDevice(device_, require(linked), header);
        // A pass that says why it compared nothing stands.
        if (result.passed && result.valuesCompared == 0 && result.message.empty())
            fail(codes::kInvalidCase, "the case compares no value");
        return result;
    }

private:
    Result<Program> link(CaseHeader& header) {
        LoadOptions options = loadOptions_;
        for (auto& [name, value] : header.takeAll("define")) options.macros.push_back({name, value});
        options.pass = header.take("pass").value_or(options.pass);
        // This also makes the file known, which another root needs even where the file has none of its own.
        Result<Composition> root = library_.load(path_, options);
        if (const auto other = header.take("root")) root = library_.load(*other, options);
        if (!root) return {.diagnostics = std::move(root.diagnostics)};
        if (const auto call = header.take("call"); call && !addMethodCall(library_, *root, *call))
            fail(codes::kInvalidCase, "'{}' calls no method of the mixin that returns a scalar or a vector", *call);
        Result<Program> linked = linkFor(device_, mixer_, *root, {.supplyVertexStage = true});
        linked.diagnostics.insert(linked.diagnostics.begin(), root.diagnostics.begin(), root.diagnostics.end());
        return linked;
    }

    const Device& device_;
    std::string path_;
    LoadOptions loadOptions_;
    ShaderLibrary library_;
    ShaderMixer mixer_;
    TextureScheduler textures_;
};

}  // namespace
}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

void testFile(const Device& device, const std::filesystem::path& path, const LibraryOptions& libraryOptions,
              const LoadOptions& loadOptions, const CaseListener& listener) {
    std::ifstream file(path, std::ios::binary);
    std::string source;
    // getline reports a failed read through the stream, where an iterator would throw.
    for (std::string line; std::getline(file, line);) source += file.eof() ? line : line + '\n';
    if (!file.eof()) return listener.finished({.message = "the file cannot be read"});
    const std::optional<ir::DecodedText> decoded = ir::decodeText(source);
    if (!decoded) return listener.finished({.message = "the file is not text"});

    const std::vector<HeaderLine> lines = findHeaderLines(decoded->text);
    if (lines.empty()) {
        return listener.finished(
            {.line = 1,
             .message = "the file has no case, such as '// PSMain(ExpectedResult=#FF0000FF)' on its first line"});
    }
    FileRunner runner(device, pathText(path), libraryOptions, loadOptions);
    for (const HeaderLine& line : lines) {
        if (listener.starting && !listener.starting(line.number)) continue;
        const Result<CaseResult> outcome = attemptResult([&] { return runner.run(line.text); });
        CaseResult result = outcome ? *outcome : failedWith(outcome.diagnostics);
        result.line = line.number;
        listener.finished(result);
    }
}

std::vector<CaseResult> testFile(const Device& device, const std::filesystem::path& path,
                                 const LibraryOptions& libraryOptions, const LoadOptions& loadOptions) {
    std::vector<CaseResult> results;
    testFile(device, path, libraryOptions, loadOptions,
             {.finished = [&](const CaseResult& result) { results.push_back(result); }});
    return results;
}

}  // namespace spvmix
