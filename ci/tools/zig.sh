# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# zig: bin/zig, a producer that writes bitcode without LLVM's writer.

install_tool() {
    pip_install --no-compile 'ziglang==0.15.*'
    link_programs "$prefix/site-packages/ziglang/zig"
    "$prefix/bin/zig" version
}
