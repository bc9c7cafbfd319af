//! Making constants.
//!
//! The only constant expressions are GEPs and pointer casts, which every host has.

mod addresses;
pub(super) mod fold;
pub(super) mod read;
mod text;

use super::instructions::addressing::check_gep;
use super::types::{Form, Scalar};
use super::value::lend_values;
use super::{Type, TypeKind, Value};
use crate::error::{Result, fail};
use crate::{Module, sys};

/// A Rust number or `bool` that [`Module::constant`] takes.
///
/// ```
/// let module = llvm_compat::Module::new("example");
/// assert_eq!(module.constant(7_u16).to_string(), "i16 7");
/// assert_eq!(module.constant(0.5_f32).ty(), module.f32());
/// ```
pub trait IntoConstant: Copy + sealed::Sealed {}

/// A Rust integer or `bool` that [`Type::const_int`] takes. [`Type::const_int`] has an example.
pub trait IntoInteger: Copy + sealed::Integer {}

mod sealed {
    use crate::{Module, Type};

    pub trait Sealed {
        fn ty(module: &Module) -> Type<'_>;
        fn bits(self) -> u128;
    }

    pub trait Integer: std::fmt::Display {
        /// The low 128 bits, and whether those above them are ones.
        fn widen(self) -> (u128, bool);
    }
}

macro_rules! into_constant {
    ($($rust:ty => $ty:ident, $bits:expr;)*) => {$(
        impl IntoConstant for $rust {}

        impl sealed::Sealed for $rust {
            #[inline]
            fn ty(module: &Module) -> Type<'_> {
                module.$ty()
            }

            #[inline]
            fn bits(self) -> u128 {
                $bits(self).into()
            }
        }
    )*};
}

into_constant! {
    bool => i1, u8::from;
    u8 => i8, u128::from;
    u16 => i16, u128::from;
    u32 => i32, u128::from;
    u64 => i64, u128::from;
    u128 => i128, std::convert::identity;
    i8 => i8, i8::cast_unsigned;
    i16 => i16, i16::cast_unsigned;
    i32 => i32, i32::cast_unsigned;
    i64 => i64, i64::cast_unsigned;
    i128 => i128, i128::cast_unsigned;
    f32 => f32, f32::to_bits;
    f64 => f64, f64::to_bits;
}

macro_rules! into_integer {
    ($($rust:ty)*) => {$(
        impl IntoInteger for $rust {}

        impl sealed::Integer for $rust {
            fn widen(self) -> (u128, bool) {
                (self as u128, self < <$rust>::default())
            }
        }
    )*};
}

