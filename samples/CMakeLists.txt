add_library(spvmix_sample_materials STATIC material_system.cpp gallery.cpp bindless_materials.cpp)
spvmix_configure_target(spvmix_sample_materials)
target_link_libraries(spvmix_sample_materials PUBLIC spvmix::runtime)
target_compile_definitions(spvmix_sample_materials PUBLIC SPVMIX_SAMPLE_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders"
    SPVMIX_SAMPLE_BINDLESS="${CMAKE_CURRENT_SOURCE_DIR}/bindless")

foreach(sample bindless demo families rays switching wall)
    add_executable(spvmix_${sample} ${sample}.cpp)
    spvmix_configure_target(spvmix_${sample})
    target_link_libraries(spvmix_${sample} PRIVATE spvmix_sample_materials)
endforeach()
target_compile_definitions(spvmix_wall PRIVATE SPVMIX_SAMPLE_TEXTURES="${CMAKE_CURRENT_SOURCE_DIR}/textures")

add_executable(spvmix_game game.cpp)
spvmix_configure_target(spvmix_game)
target_link_libraries(spvmix_game PRIVATE spvmix::mixer)

add_library(spvmix_sample_scene STATIC scene/engine.cpp scene/scene.cpp)
spvmix_configure_target(spvmix_sample_scene)
target_link_libraries(spvmix_sample_scene PUBLIC spvmix::vulkan)
add_executable(spvmix_scene scene/main.cpp)
spvmix_configure_target(spvmix_scene)
target_link_libraries(spvmix_scene PRIVATE spvmix_sample_scene)
