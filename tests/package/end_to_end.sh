#!/usr/bin/env bash
# Tries every way of getting spvmix, from the last commit and outside the checkout.
# Each compiles spvmix anew, so CI leaves this out. CMake's environment variables, such as CXX, apply.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
work=$(mktemp -d)
sudo=()
((EUID == 0)) || sudo=(sudo)
installed=
clean_up() {
    [[ -z $installed ]] || "${sudo[@]}" dpkg --purge spvmix
    rm -rf "$work"
}
trap clean_up EXIT

# The docs' commands to install and package, then users of the package.
check_deb() {
    if dpkg -s spvmix &>/dev/null; then fail "remove the installed package spvmix first"; fi
    git clone -q "$checkout" "$work/source"
    env -C "$work/source" bash -ec "HOME='$work/home'; export -n HOME; $(sample install.sh)" | grep -v '^-- '
    prints 'spvmix ' "$work/home/.local/bin/spvmix" --version
    mv "$work"/source/spvmix_*.deb "$work/spvmix.deb"
    rm -rf "$work/source" "$work/home"

    dpkg-deb --field "$work/spvmix.deb" Depends
    installed=yes
    "${sudo[@]}" dpkg --install "$work/spvmix.deb"
    check_installation /usr "$work/deb"
    check_depends
    "${sudo[@]}" dpkg --purge spvmix
    installed=
}

# Each library that the installed files name by its path comes from a package that ours depends on.
check_depends() {
    local depends library owner
    depends=" $(dpkg-deb --field "$work/spvmix.deb" Depends | sed 's/ ([^)]*)//g'),"
    for library in $(dpkg -L spvmix | grep '\.pc$' | xargs grep -ohE ' /usr/[^ ]+'); do
        owner=$(dpkg -S "$library" | cut -d: -f1)
        [[ $depends == *" $owner,"* ]] || fail "the package does not depend on $owner, which has $library"
    done
}

# FetchContent, without Vulkan.
check_fetch() {
    write_engine "$work/fetch"
    sample fetch.cmake >"$work/fetch/fetch.cmake"
    sed -i 's/^find_package.*/include(fetch.cmake)/' "$work/fetch/CMakeLists.txt"
    build "$work/fetch" -DSPVMIX_URL="file://$checkout" -DSPVMIX_TAG="$(git -C "$checkout" rev-parse HEAD)" \
        --no-warn-unused-cli -DCMAKE_DISABLE_FIND_PACKAGE_{Vulkan,doctest}=ON
    check_engine "$work/fetch/build" "$work/fetch/build/_deps/spvmix-src/samples/shaders"
    if grep -E 'FLAGS =.*-Werror' "$work/fetch/build/build.ninja"; then fail "-Werror reaches an engine's build"; fi
    cp "$work/fetch/build/materials.pack" "$work"
}

# add_subdirectory, with the mixer alone. It links from the pack that the check above built.
check_mixer() {
    write_game "$work/game" "$(sample subfolder.cmake)"
    git clone -q "$checkout" "$work/game/spvmix"
    build "$work/game" "${without_compiler[@]}" "${without_vulkan[@]}"
    if grep -i antlr_ "$work/game/build/CMakeCache.txt"; then fail "the mixer alone looks for ANTLR"; fi
    local lite=$work/game/build/spvmix/capi/libspvmix_lite.so
    if has_compiler_symbols "$lite"; then fail "$lite holds a part of the compiler"; fi
    cp "$work/materials.pack" "$work/game/build"
    check_game "$work/game/build"
}

# The same with the Vulkan core.
check_vulkan_core() {
    write_player "$work/player"
    git clone -q "$checkout" "$work/player/spvmix"
    build "$work/player" "${without_compiler[@]}"
    if grep -iE 'antlr_|libuv_|glfw_|stb_' "$work/player/build/CMakeCache.txt"; then
        fail "the Vulkan core looks for a library that it does not use"
    fi
    cp "$work/materials.pack" "$work/player/build"
    check_player "$work/player/build"
}

check_deb
check_fetch
check_mixer
check_vulkan_core
echo "The package, FetchContent and add_subdirectory all work."
