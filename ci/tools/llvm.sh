# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# llvm-3.8, llvm-3.9, llvm-4 ... llvm-23: programs, headers and libraries, with bin/FileCheck
# where the package has it.

# For a release of which conda-forge has only the shared library. The headers and the programs are
# those of Debian unstable. Its libraries need a newer glibc than the system may have, so they
# serve only its programs, and there is no static LLVM.
install_with_debians_headers() {
    local major=$1 debian=$prefix/debian libraries loader program
    conda_install "libllvm$major" zlib patchelf
    debian_unpack sid "$(dpkg --print-architecture)" "libllvm$major" \
        "llvm-$major"{,-dev,-runtime,-tools}
    libraries=$(dirname "$debian"/usr/lib/*/libc.so.6)
    loader=$(echo "$libraries"/ld-linux*.so.*)
    # A library's own search path would hide that of the program.
    "$prefix/bin/patchelf" --remove-rpath "$libraries/libLLVM.so.$major".*
    for program in "$debian/usr/lib/llvm-$major"/bin/*; do
        if [[ ! -L $program ]] && "$prefix/bin/patchelf" --print-interpreter "$program" &>/dev/null; then
            "$prefix/bin/patchelf" --set-interpreter "$loader" --force-rpath --set-rpath "$libraries" "$program"
        fi
    done
    mv "$debian/usr/lib/llvm-$major"/bin/* "$prefix/bin/"
    mv "$debian/usr/include/llvm-$major/llvm" "$debian/usr/include/llvm-c-$major/llvm-c" "$prefix/include/"
    ln -sf "$(basename "$prefix/lib/libLLVM.so.$major".*)" "$prefix/lib/libLLVM-$major.so"
    rm -r "$debian/usr/lib/llvm-$major"
    forget_absent_targets "$prefix/lib/libLLVM-$major.so"
}

# Debian builds experimental back ends too. The headers must list only those of the library $1.
forget_absent_targets() {
    local config=$prefix/include/llvm/Config symbols target
    symbols=$("$prefix/bin/llvm-nm" --dynamic --defined-only --just-symbol-name "$1")
    for target in $("$prefix/bin/llvm-config" --targets-built); do
        if ! grep -q "^LLVMInitialize${target}TargetInfo" <<<"$symbols"; then
            sed -i "/^LLVM_[A-Z_]*($target)/d" "$config"/*.def
        fi
    done
}

install_tool() {
    case $1 in
    3.8 | 3.9 | 4)
        conda_install zlib libstdcxx-ng 'ncurses<6'
        conda_install_unsolved "llvmdev=$1"
        ;;
    23) conda_install "llvmdev=$1" zlib || install_with_debians_headers "$1" ;;
    *) conda_install "llvmdev=$1" zlib ;;
    esac
    if [[ -x $prefix/libexec/llvm/FileCheck ]]; then
        link_programs "$prefix/libexec/llvm/FileCheck"
    fi
    "$prefix/bin/llc" --version
}
