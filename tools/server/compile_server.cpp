// Joins the parts, and runs the clients' requests on threads other than the loop's and the updater's.
#include <fmt/core.h>
#include <spvmix/compile_server.h>

#include <algorithm>
#include <deque>

#include "support/os/socket/local_socket.h"
#include "tools/codes.h"
#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"
#include "tools/server/updater.h"
#include "tools/variants/manifest.h"

namespace spvmix {

using namespace tools;
namespace fs = std::filesystem;

namespace {

/// Even on few cores, one slow request must leave room for others.
constexpr unsigned kFewestWorkers = 4;
constexpr size_t kMaxSubscriptions = 65'536;

/// Works out the search folders, confines reading to them, and makes the log safe to call from any thread.
ServerOptions completed(ServerOptions options) {
    LibraryOptions& library = options.build.library;
    std::vector<fs::path> folders;
    for (const fs::path& input : options.build.inputs) {
        if (isFolder(pathText(input))) folders.push_back(input);
    }
    folders.insert(folders.end(), library.searchPaths.begin(), library.searchPaths.end());
    for (const fs::path& input : options.build.inputs) {
        if (!isFile(pathText(input)) || (!folders.empty() && AllowedRoots(folders).contains(pathText(input)))) continue;
        folders.push_back(input.has_parent_path() ? input.parent_path() : ".");
    }
    for (const fs::path& input : options.build.inputs) {
        if (!isFile(pathText(input))) continue;
        const std::vector<fs::path> listed = toPaths(searchPathsOfManifest(pathText(input)));
        folders.insert(folders.end(), listed.begin(), listed.end());
    }
    library.confinedTo = std::move(folders);
    options.log = [log = std::move(options.log), mutex = std::make_shared<std::mutex>()](
                      const std::string& line, const Diagnostics& diagnostics) {
        const std::lock_guard lock(*mutex);
        if (log) log(line, diagnostics);
    };
    return options;
}

/// The build keeps the search paths that it was given, so that its pack is the one that `buildVariants` alone makes.
LibraryOptions forRequests(LibraryOptions options) {
    options.searchPaths = options.confinedTo;
    return options;
}

}  // namespace

class CompileServer::State {
public:
    State(ServerOptions options, std::unique_ptr<SocketFile> socket)
        : options_(std::move(options)),
          socket_(std::move(socket)),
          sources_(forRequests(options_.build.library)),
          transport_(options_.limits,
                     {[this](ClientId client) { subscribers_.add(client); },
                      [this](ClientId client, const std::string& line) { post([=, this] { serve(client, line); }); },
                      [this](ClientId client, const std::string& reason) { onClose(client, reason); }}),
          subscribers_(transport_),
          updater_(options_, sources_, subscribers_) {}

