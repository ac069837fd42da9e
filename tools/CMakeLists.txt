spvmix_add_library(tools)
find_path(LIBUV_INCLUDE uv.h REQUIRED)
spvmix_link_system_library(spvmix_tools uv uv_a)
target_include_directories(spvmix_tools SYSTEM PRIVATE ${LIBUV_INCLUDE})
target_link_libraries(spvmix_tools PUBLIC spvmix::frontend PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

target_link_libraries(spvmix_tools PUBLIC spvmix::mixer spvmix::backend PRIVATE ${json})
# A pack's variants are reused only by the compiler that made them. The front end has an identity of its own.
file(GLOB_RECURSE builder_sources CONFIGURE_DEPENDS
    variants/*.cpp variants/*.h ../mixer/*.cpp ../mixer/*.h ../backend/*.cpp ../backend/*.h)
list(JOIN builder_sources "\n" builder_source_list)
file(CONFIGURE OUTPUT builder_sources.txt CONTENT "${builder_source_list}\n" @ONLY)
add_custom_command(OUTPUT identity/spvmix_compiler_identity.h
    COMMAND ${CMAKE_COMMAND} -DSOURCES=builder_sources.txt -DOUTPUT=identity/spvmix_compiler_identity.h
        -P ${PROJECT_SOURCE_DIR}/cmake/CompilerIdentity.cmake
    DEPENDS ${builder_sources} ${CMAKE_CURRENT_BINARY_DIR}/builder_sources.txt
    VERBATIM)
target_sources(spvmix_tools PRIVATE identity/spvmix_compiler_identity.h)
set_source_files_properties(variants/builder_identity.cpp PROPERTIES
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/identity)
spvmix_install(tools spvmix_tools)
