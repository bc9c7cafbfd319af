//! What no rewrite can mend. The module is still valid and may serve another tool than `llc`, so the
//! user is warned and nothing is refused.

use crate::translate::catalog::{Architecture, AttrKind, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    AttrSlot, Attribute, DataLayout, FloatKind, Global, Module, Type, TypeId,
};
use crate::translate::rewrite::Losses;

/// A larger struct is returned in memory.
const RESULT_BYTES: u64 = 32;
/// The bits of `memory(...)` that stand for writing.
const WRITES: u64 = 0xaaaa_aaaa_aaaa_aaaa;

pub(crate) fn warn(
    module: &Module,
    target: &Target,
    source_layout: &DataLayout,
    losses: &mut Losses,
) {
    let (dialect, architecture) = (target.dialect, target.triple.architecture);
    let has_type = |kind| {
        let is_such = |ty| module.types[module.types.scalar(ty)] == Type::Float(kind);
        let mut bodies = module.live_globals().filter_map(|(_, global)| global.body());
        module.types.ids().any(is_such)
            && bodies.any(|body| {
                body.args.iter().any(|it| is_such(it.ty))
                    || body.insts.items().iter().any(|it| is_such(it.ty))
            })
    };
    if target.loses(architecture.back_end_releases()) {
        let first = architecture.back_end_releases().first;
        losses
            .warn(format!("LLVM has no finished back end for {:?} before {first}", module.triple));
    }
    if architecture == Architecture::RiscV && target.within(releases!(9, 9)) && target.is_older() {
        let advice = "LLVM 9 takes RISC-V's float ABI only from llc's `-target-abi` and `-mattr`";
        losses.warn(advice.to_owned());
    }
    if architecture == Architecture::SystemZ
        && target.loses(releases!(21))
        && has_type(FloatKind::Half)
    {
        losses.warn(format!("the SystemZ back end of LLVM {dialect} cannot compile `half`"));
    }
    if target.triple.is_x86() && target.loses(releases!(15)) && has_type(FloatKind::BFloat) {
        losses.warn(format!("the x86 back end of LLVM {dialect} cannot compile `bfloat`"));
    }

    let moves = |ty: TypeId| {
        let offsets = |layout: &DataLayout| layout.struct_layout(&module.types, ty).offsets.clone();
        module.types.as_struct(ty).is_some()
            && source_layout.size(&module.types, ty) > RESULT_BYTES
            && offsets(source_layout) != offsets(&target.layout)
    };
    let returns_moved_struct = |global: &&Global| {
        !global.linkage.is_local()
            && module.types.as_function(global.value_type).is_some_and(|it| moves(it.result))
    };
    let globals = || module.live_globals().map(|(_, global)| global);
    if architecture != Architecture::Nvptx
        && let Some(global) = globals().find(returns_moved_struct)
    {
        losses.warn(format!(
            "{} returns a struct in memory, whose fields have other offsets in dialect {dialect}; \
             only converted code can be at both ends of its calls",
            global.display_name()
        ));
    }

    let only_spins = |global: &&Global| {
        let Some(function) = global.as_function().filter(|it| it.body.is_some()) else {
            return false;
        };
        let set = module.attributes.get(function.attributes, AttrSlot::Function);
        let writes_nothing = |attribute: &Attribute| match *attribute {
            Attribute::Int(AttrKind::Memory, effects) => effects & WRITES == 0,
            _ => matches!(attribute.kind(), Some(AttrKind::ReadNone | AttrKind::ReadOnly)),
        };
        set.contains(&Attribute::Flag(AttrKind::NoReturn))
            && !set.contains(&Attribute::Flag(AttrKind::MustProgress))
            && set.iter().any(writes_nothing)
    };
    if target.loses(releases!(12))
        && let Some(global) = globals().find(only_spins)
    {
        losses.warn(format!(
            "{} may loop forever without a side effect, and an optimiser before LLVM 12 removes such calls",
            global.display_name()
        ));
    }
}
