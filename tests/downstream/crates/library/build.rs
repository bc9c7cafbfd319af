//! Sets a cfg by the host's version, and compiles C++ against the host's headers.

use std::env;

fn main() {
    let host = |key| env::var(format!("DEP_LLVM_COMPAT_{key}")).unwrap();
    println!("cargo::rustc-env=SEEN_BY_BUILD_SCRIPT={}", host("VERSION"));
    println!("cargo::rustc-check-cfg=cfg(has_typed_pointers)");
    if host("MAJOR").parse::<u32>().unwrap() < 17 {
        println!("cargo::rustc-cfg=has_typed_pointers");
    }

    cc::Build::new()
        .cpp(true)
        .warnings(false)
        .includes(env::split_paths(&host("INCLUDE")))
        .flags(host("CXXFLAGS").split(' '))
        .file("own.cpp")
        .compile("own");
}
