#!/bin/sh
# Usage: with_files.sh COMMAND...
# Runs the command in a new folder of NumPy's files, then has NumPy check those that it wrote.
set -eu
export LC_ALL=C.UTF-8
here=$(dirname "$(realpath "$0")")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
/usr/bin/python3 "$here/numpy_files.py" write "$folder"
(cd "$folder" && "$@")
/usr/bin/python3 "$here/numpy_files.py" check "$folder"
