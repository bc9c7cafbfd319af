# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# nvvm-9.2, nvvm-11.8, nvvm-12.9 and nvvm-13: that CUDA release's lib/libnvvm.so,
# lib/libdevice.10.bc and bin/ptxas. None of them needs a GPU or a driver.

# Moves the first file under $prefix/packages that is named like $1 to $prefix/$2.
keep() {
    mv "$(find "$prefix/packages" -type f -name "$1" -print -quit)" "$prefix/$2"
}

install_tool() {
    mkdir -p "$prefix/lib" "$prefix/bin"
    case $1 in
    9.2) prefix=$prefix/packages conda_install --no-deps cudatoolkit=9.2.148 ;;
    11.8) prefix=$prefix/packages pip_install --no-deps nvidia-cuda-nvcc-cu11==11.8.89 ;;
    12.9) prefix=$prefix/packages pip_install --no-deps nvidia-cuda-nvcc-cu12==12.9.86 ;;
    13) prefix=$prefix/packages pip_install --no-deps 'nvidia-nvvm==13.*' 'nvidia-cuda-nvcc==13.*' ;;
    *) die "the releases of libNVVM are 9.2, 11.8, 12.9 and 13" ;;
    esac
    keep 'libnvvm.so*' lib/libnvvm.so
    keep libdevice.10.bc lib/libdevice.10.bc
    if [[ $1 == 9.2 ]]; then
        # No package has the ptxas of 9.2; a later one reads its PTX.
        ln -s "$("$ci_dir/tool" nvvm-11.8)/bin/ptxas" "$prefix/bin/ptxas"
    else
        keep ptxas bin/ptxas
        chmod +x "$prefix/bin/ptxas"
    fi
    rm -rf "$prefix/packages"
    "$prefix/bin/ptxas" --version
}
