file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(spvmix_fuzz_targets STATIC ${sources})
spvmix_configure_target(spvmix_fuzz_targets)
target_compile_definitions(spvmix_fuzz_targets PRIVATE SPVMIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(spvmix_fuzz_targets PUBLIC spvmix::tools PRIVATE ${json})
# The fuzzer should be led by the product's code, not by these.
target_compile_options(spvmix_fuzz_targets PRIVATE ${SPVMIX_UNOPTIMISED} $<$<BOOL:${SPVMIX_LIBFUZZER}>:-fno-sanitize=fuzzer-no-link>)

add_subdirectory(replay)

# Without libFuzzer the driver has no main, and is compiled only so that it cannot go stale.
if(SPVMIX_LIBFUZZER)
    add_executable(spvmix_fuzz driver.cpp)
    target_link_options(spvmix_fuzz PRIVATE -fsanitize=fuzzer)
else()
    add_library(spvmix_fuzz OBJECT driver.cpp)
endif()
spvmix_configure_target(spvmix_fuzz)
target_link_libraries(spvmix_fuzz PRIVATE spvmix_fuzz_targets)
