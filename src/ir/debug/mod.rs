//! Debug info: what a debugger knows of the source.
//!
//! There is nothing to finalise, and whether the host keeps variables in records or in calls of
//! intrinsics makes no difference here.
//!
//! ```
//! use llvm_compat::debug::{Encoding, Language};
//! use llvm_compat::{Builder, Module};
//!
//! let module = Module::new("answer");
//! let unit = module.add_debug_unit("answer.c", Language::C)?;
//! let (file, int) = (unit.file(), unit.basic_type("int", 4, Encoding::Signed)?);
//!
//! let answer = module.add_function("answer", module.fn_type(module.i32(), &[])?)?;
//! let scope = unit.describe_function(answer, file.name_at("answer", 1), Some(int), &[])?;
//! let b = Builder::at_end(answer.add_block("entry"));
//! b.set_location(scope.location(2, 5))?;
//! let slot = b.alloca(module.i32())?;
//! b.declare_variable(scope.variable("x", 2, int)?, slot)?;
//! b.store(module.constant(42), slot)?;
//! b.ret(b.load(module.i32(), slot)?)?;
//! module.verify()?;
//! assert!(module.to_string().contains("!DILocation(line: 2, column: 5"));
//! # Ok::<(), llvm_compat::Error>(())
//! ```

mod scopes;
mod types;

use std::path::Path;

pub use scopes::{Location, Scope, Variable};
pub use types::{Encoding, Member, SourceType};

use super::{FlagBehavior, Global, Metadata, check_name, check_text};
use crate::Module;
use crate::error::{Result, fail};
use crate::sys::{self, LLVMMetadataRef, LcDebugName};

/// The source language, which decides how a debugger shows values and reads expressions.
/// [`UnitOptions`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language(u16);

impl Language {
    /// C99: the usual choice for a language that debuggers do not know.
    pub const C: Self = Self(0x0c);
    /// C++.
    pub const CPP: Self = Self(0x04);
    /// Rust.
    pub const RUST: Self = Self(0x1c);

    /// The language with this `DW_LANG_` code of DWARF 5.
    pub const fn from_number(code: u16) -> Self {
        Self(code)
    }

    /// Its `DW_LANG_` code.
    pub const fn number(self) -> u16 {
        self.0
    }

    fn is_known_to_every_host(self) -> bool {
        (0x01..=0x25).contains(&self.0)
    }
}

/// The choices for [`Module::add_debug_unit`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// use llvm_compat::debug::{Language, UnitOptions};
///
/// let ada = Language::from_number(0x0d);
/// module.add_debug_unit("main.adb", UnitOptions::new(ada).producer("mine 1.0").optimized(true))?;
/// assert!(module.to_string().contains(r#"producer: "mine 1.0", isOptimized: true"#));
/// assert_eq!(ada.number(), 0x0d);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct UnitOptions {
    language: Language,
    producer: String,
    optimized: bool,
}

impl UnitOptions {
    /// Code in this language that is not optimised, from a compiler with no name.
    pub fn new(language: Language) -> Self {
        Self { language, producer: String::new(), optimized: false }
    }

    /// The name and version of the compiler.
    pub fn producer(self, producer: &str) -> Self {
        Self { producer: producer.into(), ..self }
    }

    /// Tells debuggers whether the code will be optimised.
    pub fn optimized(self, optimized: bool) -> Self {
        Self { optimized, ..self }
    }
}

impl From<Language> for UnitOptions {
    fn from(language: Language) -> Self {
        Self::new(language)
    }
}

impl From<&UnitOptions> for UnitOptions {
    fn from(options: &UnitOptions) -> Self {
        options.clone()
    }
}

/// The debug info of one compiled source file.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// use llvm_compat::debug::{Encoding, Language};
///
/// let unit = module.add_debug_unit("main.c", Language::C)?;
/// let (header, int) = (unit.add_file("limits.h")?, unit.basic_type("int", 4, Encoding::Signed)?);
/// unit.describe_global(module.add_global("limit", module.i32())?, header.name_at("limit", 3), int)?;
/// assert!(module.to_string().contains(r#"!DIGlobalVariable(name: "limit""#));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit<'m> {
    node: Metadata<'m>,
    file: File<'m>,
}

/// A source file. [`Unit`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct File<'m>(Metadata<'m>);

/// A name in the source, with the file and line that declare it. See [`File::name_at`].
/// [`Unit`] has an example.
#[derive(Clone, Copy, Debug)]
pub struct SourceName<'a, 'm> {
    name: &'a str,
    file: File<'m>,
    line: u32,
    namespace: Option<Namespace<'m>>,
}

/// A namespace or module of the source. [`Unit::namespace`] makes one, and [`SourceName::within`]
/// puts a name into it.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let unit = module.add_debug_unit("main.cpp", debug::Language::CPP)?;
/// # let (file, int) = (unit.file(), unit.basic_type("int", 4, debug::Encoding::Signed)?);
/// let io = unit.namespace("std")?.namespace("io")?;
/// let flags = module.add_global("flags", module.i32())?;
/// unit.describe_global(flags, file.name_at("flags", 1).within(io), int)?;
/// assert!(module.to_string().contains(r#"!DINamespace(name: "io""#));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Namespace<'m>(Metadata<'m>);

