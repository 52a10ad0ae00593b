#!/bin/sh
# Usage: map_test.sh SITU SOURCE_FOLDER
# The example draws the picture that the manual shows. xarray gives the same least and greatest mean.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$1" run --device node -Djava.awt.headless=true "$2/examples/MeanMap.java" >output
grep -xF 'map.png: from -2.0 (blue) to 29.5 (yellow) Deg C' output
java "$2/tests/docs/SamePixels.java" map.png "$2/docs/map.png"
