//! Questions about all that a type contains. Types can nest very deeply and share their parts, so
//! none is answered by recursion.

use std::collections::HashSet;

use super::{Form, Type, TypeKind};
use crate::sys;

/// Beyond this many bytes, LLVM's count of a type's bits would wrap around.
const LARGEST: u64 = 1 << 60;

impl<'m> Type<'m> {
    /// The fields of a struct, or the element of an array.
    fn members(self) -> &'m [Type<'m>] {
        match self.form() {
            Form::Array { element, .. } => std::slice::from_ref(element),
            _ => self.fields().unwrap_or_default(),
        }
    }

    /// Calls `settle` with this type and all within it that are not settled, innermost first, for
    /// as long as that succeeds.
    fn settle_from_inside(
        self,
        is_settled: impl Fn(Self) -> bool,
        settle: impl Fn(Self) -> bool,
    ) -> bool {
        let mut path = vec![(self, self.members().iter())];
        while let Some((ty, members)) = path.last_mut() {
            if let Some(&member) = members.find(|member| !is_settled(**member)) {
                path.push((member, member.members().iter()));
            } else if settle(*ty) {
                path.pop();
            } else {
                return false;
            }
        }
        true
    }

    pub(super) fn find_if_sized(self) -> bool {
        let settle = |ty: Self| {
            // SAFETY: the type is live. LLVM too remembers the answer for a struct.
            let llvm_agrees = || unsafe { sys::LLVMTypeIsSized(ty.raw()) != 0 };
            let is_sized = !ty.members().iter().any(|member| member.is_scalable())
                && (matches!(ty.form(), Form::Array { .. }) || llvm_agrees());
            if is_sized && ty.kind() == TypeKind::Struct {
                // LLVM keeps the layout, and so need not recurse for that of an outer struct.
                ty.access_align();
            }
            ty.data.known_sized.set(is_sized);
            is_sized
        };
        self.settle_from_inside(|ty| ty.data.known_sized.get(), settle)
    }

    /// The size of a sized type that is not scalable, unless it is too large for LLVM.
    pub(crate) fn checked_size(self) -> Option<u64> {
        let settle = |ty: Self| {
            let mut sizes = ty.members().iter().filter_map(|member| member.data.size.get());
            let count = ty.element_count().unwrap_or(1);
            let unpadded =
                sizes.try_fold(0, u64::checked_add).and_then(|sum| sum.checked_mul(count));
            let fits = unpadded.is_some_and(|size| size <= LARGEST);
            ty.data.size.set(fits.then(|| ty.fixed_size()));
            fits
        };
        if self.data.size.get().is_none() {
            self.settle_from_inside(|ty| ty.data.size.get().is_some(), settle);
        }
        self.data.size.get()
    }

    /// Whether a type of any module is the same but for its name and its parts.
    pub(crate) fn has_outline_of(self, other: Type<'_>) -> bool {
        let facts = |ty: Type<'_>| {
            let shape = (ty.element_count(), ty.is_scalable(), ty.is_packed(), ty.is_variadic());
            (ty.kind(), ty.bits(), ty.address_space(), shape)
        };
        match (self.form(), other.form()) {
            (Form::Float(own), Form::Float(their)) => own == their,
            _ => facts(self) == facts(other),
        }
    }

    /// Whether a type of any module has the same structure, whatever the names and pointees.
    pub(crate) fn is_built_like(self, other: Type<'m>) -> bool {
        let parts = |ty: Self| match ty.form() {
            Form::Pointer { .. } => None,
            Form::NamedStruct => ty.fields().map(<[_]>::to_vec),
            form => Some(form.parts()),
        };
        let (mut pending, mut seen) = (vec![(self, other)], HashSet::new());
        while let Some((own, their)) = pending.pop() {
            if !own.has_outline_of(their) {
                return false;
            }
            let Some((own_parts, their_parts)) = parts(own).zip(parts(their)) else { continue };
            if own_parts.len() != their_parts.len() {
                return false;
            }
            if !own_parts.is_empty() && seen.insert((own.identity(), their.identity())) {
                pending.extend(own_parts.into_iter().zip(their_parts));
            }
        }
        true
    }
}
