//! Link plans, from answers of the kind that `llvm-config` gives on each system.

use std::path::{Path, PathBuf};

use crate::host::elf::linker_script;
use crate::host::install::Install;
use crate::host::link::{self, Mode, Plan};
use crate::host::platform::Platform;
use crate::host::problem::Result;
use crate::host::settings::{Linkage, LoadBy, Settings};
use crate::host::version::Version;
use crate::machine::{LINUX, Machine};
use crate::mentions::assert_mentions;

const MACOS: &str = "aarch64-apple-darwin";

fn install(prefix: impl AsRef<Path>, shared: &str, archives: &str, system: &str) -> Install {
    let prefix = prefix.as_ref();
    let words = |text: &str| text.split_whitespace().map(str::to_owned).collect();
    Install {
        config: prefix.join("bin/llvm-config"),
        version: Version { major: 17, minor: 0, patch: 6 },
        prefix: prefix.to_owned(),
        bin_dir: prefix.join("bin"),
        include_dir: prefix.join("include"),
        lib_dir: prefix.join("lib"),
        triple: String::new(),
        has_assertions: false,
        has_rtti: true,
        cxxflags: String::new(),
        shared_libraries: words(shared),
        archives: words(archives),
        system_libraries: system.to_owned(),
    }
}

fn statically() -> Settings {
    Settings { linkage: Some(Linkage::Static), ..Settings::default() }
}

/// Plans for a linker that finds the `system` libraries by itself.
fn try_plan(install: &Install, settings: &Settings, triple: &str, system: &[&str]) -> Result<Plan> {
    let find = |name: &str| system.iter().find(|path| path.contains(name)).map(PathBuf::from);
    link::plan(install, settings, &Platform::new(triple), &find)
}

fn plan(install: &Install, settings: &Settings, triple: &str) -> Plan {
    try_plan(install, settings, triple, &[]).unwrap()
}

fn anchored(plan: &Plan) -> Vec<&Path> {
    plan.anchors.iter().map(|anchor| anchor.path.as_path()).collect()
}

fn paths<const N: usize>(names: [&str; N]) -> [&Path; N] {
    names.map(Path::new)
}

#[test]
fn a_shared_library_is_named_by_its_path_only_outside_the_loaders_folders() {
    let elsewhere = install("/opt/llvm", "libLLVM-17.so", "libLLVMCore.a", "");
    let linked = plan(&elsewhere, &Settings::default(), LINUX);
    assert_eq!(linked.mode, Mode::Own(Linkage::Shared));
    assert_eq!(anchored(&linked), paths(["/opt/llvm/lib/libLLVM-17.so"]));
    assert_eq!(linked.files, paths(["/opt/llvm/lib/libLLVM-17.so"]));
    assert_eq!((linked.names, linked.search_dirs), (vec!["dylib=stdc++".to_owned()], vec![]));

    let system = install("/usr", "libLLVM-99.so", "", "");
    let load_by = |load_by| Settings { load_by: Some(load_by), ..Settings::default() };
    assert!(plan(&system, &Settings::default(), LINUX).anchors.is_empty());
    assert!(plan(&elsewhere, &load_by(LoadBy::Name), LINUX).anchors.is_empty());
    assert_eq!(plan(&system, &load_by(LoadBy::Path), LINUX).anchors.len(), 1);
}

#[test]
fn static_llvm_does_without_development_links_and_unused_libraries() {
    let system_libs = "-lrt -lm /usr/lib/x86_64-linux-gnu/libz3.so -lz -lzstd -ltinfo -lxml2";
    let debian = install("/llvm", "libLLVM-17.so", "libLLVMCore.a libLLVMSupport.a", system_libs);
    let found = ["/lib/libz.so.1", "/lib/libzstd.so.1", "/lib/libtinfo.so"];
    let linked = try_plan(&debian, &statically(), LINUX, &found).unwrap();
    let archives = paths(["/llvm/lib/libLLVMCore.a", "/llvm/lib/libLLVMSupport.a"]);
    assert_eq!(linked.files, [&archives[..], &paths(found)].concat());
    assert_eq!(linked.names, ["dylib=rt", "dylib=m", "dylib=stdc++"]);
    assert!(linked.anchors.is_empty() && linked.library.is_none());

    let problem = try_plan(&debian, &statically(), LINUX, &found[..1]).unwrap_err();
    assert_mentions(&problem.to_string(), &["17.0.6 need libzstd.so.1", "LLVM_COMPAT_LINK=shared"]);
}

