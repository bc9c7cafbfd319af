//! Types, and what can be asked of them.

mod declarations;
mod display;
mod ids;
mod kinds;
mod make;
mod nesting;
mod table;
mod token;

use std::hash::{Hash, Hasher};

pub use ids::TypeId;
pub(crate) use make::check_address_space;
pub(crate) use table::{Form, Kept, Scalar, TypeTable};

use crate::Module;
use crate::error::{Result, fail};
use crate::sys::{self, LLVMTypeRef};

/// A type of one [`Module`].
///
/// A pointer type remembers the pointee that it was declared with, in both pointer modes, and
/// prints with it. Equality and hashing ignore pointees at every depth, so they cannot observe
/// the mode.
///
/// ```
/// let module = llvm_compat::Module::new("types");
/// let floats = module.f32().pointer();
/// assert_eq!(floats.pointee(), Some(module.f32()));
/// assert_eq!(floats, module.ptr());
/// assert_eq!(floats.array(4)?.to_string(), "[4 x float*]");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("IntType", "StructType", "FunctionType", "BasicTypeEnum", "AnyTypeEnum"))]
#[doc(alias("FloatType", "PointerType", "ArrayType", "VectorType", "ScalableVectorType"))]
#[doc(alias("VoidType", "BasicMetadataTypeEnum", "print_to_string"))]
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Type<'m> {
    data: &'m table::TypeData,
}

/// The sorts of [`Type`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// assert_eq!(module.f16().kind(), TypeKind::Float);
/// assert_eq!(module.f16().vector(2)?.kind(), TypeKind::Vector);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// No value.
    Void,
    /// An integer of any width.
    Int,
    /// A floating-point number of any format.
    Float,
    /// A pointer.
    Pointer,
    /// An array.
    Array,
    /// A vector, fixed or scalable.
    Vector,
    /// A struct, named or not.
    Struct,
    /// The signature of a function.
    Function,
    /// A [token](Type::is_token), or a type that only parsed IR has.
    Other,
}

