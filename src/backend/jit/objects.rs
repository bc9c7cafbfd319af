//! Object files out of the JIT and into it, for caches and for other compilers' code.

use std::ffi::CString;
use std::path::Path;

use super::prepare::{Description, WeakDeclarations};
use super::{Jit, JitModule, trailer};
use crate::error::{ErrorKind, Result, fail};
use crate::{Module, sys};

/// Objects and libraries.
impl Jit {
    /// Compiles a module as [`add`](Self::add) does, but gives the object file and adds nothing.
    /// [`add_object`](Self::add_object) takes it, in this JIT or another, now or in a later process.
    ///
    /// The file also holds the signatures of the functions, the CPU and a checksum. It is meant for a
    /// JIT only: [`Module::emit_object`] makes objects for a linker.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let object = Jit::new()?.compile(Module::parse("define i32 @seven() { ret i32 7 }")?)?;
    ///
    /// let later = Jit::new()?;
    /// // SAFETY: it is what `compile` gave, and the function only returns.
    /// unsafe {
    ///     later.add_object(&object)?;
    ///     assert_eq!(later.function::<extern "C" fn() -> i32>("seven")?.call(), 7);
    /// }
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn compile(&self, module: Module) -> Result<Vec<u8>> {
        let (description, mut object) = self.generate(module, WeakDeclarations::Left)?;
        trailer::append(&mut object, &description, &self.target);
        Ok(object)
    }

    /// Adds an object file, which is then linked, run and removed like any module.
    ///
    /// One from [`compile`](Self::compile) is refused if it has changed since, if another major
    /// release of LLVM made it, or if it may use instructions that this JIT's CPU lacks. Any other
    /// must be position-independent code for this machine, without native thread-locals or ifuncs;
    /// on AArch64 it needs the large code model instead. It has no signatures, so its functions are
    /// found by [`address`](Self::address).
    ///
    /// # Safety
    /// The file is as a compiler wrote it. LLVM's linker trusts it, so one that is damaged, unless the
    /// checksum shows it, can overwrite any memory.
    #[track_caller]
    pub unsafe fn add_object(&self, object: impl AsRef<[u8]>) -> Result<JitModule> {
        let (object, described) = trailer::split(object.as_ref(), &self.target)?;
        let (mut object, is_foreign) = (object.to_vec(), described.is_none());
        // SAFETY: as the caller promises, and the bytes are ours to change.
        sys::attempt(ErrorKind::InvalidArgument, |error| unsafe {
            sys::lc_object_adopt(object.as_mut_ptr().cast(), object.len(), is_foreign, error)
                .then_some(())
        })
        .map_err(|error| error.context("the JIT cannot take the object"))?;
        let unknown = || Description { name: "<object>".into(), ..Description::default() };
        self.insert(described.unwrap_or_else(unknown), object)
    }

    /// Loads a shared library for the rest of the process, so that every JIT finds its symbols.
    ///
    /// ```no_run
    /// // SAFETY: the system's library is sound to load.
    /// unsafe { llvm_compat::Jit::load_library("libatomic.so.1") }?;
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    ///
    /// # Safety
    /// Its constructors run now and its destructors at exit, which must be sound.
    #[doc(alias("load_library_permanently", "load_visible_symbols"))]
    #[track_caller]
    pub unsafe fn load_library(path: impl AsRef<Path>) -> Result<()> {
        sys::identity::ensure_single_llvm()?;
        let path = path.as_ref();
        let Some(name) =
            CString::new(path.as_os_str().as_encoded_bytes()).ok().filter(|it| !it.is_empty())
        else {
            fail!(InvalidArgument, "{path:?} is not the path of a library");
        };
        // SAFETY: as the caller promises, and the name ends in a NUL.
        sys::attempt(ErrorKind::Io, |error| unsafe {
            sys::lc_library_load(name.as_ptr(), error).then_some(())
        })
        .map_err(|error| error.context(format_args!("cannot load {}", path.display())))
    }
}
