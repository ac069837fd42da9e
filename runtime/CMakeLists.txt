spvmix_add_library(runtime)
# Only the headers: the loader is opened at run time, so programs start on machines without Vulkan.
find_package(Vulkan REQUIRED)
target_link_libraries(spvmix_runtime
    PUBLIC spvmix::ir Vulkan::Headers
    PRIVATE spvmix::backend spvmix::frontend spvmix::mixer Threads::Threads ${CMAKE_DL_LIBS})
