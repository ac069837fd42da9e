// One line of the server's protocol, read as a request and as an answer. No socket is involved.
#include <spvmix/pack.h>

#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"
#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"
#include "tools/server/served_sources.h"

namespace spvmix::fuzz {
namespace {

using namespace tools;

/// What the server does with a request, but for its subscriptions and its build.
Json serveRequest(const std::string& method, const JsonValue& params) {
    static ServedSources sources(sampleOptions());
    if (method == "link" || method == "subscribe") {
        const LinkRequest request = readLinkRequest(params, {});
        const Result<Program> program = sources.link(request);
        Json result = resultOf(program.diagnostics);
        if (isValidProgram(program)) result["program"] = programToJson(*program, request.isPacked);
        return result;
    }
    if (method == "compile") {
        const Result<std::vector<uint32_t>> words = sources.compile(readCompileRequest(params, {}));
        isAccepted(words);
        return resultOf(words.diagnostics);
    }
    if (method == "variant") return readVariantRequest(params).key;
    if (method == "unsubscribe") return readSubscriptionId(params);
    expectNoParams(params);
    return Json::object();
}

void readAsClient(const JsonValue& message) {
    const JsonValue& result = memberOf(message, "result");
    promise(toText(diagnosticsOf(result)).empty() == listOf(result, "diagnostics").empty(), "diagnostics are read");
    const Result<Program> program = programOf(result);
    if (isAccepted(program)) checkReflection(program->reflection());
}

bool runMessage(std::string_view input) {
    bool isServed = false;
    std::optional<BrokenPromise> broken;
    const std::string answer = answerLine(input, [&](const std::string& method, const JsonValue& params) {
        // `answerLine` would turn these into an error for the client, and hide them from us.
        try {
            Json result = serveRequest(method, params);
            isServed = true;
            return result;
        } catch (const std::exception& exception) {
            broken.emplace(exception.what());
            throw;
        }
    });
    promise(!broken, broken ? broken->what() : "");

    JsonValue message;
    if (!ir::parseJson(input, kMaxJsonDepth, message)) readAsClient(message);
    if (answer.empty()) return isServed;
    promise(answer.find('\n') == answer.size() - 1, "an answer is one line");
    promise(!ir::parseJson(answer, kMaxJsonDepth, message = {}), "an answer is JSON");
    readAsClient(message);
    return isServed;
}

Inputs messageSeeds() {
    Inputs seeds = textsWith({"jsonrpc"});
    const auto add = [&](std::string_view method, const std::string& params) {
        seeds.push_back(requestLine(1, method, Json::parse(params)));
        seeds.push_back(answerLine(seeds.back(), serveRequest));
    };
    add("status", "{}");
    add("unsubscribe", R"({"subscription":1})");
    add("compile", R"({"shader":"PointLights<4>","macros":{"A":"1"}})");
    add("compile", R"({"file":"inputs/Checker.sdsl"})");
    add("variant", R"({"shader":"Unlit","stage":"vertex","macros":{"A":1},"packed":true})");
    add("link", R"({"input":"Missing","parameters":{"P.N":[1,2]},"setPerGroup":true,"supplyVertexStage":false})");
    add("subscribe", R"({"input":"Unlit","packed":true})");
    for (const std::string& text : textsWith({"\"Unlit\""})) {
        const Json composition = Json::parse(text, nullptr, false, true);
        if (!composition.is_discarded()) add("link", jsonText(Json{{"composition", composition}}));
    }
    seeds.push_back(jsonText(Json::array({Json::parse(seeds[seeds.size() - 2]), Json::parse(seeds.back())})));
    return seeds;
}

}  // namespace

const Target kMessages = {"messages", runMessage, messageSeeds, mutateText};

}  // namespace spvmix::fuzz
