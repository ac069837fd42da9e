spvmix_add_suite(capi spvmix_test_support spvmix::capi)
target_compile_definitions(test_capi PRIVATE SPVMIX_VERSION="${PROJECT_VERSION}")
# The test of the zip checks those of the DLL.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    add_test(NAME capi_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh
        $<TARGET_FILE:spvmix_capi> ${PROJECT_SOURCE_DIR}/capi/include libspvmix.so.${PROJECT_VERSION_MAJOR})
endif()
