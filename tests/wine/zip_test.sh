#!/usr/bin/env bash
# zip_test.sh BUILD_FOLDER: makes the zip, unpacks it in a folder with an awkward name, and uses it there as the README
# says. It runs under cmake/cross/under-wine.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cpack --config "$1/CPackConfig.cmake" -B "$work" >/dev/null
mkdir "$work/mes shaders é 漢"
cd "$work/mes shaders é 漢"
cmake -E tar xf ../spvmix-*.zip
cd spvmix-*

# It needs no library but Windows' own, and the DLL exports the C API alone.
for file in bin/*; do
    x86_64-w64-mingw32-objdump -p "$file" | awk '/DLL Name/ { print tolower($3) }' |
        { ! grep -vxE '(advapi32|gdi32|iphlpapi|kernel32|msvcrt|ole32|psapi|shell32|user32|userenv|ws2_32|imm32)\.dll'; }
done
diff <(grep -rh '^SPVMIX_API' include/spvmix/c | grep -oE 'spvmix_[a-z_0-9]+\(' | tr -d '(' | sort) \
    <(x86_64-w64-mingw32-objdump -p bin/spvmix.dll | sed -n '/Ordinal\/Name Pointer\] Table/,/^$/s/.*\[ *[0-9]*\] //p' | sort)

# It finds its samples, and every spelling of a path gives the same module.
wine bin/spvmix.exe link 'share\spvmix\materials\pbr.json' -o pbr.spv
spirv-val pbr.spv
wine bin/spvmix.exe link "$(winepath -w "$PWD")\\SHARE\\Spvmix/materials\\PBR.JSON" -o 'été 漢.spv' --reflect NUL
cmp pbr.spv 'été 漢.spv'
wine bin/spvmix.exe link share/spvmix/materials/pbr.json -o - | cmp pbr.spv -
wine bin/spvmix.exe check 'share\spvmix\surfaces\*.sdsl' | grep 'files checked, 0 with errors'
wine bin/spvmix-dxc.exe -spirv -T ps_6_0 -E MainPS 'share\spvmix\hlsl\Blit.hlsl' -Fo blit.spv
spirv-val blit.spv
wine bin/spvmix.exe render 'share\spvmix\materials\marble.json' --size 32x32 -o marble.png
[[ -s marble.png ]]
