//! Functions, global variables, aliases, ifuncs and comdats.

use std::sync::Arc;

use super::{Align, Attachment, AttrListId, AttrSetId, Body, TypeId, Value, id_type};
use crate::translate::catalog::{Intrinsic, coded_enum};

id_type!(GlobalId);
id_type!(ComdatId);

#[derive(Clone, Debug)]
pub(crate) struct Global {
    /// Changed by [`Module::rename_global`](super::Module::rename_global) only.
    pub(super) name: Arc<[u8]>,
    /// Follows from the name.
    pub(super) intrinsic: Option<Intrinsic>,
    pub(super) has_reserved_name: bool,
    pub(super) removed: bool,
    /// An intrinsic that the user says the reader has, whatever the catalog knows of it.
    pub is_vendors: bool,
    /// The type of the global as a value: a pointer, which holds the address space.
    pub ty: TypeId,
    /// The type of the variable or function.
    pub value_type: TypeId,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dll_storage: DllStorage,
    pub thread_local: ThreadLocal,
    pub unnamed_addr: UnnamedAddr,
    pub dso_local: bool,
    pub align: Option<Align>,
    pub section: Option<Arc<[u8]>>,
    pub partition: Option<Arc<[u8]>>,
    pub comdat: Option<ComdatId>,
    /// `!dbg` is among these. A kind may repeat.
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug)]
pub(crate) enum GlobalKind {
    Variable(Variable),
    Function(Function),
    Alias { aliasee: Value },
    IFunc { resolver: Value },
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub initializer: Option<Value>,
    pub constant: bool,
    pub externally_initialized: bool,
    pub attributes: AttrSetId,
    /// From the lowest bit: `no_sanitize_address`, `no_sanitize_hwaddress`, `sanitize_memtag`,
    /// `sanitize_address_dyninit`.
    pub sanitizer: u8,
    pub code_model: Option<CodeModel>,
}

