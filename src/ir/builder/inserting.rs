//! Giving an instruction that exists another place.

use super::Builder;
use crate::error::{Result, fail};
use crate::sys::{self, LcCursor};
use crate::{Instruction, Opcode, Value};

impl<'m> Builder<'m> {
    /// Puts an instruction of this function here: a [detached](Instruction::detach) one, or one from
    /// any block. It keeps its operands, its users and its debug location, and phis stay as they are.
    /// Only [`verify`](crate::Function::verify) can tell whether it still comes before its users.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?; // i32
    /// let first = Instruction::try_from(b.add(x, x)?)?;
    /// let second = Instruction::try_from(b.mul(x, x)?)?;
    /// Builder::before(first)?.insert(second)?;
    /// assert!(b.block().instructions().eq([second, first]));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "insert_instruction")]
    #[track_caller]
    pub fn insert(&self, instruction: Instruction<'m>) -> Result<Value<'m>> {
        let (value, here) = (Value::from(instruction), self.at.get());
        if self.state() == sys::LC_CURSOR_ERASED {
            self.check_position(sys::LC_CURSOR_ERASED)?;
        }
        value.check_usable(self.module, here.function)?;
        if here.before == instruction.raw() {
            return Ok(value);
        }
        if instruction.is_terminator() {
            self.admit_terminator(&[], &[])?;
        }
        let at = match instruction.opcode() {
            Opcode::Phi => self.place_for_phi(instruction)?,
            Opcode::CatchSwitch => self.place_for_catch_switch()?,
            opcode if instruction.is_pad() => {
                self.admit(&[])?;
                self.head_of_block(&format!("a `{opcode}`"))?
            }
            _ => self.admit(&[]).map(|()| here)?,
        };
        instruction.move_to(&at);
        Ok(value)
    }

    #[track_caller]
    fn place_for_phi(&self, phi: Instruction<'m>) -> Result<LcCursor> {
        let at = self.head_of_block("a phi")?;
        let ends_in_pad = self.block().terminator().is_some_and(Instruction::is_pad);
        if ends_in_pad && !phi.conversions_in_block().is_empty() {
            fail!(
                Unsupported,
                "with typed pointers, {} cannot move before a `catchswitch` while it is used with \
                 another pointee",
                phi.describe()
            );
        }
        Ok(at)
    }

    /// Makes it stand nowhere, as a [new](Self::new) one does.
    #[doc(alias = "clear_insertion_position")]
    pub fn clear_position(&self) {
        self.at.set(Self::new(self.module).at.get());
    }
}
