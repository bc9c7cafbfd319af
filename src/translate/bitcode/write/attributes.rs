//! Attribute groups and the lists that are made of them.

use super::{ID_WIDTH, Writer};
use crate::translate::bitcode::records::codes::{attribute as form, block, single};
use crate::translate::bitcode::records::{encode_signed, memory};
use crate::translate::catalog::AttrKind;
use crate::translate::dialect::{Capability, Record};
use crate::translate::model::{AttrSetId, AttrSlot, Attribute, FastMap, sign_extend};

impl Writer<'_> {
    /// Each variable with attributes has a list of its own, in order, after the numbered ones.
    pub(super) fn write_attributes(&mut self) {
        let module = self.module;
        let numbered = self
            .numbers
            .attribute_list_order
            .iter()
            .map(|&list| module.attributes.slots(list).collect());
        let of_variables =
            module.live_globals().filter_map(|(_, global)| Some(global.as_variable()?.attributes));
        let of_variables = of_variables
            .filter(|&set| set != AttrSetId::EMPTY)
            .map(|set| vec![(AttrSlot::Function, set)]);
        let lists: Vec<Vec<_>> = numbered.chain(of_variables).collect();
        if lists.is_empty() {
            return;
        }

        let mut groups = FastMap::default();
        self.stream.enter(block::ATTRIBUTE_GROUPS, ID_WIDTH);
        for &(slot, set) in lists.iter().flatten() {
            let number = groups.len() as u64 + 1;
            groups.entry((slot, set)).or_insert_with(|| {
                self.write_group(number, slot, set);
                number
            });
        }
        self.stream.leave();

        self.stream.enter(block::ATTRIBUTE_LISTS, ID_WIDTH);
        for list in lists {
            self.record.extend(list.iter().map(|group| groups[group]));
            self.emit(single::ATTRIBUTE_LIST);
        }
        self.stream.leave();
    }

    fn write_group(&mut self, number: u64, slot: AttrSlot, set: AttrSetId) {
        self.push(number);
        self.push(match slot {
            AttrSlot::Function => form::FUNCTION_SLOT,
            AttrSlot::Result => 0,
            AttrSlot::Param(index) => index as u64 + 1,
        });
        self.module.attributes.set(set).iter().for_each(|attribute| self.push_attribute(attribute));
        self.emit(single::ATTRIBUTE_GROUP);
    }

    fn push_attribute(&mut self, attribute: &Attribute) {
        match attribute {
            Attribute::Flag(kind) => self.record.extend([form::FLAG, kind.code()]),
            Attribute::Type(kind, _) if !self.names_its_type(*kind) => {
                self.record.extend([form::FLAG, kind.code()])
            }
            Attribute::Type(kind, ty) => {
                self.record.extend([form::TYPE, kind.code(), self.numbers.ty(*ty).into()])
            }
            Attribute::Int(kind @ AttrKind::Memory, effects) => {
                self.record.extend([form::INT, kind.code(), self.memory_effects(*effects)])
            }
            Attribute::Int(kind, number) => self.record.extend([form::INT, kind.code(), *number]),
            Attribute::Range { bits, lower, upper } => {
                self.record.extend([form::RANGE, AttrKind::Range.code(), (*bits).into()]);
                if *bits > u64::BITS {
                    self.push(lower.len() as u64 | (upper.len() as u64) << u32::BITS);
                }
                self.record.extend(
                    lower
                        .iter()
                        .chain(&**upper)
                        .map(|&word| encode_signed(sign_extend(word, *bits))),
                );
            }
            Attribute::Initializes(runs) => {
                self.record.extend([
                    form::RANGE_LIST,
                    AttrKind::Initializes.code(),
                    runs.len() as u64,
                    u64::BITS.into(),
                ]);
                self.record
                    .extend(runs.iter().flat_map(|&(start, end)| [start, end]).map(encode_signed));
            }
            Attribute::String { key, value } => {
                self.push(if value.is_empty() { form::KEY } else { form::KEY_VALUE });
                for text in [key, value].into_iter().take(if value.is_empty() { 1 } else { 2 }) {
                    self.push_bytes(text);
                    self.push(0u8);
                }
            }
        }
    }

    fn names_its_type(&self, kind: AttrKind) -> bool {
        match kind {
            AttrKind::ByVal => self.dialect.has(Capability::ByValType),
            AttrKind::SRet => self.dialect.has(Capability::StructRetType),
            AttrKind::InAlloca => self.dialect.has(Capability::InAllocaType),
            _ => true,
        }
    }

    fn memory_effects(&self, effects: u64) -> u64 {
        let with_errno = 1 << memory::VERSION_SHIFT;
        if self.dialect.has(Record::StatedTargetMemory) {
            effects | 2 << memory::VERSION_SHIFT
        } else if self.dialect.has(Capability::TargetMemory) {
            effects | with_errno
        } else if self.dialect.has(Capability::ErrnoMemory) {
            memory::remove_target(effects) | with_errno
        } else {
            memory::remove_errno(effects)
        }
    }
}
