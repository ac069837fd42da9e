spvmix_add_suite(shipping spvmix_test_support spvmix::tools spvmix::capi spvmix_sample_scene)
