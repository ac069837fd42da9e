# They measure with Linux's counters, against Debian's builds of other compilers.
if(NOT LINUX OR CMAKE_TOOLCHAIN_FILE)
    return()
endif()

find_package(benchmark REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)

# Debian's CMake files for these name programs that other packages bring, so the archives are found directly.
set(peers "")
foreach(name spirv-cross-glsl spirv-cross-core glslang MachineIndependent GenericCodeGen OSDependent OGLCompiler SPIRV
        glslang-default-resource-limits)
    find_library(PEER_${name} ${name} REQUIRED)
    list(APPEND peers ${PEER_${name}})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spvmix_benchmark EXCLUDE_FROM_ALL ${sources})
spvmix_configure_target(spvmix_benchmark)
target_compile_definitions(spvmix_benchmark PRIVATE SPVMIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(spvmix_benchmark PRIVATE spvmix::frontend spvmix::mixer spvmix::tools spvmix::runtime benchmark::benchmark
    ${peers} SPIRV-Tools-link SPIRV-Tools-opt SPIRV-Tools-static Threads::Threads)

add_executable(spvmix_runtime_benchmark EXCLUDE_FROM_ALL runtime/main.cpp ../drawing/scene/scene.cpp ../drawing/scene/spy.cpp)
spvmix_configure_target(spvmix_runtime_benchmark)
target_compile_definitions(spvmix_runtime_benchmark PRIVATE SPVMIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(spvmix_runtime_benchmark PRIVATE spvmix::frontend spvmix::mixer spvmix::vulkan)

add_executable(spvmix_family_benchmark EXCLUDE_FROM_ALL families/main.cpp)
spvmix_configure_target(spvmix_family_benchmark)
target_link_libraries(spvmix_family_benchmark PRIVATE spvmix_sample_materials)
