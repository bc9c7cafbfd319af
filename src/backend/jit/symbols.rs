//! Which module of a JIT defines each name, and what each module needs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::orc::{Loaded, Orc, Role, find_in_process};
use super::prepare::Description;
use super::signature::Signature;
use super::{JitModule, exit};
use crate::error::{Result, fail};

type Name = Vec<u8>;

pub(super) struct Symbols {
    /// Dropped before `orc`.
    modules: BTreeMap<JitModule, Added>,
    definitions: HashMap<Name, Definition>,
    orc: Orc,
}

struct Added {
    description: Description,
    defines: Vec<Name>,
    needs: Vec<Name>,
    /// It lost a weak definition to an earlier one, and cannot do without that.
    has_yielded: bool,
    is_linked: bool,
    is_started: bool,
    _loaded: Loaded,
}

enum Definition {
    Module(JitModule),
    Host(Option<Signature>),
    Process,
}

fn show(name: &[u8]) -> String {
    match name.strip_prefix(b"__emutls_v.") {
        Some(variable) => format!("the thread-local `{}`", String::from_utf8_lossy(variable)),
        None => format!("`{}`", String::from_utf8_lossy(name)),
    }
}

impl Symbols {
    #[track_caller]
    pub fn new() -> Result<Self> {
        let mut symbols =
            Self { modules: BTreeMap::new(), definitions: HashMap::new(), orc: Orc::new()? };
        symbols.define(exit::REGISTER, (exit::register as *const ()).expose_provenance(), None)?;
        Ok(symbols)
    }

    pub fn modules(&self) -> BTreeSet<JitModule> {
        self.modules.keys().copied().collect()
    }

    pub fn can_find(&self, name: &[u8]) -> bool {
        self.definitions.contains_key(name) || find_in_process(name).is_some()
    }

