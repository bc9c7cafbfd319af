# shellcheck shell=bash
# Turns what each release of LLVM says of itself into a sorted table of names with their releases.

export LC_ALL=C
surveyed_releases=(3.8 {5..22})

prefix_of() {
    "$(dirname "${BASH_SOURCE[0]}")/../tool" "$1"
}

# Calls `survey RELEASE`, which prints lines of "NAME RELEASE [SIGNATURE]", for each release,
# and prints each name with the runs of releases in which its signature stays the same.
survey_releases() {
    local release
    for release in "${surveyed_releases[@]}"; do
        survey "$release"
    done | sort --stable --key=1,1 | awk -v list="${surveyed_releases[*]}" '
    BEGIN { count = split(list, releases, " "); for (i = 1; i <= count; i++) rank[releases[i]] = i }
    function close_run() {
        printf " %s%s%s", first, rank[last] == count ? "" : "-" last, signature ~ /Any/ ? "*" : ""
        first = ""
    }
    $1 != name { if (name != "") { close_run(); print "" } name = $1; printf "%s", name }
    first != "" && ($3 != signature || rank[$2] > rank[last] + 1) { close_run() }
    { if (first == "") first = $2; last = $2; signature = $3 }
    END { close_run(); print "" }'
}
