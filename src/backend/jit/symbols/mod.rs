//! Which module of a JIT defines each name, and what each module needs.

mod linking;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::panic::Location;

use super::loader::{Part, Role, parts_of};
use super::memory::{Allocation, Memory};
use super::prepare::{Description, THREAD_LOCAL};
use super::routines::{self, Routine};
use super::signature::Signature;
use super::tools::{DebuggerEntry, Tools};
use super::unwinding::{Registration, Unwinding};
use super::{JitModule, exit, runtime};
use crate::error::{Error, ErrorKind, Result, fail};

type Name = Vec<u8>;

#[derive(Default)]
pub(super) struct Symbols {
    modules: BTreeMap<JitModule, Added>,
    definitions: HashMap<Name, Definition>,
    /// The modules whose constructors have not been taken.
    unstarted: BTreeSet<JitModule>,
    /// Dropped before `memory`.
    unwinding: Unwinding,
    memory: Memory,
    pub tools: Tools,
}

struct Added {
    description: Description,
    /// Those of its object.
    parts: Vec<(Part, Binding)>,
    code: Code,
    /// The modules that are linked to it, or have lost a weak definition to it.
    users: BTreeSet<JitModule>,
}

/// What a part of an object stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    /// Itself, for every module.
    Shared,
    /// Itself, though other modules may have one of the same name.
    Private,
    /// What another module, Rust or the process has under its name.
    Elsewhere,
    Null,
    /// The start of its own code, by which its exit handlers are known.
    Handle,
}

enum Code {
    Object(Vec<u8>),
    Linked {
        addresses: Vec<usize>,
        allocation: Allocation,
        registration: Option<Registration>,
        _shown: Option<DebuggerEntry>,
    },
}

enum Definition {
    /// With the place among the module's parts.
    Module(JitModule, usize),
    Host(usize, Option<Signature>),
    Process(usize),
}

impl Added {
    fn needs(&self) -> impl Iterator<Item = &Name> {
        let needed = self.parts.iter().filter(|(_, binding)| *binding == Binding::Elsewhere);
        needed.map(|(part, _)| &part.name)
    }

    #[track_caller]
    fn lacks(&self, missing: &[&[u8]]) -> Error {
        let caller = Location::caller();
        let error = |names: &[&[u8]]| {
            let names = names.iter().map(|name| show(name)).collect::<Vec<_>>().join(", ");
            let message = format!(
                "module `{}` needs {names}, which neither the JIT nor the process defines",
                self.description.name
            );
            Error::new(ErrorKind::NotFound, message)
        };
        let causes = missing.iter().map(|name| error(&[name]).of_symbol(plain(name)));
        error(missing).caused_by(causes.collect()).at(caller)
    }

    fn has_routines(&self) -> bool {
        self.parts.iter().any(|(_, binding)| *binding == Binding::Private)
    }

    /// Each with its address, once the module is linked.
    fn routines(&self) -> Vec<(Routine, usize)> {
        let Code::Linked { addresses, .. } = &self.code else { return Vec::new() };
        let (mut all, listed) = (Vec::new(), &self.description.routines);
        for ((part, binding), &start) in self.parts.iter().zip(addresses) {
            if part.role == Role::Routines {
                // SAFETY: the section was loaded there.
                all.extend(unsafe { routines::read_section(&part.name, start, part.size) });
            } else if *binding == Binding::Private {
                // SAFETY: it is the table, which has an address for each routine that is listed.
                let table = unsafe { routines::read_addresses(start, listed.len()) };
                all.extend(listed.iter().cloned().zip(table));
            }
        }
        let needs: BTreeSet<_> = self.needs().collect();
        // The old lists start with -1, and end in 0.
        all.retain(|(routine, address)| {
            ![0, usize::MAX].contains(address)
                && routine.key.as_ref().is_none_or(|key| !needs.contains(key))
        });
        all
    }
}

/// The name that it has in IR.
fn plain(name: &[u8]) -> &[u8] {
    name.strip_prefix(THREAD_LOCAL).unwrap_or(name)
}

fn show(name: &[u8]) -> String {
    match name.strip_prefix(THREAD_LOCAL) {
        Some(variable) => format!("the thread-local `{}`", String::from_utf8_lossy(variable)),
        None => format!("`{}`", String::from_utf8_lossy(name)),
    }
}

