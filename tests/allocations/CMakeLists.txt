spvmix_add_suite(allocations spvmix::frontend spvmix::mixer)
