add_library(spvmix_sample_materials STATIC material_system.cpp gallery.cpp)
spvmix_configure_target(spvmix_sample_materials)
target_link_libraries(spvmix_sample_materials PUBLIC spvmix::runtime)
target_compile_definitions(spvmix_sample_materials PUBLIC SPVMIX_SAMPLE_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")

foreach(sample demo switching)
    add_executable(spvmix_${sample} ${sample}.cpp)
    spvmix_configure_target(spvmix_${sample})
    target_link_libraries(spvmix_${sample} PRIVATE spvmix_sample_materials)
endforeach()

add_executable(spvmix_game game.cpp)
spvmix_configure_target(spvmix_game)
target_link_libraries(spvmix_game PRIVATE spvmix::mixer)
