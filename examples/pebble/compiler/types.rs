//! What each type of the language is in IR and to a debugger.

use std::collections::HashMap;

use llvm_compat::debug::{Encoding, Member, SourceType, Unit};
use llvm_compat::{Module, Type};

use super::error::{Result, reject};
use super::syntax::{Binding, Position, Struct, Ty};

pub struct Types<'m> {
    module: &'m Module,
    unit: Unit<'m>,
    structs: HashMap<&'m str, (&'m Struct, Type<'m>)>,
    described_structs: HashMap<&'m str, SourceType<'m>>,
}

impl<'m> Types<'m> {
    /// Every struct gets its name before any gets fields, so that they can point to each other.
    pub fn new(module: &'m Module, unit: Unit<'m>, structs: &'m [Struct]) -> Result<Self> {
        let mut types =
            Self { module, unit, structs: HashMap::new(), described_structs: HashMap::new() };
        for syntax @ Struct { at, name, .. } in structs {
            if types.structs.contains_key(name.as_str()) {
                reject!(*at, "there are two structs named `{name}`");
            }
            types.structs.insert(name, (syntax, module.add_struct(name)?));
        }
        for syntax in structs {
            types.lay_out(syntax)?;
        }
        for syntax in structs {
            types.describe_fields(syntax)?;
        }
        Ok(types)
    }

    fn lay_out(&mut self, syntax: &'m Struct) -> Result<()> {
        let mut fields = Vec::new();
        for Binding { at, name, ty } in &syntax.fields {
            let field = self.lower(ty, *at)?;
            if !field.is_sized() {
                reject!(*at, "`{name}` holds a struct that is not declared above; use a pointer");
            }
            fields.push(field);
        }
        let (_, ty) = self.structs[syntax.name.as_str()];
        ty.set_fields(&fields)?;
        let name = self.unit.file().name_at(&syntax.name, syntax.at.line);
        self.described_structs.insert(&syntax.name, self.unit.struct_type(name, ty.size()?)?);
        Ok(())
    }

    fn describe_fields(&self, syntax: &Struct) -> Result<()> {
        let (_, ty) = self.structs[syntax.name.as_str()];
        let mut members = Vec::new();
        for (index, field) in (0..).zip(&syntax.fields) {
            members.push(Member::new(&field.name, self.describe(&field.ty)?, ty.offset_of(index)?));
        }
        Ok(self.described_structs[syntax.name.as_str()].set_members(&members)?)
    }

    pub fn fields(&self, name: &str) -> Option<&'m [Binding]> {
        self.structs.get(name).map(|(syntax, _)| &syntax.fields[..])
    }

    pub fn holds_string(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Struct(name) => {
                self.fields(name).into_iter().flatten().any(|field| self.holds_string(&field.ty))
            }
            Ty::Array(element, _) => self.holds_string(element),
            _ => *ty == Ty::Str,
        }
    }

    /// Pointers get their pointees, against which the builder checks every access.
    pub fn lower(&self, ty: &Ty, at: Position) -> Result<Type<'m>> {
        let module = self.module;
        Ok(match ty {
            Ty::Nothing => module.void(),
            Ty::Null => module.ptr(),
            Ty::Int => module.i64(),
            Ty::Float => module.f64(),
            Ty::Bool => module.i1(),
            Ty::Str => module.i8().pointer(),
            Ty::Struct(name) => match self.structs.get(name.as_str()) {
                Some(&(_, ty)) => ty,
                None => reject!(at, "there is no type `{name}`"),
            },
            Ty::Array(element, len) => self.lower(element, at)?.array(*len)?,
            Ty::Pointer(pointee) => self.lower(pointee, at)?.pointer(),
            Ty::Function(params, result) => self.signature(params, result, at)?.pointer(),
        })
    }

    pub fn signature(&self, params: &[Ty], result: &Ty, at: Position) -> Result<Type<'m>> {
        let params: Result<Vec<_>> = params.iter().map(|param| self.lower(param, at)).collect();
        Ok(self.module.fn_type(self.lower(result, at)?, &params?)?)
    }

    /// The type has been [lowered](Self::lower), so its structs exist.
    pub fn describe(&self, ty: &Ty) -> Result<SourceType<'m>> {
        let unit = self.unit;
        Ok(match ty {
            Ty::Nothing | Ty::Null => unit.pointer_type(None)?,
            Ty::Int => unit.basic_type("int", 8, Encoding::Signed)?,
            Ty::Float => unit.basic_type("float", 8, Encoding::Float)?,
            Ty::Bool => unit.basic_type("bool", 1, Encoding::Boolean)?,
            Ty::Str => {
                unit.pointer_type(Some(unit.basic_type("char", 1, Encoding::SignedChar)?))?
            }
            Ty::Struct(name) => self.described_structs[name.as_str()],
            Ty::Array(element, len) => unit.array_type(self.describe(element)?, *len)?,
            Ty::Pointer(pointee) => unit.pointer_type(Some(self.describe(pointee)?))?,
            Ty::Function(params, result) => {
                let (result, params) = self.describe_signature(params, result)?;
                unit.pointer_type(Some(unit.fn_type(result, &params)?))?
            }
        })
    }

    pub fn describe_signature(
        &self,
        params: &[Ty],
        result: &Ty,
    ) -> Result<(Option<SourceType<'m>>, Vec<SourceType<'m>>)> {
        let result = (*result != Ty::Nothing).then(|| self.describe(result)).transpose()?;
        Ok((result, params.iter().map(|param| self.describe(param)).collect::<Result<_>>()?))
    }
}
