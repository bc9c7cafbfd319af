//! What typed mode adds between types that differ only in pointees, and how it is kept out of
//! sight, so that a module reads the same through the API in both modes.
//!
//! A conversion stands right after the definition of its value. It is then usable exactly where
//! that value is, however the function is edited, and all uses can share it.

use std::collections::{HashMap, HashSet};
use std::ptr::null_mut;

use super::block::{raw_blocks, raw_instructions};
use crate::ir::types::Scalar;
use crate::ir::value::lend_values;
use crate::ir::{Block, Instruction, Opcode, Type, Value};
use crate::sys::{self, LLVMBasicBlockRef, LLVMTypeRef, LLVMValueRef, LcCursor};
use crate::{Module, Pointers};

type Key = (LLVMValueRef, LLVMTypeRef);

#[derive(Default)]
pub(crate) struct Conversions {
    /// Each inserted instruction, with the first of its conversion: the one whose first operand
    /// is the value that was converted.
    pub(super) first_of: HashMap<LLVMValueRef, LLVMValueRef>,
    /// The conversion of a value to a type. It may have been erased since.
    known: HashMap<Key, LLVMValueRef>,
    /// The other way round.
    pub(super) keys: HashMap<LLVMValueRef, Key>,
    /// The `inttoptr`s that end an atomic exchange of pointers on a host that has none.
    pub(in crate::ir) exchanged_pointers: HashSet<LLVMValueRef>,
    /// The blocks put on the normal edge of an `invoke`, under the ends of the edge.
    edge_blocks: HashMap<(LLVMBasicBlockRef, LLVMBasicBlockRef), LLVMBasicBlockRef>,
    pub(super) edge_ends: HashMap<LLVMBasicBlockRef, (LLVMBasicBlockRef, LLVMBasicBlockRef)>,
}

impl Conversions {
    /// Forgets what is in a function whose body is about to be freed.
    pub(in crate::ir) fn forget_function(&mut self, function: LLVMValueRef) {
        if self.first_of.is_empty() && self.exchanged_pointers.is_empty() {
            return;
        }
        for block in raw_blocks(function) {
            self.forget_edge(block);
            for step in raw_instructions(block) {
                self.first_of.remove(&step);
                self.exchanged_pointers.remove(&step);
                if let Some(key) = self.keys.remove(&step) {
                    self.known.remove(&key);
                }
            }
        }
    }

    pub(super) fn share(&mut self, key: Key, conversion: LLVMValueRef) {
        if let Some(earlier) = self.known.insert(key, conversion) {
            self.keys.remove(&earlier);
        }
        self.keys.insert(conversion, key);
    }

    pub(super) fn add_edge(
        &mut self,
        edge: LLVMBasicBlockRef,
        from: LLVMBasicBlockRef,
        to: LLVMBasicBlockRef,
    ) {
        self.edge_blocks.insert((from, to), edge);
        self.edge_ends.insert(edge, (from, to));
    }

    pub(super) fn forget_edge(&mut self, edge: LLVMBasicBlockRef) {
        if let Some(ends) = self.edge_ends.remove(&edge) {
            self.edge_blocks.remove(&ends);
        }
    }
}

