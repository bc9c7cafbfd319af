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

mod languages;
mod locations;
mod members;
mod nodes;
mod scopes;
mod types;

use std::path::Path;

pub use languages::Language;
pub use locations::Location;
pub use members::{Access, Member};
pub use nodes::{Node, Tag};
pub use scopes::{Scope, Step, Variable};
pub use types::{Encoding, Qualifier, SourceType};

use super::{FlagBehavior, Global, Metadata, check_alignment, check_name, check_text};
use crate::Module;
use crate::error::{Result, fail};
use crate::sys::{self, LLVMMetadataRef, LcDebugName};

/// The choices for [`Module::add_debug_unit`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// use llvm_compat::debug::{Language, UnitOptions};
///
/// let ada = Language::from_number(0x0d);
/// assert_eq!(ada, Language::ADA);
/// module.add_debug_unit("main.adb", UnitOptions::new(ada).producer("mine 1.0").optimized(true))?;
/// assert!(module.to_string().contains(r#"producer: "mine 1.0", isOptimized: true"#));
/// module.add_debug_unit("lean.adb", UnitOptions::new(ada).flags("-g1").lines_only(true))?;
/// assert_eq!(module.debug_units().len(), 2);
/// assert_eq!(ada.number(), 0x0d);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct UnitOptions {
    language: Language,
    producer: String,
    flags: String,
    optimized: bool,
    lines_only: bool,
}

impl UnitOptions {
    /// Code in this language that is not optimised, from a compiler with no name.
    pub fn new(language: Language) -> Self {
        let (producer, flags) = Default::default();
        Self { language, producer, flags, optimized: false, lines_only: false }
    }

    /// The name and version of the compiler.
    pub fn producer(self, producer: &str) -> Self {
        Self { producer: producer.into(), ..self }
    }

    /// Tells debuggers whether the code will be optimised.
    pub fn optimized(self, optimized: bool) -> Self {
        Self { optimized, ..self }
    }

    /// The options that the compiler was run with.
    pub fn flags(self, flags: &str) -> Self {
        Self { flags: flags.into(), ..self }
    }

    /// Whether object files get only lines and inlined calls, which is enough for a backtrace.
    /// What is said of variables is then ignored.
    pub fn lines_only(self, lines_only: bool) -> Self {
        Self { lines_only, ..self }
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
/// unit.describe_constant(header.name_at("LEAST", 4), int, -1)?;
/// assert!(module.to_string().contains(r#"!DIGlobalVariable(name: "limit""#));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("DebugInfoBuilder", "DICompileUnit"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit<'m> {
    node: Metadata<'m>,
    file: File<'m>,
}

/// A source file. [`Unit`] has an example.
#[doc(alias = "DIFile")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct File<'m>(Metadata<'m>);

/// A name in the source, with the file and line that declare it. See [`File::name_at`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let unit = module.add_debug_unit("main.c", debug::Language::C)?;
/// let thunk = module.add_function("main.thunk", module.fn_type(module.void(), &[])?)?;
/// let name = unit.file().name_at("thunk", 4).linked_as("main.thunk").body_at(5).artificial();
/// assert_eq!(unit.describe_function(thunk, name, None, &[])?.node().linkage_name(), "main.thunk");
/// let page = unit.struct_type(unit.file().name_at("page", 9).aligned(4096), 4096)?;
/// assert_eq!(page.node().alignment_in_bits(), 4096 * 8);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SourceName<'a, 'm> {
    name: &'a str,
    file: File<'m>,
    line: u32,
    namespace: Option<Namespace<'m>>,
    linkage_name: &'a str,
    body_line: u32,
    alignment: Option<u32>,
    is_artificial: bool,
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
#[doc(alias = "DINamespace")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Namespace<'m>(Metadata<'m>);

impl<'m> Namespace<'m> {
    /// The namespace of this name inside this one.
    #[doc(alias = "create_namespace")]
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
        SourceName {
            name,
            file: self,
            line,
            namespace: None,
            linkage_name: "",
            body_line: line,
            alignment: None,
            is_artificial: false,
        }
    }
}

impl<'a, 'm> SourceName<'a, 'm> {
    /// The same name, declared in a namespace.
    #[must_use]
    pub fn within(self, namespace: Namespace<'m>) -> Self {
        Self { namespace: Some(namespace), ..self }
    }

    /// For a function or global variable, its name in an object file. Without this, the symbol's
    /// name is given only if debuggers can demangle it, since gdb shows it in place of the source's.
    #[must_use]
    pub fn linked_as(self, linkage_name: &'a str) -> Self {
        Self { linkage_name, ..self }
    }

    /// For a function, the line at which its body starts, if that is a later one.
    #[must_use]
    pub fn body_at(self, line: u32) -> Self {
        Self { body_line: line, ..self }
    }

    /// For a type or a global variable, the alignment in bytes that the source asks for.
    #[must_use]
    pub fn aligned(self, bytes: u32) -> Self {
        Self { alignment: Some(bytes), ..self }
    }

    /// For a function, struct or union, that the compiler made it up.
    #[must_use]
    pub fn artificial(self) -> Self {
        Self { is_artificial: true, ..self }
    }

