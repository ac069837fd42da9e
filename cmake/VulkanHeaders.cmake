# Makes the target Vulkan::Headers. CMake's own search also wants the loader's library, which we never link.
if(NOT TARGET Vulkan::Headers)
    find_path(VULKAN_INCLUDE vulkan/vulkan.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
    add_library(Vulkan::Headers INTERFACE IMPORTED GLOBAL)
    target_include_directories(Vulkan::Headers INTERFACE ${VULKAN_INCLUDE})
endif()
