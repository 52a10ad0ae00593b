#!/bin/sh
# Usage: large_archives_test.sh SITU CLASSES
# The archives take seconds to write, so both kinds of device read the same ones.
set -eu
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/cli/checks.sh
. "$here/../cli/checks.sh"
/usr/bin/python3 "$here/numpy_files.py" large "$scratch"
cd "$scratch"
for device in cpu node; do
    expect 0 "passed: LargeArchives" "$1" run --device "$device" -cp "$2" Cases LargeArchives
done