impl Symbols {
    #[track_caller]
    pub fn new() -> Result<Self> {
        let mut symbols = Self::default();
        symbols.define(exit::REGISTER, (exit::register as *const ()).expose_provenance(), None)?;
        Ok(symbols)
    }

    pub fn modules(&self) -> BTreeSet<JitModule> {
        self.modules.keys().copied().collect()
    }

    pub fn can_find(&self, name: &[u8]) -> bool {
        self.definitions.contains_key(name) || runtime::find(name).is_some()
    }

    pub fn host_signature(&self, name: &[u8]) -> Option<&Signature> {
        match self.definitions.get(name)? {
            Definition::Host(_, signature) => signature.as_ref(),
            _ => None,
        }
    }

    #[track_caller]
    pub fn define(
        &mut self,
        name: &str,
        address: usize,
        signature: Option<Signature>,
    ) -> Result<()> {
        self.check_is_free(name.as_bytes())?;
        self.definitions.insert(name.into(), Definition::Host(address, signature));
        Ok(())
    }

    #[track_caller]
    fn check_is_free(&self, name: &[u8]) -> Result<()> {
        let owner = match self.definitions.get(name) {
            None => return Ok(()),
            Some(Definition::Module(id, _)) => {
                format!("module `{}`", self.modules[id].description.name)
            }
            Some(Definition::Host(..)) => "an address that it was given".into(),
            Some(Definition::Process(_)) => "the process, to which earlier code was linked".into(),
        };
        fail!(
            DuplicateSymbol.of_symbol(plain(name)),
            "the JIT already has {} from {owner}",
            show(name)
        )
    }

    #[track_caller]
    fn check_has_room(&self, common: &Part) -> Result<()> {
        if let Some(Definition::Module(id, index)) = self.definitions.get(&common.name)
            && (1..common.size).contains(&self.modules[id].parts[*index].0.size)
        {
            fail!(
                DuplicateSymbol.of_symbol(&common.name),
                "the JIT already has a smaller {} from module `{}`; add the largest first",
                show(&common.name),
                self.modules[id].description.name
            );
        }
        Ok(())
    }

    #[track_caller]
    pub fn add(&mut self, id: JitModule, description: Description, object: Vec<u8>) -> Result<()> {
        let listed = parts_of(&object)?;
        if description.routines.is_empty()
            && listed.iter().any(|it| it.name == routines::TABLE.as_bytes())
        {
            fail!(InvalidArgument, "the object has lost what the JIT wrote behind its end");
        }
        // Code may be linked to a definition already, so a better one cannot replace it.
        for part in &listed {
            match part.role {
                Role::Defines => self.check_is_free(&part.name)?,
                Role::DefinesCommon => self.check_has_room(part)?,
                _ => {}
            }
        }
        let mut parts = Vec::with_capacity(listed.len());
        for part in listed {
            let binding = match part.role {
                Role::Routines => Binding::Private,
                Role::Defines if part.name == routines::TABLE.as_bytes() => Binding::Private,
                Role::Needs | Role::NeedsWeakly if part.name == b"__dso_handle" => Binding::Handle,
                Role::NeedsWeakly if !self.can_find(&part.name) => Binding::Null,
                Role::Needs | Role::NeedsWeakly => Binding::Elsewhere,
                _ if self.definitions.contains_key(&part.name) => {
                    self.change_users(&part.name, |users| users.insert(id));
                    Binding::Elsewhere
                }
                _ => {
                    self.definitions.insert(part.name.clone(), Definition::Module(id, parts.len()));
                    Binding::Shared
                }
            };
            parts.push((part, binding));
        }
        let (code, users) = (Code::Object(object), BTreeSet::new());
        self.modules.insert(id, Added { description, parts, code, users });
        self.unstarted.insert(id);
        Ok(())
    }

    /// Changes the users of the module that defines a name, if there is one.
    fn change_users(&mut self, name: &[u8], change: impl FnOnce(&mut BTreeSet<JitModule>) -> bool) {
        if let Some(owner) = self.owner(name).and_then(|owner| self.modules.get_mut(&owner)) {
            change(&mut owner.users);
        }
    }

