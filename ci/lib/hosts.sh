# shellcheck shell=bash
# Host LLVMs for ci/with-llvm and ci/matrix. Needs common.sh and packages.sh.
# shellcheck disable=SC2154 # common.sh sets ci_dir and cache_dir.

# The default lists end at newest_host, the newest that a stable source packages with its headers.
# Later releases, up to newest_supported, are installed only by name.
export oldest_host=14 newest_host=22 newest_supported=23

# Prints the pointer modes of release $1, its default first.
pointer_modes() {
    case $1 in
    14 | 15) echo typed opaque ;;
    16) echo opaque typed ;;
    *) echo opaque ;;
    esac
}

require_host_version() {
    if ! [[ $1 =~ ^[1-9][0-9]*$ ]] || (($1 < oldest_host)); then
        wrong_usage "'$1' is not a major version of LLVM from $oldest_host on"
    fi
}

# Prints the prefix of the llvm-config $2, if it is release $1 and has its headers.
prefix_of_release() {
    local version
    version=$("$2" --version 2>/dev/null) || return 1
    [[ $version == "$1".* && -f $("$2" --includedir)/llvm/IR/IRBuilder.h ]] && "$2" --prefix
}

# Prints the prefix of an install of release $1 that is there already.
find_host() {
    local major=$1 config candidates=()
    [[ -n ${LLVM_COMPAT_PREFIX-} ]] && candidates+=("$LLVM_COMPAT_PREFIX/bin/llvm-config")
    [[ -f $cache_dir/llvm-$major/.installed ]] && candidates+=("$cache_dir/llvm-$major/bin/llvm-config")
    candidates+=(
        "llvm-config-$major" llvm-config
        /usr/lib{,64}/llvm{-,,/}"$major"/bin/llvm-config
        {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/llvm{"@$major",}/bin/llvm-config
    )
    for config in "${candidates[@]}"; do
        prefix_of_release "$major" "$config" && return
    done
    return 1
}

install_host() {
    local major=$1
    mkdir -p "$cache_dir"
    if conda_client >/dev/null; then
        "$ci_dir/tool" "llvm-$major" >/dev/null && return
    fi
    if have apt-get; then
        say "installing llvm-$major-dev with apt"
        apt_install_system "llvm-$major-dev" >&2 && return
    elif have brew; then
        say "installing llvm@$major with Homebrew"
        brew install "llvm@$major" >&2 && return
    fi
    return 1
}

# Prints the prefix of release $1, after installing it if need be.
provide_host() {
    find_host "$1" && return
    install_host "$1" && find_host "$1" && return
    say "LLVM $1 cannot be had here. Install it with its headers (conda-forge: llvmdev=$1," \
        "Debian: llvm-$1-dev, Fedora: llvm$1-devel, Homebrew: llvm@$1), or install micromamba," \
        "with which this script does it for you."
    return 1
}

# Installs a C++ compiler if there is none and apt has one. Otherwise the build says what to do.
provide_compiler() {
    if [[ -z ${CXX-} ]] && ! have c++ && have apt-get; then
        "$ci_dir/tool" cxx >/dev/null || true
    fi
}

# Makes release $1, in prefix $2, the host of whatever this shell runs next. The PATH stays as it
# is, since a conda prefix has programs that would hide the system's.
use_host() {
    export LLVM_COMPAT_PREFIX=$2 "LLVM_SYS_${1}0_PREFIX=$2" "LLVM_SYS_${1}1_PREFIX=$2"
    unset LLVM_COMPAT_VERSION
}
