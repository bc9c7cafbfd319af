# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# What links and runs programs for another target. Each has bin/run, which takes a program.
# cross: bin/ld.lld and bin/wasm-ld.
# cross-amd64, cross-i386, cross-arm64, cross-armhf, cross-riscv64, cross-ppc64el: Debian's C and C++
# libraries, where clang finds them. cross-wasm32: WASI's. cross-windows: MinGW's.

# runner LINE: makes bin/run of a line of shell.
runner() {
    mkdir -p "$prefix/bin"
    printf '#!/bin/sh\n%s\n' "$1" >"$prefix/bin/run"
    chmod +x "$prefix/bin/run"
}

install_wasi() {
    apt_install wasi-libc libclang-rt-dev-wasm32 nodejs
    ln -s "$(find /usr/lib/llvm-* -name libclang_rt.builtins-wasm32.a | head -n 1)" "$prefix/builtins.a"
    cat >"$prefix/wasi.js" <<'EOF'
const wasi = new (require("wasi").WASI)({ version: "preview1", returnOnExit: true });
const program = new WebAssembly.Module(require("fs").readFileSync(process.argv[2]));
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
process.exitCode = wasi.start(new WebAssembly.Instance(program, imports));
EOF
    runner "exec node --no-warnings --experimental-wasi-unstable-preview1 '$prefix/wasi.js' \"\$@\""
}

install_wine() {
    apt_install wine64 g++-mingw-w64-x86-64-posix
    # The server outlives each program by a while, since starting it takes seconds.
    runner "export WINEPREFIX='$prefix/wine' WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
/usr/lib/wine/wineserver -p30 >/dev/null 2>&1
exec /usr/lib/wine/wine64 \"\$@\""
    mkdir "$prefix/wine"
    "$prefix/bin/run" wineboot --init 7>&- 8>&- 9>&-
}

install_tool() {
    local gcc emulator
    gcc=$(gcc -dumpversion)
    case $1 in
    "") conda_install lld=22 && return ;;
    wasm32) install_wasi && return ;;
    windows) install_wine && return ;;
    amd64) apt_install g++ && runner 'exec "$@"' && return ;;
    i386) emulator=i386 ;;
    arm64) emulator=aarch64 ;;
    armhf) emulator=arm ;;
    riscv64) emulator=riscv64 ;;
    ppc64el) emulator=ppc64le ;;
    *) die "there are no libraries for $1" ;;
    esac
    apt_install "libstdc++-$gcc-dev-$1-cross" qemu-user
    runner "exec qemu-$emulator \"\$@\""
}