    pub fn host_signature(&self, name: &[u8]) -> Option<&Signature> {
        match self.definitions.get(name)? {
            Definition::Host(signature) => signature.as_ref(),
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
        self.orc.define(name.as_bytes(), address)?;
        self.definitions.insert(name.into(), Definition::Host(signature));
        Ok(())
    }

    #[track_caller]
    fn check_is_free(&self, name: &[u8]) -> Result<()> {
        let owner = match self.definitions.get(name) {
            None => return Ok(()),
            Some(Definition::Module(id)) => {
                format!("module `{}`", self.modules[id].description.name)
            }
            Some(Definition::Host(_)) => "an address that it was given".into(),
            Some(Definition::Process) => "the process, to which earlier code was linked".into(),
        };
        fail!(DuplicateSymbol, "the JIT already has {} from {owner}", show(name))
    }

    #[track_caller]
    pub fn add(
        &mut self,
        id: JitModule,
        description: Description,
        object: &mut [u8],
    ) -> Result<()> {
        let names = self.orc.names_in(object, id)?;
        // ORC could let a strong definition replace a weak one, but then frees its name twice.
        for (role, name) in &names {
            if *role == Role::Defines {
                self.check_is_free(name)?;
            }
        }
        let _loaded = self.orc.add(object)?;
        let (mut defines, mut needs, mut has_yielded) = (Vec::new(), Vec::new(), false);
        for (role, name) in names {
            // ORC keeps the first of several weak definitions.
            if role == Role::Needs || self.definitions.contains_key(&name) {
                has_yielded |= role != Role::Needs;
                needs.push(name);
            } else {
                self.definitions.insert(name.clone(), Definition::Module(id));
                defines.push(name);
            }
        }
        let added = Added {
            description,
            defines,
            needs,
            has_yielded,
            is_linked: false,
            is_started: false,
            _loaded,
        };
        self.modules.insert(id, added);
        Ok(())
    }

    #[track_caller]
    pub fn remove(&mut self, ids: &[JitModule]) -> Result<()> {
        if !ids.iter().all(|id| self.modules.contains_key(id)) {
            fail!(NotFound, "the module was removed already, or belongs to another JIT");
        }
        for (_, user) in self
            .modules
            .iter()
            .filter(|(id, user)| (user.is_linked || user.has_yielded) && !ids.contains(id))
        {
            let is_going =
                |name: &&Name| self.owner(name).is_some_and(|owner| ids.contains(&owner));
            if let Some(name) = user.needs.iter().find(is_going) {
                fail!(
                    InvalidArgument,
                    "module `{}` is linked to {}; remove it first, or both with `remove_together`",
                    user.description.name,
                    show(name)
                );
            }
        }
        for id in ids {
            exit::forget(*id);
            for name in self.modules.remove(id).map(|module| module.defines).unwrap_or_default() {
                self.definitions.remove(&name);
            }
        }
        self.orc.free_unused_names();
        Ok(())
    }

    fn owner(&self, name: &[u8]) -> Option<JitModule> {
        match self.definitions.get(name)? {
            Definition::Module(id) => Some(*id),
            _ => None,
        }
    }

    #[track_caller]
    fn definition(&self, name: &str) -> Result<&Definition> {
        match self.definitions.get(name.as_bytes()) {
            None | Some(Definition::Process) => fail!(
                NotFound,
                "no module in the JIT defines `{name}` with a linkage that others can see"
            ),
            Some(definition) => Ok(definition),
        }
    }

    #[track_caller]
    pub fn signature(&self, name: &str) -> Result<Signature> {
        let signature = match self.definition(name)? {
            Definition::Module(id) => self.modules[id].description.signatures.get(name.as_bytes()),
            Definition::Host(signature) => signature.as_ref(),
            Definition::Process => None,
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
        if let Definition::Module(id) = *self.definition(name)? {
            self.resolve(id)?;
        }
        self.orc.look_up(name.as_bytes())
    }

    /// Finds all that a module needs, directly or through others. It changes nothing if it fails,
    /// so that what is missing can still be added.
    #[track_caller]
    fn resolve(&mut self, first: JitModule) -> Result<()> {
        let (mut pending, mut reached) = (vec![first], BTreeSet::new());
        let mut from_process = BTreeMap::new();
        while let Some(id) = pending.pop() {
            let module = &self.modules[&id];
            if module.is_linked || !reached.insert(id) {
                continue;
            }
            let mut missing = Vec::new();
            for name in &module.needs {
                match (self.definitions.get(name), module.description.signatures.get(name)) {
                    (Some(Definition::Module(id)), declared) => {
                        let defined = self.modules[id].description.signatures.get(name);
                        if let Some((declared, defined)) = declared.zip(defined) {
                            declared.check_can_link(&String::from_utf8_lossy(name), defined)?;
                        }
                        pending.push(*id);
                    }
                    (Some(Definition::Host(Some(rust))), Some(declared)) => {
                        declared.check_can_call(&String::from_utf8_lossy(name), rust)?;
                    }
                    (Some(_), _) => {}
                    (None, _) => match find_in_process(name) {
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
        for (name, address) in from_process {
            self.orc.define(&name, address)?;
            self.definitions.insert(name, Definition::Process);
        }
        for id in reached {
            self.modules.entry(id).and_modify(|module| module.is_linked = true);
        }
        Ok(())
    }

    /// Links the modules that have not started, registers their destructors, and gives their
    /// constructors in the order to run in.
    #[track_caller]
    pub fn take_constructors(&mut self) -> Result<Vec<usize>> {
        let waiting = self.modules.iter().filter(|(_, module)| !module.is_started);
        let waiting: Vec<_> =
            waiting.map(|(&id, module)| (id, module.description.routines.clone())).collect();
        let mut all = Vec::new();
        for (id, routines) in waiting.iter().filter(|(_, routines)| !routines.is_empty()) {
            let table =
                std::ptr::with_exposed_provenance::<usize>(self.address(&id.routine_table())?);
            // SAFETY: the module's table has an address for each routine.
            let addresses = unsafe { std::slice::from_raw_parts(table, routines.len()) };
            all.extend(
                routines.iter().zip(addresses).map(|(routine, &address)| (*routine, *id, address)),
            );
        }
        all.sort_by_key(|(routine, ..)| routine.priority);
        for (id, _) in waiting {
            self.modules.entry(id).and_modify(|module| module.is_started = true);
        }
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
