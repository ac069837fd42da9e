find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME dxc COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/dxc_test.py)
set_tests_properties(dxc PROPERTIES
    ENVIRONMENT "SPVMIX=${run_spvmix};SPVMIX_DXC=${run_spvmix-dxc};CMAKE=${CMAKE_COMMAND};SYSTEM=${CMAKE_SYSTEM_NAME}")
