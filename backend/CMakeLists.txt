spvmix_add_library(backend)
find_package(SPIRV-Tools REQUIRED)
find_library(SPIRV_CROSS_CORE spirv-cross-core REQUIRED)
target_link_libraries(spvmix_backend PUBLIC spvmix::ir PRIVATE SPIRV-Tools-static ${SPIRV_CROSS_CORE})
