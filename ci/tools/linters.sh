# shellcheck shell=bash
# linters: bin/shellcheck, bin/actionlint and bin/ruff.

# shellcheck disable=SC2034 # ci/tool reads it.
revision=2

install_tool() {
    conda_install shellcheck actionlint ruff
}
