spvmix_add_suite(docs spvmix_test_support)
foreach(page effects fragments hlsl packs server targets transitions)
    spvmix_include_guide(test_docs ${page})
endforeach()

# The README's example is a whole program.
file(CONFIGURE OUTPUT readme.cpp CONTENT "#include \"README_guide.inc\"\n")
add_executable(readme_example ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
spvmix_include_guide(readme_example README)
target_link_libraries(readme_example PRIVATE spvmix::frontend spvmix::mixer)
add_test(NAME readme_example COMMAND readme_example WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(readme_example PROPERTIES PASS_REGULAR_EXPRESSION "\"key\": \"Brick.Map\"")

find_program(SPVMIX_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME pages COMMAND ${SPVMIX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py)
set_tests_properties(pages PROPERTIES ENVIRONMENT SPVMIX=${run_spvmix} TIMEOUT 600)
