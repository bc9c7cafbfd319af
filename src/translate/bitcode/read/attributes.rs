//! Attribute groups and the lists that are made of them.

use std::sync::Arc;

use super::Reader;
use super::fields::{Fields, damaged, decode, invalid, look_up_optional, unknown, words_of};
use super::types::integer_width;
use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{attribute as form, single};
use crate::translate::bitcode::records::{decode_signed, memory};
use crate::translate::catalog::{AttrForm, AttrKind};
use crate::translate::dialect::{Capability, Row};
use crate::translate::model::{AttrListId, AttrSetId, AttrSlot, Attribute, Module, TypeId, limits};

impl Reader<'_> {
    pub(super) fn read_attribute_group(&mut self, code: u32, mut fields: Fields) -> Result<()> {
        if code != single::ATTRIBUTE_GROUP {
            return Err(unknown("attribute record", code));
        }
        let group = fields.next()?;
        let slot = match fields.next()? {
            form::FUNCTION_SLOT => AttrSlot::Function,
            0 => AttrSlot::Result,
            number @ 1..=limits::PARAMETERS => AttrSlot::Param(number as usize - 1),
            number => return Err(invalid("parameter number", number)),
        };
        let mut attributes = Vec::new();
        while !fields.is_empty() {
            let attribute = self.read_attribute(&mut fields)?;
            check_form(&attribute)?;
            check_slot(&attribute, slot)?;
            attributes.push(attribute);
        }
        let set = self.attribute_set(attributes)?;
        self.tables.attribute_groups.insert(group, (slot, set));
        Ok(())
    }

    fn attribute_set(&mut self, attributes: Vec<Attribute>) -> Result<AttrSetId> {
        if attributes.len() > limits::ATTRIBUTES {
            fail!(LimitExceeded, "something has more than {} attributes", limits::ATTRIBUTES);
        }
        Ok(self.module.attributes.intern_set(attributes))
    }

    fn read_attribute(&mut self, fields: &mut Fields) -> Result<Attribute> {
        let form = fields.next()?;
        if let form::KEY | form::KEY_VALUE = form {
            let key = fields.until_nul()?;
            let value = if form == form::KEY { Vec::new() } else { fields.until_nul()? };
            return Ok(Attribute::string(&key, &value));
        }
        let kind = decode(AttrKind::from_code, fields.next()?, "attribute")?;
        Ok(match (form, kind) {
            (form::FLAG | form::TYPE_ABSENT, _) => Attribute::Flag(kind),
            (form::INT, AttrKind::Memory) => {
                Attribute::Int(kind, self.memory_effects(fields.next()?))
            }
            (form::INT, _) => Attribute::Int(kind, fields.next()?),
            (form::TYPE, _) => Attribute::Type(kind, self.ty(fields)?),
            (form::RANGE, AttrKind::Range) => read_range(fields)?,
            (form::RANGE_LIST, AttrKind::Initializes) => {
                let (count, _bits) = (fields.next()?, fields.next()?);
                let bounds = fields.take(count.saturating_mul(2))?.chunks_exact(2);
                Attribute::Initializes(
                    bounds.map(|run| (decode_signed(run[0]), decode_signed(run[1]))).collect(),
                )
            }
            _ => return Err(unknown("attribute form", form)),
        })
    }

    /// LLVM 22 added locations without a new version of the encoding.
    fn memory_effects(&self, encoded: u64) -> u64 {
        let effects = encoded & ((1 << memory::VERSION_SHIFT) - 1);
        let release = self.module.source();
        match encoded >> memory::VERSION_SHIFT {
            0 => memory::add_target(memory::add_errno(effects)),
            1 if !Capability::TargetMemory.releases().contains(release) => {
                memory::add_target(effects)
            }
            _ => effects,
        }
    }

    pub(super) fn read_attribute_list(&mut self, code: u32, groups: Fields) -> Result<()> {
        if code != single::ATTRIBUTE_LIST {
            return Err(unknown("attribute list record", code));
        }
        let group = |&number| {
            self.tables
                .attribute_groups
                .get(&number)
                .copied()
                .ok_or_else(|| invalid("attribute group", number))
        };
        let mut slots = groups.0.iter().map(group).collect::<Result<Vec<_>>>()?;
        slots.sort_by_key(|&(slot, _)| slot);
        for index in 1..slots.len() {
            let [(before, earlier), (slot, set)] = [slots[index - 1], slots[index]];
            if before == slot {
                let both = [earlier, set].map(|set| self.module.attributes.set(set)).concat();
                self.allowance.spend(both.iter().map(Attribute::weight).sum())?;
                slots[index].1 = self.attribute_set(both)?;
            }
        }
        let positions = slots
            .iter()
            .map(|(slot, _)| if let AttrSlot::Param(index) = slot { *index } else { 0 });
        self.allowance.spend(positions.max().unwrap_or(0))?;
        self.tables.attribute_lists.push(self.module.attributes.intern_list(slots));
        Ok(())
    }

    #[inline]
    pub(super) fn attribute_list(&self, number: u64) -> Result<AttrListId> {
        Ok(look_up_optional(&self.tables.attribute_lists, number, "attribute list")?
            .unwrap_or(AttrListId::EMPTY))
    }

    /// Checks that the attributes of a function or call are for parameters that it has, and gives
    /// an old `byval`, `sret` or `inalloca` its type.
    pub(super) fn fit_attributes(
        &mut self,
        list: AttrListId,
        params: &[TypeId],
    ) -> Result<AttrListId> {
        let Module { attributes, types, pointers, .. } = &mut self.module;
        if attributes.param_count(list) > params.len() {
            return Err(damaged("an attribute is for a parameter that does not exist"));
        }
        let untyped = |attribute: &Attribute| matches!(attribute, Attribute::Flag(kind) if kind.form() == AttrForm::FlagOrType);
        if *pointers == Pointers::Opaque
            || !attributes.slots(list).any(|(_, set)| attributes.set(set).iter().any(untyped))
        {
            return Ok(list);
        }
        Ok(attributes.edit_all(list, |slot, set| {
            let AttrSlot::Param(index) = slot else { return };
            for attribute in set.iter_mut().filter(|attribute| untyped(attribute)) {
                if let (Some(kind), Some(pointee)) =
                    (attribute.kind(), types.pointee(params[index]))
                {
                    *attribute = Attribute::Type(kind, pointee);
                }
            }
        }))
    }
}

