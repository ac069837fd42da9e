find_package(CLI11 REQUIRED)

# What both programs hold.
file(GLOB shared CONFIGURE_DEPENDS dxc/*.cpp dxc.cpp outputs.cpp reporter.cpp
    ${PROJECT_SOURCE_DIR}/support/os/process/process_${SPVMIX_PLATFORM}.cpp)
add_library(spvmix_cli_shared OBJECT ${shared})
spvmix_configure_target(spvmix_cli_shared)
target_compile_definitions(spvmix_cli_shared PRIVATE SPVMIX_VERSION="${PROJECT_VERSION}")
target_link_libraries(spvmix_cli_shared PUBLIC spvmix::frontend spvmix::mixer spvmix::backend)

add_executable(spvmix-dxc dxc_main.cpp)
add_executable(spvmix::dxc ALIAS spvmix-dxc)
spvmix_configure_target(spvmix-dxc)
target_link_libraries(spvmix-dxc PRIVATE spvmix_cli_shared)
# A build starts this program once for each shader, so it loads no shared library but the C library's, and is not
# relocated.
get_target_property(fmt_type fmt::fmt TYPE)
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
cmake_path(GET ANTLR_RUNTIME PARENT_PATH antlr_folder)
if(PROJECT_IS_TOP_LEVEL AND LINUX AND fmt_type STREQUAL SHARED_LIBRARY AND EXISTS ${antlr_folder}/libantlr4-runtime.a
   AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${configuration}}" MATCHES -fsanitize)
    target_sources(spvmix-dxc PRIVATE dxc_alone.cpp)
    target_link_libraries(spvmix-dxc PRIVATE spvmix::frontend spvmix::grammar ${antlr_folder}/libantlr4-runtime.a)
    target_link_options(spvmix-dxc PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed -no-pie)
endif()
spvmix_install(dxc spvmix-dxc)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${shared})
list(FILTER sources EXCLUDE REGEX "/dxc_[a-z]+\\.cpp$")
if(NOT SPVMIX_VULKAN)
    list(FILTER sources EXCLUDE REGEX "/(test|render|view|preview_[a-z_]+)\\.cpp$")
endif()
add_executable(spvmix ${sources})
add_executable(spvmix::cli ALIAS spvmix)
spvmix_configure_target(spvmix)
file(RELATIVE_PATH samples ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/spvmix/shaders)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS SPVMIX_VERSION="${PROJECT_VERSION}")
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS SPVMIX_VULKAN=$<BOOL:${SPVMIX_VULKAN}>)
set_source_files_properties(sample_library.cpp PROPERTIES COMPILE_DEFINITIONS SPVMIX_PROGRAM_TO_SAMPLES="${samples}")
target_include_directories(spvmix SYSTEM PRIVATE ${LIBUV_INCLUDE})
target_link_libraries(spvmix PRIVATE spvmix_cli_shared spvmix::tools $<TARGET_NAME_IF_EXISTS:spvmix::viewer> CLI11::CLI11 ${json})
spvmix_install(cli spvmix)

# The viewer opens GLFW at run time, and Windows has none of its own.
if(WIN32 AND SPVMIX_VULKAN)
    find_file(GLFW_DLL glfw3.dll HINTS ${GLFW_INCLUDE}/../bin PATH_SUFFIXES bin REQUIRED)
    configure_file(${GLFW_DLL} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/glfw3.dll COPYONLY)
    if(SPVMIX_INSTALL)
        install(FILES ${GLFW_DLL} TYPE BIN)
    endif()
endif()
