# shellcheck shell=sh
# Sourced by the shell tests: a scratch folder that is removed at the end, and their one assertion.
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

# expect STATUS TEXT COMMAND...: the command must end with that status, and print the text on either stream.
expect() {
    wanted=$1
    text=$2
    shift 2
    status=0
    output=$("$@" 2>&1) || status=$?
    case $status:$output in
    "$wanted":*"$text"*) ;;
    *)
        printf 'FAILED: %s\nexpected status %s and "%s", but got %s and:\n%s\n' "$*" "$wanted" "$text" \
            "$status" "$output"
        exit 1
        ;;
    esac
}
