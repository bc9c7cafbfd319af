//! Metadata blocks, and the numbering of metadata, which allows references to later records.

use super::fields::{Fields, bytes_of, damaged, invalid, look_up};
use super::nodes::LOCATION_COLUMNS;
use super::{Known, Reader};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::STRING_LENGTH_WIDTH;
use crate::translate::bitcode::records::codes::metadata as code;
use crate::translate::bitcode::stream::Bits;
use crate::translate::catalog::NodeKind;
use crate::translate::model::{
    Attachment, GlobalId, MdId, MdKindId, Metadata, NamedMetadata, Slot, Span, limits,
};
use crate::translate::verify::typing;

/// What a metadata number stands for.
#[derive(Clone, Copy)]
pub(super) enum Numbered {
    /// Neither defined nor used yet, though a later one is. Ids are given out in the order of the
    /// file, so that a walk over them meets the slots in their order in memory.
    Reserved(MdId),
    Item(MdId),
    /// The argument or instruction with this value number.
    Local(u32),
    /// A `DIArgList`, with its members in [`MetadataIds::list_members`].
    List(Span),
}

#[derive(Default)]
pub(super) struct MetadataIds {
    numbered: Vec<Numbered>,
    /// How many have had their record.
    defined: usize,
    pub list_members: Vec<u64>,
    /// The name for the next named metadata.
    name: Option<Vec<u8>>,
    /// Whether some field may refer to the wrong sort of thing.
    pub has_doubtful_field: bool,
}

impl MetadataIds {
    pub fn len(&self) -> usize {
        self.defined
    }

    #[inline]
    pub fn get(&self, number: u64) -> Result<Numbered> {
        look_up(&self.numbered, number, "metadata number")
    }

    /// Forgets the metadata of a function.
    pub fn truncate(&mut self, len: usize) {
        self.numbered.truncate(len);
        self.defined = len;
    }
}

