# shellcheck shell=bash
# spirv: bin/llvm-spirv, the SPIR-V translator for LLVM 14, and bin/spirv-val.

install_tool() {
    apt_install llvm-spirv-14 spirv-tools
    link_programs /usr/bin/spirv-val /usr/bin/spirv-dis
    # shellcheck disable=SC2154 # ci/tool sets prefix.
    ln -sf /usr/bin/llvm-spirv-14 "$prefix/bin/llvm-spirv"
}
