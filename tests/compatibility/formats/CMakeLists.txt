spvmix_add_suite(compatibility spvmix_test_support ${json})
