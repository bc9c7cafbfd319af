//! Names that are still free.

use std::collections::HashMap;

use crate::Module;

/// The suffix that was last found free for each name, so that the next search starts there.
#[derive(Default)]
pub(crate) struct Suffixes {
    of_symbols: HashMap<String, u64>,
    of_structs: HashMap<String, u64>,
}

/// Fresh names. A name is free until something takes it, so use one before asking for the next.
///
/// ```
/// let module = llvm_compat::Module::new("names");
/// for expected in ["counter", "counter.1", "counter.2"] {
///     let counter = module.add_global(&module.fresh_name("counter"), module.i32())?;
///     assert_eq!(counter.name(), expected);
/// }
/// module.add_struct("closure")?;
/// assert_eq!(module.fresh_struct_name("closure"), "closure.1");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// A name that no symbol has: `wanted`, or that with `.1`, `.2` and so on. An empty one stands
    /// for `anon`.
    pub fn fresh_name(&self, wanted: &str) -> String {
        let suffixes = &mut self.state().suffixes.borrow_mut().of_symbols;
        first_free(wanted, suffixes, |name| self.find_symbol(name).is_none())
    }

    /// As [`fresh_name`](Self::fresh_name), for [`add_struct`](Self::add_struct).
    pub fn fresh_struct_name(&self, wanted: &str) -> String {
        let suffixes = &mut self.state().suffixes.borrow_mut().of_structs;
        first_free(wanted, suffixes, |name| self.find_struct(name).is_none())
    }
}

fn first_free(
    wanted: &str,
    suffixes: &mut HashMap<String, u64>,
    is_free: impl Fn(&str) -> bool,
) -> String {
    let wanted = if wanted.is_empty() { "anon" } else { wanted };
    if is_free(wanted) {
        return wanted.into();
    }
    let suffix = suffixes.entry(wanted.into()).or_insert(1);
    loop {
        let name = format!("{wanted}.{suffix}");
        if is_free(&name) {
            return name;
        }
        *suffix += 1;
    }
}
