//! Makes running out of memory a refusal like any other. Left to itself, Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};

use crate::failure::REFUSAL_STATUS;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// The system's allocator, but it ends the program where that has no memory.
struct Allocator;

// SAFETY: Every block is the system's, and is handed on as it comes.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promises are those that this needs.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promises are those that this needs.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller's promises are those that this needs.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller's promises are those that this needs.
        unsafe { System.dealloc(block, layout) }
    }
}

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let message = b"llvm-compat: error: out of memory\n";
        // SAFETY: The message is valid for its length. Neither call allocates or unwinds.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(REFUSAL_STATUS.into());
        }
    }
    block
}
