//! Any bytes are refused or converted. The module is valid after each pass, and so is bitcode that
//! comes out when it is read again.
//! The last two bytes, which are padding to the reader, choose the options.

#![no_main]

use llvm_compat::translate::{Dialect, Format, Options, internals};
use llvm_compat::{ErrorKind, Pointers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let &[.., dialect, switches] = bytes else { return };
    let dialect = Dialect::all().cycle().nth(dialect.into()).unwrap();
    let switch = |bit: u8| switches >> bit & 1 == 1;
    let as_text = switch(0) || !dialect.supports_bitcode();
    let pointers = if switch(1) { Pointers::Opaque } else { Pointers::Typed };
    let mut options = Options::new(dialect).strip_debug(switch(2) && switch(3));
    if as_text {
        options = options.format(Format::Text);
    }
    if dialect.supports_pointers(pointers) {
        options = options.pointers(pointers);
    }
    if switch(4) && switch(5) {
        options = options.signatures(bytes);
    }
    if switch(6) && switch(7) {
        options = internals::on_threads(options, 2);
    }
    let output = match internals::convert_checked(bytes, &options) {
        Ok(output) => output,
        Err(error) => {
            return assert_ne!(error.kind(), ErrorKind::Internal, "for {options:?}: {error}");
        }
    };
    if !as_text && let Err(error) = internals::read(&output) {
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "the output for {options:?}: {error}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    llvm_compat_fuzz::mutate(data, size, max_size, seed)
});
