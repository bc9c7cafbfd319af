# shellcheck shell=bash
# system-llvm: the distribution's own LLVM, whose bin/llvm-config is on the PATH.

install_tool() {
    apt_install llvm llvm-dev
    link_programs /usr/bin/llvm-config
}
