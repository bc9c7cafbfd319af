//! The program's allocator. Running out of memory is a refusal like any other; left to itself,
//! Rust would abort.

mod pool;

use std::alloc::{GlobalAlloc, Layout, System};

use self::pool::Class;
use crate::failure::REFUSAL_STATUS;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Takes a block from the [`pool`] if its layout has a [`Class`], and else from the system.
struct Allocator;

// SAFETY: The layout alone says who owns a block, and callers give it back with the layout that
// they asked for. A class's blocks are large and aligned enough for each of its layouts.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match Class::of(layout) {
            Some(class) => class.take(),
            // SAFETY: The caller's promises are those that this needs.
            None => prepared(unsafe { System.alloc(layout) }, layout.size()),
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let Some(block) = Class::of(layout).map(Class::take) else {
            // SAFETY: The caller's promises are those that this needs.
            return prepared(unsafe { System.alloc_zeroed(layout) }, layout.size());
        };
        // SAFETY: The block is at least this long, and nothing else has it.
        unsafe { block.write_bytes(0, layout.size()) };
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller promises that the size is valid with this alignment.
        let resized = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (Class::of(layout), Class::of(resized)) {
            // SAFETY: The caller's promises are those that this needs; the block is the system's.
            (None, None) => prepared(unsafe { System.realloc(block, layout, size) }, size),
            (old, new) if old == new => block,
            // SAFETY: Both blocks are live, apart, and no shorter than what is copied.
            _ => unsafe {
                let moved = self.alloc(resized);
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
                moved
            },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match Class::of(layout) {
            // SAFETY: With this layout it came from this class, and the caller is done with it.
            Some(class) => unsafe { class.give_back(block) },
            // SAFETY: The caller's promises are those that this needs; the block is the system's.
            None => unsafe { System.dealloc(block, layout) },
        }
    }
}

const HUGE_PAGE: usize = 2 << 20;

/// Makes the system's answer fit for use, or ends the program if it had no memory.
#[inline(never)]
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn prepared(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        let message = b"llvm-compat: error: out of memory\n";
        // SAFETY: The message is valid for its length. Neither call allocates or unwinds.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(REFUSAL_STATUS.into());
        }
    }
    // With small pages, faults take a sixth of a conversion's time.
    #[cfg(target_os = "linux")]
    if size >= HUGE_PAGE {
        // SAFETY: This advice changes no contents, of the block or of what shares its pages.
        unsafe {
            let lead = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(lead).cast(), lead + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_keep_their_contents_as_others_come_go_and_grow() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut blocks: Vec<(u8, Vec<u8>)> = (0..64).map(|mark| (mark, Vec::new())).collect();
        for _ in 0..4000 {
            let (mark, block) = &mut blocks[random.usize(..64)];
            assert!(block.iter().all(|byte| byte == mark));
            let len = random.usize(..1 << 20) >> random.u32(..20);
            if random.bool() {
                *block = vec![0; len];
                assert!(block.iter().all(|&byte| byte == 0));
                block.fill(*mark);
            } else {
                block.resize(len, *mark);
                block.shrink_to_fit();
            }
        }
        // A thread that allocated nothing takes these into its own pool, and uses them again.
        let reuse = std::thread::spawn(move || {
            blocks.into_iter().all(|(mark, block)| block == vec![mark; block.len()])
        });
        assert!(reuse.join().unwrap());
    }
}
