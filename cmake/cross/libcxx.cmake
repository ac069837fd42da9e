# Clang 19 with libc++. Debian's C++ libraries are built for libstdc++, so build-dependencies must make others.
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
