//! `!func_sanitize`, the words by which `-fsanitize=function` knows a function's type. LLVM 15 and 16
//! put them at the function's start and later releases before it, so each gets them as plain data.

use crate::translate::catalog::{LossClass, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{BinaryOp, CastOp, GlobalId, MdId, Module, Op, TypeId, Value};
use crate::translate::rewrite::Losses;

const KIND: &str = "func_sanitize";
const AT_THE_START: Releases = releases!(15, 16);
const BEFORE_THE_START: Releases = releases!(17);

pub(crate) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) {
    let Some(era) =
        [AT_THE_START, BEFORE_THE_START].into_iter().find(|era| era.contains(target.source))
    else {
        return;
    };
    let kind =
        module.metadata.kinds.ids().find(|&kind| module.metadata.kinds[kind] == *KIND.as_bytes());
    let Some(kind) = kind.filter(|_| !target.within(era)) else { return };
    for id in module.globals.ids() {
        let attachments = &mut module.globals[id].attachments;
        let Some(at) = attachments.iter().position(|attachment| attachment.kind == kind) else {
            continue;
        };
        let node = attachments.remove(at).node;
        if !module.globals[id].is_declaration()
            && place_words(module, target, id, node, era).is_none()
        {
            losses.note_as(LossClass::Instrumentation, "metadata", KIND);
        }
    }
}

fn place_words(
    module: &mut Module,
    target: &Target,
    id: GlobalId,
    node: MdId,
    era: Releases,
) -> Option<()> {
    let word = |index| module.metadata.as_value(module.metadata.element(node, index)?);
    let mut words = [word(0)?, word(1)?];
    // Nothing may come between the words and the function.
    if module.function_string(id, "patchable-function-prefix").is_some()
        || !target.within(releases!(3.6))
    {
        return None;
    }
    if era == AT_THE_START {
        words[1] = distance(module, target, id.into(), words[1])?;
    }
    let ty = module.types.literal_struct(&words.map(|word| module.type_of_constant(word)), true);
    let data = module.aggregate(ty, &words);
    let function = module.globals[id].as_function_mut()?;
    let place = if era == AT_THE_START { &mut function.prologue } else { &mut function.prefix };
    place.is_none().then(|| *place = Some(data))
}

/// As an `i32`.
fn distance(module: &mut Module, target: &Target, from: Value, to: Value) -> Option<Value> {
    to.as_global()?;
    let address = module.types.int(target.layout.bits(&module.types, TypeId::PTR) as u32);
    let ends = [to, from].map(|end| module.const_cast(CastOp::PtrToInt, end, address));
    let distance = module.const_expr(Op::Binary(BinaryOp::Sub), address, &ends);
    Some(if address == TypeId::I32 {
        distance
    } else {
        module.const_cast(CastOp::Trunc, distance, TypeId::I32)
    })
}
