#!/usr/bin/env bash
# exports_test.sh LIBRARY INCLUDE_FOLDER SONAME: the library exports the functions of its headers, and nothing else.
set -euo pipefail

declared=$(cat "$2"/spvmix/c/{,vulkan/}*.h | grep '^SPVMIX_API' | grep -oE 'spvmix_[a-z_]+\(' | tr -d '(' | sort)
# An absolute symbol is the name of a symbol version.
exported=$(nm -D --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)
diff <(echo "$declared") <(echo "$exported")
readelf -d "$1" | grep -F "Library soname: [$3]"
# Unloading it would crash the compiler's idle threads.
readelf -d "$1" | grep -w NODELETE
