add_test(NAME add_shaders_ninja COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/add_shaders_test.sh ${run_spvmix} Ninja)
add_test(NAME add_shaders_make
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/add_shaders_test.sh ${run_spvmix} "Unix Makefiles")

# The users' projects are built as the docs say, so they cannot link libraries that need a sanitizer's runtime
# or another toolchain.
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
if(SPVMIX_INSTALL AND NOT CMAKE_TOOLCHAIN_FILE
   AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${configuration}}" MATCHES -fsanitize)
    add_test(NAME install
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
    set_tests_properties(install PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
