spvmix_add_suite(pack spvmix_test_support)
target_compile_definitions(test_pack PRIVATE
    SPVMIX_PROGRAM="${run_spvmix}" SPVMIX_GAME="${run_spvmix_game}"
    PROGRAM_FILE="$<TARGET_FILE:spvmix>" GAME_FILE="$<TARGET_FILE:spvmix_game>" NM_PROGRAM="${CMAKE_NM}")
add_dependencies(test_pack spvmix spvmix_game)
