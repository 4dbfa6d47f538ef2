# shellcheck shell=bash
# Bash completion for clbake. The commands, options and targets are read from `clbake --help`.
_clbake() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices='' listed=''
    if [ "$COMP_CWORD" = 1 ]; then
        choices="$("$1" --help | sed -n 's/^  clbake \([a-z][a-z-]*\).*/\1/p') --help --version"
    elif [ "$previous" = --target ]; then
        listed=${word%"${word##*,}"}
        choices=$("$1" --help | sed -n 's/^  --target LIST  *of \(.*\);.*/\1/p' | sed 's/,\| and / /g; s/NN*\|NAME//g')
    elif [ "$previous" = --device ]; then
        choices="cpu gpu $("$1" devices 2>/dev/null | grep -o '^[0-9]*:[0-9]*')"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help | grep -oE '(^|[[ ])--?[A-Za-z][A-Za-z-]*' | tr -d '[ ' | grep -v NAME | sort -u)
    elif [ "${COMP_WORDS[1]}" = cache ]; then
        choices=clear
    fi
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "${word#"$listed"}")
}
complete -o default -F _clbake clbake
