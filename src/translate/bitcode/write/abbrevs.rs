//! The abbreviations for the records that make up most of a file.

use crate::translate::bitcode::records::codes::{block, constant, function, single, types};
use crate::translate::bitcode::stream::{AbbrevId, BitWriter, Encoding};

/// Holds the calling convention of a call and the marks beside it.
const CALL_BITS: u32 = 17;

/// By block and record code, in the order in which they are tried.
#[derive(Default)]
pub(super) struct Abbrevs(Vec<Vec<Vec<AbbrevId>>>);

impl Abbrevs {
    pub fn define(stream: &mut BitWriter, type_count: usize) -> Self {
        use Encoding::{Array, Char6, Fixed, Vbr};
        let ty = Fixed(type_count.max(1).ilog2() + 1);
        // An operand is usually near, unless it is a constant, as a right one or a callee often is.
        let (near, far, label) = (Vbr(6), Vbr(8), Vbr(8));
        // A block has room for twelve.
        let table: &[(u32, u32, &[Encoding])] = &[
            (block::FUNCTION, function::LOAD, &[near, ty, Vbr(4), Fixed(1)]),
            (block::FUNCTION, function::STORE, &[near, near, Vbr(4), Fixed(1)]),
            (block::FUNCTION, function::GEP, &[Fixed(3), ty, near, Array, far]),
            (block::FUNCTION, function::CAST, &[near, ty, Fixed(4)]),
            (block::FUNCTION, function::BINARY, &[near, far, Fixed(4)]),
            (block::FUNCTION, function::BINARY, &[near, far, Fixed(4), Vbr(3)]),
            (block::FUNCTION, function::CMP, &[near, far, Fixed(6)]),
            (block::FUNCTION, function::BR, &[label, label, Vbr(3)]),
            (block::FUNCTION, function::BR, &[label]),
            (block::FUNCTION, function::CALL, &[near, Fixed(CALL_BITS), ty, far, Array, near]),
            (block::FUNCTION, function::PHI, &[ty, Array, near]),
            (block::FUNCTION, function::LOCATION, &[Vbr(10), Vbr(7), Vbr(10), Vbr(7)]),
            (block::CONSTANTS, constant::SET_TYPE, &[ty]),
            (block::CONSTANTS, constant::INTEGER, &[far]),
            (block::CONSTANTS, constant::AGGREGATE, &[Array, far]),
            (block::CONSTANTS, constant::STRING, &[Array, Fixed(8)]),
            (block::CONSTANTS, constant::C_STRING, &[Array, Fixed(7)]),
            (block::CONSTANTS, constant::C_STRING, &[Array, Fixed(8)]),
            (block::VALUE_NAMES, single::VALUE_NAME, &[far, Array, Char6]),
            (block::VALUE_NAMES, single::VALUE_NAME, &[far, Array, Fixed(8)]),
            (block::VALUE_NAMES, single::BLOCK_NAME, &[label, Array, Char6]),
            (block::VALUE_NAMES, single::BLOCK_NAME, &[label, Array, Fixed(8)]),
            (block::TYPES, types::NAME, &[Array, Char6]),
            (block::TYPES, types::NAME, &[Array, Fixed(8)]),
        ];
        let mut abbrevs = Self::default();
        stream.enter_block_info();
        for &(block, code, encodings) in table {
            entry(entry(&mut abbrevs.0, block), code)
                .push(stream.define_for(block, code, encodings));
        }
        stream.leave();
        abbrevs
    }

    #[inline]
    pub fn get(&self, block: u32, code: u32) -> &[AbbrevId] {
        self.0.get(block as usize).and_then(|codes| codes.get(code as usize)).map_or(&[], |ids| ids)
    }
}

fn entry<T: Default>(table: &mut Vec<T>, index: u32) -> &mut T {
    table.resize_with(table.len().max(index as usize + 1), T::default);
    &mut table[index as usize]
}