#[test]
fn a_prefix_supplies_what_the_system_lacks_or_has_too_old() {
    let machine = Machine::new().with_llvm("conda", "17.0.6");
    let mut conda = machine.choice(&["CONDA_PREFIX=@/conda"]).install;
    assert_eq!(conda.archives, ["libLLVMCore.a", "libLLVMSupport.a"], "Polly's is absent");
    conda.system_libraries = "-lzstd".to_owned();
    machine.write("conda/lib/libzstd.so.1", "");
    for file in
        ["conda/lib/libstdc++.so.6.0.32", "old/libstdc++.so.6.0.9", "new/libstdc++.so.6.0.33"]
    {
        machine.write(file, "");
    }
    let [zstd, cxx] =
        ["conda/lib/libzstd.so.1", "conda/lib/libstdc++.so.6"].map(|f| machine.path(f));
    std::os::unix::fs::symlink("libstdc++.so.6.0.32", &cxx).unwrap();

    let beside = |system| {
        try_plan(&conda, &statically(), LINUX, &[machine.path(system).to_str().unwrap()]).unwrap()
    };
    assert_eq!(anchored(&beside("old/libstdc++.so.6.0.9")), [&zstd, &cxx]);
    assert_eq!(anchored(&beside("new/libstdc++.so.6.0.33")), [&zstd]);
}

#[test]
fn llvm_sys_links_and_we_only_anchor() {
    let settings = Settings { llvm_sys_config: Some("llvm-config".into()), ..Settings::default() };
    let linked = plan(&install("/llvm", "libLLVM-17.so", "libLLVMCore.a", ""), &settings, LINUX);
    assert_eq!(anchored(&linked), paths(["/llvm/lib/libLLVM-17.so"]));
    assert_eq!((linked.mode, linked.files), (Mode::LlvmSys, vec![]));
}

#[test]
fn a_library_for_each_component_is_linked_by_name() {
    let mut parts = install("/llvm", "libLLVMCore.so libLLVMSupport.so", "", "");
    parts.cxxflags = "-stdlib=libc++".to_owned();
    let linked = plan(&parts, &Settings::default(), LINUX);
    assert_eq!(linked.names, ["dylib=LLVMCore", "dylib=LLVMSupport", "dylib=c++"]);
}

#[test]
fn homebrew() {
    let brew = install(
        "/opt/homebrew/opt/llvm@17",
        "libLLVM-17.dylib",
        "libLLVMCore.a",
        "-lm /opt/homebrew/lib/libz3.dylib -lz /opt/homebrew/lib/libzstd.dylib -lcurses -lxml2",
    );
    let shared = plan(&brew, &Settings::default(), MACOS);
    assert_eq!(shared.names, ["dylib=LLVM-17", "dylib=c++"]);
    assert_eq!(shared.search_dirs, paths(["/opt/homebrew/opt/llvm@17/lib"]));
    assert!(shared.anchors.is_empty() && shared.files.is_empty());

    let linked = plan(&brew, &statically(), MACOS);
    assert_eq!(
        linked.names,
        [
            "static:-bundle=LLVMCore",
            "dylib=m",
            "dylib=z",
            "dylib=zstd",
            "dylib=curses",
            "dylib=c++"
        ]
    );
    assert_eq!(linked.search_dirs, paths(["/opt/homebrew/opt/llvm@17/lib", "/opt/homebrew/lib"]));
}

#[test]
fn the_package_manager_has_what_llvm_names_without_a_folder() {
    let system_libs = "-lm -lzstd -llibxml2.tbd -llibedit.tbd -framework CoreServices";
    for (prefix, folder) in [
        ("/opt/homebrew/Cellar/llvm/17.0.6", "/opt/homebrew/lib"),
        ("/usr/local/opt/llvm@17", "/usr/local/lib"),
        ("/opt/local/libexec/llvm-17", "/opt/local/lib"),
    ] {
        let linked = plan(&install(prefix, "", "libLLVMCore.a", system_libs), &statically(), MACOS);
        assert_eq!(linked.search_dirs, [Path::new(prefix).join("lib"), folder.into()]);
        assert_eq!(
            linked.names[1..],
            ["dylib=m", "dylib=zstd", "dylib=edit", "framework=CoreServices", "dylib=c++"]
        );
    }
    let unpacked = install("/opt/llvm", "", "libLLVMCore.a", "");
    assert_eq!(plan(&unpacked, &statically(), MACOS).search_dirs, paths(["/opt/llvm/lib"]));
}