    ~State() {
        transport_.stop();
        socket_.reset();
        {
            const std::lock_guard lock(mutex_);
            isStopping_ = true;
        }
        signal_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

    /// Returns the reason if it cannot.
    std::string start() {
        const unsigned count = std::max(kFewestWorkers, std::thread::hardware_concurrency());
        while (workers_.size() < count) workers_.emplace_back([this] { work(); });
        return transport_.start(*socket_);
    }

private:
    /// The subscriptions that one line of requests has made.
    struct Turn {
        ClientId client = 0;
        bool subscribes = false;
        Subscriptions programs;
        std::optional<LibrarySnapshot> sources;  // As they were when the first program was linked.
    };

    void post(std::function<void()> job) {
        const std::lock_guard lock(mutex_);
        jobs_.push_back(std::move(job));
        signal_.notify_one();
    }

    void work() {
        while (true) {
            std::unique_lock lock(mutex_);
            signal_.wait(lock, [&] { return isStopping_ || !jobs_.empty(); });
            if (isStopping_) return;
            const std::function<void()> job = std::move(jobs_.front());
            jobs_.pop_front();
            lock.unlock();
            job();
        }
    }

    void onClose(ClientId client, const std::string& reason) {
        if (subscribers_.remove(client)) releaseHeldChange();
        if (!reason.empty())
            post([=, this] { options_.log(fmt::format("dropped client {}: {}", client, reason), {}); });
    }

    /// The program that held a change back may be the one that has just gone.
    void releaseHeldChange() {
        if (hasErrors(subscribers_.serverStatus()->diagnostics)) updater_.wake();
    }

    void serve(ClientId client, const std::string& line) {
        Turn turn{client};
        std::string answer = answerLine(
            line, [&](const std::string& method, const JsonValue& params) { return call(method, params, turn); });
        subscribers_.answer(client, std::move(answer), turn.subscribes, turn.programs);
        // An edit meanwhile was handled without these programs.
        if (turn.sources && !turn.sources->hasSameSources(LibrarySnapshot(sources_.library()))) updater_.wake();
    }

    Json call(const std::string& method, const JsonValue& params, Turn& turn) {
        if (method == "link") return link(params);
        if (method == "compile") return compile(params);
        if (method == "subscribe") return subscribe(params, turn);
        if (method == "unsubscribe") return unsubscribe(params, turn);
        if (method == "variant") return describeVariant(subscribers_.serverStatus()->pack, readVariantRequest(params));
        if (method != "status") throw Refusal{RpcError::UnknownMethod, fmt::format("unknown method '{:.80}'", method)};
        expectNoParams(params);
        return subscribers_.status();
    }

    /// A client that saves a file and asks at once must not get the old code.
    void catchUp() {
        if (sources_.library().refresh()) updater_.wake();
    }

    Json compile(const JsonValue& params) {
        const CompileRequest request = readCompileRequest(params, options_.build.load);
        catchUp();
        const Result<std::vector<uint32_t>> words = sources_.compile(request);
        Json result = resultOf(words.diagnostics);
        if (words && !words->empty()) result["fragment"] = toBase64(std::as_bytes(std::span(*words)));
        return result;
    }

    static Json describe(const Result<Program>& program, const LinkRequest& request) {
        Json result = resultOf(program.diagnostics);
        if (program) result["program"] = programToJson(*program, request.isPacked);
        return result;
    }

    Json link(const JsonValue& params) {
        const LinkRequest request = readLinkRequest(params, options_.build.load);
        catchUp();
        return describe(sources_.link(request), request);
    }

    Json subscribe(const JsonValue& params, Turn& turn) {
        Json result = params.items.empty() ? resultOf({}) : subscribeToProgram(params, turn);
        turn.subscribes = true;
        const std::shared_ptr<const ServerStatus> serverStatus = subscribers_.serverStatus();
        result["generation"] = serverStatus->generation;
        result["held"] = hasErrors(serverStatus->diagnostics);
        return result;
    }

    Json subscribeToProgram(const JsonValue& params, Turn& turn) {
        LinkRequest request = readLinkRequest(params, options_.build.load);
        if (subscribers_.subscriptionCount(turn.client) + turn.programs.size() >= kMaxSubscriptions) {
            throw Refusal{RpcError::InvalidParams,
                          fmt::format("a client can have {} subscriptions", kMaxSubscriptions)};
        }
        catchUp();
        if (!turn.sources) turn.sources.emplace(sources_.library());
        const Result<Program> program = sources_.link(request);
        updater_.updateWatches();
        const uint64_t id = ++lastSubscription_;
        Json result = describe(program, request);
        result["subscription"] = id;
        turn.programs.push_back(std::make_shared<Subscription>(
            Subscription{id, turn.client, std::move(request), program.value, LatestLink(program)}));
        return result;
    }

    Json unsubscribe(const JsonValue& params, const Turn& turn) {
        if (!subscribers_.unsubscribe(turn.client, readSubscriptionId(params))) {
            throw Refusal{RpcError::InvalidParams, "this client has no such subscription"};
        }
        releaseHeldChange();
        return resultOf({});
    }

    const ServerOptions options_;
    std::unique_ptr<SocketFile> socket_;
    ServedSources sources_;
    Transport transport_;
    Subscribers subscribers_;
    Updater updater_;
    std::atomic<uint64_t> lastSubscription_ = 0;

    std::mutex mutex_;
    std::condition_variable signal_;
    std::deque<std::function<void()>> jobs_;
    bool isStopping_ = false;
    std::vector<std::thread> workers_;
};

Result<std::unique_ptr<CompileServer>> CompileServer::start(ServerOptions options) {
    const std::string path = pathText(options.socket);
    const auto refusal = [&](const std::string& reason) {
        return Diagnostics{makeError(codes::kCannotListen, "cannot serve: " + reason, {path})};
    };
    try {
        options = completed(std::move(options));
        // To a library, no folders would mean no limits.
        if (options.build.library.confinedTo.empty()) return {.diagnostics = refusal("there is no search folder")};
        auto socket = std::make_unique<SocketFile>();
        if (const std::string reason = socket->claim(path); !reason.empty())
            return {.diagnostics = {makeError(codes::kCannotListen, "cannot listen here: " + reason, {path})}};
        auto state = std::make_unique<State>(std::move(options), std::move(socket));
        if (const std::string reason = state->start(); !reason.empty()) return {.diagnostics = refusal(reason)};
        return {std::unique_ptr<CompileServer>(new CompileServer(std::move(state)))};
    } catch (const std::exception& exception) {
        return {.diagnostics = refusal(exception.what())};
    }
}

CompileServer::CompileServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

CompileServer::~CompileServer() = default;

}  // namespace spvmix
