//! The commands that install what is missing, for the system at hand.

use super::Environment;
use super::version::NEWEST_PACKAGED;

#[derive(Clone, Copy)]
enum System {
    Debian,
    Fedora,
    Arch,
    MacOs,
    Other,
}

fn system(env: &Environment) -> System {
    let marks = [
        ("etc/debian_version", System::Debian),
        ("etc/redhat-release", System::Fedora),
        ("etc/arch-release", System::Arch),
        ("System/Library/CoreServices", System::MacOs),
    ];
    let found = marks.into_iter().find(|(mark, _)| env.root().join(mark).exists());
    found.map_or(System::Other, |(_, system)| system)
}

/// How to install the given `release`, or any up to `newest`.
pub fn install_llvm(release: Option<u32>, newest: u32, env: &Environment) -> String {
    if let Some(major) = release.filter(|&major| major > NEWEST_PACKAGED) {
        return format!(
            "install LLVM {major} with its headers, which few package managers have yet. On \
             Debian, llvm-compat's `ci/with-llvm {major} -- COMMAND` does that"
        );
    }
    let newest = newest.min(NEWEST_PACKAGED);
    // A distribution's unversioned package will do only if every supported release does.
    let release = release.or((newest < NEWEST_PACKAGED).then_some(newest));
    let suffix = |separator| release.map(|major| format!("{separator}{major}")).unwrap_or_default();
    let native = match system(env) {
        System::Debian => Some(format!("sudo apt install llvm{}-dev", suffix("-"))),
        System::Fedora => {
            Some(format!("sudo dnf install llvm{0}-devel llvm{0}-static", suffix("")))
        }
        System::Arch => Some(format!("sudo pacman -S llvm{}", suffix(""))),
        System::MacOs => Some(format!("brew install llvm{}", suffix("@"))),
        System::Other => None,
    };
    let major = release.unwrap_or(newest);
    let conda = format!("micromamba create -n llvm-{major} -c conda-forge llvmdev={major} zlib");
    match native {
        Some(native) => format!("install it with one of:\n    {native}\n    {conda}"),
        None => format!("install it:\n    {conda}"),
    }
}

pub fn install_compiler(env: &Environment) -> String {
    let command = match system(env) {
        System::Debian => "sudo apt install g++",
        System::Fedora => "sudo dnf install gcc-c++",
        System::Arch => "sudo pacman -S gcc",
        System::MacOs => "xcode-select --install",
        System::Other => return "install GCC, Clang or Visual Studio's C++ tools".to_owned(),
    };
    format!("install one:\n    {command}")
}

/// The variable that the llvm-sys for a release reads.
pub fn llvm_sys_variable(major: u32) -> String {
    const FIRST_WITH_MINOR_ONE: u32 = 18;
    format!("LLVM_SYS_{major}{}_PREFIX", u32::from(major >= FIRST_WITH_MINOR_ONE))
}
