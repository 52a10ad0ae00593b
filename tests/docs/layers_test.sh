#!/bin/sh
# Usage: layers_test.sh CHECK_LAYERS
# Breaks each of the rules in a small tree, and expects its complaint.
set -eu
check=$1
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"

# row FOLDER [USED...]
row() {
    folder=$1
    shift
    mkdir -p "src/$folder"
    echo "| \`src/$folder\` | a job | $* |" >>docs/architecture.md
}

# define FILE FUNCTION [CALLEE]
define() {
    printf 'void %s(void)\n{\n    %s(); /* not high() */\n}\n' "$2" "${3:-abort}" >>"src/$1"
}

start() {
    rm -rf docs src vm
    mkdir docs vm
    row one/low one/high
    row one/high one/low
    row two one/
    define one/low/low.c low
    define one/high/high.c high low
    define two/top.c top high
}

refuses() {
    if "$check" "$root" 2>errors || ! grep -q "$1" errors; then
        echo "expected: $1" >&2
        cat errors >&2
        exit 1
    fi
    start
}

start
"$check" "$root"

echo '#include "two/top.h"' >>src/one/high/high.c
refuses 'does not let one/high use two'

define one/low/other.c other high
refuses 'calls high, but one/high comes after one/low'

row one/late
refuses 'the rows under one do not stand together'

mkdir src/two/inner
define two/inner/inner.c inner
refuses 'its folder has no row'

define two/top.c first second
define two/other.c second first
refuses 'loop'

for name in a b c d e f g h i j k; do row "$name"; done
refuses 'src has 13 folders'
