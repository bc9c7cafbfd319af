//! The named metadata that libNVVM reads: which functions are kernels, which newer LLVM says with a
//! calling convention, and the version of the IR.

use crate::translate::catalog::conventions::{PTX_DEVICE, PTX_KERNEL};
use crate::translate::dialect::Dialect;
use crate::translate::model::{Attribute, GlobalId, Module};
use crate::translate::passes::back_ends::nvptx::{
    ANNOTATIONS, GRID_CONSTANT, add_annotation, number,
};

pub(crate) fn annotate(module: &mut Module, dialect: Dialect) {
    for id in module.global_ids() {
        let Some(function) = module.globals[id].as_function_mut() else { continue };
        let was_marked_by_convention = function.convention == PTX_KERNEL;
        use_c_convention(&mut function.convention);
        for call in function.body.iter_mut().flat_map(|body| body.calls_mut()) {
            use_c_convention(&mut call.convention);
        }
        if was_marked_by_convention && !is_annotated(module, id, b"kernel") {
            let yes = number(module, 1);
            add_annotation(module, id, "kernel", yes);
        }
    }
    state_version(module, dialect);
}

fn use_c_convention(convention: &mut u16) {
    if matches!(*convention, PTX_KERNEL | PTX_DEVICE) {
        *convention = 0;
    }
}

pub(super) fn is_kernel(module: &Module, id: GlobalId) -> bool {
    let function = module.globals[id].as_function();
    function.is_some_and(|function| {
        function.convention == PTX_KERNEL || is_annotated(module, id, b"kernel")
    })
}

/// Whether the kernel uses a parameter in place, where other code would get a copy.
pub(super) fn has_grid_constant(module: &Module, id: GlobalId) -> bool {
    let Some(function) = module.globals[id].as_function() else { return false };
    let sets = module.attributes.slots(function.attributes);
    let mut attributes = sets.flat_map(|(_, set)| module.attributes.set(set));
    attributes.any(|it| matches!(it, Attribute::String { key, .. } if key[..] == *GRID_CONSTANT))
        || is_annotated(module, id, b"grid_constant")
}

fn is_annotated(module: &Module, id: GlobalId, wanted: &[u8]) -> bool {
    let table = &module.metadata;
    table.named(ANNOTATIONS).iter().any(|&node| {
        let subject = table.element(node, 0).and_then(|first| table.as_value(first));
        subject.and_then(|value| module.global_under_casts(value)) == Some(id)
            && table.elements(node).flatten().any(|key| table.as_string(key) == Some(wanted))
    })
}

/// The major and minor version of the IR, and then of its debug info.
fn state_version(module: &mut Module, dialect: Dialect) {
    const VERSION: &[u8] = b"nvvmir.version";
    let version = dialect.profile().ir_version;
    if version.is_empty() {
        return module.metadata.named.retain(|named| named.name != VERSION);
    }
    let parts: Vec<_> = version.iter().map(|&part| number(module, part)).collect();
    let node = module.metadata.tuple(parts);
    *module.metadata.named_mut(VERSION) = vec![node];
}
