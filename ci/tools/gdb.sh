# shellcheck shell=bash
# gdb: bin/gdb.

install_tool() {
    apt_install gdb
    link_programs /usr/bin/gdb
}
