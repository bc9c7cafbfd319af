//! The keywords of calling conventions. Every reader takes the number instead.

use super::Writer;
use super::pieces::{Piece, put};
use crate::translate::catalog::conventions;

/// A calling convention and a space, or nothing for C's.
pub(super) struct Convention(pub u16);

impl Piece for Convention {
    #[inline]
    fn put(self, writer: &mut Writer) {
        if self.0 != 0 {
            let release = writer.dialect.release();
            let known = conventions::find(self.0);
            match known.filter(|known| known.keyword.is_some_and(|it| it.contains(release))) {
                Some(known) => put!(writer, known.name, " "),
                None => put!(writer, "cc", self.0, " "),
            }
        }
    }
}
