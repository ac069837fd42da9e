# Debian's packages belong to the system's interpreter, which another one earlier in PATH would not see.
find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME farm COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/farm_test.py)
set_tests_properties(farm PROPERTIES ENVIRONMENT SPVMIX=${run_spvmix} TIMEOUT 600)
