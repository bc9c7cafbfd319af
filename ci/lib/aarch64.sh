# shellcheck shell=bash
# Cross-compiling for AArch64 Linux, by the recipe of docs/hosts.md. Needs common.sh.
# shellcheck disable=SC2154 # common.sh sets ci_dir.

# Makes Cargo build against that release for AArch64, and run the result under qemu-user.
use_aarch64_host() {
    local llvm root
    llvm=$("$ci_dir/tool" "aarch64-$1") || return
    root=$llvm/debian
    export LLVM_COMPAT_PREFIX=$llvm QEMU_LD_PREFIX=$root
    export CARGO_BUILD_TARGET=aarch64-unknown-linux-gnu
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS=-Clink-arg=-Wl,--allow-shlib-undefined
}
