//! What `shapes.zig` does, in Rust. It needs only `printf`.

#![no_std]

use core::ffi::{c_char, c_int};

unsafe extern "C" {
    fn printf(format: *const c_char, ...) -> c_int;
}

enum Shape {
    Square(u32),
    Box { width: u32, height: u32 },
}

#[inline(never)]
fn area(shape: &Shape) -> Option<u32> {
    match *shape {
        Shape::Square(side) => side.checked_mul(side),
        Shape::Box { height: 0, .. } => None,
        Shape::Box { width, height } => width.checked_mul(height),
    }
}

#[unsafe(no_mangle)]
extern "C" fn main(argc: c_int) -> c_int {
    let one = argc.unsigned_abs();
    let shapes = [
        Shape::Square(5 + one),
        Shape::Box { width: 100, height: one - 1 },
        Shape::Box { width: 6, height: 6 + one },
    ];
    let most = shapes.iter().filter_map(area).max().unwrap_or(0);
    // SAFETY: The format is a C string, and takes one unsigned integer.
    unsafe { printf(c"largest %u\n".as_ptr(), most) };
    most.cast_signed()
}
