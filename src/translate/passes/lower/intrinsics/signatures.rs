//! Intrinsics that the dialect has under another name or with other arguments.

use std::cell::Cell;

use super::Lowered;
use crate::error::{Result, fail};
use crate::translate::catalog::{
    AttrKind, GAINED_A_LAST_SUFFIX, GAINED_A_SUFFIX, Intrinsic, Neutral, RENAMED, Releases, ids,
    releases,
};
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, ConstKind, FunctionType, GlobalId, Op, Predicate, TypeId,
    Types, Value,
};
use crate::translate::rewrite::{Builder, Losses};
use crate::translate::verify::is_immediate;

/// Where an annotation has a fifth argument, with the arguments of the source's attribute.
const ANNOTATION_ARGUMENTS: Releases = releases!(12);

/// The call that takes the place of another.
pub(super) struct Adaptation {
    pub name: String,
    pub arguments: Vec<Argument>,
    pub outcome: Outcome,
    /// The old call's arguments that the new one cannot vary, each with the value that it must have.
    pub required: Vec<(usize, Neutral)>,
    /// The new call's arguments that must be constants.
    pub immediates: Vec<usize>,
    pub last: Cell<Option<Adapted>>,
}

/// What a call became, which serves the next one that is like it.
#[derive(Clone, Copy)]
pub(super) struct Adapted {
    old_attributes: AttrListId,
    attributes: AttrListId,
    function: GlobalId,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Argument {
    Kept(usize),
    Cast(usize, TypeId),
    Neutral(Neutral, TypeId),
    /// The least `align` of the old call's arguments from the first up to the second number.
    AlignmentOf(usize, usize),
    /// The size of the stack slot that the old call's only argument is.
    SlotSize,
}

/// How the old result follows from the new one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Same,
    CastFrom(TypeId),
    /// An `objectsize` that may be asked to take `null` for unknown, where it always gives 0.
    SizeOfNull,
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
        target.loses(releases) && list.contains(&intrinsic)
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
        if signature.params.last().is_none_or(|&exponent| types.int_bits(exponent) != Some(32)) {
            return Ok(None);
        }
        new_suffix = first_part(suffix);
    }

    let arguments = arguments(intrinsic, unchanged.clone(), target);
    let changed = adapted != intrinsic || new_suffix != suffix || arguments != unchanged;
    let name = format!("{adapted}{new_suffix}");
    let forgets_null = intrinsic == ids::OBJECTSIZE && arguments.len() == 2 && unchanged.len() > 2;
    let outcome = if forgets_null { Outcome::SizeOfNull } else { Outcome::Same };
    let (required, immediates) = (Vec::new(), Vec::new());
    Ok(changed.then_some(Adaptation {
        name,
        arguments,
        outcome,
        required,
        immediates,
        last: Cell::default(),
    }))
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
        (ids::OBJECTSIZE, _) if lacks(Capability::ObjectSizeOfNull) => arguments.truncate(2),
        // Without that flag it answers "unknown" more often, which it always may.
        (ids::OBJECTSIZE, _) if lacks(Capability::DynamicObjectSize) => arguments.truncate(3),
        _ => {}
    }
    arguments
}

impl Adaptation {
    /// Whether the arguments of the current call allow it.
    pub fn applies(&self, b: &Builder) -> bool {
        let old = b.body.arguments(b.current());
        let is_neutral = |&(at, neutral): &(usize, Neutral)| match neutral {
            Neutral::Number(number) => b.module.as_i64(old[at]) == Some(number.into()),
            Neutral::Undefined => {
                matches!(
                    b.module.constants.kind_of(old[at]),
                    Some(ConstKind::Undef | ConstKind::Poison)
                )
            }
            Neutral::Permission(_) | Neutral::Text(_) => true,
        };
        let is_constant = |&at: &usize| match self.arguments[at] {
            Argument::Kept(from) | Argument::Cast(from, _) => is_immediate(b.module, old[from]),
            _ => true,
        };
        self.required.iter().all(is_neutral) && self.immediates.iter().all(is_constant)
    }

