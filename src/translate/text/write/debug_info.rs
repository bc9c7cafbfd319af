//! The nodes of debug info, field by field from the model's tables.

use super::Writer;
use super::dwarf::{Code, FlagSet, Operations};
use super::numbers::push_wide;
use super::pieces::{Piece, Quoted, list, put, when};
use crate::translate::catalog::{
    Field, FieldSpec, NodeKind, POINTER_AUTHENTICATION, Sort, dwarf, subprogram_flags,
};
use crate::translate::dialect::Syntax;
use crate::translate::model::{ConstKind, Location, MdId, Slot, Slots};

const NAME_TABLE_GNU: u64 = 1;

/// A node that is being written.
#[derive(Clone, Copy)]
struct Fields<'a> {
    kind: NodeKind,
    slots: Slots<'a>,
}

impl Fields<'_> {
    fn get(self, field: Field) -> u64 {
        self.kind.position(field).map_or(0, |position| self.slots.at(position).0)
    }
}

fn truth(bits: u64) -> &'static str {
    if bits == 0 { "false" } else { "true" }
}

/// An integer constant in metadata as a plain number, or else any reference.
struct Bound {
    slot: Slot,
    is_unsigned: bool,
}

impl Piece for Bound {
    fn put(self, writer: &mut Writer) {
        let module = writer.module;
        let value = self.slot.reference().and_then(|id| module.metadata.as_value(id));
        let Some(constant) =
            value.and_then(|value| value.as_const()).map(|id| module.constants[id])
        else {
            return put!(writer, self.slot);
        };
        // With one more bit, no number is negative.
        let bits = module.types.scalar_bits(constant.ty).unwrap_or(0) + u32::from(self.is_unsigned);
        match constant.kind {
            ConstKind::Int(word) => push_wide(&mut writer.out, [word].into_iter(), bits),
            ConstKind::WideInt(words) => {
                push_wide(&mut writer.out, module.constants.words(words), bits)
            }
            _ => put!(writer, self.slot),
        }
    }
}

