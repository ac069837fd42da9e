spvmix_add_library(tools)
find_path(LIBUV_INCLUDE uv.h REQUIRED)
# The static library first: one shared library fewer to load each time the command starts.
find_library(LIBUV_LIBRARY NAMES uv_a uv REQUIRED)
target_include_directories(spvmix_tools SYSTEM PRIVATE ${LIBUV_INCLUDE})
target_link_libraries(spvmix_tools PUBLIC spvmix::frontend PRIVATE ${LIBUV_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
