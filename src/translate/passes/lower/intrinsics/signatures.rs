//! Intrinsics that the dialect has under another name or with other arguments.

use crate::error::{Result, fail};
use crate::translate::catalog::{
    AttrKind, GAINED_A_LAST_SUFFIX, GAINED_A_SUFFIX, Intrinsic, RENAMED, Releases, ids, releases,
};
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, ConstKind, FunctionType, Op, TypeId, Types, Value,
};
use crate::translate::rewrite::{Builder, Losses};

/// Where an annotation has a fifth argument, with the arguments of the source's attribute.
const ANNOTATION_ARGUMENTS: Releases = releases!(12);

/// The call that takes the place of another.
pub(super) struct Adaptation {
    name: String,
    arguments: Vec<Argument>,
}

#[derive(Clone, Copy, PartialEq)]
enum Argument {
    Kept(usize),
    /// The least `align` of the old call's arguments from the first up to the second number.
    AlignmentOf(usize, usize),
    /// The size of the stack slot that the old call's only argument is.
    SlotSize,
}

/// `None` if the intrinsic needs no adaptation, or if that cannot help. A rename gives way to an
/// expansion if the intrinsic is `expandable`, since the old name's support was partial.
pub(super) fn adapt(
    intrinsic: Intrinsic,
    suffix: &str,
    types: &Types,
    signature: &FunctionType,
    target: &Target,
    expandable: bool,
) -> Result<Option<Adaptation>> {
    let release = target.dialect.release();
    let unchanged: Vec<_> = (0..signature.params.len()).map(Argument::Kept).collect();
    let mut adapted = intrinsic;
    if !intrinsic.exists_in(release) {
        let mut both_ways = RENAMED.iter().flat_map(|&(old, new)| [(old, new), (new, old)]);
        match both_ways.find(|pair| pair.0 == intrinsic) {
            Some((_, other))
                if other.exists_in(release)
                    && other.is_overloaded_in(release) != suffix.is_empty()
                    && !(expandable && target.is_older()) =>
            {
                adapted = other
            }
            _ => return Ok(None),
        }
    }
    let mut new_suffix = suffix;
    let mut all = signature.params.iter().chain([&signature.result]);
    let uses_other_spaces = all.any(|&ty| types.address_space(ty).is_some_and(|space| space != 0));
    let require_space_0 = |others_since: Releases| {
        if !uses_other_spaces {
            return Ok(());
        }
        let construct = format!("`{intrinsic}{suffix}`, outside address space 0,");
        Err(target.refusal(&construct, others_since))
    };
    let loses_last_suffix = |&(list, releases): &(&[Intrinsic], Releases)| {
        releases.contains(target.source) && !target.within(releases) && list.contains(&intrinsic)
    };
    if GAINED_A_LAST_SUFFIX.iter().any(loses_last_suffix) {
        if uses_other_spaces {
            return Ok(None);
        }
        new_suffix = if intrinsic.is_overloaded_in(release) { first_part(suffix) } else { "" };
    } else if GAINED_A_SUFFIX.contains(&intrinsic) && !intrinsic.is_overloaded_in(release) {
        require_space_0(intrinsic.newest_releases())?;
        new_suffix = "";
    } else if intrinsic == ids::OBJECTSIZE && !target.has(Capability::ObjectSizePointerSuffix) {
        require_space_0(Capability::ObjectSizePointerSuffix.releases())?;
        new_suffix = first_part(suffix);
    } else if intrinsic == ids::POWI && !target.has(Capability::PowiExponentSuffix) {
        new_suffix = first_part(suffix);
    }

    let arguments = arguments(intrinsic, unchanged.clone(), target);
    let changed = adapted != intrinsic || new_suffix != suffix || arguments != unchanged;
    let name = format!("{adapted}{new_suffix}");
    Ok(changed.then_some(Adaptation { name, arguments }))
}

/// `.f32` of `.f32.i32`.
fn first_part(suffix: &str) -> &str {
    suffix[1.min(suffix.len())..].find('.').map_or(suffix, |dot| &suffix[..=dot])
}

/// Goes by the number of arguments, which tells the form that the input uses.
fn arguments(intrinsic: Intrinsic, mut arguments: Vec<Argument>, target: &Target) -> Vec<Argument> {
    use Argument::{AlignmentOf, SlotSize};
    let lacks = |capability| !target.has(capability);
    let transfers = lacks(Capability::TransferAlignmentAttributes);
    let masked = lacks(Capability::MaskedAlignmentAttributes);
    match (intrinsic, arguments.len()) {
        (ids::MEMCPY | ids::MEMMOVE, 4) if transfers => arguments.insert(3, AlignmentOf(0, 1)),
        (ids::MEMSET, 4) if transfers => arguments.insert(3, AlignmentOf(0, 0)),
        (ids::MASKED_LOAD | ids::MASKED_GATHER, 3) if masked => {
            arguments.insert(1, AlignmentOf(0, 0))
        }
        (ids::MASKED_STORE | ids::MASKED_SCATTER, 3) if masked => {
            arguments.insert(2, AlignmentOf(1, 1))
        }
        (ids::LIFETIME_START | ids::LIFETIME_END, 1) if lacks(Capability::LifetimeWithoutSize) => {
            arguments.insert(0, SlotSize);
        }
        (ids::PTR_ANNOTATION | ids::VAR_ANNOTATION, 5) if !target.within(ANNOTATION_ARGUMENTS) => {
            arguments.truncate(4);
        }
        // Without these flags it answers "unknown" more often, which it always may.
        (ids::OBJECTSIZE, _) if lacks(Capability::ObjectSizeOfNull) => arguments.truncate(2),
        (ids::OBJECTSIZE, _) if lacks(Capability::DynamicObjectSize) => arguments.truncate(3),
        _ => {}
    }
    arguments
}

