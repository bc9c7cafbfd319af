//! The abbreviations for the records that make up most of a file.

use super::ID_WIDTH;
use crate::translate::bitcode::records::codes::{
    block, constant, function, metadata, single, types,
};
use crate::translate::bitcode::stream::{AbbrevId, BitWriter, Encoding, Run};

/// Holds the calling convention of a call and the marks beside it.
pub(super) const CALL_BITS: u32 = 17;
// The widths of chunks. An operand is usually near, unless it is a constant, as a right one or a callee often is.
pub(super) const NEAR: u32 = 6;
pub(super) const FAR: u32 = 8;
pub(super) const LABEL: u32 = 8;

/// How the records of the commonest instructions start, for `common`, which knows their fields.
#[derive(Clone, Default)]
pub(super) struct Starts {
    pub load: Run,
    pub store: Run,
    pub gep: Run,
    pub cast: Run,
    pub binary: Run,
    pub binary_with_flags: Run,
    pub cmp: Run,
    pub cond_br: Run,
    pub br: Run,
    pub call: Run,
    pub phi: Run,
    pub location: Run,
    pub attachment: Run,
    pub location_node: Run,
    pub tuple: Run,
    pub distinct_tuple: Run,
}

#[derive(Clone, Default)]
pub(super) struct Abbrevs {
    /// By block and record code, in the order in which they are tried.
    ids: Vec<Vec<Vec<AbbrevId>>>,
    pub starts: Starts,
    pub type_width: u32,
}

impl Abbrevs {
    pub fn define(stream: &mut BitWriter, type_count: usize) -> Self {
        use Encoding::{Array, Char6, Fixed, Vbr};
        let type_width = type_count.max(1).ilog2() + 1;
        let (ty, near, far, label) = (Fixed(type_width), Vbr(NEAR), Vbr(FAR), Vbr(LABEL));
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
            (block::ATTACHMENTS, metadata::ATTACHMENT, &[near, Array, near]),
            (block::METADATA, metadata::LOCATION, &[Fixed(1), Vbr(10), Vbr(7), Vbr(10), Vbr(7)]),
            (block::METADATA, metadata::TUPLE, &[Array, near]),
            (block::METADATA, metadata::DISTINCT_TUPLE, &[Array, near]),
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
        let mut abbrevs = Self { type_width, ..Self::default() };
        stream.enter_block_info();
        for &(block, code, encodings) in table {
            entry(entry(&mut abbrevs.ids, block), code)
                .push(stream.define_for(block, code, encodings));
        }
        stream.leave();
        let start =
            |code, choice: usize| abbrevs.get(block::FUNCTION, code)[choice].start(ID_WIDTH);
        let node = |code| abbrevs.get(block::METADATA, code)[0].start(ID_WIDTH);
        abbrevs.starts = Starts {
            load: start(function::LOAD, 0),
            store: start(function::STORE, 0),
            gep: start(function::GEP, 0),
            cast: start(function::CAST, 0),
            binary: start(function::BINARY, 0),
            binary_with_flags: start(function::BINARY, 1),
            cmp: start(function::CMP, 0),
            cond_br: start(function::BR, 0),
            br: start(function::BR, 1),
            call: start(function::CALL, 0),
            phi: start(function::PHI, 0),
            location: start(function::LOCATION, 0),
            attachment: abbrevs.get(block::ATTACHMENTS, metadata::ATTACHMENT)[0].start(ID_WIDTH),
            location_node: node(metadata::LOCATION),
            tuple: node(metadata::TUPLE),
            distinct_tuple: node(metadata::DISTINCT_TUPLE),
        };
        abbrevs
    }

    #[inline]
    pub fn get(&self, block: u32, code: u32) -> &[AbbrevId] {
        self.ids
            .get(block as usize)
            .and_then(|codes| codes.get(code as usize))
            .map_or(&[], |ids| ids)
    }
}

fn entry<T: Default>(table: &mut Vec<T>, index: u32) -> &mut T {
    table.resize_with(table.len().max(index as usize + 1), T::default);
    &mut table[index as usize]
}
