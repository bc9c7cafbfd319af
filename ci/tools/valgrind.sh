# shellcheck shell=bash disable=SC2034 # ci/tool reads revision.
# valgrind: bin/valgrind.

revision=2

install_tool() {
    apt_install valgrind
    # Debian's valgrind is a script that runs the program beside it.
    link_programs /usr/bin/valgrind /usr/bin/valgrind.bin
}
