//! `DIExpression`: which release has which operator.

use crate::translate::catalog::NodeKind;
use crate::translate::catalog::dwarf::{Operator, operator};
use crate::translate::dialect::Target;
use crate::translate::model::{FastSet, MdId, MetadataTable, Slot, expression_operations};

fn fragment(slots: &[Slot]) -> &[Slot] {
    expression_operations(slots)
        .find(|operation| operation[0].0 == operator::FRAGMENT)
        .unwrap_or_default()
}

/// An expression that says no more than which part of a variable `whole` describes.
pub(super) fn only_fragment(metadata: &mut MetadataTable, whole: MdId) -> MdId {
    let fragment = fragment(metadata.expression(whole)).to_vec();
    if fragment == metadata.expression(whole) {
        return whole;
    }
    let node = metadata.make_node(NodeKind::Expression, false, &fragment);
    metadata.add(node)
}

/// Cuts each expression that the dialect cannot say down to the fragment that it describes, and
/// gives the set of those.
pub(super) fn lower(metadata: &mut MetadataTable, target: &Target) -> FastSet<MdId> {
    let mut lost = FastSet::default();
    if !target.is_older() {
        return lost;
    }
    let is_lacking = |operation: &[Slot]| !target.within(Operator::of(operation[0].0).releases);
    for id in metadata.ids() {
        if metadata.kind_of(id) != Some(NodeKind::Expression) {
            continue;
        }
        let slots = metadata.expression(id);
        if !expression_operations(slots).any(is_lacking) {
            continue;
        }
        // An expression without arguments starts with its one value on the stack anyway.
        let rest = slots
            .strip_prefix(&[Slot(operator::ARGUMENT), Slot(0)])
            .filter(|rest| !expression_operations(rest).any(is_lacking));
        if rest.is_none() {
            lost.insert(id);
        }
        let kept = rest.unwrap_or_else(|| fragment(slots)).to_vec();
        metadata.set_slots(id, &kept);
    }
    lost
}
