spvmix_add_suite(pictures spvmix_test_support spvmix::viewer)

if(UNIX)
    find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
    add_test(NAME damaged_files COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/damaged_files_test.py)
    set_tests_properties(damaged_files PROPERTIES ENVIRONMENT SPVMIX=$<TARGET_FILE:spvmix> TIMEOUT 300)
endif()
