# shellcheck shell=bash
# What every script under ci/ shares. Written for bash 3.2, which macOS still ships.

ci_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/llvm-compat
export ci_dir cache_dir

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# Prints the comment at the head of the running script.
usage() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

wrong_usage() {
    say "$@"
    usage >&2
    exit 2
}

# Waits for an exclusive lock on the file that descriptor $1 has open.
lock_descriptor() {
    if have flock; then
        flock "$1"
    else
        perl -MFcntl=:flock -e 'open(my $file, ">&=", $ARGV[0]) or die; flock($file, LOCK_EX)' "$1"
    fi
}
