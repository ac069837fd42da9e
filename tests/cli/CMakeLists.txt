spvmix_add_suite(cli spvmix_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE SPVMIX_PROGRAM="${run_spvmix}")
add_dependencies(test_cli spvmix)
