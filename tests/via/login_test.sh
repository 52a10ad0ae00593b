#!/bin/sh
# Usage: with-sshd login_test.sh BUILD_FOLDER CLASSES
# The login itself, by way of `situ info`, which needs no JVM: settings that must not break it, and its errors.
set -eu
# shellcheck source=tests/via/checks.sh
. "$(dirname "$0")/checks.sh"
info() {
    timeout 60 "$situ" info "$@"
}

# with_ssh WORDS COMMAND...
with_ssh() (
    export SITU_SSH="$1"
    shift
    "$@"
)

# Stands for a login script: it runs the text of its first argument on the server, before Situ's command.
cat >before <<'END'
#!/bin/bash
exec ssh "${@:2:$#-2}" "$1; ${!#}"
END
chmod +x before

odd="-x 'a' \"b\" \$(touch run) \`touch run\`;*
é.npy"
/usr/bin/python3 -c 'import numpy; numpy.save("a.npy", numpy.zeros((12, 34), "f4"))'
cp a.npy "./$odd"
listing=$(info a.npy)
expect 0 34 echo "$listing"
expect 0 "$listing" info --via server a.npy
expect 0 34 info -- "$odd"
expect 0 "$output" info --via=server -- "$odd"
expect 1 'absent.nc' info absent.nc
expect 1 "situ: on server: ${output#situ: }" info --via server absent.nc
expect 2 'takes one path' info
expect 2 'takes one path' info a.npy a.npy
expect 2 "did you mean '--via'" info --vai server a.npy
expect 2 '--via needs a value' info a.npy --via

# A server that lacks the host's working folder uses the home.
mkdir gone
cp a.npy "$sshd/home/home.npy"
(cd gone && expect 0 34 with_ssh "$scratch/before 'rmdir $scratch/gone'" info --via server home.npy)

# shellcheck disable=SC2016 # no shell may expand it
for name in '-oProxyCommand=touch run' 'a@-oProxyCommand=x' 'a b' "a'b" '$(touch run)' 'a;b' 'a
b'; do
    expect 2 'is none of these' info --via "$name" a.npy
    expect 2 'is none of these' "$situ" run --via "$name" Visit
    expect 2 'is none of these' "$situ" doctor --via "$name"
done
expect 1 'is none of these' "$situ" run "$@" '-Dsitu.via=-oProxyCommand=touch run' Visit call
# shellcheck disable=SC2016
for words in 'ssh; touch run' 'ssh $(touch run)' "ssh 'open"; do
    expect 1 'SITU_SSH must be a command' with_ssh "$words" info --via server a.npy
done
expect 1 'must be from 1' env SITU_SSH_TIMEOUT=0 "$situ" info --via server a.npy
expect 1 '' test -e run -o -e "$sshd/home/run"

echo 'Authorised users only' >"$sshd/banner"
expect 0 '' test "$listing" = "$(with_ssh "./before 'printf \"Hello situ-\"; yes | head -c 200000 >&2'" info --via server a.npy 2>&1)"
expect 1 'printed more than 1 MB' with_ssh "./before yes" info --via server a.npy
: >"$sshd/banner"
expect 0 "$listing" with_ssh "ssh -F $sshd/by_hand" sh -c "
    printf '%s\n' 'RequestTTY force' 'RemoteCommand tmux attach' 'SessionType none' 'StdinNull yes' \
        'Include $sshd/ssh_config' >$sshd/by_hand && exec \"\$0\" info --via server a.npy" "$situ"

logins=$(count_logins)
shared="ssh -o ControlMaster=auto -o ControlPersist=60 -o ControlPath=$scratch/master"
expect 0 "$listing" with_ssh "$shared" info --via server a.npy
expect 0 "$listing" with_ssh "$shared" info --via server a.npy
expect 0 '' ssh -S "$scratch/master" -O exit server
expect 0 "$listing" with_ssh 'ssh -J jump' info --via server a.npy
expect 0 '' test "$(count_logins)" = $((logins + 3))

refused='cannot log in to server: ssh has ended with status 255, after it said:'
expect 1 "$refused ssh: Could not resolve hostname a..b" with_ssh 'ssh -o HostName=a..b' info --via server a.npy
expect 1 'Host key verification failed' with_ssh 'ssh -o UserKnownHostsFile=/dev/null' \
    env -u DISPLAY -u SSH_ASKPASS setsid --wait "$situ" info --via server a.npy
expect 1 'stranger@127.0.0.1: Permission denied (publickey)' info --via stranger@server a.npy
expect 1 'cannot log in to server: cannot start ssh: No such file or directory. Install' \
    env PATH=/nowhere "$situ" info --via server a.npy
expect 1 'ssh    not usable
         cannot log in to stranger@server' "$situ" doctor --via stranger@server

# Situ is looked for at the host's path, on the PATH and in the home, and the right version wins.
move_to_odd_folder
expect 0 "$listing" with_ssh "./before 'PATH=/nowhere'" info --via server a.npy
printf '#!/bin/sh\necho situ-node 0.0.1\n' >"$situ-node"
expect 1 "the Situ on server is of a different version, or cannot run: $situ-node says: situ-node 0.0.1. The host has" \
    with_ssh "./before 'PATH=/nowhere'" info --via server a.npy
expect 0 "$listing" with_ssh "./before 'PATH=$build/bin'" info --via server a.npy
rm "$situ-node"
expect 1 'Situ is not installed on server' with_ssh "./before 'PATH=/nowhere'" info --via server a.npy
mkdir -p "$sshd/home/.local/bin"
cp "$build/bin/situ-node" "$sshd/home/.local/bin"
expect 1 'hdf5   not usable' with_ssh "./before 'PATH=/nowhere; export TMPDIR=/nowhere'" \
    env JAVA_HOME=/nowhere "$situ" doctor --via server
expect 0 'disk   not usable' echo "$output"
