//! The last pass, which makes what the writers need and cannot make themselves.

use crate::error::{Result, fail};
use crate::translate::dialect::{Capability, Dialect};
use crate::translate::model::{
    DebugKind, MdId, Module, Op, SIZES, Slot, TypeId, has_size_expression, is_sized,
};
use crate::translate::options::{Format, Options};

pub(crate) fn prepare(module: &mut Module, options: &Options) -> Result<()> {
    check_symbol_names(module)?;
    if !options.dialect.has(Capability::DebugRecords) {
        declare_debug_intrinsics(module, options.dialect)?;
    }
    if options.format == Format::Bitcode {
        for id in module.metadata.nodes_of(is_sized) {
            if has_size_expression(&module.metadata, id) {
                complete_size_references(module, id);
            }
        }
    }
    if options.dialect.has(Capability::DebugValueOffset) {
        // The offset that each `llvm.dbg.value` is written with.
        module.int(TypeId::I64, 0);
    }
    Ok(())
}

/// The name of a type may hold a NUL, and may have become part of an intrinsic's.
fn check_symbol_names(module: &Module) -> Result<()> {
    let mut names = module.live_globals().map(|(_, global)| global.name());
    if let Some(name) = names.find(|name| name.contains(&0)) {
        fail!(Unsupported, "the symbol `{}` would have a NUL in its name", name.escape_ascii());
    }
    Ok(())
}

fn declare_debug_intrinsics(module: &mut Module, dialect: Dialect) -> Result<()> {
    let mut kinds: Vec<DebugKind> = Vec::new();
    for body in module.live_globals().filter_map(|(_, global)| global.body()) {
        let is_new = |kinds: &[DebugKind], kind: DebugKind| {
            kinds.iter().all(|seen| std::mem::discriminant(seen) != std::mem::discriminant(&kind))
        };
        // The records are quicker to look through than the instructions, but include removed ones.
        if !body.debug_records.items().iter().any(|record| is_new(&kinds, record.kind)) {
            continue;
        }
        for inst in body.inst_ids() {
            let Op::Debug(record) = body[inst].op else { continue };
            let kind = body.debug_records[record].kind;
            if is_new(&kinds, kind) {
                kinds.push(kind);
            }
        }
    }
    for kind in kinds {
        const MD: TypeId = TypeId::METADATA;
        let params: &[TypeId] = match kind {
            DebugKind::Label => &[MD],
            DebugKind::Assign { .. } => &[MD; 6],
            DebugKind::Value if dialect.has(Capability::DebugValueOffset) => {
                &[MD, TypeId::I64, MD, MD]
            }
            _ => &[MD; 3],
        };
        let ty = module.types.function(TypeId::VOID, params, false);
        let name = kind.intrinsic_name();
        // The reader has removed every true declaration.
        if module.find_global(name.as_bytes()).is_some() {
            fail!(Verify, "the module's own @{name} is not the intrinsic of that name");
        }
        module.declare_function(name.as_bytes(), ty);
    }
    Ok(())
}

/// A record has its size and offset both as numbers or both as references, so a number beside an
/// expression needs a constant to refer to.
fn complete_size_references(module: &mut Module, id: MdId) {
    for (number, expression) in SIZES {
        if module.metadata.field(id, expression) == Slot(0) {
            let constant = module.int(TypeId::I64, module.metadata.field(id, number).0.into());
            let reference = module.metadata.value(constant);
            module.metadata.set_field(id, expression, reference.into());
        }
    }
}
