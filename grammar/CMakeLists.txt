include(Antlr)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(defer ${PROJECT_SOURCE_DIR}/cmake/DeferParserTables.cmake)
# The grammar is named by a relative path, because the tool copies that into its output.
add_custom_command(OUTPUT ${generated}/SdslParser.cpp ${generated}/SdslParser.h
    COMMAND ${ANTLR_COMMAND} -Werror -package spvmix_grammar -lib . -o ${generated} SdslParser.g4
    COMMAND ${CMAKE_COMMAND} -DPARSER=${generated}/SdslParser.cpp -P ${defer}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS SdslParser.g4 SdslTokens.tokens ${defer}
    COMMENT "Generating the SDSL parser")
antlr_copy_runtime_header(${generated})

# Generated code is optimised in every configuration: nobody steps through it, and a compiler cache can share it.
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
set(CMAKE_CXX_FLAGS_${configuration} "-O2 -DNDEBUG")

add_library(spvmix_grammar STATIC ${generated}/SdslParser.cpp)
add_library(spvmix::grammar ALIAS spvmix_grammar)
set_target_properties(spvmix_grammar PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(spvmix_grammar PRIVATE -w ${ANTLR_COMPILE_OPTIONS})
target_include_directories(spvmix_grammar SYSTEM PUBLIC "$<BUILD_INTERFACE:${generated};${ANTLR_INCLUDE}>")
target_compile_definitions(spvmix_grammar PUBLIC ${ANTLR_DEFINITIONS})
target_link_libraries(spvmix_grammar PUBLIC ${ANTLR_RUNTIME} ${ANTLR_SYSTEM_LIBRARIES} Threads::Threads)
spvmix_install(grammar spvmix_grammar)
