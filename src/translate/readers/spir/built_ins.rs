//! Gives OpenCL's built-in functions the pointees that their mangled names state.

use super::handles::{handle_struct, mangled_handle};
use super::mangled::{self, Spelled};
use crate::error::Result;
use crate::translate::model::{
    CastOp, ConstKind, FloatKind, FunctionType, Global, Module, Op, Type, TypeId, Types,
};
use crate::translate::passes::retype::{Declared, Structs};

/// The built-ins with plain names, whose pointers are `void *` or `char *`.
const UNMANGLED: &[&[u8]] = &[b"printf", b"__to_global", b"__to_local", b"__to_private"];

/// The functions that take a block, each with the number of its kernel among the parameters. The
/// block's literal follows that, and both are pointers to bytes.
const TAKING_BLOCKS: &[(&[u8], usize)] = &[
    (b"__enqueue_kernel_basic", 3),
    (b"__enqueue_kernel_basic_events", 6),
    (b"__enqueue_kernel_events_varargs", 6),
    (b"__enqueue_kernel_varargs", 3),
    (b"__get_kernel_max_sub_group_size_for_ndrange_impl", 1),
    (b"__get_kernel_preferred_work_group_size_multiple_impl", 0),
    (b"__get_kernel_sub_group_count_for_ndrange_impl", 1),
    (b"__get_kernel_work_group_size_impl", 0),
];

/// What follows `_block_invoke` and its number in the name of a block's function: nothing, or
/// `_kernel` for the kernel that calls it.
fn block_suffix(name: &[u8]) -> Option<&str> {
    let (_, rest) = str::from_utf8(name).ok()?.rsplit_once("_block_invoke")?;
    Some(rest.trim_start_matches(|c: char| c == '_' || c.is_ascii_digit()))
}

/// A block's literal holds the address of its function, which nothing reads, since OpenCL knows
/// each block statically. SPIR-V has no type for it.
pub(super) fn forget_block_addresses(module: &mut Module) -> Result<()> {
    let is_block =
        |global: &Global| global.body().is_some() && block_suffix(global.name()) == Some("");
    if !module.live_globals().any(|(_, global)| is_block(global)) {
        return Ok(());
    }
    module.replace_constants(|module, value| {
        let operands = value.as_const().map_or(&[][..], |id| module.constants.operands(id));
        let is_cast = matches!(
            module.constants.kind_of(value),
            Some(ConstKind::Expr { op: Op::Cast(CastOp::AddrSpaceCast), .. })
        );
        if is_cast && operands[0].as_global().is_some_and(|id| is_block(&module.globals[id])) {
            return Ok(module.null(module.type_of_constant(value)));
        }
        Ok(value)
    })
}

pub(super) fn declare(module: &mut Module, declared: &mut Declared) {
    let structs = &mut Structs::of(&module.types);
    let mut speller = Speller { types: &mut module.types, structs };
    let is_known = |it: &Global| it.is_declaration() || block_suffix(it.name()) == Some("kernel");
    for (id, global) in module.globals.iter().filter(|(_, global)| is_known(global)) {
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
        let bytes = || Spelled::Pointer(Box::new(Spelled::Void));
        let block = TAKING_BLOCKS.iter().find(|row| row.0 == name).map(|row| row.1);
        let spelled = match name {
            _ if block_suffix(name) == Some("kernel") => vec![bytes(); params.len()],
            _ if block.is_some() => {
                let events = Spelled::Pointer(Box::new(Spelled::Named("ocl_clkevent")));
                let spell = |at: usize| match block {
                    Some(kernel) if at == kernel || at == kernel + 1 => bytes(),
                    Some(6) if at == 4 || at == 5 => events.clone(),
                    _ => Spelled::Void,
                };
                (0..params.len()).map(spell).collect()
            }
            b"__translate_sampler_initializer" => {
                result = self.typed(result, &Spelled::Named("ocl_sampler"));
                vec![Spelled::Int(32)]
            }
            _ if UNMANGLED.contains(&name) => {
                result = self.typed(result, &bytes());
                vec![bytes()]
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
