//! Edits of a call that an `invoke` may be too, for passes that do not sweep.

use crate::translate::model::{Body, Bundle, BundleTag, InstId, Op, TypeId, Value};

/// An operand bundle with its operands.
pub(crate) type WholeBundle = (BundleTag, Vec<Value>);

impl Body {
    pub fn bundles_of(&self, call: InstId) -> Vec<WholeBundle> {
        self.operand_bundles(call).map(|(bundle, values)| (bundle.tag, values.to_vec())).collect()
    }

    /// Gives a call other operands. It keeps the blocks that it may go to.
    pub fn set_call(
        &mut self,
        call: InstId,
        callee: Value,
        arguments: &[Value],
        bundles: &[WholeBundle],
    ) {
        let mut operands = [&[callee], arguments].concat();
        let mut list = Vec::new();
        for (tag, values) in bundles {
            list.push(Bundle { tag: *tag, len: values.len() as u32 });
            operands.extend(values);
        }
        operands.extend(self.operands(call).iter().filter(|it| it.as_block().is_some()));
        self.set_operands(call, &operands);
        let list = self.bundles.push_some(&list);
        if let Some(call) = self.call_mut(call) {
            call.bundles = list;
        }
    }

    /// Puts the instructions of each pair where its call returns to, with the call's location. An
    /// `invoke` gets a new block for them.
    pub fn insert_after_calls(&mut self, mut additions: Vec<(InstId, Vec<InstId>)>) {
        additions.sort_by_key(|(call, _)| *call);
        let mut order = Vec::new();
        for block in std::mem::take(&mut self.layout) {
            self.layout.push(block);
            let before = self.insts_of(block).to_vec();
            order.clear();
            for &inst in &before {
                order.push(inst);
                let Ok(at) = additions.binary_search_by_key(&inst, |(call, _)| *call) else {
                    continue;
                };
                let mut added = std::mem::take(&mut additions[at].1);
                added.iter().for_each(|&new| self.copy_location(new, inst));
                if !matches!(self[inst].op, Op::Invoke(_)) {
                    order.extend(added);
                    continue;
                }
                let place = self.operands(inst).len() - 2;
                let normal = self.operands(inst)[place];
                added.push(self.create(Op::Br, TypeId::VOID, &[normal]));
                let between = self.add_block(&added);
                self.layout.push(between);
                self.operands_mut(inst)[place] = between.into();
                let successor = normal.as_block().map(|it| self.insts_of(it).to_vec());
                for phi in successor.unwrap_or_default() {
                    if self[phi].op != Op::Phi {
                        break;
                    }
                    for operand in self.operands_mut(phi) {
                        if *operand == block.into() {
                            *operand = between.into();
                        }
                    }
                }
            }
            if order.len() > before.len() {
                self.set_insts(block, &order);
            }
        }
    }
}
