spvmix_add_suite(surfaces spvmix_test_support spvmix::tools)
spvmix_include_guide(test_surfaces templates)
