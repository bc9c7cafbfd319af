//! Arrays that end at a page with no memory behind it, so that a stray lane ends the process.

use std::ffi::c_void;
use std::ops::Deref;

pub struct Fenced<T> {
    mapping: *mut c_void,
    mapped_bytes: usize,
    start: *mut T,
    len: usize,
}

impl<T: Copy> Fenced<T> {
    pub fn new(values: &[T]) -> Self {
        let (bytes, len) = (size_of_val(values), values.len());
        // SAFETY: the mapping is new, and the values are copied to the end of its open part. That
        // ends at a page boundary, so they are aligned.
        unsafe {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let open_bytes = bytes.next_multiple_of(page);
            let mapped_bytes = open_bytes + page;
            // The last page stays reserved, or another allocation might take its place.
            let (nowhere, private) = (std::ptr::null_mut(), libc::MAP_PRIVATE | libc::MAP_ANON);
            let mapping = libc::mmap(nowhere, mapped_bytes, libc::PROT_NONE, private, -1, 0);
            assert_ne!(mapping, libc::MAP_FAILED);
            assert_eq!(libc::mprotect(mapping, open_bytes, libc::PROT_READ | libc::PROT_WRITE), 0);
            let start = mapping.byte_add(open_bytes - bytes).cast::<T>();
            start.copy_from_nonoverlapping(values.as_ptr(), len);
            Self { mapping, mapped_bytes, start, len }
        }
    }

    /// The address of an element. At the length, it is that of the fence.
    pub fn address(&self, index: usize) -> *mut T {
        self.start.wrapping_add(index)
    }
}

impl<T> Deref for Fenced<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `new` put that many values there.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> Drop for Fenced<T> {
    fn drop(&mut self) {
        // SAFETY: it is the whole mapping, and nothing borrows it.
        unsafe { libc::munmap(self.mapping, self.mapped_bytes) };
    }
}
