//! Arithmetic, comparisons and logic. Integer overflow and division by zero throw.

use llvm_compat::{FloatPredicate, IntPredicate, Value};

use super::error::{Result, reject};
use super::program::{Generator, Typed};
use super::syntax::{Expr, Position, Ty};

fn predicates(operator: &str) -> Option<(IntPredicate, FloatPredicate)> {
    Some(match operator {
        "==" => (IntPredicate::Eq, FloatPredicate::Oeq),
        "!=" => (IntPredicate::Ne, FloatPredicate::Une),
        "<" => (IntPredicate::Slt, FloatPredicate::Olt),
        "<=" => (IntPredicate::Sle, FloatPredicate::Ole),
        ">" => (IntPredicate::Sgt, FloatPredicate::Ogt),
        ">=" => (IntPredicate::Sge, FloatPredicate::Oge),
        _ => return None,
    })
}

impl<'m> Generator<'_, 'm> {
    pub fn unary(&mut self, operator: &str, operand: &'m Expr, at: Position) -> Result<Typed<'m>> {
        let Typed { value, ty } = self.value(operand)?;
        let value = match (operator, &ty) {
            ("-", Ty::Int) => self.int_arithmetic("-", self.module.constant(0_i64), value)?,
            ("-", Ty::Float) => self.b.fneg(value)?,
            ("!", Ty::Bool) => self.b.not(value)?,
            _ => reject!(at, "`{operator}` does not apply to `{ty}`"),
        };
        Ok(Typed { value, ty })
    }

    pub fn binary(
        &mut self,
        operator: &str,
        left: &'m Expr,
        right: &'m Expr,
        at: Position,
    ) -> Result<Typed<'m>> {
        if matches!(operator, "&&" | "||") {
            return self.short_circuit(operator == "||", left, right);
        }
        let Typed { value: left, ty } = self.value(left)?;
        let right = self.value_of_type(right, &ty)?;
        self.locate(at)?;
        let (b, runtime) = (&self.b, &self.globals.runtime);
        let comparison = predicates(operator);
        let value = match (&ty, comparison) {
            (Ty::Int, None) => self.int_arithmetic(operator, left, right)?,
            (Ty::Float, None) => self.float_arithmetic(operator, left, right)?,
            (Ty::Str, None) if operator == "+" => runtime.format(b, "%s%s", &[left, right])?,
            (Ty::Float, Some((_, predicate))) => b.fcmp(predicate, left, right)?,
            (Ty::Str, Some((predicate, _))) => {
                let order = b.call(runtime.strcmp, &[left, right])?;
                b.icmp(predicate, order, self.module.constant(0))?
            }
            (Ty::Int, Some((predicate, _)))
            | (
                Ty::Bool | Ty::Pointer(_) | Ty::Function(..),
                Some((predicate @ (IntPredicate::Eq | IntPredicate::Ne), _)),
            ) => b.icmp(predicate, left, right)?,
            _ => reject!(at, "`{operator}` does not apply to `{ty}`"),
        };
        Ok(Typed { value, ty: if comparison.is_some() { Ty::Bool } else { ty } })
    }

    /// Evaluates `right` only if `left` is not the `deciding` value.
    fn short_circuit(
        &mut self,
        deciding: bool,
        left: &'m Expr,
        right: &'m Expr,
    ) -> Result<Typed<'m>> {
        let left = self.value_of_type(left, &Ty::Bool)?;
        let after_left = self.b.block();
        let [undecided, done] = ["undecided", "done"].map(|name| self.function.add_block(name));
        let (yes, no) = if deciding { (done, undecided) } else { (undecided, done) };
        self.b.cond_br(left, yes, no)?;

        self.b.move_to(undecided)?;
        let right = self.value_of_type(right, &Ty::Bool)?;
        let after_right = self.b.block();
        self.b.br(done)?;

        self.b.move_to(done)?;
        let result = self.b.phi(self.module.i1())?;
        result.add_incoming(self.module.constant(deciding), after_left)?;
        result.add_incoming(right, after_right)?;
        Ok(Typed { value: result.into(), ty: Ty::Bool })
    }

    fn int_arithmetic(
        &self,
        operator: &str,
        left: Value<'m>,
        right: Value<'m>,
    ) -> Result<Value<'m>> {
        let b = &self.b;
        let (result, overflowed) = match operator {
            "+" => b.sadd_overflow(left, right)?,
            "-" => b.ssub_overflow(left, right)?,
            "*" => b.smul_overflow(left, right)?,
            _ => {
                let equals =
                    |value, n: i64| b.icmp(IntPredicate::Eq, value, self.module.constant(n));
                self.throw_if(equals(right, 0)?, "division by zero")?;
                self.throw_if(b.and(equals(left, i64::MIN)?, equals(right, -1)?)?, "overflow")?;
                return Ok(if operator == "/" {
                    b.sdiv(left, right)?
                } else {
                    b.srem(left, right)?
                });
            }
        };
        self.throw_if(overflowed, "overflow")?;
        Ok(result)
    }

    fn float_arithmetic(
        &self,
        operator: &str,
        left: Value<'m>,
        right: Value<'m>,
    ) -> Result<Value<'m>> {
        Ok(match operator {
            "+" => self.b.fadd(left, right)?,
            "-" => self.b.fsub(left, right)?,
            "*" => self.b.fmul(left, right)?,
            "/" => self.b.fdiv(left, right)?,
            _ => self.b.frem(left, right)?,
        })
    }
}
