//! `throw`, `try` and `defer`, on `invoke` and landing pads.
//!
//! Each `try` and `defer` has a [`Handler`]. A call unwinds to the innermost one, which does its
//! work and passes the exception outwards; past the outermost, unwinding resumes.

use llvm_compat::{Block, Clause, IntPredicate, Phi, Type, Value};

use super::error::Result;
use super::program::{Generator, Open, Typed};
use super::syntax::{self, Ty};

#[derive(Clone, Copy)]
pub struct Handler<'m> {
    /// Where calls unwind to. Nothing else may lead to a landing pad.
    pad: Block<'m>,
    /// Where the pad and inner handlers go on, with the exception in the phi.
    work: Block<'m>,
    exception: Phi<'m>,
}

impl<'m> Generator<'_, 'm> {
    /// Calls a function that may throw.
    pub fn call_or_invoke(
        &self,
        ty: Type<'m>,
        callee: Value<'m>,
        args: &[Value<'m>],
    ) -> Result<Value<'m>> {
        let Some(handler) = self.innermost_handler() else {
            return Ok(self.b.call_indirect(ty, callee, args)?);
        };
        let returned = self.function.add_block("returned");
        let result = self.b.invoke_indirect(ty, callee, args, returned, handler.pad)?;
        self.b.move_to(returned)?;
        Ok(result)
    }

    /// Ends the current block.
    pub fn throw(&self, message: Value<'m>) -> Result<()> {
        let throw = self.globals.runtime.throw;
        self.call_or_invoke(throw.value_type(), throw.into(), &[message])?;
        self.b.unreachable()?;
        Ok(())
    }

    pub fn throw_if(&self, condition: Value<'m>, message: &str) -> Result<()> {
        let [failed, passed] = ["failed", "passed"].map(|name| self.function.add_block(name));
        self.b.cond_br(condition, failed, passed)?;
        self.b.move_to(failed)?;
        self.throw(self.module.add_string(message))?;
        Ok(self.b.move_to(passed)?)
    }

    pub fn try_catch(
        &mut self,
        body: &'m syntax::Block,
        name: &'m str,
        catch: &'m syntax::Block,
    ) -> Result<()> {
        let runtime = &self.globals.runtime;
        let handler = self.add_handler(true)?;
        let [foreign, caught, done] =
            ["foreign", "caught", "done"].map(|name| self.function.add_block(name));
        self.open.push(Open::Try { handler });
        self.block(body)?;
        self.open.pop();
        self.b.br(done)?;

        self.b.move_to(handler.work)?;
        self.locate(catch.start)?;
        let matched = self.b.extract_value(handler.exception, 1)?;
        let ours = self.b.exception_type_id(runtime.clause)?;
        self.b.cond_br(self.b.icmp(IntPredicate::Eq, matched, ours)?, caught, foreign)?;

        self.b.move_to(foreign)?;
        self.pass_outwards(handler.exception.into())?;

        self.b.move_to(caught)?;
        let message =
            Typed { value: runtime.catch(&self.b, handler.exception.into())?, ty: Ty::Str };
        self.scoped(catch.start, |this| {
            this.add_variable(name, message, catch.start)?;
            this.statements(catch)
        })?;
        self.b.br(done)?;
        Ok(self.b.move_to(done)?)
    }

    /// Generates the copy of `body` that an exception runs. Each other way out gets its own from
    /// [`run_deferred`](Self::run_deferred).
    pub fn defer(&mut self, body: &'m syntax::Block) -> Result<()> {
        let (here, handler) = (self.b.block(), self.add_handler(false)?);
        self.b.move_to(handler.work)?;
        self.block(body)?;
        self.pass_outwards(handler.exception.into())?;
        self.open.push(Open::Defer { body, handler });
        Ok(self.b.move_to(here)?)
    }

    /// Generates what was deferred since `self.open` had this length, latest first.
    pub fn run_deferred(&mut self, depth: usize) -> Result<()> {
        for index in (depth..self.open.len()).rev() {
            if let Open::Defer { body, .. } = self.open[index] {
                // The body sees only the variables and handlers that came before it.
                let later = self.open.split_off(index);
                self.block(body)?;
                self.open.extend(later);
            }
        }
        Ok(())
    }

    /// Leaves the builder where it is, and the handler's work to be generated.
    fn add_handler(&self, catches: bool) -> Result<Handler<'m>> {
        let runtime = &self.globals.runtime;
        self.function.set_personality(runtime.personality)?;
        let [pad, work] = ["pad", "unwind"].map(|name| self.function.add_block(name));
        // The unwinder looks at only this pad, which must speak for the outer ones too.
        let catches = catches || self.open.iter().any(|open| matches!(open, Open::Try { .. }));
        let mut clauses = vec![Clause::Cleanup];
        clauses.extend(catches.then_some(Clause::Catch(runtime.clause)));

        let b = self.b.clone();
        b.move_to(pad)?;
        let landed = b.landing_pad(runtime.exception, &clauses)?;
        b.br(work)?;

        b.move_to(work)?;
        let exception = b.phi(runtime.exception)?.named("exception");
        exception.add_incoming(landed, pad)?;
        Ok(Handler { pad, work, exception })
    }

    fn innermost_handler(&self) -> Option<Handler<'m>> {
        self.open.iter().rev().find_map(|open| match open {
            Open::Defer { handler, .. } | Open::Try { handler } => Some(*handler),
            Open::Variable { .. } => None,
        })
    }

    /// Ends the current block.
    fn pass_outwards(&self, exception: Value<'m>) -> Result<()> {
        match self.innermost_handler() {
            Some(outer) => {
                outer.exception.add_incoming(exception, self.b.block())?;
                self.b.br(outer.work)?
            }
            None => self.b.resume(exception)?,
        };
        Ok(())
    }
}
