find_package(doctest REQUIRED)

add_library(spvmix_test_main STATIC main.cpp)
target_link_libraries(spvmix_test_main PUBLIC doctest::doctest)
# Assertions that expand to one call compile several times faster.
target_compile_definitions(spvmix_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# run_TARGET is what a test's script starts. In a cross build that is a script, which starts the program in the emulator.
foreach(target spvmix spvmix-dxc spvmix_game spvmix_switching)
    set(run_${target} $<TARGET_FILE:${target}>)
    if(CMAKE_CROSSCOMPILING_EMULATOR)
        list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
        set(run_${target} ${PROJECT_BINARY_DIR}/emulated/${target})
        file(GENERATE OUTPUT ${run_${target}}
            CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:${target}>' \"$@\"\n"
            FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    endif()
endforeach()

# spvmix_add_suite(NAME LIBRARY...) makes the program test_NAME of every source below the current folder.
function(spvmix_add_suite name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_executable(test_${name} ${sources})
    spvmix_configure_target(test_${name})
    # Tests spend their time in the libraries and the driver, so optimising them only slows the build.
    target_compile_options(test_${name} PRIVATE ${SPVMIX_UNOPTIMISED})
    target_compile_definitions(test_${name} PRIVATE SPVMIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test_${name} PRIVATE spvmix_test_main ${ARGN})
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

# The C++ blocks of docs/PAGE.md, or of the README, become the header PAGE_guide.inc, so the page cannot go stale.
function(spvmix_include_guide target page)
    set(guide ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    if(page STREQUAL README)
        set(guide ${PROJECT_SOURCE_DIR}/README.md)
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
    file(READ ${guide} rest)
    set(code "")
    while(rest MATCHES "```cpp\n(.*)")
        set(rest "${CMAKE_MATCH_1}")
        string(FIND "${rest}" "```" end)
        string(SUBSTRING "${rest}" 0 ${end} block)
        string(APPEND code "${block}")
    endwhile()
    file(CONFIGURE OUTPUT ${page}_guide.inc CONTENT "@code@" @ONLY)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
