//! A static library that needs std's collections, formatting and unwinding.

use std::collections::BTreeSet;
use std::panic;

#[unsafe(no_mangle)]
pub extern "C" fn cube(x: i32) -> i32 {
    x.wrapping_mul(x).wrapping_mul(x)
}

#[unsafe(no_mangle)]
pub extern "C" fn print_words() {
    let words: BTreeSet<_> = "pear fig apple fig".split(' ').map(str::to_uppercase).collect();
    println!("{}", Vec::from_iter(words).join("+"));
}

#[unsafe(no_mangle)]
pub extern "C" fn survives(index: usize) -> i32 {
    panic::set_hook(Box::new(|_| ()));
    panic::catch_unwind(|| [1, 2, 3][index]).unwrap_or(-1)
}