into_integer!(bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Constants. Those of any given type come from [`Type`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let pair = module.const_struct(&[module.constant(-1_i8), module.const_bytes("hi")])?;
/// assert_eq!(pair.to_string(), r#"{ i8, [2 x i8] } { i8 -1, [2 x i8] c"hi" }"#);
///
/// let global = module.add_global("pair", pair.ty())?;
/// let text = module.const_gep(pair.ty(), global, &[module.constant(0), module.constant(1)])?;
/// assert_eq!(text.ty().pointee(), Some(module.i8().array(2)?));
///
/// let (one, two) = (module.constant(1), module.constant(2));
/// assert!(module.const_in_bounds_gep(pair.ty(), global, &[one])?.to_string().contains("inbounds"));
/// assert_eq!(module.const_vector(&[one, two])?.to_string(), "<2 x i32> <i32 1, i32 2>");
/// assert!(module.const_packed_struct(&[one, two])?.ty().is_packed());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// The constant that matches a Rust value: `1_i64` is `i64 1`, and `true` is `i1 true`.
    ///
    /// The width of a `usize` is the target's, so it goes through `self.isize()?.const_int(n)`.
    #[inline]
    pub fn constant<T: IntoConstant>(&self, value: T) -> Value<'_> {
        let (ty, bits) = (T::ty(self), value.bits());
        if matches!(ty.form(), Form::Int(..=64)) {
            // SAFETY: the type is a live integer type that the bits fit.
            return Value::new(unsafe { sys::LLVMConstInt(ty.raw(), bits as u64, 0) }, ty);
        }
        ty.constant_from_words(&[bits as u64, (bits >> 64) as u64])
    }

    /// As [`constant`](Self::constant), without LLVM's search for the small ones. A context keeps
    /// its integers for as long as it lives.
    #[inline]
    pub(super) fn field_index(&self, index: u32) -> Value<'_> {
        match self.state().field_indices.get(index as usize) {
            Some(known) if !known.get().is_null() => Value::new(known.get(), self.i32()),
            _ => self.new_field_index(index),
        }
    }

    #[cold]
    fn new_field_index(&self, index: u32) -> Value<'_> {
        let constant = self.constant(index);
        if let Some(known) = self.state().field_indices.get(index as usize) {
            known.set(constant.raw());
        }
        constant
    }

    /// An array of these bytes, with no terminator added.
    /// [`add_string`](Self::add_string) makes a C string and gives its address.
    #[doc(alias = "const_string")]
    pub fn const_bytes(&self, bytes: impl AsRef<[u8]>) -> Value<'_> {
        // SAFETY: the context is live.
        self.value_from(unsafe { sys::lc_constant_bytes(self.context(), sys::lend(&bytes)) })
    }

    /// A struct of these constants, of the type that is known by its fields.
    #[track_caller]
    pub fn const_struct<'m>(&'m self, fields: &[Value<'m>]) -> Result<Value<'m>> {
        let types: Vec<_> = fields.iter().map(|field| field.ty()).collect();
        self.struct_type(&types)?.const_aggregate(fields)
    }

    /// As [`const_struct`](Self::const_struct), with no padding between the fields.
    #[track_caller]
    pub fn const_packed_struct<'m>(&'m self, fields: &[Value<'m>]) -> Result<Value<'m>> {
        let types: Vec<_> = fields.iter().map(|field| field.ty()).collect();
        self.packed_struct_type(&types)?.const_aggregate(fields)
    }

    /// A vector of one or more constants of one type.
    #[track_caller]
    pub fn const_vector<'m>(&'m self, lanes: &[Value<'m>]) -> Result<Value<'m>> {
        let Some(&first) = lanes.first() else { fail!(InvalidArgument, "a vector needs a lane") };
        self.check_value(first)?;
        first.ty().vector(lanes.len().try_into().unwrap_or(u32::MAX))?.const_aggregate(lanes)
    }

    /// The address that [`Builder::gep`](crate::Builder::gep) would compute from one pointer and
    /// plain numbers, as a constant.
    #[track_caller]
    pub fn const_gep<'m>(
        &'m self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
        indices: &[Value<'m>],
    ) -> Result<Value<'m>> {
        self.constant_gep(ty, pointer.into(), indices, false)
    }

    /// As [`const_gep`](Self::const_gep), but poison if the address leaves its object.
    #[track_caller]
    pub fn const_in_bounds_gep<'m>(
        &'m self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
        indices: &[Value<'m>],
    ) -> Result<Value<'m>> {
        self.constant_gep(ty, pointer.into(), indices, true)
    }

    #[track_caller]
    pub(super) fn constant_gep<'m>(
        &'m self,
        ty: Type<'m>,
        pointer: Value<'m>,
        indices: &[Value<'m>],
        in_bounds: bool,
    ) -> Result<Value<'m>> {
        self.check_type(ty)?;
        for &operand in [pointer].iter().chain(indices) {
            self.check_constant(operand, "an operand of `const_gep`")?;
        }
        let (base, result) = check_gep(ty, pointer, indices)?;
        // No object file can express the others.
        let computed = indices.iter().find(|index| index.to_bits().is_none());
        if let Some(other) = computed.or(base.lanes().map(|_| &pointer)) {
            fail!(
                InvalidArgument,
                "`const_gep` takes one pointer and plain numbers, not {}",
                other.describe()
            );
        }
        // Hosts differ in whether they see through this.
        if indices.iter().all(|index| index.is_zero()) {
            return pointer.constant_as(result);
        }
        let base = pointer.constant_as(base)?;
        self.add_stack_need(sys::stack::STACK_FOR_CONSTANT);
        // SAFETY: all are live constants, and the indices fit the type.
        let raw =
            unsafe { sys::lc_constant_gep(ty.raw(), base.raw(), lend_values(indices), in_bounds) };
        Ok(Value::new(raw, result))
    }
}

