//! `argc`, `argv` and `envp`.

use std::ffi::{c_char, c_int};

use super::runtime::find_in_process;
use crate::error::{Result, fail};

/// The words and the list of their addresses, which a program may write to. Moving it moves neither.
pub(super) struct Stored {
    words: Vec<Vec<u8>>,
    addresses: Vec<usize>,
}

impl Stored {
    #[track_caller]
    pub fn new<A: AsRef<[u8]>>(words: &[A]) -> Result<Self> {
        if words.iter().any(|word| word.as_ref().contains(&0)) {
            fail!(InvalidArgument, "an argument of `main` cannot contain a NUL");
        }
        let mut words: Vec<_> = words.iter().map(|word| [word.as_ref(), &[0]].concat()).collect();
        let addresses = words.iter_mut().map(|word| word.as_mut_ptr().expose_provenance());
        Ok(Self { addresses: addresses.chain([0]).collect(), words })
    }

    pub fn arguments(&mut self) -> Arguments {
        Arguments { count: self.words.len(), values: self.addresses.as_mut_ptr().cast() }
    }
}

pub(super) struct Arguments {
    count: usize,
    values: *mut *mut c_char,
}

impl Arguments {
    pub fn none() -> Self {
        static END: usize = 0;
        Self { count: 0, values: (&raw const END).cast_mut().cast() }
    }

    /// # Safety
    /// `function` is sound to call as a `main`, or as a constructor, and the arguments are still
    /// stored.
    pub unsafe fn pass_to(&self, function: usize) -> c_int {
        type Main = extern "C" fn(c_int, *mut *mut c_char, *mut *mut c_char) -> c_int;
        // SAFETY: as the caller promises. The list ends in a null, so its end is an empty
        // environment where the process has none to offer.
        unsafe {
            let environment = match find_in_process(b"environ") {
                Some(variable) => *std::ptr::with_exposed_provenance(variable),
                None => self.values.add(self.count),
            };
            let main = std::mem::transmute::<usize, Main>(function);
            main(self.count as c_int, self.values, environment)
        }
    }
}
