//! Matches function types against the signatures of intrinsics. Pointees have no say.

use super::{FunctionType, TypeId, Types, mangle};
use crate::translate::catalog::{Class, Intrinsic, Pattern, Release, Releases, Signature};

/// Whether `reader` takes this type for an intrinsic: it is the signature there, or an older one.
pub(crate) fn has_signature(
    types: &Types,
    intrinsic: Intrinsic,
    ty: &FunctionType,
    reader: Release,
) -> bool {
    let mut known = intrinsic.signatures().filter(|(since, _)| *since <= reader);
    known.any(|(_, signature)| {
        signature.is_none_or(|signature| overloads(types, &signature, ty).is_some())
    })
}

/// A signature of an intrinsic that some type fits.
pub(crate) struct FittingSignature {
    pub releases: Releases,
    /// The types that the name has as suffixes.
    pub overloads: Vec<TypeId>,
    /// The table has words for all of it.
    pub is_exact: bool,
}

/// Newest first.
pub(crate) fn fitting_signatures(
    types: &Types,
    intrinsic: Intrinsic,
    ty: &FunctionType,
) -> Vec<FittingSignature> {
    let (mut fitting, mut replaced) = (Vec::new(), None);
    for (since, signature) in intrinsic.signatures() {
        let mut releases = Releases::since(since);
        if let Some(next) = replaced.replace(since) {
            releases.last = Release::all().filter(|&it| it < next).last().unwrap_or(since);
        }
        let Some(signature) = signature else {
            fitting.push(FittingSignature { releases, overloads: Vec::new(), is_exact: false });
            continue;
        };
        if let Some(overloads) = overloads(types, &signature, ty) {
            let mut patterns = signature.results.iter().chain(&signature.params);
            let is_exact = patterns.all(|pattern| *pattern != Pattern::Unknown);
            fitting.push(FittingSignature { releases, overloads, is_exact });
        }
    }
    fitting
}

/// The overloaded types, if `ty` fits the signature.
pub(crate) fn overloads(
    types: &Types,
    signature: &Signature,
    ty: &FunctionType,
) -> Option<Vec<TypeId>> {
    let results: Vec<_> = match (signature.results.len(), types.as_struct(ty.result)) {
        (2.., Some(fields)) => fields.fields.to_vec(),
        _ if ty.result == TypeId::VOID && signature.results != [Pattern::Any(Class::All)] => {
            Vec::new()
        }
        _ => vec![ty.result],
    };
    if results.len() != signature.results.len()
        || ty.params.len() != signature.params.len()
        || ty.variadic != signature.variadic
    {
        return None;
    }
    let patterns = signature.results.iter().chain(&signature.params);
    let pairs = patterns.copied().zip(results.iter().chain(&*ty.params).copied());
    let is_overloaded = |(pattern, _): &(Pattern, TypeId)| {
        matches!(pattern, Pattern::Any(_) | Pattern::AnyPointers(_))
    };
    let overloads: Vec<_> = pairs.clone().filter(is_overloaded).map(|(_, ty)| ty).collect();
    let matcher = Matcher { types, overloads: &overloads };
    // A reference that cannot be followed is to a type that the table has no words for.
    let fits = pairs.into_iter().all(|(pattern, ty)| matcher.matches(pattern, ty).unwrap_or(true));
    fits.then_some(overloads)
}

struct Matcher<'a> {
    types: &'a Types,
    overloads: &'a [TypeId],
}

impl Matcher<'_> {
    fn matches(&self, pattern: Pattern, ty: TypeId) -> Option<bool> {
        let types = self.types;
        let scalar = types.scalar(ty);
        let overload = |number: usize| self.overloads.get(number).copied();
        Some(match pattern {
            Pattern::Any(Class::All) | Pattern::Unknown => true,
            Pattern::Any(Class::Integers) => types.int_bits(scalar).is_some(),
            Pattern::Any(Class::Floats) => types.float_kind(scalar).is_some(),
            Pattern::Any(Class::Vectors) => scalar != ty,
            Pattern::Any(Class::Pointer) => types.is_pointer(ty),
            Pattern::AnyPointers(number) => {
                types.is_pointer(scalar) && types.shape(ty) == types.shape(overload(number)?)
            }
            Pattern::Same(number) => self.is_same(overload(number)?, ty),
            Pattern::Element(number) => self.is_same(types.scalar(overload(number)?), ty),
            Pattern::Wider(number) => self.is_double(ty, overload(number)?),
            Pattern::Narrower(number) => self.is_double(overload(number)?, ty),
            Pattern::Part(number, parts) => {
                let whole = overload(number)?;
                let joined =
                    types.shape(ty).map(|(lanes, scales)| (lanes.saturating_mul(parts), scales));
                joined == types.shape(whole) && self.is_same(types.scalar(whole), scalar)
            }
            Pattern::Lanes(number, name) => {
                types.shape(ty) == types.shape(overload(number)?)
                    && (name == "?" || self.is_named(scalar, name))
            }
            Pattern::Pointer(space) => {
                types.is_pointer(ty)
                    && space.is_none_or(|space| types.address_space(ty) == Some(space))
            }
            Pattern::Exactly(name) => self.is_named(ty, name),
        })
    }

    fn is_same(&self, one: TypeId, other: TypeId) -> bool {
        let types = self.types;
        let space = types.address_space(one);
        one == other
            || space.is_some()
                && space == types.address_space(other)
                && types.shape(one) == types.shape(other)
    }

    fn is_double(&self, wide: TypeId, narrow: TypeId) -> bool {
        let bits = |ty| self.types.scalar_bits(self.types.scalar(ty));
        self.types.shape(wide) == self.types.shape(narrow)
            && bits(wide) == bits(narrow).map(|bits| 2 * bits)
    }

    fn is_named(&self, ty: TypeId, name: &str) -> bool {
        match name {
            "metadata" => ty == TypeId::METADATA,
            "token" => ty == TypeId::TOKEN,
            _ => mangle(self.types, "", &[ty])[1..] == *name.as_bytes(),
        }
    }
}
