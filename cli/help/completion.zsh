#compdef testtape
# Completion of testtape for zsh. The program itself says what fits.
_testtape() {
    local dashes=${words[(i)--]}
    if [[ $words[2] == record ]] && ((dashes < CURRENT)); then
        shift $dashes words
        ((CURRENT -= dashes))
        _normal
        return
    fi
    local -a lines
    lines=(${(f)"$(${~words[1]} completion zsh -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
    if (($#lines)); then
        lines=("${(@)${(@)lines%$'\t'}/$'\t'/:}")
        _describe testtape lines
    else
        compset -P '--*='
        _files
    fi
}
if [[ $funcstack[1] == _testtape ]]; then _testtape "$@"; else compdef _testtape testtape; fi
