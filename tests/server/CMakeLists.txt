spvmix_add_suite(server spvmix_test_support ${json})
target_compile_definitions(test_server PRIVATE SPVMIX_PROGRAM="$<TARGET_FILE:spvmix>")
add_dependencies(test_server spvmix)
