//! The lists of constructors and destructors, whose third field later releases insist on, and whose
//! priorities older ones ignore on Windows.

use crate::translate::catalog::releases;
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{
    Global, GlobalId, GlobalKind, Linkage, Module, Type, TypeId, Variable,
};
use crate::translate::rewrite::keep;

const DEFAULT_PRIORITY: u64 = 65535;

pub(crate) fn lower(module: &mut Module, target: &Target) {
    let heeds_priorities = if target.triple.mentions("msvc") { releases!(8) } else { releases!(6) };
    for (name, constructs) in [("llvm.global_ctors", true), ("llvm.global_dtors", false)] {
        let Some(list) = module.find_global(name.as_bytes()) else { continue };
        if !target.has(Capability::TwoFieldStructors) {
            add_third_field(module, list);
        }
        if target.triple.is_windows() && target.loses(heeds_priorities) {
            move_to_sections(module, target, list, constructs);
        }
    }
}

/// Gives each entry with a priority a variable in the section by whose name the linker orders it.
fn move_to_sections(
    module: &mut Module,
    target: &Target,
    list: GlobalId,
    constructs: bool,
) -> Option<()> {
    let entries = module.globals[list].as_variable()?.initializer?.as_const()?;
    let (mut left, mut moved) = (Vec::new(), Vec::new());
    for entry in module.constants.operands(entries).to_vec() {
        let [priority, function, data] = [0, 1, 2].map(|field| module.const_member(entry, field));
        let priority = module.constants.as_u64(priority?)?;
        if priority >= DEFAULT_PRIORITY {
            left.push(entry);
            continue;
        }
        let ty = module.type_of_constant(function?);
        let variable = Variable {
            initializer: function,
            constant: target.triple.mentions("msvc"),
            ..Variable::default()
        };
        let mut global = Global::new(b"structor", TypeId::PTR, ty, GlobalKind::Variable(variable));
        global.linkage = Linkage::Internal;
        global.align = Some(target.layout.align(&module.types, ty));
        global.section = Some(section(target, constructs, priority).as_bytes().into());
        global.comdat = data.and_then(|data| module.globals[data.as_global()?].comdat);
        moved.push(module.add_global(global).into());
    }
    if !moved.is_empty() {
        let entry_type = module.types.member(module.globals[list].value_type, 0)?;
        let ty = module.types.array(entry_type, left.len() as u64);
        module.globals[list].value_type = ty;
        module.globals[list].as_variable_mut()?.initializer = Some(module.aggregate(ty, &left));
        keep(module, moved);
    }
    Some(())
}

fn section(target: &Target, constructs: bool, priority: u64) -> String {
    if !target.triple.mentions("msvc") {
        let list = if constructs { "ctors" } else { "dtors" };
        return format!(".{list}.{:05}", DEFAULT_PRIORITY - priority);
    }
    // The C runtime has its own at 200 and 400, and ordinary ones come under `U`.
    let group = match priority {
        ..200 => format!("A{priority:05}"),
        200 => "C".to_owned(),
        201..400 => format!("C{priority:05}"),
        400 => "L".to_owned(),
        _ => format!("T{priority:05}"),
    };
    format!(".CRT$X{}{group}", if constructs { 'C' } else { 'T' })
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
