#!/bin/sh
# Usage: with-sshd run_test.sh BUILD_FOLDER CLASSES
# Nodes on a server: that they work, and the ways that a run with them ends.
set -eu
# shellcheck source=tests/via/checks.sh
. "$(dirname "$0")/checks.sh"

# What ssh_config asks for in logins by hand must not open a port here.
echo "LocalForward 127.0.0.1:$(($(ssh -T -G server | sed -n 's/^port //p') + 1)) 127.0.0.1:1" >>"$sshd/ssh_config"
echo line | expect 7 '2 devices say 42
read line
sum 2998000000, remainders {0=666, 1=667, 2=667}
loops ran on the nodes: true
8000000 bytes
MPI loaded: false
listening sockets: 0' via --count 2 "$@" --engine compiler --offload always Visit call echo loops create mpi listeners list 7
expect_all_gone
expect 0 '' test "$(count_logins)" = 1 -a -s part-0.npy -a -s part-1.npy -a -s made.npy

jar=$build/lib/situ/situ.jar
expect 0 'device: node
1 devices say 42' "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 -javaagent:"$jar" -Dsitu.via=server \
    -Dsitu.engine=interpreter -cp "$jar:$classes" Visit kind call
expect 2 '--via does not apply to --device cpu' via --device cpu "$@" Visit

expect 0 'ms for a round trip to server
node   usable' "$situ" doctor --via server -XX:TieredStopAtLevel=1 --engine interpreter
for subject in 'situ   usable' 'codecs usable' 'hdf5   usable' 'MB of scratch space'; do
    expect 0 "$subject" echo "$output"
done

# The program outlives a node, and the connection.
node="node 0 on $(uname -n)"
expect 0 "$node: the node has died of signal 9 (Killed) (via server)" via "$@" Visit call kill-node 'call?'
lost="$node: the connection to server was lost"
expect 0 "$lost: ssh has ended with status 255" via "$@" Visit spin list drop 'call?' 'read?'
expect 0 '' test "$(echo "$output" | grep -c "$lost")" -ge 2
expect_all_gone
expect 0 "$lost: ssh got no answer in 3 seconds" env SITU_SSH_TIMEOUT=3 timeout 60 "$situ" run --via server "$@" \
    Visit call list freeze 'call?' await-nodes-end thaw
expect_all_gone

# This server's nodes say that they are of another architecture.
cat >foreign <<'END'
#!/bin/sh
ssh "$@" | /usr/bin/python3 -c 'import os
while part := os.read(0, 65536):
    os.write(1, part.replace(b"-linux-gnu", b"-other-gnu"))'
END
chmod +x foreign
SITU_SSH=./foreign expect 1 "via server: $node: it runs code for" via "$@" Visit call

# A login that was refused is not tried again.
expect 0 'cannot log in to stranger@server' via --via stranger@server "$@" Visit 'call?' 'call?'
expect 0 '' test "$(echo "$output" | grep -c 'Permission denied') $(grep -c 'nvalid user stranger.*preauth' "$sshd/log")" = '2 1'

# A signal lets the host complete its writes, and a busy node does not hold up the end.
echo host >data
expect 130 '' timeout 60 setsid --wait env --default-signal=INT \
    "$situ" run --via server "$@" Visit write list spin,interrupt-group,sleep
expect_all_gone
expect 0 wost cat data
expect 137 '' via "$@" Visit call list spin,KILL,sleep
expect_all_gone
