//! Calls that choose among the builder's others, or put a few together.

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::types::Scalar;
use crate::{IntPredicate, Opcode, Type, Value};

/// Shorthands.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let pair = module.struct_type(&[module.i64(), module.i1()])?;
/// # let f = module.add_function("f", module.fn_type(pair, &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let wide = b.cast_op(Opcode::SExt, b.binary_op(Opcode::Mul, x, x)?, module.i64())?;
/// b.ret_aggregate(&[wide, b.is_not_null(x)?])?;
/// f.verify()?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// The arithmetic or bitwise operation with this opcode.
    #[doc(alias = "build_binop")]
    #[track_caller]
    pub fn binary_op(
        &self,
        opcode: Opcode,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (a, b) = (a.into(), b.into());
        match opcode {
            Opcode::Add => self.add(a, b),
            Opcode::Sub => self.sub(a, b),
            Opcode::Mul => self.mul(a, b),
            Opcode::UDiv => self.udiv(a, b),
            Opcode::SDiv => self.sdiv(a, b),
            Opcode::URem => self.urem(a, b),
            Opcode::SRem => self.srem(a, b),
            Opcode::Shl => self.shl(a, b),
            Opcode::LShr => self.lshr(a, b),
            Opcode::AShr => self.ashr(a, b),
            Opcode::And => self.and(a, b),
            Opcode::Or => self.or(a, b),
            Opcode::Xor => self.xor(a, b),
            Opcode::FAdd => self.fadd(a, b),
            Opcode::FSub => self.fsub(a, b),
            Opcode::FMul => self.fmul(a, b),
            Opcode::FDiv => self.fdiv(a, b),
            Opcode::FRem => self.frem(a, b),
            _ => fail!(InvalidArgument, "`{opcode}` is not a binary operation"),
        }
    }

    /// The cast with this opcode.
    #[doc(alias = "build_cast")]
    #[track_caller]
    pub fn cast_op(
        &self,
        opcode: Opcode,
        value: impl Into<Value<'m>>,
        to: Type<'m>,
    ) -> Result<Value<'m>> {
        let value = value.into();
        match opcode {
            Opcode::Trunc => self.trunc(value, to),
            Opcode::ZExt => self.zext(value, to),
            Opcode::SExt => self.sext(value, to),
            Opcode::FpTrunc => self.fp_trunc(value, to),
            Opcode::FpExt => self.fp_ext(value, to),
            Opcode::FpToUi => self.fp_to_ui(value, to),
            Opcode::FpToSi => self.fp_to_si(value, to),
            Opcode::UiToFp => self.ui_to_fp(value, to),
            Opcode::SiToFp => self.si_to_fp(value, to),
            Opcode::PtrToInt => self.ptr_to_int(value, to),
            Opcode::IntToPtr => self.int_to_ptr(value, to),
            Opcode::Bitcast => self.bitcast(value, to),
            Opcode::AddressSpaceCast => self.address_space_cast(value, to),
            _ => fail!(InvalidArgument, "`{opcode}` is not a cast that every host has"),
        }
    }

    /// A [`zext`](Self::zext), or between types of one width a [`bitcast`](Self::bitcast).
    #[doc(alias = "build_int_z_extend_or_bit_cast", alias = "const_z_ext_or_bit_cast")]
    #[track_caller]
    pub fn zext_or_bitcast(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        self.cast_or_bitcast(Opcode::ZExt, value.into(), to)
    }

    /// A [`sext`](Self::sext), or between types of one width a [`bitcast`](Self::bitcast).
    #[doc(alias = "build_int_s_extend_or_bit_cast", alias = "const_s_extend_or_bit_cast")]
    #[track_caller]
    pub fn sext_or_bitcast(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        self.cast_or_bitcast(Opcode::SExt, value.into(), to)
    }

    /// A [`trunc`](Self::trunc), or between types of one width a [`bitcast`](Self::bitcast).
    #[doc(alias = "build_int_truncate_or_bit_cast", alias = "const_truncate_or_bit_cast")]
    #[track_caller]
    pub fn trunc_or_bitcast(&self, value: impl Into<Value<'m>>, to: Type<'m>) -> Result<Value<'m>> {
        self.cast_or_bitcast(Opcode::Trunc, value.into(), to)
    }

    #[track_caller]
    fn cast_or_bitcast(&self, opcode: Opcode, value: Value<'m>, to: Type<'m>) -> Result<Value<'m>> {
        if value.ty() == to && to.scalar() == Scalar::Int {
            return self.zext_or_trunc(value, to);
        }
        let is_as_wide = value.ty().lane().bits() == to.lane().bits();
        self.cast_op(if is_as_wide { Opcode::Bitcast } else { opcode }, value, to)
    }

    /// Whether a pointer or an integer is not zero.
    #[doc(alias = "build_is_not_null")]
    #[track_caller]
    pub fn is_not_null(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        self.icmp(IntPredicate::Ne, value, value.ty().zero()?)
    }

    /// How many values of a type lie from `start` to `end`, which point into one array of them. The
    /// result is a signed integer as wide as the pointers. The module needs a target.
    #[doc(alias = "build_ptr_diff")]
    #[track_caller]
    pub fn ptr_diff(
        &self,
        ty: Type<'m>,
        end: impl Into<Value<'m>>,
        start: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (end, start) = (end.into(), start.into());
        self.admit_unless_folded(&[end, start])?;
        self.admit_type(ty)?;
        if end.ty() != start.ty() || end.ty().kind() != crate::TypeKind::Pointer {
            fail!(
                TypeMismatch,
                "`ptr_diff` needs pointers of one address space, not `{}` and `{}`",
                end.ty(),
                start.ty()
            );
        }
        let word = self.module.int(end.ty().size()? as u32 * 8)?;
        let size = word.const_int(ty.size()?)?;
        if size.is_zero() {
            fail!(InvalidArgument, "`ptr_diff` cannot count values of `{ty}`, which take no room");
        }
        let bytes = self.sub(self.ptr_to_int(end, word)?, self.ptr_to_int(start, word)?)?;
        let count = self.sdiv(bytes, size)?;
        if count.is_constant() { Ok(count) } else { count.exact() }
    }

    /// Returns the struct or array that has these members.
    #[doc(alias = "build_aggregate_return")]
    #[track_caller]
    pub fn ret_aggregate(&self, members: &[Value<'m>]) -> Result<Value<'m>> {
        self.admit_terminator(members, &[])?;
        self.ret(self.aggregate(self.function()?.result_type(), members)?)
    }
}
