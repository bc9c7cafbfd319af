//! Removes all debug info.

use super::flags;
use crate::translate::catalog::NodeKind;
use crate::translate::catalog::module_flags::{
    ASSIGNMENT_TRACKING_FLAG, DEBUG_INFO_VERSION, DWARF_VERSION, MODULE_FLAGS,
};
use crate::translate::model::{
    Body, FastSet, MdId, MdKindId, MetadataTable, Module, Op, Slot, Sparse,
};

/// Says whether there was any. It may be invalid.
pub(crate) fn strip_debug_info(module: &mut Module) -> bool {
    flags::remove(module, &[DEBUG_INFO_VERSION, DWARF_VERSION, ASSIGNMENT_TRACKING_FLAG]);
    let metadata = &mut module.metadata;
    let has_nodes = metadata.ids().any(|id| is_debug_node(metadata, id));
    metadata
        .named
        .retain(|named| !named.name.starts_with(b"llvm.dbg.") && named.name != b"llvm.gcov");
    for global in module.globals.items_mut() {
        global.attachments.retain(|attachment| {
            attachment.kind != MdKindId::DBG && !is_debug_node(metadata, attachment.node)
        });
        if let Some(body) = global.body_mut()
            && (has_nodes || !body.locations.is_empty() || !body.debug_records.is_empty())
        {
            strip_body(body, metadata);
        }
    }
    if has_nodes {
        strip_nodes(metadata);
    }
    has_nodes
}

fn strip_nodes(metadata: &mut MetadataTable) {
    for position in 0..metadata.named.len() {
        let mut nodes = std::mem::take(&mut metadata.named[position].nodes);
        nodes.retain(|&node| !is_debug_node(metadata, node));
        metadata.named[position].nodes = nodes;
    }
    // Such as the locations among the properties of a loop. A module flag must keep its length.
    let module_flags: FastSet<_> = metadata.named(MODULE_FLAGS).iter().copied().collect();
    for id in metadata.ids() {
        let is_debug =
            |element: Option<MdId>| element.is_some_and(|id| is_debug_node(metadata, id));
        if metadata.elements(id).any(is_debug) && !module_flags.contains(&id) {
            let kept: Vec<Slot> = metadata
                .elements(id)
                .filter(|&element| !is_debug(element))
                .map(Slot::from)
                .collect();
            metadata.set_slots(id, &kept);
        }
    }
    // For what still refers to one, such as the argument of a call.
    let empty = metadata.make_node(NodeKind::Tuple, false, &[]);
    for id in metadata.ids() {
        if is_debug_node(metadata, id) {
            metadata.set(id, empty);
        }
    }
}

fn strip_body(body: &mut Body, metadata: &MetadataTable) {
    for block in body.blocks.ids() {
        body.retain_insts(block, |_, inst| !matches!(inst.op, Op::Debug(_)));
    }
    body.inst_locations = Sparse::default();
    for inst in body.insts.ids() {
        body.retain_attachments(inst, |attachment| !is_debug_node(metadata, attachment.node));
    }
}

fn is_debug_node(metadata: &MetadataTable, id: MdId) -> bool {
    metadata.kind_of(id).is_some_and(|kind| kind != NodeKind::Tuple)
}
