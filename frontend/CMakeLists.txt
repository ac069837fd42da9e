set(parallel ${PROJECT_SOURCE_DIR}/support/parallel/parallel.cpp)
spvmix_add_library(frontend SOURCES *.cpp ${parallel})
find_package(TBB REQUIRED)
target_link_libraries(spvmix_frontend PUBLIC spvmix::ir PRIVATE spvmix::grammar TBB::tbb ${json})

spvmix_add_identity(spvmix_frontend cache/compiler_identity.cpp
    *.cpp *.h ../ir/*.cpp ../ir/*.h ../support/*.cpp ../support/*.h ../grammar/*)
# oneTBB's library is not instrumented, so ThreadSanitizer would take each hand-over of a task for a race.
if(NOT WIN32)
    set_source_files_properties(${parallel} PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
spvmix_install(frontend spvmix_frontend)
