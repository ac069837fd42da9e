# The tests name files by this system's paths, which an emulated program spells differently.
if(CMAKE_CROSSCOMPILING)
    return()
endif()
find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name protocol language material project neovim mutations)
    add_test(NAME lsp_${name} COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(lsp_${name} PROPERTIES ENVIRONMENT "SPVMIX=${run_spvmix}")
endforeach()