    #[track_caller]
    pub fn remove(&mut self, ids: &[JitModule]) -> Result<()> {
        if !ids.iter().all(|id| self.modules.contains_key(id)) {
            fail!(NotFound, "the module was removed already, or belongs to another JIT");
        }
        let going: BTreeSet<_> = ids.iter().copied().collect();
        for id in &going {
            let Some(user) = self.modules[id].users.iter().find(|user| !going.contains(user))
            else {
                continue;
            };
            let user = &self.modules[user];
            let name = user.needs().find(|name| self.owner(name) == Some(*id));
            fail!(
                InvalidArgument,
                "module `{}` is linked to {}; remove it first, or both with `remove_together`",
                user.description.name,
                show(name.map_or(&[], Vec::as_slice))
            );
        }
        for id in going.iter().rev() {
            self.unstarted.remove(id);
            let Some(module) = self.modules.remove(id) else { continue };
            for (Part { name, .. }, binding) in &module.parts {
                match binding {
                    Binding::Shared => _ = self.definitions.remove(name),
                    Binding::Elsewhere => self.change_users(name, |users| users.remove(id)),
                    _ => {}
                }
            }
            if let Code::Linked { mut allocation, registration, .. } = module.code {
                exit::forget(*id, allocation.code());
                if let Some(registration) = registration {
                    let code = allocation.split_off_code();
                    self.unwinding.remove(registration, code, &mut self.memory);
                }
                self.memory.free(allocation);
            }
        }
        Ok(())
    }

    fn owner(&self, name: &[u8]) -> Option<JitModule> {
        match self.definitions.get(name)? {
            Definition::Module(id, _) => Some(*id),
            _ => None,
        }
    }

    #[track_caller]
    fn definition(&self, name: &str) -> Result<&Definition> {
        match self.definitions.get(name.as_bytes()) {
            None | Some(Definition::Process(_)) => fail!(
                NotFound.of_symbol(name),
                "no module in the JIT defines `{name}` with a linkage that others can see"
            ),
            Some(definition) => Ok(definition),
        }
    }

    #[track_caller]
    pub fn signature(&self, name: &str) -> Result<Signature> {
        let signature = match self.definition(name)? {
            Definition::Module(id, _) => {
                self.modules[id].description.signatures.get(name.as_bytes())
            }
            Definition::Host(_, signature) => signature.as_ref(),
            Definition::Process(_) => None,
        };
        match signature {
            Some(signature) => Ok(signature.clone()),
            None => fail!(
                TypeMismatch.of_symbol(name),
                "`{name}` is not a function of a known type; `Jit::address` finds it"
            ),
        }
    }

    #[track_caller]
    pub fn address(&mut self, name: &str) -> Result<usize> {
        match *self.definition(name)? {
            Definition::Host(address, _) | Definition::Process(address) => Ok(address),
            Definition::Module(id, index) => {
                self.link_from(id)?;
                Ok(self.linked_address(id, index).unwrap_or_default())
            }
        }
    }

    fn linked_address(&self, id: JitModule, index: usize) -> Option<usize> {
        match &self.modules[&id].code {
            Code::Linked { addresses, .. } => Some(addresses[index]),
            Code::Object(_) => None,
        }
    }

    /// Links the modules that have not started, registers their destructors, and gives their
    /// constructors in the order to run in.
    #[track_caller]
    pub fn take_constructors(&mut self) -> Result<Vec<usize>> {
        let mut all = Vec::new();
        for id in self.unstarted.clone() {
            if self.modules[&id].has_routines() {
                self.link_from(id)?;
                let routines = self.modules[&id].routines().into_iter();
                all.extend(routines.map(|(routine, address)| (routine, id, address)));
            }
        }
        all.sort_by_key(|(routine, ..)| routine.priority);
        self.unstarted.clear();
        let (destructors, constructors): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(routine, ..)| routine.is_destructor);
        for (_, id, address) in destructors {
            // SAFETY: only `Jit::start` comes here, whose caller vouches for the destructors.
            unsafe { exit::add(id, address, 0) };
        }
        Ok(constructors.into_iter().map(|(.., address)| address).collect())
    }
}

impl Drop for Symbols {
    fn drop(&mut self) {
        for (&id, module) in &self.modules {
            if let Code::Linked { allocation, .. } = &module.code {
                exit::forget(id, allocation.code());
            }
        }
    }
}
