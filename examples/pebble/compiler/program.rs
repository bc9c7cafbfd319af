//! The functions of a program, and the state of generating one.

use std::collections::HashMap;

use llvm_compat::debug::{Scope, Unit};
use llvm_compat::{Attribute, Builder, Function, Linkage, Module, Value};

use super::error::{Result, reject};
use super::runtime::Runtime;
use super::syntax::{self, Position, Ty};
use super::types::Types;
use super::unwinding::Handler;

/// What all functions share.
pub struct Globals<'m> {
    pub types: Types<'m>,
    pub runtime: Runtime<'m>,
    pub functions: HashMap<&'m str, (Function<'m>, Ty)>,
}

/// A value, or the address of one, with its type in the language.
#[derive(Clone)]
pub struct Typed<'m> {
    pub value: Value<'m>,
    pub ty: Ty,
}

/// Generates one function. Its methods are spread over the files beside this one.
pub struct Generator<'g, 'm> {
    pub module: &'m Module,
    pub globals: &'g Globals<'m>,
    pub function: Function<'m>,
    pub result: &'m Ty,
    pub b: Builder<'m>,
    pub scope: Scope<'m>,
    /// What is in force at this point of the source, innermost last.
    pub open: Vec<Open<'m>>,
}

pub enum Open<'m> {
    Variable { name: &'m str, slot: Typed<'m> },
    Defer { body: &'m syntax::Block, handler: Handler<'m> },
    Try { handler: Handler<'m> },
}

pub fn generate<'m>(
    module: &'m Module,
    unit: Unit<'m>,
    program: &'m syntax::Program,
) -> Result<()> {
    let types = Types::new(module, unit, &program.structs)?;
    let mut globals = Globals { types, runtime: Runtime::new(module)?, functions: HashMap::new() };
    for syntax @ syntax::Function { at, name, .. } in &program.functions {
        if globals.functions.contains_key(name.as_str()) {
            reject!(*at, "there are two functions named `{name}`");
        }
        let ty = globals.types.signature(&syntax.param_types(), &syntax.result, *at)?;
        // The dot keeps the program's names apart from those of C.
        let function = module.add_function(&format!("pebble.{name}"), ty)?;
        function.set_linkage(Linkage::Internal)?;
        function.attributes().add(Attribute::UnwindTable)?;
        globals.functions.insert(name, (function, syntax.ty()));
    }
    for syntax in &program.functions {
        define(&globals, unit, syntax)?;
    }
    match globals.functions.get("main") {
        Some((main, ty)) if *ty == Ty::Function(Vec::new(), Box::new(Ty::Nothing)) => {
            Ok(globals.runtime.define_entry(*main)?)
        }
        _ => reject!(Position { line: 1, column: 1 }, "the program needs a `fn main()`"),
    }
}

fn define<'m>(globals: &Globals<'m>, unit: Unit<'m>, syntax: &'m syntax::Function) -> Result<()> {
    let syntax::Function { at, name, params, result, body } = syntax;
    let (function, _) = globals.functions[name.as_str()];
    let described = globals.types.describe_signature(&syntax.param_types(), result)?;
    let source_name = unit.file().name_at(name, at.line);
    let scope = unit.describe_function(function, source_name, described.0, &described.1)?;

    // The prologue has no location, so a breakpoint on the function stops after it.
    let b = Builder::at_end(function.add_block("entry"));
    let mut open = Vec::new();
    for (index, (param, ty)) in params.iter().zip(described.1).enumerate() {
        let value = function.param(index)?.named(&param.name);
        let slot = b.entry_alloca(value.ty())?;
        b.store(value, slot)?;
        b.declare_variable(scope.param(index, &param.name, param.at.line, ty)?, slot)?;
        let slot = Typed { value: slot, ty: param.ty.clone() };
        open.push(Open::Variable { name: &param.name, slot });
    }

    let module = function.module();
    let mut generator = Generator { module, globals, function, result, b, scope, open };
    generator.statements(body)?;
    match result {
        Ty::Nothing => generator.b.ret_void()?,
        _ if body.always_leaves() => generator.b.unreachable()?,
        _ => reject!(body.end, "`{name}` can end without a result"),
    };
    Ok(())
}

impl Generator<'_, '_> {
    /// Attributes what is built from now on to a place in the source.
    pub fn locate(&self, at: Position) -> Result<()> {
        Ok(self.b.set_location(self.scope.location(at.line, at.column))?)
    }
}
