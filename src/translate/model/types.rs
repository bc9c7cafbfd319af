//! Interned types. A pointer's pointee is optional, so one table holds typed and opaque IR.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use super::{Arena, IdTable, hash_of, id_type};

id_type!(
    /// A type. Each has larger id than its parts, except for the fields of an identified struct.
    TypeId
);

/// Cloning is cheap, which is the way to look at a type while interning others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Label,
    Metadata,
    Token,
    X86Mmx,
    X86Amx,
    Float(FloatKind),
    Int(u32),
    /// `bN`, which LLVM 23 brought.
    Byte(u32),
    Pointer {
        pointee: Option<TypeId>,
        address_space: u32,
    },
    Array {
        element: TypeId,
        len: u64,
    },
    Vector {
        element: TypeId,
        len: u32,
        scalable: bool,
    },
    Struct(StructType),
    Function(FunctionType),
    Target(Arc<TargetType>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::BFloat => "bfloat",
            Self::Float => "float",
            Self::Double => "double",
            Self::X86Fp80 => "x86_fp80",
            Self::Fp128 => "fp128",
            Self::PpcFp128 => "ppc_fp128",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StructType {
    /// `None` for a literal struct. An identified struct is never merged with another; its name
    /// is empty if it is only numbered.
    pub name: Option<Arc<[u8]>>,
    pub fields: Arc<[TypeId]>,
    pub packed: bool,
    /// Has no body.
    pub opaque: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionType {
    pub result: TypeId,
    pub params: Arc<[TypeId]>,
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TargetType {
    pub name: Vec<u8>,
    pub types: Vec<TypeId>,
    pub ints: Vec<u32>,
}

macro_rules! common_types {
    ($($index:literal $name:ident = $ty:expr,)+) => {
        impl TypeId {
            $(pub const $name: Self = Self::new($index);)+
        }

        impl Default for Types {
            fn default() -> Self {
                let mut types = Self { types: Arena::default(), table: IdTable::default() };
                $(types.intern($ty);)+
                types
            }
        }
    };
}

common_types! {
    0 VOID = Type::Void,
    1 LABEL = Type::Label,
    2 METADATA = Type::Metadata,
    3 TOKEN = Type::Token,
    4 I1 = Type::Int(1),
    5 I8 = Type::Int(8),
    6 I16 = Type::Int(16),
    7 I32 = Type::Int(32),
    8 I64 = Type::Int(64),
    9 FLOAT = Type::Float(FloatKind::Float),
    10 DOUBLE = Type::Float(FloatKind::Double),
    11 PTR = Type::Pointer { pointee: None, address_space: 0 },
}

impl Type {
    /// The types that this one is made of, a pointer's pointee included.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, rest): (_, &[TypeId]) = match self {
            Self::Pointer { pointee, .. } => (*pointee, &[]),
            Self::Array { element, .. } | Self::Vector { element, .. } => (Some(*element), &[]),
            Self::Struct(ty) => (None, &ty.fields),
            Self::Function(ty) => (Some(ty.result), &ty.params),
            Self::Target(ty) => (None, &ty.types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    /// The same type made of other parts.
    pub fn map_parts(&self, mut map: impl FnMut(TypeId) -> TypeId) -> Self {
        let mut ty = self.clone();
        match &mut ty {
            Self::Pointer { pointee: Some(part), .. }
            | Self::Array { element: part, .. }
            | Self::Vector { element: part, .. } => *part = map(*part),
            Self::Struct(ty) => ty.fields = ty.fields.iter().map(|&part| map(part)).collect(),
            Self::Function(ty) => {
                ty.result = map(ty.result);
                ty.params = ty.params.iter().map(|&part| map(part)).collect();
            }
            Self::Target(ty) => Arc::make_mut(ty).types.iter_mut().for_each(|t| *t = map(*t)),
            _ => {}
        }
        ty
    }

    pub fn is_identified_struct(&self) -> bool {
        matches!(self, Self::Struct(StructType { name: Some(_), .. }))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Types {
    types: Arena<TypeId, Type>,
    table: IdTable<TypeId>,
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

/// Making types.
impl Types {
    /// An identified struct is new each time.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if ty.is_identified_struct() {
            return self.types.push(ty);
        }
        let hash = hash_of(&ty);
        self.table.find(hash, |id| self.types[id] == ty).unwrap_or_else(|| {
            let id = self.types.push(ty);
            self.table.insert(hash, id);
            id
        })
    }

    pub fn int(&mut self, bits: u32) -> TypeId {
        self.intern(Type::Int(bits))
    }

    pub fn opaque_pointer(&mut self, address_space: u32) -> TypeId {
        self.intern(Type::Pointer { pointee: None, address_space })
    }

    pub fn pointer_to(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.intern(Type::Pointer { pointee: Some(pointee), address_space })
    }

    pub fn array(&mut self, element: TypeId, len: u64) -> TypeId {
        self.intern(Type::Array { element, len })
    }

    pub fn vector(&mut self, element: TypeId, len: u32) -> TypeId {
        self.intern(Type::Vector { element, len, scalable: false })
    }

    pub fn literal_struct(&mut self, fields: &[TypeId], packed: bool) -> TypeId {
        self.intern(Type::Struct(StructType {
            name: None,
            fields: fields.into(),
            packed,
            opaque: false,
        }))
    }

    pub fn function(&mut self, result: TypeId, params: &[TypeId], variadic: bool) -> TypeId {
        self.intern(Type::Function(FunctionType { result, params: params.into(), variadic }))
    }

    /// A new identified struct with no body. Keeping names apart is the caller's business.
    pub fn identified_struct(&mut self, name: &[u8]) -> TypeId {
        let name = Some(name.into());
        self.intern(Type::Struct(StructType {
            name,
            fields: Arc::default(),
            packed: false,
            opaque: true,
        }))
    }

    /// Sets or replaces the body of an identified struct.
    pub fn set_body(&mut self, id: TypeId, fields: &[TypeId], packed: bool) {
        if let Type::Struct(ty @ StructType { name: Some(_), .. }) = &mut self.types[id] {
            (ty.fields, ty.packed, ty.opaque) = (fields.into(), packed, false);
        }
    }

    /// Renames an identified struct.
    pub fn set_name(&mut self, id: TypeId, new_name: &[u8]) {
        if let Type::Struct(StructType { name: Some(name), .. }) = &mut self.types[id] {
            *name = new_name.into();
        }
    }

    /// `scalar` if `shape` is not a vector, else a vector of it with as many lanes.
    #[inline]
    pub fn with_scalar(&mut self, shape: TypeId, scalar: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { len, scalable, .. } => {
                self.intern(Type::Vector { element: scalar, len, scalable })
            }
            _ => scalar,
        }
    }
}

/// Asking about types.
impl Types {
    pub fn len(&self) -> usize {
        self.types.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        self.types.ids()
    }

    /// A vector's element, or else the type itself.
    #[inline]
    pub fn scalar(&self, id: TypeId) -> TypeId {
        match self[id] {
            Type::Vector { element, .. } => element,
            _ => id,
        }
    }

    /// The length of a vector; the least length if it is scalable.
    #[inline]
    pub fn lanes(&self, id: TypeId) -> Option<u32> {
        match self[id] {
            Type::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    /// The lanes of a vector and whether they scale.
    #[inline]
    pub fn shape(&self, id: TypeId) -> Option<(u32, bool)> {
        match self[id] {
            Type::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    #[inline]
    pub fn int_bits(&self, id: TypeId) -> Option<u32> {
        match self[id] {
            Type::Int(bits) => Some(bits),
            _ => None,
        }
    }

    #[inline]
    pub fn float_kind(&self, id: TypeId) -> Option<FloatKind> {
        match self[id] {
            Type::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The width of an integer, byte or floating-point type.
    pub fn scalar_bits(&self, id: TypeId) -> Option<u32> {
        match self[id] {
            Type::Int(bits) | Type::Byte(bits) => Some(bits),
            Type::Float(kind) => Some(kind.bits()),
            _ => None,
        }
    }

    #[inline]
    pub fn is_pointer(&self, id: TypeId) -> bool {
        matches!(self[id], Type::Pointer { .. })
    }

    pub fn is_aggregate(&self, id: TypeId) -> bool {
        matches!(self[id], Type::Struct(_) | Type::Array { .. })
    }

    #[inline]
    pub fn pointee(&self, id: TypeId) -> Option<TypeId> {
        match self[id] {
            Type::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// The address space of a pointer or of a vector of pointers.
    #[inline]
    pub fn address_space(&self, id: TypeId) -> Option<u32> {
        match self[self.scalar(id)] {
            Type::Pointer { address_space, .. } => Some(address_space),
            _ => None,
        }
    }

    #[inline]
    pub fn as_function(&self, id: TypeId) -> Option<&FunctionType> {
        match &self[id] {
            Type::Function(ty) => Some(ty),
            _ => None,
        }
    }

    #[inline]
    pub fn as_struct(&self, id: TypeId) -> Option<&StructType> {
        match &self[id] {
            Type::Struct(ty) => Some(ty),
            _ => None,
        }
    }

    /// The number of fields or elements of a struct, array or vector.
    pub fn member_count(&self, id: TypeId) -> Option<u64> {
        match &self[id] {
            Type::Struct(ty) => Some(ty.fields.len() as u64),
            Type::Array { len, .. } => Some(*len),
            Type::Vector { len, .. } => Some((*len).into()),
            _ => None,
        }
    }

    /// A struct's field, or the element of an array or vector whatever the index.
    #[inline]
    pub fn member(&self, id: TypeId, index: u64) -> Option<TypeId> {
        match &self[id] {
            Type::Struct(ty) => ty.fields.get(usize::try_from(index).ok()?).copied(),
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }

    /// The type at the indices of an `extractvalue` or `insertvalue`.
    pub fn member_at(&self, id: TypeId, path: &[u32]) -> Option<TypeId> {
        path.iter().try_fold(id, |ty, &index| self.member(ty, index.into()))
    }

    /// The type as a message shows it: names are not escaped, and a large type is cut short.
    pub fn display(&self, id: TypeId) -> impl fmt::Display {
        const LONGEST: usize = 200;
        let mut text = String::new();
        self.spell(id, &mut text, LONGEST);
        text
    }

    fn spell(&self, id: TypeId, text: &mut String, longest: usize) {
        if text.len() > longest {
            return text.push('…');
        }
        let mut list = |open: &str, parts: &[TypeId], close: &str| {
            text.push_str(open);
            for (position, &part) in parts.iter().enumerate() {
                text.push_str(if position == 0 { "" } else { ", " });
                self.spell(part, text, longest.saturating_sub(1));
                if text.len() > longest {
                    break;
                }
            }
            text.push_str(close);
        };
        let mut word = |word: &str| list(word, &[], "");
        let space =
            |space: u32| if space == 0 { String::new() } else { format!(" addrspace({space})") };
        match &self[id] {
            Type::Void => word("void"),
            Type::Label => word("label"),
            Type::Metadata => word("metadata"),
            Type::Token => word("token"),
            Type::X86Mmx => word("x86_mmx"),
            Type::X86Amx => word("x86_amx"),
            Type::Float(kind) => word(kind.name()),
            Type::Int(bits) => word(&format!("i{bits}")),
            Type::Byte(bits) => word(&format!("b{bits}")),
            Type::Pointer { pointee: None, address_space } => {
                word(&format!("ptr{}", space(*address_space)))
            }
            Type::Pointer { pointee: Some(pointee), address_space } => {
                list("", &[*pointee], &format!("{}*", space(*address_space)))
            }
            Type::Array { element, len } => list(&format!("[{len} x "), &[*element], "]"),
            Type::Vector { element, len, scalable } => {
                let scale = if *scalable { "vscale x " } else { "" };
                list(&format!("<{scale}{len} x "), &[*element], ">");
            }
            Type::Struct(StructType { name: Some(name), .. }) if name.is_empty() => {
                word(&format!("%{}", id.index()))
            }
            Type::Struct(StructType { name: Some(name), .. }) => {
                word(&format!("%{}", String::from_utf8_lossy(name)))
            }
            Type::Struct(ty) if ty.packed => list("<{ ", &ty.fields, " }>"),
            Type::Struct(ty) => list("{ ", &ty.fields, " }"),
            Type::Function(ty) => {
                list("", &[ty.result], " ");
                let dots = if ty.params.is_empty() { "...)" } else { ", ...)" };
                list("(", &ty.params, if ty.variadic { dots } else { ")" });
            }
            Type::Target(ty) => word(&format!("target(\"{}\")", String::from_utf8_lossy(&ty.name))),
        }
    }
}
