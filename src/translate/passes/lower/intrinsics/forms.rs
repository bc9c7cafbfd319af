//! Finds the form that the dialect has of an intrinsic, by matching the call's types against the
//! dialect's signature of each of its names.

use std::cell::Cell;

use super::signatures::{Adaptation, Argument, Outcome};
use crate::translate::catalog::{Extra, Intrinsic, Neutral, Pattern, Place, Release, Signature};
use crate::translate::dialect::Target;
use crate::translate::model::{
    FloatKind, FunctionType, TypeId, Types, mangle, named_type, overloads,
};

/// Each way to call the operation, the best first. Which applies may depend on the arguments.
pub(super) fn find(
    intrinsic: Intrinsic,
    given: &FunctionType,
    types: &mut Types,
    target: &Target,
) -> Vec<Adaptation> {
    let release = target.dialect.release();
    let constants = intrinsic.immediates(target.source);
    let mut found = Vec::new();
    for casts in [false, true] {
        for form in intrinsic.forms() {
            let is_there = form.exists_in(release)
                && target.profile().compiles(form)
                && (target.triple.is_x86()
                    || form == intrinsic
                    || !form.name().starts_with("x86."));
            let wanted = form.signature_in(release).filter(|it| is_there && !it.variadic);
            let Some(wanted) = wanted.filter(|_| !casts || form.takes_casts()) else { continue };
            let fitting =
                Fitting { form, release, wanted: &wanted, given, constants: &constants, casts };
            let difference = wanted.params.len().abs_diff(given.params.len());
            let longer = if wanted.params.len() > given.params.len() { form } else { intrinsic };
            let sets = longer.extras().iter().copied().chain([&[][..]]);
            let mut sets = sets.filter(|extras| extras.len() == difference);
            found.extend(sets.find_map(|extras| fitting.with(extras, types)));
        }
    }
    found
}

struct Fitting<'a> {
    form: Intrinsic,
    release: Release,
    wanted: &'a Signature,
    given: &'a FunctionType,
    /// The given parameters that must be constant.
    constants: &'a [usize],
    casts: bool,
}

impl Fitting<'_> {
    fn with(&self, extras: &[Extra], types: &mut Types) -> Option<Adaptation> {
        let Self { form, wanted, given, .. } = *self;
        let longer = wanted.params.len().max(given.params.len());
        let neutral_at = |at: usize| {
            let is_here = |extra: &&Extra| match extra.place {
                Place::First => at == 0,
                Place::FromEnd(after) => at + after + 1 == longer,
            };
            extras.iter().find(is_here).map(|extra| extra.neutral)
        };
        let (mut arguments, mut params, mut required) = (Vec::new(), Vec::new(), Vec::new());
        let mut kept = 0;
        for at in 0..longer {
            match neutral_at(at) {
                Some(neutral) if given.params.len() == longer => {
                    required.push((at, neutral));
                    kept += 1;
                }
                Some(neutral) => {
                    let ty = self.extra_type(wanted.params[at], neutral, types)?;
                    if wanted.immediates.contains(&params.len()) && types.lanes(ty).is_some() {
                        return None;
                    }
                    arguments.push(Argument::Neutral(neutral, ty));
                    params.push(ty);
                }
                None => {
                    let is_constant = wanted.immediates.contains(&params.len());
                    if form.has_lookalike_operands()
                        && is_constant != self.constants.contains(&kept)
                    {
                        return None;
                    }
                    let own = *given.params.get(kept)?;
                    let ty = self.cast(own, *wanted.params.get(params.len())?, types)?;
                    arguments.push(if ty == own {
                        Argument::Kept(kept)
                    } else {
                        Argument::Cast(kept, ty)
                    });
                    params.push(ty);
                    kept += 1;
                }
            }
        }
        let result = match wanted.results[..] {
            [only] if given.result != TypeId::VOID => self.cast(given.result, only, types)?,
            [_, _, ..] if self.casts => self.cast_fields(types)?,
            _ => given.result,
        };
        let ty = FunctionType { result, params: params.into(), variadic: given.variadic };
        let name = mangle(types, form, &overloads(types, wanted, &ty)?);
        if form.is_unselected(&name, self.release) {
            return None;
        }
        if form.lacks_texture_status(self.release) {
            required.push((given.params.len().checked_sub(2)?, Neutral::Number(0)));
        }
        Some(Adaptation {
            name: String::from_utf8_lossy(&name).into_owned(),
            arguments,
            outcome: if result == given.result { Outcome::Same } else { Outcome::CastFrom(result) },
            required,
            immediates: wanted.immediates.clone(),
            last: Cell::default(),
        })
    }

    fn extra_type(&self, pattern: Pattern, neutral: Neutral, types: &mut Types) -> Option<TypeId> {
        let ty = match (pattern, neutral) {
            (_, Neutral::Text(_)) => return Some(TypeId::METADATA),
            (Pattern::Exactly(name), _) => named_type(types, name)?,
            (_, Neutral::Undefined) => self.given.result,
            _ => *self.given.params.last()?,
        };
        (types.int_bits(types.scalar(ty)).is_some()
            || ty == self.given.result
            || types.lanes(ty).is_some())
        .then_some(ty)
    }

    /// The type that a value gets in a place, if it can be cast to that.
    fn cast(&self, own: TypeId, pattern: Pattern, types: &mut Types) -> Option<TypeId> {
        let Pattern::Exactly(name) = pattern else { return Some(own) };
        let Some(ty) = named_type(types, name).filter(|&ty| self.casts && ty != own) else {
            return Some(own);
        };
        let is_number_or_mask = |ty| types.int_bits(ty).is_some() || types.scalar(ty) == TypeId::I1;
        let bits = |ty| match types.shape(ty) {
            Some((_, true)) => None,
            _ => Some(types.scalar_bits(types.scalar(ty))? * types.lanes(ty).unwrap_or(1)),
        };
        // The integers that became floats were all `bfloat`s.
        let is_half = types.float_kind(types.scalar(own)) == Some(FloatKind::Half);
        let (from, to) = (bits(own)?, bits(ty)?);
        (from == to && !is_half || is_number_or_mask(own) && is_number_or_mask(ty)).then_some(ty)
    }

    fn cast_fields(&self, types: &mut Types) -> Option<TypeId> {
        let fields = types.as_struct(self.given.result)?.fields.to_vec();
        let pairs = fields.iter().zip(&self.wanted.results);
        let cast: Vec<_> =
            pairs.map(|(&own, &pattern)| self.cast(own, pattern, types)).collect::<Option<_>>()?;
        let is_whole = cast.len() == fields.len();
        is_whole.then(|| {
            if cast == fields { self.given.result } else { types.literal_struct(&cast, false) }
        })
    }
}