impl Default for Variable {
    fn default() -> Self {
        Self {
            initializer: None,
            constant: false,
            externally_initialized: false,
            attributes: AttrSetId::EMPTY,
            sanitizer: 0,
            code_model: None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// LLVM's number for the calling convention; 0 is C's.
    pub convention: u16,
    pub attributes: AttrListId,
    pub gc: Option<Arc<[u8]>>,
    pub personality: Option<Value>,
    pub prefix: Option<Value>,
    pub prologue: Option<Value>,
    /// `prefalign`, which LLVM 23 brought.
    pub preferred_align: Option<Align>,
    /// `None` for a declaration. It is `Some` but blank while a pass has taken it.
    pub body: Option<Box<Body>>,
}

impl Default for Function {
    fn default() -> Self {
        Self {
            convention: 0,
            attributes: AttrListId::EMPTY,
            gc: None,
            personality: None,
            prefix: None,
            prologue: None,
            preferred_align: None,
            body: None,
        }
    }
}

pub(super) fn is_reserved(name: &[u8]) -> bool {
    name.starts_with(b"llvm.")
}

impl Global {
    /// An external global with every other property at its default.
    pub fn new(name: &[u8], ty: TypeId, value_type: TypeId, kind: GlobalKind) -> Self {
        Self {
            name: name.into(),
            intrinsic: None,
            has_reserved_name: is_reserved(name),
            removed: false,
            is_vendors: false,
            ty,
            value_type,
            kind,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dll_storage: DllStorage::Default,
            thread_local: ThreadLocal::No,
            unnamed_addr: UnnamedAddr::No,
            dso_local: false,
            align: None,
            section: None,
            partition: None,
            comdat: None,
            attachments: Vec::new(),
        }
    }

    /// For one that is in no module yet.
    pub fn renamed(self, name: &[u8]) -> Self {
        Self { name: name.into(), has_reserved_name: is_reserved(name), ..self }
    }

    /// A copy that has no attachments either.
    pub(super) fn without_body(&self) -> Self {
        let kind = match &self.kind {
            GlobalKind::Function(function) => {
                GlobalKind::Function(Function { gc: function.gc.clone(), body: None, ..*function })
            }
            other => other.clone(),
        };
        Self {
            name: self.name.clone(),
            kind,
            section: self.section.clone(),
            partition: self.partition.clone(),
            attachments: Vec::new(),
            ..*self
        }
    }

    /// Empty if the global is only numbered.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// `@name`, for messages.
    pub fn display_name(&self) -> String {
        match self.name() {
            [] => "an unnamed global".to_owned(),
            name => format!("@{}", String::from_utf8_lossy(name)),
        }
    }

    pub fn is_removed(&self) -> bool {
        self.removed
    }

    /// `None` also for a name with `llvm.` that no release knows.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        self.intrinsic
    }

    /// Whether LLVM takes it for an intrinsic, known or not.
    pub fn is_intrinsic(&self) -> bool {
        self.has_reserved_name && self.as_function().is_some()
    }

    /// Whether it is a vendor's intrinsic that no release knows, which is typed like any function.
    pub fn is_only_vendors(&self) -> bool {
        self.is_vendors && self.intrinsic.is_none()
    }

    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer.is_none(),
            GlobalKind::Function(function) => function.body.is_none(),
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => false,
        }
    }

    pub fn as_function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn as_function_mut(&mut self) -> Option<&mut Function> {
        match &mut self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn as_variable_mut(&mut self) -> Option<&mut Variable> {
        match &mut self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn body(&self) -> Option<&Body> {
        self.as_function()?.body.as_deref()
    }

    pub fn body_mut(&mut self) -> Option<&mut Body> {
        self.as_function_mut()?.body.as_deref_mut()
    }

    /// The constants that the global refers to outside a body.
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let operands = match &self.kind {
            GlobalKind::Variable(variable) => [variable.initializer, None, None],
            GlobalKind::Function(function) => {
                [function.personality, function.prefix, function.prologue]
            }
            GlobalKind::Alias { aliasee: target } | GlobalKind::IFunc { resolver: target } => {
                [Some(*target), None, None]
            }
        };
        operands.into_iter().flatten()
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let operands = match &mut self.kind {
            GlobalKind::Variable(variable) => [variable.initializer.as_mut(), None, None],
            GlobalKind::Function(Function { personality, prefix, prologue, .. }) => {
                [personality.as_mut(), prefix.as_mut(), prologue.as_mut()]
            }
            GlobalKind::Alias { aliasee: target } | GlobalKind::IFunc { resolver: target } => {
                [Some(target), None, None]
            }
        };
        operands.into_iter().flatten()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Comdat {
    pub name: Vec<u8>,
    pub selection: ComdatSelection,
}

coded_enum! {
    ComdatSelection {
        Any = 1 "any", ExactMatch = 2 "exactmatch", Largest = 3 "largest",
        /// Spelt `noduplicates` up to LLVM 12.
        NoDeduplicate = 4 "nodeduplicate",
        SameSize = 5 "samesize",
    }
}

coded_enum! {
    Linkage {
        External = 0 "external", Appending = 2 "appending", Internal = 3 "internal",
        ExternWeak = 7 "extern_weak", Common = 8 "common", Private = 9 "private",
        AvailableExternally = 12 "available_externally", Weak = 16 "weak", WeakOdr = 17 "weak_odr",
        LinkOnce = 18 "linkonce", LinkOnceOdr = 19 "linkonce_odr",
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

coded_enum! {
    Visibility { Default = 0 "", Hidden = 1 "hidden", Protected = 2 "protected", }
}

coded_enum! {
    DllStorage { Default = 0 "", Import = 1 "dllimport", Export = 2 "dllexport", }
}

coded_enum! {
    ThreadLocal {
        No = 0 "",
        GeneralDynamic = 1 "thread_local",
        LocalDynamic = 2 "thread_local(localdynamic)",
        InitialExec = 3 "thread_local(initialexec)",
        LocalExec = 4 "thread_local(localexec)",
    }
}

coded_enum! {
    UnnamedAddr { No = 0 "", Global = 1 "unnamed_addr", Local = 2 "local_unnamed_addr", }
}

coded_enum! {
    CodeModel { Tiny = 1 "tiny", Small = 2 "small", Kernel = 3 "kernel", Medium = 4 "medium", Large = 5 "large", }
}
