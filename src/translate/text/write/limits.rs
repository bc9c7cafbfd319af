//! What text cannot hold although bitcode can.

use super::Writer;
use crate::Result;
use crate::error::fail;
use crate::translate::model::Module;

/// Text repeats a type or constant wherever bitcode refers to it, so sharing can make a small
/// module astronomically long. These bound the parts of a single one, repeats counted.
const MOST_PARTS_OF_A_TYPE: u64 = 1 << 20;
const MOST_PARTS_OF_A_CONSTANT: u64 = 1 << 26;

/// For each unit of the module's work limit, which follows the size of its bitcode.
const BYTES_FOR_EACH_UNIT: usize = 16;

fn longest_text(module: &Module) -> usize {
    module.work_limit.saturating_mul(BYTES_FOR_EACH_UNIT)
}

impl Writer<'_> {
    /// From here on types, values and metadata are left out, and [`check_length`] fails.
    #[inline]
    pub(super) fn is_too_long(&mut self) -> bool {
        let pool = self.types.pool_len();
        self.was_too_long |= self.out.len() + pool > longest_text(self.module) || pool > 1 << 30;
        self.was_too_long
    }
}

pub(super) fn check_length(writer: &Writer) -> Result<()> {
    if writer.was_too_long {
        let longest = longest_text(writer.module);
        fail!(
            LimitExceeded,
            "as text, the module would have more than {longest} bytes; write bitcode"
        );
    }
    Ok(())
}

pub(super) fn check(module: &Module) -> Result<()> {
    let Module { types, constants, .. } = module;
    let type_parts = types.ids().map(|id| {
        // An identified struct is spelt by its name.
        let parts = types[id].parts().filter(move |_| !types[id].is_identified_struct());
        parts.map(|part| Some(part.index()))
    });
    check_parts("type", MOST_PARTS_OF_A_TYPE, type_parts)?;

    let constant_parts = constants.ids().map(|id| {
        constants.operands(id).iter().map(|operand| operand.as_const().map(|part| part.index()))
    });
    check_parts("constant", MOST_PARTS_OF_A_CONSTANT, constant_parts)
}

/// Each item lists its parts: earlier items by their index, and `None` for a leaf.
fn check_parts(
    what: &str,
    most: u64,
    items: impl Iterator<Item = impl Iterator<Item = Option<usize>>>,
) -> Result<()> {
    let mut totals: Vec<u64> = Vec::new();
    for parts in items {
        let own = parts.map(|part| part.and_then(|index| totals.get(index).copied()).unwrap_or(1));
        let total = own.fold(1, u64::saturating_add);
        if total > most {
            fail!(
                LimitExceeded,
                "as text, a {what} would have more than {most} parts; write bitcode"
            );
        }
        totals.push(total);
    }
    Ok(())
}
