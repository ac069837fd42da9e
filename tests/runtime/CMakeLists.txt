spvmix_add_suite(runtime spvmix_test_support spvmix::tools spvmix_sample_materials)
spvmix_include_guide(test_runtime embedding)
spvmix_include_guide(test_runtime texture-programs)

add_test(NAME wall COMMAND spvmix_wall ${CMAKE_CURRENT_BINARY_DIR}/wall.png)

# Not looked for now: './dev test' installs it, perhaps after './dev demo' has configured the build.
add_test(NAME viewer COMMAND xvfb-run -a -s "-screen 0 640x480x24"
    bash ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.sh ${run_spvmix} ${run_spvmix_switching})
set_tests_properties(viewer PROPERTIES TIMEOUT 300)
if(WIN32)
    # Windows makes no window as narrow as 64 pixels.
    set_tests_properties(viewer PROPERTIES ENVIRONMENT WINDOW_SIDE=160)
endif()
