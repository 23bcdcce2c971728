# shellcheck shell=bash
# Installing and building, for the scripts beside this folder. Everything here writes to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf '%s\n' "$*" >&2; }

# install_packages GROUP... installs the packages of packages.txt that are missing.
install_packages() {
    local group package wanted=() missing=() as_root=()
    while read -r group package; do
        if [[ " $* " == *" $group "* ]]; then wanted+=("$package"); fi
    done <"$root/scripts/packages.txt"

    if ! command -v apt-get >/dev/null; then
        if [[ ! -x $root/build/release/bin/testtape ]]; then
            say "This system has no apt-get. Install its equivalents of these Debian packages: ${wanted[*]}"
        fi
        return
    fi
    for package in "${wanted[@]}"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then return; fi

    say "Installing ${missing[*]}"
    if ((EUID != 0)); then as_root=(sudo); fi
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || say "The package lists could not be updated."
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1 </dev/null); then
        say "$output"
        say "Failed: $*"
        return 2
    fi
}

# build PRESET builds into build/PRESET.
build() {
    local folder=$root/build/$1
    if [[ ! -f $folder/build.ninja ]]; then
        say "Building into build/$1. The first time takes a few minutes."
        quietly cmake -S "$root" --preset "$1"
    fi
    quietly cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)"
}
