# Run as a script: writes OUTPUT, a header with a hash of the compiler's sources, which are listed in the file SOURCES.
# The disk cache has it in every key, so that no build trusts the entries of another.
file(STRINGS ${SOURCES} sources ENCODING UTF-8)
set(hashes "")
foreach(source ${sources})
    file(SHA1 ${source} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA1 identity "${hashes}")
file(WRITE ${OUTPUT} "#pragma once\n\ninline constexpr const char* kCompilerIdentity = \"${identity}\";\n")
