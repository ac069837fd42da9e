// The server's life: initialisation, the notifications that change its state, the dispatch of requests, and shutdown.
#include <fmt/core.h>
#include <spvmix/internal/language_server.h>

#include <algorithm>

#include "support/os/files.h"
#include "support/stack.h"
#include "tools/lsp/requests.h"

namespace spvmix::tools::lsp {
namespace {

/// Follows keys that are joined by dots.
const JsonValue& memberAt(const JsonValue& object, std::string_view keys) {
    const size_t dot = keys.find('.');
    const JsonValue& member = memberOf(object, keys.substr(0, dot));
    return dot == std::string_view::npos ? member : memberAt(member, keys.substr(dot + 1));
}

ClientAbilities readAbilities(const JsonValue& client) {
    const auto isSet = [&](std::string_view keys) { return memberAt(client, keys).text == "true"; };
    const auto lists = [&](std::string_view keys, std::string_view item) {
        const std::vector<JsonValue>& items = memberAt(client, keys).items;
        return std::any_of(items.begin(), items.end(), [&](const JsonValue& each) { return each.text == item; });
    };
    const bool movesFiles = lists("workspace.workspaceEdit.resourceOperations", "rename");
    return {.dimsText = lists("textDocument.publishDiagnostics.tagSupport.valueSet", "1"),
            .readsMarkdown = lists("textDocument.hover.contentFormat", "markdown"),
            .takesSnippets = isSet("textDocument.completion.completionItem.snippetSupport"),
            .takesLabelDetails = isSet("textDocument.completion.completionItem.labelDetailsSupport"),
            .takesParameterOffsets =
                isSet("textDocument.signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport"),
            .nestsSymbols = isSet("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"),
            .versionsEdits = movesFiles || isSet("workspace.workspaceEdit.documentChanges"),
            .movesFiles = movesFiles,
            .watchesFiles = isSet("workspace.didChangeWatchedFiles.dynamicRegistration"),
            .refreshesTokens = isSet("workspace.semanticTokens.refreshSupport"),
            .refreshesLenses = isSet("workspace.codeLens.refreshSupport")};
}

Json versionOf(const JsonValue& document) {
    const JsonValue& version = memberOf(document, "version");
    return version.kind == JsonValue::Kind::Number ? Json::parse(version.text) : Json();
}

class Server {
public:
    Server(std::FILE* input, std::FILE* output, const LanguageServerOptions& options)
        : connection_(input, output), options_(options) {}

    bool run() {
        while (true) {
            const std::optional<Message> message =
                connection_.receive(state_ && !isShutDown_ ? state_->publisher.pause() : std::nullopt);
            if (message && message->isEnd) return isShutDown_;
            running_ = message ? idOf(message->json) : "";
            isIdle_ = !message;
            try {
                message ? handle(*message) : state_->publisher.step();
            } catch (const Refusal& refusal) {
                fail(refusal);
            } catch (const Preempted&) {
                state_->publisher.noteChange();
            } catch (const std::exception& exception) {
                fail({RpcError::Internal, fmt::format("the server failed: {}", exception.what())});
            }
            if (state_) state_->workspace.forgetClosedTexts();
        }
    }

private:
    /// Only a request can be answered, so any other failure is logged.
    void fail(const Refusal& refusal) {
        if (!running_.empty()) return connection_.refuse(running_, refusal);
        connection_.notify("window/logMessage", {{"type", 1}, {"message", refusal.message}});
    }

    void checkCancellation() {
        if (isIdle_ && connection_.hasMessages()) throw Preempted();
        if (!running_.empty() && connection_.isCancelled(running_))
            throw Refusal{kRequestCancelled, "the request was cancelled"};
    }

    void handle(const Message& message) {
        const JsonValue& json = message.json;
        if (message.fault) return connection_.refuse("null", *message.fault);
        if (!findMember(json, "method") && (findMember(json, "result") || findMember(json, "error"))) return;
        const std::string method = textOf(json, "method");
        if (method.empty() || textOf(json, "jsonrpc") != "2.0" || running_ == "null") {
            return connection_.refuse(
                running_.empty() ? "null" : running_,
                {RpcError::InvalidRequest,
                 "a message is an object with 'jsonrpc', a 'method', and a number or string as any 'id'"});
        }
        const JsonValue& params = memberOf(json, "params");
        if (!running_.empty()) return connection_.answer(running_, answer(method, params));
        if (state_ && !isShutDown_) notice(method, params);
    }

