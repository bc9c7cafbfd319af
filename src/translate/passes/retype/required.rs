//! The types that LLVM, its tools and the C library expect of certain symbols.

use super::intrinsics;
use crate::translate::catalog::library::{BYTE_FUNCTIONS, NUMBER_PARSERS};
use crate::translate::catalog::patterns::is_among;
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
            // `lli` insists on it.
            expected.customary.push((id, with_strings(types, ty, 0)));
        } else if is_library_function(global, BYTE_FUNCTIONS) {
            expected.customary.push((id, ty));
        } else if is_library_function(global, NUMBER_PARSERS) {
            expected.customary.push((id, with_strings(types, ty, 1)));
        }
    }
    expected
}

fn is_library_function(global: &Global, names: &str) -> bool {
    // Most names in C++ are those of members or in `std`, and none of the lists is.
    global.as_function().is_some()
        && !global.name().starts_with(b"_ZN")
        && !global.name().starts_with(b"_ZS")
        && !global.linkage.is_local()
        && str::from_utf8(global.name()).is_ok_and(|name| is_among(names, name))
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

/// A signature whose pointers are `i8**` from the parameter `first` on.
fn with_strings(types: &mut Types, opaque: TypeId, first: usize) -> TypeId {
    let Some(function) = types.as_function(opaque).cloned() else { return opaque };
    let (strings, mut params) = (types.pointer_to(TypeId::PTR, 0), function.params.to_vec());
    for param in params.iter_mut().skip(first).filter(|param| **param == TypeId::PTR) {
        *param = strings;
    }
    types.function(function.result, &params, function.variadic)
}