    #[track_caller]
    fn lend(self, module: &Module) -> Result<LcDebugName> {
        self.file.0.check_of(module)?;
        check_text("a name in debug info", self.name)?;
        let (name, scope) = (sys::lend(self.name), Namespace::raw_in(self.namespace, module)?);
        check_text("a name in debug info", self.linkage_name)?;
        let bytes = self.alignment.unwrap_or(0);
        if self.alignment.is_some() {
            check_alignment(bytes.into())?;
        }
        let Some(align) = bytes.checked_mul(8) else {
            fail!(InvalidArgument, "an alignment of {bytes} is too large for debug info");
        };
        Ok(LcDebugName {
            name,
            scope,
            file: self.file.0.raw(),
            line: self.line,
            body_line: self.body_line,
            linkage_name: sys::lend(self.linkage_name),
            align,
            is_artificial: self.is_artificial,
        })
    }
}

/// Debug info. [`Unit`] has an example.
impl Module {
    /// Starts the [debug info](crate::debug) for a source file in a [`Language`], or as some
    /// [`UnitOptions`] say.
    ///
    /// It adds the module flags that are needed: DWARF 4, or CodeView where the triple is for MSVC.
    /// To choose another DWARF version, [add the flag](Self::add_flag) `"Dwarf Version"` first.
    #[doc(alias = "create_debug_info_builder")]
    #[track_caller]
    pub fn add_debug_unit(
        &self,
        path: impl AsRef<Path>,
        options: impl Into<UnitOptions>,
    ) -> Result<Unit<'_>> {
        let UnitOptions { language, producer, flags, optimized, lines_only } = options.into();
        if !language.is_known_to_every_host() {
            fail!(InvalidArgument, "{:#x} is not a language code of DWARF 5", language.0);
        }
        check_text("the producer", &producer)?;
        check_text("the flags", &flags)?;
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
                sys::lend(&flags),
                optimized,
                lines_only,
            )
        };
        Ok(Unit { node: Metadata::new(raw, self), file })
    }

    /// The units that it has, built or parsed. [`UnitOptions`] has an example.
    pub fn debug_units(&self) -> Vec<Unit<'_>> {
        let nodes =
            self.named_metadata("llvm.dbg.cu").into_iter().filter_map(Metadata::as_debug_node);
        let units = nodes.filter(|node| node.tag() == Tag::UNIT);
        units.filter_map(|unit| Some(Unit { node: unit.0, file: unit.file()? })).collect()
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
    #[doc(alias = "get_file")]
    pub fn file(self) -> File<'m> {
        self.file
    }

    /// Another file, such as one that the first includes. A relative path is from the debugger's
    /// working directory.
    #[doc(alias = "create_file")]
    #[track_caller]
    pub fn add_file(self, path: impl AsRef<Path>) -> Result<File<'m>> {
        self.module().debug_file(path.as_ref())
    }

    /// The namespace of this name at the top level. An empty name gives C++'s anonymous one.
    #[doc(alias = "create_namespace")]
    #[track_caller]
    pub fn namespace(self, name: &str) -> Result<Namespace<'m>> {
        Namespace::new(self.module(), None, name)
    }

    /// Says which variable of the source a global is.
    #[doc(alias = "create_global_variable_expression")]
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

    /// Describes an integer constant of the source, which takes no memory.
    #[doc(alias = "create_constant_expression")]
    #[track_caller]
    pub fn describe_constant(
        self,
        name: SourceName<'_, 'm>,
        ty: SourceType<'m>,
        value: i64,
    ) -> Result<()> {
        let module = self.module();
        check_name("a constant", name.name)?;
        let (name, raw) = (name.lend(module)?, ty.raw_in(module)?);
        let stored = ty.underlying();
        let number =
            if stored.tag() == Tag::ENUM { stored.ty().and_then(Node::as_type) } else { Some(ty) };
        let Some(is_signed) = number.and_then(SourceType::signedness) else {
            fail!(TypeMismatch, "a constant is an integer or of an enumeration, not {stored:?}");
        };
        // SAFETY: all are live and of this module.
        let description = unsafe {
            sys::lc_debug_constant(
                module.raw(),
                self.node.raw(),
                &name,
                raw,
                value.cast_unsigned(),
                is_signed,
            )
        };
        module.state().unlisted_debug_globals.borrow_mut().push((self.node.raw(), description));
        Ok(())
    }

    fn module(self) -> &'m Module {
        self.node.module()
    }
}

macro_rules! as_metadata {
    ($($handle:ident.$field:tt)*) => {$(
        impl<'m> $handle<'m> {
            /// The metadata that stands for it.
            #[doc(alias = "as_metadata_value")]
            pub fn as_metadata(self) -> Metadata<'m> {
                self.$field
            }

            /// The `LLVMMetadataRef`; see [`Module::as_raw`].
            #[doc(alias = "as_mut_ptr")]
            pub fn as_raw(self) -> *mut std::ffi::c_void {
                self.$field.as_raw()
            }
        }
    )*};
}

as_metadata!(Unit.node File.0 Namespace.0 Node.0 SourceType.node Scope.node Location.node Variable.node);
