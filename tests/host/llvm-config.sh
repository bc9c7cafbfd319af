# shellcheck shell=sh disable=SC2154
# The body of a made-up llvm-config. machine.rs puts `prefix`, `version` and `triple` before it.
for option in "$@"; do
    case $option in
    --version) echo "$version" ;;
    --prefix) echo "$prefix" ;;
    --bindir | --includedir | --libdir)
        folder=${option#--}
        echo "$prefix/${folder%dir}"
        ;;
    --host-target) echo "$triple" ;;
    --assertion-mode) echo OFF ;;
    --has-rtti) echo YES ;;
    --cxxflags) echo "-I$prefix/include -std=c++14   -fno-exceptions -D_GNU_SOURCE" ;;
    --link-shared) libraries=libLLVM.so ;;
    --link-static) libraries="libPolly.a libLLVMCore.a libLLVMSupport.a" ;;
    --libnames) echo "$libraries" ;;
    --system-libs) echo "-lrt -lm -lz" ;;
    *) exit 1 ;;
    esac
done
