//! Exception handling: landing pads, and the pads of funclets.

use super::function::{Current, Scratch};
use super::places::at_instruction;
use super::{Verifier, require};
use crate::error::{Result, fail};
use crate::translate::model::{Arena, BlockId, Body, Cfg, InstId, Module, Op, TypeId, Value};

/// Funclets that nest more deeply are not followed further out.
const DEEPEST_NESTING: usize = 256;

impl<'m> Verifier<'m> {
    #[inline(never)]
    pub(super) fn exception_handling(&self, current: Current<'m>, scratch: &Scratch) -> Result<()> {
        let body = current.body;
        let function = self.module.globals[current.id].as_function();
        let mut pads = Pads {
            module: self.module,
            body,
            cfg: &scratch.cfg,
            has_personality: function.is_some_and(|function| function.personality.is_some()),
            by_block: Arena::filled(body.blocks.len(), None),
            exception_type: None,
        };
        for &block in &body.layout {
            pads.by_block[block] =
                body.first_non_phi(block).filter(|&first| body[first].op.is_pad());
        }
        for &block in &body.layout {
            if let Some(pad) = pads.by_block[block] {
                pads.pad(block, pad).map_err(|error| at_instruction(error, body, pad))?;
            }
            if let Some(last) = body.terminator(block) {
                pads.terminator(last).map_err(|error| at_instruction(error, body, last))?;
            }
        }
        Ok(())
    }
}

struct Pads<'a> {
    module: &'a Module,
    body: &'a Body,
    cfg: &'a Cfg,
    has_personality: bool,
    by_block: Arena<BlockId, Option<InstId>>,
    /// What the landing pads and resumes so far give and take.
    exception_type: Option<TypeId>,
}

impl Pads<'_> {
    fn op_of(&self, value: Value) -> Option<Op> {
        Some(self.body[value.as_inst()?].op)
    }

    fn pad_at(&self, block: Value) -> Option<Op> {
        Some(self.body[self.by_block[block.as_block()?]?].op)
    }

    fn pad(&mut self, block: BlockId, pad: InstId) -> Result<()> {
        let body = self.body;
        let operands = body.operands(pad);
        require!(self.has_personality, "its function has no personality");
        require!(self.cfg.entry() != Some(block), "a pad cannot be in the entry block");
        match body[pad].op {
            Op::LandingPad { cleanup } => {
                require!(cleanup || !operands.is_empty(), "it needs a clause or `cleanup`");
                self.agree(body[pad].ty)?;
            }
            Op::CatchPad => require!(
                matches!(self.op_of(operands[0]), Some(Op::CatchSwitch { .. })),
                "it must be within a `catchswitch`"
            ),
            _ => require!(
                !operands[0].is_local()
                    || matches!(self.op_of(operands[0]), Some(Op::CatchPad | Op::CleanupPad)),
                "it must be within `none` or a funclet's pad"
            ),
        }
        for last in self.cfg.predecessors(block).iter().filter_map(|&from| body.terminator(from)) {
            self.edge(last, block, pad)?;
        }
        Ok(())
    }

    /// Checks the edge from a terminator into the block of a pad.
    fn edge(&self, from: InstId, block: BlockId, pad: InstId) -> Result<()> {
        let body = self.body;
        let operands = body.operands(from);
        let unwinds_here = operands.last() == Some(&block.into());
        let inside = match (body[pad].op, body[from].op) {
            (Op::CatchPad, Op::CatchSwitch { has_unwind }) => {
                require!(
                    body.operands(pad)[0] == from.into() && !(has_unwind && unwinds_here),
                    "only its own `catchswitch` can lead to it"
                );
                return Ok(());
            }
            (Op::LandingPad { .. } | Op::CleanupPad | Op::CatchSwitch { .. }, Op::Invoke(_))
                if unwinds_here && operands[operands.len() - 2] != block.into() =>
            {
                if let Op::LandingPad { .. } = body[pad].op {
                    return Ok(());
                }
                // A bundle of one pad names the funclet that the call is in.
                let mut bundled = body
                    .operand_bundles(from)
                    .filter_map(|(_, operands)| operands.first().copied());
                match bundled
                    .find(|&value| matches!(self.op_of(value), Some(Op::CatchPad | Op::CleanupPad)))
                {
                    // An intrinsic that does not unwind needs none.
                    None if self.module.intrinsic(operands[0]).is_some() => return Ok(()),
                    funclet => funclet,
                }
            }
            (Op::CleanupPad | Op::CatchSwitch { .. }, Op::CleanupRet) => {
                require!(
                    operands[0] != body.operands(pad)[0],
                    "a `cleanupret` must leave its cleanup"
                );
                Some(operands[0])
            }
            (Op::CleanupPad | Op::CatchSwitch { .. }, Op::CatchSwitch { has_unwind: true })
                if unwinds_here =>
            {
                Some(from.into())
            }
            _ => fail!(
                Parse,
                "it is entered by a `{}` that does not unwind to it",
                body[from].op.name()
            ),
        };
        self.leaves_for(inside, pad)
    }

    /// An unwind edge may leave any number of funclets, but enters only the one of its pad.
    fn leaves_for(&self, inside: Option<Value>, pad: InstId) -> Result<()> {
        let parent = self.body.operands(pad)[0].as_inst();
        let mut inside = inside.and_then(Value::as_inst);
        for _ in 0..DEEPEST_NESTING {
            require!(inside != Some(pad), "it handles an exception from within itself");
            if inside == parent {
                break;
            }
            let Some(left) = inside else {
                fail!(Parse, "an unwind edge enters more than one pad")
            };
            inside = self.body.operands(left).first().and_then(|outer| outer.as_inst());
        }
        Ok(())
    }

    fn terminator(&mut self, last: InstId) -> Result<()> {
        let operands = self.body.operands(last);
        let is_funclet = |pad| matches!(pad, Some(Op::CleanupPad | Op::CatchSwitch { .. }));
        match self.body[last].op {
            Op::Invoke(_) => require!(
                self.pad_at(operands[operands.len() - 1]).is_some(),
                "it must unwind to a pad"
            ),
            Op::Resume => {
                require!(self.has_personality, "its function has no personality");
                if let Some(value) = operands[0].as_inst() {
                    self.agree(self.body[value].ty)?;
                }
            }
            Op::CatchRet => require!(
                self.op_of(operands[0]) == Some(Op::CatchPad),
                "it must be from a `catchpad`"
            ),
            Op::CleanupRet => {
                require!(
                    self.op_of(operands[0]) == Some(Op::CleanupPad),
                    "it must be from a `cleanuppad`"
                );
                require!(
                    operands[1..].iter().all(|&to| is_funclet(self.pad_at(to))),
                    "it must unwind to a funclet's pad"
                );
            }
            Op::CatchSwitch { has_unwind } => {
                let (handlers, unwind) =
                    operands[1..].split_at(operands.len() - 1 - usize::from(has_unwind));
                require!(
                    !handlers.is_empty()
                        && handlers.iter().all(|&to| self.pad_at(to) == Some(Op::CatchPad)),
                    "it needs handlers, each with a `catchpad`"
                );
                require!(
                    unwind.iter().all(|&to| is_funclet(self.pad_at(to))),
                    "it must unwind to a funclet's pad"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn agree(&mut self, ty: TypeId) -> Result<()> {
        require!(
            *self.exception_type.get_or_insert(ty) == ty,
            "the landing pads and resumes of a function must have one type"
        );
        Ok(())
    }
}
