# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# aarch64: bin/aarch64-linux-gnu-gcc and bin/qemu-aarch64.
# aarch64-19: also Debian's LLVM of that release for AArch64, as a prefix to cross-compile against.

install_tool() {
    local major=$1 root=$prefix/debian suite
    apt_install g++-aarch64-linux-gnu qemu-user
    link_programs /usr/bin/{aarch64-linux-gnu-gcc,qemu-aarch64}
    [[ -n $major ]] || return 0
    # shellcheck source=/dev/null
    suite=$(source /etc/os-release && echo "$VERSION_CODENAME")
    debian_unpack "$suite" arm64 "libllvm$major" "llvm-$major"{,-dev}
    printf '#!/bin/sh\nexec qemu-aarch64 -L %q %q "$@"\n' \
        "$root" "$root/usr/lib/llvm-$major/bin/llvm-config" >"$prefix/bin/llvm-config"
    chmod +x "$prefix/bin/llvm-config"
    "$prefix/bin/llvm-config" --version
}
