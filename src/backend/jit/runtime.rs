//! What compiled code finds outside the JIT: the process, and the helpers that its libraries may lack.

use std::ffi::CString;
use std::ptr::null;
use std::sync::Once;

use super::exit;
use crate::sys;

/// The address of a helper of ours, or of a symbol that the program or one of its libraries exports.
pub(super) fn find(name: &[u8]) -> Option<usize> {
    let helper = match name {
        b"__truncsfbf2" => float_to_bfloat as *const (),
        b"__truncdfbf2" => double_to_bfloat as *const (),
        b"__cxa_atexit" => exit::register as *const (),
        b"atexit" => exit::register_plain as *const (),
        _ => return find_in_process(name),
    };
    Some(helper.expose_provenance())
}

pub(super) fn find_in_process(name: &[u8]) -> Option<usize> {
    static OPENED: Once = Once::new();
    let name = CString::new(name).ok()?;
    // SAFETY: a null path opens the program itself, which runs nothing; the name ends in a NUL.
    unsafe {
        OPENED.call_once(|| _ = sys::support::LLVMLoadLibraryPermanently(null()));
        let address = sys::support::LLVMSearchForAddressOfSymbol(name.as_ptr());
        sys::non_null(address).map(|address| address.expose_provenance())
    }
}

/// A `bfloat` as a result, in the low bits of a floating-point register. Some releases expect it in
/// an integer register on x86-64, where this struct fills both.
#[repr(C)]
struct BFloat {
    #[cfg(all(target_arch = "x86_64", not(windows)))]
    as_integer: u64,
    as_float: f32,
}

extern "C" fn float_to_bfloat(value: f32) -> BFloat {
    const QUIET: u32 = 1 << (f32::MANTISSA_DIGITS - 2);
    let word = value.to_bits();
    // Just under half a unit, and the last digit's own worth to break a tie towards even.
    let rounded = if value.is_nan() { word | QUIET } else { word + 0x7fff + (word >> 16 & 1) };
    BFloat {
        #[cfg(all(target_arch = "x86_64", not(windows)))]
        as_integer: (rounded >> 16).into(),
        as_float: f32::from_bits(rounded >> 16),
    }
}

/// Rounding to the odd one of the two nearest floats first keeps the second rounding exact.
extern "C" fn double_to_bfloat(value: f64) -> BFloat {
    let nearest = value as f32;
    if value.is_nan() || f64::from(nearest) == value {
        return float_to_bfloat(nearest);
    }
    let towards_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    float_to_bfloat(f32::from_bits(towards_zero | 1))
}
