//! Carries declared pointees, which opaque bitcode cannot hold, to the translator and to other
//! modules. Structs wait in a list for their fields, since a chain of them can be very long.

use std::collections::HashMap;

use crate::ir::types::Form;
use crate::ir::value::name_bytes;
use crate::ir::{Symbol, Type};
use crate::translate::declared::{Declarations, DeclaredType, DeclaredTypeId};
use crate::{Module, sys};

impl Module {
    pub(in crate::ir) fn declarations(&self) -> Declarations {
        let mut collector = Collector::default();
        let mut symbols = Vec::new();
        for symbol in self.symbols().filter(|symbol| !symbol.is_reserved()) {
            let id = self.declared_type_of(symbol.raw()).and_then(|ty| collector.add(ty));
            symbols.extend(id.map(|id| (name_bytes(symbol.raw()), id)));
        }
        for named in self.declared_structs() {
            collector.add(named);
        }
        while let Some((id, named)) = collector.waiting.pop() {
            let body = named.fields().and_then(|fields| collector.add_all(fields));
            if let DeclaredType::NamedStruct { fields, .. } = &mut collector.types[id] {
                *fields = body;
            }
        }
        Declarations { types: collector.types, symbols }
    }

    /// Gives the symbols that have no declared type those of their namesakes, where they fit.
    pub(in crate::ir) fn adopt_declarations(&self, declarations: &Declarations) {
        self.adopt_declarations_as(
            declarations,
            |name| self.find_struct(name),
            |name| self.find_symbol_by_bytes(name),
        );
    }

    /// The same, where structs and symbols may have other names here.
    pub(in crate::ir) fn adopt_declarations_as<'m>(
        &'m self,
        declarations: &Declarations,
        find_struct: impl Fn(&str) -> Option<Type<'m>>,
        find_symbol: impl Fn(&[u8]) -> Option<Symbol<'m>>,
    ) {
        let mut types: Vec<Type<'_>> = Vec::new();
        for declared in &declarations.types {
            types.push(self.type_of(declared, &types, &find_struct));
        }
        let mut bodies = Vec::new();
        for (declared, &named) in declarations.types.iter().zip(&types) {
            if let DeclaredType::NamedStruct { fields: Some(ids), packed, .. } = declared {
                bodies.push((named, ids.iter().map(|&id| types[id]).collect::<Vec<_>>(), *packed));
            }
        }
        // Giving a struct its body looks at the fields of those within it, which settles them.
        bodies.sort_by_key(|(named, ..)| !named.has_llvm_body());
        for (named, fields, packed) in bodies {
            self.adopt_fields(named, &fields, packed);
        }
        for (name, id) in &declarations.symbols {
            let symbol = find_symbol(name).filter(|symbol| {
                self.declared_type_of(symbol.raw()).is_none()
                    && symbol.value_type().raw() == types[*id].raw()
            });
            if let Some(symbol) = symbol {
                self.declare_symbol(symbol.raw(), types[*id]);
            }
        }
    }

    fn adopt_fields<'m>(&'m self, named: Type<'m>, fields: &[Type<'m>], packed: bool) {
        if !named.has_llvm_body() {
            // It fails only where a namesake makes the struct contain itself; it then stays opaque.
            _ = named.set_body(fields, packed);
        } else if self
            .read_fields(named.raw())
            .iter()
            .map(|own| own.raw())
            .eq(fields.iter().map(|field| field.raw()))
        {
            self.declare_fields(named, fields);
        }
    }

    fn type_of<'m>(
        &'m self,
        declared: &DeclaredType,
        earlier: &[Type<'m>],
        find_struct: impl Fn(&str) -> Option<Type<'m>>,
    ) -> Type<'m> {
        let all = |ids: &[DeclaredTypeId]| ids.iter().map(|&id| earlier[id]).collect();
        self.make_type(match *declared {
            DeclaredType::Void => Form::Void,
            DeclaredType::Int(bits) => Form::Int(bits),
            DeclaredType::Pointer { pointee, address_space } => {
                Form::Pointer { pointee: pointee.map(|id| earlier[id]), space: address_space }
            }
            DeclaredType::Array { element, len } => Form::Array { element: earlier[element], len },
            DeclaredType::Vector { element, len, scalable } => {
                Form::Vector { element: earlier[element], len, scalable }
            }
            DeclaredType::Struct { ref fields, packed } => {
                Form::Struct { fields: all(fields), packed }
            }
            DeclaredType::Function { result, ref params, variadic } => {
                Form::Function { result: earlier[result], params: all(params), variadic }
            }
            DeclaredType::NamedStruct { ref name, .. } => {
                let name = String::from_utf8_lossy(name);
                return find_struct(&name).unwrap_or_else(|| self.add_struct_like(&name));
            }
            ref float => {
                let code = FLOATS.iter().find(|(_, known)| known == float).map(|(code, _)| *code);
                Form::Float(code.unwrap_or(sys::LC_TYPE_DOUBLE))
            }
        })
    }
}

