# shellcheck shell=bash
# The oldest Rust that the crate supports. Needs common.sh.
# shellcheck disable=SC2154 # common.sh sets ci_dir.

# Makes it the toolchain of whatever this shell runs next as "$CARGO", with a build folder of its own.
use_minimum_rust() {
    local version rust
    version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$ci_dir/../Cargo.toml")
    rust=$("$ci_dir/tool" "rust-$version") || return
    export CARGO=$rust/bin/cargo RUSTC=$rust/bin/rustc RUSTDOC=$rust/bin/rustdoc
    export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/rust-$version
}
