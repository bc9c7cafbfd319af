//! Small blocks, cut in turn from large regions. A module's many short lists then lie side by side
//! in the order in which passes visit them, and cost a few instructions each.
//!
//! Regions are never given back, so a block may be freed by any thread, whose pool then has it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

use super::{HUGE_PAGE, prepared};

/// The alignment of every block, and what its size is a multiple of.
const UNIT: usize = 16;
const LARGEST: usize = 256 << 10;
/// There are 2 to this power classes between a size and its double.
const FINENESS: u32 = 3;
const CLASSES: usize = Class::of_size(LARGEST).index + 1;
/// Regions double from the first size to the last, so that a small job touches no huge page.
const FIRST_REGION: usize = HUGE_PAGE / 2;
const LAST_REGION: usize = 16 * HUGE_PAGE;

struct Pool {
    /// The first free block of each class, which holds the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    /// What is left of the newest region.
    rest: Cell<(*mut u8, usize)>,
    next_region: Cell<usize>,
}

thread_local! {
    // Constant and with no destructor, so using it never allocates or fails.
    static POOL: Pool = const {
        Pool {
            free: [const { Cell::new(null_mut()) }; CLASSES],
            rest: Cell::new((null_mut(), 0)),
            next_region: Cell::new(FIRST_REGION),
        }
    };
}

/// Blocks of one size.
#[derive(Clone, Copy, PartialEq)]
pub struct Class {
    index: usize,
    size: usize,
}

impl Class {
    #[inline]
    pub fn of(layout: Layout) -> Option<Self> {
        (layout.size() <= LARGEST && layout.align() <= UNIT).then(|| Self::of_size(layout.size()))
    }

    #[inline]
    const fn of_size(size: usize) -> Self {
        let last_unit = size.saturating_sub(1) / UNIT;
        let shift = (last_unit | 1 << FINENESS).ilog2() - FINENESS;
        let steps = last_unit >> shift;
        Self { index: ((shift as usize) << FINENESS) + steps, size: ((steps + 1) << shift) * UNIT }
    }

    #[inline]
    pub fn take(self) -> *mut u8 {
        POOL.with(|pool| {
            let block = pool.free[self.index].get();
            if block.is_null() {
                return pool.cut(self.size);
            }
            // SAFETY: `give_back` wrote an address there, and nothing has had the block since.
            pool.free[self.index].set(unsafe { block.cast::<*mut u8>().read() });
            block
        })
    }

    /// # Safety
    ///
    /// The block is from [`Self::take`] of this class, and is not used afterwards.
    #[inline]
    pub unsafe fn give_back(self, block: *mut u8) {
        let next = POOL.with(|pool| pool.free[self.index].replace(block));
        // SAFETY: The block is ours again, and a unit has the room and alignment for an address.
        unsafe { block.cast::<*mut u8>().write(next) };
    }
}

impl Pool {
    #[inline]
    fn cut(&self, size: usize) -> *mut u8 {
        let (mut start, mut len) = self.rest.get();
        if len < size {
            (start, len) = self.new_region();
        }
        self.rest.set((start.wrapping_add(size), len - size));
        start
    }

    #[cold]
    fn new_region(&self) -> (*mut u8, usize) {
        let size = self.next_region.replace(LAST_REGION.min(2 * self.next_region.get()));
        let align = if size >= HUGE_PAGE { HUGE_PAGE } else { UNIT };
        // SAFETY: The size is small and not zero, and the alignment is a power of two.
        let region = unsafe { System.alloc(Layout::from_size_align_unchecked(size, align)) };
        (prepared(region, size), size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_has_a_class_that_holds_it_with_little_waste() {
        let mut sizes = [None; CLASSES];
        for size in 1..=LARGEST {
            let class = Class::of_size(size);
            assert!((size..size + UNIT.max(size >> FINENESS) + 1).contains(&class.size));
            assert_eq!(class.size % UNIT, 0);
            assert_eq!(*sizes[class.index].get_or_insert(class.size), class.size);
        }
    }
}