impl<'m> Type<'m> {
    /// The module that the type belongs to.
    #[doc(alias = "get_context")]
    #[inline]
    pub fn module(self) -> &'m Module {
        self.data.module
    }

    /// What sort of type it is.
    #[doc(alias("is_array_type", "is_float_type", "is_function_type"))]
    #[doc(alias("is_int_type", "is_pointer_type", "is_struct_type"))]
    #[doc(alias("is_vector_type", "is_void_type", "is_array_value"))]
    #[doc(alias("is_int_value", "is_float_value", "is_pointer_value"))]
    #[doc(alias("is_struct_value", "is_vector_value"))]
    pub fn kind(self) -> TypeKind {
        match self.form() {
            Form::Void => TypeKind::Void,
            Form::Int(_) => TypeKind::Int,
            Form::Float(_) => TypeKind::Float,
            Form::Pointer { .. } => TypeKind::Pointer,
            Form::Array { .. } => TypeKind::Array,
            Form::Vector { .. } => TypeKind::Vector,
            Form::Struct { .. } | Form::NamedStruct => TypeKind::Struct,
            Form::Function { .. } => TypeKind::Function,
            Form::Other => TypeKind::Other,
        }
    }

    /// The width of an integer or floating-point type.
    #[doc(alias = "get_bit_width")]
    pub fn bits(self) -> Option<u32> {
        Some(match *self.form() {
            Form::Int(bits) => bits,
            Form::Float(sys::LC_TYPE_HALF | sys::LC_TYPE_BFLOAT) => 16,
            Form::Float(sys::LC_TYPE_FLOAT) => 32,
            Form::Float(sys::LC_TYPE_DOUBLE) => 64,
            Form::Float(sys::LC_TYPE_X86_FP80) => 80,
            Form::Float(_) => 128,
            _ => return None,
        })
    }

    /// The pointee that a pointer type was declared with through this API. Pointers in parsed or
    /// optimised IR have none, in either mode.
    #[doc(alias = "get_element_type")]
    #[inline]
    pub fn pointee(self) -> Option<Type<'m>> {
        match self.form() {
            Form::Pointer { pointee, .. } => *pointee,
            _ => None,
        }
    }

    /// The address space of a pointer or of a vector of pointers.
    #[doc(alias = "get_address_space")]
    #[inline]
    pub fn address_space(self) -> Option<u32> {
        match self.lane().form() {
            Form::Pointer { space, .. } => Some(*space),
            _ => None,
        }
    }

    /// The element type of an array or vector.
    #[doc(alias = "get_element_type")]
    #[inline]
    pub fn element(self) -> Option<Type<'m>> {
        match self.form() {
            Form::Array { element, .. } | Form::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }

    /// The number of elements of an array or vector; for a scalable vector, the least number.
    #[doc(alias("len", "is_empty", "get_size"))]
    pub fn element_count(self) -> Option<u64> {
        match *self.form() {
            Form::Array { len, .. } => Some(len),
            Form::Vector { len, .. } => Some(len.into()),
            _ => None,
        }
    }

    /// Whether it is a vector whose length is a multiple that only the CPU knows.
    #[doc(alias("is_scalable_vector_type", "is_scalable_vector_value"))]
    pub fn is_scalable(self) -> bool {
        matches!(self.form(), Form::Vector { scalable: true, .. })
    }

    /// The fields of a struct. A named struct has none until they are set.
    #[doc(alias("get_field_types", "get_field_types_iter"))]
    #[doc(alias = "get_field_type_at_index")]
    #[doc(alias("get_field_type_at_index_unchecked", "count_fields"))]
    #[doc(alias = "is_opaque")]
    #[inline]
    pub fn fields(self) -> Option<&'m [Type<'m>]> {
        match self.form() {
            Form::Struct { fields, .. } => Some(fields),
            Form::NamedStruct => self.declared_fields().or_else(|| self.load_fields()),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn declared_fields(self) -> Option<&'m [Type<'m>]> {
        self.data.body.get().map(|fields| &**fields)
    }

    fn load_fields(self) -> Option<&'m [Type<'m>]> {
        if !self.has_llvm_body() {
            return None;
        }
        let fields = self.module().read_fields(self.raw());
        Some(self.data.body.get_or_init(|| fields.iter().map(|field| field.keep()).collect()))
    }

    /// For a named struct.
    pub(crate) fn has_llvm_body(self) -> bool {
        // SAFETY: the type is a live struct.
        unsafe { sys::LLVMIsOpaqueStruct(self.raw()) == 0 }
    }

    /// Whether it is a struct with no padding between its fields.
    pub fn is_packed(self) -> bool {
        // SAFETY: the type is a live struct.
        self.kind() == TypeKind::Struct && unsafe { sys::LLVMIsPackedStruct(self.raw()) != 0 }
    }

    /// The name of a named struct.
    #[doc(alias = "get_name")]
    pub fn name(self) -> Option<String> {
        // SAFETY: the type is a live named struct.
        matches!(self.form(), Form::NamedStruct)
            .then(|| unsafe { sys::borrowed_string(sys::LLVMGetStructName(self.raw())) })
    }

    /// The result type of a function type.
    #[doc(alias = "get_return_type")]
    pub fn result(self) -> Option<Type<'m>> {
        self.signature().map(|(result, ..)| result)
    }

    /// The parameter types of a function type.
    #[doc(alias("get_param_types", "count_param_types"))]
    pub fn params(self) -> Option<&'m [Type<'m>]> {
        self.signature().map(|(_, params, _)| params)
    }

    /// Whether it is a function type that takes further arguments.
    #[doc(alias = "is_var_arg")]
    pub fn is_variadic(self) -> bool {
        self.signature().is_some_and(|(.., variadic)| variadic)
    }

    #[inline]
    pub(crate) fn signature(self) -> Option<(Type<'m>, &'m [Type<'m>], bool)> {
        match self.form() {
            Form::Function { result, params, variadic } => Some((*result, params, *variadic)),
            _ => None,
        }
    }

    /// Whether values of the type can be kept in memory.
    #[inline]
    pub fn is_sized(self) -> bool {
        self.data.known_sized.get() || self.find_if_sized()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_sized(self, operation: &str) -> Result<()> {
        if !self.is_sized() {
            fail!(
                TypeMismatch.found(self),
                "{operation} needs a type with a size, and `{self}` has none"
            );
        }
        Ok(())
    }

    /// The alignment that a load or store of this sized type gets.
    #[inline]
    pub(crate) fn access_align(self) -> u32 {
        if self.data.align.get() == 0 {
            // SAFETY: the type is live and sized.
            let align =
                unsafe { sys::target::LLVMABIAlignmentOfType(self.module().layout(), self.raw()) };
            self.data.align.set(align);
        }
        self.data.align.get()
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMTypeRef {
        self.data.raw
    }

    #[inline]
    pub(crate) fn form(self) -> &'m Form<'m> {
        &self.data.form
    }

    #[inline]
    pub(crate) fn scalar(self) -> Scalar {
        self.data.scalar
    }

    /// This type with no pointees.
    #[inline]
    pub(crate) fn shape(self) -> Type<'m> {
        // SAFETY: the shape is in the same table.
        Type { data: unsafe { &*self.data.shape } }
    }

    /// Whether the declared pointees are the same too.
    #[inline]
    pub(crate) fn is_identical(self, other: Type<'_>) -> bool {
        std::ptr::eq(self.data, other.data)
    }

    /// Tells types apart as [`is_identical`](Self::is_identical) does.
    pub(crate) fn identity(self) -> usize {
        std::ptr::from_ref(self.data).addr()
    }

    /// Compares addresses only, for speed: `pinned` comes from [`Module::pinned`].
    #[inline]
    pub(crate) fn is_of(self, pinned: &Module) -> bool {
        std::ptr::eq(self.data.module, pinned)
    }

    #[inline]
    pub(crate) fn is_void(self) -> bool {
        matches!(self.form(), Form::Void)
    }

    /// Whether an instruction, a parameter or a field can have this type.
    #[inline]
    pub(crate) fn is_value_type(self) -> bool {
        match self.form() {
            Form::Void | Form::Function { .. } => false,
            Form::Other => self.is_sized(),
            _ => true,
        }
    }

    #[inline]
    pub(crate) fn is_int(self, bits: u32) -> bool {
        matches!(*self.form(), Form::Int(width) if width == bits)
    }

    /// The element of a vector, or else the type itself.
    #[inline]
    pub(crate) fn lane(self) -> Type<'m> {
        match self.form() {
            Form::Vector { element, .. } => *element,
            _ => self,
        }
    }

    /// The length of a vector, and whether it is scalable.
    #[inline]
    pub(crate) fn lanes(self) -> Option<(u32, bool)> {
        match *self.form() {
            Form::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    /// A vector of this scalar type with such lanes, or with none the type itself.
    #[inline]
    pub(crate) fn with_lanes(self, lanes: Option<(u32, bool)>) -> Type<'m> {
        match lanes {
            Some((len, scalable)) => {
                self.module().make_type(Form::Vector { element: self, len, scalable })
            }
            None => self,
        }
    }

    /// The type at an index of a struct or array.
    pub(crate) fn member(self, index: u64) -> Option<Type<'m>> {
        match *self.form() {
            Form::Array { element, len } => (index < len).then_some(element),
            _ => self.fields()?.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// How many members a struct has, or elements an array or vector.
    pub(crate) fn member_count(self) -> Option<u64> {
        self.element_count().or_else(|| Some(self.fields()?.len() as u64))
    }
}

impl PartialEq for Type<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.data.shape == other.data.shape
    }
}

impl Eq for Type<'_> {}

impl Hash for Type<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.data.shape.hash(state);
    }
}
