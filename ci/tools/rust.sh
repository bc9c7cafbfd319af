# shellcheck shell=bash
# rust-1.90: bin/cargo and bin/rustc of that release, with the standard libraries of the other
# targets that the tests build or check for.

install_tool() {
    conda_install "rust=$1" rust-std-{aarch64-unknown-linux-gnu,aarch64-apple-darwin} \
        rust-std-{x86_64-pc-windows-msvc,wasm32-unknown-unknown}
}
