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

# unpack_package NAME puts the files of a Debian package into build/unpacked, and runs none of its scripts.
unpack_package() {
    local folder=$root/build/unpacked
    if [[ -e $folder/usr/share/doc/$1 ]] || ! command -v apt-get >/dev/null; then return; fi
    mkdir -p "$folder"
    (cd "$folder" && quietly apt-get download "$1" && dpkg-deb --extract "$1"_*.deb . && rm "$1"_*.deb)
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

# build PRESET [TARGET] builds into build/PRESET.
build() {
    local folder=$root/build/$1
    if [[ ! -f $folder/build.ninja ]]; then
        say "Building into build/$1. The first time takes a few minutes."
        quietly cmake -S "$root" --preset "$1"
    fi
    quietly cmake --build "$folder" --target "${2:-all}" --parallel "$(getconf _NPROCESSORS_ONLN)"
}
