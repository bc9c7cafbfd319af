# shellcheck shell=bash
# libclang: what bindgen parses with, and the compiler that tells it where <stddef.h> is.

install_tool() {
    conda_install libclang=22 clang=22
}
