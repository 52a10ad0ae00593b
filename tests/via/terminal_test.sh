#!/bin/sh
# Usage: with-sshd terminal_test.sh BUILD_FOLDER CLASSES
# On a terminal ssh asks its questions, and Ctrl-C ends the run but not the connection before it.
set -eu
# shellcheck source=tests/via/checks.sh
. "$(dirname "$0")/checks.sh"

# type_after TEXT KEYS
type_after() {
    for _ in $(seq 1200); do
        ! grep -qs "$1" screen || { printf '%b' "$2" && return; }
        sleep 0.05
    done
    echo "FAILED: no '$1' in: $(cat screen)" >&2
    exit 1
}

# on_terminal TYPIST STEPS: the terminal's settings afterwards come last on the screen.
on_terminal() {
    rm -f screen
    { $1 && type_after isig ''; } | SHELL=/bin/sh timeout --kill-after 5 60 script --quiet --return --command "
        trap : INT
        \"\$situ\" run --via server --engine interpreter -XX:TieredStopAtLevel=1 -cp \"\$classes\" Visit $2
        status=\$?
        stty -a
        exit \$status" /dev/null >screen
}
# shellcheck disable=SC2090 # the terminal's shell has it in quotes
export situ classes

answer_all() {
    type_after 'continue connecting' 'yes\n'
    type_after passphrase 'secret\n'
    type_after 'devices say' '\003'
}

give_up() {
    type_after passphrase '\003'
}

interrupt() {
    type_after 'devices say' '\003'
}

ssh -S "$scratch/master" -o ControlMaster=yes -o ControlPersist=60 server true
echo host >data
SITU_SSH="ssh -S $scratch/master" expect 130 '' on_terminal interrupt 'write call sleep'
expect 0 wost cat data
expect 0 '' ssh -S "$scratch/master" -O exit server

ssh-keygen -q -p -a 1 -N secret -f "$sshd/user_key" >/dev/null
: >"$sshd/known_hosts"
echo 'Touch your key' >"$sshd/banner"
echo host >data
expect 130 '' on_terminal answer_all 'write list call sleep'
expect 0 wost cat data
expect 0 'Touch your key' cat screen
expect_all_gone

# The question comes from the ssh of a jump host, which must give the echo back too.
SITU_SSH='ssh -J jump' expect 130 '' on_terminal give_up call
expect 0 ' echo ' cat screen

SITU_SSH=absent expect 1 '' on_terminal true call
expect 0 "Install OpenSSH's client" cat screen
