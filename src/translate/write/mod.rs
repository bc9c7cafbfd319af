//! Writes the model as bitcode or text. The writers make no decisions: what a dialect lacks is
//! gone by now, and they only choose its spelling.

mod bitcode;
mod text;

use super::dialect::{Capability, Record};
use super::model::{DebugKind, Module, Op, TypeId};
use super::{Dialect, Format, Options};
use crate::error::{Result, fail};

pub(crate) fn write(module: &mut Module, options: &Options) -> Result<Vec<u8>> {
    check_symbol_names(module)?;
    if !options.dialect.has(Capability::DebugRecords) {
        declare_debug_intrinsics(module, options.dialect)?;
    }
    match options.format {
        Format::Bitcode => bitcode::write(module, options.dialect),
        Format::Text => text::write(module, options.dialect),
    }
}

/// The name of a type may hold a NUL, and may have become part of an intrinsic's.
fn check_symbol_names(module: &Module) -> Result<()> {
    let mut names = module.live_globals().map(|(_, global)| global.name());
    if let Some(name) = names.find(|name| name.contains(&0)) {
        fail!(Unsupported, "the symbol `{}` would have a NUL in its name", name.escape_ascii());
    }
    Ok(())
}

/// The function that stands for a debug record where there are none.
fn debug_intrinsic_name(kind: DebugKind) -> String {
    format!("llvm.dbg.{}", kind.name())
}

fn declare_debug_intrinsics(module: &mut Module, dialect: Dialect) -> Result<()> {
    let mut kinds: Vec<DebugKind> = Vec::new();
    for body in module.live_globals().filter_map(|(_, global)| global.body()) {
        for inst in body.inst_ids().take_while(|_| !body.debug_records.is_empty()) {
            let Op::Debug(record) = body[inst].op else { continue };
            let kind = body.debug_records[record].kind;
            if !kinds
                .iter()
                .any(|seen| std::mem::discriminant(seen) == std::mem::discriminant(&kind))
            {
                kinds.push(kind);
            }
        }
    }
    for kind in kinds {
        const MD: TypeId = TypeId::METADATA;
        let params: &[TypeId] = match kind {
            DebugKind::Label => &[MD],
            DebugKind::Assign { .. } => &[MD; 6],
            DebugKind::Value if dialect.has(Record::DebugValueOffset) => &[MD, TypeId::I64, MD, MD],
            _ => &[MD; 3],
        };
        let ty = module.types.function(TypeId::VOID, params, false);
        let name = debug_intrinsic_name(kind);
        // The reader has removed every true declaration.
        if module.find_global(name.as_bytes()).is_some() {
            fail!(Verify, "the module's own @{name} is not the intrinsic of that name");
        }
        module.declare_function(name.as_bytes(), ty);
    }
    Ok(())
}