    /// Changes the current call, in place if its result stays as it is.
    pub fn apply(&self, b: &mut Builder, losses: &mut Losses) -> Result<Lowered> {
        let inst = b.current();
        let old = b.body.arguments(inst).to_vec();
        let is_plain = matches!(b.body[inst].op, Op::Call(_)) || self.outcome == Outcome::Same;
        let call = b.body.call(inst).copied().filter(|_| is_plain);
        let (Some(mut call), Some(callee)) = (call, b.operand(0).as_global()) else {
            fail!(Verify, "`{}` cannot be invoked", self.name);
        };
        if call.function_type != b.module.globals[callee].value_type {
            fail!(Verify, "a call of `{}` has the wrong signature", self.name);
        }
        let is_stated =
            |&value: &Value| b.module.constants.kind_of(value) != Some(&ConstKind::Null);
        if old.iter().skip(self.arguments.len()).any(is_stated) && self.name.contains("annotation")
        {
            losses.note("the arguments of an annotation", "");
        }
        let mut operands = Vec::with_capacity(1 + self.arguments.len());
        operands.push(callee.into());
        operands.extend(self.arguments.iter().map(|it| it.value(b, &old, call.attributes)));
        let old_result = b.body[inst].ty;
        let result = if let Outcome::CastFrom(ty) = self.outcome { ty } else { old_result };
        let last = self.last.get();
        let takes_them = |last: &Adapted| {
            let signature = b.module.types.as_function(b.module.globals[last.function].value_type);
            let types = operands[1..].iter().map(|&value| b.type_of(value));
            signature.is_some_and(|it| it.result == result && types.eq(it.params.iter().copied()))
        };
        let function = match last.filter(takes_them) {
            Some(last) => last.function,
            None => self.declare(b, callee, result, &operands[1..])?,
        };
        let attributes = match last.filter(|last| last.old_attributes == call.attributes) {
            Some(last) => last.attributes,
            None => self.move_attributes(b, call.attributes),
        };
        self.last.set(Some(Adapted { old_attributes: call.attributes, attributes, function }));
        (call.function_type, call.attributes) = (b.module.globals[function].value_type, attributes);

        operands[0] = function.into();
        operands.extend_from_slice(&b.body.operands(inst)[1 + old.len()..]);
        if self.outcome == Outcome::Same {
            b.body.set_operands(inst, &operands);
            if let Some(place) = b.body.call_mut(inst) {
                *place = call;
            }
            return Ok(Lowered::StillACall);
        }
        // No one lowers the attributes of a new call, and an intrinsic has its own.
        call.attributes = AttrListId::EMPTY;
        let mut value = b.emit_call(call, result, &operands);
        let is_set = |at: usize| b.module.constants.as_u64(old[at]) == Some(1);
        if self.outcome == Outcome::SizeOfNull && !is_set(1) && is_set(2) {
            let (is_empty, unknown) = (b.cmp_int(Predicate::Eq, value, 0), b.int_like(value, -1));
            value = b.select(is_empty, unknown, value);
        }
        let value = b.same_bits(value, old_result);
        b.replace(value);
        Ok(Lowered::Expanded)
    }

    /// The function that stands in for `old`.
    fn declare(
        &self,
        b: &mut Builder,
        old: GlobalId,
        result: TypeId,
        arguments: &[Value],
    ) -> Result<GlobalId> {
        let params: Vec<_> = arguments.iter().map(|&value| b.type_of(value)).collect();
        let ty = b.module.types.function(result, &params, false);
        let declared = b.module.globals.len();
        let function = b.module.declare_function(self.name.as_bytes(), ty);
        if b.module.globals[function].value_type != ty {
            fail!(Verify, "`{}` would have two signatures", self.name);
        }
        if function.index() == declared {
            let attributes = b.module.globals[old].as_function().map(|old| old.attributes);
            let attributes = self.move_attributes(b, attributes.unwrap_or(AttrListId::EMPTY));
            if let Some(function) = b.module.globals[function].as_function_mut() {
                function.attributes = attributes;
            }
        }
        Ok(function)
    }

    /// Attributes follow their arguments, except an `align` that became an argument.
    fn move_attributes(&self, b: &mut Builder, list: AttrListId) -> AttrListId {
        let attributes = &mut b.module.attributes;
        let moved = |(slot, set)| match slot {
            AttrSlot::Param(old) => {
                let new = self.arguments.iter().position(|&new| new == Argument::Kept(old))?;
                Some((AttrSlot::Param(new), set))
            }
            AttrSlot::Result if matches!(self.outcome, Outcome::CastFrom(_)) => None,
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
            Self::Cast(index, ty) => b.same_bits(old[index], ty),
            Self::Neutral(Neutral::Number(number) | Neutral::Permission(number), ty) => {
                b.module.int(ty, number.into())
            }
            Self::Neutral(Neutral::Undefined, ty) => b.module.undef(ty),
            Self::Neutral(Neutral::Text(text), _) => {
                b.module.metadata.string(text.as_bytes()).into()
            }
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

impl Builder<'_, '_> {
    /// The value as another type, field by field. A number or a mask gains or loses zeros on top,
    /// and a constant number stays a constant.
    pub(super) fn same_bits(&mut self, value: Value, ty: TypeId) -> Value {
        let own = self.type_of(value);
        if own == ty {
            return value;
        }
        if let Some(fields) = self.module.types.as_struct(ty).map(|it| it.fields.to_vec()) {
            let mut parts = Vec::new();
            for (at, field) in (0..).zip(fields) {
                let part = self.extract_value(value, &[at]);
                parts.push(self.same_bits(part, field));
            }
            return self.record(ty, &parts);
        }
        let (from, to) = (self.int_type_for(own), self.int_type_for(ty));
        match self.module.constants.as_u64(value) {
            Some(number) if to == ty => self.module.int(ty, number.into()),
            _ if from == to => self.reinterpret(value, ty),
            _ => {
                let bits = self.reinterpret(value, from);
                let bits = self.resize(bits, to, false);
                self.reinterpret(bits, ty)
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
