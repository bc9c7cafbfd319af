//! The types of one module. Each stands for an LLVM type and adds the declared pointees, so in
//! opaque mode several stand for the same one.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::ptr::NonNull;

use super::Type;
use super::ids::TypeIds;
use crate::Module;
use crate::sys::{self, LLVMTypeRef};

/// A type as the table keeps it. The lifetime is really that of the table.
pub(crate) type Kept = Type<'static>;

pub(crate) struct TypeData {
    pub raw: LLVMTypeRef,
    pub module: &'static Module,
    pub form: Form<'static>,
    /// What this type, or each lane of it, is.
    pub scalar: Scalar,
    /// The type that stands for all that differ from this one only in pointees.
    pub shape: *const TypeData,
    /// The pointer to this type in address space 0.
    pub pointer: Cell<Option<Kept>>,
    /// Under the current data layout; 0 until it is asked for.
    pub align: Cell<u32>,
    /// Under the current data layout, once it is known not to be too large.
    pub size: Cell<Option<u64>>,
    pub known_sized: Cell<bool>,
    /// For a named struct.
    pub body: OnceCell<Box<[Kept]>>,
}

#[derive(Clone)]
pub(crate) enum Form<'m> {
    Void,
    Int(u32),
    /// With the adaptor's code for it.
    Float(u32),
    Pointer {
        pointee: Option<Type<'m>>,
        space: u32,
    },
    Array {
        element: Type<'m>,
        len: u64,
    },
    Vector {
        element: Type<'m>,
        len: u32,
        scalable: bool,
    },
    Struct {
        fields: Box<[Type<'m>]>,
        packed: bool,
    },
    NamedStruct,
    Function {
        result: Type<'m>,
        params: Box<[Type<'m>]>,
        variadic: bool,
    },
    /// Tokens, and what only parsed IR has: labels, metadata, and types of one target.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Int,
    Float,
    Pointer,
    None,
}

impl<'m> Form<'m> {
    /// The types that this one is written in terms of.
    pub(crate) fn parts(&self) -> Vec<Type<'m>> {
        match self {
            Self::Pointer { pointee, .. } => pointee.iter().copied().collect(),
            Self::Array { element, .. } | Self::Vector { element, .. } => vec![*element],
            Self::Struct { fields, .. } => fields.to_vec(),
            Self::Function { result, params, .. } => [&[*result], &**params].concat(),
            _ => Vec::new(),
        }
    }

    /// The same form with other [parts](Self::parts).
    pub(crate) fn with_parts<'n>(&self, new: impl Fn(Type<'m>) -> Type<'n>) -> Form<'n> {
        let all = |types: &[Type<'m>]| types.iter().map(|&ty| new(ty)).collect();
        match *self {
            Self::Void => Form::Void,
            Self::Int(bits) => Form::Int(bits),
            Self::Float(code) => Form::Float(code),
            Self::Pointer { pointee, space } => Form::Pointer { pointee: pointee.map(&new), space },
            Self::Array { element, len } => Form::Array { element: new(element), len },
            Self::Vector { element, len, scalable } => {
                Form::Vector { element: new(element), len, scalable }
            }
            Self::Struct { ref fields, packed } => Form::Struct { fields: all(fields), packed },
            Self::NamedStruct => Form::NamedStruct,
            Self::Function { result, ref params, variadic } => {
                Form::Function { result: new(result), params: all(params), variadic }
            }
            Self::Other => Form::Other,
        }
    }

    fn without_pointees(&self) -> Self {
        match *self {
            Self::Pointer { space, .. } => Self::Pointer { pointee: None, space },
            _ => self.with_parts(Type::shape),
        }
    }

    fn scalar(&self) -> Scalar {
        match self {
            Self::Int(_) => Scalar::Int,
            Self::Float(_) => Scalar::Float,
            Self::Pointer { .. } => Scalar::Pointer,
            Self::Vector { element, .. } => element.data.scalar,
            _ => Scalar::None,
        }
    }
}

