//! The summary for link-time optimisation. As from bitcode, only what its producer alone could work
//! out is taken, and the rest is passed over.

use super::Parser;
use super::lexer::Token;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::summary::code;
use crate::translate::model::{Analysed, CompatibleVtables, InputMap, Summary};

/// In the order of their records' codes. Each call in the last two is a record by itself.
const TYPE_TESTS: [&str; 5] = [
    "typeTests",
    "typeTestAssumeVCalls",
    "typeCheckedLoadVCalls",
    "typeTestAssumeConstVCalls",
    "typeCheckedLoadConstVCalls",
];
/// By their codes.
const HOTNESS: [&str; 5] = ["unknown", "cold", "none", "hot", "critical"];

/// `^0 = kind: (...)`. Other entries go by their numbers.
#[derive(Default)]
pub(super) struct Entry {
    number: u64,
    is_type: bool,
    name: Option<Vec<u8>>,
    type_tests: Vec<(u32, Vec<u64>)>,
    hotness: Vec<(u64, u64)>,
    /// The functions of a vtable or the vtables of a type, each with its offset.
    members: Vec<(u64, u64)>,
    has_memory_profile: bool,
}

impl Parser<'_> {
    pub(super) fn summary_entry(&mut self) -> Result<()> {
        let mut entry = Entry { number: self.entry_number()?, ..Entry::default() };
        self.expect(Token::Equals)?;
        let kind = self.label();
        self.expect(Token::Label)?;
        entry.is_type = kind == b"typeidCompatibleVTable";
        if self.token() != Token::OpenParen {
            self.unsigned()?;
        } else if kind == b"gv" || entry.is_type {
            self.within_parentheses(|parser| parser.summary_field(&mut entry))?;
        } else {
            self.skip_parentheses()?;
        }
        self.summary.push(entry);
        Ok(())
    }

    fn entry_number(&mut self) -> Result<u64> {
        let number = self.lexer.number;
        self.expect(Token::Summary).map(|()| number)
    }

    /// Takes at least a token.
    fn summary_field(&mut self, entry: &mut Entry) -> Result<()> {
        let label = self.label();
        self.advance();
        match label {
            b"name" => entry.name = Some(self.string()?.into()),
            b"allocs" => entry.has_memory_profile = true,
            b"callee" if self.token() == Token::Summary => {
                let callee = self.entry_number()?;
                if self.eat(Token::Comma) && self.label() == b"hotness" {
                    self.advance();
                    let code = |word: &[u8]| HOTNESS.iter().position(|it| it.as_bytes() == word);
                    entry.hotness.push((callee, self.keyword("a hotness", code)? as u64));
                }
            }
            b"virtFunc" => {
                let function = self.entry_number()?;
                self.expect(Token::Comma)?;
                self.expect(Token::Label)?;
                entry.members.push((function, self.unsigned()?));
            }
            b"offset" if entry.is_type => {
                let offset = self.unsigned()?;
                self.expect(Token::Comma)?;
                entry.members.push((self.entry_number()?, offset));
            }
            _ => {
                let Some(index) = TYPE_TESTS.iter().position(|it| it.as_bytes() == label) else {
                    return Ok(());
                };
                let code = code::FIRST_TYPE_TEST + index as u32;
                let mut record = |parser: &mut Self| {
                    entry.type_tests.push((code, parser.numbers_in_parentheses()?));
                    Ok(())
                };
                if !TYPE_TESTS[index].contains("Const") {
                    return record(self);
                }
                self.expect(Token::OpenParen)?;
                self.list(Token::CloseParen, record)?;
            }
        }
        Ok(())
    }

    fn numbers_in_parentheses(&mut self) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        self.within_parentheses(|parser| {
            match parser.token() {
                Token::Integer | Token::LongInteger => numbers.push(parser.unsigned()?),
                Token::Summary => fail!(Unsupported, "the summary is that of several modules"),
                _ => parser.advance(),
            }
            Ok(())
        })?;
        Ok(numbers)
    }

    /// `None` if the text has no entries.
    pub(super) fn finish_summary(&mut self) -> Result<Option<Box<Summary>>> {
        let entries = std::mem::take(&mut self.summary);
        if entries.is_empty() {
            return Ok(None);
        }
        let names: InputMap<u64, &[u8]> =
            entries.iter().filter_map(|it| Some((it.number, it.name.as_deref()?))).collect();
        // A profile also names callees in other modules, which have only a hash here.
        let mut named = |pairs: &[(u64, u64)]| -> Result<Vec<_>> {
            let known =
                pairs.iter().filter_map(|(entry, number)| Some((*names.get(entry)?, *number)));
            known
                .map(|(name, number)| {
                    self.allowance.spend(name.len()).map(|()| (name.to_vec(), number))
                })
                .collect()
        };
        let is_thin =
            self.module.find_flag("ThinLTO").is_none() || self.module.flag_is_on("ThinLTO");
        let mut summary = Summary { is_thin, ..Summary::default() };
        for entry in &entries {
            summary.had_memory_profile |= entry.has_memory_profile;
            let Some(name) = entry.name.clone() else { continue };
            let members = named(&entry.members)?;
            if entry.is_type {
                summary
                    .compatible_vtables
                    .push(CompatibleVtables { type_name: name, vtables: members });
                continue;
            }
            let hotness = named(&entry.hotness)?.into_iter().filter(|call| call.1 != 0).collect();
            let type_tests = entry.type_tests.clone();
            summary
                .symbols
                .insert(name, Analysed { type_tests, hotness, virtual_functions: members });
        }
        Ok(Some(Box::new(summary)))
    }
}
