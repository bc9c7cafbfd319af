//! Conversions between types.

use std::cmp::Ordering;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::constants::{coercion, fold};
use crate::ir::types::Scalar;
use crate::{Type, Value, sys};

macro_rules! casts {
    ($($(#[$doc:meta])* $name:ident = $code:ident, $rule:literal;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
            self.cast(concat!("`", stringify!($name), "` makes ", $rule), sys::$code, value.into(), to)
        }
    )*};
}

/// Casts. A vector is cast lane by lane, to a vector of the same length. The cast of a constant
/// is an instruction too, unless the builder [folds](Self::set_folding).
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?.named("x"); // i32
/// let (byte, long, float, double) = (module.i8(), module.i64(), module.f32(), module.f64());
/// assert_eq!(b.sext(x, long)?.named("wide").to_string(), "%wide = sext i32 %x to i64");
/// assert_eq!(b.zext(b.trunc(x, byte)?, long)?.ty(), long);
/// assert_eq!(b.fp_to_si(b.fp_ext(b.si_to_fp(x, float)?, double)?, long)?.ty(), long);
/// assert_eq!(b.fp_to_ui(b.fp_trunc(b.ui_to_fp(x, double)?, float)?, byte)?.ty(), byte);
/// assert_eq!(b.fp_ext_or_trunc(b.bitcast(x, float)?, double)?.ty(), double);
///
/// assert!(b.zext(x, module.i32()).is_err());
/// assert_eq!([b.zext_or_trunc(x, module.i32())?, b.sext_or_trunc(x, module.i32())?], [x, x]);
///
/// let shared = b.address_space_cast(b.int_to_ptr(x, module.ptr())?, module.ptr_in(3)?)?;
/// assert_eq!(b.coerce(b.ptr_to_int(shared, long)?, byte.pointer())?.ty().pointee(), Some(byte));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    casts! {
        /// Drops the high bits of an integer.
        #[doc(alias("build_int_truncate", "const_truncate"))]
        trunc = LC_CAST_TRUNC, "an integer narrower";
        /// Widens an unsigned integer.
        #[doc(alias("build_int_z_extend", "const_z_ext"))]
        zext = LC_CAST_ZEXT, "an integer wider";
        /// Widens a signed integer.
        #[doc(alias("build_int_s_extend", "const_s_extend"))]
        sext = LC_CAST_SEXT, "an integer wider";
        /// Rounds a float to a narrower one.
        #[doc(alias("build_float_trunc", "const_truncate"))]
        fp_trunc = LC_CAST_FP_TRUNC, "a float narrower";
        /// Widens a float.
        #[doc(alias("build_float_ext", "const_extend"))]
        fp_ext = LC_CAST_FP_EXT, "a float wider";
        /// Rounds a float towards zero to an unsigned integer; poison if it does not fit.
        #[doc(alias("build_float_to_unsigned_int", "const_to_unsigned_int"))]
        fp_to_ui = LC_CAST_FP_TO_UI, "an integer of a float";
        /// Rounds a float towards zero to a signed integer; poison if it does not fit.
        #[doc(alias("build_float_to_signed_int", "const_to_signed_int"))]
        fp_to_si = LC_CAST_FP_TO_SI, "an integer of a float";
        /// Rounds an unsigned integer to a float.
        #[doc(alias("build_unsigned_int_to_float", "const_unsigned_to_float"))]
        ui_to_fp = LC_CAST_UI_TO_FP, "a float of an integer";
        /// Rounds a signed integer to a float.
        #[doc(alias("build_signed_int_to_float", "const_signed_to_float"))]
        si_to_fp = LC_CAST_SI_TO_FP, "a float of an integer";
        /// The address in a pointer.
        #[doc(alias = "build_ptr_to_int")]
        ptr_to_int = LC_CAST_PTR_TO_INT, "an integer of a pointer";
        /// A pointer to an address.
        #[doc(alias = "build_int_to_ptr")]
        int_to_ptr = LC_CAST_INT_TO_PTR, "a pointer of an integer";
        /// The same place, seen from another address space.
        #[doc(alias = "build_address_space_cast")]
        address_space_cast = LC_CAST_ADDRESS_SPACE, "a pointer into another address space";
    }

    /// The same bits as another type of the same size. Between pointers it is
    /// [`cast_pointer`](Self::cast_pointer).
    #[doc(alias("build_bit_cast", "const_bit_cast"))]
    #[track_caller]
    pub fn bitcast(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        let value = value.into();
        if to.scalar() == Scalar::Pointer && value.ty() == to {
            return self.cast_pointer(value, to);
        }
        self.cast(
            "`bitcast` makes a number or vector another of its size",
            sys::LC_CAST_BITCAST,
            value,
            to,
        )
    }

    /// The same pointer, declared as another pointer type of its address space. This states that
    /// an access of another type is meant, and costs nothing in opaque mode.
    ///
    /// ```
    /// # let module = llvm_compat::Module::new("casts");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = llvm_compat::Builder::at_end(f.add_block(""));
    /// let slot = b.alloca(module.f32())?;
    /// assert!(b.load(module.i32(), slot).is_err());
    /// b.load(module.i32(), b.cast_pointer(slot, module.i32().pointer())?)?;
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_pointer_cast")]
    #[track_caller]
    pub fn cast_pointer(&self, pointer: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        let pointer = pointer.into();
        self.admit_unless_folded(&[pointer])?;
        self.admit_type(to)?;
        if to.scalar() != Scalar::Pointer || pointer.ty() != to {
            fail!(
                TypeMismatch,
                "`cast_pointer` goes between pointer types of one address space, not from `{}` to `{to}`",
                pointer.ty()
            );
        }
        self.redeclare(pointer, to)
    }

    /// A handle as the type that it has in another place: an integer as a pointer, a pointer as an
    /// integer or in another address space, or any value with other declared pointees.
    #[track_caller]
    pub fn coerce(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        let value = value.into();
        self.admit_unless_folded(&[value])?;
        self.admit_type(to)?;
        match coercion(value.ty(), to)? {
            Some(code) => self.cast("`coerce` makes a handle another", code, value, to),
            None => self.redeclare(value, to),
        }
    }

    /// A value that is admitted or folded, with a type that equals its own.
    #[inline]
    #[track_caller]
    fn redeclare(&self, value: Value<'m>, to: Type<'m>) -> Result<Value<'m>> {
        if value.ty().raw() != to.raw() && self.is_folding() && value.is_constant() {
            return value.constant_as(to);
        }
        Ok(self.convert(value, to))
    }

    /// An unsigned integer at any width: `zext`, `trunc`, or the value itself.
    #[doc(alias("build_int_cast_sign_flag", "const_cast"))]
    #[track_caller]
    pub fn zext_or_trunc(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        self.resize(Scalar::Int, [sys::LC_CAST_TRUNC, sys::LC_CAST_ZEXT], value.into(), to)
    }

    /// A signed integer at any width: `sext`, `trunc`, or the value itself.
    #[doc(alias("build_int_cast", "build_int_cast_sign_flag", "const_cast"))]
    #[track_caller]
    pub fn sext_or_trunc(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        self.resize(Scalar::Int, [sys::LC_CAST_TRUNC, sys::LC_CAST_SEXT], value.into(), to)
    }

    /// A float at any width: `fp_ext`, `fp_trunc`, or the value itself.
    #[doc(alias("build_float_cast", "const_cast"))]
    #[track_caller]
    pub fn fp_ext_or_trunc(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        self.resize(Scalar::Float, [sys::LC_CAST_FP_TRUNC, sys::LC_CAST_FP_EXT], value.into(), to)
    }

    #[track_caller]
    fn resize(
        &self,
        scalar: Scalar,
        [narrow, widen]: [u32; 2],
        value: Value<'m>,
        to: Type<'m>,
    ) -> Result<Value<'m>> {
        let rule = "resizing makes a number another of its sort";
        match value.ty().lane().bits().cmp(&to.lane().bits()) {
            _ if value.ty() == to && to.scalar() == scalar => {
                self.admit_unless_folded(&[value]).map(|()| value)
            }
            Ordering::Greater => self.cast(rule, narrow, value, to),
            _ => self.cast(rule, widen, value, to),
        }
    }

    #[track_caller]
    fn cast(&self, rule: &str, code: u32, value: Value<'m>, to: Type<'m>) -> Result<Value<'m>> {
        let fold = move || {
            self.check_cast(rule, code, value, to)?;
            Ok(fold::cast(code, value, to))
        };
        if let Some(constant) = self.admit_or_fold("cast", [value], fold)? {
            return Ok(constant);
        }
        self.check_cast(rule, code, value, to)?;
        // SAFETY: the value is admitted, and LLVM allows the cast.
        Ok(Value::new(
            unsafe { sys::lc_build_cast(self.cursor(), code, value.raw(), to.raw()) },
            to,
        ))
    }

    #[inline(always)]
    #[track_caller]
    fn check_cast(&self, rule: &str, code: u32, value: Value<'m>, to: Type<'m>) -> Result<()> {
        self.admit_type(to)?;
        // SAFETY: both are live.
        if !unsafe { sys::lc_cast_is_valid(code, value.raw(), to.raw()) }
            || to.scalar() == Scalar::None
        {
            fail!(
                TypeMismatch.found(value.ty()),
                "{rule}, which it cannot do from `{}` to `{to}`",
                value.ty()
            );
        }
        Ok(())
    }
}
