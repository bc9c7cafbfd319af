//! The lists of constructors and destructors, whose third field later releases insist on.

use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{GlobalId, Module, Type, TypeId};

pub(crate) fn lower(module: &mut Module, target: &Target) {
    if !target.has(Capability::TwoFieldStructors) {
        let lists = ["llvm.global_ctors", "llvm.global_dtors"]
            .map(|name| module.find_global(name.as_bytes()));
        for list in lists.into_iter().flatten() {
            add_third_field(module, list);
        }
    }
}

/// `None` if the list has another form.
fn add_third_field(module: &mut Module, list: GlobalId) -> Option<()> {
    let Type::Array { element, len } = module.types[module.globals[list].value_type] else {
        return None;
    };
    let [priority, function] = *module.types.as_struct(element)?.fields else { return None };
    let entry_type = module.types.literal_struct(&[priority, function, TypeId::PTR], false);
    let list_type = module.types.array(entry_type, len);
    let initializer = module.globals[list].as_variable()?.initializer?;

    let no_data = module.null(TypeId::PTR);
    let mut entries = module.constants.operands(initializer.as_const()?).to_vec();
    for entry in &mut entries {
        let fields = [module.const_member(*entry, 0)?, module.const_member(*entry, 1)?, no_data];
        *entry = module.aggregate(entry_type, &fields);
    }
    let initializer = module.aggregate(list_type, &entries);
    module.globals[list].value_type = list_type;
    module.globals[list].as_variable_mut()?.initializer = Some(initializer);
    Some(())
}
