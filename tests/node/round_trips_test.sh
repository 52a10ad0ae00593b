#!/bin/sh
# Usage: round_trips_test.sh BUILD_FOLDER CLASSES
# A node behind a stand-in for ssh counts as far. The second run finds what the first has left in the code cache.
set -eu
# shellcheck source=tests/node/checks.sh
. "$(dirname "$0")/checks.sh"
keep_to_eight_cores

export SITU_SSH="'$root/tests/node/local_ssh.sh'" SITU_CODE_CACHE="$scratch/cache"
for turn in first again; do
    expect 0 '' timeout 120 "$situ" run --quiet --via server --offload always -cp "$classes" RoundTrips $turn
done
