#!/bin/sh
# Usage: explain_test.sh SITU
# `situ explain` tells how often a loop's chunks were decoded, and why. It reads the files of write_files.py.
set -eu
situ=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cat >"$folder/Scan.java" <<'JAVA'
import java.nio.file.Path;
import situ.FloatArray;

public class Scan {
    public static void main(String[] args) {
        try (FloatArray a = args[0].endsWith("z") ? FloatArray.stack(Path.of(args[0])) : FloatArray.open(Path.of(args[0]))) {
            double sum = 0;
            for (int t = 0; t < a.dim(0); t++) {
                for (int y = 0; y < a.dim(1); y++) {
                    for (int x = 0; x < a.dim(2); x++) {
                        sum += a.get(t, y, x);
                    }
                }
            }
            System.out.println(sum + a.toArray().length);
        }
    }
}
JAVA

# expect PATTERN FILE OPTION...
expect() {
    pattern=$1 file=$2
    shift 2
    "$situ" explain "$@" "$folder/Scan.java" "files/$file" >"$folder/output"
    grep -Eq -- "$pattern" "$folder/output" || { cat "$folder/output"; echo "expected: $pattern"; exit 1; }
}

expect 'decoded: 48 chunks, once each \(measured\)' big-rows.zarr --device node --offload always
expect 'decoded: 20 chunks, once each' 'day*.npz' --device cpu --offload always
expect 'decoded: 100 chunks, [0-9.]+ times each, since it has more of them under way' big-columns.zarr \
    --device cpu --offload always --decode-memory 4000000 --scratch 0
grep -q 'remedy: raise --decode-memory or --scratch' "$folder/output"

# A parallel nest has no more ranges than there is memory for their chunks.
sed -i 's/double sum/long sum/; s/sum += a.get(t, y, x)/sum += a.get(t, y, x) > 9 ? 1 : 0/' "$folder/Scan.java"
expect 'parallel, in 1 range' big-columns.zarr --device cpu --offload always --decode-memory 20000000
