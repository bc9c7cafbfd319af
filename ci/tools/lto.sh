# shellcheck shell=bash
# lto-13 ... lto-16, lto-19: a toolchain for link-time optimisation. Debian's bin/clang and
# bin/clang++ find their own lld, and their own plugin for gold and bfd.

install_tool() {
    apt_install "clang-$1" "lld-$1" "llvm-$1-linker-tools" binutils g++
    link_programs "/usr/lib/llvm-$1"/bin/{clang,clang++,ld.lld,ld64.lld,lld-link}
}