const FLOATS: [(u32, DeclaredType); 7] = [
    (sys::LC_TYPE_HALF, DeclaredType::Half),
    (sys::LC_TYPE_BFLOAT, DeclaredType::BFloat),
    (sys::LC_TYPE_FLOAT, DeclaredType::Float),
    (sys::LC_TYPE_DOUBLE, DeclaredType::Double),
    (sys::LC_TYPE_X86_FP80, DeclaredType::X86Fp80),
    (sys::LC_TYPE_FP128, DeclaredType::Fp128),
    (sys::LC_TYPE_PPC_FP128, DeclaredType::PpcFp128),
];

#[derive(Default)]
struct Collector<'m> {
    types: Vec<DeclaredType>,
    ids: HashMap<usize, Option<DeclaredTypeId>>,
    waiting: Vec<(DeclaredTypeId, Type<'m>)>,
}

impl<'m> Collector<'m> {
    /// `None` for a type with a part that cannot be declared.
    fn add(&mut self, ty: Type<'m>) -> Option<DeclaredTypeId> {
        if let Some(&id) = self.ids.get(&ty.identity()) {
            return id;
        }
        // The innermost parts come first, so that declaring a type never recurses.
        let mut pending = vec![ty];
        while let Some(&next) = pending.last() {
            let count = pending.len();
            let is_new = |part: &Type<'_>| !self.ids.contains_key(&part.identity());
            if !is_new(&next) {
                pending.pop();
                continue;
            }
            pending.extend(next.form().parts().into_iter().filter(is_new));
            if pending.len() == count {
                let id = self.declare(next);
                self.ids.insert(next.identity(), id);
            }
        }
        self.ids[&ty.identity()]
    }

    fn declare(&mut self, ty: Type<'m>) -> Option<DeclaredTypeId> {
        let declared = match *ty.form() {
            Form::Void => DeclaredType::Void,
            Form::Int(bits) => DeclaredType::Int(bits),
            Form::Float(code) => FLOATS.into_iter().find(|(known, _)| *known == code)?.1,
            Form::Pointer { pointee, space } => DeclaredType::Pointer {
                pointee: pointee.and_then(|to| self.add(to)),
                address_space: space,
            },
            Form::Array { element, len } => {
                DeclaredType::Array { element: self.add(element)?, len }
            }
            Form::Vector { element, len, scalable } => {
                DeclaredType::Vector { element: self.add(element)?, len, scalable }
            }
            Form::Struct { ref fields, packed } => {
                DeclaredType::Struct { fields: self.add_all(fields)?, packed }
            }
            Form::Function { result, ref params, variadic } => DeclaredType::Function {
                result: self.add(result)?,
                params: self.add_all(params)?,
                variadic,
            },
            Form::NamedStruct => {
                let name = ty.name().filter(|name| !name.is_empty())?.into_bytes();
                self.waiting.push((self.types.len(), ty));
                DeclaredType::NamedStruct { name, fields: None, packed: ty.is_packed() }
            }
            Form::Other => return None,
        };
        self.types.push(declared);
        Some(self.types.len() - 1)
    }

    fn add_all(&mut self, types: &[Type<'m>]) -> Option<Vec<DeclaredTypeId>> {
        types.iter().map(|&ty| self.add(ty)).collect()
    }
}
