# shellcheck shell=bash
# linters: bin/shellcheck, bin/actionlint, bin/ruff and bin/python3.

# shellcheck disable=SC2034 # ci/tool reads it.
revision=2

install_tool() {
    conda_install shellcheck actionlint ruff python
}
