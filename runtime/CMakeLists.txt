spvmix_add_library(runtime)
# Only the headers of Vulkan and GLFW: both are opened at run time, so programs start on machines without them.
find_package(Vulkan REQUIRED)
find_path(GLFW_INCLUDE GLFW/glfw3.h REQUIRED)
find_path(STB_INCLUDE stb_image.h PATH_SUFFIXES stb REQUIRED)
spvmix_link_system_library(spvmix_runtime stb libstb.a)
target_include_directories(spvmix_runtime SYSTEM PRIVATE ${GLFW_INCLUDE} ${STB_INCLUDE})
target_link_libraries(spvmix_runtime
    PUBLIC spvmix::frontend spvmix::mixer spvmix::tools Vulkan::Headers
    PRIVATE spvmix::backend Threads::Threads ${CMAKE_DL_LIBS})
spvmix_install(runtime spvmix_runtime)
