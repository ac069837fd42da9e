spvmix_add_suite(surface_tools spvmix_test_support spvmix::tools nlohmann_json::nlohmann_json)
