# What every target of ours has in common.

function(spvmix_configure_target target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${SPVMIX_WERROR}>:-Werror>
        # Designated initialisers and Vulkan's structures leave fields at their defaults on purpose.
        -Wno-missing-field-initializers)
    target_link_libraries(${target} PRIVATE fmt::fmt)
    spvmix_compile_folders_whole(${target})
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
# archive, so that they start sooner. Users get the shared library, as the archive may not be position-independent.
function(spvmix_link_system_library target name archive)
    find_library(SPVMIX_${name}_LIBRARY ${name} REQUIRED)
    find_library(SPVMIX_${name}_ARCHIVE ${archive})
    set(ours ${SPVMIX_${name}_LIBRARY})
    if(PROJECT_IS_TOP_LEVEL AND SPVMIX_${name}_ARCHIVE)
        set(ours ${SPVMIX_${name}_ARCHIVE})
    endif()
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${ours}> $<INSTALL_INTERFACE:${SPVMIX_${name}_LIBRARY}>)
endfunction()
