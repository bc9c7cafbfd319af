//! Interned attributes: a set for one position, and a list of sets for a function or call.

use std::sync::Arc;

use super::{Arena, InputMap, InternedLists, TypeId, id_type};
use crate::translate::catalog::{AttrKind, AttrPlaces};

id_type!(AttrSetId);
id_type!(AttrListId);

impl AttrSetId {
    pub const EMPTY: Self = Self::new(0);
}

impl AttrListId {
    pub const EMPTY: Self = Self::new(0);
}

/// The order of the variants is that of a set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Attribute {
    /// Also the old forms of those that later gained a value, such as `uwtable`. The reader gives
    /// an old `byval`, `sret` or `inalloca` its type.
    Flag(AttrKind),
    Type(AttrKind, TypeId),
    /// The number is as bitcode has it; alignments are in bytes.
    Int(AttrKind, u64),
    /// `range`: two integers of `bits` bits, as zero-extended words with the lowest first.
    Range {
        bits: u32,
        lower: Arc<[u64]>,
        upper: Arc<[u64]>,
    },
    /// `initializes`: the start and end of each run of bytes.
    Initializes(Arc<[(i64, i64)]>),
    /// The value is empty if there is none.
    String {
        key: Arc<[u8]>,
        value: Arc<[u8]>,
    },
}

impl Attribute {
    pub fn string(key: &[u8], value: &[u8]) -> Self {
        Self::String { key: key.into(), value: value.into() }
    }

    /// The value of the string attribute `key` in a set.
    pub fn find_bytes<'a>(set: &'a [Self], key: &str) -> Option<&'a [u8]> {
        set.iter().find_map(|attribute| match attribute {
            Self::String { key: own, value } if **own == *key.as_bytes() => Some(&**value),
            _ => None,
        })
    }

    /// The same, if it is text.
    pub fn find_string<'a>(set: &'a [Self], key: &str) -> Option<&'a str> {
        str::from_utf8(Self::find_bytes(set, key)?).ok()
    }

    /// About how many bytes there are to compare or hash.
    pub fn weight(&self) -> usize {
        1 + match self {
            Self::String { key, value } => key.len() + value.len(),
            Self::Range { lower, upper, .. } => lower.len() + upper.len(),
            Self::Initializes(runs) => runs.len(),
            _ => 0,
        }
    }

    /// Its form and name, without its value.
    fn identity(&self) -> (u8, Option<AttrKind>, &[u8]) {
        let (form, key): (_, &[u8]) = match self {
            Self::Flag(_) => (0, &[]),
            Self::Type(..) => (1, &[]),
            Self::Int(..) => (2, &[]),
            Self::Range { .. } => (3, &[]),
            Self::Initializes(_) => (4, &[]),
            Self::String { key, .. } => (5, key),
        };
        (form, self.kind(), key)
    }

    /// `None` for a string attribute.
    pub fn kind(&self) -> Option<AttrKind> {
        match *self {
            Self::Flag(kind) | Self::Type(kind, _) | Self::Int(kind, _) => Some(kind),
            Self::Range { .. } => Some(AttrKind::Range),
            Self::Initializes(_) => Some(AttrKind::Initializes),
            Self::String { .. } => None,
        }
    }
}

/// What a set of attributes is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum AttrSlot {
    Function,
    Result,
    Param(usize),
}

impl AttrSlot {
    const FIRST_PARAM: usize = 2;

    pub fn place(self) -> AttrPlaces {
        match self {
            Self::Function => AttrPlaces::FUNCTION,
            Self::Result => AttrPlaces::RESULT,
            Self::Param(_) => AttrPlaces::PARAM,
        }
    }

    fn position(self) -> usize {
        match self {
            Self::Function => 0,
            Self::Result => 1,
            Self::Param(index) => Self::FIRST_PARAM + index,
        }
    }

