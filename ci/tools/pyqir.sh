# shellcheck shell=bash
# pyqir: bin/python with pyqir 0.11, a reader of QIR with typed pointers.

install_tool() {
    pip_install 'pyqir==0.11.*'
}
