spvmix_add_suite(backend spvmix_test_support)

find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME opengl COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/opengl_test.py)
set_tests_properties(opengl PROPERTIES ENVIRONMENT SPVMIX=${run_spvmix} TIMEOUT 600)
