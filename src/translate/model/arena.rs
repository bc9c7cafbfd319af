//! The containers that the model is made of, and the macro that declares ids.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher, RandomState};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};
use std::sync::LazyLock;

/// A position in an arena.
pub(crate) trait Id: Copy + Eq {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares an [`Id`] whose `Option` is four bytes too.
macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            pub const fn index(self) -> usize {
                (self.0.get() - 1) as usize
            }
        }

        impl $crate::translate::model::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}
pub(crate) use id_type;

/// A vector indexed by one kind of id. Also the way to keep a side table.
#[derive(Clone, Debug)]
pub(crate) struct Arena<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> Arena<I, T> {
    pub fn filled(len: usize, item: T) -> Self
    where
        T: Clone,
    {
        Self { items: vec![item; len], id: PhantomData }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::new(self.items.len() - 1)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    /// The ids that exist now. The iterator does not borrow the arena.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::new)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (I::new(index), item))
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The underlying vector, for clearing, reserving and resizing.
    pub fn items_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// Reads an item from each cache line. No read waits for another, so they overlap.
#[inline]
pub(crate) fn touch<T: Copy>(items: &[T]) {
    touch_by(items, |&item| item);
}

/// The same for large items, of which it reads only a part.
#[inline]
pub(crate) fn touch_by<T, P>(items: &[T], part: impl Fn(&T) -> P) {
    const LINE_BYTES: usize = 64;
    for line in items.chunks(LINE_BYTES.div_ceil(size_of::<T>())) {
        std::hint::black_box(part(&line[0]));
    }
}

/// Something that only some ids have. It takes no room beyond the last id that has been given one.
#[derive(Clone, Debug)]
pub(crate) struct Sparse<I, T>(Arena<I, Option<T>>);

impl<I, T> Default for Sparse<I, T> {
    fn default() -> Self {
        Self(Arena::default())
    }
}

impl<I: Id, T: Copy> Sparse<I, T> {
    #[inline]
    pub fn get(&self, id: I) -> Option<T> {
        *self.0.get(id)?
    }

    #[inline]
    pub fn set(&mut self, id: I, item: Option<T>) {
        match self.0.items.get_mut(id.index()) {
            Some(place) => *place = item,
            None if item.is_some() => self.append(id, item),
            None => {}
        }
    }

    pub fn items(&self) -> &[Option<T>] {
        self.0.items()
    }

    pub fn items_mut(&mut self) -> &mut Vec<Option<T>> {
        self.0.items_mut()
    }

    /// Makes room for the first `len` ids, which is quicker than growing for each.
    pub fn cover(&mut self, len: usize) {
        self.0.items.resize(self.0.len().max(len), None);
    }

    #[inline]
    fn append(&mut self, id: I, item: Option<T>) {
        if self.0.len() < id.index() {
            self.cover(id.index());
        }
        self.0.push(item);
    }
}

/// A run of items in a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    /// Appends `items` to `pool`.
    #[inline]
    pub fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len();
        pool.extend_from_slice(items);
        Self::since(start, pool)
    }

    /// What `pool` has gained since its length was `start`.
    #[inline]
    pub fn since<T>(start: usize, pool: &[T]) -> Self {
        Self { start: start as u32, len: (pool.len() - start) as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Many short immutable lists in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Lists<I, T> {
    items: Vec<T>,
    spans: Arena<I, Span>,
}

impl<I, T> Default for Lists<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), spans: Arena::default() }
    }
}

impl<I: Id, T: Copy> Lists<I, T> {
    #[inline]
    pub fn push(&mut self, items: &[T]) -> I {
        self.spans.push(Span::append(&mut self.items, items))
    }

    /// The list without the items for which `keep`, called once for each, says no.
    pub fn filter(&mut self, id: I, mut keep: impl FnMut(T) -> bool) -> Option<I> {
        let mut rest = self.spans[id].range();
        let first = rest.start;
        let Some(dropped) = rest.find(|&at| !keep(self.items[at])) else { return Some(id) };
        let Some(kept) = rest.find(|&at| keep(self.items[at])) else {
            let before = Span { start: first as u32, len: (dropped - first) as u32 };
            return (dropped > first).then(|| self.spans.push(before));
        };
        let start = self.items.len();
        self.items.extend_from_within(first..dropped);
        self.items.push(self.items[kept]);
        for at in rest {
            let item = self.items[at];
            self.items.extend(keep(item).then_some(item));
        }
        Some(self.spans.push(Span::since(start, &self.items)))
    }

    /// Makes room for so many more lists of one item.
    pub fn reserve(&mut self, lists: usize) {
        self.items.reserve(lists);
        self.spans.items.reserve(lists);
    }

    pub fn prefetch(&self) {
        touch(self.spans.items());
        touch(&self.items);
    }

