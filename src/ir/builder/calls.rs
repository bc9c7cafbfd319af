//! Calls and invokes.

use std::ptr::null_mut;

use super::Builder;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::ir::instructions::addressing::check_pointee;
use crate::ir::types::Form;
use crate::ir::value::lend_values;
use crate::{Block, Call, Function, Type, Value, sys};

/// Where an `invoke` goes on after a return and after an exception.
type Edges<'m> = Option<[Block<'m>; 2]>;

/// Calls. [`Value::as_call`] leads to their attributes, convention and tail marker.
impl<'m> Builder<'m> {
    /// Calls a function, with its calling convention.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let ty = module.variadic_fn_type(module.i32(), &[module.ptr()])?;
    /// let printf = module.find_or_add_function("printf", ty)?;
    /// let written = b.call(printf, &[module.add_string("%d\n"), module.constant(42)])?;
    /// assert_eq!(written.ty(), module.i32());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_call", alias = "build_direct_call")]
    #[inline]
    #[track_caller]
    pub fn call(&self, callee: Function<'m>, args: &[Value<'m>]) -> Result<Value<'m>> {
        self.admit(&[callee.into()])?;
        self.call_admitted(callee.value_type(), callee.into(), args, None)
    }

    /// Calls the function of this type that a pointer points to. A call through an alias takes the
    /// function's convention, and those of its present attributes that decide how values are passed.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let callback = f.param(0)?; // ptr
    /// let ty = module.fn_type(module.f64(), &[module.i32()])?;
    /// assert_eq!(b.call_indirect(ty, callback, &[module.constant(1)])?.ty(), module.f64());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_indirect_call")]
    #[track_caller]
    pub fn call_indirect(
        &self,
        ty: Type<'m>,
        callee: impl Into<Value<'m>>,
        args: &[Value<'m>],
    ) -> Result<Value<'m>> {
        let callee = callee.into();
        self.admit(&[callee])?;
        self.check_callee(ty, callee)?;
        self.call_through(ty, callee, args, None)
    }

    /// Calls a function and ends the block. Control goes on at `normal` after a return, or at the
    /// [landing pad](Self::landing_pad) of `unwind` after an exception.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let callback = f.param(0)?; // ptr
    /// let [next, done, pad] = ["next", "done", "pad"].map(|name| f.add_block(name));
    /// let ty = module.fn_type(module.void(), &[])?;
    /// b.invoke(module.add_function("may_throw", ty)?, &[], next, pad)?;
    /// b.move_to(next)?;
    /// b.invoke_indirect(ty, callback, &[], done, pad)?;
    /// assert_eq!(next.successors(), [done, pad]);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_invoke", alias = "build_direct_invoke")]
    #[track_caller]
    pub fn invoke(
        &self,
        callee: Function<'m>,
        args: &[Value<'m>],
        normal: Block<'m>,
        unwind: Block<'m>,
    ) -> Result<Value<'m>> {
        self.invoke_indirect(callee.value_type(), callee, args, normal, unwind)
    }

    /// [Invokes](Self::invoke) the function of this type that a pointer points to.
    /// [`invoke`](Self::invoke) has an example.
    #[doc(alias = "build_indirect_invoke")]
    #[track_caller]
    pub fn invoke_indirect(
        &self,
        ty: Type<'m>,
        callee: impl Into<Value<'m>>,
        args: &[Value<'m>],
        normal: Block<'m>,
        unwind: Block<'m>,
    ) -> Result<Value<'m>> {
        let callee = callee.into();
        self.admit_terminator(&[callee], &[normal, unwind])?;
        self.check_callee(ty, callee)?;
        if normal == unwind {
            fail!(
                InvalidArgument,
                "`invoke` cannot both return and unwind to the block `{}`",
                normal.name()
            );
        }
        self.call_through(ty, callee, args, Some([normal, unwind]))
    }

    /// A function that differs from `ty` only in pointees is called directly, as in opaque mode.
    /// Behind a cast, LLVM would overlook its attributes.
    #[track_caller]
    fn call_through(
        &self,
        ty: Type<'m>,
        callee: Value<'m>,
        args: &[Value<'m>],
        edges: Edges<'m>,
    ) -> Result<Value<'m>> {
        match callee.as_function().filter(|function| function.value_type() == ty) {
            Some(function) => {
                let result =
                    self.call_admitted(function.value_type(), function.into(), args, edges)?;
                Ok(self.convert(result, ty.result().unwrap_or(ty)))
            }
            None => {
                let result = self.call_admitted(ty, callee, args, edges)?;
                if callee.as_symbol().is_some_and(|symbol| symbol.aliasee().is_some()) {
                    Call::try_from(result)?.follow_callee();
                }
                Ok(result)
            }
        }
    }

    #[track_caller]
    pub(super) fn check_callee(&self, ty: Type<'m>, callee: Value<'m>) -> Result<()> {
        self.admit_type(ty)?;
        if !matches!(callee.ty().form(), Form::Pointer { .. }) {
            fail!(
                TypeMismatch.found(callee.ty()),
                "a call goes through a pointer, not through `{}`",
                callee.ty()
            );
        }
        if ty.signature().is_none() {
            fail!(TypeMismatch.found(ty), "a call needs a function type, not `{ty}`");
        }
        check_pointee("a call", ty, callee.ty())
    }

    /// The position, the edges and the callee are admitted, and `ty` is a function type.
    #[inline]
    #[track_caller]
    pub(super) fn call_admitted(
        &self,
        ty: Type<'m>,
        callee: Value<'m>,
        args: &[Value<'m>],
        edges: Edges<'m>,
    ) -> Result<Value<'m>> {
        self.check_args(ty, callee, args)?;
        Ok(self.build_call(ty, callee, args, edges))
    }

    /// As [`call_admitted`](Self::call_admitted), with arguments that are admitted and fit `ty`.
    #[inline]
    pub(super) fn build_call(
        &self,
        ty: Type<'m>,
        callee: Value<'m>,
        args: &[Value<'m>],
        edges: Edges<'m>,
    ) -> Value<'m> {
        let (result, params, _) = ty.signature().unwrap_or((ty, &[], false));
        let callee = match callee.ty().pointee() {
            Some(declared) if declared.is_identical(ty) => callee,
            _ => {
                self.convert(callee, ty.pointer_in_valid(callee.ty().address_space().unwrap_or(0)))
            }
        };
        let converted: Vec<_>;
        let mut args = args;
        if args.iter().zip(params).any(|(arg, param)| arg.ty().raw() != param.raw()) {
            let wanted = |index: usize| params.get(index).copied().unwrap_or(args[index].ty());
            converted =
                (0..args.len()).map(|index| self.convert(args[index], wanted(index))).collect();
            args = &converted;
        }
        let [normal, unwind] = edges.map_or([null_mut(); 2], |edges| edges.map(Block::raw));
        // SAFETY: all are admitted, and the callee and the arguments have the signature's types.
        let raw = unsafe {
            sys::lc_build_call(
                self.cursor(),
                ty.raw(),
                callee.raw(),
                lend_values(args),
                normal,
                unwind,
            )
        };
        Value::new(raw, result)
    }

    #[inline]
    #[track_caller]
    pub(super) fn check_args(
        &self,
        ty: Type<'m>,
        callee: Value<'m>,
        args: &[Value<'m>],
    ) -> Result<()> {
        self.admit_more(args)?;
        let Some((_, params, variadic)) = ty.signature() else {
            fail!(TypeMismatch.found(ty), "a call needs a function type, not `{ty}`");
        };
        let more_fit =
            |more: &[Value<'m>]| variadic && more.iter().all(|arg| arg.ty().is_value_type());
        let fit = args.get(params.len()..).is_some_and(|more| more.is_empty() || more_fit(more))
            && args.iter().zip(params).all(|(arg, &param)| arg.ty() == param);
        if fit { Ok(()) } else { Err(wrong_arguments(ty, callee, args)) }
    }
}

#[cold]
#[track_caller]
fn wrong_arguments(ty: Type<'_>, callee: Value<'_>, args: &[Value<'_>]) -> Error {
    let callee =
        callee.as_function().map_or("the callee".into(), |callee| format!("`{}`", callee.name()));
    let given = Type::list(args.iter().map(|arg| arg.ty()));
    let params = ty.params().unwrap_or_default();
    let message = format!("{callee} is a `{ty}` and cannot take `({given})`");
    match args.iter().zip(params).position(|(arg, &param)| arg.ty() != param) {
        Some(index) => {
            let message = format!("{message}: argument {index} must be `{}`", params[index]);
            let error = Error::new(ErrorKind::TypeMismatch, message);
            error.expected(params[index]).found(args[index].ty())
        }
        None => Error::new(ErrorKind::TypeMismatch, message),
    }
}
