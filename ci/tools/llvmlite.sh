# shellcheck shell=bash
# llvmlite: bin/python with llvmlite, whose text is printed by Python and not by LLVM.

install_tool() {
    pip_install --no-compile 'llvmlite==0.50.*'
}
