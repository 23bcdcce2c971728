# shellcheck shell=bash
# Completion of testtape for bash. The program itself says what fits.
_testtape() {
    local i word words=() lines
    for ((i = 1; i <= COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == -- && $i -lt $COMP_CWORD && ${words[0]-} == record ]] &&
            declare -F _command_offset >/dev/null; then
            _command_offset $((i + 1))
            return
        fi
        # Bash makes three words of --option=value.
        if ((i == COMP_CWORD)); then words+=("$2"); elif [[ $word != = ]]; then words+=("$word"); fi
    done
    mapfile -t lines < <("${1/#\~/$HOME}" completion bash -- "${words[@]}" 2>/dev/null)
    COMPREPLY=("${lines[@]%%$'\t'*}")
}
complete -o default -F _testtape testtape
