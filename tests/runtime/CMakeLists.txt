spvmix_add_suite(runtime spvmix_test_support spvmix::tools spvmix_sample_materials)

# The embedding guide's code blocks become a header, so the page cannot go stale.
set(guide ${PROJECT_SOURCE_DIR}/docs/embedding.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} text)
string(REGEX REPLACE "```cpp\n" "*/\n" text "${text}")
string(REGEX REPLACE "```\n" "/*\n" text "${text}")
file(CONFIGURE OUTPUT embedding_guide.inc CONTENT "/*\n@text@*/\n" @ONLY)
target_include_directories(test_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_program(XVFB_RUN xvfb-run)
if(XVFB_RUN)
    add_test(NAME viewer COMMAND ${XVFB_RUN} -a -s "-screen 0 640x480x24"
        bash ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.sh $<TARGET_FILE:spvmix> $<TARGET_FILE:spvmix_switching>)
    set_tests_properties(viewer PROPERTIES TIMEOUT 300)
else()
    message(WARNING "xvfb-run was not found, so the viewer is not tested")
endif()
