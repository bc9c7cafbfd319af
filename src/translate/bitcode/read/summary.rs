//! The summary for link-time optimisation: its kind, and what only its producer could work out.

use super::Reader;
use super::fields::{Fields, damaged};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::summary::{VERSIONS_LAID_OUT_ALIKE, call_flag, code};
use crate::translate::model::{CompatibleVtables, Summary};

impl Reader<'_> {
    pub(super) fn read_summary(&mut self, is_thin: bool) -> Result<()> {
        let mut summary = Summary { is_thin, ..Summary::default() };
        let (mut version, mut type_tests) = (0, Vec::new());
        self.each_record(|reader, code, mut fields| {
            let is_laid_out_alike = VERSIONS_LAID_OUT_ALIKE.contains(&version);
            match code {
                code::VERSION => version = fields.next()?,
                code::FIRST_TYPE_TEST..=code::LAST_TYPE_TEST => {
                    type_tests.push((code, fields.rest().to_vec()))
                }
                code::FUNCTION | code::PROFILED_FUNCTION | code::WEIGHED_FUNCTION => {
                    let has_hotness = code == code::PROFILED_FUNCTION && is_laid_out_alike;
                    let type_tests = std::mem::take(&mut type_tests);
                    reader.read_function_summary(fields, has_hotness, type_tests, &mut summary)?;
                }
                code::VTABLE | code::COMPATIBLE_VTABLES if !is_laid_out_alike => {
                    fail!(Unsupported, "the vtables in a summary of version {version} are not read")
                }
                code::VTABLE => {
                    let name = reader.summarised_name(fields.next()?)?;
                    fields.take(2)?;
                    fields.counted()?;
                    let pairs = fields.rest().chunks_exact(2);
                    summary.symbols.entry(name).or_default().virtual_functions = pairs
                        .map(|pair| Ok((reader.summarised_name(pair[0])?, pair[1])))
                        .collect::<Result<_>>()?;
                }
                code::COMPATIBLE_VTABLES => {
                    summary.compatible_vtables.push(reader.read_compatible_vtables(fields)?)
                }
                code::ALLOCATION => summary.had_memory_profile = true,
                _ => {}
            }
            Ok(())
        })?;
        self.module.summary = Some(Box::new(summary));
        Ok(())
    }

    fn read_function_summary(
        &mut self,
        mut fields: Fields,
        has_hotness: bool,
        type_tests: Vec<(u32, Vec<u64>)>,
        summary: &mut Summary,
    ) -> Result<()> {
        let function = fields.next()?;
        let mut hotness = Vec::new();
        if has_hotness {
            fields.take(3)?;
            let references = fields.next()?;
            fields.take(references.saturating_add(2))?;
            for call in fields.rest().chunks_exact(2) {
                // A profile also names callees in other modules, which have no value here.
                let is_own = call[0] < self.tables.values.len() as u64;
                if call[1] & call_flag::HOTNESS != 0 && is_own {
                    hotness.push((self.summarised_name(call[0])?, call[1] & call_flag::HOTNESS));
                }
            }
        }
        if !hotness.is_empty() || !type_tests.is_empty() {
            let analysed = summary.symbols.entry(self.summarised_name(function)?).or_default();
            analysed.hotness.extend(hotness);
            analysed.type_tests = type_tests;
        }
        Ok(())
    }

    fn read_compatible_vtables(&mut self, mut fields: Fields) -> Result<CompatibleVtables> {
        let (start, length) = (fields.u32("offset")? as usize, fields.u32("length")? as usize);
        let type_name = self.string_table.and_then(|table| table.get(start..)?.get(..length));
        let type_name = type_name.ok_or_else(|| damaged("a type's name is out of range"))?;
        self.allowance.spend(length)?;
        let pairs = fields.rest().chunks_exact(2);
        let vtables = pairs.map(|pair| Ok((self.summarised_name(pair[1])?, pair[0])));
        Ok(CompatibleVtables {
            type_name: type_name.to_vec(),
            vtables: vtables.collect::<Result<_>>()?,
        })
    }

    fn summarised_name(&mut self, number: u64) -> Result<Vec<u8>> {
        let global = self.constant(number)?.as_global();
        let global =
            global.ok_or_else(|| damaged("the summary names a value that is no symbol"))?;
        let name = self.module.globals[global].name();
        // In items of about this many bytes.
        self.allowance.spend(name.len() / 32)?;
        Ok(name.to_vec())
    }
}
