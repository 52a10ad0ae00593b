#!/bin/sh
# Usage: bench/formats/run.sh [PART...]     (after `make`; the default is all parts)
# NetCDF-4 and Zarr against xarray with Dask. Each part prints a table in Markdown, and fails if results differ.
#   scans   four scans of each kind of file
#   growth  peak memory at a quarter of the size, and at all of it
#   orders  five orders of loops over three shapes of chunks
#   days    ten thousand files as one array
#   link    a monthly climatology through --via, against fetching the file; needs what bench/link needs
# PYTHON has xarray, dask, netCDF4 and zarr (/usr/bin/python3). SIZE scales the files (1). DATA keeps them
# (build/bench/formats). FILES is a regular expression that chooses among them. A figure is the median of ROUNDS (3).
set -eu
here=$(realpath "$(dirname "$0")")
build=$(realpath "${BUILD:-$here/../../build}")
DATA=$(realpath -m "${DATA:-$build/bench/formats}")
export DATA PYTHON="${PYTHON:-/usr/bin/python3}" SIZE="${SIZE:-1}" FILES="${FILES:-.}" ROUNDS="${ROUNDS:-3}"

[ $# -gt 0 ] || set -- scans growth orders days link
for part; do
    case $part in
    scans | growth | orders | days | link) ;;
    *) sed -n '2,10s/^# //p' "$0" >&2 && exit 2 ;;
    esac
done

classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
javac -cp "$build/lib/situ/situ.jar" -d "$classes" "$here"/*.java
"$PYTHON" -c 'import dask, netCDF4, xarray, zarr
print(*(f"{each.__name__} {each.__version__}" for each in (xarray, dask, netCDF4, zarr)), sep=", ")'

for part; do
    echo
    set -- "$PYTHON" -B "$here/tables.py" "$build/bin/situ" "$classes" "$part"
    [ "$part" != link ] || set -- "$here/../link" --rate 12.5 --delay 40 --ssh "$@"
    "$@"
done
