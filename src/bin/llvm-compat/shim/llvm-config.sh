# shellcheck shell=sh disable=SC2154
# The llvm-config of a shim prefix. It gives the guest's version and the shim's libraries, and asks
# the host about the rest. `host`, `host_version`, `version` and `libdir` are set above.

case $("$host" --version 2>/dev/null) in
"$host_version"*) ;;
*)
    echo "llvm-config: this prefix was made for LLVM $host_version ($host), which has changed." >&2
    echo "To fix it, run: llvm-compat shim ${version%%.*}" >&2
    exit 1
    ;;
esac

case ${0##*/} in
llvm-config-*.0) version=${version%%.*}.0.0 ;;
esac

[ $# -gt 0 ] || exec "$host"

static=false
for option in "$@"; do
    case $option in
    --link-static | --ignore-libllvm) static=true ;;
    --link-shared) static=false ;;
    esac
done
library=LLVM
if $static; then
    # llvm-sys asks for static libraries even for a crate that has no preference.
    if [ "${CARGO_PKG_NAME-}" != llvm-sys ] ||
        [ -n "${CARGO_FEATURE_FORCE_STATIC-}${CARGO_FEATURE_PREFER_STATIC-}" ]; then
        library=LLVM-static
    fi
fi

asked=
for option in "$@"; do
    case $option in
    --version) echo "$version" ;;
    --libdir) printf '%s\n' "$libdir" ;;
    --ldflags) printf '%s\n' "-L$libdir" ;;
    --libs | --libnames | --libfiles | --system-libs | --shared-mode) asked="$asked $option " ;;
    --link-static | --link-shared | --ignore-libllvm | --quote-paths) ;;
    -*) "$host" "$option" || exit ;;
    *) ;; # One library holds every component.
    esac
done

was_asked() {
    case $asked in *" $1 "*) ;; *) return 1 ;; esac
}

if was_asked --shared-mode; then
    if $static; then echo static; else echo shared; fi
fi
if was_asked --libnames; then
    if $static; then echo libLLVM-empty.a; else echo libLLVM.so; fi
elif was_asked --libfiles; then
    printf '%s\n' "$libdir/lib$library.so"
elif was_asked --libs; then
    echo "-l$library"
fi
if was_asked --system-libs; then
    if $static; then echo "-l$library"; else echo; fi
fi
