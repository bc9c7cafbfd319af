//! A function's static variables, enums and imports, which older releases list in the compile unit.
//! LLVM moves them as it reads old bitcode, but discards the debug info of such text.

use std::collections::BTreeMap;

use crate::translate::catalog::{Field, NodeKind, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{MdId, MetadataTable};

const ONLY_IN_FUNCTIONS: Releases = releases!(23);

pub(super) fn move_to_functions(metadata: &mut MetadataTable, target: &Target) {
    if !target.within(ONLY_IN_FUNCTIONS) {
        return;
    }
    let mut moved: BTreeMap<MdId, Vec<MdId>> = BTreeMap::new();
    for unit in metadata.named(b"llvm.dbg.cu").to_vec() {
        for field in [Field::Globals, Field::Enums, Field::Imports] {
            let Some(list) = metadata.field(unit, field).reference() else { continue };
            let mut kept = Vec::new();
            for node in metadata.references(list) {
                match function_of(metadata, node) {
                    Some(function) => moved.entry(function).or_default().push(node),
                    None => kept.push(node),
                }
            }
            if kept.len() < metadata.elements(list).len() {
                let kept = metadata.tuple(kept);
                metadata.set_field(unit, field, kept.into());
            }
        }
    }
    for (function, nodes) in moved {
        let list = metadata.field(function, Field::RetainedNodes).reference();
        let mut all: Vec<_> = list.iter().flat_map(|&list| metadata.references(list)).collect();
        let listed = all.len();
        for node in nodes {
            if !all[..listed].contains(&node) {
                all.push(node);
            }
        }
        let all = metadata.tuple(all);
        metadata.set_field(function, Field::RetainedNodes, all.into());
    }
}

/// The subprogram in which a node is declared.
fn function_of(metadata: &MetadataTable, node: MdId) -> Option<MdId> {
    let mut scope = metadata.field(node, Field::Var).reference().unwrap_or(node);
    // Scopes may form a cycle.
    for _ in 0..metadata.len() {
        scope = metadata.field(scope, Field::Scope).reference()?;
        match metadata.kind_of(scope)? {
            NodeKind::Subprogram => return Some(scope),
            NodeKind::LexicalBlock | NodeKind::LexicalBlockFile => {}
            _ => return None,
        }
    }
    None
}
