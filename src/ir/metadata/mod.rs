//! Metadata, its attachments, and module flags.
//!
//! A handle is a plain pointer. LLVM frees a node early only while it resolves a temporary one,
//! and this API never leaves a node temporary or unresolved.

pub(super) mod form;
mod rules;
pub(super) mod tbaa;

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::Module;
use crate::error::{Result, fail};
use crate::ir::{Instruction, Symbol, Value, check_name, coded_enum};
use crate::sys::{self, LLVMMetadataRef};

/// A string, a constant or a node of metadata.
///
/// ```
/// let module = llvm_compat::Module::new("metadata");
/// let node = module.metadata_node(&[module.metadata_string("my compiler 1.0")])?;
/// module.add_named_metadata("llvm.ident", node)?;
/// let first = module.named_metadata("llvm.ident")[0].elements().unwrap()[0].unwrap();
/// assert_eq!(first.as_string().unwrap(), "my compiler 1.0");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("MetadataValue", "print_to_stderr"))]
#[derive(Clone, Copy)]
pub struct Metadata<'m> {
    raw: LLVMMetadataRef,
    module: &'m Module,
}

coded_enum! {
    /// What linking does when two modules have a flag of one name.
    /// [`Module::add_flag`] has an example.
    FlagBehavior {
        /// It fails if the values differ.
        Error = 1,
        /// It keeps the first value.
        Warning = 2,
        /// This value wins.
        Override = 4,
        /// It joins the two nodes.
        Append = 5,
        /// It joins the two nodes, and drops repeated elements.
        AppendUnique = 6,
        /// It keeps the larger number.
        Max = 7,
    }
}

pub(in crate::ir) const MODULE_FLAGS: &str = "llvm.module.flags";

impl<'m> Metadata<'m> {
    /// `raw` is live metadata of the module.
    pub(in crate::ir) fn new(raw: LLVMMetadataRef, module: &'m Module) -> Self {
        module.add_stack_need(sys::stack::STACK_FOR_NODE);
        Self { raw, module: module.pinned() }
    }

    /// `raw` is live metadata that the module already has, so walking it needs no more stack.
    pub(in crate::ir) fn known(raw: LLVMMetadataRef, module: &'m Module) -> Self {
        Self { raw, module: module.pinned() }
    }

    /// The module that it belongs to.
    pub fn module(self) -> &'m Module {
        self.module
    }

    fn is_string(self) -> bool {
        self.class() == sys::LC_METADATA_STRING
    }

    /// The text of a string.
    #[doc(alias("get_string_value", "is_string"))]
    pub fn as_string(self) -> Option<String> {
        // SAFETY: it is a live string, whose bytes the context keeps.
        self.is_string().then(|| unsafe {
            let text = sys::lc_metadata_string(self.raw);
            sys::lossy(sys::bytes(text.data, text.len).to_vec())
        })
    }

    /// The constant that it wraps.
    pub fn as_constant(self) -> Option<Value<'m>> {
        // SAFETY: it is a live constant.
        (self.class() == sys::LC_METADATA_CONSTANT)
            .then(|| self.module.value_from(unsafe { sys::lc_metadata_constant(self.raw) }))
    }

    /// The elements of a plain node, any of which may be null.
    #[doc(alias("get_node_values", "get_node_size", "is_node"))]
    pub fn elements(self) -> Option<Vec<Option<Metadata<'m>>>> {
        // SAFETY: it is a live tuple, and each index is in range.
        (self.class() == sys::LC_METADATA_TUPLE).then(|| unsafe {
            (0..sys::lc_tuple_len(self.raw))
                .map(|index| self.module.metadata_from(sys::lc_tuple_get(self.raw, index)))
                .collect()
        })
    }

    pub(in crate::ir) fn raw(self) -> LLVMMetadataRef {
        self.raw
    }

    fn class(self) -> u32 {
        // SAFETY: the metadata is live.
        unsafe { sys::lc_metadata_class(self.raw) }
    }

    #[track_caller]
    pub(in crate::ir) fn check_of(self, module: &Module) -> Result<()> {
        if !self.module.is(module) {
            fail!(InvalidHandle, "the metadata or debug info belongs to another module");
        }
        Ok(())
    }

    #[track_caller]
    fn check_node_of(self, module: &Module) -> Result<()> {
        self.check_of(module)?;
        if self.class() != sys::LC_METADATA_TUPLE {
            fail!(InvalidArgument, "a plain metadata node is needed here, not `{self}`");
        }
        Ok(())
    }
}

