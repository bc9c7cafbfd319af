# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# rocm: the bitcode of AMD's device libraries, under lib/amdgcn/bitcode.

install_tool() {
    conda_install --no-deps rocm-device-libs=6.4.3
}
