# shellcheck shell=sh
# Sourced by the tests that run under with-sshd, whose arguments are the build folder and Visit's classes.
# shellcheck source=tests/node/checks.sh
. "$(dirname "$0")/../node/checks.sh"
sshd=${SSHD_FOLDER:?}

# The default exchange of keys takes most of a login's processor time.
echo 'KexAlgorithms curve25519-sha256' >>"$sshd/ssh_config"

via() {
    timeout 60 "$situ" run --via server "$@"
}

count_logins() {
    grep -c '^Accepted publickey' "$sshd/log"
}
