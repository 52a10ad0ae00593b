#!/bin/sh
# Usage: two-machines mpi_test.sh BUILD_FOLDER CLASSES
# Nodes on another machine, over MPI: how they start, and the ways that a run with them ends.
set -eu
# shellcheck source=tests/node/checks.sh
. "$(dirname "$0")/checks.sh"
storage=10.0.0.2

received_bytes() {
    awk '$1 == "host:" { print $2 }' /proc/net/dev
}

# The file's 8 MB must come over the link.
before=$(received_bytes)
echo line | expect 7 '3 devices say 42
read line
MPI loaded: true
child rank: none
8000000 bytes' on_nodes --hosts $storage --count 3 "$@" Scene call echo mpi child create list 7
expect_all_gone
expect 0 '' test $(($(received_bytes) - before)) -gt 8000000
expect 0 'network sockets: 0' on_nodes --hosts 10.0.0.1 "$@" Scene sockets
expect 1 'no route to 10.0.0.3' on_nodes --hosts localhost,10.0.0.3 "$@" Scene

# In the user's own job, with a file that only the nodes have.
mkdir storage
echo node >storage/data
expect 0 '2 devices say 42
file has n' timeout 60 mpiexec.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 \
    --mca plm_rsh_agent "${OMPI_MCA_plm_rsh_agent:?}" \
    -n 1 --host localhost "$situ" run --device node "$@" Scene call read \
    : -n 1 --host $storage -wdir "$scratch/storage" "$situ-node" \
    : -n 1 --host $storage -wdir "$scratch/storage" "$situ" run --device node "$@" Scene </dev/null

set -- --hosts $storage "$@"
echo host >data
expect 1 'a node has died' on_nodes --count 2 "$@" Scene read list spin kill-node sleep
expect_all_gone
expect 0 host cat data
expect_clean_ends "$@"
expect 0 'File too large
1 devices say 42' prlimit --fsize=1000000 "$situ" run --device node "$@" Scene try-create call

# Like Open MPI 5, this mpiexec holds back a line until it ends. A login's greeting comes first.
mkdir by-lines
cat >by-lines/mpiexec.openmpi <<END
#!/bin/bash
printf 'Welcome. '
exec "$(command -v mpiexec.openmpi)" "\$@" > >(sed --unbuffered '')
END
chmod +x by-lines/mpiexec.openmpi
PATH=$scratch/by-lines:$PATH
move_to_odd_folder
cd "$odd"
expect 0 '2 devices say 42' on_nodes "$@" --hosts localhost,$storage Scene call
