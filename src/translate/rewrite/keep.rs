//! Symbols that nothing in the module refers to.

use crate::translate::model::{Global, GlobalKind, Linkage, Module, TypeId, Value, Variable};

/// Forbids an optimiser to remove the symbols.
pub(crate) fn keep(module: &mut Module, mut symbols: Vec<Value>) {
    const LIST: &[u8] = b"llvm.compiler.used";
    if let Some(old) = module.find_global(LIST) {
        let list = module.globals[old].as_variable().and_then(|list| list.initializer?.as_const());
        symbols.extend(list.into_iter().flat_map(|list| module.constants.operands(list)));
        module.remove_global(old);
    }
    let ty = module.types.array(TypeId::PTR, symbols.len() as u64);
    let initializer = Some(module.aggregate(ty, &symbols));
    let kind = GlobalKind::Variable(Variable { initializer, ..Variable::default() });
    let mut list = Global::new(LIST, TypeId::PTR, ty, kind);
    list.linkage = Linkage::Appending;
    list.section = Some(b"llvm.metadata"[..].into());
    module.add_global(list);
}
