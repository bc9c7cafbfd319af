//! Single operands, and the uses of a value one by one.

use crate::error::{Result, fail};
use crate::ir::{Instruction, Value};

/// One [operand](Instruction::operands) of one instruction.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let square = Instruction::try_from(b.mul(x, x)?)?;
/// let second = x.uses()?[1];
/// assert_eq!((second.user(), second.index(), second.value()?), (square, 1, x));
/// second.set(module.constant(2))?;
/// assert_eq!(x.uses()?, [square.operand_use(0)?]);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "BasicValueUse")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use<'m> {
    user: Instruction<'m>,
    index: usize,
}

impl<'m> Use<'m> {
    /// The instruction.
    #[doc(alias = "get_user")]
    pub fn user(self) -> Instruction<'m> {
        self.user
    }

    /// Which of its operands this is.
    pub fn index(self) -> usize {
        self.index
    }

    /// The value that stands there now.
    #[doc(alias = "get_used_value")]
    #[track_caller]
    pub fn value(self) -> Result<Value<'m>> {
        self.user.operand(self.index)
    }

    /// Puts another value there, as [`Instruction::set_operand`] does.
    #[track_caller]
    pub fn set(self, value: impl Into<Value<'m>>) -> Result<()> {
        self.user.set_operand(self.index, value)
    }
}

impl<'m> Value<'m> {
    /// The operands of its [users](Self::users) that are this value. A use inside a constant is not
    /// among them. [`Use`] has an example.
    #[doc(alias = "get_first_use", alias = "get_next_use")]
    #[track_caller]
    pub fn uses(self) -> Result<Vec<Use<'m>>> {
        let mut found = Vec::new();
        for user in self.users()? {
            for (index, operand) in user.operands()?.into_iter().enumerate() {
                if operand == self {
                    found.push(Use { user, index });
                }
            }
        }
        Ok(found)
    }
}

impl<'m> Instruction<'m> {
    /// One of its [operands](Self::operands).
    #[doc(alias = "get_operand", alias = "get_operand_unchecked")]
    #[track_caller]
    pub fn operand(self, index: usize) -> Result<Value<'m>> {
        self.live_block()?;
        match self.operand_slots().get(index) {
            Some(&slot) => Ok(self.operand_at(slot).unconverted()),
            None => {
                fail!(InvalidArgument, "the `{}` instruction has no operand {index}", self.opcode())
            }
        }
    }

    /// The place of one of its operands. [`Use`] has an example.
    #[doc(alias = "get_operand_use", alias = "get_operand_use_unchecked")]
    #[track_caller]
    pub fn operand_use(self, index: usize) -> Result<Use<'m>> {
        self.operand(index).map(|_| Use { user: self, index })
    }

    /// The places of all its operands.
    #[doc(alias = "get_operand_uses")]
    #[track_caller]
    pub fn operand_uses(self) -> Result<Vec<Use<'m>>> {
        self.live_block()?;
        Ok((0..self.operand_slots().len()).map(|index| Use { user: self, index }).collect())
    }
}
