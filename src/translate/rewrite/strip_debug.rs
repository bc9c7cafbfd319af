//! Removes all debug info.

use super::flags;
use crate::translate::catalog::NodeKind;
use crate::translate::catalog::module_flags::{
    ASSIGNMENT_TRACKING_FLAG, DEBUG_INFO_VERSION, DWARF_VERSION,
};
use crate::translate::model::{Body, MdId, MetadataTable, Module, Op, Slot};

/// Says whether there was any.
pub(crate) fn strip_debug_info(module: &mut Module) -> bool {
    flags::remove(module, &[DEBUG_INFO_VERSION, DWARF_VERSION, ASSIGNMENT_TRACKING_FLAG]);
    let metadata = &mut module.metadata;
    if !metadata.ids().any(|id| is_debug_node(metadata, id)) {
        return false;
    }
    metadata
        .named
        .retain(|named| !named.name.starts_with(b"llvm.dbg.") && named.name != b"llvm.gcov");
    for position in 0..metadata.named.len() {
        let mut nodes = std::mem::take(&mut metadata.named[position].nodes);
        nodes.retain(|&node| !is_debug_node(metadata, node));
        metadata.named[position].nodes = nodes;
    }
    // Such as the locations among the properties of a loop.
    for id in metadata.ids() {
        let is_debug =
            |element: Option<MdId>| element.is_some_and(|id| is_debug_node(metadata, id));
        if metadata.elements(id).any(is_debug) {
            let kept: Vec<Slot> = metadata
                .elements(id)
                .filter(|&element| !is_debug(element))
                .map(Slot::from)
                .collect();
            metadata.set_slots(id, &kept);
        }
    }
    for global in module.globals.items_mut() {
        global.attachments.retain(|attachment| !is_debug_node(metadata, attachment.node));
        if let Some(body) = global.body_mut() {
            strip_body(body, metadata);
        }
    }
    true
}

fn strip_body(body: &mut Body, metadata: &MetadataTable) {
    for block in body.blocks.items_mut() {
        block.insts.retain(|&inst| !matches!(body.insts[inst].op, Op::Debug(_)));
    }
    for inst in body.insts.ids() {
        body[inst].location = None;
        body.retain_attachments(inst, |attachment| !is_debug_node(metadata, attachment.node));
    }
}

fn is_debug_node(metadata: &MetadataTable, id: MdId) -> bool {
    metadata.kind_of(id).is_some_and(|kind| kind != NodeKind::Tuple)
}
