#!/bin/sh
# Usage: samples.sh FOLDER_OF_SITU PAGE
# Follows a page as its reader would, in an empty folder. Each fenced `java` block is saved under the name of its
# public class. Each `sh` block is run. All its commands must succeed, those in a pipeline too, and it must print the
# lines of a `text` block that follows it, but for "...".
# A fenced `c` block is saved under the name in its first line's comment; it is built from this tree's library.
# A program that no `sh` block names is run as it is, and must print what the page says that it "prints".
set -eu
PATH=$1:$PATH
export PKG_CONFIG_PATH="$1/../lib/pkgconfig"
# Ranks stay on loopback, and start for root and on a single core too.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
page=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir blocks

awk '/^```/ { file = file ? "" : sprintf("blocks/%03d.%s", ++count, substr($0, 4)); next }
     file { print > file }' "$page"

fail() {
    echo "$page: $1" >&2
    cat output >&2
    exit 1
}

: >output
for block in blocks/*; do
    case $block in
    *.java)
        class=$(sed -n 's/^public \(final \)\{0,1\}class \([A-Za-z]*\).*/\2/p' "$block")
        [ -n "$class" ] || fail "a Java sample is no whole program: $(head -n 1 "$block")"
        cp "$block" "$class.java"
        if ! cat blocks/*.sh 2>/dev/null | grep -qF "$class.java"; then
            situ run "$class.java" >output || fail "$class.java failed"
            promise=$(tr '\n' ' ' <"$page" | sed -n "s/.*$class.java\` prints \`\([^\`]*\)\`.*/\1/p")
            [ -z "$promise" ] || [ "$promise" = "$(cat output)" ] || fail "$class.java does not print $promise"
        fi
        ;;
    *.c)
        name=$(sed -n '1s|^/\* \([a-z_]*\.c\) \*/$|\1|p' "$block")
        [ -n "$name" ] || fail "a C sample does not name its file: $(head -n 1 "$block")"
        cp "$block" "$name"
        cat blocks/*.sh | grep -qF "$name" || fail "no command builds $name"
        ;;
    *.sh) bash -e -o pipefail "$block" >output || fail "this failed: $(cat "$block")" ;;
    *.text)
        if grep -v '^ *\.\.\.$' "$block" | grep -vxFf output; then
            fail "the lines above were not printed"
        fi
        ;;
    esac
done
