# What the packaging checks share. They build the samples of the docs as a user would, in a folder of their own.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# sample NAME prints the code block of the docs whose first line is a comment with that name.
sample() {
    awk -v name="$1" '/^```/ { inside = 0 } (($1 == "#" || $1 == "//") && $2 == name) { inside = 1 } inside' \
        "$checkout/docs/installing.md" "$checkout/docs/c-api.md" | grep . || fail "the docs have no sample $1"
}

# write_engine FOLDER
write_engine() {
    mkdir -p "$1"
    for file in CMakeLists.txt editor.cpp game.cpp material.c; do sample $file >"$1/$file"; done
}

# write_game FOLDER LINES makes a project of the game alone, which gets spvmix by those lines.
write_game() {
    mkdir -p "$1"
    sample game.cpp >"$1/game.cpp"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(game CXX)' "$2" >"$1/CMakeLists.txt"
    sample CMakeLists.txt | grep -F '(game ' >>"$1/CMakeLists.txt"
}

# write_player FOLDER makes a project of the game that draws, which looks for spvmix in FOLDER/spvmix.
write_player() {
    mkdir -p "$1"
    sample player.cpp >"$1/player.cpp"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(player CXX)' >"$1/CMakeLists.txt"
    sample player.cmake >>"$1/CMakeLists.txt"
}

# These make configuring fail if it wants the compiler's packages, or Vulkan.
without_compiler=(--no-warn-unused-cli -DCMAKE_DISABLE_FIND_PACKAGE_{TBB,SPIRV-Tools,SPIRV-Tools-opt,CLI11}=ON)
without_vulkan=(-DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON)

# build FOLDER [OPTION...] builds in FOLDER/build.
build() {
    cmake -S "$1" -B "$1/build" -G Ninja "${@:2}" >/dev/null
    cmake --build "$1/build"
}

# prints TEXT COMMAND...
prints() {
    local output
    output=$("${@:2}") || fail "'${*:2}' failed"
    [[ $output == *"$1"* ]] || fail "'${*:2}' did not print '$1'"
}

has_compiler_symbols() {
    local symbols
    symbols=$(nm -C "$1" && readelf -d "$1") || fail "cannot read $1"
    grep -qiE 'antlr|boost|spvtools|SPIRV-Tools|spirv_cross|tbb' <<<"$symbols"
}

# check_game FOLDER, which holds the program and its pack.
check_game() {
    prints '"Moss.Map"' env -C "$1" ./game
    if has_compiler_symbols "$1/game"; then fail "$1/game holds a part of the compiler"; fi
}

# check_player FOLDER, which holds the program and its pack.
check_player() {
    prints 'ready to draw' env -C "$1" ./player
    if has_compiler_symbols "$1/player"; then fail "$1/player holds a part of the compiler"; fi
}

# check_engine BUILD_FOLDER SAMPLE_SHADERS
check_engine() {
    prints '"Brick.Map"' "$1/editor"
    has_compiler_symbols "$1/editor" || fail "the search for symbols finds none in the editor"
    prints ': Brick.Map' "$1/material" "$2"
    check_game "$1"
}

# check_installation PREFIX FOLDER [CMAKE_OPTION...]
check_installation() {
    local prefix=$1 folder=$2
    write_engine "$folder/engine"
    build "$folder/engine" "${@:3}"
    check_engine "$folder/engine/build" "$prefix/share/spvmix/shaders"

    cp "$folder/engine/build/materials.pack" "$folder/engine"
    prints ': Brick.Map' env -C "$folder/engine" bash -ec "$(sample pkg-config.sh)"
    check_game "$folder/engine"

    prints "spvmix $(pkg-config --modversion spvmix)" "$prefix/bin/spvmix" --version
    local link=("$prefix/bin/spvmix" link "$prefix/share/spvmix/materials/pbr.json" -o "$folder/pbr.spv")
    "${link[@]}"
    spirv-val --target-env vulkan1.2 "$folder/pbr.spv"
    if "${link[@]}" --no-samples 2>/dev/null; then fail "--no-samples still finds the samples"; fi
}
