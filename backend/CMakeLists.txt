spvmix_add_library(backend)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
target_link_libraries(spvmix_backend PUBLIC spvmix::ir
    PRIVATE SPIRV-Tools-opt SPIRV-Tools-static ${json})

# Static libraries, so each comes before those that it needs.
foreach(part msl hlsl glsl core)
    find_library(SPIRV_CROSS_${part} spirv-cross-${part} REQUIRED)
    target_link_libraries(spvmix_backend PRIVATE ${SPIRV_CROSS_${part}})
endforeach()
spvmix_install(backend spvmix_backend)
