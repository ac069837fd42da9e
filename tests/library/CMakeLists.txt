spvmix_add_suite(library spvmix_test_support spvmix::backend spvmix::frontend spvmix::mixer Threads::Threads)
