//! A module's names, its top-level assembly, and writing it to a file.

use std::path::Path;

use crate::error::{Result, fail};
use crate::ir::check_text;
use crate::{Module, sys};

/// Names and assembly.
///
/// ```
/// let module = llvm_compat::Module::new("first");
/// module.set_name("second");
/// module.set_source_filename("src/main.c")?;
/// assert_eq!((module.name(), module.source_filename()), ("second".into(), "src/main.c".into()));
///
/// module.add_assembly(".globl old")?;
/// module.set_assembly(".globl new")?;
/// assert_eq!(module.assembly(), ".globl new\n");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// Changes the [name](Self::name). A NUL or a line break in it is replaced.
    pub fn set_name(&self, name: &str) {
        let name = name.replace(['\0', '\n', '\r'], "_");
        // SAFETY: the module is live, and the string comes with its length.
        unsafe { sys::LLVMSetModuleIdentifier(self.raw(), name.as_ptr().cast(), name.len()) }
    }

    /// The name of the source file, which object files record. It starts as the module's name.
    #[doc(alias = "get_source_file_name")]
    pub fn source_filename(&self) -> String {
        // SAFETY: the module is live.
        sys::lossy(unsafe { sys::counted_bytes(|len| sys::LLVMGetSourceFileName(self.raw(), len)) })
    }

    /// Sets the [name of the source file](Self::source_filename).
    #[doc(alias = "set_source_file_name")]
    #[track_caller]
    pub fn set_source_filename(&self, name: &str) -> Result<()> {
        check_text("the name of a source file", name)?;
        // SAFETY: the module is live, and the string comes with its length.
        unsafe { sys::LLVMSetSourceFileName(self.raw(), name.as_ptr().cast(), name.len()) };
        Ok(())
    }

    /// The [assembly](Self::add_assembly) at the top level. Each line ends in a line break.
    pub fn assembly(&self) -> String {
        // SAFETY: the module is live.
        sys::text(|text| unsafe { sys::lc_module_assembly(self.raw(), text) })
    }

    /// Replaces all the assembly at the top level. An empty text removes it.
    #[doc(alias = "set_inline_assembly")]
    #[track_caller]
    pub fn set_assembly(&self, text: &str) -> Result<()> {
        check_text("assembly", text)?;
        // SAFETY: the module is live.
        unsafe { sys::lc_module_remove_assembly(self.raw()) };
        if text.is_empty() { Ok(()) } else { self.add_assembly(text) }
    }
}

/// Files.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let folder = tempfile::tempdir().unwrap();
/// let (bitcode, text) = (folder.path().join("example.bc"), folder.path().join("example.ll"));
/// module.write_bitcode(&bitcode)?;
/// module.write_text(&text)?;
/// assert_eq!(std::fs::read(bitcode).unwrap(), module.to_bitcode()?);
/// assert_eq!(std::fs::read_to_string(text).unwrap(), module.to_string());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// Writes [its bitcode](Self::to_bitcode) to a file.
    #[doc(alias("write_bitcode_to_path", "write_bitcode_to_file"))]
    #[track_caller]
    pub fn write_bitcode(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.to_bitcode()?)
    }

    /// Writes it to a file as the host's textual IR, whether or not it is valid.
    #[doc(alias = "print_to_file")]
    #[track_caller]
    pub fn write_text(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), self.to_string().as_bytes())
    }
}

#[track_caller]
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Err(error) = std::fs::write(path, bytes) {
        fail!(Io, "cannot write {}: {error}", path.display());
    }
    Ok(())
}
