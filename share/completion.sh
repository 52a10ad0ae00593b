# shellcheck shell=bash
# Bash completion for situ. Commands, options and their choices come from its own --help.
_situ() {
    local situ=$1 word=$2 previous=$3 words='' help
    help=$("$situ" "${COMP_WORDS[1]}" --help 2>/dev/null)
    [[ $help != *"options of 'situ run'"* ]] || help=$("$situ" run --help)
    if ((COMP_CWORD == 1)); then
        words="$("$situ" --help 2>/dev/null | awk '$1 == "situ" && $2 !~ /^-/ { print $2 }') --help --version"
    elif [[ $word == -* ]]; then
        words=$(grep -oE -- '--[a-z][a-z-]+' <<<"$help")
    else
        words=$(option=$previous awk '$1 == ENVIRON["option"] && gsub(/\|/, " ", $2) { print $2 }' <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _situ situ
