//! The named metadata that libNVVM reads: which functions are kernels, their properties, and the
//! version of the IR. Newer LLVM says the first two with a calling convention and attributes.

use crate::translate::catalog::AttrKind;
use crate::translate::catalog::conventions::PTX_DEVICE;
use crate::translate::catalog::conventions::PTX_KERNEL;
use crate::translate::dialect::{Capability, Dialect};
use crate::translate::model::{AttrSlot, Attribute, GlobalId, MdId, Module, TypeId};
use crate::translate::rewrite::Losses;

const ANNOTATIONS: &[u8] = b"nvvm.annotations";
const GRID_CONSTANT: &[u8] = b"nvvm.grid_constant";

/// Attributes, after `nvvm.`, with the annotation for each of their comma-separated numbers.
const PROPERTIES: &[(&str, &[&str])] = &[
    ("maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("minctasm", &["minctasm"]),
    ("maxnreg", &["maxnreg"]),
    ("maxclusterrank", &["cluster_max_blocks"]),
];

pub(crate) fn annotate(module: &mut Module, dialect: Dialect, losses: &mut Losses) {
    for id in module.global_ids() {
        let Some(function) = module.globals[id].as_function_mut() else { continue };
        let was_marked_by_convention = function.convention == PTX_KERNEL;
        use_c_convention(&mut function.convention);
        for inst in function.body.iter_mut().flat_map(|body| body.insts.items_mut()) {
            inst.op
                .as_call_mut()
                .into_iter()
                .for_each(|call| use_c_convention(&mut call.convention));
        }
        if was_marked_by_convention && !is_annotated(module, id, b"kernel") {
            add(module, id, "kernel", 1);
        }
        move_attributes(module, id, dialect, losses);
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

fn number(module: &mut Module, number: u64) -> MdId {
    let constant = module.int(TypeId::I32, number.into());
    module.metadata.value(constant)
}

fn add(module: &mut Module, id: GlobalId, key: &str, value: u64) {
    let value = number(module, value);
    add_node(module, id, key, value);
}

fn add_node(module: &mut Module, id: GlobalId, key: &str, value: MdId) {
    let parts = [module.metadata.value(id.into()), module.metadata.string(key.as_bytes()), value];
    let node = module.metadata.tuple(parts);
    module.metadata.named_mut(ANNOTATIONS).push(node);
}

fn move_attributes(module: &mut Module, id: GlobalId, dialect: Dialect, losses: &mut Losses) {
    let Some(list) = module.globals[id].as_function().map(|function| function.attributes) else {
        return;
    };
    let (mut annotations, mut grid_constants) = (Vec::new(), Vec::new());
    let list = module.attributes.edit_all(list, |slot, set| {
        set.retain(|attribute| match (attribute, slot) {
            (Attribute::String { key, .. }, AttrSlot::Param(index))
                if key[..] == *GRID_CONSTANT && dialect.has(Capability::GridConstant) =>
            {
                grid_constants.push(index as u64 + 1);
                false
            }
            (Attribute::String { key, value }, _) => match key.strip_prefix(b"nvvm.") {
                Some(name) => {
                    if !read_property(name, value, &mut annotations) {
                        losses.add_named(format!("attribute `\"{}\"`", key.escape_ascii()), 1);
                    }
                    false
                }
                None => true,
            },
            (
                &Attribute::Int(AttrKind::AlignStack, bytes),
                AttrSlot::Result | AttrSlot::Param(_),
            ) => {
                // The position stands above the alignment, and the result's is 0.
                let position = if let AttrSlot::Param(index) = slot { index as u64 + 1 } else { 0 };
                annotations.push(("align", position << u16::BITS | bytes));
                false
            }
            _ => true,
        });
    });
    module.globals[id]
        .as_function_mut()
        .into_iter()
        .for_each(|function| function.attributes = list);
    annotations.into_iter().for_each(|(key, value)| add(module, id, key, value));
    if !grid_constants.is_empty() {
        let positions: Vec<_> = grid_constants.into_iter().map(|at| number(module, at)).collect();
        let positions = module.metadata.tuple(positions);
        add_node(module, id, "grid_constant", positions);
    }
}

/// Says whether there is an annotation for the attribute.
fn read_property(name: &[u8], value: &[u8], annotations: &mut Vec<(&'static str, u64)>) -> bool {
    let Some((_, keys)) = PROPERTIES.iter().find(|row| row.0.as_bytes() == name) else {
        return false;
    };
    let value = String::from_utf8_lossy(value);
    let Ok(numbers) =
        value.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<_>, _>>()
    else {
        return false;
    };
    annotations.extend(keys.iter().copied().zip(numbers));
    true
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
