//! Sizes, alignments and field offsets under a data layout string.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Align, StructType, Type, TypeId, Types};
use crate::error::{Result, fail};
use crate::translate::catalog::{Release, releases};

/// It remembers the structs that it has laid out, so parse a new one after changing a body in a
/// way that moves fields. Sizes saturate; those of scalable vectors are for a scale of one, and
/// types without a size have size 0.
#[derive(Clone, Debug)]
pub(crate) struct DataLayout {
    pub big_endian: bool,
    pub alloca_address_space: u32,
    pub program_address_space: u32,
    pub globals_address_space: u32,
    /// The ABI alignment by width in bits, sorted by width.
    pub ints: Vec<(u32, Align)>,
    pub floats: Vec<(u32, Align)>,
    pub vectors: Vec<(u32, Align)>,
    /// By address space, sorted; the first is for space 0 and for any that is not listed.
    pub pointers: Vec<(u32, PointerLayout)>,
    pub aggregate_align: Align,
    /// `ve`, which LLVM 23 brought: a vector with no entry is aligned as its element is.
    pub vectors_align_as_elements: bool,
    /// As before LLVM 14: a vector with no entry is aligned as if no two lanes shared a byte.
    pub lanes_take_bytes: bool,
    /// By the index of the type.
    structs: RefCell<Vec<Option<Arc<StructLayout>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PointerLayout {
    pub bits: u32,
    pub index_bits: u32,
    pub align: Align,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StructLayout {
    /// With the padding at the end.
    pub size: u64,
    pub align: Align,
    pub offsets: Vec<u64>,
}

/// The address space of functions, without parsing the rest.
pub(crate) fn program_address_space(layout: &str) -> u32 {
    layout.split('-').find_map(|part| part.strip_prefix('P')?.parse().ok()).unwrap_or(0)
}

fn set<T>(table: &mut Vec<(u32, T)>, key: u32, value: T) {
    match table.binary_search_by_key(&key, |entry| entry.0) {
        Ok(at) => table[at].1 = value,
        Err(at) => table.insert(at, (key, value)),
    }
}

fn exact<T: Copy>(table: &[(u32, T)], key: u64) -> Option<T> {
    table.iter().find(|entry| u64::from(entry.0) == key).map(|entry| entry.1)
}

/// The least power of two that holds so many bits.
fn natural(bits: u64) -> Align {
    bits.div_ceil(8).checked_next_power_of_two().and_then(Align::from_bytes).unwrap_or(Align::ONE)
}

impl Default for DataLayout {
    fn default() -> Self {
        let naturally =
            |widths: &[u32]| widths.iter().map(|&bits| (bits, natural(bits.into()))).collect();
        let mut ints: Vec<_> = naturally(&[1, 8, 16, 32]);
        ints.push((64, natural(32)));
        Self {
            big_endian: false,
            alloca_address_space: 0,
            program_address_space: 0,
            globals_address_space: 0,
            ints,
            floats: naturally(&[16, 32, 64, 128]),
            vectors: naturally(&[64, 128]),
            pointers: vec![(0, PointerLayout { bits: 64, index_bits: 64, align: natural(64) })],
            aggregate_align: Align::ONE,
            vectors_align_as_elements: false,
            lanes_take_bytes: false,
            structs: RefCell::default(),
        }
    }
}

impl DataLayout {
    /// Parts that bear on neither size nor alignment are passed over.
    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self::default();
        for part in text.split('-').filter(|_| !text.is_empty()) {
            if layout.apply(part).is_none() {
                fail!(Parse, "the data layout has a malformed part, `{part}`");
            }
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        // Letters after `p` mark unstable and external pointers.
        let rest = if letter == "p" { rest.trim_start_matches(['u', 'e']) } else { rest };
        let number = |index: usize| match rest.split(':').nth(index)? {
            "" if index == 0 => Some(0),
            digits if index == 0 => digits.split('(').next()?.parse::<u32>().ok(),
            digits => digits.parse().ok(),
        };
        let align = |index: usize| Align::from_bytes(u64::from(number(index)? / 8).max(1));
        match letter {
            "e" | "E" => self.big_endian = letter == "E",
            "A" => self.alloca_address_space = number(0)?,
            "P" => self.program_address_space = number(0)?,
            "G" => self.globals_address_space = number(0)?,
            "i" => set(&mut self.ints, number(0)?, align(1)?),
            "f" => set(&mut self.floats, number(0)?, align(1)?),
            "v" if rest == "e" => self.vectors_align_as_elements = true,
            "v" => set(&mut self.vectors, number(0)?, align(1)?),
            "a" => self.aggregate_align = align(1)?,
            "p" => {
                let bits = number(1).filter(|&bits| bits > 0)?;
                let index_bits = number(4).filter(|&bits| bits > 0).unwrap_or(bits);
                set(
                    &mut self.pointers,
                    number(0)?,
                    PointerLayout { bits, index_bits, align: align(2)? },
                );
            }
            "m" if matches!(
                rest.as_bytes(),
                [b':', b'a' | b'e' | b'l' | b'm' | b'o' | b'w' | b'x']
            ) => {}
            "F" | "S" | "n" | "s" => {}
            _ => return None,
        }
        Some(())
    }

    /// The same text as `release` reads it.
    pub fn in_release(self, release: Release) -> Self {
        Self { lanes_take_bytes: !releases!(14).contains(release), ..self }
    }

    pub fn pointer(&self, address_space: u32) -> PointerLayout {
        exact(&self.pointers, address_space.into()).unwrap_or(self.pointers[0].1)
    }

    /// The bits that hold a value.
    pub fn bits(&self, types: &Types, ty: TypeId) -> u64 {
        match types[ty] {
            Type::Int(bits) | Type::Byte(bits) => bits.into(),
            Type::Float(kind) => kind.bits().into(),
            Type::X86Mmx => 64,
            Type::X86Amx => 8192,
            Type::Pointer { address_space, .. } => self.pointer(address_space).bits.into(),
            Type::Target(_) => self.pointer(0).bits.into(),
            Type::Vector { element, len, .. } => {
                self.bits(types, element).saturating_mul(len.into())
            }
            Type::Array { .. } | Type::Struct(_) => self.size(types, ty).saturating_mul(8),
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_) => 0,
        }
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, types: &Types, ty: TypeId) -> u64 {
        self.bits(types, ty).div_ceil(8)
    }

    /// The distance between the elements of an array of this type.
    pub fn size(&self, types: &Types, ty: TypeId) -> u64 {
        let unpadded = match types[ty] {
            Type::Array { element, len } => return self.size(types, element).saturating_mul(len),
            Type::Struct(_) => self.struct_layout(types, ty).size,
            _ => self.store_size(types, ty),
        };
        self.align(types, ty).round_up(unpadded)
    }

    /// The ABI alignment.
    pub fn align(&self, types: &Types, ty: TypeId) -> Align {
        let listed = |table| exact(table, self.bits(types, ty));
        let by_size = || natural(self.bits(types, ty));
        match types[ty] {
            Type::Int(bits) | Type::Byte(bits) => {
                let entry = self.ints.iter().find(|entry| entry.0 >= bits).or(self.ints.last());
                entry.map_or(Align::ONE, |entry| entry.1)
            }
            Type::Float(_) => listed(&self.floats).unwrap_or_else(by_size),
            Type::Vector { element, .. } if self.vectors_align_as_elements => {
                listed(&self.vectors).unwrap_or_else(|| self.align(types, element))
            }
            Type::Vector { element, len, .. } if self.lanes_take_bytes => {
                let bits = || self.size(types, element).saturating_mul(8 * u64::from(len));
                listed(&self.vectors).unwrap_or_else(|| natural(bits()))
            }
            Type::Vector { .. } | Type::X86Mmx => listed(&self.vectors).unwrap_or_else(by_size),
            Type::X86Amx => natural(512),
            Type::Pointer { address_space, .. } => self.pointer(address_space).align,
            Type::Target(_) => self.pointer(0).align,
            Type::Array { element, .. } => self.align(types, element),
            Type::Struct(StructType { packed: true, .. }) => Align::ONE,
            Type::Struct(_) => self.struct_layout(types, ty).align.max(self.aggregate_align),
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_) => {
                Align::ONE
            }
        }
    }

