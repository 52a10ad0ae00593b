#!/bin/sh
# Each link between pages must reach a file and a heading, and each path of the tree that a page or a comment
# names must exist.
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

# A comment may give only the end of a path, such as nests/sets.h.
missing_from_comments() {
    files=$(find src vm java/src include tests -type f)
    grep -rE --include='*.[chS]' --include='*.java' '^ *(/\*|\*|//)' src vm java/src include |
        sed -E 's/^[^:]*://' | grep -oE '[a-z0-9_/]*[a-z0-9_]\.[ch]\b' | sort -u | while read -r path; do
        echo "$files" | grep -qE "(^|/)$path\$" || echo "a comment names $path, which is not there"
    done
}

! { for page in README.md docs/*.md; do broken "$page"; done && missing_from_comments; } | grep .
