# The archive also holds support/, less its parallel loops, which need oneTBB and so belong to the front end's.
set(support ${PROJECT_SOURCE_DIR}/support)
spvmix_add_library(ir HEADERS include ${support}/include SOURCES *.cpp ${support}/*.cpp EXCLUDE ${support}/parallel/*)
find_path(SPIRV_HEADERS_INCLUDE spirv/unified1/spirv.hpp REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(UTFCPP_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(spvmix_ir SYSTEM PUBLIC $<BUILD_INTERFACE:${SPIRV_HEADERS_INCLUDE}>
    PRIVATE ${XXHASH_INCLUDE} ${UTFCPP_INCLUDE})
target_link_libraries(spvmix_ir PRIVATE ${json})
spvmix_install(ir spvmix_ir)
