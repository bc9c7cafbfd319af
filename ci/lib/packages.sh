# shellcheck shell=bash
# The package managers, for the recipes in ci/tools/. They install into "$prefix".
# shellcheck disable=SC2154 # ci/tool sets prefix, and common.sh sets cache_dir.

# Prints the name of the conda client, or fails if there is none.
conda_client() {
    local client
    for client in micromamba mamba conda; do
        if have "$client"; then
            echo "$client"
            return
        fi
    done
    return 1
}

require_conda_client() {
    conda_client || die "this needs micromamba, mamba or conda on the PATH; install one of them"
}

# conda_install [OPTION...] SPEC...: installs from conda-forge. Call it before anything else
# writes to the prefix.
conda_install() {
    local client verb=create
    client=$(require_conda_client)
    [[ -d $prefix/conda-meta ]] && verb=install
    # Two clients that unpack one package into their shared cache at once can both fail.
    (
        lock_descriptor 7
        "$client" "$verb" --quiet --yes --prefix "$prefix" --override-channels \
            --channel conda-forge "$@"
    ) 7>"$cache_dir/.conda.lock"
}

# conda_install_unsolved SPEC: installs the newest build of one package without its dependencies,
# for packages so old that these no longer solve.
conda_install_unsolved() {
    local client url
    client=$(require_conda_client)
    url=$("$client" search --json --override-channels --channel conda-forge "$1" |
        sed -n 's/^ *"url": "\(.*\)",\{0,1\}$/\1/p' | sort | tail -n 1)
    [[ -n $url ]] || die "conda-forge has no $1"
    conda_install "$url"
}

apt_has() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_install_system() {
    local package missing=()
    have apt-get || die "this needs the Debian packages $*, and there is no apt-get"
    for package in "$@"; do
        apt_has "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    (
        lock_descriptor 8
        as_root apt-get update --quiet=2
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --yes \
            --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
    ) 8>"$cache_dir/.apt.lock"
}

# apt_install PACKAGE...: installs system-wide; follow it with link_programs.
apt_install() {
    apt_install_system "$@"
    mkdir -p "$prefix"
    printf '%s\n' "$@" >>"$prefix/.apt-packages"
}

# Whether the system still has what apt_install gave it: a cache can outlive its machine.
apt_packages_remain() {
    local package
    [[ -f $prefix/.apt-packages ]] || return 0
    while read -r package; do
        apt_has "$package" || return 1
    done <"$prefix/.apt-packages"
}

# link_programs PATH...: makes each program appear in "$prefix/bin".
link_programs() {
    mkdir -p "$prefix/bin"
    ln -sf "$@" "$prefix/bin/"
}

# pip_install [OPTION...] SPEC...: installs into a virtual environment, whose interpreter is
# "$prefix/bin/python" and whose packages are under "$prefix/site-packages".
pip_install() {
    local packages
    # Debian packages this part of Python by itself.
    python3 -c 'import ensurepip' 2>/dev/null || apt_install_system python3-venv
    [[ -x $prefix/bin/python ]] || python3 -m venv "$prefix"
    "$prefix/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
    packages=$("$prefix/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    ln -sfn "$packages" "$prefix/site-packages"
}

# debian_unpack SUITE ARCHITECTURE LIBRARY PACKAGE...: unpacks Debian's LIBRARY with all that it
# depends on, and each PACKAGE alone, under "$prefix/debian". The system's own packages and lists
# are left as they are, so any suite and architecture will do.
debian_unpack() {
    local suite=$1 architecture=$2 library=$3 state=$prefix/.apt mirror apt file
    shift 3
    have apt-get || die "this needs Debian's $library, and there is no apt-get"
    # shellcheck disable=SC2016 # These are apt's variables.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$') ||
        die "this needs Debian's $library, and apt has no Debian mirror among its sources"
    mkdir -p "$state"/{lists,archives}/partial
    : >"$state/status"
    echo "deb [target=Packages signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
        "$mirror $suite main" >"$state/sources.list"
    # The system's hooks work on the system's state.
    printf '#clear %s;\n' APT::Update APT::Architectures >"$state/apt.conf"
    apt=(apt-get --quiet=2 --config-file "$state/apt.conf" -o Debug::NoLocking=true
        -o "APT::Architecture=$architecture" -o "APT::Architectures::=$architecture"
        -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State=$state" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state")
    "${apt[@]}" update --error-on=any
    "${apt[@]}" install --download-only --no-install-recommends "$library"
    (cd "$state/archives" && "${apt[@]}" download "$@")
    for file in "$state"/archives/*.deb; do
        dpkg-deb --extract "$file" "$prefix/debian"
    done
    rm -r "$state"
}
