//! Takes `spir` bitcode through the SPIR-V translator and runs its kernels on the CPU under PoCL.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use tempfile::TempDir;

use super::{c_program, succeed, tool, tool_prefix};

/// A number of four bytes, as a kernel has it in memory.
pub trait Word: Copy {
    fn to_bytes(self) -> [u8; 4];
    fn from_bytes(bytes: [u8; 4]) -> Self;
}

macro_rules! words {
    ($($number:ty),*) => {$(
        impl Word for $number {
            fn to_bytes(self) -> [u8; 4] {
                self.to_ne_bytes()
            }

            fn from_bytes(bytes: [u8; 4]) -> Self {
                Self::from_ne_bytes(bytes)
            }
        }
    )*};
}

words!(i32, u32, f32);

/// One argument of a kernel.
pub enum Argument<'a, T> {
    /// Global memory, which is copied back after the run.
    Buffer(&'a mut [T]),
    Scalar(T),
}

/// A SPIR-V module that has passed `spirv-val`.
pub struct Spirv {
    folder: TempDir,
    module: PathBuf,
}

impl Spirv {
    /// What the translator for LLVM 14 makes of `bitcode`.
    #[track_caller]
    pub fn translate(bitcode: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (input, module) = (folder.path().join("kernel.bc"), folder.path().join("kernel.spv"));
        fs::write(&input, bitcode).unwrap();
        succeed(tool("spirv", "llvm-spirv").arg(&input).arg("-o").arg(&module));
        succeed(tool("spirv", "spirv-val").arg(&module));
        Self { folder, module }
    }

    pub fn disassemble(&self) -> String {
        super::stdout(tool("spirv", "spirv-dis").arg(&self.module))
    }

    /// Runs `items` work-items of `kernel`, in groups of `group`.
    #[track_caller]
    pub fn run<T: Word>(
        &self,
        kernel: &str,
        items: usize,
        group: usize,
        arguments: &mut [Argument<T>],
    ) {
        let path = |index: usize| self.folder.path().join(format!("argument-{index}"));
        let mut command = Command::new(runner());
        // No other driver of the machine is to be picked.
        command.env("OCL_ICD_VENDORS", tool_prefix("pocl").join("etc/OpenCL/vendors"));
        command.env("POCL_CACHE_DIR", self.folder.path().join("cache"));
        command.arg(&self.module).arg(kernel).args([items, group].map(|count| count.to_string()));
        for (index, argument) in arguments.iter().enumerate() {
            let (kind, words) = match argument {
                Argument::Buffer(words) => ("buffer", &**words),
                Argument::Scalar(word) => ("scalar", std::slice::from_ref(word)),
            };
            let bytes: Vec<_> = words.iter().flat_map(|word| word.to_bytes()).collect();
            fs::write(path(index), bytes).unwrap();
            command.arg(kind).arg(path(index));
        }
        succeed(&mut command);
        for (index, argument) in arguments.iter_mut().enumerate() {
            let Argument::Buffer(words) = argument else { continue };
            let bytes = fs::read(path(index)).unwrap();
            let results: Vec<_> = bytes.as_chunks().0.iter().map(|&it| T::from_bytes(it)).collect();
            words.copy_from_slice(&results);
        }
    }
}

fn runner() -> &'static PathBuf {
    static RUNNER: OnceLock<PathBuf> = OnceLock::new();
    RUNNER.get_or_init(|| {
        let pocl = tool_prefix("pocl").display().to_string();
        let (include, lib) = (format!("{pocl}/include"), format!("{pocl}/lib"));
        let options =
            ["-I", &include, "-L", &lib, "-Xlinker", "-rpath", "-Xlinker", &lib, "-lOpenCL"];
        c_program("opencl_run", &options)
    })
}