    /// Of all lists together.
    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// Of all lists together.
    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    /// Stores a list unless it is empty.
    #[inline]
    pub fn push_some(&mut self, items: &[T]) -> Option<I> {
        (!items.is_empty()).then(|| self.push(items))
    }

    /// The list, which is empty for `None`.
    #[inline]
    pub fn get(&self, id: Option<I>) -> &[T] {
        id.map_or(&[], |id| &self[id])
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }
}

impl<I: Id, T> Index<I> for Lists<I, T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: I) -> &[T] {
        &self.items[self.spans[id].range()]
    }
}

/// A multiplicative hash: our keys are a few small integers, for which SipHash is the larger part
/// of a look-up. It is the same in every run, so even iteration order is deterministic.
#[derive(Clone, Copy, Default)]
pub(crate) struct FastHasher(u64);

impl Hasher for FastHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, tail) = bytes.as_chunks();
        for &word in words {
            self.write_u64(u64::from_le_bytes(word));
        }
        self.write_u64(tail.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
        let product = u128::from(self.0 ^ word ^ 1 << 63) * GOLDEN_RATIO;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline]
    fn write_u8(&mut self, word: u8) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u16(&mut self, word: u16) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

pub(crate) type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<FastHasher>>;
pub(crate) type FastSet<K> = HashSet<K, BuildHasherDefault<FastHasher>>;

/// For keys that the input chooses freely, which could be made to collide under a hash that is
/// known. Its order differs from run to run, so it is never iterated.
pub(crate) type InputMap<K, V> = HashMap<K, V, Seeded>;

#[derive(Clone, Copy)]
pub(crate) struct Seeded(u64);

impl Default for Seeded {
    #[inline]
    fn default() -> Self {
        static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
        Self(*SEED)
    }
}

impl BuildHasher for Seeded {
    type Hasher = FastHasher;

    #[inline]
    fn build_hasher(&self) -> FastHasher {
        FastHasher(self.0)
    }
}

#[inline]
pub(crate) fn hash_of(key: impl Hash) -> u32 {
    Seeded::default().hash_one(key) as u32
}

/// A hash table of ids whose keys live in an arena, so that they are stored once and a look-up
/// allocates nothing.
#[derive(Clone, Debug)]
pub(crate) struct IdTable<I> {
    slots: Vec<(u32, Option<I>)>,
    len: usize,
}

impl<I> Default for IdTable<I> {
    fn default() -> Self {
        Self { slots: Vec::new(), len: 0 }
    }
}

impl<I: Id> IdTable<I> {
    const FIRST_CAPACITY: usize = 64;

    #[inline]
    pub fn find(&self, hash: u32, mut matches: impl FnMut(I) -> bool) -> Option<I> {
        let mask = self.slots.len().checked_sub(1)?;
        let mut at = hash as usize & mask;
        while let (stored, Some(id)) = self.slots[at] {
            if stored == hash && matches(id) {
                return Some(id);
            }
            at = (at + 1) & mask;
        }
        None
    }

    pub fn insert(&mut self, hash: u32, id: I) {
        if self.len * 2 >= self.slots.len() {
            let capacity = (self.slots.len() * 2).max(Self::FIRST_CAPACITY);
            let old = std::mem::replace(&mut self.slots, vec![(0, None); capacity]);
            old.into_iter().filter(|slot| slot.1.is_some()).for_each(|slot| self.place(slot));
        }
        self.place((hash, Some(id)));
        self.len += 1;
    }

    fn place(&mut self, slot: (u32, Option<I>)) {
        let mask = self.slots.len() - 1;
        let mut at = slot.0 as usize & mask;
        while self.slots[at].1.is_some() {
            at = (at + 1) & mask;
        }
        self.slots[at] = slot;
    }
}

/// [`Lists`] that stores equal lists once. Ids count up in the order of first appearance.
#[derive(Clone, Debug)]
pub(crate) struct InternedLists<I, T> {
    lists: Lists<I, T>,
    table: IdTable<I>,
}

impl<I, T> Default for InternedLists<I, T> {
    fn default() -> Self {
        Self { lists: Lists::default(), table: IdTable::default() }
    }
}

impl<I: Id, T: Copy + Eq + Hash> InternedLists<I, T> {
    pub fn intern(&mut self, items: &[T]) -> I {
        let hash = hash_of(items);
        self.table.find(hash, |id| &self.lists[id] == items).unwrap_or_else(|| {
            let id = self.lists.push(items);
            self.table.insert(hash, id);
            id
        })
    }

    pub fn find(&self, items: &[T]) -> Option<I> {
        self.table.find(hash_of(items), |id| &self.lists[id] == items)
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::new)
    }
}

impl<I: Id, T> Index<I> for InternedLists<I, T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: I) -> &[T] {
        &self.lists[id]
    }
}
