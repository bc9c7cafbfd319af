# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# clang-3.8, clang-3.9, clang-4, and clang-14 ... clang-23: bin/clang and bin/clang++.

install_tool() {
    case $1 in
    3.8 | 3.9 | 4)
        conda_install zlib libstdcxx-ng 'ncurses<6'
        conda_install_unsolved "clangdev=$1"
        ;;
    *) conda_install "clangxx=$1" ;;
    esac
    "$prefix/bin/clang++" --version
}