/// The types that are asked for most, which are found without a search.
#[derive(Clone, Copy)]
pub(super) enum Common {
    Void,
    I1,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    Ptr,
}

#[derive(Default)]
pub(crate) struct TypeTable {
    /// Owns the types, each under its LLVM type and its parts.
    all: RefCell<HashMap<Key, NonNull<TypeData>>>,
    undeclared: RefCell<HashMap<LLVMTypeRef, Kept>>,
    declared_structs: RefCell<Vec<Kept>>,
    renamed_structs: RefCell<HashMap<String, Vec<Kept>>>,
    pub(super) ids: RefCell<TypeIds>,
    common: [Cell<Option<Kept>>; Common::Ptr as usize + 1],
}

type Key = (LLVMTypeRef, Vec<*const TypeData>);

impl Drop for TypeTable {
    fn drop(&mut self) {
        for (_, data) in self.all.take() {
            // SAFETY: each came from a box, and handles do not outlive the module.
            drop(unsafe { Box::from_raw(data.as_ptr()) });
        }
    }
}

impl Type<'_> {
    /// For storing in the state of this type's own module, and nowhere else.
    #[inline]
    pub(crate) fn keep(self) -> Kept {
        // SAFETY: the data lives as long as the module's state, from which it is only handed out
        // again under a borrow of the module.
        unsafe { std::mem::transmute::<Type<'_>, Kept>(self) }
    }
}

/// The types that the form of a live LLVM type has as its parts.
fn raw_parts(raw: LLVMTypeRef) -> Vec<LLVMTypeRef> {
    // SAFETY: the type is live, and the list has room for all that it contains.
    unsafe {
        match sys::lc_type_class(raw) {
            sys::LC_TYPE_POINTER | sys::LC_TYPE_OTHER => Vec::new(),
            sys::LC_TYPE_STRUCT if sys::LLVMIsLiteralStruct(raw) == 0 => Vec::new(),
            _ => {
                let mut parts = vec![raw; sys::LLVMGetNumContainedTypes(raw) as usize];
                sys::LLVMGetSubtypes(raw, parts.as_mut_ptr());
                parts
            }
        }
    }
}

impl Module {
    #[inline]
    pub(super) fn common_type<'m>(&'m self, which: Common, make: fn() -> Form<'m>) -> Type<'m> {
        let slot = &self.state().types.common[which as usize];
        slot.get().unwrap_or_else(|| {
            let ty = self.make_type(make());
            slot.set(Some(ty.keep()));
            ty
        })
    }