/// Metadata and module flags. [`Metadata`] has an example.
impl Module {
    /// A string of metadata.
    pub fn metadata_string(&self, text: impl AsRef<[u8]>) -> Metadata<'_> {
        let text = text.as_ref();
        // SAFETY: the context is live, and the string comes with its length.
        let raw = unsafe {
            sys::LLVMMDStringInContext2(self.context(), text.as_ptr().cast(), text.len())
        };
        Metadata::new(raw, self)
    }

    /// A constant as metadata.
    #[track_caller]
    pub fn metadata_constant<'m>(&'m self, constant: impl Into<Value<'m>>) -> Result<Metadata<'m>> {
        let constant = constant.into();
        self.check_constant(constant, "a value in metadata")?;
        // SAFETY: the constant is live.
        Ok(Metadata::new(unsafe { sys::LLVMValueAsMetadata(constant.raw()) }, self))
    }

    /// A node, which is the same as any other with these elements.
    #[track_caller]
    pub fn metadata_node<'m>(&'m self, elements: &[Metadata<'m>]) -> Result<Metadata<'m>> {
        Ok(self.raw_tuple(self.raw_elements(elements)?))
    }

    /// A node that is like no other: it has itself as its first element, and then these. Loops
    /// and alias scopes are identified so.
    #[track_caller]
    pub fn distinct_metadata_node<'m>(&'m self, elements: &[Metadata<'m>]) -> Result<Metadata<'m>> {
        let raws = [vec![std::ptr::null_mut()], self.raw_elements(elements)?].concat();
        // SAFETY: the elements are live and of this context.
        Ok(Metadata::new(
            unsafe { sys::lc_tuple_distinct(self.context(), raws.as_ptr(), raws.len()) },
            self,
        ))
    }

    #[track_caller]
    fn raw_elements(&self, elements: &[Metadata<'_>]) -> Result<Vec<LLVMMetadataRef>> {
        for element in elements {
            element.check_of(self)?;
        }
        Ok(elements.iter().map(|element| element.raw).collect())
    }

    /// Each element is null, or live and of this module.
    pub(in crate::ir) fn raw_tuple(&self, mut elements: Vec<LLVMMetadataRef>) -> Metadata<'_> {
        // SAFETY: as above.
        let raw = unsafe {
            sys::LLVMMDNodeInContext2(self.context(), elements.as_mut_ptr(), elements.len())
        };
        Metadata::new(raw, self)
    }

    /// As [`Metadata::known`], unless `raw` is null.
    pub(in crate::ir) fn metadata_from(&self, raw: LLVMMetadataRef) -> Option<Metadata<'_>> {
        Some(Metadata::known(sys::non_null(raw)?, self))
    }

    /// Adds a node to the list of this name, which is made if need be.
    #[doc(alias = "add_global_metadata")]
    #[track_caller]
    pub fn add_named_metadata<'m>(&'m self, name: &str, node: Metadata<'m>) -> Result<()> {
        check_name("a metadata list", name)?;
        node.check_node_of(self)?;
        if name == MODULE_FLAGS || name.starts_with("llvm.dbg.") {
            fail!(InvalidArgument, "`{name}` is filled by `add_flag` or `add_debug_unit`");
        }
        rules::check_list_entry(name, node)?;
        self.append_named_metadata(name, node);
        Ok(())
    }

    fn append_named_metadata(&self, name: &str, node: Metadata<'_>) {
        // SAFETY: the module is live, and callers pass a node of it.
        unsafe { sys::lc_named_metadata_add(self.raw(), sys::lend(name), node.raw) }
    }

    /// The nodes in the list of this name.
    #[doc(alias("get_global_metadata", "get_global_metadata_size"))]
    pub fn named_metadata(&self, name: &str) -> Vec<Metadata<'_>> {
        // SAFETY: the module is live.
        let get = |index| unsafe { sys::lc_named_metadata_get(self.raw(), sys::lend(name), index) };
        (0..).map_while(|index| self.metadata_from(get(index))).collect()
    }

    /// Adds a module flag, such as `"PIC Level"`, that the module does not have yet.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// module.add_flag(FlagBehavior::Max, "PIC Level", module.metadata_constant(module.constant(2))?)?;
    /// assert_eq!(module.flag("PIC Level").unwrap().as_constant(), Some(module.constant(2)));
    /// assert_eq!(module.flags()[0].0, "PIC Level");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("add_metadata_flag", "add_basic_value_flag"))]
    #[track_caller]
    pub fn add_flag<'m>(
        &'m self,
        behavior: FlagBehavior,
        name: &str,
        value: Metadata<'m>,
    ) -> Result<()> {
        check_name("a module flag", name)?;
        value.check_of(self)?;
        if self.flag(name).is_some() {
            fail!(DuplicateSymbol, "the module already has the flag `{name}`");
        }
        match behavior {
            FlagBehavior::Append | FlagBehavior::AppendUnique => value.check_node_of(self)?,
            FlagBehavior::Max if value.as_constant().and_then(Value::to_u64).is_none() => {
                fail!(InvalidArgument, "the larger of two flags needs integers, not `{value}`")
            }
            _ => {}
        }
        rules::check_flag(name, value)?;
        let behavior = self.metadata_constant(self.constant(behavior.code()))?;
        self.append_named_metadata(
            MODULE_FLAGS,
            self.metadata_node(&[behavior, self.metadata_string(name), value])?,
        );
        Ok(())
    }

    /// The names and values of the module flags.
    pub fn flags(&self) -> Vec<(String, Metadata<'_>)> {
        let named = |flag| {
            let [_, key, value] = Metadata::elements(flag)?.try_into().ok()?;
            Some((key?.as_string()?, value?))
        };
        self.named_metadata(MODULE_FLAGS).into_iter().filter_map(named).collect()
    }

    /// The value of a module flag.
    #[doc(alias("get_flag", "get_debug_metadata_version"))]
    pub fn flag(&self, name: &str) -> Option<Metadata<'_>> {
        self.named_metadata(MODULE_FLAGS).into_iter().find_map(|flag| {
            let [_, key, value] = flag.elements()?.try_into().ok()?;
            value.filter(|_| key.and_then(Metadata::as_string).is_some_and(|key| key == name))
        })
    }
}