/// Constants of this type. Those of a number fill every lane of a vector type.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let (float, pair) = (module.f32(), module.f32().vector(2)?);
/// let one = float.const_float(1.0)?;
/// assert_eq!(float.const_bits(&[0x3f80_0000])?, one);
/// assert_eq!(pair.const_aggregate(&[one, one])?, pair.const_float(1.0)?);
/// assert_eq!(float.const_array(&[one, one])?.ty(), float.array(2)?);
/// assert_eq!(module.i8().all_ones()?, module.constant(0xff_u8));
/// assert!(pair.zero()?.is_zero() && pair.undef()?.is_undefined() && pair.poison()?.is_undefined());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Type<'m> {
    /// An integer, which must fit the type as a signed or as an unsigned number.
    ///
    /// ```
    /// let module = llvm_compat::Module::new("constants");
    /// assert_eq!(module.i8().const_int(-1)?, module.i8().const_int(255)?);
    /// assert!(module.i8().const_int(256).is_err());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn const_int(self, value: impl IntoInteger) -> Result<Value<'m>> {
        let Form::Int(bits) = *self.lane().form() else {
            fail!(TypeMismatch, "an integer constant cannot have the type `{self}`");
        };
        let (low, is_negative) = value.widen();
        let needed = if is_negative { 129 - low.leading_ones() } else { 128 - low.leading_zeros() };
        if needed > bits {
            fail!(InvalidArgument, "{value} does not fit in `{}`", self.lane());
        }
        let above = if is_negative { u128::MAX } else { 0 };
        let word = |index: u32| low.checked_shr(index * 64).unwrap_or(above) as u64;
        Ok(self.constant_from_words(&(0..bits.div_ceil(64)).map(word).collect::<Vec<_>>()))
    }

    /// The integer with every bit set.
    #[doc(alias = "const_all_ones")]
    #[track_caller]
    pub fn all_ones(self) -> Result<Value<'m>> {
        self.const_int(-1)
    }

    /// A floating-point number, rounded to the type.
    #[track_caller]
    pub fn const_float(self, value: f64) -> Result<Value<'m>> {
        if self.scalar() != Scalar::Float {
            fail!(TypeMismatch, "a floating-point constant cannot have the type `{self}`");
        }
        // SAFETY: the type is live, and a float or a vector of floats.
        Ok(Value::new(unsafe { sys::LLVMConstReal(self.raw(), value) }, self))
    }

    /// An integer or float of any width from its bits, least significant word first. Missing
    /// words are zero.
    #[doc(alias = "const_int_arbitrary_precision")]
    #[track_caller]
    pub fn const_bits(self, words: &[u64]) -> Result<Value<'m>> {
        let Some(bits) = self.lane().bits() else {
            fail!(
                TypeMismatch.found(self),
                "only integers and floats are made from bits, not `{self}`"
            );
        };
        let used = words
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| (last as u64 + 1) * 64 - u64::from(words[last].leading_zeros()));
        if used > bits.into() {
            fail!(InvalidArgument, "a number of {used} bits does not fit in `{}`", self.lane());
        }
        Ok(self.constant_from_words(if words.is_empty() { &[0] } else { words }))
    }

    fn constant_from_words(self, words: &[u64]) -> Value<'m> {
        // SAFETY: the type is live and made of numbers, and there is at least one word.
        let raw = unsafe { sys::lc_constant_from_words(self.raw(), words.as_ptr(), words.len()) };
        Value::new(raw, self)
    }

    /// A struct, array or vector of these constants.
    #[doc(alias = "const_named_struct")]
    #[track_caller]
    pub fn const_aggregate(self, members: &[Value<'m>]) -> Result<Value<'m>> {
        for &member in members {
            self.module().check_constant(member, "a member of a constant")?;
        }
        self.check_members(members)?;
        let mut converted = Vec::with_capacity(members.len());
        for (index, member) in (0..).zip(members) {
            converted.push(member.constant_as(self.member(index).unwrap_or(self.lane()))?);
        }
        // SAFETY: the members are live constants of the very types that the aggregate holds.
        Ok(Value::new(
            unsafe { sys::lc_constant_aggregate(self.raw(), lend_values(&converted)) },
            self,
        ))
    }

    /// An array of these constants, each of which has this type.
    #[doc(alias("new_const_array", "new_raw_const_array"))]
    #[track_caller]
    pub fn const_array(self, elements: &[Value<'m>]) -> Result<Value<'m>> {
        self.array(elements.len() as u64)?.const_aggregate(elements)
    }

    #[track_caller]
    pub(super) fn check_members(self, members: &[Value<'m>]) -> Result<()> {
        let Some(count) = self.member_count().filter(|_| !self.is_scalable()) else {
            fail!(TypeMismatch, "`{self}` is not a struct, array or vector of a known length");
        };
        if count != members.len() as u64 {
            fail!(TypeMismatch, "`{self}` has {count} members, but {} were given", members.len());
        }
        for (index, member) in (0..).zip(members) {
            let wanted = self.member(index).unwrap_or(self.lane());
            member.check_type(wanted, format_args!("member {index} of `{self}`"))?;
        }
        Ok(())
    }

    /// Zero, null, or an aggregate of those.
    #[doc(alias("const_zero", "const_null"))]
    #[track_caller]
    pub fn zero(self) -> Result<Value<'m>> {
        if self.kind() == TypeKind::Other {
            fail!(TypeMismatch, "`{self}` has no zero");
        }
        self.uniform_constant(sys::LLVMConstNull)
    }

    /// A value that may be anything each time it is used.
    #[doc(alias = "get_undef")]
    #[track_caller]
    pub fn undef(self) -> Result<Value<'m>> {
        self.uniform_constant(sys::LLVMGetUndef)
    }

    /// A value that must not reach anything observable; the usual start for building an
    /// aggregate or vector.
    #[doc(alias = "get_poison")]
    #[track_caller]
    pub fn poison(self) -> Result<Value<'m>> {
        self.uniform_constant(sys::LLVMGetPoison)
    }

    #[track_caller]
    fn uniform_constant(
        self,
        make: unsafe extern "C" fn(sys::LLVMTypeRef) -> sys::LLVMValueRef,
    ) -> Result<Value<'m>> {
        if self.kind() != TypeKind::Struct || self.fields().is_none() {
            self.check_sized("a constant")?;
        }
        // SAFETY: the type is live and has values.
        Ok(Value::new(unsafe { make(self.raw()) }, self))
    }
}

