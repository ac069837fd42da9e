spvmix_add_library(ir)
find_path(SPIRV_HEADERS_INCLUDE spirv/unified1/spirv.hpp REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
target_include_directories(spvmix_ir SYSTEM PUBLIC $<BUILD_INTERFACE:${SPIRV_HEADERS_INCLUDE}>
    PRIVATE ${XXHASH_INCLUDE})
target_link_libraries(spvmix_ir PRIVATE ${json})
spvmix_install(ir spvmix_ir)
