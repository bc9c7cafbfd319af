//! NVIDIA's own tools as the judge of a kernel: libNVVM, in a child process, and then ptxas.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::{fmt, fs};

use llvm_compat::translate::{Dialect, Format, Options, convert};

use super::readers::{Verdict, full_run};
use super::{c_program, output, tool, tool_prefix};

/// A release of libNVVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nvvm {
    release: &'static str,
    /// The dialect that it reads.
    pub dialect: Dialect,
    /// The GPUs that it is tested for, as in `compute_75`.
    pub architectures: &'static [u32],
}

impl Nvvm {
    pub const CUDA_9_2: Self = Self::new("9.2", Dialect::NVVM_LEGACY, &[70]);
    pub const CUDA_11_8: Self = Self::new("11.8", Dialect::NVVM_1, &[75, 90]);
    pub const CUDA_12_9: Self = Self::new("12.9", Dialect::NVVM_2, &[75, 90, 100]);
    pub const CUDA_13: Self = Self::new("13", Dialect::NVVM_2, &[75, 90, 100]);
    /// The releases that read the LLVM 7 dialects.
    pub const MODERN: [Self; 3] = [Self::CUDA_11_8, Self::CUDA_12_9, Self::CUDA_13];

    const fn new(release: &'static str, dialect: Dialect, architectures: &'static [u32]) -> Self {
        Self { release, dialect, architectures }
    }

    /// Verifies and compiles `module`, text or bitcode, with libdevice, and assembles the PTX.
    /// The PTX must have an `.entry` and no undefined symbol but the driver's own.
    #[track_caller]
    pub fn compile(self, module: &[u8], architecture: u32) -> String {
        match self.try_compile(module, architecture) {
            Ok(ptx) => ptx,
            Err(error) => panic!("{self} for compute_{architecture}: {error}"),
        }
    }

    /// As [`Nvvm::compile`], for a caller that reports the failure itself.
    pub fn try_compile(self, module: &[u8], architecture: u32) -> Result<String, String> {
        let ptx = self.translate(module, architecture)?;
        if entries(&ptx).is_empty() {
            return Err(format!("the PTX has no .entry:\n{ptx}"));
        }
        if let undefined @ [_, ..] = &undefined_symbols(&ptx)[..] {
            return Err(format!("the PTX leaves undefined: {undefined:?}"));
        }

        let folder = tempfile::tempdir().unwrap();
        let [assembly, binary] =
            ["module.ptx", "module.cubin"].map(|name| folder.path().join(name));
        fs::write(&assembly, &ptx).unwrap();
        let target = format!("-arch=sm_{architecture}");
        run(tool(&self.tools(), "ptxas").arg(target).arg(assembly).arg("-o").arg(binary))?;
        Ok(ptx)
    }

    /// Uses the library as a parser for the text of a module for any target.
    pub fn parse(self, text: &str) -> Result<(), String> {
        // It stops at the first error, so with this one at the end it never goes on to compile.
        const LAST_LINE: &str = "!end = !{ end }";
        let with_end = format!("{text}\n{LAST_LINE}\n");
        let log =
            self.translate(with_end.as_bytes(), self.architectures[0]).err().unwrap_or_default();
        if log.contains(&format!("({}, ", with_end.lines().count())) { Ok(()) } else { Err(log) }
    }

    fn tools(self) -> String {
        format!("nvvm-{}", self.release)
    }

    fn translate(self, module: &[u8], architecture: u32) -> Result<String, String> {
        let libraries = tool_prefix(&self.tools()).join("lib");
        let input = tempfile::NamedTempFile::new().unwrap();
        fs::write(&input, module).unwrap();
        run(Command::new(driver())
            .args([libraries.join("libnvvm.so"), libraries.join("libdevice.10.bc")])
            .arg(input.path())
            .arg(format!("-arch=compute_{architecture}")))
    }
}

impl fmt::Display for Nvvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "libNVVM {}", self.release)
    }
}

/// The names of the kernels in `ptx`.
pub fn entries(ptx: &str) -> Vec<&str> {
    let headers = ptx.lines().filter_map(|line| line.split_once(".entry "));
    headers.map(|(_, rest)| rest.split('(').next().unwrap_or(rest).trim()).collect()
}

/// The external declarations of `ptx` that nothing will define when it is loaded.
fn undefined_symbols(ptx: &str) -> Vec<&str> {
    const FROM_THE_DRIVER: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];
    let is_provided = |line: &str| {
        // The launch gives an external shared array its size.
        line.contains(".shared") || line.split([' ', '(']).any(|w| FROM_THE_DRIVER.contains(&w))
    };
    ptx.lines().filter(|line| line.starts_with(".extern") && !is_provided(line)).collect()
}

fn run(command: &mut Command) -> Result<String, String> {
    let result = output(command);
    if !result.status.success() {
        let log = String::from_utf8_lossy(&result.stderr);
        return Err(format!("{:?} ended with {}:\n{log}", command.get_program(), result.status));
    }
    Ok(String::from_utf8_lossy(&result.stdout).into_owned())
}

/// The program that loads a libNVVM, built once for each test process.
fn driver() -> &'static PathBuf {
    static DRIVER: OnceLock<PathBuf> = OnceLock::new();
    DRIVER.get_or_init(|| c_program("nvvm_compile", &["-ldl"]))
}

/// One way of getting a module compiled.
#[derive(Clone, Copy)]
pub struct Route {
    pub nvvm: Nvvm,
    pub architecture: u32,
    pub format: Format,
}

impl Route {
    pub fn all() -> Vec<Self> {
        let mut routes = Vec::new();
        for nvvm in [Nvvm::CUDA_9_2].into_iter().chain(Nvvm::MODERN) {
            for &architecture in nvvm.architectures {
                let bitcode = nvvm.dialect.supports_bitcode().then_some(Format::Bitcode);
                routes.extend(bitcode.into_iter().chain([Format::Text]).map(|format| Self {
                    nvvm,
                    architecture,
                    format,
                }));
            }
        }
        routes
    }

    /// All in a full run, and else one through each of the libraries' compilers.
    pub fn usual() -> Vec<Self> {
        let is_quick = |route: &Self| match route.architecture {
            90 => false,
            100 => route.format == Format::Text,
            _ => {
                route.nvvm != Nvvm::CUDA_13
                    && (route.format == Format::Bitcode || route.is_legacy())
            }
        };
        Self::all().into_iter().filter(|route| full_run() || is_quick(route)).collect()
    }

    pub fn is_legacy(self) -> bool {
        self.nvvm == Nvvm::CUDA_9_2
    }

    pub fn ptx(self, bitcode: &[u8]) -> Verdict<String> {
        let options = Options::new(self.nvvm.dialect).format(self.format);
        let converted = convert(bitcode, options).map_err(|error| error.to_string())?;
        self.nvvm.try_compile(&converted, self.architecture)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, compute_{}, {:?}", self.nvvm, self.architecture, self.format)
    }
}
