find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spvmix ${sources})
spvmix_configure_target(spvmix)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS SPVMIX_VERSION="${PROJECT_VERSION}")
target_link_libraries(spvmix PRIVATE spvmix::frontend spvmix::mixer spvmix::backend spvmix::tools spvmix::runtime CLI11::CLI11)
