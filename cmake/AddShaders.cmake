# spvmix_add_shaders(NAME INPUTS path... [OUTPUT file] [SEARCH_PATHS folder...] [DEFINES NAME[=VALUE]...]
#                    [STORE_FRAGMENTS] [NO_SAMPLES] [OPTIONS argument...])
#
# Adds the target NAME, which keeps a pack up to date with `spvmix build`. docs/installing.md has the details.
function(spvmix_add_shaders name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STORE_FRAGMENTS;NO_SAMPLES" OUTPUT "INPUTS;SEARCH_PATHS;DEFINES;OPTIONS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "spvmix_add_shaders(${name}) does not know '${arg_UNPARSED_ARGUMENTS}'.")
    elseif(NOT DEFINED arg_INPUTS)
        message(FATAL_ERROR "spvmix_add_shaders(${name}) needs INPUTS.")
    endif()
    if(SPVMIX_COMMAND)
        set(command "${SPVMIX_COMMAND}")
    elseif(TARGET spvmix::cli)
        set(command $<TARGET_FILE:spvmix::cli>)
    else()
        message(FATAL_ERROR "spvmix_add_shaders(${name}) needs the component 'cli', or a program in SPVMIX_COMMAND.")
    endif()

    set(pack ${name}.pack)
    if(DEFINED arg_OUTPUT)
        set(pack "${arg_OUTPUT}")
    endif()
    cmake_path(ABSOLUTE_PATH pack BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    cmake_path(GET pack PARENT_PATH pack_folder)
    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")

    # The samples are named here, so that a command that is not installed gives the same pack.
    if(NOT arg_NO_SAMPLES)
        get_property(samples GLOBAL PROPERTY SPVMIX_SAMPLE_SHADERS)
        list(APPEND arg_SEARCH_PATHS "${samples}")
    endif()
    set(arguments --quiet --no-samples)
    foreach(input IN LISTS arg_INPUTS)
        cmake_path(ABSOLUTE_PATH input NORMALIZE)
        list(APPEND arguments "${input}")
    endforeach()
    foreach(folder IN LISTS arg_SEARCH_PATHS)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        list(APPEND arguments -I "${folder}")
    endforeach()
    foreach(define IN LISTS arg_DEFINES)
        list(APPEND arguments -D "${define}")
    endforeach()
    if(arg_STORE_FRAGMENTS)
        list(APPEND arguments --store-fragments)
    endif()

    set(afterwards "")
    if(NOT CMAKE_GENERATOR MATCHES Ninja)
        # A pack that is up to date is not rewritten, and only Ninja then remembers that the command has run.
        list(APPEND afterwards COMMAND "${CMAKE_COMMAND}" -E touch "${pack}")
    endif()
    if(CMAKE_GENERATOR MATCHES Makefiles)
        # CMake adds each depfile to this list and never drops an entry, so a deleted file would rebuild for ever.
        list(APPEND afterwards COMMAND "${CMAKE_COMMAND}" -E rm -f CMakeFiles/${name}.dir/compiler_depend.internal)
    endif()
    add_custom_command(OUTPUT "${pack}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${pack_folder}"
        COMMAND "${command}" build ${arguments} ${arg_OPTIONS} -o "${pack}" --depfile "${depfile}"
        ${afterwards}
        DEPENDS "${command}"
        DEPFILE "${depfile}"
        COMMENT "Building the shaders of ${name}"
        VERBATIM)
    add_custom_target(${name} ALL DEPENDS "${pack}")
    set_target_properties(${name} PROPERTIES SPVMIX_PACK "${pack}")
endfunction()
