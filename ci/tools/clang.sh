# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# clang-14 ... clang-23: bin/clang and bin/clang++.

install_tool() {
    conda_install "clangxx=$1"
    "$prefix/bin/clang++" --version
}
