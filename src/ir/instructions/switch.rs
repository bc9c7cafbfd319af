//! The cases of a `switch`.

use crate::error::{Result, fail};
use crate::ir::value::view;
use crate::ir::{Block, Instruction, Opcode, Value};
use crate::sys;

/// A `switch`, to which cases can be added after [`Builder::switch`](crate::Builder::switch).
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let [other, small] = ["other", "small"].map(|name| f.add_block(name));
/// let (zero, one) = (module.constant(0), module.constant(1));
/// let switch = b.switch(x, other, &[(zero, small)])?.as_switch().unwrap();
/// switch.add_case(one, small)?;
/// assert_eq!(switch.cases()?, [(zero, small), (one, small)]);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Switch<'m> {
    instruction: Instruction<'m>,
}

view!(Switch, instruction: Instruction, as_switch, "a switch");

impl<'m> Value<'m> {
    /// The view of a `switch`.
    pub fn as_switch(self) -> Option<Switch<'m>> {
        let instruction = self.as_instruction()?;
        (instruction.opcode() == Opcode::Switch).then_some(Switch { instruction })
    }
}

impl<'m> Switch<'m> {
    /// Adds a case for an integer constant that has none yet.
    #[track_caller]
    pub fn add_case(self, case: Value<'m>, to: Block<'m>) -> Result<()> {
        let function = self.live_block()?.raw_function();
        check_case(self.operand_at(0), case, to, function)?;
        if !self.admits(case) {
            fail!(InvalidArgument, "the switch has two cases for {}", case.describe());
        }
        // SAFETY: the switch is live, and the case is a new integer constant of its type.
        unsafe { sys::LLVMAddCase(self.raw(), case.raw(), to.raw()) };
        Ok(())
    }

    /// Whether an integer constant of its type is no case yet. If so, the caller adds it.
    fn admits(self, case: Value<'m>) -> bool {
        // SAFETY: the switch is live, and has a case for each successor but the first.
        unsafe {
            let len = sys::LLVMGetNumSuccessors(self.raw()) - 1;
            if len < sys::LC_MANY_ENTRIES {
                return !sys::lc_switch_has_case(self.raw(), case.raw());
            }
            let mut indexes = self.module().state().indexes.borrow_mut();
            let cases = indexes.cases.entry(self.raw()).or_default();
            if cases.len() != len as usize {
                *cases = (0..len).map(|at| sys::lc_switch_case_value(self.raw(), at)).collect();
            }
            cases.insert(case.raw())
        }
    }

    /// Each case with its block. The default block is the first
    /// [successor](Block::successors).
    #[track_caller]
    pub fn cases(self) -> Result<Vec<(Value<'m>, Block<'m>)>> {
        let blocks = self.live_block()?.successors().into_iter().skip(1);
        // SAFETY: the switch is live, and has a case for each successor but the first.
        let case = |index| unsafe { sys::lc_switch_case_value(self.raw(), index) };
        Ok((0..)
            .zip(blocks)
            .map(|(index, to)| (self.module().value_from(case(index)), to))
            .collect())
    }
}

#[track_caller]
pub(in crate::ir) fn check_case(
    tested: Value<'_>,
    case: Value<'_>,
    to: Block<'_>,
    function: sys::LLVMValueRef,
) -> Result<()> {
    tested.module().check_value(case)?;
    case.check_type(tested.ty(), "a case of the switch")?;
    // SAFETY: the value is live.
    if unsafe { sys::LLVMIsAConstantInt(case.raw()) }.is_null() {
        fail!(InvalidArgument, "a case must be a plain integer constant, not {}", case.describe());
    }
    to.check_target(tested.module(), function)
}
