#!/usr/bin/env bash
# Drives 'spvmix view' on an X server: edits its shader, resizes and orbits, and reads the window's pixels.
set -euo pipefail
spvmix=$1 switching=$2
folder=$(mktemp -d)
side=${WINDOW_SIDE:-64}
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
    "$spvmix" view "$folder/$1" --size "${size:-${side}x$side}" --validation "${@:2}" >>"$folder/log" 2>&1 &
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
eventually shows "$(printf %02x00ff "$side")"
save_program "0, 1, uSize.x / 255.0"
eventually shows "$(printf %02xff00 "$side")"
xdotool windowsize "$window" 128 100
eventually shows 80ff00
xdotool windowfocus --sync "$window" key Escape
wait "$viewer" || { cat "$folder/log" >&2; exit 1; }
viewer=

# The panel. It starts on a broken file, and its rows are 23 pixels apart.
save_mixer() {
    cat >"$folder/Mixer.sdsl" <<END
shader Mixer
{
    [Range(0, 1)] float Red = 0;
    Texture2D Map;
    compose Part green;
    stream float4 Target : SV_Target0;
    void PSMain() { streams.Target = float4(Red, green.Get(), $1, 1); }
};
shader Part { float Get() { return 0; } };
shader Whole : Part { override float Get() { return 1; } };
END
}
save_map() {
    printf '\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0%b\0\0' "$1" >"$folder/map.tga"
}
# A click can come before the panel has its row, so each is repeated until it has its effect.
click() {
    xdotool mousemove --window "$window" "$1" "$2" sleep 0.3 mousedown 1 sleep 0.3 mouseup 1 sleep 0.3
}
drag_slider() {
    xdotool mousemove --window "$window" 200 150 sleep 0.3 mousedown 1 sleep 0.3 mousemove_relative 150 0 sleep 0.3 mouseup 1
    shows 3300ff
}
type_mixin() {
    click 200 219
    xdotool windowfocus --sync "$window" key ctrl+a sleep 0.3 type Whole
    xdotool sleep 0.3 key Return sleep 0.3
    shows 33ffff
}
save_values() {
    says "saved '" || { click 150 18 && false; }
}
save_mixer Missing
save_map '\x33'
touch "$folder/Mixer.values"
size=128x300 view Mixer.sdsl --set "Map=$folder/map.tga" --values "$folder/Mixer.values"
eventually says "Mixer.sdsl:7:.*'Missing'"
save_mixer "Map.Load(0).b"
eventually shows 330000
eventually drag_slider
eventually type_mixin
save_map '\x66'
eventually shows 66ffff
eventually save_values
xdotool windowfocus --sync "$window" key Escape
wait "$viewer" || { cat "$folder/log" >&2; exit 1; }
viewer=
"$spvmix" render "$folder/Mixer.sdsl" --values "$folder/Mixer.values" --size 1 -o "$folder/saved.tga"
[[ $(tail -c 4 "$folder/saved.tga" | od -An -tx1 | tr -d ' ') == 66ffffff ]]

"$switching" 2 >"$folder/log"
[[ $(grep -c 'code changed' "$folder/log") -ge 2 ]]
