spvmix_add_library(mixer)
target_link_libraries(spvmix_mixer PUBLIC spvmix::ir)
spvmix_install(mixer spvmix_mixer)
