spvmix_add_library(frontend)
find_package(TBB REQUIRED)
target_link_libraries(spvmix_frontend PUBLIC spvmix::ir PRIVATE spvmix::grammar TBB::tbb ${json})

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS *.cpp *.h ../ir/*.cpp ../ir/*.h ../grammar/*)
list(JOIN compiler_sources "\n" compiler_source_list)
file(CONFIGURE OUTPUT compiler_sources.txt CONTENT "${compiler_source_list}\n" @ONLY)
add_custom_command(OUTPUT identity/spvmix_compiler_identity.h
    COMMAND ${CMAKE_COMMAND} -DSOURCES=compiler_sources.txt -DOUTPUT=identity/spvmix_compiler_identity.h
        -P ${PROJECT_SOURCE_DIR}/cmake/CompilerIdentity.cmake
    DEPENDS ${compiler_sources} ${CMAKE_CURRENT_BINARY_DIR}/compiler_sources.txt
    VERBATIM)
target_sources(spvmix_frontend PRIVATE identity/spvmix_compiler_identity.h)
set_source_files_properties(library/compiler_identity.cpp PROPERTIES
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/identity)
# oneTBB's library is not instrumented, so ThreadSanitizer would take each hand-over of a task for a race.
set_source_files_properties(library/parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
spvmix_install(frontend spvmix_frontend)
