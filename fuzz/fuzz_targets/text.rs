//! Any text is refused or converted. The module is valid after each pass, and what comes out, which
//! is mostly text, reads back.
//! The last two bytes, which follow the text, choose the options.

#![no_main]

use llvm_compat::translate::{Dialect, Format, Options, internals};
use llvm_compat::{ErrorKind, Pointers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [ref text @ .., dialect, switches] = *bytes else { return };
    let dialect = Dialect::all().cycle().nth(dialect.into()).unwrap();
    let switch = |bit: u8| switches >> bit & 1 == 1;
    let as_text = switch(0) || switch(1) || !dialect.supports_bitcode();
    let pointers = if switch(2) { Pointers::Opaque } else { Pointers::Typed };
    let mut options = Options::new(dialect);
    if as_text {
        options = options.format(Format::Text);
    }
    if dialect.supports_pointers(pointers) {
        options = options.pointers(pointers);
    }
    let output = match internals::convert_checked(text, &options) {
        Ok(output) => output,
        Err(error) => {
            return assert_ne!(error.kind(), ErrorKind::Internal, "for {options:?}: {error}");
        }
    };
    if let Err(error) = internals::read(&output) {
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "the output for {options:?}: {error}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    llvm_compat_fuzz::mutate_text(data, size, max_size, seed)
});
