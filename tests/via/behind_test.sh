#!/bin/sh
# Usage: two-machines with-sshd behind_test.sh BUILD_FOLDER CLASSES
# Nodes as MPI ranks behind the server. For want of a third machine, the one behind it is the host's.
set -eu
# shellcheck source=tests/via/checks.sh
. "$(dirname "$0")/checks.sh"
behind=10.0.0.1

ssh server nsenter --net=/proc/$$/ns/net true || { echo "Only root's sshd can reach the first namespace." && exit 77; }
logins=$(count_logins)

cat >log-in <<END
#!/bin/sh
[ "\$1" = $behind ] || { echo "no route to \$1" >&2 && exit 255; }
shift
exec nsenter --net=/proc/$$/ns/net unshare --uts sh -c "hostname behind && \$*"
END
cat >with-mpi <<END
#!/bin/bash
exec ssh "\${@:1:\$#-1}" "export OMPI_MCA_plm_rsh_agent=$scratch/log-in OMPI_MCA_orte_tmpdir_base=/run/netns; \${!#}"
END
chmod +x log-in with-mpi
export SITU_SSH=./with-mpi

echo host >data
expect 0 '3 devices say 42
8000000 bytes
MPI loaded: false' via --hosts localhost,$behind --count 3 "$@" Visit call create write mpi list
expect_all_gone
expect 0 wost cat data
expect 0 '' test "$(count_logins)" = $((logins + 1))

expect 0 'node 0 on behind: on server: a node has died' via --hosts $behind "$@" Visit call list kill-node 'call?'
expect_all_gone
expect 137 '' via --hosts $behind "$@" Visit call list spin,KILL,sleep
expect_all_gone
expect 1 'on server: cannot start the nodes on 10.0.0.3: no route to 10.0.0.3' via --hosts 10.0.0.3 "$@" Visit call
expect 1 'mpi    usable' env JAVA_HOME=/nowhere "$situ" doctor --via server --hosts $behind
