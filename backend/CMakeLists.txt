spvmix_add_library(backend)
find_package(SPIRV-Tools REQUIRED)
target_link_libraries(spvmix_backend PUBLIC spvmix::ir PRIVATE SPIRV-Tools-static)
