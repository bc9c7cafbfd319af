//! A JIT whose code reports events by calling `record`.

use std::cell::RefCell;

use llvm_compat::{Jit, Result};

thread_local!(pub static EVENTS: RefCell<Vec<i32>> = const { RefCell::new(Vec::new()) });

pub fn recording_jit() -> Result<Jit> {
    extern "C" fn record(event: i32) {
        EVENTS.with_borrow_mut(|events| events.push(event));
    }
    let jit = Jit::new()?;
    jit.define_function("record", record as extern "C" fn(i32))?;
    Ok(jit)
}
