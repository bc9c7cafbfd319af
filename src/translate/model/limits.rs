//! The limits on input, which keep every later stage within bounded time, memory and stack.

use crate::error::{Result, fail};
use crate::translate::model::Value;

/// The size of the largest bitcode that is read: 1 GiB.
pub const MAX_INPUT_BYTES: usize = 1 << 30;
/// The values of one function, the constants, the globals or the metadata of a module.
/// It leaves room for what later stages add.
pub(crate) const ITEMS: usize = Value::LIMIT / 4;
/// How deep types nest, and how deep constants do.
pub(crate) const NESTING: u32 = 1024;
/// The parts of one type when it is written out in full.
pub(crate) const TYPE_PARTS: u32 = 1 << 20;
/// The same with the bodies of identified structs.
pub(crate) const TYPE_PARTS_IN_MEMORY: u32 = 1 << 22;
/// The parts of one constant when it is written out in full.
pub(crate) const CONSTANT_PARTS: u32 = 1 << 26;
pub(crate) const PARAMETERS: u64 = 1 << 16;
/// Of one function, result or parameter.
pub(crate) const ATTRIBUTES: usize = 1 << 10;
pub(crate) const DATA_LAYOUT_BYTES: usize = 1 << 12;
pub(crate) const VECTOR_LANES: u64 = 1 << 16;
/// LLVM's own limits.
pub(crate) const INTEGER_BITS: u64 = 1 << 23;
pub(crate) const ADDRESS_SPACE: u64 = (1 << 24) - 1;
pub(crate) const ALIGN_LOG2: u64 = 32;

/// Some records stand for much more than they hold: a splat, a name in the string table, the
/// arguments of a function. Together they may only grow in step with the file.
#[derive(Clone, Copy)]
pub(crate) struct Allowance(usize);

impl Allowance {
    const BASE: usize = 1 << 22;
    const FOR_EACH_BYTE: usize = 16;

    pub fn for_file(bytes: usize) -> Self {
        Self(Self::BASE.saturating_add(bytes.saturating_mul(Self::FOR_EACH_BYTE)))
    }

    pub fn spent_since(self, earlier: Self) -> usize {
        earlier.0 - self.0
    }

    pub fn spend(&mut self, items: usize) -> Result<()> {
        let Some(left) = self.0.checked_sub(items) else {
            fail!(
                LimitExceeded,
                "the module's names, splats and parameters expand to more than {} items for each byte of the file",
                Self::FOR_EACH_BYTE
            );
        };
        self.0 = left;
        Ok(())
    }
}

/// The [`work_limit`](crate::translate::model::Module::work_limit) of a module, of which reading
/// takes no more than its allowance and an item for each operand.
pub(crate) fn work_for_file(bytes: usize) -> usize {
    Allowance::BASE.saturating_add(bytes.saturating_mul(4 * Allowance::FOR_EACH_BYTE))
}

pub(crate) fn check_count(count: usize, what: &str) -> Result<()> {
    if count > ITEMS {
        fail!(LimitExceeded, "there are more than {ITEMS} {what}");
    }
    Ok(())
}

/// How deep and how large something is when the parts that it shares are written out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    depth: u32,
    parts: u32,
}

impl Extent {
    pub fn around(parts: impl Iterator<Item = Self>, most_parts: u32, what: &str) -> Result<Self> {
        let whole = parts.fold(Self { depth: 0, parts: 1 }, |whole, part| Self {
            depth: whole.depth.max(part.depth + 1),
            parts: whole.parts.saturating_add(part.parts.max(1)),
        });
        if whole.depth > NESTING {
            fail!(LimitExceeded, "a {what} is nested more than {NESTING} levels deep");
        }
        if whole.parts > most_parts {
            fail!(LimitExceeded, "a {what} has more than {most_parts} parts when written out");
        }
        Ok(whole)
    }
}
