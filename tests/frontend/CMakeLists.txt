spvmix_add_suite(frontend spvmix::frontend Threads::Threads)
