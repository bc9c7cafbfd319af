# shellcheck shell=bash
# linters: bin/shellcheck and bin/actionlint.

install_tool() {
    conda_install shellcheck actionlint
}
