#!/bin/sh
# Usage: with_few_descriptors.sh COMMAND...
# Runs the command in an empty folder, and lets it have 256 files open.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
prlimit --nofile=256 "$@"
