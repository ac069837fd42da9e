// Sources that a host gives through a callback.
#include "capi/compiler/source_reader.h"

#include "capi/call.h"
#include "capi/codes.h"
#include "support/diagnostics.h"

struct spvmix_source_reply {
    spvmix::Result<std::string> value;
};

namespace spvmix::capi {

SourceReader sourceReaderOf(spvmix_source_callback callback, std::shared_ptr<void> context) {
    return [callback, context = std::move(context)](const std::string& fileName) {
        spvmix_source_reply reply;
        callback(context.get(), fileName.c_str(), &reply);
        return std::move(reply.value);
    };
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_source_reply_set(spvmix_source_reply* reply, const void* bytes, size_t size) {
    return guard(nullptr, [&] { required(reply, "reply").value = {std::string(bytesOf(bytes, size))}; });
}

spvmix_status spvmix_source_reply_fail(spvmix_source_reply* reply, const char* reason) {
    return guard(nullptr, [&] {
        const std::string message = std::string("the host cannot read the file: ") + textOf(reason, "reason");
        required(reply, "reply").value = {.diagnostics = {makeError(capi::codes::kSourceCallback, message)}};
    });
}
