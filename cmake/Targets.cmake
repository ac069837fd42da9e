# What every target of ours has in common.

function(spvmix_configure_target target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE -Wall -Wextra -Werror
        # Designated initialisers and Vulkan's structures leave fields at their defaults on purpose.
        -Wno-missing-field-initializers)
    target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# spvmix_add_library(NAME) makes spvmix::NAME of every source below the current folder.
function(spvmix_add_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(spvmix_${name} STATIC ${sources})
    add_library(spvmix::${name} ALIAS spvmix_${name})
    target_include_directories(spvmix_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/include)
    spvmix_configure_target(spvmix_${name})
endfunction()
