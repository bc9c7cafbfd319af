# shellcheck shell=bash
# cxx: the system's C++ compiler, for a machine that has none.

install_tool() {
    apt_install g++
}
