//! `freeze` for releases that lack it.
//!
//! Using the operand itself would be unsound: an old optimiser could still find it to be `undef`
//! or poison, and give each use another value. So the value makes a round trip through a volatile
//! stack slot, which no optimiser sees through and which is read once.

use crate::translate::model::{Access, ConstKind, Op, TypeId, Value};
use crate::translate::rewrite::Builder;

impl Builder<'_, '_> {
    pub(super) fn freeze(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        match self.module.constants.kind_of(value) {
            Some(ConstKind::Undef | ConstKind::Poison) => self.module.null(ty),
            Some(ConstKind::Aggregate | ConstKind::Expr { .. }) => self.launder(value),
            _ if value.is_constant() => value,
            _ => self.launder(value),
        }
    }

    /// The same value, of which the optimiser knows nothing.
    pub fn launder(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        // Old code generators disagree with themselves on how lanes of odd widths lie in memory.
        let lane_bits = self.module.types.int_bits(self.module.types.scalar(ty));
        let whole_bytes = lane_bits.map(|bits| bits.next_power_of_two().max(u8::BITS));
        let stored_type = whole_bytes.map_or(ty, |bits| self.int_type_like(value, bits));

        let (stored, slot) = (self.resize(value, stored_type, false), self.slot(stored_type));
        let align = self.target.layout.align(&self.module.types, stored_type);
        let access = Access { volatile: true, ..Access::plain(Some(align)) };
        self.emit(Op::Store(access), TypeId::VOID, &[slot, stored]);
        let loaded = self.emit(Op::Load(access), stored_type, &[slot]);
        self.resize(loaded, ty, false)
    }
}
