# The archive also holds support/, less what a game can do without: parallel loops, processes and sockets.
set(support ${PROJECT_SOURCE_DIR}/support)
spvmix_add_library(ir HEADERS include ${support}/include SOURCES *.cpp ${support}/*.cpp
    EXCLUDE ${support}/parallel/* ${support}/os/process/* ${support}/os/socket/*)
find_path(SPIRV_HEADERS_INCLUDE spirv/unified1/spirv.hpp REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(UTFCPP_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(FP16_INCLUDE fp16.h REQUIRED)
target_include_directories(spvmix_ir SYSTEM PUBLIC $<BUILD_INTERFACE:${SPIRV_HEADERS_INCLUDE}>
    PRIVATE ${XXHASH_INCLUDE} ${UTFCPP_INCLUDE} ${FP16_INCLUDE})
target_link_libraries(spvmix_ir PRIVATE Threads::Threads ${CMAKE_DL_LIBS} ${json})
spvmix_install(ir spvmix_ir)

set(grammars ${SPIRV_HEADERS_INCLUDE}/spirv/unified1)
set(generator ${PROJECT_SOURCE_DIR}/cmake/OpcodeTables.cmake)
set(tables generated/spvmix_opcode_tables.h)
add_custom_command(OUTPUT ${tables}
    COMMAND ${CMAKE_COMMAND} -DGRAMMARS=${grammars} -DOUTPUT=${tables} -P ${generator}
    DEPENDS ${generator} ${grammars}/spirv.core.grammar.json ${grammars}/extinst.glsl.std.450.grammar.json
    VERBATIM)
target_sources(spvmix_ir PRIVATE ${tables})
target_include_directories(spvmix_ir PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
