# shellcheck shell=bash
# pocl: an OpenCL driver that runs SPIR-V on the CPU, behind lib/libOpenCL.so.1.

install_tool() {
    conda_install pocl-cpu
}
