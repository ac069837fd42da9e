// A client of `spvmix serve` that reconnects, and subscribes again, by itself. It needs no compiler.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/pack.h>
#include <spvmix/program.h>
#include <spvmix/transition.h>

#include <spvmix/host_layout.h>
#include <chrono>
#include <functional>

namespace spvmix {

/// What the server is to link.
struct ProgramRequest {
    /// A shader, effect or surface name, or a file in the server's search folders. If it is empty, `composition` is
    /// linked.
    std::string input;
    Composition composition;
    std::vector<Composition::Macro> macros;
    std::string parameters;    ///< For effects: a JSON object, or empty.
    bool setPerGroup = false;  ///< These two are as in LinkOptions.
    bool supplyVertexStage = false;
    std::string pass;       ///< Of a surface, as in LoadOptions.
    bool noDemote = false;  ///< These three are as in LinkOptions.
    bool fixedImageFormats = false;
    std::shared_ptr<const HostLayout> hostLayout;
};

/// A subscription, with the program as it is now.
struct SubscribedProgram {
    uint64_t id = 0;  ///< It outlasts reconnections.
    Program program;
};

/// Something that the server, or the connection, has to tell.
struct ServerEvent {
    /// What happened.
    enum class Kind : uint8_t {
        Ready,         ///< The first time, and after each reconnection. The diagnostics are those of the build.
        Changed,       ///< Everything has compiled. The diagnostics are warnings.
        Failed,        ///< Keep the code that you have.
        Disconnected,  ///< The client keeps trying.
    };

    /// A new version of a subscribed program.
    struct ProgramChange {
        uint64_t id = 0;
        Program program;
        Transition transition;  ///< From the program that this client last handed over.
    };

    /// A stage of the server's build that differs. Those that changed while disconnected are not listed.
    struct ChangedVariant : VariantChange {
        std::string transition;  ///< As JSON; empty if the interface is as it was.
    };

    Kind kind = Kind::Ready;
    std::vector<ProgramChange> programs;
    std::vector<ChangedVariant> variants;
    Diagnostics diagnostics;
};

/// The client's time limits.
struct ClientOptions {
    /// How long a call waits for a server to be there and ready.
    std::chrono::milliseconds connectTimeout{10'000};
    /// How long it then waits for the answer.
    std::chrono::milliseconds answerTimeout{120'000};
    /// The pause between attempts to connect.
    std::chrono::milliseconds retryInterval{100};
};

/// A connection to a compile server. Any thread may call any member, the listener included; calls wait for their
/// answers.
class CompileClient {
public:
    /// Never waits: the server may start later. `listener` gets each event in order, on a thread of the client's.
    explicit CompileClient(const std::filesystem::path& socket, std::function<void(const ServerEvent&)> listener = {},
                           const ClientOptions& options = {});
    ~CompileClient();
    CompileClient(const CompileClient&) = delete;
    CompileClient& operator=(const CompileClient&) = delete;

    /// Compiles everything in a source file, without linking.
    Diagnostics compile(const std::string& file, const std::vector<Composition::Macro>& macros = {});
    /// Links once, from the server's sources as they are now.
    Result<Program> link(const ProgramRequest& request);
    /// One stage of the server's build, as last announced. It has no words if the target is not SPIR-V.
    Result<Program> variant(const std::string& shader, Stage stage, const std::string& key = {});

    /// Links, and from then on reports each new version of the program. The first report can come before this returns.
    Result<SubscribedProgram> subscribe(const ProgramRequest& request);
    /// Ends the reports on a `SubscribedProgram::id`.
    void unsubscribe(uint64_t id);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace spvmix
