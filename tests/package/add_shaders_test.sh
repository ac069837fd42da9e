#!/usr/bin/env bash
# add_shaders_test.sh PROGRAM GENERATOR: spvmix_add_shaders runs the command when it must, and only then.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
program=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/my game"/{materials,first,second/include}
cd "$work/my game"

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(game NONE)
include("$checkout/cmake/AddShaders.cmake")
spvmix_add_shaders(shaders INPUTS materials SEARCH_PATHS first second DEFINES GAIN=\${GAIN} NO_SAMPLES
    OUTPUT data/game.pack OPTIONS --target glsl)
END
base() {
    printf '%s\n' '#include "include/Level.hlsli"' "shader Base { float Get() { return (kLevel + $1) * GAIN; } }"
}
material() {
    printf '%s\n' '// $variants' "shader $1 : Base { stream float4 Colour : SV_Target0;" \
        'void PSMain() { streams.Colour = Get(); } }'
}
base 1 >second/Base.sdsl
echo '#define kLevel 100' >second/include/Level.hlsli
material Red >materials/Red.sdsl

runs_command() {
    local log
    log=$(cmake --build "$work/build" 2>&1) || fail "$log"
    [[ $log == *"Building the shaders"* ]]
}

# rebuilds WHY SHADER VALUE: the next build gives the shader that value, and the one after it does nothing.
rebuilds() {
    runs_command || fail "no rebuild after $1"
    rm -rf "$work/code"
    "$program" pack extract "$work/build/data/game.pack" --shader "$2" -o "$work/code" >/dev/null
    grep -rqF "$3.0" "$work/code" || fail "after $1 the shader $2 lacks the value $3"
    if runs_command; then fail "a needless rebuild after $1"; fi
}

cmake -S . -B "$work/build" -G "$2" -DSPVMIX_COMMAND="$program" -DGAIN=1 >/dev/null
rebuilds "configuring" Red 101
echo '#define kLevel 200' >second/include/Level.hlsli
rebuilds "an edit to an include" Red 201
base 2 >second/Base.sdsl
rebuilds "an edit to a base" Red 202
touch second/Base.sdsl
rebuilds "a save without a change" Red 202
echo 'shader Base { float Get() { return 303; } }' >first/Base.sdsl
rebuilds "hiding a base" Red 303
rm first/Base.sdsl
rebuilds "deleting a base" Red 202
material Blue >materials/Blue.sdsl
rebuilds "adding a material" Blue 202
cmake "$work/build" -DGAIN=2 >/dev/null
rebuilds "changing a define" Red 404

base Missing >second/Base.sdsl
for attempt in first second; do
    if cmake --build "$work/build" >/dev/null 2>&1; then fail "the $attempt build of a faulty shader passes"; fi
done
base 3 >second/Base.sdsl
rebuilds "mending an error" Red 406
