# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# flang-22: bin/flang. conda-forge has no run-time library for it, so its programs call C.

install_tool() {
    conda_install "flang=$1"
    "$prefix/bin/flang" --version
}
