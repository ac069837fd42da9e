# Finds the ANTLR 4 tool and its C++ runtime, and checks that the two work together: many systems ship a pair that does
# not. -DSPVMIX_ANTLR_PREFIX=DIR picks the pair installed below DIR.

set(SPVMIX_ANTLR_PREFIX "" CACHE PATH "A prefix that holds the ANTLR 4 tool and C++ runtime to use")
if(SPVMIX_ANTLR_PREFIX)
    set(where PATHS ${SPVMIX_ANTLR_PREFIX} NO_DEFAULT_PATH)
endif()
if(NOT "${SPVMIX_ANTLR_PREFIX}" STREQUAL "${ANTLR_SEARCHED_PREFIX}")
    foreach(found ANTLR_TOOL ANTLR_INCLUDE ANTLR_RUNTIME ANTLR_PAIR_WORKS)
        unset(${found} CACHE)
    endforeach()
    set(ANTLR_SEARCHED_PREFIX "${SPVMIX_ANTLR_PREFIX}" CACHE INTERNAL "")
endif()
find_program(ANTLR_TOOL NAMES antlr4 antlr ${where} PATH_SUFFIXES bin REQUIRED)
find_path(ANTLR_INCLUDE antlr4-runtime.h ${where} PATH_SUFFIXES antlr4-runtime include/antlr4-runtime REQUIRED)
find_library(ANTLR_RUNTIME NAMES antlr4-runtime antlr4-runtime-static ${where} PATH_SUFFIXES lib lib64 REQUIRED)

set(ANTLR_COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -no-listener -no-visitor -Xexact-output-dir)
# Tools before 4.9 write u8"" literals where std::string is wanted.
if(MSVC)
    set(ANTLR_COMPILE_OPTIONS /Zc:char8_t-)
else()
    set(ANTLR_COMPILE_OPTIONS -fno-char8_t)
endif()
if(WIN32 AND ANTLR_RUNTIME MATCHES "(runtime\\.a|static\\.lib|static\\.a)$")
    set(ANTLR_DEFINITIONS -DANTLR4CPP_STATIC)
    # Its identifiers come from the system.
    set(ANTLR_SYSTEM_LIBRARIES ole32)
endif()

# Clang rejects one header of the 4.9 runtime as C++20, and nothing uses it. A parser in `folder` finds this copy first.
function(antlr_copy_runtime_header folder)
    file(READ ${ANTLR_INCLUDE}/antlr4-runtime.h header)
    string(REPLACE "#include \"misc/InterpreterDataReader.h\"" "" header "${header}")
    file(CONFIGURE OUTPUT ${folder}/antlr4-runtime.h CONTENT "${header}" @ONLY)
endfunction()

if(NOT ANTLR_PAIR_WORKS)
    set(probe ${PROJECT_BINARY_DIR}/antlr-probe)
    file(WRITE ${probe}/Probe.g4 "parser grammar Probe;\ntokens { Word }\nwords : Word* EOF ;\n")
    antlr_copy_runtime_header(${probe})
    execute_process(COMMAND ${ANTLR_COMMAND} -o . Probe.g4 WORKING_DIRECTORY ${probe}
        RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(status EQUAL 0)
        file(APPEND ${probe}/Probe.cpp "int main() { return Probe(nullptr).getRuleNames().size() != 1; }\n")
        try_compile(compiled SOURCES ${probe}/Probe.cpp NO_CACHE
            COMPILE_DEFINITIONS ${ANTLR_COMPILE_OPTIONS} ${ANTLR_DEFINITIONS} -w -I${probe} -I${ANTLR_INCLUDE}
            LINK_LIBRARIES ${ANTLR_RUNTIME} ${ANTLR_SYSTEM_LIBRARIES} Threads::Threads OUTPUT_VARIABLE log)
    endif()
    if(NOT compiled)
        message(FATAL_ERROR "${log}\nThe ANTLR tool ${ANTLR_TOOL} does not work with the runtime ${ANTLR_RUNTIME}. "
            "Install a matching pair and name its prefix with -DSPVMIX_ANTLR_PREFIX=DIR.")
    endif()
    set(ANTLR_PAIR_WORKS TRUE CACHE INTERNAL "")
endif()
