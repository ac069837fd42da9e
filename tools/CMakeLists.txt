spvmix_add_library(tools SOURCES *.cpp ${PROJECT_SOURCE_DIR}/support/os/socket/*.cpp)
find_path(LIBUV_INCLUDE uv.h REQUIRED)
spvmix_link_system_library(spvmix_tools uv uv_a)
target_include_directories(spvmix_tools SYSTEM PRIVATE ${LIBUV_INCLUDE} ${UTFCPP_INCLUDE})
target_link_libraries(spvmix_tools PUBLIC spvmix::frontend spvmix::mixer spvmix::backend
    PRIVATE Threads::Threads ${CMAKE_DL_LIBS} ${json})
if(WIN32)
    # What libuv calls.
    target_link_libraries(spvmix_tools PRIVATE advapi32 iphlpapi psapi user32 userenv ws2_32)
endif()

# A pack's variants are reused only by the compiler that made them. The front end has an identity of its own.
spvmix_add_identity(spvmix_tools variants/builder_identity.cpp
    variants/*.cpp variants/*.h ../mixer/*.cpp ../mixer/*.h ../backend/*.cpp ../backend/*.h)
spvmix_install(tools spvmix_tools)