#[test]
fn the_bsds_link_by_name_from_the_folder_of_their_packages() {
    let system_libs = "-lexecinfo -lz.so.7.0 -l/absent/libzstd.so.6.3 -pthread -lxml2";
    let ports = install("/usr/local/llvm17", "", "libLLVMCore.a", system_libs);
    for (triple, folder, cxx) in [
        ("x86_64-unknown-freebsd", "/usr/local/lib", "dylib=c++"),
        ("x86_64-unknown-openbsd", "/usr/local/lib", "dylib=c++"),
        ("x86_64-unknown-netbsd", "/usr/pkg/lib", "dylib=stdc++"),
    ] {
        let linked = plan(&ports, &statically(), triple);
        assert_eq!(linked.names, ["dylib=execinfo", "dylib=z", "dylib=zstd", cxx]);
        assert_eq!(linked.search_dirs, paths([folder]));
    }
}

#[test]
fn a_library_that_only_llvm_config_can_find_is_named_by_its_path() {
    let machine = Machine::new();
    machine.write("store/libzstd.so", "");
    let zstd = machine.path("store/libzstd.so");
    let nix = install("/llvm", "", "libLLVMCore.a", zstd.to_str().unwrap());
    assert_eq!(anchored(&plan(&nix, &statically(), LINUX)), [&zstd]);
}

#[test]
fn the_program_loads_the_library_behind_a_linker_script() {
    let machine = Machine::new();
    let scripted = install(machine.path("llvm"), "libLLVM.so", "", "");
    let real = machine.path("llvm/lib/libLLVM.so.17");
    machine.write("llvm/lib/libLLVM.so.17", "\x7fELF");
    machine.write("llvm/lib/libLLVM-17.so", "INPUT(-l:libLLVM.so.17)");
    for script in [
        "INPUT(libLLVM.so.17)",
        "/* Not libLLVM-16.so */ GROUP ( libm.so.6, \"libLLVM.so.17\" AS_NEEDED(-lz) )",
        "INPUT(-lLLVM-17)",
        &format!("INPUT({})", real.display()),
    ] {
        machine.write("llvm/lib/libLLVM.so", script);
        assert_eq!(anchored(&plan(&scripted, &Settings::default(), LINUX)), [&real], "{script}");
    }
    for script in ["INPUT(libLLVM.so.16)", "INPUT(libLLVM.so)"] {
        machine.write("llvm/lib/libLLVM.so", script);
        let problem = try_plan(&scripted, &Settings::default(), LINUX, &[]).unwrap_err();
        assert_mentions(&problem.to_string(), &["libLLVM.so is a linker script"]);
    }
}

#[test]
fn visual_studio_links_statically() {
    let system_libs =
        r"psapi.lib ws2_32.lib delayimp.lib -delayload:shell32.dll C:\z\zstd.lib libxml2s.lib";
    let msvc = install("C:/LLVM", "LLVM-C.dll", "LLVMCore.lib LLVMSupport.lib", system_libs);
    let linked = plan(&msvc, &Settings::default(), "x86_64-pc-windows-msvc");
    assert_eq!(linked.mode, Mode::Own(Linkage::Static));
    assert_eq!(linked.names[..2], ["static:-bundle=LLVMCore", "static:-bundle=LLVMSupport"]);
    assert_eq!(linked.names[2..], ["dylib=psapi", "dylib=ws2_32", "dylib=delayimp", "dylib=zstd"]);
    assert_eq!(linked.search_dirs, paths(["C:/LLVM/lib", r"C:\z"]));

    let system_libs = "ntdll.lib -INCLUDE:malloc /delayload:ole32.dll z.lib zstd.dll.lib xml2.lib";
    let conda = install("C:/conda/Library", "", "LLVMCore.lib", system_libs);
    let linked = plan(&conda, &Settings::default(), "x86_64-pc-windows-msvc");
    assert_eq!(linked.names[1..], ["dylib=ntdll", "dylib=z", "dylib=zstd"]);
}

#[test]
fn mingw_links_the_dll_through_its_import_library() {
    let msys = install("C:/msys64/ucrt64", "libLLVM-17.dll", "libLLVMCore.a", "-lpsapi -lz");
    let linked = plan(&msys, &Settings::default(), "x86_64-pc-windows-gnu");
    assert_eq!(linked.names, ["dylib=LLVM-17", "dylib=stdc++"]);
    assert_eq!(linked.library.unwrap(), Path::new("C:/msys64/ucrt64/bin/libLLVM-17.dll"));
}

#[test]
fn paths_stay_data_in_the_linker_script() {
    assert_eq!(linker_script(&["/a b,c)/é.so"]).unwrap(), "GROUP(\n  \"/a b,c)/é.so\"\n)\n");
    assert_mentions(&linker_script(&["/a\"b.so"]).unwrap_err().to_string(), &["double quote"]);
}
