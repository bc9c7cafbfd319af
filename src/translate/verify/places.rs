//! Names instructions and blocks in messages, as `llvm-dis` would show them.

use crate::error::Error;
use crate::translate::model::{Body, InstId, NameId, TypeId, Value};

/// `%name`, or the number that text gives a value with none.
#[cold]
pub(super) fn local_name(body: &Body, wanted: Value) -> String {
    let mut locals: Vec<(Value, Option<NameId>)> = Vec::new();
    for (index, arg) in body.args.iter().enumerate() {
        locals.push((Value::arg(index), arg.name));
    }
    for &block in &body.layout {
        locals.push((block.into(), body.blocks[block].name));
        let values = body.insts_of(block).iter().filter(|&&inst| body[inst].ty != TypeId::VOID);
        locals.extend(values.map(|&inst| (inst.into(), body.name_of(inst))));
    }
    let mut number = 0;
    for (value, name) in locals {
        match (value == wanted, name) {
            (true, Some(name)) => return format!("%{}", body.names[name].escape_ascii()),
            (true, None) => return format!("%{number}"),
            (false, name) => number += usize::from(name.is_none()),
        }
    }
    "a removed value".to_owned()
}

/// Says at which instruction an error arose.
#[cold]
pub(super) fn at_instruction(error: Error, body: &Body, inst: InstId) -> Error {
    let op = body[inst].op.name();
    let error = error.at_instruction(inst.index()).of_construct(op);
    if body[inst].ty != TypeId::VOID {
        return error.context(format_args!("at `{} = {op}`", local_name(body, inst.into())));
    }
    for &block in &body.layout {
        if let Some(position) = body.insts_of(block).iter().position(|&other| other == inst) {
            let block = local_name(body, block.into());
            return error
                .context(format_args!("at `{op}`, instruction {} of {block}", position + 1));
        }
    }
    error
}
