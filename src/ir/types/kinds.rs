//! Insisting on a kind of type.

use super::{Type, TypeKind};
use crate::error::{Result, fail};
use crate::ir::Value;

impl TypeKind {
    fn described(self) -> &'static str {
        match self {
            Self::Void => "`void`",
            Self::Int => "an integer",
            Self::Float => "a floating-point number",
            Self::Pointer => "a pointer",
            Self::Array => "an array",
            Self::Vector => "a vector",
            Self::Struct => "a struct",
            Self::Function => "a signature",
            Self::Other => "a type of kind `Other`",
        }
    }
}

impl Type<'_> {
    /// The same type if it is of this [kind](Self::kind), and else a `TypeMismatch`.
    /// [`Value::require_kind`] has an example.
    #[doc(alias("into_int_type", "into_float_type", "into_pointer_type", "into_array_type"))]
    #[doc(alias("into_struct_type", "into_vector_type", "into_scalable_vector_type"))]
    #[doc(alias("into_function_type", "into_void_type"))]
    #[track_caller]
    pub fn require_kind(self, kind: TypeKind) -> Result<Self> {
        if self.kind() != kind {
            fail!(TypeMismatch.found(self), "expected {}, found `{self}`", kind.described());
        }
        Ok(self)
    }
}

impl Value<'_> {
    /// The same value if its type is of this kind, and else a `TypeMismatch`.
    ///
    /// No call needs this first, since each checks its operands. It finds a mistake earlier, as
    /// where a value is kept for later.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let module = Module::new("kinds");
    /// let one = module.constant(1).require_kind(TypeKind::Int)?;
    /// let error = one.ty().require_kind(TypeKind::Pointer).unwrap_err();
    /// assert_eq!(error.message(), "expected a pointer, found `i32`");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("into_int_value", "into_float_value", "into_pointer_value", "into_array_value"))]
    #[doc(alias("into_struct_value", "into_vector_value", "into_scalable_vector_value"))]
    #[track_caller]
    pub fn require_kind(self, kind: TypeKind) -> Result<Self> {
        self.ty().require_kind(kind).map(|_| self)
    }
}
