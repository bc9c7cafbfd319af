//! The commonest records of a function. Each has its own copy of the code that reads its operands
//! and decodes them, in which their number is a constant.

use super::fields::Fields;
use super::function::FunctionReader;
use crate::error::Result;
use crate::translate::bitcode::records::codes::function as code;

impl FunctionReader<'_, '_> {
    /// Reads up to the first record that is not one of them.
    #[inline(never)]
    pub fn read_common_records(&mut self) -> Result<()> {
        let mut room = [0; 8];
        while let Some(record) = self.reader.stream.short_record() {
            macro_rules! take {
                ($operands:expr) => {{
                    let Some((operands, end)) = $operands else { break };
                    self.reader.stream.pass(end);
                    operands
                }};
            }
            macro_rules! instruction {
                ($count:literal, $decode:ident) => {{
                    let operands = take!(record.exactly::<$count>());
                    self.add_instruction(Fields(&operands), Self::$decode)?
                }};
            }
            match (record.code, record.scalar_count()) {
                (code::LOAD, 4) => instruction!(4, read_load),
                (code::STORE, 4) => instruction!(4, read_store),
                (code::BR, 1) => instruction!(1, read_branch),
                (code::BR, 3) => instruction!(3, read_branch),
                (code::CMP, 3) => instruction!(3, read_cmp),
                (code::CAST, 3) => instruction!(3, read_cast),
                (code::BINARY, 3) => instruction!(3, read_binary),
                (code::BINARY, 4) => instruction!(4, read_binary),
                (code::ALLOCA, 4) => instruction!(4, read_alloca),
                (code::GEP, _) => {
                    let operands = take!(record.into_slice(&mut room));
                    self.add_instruction(Fields(operands), Self::read_gep)?
                }
                (code::LOCATION, 7) => {
                    let operands = take!(record.exactly::<7>());
                    self.read_location(Fields(&operands))?
                }
                (code::LOCATION, _) => {
                    let operands = take!(record.into_slice(&mut room));
                    self.read_location(Fields(operands))?
                }
                (code::LOCATION_AGAIN, 0) => {
                    take!(record.exactly::<0>());
                    self.locate_last()?
                }
                (code::DEBUG_SIMPLE_VALUE, _) => {
                    let operands = take!(record.into_slice(&mut room));
                    self.read_debug_record(code::DEBUG_SIMPLE_VALUE, Fields(operands))?
                }
                _ => break,
            }
        }
        Ok(())
    }
}
