//! Blocks, variables and control flow.

use super::error::{Result, reject};
use super::program::{Generator, Open, Typed};
use super::syntax::{Block, Expr, Position, Statement, StatementKind, Ty};

impl<'m> Generator<'_, 'm> {
    /// Generates a block in a scope of its own.
    pub fn block(&mut self, block: &'m Block) -> Result<()> {
        self.scoped(block.start, |this| this.statements(block))
    }

    /// Runs `generate` in a new scope, whose variables end with it.
    pub fn scoped(
        &mut self,
        start: Position,
        generate: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (outer, depth) = (self.scope, self.open.len());
        self.scope = outer.block(start.line, start.column);
        generate(self)?;
        self.scope = outer;
        self.open.truncate(depth);
        Ok(())
    }

    /// Generates the statements of a block, and then what they deferred.
    pub fn statements(&mut self, block: &'m Block) -> Result<()> {
        let depth = self.open.len();
        for statement in &block.statements {
            self.statement(statement)?;
        }
        self.run_deferred(depth)?;
        self.locate(block.end)
    }

    fn statement(&mut self, &Statement { at, ref kind }: &'m Statement) -> Result<()> {
        self.locate(at)?;
        match kind {
            StatementKind::Let { name, ty, value } => {
                let initial = self.initial_value(ty.as_ref(), value.as_ref(), at)?;
                self.add_variable(name, initial, at)
            }
            StatementKind::Assign { place, value } => {
                let place = self.place(place)?;
                let value = self.value_of_type(value, &place.ty)?;
                self.b.store(value, place.value)?;
                Ok(())
            }
            StatementKind::Evaluate(expression) => self.evaluate(expression).map(drop),
            StatementKind::If { condition, then, otherwise } => {
                self.if_else(condition, then, otherwise.as_ref())
            }
            StatementKind::While { condition, body } => self.while_loop(condition, body),
            StatementKind::Return(value) => self.return_from_function(value.as_ref(), at),
            StatementKind::Throw(message) => {
                let message = self.value_of_type(message, &Ty::Str)?;
                self.throw(message)?;
                self.start_dead_code()
            }
            StatementKind::Try { body, name, handler } => self.try_catch(body, name, handler),
            StatementKind::Defer(body) => self.defer(body),
        }
    }

    fn initial_value(
        &mut self,
        ty: Option<&Ty>,
        value: Option<&'m Expr>,
        at: Position,
    ) -> Result<Typed<'m>> {
        match (ty, value) {
            (Some(ty), Some(value)) => {
                Ok(Typed { value: self.value_of_type(value, ty)?, ty: ty.clone() })
            }
            // Pointers may be null, but strings may not, so a zeroed value cannot hold one.
            (Some(ty), None) if self.globals.types.holds_string(ty) => {
                reject!(at, "a variable of type `{ty}` needs a value")
            }
            (Some(ty), None) => {
                Ok(Typed { value: self.globals.types.lower(ty, at)?.zero()?, ty: ty.clone() })
            }
            (None, Some(value)) => self.value(value),
            (None, None) => reject!(at, "a variable needs a type or a value"),
        }
    }

    pub fn add_variable(&mut self, name: &'m str, initial: Typed<'m>, at: Position) -> Result<()> {
        let (Typed { value, ty }, types) = (initial, &self.globals.types);
        let slot = self.b.entry_alloca(types.lower(&ty, at)?)?.named(name);
        self.locate(at)?;
        self.b.declare_variable(self.scope.variable(name, at.line, types.describe(&ty)?)?, slot)?;
        self.b.store(value, slot)?;
        self.open.push(Open::Variable { name, slot: Typed { value: slot, ty } });
        Ok(())
    }

    fn if_else(
        &mut self,
        condition: &'m Expr,
        then: &'m Block,
        otherwise: Option<&'m Block>,
    ) -> Result<()> {
        let condition = self.value_of_type(condition, &Ty::Bool)?;
        let [yes, no, done] = ["then", "else", "done"].map(|name| self.function.add_block(name));
        self.b.cond_br(condition, yes, no)?;
        for (start, branch) in [(yes, Some(then)), (no, otherwise)] {
            self.b.move_to(start)?;
            if let Some(branch) = branch {
                self.block(branch)?;
            }
            self.b.br(done)?;
        }
        Ok(self.b.move_to(done)?)
    }

    fn while_loop(&mut self, condition: &'m Expr, body: &'m Block) -> Result<()> {
        let [test, start, done] =
            ["test", "body", "done"].map(|name| self.function.add_block(name));
        self.b.br(test)?;

        self.b.move_to(test)?;
        let condition = self.value_of_type(condition, &Ty::Bool)?;
        self.b.cond_br(condition, start, done)?;

        self.b.move_to(start)?;
        self.block(body)?;
        self.b.br(test)?;
        Ok(self.b.move_to(done)?)
    }

    fn return_from_function(&mut self, value: Option<&'m Expr>, at: Position) -> Result<()> {
        let value = match value {
            Some(value) => Some(self.value_of_type(value, self.result)?),
            None if *self.result == Ty::Nothing => None,
            None => reject!(at, "expected a result of type `{}`", self.result),
        };
        self.run_deferred(0)?;
        self.locate(at)?;
        match value {
            Some(value) => self.b.ret(value)?,
            None => self.b.ret_void()?,
        };
        self.start_dead_code()
    }

    /// Gives what follows a terminator a block to go to.
    fn start_dead_code(&self) -> Result<()> {
        Ok(self.b.move_to(self.function.add_block("dead"))?)
    }
}
