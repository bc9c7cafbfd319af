//! The targets whose programs run here, and how they are linked.

use std::path::Path;
use std::process::Command;

use crate::support::{tool, tool_prefix};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    X86_64,
    I686,
    AArch64,
    Arm,
    RiscV,
    PowerPc,
    Wasm,
    Windows,
}

/// Those that can be installed.
const RELEASES: [&str; 22] = [
    "3.8", "3.9", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16", "17",
    "18", "19", "20", "21", "22", "23",
];

impl Target {
    pub const ALL: [Self; 8] = [
        Self::X86_64,
        Self::I686,
        Self::AArch64,
        Self::Arm,
        Self::RiscV,
        Self::PowerPc,
        Self::Wasm,
        Self::Windows,
    ];

    pub fn triple(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64-linux-gnu",
            Self::I686 => "i686-linux-gnu",
            Self::AArch64 => "aarch64-linux-gnu",
            Self::Arm => "armv7-linux-gnueabihf",
            Self::RiscV => "riscv64-linux-gnu",
            Self::PowerPc => "powerpc64le-linux-gnu",
            Self::Wasm => "wasm32-unknown-wasi",
            Self::Windows => "x86_64-w64-mingw32",
        }
    }

    fn tool_set(self) -> &'static str {
        match self {
            Self::X86_64 => "cross-amd64",
            Self::I686 => "cross-i386",
            Self::AArch64 => "cross-arm64",
            Self::Arm => "cross-armhf",
            Self::RiscV => "cross-riscv64",
            Self::PowerPc => "cross-ppc64el",
            Self::Wasm => "cross-wasm32",
            Self::Windows => "cross-windows",
        }
    }

    /// The releases whose `llc` has this back end, oldest first.
    pub fn releases(self) -> &'static [&'static str] {
        let oldest = match self {
            Self::Wasm => "8",
            Self::RiscV => "9",
            // The builds of older releases have no other back end.
            Self::AArch64 | Self::Arm | Self::PowerPc => "5",
            Self::X86_64 | Self::I686 | Self::Windows => RELEASES[0],
        };
        &RELEASES[RELEASES.iter().position(|&release| release == oldest).unwrap()..]
    }

    pub fn clang(self, producer: u32) -> Command {
        let mut clang = tool(&format!("clang-{producer}"), "clang");
        // Conda's configuration names a system root of its own.
        clang.args((producer >= 16).then_some("--no-default-config"));
        clang.arg(format!("--target={}", self.triple()));
        clang.args((self == Self::X86_64).then_some("--sysroot=/"));
        clang
    }

    /// What `opt` and `llc` are told, since they do not take it from the module.
    pub fn machine_options(self) -> &'static [&'static str] {
        match self {
            Self::Wasm => &[],
            Self::RiscV => {
                &["-relocation-model=pic", "-target-abi=lp64d", "-mattr=+m,+a,+f,+d,+c,+relax"]
            }
            _ => &["-relocation-model=pic"],
        }
    }

    /// LLVM 9 writes relocations for RISC-V that no linker takes, whatever the IR.
    pub fn writes_objects(self, release: &str) -> bool {
        self != Self::RiscV || release != "9"
    }

    pub fn linker(self, objects: &[&Path], is_cxx: bool) -> Command {
        let mut clang = self.clang(22);
        clang.arg("-B").arg(tool_prefix("cross").join("bin"));
        clang.args(["-fuse-ld=lld", "-Wl,--threads=1", "-s"]).args(objects);
        let libraries = tool_prefix(self.tool_set());
        match self {
            Self::Wasm => {
                let wasi = Path::new("/usr/lib/wasm32-wasi");
                clang.args(["-nostdlib", "--no-wasm-opt"]).arg(libraries.join("builtins.a"));
                clang.args(["crt1-command.o", "libc.a"].map(|name| wasi.join(name)));
            }
            _ => {
                clang.args((self != Self::X86_64).then_some("-static"));
                clang.args(is_cxx.then_some("-lstdc++")).args(["-lm", "-latomic"]);
                // Old exception tables refer to discarded copies of a function, as GNU ld allows.
                clang.args((self == Self::RiscV && is_cxx).then_some("-Wl,--noinhibit-exec"));
                clang.args((self == Self::Windows).then_some("-lpthread"));
            }
        }
        clang
    }

    pub fn run(self, program: &Path) -> Command {
        let mut command = Command::new("timeout");
        command
            .arg(if self == Self::Windows { "60" } else { "10" })
            .arg(tool_prefix(self.tool_set()).join("bin/run"))
            .arg(program);
        command.env("ASAN_OPTIONS", "detect_leaks=0");
        command
    }
}
