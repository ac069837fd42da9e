// The real server, through its socket: the protocol, changes, confinement, and clients that misbehave.
#include <spvmix/shader_mixer.h>

#include <cstdio>
#include <future>
#include <random>

#include "tests/server/fixture.h"
#include "tests/support/pages.h"
#include "tools/protocol/rpc.h"

#ifdef _WIN32
#include <sddl.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#endif

namespace spvmix::test {
namespace {

std::string codeOf(const JsonValue& result) {
    return firstCodeOf(diagnosticsOf(result));
}

std::string spirvOf(const JsonValue& result) {
    INFO(toText(diagnosticsOf(result)));
    std::string code = fromBase64(textOf(memberOf(result, "program"), "spirv")).value_or("");
    REQUIRE(!code.empty());
    return code;
}

std::string linkHere(const Project& project, const std::string& input, const LoadOptions& options = {}) {
    ShaderLibrary library({.searchPaths = {project.at("shaders")}});
    const Program program = valueOf(ShaderMixer(library).link(valueOf(library.load(input, options))));
    checkValid(program);
    return {reinterpret_cast<const char*>(program.words().data()), program.words().size_bytes()};
}

/// Starts once the server is ready.
struct Client : RawClient {
    explicit Client(const Project& project) : RawClient(project), ready(expect("ready")) {}
    JsonValue ready;
};

/// A request whose answer has about 100 KB.
std::string bulkyRequest() {
    return fmt::format(R"({{"jsonrpc":"2.0","id":"{}","method":"status"}})", std::string(100'000, 'x')) + '\n';
}

/// Collects a hosted server's log.
class Log {
public:
    auto sink() {
        return [this](const std::string& line, const Diagnostics&) {
            const std::lock_guard lock(mutex_);
            text_ += line + '\n';
        };
    }
    bool says(std::string_view part) {
        const std::lock_guard lock(mutex_);
        return has(text_, part);
    }

private:
    std::mutex mutex_;
    std::string text_;
};

}  // namespace

#ifdef _WIN32

TEST_CASE_FIXTURE(Project, "socket: only its owner can open the pipe, and only one server can have it") {
    Server first(*this);
    Client client(*this);
    CHECK(peerIsThisUser(client.pipe()));
    std::vector<std::byte> descriptor(1024);
    DWORD size = 0;
    char* text = nullptr;
    REQUIRE(GetKernelObjectSecurity(client.pipe().handle, DACL_SECURITY_INFORMATION, descriptor.data(), 1024, &size));
    REQUIRE(ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor.data(), SDDL_REVISION_1,
                                                                 DACL_SECURITY_INFORMATION, &text, nullptr));
    const std::string rules = text;
    LocalFree(text);
    INFO(rules);
    // The network is denied, and one account is allowed.
    CHECK(std::count(rules.begin(), rules.end(), '(') == 2);
    CHECK((has(rules, "(D;") && has(rules, ";NU)(A;") && (has(rules, ";S-1-") || has(rules, ";LA)"))));

    write("shaders2/Secret.sdsl", pixelShader("Secret", "1"));
    CHECK(flagOf(client.call("link", jsonText(Json{{"input", path() + "\\SHADERS\\plain.sdsl"}})), "ok"));
    for (const std::string& outside : {std::string("..\\shaders2\\Secret.sdsl"), at("shaders2/Secret.sdsl")}) {
        CHECK(codeOf(client.call("link", jsonText(Json{{"input", outside}}))) == "outside-search-folders");
    }

    Server second(*this);
    CHECK(second.stop(0) == 1);
    CHECK(has(second.output(), "the socket is in use"));
    first.checkStops();
    client.awaitEnd();
    const Server third(*this);
    CHECK(flagOf(Client(*this).call("status"), "ready"));
}

#else

TEST_CASE_FIXTURE(Project, "socket: only its owner can open it, and a signal removes it") {
    for (const int signal : {SIGINT, SIGTERM}) {
        const mode_t mask = umask(0);
        Server server(*this);
        umask(mask);
        struct stat status {};
        while (lstat(socket().c_str(), &status) != 0) REQUIRE(!has(server.output(), "error"));
        CHECK(S_ISSOCK(status.st_mode));
        CHECK((status.st_mode & 0777) == 0600);
        Client client(*this);
        server.awaitOutput("ready");
        CHECK(server.stop(signal) == 0);
        CHECK(!fs::exists(socket()));
        client.awaitEnd();
    }
}

TEST_CASE_FIXTURE(Project, "socket: a stale one is replaced, and nothing else is") {
    {
        Server first(*this);
        Client client(*this);
        Server second(*this);
        CHECK(second.stop(0) == 1);
        CHECK(has(second.output(), "the socket is in use"));
        CHECK(flagOf(Client(*this).call("status"), "ready"));
        CHECK(first.stop(SIGKILL) == -SIGKILL);
    }
    REQUIRE(fs::is_socket(socket()));
    fs::create_symlink(socket(), at("link"));
    write("file", "precious");
    for (const std::string& taken : {at("link"), at("file"), at("shaders"), at("no/s"), at(std::string(120, 's'))}) {
        CHECK(!SocketFile().claim(taken).empty());
    }
    CHECK(fs::is_symlink(at("link")));
    CHECK(readFile(at("file")) == "precious");

    Server third(*this);
    CHECK(flagOf(Client(*this).call("status"), "ready"));
    // What has taken the name meanwhile is not the server's to remove.
    fs::rename(at("file"), socket());
    CHECK(third.stop(SIGTERM) == 0);
    CHECK(readFile(socket()) == "precious");
}

#endif

TEST_CASE_FIXTURE(Project, "the command refuses what it cannot serve, and leaves no socket") {
    const std::pair<const char*, int> cases[] = {
        {"nowhere", 1}, {"-o game.pack", 2}, {"--log shaders/Base.sdsl", 1}, {"--log no/log", 1}};
    for (const auto& [arguments, code] : cases) {
        CHECK(Server(*this, arguments).stop(0) == code);
        CHECK(!fs::exists(socket()));
    }
    CHECK(readFile(at("shaders/Base.sdsl")) == baseShader("1"));
}

TEST_CASE_FIXTURE(Project, "requests: links give the bytes of a local link") {
    write("shaders/deep/Scaled.sdsl", pixelShader("Scaled", "Level() * SCALE"));
    write("shaders/Look.sdfx", "effect Look { using params K; mixin Scaled; mixin macro K.SCALE; }");
    write("shaders/plain.json", R"({"mixins": ["Plain"]})");
    const Server server(*this, "-I shaders -D SCALE=2");
    Client client(*this);

    for (const std::string& input : {std::string("Plain"), std::string("Plain.sdsl"), std::string("plain.json"),
                                     std::string("shaders/Plain.sdsl"), at("shaders/deep/../Plain.sdsl")}) {
        CHECK(spirvOf(client.call("link", jsonText(Json{{"input", input}}))) == linkHere(*this, "Plain"));
    }
    const auto scaled = [&](const char* scale) { return linkHere(*this, "Scaled", {.macros = {{"SCALE", scale}}}); };
    CHECK(spirvOf(client.call("link", R"({"input":"deep/Scaled.sdsl"})")) == scaled("2"));
    CHECK(spirvOf(client.call("link", R"({"composition":{"mixins":["Scaled"]},"macros":{"SCALE":3}})")) == scaled("3"));
    CHECK(spirvOf(client.call("link", R"({"input":"Look","parameters":{"K.SCALE":2}})")) == scaled("2"));
    const JsonValue supplied = client.call("link", R"({"input":"Plain","supplyVertexStage":true})");
    CHECK(listOf(memberOf(memberOf(supplied, "program"), "reflection"), "entryPoints").size() == 2);
    CHECK(codeOf(client.call("link", R"({"input":"Plane"})")) == "unknown-shader");
}

TEST_CASE_FIXTURE(Project, "requests: each sees the files as they are, and not what others have loaded") {
    write("shaders/other/Plain.sdsl", pixelShader("Plain", "Level() + 50"));
    const Server server(*this, "-I shaders --debounce 600000");
    Client first(*this), second(*this);
    CHECK(spirvOf(first.call("link", R"({"input":"other/Plain.sdsl"})")) != linkHere(*this, "Plain"));
    CHECK(spirvOf(second.call("link", R"({"input":"Plain"})")) == linkHere(*this, "Plain"));

    save("shaders/Base.sdsl", baseShader("2"));
    CHECK(spirvOf(second.call("link", R"({"input":"Plain"})")) == linkHere(*this, "Plain"));
    CHECK(flagOf(first.call("compile", R"({"file":"Base.sdsl"})"), "ok"));
    const std::vector<uint32_t> fragment = valueOf(ShaderLibrary({.searchPaths = {at("shaders")}}).compile({"Base"}));
    CHECK(fromBase64(textOf(first.call("compile", R"({"shader":"Base"})"), "fragment"))
              .value_or("")
              .starts_with(std::string_view(reinterpret_cast<const char*>(fragment.data()), 20)));

    save("shaders/Base.sdsl", "\n" + baseShader("oops"));
    const JsonValue broken = first.call("compile", R"({"file":"Base.sdsl"})");
    CHECK(!flagOf(broken, "ok"));
    CHECK(has(toText(diagnosticsOf(broken)), "Base.sdsl:2:"));
    CHECK(has(toText(diagnosticsOf(broken)), "return oops;"));
}

TEST_CASE_FIXTURE(Project, "requests: diagnostics have the form that the library gives them, and odd text stays text") {
    const std::string file = write("shaders/Odd.sdsl", "#error \"a\\b\"\t\xE9\n");
    const Server server(*this);
    const JsonValue result = Client(*this).call("compile", jsonText(Json{{"file", file}}));
    const std::string here = toJson(ShaderLibrary().check(file, {}));
    CHECK(has(here, R"("lineText": "#error \"a\\b\"\t)"));
    CHECK(jsonText(memberOf(result, "diagnostics")) == jsonText(Json::parse(here)));
}

// Symbolic links need a privilege on Windows.
TEST_CASE_FIXTURE(Project, "requests: nothing outside the search folders is read" * doctest::skip(kIsWindows)) {
    write("shaders2/Secret.sdsl", pixelShader("Secret", "1"));
    write("shaders2/secret.hlsli", "#error SECRET\n");
    write("shaders/inc/fine.hlsli", "#define FINE 1\n");
    fs::create_symlink(at("shaders2/Secret.sdsl"), at("shaders/Secret.sdsl"));
    fs::create_symlink(at("shaders2/secret.hlsli"), at("shaders/linked.hlsli"));
    fs::create_directory_symlink(at("shaders2"), at("shaders/door"));
    fs::create_directory_symlink(at("shaders/inc"), at("shaders/inner"));
    fs::create_directory_symlink(at("shaders"), at("alias"));
    const Server server(*this, "-I alias");
    Client client(*this);

    for (const std::string& path :
         {at("shaders2/Secret.sdsl"), at("shaders2/Absent.sdsl"), at("shaders2"), at("shaders/../shaders2/Secret.sdsl"),
          at("shaders/Secret.sdsl"), std::string("../shaders2/Secret.sdsl"), std::string("door/Secret.sdsl")}) {
        INFO(path);
        CHECK(codeOf(client.call("link", jsonText(Json{{"input", path}}))) == "outside-search-folders");
        CHECK(codeOf(client.call("compile", jsonText(Json{{"file", path}}))) == "outside-search-folders");
    }
    CHECK(codeOf(client.call("link", R"({"input":"Secret"})")) == "unknown-shader");
    CHECK(codeOf(client.call("link", R"({"input":"Secret.sdsl"})")) == "cannot-read");

    const auto include = [&](const std::string& name) {
        save("shaders/User.sdsl", fmt::format("#include \"{}\"\n", name) + pixelShader("User", "FINE"));
        return diagnosticsOf(client.call("link", R"({"input":"User"})"));
    };
    for (const std::string& name : {at("shaders2/secret.hlsli"), std::string("../shaders2/secret.hlsli"),
                                    std::string("linked.hlsli"), std::string("door/secret.hlsli")}) {
        const Diagnostics refused = include(name);
        CHECK(firstCodeOf(refused) == "include-not-found");
        CHECK(has(toText(refused), "only inside its search folders"));
        // The same source reads the file when nothing confines it.
        CHECK(has(toText(ShaderLibrary({.searchPaths = {at("shaders")}}).check(at("shaders/User.sdsl"))), "SECRET"));
    }
    CHECK(include("inner/fine.hlsli").empty());
    CHECK(include("../shaders/inc/fine.hlsli").empty());
}

TEST_CASE_FIXTURE(Project, "messages: each fault gets its error, and the connection goes on") {
    const Server server(*this);
    Client client(*this);
    const std::pair<std::string, const char*> cases[] = {
        {"{\"jsonrpc\":\n", "-32700"},
        {"\"\xff\xfe\"\n", "-32700"},
        {std::string("{}\0x\n", 5), "-32700"},
        {std::string(100'000, '[') + "\n", "-32700"},
        {"7\n", "-32600"},
        {"[]\n", "-32600"},
        {"{\"id\":1,\"method\":\"status\"}\n", "-32600"},
        {"{\"jsonrpc\":\"2.0\",\"id\":[],\"method\":\"status\"}\n", "-32600"},
        {RawClient::request("status", "3"), "-32600"},
        {RawClient::request("explode"), "-32601"},
        {RawClient::request("link"), "-32602"},
        {RawClient::request("link", R"(["Plain"])"), "-32602"},
        {RawClient::request("link", R"({"input":4})"), "-32602"},
        {RawClient::request("link", R"({"input":"Plain","macro":{}})"), "-32602"},
        {RawClient::request("link", R"({"input":"Plain.sdsl\u0000"})"), "-32602"},
        {RawClient::request("link", R"({"composition":{"mixins":1}})"), "-32602"},
        {RawClient::request("variant", R"({"shader":"Plain","stage":"pixel"})"), "-32602"},
        {RawClient::request("unsubscribe", R"({"subscription":9})"), "-32602"},
        {std::string(size_t{5} << 20, 'x') + "\n", "-32000"},
    };
    for (const auto& [line, code] : cases) {
        const std::string start = line.substr(0, 100);
        INFO(start);
        client.send(line);
        CHECK(errorCodeOf(client.answer()) == code);
        CHECK(flagOf(client.call("status"), "ready"));
    }

    // Blank lines and notifications get no answer; a batch gets one; the last line needs no end.
    client.send("\r\n{\"jsonrpc\":\"2.0\",\"method\":\"explode\"}\n[{\"jsonrpc\":\"2.0\",\"id\":\"a\\n\",");
    client.send(R"("method":"status"},{"jsonrpc":"2.0","method":"status"},1])"
                "\r\n");
    client.send(R"({"jsonrpc":"2.0","id":1.50,"method":"link","params":{"input":"Plain"}})");
    // A named pipe cannot be closed in one direction.
    kIsWindows ? client.send("\n") : client.endInput();
    const JsonValue batch = client.answer();
    REQUIRE(batch.items.size() == 2);
    CHECK(textOf(batch.items[0], "id") == "a\n");
    CHECK(errorCodeOf(batch.items[1]) == "-32600");
    CHECK(memberOf(client.answer(), "id").text == "1.5");
    if (!kIsWindows) client.awaitEnd();
}

TEST_CASE_FIXTURE(Project, "messages: damaged requests all get an answer") {
    const Server server(*this);
    Client client(*this);
    const std::string sound = RawClient::request(
        "subscribe",
        R"({"composition":{"mixins":["Plain"],"compose":{"a":["Base<1>"]}},"macros":{"A":1},"parameters":{"K":[1,{}]}})");
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        std::string line = sound;
        const std::string_view letters = "{}[]\",:<>\\/.0aA \x80";
        line[random() % (line.size() - 1)] = letters[random() % letters.size()];
        if (!has(line, "\"id\"")) continue;
        INFO(line);
        client.send(line);
        const JsonValue answer = client.answer();
        CHECK(errorCodeOf(answer) != "-32603");
        CHECK(!findMember(answer, "result") != !findMember(answer, "error"));
    }
}

TEST_CASE_FIXTURE(Project, "changes: all subscribers hear of one, or of its errors") {
    const char* extra = "float Extra() { return 10; }";
    write("shaders/Base.sdsl", baseShader("1", extra));
    write("shaders/Fussy.sdsl", pixelShader("Fussy", "Level() + Extra()"));
    const Server server(*this, "-I shaders --log shaders/serve.log");
    Client plain(*this), listener(*this), bystander(*this);
    auto fussy = std::make_unique<Client>(*this);
    const uint64_t id = numberOf(plain.call("subscribe", R"({"input":"Plain"})"), "subscription");
    fussy->call("subscribe", R"({"input":"Fussy"})");
    listener.call("subscribe");

    // Plain compiles, and must wait for Fussy.
    save("shaders/Base.sdsl", baseShader("2"));
    for (Client* client : {&plain, fussy.get(), &listener})
        CHECK(codeOf(client->expect("failed")) == "undeclared-name");
    CHECK(!flagOf(bystander.call("status"), "ok"));
    server.awaitOutput("failed");
    CHECK(has(server.output(), "Fussy.sdsl:1:"));
    CHECK(has(readFile(at("shaders/serve.log")), "Fussy.sdsl:1:"));

    save("shaders/Fussy.sdsl", pixelShader("Fussy", "Level() + 10"));
    JsonValue changed = plain.expect("changed");
    REQUIRE(listOf(changed, "programs").size() == 1);
    CHECK(numberOf(listOf(changed, "programs")[0], "subscription") == id);
    CHECK(spirvOf(listOf(changed, "programs")[0]) == linkHere(*this, "Plain"));
    CHECK(listOf(fussy->expect("changed"), "programs").size() == 1);
    CHECK(listOf(listener.expect("changed"), "programs").empty());

    // A comment is no change, so the next news is of the uniform.
    save("shaders/Base.sdsl", "// Dim.\n" + baseShader("2"));
    plain.call("link", R"({"input":"Plain"})");
    save("shaders/Base.sdsl", baseShader("Gain", "float Gain;"));
    changed = plain.expect("changed");
    CHECK(numberOf(changed, "generation") == 2);
    REQUIRE(listOf(changed, "programs").size() == 1);
    CHECK(has(textOf(memberOf(listOf(changed, "programs")[0], "transition"), "summary"), "added"));

    // A client that leaves takes its objection with it.
    save("shaders/Fussy.sdsl", pixelShader("Fussy", "Gain"));
    plain.expect("changed");
    save("shaders/Base.sdsl", baseShader("3"));
    plain.expect("failed");
    fussy.reset();
    CHECK(listOf(plain.expect("changed"), "programs").size() == 1);

    plain.call("unsubscribe", jsonText(Json{{"subscription", id}}));
    bystander.call("subscribe", R"({"input":"Plain"})");
    save("shaders/Base.sdsl", baseShader("4"));
    CHECK(listOf(plain.expect("changed"), "programs").empty());
    CHECK(numberOf(bystander.expect("changed"), "generation") == 5);
}

TEST_CASE_FIXTURE(Project, "changes: an error holds back only what its edit touched") {
    write("shaders/Base.sdsl", baseShader("1", "float Extra() { return 10; }"));
    write("shaders/Fussy.sdsl", pixelShader("Fussy", "Extra()"));
    const auto apart = [](const char* value) {
        return fmt::format("shader Apart {{ stream float4 C : SV_Target0; void PSMain() {{ streams.C = {}; }} }};",
                           value);
    };
    write("shaders/Apart.sdsl", apart("1"));
    std::string arguments = "-I shaders";
    bool isBuilt = false;
    SUBCASE("in a program") {}
    SUBCASE("in the build") {
        arguments += " shaders/Fussy.sdsl";
        isBuilt = true;
    }
    const Server server(*this, arguments);
    server.awaitOutput("ready");
    Client held(*this), free(*this);
    held.call("subscribe", R"({"input":"Plain"})");
    if (!isBuilt) held.call("subscribe", R"({"input":"Fussy"})");
    free.call("subscribe", R"({"input":"Apart"})");
    const auto expectChange = [&](size_t ofHeld, size_t ofFree, bool isHeld) {
        CHECK(listOf(held.expect("changed"), "programs").size() == ofHeld);
        const JsonValue changed = free.expect("changed");
        CHECK(listOf(changed, "programs").size() == ofFree);
        CHECK(listOf(changed, "diagnostics").empty());
        CHECK(flagOf(changed, "held") == isHeld);
    };
    const auto expectFailure = [&] {
        for (Client* client : {&held, &free}) CHECK(codeOf(client->expect("failed")) == "undeclared-name");
    };

    save("shaders/Base.sdsl", baseShader("2"));
    expectFailure();
    save("shaders/Apart.sdsl", apart("2"));
    expectChange(0, 1, true);
    CHECK(!flagOf(free.call("status"), "ok"));

    // Plain is part of the broken change, so its own edits wait too.
    save("shaders/Plain.sdsl", pixelShader("Plain", "Level() + 1"));
    expectFailure();

    // A second error comes and goes by itself.
    save("shaders/Apart.sdsl", apart("oops"));
    expectFailure();
    save("shaders/Apart.sdsl", apart("2"));
    expectChange(0, 0, true);

    save("shaders/Fussy.sdsl", pixelShader("Fussy", "Level()"));
    expectChange(isBuilt ? 1 : 2, 0, false);
}

TEST_CASE_FIXTURE(Project, "changes: a program that has never linked holds nothing back, and comes when it can") {
    const Server server(*this);
    Client early(*this), other(*this);
    CHECK(codeOf(early.call("subscribe", R"({"input":"new/Late.sdsl"})")) == "cannot-read");
    other.call("subscribe", R"({"input":"Plain"})");
    save("shaders/Base.sdsl", baseShader("2"));
    CHECK(listOf(other.expect("changed"), "programs").size() == 1);
    CHECK(listOf(early.expect("changed"), "programs").empty());

    fs::create_directory(at("shaders/new"));
    save("shaders/new/Late.sdsl", pixelShader("Late", "oops"));
    CHECK(codeOf(early.expect("failed")) == "undeclared-name");
    save("shaders/new/Late.sdsl", pixelShader("Late", "Level()"));
    CHECK(listOf(early.expect("changed"), "programs").size() == 1);
    other.expect("changed");
}

TEST_CASE_FIXTURE(Project, "clients: those that stall or vanish harm no one else") {
    Log log;
    ServerOptions options{.log = log.sink()};
    const char* reason = nullptr;
    SUBCASE("by time") {
        options.limits.stallTimeout = std::chrono::milliseconds(200);
        reason = "stopped reading";
    }
    SUBCASE("by size") {
        options.limits.largestBacklog = 1000;
        reason = "too far behind";
    }
    const auto server = host(options);
    Client sound(*this), silent(*this), stalled(*this);
    sound.call("subscribe", R"({"input":"Plain"})");
    silent.send(R"({"jsonrpc":"2.0","id":)");
    for (int count = 0; count < 20; ++count) {
        RawClient vanishing(*this);
        vanishing.send(RawClient::request("subscribe", R"({"input":"Plain"})") + bulkyRequest());
    }
    // One answer that is larger than the kernel's buffers, and is never read.
    stalled.call("subscribe");
    stalled.send(fmt::format(R"({{"jsonrpc":"2.0","id":"{}","method":"status"}})", std::string(900'000, 'x')) + '\n');

    int level = 1;
    await([&] {
        save("shaders/Base.sdsl", baseShader(std::to_string(++level)));
        CHECK(listOf(sound.expect("changed"), "programs").size() == 1);
        return log.says(reason);
    });
    stalled.awaitEnd();
    await([&] { return numberOf(sound.call("status"), "clients") == 2; });
    silent.send("5,\"method\":\"status\"}\n");
    CHECK(numberOf(silent.answer(), "id") == 5);
}

TEST_CASE_FIXTURE(Project, "clients: one that sends faster than it reads gets every answer, in order") {
    const auto server = host();
    Client client(*this), other(*this);
    constexpr uint64_t kCount = 40;
    std::string requests;
    for (uint64_t id = 0; id < kCount; ++id) requests += bulkyRequest() + requestLine(id, "status", "{}");
    client.queue(requests);
    CHECK(flagOf(other.call("link", R"({"input":"Plain"})"), "ok"));
    for (uint64_t id = 0; id < kCount; ++id) {
        CHECK(textOf(client.answer(), "id").size() == 100'000);
        CHECK(numberOf(client.answer(), "id") == id);
    }
}

TEST_CASE_FIXTURE(Project, "clients: when there are too many, the idlest that has not subscribed makes room") {
    const auto server = host({.limits = {.mostClients = 2}});
    Client subscriber(*this);
    subscriber.call("subscribe");
    Client idle(*this), newcomer(*this);
    idle.awaitEnd();
    newcomer.call("subscribe");
    CHECK(errorCodeOf(RawClient(*this).answer()) == "-32001");
    CHECK(numberOf(subscriber.call("status"), "clients") == 2);
}

TEST_CASE_FIXTURE(Project, "build: a change is announced only when every variant has compiled") {
    write("shaders/.hidden/level.hlsli", "#define LEVEL 1\n");
    const auto lit = [](std::string_view names, std::string_view fancy) {
        return fmt::format("// $variants {}\n#include \".hidden/level.hlsli\"\n#ifdef FANCY\n{}#else\n{}#endif\n",
                           names, pixelShader("Lit", fancy), pixelShader("Lit", "Level()"));
    };
    write("shaders/Lit.sdsl", lit("FANCY", "Level() + LEVEL"));
    const auto changesOf = [](const JsonValue& changed) {
        std::string list;
        for (const JsonValue& item : listOf(changed, "variants")) {
            list += fmt::format("{} {}{};", textOf(item, "key"), textOf(item, "change"),
                                findMember(item, "transition") ? " with a transition" : "");
        }
        return list;
    };
    const char* arguments = "shaders -o shaders/game.pack";
    auto server = std::make_unique<Server>(*this, arguments);
    Client editor(*this), game(*this);
    CHECK(numberOf(editor.ready, "variants") == 2);
    CHECK(numberOf(editor.ready, "compiled") == 2);
    const std::string firstPack = readFile(at("shaders/game.pack"));
    const char* plainVariant = R"({"shader":"Lit","stage":"fragment","key":"FANCY=0"})";
    const std::string firstCode = spirvOf(game.call("variant", plainVariant));
    editor.call("subscribe");

    // Only the build reads this file.
    save("shaders/.hidden/level.hlsli", "#define LEVEL oops\n");
    CHECK(codeOf(editor.expect("failed")) == "undeclared-name");
    CHECK(flagOf(game.call("subscribe", R"({"input":"Plain"})"), "held"));
    save("shaders/Base.sdsl", baseShader("2"));
    editor.expect("failed");
    game.expect("failed");
    CHECK(readFile(at("shaders/game.pack")) == firstPack);
    CHECK(spirvOf(game.call("variant", plainVariant)) == firstCode);

    save("shaders/.hidden/level.hlsli", "#define LEVEL 2\n");
    CHECK(changesOf(editor.expect("changed")) == "FANCY=0 changed;FANCY=1 changed;");
    CHECK(listOf(game.expect("changed"), "programs").size() == 1);
    const Pack pack = valueOf(Pack::open(at("shaders/game.pack")));
    CHECK(spirvOf(game.call("variant", plainVariant)) == pack.variant(0).code);
    CHECK(spirvOf(game.call("variant", R"({"shader":"Lit","stage":"fragment","macros":{"FANCY":1}})")) ==
          pack.variant(1).code);
    CHECK(codeOf(game.call("variant", R"({"shader":"Lit","stage":"vertex"})")) == "variant-not-built");

    save("shaders/.hidden/level.hlsli", "#define LEVEL 3\n");
    CHECK(changesOf(editor.expect("changed")) == "FANCY=1 changed;");
    save("shaders/Base.sdsl", baseShader("Gain", "float Gain;"));
    CHECK(changesOf(editor.expect("changed")) ==
          "FANCY=0 changed with a transition;FANCY=1 changed with a transition;");
    save("shaders/Lit.sdsl", lit("FANCY={1,2}", "Level() + LEVEL"));
    CHECK(changesOf(editor.expect("changed")) == "FANCY=2 added;FANCY=0 removed;");

    server->checkStops();
    server = std::make_unique<Server>(*this, arguments);
    server->awaitOutput("ready: 2 variants, 0 compiled");
}

TEST_CASE_FIXTURE(Project, "build: one that fails at first is reported, confined, and mended by an edit") {
    write("outside/Stray.sdsl", "// $variants A\n#error SECRET\n");
    write("outside/level.hlsli", "#error SECRET\n");
    if (!kIsWindows) fs::create_directory_symlink(at("outside"), at("shaders/door"));
    write("shaders/Lit.sdsl", "// $variants A\n#include \"../outside/level.hlsli\"\n" + pixelShader("Lit", "1"));
    const Server server(*this, "shaders");
    Client client(*this);
    CHECK(!flagOf(client.ready, "ok"));
    CHECK(codeOf(client.ready) == "include-not-found");
    CHECK(!has(jsonText(client.ready), "Stray"));
    client.call("subscribe");
    save("shaders/Lit.sdsl", "// $variants A\n" + pixelShader("Lit", "1"));
    CHECK(listOf(client.expect("changed"), "variants").size() == 2);
    save("shaders/New.hlsl", "float4 MainPS() : SV_Target { return 1; }\n");
    CHECK(listOf(client.expect("changed"), "variants").size() == 1);
    CHECK(flagOf(client.call("compile", R"({"file":"New.hlsl"})"), "ok"));
    CHECK(flagOf(client.call("link", R"({"input":"New.hlsl"})"), "ok"));
    write("outside/Far.hlsl", "float4 MainPS() : SV_Target { return 1; }\n");
    CHECK(!flagOf(client.call("link", R"({"composition":{"mixins":["outside/Far.hlsl"]}})"), "ok"));
    CHECK(flagOf(client.call("link", R"({"composition":{"mixins":["shaders/New.hlsl"]}})"), "ok"));
}

TEST_CASE_FIXTURE(Project, "build: the server outlives a write into its pack") {
    const auto lit = [](const char* colour) { return "// $variants A\n" + pixelShader("Lit", colour); };
    write("shaders/Lit.sdsl", lit("1"));
    requireNoErrors(buildVariants({.inputs = {at("shaders")}, .output = at("game.pack")}).diagnostics);
    const Server server(*this, "shaders -o game.pack");
    Client client(*this);
    client.call("subscribe");
    const auto variant = [&] {
        return spirvOf(client.call("variant", R"({"shader":"Lit","stage":"fragment","key":"A=1"})"));
    };
    const std::string before = variant();
    write("game.pack", "");
    CHECK(variant() == before);
    save("shaders/Lit.sdsl", lit("2"));
    CHECK(listOf(client.expect("changed"), "variants").size() == 2);
    CHECK(valueOf(Pack::open(at("game.pack"))).variantCount() == 2);
}

TEST_CASE_FIXTURE(Project, "build: a manifest's search paths are served, and a file outside them is explained") {
    write("project/m.json", R"({"searchPaths": ["../shaders"], "shaders": ["../shaders/Plain.sdsl"]})");
    const Server server(*this, "project/m.json");
    Client client(*this);
    CHECK(numberOf(client.ready, "variants") == 1);
    client.call("subscribe");
    write("outside/Far.sdsl", pixelShader("Far", "1"));
    save("project/m.json", R"({"searchPaths": ["../outside"], "shaders": ["../outside/Far.sdsl"]})");
    CHECK(has(toText(diagnosticsOf(client.expect("failed"))), "outside the search folders"));
}

// Symbolic links need a privilege on Windows.
TEST_CASE_FIXTURE(Project,
                  "changes: a retargeted link and a swapped parent folder are followed" * doctest::skip(kIsWindows)) {
    for (const std::string level : {"2", "3", "4"}) {
        write("v" + level + "/lib/Base.sdsl", baseShader(level));
        write("v" + level + "/lib/Plain.sdsl", "// $variants\n" + pixelShader("Plain", "Level()"));
    }
    fs::create_directory_symlink("v2", at("current"));
    std::string arguments;
    SUBCASE("by the build") {
        arguments = "current/lib";
    }
    SUBCASE("by a subscription alone") {
        arguments = "-I current/lib";
    }
    const Server server(*this, arguments);
    Client client(*this);
    client.call("subscribe", R"({"input":"Plain"})");
    const auto expectLevel = [&](const char* level) {
        write("shaders/Base.sdsl", baseShader(level));
        const JsonValue change = client.expect("changed");
        REQUIRE(listOf(change, "programs").size() == 1);
        CHECK(spirvOf(listOf(change, "programs")[0]) == linkHere(*this, "Plain"));
        CHECK(listOf(change, "variants").size() == (arguments == "current/lib" ? 1 : 0));
    };
    fs::create_directory_symlink("v3", at("next"));
    fs::rename(at("next"), at("current"));
    expectLevel("3");
    save("v3/lib/Base.sdsl", baseShader("5"));
    expectLevel("5");
#ifdef RENAME_EXCHANGE
    REQUIRE(renameat2(AT_FDCWD, at("v3").c_str(), AT_FDCWD, at("v4").c_str(), RENAME_EXCHANGE) == 0);
    expectLevel("4");
    save("v3/lib/Base.sdsl", baseShader("6"));
    expectLevel("6");
#endif
}

TEST_CASE_FIXTURE(Project, "build: a repair that is saved while it fails is not reported as a failure") {
    write("shaders/Lit.sdsl", "// $variants A\n" + pixelShader("Lit", "Typo"));
    std::atomic<bool> isRepairDue = false;
    ServerOptions options{.build = {.inputs = {at("shaders")}}};
    options.build.progress = [&](size_t done, size_t) {
        if (done > 0 && isRepairDue.exchange(false))
            save("shaders/Lit.sdsl", "// $variants A\n" + pixelShader("Lit", "1"));
        return true;
    };
    const auto server = host(options);
    Client client(*this);
    CHECK(!flagOf(client.ready, "ok"));
    client.call("subscribe");
    isRepairDue = true;
    write("shaders/notes.txt", "starts a build");
    CHECK(listOf(client.expect("changed"), "variants").size() == 2);
}

TEST_CASE_FIXTURE(Project, "build: one that a save overtakes is not announced, whatever it gave") {
    const auto lit = [](std::string_view head) { return fmt::format("{}\n{}", head, pixelShader("Lit", "1")); };
    write("shaders/Lit.sdsl", lit("// $variants A={1}"));
    write("shaders/level.hlsli", "#error not yet\n");
    std::function<void()> interruption;
    std::string edited;
    SUBCASE("it succeeds") {
        edited = lit("// $variants A={1,7,8}");
        interruption = [&] { save("shaders/Lit.sdsl", lit("// $variants A={1,2}")); };
    }
    SUBCASE("it fails in a file that no build has read before") {
        edited = lit("// $variants A={1,2}\n#include \"level.hlsli\"");
        interruption = [&] { save("shaders/level.hlsli", "\n"); };
    }
    SUBCASE("it misses a file") {
        edited = lit("// $variants A={1,2}\n#include \"new.hlsli\"");
        interruption = [&] { save("shaders/new.hlsli", "\n"); };
    }
    std::atomic<bool> isDue = false;
    ServerOptions options{.build = {.inputs = {at("shaders")}}};
    options.build.progress = [&](size_t done, size_t) {
        if (done > 0 && isDue.exchange(false)) interruption();
        return true;
    };
    const auto server = host(options);
    Client client(*this);
    client.call("subscribe");
    isDue = true;
    save("shaders/Lit.sdsl", edited);
    const JsonValue changed = client.expect("changed");
    REQUIRE(listOf(changed, "variants").size() == 1);
    CHECK(textOf(listOf(changed, "variants")[0], "key") == "A=2");
}

TEST_CASE_FIXTURE(Project, "build: its variants are counted as the command counts them") {
    const auto blit = [](std::string_view names) {
        return fmt::format(
            "// $variants {}\nfloat4 MainVS(float4 p : POSITION) : SV_Position {{ return p; }}\n"
            "float4 MainPS() : SV_Target {{ return 1; }}\n",
            names);
    };
    write("shaders/Blit.hlsl", blit("A"));
    const Server server(*this, "shaders");
    Client client(*this);
    server.awaitOutput("ready: 2 variants, 2 compiled");
    CHECK(numberOf(client.ready, "variants") == 2);
    client.call("subscribe");
    save("shaders/Blit.hlsl", blit("A={0,1,2}"));
    client.expect("changed");
    CHECK(numberOf(client.call("status"), "variants") == 3);
}

TEST_CASE_FIXTURE(Project, "build: clients are served while it runs, and hear 'ready' when it ends") {
    write("shaders/Lit.sdsl", "// $variants A\n" + pixelShader("Lit", "1"));
    std::atomic<bool> mayGoOn = false;
    ServerOptions options{.build = {.inputs = {at("shaders")}}};
    options.build.progress = [&](size_t, size_t) {
        for (int waited = 0; !mayGoOn && waited < kPatience.count(); ++waited)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        return true;
    };
    const auto server = host(options);
    RawClient client(*this);
    CHECK(flagOf(client.call("link", R"({"input":"Plain"})"), "ok"));
    CHECK(!flagOf(client.call("status"), "ready"));
    mayGoOn = true;
    CHECK(numberOf(client.expect("ready"), "variants") == 2);
}

// The script opens a Unix domain socket.
TEST_CASE_FIXTURE(Project, "the manual's script works" * doctest::skip(kIsWindows)) {
    write("follow.py", codeBlocksOf("server.md", "python").at(0));
    std::future<int> script;  // Before the server, whose end is the script's too.
    Server server(*this);
    server.awaitOutput("ready");
    script = std::async(std::launch::async,
                        [&] { return runShell(path(), "python3 follow.py s Plain out.spv >script.log 2>&1"); });
    const auto awaitModule = [&] {
        const std::string expected = linkHere(*this, "Plain");
        await([&] { return fs::exists(at("out.spv")) && readFile(at("out.spv")) == expected; });
    };
    awaitModule();
    save("shaders/Base.sdsl", baseShader("Gain", "float Gain;"));
    awaitModule();
    server.checkStops();
    CHECK(script.get() == 0);
    CHECK(has(readFile(at("script.log")), "added"));
}

}  // namespace spvmix::test
