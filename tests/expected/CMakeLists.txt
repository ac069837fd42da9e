find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME expected COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py ${run_spvmix})