impl Reader<'_> {
    pub(super) fn read_metadata(&mut self, in_function: bool) -> Result<()> {
        let mut slots = Vec::new();
        self.each_record(|reader, code, fields| {
            reader.read_metadata_record(code, fields, in_function, &mut slots)
        })?;
        let ids = &self.tables.metadata;
        if ids.numbered.len() > ids.defined {
            fail!(Parse, "metadata {} is used but never defined", ids.numbered.len() - 1);
        }
        limits::check_count(self.module.metadata.len().max(ids.defined), "items of metadata")
    }

    fn read_metadata_record(
        &mut self,
        code: u32,
        mut fields: Fields,
        in_function: bool,
        slots: &mut Vec<Slot>,
    ) -> Result<()> {
        if in_function
            && matches!(code, code::NAME | code::NAMED | code::KIND | code::GLOBAL_ATTACHMENT)
        {
            self.require_whole_module()?;
        }
        match code {
            code::STRINGS => self.read_strings(fields)?,
            code::STRING => self.define_string(&bytes_of(fields.rest()))?,
            code::VALUE => self.read_metadata_value(fields, in_function)?,
            code::TUPLE | code::DISTINCT_TUPLE => {
                slots.clear();
                fields.0.iter().try_for_each(|&number| {
                    self.optional_reference(number).map(|id| slots.push(id.into()))
                })?;
                self.define_node(NodeKind::Tuple, code == code::DISTINCT_TUPLE, slots)?;
            }
            code::ARG_LIST => {
                let members = Span::append(&mut self.tables.metadata.list_members, fields.rest());
                self.define(Numbered::List(members))?;
            }
            code::NAME => self.tables.metadata.name = Some(bytes_of(fields.rest())),
            code::NAMED => {
                let name = self.tables.metadata.name.take().filter(|name| !name.is_empty());
                let name = name.ok_or_else(|| damaged("named metadata has no name"))?;
                let nodes =
                    fields.0.iter().map(|&number| self.reference(number)).collect::<Result<_>>()?;
                self.module.metadata.named.push(NamedMetadata { name, nodes });
            }
            code::KIND => {
                let number = fields.next()?;
                self.tables
                    .metadata_kinds
                    .insert(number, self.module.metadata.kinds.intern(&bytes_of(fields.rest())));
            }
            code::GLOBAL_ATTACHMENT => {
                let global = self
                    .constant(fields.next()?)?
                    .as_global()
                    .ok_or_else(|| damaged("metadata is attached to a constant"))?;
                self.attach_to_global(global, fields)?;
            }
            code::LOCATION if fields.0.len() >= LOCATION_COLUMNS => {
                self.read_location_node(fields)?
            }
            code::INDEX_OFFSET | code::INDEX => {}
            _ => self.read_node(code, fields, slots)?,
        }
        Ok(())
    }

    fn read_strings(&mut self, mut fields: Fields) -> Result<()> {
        let (count, offset) = (fields.next()?, fields.next()?);
        let outside = || damaged("a metadata string lies outside its record");
        let (lengths, mut text) =
            self.stream.take_blob().split_at_checked(offset as usize).ok_or_else(outside)?;
        let mut bits = Bits::new(lengths);
        for _ in 0..count {
            let len = bits.vbr(STRING_LENGTH_WIDTH) as usize;
            let string = text.split_off(..len).filter(|_| bits.position <= lengths.len() * 8);
            self.define_string(string.ok_or_else(outside)?)?;
        }
        Ok(())
    }

    fn read_metadata_value(&mut self, mut fields: Fields, in_function: bool) -> Result<()> {
        let (_, number) = (self.ty(&mut fields)?, fields.u32("value number")?);
        match self.tables.values.get(number as usize) {
            Some(&Known { value, .. }) if value.is_constant() => {
                // A debug intrinsic is gone by now, and the writers leave it out of metadata.
                if value.as_global().is_none() && !typing::is_plain_operand(&self.module, value) {
                    return Err(damaged("metadata holds inline assembly"));
                }
                self.define_item(Metadata::Value(value))
            }
            _ if in_function => self.define(Numbered::Local(number)),
            _ => Err(invalid("constant number", number)),
        }
    }

    fn define_string(&mut self, text: &[u8]) -> Result<()> {
        let string = self.module.metadata.make_string(text);
        self.define_item(string)
    }

    pub(super) fn define_node(
        &mut self,
        kind: NodeKind,
        distinct: bool,
        slots: &[Slot],
    ) -> Result<()> {
        let node = self.module.metadata.make_node(kind, distinct, slots);
        self.define_item(node)
    }

    #[inline]
    fn define_item(&mut self, item: Metadata) -> Result<()> {
        let ids = &mut self.tables.metadata;
        let id = match ids.numbered.get(ids.defined) {
            Some(&Numbered::Item(promised)) => {
                ids.has_doubtful_field |= !matches!(item, Metadata::Node(_));
                self.module.metadata.set(promised, item);
                ids.defined += 1;
                return Ok(());
            }
            Some(&Numbered::Reserved(id)) => {
                self.module.metadata.set(id, item);
                id
            }
            _ => self.module.metadata.add(item),
        };
        self.define(Numbered::Item(id))
    }

    #[inline]
    fn define(&mut self, numbered: Numbered) -> Result<()> {
        let ids = &mut self.tables.metadata;
        match ids.numbered.get_mut(ids.defined) {
            None => ids.numbered.push(numbered),
            Some(place @ Numbered::Reserved(_)) => *place = numbered,
            Some(_) => return Err(damaged("a node refers to a function's own value")),
        }
        ids.defined += 1;
        Ok(())
    }

    /// Metadata whose record may come later in the current block.
    #[inline(always)]
    pub(super) fn reference(&mut self, number: u64) -> Result<MdId> {
        match self.tables.metadata.numbered.get(number as usize) {
            Some(&Numbered::Item(id)) => Ok(id),
            _ => self.promise(number),
        }
    }

    #[inline(always)]
    pub(super) fn optional_reference(&mut self, number: u64) -> Result<Option<MdId>> {
        match number {
            0 => Ok(None),
            _ => self.reference(number - 1).map(Some),
        }
    }

    #[inline(never)]
    fn promise(&mut self, number: u64) -> Result<MdId> {
        const LEAST_BITS_FOR_EACH: usize = 4;
        let ids = &mut self.tables.metadata;
        if number
            > (ids.defined + self.stream.remaining() / LEAST_BITS_FOR_EACH).min(limits::ITEMS)
                as u64
        {
            return Err(invalid("metadata number", number));
        }
        let placeholder = self.module.metadata.make_node(NodeKind::Tuple, false, &[]);
        while ids.numbered.len() <= number as usize {
            ids.numbered.push(Numbered::Reserved(self.module.metadata.add(placeholder)));
        }
        let Numbered::Reserved(id) = ids.numbered[number as usize] else {
            return Err(damaged("a node refers to a function's own value"));
        };
        ids.numbered[number as usize] = Numbered::Item(id);
        Ok(id)
    }

    /// A node that has been read already.
    #[inline]
    pub(super) fn node(&self, number: u64) -> Result<MdId> {
        match self.tables.metadata.get(number)? {
            Numbered::Item(id) if self.module.metadata.kind_of(id).is_some() => Ok(id),
            _ => Err(invalid("node number", number)),
        }
    }

    pub(super) fn attachment_kind(&self, number: u64) -> Result<MdKindId> {
        self.tables
            .metadata_kinds
            .get(&number)
            .copied()
            .ok_or_else(|| invalid("kind of metadata", number))
    }

    pub(super) fn attach_to_global(&mut self, global: GlobalId, mut fields: Fields) -> Result<()> {
        while let Some(kind) = fields.optional() {
            let attachment =
                Attachment { kind: self.attachment_kind(kind)?, node: self.node(fields.next()?)? };
            self.module.globals[global].attachments.push(attachment);
        }
        Ok(())
    }

    /// Checks the references that were to later records when they were read.
    pub(super) fn complete_metadata(&mut self) -> Result<()> {
        let metadata = &self.module.metadata;
        let mut names = std::collections::HashSet::new();
        for named in &metadata.named {
            if !names.insert(&named.name)
                || named.nodes.iter().any(|&id| metadata.as_node(id).is_none())
            {
                fail!(
                    Parse,
                    "!{} stands twice, or holds what is not a node",
                    String::from_utf8_lossy(&named.name)
                );
            }
        }
        if !self.tables.metadata.has_doubtful_field {
            return Ok(());
        }
        metadata.ids().try_for_each(|id| super::nodes::check_node(metadata, id))
    }
}
