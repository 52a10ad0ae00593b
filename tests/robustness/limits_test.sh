#!/bin/sh
# Usage: limits_test.sh SITU CLASS_PATH
# Each limit of docs/limits.md is refused by name, within a cap on memory and on processor time.
set -eu
situ=$1
export CLASSPATH="$2" SITU_CODE_CACHE=off
# shellcheck source=tests/cli/checks.sh
. "$(dirname "$0")/../cli/checks.sh"
cd "$scratch"

capped() {
    prlimit --data=1500000000 --cpu=20 --core=0 "$situ" run -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
        --quiet --count 2 "$@"
}

expect 0 "all were refused" capped Limits memory
expect 0 "all were refused" capped --device cpu --memory 67108864 Limits memory
expect 0 "all were refused" capped Limits sizes
expect 1 "at most 65535 classes" capped --device cpu --memory 67108864 Limits classes
expect 1 "methods, strings and statics" capped --device cpu --memory 67108864 --engine interpreter Limits strings
expect 1 "limit of 100000 cycles" capped --cycle-limit 100000 Limits cycles

expect 1 "at most 4096" capped --count 4097 Limits
expect 1 "99999999999999999999" capped --count 99999999999999999999 Limits
expect 1 "256" capped --device node --count 257 Limits
expect 1 "MB of memory, not 1000 bytes" capped --device cpu --memory 1000 Limits
expect 1 "MB of memory" capped --device cpu --memory 999999999999999 Limits
expect 1 "address space for only" capped --count 4096 Limits memory
