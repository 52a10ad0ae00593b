#!/bin/sh
# Usage: run_test.sh BUILD_FOLDER CLASSES
# Nodes on this machine: how they start, and the ways that a run with them ends.
set -eu
# shellcheck source=tests/node/checks.sh
. "$(dirname "$0")/checks.sh"

alone='MPI loaded: false
network sockets: 0'
echo line | expect 7 "64 devices say 42
read line
$alone
node has: 0 1 2 3 4" on_nodes --count 64 "$@" Scene call echo mpi sockets descriptors list 7 9<"$situ"
expect_all_gone
expect 0 "$alone" on_nodes --hosts "localhost,127.0.0.1,$(uname -n)" "$@" Scene mpi sockets
jar=$build/lib/situ/situ.jar
expect 0 '1 devices say 42' "${JAVA_HOME:+$JAVA_HOME/bin/}java" -javaagent:"$jar" -Dsitu.device=node \
    -cp "$jar:$classes" Scene call
expect 2 'Usage: mpiexec' "$situ-node"
expect 1 'is for the nodes that Situ starts' "$situ-node" --child 3</dev/null 4</dev/null

# The program outlives a node, and so do the others.
echo host >data
death="node 1 on $(uname -n): the node has died of signal 9"
expect 0 "$death (Killed)
first node says 42" on_nodes --count 2 "$@" Scene call list kill-node try-call call-first
expect_all_gone
expect 0 "$death" on_nodes --count 2 "$@" Scene list spin-all-and-kill-node
expect_all_gone
expect 0 'a write to it failed, so it replaces no file' on_nodes --count 2 --offload always "$@" Scene fill-and-kill-node
expect 0 "$(echo s1.unfinished-*) is of no use" echo "$output"
expect 0 host cat data
expect 1 'writes are lost' on_nodes "$@" Scene write kill-node

expect_clean_ends "$@"

expect 0 'File too large
1 devices say 42' prlimit --fsize=1000000 "$situ" run --device node "$@" Scene try-create call
expect 1 'Too many open files' prlimit --nofile=64 "$situ" run --device node --count 64 "$@" Scene

move_to_odd_folder
expect 0 '1 devices say 42' on_nodes "$@" Scene call
printf '#!/bin/sh\nexit 3\n' >"$situ-node"
expect 1 'node 0: the node has died with status 3' on_nodes "$@" Scene
chmod -x "$situ-node"
expect 1 "cannot start node 0 as $situ-node: Permission denied" on_nodes "$@" Scene
