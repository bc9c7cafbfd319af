//! The type rules of memory: which accesses fit a declared pointee, and where indices lead.

use crate::error::{Result, fail};
use crate::ir::types::{Form, Scalar};
use crate::ir::{Type, Value};

/// Checks an access of `accessed` through `pointer`, which may be a vector of pointers, against
/// the declared pointee.
#[inline]
#[track_caller]
pub(in crate::ir) fn check_pointee(
    operation: &str,
    accessed: Type<'_>,
    pointer: Type<'_>,
) -> Result<()> {
    match pointer.lane().pointee() {
        Some(pointee) if pointee != accessed => {
            check_other_pointee(operation, accessed, pointer, pointee)
        }
        _ => Ok(()),
    }
}

#[track_caller]
fn check_other_pointee(
    operation: &str,
    accessed: Type<'_>,
    pointer: Type<'_>,
    pointee: Type<'_>,
) -> Result<()> {
    let is_bytes = |ty: Type<'_>| match ty.form() {
        Form::Array { element, .. } => element.is_int(8),
        _ => ty.is_int(8),
    };
    let mut leading = std::iter::successors(Some(pointee), |outer| {
        outer.element().or_else(|| outer.fields()?.first().copied())
    });
    if !pointer.module().state().checks_pointees.get()
        || is_bytes(pointee)
        || is_bytes(accessed)
        || leading.any(|part| part == accessed || part == accessed.lane())
    {
        return Ok(());
    }
    fail!(
        PointeeMismatch.expected(pointee).found(accessed),
        "{operation} of `{accessed}` through `{pointer}`, which is declared to point to \
         `{pointee}`; if that is meant, use `cast_pointer` first"
    )
}

/// The usual access, which needs no further check: of a sized type, through a single pointer in
/// address space 0 that declares that type or none.
#[inline(always)]
pub(in crate::ir) fn is_plain_access(accessed: Type<'_>, pointer: Value<'_>) -> bool {
    matches!(*pointer.ty().form(), Form::Pointer { pointee, space: 0 }
        if pointee.is_none_or(|pointee| pointee == accessed))
        && accessed.is_sized()
}

/// Checks an access through a single pointer, and gives the type that the pointer must have.
#[inline(always)]
#[track_caller]
pub(in crate::ir) fn check_access<'m>(
    operation: &str,
    accessed: Type<'m>,
    pointer: Value<'m>,
) -> Result<Type<'m>> {
    if is_plain_access(accessed, pointer) {
        return Ok(accessed.pointer());
    }
    check_other_access(operation, accessed, pointer)
}

#[track_caller]
fn check_other_access<'m>(
    operation: &str,
    accessed: Type<'m>,
    pointer: Value<'m>,
) -> Result<Type<'m>> {
    let Form::Pointer { space, .. } = *pointer.ty().form() else {
        fail!(
            TypeMismatch.found(pointer.ty()),
            "{operation} needs a pointer, not `{}`",
            pointer.ty()
        );
    };
    accessed.check_sized(operation)?;
    check_pointee(operation, accessed, pointer.ty())?;
    Ok(accessed.pointer_in_valid(space))
}

/// Checks a GEP, and gives the types that its base and its result have.
#[inline(always)]
#[track_caller]
pub(in crate::ir) fn check_gep<'m>(
    ty: Type<'m>,
    pointer: Value<'m>,
    indices: &[Value<'m>],
) -> Result<(Type<'m>, Type<'m>)> {
    if matches!(indices, [index] if matches!(index.ty().form(), Form::Int(_)))
        && is_plain_access(ty, pointer)
    {
        let base = ty.pointer();
        return Ok((base, base));
    }
    check_other_gep(ty, pointer, indices)
}

#[track_caller]
fn check_other_gep<'m>(
    ty: Type<'m>,
    pointer: Value<'m>,
    indices: &[Value<'m>],
) -> Result<(Type<'m>, Type<'m>)> {
    let Some(space) = pointer.ty().address_space() else {
        fail!(
            TypeMismatch.found(pointer.ty()),
            "`gep` needs a pointer or a vector of them, not `{}`",
            pointer.ty()
        );
    };
    ty.check_sized("`gep`")?;
    check_pointee("`gep`", ty, pointer.ty())?;
    let base_lanes = pointer.ty().lanes();
    let (mut lanes, mut reached) = (base_lanes, ty);
    for (position, &index) in indices.iter().enumerate() {
        if !matches!(index.ty().form(), Form::Int(_)) {
            lanes = check_vector_index(index.ty(), lanes)?;
        }
        if position > 0 {
            reached = step_into(reached, index)?;
        }
    }
    let base = ty.pointer_in_valid(space).with_lanes(base_lanes);
    Ok((base, reached.pointer_in_valid(space).with_lanes(lanes)))
}

#[track_caller]
fn check_vector_index(index: Type<'_>, lanes: Option<(u32, bool)>) -> Result<Option<(u32, bool)>> {
    if index.scalar() != Scalar::Int {
        fail!(TypeMismatch, "an index must be an integer or a vector of them, not `{index}`");
    }
    if let Some((len, _)) = lanes.filter(|_| lanes != index.lanes()) {
        fail!(TypeMismatch, "the index `{index}` does not match the {len} lanes before it");
    }
    Ok(index.lanes())
}

#[inline]
#[track_caller]
fn step_into<'m>(outer: Type<'m>, index: Value<'m>) -> Result<Type<'m>> {
    if let Some(element) = outer.element() {
        return Ok(element);
    }
    if outer.fields().is_none() {
        fail!(InvalidArgument, "there are too many indices: `{outer}` has no members");
    }
    match index.to_u64().filter(|_| index.ty().is_int(32)) {
        Some(field) => outer.field(field as u32),
        None => fail!(
            InvalidArgument,
            "a field of `{outer}` is chosen by a constant `i32`, not by {}",
            index.describe()
        ),
    }
}
