//! Long vectors as arguments on 64-bit Windows, which arrive as the addresses of their parts. Where
//! one is stored straight into a local, some back ends take those addresses for the local itself.

use crate::translate::catalog::{Architecture, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{Module, Op, TypeId, Value};

const REGISTER_BITS: u64 = 128;

/// Leads each such argument through a shuffle that changes nothing.
pub(crate) fn separate(module: &mut Module, target: &Target) {
    if target.triple.architecture != Architecture::X86_64
        || !target.triple.is_windows()
        || !target.within(releases!(5, 10))
        || !target.is_older()
    {
        return;
    }
    for id in module.global_ids() {
        module.with_body(id, |module, body| {
            for index in 0..body.args.len() {
                let (argument, ty) = (Value::arg(index), body.args[index].ty);
                let is_long = target.layout.bits(&module.types, ty) > REGISTER_BITS;
                let Some((lanes @ ..=512, false)) = module.types.shape(ty).filter(|_| is_long)
                else {
                    continue;
                };
                let picks: Vec<_> =
                    (0..lanes).map(|lane| module.int(TypeId::I32, lane.into())).collect();
                let mask_type = module.types.vector(TypeId::I32, lanes);
                let copy = body.create(Op::ShuffleVector, ty, &[]);
                body.map_operands(
                    |operand| if operand == argument { copy.into() } else { operand },
                );
                body.set_operands(
                    copy,
                    &[argument, module.undef(ty), module.aggregate(mask_type, &picks)],
                );
                body.insert(body.layout[0], 0, &[copy]);
            }
        });
    }
}
