# shellcheck shell=bash
# triton: bin/python with Triton, which compiles kernels to IR text without a GPU.

install_tool() {
    pip_install --no-compile 'triton==3.*' setuptools
}
