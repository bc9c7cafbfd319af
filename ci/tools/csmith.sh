# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# csmith: bin/csmith, and the headers of its programs under include/.

install_tool() {
    apt_install csmith libcsmith-dev
    link_programs /usr/bin/csmith
    ln -s /usr/include/csmith "$prefix/include"
}
