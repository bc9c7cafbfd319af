//! Lends the translator to the shim of a `shim-NN` feature, for bitcode that is newer than the host.

use crate::ir::module::export::for_host;
use crate::sys::{self, LcSink, LcStr};
use crate::{Pointers, translate};

type Translator = unsafe extern "C" fn(LcStr, bool, LcSink) -> bool;

unsafe extern "C" {
    safe fn lc_shim_set_translator(translator: Translator);
}

/// Writes bitcode for the host, or gives false and writes the cause.
///
/// # Safety
/// The string and the sink are valid for the call.
unsafe extern "C" fn convert(bitcode: LcStr, typed: bool, out: LcSink) -> bool {
    // SAFETY: as the caller promises.
    let bitcode = unsafe { sys::bytes(bitcode.data, bitcode.len) };
    let pointers = if typed { Pointers::Typed } else { Pointers::Opaque };
    let result = for_host(pointers).and_then(|options| translate::convert(bitcode, options));
    let converted = result.is_ok();
    let bytes = result.map_or_else(|error| error.to_string().into(), translate::Output::into_bytes);
    if let Some(append) = out.append {
        // SAFETY: as the caller promises.
        unsafe { append(out.state, sys::lend(&bytes)) };
    }
    converted
}

extern "C" fn register() {
    lc_shim_set_translator(convert);
}

// The program need not call this crate at all, so the loader does.
#[used]
// SAFETY: the section holds functions of this type, and this one only stores a pointer.
#[unsafe(link_section = ".init_array")]
static REGISTER: extern "C" fn() = register;
