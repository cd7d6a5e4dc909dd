#!/bin/bash
# No files call each other, directly or through others. tsort names those that do.
set -euo pipefail
export LC_ALL=C
mapfile -t objects < <(ar t "$(dirname "$ASTERISM")/libasterism.a")
[ ${#objects[@]} -gt 0 ]

# Prints lines of SYMBOL OBJECT.
symbols() {
    nm --print-file-name --portability --extern-only "$1" "${objects[@]}" |
        awk '{ print $2, $1 }' | sort
}

calls=$(join -o 1.2,2.2 <(symbols --undefined-only) <(symbols --defined-only))
[ -n "$calls" ]
if ! tsort <<<"$calls" >/dev/null; then
    echo 'These files call each other in a circle. Move what they share below them.' >&2
    exit 1
fi
