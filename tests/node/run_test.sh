#!/bin/sh
# Usage: run_test.sh BUILD_FOLDER CLASSES
# The ways to start nodes, and the ways that a run with them ends. All traffic stays on this machine.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/cli/checks.sh
. "$root/tests/cli/checks.sh"
situ=$1/bin/situ
node=$1/bin/situ-node
jar=$1/lib/situ/situ.jar
classes=$2
cd "$scratch"

# The interpreter and a JVM with no second compiler start soonest.
set -- --quiet --engine interpreter -XX:TieredStopAtLevel=1 -cp "$classes"
on_nodes() {
    timeout 60 "$situ" run --device node "$@"
}

# Each process that the step "list" saw must end within seconds.
expect_all_gone() {
    [ "$(wc -l <processes)" -ge 1 ]
    while read -r process; do
        tries=0
        while grep -qs '^State:.[^Z]' "/proc/$process/status"; do
            tries=$((tries + 1))
            [ $tries -lt 100 ] || { echo "FAILED: process $process is left" && exit 1; }
            sleep 0.1
        done
    done <processes
    rm processes
}

expect 0 'MPI loaded: false' "$situ" run --device cpu "$@" Scene mpi
echo line | expect 7 '5 devices say 42
read line
MPI loaded: false
child rank: none' on_nodes --count 5 "$@" Scene call echo mpi child list 7
expect_all_gone
expect 0 '1 devices say 42' "${JAVA_HOME:+$JAVA_HOME/bin/}java" -javaagent:"$jar" -Dsitu.device=node \
    -cp "$jar:$classes" Scene call

# Under mpiexec, with a file that only the nodes have.
mkdir storage
echo node >storage/data
expect 0 '2 devices say 42
file has n' "$root/scripts/mpiexec-local" tcp 1 "$situ" run --device node "$@" Scene call read \
    : -n 1 -wdir "$scratch/storage" "$node" : -n 1 -wdir "$scratch/storage" "$situ" run --device node "$@" Scene
expect 2 'Usage: mpiexec' "$node"

echo host >data
expect 1 'the node has died of signal 9' on_nodes "$@" Scene read list kill-node call
expect_all_gone
expect 0 host cat data

# A signal lets the host complete its writes, and a busy node does not hold up the end.
expect 143 '' on_nodes "$@" Scene write list spin TERM sleep
expect_all_gone
expect 0 wost cat data
expect 137 '' on_nodes "$@" Scene list spin KILL sleep
expect_all_gone

# This stands in for ssh, and connects to nothing.
cat >unreachable <<'END'
#!/bin/sh
echo "no route to $1" >&2
exit 255
END
chmod +x unreachable
export OMPI_MCA_plm_rsh_agent="$scratch/unreachable" OMPI_MCA_oob_tcp_if_include=lo
expect 1 'cannot start the nodes on localhost,127.0.0.2: no route to 127.0.0.2' \
    on_nodes --hosts localhost,127.0.0.2 "$@" Scene
