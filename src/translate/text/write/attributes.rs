//! Attributes: inline, in `#N` groups, and the spelling of those that have a value.

use super::Writer;
use super::numbers::push_wide;
use super::pieces::{Joined, Piece, Quoted, bit_names, list, put, when};
use crate::translate::catalog::{
    ALLOCATION_KINDS, AttrKind, CAPTURED_PARTS, DENORMAL_MODES, FLOAT_CLASSES, MEMORY_ACCESSES,
    MEMORY_LOCATIONS, OTHER_MEMORY, SYNCHRONOUS_TABLES,
};
use crate::translate::dialect::{Capability, Syntax};
use crate::translate::model::{
    Arena, AttrListId, AttrSetId, AttrSlot, Attribute, Module, Span, TypeId,
};

pub(super) struct AttributeTexts {
    /// The inline spelling of each set, in `pool`; empty until it is first used.
    spans: Arena<AttrSetId, Span>,
    pool: Vec<u8>,
    group_numbers: Arena<AttrSetId, Option<usize>>,
    groups: Vec<AttrSetId>,
}

impl AttributeTexts {
    pub fn new(module: &Module) -> Self {
        let count = module.attributes.set_count();
        Self {
            spans: Arena::filled(count, Span::default()),
            pool: Vec::new(),
            group_numbers: Arena::filled(count, None),
            groups: Vec::new(),
        }
    }

    /// The number of the group for a set that is not empty.
    pub fn group(&mut self, set: AttrSetId) -> usize {
        *self.group_numbers[set].get_or_insert_with(|| {
            self.groups.push(set);
            self.groups.len() - 1
        })
    }
}

/// The attributes of a set, with spaces between them.
impl Piece for AttrSetId {
    #[inline]
    fn put(self, writer: &mut Writer) {
        let span = writer.attributes.spans[self];
        if span.len > 0 {
            return writer.out.extend_from_slice(&writer.attributes.pool[span.range()]);
        }
        let start = writer.out.len();
        put!(writer, Joined(" ", in_order(writer.module, self)));
        writer.attributes.spans[self] =
            Span::append(&mut writer.attributes.pool, &writer.out[start..]);
    }
}

/// By form and then by the name of the kind, which is nearly LLVM's order.
fn in_order(module: &Module, set: AttrSetId) -> Vec<&Attribute> {
    let mut attributes: Vec<_> = module.attributes.set(set).iter().collect();
    attributes.sort_by_cached_key(|attribute| {
        let form = match attribute {
            Attribute::Flag(_) => 0,
            Attribute::Type(..) => 1,
            Attribute::Int(..) => 2,
            Attribute::Range { .. } => 3,
            Attribute::Initializes(_) => 4,
            Attribute::String { .. } => 5,
        };
        (form, attribute.kind().map(|kind| format!("{kind:?}")))
    });
    attributes
}

impl Writer<'_> {
    /// `None` if the slot has no attributes.
    #[inline]
    pub(super) fn attributes_at(&self, list: AttrListId, slot: AttrSlot) -> Option<AttrSetId> {
        Some(self.module.attributes.slot(list, slot)).filter(|&set| set != AttrSetId::EMPTY)
    }

    /// What follows the parameters of a function or the arguments of a call.
    pub(super) fn function_attributes(&mut self, list: AttrListId) {
        match self.attributes_at(list, AttrSlot::Function) {
            Some(set) if self.has(Syntax::AttributeGroups) => {
                put!(self, " #", self.attributes.group(set))
            }
            Some(set) => put!(self, " ", set),
            None => {}
        }
    }

    /// The comment that saves a reader the trip to a function's group.
    pub(super) fn attribute_comment(&mut self, list: AttrListId) {
        let mut shown =
            in_order(self.module, self.module.attributes.slot(list, AttrSlot::Function));
        shown.retain(|attribute| attribute.kind().is_some());
        if !shown.is_empty() && self.has(Syntax::AttributeGroups) {
            put!(self, "; Function Attrs: ", Joined(" ", shown), "\n");
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        for (number, set) in std::mem::take(&mut self.attributes.groups).into_iter().enumerate() {
            put!(self, when(number == 0, "\n"), "attributes #", number, " = {");
            for attribute in in_order(self.module, set) {
                match *attribute {
                    Attribute::Int(kind @ (AttrKind::Align | AttrKind::AlignStack), bytes) => {
                        put!(self, " ", kind.name(), "=", bytes);
                    }
                    _ => put!(self, " ", attribute),
                }
            }
            put!(self, " }\n");
        }
    }
}

