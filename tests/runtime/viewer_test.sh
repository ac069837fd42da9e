#!/usr/bin/env bash
# Drives 'spvmix view' on an X server: edits its shader, resizes and orbits, and reads the window's pixels.
set -euo pipefail
spvmix=$1 switching=$2
folder=$(mktemp -d)
viewer=
trap '[[ -z $viewer ]] || kill "$viewer" 2>/dev/null; rm -rf "$folder"' EXIT

save() {
    cat >"$folder/Flat.sdsl" <<END
shader Flat
{
    float Blue;
    float4 Eye;
    stream float4 Target : SV_Target0;
    void PSMain() { streams.Target = float4($1, Blue, 1); }
};
END
}

eventually() {
    for _ in {1..600}; do
        if "$@"; then return; fi
        sleep 0.1
    done
    echo "never became true: $*" >&2
    cat "$folder/log" >&2
    exit 1
}

says() {
    grep -q "$1" "$folder/log"
}

# A window dump ends with its bottom right pixel, as blue, green, red and a spare byte.
shows() {
    [[ $(xwd -silent -id "$window" 2>/dev/null | tail -c 4 | od -An -tx1 -N3 | tr -d ' ') == "$1" ]]
}

finds_window() {
    window=$(xdotool search --name "$1 - spvmix$")
}

view() {
    : >"$folder/log" # Or what the last viewer said could be read before this one starts.
    "$spvmix" view "$folder/$1" --size 64x64 --validation "${@:2}" >>"$folder/log" 2>&1 &
    viewer=$!
    eventually says showing
    eventually finds_window "$1"
}

save "1, 0"
view Flat.sdsl --set Flat.Blue=0.2
eventually shows 3300ff

save "0, Missing"
eventually says "Flat.sdsl:6:.*'Missing'"
shows 3300ff

save "0, 1"
eventually shows 33ff00
eventually says 'fragment code changed (.* ms ours, .* ms driver)'

xdotool windowsize "$window" 200 120
eventually shows 33ff00

save "Eye.x < 0, Eye.x > 0"
eventually says resized
drag_and_look() {
    xdotool mousemove --window "$window" 20 50 mousedown 1 sleep 0.2 mousemove_relative 100 0 sleep 0.2 mouseup 1
    shows 3300ff
}
eventually drag_and_look

xdotool windowfocus --sync "$window" key Escape
wait "$viewer" || { cat "$folder/log" >&2; exit 1; }
viewer=

# A texture program follows edits and the size of the window.
save_program() {
    echo "uniform float2 uSize; half4 main(float2 frag) { return half4($1, 1); }" >"$folder/Sign.sksl"
}
save_program "1, 0, uSize.x / 255.0"
view Sign.sksl
eventually shows 4000ff
save_program "0, 1, uSize.x / 255.0"
eventually shows 40ff00
xdotool windowsize "$window" 128 100
eventually shows 80ff00
xdotool windowfocus --sync "$window" key Escape
wait "$viewer" || { cat "$folder/log" >&2; exit 1; }
viewer=

"$switching" 2 >"$folder/log"
[[ $(grep -c 'code changed' "$folder/log") -ge 2 ]]
