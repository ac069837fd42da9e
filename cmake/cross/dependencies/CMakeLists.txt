# Builds the libraries that spvmix links, for a platform that Debian has no binaries for. SOURCES holds Debian's
# unpacked source packages, and CMAKE_INSTALL_PREFIX holds the headers already. Only what we link is built.
cmake_minimum_required(VERSION 3.25)
project(spvmix_dependencies C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_compile_options(-w)
set(headers ${CMAKE_INSTALL_PREFIX}/include)

foreach(package antlr4-cpp-runtime fmtlib glfw3 imgui libuv1 onetbb spirv-cross spirv-tools)
    file(GLOB ${package} ${SOURCES}/${package}-*)
endforeach()

# Compiles a target as a few large files, which is several times quicker. Two files that define the same private name
# must not meet, so each goes to the first group that has none of its names.
function(compile_in_groups target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    get_target_property(folder ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source ${sources})
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
        file(READ ${source} text)
        string(REGEX MATCHALL " k[A-Z][A-Za-z0-9]* =| (GetStorageClass|IsSeparator|HasFloatingPoint)\\(|(insts|unified1)\\.inc"
            names "${text}")
        list(TRANSFORM names REPLACE ".*\\.inc" tables)
        # Windows' macros would clash with the others' names, and the other header has no guard.
        if(text MATCHES "<(windows|objbase)\\.h>|remove_unused_interface_variables_pass\\.h")
            continue()
        endif()
        foreach(group RANGE 99)
            set(others ${names_${group}})
            list(REMOVE_ITEM others ${names})
            if("${others}" STREQUAL "${names_${group}}")
                list(APPEND names_${group} ${names})
                set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
                break()
            endif()
        endforeach()
    endforeach()
endfunction()

file(GLOB_RECURSE sources ${antlr4-cpp-runtime}/runtime/src/*.cpp)
add_library(antlr4-runtime STATIC ${sources})
target_include_directories(antlr4-runtime PRIVATE ${antlr4-cpp-runtime}/runtime/src ${headers} ${headers}/utf8)
target_compile_definitions(antlr4-runtime PRIVATE ANTLR4CPP_STATIC $<$<BOOL:${WIN32}>:GUID_WINDOWS>)
compile_in_groups(antlr4-runtime)
set_target_properties(antlr4-runtime PROPERTIES CXX_STANDARD 14)
install(TARGETS antlr4-runtime)

set(FMT_INSTALL ON)
add_subdirectory(${fmtlib} fmt)

# Its own build makes a shared library, whose functions would then be exported by ours.
file(GLOB sources ${onetbb}/src/tbb/*.cpp)
add_library(tbb STATIC ${sources})
target_include_directories(tbb PUBLIC $<BUILD_INTERFACE:${onetbb}/include> $<INSTALL_INTERFACE:include>)
target_compile_definitions(tbb PRIVATE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1
    __TBB_detail__export_H TBB_EXPORT= TBBMALLOC_EXPORT=)
target_compile_options(tbb PRIVATE -mrtm -mwaitpkg $<$<CXX_COMPILER_ID:GNU>:-flifetime-dse=1>)
install(TARGETS tbb EXPORT TBBConfig)
install(EXPORT TBBConfig NAMESPACE TBB:: DESTINATION lib/cmake/TBB)

set(SPIRV_CROSS_CLI OFF)
foreach(part TESTS CPP REFLECT C_API UTIL)
    set(SPIRV_CROSS_ENABLE_${part} OFF)
endforeach()
add_subdirectory(${spirv-cross} spirv-cross EXCLUDE_FROM_ALL)
set(built spirv-cross-core spirv-cross-glsl spirv-cross-hlsl spirv-cross-msl)
compile_in_groups(spirv-cross-core)

set(SPIRV-Headers_SOURCE_DIR ${CMAKE_INSTALL_PREFIX})
set(SPIRV_SKIP_EXECUTABLES ON)
set(SPIRV_SKIP_TESTS ON)
set(SPIRV_WERROR OFF)
set(SKIP_SPIRV_TOOLS_INSTALL ON)
add_subdirectory(${spirv-tools} spirv-tools EXCLUDE_FROM_ALL)
set(needs "")
foreach(package SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
    string(REGEX REPLACE "Tools$" Tools-static target ${package})
    compile_in_groups(${target})
    list(APPEND built ${target})
    # Its own CMake packages name its shared library too, which is not built.
    file(CONFIGURE OUTPUT ${package}Config.cmake @ONLY CONTENT [[
if(NOT TARGET @target@)
    add_library(@target@ STATIC IMPORTED)
    set_target_properties(@target@ PROPERTIES IMPORTED_LOCATION "@CMAKE_INSTALL_PREFIX@/lib/lib@package@.a"
        INTERFACE_INCLUDE_DIRECTORIES "@headers@" INTERFACE_LINK_LIBRARIES "@needs@")
endif()
]])
    install(FILES ${PROJECT_BINARY_DIR}/${package}Config.cmake DESTINATION lib/cmake/${package})
    set(needs ${target})
endforeach()

add_library(imgui STATIC ${imgui}/imgui.cpp ${imgui}/imgui_draw.cpp ${imgui}/imgui_tables.cpp ${imgui}/imgui_widgets.cpp)
target_include_directories(imgui PRIVATE ${headers} ${headers}/stb)
list(APPEND built imgui)

if(WIN32)
    add_subdirectory(${libuv1} libuv EXCLUDE_FROM_ALL)
    list(APPEND built uv_a)

    set(BUILD_SHARED_LIBS ON)
    add_subdirectory(${glfw3} glfw EXCLUDE_FROM_ALL)
    list(APPEND built glfw)
endif()

add_custom_target(built ALL DEPENDS ${built})
install(TARGETS ${built})
