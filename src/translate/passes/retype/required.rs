//! The types that LLVM, its tools and the C library expect of certain symbols.

use super::intrinsics;
use crate::translate::catalog::library::{BYTE_FUNCTION_PREFIXES, BYTE_FUNCTIONS};
use crate::translate::model::{Global, GlobalId, Linkage, Module, Type, TypeId, Types};

/// Each symbol with its typed type, in which `ptr` stands for `i8*`.
pub(super) struct Expected {
    /// What holds unless something else is declared.
    pub customary: Vec<(GlobalId, TypeId)>,
    /// What holds whatever is declared.
    pub required: Vec<(GlobalId, TypeId)>,
}

pub(super) fn expected_types(module: &mut Module) -> Expected {
    let mut expected = Expected { customary: Vec::new(), required: Vec::new() };
    let Module { globals, types, .. } = module;
    for (id, global) in globals.iter() {
        let (name, ty) = (global.name(), global.value_type);
        if global.is_intrinsic() && !global.is_only_vendors() {
            expected.required.push((id, intrinsics::required_type(types, name, ty)));
        } else if matches!(name, b"llvm.global_ctors" | b"llvm.global_dtors") {
            expected.required.push((id, constructor_list(types, ty)));
        } else if global.linkage == Linkage::Appending {
            expected.required.push((id, ty));
        } else if name == b"main" {
            expected.customary.push((id, main_type(types, ty)));
        } else if takes_bytes(global) {
            expected.customary.push((id, ty));
        }
    }
    expected
}

fn takes_bytes(global: &Global) -> bool {
    let name = global.name();
    global.is_declaration()
        && (BYTE_FUNCTIONS.iter().any(|known| known.as_bytes() == name)
            || BYTE_FUNCTION_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes())))
}

/// `[N x { i32, void ()*, i8* }]`, with or without the last field.
fn constructor_list(types: &mut Types, opaque: TypeId) -> TypeId {
    let Type::Array { element, len } = types[opaque] else { return opaque };
    let Some(entry) = types.as_struct(element) else { return opaque };
    let mut fields = entry.fields.to_vec();
    if let Some(space) = fields.get(1).and_then(|&function| types.address_space(function)) {
        let constructor = types.function(TypeId::VOID, &[], false);
        fields[1] = types.pointer_to(constructor, space);
    }
    let entry = types.literal_struct(&fields, false);
    types.array(entry, len)
}

/// `lli` insists on `i8**` for the arguments and the environment.
fn main_type(types: &mut Types, opaque: TypeId) -> TypeId {
    let Some(main) = types.as_function(opaque).cloned() else { return opaque };
    let strings = types.pointer_to(TypeId::PTR, 0);
    let params: Vec<_> =
        main.params.iter().map(|&ty| if ty == TypeId::PTR { strings } else { ty }).collect();
    types.function(main.result, &params, main.variadic)
}