impl<'m> Namespace<'m> {
    /// The namespace of this name inside this one.
    #[track_caller]
    pub fn namespace(self, name: &str) -> Result<Namespace<'m>> {
        Self::new(self.0.module(), Some(self), name)
    }

    #[track_caller]
    fn new(module: &'m Module, outer: Option<Self>, name: &str) -> Result<Self> {
        check_text("the name of a namespace", name)?;
        let outer = Self::raw_in(outer, module)?;
        // SAFETY: the module is live, and the outer namespace is null or its own.
        let raw = unsafe { sys::lc_debug_namespace(module.raw(), outer, sys::lend(name)) };
        Ok(Self(Metadata::new(raw, module)))
    }

    /// Null for the top level.
    #[track_caller]
    fn raw_in(namespace: Option<Self>, module: &Module) -> Result<LLVMMetadataRef> {
        let Some(Self(node)) = namespace else { return Ok(std::ptr::null_mut()) };
        node.check_of(module)?;
        Ok(node.raw())
    }
}

impl<'m> File<'m> {
    /// A name that is declared at a line of this file.
    pub fn name_at<'a>(self, name: &'a str, line: u32) -> SourceName<'a, 'm> {
        SourceName { name, file: self, line, namespace: None }
    }
}

impl<'m> SourceName<'_, 'm> {
    /// The same name, declared in a namespace.
    #[must_use]
    pub fn within(self, namespace: Namespace<'m>) -> Self {
        Self { namespace: Some(namespace), ..self }
    }

    #[track_caller]
    fn lend(self, module: &Module) -> Result<LcDebugName> {
        self.file.0.check_of(module)?;
        check_text("a name in debug info", self.name)?;
        let (name, scope) = (sys::lend(self.name), Namespace::raw_in(self.namespace, module)?);
        Ok(LcDebugName { name, scope, file: self.file.0.raw(), line: self.line })
    }
}

/// Debug info. [`Unit`] has an example.
impl Module {
    /// Starts the [debug info](crate::debug) for a source file in a [`Language`], or as some
    /// [`UnitOptions`] say.
    ///
    /// It adds the module flags that are needed: DWARF 4, or CodeView where the triple is for MSVC.
    /// To choose another DWARF version, [add the flag](Self::add_flag) `"Dwarf Version"` first.
    #[track_caller]
    pub fn add_debug_unit(
        &self,
        path: impl AsRef<Path>,
        options: impl Into<UnitOptions>,
    ) -> Result<Unit<'_>> {
        let UnitOptions { language, producer, optimized } = options.into();
        if !language.is_known_to_every_host() {
            fail!(InvalidArgument, "{:#x} is not a language code of DWARF 5", language.0);
        }
        check_text("the producer", &producer)?;
        let file = self.debug_file(path.as_ref())?;
        let format =
            if self.triple().ends_with("msvc") { ("CodeView", 1) } else { ("Dwarf Version", 4) };
        for (behavior, (name, version)) in
            [(FlagBehavior::Max, format), (FlagBehavior::Warning, ("Debug Info Version", 3))]
        {
            if self.flag(name).is_none() {
                self.add_flag(behavior, name, self.metadata_constant(self.constant(version))?)?;
            }
        }
        // SAFETY: the module and its file are live, and every host knows the language.
        let raw = unsafe {
            sys::lc_debug_unit(
                self.raw(),
                file.0.raw(),
                language.0.into(),
                sys::lend(&producer),
                optimized,
            )
        };
        Ok(Unit { node: Metadata::new(raw, self), file })
    }

    #[track_caller]
    fn debug_file(&self, path: &Path) -> Result<File<'_>> {
        check_name("a source file", &path.to_string_lossy())?;
        let (name, directory) = match (path.file_name(), path.parent()) {
            (Some(name), Some(parent)) if path.is_absolute() => (name, parent.as_os_str()),
            _ => (path.as_os_str(), ".".as_ref()),
        };
        let (name, directory) = (name.as_encoded_bytes(), directory.as_encoded_bytes());
        // SAFETY: the module is live.
        Ok(File(Metadata::new(
            unsafe { sys::lc_debug_file(self.raw(), sys::lend(name), sys::lend(directory)) },
            self,
        )))
    }

    /// Brings each unit's list of variables up to date. Doing so for each variable would take
    /// quadratic time and memory.
    pub(super) fn list_debug_globals(&self) {
        let unlisted = self.state().unlisted_debug_globals.take();
        for run in unlisted.chunk_by(|a, b| a.0 == b.0) {
            let globals: Vec<LLVMMetadataRef> = run.iter().map(|&(_, global)| global).collect();
            // SAFETY: they are a unit and descriptions of variables, which are never freed early.
            unsafe { sys::lc_debug_unit_add_globals(run[0].0, globals.as_ptr(), globals.len()) }
        }
    }
}

impl<'m> Unit<'m> {
    /// The file that was compiled.
    pub fn file(self) -> File<'m> {
        self.file
    }

    /// Another file, such as one that the first includes. A relative path is from the debugger's
    /// working directory.
    #[track_caller]
    pub fn add_file(self, path: impl AsRef<Path>) -> Result<File<'m>> {
        self.module().debug_file(path.as_ref())
    }

    /// The namespace of this name at the top level. An empty name gives C++'s anonymous one.
    #[track_caller]
    pub fn namespace(self, name: &str) -> Result<Namespace<'m>> {
        Namespace::new(self.module(), None, name)
    }

    /// Says which variable of the source a global is.
    #[track_caller]
    pub fn describe_global(
        self,
        global: Global<'m>,
        name: SourceName<'_, 'm>,
        ty: SourceType<'m>,
    ) -> Result<()> {
        let module = self.module();
        module.check_value(global.into())?;
        check_name("a variable", name.name)?;
        let (name, ty) = (name.lend(module)?, ty.raw_in(module)?);
        // SAFETY: all are live and of this module.
        let description = unsafe { sys::lc_debug_global(global.raw(), self.node.raw(), &name, ty) };
        module.state().unlisted_debug_globals.borrow_mut().push((self.node.raw(), description));
        Ok(())
    }

    fn module(self) -> &'m Module {
        self.node.module()
    }
}
