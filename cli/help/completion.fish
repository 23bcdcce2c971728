# Completion of testtape for fish. The program itself says what fits.
function __testtape_completions
    set -l words (commandline -opc)
    set -l begun (commandline -ct)
    set -l dashes (contains -i -- -- $words)
    if test "$words[2]" = record -a -n "$dashes"
        set -e words[1..$dashes]
        complete -C (string join -- ' ' (string escape -- $words) "$begun")
        return
    end
    set -l program (string replace -r '^~' $HOME -- $words[1])
    $program completion fish -- $words[2..] "$begun" 2>/dev/null | string match -e \t
    and return
    set -l option (string match -r -- '^--[^=]*=' "$begun")
    __fish_complete_path (string replace -r -- '^--[^=]*=' '' "$begun") | string replace -r -- '^' "$option"
end
complete -c testtape -f -a '(__testtape_completions)'
