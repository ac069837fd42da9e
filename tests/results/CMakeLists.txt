find_package(SPIRV-Tools REQUIRED)
spvmix_add_suite(results spvmix_test_support SPIRV-Tools-static)