    /// The type of a valid form whose parts belong to this module.
    pub(crate) fn make_type<'m>(&'m self, form: Form<'m>) -> Type<'m> {
        let context = self.context();
        let raws = |types: &[Type<'m>]| types.iter().map(|ty| ty.raw()).collect::<Vec<_>>();
        // SAFETY: the context and the parts are live, and the form is one that LLVM allows.
        let raw = unsafe {
            match &form {
                Form::Void => sys::LLVMVoidTypeInContext(context),
                Form::Int(bits) => sys::LLVMIntTypeInContext(context, *bits),
                Form::Float(sys::LC_TYPE_HALF) => sys::LLVMHalfTypeInContext(context),
                Form::Float(sys::LC_TYPE_BFLOAT) => sys::LLVMBFloatTypeInContext(context),
                Form::Float(sys::LC_TYPE_FLOAT) => sys::LLVMFloatTypeInContext(context),
                Form::Float(sys::LC_TYPE_DOUBLE) => sys::LLVMDoubleTypeInContext(context),
                Form::Float(sys::LC_TYPE_X86_FP80) => sys::LLVMX86FP80TypeInContext(context),
                Form::Float(sys::LC_TYPE_FP128) => sys::LLVMFP128TypeInContext(context),
                Form::Float(_) => sys::LLVMPPCFP128TypeInContext(context),
                Form::Pointer { pointee, space } => {
                    sys::LLVMPointerType(pointee.unwrap_or_else(|| self.i8()).raw(), *space)
                }
                Form::Array { element, len } => sys::lc_array_type(element.raw(), *len),
                Form::Vector { element, len, scalable: false } => {
                    sys::LLVMVectorType(element.raw(), *len)
                }
                Form::Vector { element, len, scalable: true } => {
                    sys::LLVMScalableVectorType(element.raw(), *len)
                }
                Form::Struct { fields, packed } => sys::LLVMStructTypeInContext(
                    context,
                    raws(fields).as_mut_ptr(),
                    fields.len() as u32,
                    (*packed).into(),
                ),
                Form::Function { result, params, variadic } => sys::LLVMFunctionType(
                    result.raw(),
                    raws(params).as_mut_ptr(),
                    params.len() as u32,
                    (*variadic).into(),
                ),
                Form::NamedStruct | Form::Other => unreachable!("these have no form to build from"),
            }
        };
        self.intern_type(raw, form)
    }

    fn intern_type<'m>(&'m self, raw: LLVMTypeRef, form: Form<'m>) -> Type<'m> {
        let table = &self.state().types;
        let parts = form.parts();
        let key = (raw, parts.iter().map(|part| std::ptr::from_ref(part.data)).collect());
        if let Some(known) = table.all.borrow().get(&key) {
            // SAFETY: the table keeps the data until the module is dropped.
            return Type { data: unsafe { known.as_ref() } };
        }
        self.add_stack_need(sys::stack::STACK_FOR_NODE);
        let is_own_shape = match form {
            // SAFETY: the type is live.
            Form::Pointer { pointee: None, space } => unsafe {
                raw == sys::LLVMPointerType(self.i8().raw(), space)
            },
            Form::Pointer { .. } => false,
            _ => parts.iter().all(|part| part.is_identical(part.shape())),
        };
        let shape = (!is_own_shape).then(|| self.make_type(form.without_pointees()));
        // SAFETY: the lifetimes are widened only inside the table, as in `Type::keep`, and
        // nothing else refers to the new data while its shape is set.
        unsafe {
            let data = Box::into_raw(Box::new(TypeData {
                raw,
                module: &*std::ptr::from_ref(self.pinned()),
                scalar: form.scalar(),
                form: std::mem::transmute::<Form<'m>, Form<'static>>(form),
                shape: std::ptr::null(),
                pointer: Cell::new(None),
                align: Cell::new(0),
                size: Cell::new(None),
                known_sized: Cell::new(false),
                body: OnceCell::new(),
            }));
            (*data).shape = shape.map_or(data.cast_const(), |shape| shape.data);
            table.all.borrow_mut().insert(key, NonNull::new_unchecked(data));
            Type { data: &*data }
        }
    }

    /// The type that stands for a live LLVM type of this module, with no declared pointees.
    pub(crate) fn undeclared_type(&self, raw: LLVMTypeRef) -> Type<'_> {
        let table = &self.state().types;
        if let Some(&known) = table.undeclared.borrow().get(&raw) {
            return known;
        }
        // The innermost parts come first, so that reading a form never recurses.
        let mut pending = vec![raw];
        while let Some(&next) = pending.last() {
            let count = pending.len();
            let is_new = |part: &LLVMTypeRef| !table.undeclared.borrow().contains_key(part);
            if is_new(&next) {
                pending.extend(raw_parts(next).into_iter().filter(is_new));
            }
            if pending.len() == count {
                let ty = self.intern_type(next, self.read_form(next));
                table.undeclared.borrow_mut().insert(next, ty.keep());
                pending.pop();
            }
        }
        self.undeclared_type(raw)
    }

