# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# libraries: the sources of the C and C++ libraries in tests/retyping/libraries.rs, each under its
# own name, from the crates that ship them.

# Each library with its crate, the crate's version, and its folder there.
libraries='
box2d wrapped2d 0.4.2 Box2D/Box2D
bzip2 bzip2-sys 0.1.13 bzip2-1.0.8
clipper clipper-sys 0.8.0 clipper
croaring croaring-sys 5.2.2 CRoaring
expat expat-sys 2.1.6 expat/lib
hunspell hunspell-sys 0.3.1 vendor/src/hunspell
imgui imgui-sys 0.12.0 third-party/imgui-master/imgui
leveldb leveldb-sys 2.0.9 deps/leveldb-1.22
lmdb lmdb-master-sys 0.2.6 lmdb/libraries/liblmdb
lz4 lz4-sys 1.11.1 liblz4/lib
meshoptimizer meshopt 0.7.0 vendor/src
oniguruma onig_sys 69.9.3 oniguruma/src
opus audiopus_sys 0.2.2 opus
qhull qhull-sys 0.4.1 qhull/src/libqhull_r
snappy leveldb-sys 2.0.9 deps/snappy-1.1.7
wabt wabt-sys 0.8.0 wabt/src
zlib libz-sys 1.1.33 src/zlib
zstd zstd-sys 2.2.1 zstd/lib
'

# Writes the headers that the libraries' build systems would, for x86-64 Linux.
configure() {
    sed -E 's/\$\{\w+\}/1/' "$prefix/snappy/snappy-stubs-public.h.in" \
        >"$prefix/snappy/snappy-stubs-public.h"
    sed -E -e 's/^#cmakedefine (SIZEOF_INT) .*/#define \1 4/' \
        -e 's/^#cmakedefine (SIZEOF_\w+) .*/#define \1 8/' \
        -e 's/^#cmakedefine (HAVE_\w+) .*/#define \1 1/' -e '/^#cmakedefine/d' \
        "$prefix/oniguruma/config.h.cmake.in" >"$prefix/oniguruma/config.h"
    sed -E -e 's/^#cmakedefine01 (\w+_(VT100|GNU|MSVC|EXCEPTIONS))/#define \1 0/' \
        -e 's/^#cmakedefine01 (\w+)/#define \1 1/' -e '/^#cmakedefine/d' -e 's/@SIZEOF_SIZE_T@/8/' \
        "$prefix/wabt/config.h.in" >"$prefix/wabt/config.h"
    # Its files include each other as src/NAME.
    ln -s . "$prefix/wabt/src"
}

install_tool() {
    local fetch=$prefix/fetch name crate version folder
    mkdir -p "$fetch/src"
    touch "$fetch/src/lib.rs"
    {
        printf '[package]\nname = "fetch"\nedition = "2021"\n[workspace]\n[dependencies]\n'
        while read -r name crate version folder; do
            [[ -z $name ]] || echo "$crate = { version = \"=$version\", default-features = false }"
        done <<<"$libraries" | sort -u
    } >"$fetch/Cargo.toml"
    cargo vendor --respect-source-config --manifest-path "$fetch/Cargo.toml" "$fetch/vendor"
    while read -r name crate version folder; do
        [[ -z $name ]] || mv "$fetch/vendor/$crate/$folder" "$prefix/$name"
    done <<<"$libraries"
    rm -r "$fetch"
    configure
}
