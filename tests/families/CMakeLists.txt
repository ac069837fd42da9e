spvmix_add_suite(families spvmix_test_support spvmix::tools)
target_sources(test_families PRIVATE ../runtime/host.cpp)
spvmix_include_guide(test_families families)

add_test(NAME families_sample COMMAND spvmix_families ${CMAKE_CURRENT_BINARY_DIR}/families.png 4)
