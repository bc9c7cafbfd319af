//! Writes the numbers in debug info by their names.

use super::Writer;
use super::pieces::{Piece, put, when};
use crate::translate::catalog::dwarf::{ENCODINGS, Names, Operator, operator};
use crate::translate::model::{Slot, expression_operations};

fn name_of(names: Names, number: u64, writer: &Writer) -> Option<&'static str> {
    let release = writer.dialect.release();
    names.iter().find(|row| row.0 == number && row.2.contains(release)).map(|row| row.1)
}

/// A number, by its name if it has one.
pub(super) struct Code(pub Names, pub u64);

impl Piece for Code {
    #[inline]
    fn put(self, writer: &mut Writer) {
        match name_of(self.0, self.1, writer) {
            Some(name) => put!(writer, name),
            None => put!(writer, self.1),
        }
    }
}

/// Flags by name, and then any others as a number.
pub(super) struct FlagSet(pub Names, pub u64);

impl Piece for FlagSet {
    fn put(self, writer: &mut Writer) {
        let Self(names, all) = self;
        let mut left = all;
        for &(mask, name, releases) in names {
            if left & mask == mask && releases.contains(writer.dialect.release()) {
                put!(writer, when(left != all, " | "), name);
                left &= !mask;
            }
        }
        put!(writer, when(left != 0 || all == 0, (when(left != all, " | "), left)));
    }
}

/// The elements of a `DIExpression`.
pub(super) struct Operations<'a>(pub &'a [Slot]);

impl Piece for Operations<'_> {
    fn put(self, writer: &mut Writer) {
        for (position, operation) in expression_operations(self.0).enumerate() {
            let code = operation[0].0;
            put!(writer, when(position > 0, ", "));
            match Operator::of(code).name {
                "" => put!(writer, code),
                name => put!(writer, "DW_OP_", name),
            }
            for (index, &Slot(number)) in operation[1..].iter().enumerate() {
                let is_encoding = code == operator::CONVERT && index == 1;
                put!(writer, ", ", Code(if is_encoding { ENCODINGS } else { &[] }, number));
            }
        }
    }
}