    fn read_form(&self, raw: LLVMTypeRef) -> Form<'_> {
        // SAFETY: the type is live, and each query follows from its class.
        unsafe {
            let element = || self.undeclared_type(sys::LLVMGetElementType(raw));
            match sys::lc_type_class(raw) {
                sys::LC_TYPE_VOID => Form::Void,
                sys::LC_TYPE_INT => Form::Int(sys::LLVMGetIntTypeWidth(raw)),
                class @ sys::LC_TYPE_HALF..=sys::LC_TYPE_PPC_FP128 => Form::Float(class),
                sys::LC_TYPE_POINTER => {
                    Form::Pointer { pointee: None, space: sys::LLVMGetPointerAddressSpace(raw) }
                }
                sys::LC_TYPE_ARRAY => {
                    Form::Array { element: element(), len: sys::lc_array_len(raw) }
                }
                class @ (sys::LC_TYPE_VECTOR | sys::LC_TYPE_SCALABLE_VECTOR) => Form::Vector {
                    element: element(),
                    len: sys::LLVMGetVectorSize(raw),
                    scalable: class == sys::LC_TYPE_SCALABLE_VECTOR,
                },
                sys::LC_TYPE_STRUCT if sys::LLVMIsLiteralStruct(raw) == 0 => Form::NamedStruct,
                sys::LC_TYPE_STRUCT => Form::Struct {
                    fields: self.read_fields(raw),
                    packed: sys::LLVMIsPackedStruct(raw) != 0,
                },
                sys::LC_TYPE_FUNCTION => {
                    let mut params = vec![raw; sys::LLVMCountParamTypes(raw) as usize];
                    sys::LLVMGetParamTypes(raw, params.as_mut_ptr());
                    Form::Function {
                        result: self.undeclared_type(sys::LLVMGetReturnType(raw)),
                        params: params
                            .into_iter()
                            .map(|param| self.undeclared_type(param))
                            .collect(),
                        variadic: sys::LLVMIsFunctionVarArg(raw) != 0,
                    }
                }
                _ => Form::Other,
            }
        }
    }

    /// The fields of a live struct type, with no declared pointees.
    pub(crate) fn read_fields(&self, raw: LLVMTypeRef) -> Box<[Type<'_>]> {
        // SAFETY: the type is a live struct, and each index is in range.
        unsafe {
            (0..sys::LLVMCountStructElementTypes(raw))
                .map(|index| self.undeclared_type(sys::LLVMStructGetTypeAtIndex(raw, index)))
                .collect()
        }
    }

    /// The named structs that were given their fields through the API, in that order.
    pub(crate) fn declared_structs(&self) -> Vec<Type<'_>> {
        self.state().types.declared_structs.borrow().clone()
    }

    /// Records the declared types of the fields that a named struct has in LLVM, unless its fields
    /// have been looked at already.
    pub(crate) fn declare_fields<'m>(&'m self, named: Type<'m>, fields: &[Type<'m>]) {
        if named.data.body.set(fields.iter().map(|field| field.keep()).collect()).is_ok() {
            self.state().types.declared_structs.borrow_mut().push(named.keep());
        }
    }

    /// A struct that linking gave a suffix to this name; `age` counts back from the latest.
    pub(crate) fn renamed_struct(&self, name: &str, age: usize) -> Option<Type<'_>> {
        self.state().types.renamed_structs.borrow().get(name)?.iter().nth_back(age).copied()
    }

    pub(crate) fn add_renamed_struct<'m>(&'m self, name: &str, renamed: Type<'m>) {
        let mut all = self.state().types.renamed_structs.borrow_mut();
        all.entry(name.into()).or_default().push(renamed.keep());
    }

    pub(crate) fn forget_measures(&self) {
        for data in self.state().types.all.borrow().values() {
            // SAFETY: the table keeps the data until the module is dropped.
            let data = unsafe { data.as_ref() };
            data.align.set(0);
            data.size.set(None);
            data.known_sized.set(false);
        }
    }
}
