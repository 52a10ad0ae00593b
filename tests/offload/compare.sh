#!/bin/sh
# Usage: compare.sh EXPECTED_FILE COMMAND...
# The command must print the same as the file holds.
set -eu
expected=$1
shift
{ "$@" || echo "exit status $?"; } | diff "$expected" -
