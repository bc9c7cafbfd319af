# shellcheck shell=bash
# valgrind: bin/valgrind.

install_tool() {
    apt_install valgrind
    link_programs /usr/bin/valgrind
}