impl Writer<'_> {
    #[inline]
    pub(super) fn has_field(&self, spec: &FieldSpec) -> bool {
        spec.releases.contains(self.dialect.release())
    }

    pub(super) fn debug_node(&mut self, id: MdId, kind: NodeKind) {
        self.fields(Fields { kind, slots: self.module.metadata.slots(id) });
    }

    pub(super) fn location(&mut self, location: Location) {
        self.fields(Fields { kind: NodeKind::Location, slots: Slots::Wide(&location.slots()) });
    }

    fn fields(&mut self, node: Fields) {
        put!(self, "!", node.kind.name(), "(");
        for (spec, slot) in node.kind.fields().iter().zip(node.slots.iter()) {
            if self.has_field(spec) && !self.irregular_field(node, spec.field, slot.0) {
                self.regular_field(node, spec, slot);
            }
        }
        let elements = node.slots.starting_at(node.kind.fields().len());
        if let (NodeKind::Expression, Slots::Wide(elements)) = (node.kind, node.slots) {
            put!(self, Operations(elements));
        } else if elements.len() > 0 {
            self.field("operands", ("{", list(elements), "}"));
        }
        put!(self, ")");
    }

    #[inline]
    fn field(&mut self, label: &str, value: impl Piece) {
        let is_first = self.out.last() == Some(&b'(');
        put!(self, when(!is_first, ", "), label, ": ", value);
    }

    fn regular_field(&mut self, node: Fields, spec: &FieldSpec, slot: Slot) {
        if !spec.required && slot.0 == node.kind.default(spec.field) {
            return;
        }
        let label = spec.field.name();
        match spec.sort {
            Sort::Ref => self.field(label, slot),
            Sort::Text => {
                let text = slot.reference().and_then(|id| self.module.metadata.as_string(id));
                self.field(label, Quoted(text.unwrap_or_default()));
            }
            Sort::Bound => {
                let is_unsigned = node.get(Field::IsUnsigned) != 0;
                self.field(label, Bound { slot, is_unsigned });
            }
            Sort::Unsigned => self.field(label, Code(dwarf::names_for(spec.field), slot.0)),
            Sort::Signed => self.field(label, slot.0 as i64),
            Sort::Bool => self.field(label, truth(slot.0)),
            Sort::Optional => self.field(label, slot.0 - 1),
        }
    }

    /// Deals with a field that has no plain spelling in this dialect, and says whether it did.
    fn irregular_field(&mut self, node: Fields, field: Field, bits: u64) -> bool {
        match field {
            Field::Flags => {
                let is_main = node.get(Field::SpFlags) & subprogram_flags::MAIN_SUBPROGRAM != 0;
                let is_here = is_main && !self.has(Syntax::MainSubprogramFlag);
                let bits = bits | if is_here { subprogram_flags::OLD_MAIN_SUBPROGRAM } else { 0 };
                if bits != 0 {
                    self.field(field.name(), FlagSet(dwarf::FLAGS, bits));
                }
            }
            Field::SpFlags => self.subprogram_flags(bits),
            Field::PtrAuth if bits != 0 => self.pointer_authentication(bits),
            Field::BitStride if bits != 0 => self.field(field.name(), Slot(bits)),
            Field::RetainedNodes if bits != 0 && !self.has(Syntax::RetainedNodes) => {
                self.field("variables", Slot(bits));
            }
            Field::NameTableKind if !self.has(Syntax::NameTableKind) => {
                if bits == NAME_TABLE_GNU {
                    self.field("gnuPubnames", "true");
                }
            }
            Field::Value
                if node.kind == NodeKind::Enumerator && !self.has(Syntax::WideEnumerators) =>
            {
                self.narrow_enumerator(node, Slot(bits));
            }
            Field::Count if bits == 0 && !self.has(Syntax::OptionalCount) => {
                self.field(field.name(), "-1")
            }
            _ => return false,
        }
        true
    }

    /// The lowest 64 bits, as in bitcode.
    fn narrow_enumerator(&mut self, node: Fields, slot: Slot) {
        let module = self.module;
        let value = slot.reference().and_then(|id| module.metadata.as_value(id));
        let is_unsigned = node.get(Field::IsUnsigned) != 0;
        let word = match value.and_then(|value| module.constants.kind_of(value)) {
            Some(&ConstKind::WideInt(words)) => module.constants.words(words).next().unwrap_or(0),
            Some(&ConstKind::Int(bits)) if is_unsigned => bits,
            _ => value.and_then(|value| module.as_i64(value)).unwrap_or(0) as u64,
        };
        if is_unsigned && node.kind.fields().iter().all(|spec| self.has_field(spec)) {
            self.field(Field::Value.name(), word);
        } else {
            self.field(Field::Value.name(), word as i64);
        }
    }

    fn subprogram_flags(&mut self, mut bits: u64) {
        use subprogram_flags::{DEFINITION, LOCAL_TO_UNIT, MAIN_SUBPROGRAM, OPTIMIZED, VIRTUALITY};
        if !self.has(Syntax::MainSubprogramFlag) {
            bits &= !MAIN_SUBPROGRAM;
        }
        if self.has(Syntax::SubprogramFlags) {
            return self.field(Field::SpFlags.name(), FlagSet(dwarf::SUBPROGRAM_FLAGS, bits));
        }
        if bits & VIRTUALITY != 0 {
            self.field("virtuality", Code(dwarf::VIRTUALITIES, bits & VIRTUALITY));
        }
        for (field, bit) in [
            (Field::IsLocal, LOCAL_TO_UNIT),
            (Field::IsDefinition, DEFINITION),
            (Field::IsOptimized, OPTIMIZED),
        ] {
            self.field(field.name(), truth(bits & bit));
        }
    }

    fn pointer_authentication(&mut self, mut bits: u64) {
        for (label, width) in POINTER_AUTHENTICATION {
            match width {
                1 => self.field(label, truth(bits & 1)),
                _ => self.field(label, bits & ((1 << width) - 1)),
            }
            bits >>= width;
        }
    }
}