/// Metadata.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let body = f.add_block("body");
/// b.move_to(body)?;
/// let hint = module.metadata_node(&[module.metadata_string("llvm.loop.unroll.disable")])?;
/// let identity = module.distinct_metadata_node(&[hint])?;
/// let again = b.br(body)?.with_metadata("llvm.loop", identity)?;
/// assert_eq!(again.metadata("llvm.loop"), Some(identity));
/// assert_eq!(again.attachments(), [("llvm.loop".into(), identity)]);
/// again.remove_metadata("llvm.loop")?;
/// assert_eq!(again.metadata("llvm.loop"), None);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Value<'m> {
    /// Attaches a node of some kind, such as `range` or `llvm.loop`, to an instruction, function or
    /// global variable, in place of any it has of that kind. Returns the value.
    #[doc(alias = "set_metadata")]
    #[track_caller]
    pub fn with_metadata(self, kind: &str, node: Metadata<'m>) -> Result<Self> {
        node.check_node_of(self.module())?;
        rules::check_attachment(self, kind, node, rules::Origin::Built)?;
        self.attach(kind, node.raw)
    }

    /// Removes the attachment of this kind, if there is one.
    #[track_caller]
    pub fn remove_metadata(self, kind: &str) -> Result<()> {
        self.attach(kind, std::ptr::null_mut()).map(drop)
    }

    /// The attachment of this kind.
    #[doc(alias = "get_metadata")]
    pub fn metadata(self, kind: &str) -> Option<Metadata<'m>> {
        let holder = self.metadata_holder().ok().filter(|_| !kind.is_empty())?;
        // SAFETY: the holder is a live instruction, function or variable.
        self.module()
            .metadata_from(unsafe { sys::lc_attachment_get(holder.raw(), sys::lend(kind)) })
    }

    /// Its attachments with their kinds, in the order of those. Debug info is not among them.
    #[doc(alias = "has_metadata")]
    pub fn attachments(self) -> Vec<(String, Metadata<'m>)> {
        let Ok(holder) = self.metadata_holder() else { return Vec::new() };
        // SAFETY: the holder is a live instruction, function or variable.
        let ((), found) =
            sys::collect(|found| unsafe { sys::lc_attachments_of(holder.raw(), found) });
        let mut all = Vec::new();
        for record in found.chunks_exact(size_of::<sys::LcAttachment>()) {
            // SAFETY: the adaptor wrote such records, and the context keeps the names of kinds.
            let (kind, node) = unsafe {
                let sys::LcAttachment { kind, node, .. } =
                    record.as_ptr().cast::<sys::LcAttachment>().read_unaligned();
                (sys::lossy(sys::bytes(kind.data, kind.len).to_vec()), node)
            };
            if !is_debug_info(&kind) {
                all.push((kind, Metadata::known(node, self.module())));
            }
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    }

    #[track_caller]
    fn attach(self, kind: &str, node: LLVMMetadataRef) -> Result<Self> {
        check_name("a kind of metadata", kind)?;
        if is_debug_info(kind) {
            fail!(InvalidArgument, "`{kind}` is debug info, which the `debug` module attaches");
        }
        // SAFETY: the holder is a live instruction, function or variable, and the node is its own.
        unsafe { sys::lc_attachment_set(self.metadata_holder()?.raw(), sys::lend(kind), node) };
        Ok(self)
    }

    #[track_caller]
    fn metadata_holder(self) -> Result<Value<'m>> {
        if let Some(symbol) = self.as_symbol() {
            Symbol::check_is_object(symbol, "metadata")?;
            return Ok(*symbol);
        }
        let instruction = Instruction::try_from(self)?;
        instruction.live_block()?;
        Ok(*instruction)
    }
}

fn is_debug_info(kind: &str) -> bool {
    matches!(kind, "dbg" | "DIAssignID")
}

impl PartialEq for Metadata<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl Eq for Metadata<'_> {}

impl Hash for Metadata<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

/// As the host prints it.
impl fmt::Display for Metadata<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: both are live.
        f.write_str(&sys::text(|text| unsafe {
            self.module.walk(|| sys::lc_metadata_print(self.module.raw(), self.raw, text))
        }))
    }
}

impl fmt::Debug for Metadata<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
