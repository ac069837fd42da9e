find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME dxc COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/dxc_test.py)
set_tests_properties(dxc PROPERTIES
    ENVIRONMENT "SPVMIX=$<TARGET_FILE:spvmix>;SPVMIX_DXC=$<TARGET_FILE:spvmix-dxc>;CMAKE=${CMAKE_COMMAND}")