fn read_range(fields: &mut Fields) -> Result<Attribute> {
    let bits = integer_width(fields.next()?)?;
    let (lower, upper): (Arc<[u64]>, Arc<[u64]>);
    if bits > u64::BITS {
        let counts = fields.next()?;
        lower = words_of(fields.take((counts as u32).into())?).into();
        upper = words_of(fields.take(counts >> u32::BITS)?).into();
    } else {
        let bound =
            |encoded| [decode_signed(encoded) as u64 & u64::MAX >> (u64::BITS - bits)].into();
        (lower, upper) = (bound(fields.next()?), bound(fields.next()?));
    }
    Ok(Attribute::Range { bits, lower, upper })
}

/// Refuses a number on an attribute that takes none, and the like.
fn check_form(attribute: &Attribute) -> Result<()> {
    let Some(kind) = attribute.kind() else { return Ok(()) };
    let fits = match *attribute {
        Attribute::Int(AttrKind::Align | AttrKind::AlignStack, bytes) => {
            bytes.is_power_of_two() && u64::from(bytes.ilog2()) <= limits::ALIGN_LOG2
        }
        Attribute::Int(..) => matches!(kind.form(), AttrForm::Int | AttrForm::FlagOrInt),
        Attribute::Type(..) => matches!(kind.form(), AttrForm::Type | AttrForm::FlagOrType),
        Attribute::Flag(_) => {
            matches!(kind.form(), AttrForm::Flag | AttrForm::FlagOrInt | AttrForm::FlagOrType)
        }
        _ => kind.form() == AttrForm::Ranges,
    };
    if !fits {
        fail!(Parse, "the attribute `{}` has a value that does not fit it", kind.name());
    }
    Ok(())
}

/// Later stages look for the types of attributes only where they can stand.
fn check_slot(attribute: &Attribute, slot: AttrSlot) -> Result<()> {
    match (attribute, slot) {
        (_, AttrSlot::Param(_))
        | (Attribute::Type(AttrKind::Preallocated, _), AttrSlot::Function) => Ok(()),
        (Attribute::Type(kind, _), _) => fail!(Parse, "`{}` is not on a parameter", kind.name()),
        _ => Ok(()),
    }
}
