//! Linking a module together with all that it needs.

use std::collections::{BTreeMap, BTreeSet};

use super::{Added, Binding, Code, Definition, Name, Symbols};
use crate::backend::jit::loader::Placed;
use crate::backend::jit::memory::Allocation;
use crate::backend::jit::tools::DebuggerEntry;
use crate::backend::jit::unwinding::Frames;
use crate::backend::jit::{JitModule, exit, runtime};
use crate::error::{Error, Result, fail};

/// A module that is linked, with the address of each of its parts.
struct Link {
    id: JitModule,
    addresses: Vec<usize>,
    frames: Option<Frames>,
    shown: Option<DebuggerEntry>,
}

impl Symbols {
    /// Links a module and all that it needs. It changes nothing if it fails, so that what is missing
    /// can still be added.
    #[track_caller]
    pub(super) fn link_from(&mut self, first: JitModule) -> Result<()> {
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
        for (Link { id, addresses, frames, shown }, allocation) in
            links.into_iter().zip(allocations)
        {
            for name in self.modules[&id].needs().cloned().collect::<Vec<_>>() {
                self.change_users(&name, |users| users.insert(id));
            }
            // SAFETY: the tables are linked, and `remove` hands their memory over.
            let registration = frames.map(|frames| unsafe { self.unwinding.register(frames) });
            exit::add_code(id, allocation.code());
            let code = Code::Linked { addresses, allocation, registration, _shown: shown };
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
        for ((id, object), allocation) in placed.iter().zip(&*allocations) {
            let parts = self.modules[id].parts.iter().zip(&object.addresses);
            let addresses = parts.map(|((part, binding), &own)| match binding {
                Binding::Shared | Binding::Private => own,
                Binding::Elsewhere => address_of(&part.name),
                Binding::Null => 0,
                Binding::Handle => allocation.code().start,
            });
            all.push(addresses.collect::<Vec<_>>());
        }
        let mut links = Vec::new();
        for (((id, object), addresses), allocation) in placed.into_iter().zip(all).zip(allocations)
        {
            // SAFETY: there is an address for each part, and the memory is sealed only now.
            let (object, frames) =
                unsafe { object.link(&addresses) }.map_err(|error| blame(id, error))?;
            if !self.memory.seal(allocation) {
                fail!(Backend, "the system does not let the JIT make its code executable");
            }
            let shown = self.tools.tell_of(&object);
            allocation.retires_code = shown.is_some();
            links.push(Link { id: *id, addresses, frames, shown });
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
                        None => missing.push(name.as_slice()),
                    },
                }
            }
            if !missing.is_empty() {
                return Err(module.lacks(&missing));
            }
        }
        Ok((reached, from_process))
    }
}
