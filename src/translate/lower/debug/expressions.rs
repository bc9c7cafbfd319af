//! `DIExpression`: which release has which operator.

use super::super::target::Target;
use crate::translate::dialect::{Span, span};
use crate::translate::model::{FastSet, MdId, MetadataTable, NodeKind, Slot};

const FRAGMENT: u64 = 0x1000;
const ARGUMENT: u64 = 0x1005;

/// The number of an operator's operands, and the releases whose verifiers accept it.
fn operator(code: u64) -> (usize, Span) {
    match code {
        // deref, swap, xderef, minus, plus, stack_value
        0x06 | 0x16 | 0x18 | 0x1c | 0x22 | 0x9f => (0, span!(5)),
        // constu, plus_uconst
        0x10 | 0x23 => (1, span!(5)),
        FRAGMENT => (2, span!(5)),
        // mul
        0x1e => (0, span!(6)),
        // dup, and, div, mod, not, or, shl, shr, shra, xor, lit0
        0x12 | 0x1a | 0x1b | 0x1d | 0x20 | 0x21 | 0x24..=0x27 | 0x30 => (0, span!(7)),
        // deref_size, LLVM_tag_offset
        0x94 | 0x1002 => (1, span!(9)),
        // LLVM_convert
        0x1001 => (2, span!(9)),
        // reg0 to reg31
        0x50..=0x6f => (0, span!(10)),
        // breg0 to breg31, regx, LLVM_entry_value
        0x70..=0x90 | 0x1003 => (1, span!(10)),
        // bregx
        0x92 => (2, span!(10)),
        // push_object_address
        0x97 => (0, span!(11)),
        // over, LLVM_implicit_pointer
        0x14 | 0x1004 => (0, span!(12)),
        // consts
        0x11 => (1, span!(12)),
        ARGUMENT => (1, span!(13)),
        // eq, ge, gt, le, lt, ne
        0x29..=0x2e => (0, span!(17)),
        // LLVM_extract_bits_sext, LLVM_extract_bits_zext
        0x1006 | 0x1007 => (2, span!(19)),
        // rot, abs, neg
        0x17 | 0x19 | 0x1f => (0, span!(22)),
        _ => (0, span!(23)),
    }
}

/// Each operator with its operands.
fn operations(mut slots: &[Slot]) -> impl Iterator<Item = &[Slot]> {
    std::iter::from_fn(move || {
        let length = 1 + operator(slots.first()?.0).0;
        slots.split_off(..length.min(slots.len()))
    })
}

fn fragment(slots: &[Slot]) -> &[Slot] {
    operations(slots).find(|operation| operation[0].0 == FRAGMENT).unwrap_or_default()
}

/// An expression that says no more than which part of a variable `whole` describes.
pub(super) fn only_fragment(metadata: &mut MetadataTable, whole: MdId) -> MdId {
    let fragment = fragment(metadata.slots(whole)).to_vec();
    if fragment == metadata.slots(whole) {
        return whole;
    }
    let node = metadata.make_node(NodeKind::Expression, false, fragment);
    metadata.add(node)
}

/// Cuts each expression that the dialect cannot say down to the fragment that it describes, and
/// gives the set of those.
pub(super) fn lower(metadata: &mut MetadataTable, target: &Target) -> FastSet<MdId> {
    let mut lost = FastSet::default();
    if !target.is_older() {
        return lost;
    }
    let is_lacking = |operation: &[Slot]| !target.within(operator(operation[0].0).1);
    for id in metadata.ids() {
        let slots = metadata.slots(id);
        if metadata.kind_of(id) != Some(NodeKind::Expression) || !operations(slots).any(is_lacking)
        {
            continue;
        }
        // An expression without arguments starts with its one value on the stack anyway.
        let rest = slots
            .strip_prefix(&[Slot(ARGUMENT), Slot(0)])
            .filter(|rest| !operations(rest).any(is_lacking));
        if rest.is_none() {
            lost.insert(id);
        }
        let kept = rest.unwrap_or_else(|| fragment(slots)).to_vec();
        metadata.set_slots(id, &kept);
    }
    lost
}
