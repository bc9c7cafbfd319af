//! Reading constants.

use crate::ir::{Symbol, Type, TypeKind, Value};
use crate::sys;

/// What a constant is made of, where it is more than a number, a symbol or a list of members.
pub(in crate::ir) enum Expression<'m> {
    /// An array of plain numbers, which LLVM keeps as bytes.
    Data,
    Gep {
        stepped: Type<'m>,
        in_bounds: bool,
    },
    /// With the adaptor's code for it.
    Cast(u32),
}

/// Reading constants.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let byte = module.constant(-1_i8);
/// assert_eq!((byte.to_i64(), byte.to_u64(), byte.to_bits()), (Some(-1), Some(255), Some(255)));
/// assert_eq!((byte.to_i128(), byte.to_words()), (Some(-1), Some(vec![255])));
/// assert_eq!((module.constant(0.5).to_f64(), byte.to_f64()), (Some(0.5), None));
///
/// let bytes = module.const_bytes([0xff]);
/// assert_eq!((bytes.to_bytes(), bytes.elements()), (Some(vec![0xff]), Some(vec![byte])));
/// assert_eq!((bytes.element(0), bytes.element(1)), (Some(byte), None));
/// assert!(module.i8().poison()?.is_poison() && !module.i8().undef()?.is_poison());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Value<'m> {
    /// The bits of an integer or floating-point constant, zero-extended, if they fit.
    #[doc(alias = "is_constant_int")]
    pub fn to_bits(self) -> Option<u128> {
        self.extended_bits(false)
    }

    fn extended_bits(self, is_signed: bool) -> Option<u128> {
        let (mut low, mut high) = (0, 0);
        // SAFETY: the value is live.
        unsafe { sys::lc_constant_bits(self.raw(), is_signed, &mut low, &mut high) }
            .then(|| u128::from(high) << 64 | u128::from(low))
    }

    /// An integer constant read as unsigned, if that fits.
    #[doc(alias = "get_zero_extended_constant")]
    pub fn to_u64(self) -> Option<u64> {
        self.to_bits().filter(|_| self.ty().kind() == TypeKind::Int)?.try_into().ok()
    }

    /// An integer constant read as signed, if that fits.
    #[doc(alias = "get_sign_extended_constant")]
    pub fn to_i64(self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// A floating-point constant, rounded to `f64`.
    #[doc(alias = "get_constant")]
    pub fn to_f64(self) -> Option<f64> {
        let mut number = 0.0;
        // SAFETY: the value is live.
        unsafe { sys::lc_constant_double(self.raw(), &mut number) }.then_some(number)
    }

    /// The bytes of a constant array of `i8`.
    #[doc(alias("as_const_string", "get_string_constant", "is_const_string"))]
    pub fn to_bytes(self) -> Option<Vec<u8>> {
        self.ty().element().filter(|element| element.is_int(8))?;
        self.elements()?.iter().map(|byte| byte.to_u64().map(|byte| byte as u8)).collect()
    }

    /// The members of a constant struct, array or fixed vector.
    #[doc(alias("get_fields", "count_fields", "is_constant_vector", "is_constant_data_vector"))]
    pub fn elements(self) -> Option<Vec<Value<'m>>> {
        let ty = self.ty();
        let count = ty.member_count().filter(|_| self.is_constant() && !ty.is_scalable())?;
        (0..u32::try_from(count).ok()?).map(|index| self.element(index)).collect()
    }

    /// Whether it is the constant [`Type::zero`].
    #[doc(alias = "is_null")]
    pub fn is_zero(self) -> bool {
        // SAFETY: the value is live.
        unsafe { sys::LLVMIsNull(self.raw()) != 0 }
    }

    /// Whether it is the constant [`Type::undef`] or [`Type::poison`].
    #[doc(alias = "is_undef")]
    pub fn is_undefined(self) -> bool {
        // SAFETY: the value is live.
        unsafe { sys::LLVMIsUndef(self.raw()) != 0 }
    }

    /// An integer constant read as signed, if that fits.
    pub fn to_i128(self) -> Option<i128> {
        self.extended_bits(true)
            .filter(|_| self.ty().kind() == TypeKind::Int)
            .map(u128::cast_signed)
    }

    /// All the bits of an integer or floating-point constant, as [`Type::const_bits`] takes them.
    pub fn to_words(self) -> Option<Vec<u64>> {
        // SAFETY: the value is live.
        let (is_number, bytes) =
            sys::collect(|words| unsafe { sys::lc_constant_words(self.raw(), words) });
        is_number
            .then(|| bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect())
    }

    /// One member of a constant struct, array or fixed vector.
    #[doc(alias("get_field_at_index", "get_field_at_index_unchecked", "get_element_as_constant"))]
    pub fn element(self, index: u32) -> Option<Value<'m>> {
        let ty = self.ty();
        if !self.is_constant() || ty.is_scalable() || u64::from(index) >= ty.member_count()? {
            return None;
        }
        let member = ty.member(index.into()).unwrap_or(ty.lane());
        // SAFETY: the value is a live constant aggregate with that member.
        let raw = sys::non_null(unsafe { sys::lc_constant_element(self.raw(), index) })?;
        Some(Value::new(raw, member))
    }

    /// Whether it is the constant [`Type::poison`].
    pub fn is_poison(self) -> bool {
        // SAFETY: the value is live.
        unsafe { sys::LLVMIsPoison(self.raw()) != 0 }
    }

    /// The symbol that a constant pointer is based on, and its offset from there in bytes. Any
    /// offset but 0 needs the module's data layout.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// module.set_target(&Target::host()?)?;
    /// let row = module.i32().array(4)?;
    /// let table = module.add_global("table", row)?;
    /// let last = module.const_gep(row, table, &[module.constant(0), module.constant(3)])?;
    /// assert_eq!(last.to_address(), Some((*table, 12)));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn to_address(self) -> Option<(Symbol<'m>, i64)> {
        let (base, offset) = self.base_and_offset()?;
        Some((base.as_symbol()?, offset))
    }

    /// For a constant pointer, what is under its casts and GEPs.
    pub(in crate::ir) fn base_and_offset(self) -> Option<(Value<'m>, i64)> {
        (self.is_constant() && self.ty().kind() == TypeKind::Pointer).then(|| {
            let (module, mut offset) = (self.module(), 0);
            // SAFETY: it is a live constant pointer of the module.
            let base = unsafe { sys::lc_constant_base(module.raw(), self.raw(), &mut offset) };
            (module.value_from(base), offset)
        })
    }

    pub(in crate::ir) fn expression(self) -> Option<Expression<'m>> {
        let (mut stepped, mut in_bounds) = (std::ptr::null_mut(), false);
        // SAFETY: the value is live.
        Some(match unsafe { sys::lc_constant_form(self.raw(), &mut stepped, &mut in_bounds) } {
            sys::LC_CONSTANT_DATA => Expression::Data,
            sys::LC_CONSTANT_GEP => {
                Expression::Gep { stepped: self.module().undeclared_type(stepped), in_bounds }
            }
            sys::LC_CONSTANT_PTR_TO_INT => Expression::Cast(sys::LC_CAST_PTR_TO_INT),
            sys::LC_CONSTANT_INT_TO_PTR => Expression::Cast(sys::LC_CAST_INT_TO_PTR),
            sys::LC_CONSTANT_BITCAST => Expression::Cast(sys::LC_CAST_BITCAST),
            sys::LC_CONSTANT_ADDRESS_SPACE => Expression::Cast(sys::LC_CAST_ADDRESS_SPACE),
            _ => return None,
        })
    }

    /// The operands of a constant that is a GEP or a cast.
    pub(in crate::ir) fn expression_operands(self) -> Vec<Value<'m>> {
        // SAFETY: it is a live constant expression, and each index is in range.
        unsafe {
            (0..sys::LLVMGetNumOperands(self.raw()) as u32)
                .map(|index| self.module().value_from(sys::LLVMGetOperand(self.raw(), index)))
                .collect()
        }
    }

    /// The operand of a constant that is this cast.
    pub(in crate::ir) fn cast_operand(self, cast: u32) -> Option<Value<'m>> {
        matches!(self.expression()?, Expression::Cast(own) if own == cast)
            .then(|| self.expression_operands()[0])
    }
}
