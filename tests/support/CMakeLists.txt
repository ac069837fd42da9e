add_library(spvmix_test_support STATIC checks.cpp linking.cpp system.cpp)
spvmix_configure_target(spvmix_test_support)
target_compile_options(spvmix_test_support PRIVATE ${SPVMIX_UNOPTIMISED})
target_link_libraries(spvmix_test_support
    PUBLIC spvmix_test_main spvmix::runtime spvmix::backend spvmix::frontend spvmix::mixer)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    add_library(spvmix_driver_leaks OBJECT driver_leaks.cpp)
    target_sources(spvmix_runtime INTERFACE $<BUILD_INTERFACE:$<TARGET_OBJECTS:spvmix_driver_leaks>>)
endif()
