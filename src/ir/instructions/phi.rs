//! Phis.

use crate::error::{Result, fail};
use crate::ir::value::{class_of, view};
use crate::ir::{Block, Instruction, Value};
use crate::sys::{self, LLVMBasicBlockRef, LcCursor};

/// A phi: a value that depends on the edge by which its block was entered.
/// [`Builder::phi`](crate::Builder::phi) makes one.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let (entry, body) = (b.block(), f.add_block("body"));
/// b.br(body)?;
/// b.move_to(body)?;
/// let i = b.phi(module.i32())?.named("i");
/// i.add_incoming(x, entry)?;
/// i.add_incoming(b.add(i, module.constant(1))?, body)?;
/// assert!(body.phis().eq(Value::from(i).as_phi()));
///
/// i.remove_incoming(body)?;
/// assert_eq!(i.incoming()?, [(x, entry)]);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("PhiValue", "as_basic_value"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phi<'m> {
    instruction: Instruction<'m>,
}

view!(Phi, instruction: Instruction, as_phi, "a phi");

impl<'m> Value<'m> {
    /// The view of a phi.
    #[doc(alias("is_phi_value", "into_phi_value"))]
    pub fn as_phi(self) -> Option<Phi<'m>> {
        let instruction = self.as_instruction()?;
        (instruction.class() == sys::LC_VALUE_PHI).then_some(Phi { instruction })
    }
}

impl<'m> Block<'m> {
    /// The phis at its start.
    pub fn phis(self) -> impl Iterator<Item = Phi<'m>> {
        let raws = self.raw_instructions().take_while(|&raw| class_of(raw) == sys::LC_VALUE_PHI);
        let raws: Vec<_> = raws.collect();
        raws.into_iter().map(move |raw| Phi::new(self.module().value_from(raw)))
    }
}

impl<'m> Phi<'m> {
    #[inline]
    pub(crate) fn new(value: Value<'m>) -> Self {
        Self { instruction: Instruction::new(value) }
    }

    /// As [`Value::named`], keeping the view.
    #[doc(alias = "set_name")]
    #[inline]
    pub fn named(self, name: &str) -> Self {
        Value::from(self).named(name);
        self
    }

    /// Says what the phi is when control comes from a block. Call it once for each edge.
    #[inline]
    #[track_caller]
    pub fn add_incoming(self, value: impl Into<Value<'m>>, from: Block<'m>) -> Result<()> {
        let value = value.into();
        // SAFETY: all are live, and of one module where their types are equal.
        let added = self.ty().is_identical(value.ty())
            && !self.module().has_split_edges()
            && unsafe { sys::lc_phi_try_add(self.raw(), value.raw(), from.raw()) };
        if !added {
            return self.add_checked(value, from);
        }
        self.list_under(from.raw());
        Ok(())
    }

    #[track_caller]
    fn add_checked(self, value: Value<'m>, from: Block<'m>) -> Result<()> {
        let (module, block) = (self.module(), self.live_block()?);
        let function = block.raw_function();
        value.check_usable(module, function)?;
        from.check_in(module, function)?;
        value.check_type(self.ty(), "an incoming value of the phi")?;
        let edge = || module.edge_block(from.raw(), block.raw()).unwrap_or(from.raw());
        let incoming = match self.value_for(edge()) {
            None => self.convert_incoming(value, from.raw()),
            Some(earlier) if module.value_from(earlier) == value => earlier,
            Some(earlier) => fail!(
                InvalidArgument,
                "the phi takes {} from the block `{}`, so it cannot take {} from there too",
                module.value_from(earlier).unconverted().describe(),
                from.name(),
                value.describe()
            ),
        };
        self.add_entry(incoming, edge());
        Ok(())
    }

    /// Gives the value the phi's very type. That may split the edge from an `invoke`.
    fn convert_incoming(self, value: Value<'m>, from: LLVMBasicBlockRef) -> sys::LLVMValueRef {
        let from = Block::new(from, self.module());
        let end = LcCursor {
            function: from.raw_function(),
            block: from.raw(),
            before: from.raw_terminator().unwrap_or(std::ptr::null_mut()),
            location: std::ptr::null_mut(),
        };
        value.converted(self.ty(), &end).raw()
    }

    /// Each incoming value with the block that it comes from.
    #[doc(alias = "get_incomings", alias = "get_incoming")]
    #[doc(alias = "get_incoming_unchecked", alias = "count_incoming")]
    #[track_caller]
    pub fn incoming(self) -> Result<Vec<(Value<'m>, Block<'m>)>> {
        let blocks = (0..).map(|slot| self.module().source_block(self.incoming_block(slot)));
        Ok(self.operands()?.into_iter().zip(blocks).collect())
    }

    /// Forgets what comes from a block. The other entries keep their order while there are fewer
    /// than 32; beyond that, the last takes the place of each that goes.
    #[track_caller]
    pub fn remove_incoming(self, from: Block<'m>) -> Result<()> {
        let block = self.live_block()?;
        from.check_in(self.module(), block.raw_function())?;
        let edge = self.module().edge_block(from.raw(), block.raw()).unwrap_or(from.raw());
        self.remove_entries(edge);
        Ok(())
    }

    /// Replaces an entry, and any other for the same block, by a usable value of an equal type.
    pub(in crate::ir) fn replace_incoming(self, slot: u32, value: Value<'m>) {
        let incoming = self.convert_incoming(value, self.incoming_block(slot));
        for slot in self.slots_for(self.incoming_block(slot)) {
            // SAFETY: the phi has that entry, and the value has its very type.
            unsafe { sys::LLVMSetOperand(self.raw(), slot, incoming) };
        }
    }
}
