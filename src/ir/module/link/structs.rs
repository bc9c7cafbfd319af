//! Which of the destination's structs each named struct of the source becomes.
//!
//! Two structs are one if they have the same name and fields, pointees included, or if a symbol of
//! both modules has them in the same place and they have the same fields. Looking alike is not
//! enough. A struct whose name is taken by another gets a suffix.

use std::collections::{HashMap, HashSet};

use crate::ir::{Form, Type};
use crate::sys::{self, LcStructPair};
use crate::translate::declared::{Declarations, DeclaredType};
use crate::{Module, Pointers};

/// How many of the structs that earlier links gave a suffix are tried for a name, latest first.
const RENAMED_TRIED: usize = 8;

struct Incoming<'m> {
    name: String,
    /// In the other module, with the pointees that were declared.
    original: Type<'m>,
    /// In the destination's context, unless only opaque pointers lead to it.
    copy: Option<Type<'m>>,
    namesake: Option<Type<'m>>,
    /// Whether only the pointees of parsed text mention it.
    is_parsed_pointee: bool,
    target: Option<Type<'m>>,
}

/// Unless it is [kept](Self::keep), it leaves the destination with the names that it had.
pub(super) struct Structs<'m> {
    module: &'m Module,
    all: Vec<Incoming<'m>>,
    by_name: HashMap<String, usize>,
    /// Under the identity of the original, and of the copy.
    by_type: HashMap<usize, usize>,
    /// Those whose target was made for them.
    added: Vec<usize>,
}

impl<'m> Structs<'m> {
    pub fn of(other: &'m Module, declarations: &Declarations, module: &'m Module) -> Self {
        let (all, added) = (Vec::new(), Vec::new());
        let mut structs =
            Self { module, all, by_name: HashMap::new(), by_type: HashMap::new(), added };
        // SAFETY: the module is live.
        let list = |types| unsafe { sys::lc_module_named_structs(other.raw(), types) };
        for raw in sys::pointers(&sys::collect(|types| other.walk(|| list(types))).1) {
            structs.add(other.undeclared_type(raw).name().unwrap_or_default(), other, false);
        }
        for name in struct_names(declarations) {
            structs.add(name, other, false);
        }
        for name in other.state().parsed_pointees.borrow().iter().flat_map(struct_names) {
            structs.add(name, other, true);
        }
        structs
    }

    fn add(&mut self, name: String, other: &'m Module, is_parsed_pointee: bool) {
        let Some(original) = other.find_struct(&name) else { return };
        if self.by_name.contains_key(&name) {
            return;
        }
        self.by_name.insert(name.clone(), self.all.len());
        self.by_type.insert(original.identity(), self.all.len());
        let (namesake, copy, target) = (self.module.find_struct(&name), None, None);
        self.all.push(Incoming { name, original, copy, namesake, is_parsed_pointee, target });
    }

    /// Has `read` bring the source into the destination's context, and finds its structs there.
    /// LLVM would rename those whose name is taken, so the namesakes give it up meanwhile.
    pub fn find_copies<R>(&mut self, read: impl FnOnce() -> R) -> R {
        for namesake in self.all.iter().filter_map(|incoming| incoming.namesake) {
            set_name(namesake, "");
        }
        let result = read();
        for (index, incoming) in self.all.iter_mut().enumerate() {
            incoming.copy = self.module.find_struct(&incoming.name);
            if let Some(copy) = incoming.copy {
                set_name(copy, "");
                self.by_type.insert(copy.identity(), index);
            }
            if let Some(namesake) = incoming.namesake {
                set_name(namesake, &incoming.name);
            }
        }
        result
    }

    /// `shared` has the types that a symbol has in the other module and in the destination.
    pub fn choose_targets(&mut self, shared: Vec<(Type<'m>, Type<'m>)>) {
        self.try_targets(self.guesses(|incoming| incoming.namesake), true);
        // Calls of a shared function must go on fitting it, whatever pointees were declared.
        self.try_targets(self.counterparts(shared), false);
        for age in 0..RENAMED_TRIED {
            let renamed = |incoming: &Incoming<'m>| self.module.renamed_struct(&incoming.name, age);
            if self.guesses(renamed).is_empty() {
                break;
            }
            self.try_targets(self.guesses(|it| renamed(it).or(it.namesake)), true);
        }
        // Those whose name is free go first, lest a suffix take it.
        for is_taken in [false, true] {
            for (index, incoming) in self.all.iter_mut().enumerate() {
                let is_needed = is_taken || incoming.copy.is_some() || !incoming.is_parsed_pointee;
                if incoming.target.is_none() && incoming.namesake.is_some() == is_taken && is_needed
                {
                    incoming.target = Some(self.module.add_struct_like(&incoming.name));
                    self.added.push(index);
                }
            }
        }
    }

