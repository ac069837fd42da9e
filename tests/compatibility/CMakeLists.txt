# Each numbered folder holds a release's files and callers as they were. Never edit one: a failure here means that
# users' files or code would break. A new release gets a new folder, and `freeze` makes its generated files.
add_subdirectory(formats)

# The C caller is built on today's headers, as source, and on those of its release, as a program that was not rebuilt.
add_executable(caller_c 1.0/caller.c)
add_executable(caller_c_binary 1.0/caller.c)
target_compile_definitions(caller_c_binary PRIVATE RELEASED_HEADER)
foreach(caller caller_c caller_c_binary)
    # The C++ compiler links them, because it brings the sanitizers' runtimes for the library.
    set_target_properties(${caller} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
    target_link_libraries(${caller} PRIVATE spvmix::capi)
endforeach()

add_executable(caller_cpp 1.0/caller.cpp)
target_link_libraries(caller_cpp PRIVATE spvmix::runtime)

foreach(caller caller_c caller_c_binary caller_cpp)
    target_compile_options(${caller} PRIVATE ${SPVMIX_UNOPTIMISED}
        "$<$<NOT:$<BOOL:${MSVC}>>:-Wall;-Wpedantic;$<$<BOOL:${SPVMIX_WERROR}>:-Werror>>")
    add_test(NAME ${caller} COMMAND ${caller} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/1.0)
endforeach()
