#!/bin/sh
# Usage: run.sh BUILD_FOLDER HARNESS [LIBFUZZER_OPTION...]
# Fuzzes from fresh seeds, for example: tests/fuzz/run.sh build/address elf -max_total_time=600
# An input that fails is left in BUILD_FOLDER/tests/fuzz; fuzz_HARNESS there runs it again.
set -eu
cd "$1/tests/fuzz"
harness=$2
shift 2
corpus=corpus-$harness
rm -rf "$corpus"
mkdir "$corpus"
if [ "$harness" = class_file ]; then
    cp ../classfile/classes/java.base/Samples*.class "$corpus"
else
    (cd "$corpus" && ../fuzz_seeds "$harness")
fi
if [ "$harness" = npy ]; then
    jar --create --no-compress --no-manifest --date 2000-01-01T00:00:00Z --file "$corpus/both.npz" \
        -C "$corpus" first.npy -C "$corpus" second.npy
    jar --create --no-manifest --date 2000-01-01T00:00:00Z --file "$corpus/compressed.npz" \
        -C "$corpus" first.npy -C "$corpus" records.npy
fi
exec "./fuzz_$harness" -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 "-artifact_prefix=$harness-" "$@" "$corpus"