    fn guesses(&self, guess: impl Fn(&Incoming<'m>) -> Option<Type<'m>>) -> Vec<(usize, Type<'m>)> {
        let open = self.all.iter().enumerate().filter(|(_, incoming)| incoming.target.is_none());
        open.filter_map(|(index, incoming)| Some((index, guess(incoming)?))).collect()
    }

    /// The structs with fields that stand in the same place of two types.
    fn counterparts(&self, mut pending: Vec<(Type<'m>, Type<'m>)>) -> Vec<(usize, Type<'m>)> {
        let (mut found, mut seen, mut met) = (Vec::new(), HashSet::new(), HashSet::new());
        while let Some((theirs, ours)) = pending.pop() {
            if !theirs.has_outline_of(ours) || !seen.insert((theirs.identity(), ours.identity())) {
                continue;
            }
            if let Some(&index) = self.by_type.get(&theirs.identity()) {
                let is_open = self.all[index].target.is_none() && is_named(ours);
                if !is_open
                    || !theirs.has_llvm_body()
                    || !ours.has_llvm_body()
                    || !met.insert(index)
                {
                    continue;
                }
                found.push((index, ours));
            }
            pending.extend(Pointees::Any.parts(theirs).into_iter().zip(Pointees::Any.parts(ours)));
        }
        found
    }

    /// Keeps the most guesses that hold together. Structs can refer to each other, so each guess
    /// is taken to hold until it, or one that it needs, turns out not to.
    fn try_targets(&mut self, guesses: Vec<(usize, Type<'m>)>, heeds_declared: bool) {
        for &(index, target) in &guesses {
            self.all[index].target = Some(target);
        }
        let (mut dependents, mut refuted) = (HashMap::<usize, Vec<usize>>::new(), Vec::new());
        for (index, target) in guesses {
            let Incoming { original, copy, .. } = self.all[index];
            let mut needs = Vec::new();
            let holds = copy.is_none_or(|copy| self.fits(copy, target, Pointees::Llvm, &mut needs))
                && (copy.is_some() && !heeds_declared
                    || self.fits(original, target, Pointees::Declared, &mut needs));
            if !holds {
                refuted.push(index);
            }
            for needed in needs {
                dependents.entry(needed).or_default().push(index);
            }
        }
        while let Some(index) = refuted.pop() {
            self.all[index].target = None;
            refuted.extend(dependents.remove(&index).unwrap_or_default());
        }
    }

    /// Whether a named struct has the fields of its target, if the structs in `needs` keep theirs.
    fn fits(
        &self,
        theirs: Type<'m>,
        ours: Type<'m>,
        pointees: Pointees,
        needs: &mut Vec<usize>,
    ) -> bool {
        if !theirs.has_llvm_body() {
            return true;
        }
        if !ours.has_llvm_body() {
            // Fields with no size could come to contain the struct itself.
            return theirs.is_sized();
        }
        let (mut pending, mut seen) = (vec![(theirs, ours)], HashSet::new());
        while let Some((theirs, ours)) = pending.pop() {
            let (their_parts, own_parts) = (pointees.parts(theirs), pointees.parts(ours));
            let is_same_other = pointees == Pointees::Declared || theirs.raw() == ours.raw();
            let is_pointer = matches!(theirs.form(), Form::Pointer { .. });
            if !theirs.has_outline_of(ours)
                || their_parts.len() != own_parts.len() && !is_pointer
                || matches!(theirs.form(), Form::Other) && !is_same_other
            {
                return false;
            }
            for (theirs, ours) in their_parts.into_iter().zip(own_parts) {
                if is_named(theirs) || is_named(ours) {
                    let index = self.by_type.get(&theirs.identity());
                    match index.filter(|&&index| self.all[index].target == Some(ours)) {
                        Some(&index) => needs.push(index),
                        None => return false,
                    }
                } else if seen.insert((theirs.identity(), ours.identity())) {
                    pending.push((theirs, ours));
                }
            }
        }
        true
    }

    pub fn pairs(&self) -> Vec<LcStructPair> {
        let pairs = self.all.iter().filter_map(|incoming| incoming.copy.zip(incoming.target));
        pairs
            .map(|(copy, target)| LcStructPair { source: copy.raw(), target: target.raw() })
            .collect()
    }

    /// The destination's struct for the name of one in the other module.
    pub fn target_of(&self, name: &str) -> Option<Type<'m>> {
        self.all[*self.by_name.get(name)?].target
    }

    pub fn keep(&mut self) {
        for index in std::mem::take(&mut self.added) {
            if let Incoming { name, namesake: Some(_), target: Some(target), .. } = &self.all[index]
                && !self.all[index].is_parsed_pointee
            {
                self.module.add_renamed_struct(name, *target);
            }
        }
    }
}

impl Drop for Structs<'_> {
    fn drop(&mut self) {
        for target in self.added.iter().filter_map(|&index| self.all[index].target) {
            set_name(target, "");
        }
    }
}

/// Which pointees count as parts of a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pointees {
    Declared,
    /// Those of typed mode.
    Llvm,
    Any,
}

impl Pointees {
    fn parts(self, ty: Type<'_>) -> Vec<Type<'_>> {
        let module = ty.module();
        match *ty.form() {
            Form::Pointer { pointee: Some(pointee), .. } if self != Self::Llvm => vec![pointee],
            Form::Pointer { .. } if self == Self::Declared => Vec::new(),
            Form::Pointer { .. } if module.pointers() == Pointers::Opaque => Vec::new(),
            Form::Pointer { .. } => {
                // SAFETY: it is a live pointer type that has a pointee.
                vec![module.undeclared_type(unsafe { sys::LLVMGetElementType(ty.raw()) })]
            }
            // `fields` would settle them before any that are about to be declared.
            Form::NamedStruct => match ty.declared_fields() {
                Some(fields) => fields.to_vec(),
                None => module.read_fields(ty.raw()).into(),
            },
            ref form => form.parts(),
        }
    }
}

fn is_named(ty: Type<'_>) -> bool {
    matches!(ty.form(), Form::NamedStruct)
}

fn set_name(named: Type<'_>, name: &str) {
    // SAFETY: it is a live named struct.
    unsafe { sys::lc_struct_set_name(named.raw(), sys::lend(name)) }
}

fn struct_names(declarations: &Declarations) -> impl Iterator<Item = String> {
    declarations.types.iter().filter_map(|declared| match declared {
        DeclaredType::NamedStruct { name, .. } => Some(String::from_utf8_lossy(name).into_owned()),
        _ => None,
    })
}
