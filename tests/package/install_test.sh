#!/usr/bin/env bash
# install_test.sh BUILD_FOLDER LIBDIR: installs a build, moves the installation, and builds users' projects on it.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/first" >/dev/null
prefix=$work/moved
mv "$work/first" "$prefix"
export CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_PATH=$prefix/$2/pkgconfig LD_LIBRARY_PATH=$prefix/$2
if grep -rF -e "$checkout/" -e "$1/" "$prefix/$2"/{cmake,pkgconfig}; then fail "the installation names the checkout"; fi

check_installation "$prefix" "$work"

# The mixer needs no other part's packages, and what is missing is named.
write_game "$work/game" '
find_package(spvmix REQUIRED COMPONENTS mixer OPTIONAL_COMPONENTS frontend)
find_package(spvmix QUIET COMPONENTS backend)
if(spvmix_FOUND OR spvmix_frontend_FOUND OR NOT spvmix_NOT_FOUND_MESSAGE MATCHES "needs the package SPIRV-Tools")
    message(FATAL_ERROR "A part was found without its packages.")
endif()'
build "$work/game" "${without_compiler[@]}" "${without_vulkan[@]}"
cp "$work/engine/materials.pack" "$work/game/build"
check_game "$work/game/build"

# The Vulkan core needs none of the compiler's packages either.
write_player "$work/player"
sed -i 's/^add_subdirectory.*/find_package(spvmix REQUIRED COMPONENTS mixer vulkan)/' "$work/player/CMakeLists.txt"
build "$work/player" "${without_compiler[@]}"
cp "$work/engine/materials.pack" "$work/player/build"
check_player "$work/player/build"

# Every header is complete, every library names all that it links, and all can go into a shared library.
mkdir "$work/plugin"
(cd "$prefix/include" && printf '#include <%s>\n' spvmix/*.h) >"$work/plugin/plugin.cpp"
whole=(-Wl,-z,defs,--whole-archive "$prefix/$2"/libspvmix_*.a -Wl,--no-whole-archive)
cat >"$work/plugin/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.25)
project(plugin CXX)
find_package(spvmix REQUIRED)
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE ${whole[*]} spvmix::runtime)
END
build "$work/plugin"
read -ra libraries <<<"$(pkg-config --libs spvmix-runtime)"
"${CXX:-c++}" -shared -o "$work/plugin.so" "${whole[@]}" "${libraries[@]}"
