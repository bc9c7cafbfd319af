//! A value in four bytes: what sort it is, and its index among those of that sort.

use std::fmt;
use std::num::NonZeroU32;

use super::{BlockId, ConstId, GlobalId, InstId, MdId};

/// Anything that can be an operand. Arguments, instructions and blocks have a meaning only
/// within their [`Body`](super::Body).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(NonZeroU32);

/// A [`Value`], unpacked for matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Inst(InstId),
    Arg(u32),
    Const(ConstId),
    Global(GlobalId),
    Block(BlockId),
    /// An argument of type `metadata`. A function-local one, `metadata i32 %x`, is not wrapped:
    /// it is the plain value, passed for a parameter of type `metadata`.
    Metadata(MdId),
}

const TAG_BITS: u32 = 3;
const INST: u32 = 1;
const ARG: u32 = 2;
const CONST: u32 = 3;
const GLOBAL: u32 = 4;
const BLOCK: u32 = 5;
const METADATA: u32 = 6;

impl Value {
    /// How many values of one sort there can be.
    pub const LIMIT: usize = 1 << (u32::BITS - TAG_BITS);
    pub const SORTS: usize = 1 << TAG_BITS;

    #[inline]
    fn pack(tag: u32, index: usize) -> Self {
        Self(NonZeroU32::new((index as u32) << TAG_BITS | tag).unwrap_or(NonZeroU32::MIN))
    }

    #[inline]
    fn tag(self) -> u32 {
        self.0.get() & ((1 << TAG_BITS) - 1)
    }

    #[inline]
    fn index(self) -> usize {
        (self.0.get() >> TAG_BITS) as usize
    }

    /// Its sort, below [`Self::SORTS`], and its index, for tables that spare a `match`.
    #[inline]
    pub fn sort_and_index(self) -> (usize, usize) {
        (self.tag() as usize, self.index())
    }

    #[inline]
    pub fn arg(index: usize) -> Self {
        Self::pack(ARG, index)
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        let index = self.index();
        match self.tag() {
            INST => ValueKind::Inst(InstId::new(index)),
            ARG => ValueKind::Arg(index as u32),
            CONST => ValueKind::Const(ConstId::new(index)),
            GLOBAL => ValueKind::Global(GlobalId::new(index)),
            BLOCK => ValueKind::Block(BlockId::new(index)),
            _ => ValueKind::Metadata(MdId::new(index)),
        }
    }

    #[inline]
    pub fn as_arg(self) -> Option<usize> {
        (self.tag() == ARG).then(|| self.index())
    }

    /// Whether this is a constant or a global.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self.tag(), CONST | GLOBAL)
    }

    /// Whether this is an instruction or an argument.
    #[inline]
    pub fn is_local(self) -> bool {
        matches!(self.tag(), INST | ARG)
    }
}

macro_rules! value_sorts {
    ($($id:ident $tag:ident $view:ident,)+) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Self {
                Self::pack($tag, id.index())
            }
        }

        impl Value {
            #[inline]
            pub fn $view(self) -> Option<$id> {
                (self.tag() == $tag).then(|| $id::new(self.index()))
            }
        }
    )+};
}

value_sorts! {
    InstId INST as_inst,
    ConstId CONST as_const,
    GlobalId GLOBAL as_global,
    BlockId BLOCK as_block,
    MdId METADATA as_metadata,
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

/// A set in which a look-up needs no branch on the sort of value.
#[derive(Default)]
pub(crate) struct ValueSet(Vec<bool>);

impl ValueSet {
    pub fn insert(&mut self, value: Value) {
        let place = value.0.get() as usize;
        // The last stands for all that lie beyond.
        self.0.resize(self.0.len().max(place + 2), false);
        self.0[place] = true;
    }

    #[inline(always)]
    pub fn contains(&self, value: Value) -> bool {
        !self.0.is_empty() && self.0[(value.0.get() as usize).min(self.0.len() - 1)]
    }
}
