//! The table of one sort of name. A name may be used before it is defined.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use crate::translate::model::{Arena, InputMap, id_type};

id_type!(SymbolId);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl Name<'_> {
    /// Empty for a number.
    #[inline]
    pub fn text(&self) -> &[u8] {
        match self {
            Self::Number(_) => &[],
            Self::Text(text) => text,
        }
    }
}

pub(super) struct Symbol<T> {
    /// The offset of its first mention, or of a struct's definition.
    pub mention: u32,
    pub is_defined: bool,
    pub item: T,
}

pub(super) struct Symbols<'a, T> {
    symbols: Arena<SymbolId, Symbol<T>>,
    /// Those with numbers below `dense`, and which of those numbers are taken.
    by_number: Vec<Option<SymbolId>>,
    taken: Vec<u32>,
    dense: usize,
    by_name: InputMap<Name<'a>, SymbolId>,
}

impl<'a, T> Symbols<'a, T> {
    pub fn new(text: &[u8]) -> Self {
        /// No text that numbers its names without gaps has more of them.
        const BYTES_FOR_EACH: usize = 8;
        Self {
            symbols: Arena::default(),
            by_number: Vec::new(),
            taken: Vec::new(),
            dense: text.len() / BYTES_FOR_EACH,
            by_name: InputMap::default(),
        }
    }

    #[inline(always)]
    pub fn find(&self, name: &Name<'a>) -> Option<SymbolId> {
        match *name {
            Name::Number(number) if (number as usize) < self.dense => {
                *self.by_number.get(number as usize)?
            }
            _ => self.by_name.get(name).copied(),
        }
    }

    /// Adds a name that is not there yet.
    #[inline(always)]
    pub fn add(&mut self, name: Name<'a>, mention: usize, item: T) -> SymbolId {
        let id = self.add_unnamed(mention, item);
        match name {
            Name::Number(number) if (number as usize) < self.dense => {
                if self.by_number.len() <= number as usize {
                    self.by_number.resize(2 * number as usize + 1, None);
                }
                self.by_number[number as usize] = Some(id);
                self.taken.push(number);
            }
            _ => _ = self.by_name.insert(name, id),
        }
        id
    }

    #[inline(always)]
    pub fn add_unnamed(&mut self, mention: usize, item: T) -> SymbolId {
        self.symbols.push(Symbol { mention: mention as u32, is_defined: false, item })
    }

    #[inline(always)]
    pub fn find_or_add(
        &mut self,
        name: Name<'a>,
        mention: usize,
        item: impl FnOnce() -> T,
    ) -> SymbolId {
        match self.find(&name) {
            Some(id) => id,
            None => self.add(name, mention, item()),
        }
    }

    /// In the order of their first mention.
    pub fn all(&self) -> &[Symbol<T>] {
        self.symbols.items()
    }

    /// The offset of the first use of a name that has no definition.
    pub fn first_undefined(&self) -> Option<usize> {
        self.all().iter().find(|symbol| !symbol.is_defined).map(|symbol| symbol.mention as usize)
    }

    /// Takes time for the names that there are now, however many there once were.
    pub fn clear(&mut self) {
        for number in self.taken.drain(..) {
            self.by_number[number as usize] = None;
        }
        if self.by_name.capacity() > 8 * self.by_name.len().max(64) {
            self.by_name = InputMap::default();
        }
        self.by_name.clear();
        self.symbols.items_mut().clear();
    }
}

impl<T> Index<SymbolId> for Symbols<'_, T> {
    type Output = Symbol<T>;

    #[inline(always)]
    fn index(&self, id: SymbolId) -> &Symbol<T> {
        &self.symbols[id]
    }
}

impl<T> IndexMut<SymbolId> for Symbols<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol<T> {
        &mut self.symbols[id]
    }
}
