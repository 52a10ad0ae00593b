#!/bin/sh
# Each link between pages must reach a file and a heading, and each path of the tree that a page names must exist.
set -eu

anchors() {
    sed -n 's/^#\{1,\} //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

broken() {
    page=$1
    grep -oE '\]\([^) ]+\)' "$page" | sed 's/^](//; s/)$//' | grep -v '^http' | while IFS='#' read -r file anchor; do
        target=$(dirname "$page")/${file:-$(basename "$page")}
        [ -e "$target" ] && { [ -z "$anchor" ] || anchors "$target" | grep -qxF "$anchor"; } ||
            echo "$page: the link to $file#$anchor is broken"
    done
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    grep -oE '`(src|vm|java/src|tests|bench|examples|scripts)/[A-Za-z0-9_./-]*`' "$page" | tr -d '`' | while read -r path; do
        [ -e "$path" ] || echo "$page: there is no $path"
    done
}

! for page in README.md docs/*.md; do broken "$page"; done | grep .
