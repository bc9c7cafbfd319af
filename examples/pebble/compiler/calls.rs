//! Calls of functions, of function pointers, of a struct's name, and of what is built in.

use llvm_compat::Value;

use super::error::{Result, reject};
use super::program::{Generator, Typed};
use super::runtime::STANDARD_OUTPUT;
use super::syntax::{Expr, ExprKind, Position, Ty};

impl<'m> Generator<'_, 'm> {
    pub fn call(&mut self, callee: &'m Expr, args: &'m [Expr], at: Position) -> Result<Typed<'m>> {
        if let ExprKind::Name(name) = &callee.kind
            && self.variable(name).is_none()
            && !self.globals.functions.contains_key(name.as_str())
        {
            return self.construct_or_call_built_in(name, args, callee.at);
        }
        let Typed { value: callee, ty } = self.value(callee)?;
        let Ty::Function(params, result) = ty else { reject!(at, "`{ty}` is not a function") };
        let args = self.arguments(args, &params, at)?;
        self.locate(at)?;
        if callee.as_function().is_none() {
            self.throw_if(self.b.is_null(callee)?, "null function")?;
        }
        let signature = self.globals.types.signature(&params, &result, at)?;
        Ok(Typed { value: self.call_or_invoke(signature, callee, &args)?, ty: *result })
    }

    fn arguments(
        &mut self,
        args: &'m [Expr],
        params: &[Ty],
        at: Position,
    ) -> Result<Vec<Value<'m>>> {
        if args.len() != params.len() {
            reject!(at, "expected {} arguments, found {}", params.len(), args.len());
        }
        args.iter().zip(params).map(|(arg, param)| self.value_of_type(arg, param)).collect()
    }

    fn construct_or_call_built_in(
        &mut self,
        name: &str,
        args: &'m [Expr],
        at: Position,
    ) -> Result<Typed<'m>> {
        let (types, runtime) = (&self.globals.types, &self.globals.runtime);
        if let Some(fields) = types.fields(name) {
            let params: Vec<_> = fields.iter().map(|field| field.ty.clone()).collect();
            let (values, ty) = (self.arguments(args, &params, at)?, Ty::Struct(name.into()));
            return Ok(Typed { value: self.b.aggregate(types.lower(&ty, at)?, &values)?, ty });
        }
        match (name, args) {
            ("format", _) => Ok(Typed { value: self.format(args, "")?, ty: Ty::Str }),
            ("print", _) => {
                let line = self.format(args, "\n")?;
                Ok(Typed { value: runtime.print(&self.b, STANDARD_OUTPUT, line)?, ty: Ty::Nothing })
            }
            ("len" | "new" | "free" | "int" | "float", [arg]) => {
                let arg = self.value(arg)?;
                self.unary_built_in(name, arg, at)
            }
            ("len" | "new" | "free" | "int" | "float", _) => {
                reject!(at, "`{name}` takes one argument")
            }
            _ => reject!(at, "there is no function `{name}`"),
        }
    }

    fn unary_built_in(&self, name: &str, arg: Typed<'m>, at: Position) -> Result<Typed<'m>> {
        let (module, b, runtime) = (self.module, &self.b, &self.globals.runtime);
        let Typed { value, ty } = arg;
        let (value, ty) = match (name, ty) {
            ("len", Ty::Array(_, len)) => (module.constant(len), Ty::Int),
            ("len", Ty::Str) => {
                (b.zext_or_trunc(b.call(runtime.strlen, &[value])?, module.i64())?, Ty::Int)
            }
            ("new", ty) => {
                let size = module.isize()?.const_int(value.ty().size()?)?;
                let room = b.call(runtime.malloc, &[size])?;
                self.throw_if(b.is_null(room)?, "out of memory")?;
                let room = b.cast_pointer(room, value.ty().pointer())?;
                b.store(value, room)?;
                (room, Ty::Pointer(Box::new(ty)))
            }
            ("free", Ty::Pointer(_)) => (b.call(runtime.free, &[value])?, Ty::Nothing),
            ("int", Ty::Float) => {
                (b.intrinsic("llvm.fptosi.sat", module.i64(), &[value])?, Ty::Int)
            }
            ("float", Ty::Int) => (b.si_to_fp(value, module.f64())?, Ty::Float),
            (_, ty) => reject!(at, "`{name}` does not apply to `{ty}`"),
        };
        Ok(Typed { value, ty })
    }

    /// The arguments as text, one after the other.
    fn format(&mut self, args: &'m [Expr], end: &str) -> Result<Value<'m>> {
        let (mut pattern, mut values) = (String::new(), Vec::new());
        for arg in args {
            let Typed { value, ty } = self.value(arg)?;
            let (conversion, value) = match ty {
                Ty::Int => ("%lld", value),
                Ty::Float => ("%g", value),
                Ty::Str => ("%s", value),
                Ty::Bool => {
                    let [yes, no] = ["true", "false"].map(|word| self.module.add_string(word));
                    ("%s", self.b.select(value, yes, no)?)
                }
                _ => reject!(arg.at, "`{ty}` cannot be printed"),
            };
            pattern += conversion;
            values.push(value);
        }
        Ok(self.globals.runtime.format(&self.b, &(pattern + end), &values)?)
    }
}
