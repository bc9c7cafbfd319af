//! Metadata in places, and of forms, that LLVM 3 does not have or would misread.

use crate::translate::dialect::{Legacy, Syntax, Target};
use crate::translate::model::{Metadata, Module, Op};
use crate::translate::rewrite::Losses;

pub(crate) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) {
    let mut dropped = vec![0; module.metadata.kinds.len()];
    // An older reader would take each access tag for a type of its own, which aliases no other.
    let tbaa = module.metadata.kinds.find(b"tbaa").filter(|_| !target.has(Legacy::StructPathTbaa));
    let tbaa_struct =
        module.metadata.kinds.find(b"tbaa.struct").filter(|_| !target.has(Legacy::StructPathTbaa));
    let range = module.metadata.kinds.find(b"range").filter(|_| !target.has(Legacy::RangeOnCalls));

    for id in module.global_ids() {
        let global = &mut module.globals[id];
        let row = if global.body().is_some() {
            Legacy::MetadataOnDefinitions
        } else {
            Legacy::MetadataOnGlobals
        };
        if !target.has(row) {
            global
                .attachments
                .drain(..)
                .for_each(|attachment| dropped[attachment.kind.index()] += 1);
        }
        let Some(body) = global.body_mut() else { continue };
        for inst in body.inst_ids().collect::<Vec<_>>() {
            let unwanted =
                [tbaa, tbaa_struct, range.filter(|_| !matches!(body[inst].op, Op::Load(_)))];
            body.retain_attachments(inst, |attachment| {
                let goes = unwanted.contains(&Some(attachment.kind));
                dropped[attachment.kind.index()] += u64::from(goes);
                !goes
            });
        }
    }
    for (kind, count) in module.metadata.kinds.ids().zip(dropped) {
        losses.add_named(
            format!("metadata `!{}`", module.metadata.kinds[kind].escape_ascii()),
            count,
        );
    }

    if !target.has(Syntax::UntypedMetadata) {
        // What these releases need to tell apart, loops and alias scopes, refers to itself.
        for id in module.metadata.ids() {
            if let Some(mut node) = module.metadata.as_node(id) {
                node.distinct = false;
                module.metadata.set(id, Metadata::Node(node));
            }
        }
    }
}
