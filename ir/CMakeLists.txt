# The archive also holds support/, less its parallel loops, which need oneTBB and so belong to the front end's.
set(support ${PROJECT_SOURCE_DIR}/support)
file(GLOB support_sources CONFIGURE_DEPENDS ${support}/*.cpp ${support}/json/*.cpp ${support}/os/*.cpp)
spvmix_add_library(ir ${support_sources})
target_include_directories(spvmix_ir PUBLIC $<BUILD_INTERFACE:${support}/include>)
find_path(SPIRV_HEADERS_INCLUDE spirv/unified1/spirv.hpp REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
target_include_directories(spvmix_ir SYSTEM PUBLIC $<BUILD_INTERFACE:${SPIRV_HEADERS_INCLUDE}>
    PRIVATE ${XXHASH_INCLUDE})
target_link_libraries(spvmix_ir PRIVATE ${json})
spvmix_install(ir spvmix_ir)
if(SPVMIX_INSTALL)
    install(DIRECTORY ${support}/include/ TYPE INCLUDE)
endif()
