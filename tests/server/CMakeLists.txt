spvmix_add_suite(server spvmix_test_support ${json})
target_include_directories(test_server SYSTEM PRIVATE ${LIBUV_INCLUDE})
# A Windows program starts another directly, also under Wine.
target_compile_definitions(test_server PRIVATE SPVMIX_PROGRAM="$<IF:$<BOOL:${WIN32}>,$<TARGET_FILE:spvmix>,${run_spvmix}>")
add_dependencies(test_server spvmix)
