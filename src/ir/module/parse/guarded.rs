//! LLVM's readers and its verifier on the user's input. They crash on some malformed IR, so they
//! are contained.

use std::ptr::null_mut;

use crate::error::{Error, ErrorKind, Position, Result, fail};
use crate::sys::stack::STACK_FOR_INPUT_BYTE;
use crate::sys::{self, LLVMModuleRef};
use crate::{Module, version};

pub(super) enum Input<'a> {
    /// A NUL follows it, and its data layouts are valid.
    Text(&'a [u8]),
    Bitcode(&'a [u8]),
}

/// Gives a module in the context of `new`, which is [being made](Module::create), with the valid
/// `layout` in place of an upgraded one.
#[track_caller]
pub(super) fn read(
    new: &Module,
    input: Input<'_>,
    file: &str,
    layout: &str,
) -> Result<LLVMModuleRef> {
    let is_text = matches!(input, Input::Text(_));
    let (Input::Text(bytes) | Input::Bitcode(bytes)) = input;
    new.add_stack_need(bytes.len().saturating_mul(STACK_FOR_INPUT_BYTE));
    let [bytes, name, layout] = [bytes, file.as_bytes(), layout.as_bytes()].map(sys::lend);
    let mut module = null_mut();
    // SAFETY: the context is live, and the module keeps none of the borrowed bytes.
    let cause = guard(new, |error| unsafe {
        sys::lc_parse_input(new.context(), bytes, is_text, name, layout, &mut module, error)
    })?;
    match (sys::non_null(module), position_in(&cause, file)) {
        (Some(module), _) => Ok(module),
        (None, Some(position)) => fail!(Parse.at_position(position), "{cause}"),
        (None, None) => fail!(Parse, "{cause}"),
    }
}

/// The parser's messages start with `FILE:LINE:COLUMN:`.
fn position_in(message: &str, file: &str) -> Option<Position> {
    let mut numbers = message.strip_prefix(file)?.split(':').skip(1).map(str::parse);
    Some(Position::new(file, numbers.next()?.ok()?, numbers.next()?.ok()?))
}

#[track_caller]
pub(super) fn verified(module: Module) -> Result<Module> {
    let mut is_valid = false;
    // SAFETY: the module is live.
    let verify = |error| unsafe { sys::lc_module_verify_input(module.raw(), &mut is_valid, error) };
    let cause = guard(&module, verify)?;
    if !is_valid {
        return Err(module.blame_for_invalid(Error::new(ErrorKind::Parse, cause)));
    }
    module.take_reported_errors().map_err(|error| error.with_kind(ErrorKind::Parse))?;
    Ok(module)
}

/// Gives what the call wrote to its sink. If this fails, the caller drops the module.
#[track_caller]
fn guard(module: &Module, call: impl FnOnce(sys::LcSink) -> u32) -> Result<String> {
    let (ending, cause) = sys::collect(|error| module.walk(|| call(error)));
    let cause = sys::lossy(cause).trim_end().to_owned();
    if let Err(error) = sys::check_ending(ending, &cause) {
        module.abandon();
        if cause.ends_with("out of memory") {
            fail!(LimitExceeded, "out of memory while LLVM {} was reading it", version());
        }
        return Err(error.with_kind(ErrorKind::Parse).context("the input is not valid IR"));
    }
    Ok(cause)
}
