find_package(doctest REQUIRED)

add_library(spvmix_test_main STATIC main.cpp)
target_link_libraries(spvmix_test_main PUBLIC doctest::doctest)
# Assertions that expand to one call compile several times faster.
target_compile_definitions(spvmix_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# spvmix_add_suite(NAME LIBRARY...) makes the program test_NAME of every source below the current folder.
function(spvmix_add_suite name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_executable(test_${name} ${sources})
    spvmix_configure_target(test_${name})
    # Tests spend their time in the libraries and the driver, so optimising them only slows the build.
    target_compile_options(test_${name} PRIVATE -O0)
    target_compile_definitions(test_${name} PRIVATE SPVMIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test_${name} PRIVATE spvmix_test_main ${ARGN})
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
