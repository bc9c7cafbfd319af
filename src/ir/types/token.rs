//! The type `token`.

use super::{Form, Type};
use crate::{Module, Value, sys};

/// Tokens. One stands for the instruction that gave it, such as an exception pad, a statepoint or
/// the start of a coroutine. It cannot be stored, chosen by a phi or passed to a function of yours.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// assert!(module.token().is_token() && !module.token().is_sized());
/// assert_eq!(module.token_none().to_string(), "token none");
/// ```
impl Module {
    /// The type `token`. Its [kind](Type::kind) is `Other`.
    pub fn token(&self) -> Type<'_> {
        // SAFETY: the context is live.
        self.undeclared_type(unsafe { sys::LLVMTokenTypeInContext(self.context()) })
    }

    /// The constant `none`, which stands for no instruction.
    pub fn token_none(&self) -> Value<'_> {
        // SAFETY: the type is live, and `none` is its null value.
        Value::new(unsafe { sys::LLVMConstNull(self.token().raw()) }, self.token())
    }
}

impl Type<'_> {
    /// Whether it is [`token`](Module::token).
    pub fn is_token(self) -> bool {
        matches!(self.form(), Form::Other) && self == self.module().token()
    }
}
