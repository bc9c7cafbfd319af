//! LLVM recurses along chains of metadata, types and constants, which can be as long as a module is large.

use std::{panic, thread};

/// More than the deepest frame of LLVM's readers, verifier and printer takes for each link.
pub(crate) const STACK_FOR_NODE: usize = 1024;
/// The same for a constant expression. An aggregate nests no deeper than its type.
pub(crate) const STACK_FOR_CONSTANT: usize = 2048;
/// A link takes at least a few bytes of input.
pub(crate) const STACK_FOR_INPUT_BYTE: usize = 128;

/// What any thread is taken to have to spare.
pub(crate) const SPARE: usize = 1 << 20;
const BASE: usize = 8 << 20;
const MOST: usize = 1 << 30;

/// The size of a new stack that has `bytes` to spare.
pub(crate) fn for_thread(bytes: usize) -> usize {
    BASE + bytes.min(MOST)
}

struct Lent<T>(T);

// SAFETY: the thread that lends it waits until it comes back, and `with_stack` asks that it is
// tied to no thread.
unsafe impl<T> Send for Lent<T> {}

/// Runs `work` with up to `bytes` of stack, on another thread if that is much. Only the part of
/// the stack that gets used takes memory.
///
/// # Safety
/// Neither `work` nor its result depends on which thread it is on.
pub(crate) unsafe fn with_stack<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    let mut work = Lent(Some(work));
    let mut size = bytes.min(MOST);
    while size > SPARE {
        let lent = &mut work;
        let outcome = thread::scope(|scope| {
            let run = move || Lent(lent.0.take().map(|work| work()));
            thread::Builder::new()
                .stack_size(for_thread(size))
                .spawn_scoped(scope, run)
                .map(|thread| thread.join())
        });
        match outcome {
            Ok(Ok(Lent(Some(result)))) => return result,
            Ok(Err(cause)) => panic::resume_unwind(cause),
            // The system may have room for a smaller stack.
            _ => size /= 4,
        }
    }
    work.0.take().expect("a thread that did not start took nothing")()
}
