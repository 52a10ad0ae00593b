#!/bin/sh
# Math's functions: nanoseconds of processor time for each value on a cpu, and instructions on a simulated DPU.
# Usage: bench/math/run.sh [FORMULA...]     (after `make`; a formula uses x and y, which are between 0 and 8)
set -eu
here=$(dirname "$0")
situ=$here/../../build/bin/situ
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[ $# -gt 0 ] || set -- 'exp(x)' 'log(x)' 'log10(x)' 'log1p(x)' 'pow(x, y)' 'sin(x)' 'cos(x)' 'tan(x)' 'tanh(x)' \
    'asin(x / 8)' 'atan2(x, y)' 'cbrt(x)' 'hypot(x, y)'

# A nest needs the formula spelt out in its loop.
printf '%-20s %8s %8s %8s %8s %8s\n' '' java strict call nest DPU
for formula; do
    sed "s|FORMULA|$formula|" "$here/MathSpeed.java.in" >"$work/MathSpeed.java"
    javac -cp "$here/../../build/lib/situ/situ.jar" -d "$work" "$work/MathSpeed.java"
    printf '%-20s' "$formula"
    "$situ" run --quiet --math host -cp "$work" MathSpeed host
    "$situ" run --quiet --device cpu --offload always -cp "$work" MathSpeed host call nest
    "$situ" run --quiet --count 1 --offload always -cp "$work" MathSpeed dpu
    echo
done
