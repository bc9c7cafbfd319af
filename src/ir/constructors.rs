//! The lists that LLVM keeps in variables of its own: constructors, destructors, and symbols that
//! must stay. A longer list is a new variable, so adding to one takes `&mut Module`.

use super::{Linkage, SymbolId, Value};
use crate::error::{Result, fail};
use crate::{Module, sys};

pub(crate) const CONSTRUCTORS: &str = "llvm.global_ctors";
pub(crate) const DESTRUCTORS: &str = "llvm.global_dtors";
const KEPT: &str = "llvm.used";

/// Constructors, destructors and symbols that must stay.
impl Module {
    /// Has a `void ()` function run before `main`. Lower priorities run first, and 65535 is the
    /// usual one. The [`Jit`](crate::Jit) runs constructors only when asked.
    #[track_caller]
    pub fn add_constructor(&mut self, function: SymbolId, priority: u16) -> Result<()> {
        self.add_to_routines(CONSTRUCTORS, function, priority)
    }

    /// Has a `void ()` function run when the program ends. Lower priorities run last.
    #[track_caller]
    pub fn add_destructor(&mut self, function: SymbolId, priority: u16) -> Result<()> {
        self.add_to_routines(DESTRUCTORS, function, priority)
    }

    /// Keeps a symbol through passes and linking even if nothing uses it.
    #[track_caller]
    pub fn keep_symbol(&mut self, symbol: SymbolId) -> Result<()> {
        let entry = self.symbol(symbol)?.const_coerce(self.ptr())?.raw();
        self.append_to_list(KEPT, entry)?;
        self.find_global(KEPT).map_or(Ok(()), |list| list.set_section("llvm.metadata"))
    }

    #[track_caller]
    fn add_to_routines(&mut self, list: &str, function: SymbolId, priority: u16) -> Result<()> {
        let function = self.function(function)?;
        if function.value_type() != self.fn_type(self.void(), &[])? {
            fail!(
                TypeMismatch,
                "a constructor or destructor is a `void ()`, and `{}` is a `{}`",
                function.name(),
                function.value_type()
            );
        }
        let fields = [self.constant(u32::from(priority)), function.into(), self.ptr().zero()?];
        let entry = self.const_struct(&fields)?.raw();
        self.append_to_list(list, entry)
    }

    /// `entry` is a live constant.
    #[track_caller]
    fn append_to_list(&mut self, name: &str, entry: sys::LLVMValueRef) -> Result<()> {
        let entry = self.value_from(entry);
        let old = self.find_global(name);
        let mut entries = old.and_then(|old| old.initializer()?.elements()).unwrap_or_default();
        entries.push(entry);
        let list = entry.ty().array(entries.len() as u64)?.const_aggregate(&entries)?.raw();
        if let Some(old) = old.map(|old| old.id()) {
            self.remove_symbol(old)?;
        }
        let list: Value<'_> = self.value_from(list);
        let variable = self.add_variable(name, list.ty(), 0);
        variable.set_linkage(Linkage::Appending)?;
        variable.set_initializer(list)
    }
}