    std::string answer(const std::string& method, const JsonValue& params) {
        if (isShutDown_) throw Refusal{RpcError::InvalidRequest, "the server has been shut down"};
        if (method == "initialize") return jsonText(initialise(params));
        if (!state_) throw Refusal{kNotInitialised, "'initialize' must come first"};
        checkCancellation();
        isShutDown_ = method == "shutdown";
        if (isShutDown_) return "null";
        for (const HandlerTable table : {navigationHandlers(), editingHandlers(), viewHandlers(), commandHandlers()}) {
            for (const auto& [name, handler] : table) {
                if (name == method) return handler(Request(*state_, params));
            }
        }
        throw Refusal{RpcError::UnknownMethod, fmt::format("there is no method '{}'", method)};
    }

    Json initialise(const JsonValue& params) {
        if (state_) throw Refusal{RpcError::InvalidRequest, "the server is initialised already"};
        const JsonValue& client = memberOf(params, "capabilities");
        std::string encodingName = "utf-16";
        for (const JsonValue& offered : memberAt(client, "general.positionEncodings").items) {
            if (offered.text != "utf-8" && offered.text != "utf-16" && offered.text != "utf-32") continue;
            encodingName = offered.text;
            break;
        }
        const Encoding encoding = encodingName == "utf-8"    ? Encoding::Utf8
                                  : encodingName == "utf-32" ? Encoding::Utf32
                                                             : Encoding::Utf16;
        state_.emplace(connection_, options_, encoding, readAbilities(client), [this] { checkCancellation(); });

        std::vector<std::string> folders;
        for (const JsonValue& folder : listOf(params, "workspaceFolders")) addFolder(textOf(folder, "uri"), folders);
        if (folders.empty()) addFolder(textOf(params, "rootUri"), folders);
        state_->workspace.setFolders(std::move(folders));

        Json capabilities{{"positionEncoding", encodingName},
                          {"textDocumentSync", {{"openClose", true}, {"change", 2}, {"save", true}}},
                          {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
        describeNavigation(capabilities);
        describeEditing(capabilities);
        describeViews(capabilities);
        describeCommands(capabilities);
        return {{"capabilities", std::move(capabilities)}, {"serverInfo", {{"name", "spvmix"}}}};
    }

    void addFolder(const std::string& uri, std::vector<std::string>& folders) const {
        if (std::string path = state_->workspace.pathOf(uri); !path.empty()) folders.push_back(std::move(path));
    }

    void notice(const std::string& method, const JsonValue& params) {
        const JsonValue& document = memberOf(params, "textDocument");
        if (method == "initialized") watchFiles();
        if (method == "textDocument/didOpen") open(document);
        if (method == "textDocument/didChange") change(document, listOf(params, "contentChanges"));
        if (method == "textDocument/didClose") close(document);
        if (method == "textDocument/didSave")
            readAgain({state_->workspace.pathOf(textOf(document, "uri"))}, !state_->client.watchesFiles);
        if (method == "workspace/didChangeWorkspaceFolders") changeFolders(memberOf(params, "event"));
        if (method != "workspace/didChangeWatchedFiles") return;
        std::vector<std::string> paths;
        for (const JsonValue& event : listOf(params, "changes"))
            paths.push_back(state_->workspace.pathOf(textOf(event, "uri")));
        readAgain(paths, paths.size() > 1);
    }

    void watchFiles() {
        if (!state_->client.watchesFiles) return;
        constexpr int kCreatedOrDeleted = 5;
        // A folder that is moved or deleted is reported alone, without its files.
        const Json watchers = Json::array({{{"globPattern", "**/*.{sdsl,sdfx,sksl,hlsl,hlsli,fxh,h,json,csproj}"}},
                                           {{"globPattern", "**/*"}, {"kind", kCreatedOrDeleted}}});
        const Json registration{{"id", "files"},
                                {"method", "workspace/didChangeWatchedFiles"},
                                {"registerOptions", {{"watchers", watchers}}}};
        connection_.request("client/registerCapability", {{"registrations", Json::array({registration})}});
    }

    void open(const JsonValue& document) {
        Workspace& workspace = state_->workspace;
        const std::string uri = textOf(document, "uri");
        if (uri.empty() || memberOf(document, "text").kind != JsonValue::Kind::String)
            refuseParams("a document needs a 'uri' and a 'text'");
        // Without a watcher, this is when other programs' changes are noticed.
        if (!state_->client.watchesFiles) workspace.refresh();
        const std::string path =
            workspace.open(uri, textOf(document, "languageId"), versionOf(document), textOf(document, "text"));
        state_->publisher.noteChange();
        state_->publisher.publishNow(path);
    }

    std::string pathOfOpen(const JsonValue& document) {
        std::string path = state_->workspace.pathOf(textOf(document, "uri"));
        if (!state_->workspace.find(path)) refuseParams(fmt::format("'{}' is not open", textOf(document, "uri")));
        return path;
    }

    void change(const JsonValue& identifier, std::span<const JsonValue> changes) {
        const std::string path = pathOfOpen(identifier);
        Document& document = *state_->workspace.find(path);
        DocumentText text = document.text;
        for (const JsonValue& each : changes) {
            if (memberOf(each, "text").kind != JsonValue::Kind::String) refuseParams("a change needs a 'text'");
            const JsonValue& range = memberOf(each, "range");
            if (range.kind == JsonValue::Kind::Null) {
                text = {textOf(each, "text"), state_->workspace.encoding()};
            } else {
                text.replace(readPosition(memberOf(range, "start")), readPosition(memberOf(range, "end")),
                             textOf(each, "text"));
            }
        }
        document = {document.uri, versionOf(identifier), std::move(text), true};
        state_->workspace.commit(path);
        state_->publisher.noteChange(path);
        state_->publisher.publishNow(path);
    }

    void close(const JsonValue& identifier) {
        const std::string path = pathOfOpen(identifier);
        const Document closed = *state_->workspace.find(path);
        state_->workspace.close(path);
        state_->publisher.withdraw(path, closed.uri);
        state_->publisher.noteChange(closed.wasChanged && !path.starts_with('<') ? path : "");
    }

    void readAgain(const std::vector<std::string>& paths, bool readsAll) {
        constexpr size_t kMaxFollowedFiles = 8;
        if (paths.empty()) return;
        if (std::any_of(paths.begin(), paths.end(), isProjectPath)) {
            state_->workspace.reload();
        } else if (!state_->workspace.refresh(readsAll ? "" : paths.front())) {
            return;
        }
        state_->publisher.noteChange();
        for (size_t i = 0; paths.size() <= kMaxFollowedFiles && i < paths.size(); ++i)
            state_->publisher.noteChange(paths[i]);
    }

    void changeFolders(const JsonValue& event) {
        std::vector<std::string> folders = state_->workspace.folders();
        for (const JsonValue& removed : listOf(event, "removed"))
            std::erase(folders, state_->workspace.pathOf(textOf(removed, "uri")));
        for (const JsonValue& added : listOf(event, "added")) addFolder(textOf(added, "uri"), folders);
        state_->workspace.setFolders(std::move(folders));
        state_->publisher.noteChange();
    }

    Connection connection_;
    const LanguageServerOptions& options_;
    std::optional<ServerState> state_;
    std::string running_;  // The id of the request being answered.
    bool isIdle_ = false;
    bool isShutDown_ = false;
};

}  // namespace
}  // namespace spvmix::tools::lsp

bool spvmix::tools::serveLanguage(std::FILE* input, std::FILE* output, const LanguageServerOptions& options) {
    // With room to spare, no call of the compiler needs a thread of its own.
    return ir::onNewStack(ir::kCompilerStackBytes, [&] { return lsp::Server(input, output, options).run(); });
}
