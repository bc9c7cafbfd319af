//! Values: constants, symbols, parameters and the results of instructions.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Function, Type};
use crate::Module;
use crate::error::{Result, fail};
use crate::sys::{self, LLVMValueRef, LcOperands};

/// Anything that an instruction can take or give. It knows its [type](Self::ty).
///
/// Views such as [`Instruction`](crate::Instruction) and [`Function`] add operations. Ask for one
/// with an `as_` method, or with `try_from` to get an error in place of `None`; each view
/// dereferences and converts to `Value`.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let sum = b.add(x, x)?.named("sum");
/// assert_eq!((sum.ty(), sum.name(), sum.function()), (module.i32(), "sum".into(), Some(f)));
/// assert!(sum.as_instruction().is_some() && sum.as_symbol().is_none() && !sum.is_constant());
/// assert_eq!(Value::from(f).as_function(), Some(f));
/// assert!(Function::try_from(sum).is_err());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("IntValue", "FloatValue", "PointerValue", "BasicValueEnum", "AnyValueEnum"))]
#[doc(alias("ArrayValue", "StructValue", "VectorValue", "ScalableVectorValue"))]
#[doc(alias("AggregateValueEnum", "BasicMetadataValueEnum"))]
#[doc(alias("print_to_string", "print_to_stderr"))]
#[doc(alias("as_basic_value_enum", "as_any_value_enum", "as_aggregate_value_enum"))]
#[derive(Clone, Copy)]
#[repr(C)] // The adaptor's `LcOperand`.
pub struct Value<'m> {
    raw: LLVMValueRef,
    /// Its LLVM type is always that of `raw`.
    ty: Type<'m>,
}

impl<'m> Value<'m> {
    /// `raw` is a live value whose LLVM type is that of `ty`.
    #[inline]
    pub(crate) fn new(raw: LLVMValueRef, ty: Type<'m>) -> Self {
        Self { raw, ty }
    }

    /// The type, with the pointees that it was declared with.
    #[doc(alias = "get_type")]
    #[inline]
    pub fn ty(self) -> Type<'m> {
        self.ty
    }

    /// The module that the value belongs to.
    #[inline]
    pub fn module(self) -> &'m Module {
        self.ty.module()
    }

    /// Suggests a name for a parameter or the result of an instruction, and returns the value.
    ///
    /// Names are only hints: LLVM makes them unique, a NUL is replaced, and any other value
    /// stays as it is.
    #[doc(alias = "set_name")]
    #[inline]
    pub fn named(self, name: &str) -> Self {
        self.module().hint_name(self.raw, name);
        self
    }

    /// The name, or an empty string.
    #[doc(alias = "get_name")]
    pub fn name(self) -> String {
        sys::lossy(name_bytes(self.raw))
    }

    /// Whether it is known before the program runs. The address of a symbol is.
    #[doc(alias = "is_const")]
    #[inline]
    pub fn is_constant(self) -> bool {
        // SAFETY: the value is live.
        unsafe { sys::LLVMIsConstant(self.raw) != 0 }
    }

    /// The function of a parameter or instruction, unless that was erased.
    pub fn function(self) -> Option<Function<'m>> {
        // SAFETY: the value is live.
        let function = sys::non_null(unsafe { sys::lc_value_function(self.raw) })?;
        self.module().value_from(function).as_function()
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMValueRef {
        self.raw
    }

    /// One of the adaptor's `LC_VALUE_*`.
    #[inline]
    pub(crate) fn class(self) -> u32 {
        class_of(self.raw)
    }

    /// Whether it is an instruction that was erased, alone or with its block.
    pub(crate) fn is_erased(self) -> bool {
        // SAFETY: the value is live.
        matches!(self.class(), sys::LC_VALUE_INSTRUCTION | sys::LC_VALUE_PHI)
            && unsafe { sys::lc_value_function(self.raw) }.is_null()
    }

    /// For messages: the type and the name, as in `i32 %x`.
    pub(crate) fn describe(self) -> String {
        if self.is_erased() || self.ty.is_void() {
            return format!("an instruction of type `{}`", self.ty);
        }
        let mut name = self.print(true);
        if let Some((cut, _)) = name.char_indices().nth(60) {
            name.replace_range(cut.., "…");
        }
        format!("`{} {name}`", self.ty)
    }

    /// For a value that was not erased. LLVM numbers the module's metadata first.
    fn print(self, as_operand: bool) -> String {
        // SAFETY: the value is live and has its operands.
        let print = |text| unsafe { sys::lc_value_print(self.raw, as_operand, text) };
        sys::text(|text| self.module().walk(|| print(text)))
    }

    /// Checks that an instruction of `function` may use this value.
    #[track_caller]
    pub(crate) fn check_usable(self, module: &Module, function: LLVMValueRef) -> Result<()> {
        module.check_value(self)?;
        // SAFETY: both are live.
        if unsafe { sys::lc_value_usable(self.raw, function) } {
            return Ok(());
        }
        match self.function() {
            Some(owner) => fail!(
                InvalidHandle,
                "{} belongs to the function `{}`, not to `{}`",
                self.describe(),
                owner.name(),
                sys::lossy(name_bytes(function))
            ),
            None if self.is_erased() => fail!(InvalidHandle, "{} was erased", self.describe()),
            None => fail!(InvalidHandle, "{} cannot be used as a value", self.describe()),
        }
    }

    /// Checks that the value has a type, but for pointees. `role` names it in the message.
    #[inline]
    #[track_caller]
    pub(crate) fn check_type(self, wanted: Type<'_>, role: impl fmt::Display) -> Result<()> {
        if self.ty == wanted { Ok(()) } else { self.explain_type(wanted, &role) }
    }

    #[cold]
    #[track_caller]
    fn explain_type(self, wanted: Type<'_>, role: &dyn fmt::Display) -> Result<()> {
        fail!(
            TypeMismatch.expected(wanted).found(self.ty),
            "{role} must have the type `{wanted}`, not `{}`",
            self.ty
        )
    }
}

