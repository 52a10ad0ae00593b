# shellcheck shell=bash
# Bash completion for situ. Commands, options and their choices come from its own --help.
_situ() {
    local situ=$1 word=$2 previous=$3 words=
    if ((COMP_CWORD == 1)); then
        words="$("$situ" --help 2>/dev/null | awk '$1 == "situ" && $2 !~ /^-/ { print $2 }') --help --version"
    elif [[ $word == -* ]]; then
        words=$("$situ" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
    else
        words=$("$situ" "${COMP_WORDS[1]}" --help 2>/dev/null |
            option=$previous awk '$1 == ENVIRON["option"] && gsub(/\|/, " ", $2) { print $2 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _situ situ
