# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# llvm-3.8, llvm-3.9, llvm-4 ... llvm-22: programs, headers and libraries, with bin/FileCheck
# where the package has it.

install_tool() {
    case $1 in
    3.8 | 3.9 | 4)
        conda_install zlib libstdcxx-ng 'ncurses<6'
        conda_install_unsolved "llvmdev=$1"
        ;;
    *) conda_install "llvmdev=$1" zlib ;;
    esac
    if [[ -x $prefix/libexec/llvm/FileCheck ]]; then
        link_programs "$prefix/libexec/llvm/FileCheck"
    fi
    "$prefix/bin/llc" --version
}
