//! Intrinsics that the dialect has under another name or with other arguments.

use super::super::builder::Builder;
use super::super::losses::Losses;
use super::super::target::Target;
use super::PREFIX;
use super::known::{Known, listed};
use crate::error::{Result, fail};
use crate::translate::dialect::{Capability, Row, Span, span};
use crate::translate::model::{
    AttrKind, AttrListId, AttrSlot, Attribute, ConstKind, FunctionType, Op, TypeId, Types, Value,
};

/// Old and new names of one intrinsic with one signature.
const RENAMED: &[(&str, &str)] = &[
    ("aarch64.neon.addp", "aarch64.neon.faddp"),
    ("flt.rounds", "get.rounding"),
    ("invariant.group.barrier", "launder.invariant.group"),
    ("experimental.stepvector", "stepvector"),
    ("experimental.vector.deinterleave2", "vector.deinterleave2"),
    ("experimental.vector.extract", "vector.extract"),
    ("experimental.vector.insert", "vector.insert"),
    ("experimental.vector.interleave2", "vector.interleave2"),
    ("experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
    ("experimental.vector.reverse", "vector.reverse"),
    ("experimental.vector.splice", "vector.splice"),
];

/// Intrinsics that gained a suffix for an address space.
const GAINED_A_SUFFIX: &str = "addressofreturnaddress clear_cache eh.typeid.for frameaddress \
    invariant.end invariant.start lifetime.end lifetime.start prefetch returnaddress sponentry \
    stackrestore stacksave thread.pointer va_copy va_end va_start";

/// Intrinsics that gained a last suffix, for an address space, in these releases. In another space
/// than 0 they are expanded, or dropped as hints.
const GAINED_A_LAST_SUFFIX: &[(&str, Span)] = &[
    ("annotation ptr.annotation var.annotation", span!(16)),
    ("masked.compressstore masked.expandload", span!(23)),
];

/// Where an annotation has a fifth argument, with the arguments of the source's attribute.
const ANNOTATION_ARGUMENTS: Span = span!(12);

/// The name under which expansions know an intrinsic.
pub(super) fn newest_name(name: &'static str) -> &'static str {
    let reduction = |operation: &str| Known::find(&format!("vector.reduce.{operation}"));
    match name.strip_prefix("experimental.vector.reduce.") {
        // Their first form ignores the start value under fast-math.
        Some("fadd" | "fmul") => name,
        Some(operation) => reduction(operation.trim_start_matches("v2.")).map_or(name, Known::name),
        None => RENAMED.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1),
    }
}

/// The call that takes the place of another.
pub(super) struct Respelling {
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

/// `None` if the intrinsic needs no respelling, or if that cannot help. A rename gives way to an
/// expansion if the intrinsic is `expandable`, since the old name's support was partial.
pub(super) fn respell(
    known: Known,
    suffix: &str,
    types: &Types,
    signature: &FunctionType,
    target: &Target,
    expandable: bool,
) -> Result<Option<Respelling>> {
    let stem = known.name();
    let unchanged: Vec<_> = (0..signature.params.len()).map(Argument::Kept).collect();
    let mut name = stem;
    if !known.is_named_so(target) {
        let twins = RENAMED.iter().flat_map(|&(old, new)| [(old, new), (new, old)]);
        let twin = twins.filter(|pair| pair.0 == stem).find_map(|pair| Known::find(pair.1));
        let same_suffix = |twin: &Known| twin.is_overloaded(target) != suffix.is_empty();
        match twin.filter(|twin| twin.is_named_so(target) && same_suffix(twin)) {
            Some(twin) if !(expandable && target.is_older()) => name = twin.name(),
            _ => return Ok(None),
        }
    }

    let mut new_suffix = suffix;
    let mut all = signature.params.iter().chain([&signature.result]);
    let uses_other_spaces = all.any(|&ty| types.address_space(ty).is_some_and(|space| space != 0));
    let require_space_0 = |others_since: Span| {
        if !uses_other_spaces {
            return Ok(());
        }
        let construct = format!("`{PREFIX}{stem}{suffix}`, outside address space 0,");
        Err(target.refusal(&construct, others_since))
    };
    let loses_last_suffix = |&(names, span): &(_, Span)| {
        span.contains(target.source) && !target.within(span) && listed(names, stem)
    };
    if GAINED_A_LAST_SUFFIX.iter().any(loses_last_suffix) {
        if uses_other_spaces {
            return Ok(None);
        }
        new_suffix = if known.is_overloaded(target) { first_part(suffix) } else { "" };
    } else if listed(GAINED_A_SUFFIX, stem) && !known.is_overloaded(target) {
        require_space_0(known.newest_span())?;
        new_suffix = "";
    } else if stem == "objectsize" && !target.has(Capability::ObjectSizePointerSuffix) {
        require_space_0(Capability::ObjectSizePointerSuffix.span())?;
        new_suffix = first_part(suffix);
    } else if stem == "powi" && !target.has(Capability::PowiExponentSuffix) {
        new_suffix = first_part(suffix);
    }

    let arguments = arguments(stem, unchanged.clone(), target);
    let changed = name != stem || new_suffix != suffix || arguments != unchanged;
    let name = format!("{PREFIX}{name}{new_suffix}");
    Ok(changed.then_some(Respelling { name, arguments }))
}

/// `.f32` of `.f32.i32`.
fn first_part(suffix: &str) -> &str {
    suffix[1.min(suffix.len())..].find('.').map_or(suffix, |dot| &suffix[..=dot])
}

/// Goes by the number of arguments, which tells the form that the input uses.
fn arguments(name: &str, mut arguments: Vec<Argument>, target: &Target) -> Vec<Argument> {
    use Argument::{AlignmentOf, SlotSize};
    let lacks = |capability| !target.has(capability);
    let transfers = lacks(Capability::TransferAlignmentAttributes);
    let masked = lacks(Capability::MaskedAlignmentAttributes);
    match (name, arguments.len()) {
        ("memcpy" | "memmove", 4) if transfers => arguments.insert(3, AlignmentOf(0, 1)),
        ("memset", 4) if transfers => arguments.insert(3, AlignmentOf(0, 0)),
        ("masked.load" | "masked.gather", 3) if masked => arguments.insert(1, AlignmentOf(0, 0)),
        ("masked.store" | "masked.scatter", 3) if masked => arguments.insert(2, AlignmentOf(1, 1)),
        ("lifetime.start" | "lifetime.end", 1) if lacks(Capability::LifetimeWithoutSize) => {
            arguments.insert(0, SlotSize);
        }
        ("ptr.annotation" | "var.annotation", 5) if !target.within(ANNOTATION_ARGUMENTS) => {
            arguments.truncate(4);
        }
        // Without these flags it answers "unknown" more often, which it always may.
        ("objectsize", _) if lacks(Capability::ObjectSizeOfNull) => arguments.truncate(2),
        ("objectsize", _) if lacks(Capability::DynamicObjectSize) => arguments.truncate(3),
        _ => {}
    }
    arguments
}

impl Respelling {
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