impl<'m> Value<'m> {
    /// This value with the type `to`, which equals its own. It is usable at `at`, which takes the
    /// conversion if nothing can follow the definition.
    #[inline]
    pub(crate) fn converted(self, to: Type<'m>, at: &LcCursor) -> Value<'m> {
        if self.ty().raw() == to.raw() { Value::new(self.raw(), to) } else { self.convert(to, at) }
    }

    #[inline(never)]
    fn convert(self, to: Type<'m>, at: &LcCursor) -> Value<'m> {
        self.shared_conversion(to).unwrap_or_else(|| self.convert_at(to, at))
    }

    /// As [`converted`](Self::converted), for a value that was not erased. `None` only in parsed
    /// IR, as for the result of a `callbr`.
    pub(in crate::ir) fn shared_conversion(self, to: Type<'m>) -> Option<Value<'m>> {
        if self.is_constant() {
            return self.converted_constant(to);
        }
        let (source, conversions) = (self.unconverted(), &self.module().state().conversions);
        if source.ty().raw() == to.raw() {
            return Some(Value::new(source.raw(), to));
        }
        let key = (source.raw(), to.raw());
        let known = conversions.borrow().known.get(&key).map(|&raw| Value::new(raw, to));
        if let Some(known) = known.filter(|known| !known.is_erased()) {
            return Some(known);
        }
        let converted = source.convert_at(to, &source.after_definition()?);
        if !converted.is_constant() {
            conversions.borrow_mut().share(key, converted.raw());
        }
        Some(converted)
    }

    /// The first place at which a parameter or an instruction is usable.
    pub(super) fn after_definition(self) -> Option<LcCursor> {
        let (block, first) = match self.as_instruction() {
            None => {
                let entry = self.function()?.entry()?;
                (entry, entry.raw_instructions().next())
            }
            Some(invoke) if invoke.opcode() == Opcode::Invoke => {
                let edge = self.module().normal_edge(invoke)?;
                (edge, edge.raw_terminator())
            }
            Some(other) => {
                // SAFETY: the instruction is live and in a block.
                (other.holding_block()?, Some(unsafe { sys::LLVMGetNextInstruction(self.raw()) }))
            }
        };
        let mut at = LcCursor {
            function: block.raw_function(),
            block: block.raw(),
            before: first.unwrap_or(null_mut()),
            location: null_mut(),
        };
        // SAFETY: what the cursor points to is live, and among phis it stands before something.
        unsafe {
            while sys::lc_cursor_state(&at) == sys::LC_CURSOR_AMONG_PHIS {
                at.before = sys::LLVMGetNextInstruction(at.before);
            }
            (sys::lc_cursor_state(&at) == sys::LC_CURSOR_OK).then_some(at)
        }
    }

    fn convert_at(self, to: Type<'m>, at: &LcCursor) -> Value<'m> {
        let mut steps = Vec::new();
        let converted = self.rebuild(to, at, &mut steps);
        let first_of = &mut self.module().state().conversions.borrow_mut().first_of;
        first_of.extend(steps.iter().map(|&step| (step, steps[0])));
        converted
    }

    fn rebuild(self, to: Type<'m>, at: &LcCursor, steps: &mut Vec<LLVMValueRef>) -> Value<'m> {
        if self.ty().raw() == to.raw() {
            return Value::new(self.raw(), to);
        }
        // SAFETY: the cursor admits the value. The types differ only in pointees, so they are
        // pointers that a bitcast converts, or aggregates with the same members.
        unsafe {
            if to.scalar() == Scalar::Pointer {
                steps.push(sys::lc_build_cast(at, sys::LC_CAST_BITCAST, self.raw(), to.raw()));
                return Value::new(steps[steps.len() - 1], to);
            }
            let mut whole = sys::LLVMGetUndef(to.raw());
            for (index, (from, to)) in (0..).zip(members(self.ty()).zip(members(to))) {
                let part = Value::new(sys::lc_build_extract_value(at, self.raw(), index), from);
                steps.push(part.raw());
                let part = part.rebuild(to, at, steps);
                whole = sys::lc_build_insert_value(at, whole, part.raw(), index);
                steps.push(whole);
            }
            Value::new(whole, to)
        }
    }

    /// As [`converted`](Self::converted), for a constant. `None` for any other value, and for an
    /// expression of aggregate type, which only IR parsed on LLVM 14 has.
    pub(crate) fn converted_constant(self, to: Type<'m>) -> Option<Value<'m>> {
        if !self.is_constant() {
            return None;
        }
        let raw = self.raw();
        // SAFETY: the value is a live constant, and the types differ only in pointees.
        let converted = unsafe {
            if self.ty().raw() == to.raw() {
                raw
            } else if to.scalar() == Scalar::Pointer {
                sys::lc_constant_cast(sys::LC_CAST_BITCAST, raw, to.raw())
            } else if sys::LLVMIsNull(raw) != 0 {
                sys::LLVMConstNull(to.raw())
            } else if sys::LLVMIsPoison(raw) != 0 {
                sys::LLVMGetPoison(to.raw())
            } else {
                let parts = self.elements()?.into_iter().zip(members(to));
                let parts: Option<Vec<_>> =
                    parts.map(|(part, to)| part.converted_constant(to)).collect();
                sys::lc_constant_aggregate(to.raw(), lend_values(&parts?))
            }
        };
        Some(Value::new(converted, to))
    }

    /// The value that this one is a conversion of, or else itself.
    pub(crate) fn unconverted(self) -> Value<'m> {
        let module = self.module();
        if module.pointers() == Pointers::Opaque {
            return self;
        }
        let mut raw = self.raw();
        // SAFETY: the values are live. A conversion that was erased has lost its operand.
        unsafe {
            while let Some(&first) = module.state().conversions.borrow().first_of.get(&raw) {
                match sys::non_null(sys::LLVMGetOperand(first, 0)) {
                    Some(source) => raw = source,
                    None => break,
                }
            }
            raw = sys::lc_constant_uncast(raw);
        }
        if raw == self.raw() { self } else { module.value_from(raw) }
    }
}

fn members(aggregate: Type<'_>) -> impl Iterator<Item = Type<'_>> {
    (0..).map_while(move |index| aggregate.member(index))
}

impl Module {
    pub(in crate::ir) fn is_conversion(&self, instruction: LLVMValueRef) -> bool {
        self.pointers() == Pointers::Typed
            && self.state().conversions.borrow().first_of.contains_key(&instruction)
    }

    /// The block for conversions between an `invoke` and its normal destination, made if need be.
    fn normal_edge(&self, invoke: Instruction<'_>) -> Option<Block<'_>> {
        let from = invoke.holding_block()?.raw();
        // SAFETY: the invoke is live and in its function.
        let to = unsafe { sys::LLVMGetNormalDest(invoke.raw()) };
        if self.edge_ends(to).is_some() {
            return Some(Block::new(to, self));
        }
        // SAFETY: as above.
        let edge = unsafe { sys::lc_invoke_split_edge(invoke.raw()) };
        for phi in Block::new(to, self).phis() {
            phi.move_entries(from, edge);
        }
        self.state().conversions.borrow_mut().add_edge(edge, from, to);
        Some(Block::new(edge, self))
    }

    #[inline]
    pub(in crate::ir) fn has_split_edges(&self) -> bool {
        self.pointers() == Pointers::Typed
            && !self.state().conversions.borrow().edge_ends.is_empty()
    }

    /// The block that was put between these two, if any.
    pub(in crate::ir) fn edge_block(
        &self,
        from: LLVMBasicBlockRef,
        to: LLVMBasicBlockRef,
    ) -> Option<LLVMBasicBlockRef> {
        self.state().conversions.borrow().edge_blocks.get(&(from, to)).copied()
    }

    /// The two blocks that this one was put between, if it was.
    pub(in crate::ir) fn edge_ends(
        &self,
        block: LLVMBasicBlockRef,
    ) -> Option<(LLVMBasicBlockRef, LLVMBasicBlockRef)> {
        self.state().conversions.borrow().edge_ends.get(&block).copied()
    }
}
