if(WIN32 AND CMAKE_CROSSCOMPILING)
    add_library(wine_vulkan_loader MODULE vulkan_loader_windows.cpp)
    spvmix_configure_target(wine_vulkan_loader)
    target_link_libraries(wine_vulkan_loader PRIVATE Vulkan::Headers)
    set_target_properties(wine_vulkan_loader PROPERTIES PREFIX "" OUTPUT_NAME vulkan-1
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    add_test(NAME zip COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/zip_test.sh ${PROJECT_BINARY_DIR})
endif()
