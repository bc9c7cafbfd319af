//! Compiles the C++ contender against the LLVM that llvm-compat chose.

fn main() {
    let host = |key| std::env::var(format!("DEP_LLVM_COMPAT_{key}")).expect("a host");
    cc::Build::new()
        .cpp(true)
        .includes(std::env::split_paths(&host("INCLUDE")))
        .flags(host("CXXFLAGS").split(' '))
        .warnings(false)
        .file("src/irbuilder.cpp")
        .compile("irbuilder");
    println!("cargo::rerun-if-changed=src/irbuilder.cpp");
}
