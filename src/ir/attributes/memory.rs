//! What a function or call may do to memory, which several attributes say together.

use super::{Attribute, Attributes};
use crate::sys;

pub(super) const ANY_ACCESS: u32 = sys::LC_MEMORY_READ | sys::LC_MEMORY_WRITE;
pub(super) const ANY_MEMORY: u32 =
    sys::LC_MEMORY_ARGUMENTS | sys::LC_MEMORY_INACCESSIBLE | sys::LC_MEMORY_OTHER;

impl Attribute<'_> {
    /// The effects that it leaves a function.
    pub(super) fn memory_effects(self) -> Option<u32> {
        Some(match self {
            Self::NoMemoryAccess => 0,
            Self::ReadOnly => sys::LC_MEMORY_READ | ANY_MEMORY,
            Self::WriteOnly => sys::LC_MEMORY_WRITE | ANY_MEMORY,
            Self::ArgumentMemoryOnly => ANY_ACCESS | sys::LC_MEMORY_ARGUMENTS,
            Self::InaccessibleMemoryOnly => ANY_ACCESS | sys::LC_MEMORY_INACCESSIBLE,
            _ => return None,
        })
    }
}

impl Attributes<'_> {
    pub(super) fn memory_effects(self, attribute: Attribute<'_>) -> Option<u32> {
        attribute.memory_effects().filter(|_| self.place == sys::LC_PLACE_FUNCTION)
    }

    pub(super) fn memory(self) -> u32 {
        // SAFETY: the holder is a live function or call.
        unsafe { sys::lc_memory_get(self.holder.raw()) }
    }

    pub(super) fn set_memory(self, effects: u32) {
        let has_any = effects & ANY_ACCESS != 0 && effects & ANY_MEMORY != 0;
        // SAFETY: the holder is a live function or call.
        unsafe { sys::lc_memory_set(self.holder.raw(), if has_any { effects } else { 0 }) }
    }
}
