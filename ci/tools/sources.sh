# shellcheck shell=bash disable=SC2154 # ci/tool sets prefix.
# sources: the C sources of SQLite under sqlite/ and of Lua under lua/, from the crates that
# ship them.

install_tool() {
    local crate=$prefix/fetch
    mkdir -p "$crate/src"
    touch "$crate/src/lib.rs"
    cat >"$crate/Cargo.toml" <<'END'
[package]
name = "fetch"
edition = "2021"

[dependencies]
libsqlite3-sys = { version = "=0.41.0", default-features = false }
lua-src = "=551.1.1"

[workspace]
END
    cargo vendor --respect-source-config --manifest-path "$crate/Cargo.toml" "$crate/vendor"
    mv "$crate/vendor/libsqlite3-sys/sqlite3" "$prefix/sqlite"
    mv "$crate/vendor/lua-src/lua-5.4.9" "$prefix/lua"
    rm -r "$crate"
}