    fn at(position: usize) -> Self {
        match position {
            0 => Self::Function,
            1 => Self::Result,
            _ => Self::Param(position - Self::FIRST_PARAM),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Attributes {
    sets: Arena<AttrSetId, Arc<[Attribute]>>,
    set_ids: InputMap<Arc<[Attribute]>, AttrSetId>,
    lists: InternedLists<AttrListId, AttrSetId>,
    /// In which a list is put together.
    list_buffer: Vec<AttrSetId>,
}

impl Default for Attributes {
    fn default() -> Self {
        let mut empty = Self {
            sets: Arena::default(),
            set_ids: InputMap::default(),
            lists: InternedLists::default(),
            list_buffer: Vec::new(),
        };
        empty.intern_set(Vec::new());
        empty.intern_list([]);
        empty
    }
}

impl Attributes {
    /// Sorts the attributes. Of two with one name the later counts, as in LLVM.
    pub fn intern_set(&mut self, mut attributes: Vec<Attribute>) -> AttrSetId {
        attributes.reverse();
        attributes.sort_by(|a, b| a.identity().cmp(&b.identity()));
        attributes.dedup_by(|a, b| a.identity() == b.identity());
        let set: Arc<[Attribute]> = attributes.into();
        *self.set_ids.entry(set.clone()).or_insert_with(|| self.sets.push(set))
    }

    pub fn set(&self, id: AttrSetId) -> &[Attribute] {
        &self.sets[id]
    }

    /// Whether some set has such an attribute.
    pub fn any(&self, is_such: impl Fn(&Attribute) -> bool) -> bool {
        self.sets.items().iter().any(|set| set.iter().any(&is_such))
    }

    pub fn set_count(&self) -> usize {
        self.sets.len()
    }

    /// Of two sets for one slot, the later counts.
    pub fn intern_list(
        &mut self,
        slots: impl IntoIterator<Item = (AttrSlot, AttrSetId)>,
    ) -> AttrListId {
        let mut sets = std::mem::take(&mut self.list_buffer);
        sets.clear();
        for (slot, set) in slots {
            sets.resize(sets.len().max(slot.position() + 1), AttrSetId::EMPTY);
            sets[slot.position()] = set;
        }
        while sets.pop_if(|set| *set == AttrSetId::EMPTY).is_some() {}
        let list = self.lists.intern(&sets);
        self.list_buffer = sets;
        list
    }

    pub fn list_count(&self) -> usize {
        self.lists.len()
    }

    /// How many parameters there are up to the last that has attributes.
    pub fn param_count(&self, list: AttrListId) -> usize {
        self.lists[list].len().saturating_sub(AttrSlot::FIRST_PARAM)
    }

    /// The sets of a list that are not empty.
    pub fn slots(&self, list: AttrListId) -> impl Iterator<Item = (AttrSlot, AttrSetId)> {
        let sets = self.lists[list].iter().enumerate();
        sets.filter(|(_, set)| **set != AttrSetId::EMPTY).map(|(at, &set)| (AttrSlot::at(at), set))
    }

    pub fn slot(&self, list: AttrListId, slot: AttrSlot) -> AttrSetId {
        self.lists[list].get(slot.position()).copied().unwrap_or(AttrSetId::EMPTY)
    }

    pub fn get(&self, list: AttrListId, slot: AttrSlot) -> &[Attribute] {
        self.set(self.slot(list, slot))
    }

    pub fn find(&self, list: AttrListId, slot: AttrSlot, kind: AttrKind) -> Option<&Attribute> {
        self.get(list, slot).iter().find(|attribute| attribute.kind() == Some(kind))
    }

    /// The list of a call that says only that it does not unwind.
    pub fn only_no_unwind(&mut self) -> AttrListId {
        let no_unwind = |set: &mut Vec<_>| set.push(Attribute::Flag(AttrKind::NoUnwind));
        self.edit(AttrListId::EMPTY, AttrSlot::Function, no_unwind)
    }

    /// The list with the attributes of one slot changed.
    pub fn edit(
        &mut self,
        list: AttrListId,
        slot: AttrSlot,
        change: impl FnOnce(&mut Vec<Attribute>),
    ) -> AttrListId {
        let mut attributes = self.get(list, slot).to_vec();
        change(&mut attributes);
        let mut slots: Vec<_> = self.slots(list).collect();
        slots.push((slot, self.intern_set(attributes)));
        self.intern_list(slots)
    }

    /// The list with the attributes of each slot that has any changed. Lists repeat a lot, so
    /// remember the result by id.
    pub fn edit_all(
        &mut self,
        list: AttrListId,
        mut change: impl FnMut(AttrSlot, &mut Vec<Attribute>),
    ) -> AttrListId {
        let mut slots: Vec<_> = self.slots(list).collect();
        for (slot, set) in &mut slots {
            let mut attributes = self.set(*set).to_vec();
            change(*slot, &mut attributes);
            *set = self.intern_set(attributes);
        }
        self.intern_list(slots)
    }
}