/// Constants.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// assert!(module.add_string("text").const_coerce(module.i64())?.is_constant());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Value<'m> {
    /// What [`Builder::coerce`](crate::Builder::coerce) does, as a constant: between pointers,
    /// and between pointers and integers. An address becomes an `i8`, `i16`, `i32` or `i64`.
    #[doc(alias("const_to_int", "const_to_pointer", "const_cast", "const_address_space_cast"))]
    #[track_caller]
    pub fn const_coerce(self, to: Type<'m>) -> Result<Value<'m>> {
        self.module().check_type(to)?;
        self.module().check_constant(self, "the operand of `const_coerce`")?;
        match coercion(self.ty(), to)? {
            Some(sys::LC_CAST_PTR_TO_INT)
                if !matches!(to.lane().bits(), Some(8 | 16 | 32 | 64)) =>
            {
                fail!(TypeMismatch, "no object file can hold the address `{}` as `{to}`", self.ty())
            }
            Some(cast) => {
                self.module().add_stack_need(sys::stack::STACK_FOR_CONSTANT);
                // SAFETY: the constant is live, and the cast is one that every host has.
                Ok(Value::new(unsafe { sys::lc_constant_cast(cast, self.raw(), to.raw()) }, to))
            }
            None => self.constant_as(to),
        }
    }

    /// This constant with the type `to`, which equals its own.
    #[track_caller]
    pub(crate) fn constant_as(self, to: Type<'m>) -> Result<Value<'m>> {
        match self.converted_constant(to) {
            Some(converted) => Ok(converted),
            None => {
                fail!(Unsupported, "{} cannot be taken apart to make a `{to}`", self.describe())
            }
        }
    }
}

/// The cast that coerces one type to another, or `None` where they differ only in pointees.
#[track_caller]
pub(super) fn coercion(from: Type<'_>, to: Type<'_>) -> Result<Option<u32>> {
    let same_lanes = from.lanes() == to.lanes();
    Ok(match (from.scalar(), to.scalar()) {
        _ if from == to && to.is_value_type() => None,
        (Scalar::Pointer, Scalar::Int) if same_lanes => Some(sys::LC_CAST_PTR_TO_INT),
        (Scalar::Int, Scalar::Pointer) if same_lanes => Some(sys::LC_CAST_INT_TO_PTR),
        (Scalar::Pointer, Scalar::Pointer) if same_lanes => Some(sys::LC_CAST_ADDRESS_SPACE),
        _ => fail!(
            TypeMismatch,
            "`{from}` cannot be coerced to `{to}`: only pointers and integers stand for each other"
        ),
    })
}