impl Piece for &Attribute {
    fn put(self, writer: &mut Writer) {
        match self {
            Attribute::Flag(AttrKind::SanitizeAddress) if !writer.has(Syntax::SanitizeAddress) => {
                put!(writer, "address_safety");
            }
            Attribute::Flag(kind) => put!(writer, kind.name()),
            &Attribute::Type(kind, ty) => writer.type_attribute(kind, ty),
            &Attribute::Int(kind, number) => writer.number_attribute(kind, number),
            Attribute::Range { bits, lower, upper } => {
                put!(writer, "range(i", *bits, " ");
                push_wide(&mut writer.out, lower.iter().copied(), *bits);
                put!(writer, ", ");
                push_wide(&mut writer.out, upper.iter().copied(), *bits);
                put!(writer, ")");
            }
            Attribute::Initializes(runs) => {
                let runs = runs.iter().map(|&(start, end)| ("(", start, ", ", end, ")"));
                put!(writer, "initializes(", list(runs), ")");
            }
            Attribute::String { key, value } => {
                put!(writer, Quoted(key), when(!value.is_empty(), ("=", Quoted(value))));
            }
        }
    }
}

impl Writer<'_> {
    fn type_attribute(&mut self, kind: AttrKind, ty: TypeId) {
        let names_type = Capability::of_attribute_type(kind).is_none_or(|row| self.has(row));
        put!(self, kind.name(), when(names_type, ("(", ty, ")")));
    }

    fn number_attribute(&mut self, kind: AttrKind, number: u64) {
        let (high, low) = (number >> u32::BITS, number as u32);
        put!(self, kind.name());
        match kind {
            AttrKind::Align => put!(self, " ", number),
            AttrKind::UwTable => put!(self, when(number == SYNCHRONOUS_TABLES, "(sync)")),
            AttrKind::AllocSize => put!(self, "(", high, when(low != u32::MAX, (",", low)), ")"),
            AttrKind::VScaleRange => put!(self, "(", high, ",", low, ")"),
            AttrKind::AllocKind => {
                put!(self, "(\"", Joined(",", bit_names(number, ALLOCATION_KINDS)), "\")");
            }
            AttrKind::NoFpClass => {
                put!(self, "(", Joined(" ", bit_names(number, FLOAT_CLASSES)), ")")
            }
            AttrKind::Memory => self.memory_effects(number),
            AttrKind::Captures => self.captures(number),
            AttrKind::DenormalFpEnv => self.denormal_modes(number),
            AttrKind::DeadOnReturn if number == u64::MAX => {}
            _ => put!(self, "(", number, ")"),
        }
    }

    /// Two bits for each kind of memory.
    fn memory_effects(&mut self, number: u64) {
        let (errno, target) =
            (self.has(Capability::ErrnoMemory), self.has(Capability::TargetMemory));
        let kinds = MEMORY_LOCATIONS.into_iter().zip([true, true, errno, false, target, target]);
        let access = |kind: usize| MEMORY_ACCESSES[(number >> (2 * kind) & 3) as usize];
        let usual = access(OTHER_MEMORY);
        let spelt = kinds.enumerate().filter(|(_, (_, is_spelt))| *is_spelt);
        let accesses = spelt.map(|(kind, (name, _))| (name, access(kind)));
        let exceptions: Vec<_> = accesses.filter(|&(_, access)| access != usual).collect();
        let default =
            (usual != MEMORY_ACCESSES[0] || exceptions.is_empty()).then_some((None, usual));
        let named = exceptions.into_iter().map(|(kind, access)| (Some((kind, ": ")), access));
        put!(self, "(", list(default.into_iter().chain(named)), ")");
    }

    /// Two bits each for results and operands, and then the same for `float`.
    fn denormal_modes(&mut self, number: u64) {
        let modes = |bits: u64| {
            let name = |mode: u64| DENORMAL_MODES[mode as usize & 0b11].replace('-', "");
            format!("{}|{}", name(bits), name(bits >> 2))
        };
        let (all, float) = (modes(number), modes(number >> 4));
        put!(self, "(", all.as_str(), when(float != all, (", float: ", float.as_str())), ")");
    }

    /// Four bits for what the result captures, and above them four for what anything else does.
    fn captures(&mut self, number: u64) {
        let (other, result) = (number >> 4 & 0xf, number & 0xf);
        let parts = |bits| (when(bits == 0, "none"), list(bit_names(bits, CAPTURED_PARTS)));
        let by_other = when(other != 0 || result == 0, (None, parts(other)));
        let by_result = when(result != other, (Some("ret: "), parts(result)));
        put!(self, "(", list(by_other.into_iter().chain(by_result)), ")");
    }
}
