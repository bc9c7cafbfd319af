//! What typed mode adds between types that differ only in pointees, and how it is kept out of
//! sight, so that a module reads the same through the API in both modes.

use std::collections::HashMap;

use super::types::Scalar;
use super::value::lend_values;
use super::{Type, Value};
use crate::sys::{self, LLVMBasicBlockRef, LLVMValueRef, LcCursor};
use crate::{Module, Pointers};

#[derive(Default)]
pub(crate) struct Conversions {
    /// Each inserted instruction, with the first of its conversion: the one whose first operand
    /// is the value that was converted.
    first_of: HashMap<LLVMValueRef, LLVMValueRef>,
    /// The blocks put on the edges from an `invoke` to a phi, under the ends of the edge.
    edge_blocks: HashMap<(LLVMBasicBlockRef, LLVMBasicBlockRef), LLVMBasicBlockRef>,
    edge_ends: HashMap<LLVMBasicBlockRef, (LLVMBasicBlockRef, LLVMBasicBlockRef)>,
}

impl Conversions {
    /// Forgets what is in a function whose body is about to be freed.
    pub(super) fn forget_function(&mut self, function: LLVMValueRef) {
        // SAFETY: what is on record is live until then.
        unsafe {
            self.first_of.retain(|&step, _| sys::lc_value_function(step) != function);
            let elsewhere = |block| sys::LLVMGetBasicBlockParent(block) != function;
            self.edge_blocks.retain(|_, block| elsewhere(*block));
            self.edge_ends.retain(|&block, _| elsewhere(block));
        }
    }
}

impl<'m> Value<'m> {
    /// This value with the type `to`, which equals its own. Instructions, if any, go to `at`,
    /// where the value is usable.
    #[inline]
    pub(crate) fn converted(self, to: Type<'m>, at: &LcCursor) -> Value<'m> {
        if self.ty().raw() == to.raw() { Value::new(self.raw(), to) } else { self.convert(to, at) }
    }

    #[inline(never)]
    fn convert(self, to: Type<'m>, at: &LcCursor) -> Value<'m> {
        if let Some(constant) = self.converted_constant(to) {
            return constant;
        }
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
    pub(super) fn is_conversion(&self, instruction: LLVMValueRef) -> bool {
        self.pointers() == Pointers::Typed
            && self.state().conversions.borrow().first_of.contains_key(&instruction)
    }

    /// Makes room for conversions between an `invoke` and the phis of its normal destination.
    pub(super) fn split_invoke_edge(&self, invoke: LLVMValueRef) -> LLVMBasicBlockRef {
        // SAFETY: the invoke is live and in its function.
        let (ends, edge) = unsafe {
            let ends = (sys::LLVMGetInstructionParent(invoke), sys::LLVMGetNormalDest(invoke));
            (ends, sys::lc_invoke_split_edge(invoke))
        };
        let conversions = &mut *self.state().conversions.borrow_mut();
        conversions.edge_blocks.insert(ends, edge);
        conversions.edge_ends.insert(edge, ends);
        edge
    }

    #[inline]
    pub(super) fn has_split_edges(&self) -> bool {
        self.pointers() == Pointers::Typed
            && !self.state().conversions.borrow().edge_ends.is_empty()
    }

    /// The block that was put between these two, if any.
    pub(super) fn edge_block(
        &self,
        from: LLVMBasicBlockRef,
        to: LLVMBasicBlockRef,
    ) -> Option<LLVMBasicBlockRef> {
        self.state().conversions.borrow().edge_blocks.get(&(from, to)).copied()
    }

    /// The two blocks that this one was put between, if it was.
    pub(super) fn edge_ends(
        &self,
        block: LLVMBasicBlockRef,
    ) -> Option<(LLVMBasicBlockRef, LLVMBasicBlockRef)> {
        self.state().conversions.borrow().edge_ends.get(&block).copied()
    }

    pub(super) fn forget_edge_block(&self, block: LLVMBasicBlockRef) {
        let conversions = &mut *self.state().conversions.borrow_mut();
        if let Some(ends) = conversions.edge_ends.remove(&block) {
            conversions.edge_blocks.remove(&ends);
        }
    }
}
