# What every target of ours has in common.

if(MSVC)
    # C5030 is about the attributes of other compilers, which only guide the optimiser.
    add_compile_options(/utf-8 /bigobj /permissive- /Zc:preprocessor /Zc:__cplusplus /wd5030)
    set(SPVMIX_WARNINGS /W2 $<$<BOOL:${SPVMIX_WERROR}>:/WX>)
    set(SPVMIX_UNOPTIMISED /Od)
else()
    # Designated initialisers and Vulkan's structures leave fields at their defaults on purpose.
    set(SPVMIX_WARNINGS -Wall -Wextra $<$<BOOL:${SPVMIX_WERROR}>:-Werror> -Wno-missing-field-initializers)
    set(SPVMIX_UNOPTIMISED -O0)
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
        # A fused multiply and add rounds differently, and constants must fold to the same bits on every processor.
        add_compile_options(-ffp-contract=off)
    endif()
endif()
if(MINGW)
    # A folder compiled whole has more sections than the plain object format counts.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
endif()
if(WIN32)
    add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
    set(SPVMIX_PLATFORM windows)
    set(SPVMIX_OTHER_PLATFORM posix)
else()
    set(SPVMIX_PLATFORM posix)
    set(SPVMIX_OTHER_PLATFORM windows)
endif()

function(spvmix_configure_target target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${SPVMIX_WARNINGS}>")
    target_link_libraries(${target} PRIVATE fmt::fmt)
    spvmix_compile_folders_whole(${target})
    get_target_property(type ${target} TYPE)
    if(WIN32 AND type STREQUAL EXECUTABLE)
        spvmix_configure_windows_program(${target})
    endif()
endfunction()

# The manifest makes arguments UTF-8. The stack is large enough to compile on, which saves starting a thread for that.
function(spvmix_configure_windows_program target)
    set(folder ${PROJECT_SOURCE_DIR}/cmake/windows)
    if(MSVC)
        target_sources(${target} PRIVATE ${folder}/program.manifest)
        target_link_options(${target} PRIVATE /STACK:33554432 setargv.obj)
    else()
        target_sources(${target} PRIVATE ${folder}/program.rc)
        target_link_options(${target} PRIVATE LINKER:--stack,33554432)
    endif()
endfunction()

# Most of a file's compile time goes to headers, so each folder is one translation unit unless SPVMIX_UNITY_BUILD is
# off. The private names of a folder's files must therefore differ.
function(spvmix_compile_folders_whole target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SPVMIX_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
    # GCC takes an included source file for a header, where private types would be a mistake.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# spvmix_add_library(NAME [HEADERS folder...] [SOURCES pattern...] [EXCLUDE pattern...]) makes spvmix::NAME. By default
# its public headers are in include/, and its sources are all below the current folder. Patterns match in subfolders.
# Of two files that end in _posix.cpp and _windows.cpp, it takes the one that fits.
function(spvmix_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;SOURCES;EXCLUDE")
    if(NOT arg_HEADERS)
        set(arg_HEADERS include)
    endif()
    if(NOT arg_SOURCES)
        set(arg_SOURCES *.cpp)
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_SOURCES})
    if(arg_EXCLUDE)
        file(GLOB_RECURSE excluded CONFIGURE_DEPENDS ${arg_EXCLUDE})
        list(REMOVE_ITEM sources ${excluded})
    endif()
    list(FILTER sources EXCLUDE REGEX "_${SPVMIX_OTHER_PLATFORM}\\.cpp$")
    add_library(spvmix_${name} STATIC ${sources})
    add_library(spvmix::${name} ALIAS spvmix_${name})
    foreach(folder ${arg_HEADERS})
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        target_include_directories(spvmix_${name} PUBLIC $<BUILD_INTERFACE:${folder}>)
        set_property(TARGET spvmix_${name} APPEND PROPERTY SPVMIX_HEADERS ${folder})
    endforeach()
    target_compile_features(spvmix_${name} PUBLIC cxx_std_20)
    spvmix_configure_target(spvmix_${name})
endfunction()

# spvmix_add_identity(TARGET SOURCE PATTERN...) gives SOURCE the header spvmix_compiler_identity.h, with a hash of the
# files that the patterns match.
function(spvmix_add_identity target source)
    file(GLOB_RECURSE hashed CONFIGURE_DEPENDS ${ARGN})
    list(JOIN hashed "\n" lines)
    file(CONFIGURE OUTPUT identity_sources.txt CONTENT "@lines@\n" @ONLY)
    set(header identity/spvmix_compiler_identity.h)
    add_custom_command(OUTPUT ${header}
        COMMAND ${CMAKE_COMMAND} -DSOURCES=identity_sources.txt -DOUTPUT=${header}
            -P ${PROJECT_SOURCE_DIR}/cmake/CompilerIdentity.cmake
        DEPENDS ${hashed} ${CMAKE_CURRENT_BINARY_DIR}/identity_sources.txt
        VERBATIM)
    target_sources(${target} PRIVATE ${header})
    set_source_files_properties(${source} PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/identity)
endfunction()

# spvmix_link_system_library(TARGET NAME ARCHIVE) links a library that has no CMake package. Our own programs take its
# archive, so that they start sooner. Shared libraries and users do not, as it may not be position-independent.
function(spvmix_link_system_library target name archive)
    find_library(SPVMIX_${name}_LIBRARY NAMES ${name} ${archive} REQUIRED)
    find_library(SPVMIX_${name}_ARCHIVE ${archive})
    set(ours ${SPVMIX_${name}_LIBRARY})
    if(PROJECT_IS_TOP_LEVEL AND SPVMIX_${name}_ARCHIVE)
        set(ours $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,${ours},${SPVMIX_${name}_ARCHIVE}>)
    endif()
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${ours}> $<INSTALL_INTERFACE:${SPVMIX_${name}_LIBRARY}>)
endfunction()

# stb is only headers, but Debian makes a library of them.
function(spvmix_link_stb target)
    find_library(SPVMIX_stb_LIBRARY stb)
    if(SPVMIX_stb_LIBRARY)
        spvmix_link_system_library(${target} stb libstb.a)
        return()
    endif()
    foreach(part image image_write image_resize)
        string(TOUPPER ${part} macro)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/stb_${part}.c)
        file(CONFIGURE OUTPUT ${source} CONTENT "#define STB_${macro}_IMPLEMENTATION\n#include <stb_${part}.h>\n")
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -w)
        target_sources(${target} PRIVATE ${source})
    endforeach()
endfunction()
