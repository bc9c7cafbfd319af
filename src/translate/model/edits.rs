//! Visits and edits that reach across all the bodies of a module.

use super::{Arena, Body, Global, GlobalId, Module, Value, ValueKind, ValueSet};
use crate::error::Result;
use crate::translate::threads::Job;

impl Module {
    /// Lends out the body of a function, if it has one, beside the rest of the module.
    pub fn with_body<T>(
        &mut self,
        function: GlobalId,
        edit: impl FnOnce(&mut Self, &mut Body) -> T,
    ) -> Option<T> {
        let mut body = std::mem::take(self.globals[function].body_mut()?);
        let result = edit(self, &mut body);
        if let Some(place) = self.globals[function].body_mut() {
            *place = body;
        }
        Some(result)
    }

    /// Lends out each body in turn, those that `edit` adds included.
    pub fn for_each_body(
        &mut self,
        mut edit: impl FnMut(&mut Self, GlobalId, &mut Body) -> Result<()>,
    ) -> Result<()> {
        let mut index = 0;
        while index < self.globals.len() {
            let id = GlobalId::new(index);
            if !self.globals[id].removed {
                self.with_body(id, |module, body| edit(module, id, body)).transpose()?;
            }
            index += 1;
        }
        Ok(())
    }

    /// Whether each global has such a body. The module's threads share the search.
    pub fn find_bodies(&self, is_such: &(dyn Fn(&Body) -> bool + Sync)) -> Arena<GlobalId, bool> {
        let mut found = Arena::filled(self.globals.len(), false);
        let (each, mut jobs) = (self.threads.batch(found.len()), Vec::<Job>::new());
        for (found, globals) in
            found.items_mut().chunks_mut(each).zip(self.globals.items().chunks(each))
        {
            jobs.push(Box::new(move || {
                for (found, global) in found.iter_mut().zip(globals) {
                    *found = global.body().is_some_and(is_such);
                }
            }));
        }
        self.threads.run(jobs);
        found
    }

    /// Calls `edit` for each global, removed ones too. The module's threads share the work.
    pub fn edit_globals(&mut self, edit: &(dyn Fn(&mut Global) + Sync)) {
        let (each, mut jobs) = (self.threads.batch(self.globals.len()), Vec::<Job>::new());
        for globals in self.globals.items_mut().chunks_mut(each) {
            jobs.push(Box::new(move || globals.iter_mut().for_each(edit)));
        }
        self.threads.run(jobs);
    }

    /// Each of the module's threads frees a run of them, such as it has read.
    pub fn free_bodies(&mut self) {
        let (each, mut jobs) = (1 + self.globals.len() / self.threads.count(), Vec::<Job>::new());
        for globals in self.globals.items_mut().chunks_mut(each) {
            let functions = globals.iter_mut().filter_map(Global::as_function_mut);
            jobs.push(Box::new(|| functions.for_each(|function| function.body = None)));
        }
        self.threads.run(jobs);
    }

    /// Changes each constant and global that an instruction, a global or metadata refers to
    /// directly. Operands of constants are the caller's business.
    pub fn map_constant_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        for global in self.globals.items_mut() {
            global.operands_mut().for_each(|operand| *operand = map(*operand));
            if let Some(body) = global.body_mut() {
                body.map_operands(|value| if value.is_constant() { map(value) } else { value });
            }
        }
        self.metadata.map_values(map);
    }

    /// Replaces constants and globals everywhere, within other constants too. `replace` sees each
    /// global, then each constant with its operands already replaced, and returns the value itself
    /// to keep it. No body may be lent out.
    pub fn replace_constants(
        &mut self,
        mut replace: impl FnMut(&mut Self, Value) -> Result<Value>,
    ) -> Result<()> {
        let constant_ids = self.constants.ids();
        let globals =
            self.globals.ids().map(|id| replace(self, id.into())).collect::<Result<Vec<_>>>()?;
        let mut constants = Vec::with_capacity(self.constants.len());
        let new = |constants: &[Value], value: Value| match value.kind() {
            ValueKind::Const(id) => constants.get(id.index()).copied().unwrap_or(value),
            ValueKind::Global(id) => globals.get(id.index()).copied().unwrap_or(value),
            _ => value,
        };
        let mut changed =
            globals.iter().zip(self.globals.ids()).any(|(&new, old)| new != old.into());
        let mut operands = Vec::new();
        for id in constant_ids {
            operands.clear();
            operands.extend(self.constants.operands(id).iter().map(|&old| new(&constants, old)));
            let mut value = id.into();
            if operands != self.constants.operands(id) {
                value = self.constants.intern(
                    self.constants[id].ty,
                    self.constants[id].kind,
                    &operands,
                );
            }
            value = replace(self, value)?;
            changed |= value != id.into();
            constants.push(value);
        }
        if changed {
            self.replace_uses(&globals, &constants);
        }
        self.check_work()
    }

    /// Takes the new value of each global and constant. Few differ, so the test for those is all
    /// that most operands cost.
    fn replace_uses(&mut self, globals: &[Value], constants: &[Value]) {
        let mut replaced = ValueSet::default();
        let pairs = self.globals.ids().map(Value::from).zip(globals);
        for (old, &new) in pairs.chain(self.constants.ids().map(Value::from).zip(constants)) {
            if new != old {
                replaced.insert(old);
            }
        }
        let replace = |value: &mut Value| {
            if replaced.contains(*value) {
                let (_, index) = value.sort_and_index();
                *value =
                    if value.as_global().is_some() { globals[index] } else { constants[index] };
            }
        };
        self.edit_globals(&|global| {
            global.operands_mut().for_each(replace);
            if let Some(body) = global.body_mut() {
                body.operand_pool.iter_mut().for_each(replace);
            }
        });
        self.metadata.map_values(|mut value| {
            replace(&mut value);
            value
        });
    }
}