#[inline]
pub(crate) fn class_of(raw: LLVMValueRef) -> u32 {
    // SAFETY: callers hold only live values.
    unsafe { sys::lc_value_class(raw) }
}

pub(crate) fn name_bytes(raw: LLVMValueRef) -> Vec<u8> {
    // SAFETY: callers hold only live values.
    unsafe { sys::counted_bytes(|len| sys::LLVMGetValueName2(raw, len)) }
}

/// Lends values to the adaptor for the length of one call.
#[inline]
pub(crate) fn lend_values(values: &[Value<'_>]) -> LcOperands {
    LcOperands { data: values.as_ptr().cast(), len: values.len() }
}

impl Module {
    /// The handle of a live value of this module, with its declared type if that is on record.
    pub(crate) fn value_from(&self, raw: LLVMValueRef) -> Value<'_> {
        // SAFETY: the value is live.
        let undeclared = Value::new(raw, self.undeclared_type(unsafe { sys::LLVMTypeOf(raw) }));
        match undeclared.class() {
            sys::LC_VALUE_FUNCTION..=sys::LC_VALUE_IFUNC => *self.symbol_from(raw),
            sys::LC_VALUE_ARGUMENT => {
                let mut params = undeclared.function().into_iter().flat_map(Function::params);
                params.find(|param| param.raw == raw).unwrap_or(undeclared)
            }
            _ => undeclared,
        }
    }

    #[inline]
    pub(crate) fn hint_name(&self, raw: LLVMValueRef, name: &str) {
        if !self.state().keeps_names.get() {
            return;
        }
        // SAFETY: the value is live, and the name has no NUL.
        let set = |name: &str| unsafe { sys::lc_value_hint_name(raw, sys::lend(name)) };
        if name.bytes().any(|byte| byte == 0) { set(&name.replace('\0', "_")) } else { set(name) }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_value(&self, value: Value<'_>) -> Result<()> {
        if !value.module().is(self) {
            fail!(InvalidHandle, "{} belongs to another module", value.describe());
        }
        Ok(())
    }

    #[track_caller]
    pub(crate) fn check_constant(&self, value: Value<'_>, role: &str) -> Result<()> {
        self.check_value(value)?;
        if !value.is_constant() {
            fail!(InvalidArgument, "{role} must be a constant, and {} is not", value.describe());
        }
        Ok(())
    }
}

/// Values are equal if they are the same one, whatever pointees they are seen with.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.unconverted().raw == other.unconverted().raw
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.unconverted().raw.hash(state);
    }
}

/// The value as the host prints it: a whole instruction or definition.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_erased() {
            return f.write_str("<erased>");
        }
        f.write_str(self.print(false).trim())
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe())
    }
}

/// Makes `$view`, whose field `$field` is a `$base`, a view of a value.
macro_rules! view {
    ($view:ident, $field:tt: $base:ident, $ask:ident, $what:literal) => {
        impl<'m> std::ops::Deref for $view<'m> {
            type Target = $base<'m>;

            #[inline]
            fn deref(&self) -> &$base<'m> {
                &self.$field
            }
        }

        impl<'m> From<$view<'m>> for Value<'m> {
            #[inline]
            fn from(view: $view<'m>) -> Self {
                let value: &Value<'m> = &view;
                *value
            }
        }

        impl<'m> TryFrom<Value<'m>> for $view<'m> {
            type Error = $crate::Error;

            #[track_caller]
            fn try_from(value: Value<'m>) -> $crate::Result<Self> {
                match value.$ask() {
                    Some(view) => Ok(view),
                    None => $crate::error::fail!(
                        InvalidArgument,
                        "{} is not {}",
                        value.describe(),
                        $what
                    ),
                }
            }
        }

        impl std::fmt::Display for $view<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&Value::from(*self), f)
            }
        }
    };
}
pub(crate) use view;
