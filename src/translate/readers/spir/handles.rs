//! Images, samplers, events and their kin. LLVM 17 made them `target("spirv.…")` types; the
//! translator for LLVM 14 knows them as pointers to structs named `opencl.…_t`.

use super::space::{CONSTANT, GLOBAL, PRIVATE};
use crate::Result;
use crate::translate::model::{Module, TargetType, Type, TypeId, Types};
use crate::translate::passes::retype::{Declared, Structs, replace_types};

/// The struct that a handle such as `image2d_ro` or `event` points to.
pub(super) fn handle_struct(types: &mut Types, structs: &mut Structs, handle: &str) -> TypeId {
    structs.named(types, format!("opencl.{handle}_t").as_bytes())
}

/// The handle that a mangled name spells as, for instance, `ocl_image2d_ro`.
pub(super) fn mangled_handle(name: &str) -> Option<&str> {
    match name.strip_prefix("ocl_")? {
        "clkevent" => Some("clk_event"),
        "reserveid" => Some("reserve_id"),
        // Its name does not say whether it is read or written.
        "pipe" => None,
        handle => Some(handle),
    }
}

/// Replaces the target types by pointers, and declares what these point to. One that OpenCL does
/// not have stays, for lowering to refuse.
pub(crate) fn replace_target_types(module: &mut Module, declared: &mut Declared) -> Result<()> {
    let types = &mut module.types;
    if !types.ids().any(|id| matches!(types[id], Type::Target(_))) {
        return Ok(());
    }
    let structs = &mut Structs::of(types);
    let (mut typed, mut opaque) = (Vec::new(), Vec::new());
    for id in types.ids() {
        let ty = types[id].clone();
        let handle = if let Type::Target(target) = &ty { target_handle(target) } else { None };
        if let Some((handle, address_space)) = handle {
            let pointee = handle_struct(types, structs, &handle);
            typed.push(types.pointer_to(pointee, address_space));
            opaque.push(types.opaque_pointer(address_space));
            continue;
        }
        for new in [&mut typed, &mut opaque] {
            let is_kept = ty.is_identified_struct();
            new.push(if is_kept {
                id
            } else {
                types.intern(ty.map_parts(|part| new[part.index()]))
            });
        }
    }
    declared.remember(module, |ty| typed[ty.index()]);
    replace_types(module, &opaque)
}

/// The name and address space of the handle that a target type stands for.
fn target_handle(ty: &TargetType) -> Option<(String, u32)> {
    let access = |qualifier: u32| ["ro", "wo", "rw"].get(qualifier as usize);
    Some(match (ty.name.strip_prefix(b"spirv.")?, &ty.ints[..]) {
        (b"Sampler", []) => ("sampler".to_owned(), CONSTANT),
        (b"Event", []) => ("event".to_owned(), PRIVATE),
        (b"DeviceEvent", []) => ("clk_event".to_owned(), PRIVATE),
        (b"Queue", []) => ("queue".to_owned(), PRIVATE),
        (b"ReserveId", []) => ("reserve_id".to_owned(), PRIVATE),
        (b"Pipe", &[qualifier]) => (format!("pipe_{}", access(qualifier)?), GLOBAL),
        // OpenCL leaves the use with a sampler and the format unknown, which is 0.
        (b"Image", &[dimensions, depth, arrayed, multisampled, 0, 0, qualifier]) => {
            let shape = match dimensions {
                0 => "1d",
                1 => "2d",
                2 => "3d",
                5 => "1d_buffer",
                _ => return None,
            };
            let traits = [(arrayed, "_array"), (multisampled, "_msaa"), (depth, "_depth")];
            let traits: String =
                traits.iter().filter(|(has, _)| *has == 1).map(|it| it.1).collect();
            (format!("image{shape}{traits}_{}", access(qualifier)?), GLOBAL)
        }
        _ => return None,
    })
}
