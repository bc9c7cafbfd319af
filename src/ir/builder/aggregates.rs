//! Structs, arrays and vectors as values.

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::constants::fold;
use crate::ir::types::Form;
use crate::{Type, Value, sys};

/// Structs, arrays and vectors as values.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let row = b.insert_value(module.i32().array(2)?.poison()?, x, 1)?;
/// assert_eq!(Instruction::try_from(row)?.member_indices(), Some(vec![1]));
///
/// let lanes = b.splat(module.i32().vector(4)?, x)?;
/// let lanes = b.insert_element(lanes, module.constant(7), module.constant(0))?;
/// let ends = b.shuffle(lanes, lanes, &[0, 3])?;
/// assert_eq!(ends.ty(), module.i32().vector(2)?);
/// assert_eq!(b.extract_element(ends, module.constant(1))?.ty(), module.i32());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// A field of a struct, or an element of an array.
    #[doc(alias("build_extract_value", "const_extract_value"))]
    #[track_caller]
    pub fn extract_value(&self, aggregate: impl Into<Value<'m>>, index: u32) -> Result<Value<'m>> {
        let aggregate = aggregate.into();
        let fold = move || {
            member(aggregate.ty(), index)?;
            Ok(aggregate.element(index))
        };
        if let Some(constant) = self.admit_or_fold("extract_value", [aggregate], fold)? {
            return Ok(constant);
        }
        let ty = member(aggregate.ty(), index)?;
        // SAFETY: the aggregate is admitted and has that member.
        Ok(Value::new(
            unsafe { sys::lc_build_extract_value(self.cursor(), aggregate.raw(), index) },
            ty,
        ))
    }

    /// A copy of a struct or array with one member replaced.
    #[doc(alias("build_insert_value", "const_insert_value", "set_field_at_index"))]
    #[track_caller]
    pub fn insert_value(
        &self,
        aggregate: impl Into<Value<'m>>,
        value: impl Into<Value<'m>>,
        index: u32,
    ) -> Result<Value<'m>> {
        let (aggregate, value) = (aggregate.into(), value.into());
        let fold = move || {
            replaced_member(aggregate.ty(), value, index)?;
            Ok(fold::insert(aggregate, value, index))
        };
        if let Some(constant) = self.admit_or_fold("insert_value", [aggregate, value], fold)? {
            return Ok(constant);
        }
        let ty = replaced_member(aggregate.ty(), value, index)?;
        let value = self.convert(value, ty);
        // SAFETY: both are admitted, and the value has the very type of that member.
        let raw = unsafe {
            sys::lc_build_insert_value(self.cursor(), aggregate.raw(), value.raw(), index)
        };
        Ok(Value::new(raw, aggregate.ty()))
    }

    /// A struct, array or vector of this type, from all of its members.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let int = module.i32();
    /// # let f = module.add_function("f", module.fn_type(int, &[int])?)?;
    /// # let entry = f.add_block("entry");
    /// # let b = Builder::at_end(entry);
    /// let pair = b.aggregate(module.struct_type(&[int, module.f64()])?, &[f.param(0)?, module.constant(0.5)])?;
    /// assert_eq!(b.extract_value(pair, 1)?.ty(), module.f64());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn aggregate(&self, ty: Type<'m>, members: &[Value<'m>]) -> Result<Value<'m>> {
        self.admit_unless_folded(members)?;
        self.admit_type(ty)?;
        ty.check_members(members)?;
        if self.folds(members) {
            return ty.const_aggregate(members);
        }
        let mut whole = ty.poison()?;
        for (index, &member) in (0..).zip(members) {
            whole = match ty.lanes() {
                Some(_) => self.insert_element(whole, member, self.module.constant(index))?,
                None => self.insert_value(whole, member, index)?,
            };
        }
        Ok(whole)
    }

    /// A lane of a vector.
    #[doc(alias("build_extract_element", "const_extract_element"))]
    #[track_caller]
    pub fn extract_element(
        &self,
        vector: impl Into<Value<'m>>,
        index: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (vector, index) = (vector.into(), index.into());
        let fold = move || {
            lane(vector.ty(), index)?;
            Ok(fold::lane_index(index).and_then(|index| vector.element(index)))
        };
        if let Some(constant) = self.admit_or_fold("extract_element", [vector, index], fold)? {
            return Ok(constant);
        }
        let ty = lane(vector.ty(), index)?;
        // SAFETY: they are an admitted vector and integer.
        Ok(Value::new(
            unsafe { sys::lc_build_extract_element(self.cursor(), vector.raw(), index.raw()) },
            ty,
        ))
    }

    /// A copy of a vector with one lane replaced.
    #[doc(alias("build_insert_element", "const_insert_element"))]
    #[track_caller]
    pub fn insert_element(
        &self,
        vector: impl Into<Value<'m>>,
        value: impl Into<Value<'m>>,
        index: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (vector, value, index) = (vector.into(), value.into(), index.into());
        let fold = move || {
            replaced_lane(vector.ty(), value, index)?;
            Ok(fold::lane_index(index).and_then(|index| fold::insert(vector, value, index)))
        };
        if let Some(constant) =
            self.admit_or_fold("insert_element", [vector, value, index], fold)?
        {
            return Ok(constant);
        }
        let ty = replaced_lane(vector.ty(), value, index)?;
        let value = self.convert(value, ty);
        // SAFETY: all are admitted, and the value has the very type of a lane.
        let raw = unsafe {
            sys::lc_build_insert_element(self.cursor(), vector.raw(), value.raw(), index.raw())
        };
        Ok(Value::new(raw, vector.ty()))
    }

    /// A vector of lanes picked from two fixed vectors of one type. Those of `b` are numbered after
    /// those of `a`, and -1 leaves a lane undefined.
    #[doc(alias("build_shuffle_vector", "const_shuffle_vector"))]
    #[track_caller]
    pub fn shuffle(
        &self,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
        picks: &[i32],
    ) -> Result<Value<'m>> {
        let (a, b) = (a.into(), b.into());
        let fold = move || Ok(fold::shuffle(shuffled_type(a, b, picks)?, [a, b], picks));
        if let Some(constant) = self.admit_or_fold("shuffle", [a, b], fold)? {
            return Ok(constant);
        }
        let ty = shuffled_type(a, b, picks)?;
        Ok(self.pick_lanes(a, self.convert(b, a.ty()), picks, ty))
    }

    /// A vector of this type with the value in every lane.
    #[track_caller]
    pub fn splat(&self, ty: Type<'m>, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let (empty, value) = (ty.poison()?, value.into());
        if let Some((len, false)) = ty.lanes().filter(|_| self.folds(&[empty, value])) {
            return ty.const_aggregate(&vec![value; len as usize]);
        }
        let first = self.insert_element(empty, value, self.module.constant(0))?;
        Ok(self.pick_lanes(first, empty, &vec![0; ty.element_count().unwrap_or(0) as usize], ty))
    }

    fn pick_lanes(&self, a: Value<'m>, b: Value<'m>, picks: &[i32], ty: Type<'m>) -> Value<'m> {
        // SAFETY: callers pass admitted vectors of one type, and picks that are valid for them.
        Value::new(
            unsafe {
                sys::lc_build_shuffle(self.cursor(), a.raw(), b.raw(), picks.as_ptr(), picks.len())
            },
            ty,
        )
    }
}

