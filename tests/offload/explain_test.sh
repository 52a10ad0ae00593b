#!/bin/sh
# Usage: explain_test.sh SITU
# What `situ explain` says of Decisions.java under each test.
set -eu
situ=$1
source=$(dirname "$0")/Decisions.java
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect OUTLINE OPTION...: the outline is the markers and the loops' names, in order.
expect() {
    wanted=$1
    shift
    "$situ" explain "$@" "$source" >"$work/text" 2>"$work/errors"
    outline=$(sed -n 's/^ *begin{map}$/[/p; s/^ *end{map}$/]/p; s/.*{ \/\/ //p' "$work/text" | tr -d '\r' | xargs)
    [ "$outline" = "$wanted" ] || { cat "$work/text" "$work/errors"; echo "$*: $outline"; exit 1; }
    says "result 10" errors
}

says() {
    grep -qF -- "$1" "$work/${2:-text}" || { cat "$work/${2:-text}"; echo "missing: $1"; exit 1; }
}

expect "stencil [ corner ] [ producer consumer ] printing" --device cpu --offload sizes
says "it filters by Strategy I: 8 * 400 < 8000"
says "it does not filter by Strategy I: 8 * 400 >= 400"
says "sizes: 18 iterations; reads resident int[20][20]; writes resident int[20][20]"
says "it is the only consumer"
says "makes a string"
grep -vE '^ *(// Decisions.main|//   |begin\{map\}|end\{map\})' "$work/text" | cmp - "$source"

expect "stencil corner [ producer consumer ] printing" --device cpu --offload elements
says "it does not filter by Strategy II: 8 * 400 >= 400 distinct elements"

expect "stencil corner producer consumer printing" --device cpu --offload sizes --filter-ratio largest
says "20 * 400 >= 8000"

cat >"$work/Column.java" <<'END'
public class Column {
    public static void main(String[] arguments) {
        situ.LongArray table = situ.LongArray.allocate(500_000, 4);
        long sum = 0;
        for (int i = 0; i < table.dim(0); i++) {
            sum += table.get(i, 0);
        }
    }
}
END
"$situ" explain --device cpu "$work/Column.java" >"$work/text"
says "and 15999976 bytes on the host"

sed 's/$/\r/' "$source" >"$work/Decisions.java"
source=$work/Decisions.java
expect "[ stencil ] [ corner ] [ producer consumer ] printing" --device cpu --offload elements --filter-ratio 0.5

expect "stencil corner producer consumer printing" --count 4
says "transfers and a launch would cost more than they save"
