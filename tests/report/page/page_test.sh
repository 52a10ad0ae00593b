#!/bin/sh
# Usage: page_test.sh SITU LARGE_RUN CHROMIUM
# Opens reports in a headless browser, which reader.js drives, and checks what they show.
set -eu
situ=$1
large_run=$2
chromium=$3
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/checks.sh
. "$here/../../cli/checks.sh"
cd "$scratch"

browse() {
    { cat "$1"; echo '<script>'; cat "$here/reader.js"; echo '</script>'; } >driven.html
    set --
    [ "$(id -u)" -ne 0 ] || set -- --no-sandbox
    "$chromium" "$@" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND' \
        --user-data-dir="$scratch/browser" --dump-dom "file://$scratch/driven.html" >seen 2>browser.log ||
        { cat browser.log; exit 1; }
    sed -i -n '/<body>/,$ { s/.*<body>//; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g; p; }' seen
    shows '^cells: [0-9]+, images: 0, title: .* Situ report'
    expect 1 '' grep '^ERROR' seen
}

shows() {
    grep -qE -- "$1" seen || { head -n 80 seen; echo "FAILED: the page does not show $1"; exit 1; }
}

expect 0 42 "$situ" run --count 4 --offload always --report sim.html --trace sim.json "$here/Shop.java" '<img src=x>.npy'
expect 0 '' grep -q '"name":"Shop.total"' sim.json
browse sim.html
shows '^Shop.java$'
shows '^1,200 launches of one call each to Shop.total, from Shop.main\(Shop.java:28\) Wrap this loop in Situ.map'
shows '^Host measured$'
shows '^Transfers modelled$'
shows '^Compute simulated$'
shows '^The busiest, DPU 1, had .* cycles'
shows '^most called: Shop.total 1,203 1,200 '
shows '^Shop.java:12 .* 19.2 k 154 kB$'
shows "^IntArray '<img src=x>.npy' [0-9]"
shows '^loop in Shop.sum\(Shop.java:19\) [0-9.]+ k .* [0-9.]{3,} k( |$)'
shows '^Shop.sum\(Shop.java:19\) DPUs .* ranges on 4 devices'
shows '^Shop.sum\(Shop.java:19\) DPUs .* devices [0-9.]+ kB 1 '
expect 1 '' grep '^Shop.main(Shop.java:27) host' seen
shows '^tip: DPU 3, rank 0 Cycles: '

expect 0 42 "$situ" run --device cpu --count 2 --report cpu.html "$here/Shop.java" sales.npy
browse cpu.html
shows '^Compute measured$'
shows '^most called: Shop.total 1,203 1,200$'
expect 1 '' grep -E '(simulated|modelled)$' seen

"$large_run" large.html
expect 0 large.html find large.html -size -3000k
browse large.html
shows '^cells: 2560, images: 0, title: </script><img src=x onerror=.*&lt;0 '
shows '^The busiest, DPU 1234, had '
shows '^Show more of the 2,001$'
