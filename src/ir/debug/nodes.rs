//! Reading and changing debug info that exists, whether it was built or parsed.

use std::collections::HashSet;
use std::fmt;

use super::{File, SourceType};
use crate::Module;
use crate::error::{Result, fail};
use crate::ir::{Metadata, Symbol, check_name, check_text};
use crate::sys::{self, LLVMMetadataRef, LcDebugNode, LcStr};

/// What a [`Node`] describes: a `DW_TAG_` code of DWARF. [`Node`] has an example.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tag(u16);

macro_rules! tags {
    ($($(#[$doc:meta])* $name:ident = $code:literal,)*) => {
        impl Tag {
            $($(#[$doc])* pub const $name: Self = Self($code);)*
        }

        impl fmt::Debug for Tag {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($code => f.write_str(stringify!($name)),)*
                    other => write!(f, "Tag({other:#x})"),
                }
            }
        }
    };
}

tags! {
    /// An array or a vector.
    ARRAY = 0x01,
    /// A class.
    CLASS = 0x02,
    /// An enumeration.
    ENUM = 0x04,
    /// A label.
    LABEL = 0x0a,
    /// A block inside a function.
    BLOCK = 0x0b,
    /// A member of a struct or union.
    MEMBER = 0x0d,
    /// A pointer.
    POINTER = 0x0f,
    /// A reference.
    REFERENCE = 0x10,
    /// A compiled source file.
    UNIT = 0x11,
    /// A struct.
    STRUCT = 0x13,
    /// The type of a function.
    FUNCTION_TYPE = 0x15,
    /// Another name for a type.
    TYPEDEF = 0x16,
    /// A union.
    UNION = 0x17,
    /// The base of a struct or class, among its members.
    BASE = 0x1c,
    /// A dimension of an array.
    DIMENSION = 0x21,
    /// A number, character or boolean.
    BASIC_TYPE = 0x24,
    /// A type with `const`.
    CONST = 0x26,
    /// A variant of an enumeration.
    ENUMERATOR = 0x28,
    /// A source file.
    FILE = 0x29,
    /// A function.
    FUNCTION = 0x2e,
    /// The variants of an enum that carries data, as Rust's do.
    VARIANT_PART = 0x33,
    /// A variable or a parameter.
    VARIABLE = 0x34,
    /// A type with `volatile`.
    VOLATILE = 0x35,
    /// A type with `restrict`.
    RESTRICT = 0x37,
    /// A namespace.
    NAMESPACE = 0x39,
    /// A C++ `&&`.
    RVALUE_REFERENCE = 0x42,
    /// A type with `_Atomic`.
    ATOMIC = 0x47,
}

impl Tag {
    /// The tag with this code.
    pub const fn from_number(code: u16) -> Self {
        Self(code)
    }

    /// Its code.
    pub const fn number(self) -> u16 {
        self.0
    }

    pub(super) fn is_record(self) -> bool {
        matches!(self, Self::STRUCT | Self::CLASS | Self::UNION)
    }
}

/// Any entry of debug info, built or parsed: a type, a member, a function, a variable and so on.
///
/// A change shows wherever the node is used. LLVM shares most nodes between all that describe the
/// same thing.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// use llvm_compat::debug::{Encoding, Language, Member, Tag};
///
/// # let unit = module.add_debug_unit("pair.rs", Language::RUST)?;
/// # let byte = unit.basic_type("u8", 1, Encoding::Unsigned)?;
/// # let pair = unit.struct_type(unit.file().name_at("Pair<u8>", 1), 2)?;
/// # pair.set_members(&[Member::new("second", byte, 1), Member::new("first", byte, 0)])?;
/// # let global = module.add_global("pair", module.i16())?;
/// # unit.describe_global(global, unit.file().name_at("pair", 2), pair)?;
/// for node in module.debug_nodes().into_iter().filter(|node| node.tag() == Tag::STRUCT) {
///     node.set_name(&node.name().replace(['<', '>'], "_"))?;
///     let mut members = node.members();
///     members.sort_by_key(|member| member.offset_in_bits());
///     node.rearrange_members(&members)?;
/// }
/// let pair = module.find_global("pair").unwrap().debug_node().unwrap().ty().unwrap();
/// assert_eq!((pair.name(), pair.members()[0].name()), ("Pair_u8_".into(), "first".into()));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node<'m>(pub(super) Metadata<'m>);

fn text(text: LcStr) -> String {
    // SAFETY: the context keeps the strings of its metadata.
    sys::lossy(unsafe { sys::bytes(text.data, text.len) }.to_vec())
}

/// Reading. What a node does not have is empty, `None` or 0.
impl<'m> Node<'m> {
    /// What it describes.
    pub fn tag(self) -> Tag {
        Tag(self.read().tag as u16)
    }

    /// Its name in the source.
    pub fn name(self) -> String {
        text(self.read().name)
    }

    /// The name that a function or global variable has in an object file, if that is stated.
    pub fn linkage_name(self) -> String {
        text(self.read().linkage_name)
    }

    /// The file that declares it.
    pub fn file(self) -> Option<File<'m>> {
        self.0.module().metadata_from(self.read().file).map(File)
    }

    /// The line that declares it.
    pub fn line(self) -> u32 {
        self.read().line
    }

    /// What it is declared in, such as a namespace, a struct or a function.
    pub fn parent(self) -> Option<Node<'m>> {
        self.beside(self.read().scope)
    }

    /// The type of a variable, member or function, or the one that a type is made from: what a
    /// pointer points to, an array holds or a typedef names. `None` is also C's `void`.
    pub fn ty(self) -> Option<Node<'m>> {
        self.beside(self.read().type_)
    }

    /// The members of a struct or union, its bases and methods too; the variants of an
    /// enumeration; the dimensions of an array.
    pub fn members(self) -> Vec<Node<'m>> {
        self.list(self.read().members).into_iter().flatten().collect()
    }

    /// For the type of a function, that of its result and then those of its parameters. `None` is
    /// `void`, or at the end the `...` of a variadic function.
    pub fn signature(self) -> Vec<Option<Node<'m>>> {
        self.list(self.read().signature)
    }

    /// The size that a type or a member states. A typedef or a qualifier states none, and
    /// [`SourceType::size`] looks through those.
    #[doc(alias = "get_size_in_bits")]
    pub fn size_in_bits(self) -> u64 {
        self.read().size
    }

    /// The offset of a member.
    #[doc(alias = "get_offset_in_bits")]
    pub fn offset_in_bits(self) -> u64 {
        self.read().offset
    }

    /// The alignment that a type or a variable states.
    #[doc(alias = "get_align_in_bits")]
    pub fn alignment_in_bits(self) -> u32 {
        self.read().align
    }

    /// Whether a type, function or global variable is only declared here.
    pub fn is_declaration(self) -> bool {
        self.read().is_declaration
    }

    /// Whether a function or global variable is local to its unit, as with C's `static`.
    pub fn is_local(self) -> bool {
        self.read().is_local
    }

    /// The node as a type, to describe more with.
    pub fn as_type(self) -> Option<SourceType<'m>> {
        let is_part = matches!(self.tag(), Tag::MEMBER | Tag::BASE | Tag::VARIANT_PART);
        (self.read().is_type && !is_part).then_some(SourceType { node: self.0 })
    }

    pub(super) fn read(self) -> LcDebugNode {
        let mut fields = std::mem::MaybeUninit::uninit();
        // SAFETY: it is a live node, and the adaptor writes every field.
        unsafe {
            sys::lc_debug_node_read(self.0.raw(), fields.as_mut_ptr());
            fields.assume_init()
        }
    }

    /// `raw` is null or a node of the same module.
    pub(super) fn beside(self, raw: LLVMMetadataRef) -> Option<Node<'m>> {
        self.0.module().metadata_from(raw).map(Node)
    }

    fn list(self, tuple: LLVMMetadataRef) -> Vec<Option<Node<'m>>> {
        let elements = self.0.module().metadata_from(tuple).and_then(Metadata::elements);
        elements.into_iter().flatten().map(|element| element?.as_debug_node()).collect()
    }
}

