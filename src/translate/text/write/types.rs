//! Types: each is spelt once and then copied, and the structs that were used get definitions.

use super::Writer;
use super::locals::UniqueNames;
use super::pieces::{Name, Piece, Quoted, list, put, when};
use crate::translate::model::{Arena, Module, Span, StructType, Type, TypeId};

pub(super) struct TypeTexts {
    /// Empty until the type is first used.
    spans: Arena<TypeId, Span>,
    pool: Vec<u8>,
    seen: Arena<TypeId, bool>,
    names: UniqueNames,
    numbered: Vec<TypeId>,
    named: Vec<TypeId>,
}

impl TypeTexts {
    pub fn pool_len(&self) -> usize {
        self.pool.len()
    }

    pub fn new(module: &Module) -> Self {
        Self {
            spans: Arena::filled(module.types.len(), Span::default()),
            pool: Vec::new(),
            seen: Arena::filled(module.types.len(), false),
            names: UniqueNames::default(),
            numbered: Vec::new(),
            named: Vec::new(),
        }
    }
}

impl Piece for TypeId {
    #[inline]
    fn put(self, writer: &mut Writer) {
        if writer.is_too_long() {
            return;
        }
        if writer.types.spans[self].len == 0 {
            writer.name_structs_within(self);
            writer.remember(self, |writer| writer.spell_type(self));
        }
        writer.out.extend_from_slice(&writer.types.pool[writer.types.spans[self].range()]);
    }
}

/// ` addrspace(N)`
pub(super) struct AddressSpace(pub u32);

impl AddressSpace {
    pub fn unless_zero(space: u32) -> Option<Self> {
        when(space != 0, Self(space))
    }
}

impl Piece for AddressSpace {
    fn put(self, writer: &mut Writer) {
        put!(writer, " addrspace(", self.0, ")");
    }
}

impl Writer<'_> {
    /// Keeps what `spell` writes as the text of `ty`, unless that has one.
    #[cold]
    fn remember(&mut self, ty: TypeId, spell: impl FnOnce(&mut Self)) {
        if self.types.spans[ty].len == 0 {
            let start = self.out.len();
            spell(self);
            self.types.spans[ty] = Span::append(&mut self.types.pool, &self.out[start..]);
            self.out.truncate(start);
        }
    }

    /// Names every identified struct that `root` leads to. Those can form long chains and rings.
    #[cold]
    fn name_structs_within(&mut self, root: TypeId) {
        let mut waiting = Vec::from_iter(self.first_sight(root));
        while let Some(ty) = waiting.pop() {
            let types = &self.module.types;
            if let Type::Struct(StructType { name: Some(name), .. }) = &types[ty] {
                self.remember(ty, |writer| writer.name_struct(ty, name));
            }
            waiting.extend(types[ty].parts().rev().filter_map(|part| self.first_sight(part)));
        }
    }

    fn first_sight(&mut self, ty: TypeId) -> Option<TypeId> {
        (!std::mem::replace(&mut self.types.seen[ty], true)).then_some(ty)
    }

    fn name_struct(&mut self, ty: TypeId, name: &[u8]) {
        if name.is_empty() {
            put!(self, "%", self.types.numbered.len());
            self.types.numbered.push(ty);
        } else {
            let name = self.types.names.claim(name).to_vec();
            put!(self, "%", Name(&name));
            self.types.named.push(ty);
        }
    }

    fn spell_type(&mut self, ty: TypeId) {
        match &self.module.types[ty] {
            Type::Void => put!(self, "void"),
            Type::Label => put!(self, "label"),
            Type::Metadata => put!(self, "metadata"),
            Type::Token => put!(self, "token"),
            Type::X86Mmx => put!(self, "x86_mmx"),
            Type::X86Amx => put!(self, "x86_amx"),
            Type::Float(kind) => put!(self, kind.name()),
            &Type::Int(bits) => put!(self, "i", bits),
            &Type::Byte(bits) => put!(self, "b", bits),
            &Type::Pointer { pointee, address_space } => {
                let space = AddressSpace::unless_zero(address_space);
                match pointee {
                    Some(pointee) => put!(self, pointee, space, "*"),
                    None => put!(self, "ptr", space),
                }
            }
            &Type::Array { element, len } => put!(self, "[", len, " x ", element, "]"),
            &Type::Vector { element, len, scalable } => {
                put!(self, "<", when(scalable, "vscale x "), len, " x ", element, ">");
            }
            Type::Struct(ty) => self.struct_body(ty),
            Type::Function(ty) => {
                let dots = Ellipsis { variadic: ty.variadic, after: ty.params.len() };
                put!(self, ty.result, " (", list(ty.params.iter().copied()), dots, ")");
            }
            Type::Target(ty) => {
                put!(self, "target(", Quoted(&ty.name));
                ty.types.iter().for_each(|&part| put!(self, ", ", part));
                ty.ints.iter().for_each(|&number| put!(self, ", ", number));
                put!(self, ")");
            }
        }
    }

    pub(super) fn starts_with_brace(&mut self, ty: TypeId) -> bool {
        let start = self.out.len();
        put!(self, ty);
        self.out.drain(start..).next() == Some(b'{')
    }

    fn struct_body(&mut self, ty: &StructType) {
        put!(self, Braces { packed: ty.packed, members: ty.fields.iter().copied() });
    }

    pub(super) fn struct_definitions(&mut self) {
        let structs = [&self.types.numbered[..], &self.types.named].concat();
        put!(self, when(!structs.is_empty(), "\n"));
        for id in structs {
            put!(self, id, " = type ");
            match self.module.types.as_struct(id) {
                Some(ty) if !ty.opaque => self.struct_body(ty),
                _ => put!(self, "opaque"),
            }
            put!(self, "\n");
        }
    }
}

/// The members of a struct type or constant.
pub(super) struct Braces<I> {
    pub packed: bool,
    pub members: I,
}

impl<I: ExactSizeIterator<Item: Piece>> Piece for Braces<I> {
    fn put(self, writer: &mut Writer) {
        let inside = when(self.members.len() > 0, (" ", list(self.members), " "));
        put!(writer, when(self.packed, "<"), "{", inside, "}", when(self.packed, ">"));
    }
}

/// The end of a variadic list of parameters or arguments.
pub(super) struct Ellipsis {
    pub variadic: bool,
    /// How many stand before it.
    pub after: usize,
}

impl Piece for Ellipsis {
    fn put(self, writer: &mut Writer) {
        put!(writer, when(self.variadic, (when(self.after > 0, ", "), "...")));
    }
}
