//! Importing types. They can nest very deeply, so nothing here recurses.

use std::collections::{HashMap, HashSet};

use crate::Module;
use crate::error::{Result, fail};
use crate::ir::Type;
use crate::ir::types::{Form, Kept};

/// What earlier imports from one module gave, so that the next need not walk those types again.
#[derive(Default)]
pub(crate) struct ImportedTypes {
    by_identity: HashMap<usize, Kept>,
    /// The structs that had no fields yet.
    opaque: Vec<String>,
}

/// The types that one import needs.
pub(super) struct Types<'s, 'm> {
    source: &'s Module,
    pub module: &'m Module,
    /// Each after its parts, which for a named struct do not include its fields.
    ordered: Vec<Type<'s>>,
    seen: HashSet<usize>,
}

/// The same, once they are made.
pub(super) struct Made<'m> {
    source: u64,
    pub module: &'m Module,
}

impl<'s, 'm> Types<'s, 'm> {
    pub fn new(source: &'s Module, module: &'m Module) -> Self {
        let mut imports = module.state().imported_types.borrow_mut();
        let known = imports.entry(source.state().identity).or_default();
        let has_fields = |name: &String| source.find_struct(name).is_none_or(Type::has_llvm_body);
        if known.opaque.iter().any(has_fields) {
            *known = ImportedTypes::default();
        }
        Self { source, module, ordered: Vec::new(), seen: HashSet::new() }
    }

    #[track_caller]
    pub fn add(&mut self, ty: Type<'s>) -> Result<()> {
        let imports = self.module.state().imported_types.borrow();
        let known = &imports[&self.source.state().identity].by_identity;
        let (mut pending, mut fields) = (vec![(ty, false)], Vec::new());
        while let Some((ty, has_parts)) = pending.pop().or_else(|| fields.pop()) {
            if has_parts {
                self.ordered.push(ty);
            } else if !known.contains_key(&ty.identity()) && self.seen.insert(ty.identity()) {
                check_alone(ty, self.module)?;
                pending.push((ty, true));
                pending.extend(ty.form().parts().into_iter().map(|part| (part, false)));
                if ty.name().is_some() {
                    fields.extend(ty.fields().into_iter().flatten().map(|&field| (field, false)));
                }
            }
        }
        Ok(())
    }

    /// The import cannot fail after this.
    #[track_caller]
    pub fn make(self) -> Result<Made<'m>> {
        self.check_no_struct_holds_itself()?;
        let module = self.module;
        let made = Made { source: self.source.state().identity, module };
        let mut bodies = Vec::new();
        for &ty in &self.ordered {
            let own = match (ty.name(), ty.form()) {
                (Some(name), _) => {
                    module.find_struct(&name).unwrap_or_else(|| module.add_struct_like(&name))
                }
                (None, Form::Other) => module.token(),
                (None, form) => module.make_type(form.with_parts(|part| made.of(part))),
            };
            let mut imports = module.state().imported_types.borrow_mut();
            let known = imports.entry(made.source).or_default();
            known.by_identity.insert(ty.identity(), own.keep());
            match (ty.name(), ty.fields()) {
                (Some(name), None) => known.opaque.push(name),
                (Some(_), Some(fields)) if !own.has_llvm_body() => bodies.push((own, ty, fields)),
                _ => {}
            }
        }
        for (own, ty, fields) in bodies {
            let fields: Vec<_> = fields.iter().map(|&field| made.of(field)).collect();
            own.set_checked_body(&fields, ty.is_packed());
        }
        Ok(made)
    }

    /// Each module may have the fields of a struct that the other only declares.
    #[track_caller]
    fn check_no_struct_holds_itself(&self) -> Result<()> {
        for &ty in &self.ordered {
            let Some(name) = ty.name().filter(|_| ty.has_llvm_body() && !ty.is_sized()) else {
                continue;
            };
            if self.module.find_struct(&name).is_none_or(Type::has_llvm_body) {
                continue;
            }
            let (mut pending, mut seen) =
                (ty.fields().unwrap_or_default().to_vec(), HashSet::new());
            while let Some(part) = pending.pop() {
                if !seen.insert(part.identity()) {
                    continue;
                }
                let Some(inner) = part.name() else {
                    pending.extend(part.element().iter().chain(part.fields().unwrap_or_default()));
                    continue;
                };
                if inner == name {
                    fail!(
                        TypeMismatch,
                        "with the fields of both modules, `{ty}` would hold itself"
                    );
                }
                for module in [self.source, self.module] {
                    pending.extend(
                        module.find_struct(&inner).and_then(Type::fields).unwrap_or_default(),
                    );
                }
            }
        }
        Ok(())
    }
}

impl<'m> Made<'m> {
    /// The form here of a type that was added, or of a part of one.
    pub fn of(&self, ty: Type<'_>) -> Type<'m> {
        self.module.state().imported_types.borrow()[&self.source].by_identity[&ty.identity()]
    }
}

/// Checks a type but for its parts.
#[track_caller]
fn check_alone(ty: Type<'_>, module: &Module) -> Result<()> {
    let name = ty.name();
    let is_known = |name: &String| ty.module().find_struct(name) == Some(ty);
    if matches!(ty.form(), Form::Other) && !ty.is_token() || !name.iter().all(is_known) {
        fail!(
            Unsupported,
            "`{ty}` cannot be imported: only parsed IR has it, and no name finds it"
        );
    }
    let own = name.and_then(|name| module.find_struct(&name));
    if let Some((own, (ours, theirs))) =
        own.and_then(|own| Some((own, own.fields().zip(ty.fields())?)))
        && (own.is_packed() != ty.is_packed() || !are_same(ours, theirs))
    {
        let list = |named: Type<'_>, fields: &[Type<'_>]| {
            let packed = if named.is_packed() { "packed " } else { "" };
            format!("{packed}`{{ {} }}`", Type::list(fields.iter().copied()))
        };
        fail!(
            TypeMismatch,
            "`{ty}` is {} in `{}`, but {} in `{}`",
            list(ty, theirs),
            ty.module().name(),
            list(own, ours),
            module.name()
        );
    }
    Ok(())
}

/// Whether types of two modules are equal, with named structs taken by their names.
pub(super) fn are_same<'a>(ours: &[Type<'a>], theirs: &[Type<'a>]) -> bool {
    let (mut pending, mut seen) = (vec![(ours.to_vec(), theirs.to_vec())], HashSet::new());
    while let Some((ours, theirs)) = pending.pop() {
        if ours.len() != theirs.len() {
            return false;
        }
        for (own, their) in ours.into_iter().zip(theirs) {
            if own.name() != their.name() || own.name().is_none() && !own.has_outline_of(their) {
                return false;
            }
            if seen.insert((own.identity(), their.identity())) {
                pending.push((own.shape().form().parts(), their.shape().form().parts()));
            }
        }
    }
    true
}
