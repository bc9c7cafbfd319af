//! Which module of a JIT defines each name, and what each module needs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::loader::{Part, Placed, Role, parts_of};
use super::memory::{Allocation, Memory};
use super::prepare::{Description, THREAD_LOCAL};
use super::routines::{self, Routine};
use super::signature::Signature;
use super::unwinding::{Frames, Registration, Unwinding};
use super::{JitModule, exit, runtime};
use crate::error::{Error, Result, fail};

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
}

enum Code {
    Object(Vec<u8>),
    Linked { addresses: Vec<usize>, allocation: Allocation, registration: Option<Registration> },
}

enum Definition {
    /// With the place among the module's parts.
    Module(JitModule, usize),
    Host(usize, Option<Signature>),
    Process(usize),
}

/// A module that is linked, with the address of each of its parts.
struct Link {
    id: JitModule,
    addresses: Vec<usize>,
    frames: Option<Frames>,
}

impl Added {
    fn needs(&self) -> impl Iterator<Item = &Name> {
        let needed = self.parts.iter().filter(|(_, binding)| *binding == Binding::Elsewhere);
        needed.map(|(part, _)| &part.name)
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
        fail!(DuplicateSymbol, "the JIT already has {} from {owner}", show(name))
    }

    #[track_caller]
    fn check_has_room(&self, common: &Part) -> Result<()> {
        if let Some(Definition::Module(id, index)) = self.definitions.get(&common.name)
            && (1..common.size).contains(&self.modules[id].parts[*index].0.size)
        {
            fail!(
                DuplicateSymbol,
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
            exit::forget(*id);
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
                NotFound,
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
                TypeMismatch,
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

    /// Links a module and all that it needs. It changes nothing if it fails, so that what is missing
    /// can still be added.
    #[track_caller]
    fn link_from(&mut self, first: JitModule) -> Result<()> {
        let (reached, from_process) = self.resolve(first)?;
        let mut allocations = Vec::new();
        let links = match self.load(&reached, &from_process, &mut allocations) {
            Ok(links) => links,
            Err(error) => {
                allocations.into_iter().for_each(|allocation| self.memory.free(allocation));
                return Err(error);
            }
        };
        for (name, address) in from_process {
            self.definitions.insert(name, Definition::Process(address));
        }
        for (Link { id, addresses, frames }, allocation) in links.into_iter().zip(allocations) {
            for name in self.modules[&id].needs().cloned().collect::<Vec<_>>() {
                self.change_users(&name, |users| users.insert(id));
            }
            // SAFETY: the tables are linked, and `remove` hands their memory over.
            let registration = frames.map(|frames| unsafe { self.unwinding.register(frames) });
            let code = Code::Linked { addresses, allocation, registration };
            self.modules.entry(id).and_modify(|module| module.code = code);
        }
        Ok(())
    }

    /// Places all the modules before it links any, since they may refer to each other.
    #[track_caller]
    fn load(
        &mut self,
        ids: &BTreeSet<JitModule>,
        from_process: &BTreeMap<Name, usize>,
        allocations: &mut Vec<Allocation>,
    ) -> Result<Vec<Link>> {
        let blame = |id, error: Error| {
            let name = &self.modules[id].description.name;
            error.context(format_args!("the JIT cannot link module `{name}`"))
        };
        let mut placed = BTreeMap::new();
        for id in ids {
            let Added { parts, code: Code::Object(object), .. } = &self.modules[id] else {
                continue;
            };
            let is_own =
                parts.iter().map(|(_, it)| matches!(it, Binding::Shared | Binding::Private));
            // SAFETY: the parts are those of the object.
            let outcome = unsafe { Placed::new(object, is_own, &mut self.memory) };
            let (object, allocation) = outcome.map_err(|error| blame(id, error))?;
            placed.insert(id, object);
            allocations.push(allocation);
        }
        let address_of = |name: &Name| match self.definitions.get(name) {
            Some(&Definition::Module(id, index)) => {
                self.linked_address(id, index).unwrap_or_else(|| placed[&id].addresses[index])
            }
            Some(&Definition::Host(address, _) | &Definition::Process(address)) => address,
            None => from_process[name],
        };
        let mut all = Vec::new();
        for (id, object) in &placed {
            let parts = self.modules[id].parts.iter().zip(&object.addresses);
            let addresses = parts.map(|((part, binding), &own)| match binding {
                Binding::Shared | Binding::Private => own,
                Binding::Elsewhere => address_of(&part.name),
                Binding::Null => 0,
            });
            all.push(addresses.collect::<Vec<_>>());
        }
        let mut links = Vec::new();
        for (((id, object), addresses), allocation) in placed.into_iter().zip(all).zip(allocations)
        {
            // SAFETY: there is an address for each part, and the memory is sealed only now.
            let frames = unsafe { object.link(&addresses) }.map_err(|error| blame(id, error))?;
            if !self.memory.seal(allocation) {
                fail!(Backend, "the system does not let the JIT make its code executable");
            }
            links.push(Link { id: *id, addresses, frames });
        }
        Ok(links)
    }

    /// Finds the modules that one needs, directly or through others, and that are not linked yet.
    /// Also gives what they take from the process.
    #[track_caller]
    fn resolve(&self, first: JitModule) -> Result<(BTreeSet<JitModule>, BTreeMap<Name, usize>)> {
        let (mut pending, mut reached) = (vec![first], BTreeSet::new());
        let mut from_process = BTreeMap::new();
        while let Some(id) = pending.pop() {
            let module = &self.modules[&id];
            if matches!(module.code, Code::Linked { .. }) || !reached.insert(id) {
                continue;
            }
            let mut missing = Vec::new();
            for name in module.needs() {
                match (self.definitions.get(name), module.description.signatures.get(name)) {
                    (Some(Definition::Module(id, _)), declared) => {
                        let defined = self.modules[id].description.signatures.get(name);
                        if let Some((declared, defined)) = declared.zip(defined) {
                            declared.check_can_link(&String::from_utf8_lossy(name), defined)?;
                        }
                        pending.push(*id);
                    }
                    (Some(Definition::Host(_, Some(rust))), Some(declared)) => {
                        declared.check_can_call(&String::from_utf8_lossy(name), rust)?;
                    }
                    (Some(_), _) => {}
                    (None, _) => match runtime::find(name) {
                        Some(address) => _ = from_process.insert(name.clone(), address),
                        None => missing.push(show(name)),
                    },
                }
            }
            if !missing.is_empty() {
                fail!(
                    NotFound,
                    "module `{}` needs {}, which neither the JIT nor the process defines",
                    module.description.name,
                    missing.join(", ")
                );
            }
        }
        Ok((reached, from_process))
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
            unsafe { exit::register(id.0, address, 0) };
        }
        Ok(constructors.into_iter().map(|(.., address)| address).collect())
    }
}

impl Drop for Symbols {
    fn drop(&mut self) {
        self.modules.keys().copied().for_each(exit::forget);
    }
}
