//! Gives OpenCL's built-in functions the pointees that their mangled names state.

use super::handles::{handle_struct, mangled_handle};
use super::mangled::{self, Spelled};
use crate::translate::model::{FloatKind, FunctionType, Module, Type, TypeId, Types};
use crate::translate::passes::retype::{Declared, Structs};

/// The built-ins with plain names, whose pointers are `void *` or `char *`.
const UNMANGLED: &[&[u8]] = &[b"printf", b"__to_global", b"__to_local", b"__to_private"];

pub(super) fn declare(module: &mut Module, declared: &mut Declared) {
    let structs = &mut Structs::of(&module.types);
    let mut speller = Speller { types: &mut module.types, structs };
    for (id, global) in module.globals.iter().filter(|(_, global)| global.is_declaration()) {
        let opaque = speller.types.as_function(global.value_type).cloned();
        if let Some(typed) = opaque.and_then(|opaque| speller.signature(global.name(), opaque)) {
            declared.symbols.push((id, speller.types.intern(Type::Function(typed))));
        }
    }
}

struct Speller<'a> {
    types: &'a mut Types,
    structs: &'a mut Structs,
}

impl Speller<'_> {
    /// The signature with the pointees that the name tells; other pointers stay opaque.
    fn signature(&mut self, name: &[u8], opaque: FunctionType) -> Option<FunctionType> {
        let FunctionType { mut result, params, variadic } = opaque;
        let spelled = match name {
            b"__translate_sampler_initializer" => {
                result = self.typed(result, &Spelled::Named("ocl_sampler"));
                vec![Spelled::Int(32)]
            }
            _ if UNMANGLED.contains(&name) => {
                let bytes = Spelled::Pointer(Box::new(Spelled::Void));
                result = self.typed(result, &bytes);
                vec![bytes]
            }
            _ => mangled::parameters(name)?,
        };
        // The asynchronous copies return the event that they take.
        if let Some(event @ Spelled::Named("ocl_event")) = spelled.last() {
            result = self.typed(result, event);
        }
        (spelled.len() == params.len()).then(|| {
            let params = params.iter().zip(&spelled).map(|(&ty, spelled)| self.typed(ty, spelled));
            FunctionType { result, params: params.collect(), variadic }
        })
    }

    /// The typed form of `opaque`, if that is a pointer and the name says to what.
    fn typed(&mut self, opaque: TypeId, spelled: &Spelled) -> TypeId {
        match (self.types[opaque].clone(), self.pointee(spelled)) {
            (Type::Pointer { address_space, .. }, Some(pointee)) => {
                self.types.pointer_to(pointee, address_space)
            }
            _ => opaque,
        }
    }

    fn pointee(&mut self, pointer: &Spelled) -> Option<TypeId> {
        match pointer {
            Spelled::Pointer(pointee) => self.in_memory(pointee),
            Spelled::Named(name) => {
                Some(handle_struct(self.types, self.structs, mangled_handle(name)?))
            }
            _ => None,
        }
    }

    fn in_memory(&mut self, spelled: &Spelled) -> Option<TypeId> {
        Some(match spelled {
            Spelled::Void | Spelled::Bool => TypeId::I8,
            Spelled::Int(bits) => self.types.int(*bits),
            Spelled::Half => self.types.intern(Type::Float(FloatKind::Half)),
            Spelled::Float => TypeId::FLOAT,
            Spelled::Double => TypeId::DOUBLE,
            Spelled::Vector(len, element) => {
                let element = self
                    .in_memory(element)
                    .filter(|&ty| *len > 0 && self.types.scalar_bits(ty).is_some())?;
                self.types.vector(element, *len)
            }
            // Only events are passed by address, and they are in address space 0.
            Spelled::Named("ocl_event" | "ocl_clkevent") => {
                let event = self.pointee(spelled)?;
                self.types.pointer_to(event, 0)
            }
            Spelled::Named(_) | Spelled::Pointer(_) => return None,
        })
    }
}
