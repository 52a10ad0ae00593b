#!/bin/sh
# Usage: host_reads_test.sh BUILD_FOLDER CLASSES
# A node behind a stand-in for ssh counts as far.
set -eu
# shellcheck source=tests/node/checks.sh
. "$(dirname "$0")/checks.sh"
keep_to_eight_cores

export SITU_SSH="'$root/tests/node/local_ssh.sh'" SITU_CODE_CACHE="$scratch/cache"
reads() {
    timeout 120 "$situ" run --via server --offload "$1" -cp "$classes" HostReads "$1"
}
expect 0 'round trips were made for scattered reads because the loop at HostReads.scattered' reads never
expect 0 '' reads auto
expect 0 'at least 400 round trips were made because the loop at HostReads.box' reads always