#[track_caller]
fn member(aggregate: Type<'_>, index: u32) -> Result<Type<'_>> {
    match (aggregate.member(index.into()), aggregate.member_count()) {
        (Some(member), _) => Ok(member),
        (None, Some(count)) if aggregate.lanes().is_none() => {
            fail!(InvalidArgument, "`{aggregate}` has {count} members, so none at {index}")
        }
        _ => fail!(TypeMismatch, "`{aggregate}` is not a struct or an array"),
    }
}

#[track_caller]
fn lane<'m>(vector: Type<'m>, index: Value<'m>) -> Result<Type<'m>> {
    let Some((len, scalable)) = vector.lanes() else {
        fail!(TypeMismatch, "`{vector}` is not a vector");
    };
    if !matches!(index.ty().form(), Form::Int(_)) {
        fail!(
            TypeMismatch.found(index.ty()),
            "a lane is chosen by an integer, not by `{}`",
            index.ty()
        );
    }
    if let Some(known) = index.to_u64().filter(|&known| !scalable && known >= len.into()) {
        fail!(InvalidArgument, "`{vector}` has no lane {known}");
    }
    Ok(vector.lane())
}

#[inline(always)]
#[track_caller]
fn replaced_member<'m>(aggregate: Type<'m>, value: Value<'m>, index: u32) -> Result<Type<'m>> {
    let ty = member(aggregate, index)?;
    value.check_type(ty, format_args!("member {index} of `{aggregate}`"))?;
    Ok(ty)
}

#[inline(always)]
#[track_caller]
fn replaced_lane<'m>(vector: Type<'m>, value: Value<'m>, index: Value<'m>) -> Result<Type<'m>> {
    let ty = lane(vector, index)?;
    value.check_type(ty, format_args!("a lane of `{vector}`"))?;
    Ok(ty)
}

#[track_caller]
fn shuffled_type<'m>(a: Value<'m>, b: Value<'m>, picks: &[i32]) -> Result<Type<'m>> {
    let Some((len, false)) = a.ty().lanes().filter(|_| a.ty() == b.ty()) else {
        fail!(
            TypeMismatch,
            "`shuffle` needs fixed vectors of one type, not `{}` and `{}`",
            a.ty(),
            b.ty()
        );
    };
    if let Some(pick) = picks.iter().find(|&&pick| !(-1..2 * i64::from(len)).contains(&pick.into()))
    {
        fail!(InvalidArgument, "two `{}` have no lane {pick}", a.ty());
    }
    a.ty().lane().vector(picks.len() as u32)
}
