//! Types with their pointees, as a front end declared them. Opaque bitcode cannot carry these,
//! so they travel beside it.

/// An index into [`Declarations::types`].
pub(crate) type DeclaredTypeId = usize;

/// The declared types of a module's functions, global variables and named structs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations {
    /// Only a named struct refers to a later entry. A named struct that the module lacks, because
    /// nothing but pointers leads to it, is created from its entry here.
    pub types: Vec<DeclaredType>,
    /// Each symbol's name with its function type or value type.
    pub symbols: Vec<(Vec<u8>, DeclaredTypeId)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(dead_code)] // Only the LLVM-backed half makes these.
pub(crate) enum DeclaredType {
    Void,
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
    /// A pointer with no pointee is `i8*` in typed IR.
    Pointer {
        pointee: Option<DeclaredTypeId>,
        address_space: u32,
    },
    Array {
        element: DeclaredTypeId,
        len: u64,
    },
    Vector {
        element: DeclaredTypeId,
        len: u32,
        scalable: bool,
    },
    Struct {
        fields: Vec<DeclaredTypeId>,
        packed: bool,
    },
    /// `fields` is `None` for a struct with no body.
    NamedStruct {
        name: Vec<u8>,
        fields: Option<Vec<DeclaredTypeId>>,
        packed: bool,
    },
    Function {
        result: DeclaredTypeId,
        params: Vec<DeclaredTypeId>,
        variadic: bool,
    },
}
