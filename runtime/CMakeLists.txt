# The core draws linked programs, and needs no compiler. It uses only Vulkan's headers: the loader is opened at run
# time, so programs start on machines without it.
spvmix_add_library(vulkan HEADERS vulkan/include EXCLUDE reload/* textures/* preview/* testing/* viewer/*)
include(VulkanHeaders)
target_link_libraries(spvmix_vulkan PUBLIC spvmix::mixer Vulkan::Headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
spvmix_install(vulkan spvmix_vulkan)
if(SPVMIX_MIXER_ONLY)
    return()
endif()

# Hot swap and texture programs, which compile while a game runs.
spvmix_add_library(reload HEADERS reload/include SOURCES reload/*.cpp textures/*.cpp)
target_link_libraries(spvmix_reload PUBLIC spvmix::vulkan spvmix::tools PRIVATE Threads::Threads)
spvmix_install(reload spvmix_reload)

# The viewer and the test runner, on top of both. GLFW is opened at run time too.
spvmix_add_library(runtime SOURCES preview/*.cpp testing/*.cpp)
find_path(GLFW_INCLUDE GLFW/glfw3.h REQUIRED)
find_path(STB_INCLUDE stb_image.h PATH_SUFFIXES stb REQUIRED)
spvmix_link_stb(spvmix_runtime)
target_include_directories(spvmix_runtime SYSTEM PRIVATE ${GLFW_INCLUDE} ${STB_INCLUDE})
target_link_libraries(spvmix_runtime PUBLIC spvmix::reload PRIVATE Threads::Threads)
spvmix_install(runtime spvmix_runtime)

# What the commands 'render' and 'view' do. It is not installed, so users of the libraries need none of these.
spvmix_add_library(viewer HEADERS viewer/include SOURCES viewer/*.cpp)
find_path(TINYOBJ_INCLUDE tiny_obj_loader.h REQUIRED)
find_path(TINYGLTF_INCLUDE tiny_gltf.h REQUIRED)
find_path(IMGUI_INCLUDE imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
target_include_directories(spvmix_viewer SYSTEM PRIVATE ${GLFW_INCLUDE} ${TINYOBJ_INCLUDE} ${TINYGLTF_INCLUDE} ${IMGUI_INCLUDE})
# Debian's ImGui takes its font code from stb, which the runtime brings after it.
add_library(spvmix_imgui UNKNOWN IMPORTED GLOBAL)
set_target_properties(spvmix_imgui PROPERTIES IMPORTED_LOCATION ${IMGUI_LIBRARY} INTERFACE_LINK_LIBRARIES spvmix::runtime)
target_link_libraries(spvmix_viewer PRIVATE spvmix_imgui ${json} Threads::Threads PUBLIC spvmix::runtime)
