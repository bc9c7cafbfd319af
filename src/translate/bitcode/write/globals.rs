//! The records of comdats, variables, functions, aliases and ifuncs.

use super::Writer;
use crate::translate::bitcode::records::codes::{module as code, variable};
use crate::translate::bitcode::records::encode_align;
use crate::translate::dialect::Capability;
use crate::translate::model::{
    AttrSetId, CodeModel, ComdatId, FastMap, Function, Global, GlobalKind, Value, Variable,
};

/// The operands of a variable's record that every reader needs.
const SHORTEST_VARIABLE: usize = 8;

/// The tables that globals refer to by a number from 1, each entry written at its first use.
#[derive(Default)]
struct Tables<'m> {
    sections: FastMap<&'m [u8], u64>,
    collectors: FastMap<&'m [u8], u64>,
    comdats: FastMap<ComdatId, u64>,
    attribute_lists: u64,
}

/// The numbers of one global in those tables, 0 for none.
struct Entries {
    section: u64,
    collector: u64,
    comdat: u64,
}

impl<'m> Writer<'m> {
    pub(super) fn write_globals(&mut self) {
        let mut tables = Tables {
            attribute_lists: self.numbers.attribute_list_order.len() as u64,
            ..Tables::default()
        };
        for (_, global) in self.module.live_globals() {
            let collector = global.as_function().and_then(|function| function.gc.as_deref());
            let name = self.add_string(global.name());
            let entries = Entries {
                section: self.named_entry(
                    &mut tables.sections,
                    code::SECTION_NAME,
                    global.section.as_deref(),
                ),
                collector: self.named_entry(&mut tables.collectors, code::GC_NAME, collector),
                comdat: global.comdat.map_or(0, |comdat| {
                    self.comdat_entry(&mut tables.comdats, comdat, global, name)
                }),
            };
            self.record.extend(name);
            self.push_type(global.value_type);
            match &global.kind {
                GlobalKind::Variable(variable) => {
                    let has_attributes = variable.attributes != AttrSetId::EMPTY;
                    tables.attribute_lists += u64::from(has_attributes);
                    self.write_variable(
                        global,
                        variable,
                        &entries,
                        if has_attributes { tables.attribute_lists } else { 0 },
                    );
                }
                GlobalKind::Function(function) => {
                    self.write_function_header(global, function, &entries)
                }
                GlobalKind::Alias { aliasee } => {
                    self.write_indirect_symbol(code::ALIAS, global, *aliasee)
                }
                GlobalKind::IFunc { resolver } => {
                    self.write_indirect_symbol(code::IFUNC, global, *resolver)
                }
            }
        }
    }

    fn named_entry(
        &mut self,
        table: &mut FastMap<&'m [u8], u64>,
        code: u32,
        name: Option<&'m [u8]>,
    ) -> u64 {
        let (Some(name), next) = (name, table.len() as u64 + 1) else { return 0 };
        *table.entry(name).or_insert_with(|| {
            self.emit_text(code, name);
            next
        })
    }

    /// Most are named after their first member, whose name stands at `place`.
    fn comdat_entry(
        &mut self,
        table: &mut FastMap<ComdatId, u64>,
        id: ComdatId,
        member: &Global,
        place: [u64; 2],
    ) -> u64 {
        let (comdat, next) = (&self.module.comdats[id], table.len() as u64 + 1);
        *table.entry(id).or_insert_with(|| {
            let name =
                if comdat.name == member.name() { place } else { self.add_string(&comdat.name) };
            self.record.extend(name);
            self.push(comdat.selection.code());
            self.emit(code::COMDAT);
            next
        })
    }

    /// Gives its offset and its size in the string table.
    fn add_string(&mut self, name: &[u8]) -> [u64; 2] {
        let offset = if name.is_empty() { 0 } else { self.string_table.len() };
        self.string_table.extend_from_slice(name);
        [offset as u64, name.len() as u64]
    }

    pub(super) fn push_name(&mut self, name: &[u8]) {
        let place = self.add_string(name);
        self.record.extend(place);
    }

    fn address_space(&self, global: &Global) -> u64 {
        self.module.types.address_space(global.ty).unwrap_or(0).into()
    }

    fn optional_constant(&self, value: Option<Value>) -> u64 {
        value.map_or(0, |value| u64::from(self.numbers.constant(value)) + 1)
    }

    fn push_dso_local(&mut self, global: &Global) {
        self.record
            .extend(self.dialect.has(Capability::DsoLocal).then_some(u64::from(global.dso_local)));
    }

    fn push_partition(&mut self, global: &Global) {
        if self.dialect.has(Capability::Partitions) {
            self.push_name(global.partition.as_deref().unwrap_or_default());
        }
    }

    fn write_variable(
        &mut self,
        global: &Global,
        variable: &Variable,
        entries: &Entries,
        attributes: u64,
    ) {
        let constant = if variable.constant { variable::CONSTANT } else { 0 };
        self.record.extend([
            self.address_space(global) << variable::ADDRESS_SPACE_SHIFT
                | variable::EXPLICIT_TYPE
                | constant,
            self.optional_constant(variable.initializer),
            global.linkage.code(),
            encode_align(global.align),
            entries.section,
            global.visibility.code(),
            global.thread_local.code(),
            global.unnamed_addr.code(),
            variable.externally_initialized.into(),
            global.dll_storage.code(),
            entries.comdat,
            attributes,
        ]);
        self.push_dso_local(global);
        self.push_partition(global);
        self.record.extend(
            self.dialect.has(Capability::SanitizerFlags).then_some(u64::from(variable.sanitizer)),
        );
        self.record.extend(
            self.dialect
                .has(Capability::VariableCodeModel)
                .then_some(variable.code_model.map_or(0, CodeModel::code)),
        );
        if self.record[SHORTEST_VARIABLE..].iter().all(|&operand| operand == 0) {
            self.record.truncate(SHORTEST_VARIABLE);
        }
        self.emit(code::VARIABLE);
    }

    fn write_function_header(&mut self, global: &Global, function: &Function, entries: &Entries) {
        self.record.extend([
            function.convention.into(),
            function.body.is_none().into(),
            global.linkage.code(),
            self.numbers.attribute_list(function.attributes).into(),
            encode_align(global.align),
            entries.section,
            global.visibility.code(),
            entries.collector,
            global.unnamed_addr.code(),
            self.optional_constant(function.prologue),
            global.dll_storage.code(),
            entries.comdat,
            self.optional_constant(function.prefix),
            self.optional_constant(function.personality),
        ]);
        self.push_dso_local(global);
        self.record.extend(
            self.dialect
                .has(Capability::FunctionAddressSpace)
                .then_some(self.address_space(global)),
        );
        self.push_partition(global);
        self.record.extend(function.preferred_align.map(|align| encode_align(Some(align))));
        self.emit(code::FUNCTION);
    }

    fn write_indirect_symbol(&mut self, code: u32, global: &Global, target: Value) {
        let target = self.numbers.constant(target).into();
        self.record.extend([
            self.address_space(global),
            target,
            global.linkage.code(),
            global.visibility.code(),
        ]);
        if code == code::ALIAS {
            self.record.extend([
                global.dll_storage.code(),
                global.thread_local.code(),
                global.unnamed_addr.code(),
            ]);
        }
        self.push_dso_local(global);
        self.push_partition(global);
        self.emit(code);
    }
}
