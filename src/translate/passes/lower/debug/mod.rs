//! Debug info. The writers leave out the fields that a release lacks; here nodes, expressions and
//! records that its verifier would reject are rewritten or dropped, and all of it is counted.

mod expressions;
mod locals;
mod nodes;
mod records;

pub(crate) use self::records::DebugRecords;

use crate::translate::catalog::module_flags::ASSIGNMENT_TRACKING_FLAG;
use crate::translate::catalog::{LossClass, NodeKind};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::Module;
use crate::translate::rewrite::{Losses, flags, strip_debug_info};

pub(crate) fn lower(
    module: &mut Module,
    target: &Target,
    strip: bool,
    losses: &mut Losses,
) -> DebugRecords {
    if strip || !target.has(Capability::DebugInfo) {
        if strip_debug_info(module) && !strip {
            losses.note_as(LossClass::DebugInfo, "debug info", "");
        }
        return DebugRecords::default();
    }
    if !target.has(Capability::AssignmentTracking) {
        flags::remove(module, &[ASSIGNMENT_TRACKING_FLAG]);
    }
    let lost_expressions = expressions::lower(&mut module.metadata, target);
    nodes::lower(module, target, &lost_expressions, losses);
    locals::move_to_functions(&mut module.metadata, target);
    DebugRecords::new(lost_expressions, target)
}

/// Runs after the records are lowered. By then only the user's own metadata can refer to the nodes
/// that served them, and it gets an empty node instead.
pub(super) fn clear_lacking_nodes(module: &mut Module, target: &Target) {
    let metadata = &mut module.metadata;
    let is_lacking = |kind| {
        matches!(kind, NodeKind::AssignId | NodeKind::Label) && !target.within(kind.releases())
    };
    for id in metadata.nodes_of(is_lacking) {
        let empty = metadata.make_node(NodeKind::Tuple, true, &[]);
        metadata.set(id, empty);
    }
}
