//! Which types need a carrier, and which carrier.

use crate::translate::catalog::conventions::{HalfPassing, half_passing};
use crate::translate::catalog::{Architecture, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{FloatKind, GlobalId, Module, Type, TypeId, Types};

/// Before these, a back end makes the lanes of a short vector wider, and not their number greater.
const X86_WIDENS_VECTORS: Releases = releases!(10);
const WASM_WIDENS_VECTORS: Releases = releases!(14);
const VECTOR_REGISTER_BITS: u32 = 128;
const WIDEST_REGISTER_BITS: u32 = 512;
/// Front ends pass a struct of up to so many floats as an array.
const MOST_ELEMENTS: u64 = 4;

/// How a value is put into its carrier.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// Its lanes are the carrier's first, and their bits the lowest there.
    Bits,
    /// The same with ones above, without which the processor takes it for a NaN.
    Boxed,
    /// The carrier is the same number with more precision.
    Number,
    /// Each member has its own form.
    Fields,
}

#[derive(Clone, Copy)]
pub(super) struct Carrier {
    pub ty: TypeId,
    pub form: Form,
}

/// By the index of the type.
pub(super) fn find(module: &mut Module, target: &Target, is_result: bool) -> Vec<Option<Carrier>> {
    // A declaration may say nothing of the processor, so the definitions speak for it.
    let has_vectors = module
        .globals
        .ids()
        .any(|id| module.globals[id].body().is_some() && has_vector_registers(module, target, id));
    let types = &mut module.types;
    let mut carriers = Vec::with_capacity(types.len());
    for ty in types.ids() {
        carriers.push(match types[ty] {
            Type::Struct(_) | Type::Array { .. } => for_aggregate(types, ty, &carriers),
            Type::Float(FloatKind::Half) if has_vectors || !target.triple.is_x86() => {
                for_half(types, target, is_result)
            }
            Type::Vector { element, len, scalable: false } if has_vectors => {
                for_vector(types, target, element, len)
            }
            _ => None,
        });
    }
    carriers
}

fn has_vector_registers(module: &Module, target: &Target, function: GlobalId) -> bool {
    let stated = |name| module.stated_feature(function, name);
    let by_default = match target.triple.architecture {
        Architecture::Wasm => return stated("simd128") == Some(true),
        Architecture::X86 => module.function_string(function, "target-cpu") == Some("pentium4"),
        Architecture::X86_64 => true,
        _ => return false,
    };
    stated("sse2").unwrap_or(by_default) && stated("soft-float") != Some(true)
}

fn for_aggregate(types: &mut Types, ty: TypeId, known: &[Option<Carrier>]) -> Option<Carrier> {
    let carrier = |part: TypeId| known.get(part.index()).copied().flatten().map(|it| it.ty);
    types[ty].parts().find_map(carrier)?;
    let ty = match &types[ty] {
        &Type::Array { element, len: len @ 1..=MOST_ELEMENTS } => {
            types.array(carrier(element)?, len)
        }
        Type::Struct(record) if record.name.is_none() => {
            let fields: Vec<_> =
                record.fields.iter().map(|&it| carrier(it).unwrap_or(it)).collect();
            types.literal_struct(&fields, record.packed)
        }
        _ => return None,
    };
    Some(Carrier { ty, form: Form::Fields })
}

fn for_half(types: &mut Types, target: &Target, is_result: bool) -> Option<Carrier> {
    let architecture = target.triple.architecture;
    let wanted = half_passing(architecture, target.source)?;
    if half_passing(architecture, target.dialect.release()) == Some(wanted) {
        return None;
    }
    let (ty, form) = match (wanted, architecture) {
        (HalfPassing::AsFloat, _) => (TypeId::FLOAT, Form::Number),
        (HalfPassing::AsInteger, _) => (TypeId::I16, Form::Bits),
        // A `float` would be returned in an x87 register.
        (_, Architecture::X86) if is_result => (halves(types, 1), Form::Bits),
        (_, Architecture::LoongArch | Architecture::RiscV) => (TypeId::FLOAT, Form::Boxed),
        _ => (TypeId::FLOAT, Form::Bits),
    };
    Some(Carrier { ty, form })
}

/// The integers that fill the registers of so many `half`.
fn halves(types: &mut Types, count: u32) -> TypeId {
    types.vector(TypeId::I16, count.max(VECTOR_REGISTER_BITS / u16::BITS))
}

fn for_vector(types: &mut Types, target: &Target, element: TypeId, lanes: u32) -> Option<Carrier> {
    let bits = types.scalar_bits(element).filter(|bits| matches!(bits, 8 | 16 | 32))?;
    let whole_lanes = lanes.checked_next_power_of_two()?;
    let total = bits.checked_mul(whole_lanes).filter(|&total| total <= WIDEST_REGISTER_BITS)?;
    let releases = [target.source, target.dialect.release()];
    let is_x86 = target.triple.is_x86();
    let ty = if types.float_kind(element) == Some(FloatKind::Half) {
        let is_whole = |release| {
            half_passing(Architecture::X86, release) == Some(HalfPassing::InFloatRegister)
        };
        (is_x86 && releases.map(is_whole) == [true, false]).then(|| halves(types, whole_lanes))?
    } else {
        types.int_bits(element).filter(|_| lanes > 1 && total < VECTOR_REGISTER_BITS)?;
        let widens = if is_x86 { X86_WIDENS_VECTORS } else { WASM_WIDENS_VECTORS };
        match releases.map(|release| widens.contains(release)) {
            [true, false] => types.vector(element, VECTOR_REGISTER_BITS / bits),
            [false, true] => {
                let lane = types.int(VECTOR_REGISTER_BITS / whole_lanes);
                types.vector(lane, whole_lanes)
            }
            _ => return None,
        }
    };
    Some(Carrier { ty, form: Form::Bits })
}