    /// The index and the start of the last field of a struct that begins at or before `offset`.
    pub fn field_over(&self, types: &Types, ty: TypeId, offset: u64) -> Option<(usize, u64)> {
        let find = |layout: &StructLayout| {
            let index = layout.offsets.partition_point(|&start| start <= offset).checked_sub(1)?;
            Some((index, layout.offsets[index]))
        };
        // A borrow is cheaper than a clone of the `Arc`.
        if let Some(Some(known)) = self.structs.borrow().get(ty.index()) {
            return find(known);
        }
        find(&self.struct_layout(types, ty))
    }

    /// It is empty for any other type than a struct.
    pub fn struct_layout(&self, types: &Types, ty: TypeId) -> Arc<StructLayout> {
        if let Some(Some(known)) = self.structs.borrow().get(ty.index()) {
            return known.clone();
        }
        let mut layout = StructLayout { size: 0, align: Align::ONE, offsets: Vec::new() };
        if let Some(StructType { fields, packed, .. }) = types.as_struct(ty) {
            for &field in fields.iter() {
                let align = if *packed { Align::ONE } else { self.align(types, field) };
                let offset = align.round_up(layout.size);
                layout.offsets.push(offset);
                layout.size = offset.saturating_add(self.size(types, field));
                layout.align = layout.align.max(align);
            }
        }
        layout.size = layout.align.round_up(layout.size);
        let layout = Arc::new(layout);
        let mut known = self.structs.borrow_mut();
        known.resize(types.len(), None);
        known[ty.index()].insert(layout).clone()
    }
}
