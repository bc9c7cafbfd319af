//! Reading bitcode by way of text. LLVM 14's bitcode reader asks for the pointee of each argument
//! that is passed in memory, and crashes where pointers have none. Its text parser does not ask.

use super::text::tokens;
use crate::error::{ErrorKind, Result};
use crate::ir::module::export::for_host;
use crate::sys::{self, LLVMModuleRef};
use crate::translate::{self, Format};
use crate::{Module, Pointers};

/// The bitcode as text that ends in a NUL, if the reader would crash on it in this mode.
pub(super) fn text_if_needed(pointers: Pointers, bitcode: &[u8]) -> Option<Vec<u8>> {
    if sys::compat::READER_TAKES_OPAQUE_ARGUMENTS_IN_MEMORY || pointers == Pointers::Typed {
        return None;
    }
    let options = for_host(Pointers::Opaque).ok()?.format(Format::Text);
    let mut text = translate::convert(bitcode, options).ok()?.into_bytes();
    let is_needed = tokens(&text).any(|(_, word)| matches!(word, b"byval" | b"sret" | b"inalloca"));
    text.push(0);
    is_needed.then_some(text)
}

/// As `read_copy`, for what [`text_if_needed`] gave.
#[track_caller]
pub(super) fn read(owner: &Module, text: &[u8], name: &str, layout: &str) -> Result<LLVMModuleRef> {
    let context = owner.context();
    let (text, name, layout) =
        (sys::lend(&text[..text.len() - 1]), sys::lend(name), sys::lend(layout));
    // SAFETY: the context is live, a NUL follows the text, and the layout is valid.
    sys::attempt(ErrorKind::Parse, |error| unsafe {
        // The parser needs names, and parameters must have none once they are discarded again.
        let discards = sys::LLVMContextShouldDiscardValueNames(context);
        sys::LLVMContextSetDiscardValueNames(context, 0);
        let module =
            sys::non_null(owner.walk(|| sys::lc_parse_text(context, text, name, layout, error)));
        if let Some(module) = module.filter(|_| discards != 0) {
            sys::list(sys::LLVMGetFirstFunction(module), sys::LLVMGetNextFunction)
                .flat_map(|function| {
                    sys::list(sys::LLVMGetFirstParam(function), sys::LLVMGetNextParam)
                })
                .for_each(|param| sys::lc_value_hint_name(param, sys::lend("")));
        }
        sys::LLVMContextSetDiscardValueNames(context, discards);
        module
    })
}