/// Changing.
impl<'m> Node<'m> {
    /// Renames a type, member, function, variable, enumerator or namespace. An empty name makes it
    /// anonymous, which a basic type, a typedef, a variable and an enumerator cannot be.
    #[track_caller]
    pub fn set_name(self, name: &str) -> Result<()> {
        match self.tag() {
            Tag::BASIC_TYPE | Tag::TYPEDEF | Tag::VARIABLE | Tag::ENUMERATOR => {
                check_name(&format!("{self:?}"), name)?;
            }
            _ => check_text("a name in debug info", name)?,
        }
        // SAFETY: the node is live and resolved, so this frees nothing.
        if !unsafe { sys::lc_debug_set_name(self.0.raw(), sys::lend(name)) } {
            fail!(InvalidArgument, "{self:?} has no name to change");
        }
        Ok(())
    }

    /// Sets the [linkage name](Self::linkage_name), or with an empty one removes it.
    #[track_caller]
    pub fn set_linkage_name(self, name: &str) -> Result<()> {
        check_text("a name in debug info", name)?;
        // SAFETY: the node is live and resolved, so this frees nothing.
        if !unsafe { sys::lc_debug_set_linkage_name(self.0.raw(), sys::lend(name)) } {
            fail!(InvalidArgument, "{self:?} is no function or global variable");
        }
        Ok(())
    }