impl Adaptation {
    /// Changes the current call in place.
    pub fn apply(&self, b: &mut Builder, losses: &mut Losses) -> Result<()> {
        let inst = b.current();
        let old = b.body.arguments(inst).to_vec();
        let (Op::Call(mut call), Some(callee)) = (b.body[inst].op, b.operand(0).as_global()) else {
            fail!(Verify, "`{}` cannot be invoked", self.name);
        };
        if call.function_type != b.module.globals[callee].value_type {
            fail!(Verify, "a call of `{}` has the wrong signature", self.name);
        }
        let is_stated =
            |&value: &Value| b.module.constants.kind_of(value) != Some(&ConstKind::Null);
        if self.name.contains("annotation") && old.iter().skip(self.arguments.len()).any(is_stated)
        {
            losses.note("the arguments of an annotation", "");
        }
        let new: Vec<_> = self
            .arguments
            .iter()
            .map(|argument| argument.value(b, &old, call.attributes))
            .collect();
        let params: Vec<_> = new.iter().map(|&value| b.type_of(value)).collect();
        let result = b.body[inst].ty;
        call.function_type = b.module.types.function(result, &params, false);
        call.attributes = self.move_attributes(b, call.attributes);

        let declared = b.module.globals.len();
        let function = b.module.declare_function(self.name.as_bytes(), call.function_type);
        if b.module.globals[function].value_type != call.function_type {
            fail!(Verify, "`{}` would have two signatures", self.name);
        }
        if function.index() == declared {
            let attributes = b.module.globals[callee].as_function().map(|old| old.attributes);
            let attributes = self.move_attributes(b, attributes.unwrap_or(AttrListId::EMPTY));
            if let Some(function) = b.module.globals[function].as_function_mut() {
                function.attributes = attributes;
            }
        }

        let bundles = b.body.operands(inst)[1 + old.len()..].to_vec();
        b.body.set_operands(inst, &[&[function.into()], &new[..], &bundles].concat());
        b.body[inst].op = Op::Call(call);
        Ok(())
    }

    /// Attributes follow their arguments, except an `align` that became an argument.
    fn move_attributes(&self, b: &mut Builder, list: AttrListId) -> AttrListId {
        let attributes = &mut b.module.attributes;
        let moved = |(slot, set)| match slot {
            AttrSlot::Param(old) => {
                let new = self.arguments.iter().position(|&new| new == Argument::Kept(old))?;
                Some((AttrSlot::Param(new), set))
            }
            _ => Some((slot, set)),
        };
        let slots: Vec<_> = attributes.slots(list).filter_map(moved).collect();
        let list = attributes.intern_list(slots);
        if !self.arguments.iter().any(|argument| matches!(argument, Argument::AlignmentOf(..))) {
            return list;
        }
        attributes.edit_all(list, |_, set| set.retain(|one| one.kind() != Some(AttrKind::Align)))
    }
}

impl Argument {
    fn value(self, b: &mut Builder, old: &[Value], attributes: AttrListId) -> Value {
        match self {
            Self::Kept(index) => old[index],
            Self::AlignmentOf(first, last) => {
                let least =
                    (first..=last).map(|index| stated_alignment(b, attributes, index)).min();
                b.module.int(TypeId::I32, least.unwrap_or(1).into())
            }
            Self::SlotSize => {
                let whole_object = -1;
                let size = slot_size(b, old[0]).map_or(whole_object, i128::from);
                b.module.int(TypeId::I64, size)
            }
        }
    }
}

/// The `align` of an argument, in bytes.
pub(super) fn stated_alignment(b: &Builder, attributes: AttrListId, argument: usize) -> u64 {
    match b.module.attributes.find(attributes, AttrSlot::Param(argument), AttrKind::Align) {
        Some(&Attribute::Int(_, bytes)) => bytes,
        _ => 1,
    }
}

fn slot_size(b: &Builder, slot: Value) -> Option<u64> {
    let slot = slot.as_inst()?;
    let Op::Alloca { allocated, .. } = b.body[slot].op else { return None };
    let count = b.module.constants.as_u64(b.body.operands(slot)[0])?;
    let is_fixed = b.module.types.lanes(allocated).is_none() || b.lanes(allocated).is_some();
    b.target.layout.size(&b.module.types, allocated).checked_mul(count).filter(|_| is_fixed)
}
