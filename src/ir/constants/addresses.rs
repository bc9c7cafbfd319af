//! Folding operations on addresses, as far as an object file can hold the result: a symbol and an
//! offset, or a plain number.

use super::fold;
use crate::ir::{IntPredicate, Linkage, Type, Value};
use crate::sys;

/// The integer type as wide as a pointer type, if the layout says and it is no wider than an offset.
fn integer_for(pointer: Type<'_>) -> Option<Type<'_>> {
    let bits = pointer.size_in_bits().ok().filter(|&bits| bits <= 64)?;
    pointer.module().int(bits as u32).ok()
}

fn wrapped(ty: Type<'_>, number: i64) -> Option<Value<'_>> {
    ty.const_bits(&[number.cast_unsigned() & u64::MAX >> (64 - ty.bits()?)]).ok()
}

/// The address in a pointer that is based on no symbol, as an `i64`.
fn absolute(pointer: Value<'_>) -> Option<Value<'_>> {
    let module = pointer.module();
    let (base, offset) = pointer.base_and_offset()?;
    if base.is_zero() && offset == 0 {
        return Some(module.constant(0_u64));
    }
    let start = match base.is_zero() {
        true => 0,
        false => base.cast_operand(sys::LC_CAST_INT_TO_PTR)?.to_words()?[0],
    };
    let address = wrapped(integer_for(pointer.ty())?, offset.wrapping_add_unsigned(start))?;
    Some(module.constant(address.to_u64()?))
}

/// The pointer whose whole address an integer is.
fn pointer_in(integer: Value<'_>) -> Option<Value<'_>> {
    let pointer = integer.cast_operand(sys::LC_CAST_PTR_TO_INT)?;
    (integer_for(pointer.ty())? == integer.ty()).then_some(pointer)
}

pub(super) fn to_integer<'m>(pointer: Value<'m>, to: Type<'m>) -> Option<Value<'m>> {
    match absolute(pointer) {
        Some(address) => fold::cast(sys::LC_CAST_ZEXT, address, to),
        None => pointer.const_coerce(to).ok(),
    }
}

pub(super) fn to_pointer<'m>(integer: Value<'m>, to: Type<'m>) -> Option<Value<'m>> {
    match pointer_in(integer).filter(|pointer| pointer.ty() == to) {
        Some(pointer) => pointer.converted_constant(to),
        None => integer.to_words().and_then(|_| integer.const_coerce(to).ok()),
    }
}

/// An address plus or minus a number, or the distance between two in one symbol.
pub(super) fn binary<'m>(code: u32, a: Value<'m>, b: Value<'m>) -> Option<Value<'m>> {
    let (module, ty) = (a.module(), a.ty());
    let place = |integer| pointer_in(integer)?.base_and_offset();
    let (base, offset) = match (code, place(a), place(b)) {
        (sys::LC_BINARY_ADD, Some((base, offset)), None) => {
            (base, offset.wrapping_add(b.to_i64()?))
        }
        (sys::LC_BINARY_ADD, None, Some((base, offset))) => {
            (base, offset.wrapping_add(a.to_i64()?))
        }
        (sys::LC_BINARY_SUB, Some((base, offset)), None) => {
            (base, offset.wrapping_sub(b.to_i64()?))
        }
        (sys::LC_BINARY_SUB, Some((own, end)), Some((other, start))) if own == other => {
            return wrapped(ty, end.wrapping_sub(start));
        }
        _ => return None,
    };
    module.const_gep(module.i8(), base, &[wrapped(ty, offset)?]).ok()?.const_coerce(ty).ok()
}

/// Two integers that compare as two pointers do.
pub(super) fn to_compare<'m>(predicate: u32, a: Value<'m>, b: Value<'m>) -> Option<[Value<'m>; 2]> {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt};
    let (module, predicate) = (a.module(), IntPredicate::from_code(predicate)?);
    if let (Some(own), Some(other)) = (absolute(a), absolute(b)) {
        let ty = integer_for(a.ty()).unwrap_or(module.i64());
        return Some([wrapped(ty, own.to_i64()?)?, wrapped(ty, other.to_i64()?)?]);
    }
    if matches!(predicate, Sge | Sgt | Sle | Slt) {
        return None;
    }
    if a.is_zero() || b.is_zero() {
        let flags = [a, b].map(|pointer| module.constant(!pointer.is_zero()));
        return (is_in_object(a) || is_in_object(b)).then_some(flags);
    }
    let ((own, first), (other, second)) = (a.to_address()?, b.to_address()?);
    let is_known = matches!(predicate, Eq | Ne) || is_in_object(a) && is_in_object(b);
    (own == other && is_known).then(|| [module.constant(first), module.constant(second)])
}

/// Whether it points into or just past a symbol that exists, and so is neither null nor wrapped.
fn is_in_object(pointer: Value<'_>) -> bool {
    pointer.to_address().is_some_and(|(symbol, offset)| {
        let size = symbol.value_type().size().unwrap_or(0);
        (symbol.as_function().is_some() || symbol.as_global().is_some())
            && symbol.linkage() != Linkage::ExternalWeak
            && symbol.ty().address_space() == Some(0)
            && u64::try_from(offset).is_ok_and(|offset| offset <= size)
    })
}