    /// Says whether the definition of a function or global variable is [local](Self::is_local).
    #[track_caller]
    pub fn set_local(self, is_local: bool) -> Result<()> {
        // SAFETY: the node is live.
        if self.is_declaration() || !unsafe { sys::lc_debug_set_local(self.0.raw(), is_local) } {
            fail!(
                InvalidArgument,
                "{self:?} is not the definition of a function or global variable"
            );
        }
        Ok(())
    }

    /// Puts the [members](Self::members) of a struct, union or enumeration into this order, and
    /// drops those that are left out.
    #[track_caller]
    pub fn rearrange_members(self, members: &[Node<'m>]) -> Result<()> {
        let tag = self.tag();
        if !tag.is_record() && !matches!(tag, Tag::ENUM | Tag::VARIANT_PART) {
            fail!(InvalidArgument, "{self:?} is no struct, union or enumeration");
        }
        let current = self.members();
        if members == current {
            return Ok(());
        }
        let known: HashSet<_> = current.iter().collect();
        if let Some(stranger) = members.iter().find(|member| !known.contains(member)) {
            fail!(InvalidArgument, "{stranger:?} is not a member of {self:?}");
        }
        // Members that are alike are one node, which may then stand there twice.
        let repeats = members.len() - members.iter().collect::<HashSet<_>>().len();
        if repeats > current.len() - known.len() {
            fail!(InvalidArgument, "a member of {self:?} is given twice");
        }
        let tuple = self.0.module().raw_tuple(members.iter().map(|it| it.0.raw()).collect());
        // SAFETY: it has members, so it is a composite type. It is resolved, so nothing is freed.
        unsafe { sys::lc_debug_replace_members(self.0.raw(), tuple.raw()) };
        Ok(())
    }
}

/// Its tag and its name.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {:?} `{}`", self.tag(), self.name())
    }
}

/// Debug info. [`Node`] has an example.
impl<'m> Metadata<'m> {
    /// The view of an entry of debug info.
    pub fn as_debug_node(self) -> Option<Node<'m>> {
        // SAFETY: the metadata is live.
        self.module().metadata_from(unsafe { sys::lc_debug_node_of(self.raw()) }).map(Node)
    }
}

/// Debug info. [`Node`] has an example.
impl<'m> Symbol<'m> {
    /// The function or variable of the source that it is said to be.
    pub fn debug_node(self) -> Option<Node<'m>> {
        self.metadata("dbg")?.as_debug_node()
    }
}

/// The debug info that a module has.
impl Module {
    /// Every entry of debug info that the module leads to, each once and in no particular order.
    /// [`Node`] has an example.
    pub fn debug_nodes(&self) -> Vec<Node<'_>> {
        self.complete_lists();
        // SAFETY: the module is live.
        let ((), found) = sys::collect(|found| unsafe { sys::lc_debug_nodes(self.raw(), found) });
        sys::pointers(&found)
            .into_iter()
            .filter_map(|raw| self.metadata_from(raw))
            .map(Node)
            .collect()
    }

    /// Removes all debug info, and says whether there was any. The module flags stay.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let mut module = Module::new("example");
    /// module.add_debug_unit("main.c", debug::Language::C)?;
    /// assert!(module.strip_debug_info() && module.debug_units().is_empty());
    /// assert!(!module.strip_debug_info());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn strip_debug_info(&mut self) -> bool {
        self.complete_lists();
        self.forget_indexes();
        // SAFETY: the module is live, and `&mut` proves that no builder stands before what goes.
        self.walk(|| unsafe { sys::lc_debug_strip(self.raw()) })
    }
}

/// Reading.
impl File<'_> {
    /// Its path: from its directory, if it states one.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let unit = module.add_debug_unit("src/main.c", debug::Language::C)?;
    /// assert_eq!(unit.file().path(), std::path::Path::new("src/main.c"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn path(self) -> std::path::PathBuf {
        let LcDebugNode { name, directory, .. } = Node(self.0).read();
        let directory = Some(text(directory)).filter(|directory| directory != ".");
        std::path::Path::new(&directory.unwrap_or_default()).join(text(name))
    }
}
