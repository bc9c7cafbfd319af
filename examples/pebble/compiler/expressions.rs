//! Literals, names, and places in memory.

use llvm_compat::{IntPredicate, Value};

use super::error::{Result, reject};
use super::program::{Generator, Open, Typed};
use super::syntax::{Expr, ExprKind, Position, Ty};

impl<'m> Generator<'_, 'm> {
    /// Evaluates an expression, which may give nothing.
    pub fn evaluate(&mut self, expression: &'m Expr) -> Result<Typed<'m>> {
        let (module, at) = (self.module, expression.at);
        let (value, ty) = match &expression.kind {
            ExprKind::Int(value) => (module.constant(*value), Ty::Int),
            ExprKind::Float(value) => (module.constant(*value), Ty::Float),
            ExprKind::Bool(value) => (module.constant(*value), Ty::Bool),
            ExprKind::Str(text) => (module.add_string(text), Ty::Str),
            ExprKind::Null => (module.ptr().zero()?, Ty::Null),
            ExprKind::Name(name) if self.variable(name).is_none() => {
                match self.globals.functions.get(name.as_str()) {
                    Some((function, ty)) => ((*function).into(), ty.clone()),
                    None => reject!(at, "there is no variable or function `{name}`"),
                }
            }
            ExprKind::Name(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Dereference(_) => {
                let place = self.place(expression)?;
                return self.load(place, at);
            }
            ExprKind::AddressOf(place) => {
                let Typed { value, ty } = self.place(place)?;
                (value, Ty::Pointer(Box::new(ty)))
            }
            ExprKind::Array(elements) => return self.array(elements, at),
            ExprKind::Call(callee, args) => return self.call(callee, args, at),
            ExprKind::Unary(operator, operand) => return self.unary(operator, operand, at),
            ExprKind::Binary(operator, left, right) => {
                return self.binary(operator, left, right, at);
            }
        };
        Ok(Typed { value, ty })
    }

    pub fn value(&mut self, expression: &'m Expr) -> Result<Typed<'m>> {
        match self.evaluate(expression)? {
            Typed { ty: Ty::Nothing, .. } => reject!(expression.at, "this gives no value"),
            typed => Ok(typed),
        }
    }

    /// `null` needs no cast: pointers that differ only in their pointees have equal types.
    pub fn value_of_type(&mut self, expression: &'m Expr, wanted: &Ty) -> Result<Value<'m>> {
        let Typed { value, ty } = self.value(expression)?;
        let is_nullable = matches!(wanted, Ty::Pointer(_) | Ty::Function(..));
        if ty != *wanted && !(ty == Ty::Null && is_nullable) {
            reject!(expression.at, "expected `{wanted}`, found `{ty}`");
        }
        Ok(value)
    }

    pub fn variable(&self, wanted: &str) -> Option<Typed<'m>> {
        self.open.iter().rev().find_map(|open| match open {
            Open::Variable { name, slot } if *name == wanted => Some(slot.clone()),
            _ => None,
        })
    }

    fn array(&mut self, elements: &'m [Expr], at: Position) -> Result<Typed<'m>> {
        let [first, rest @ ..] = elements else { reject!(at, "an array needs an element") };
        let first = self.value(first)?;
        let mut values = vec![first.value];
        for element in rest {
            values.push(self.value_of_type(element, &first.ty)?);
        }
        let ty = Ty::Array(Box::new(first.ty), values.len() as u64);
        Ok(Typed { value: self.b.aggregate(self.globals.types.lower(&ty, at)?, &values)?, ty })
    }

    /// The address of what an expression names, and the type of what is there.
    pub fn place(&mut self, expression: &'m Expr) -> Result<Typed<'m>> {
        let at = expression.at;
        match &expression.kind {
            ExprKind::Name(name) => match self.variable(name) {
                Some(slot) => Ok(slot),
                None => reject!(at, "there is no variable `{name}`"),
            },
            ExprKind::Dereference(pointer) => {
                let pointer = self.value(pointer)?;
                self.dereference(pointer, at)
            }
            ExprKind::Field(record, name) => self.field(record, name, at),
            ExprKind::Index(array, index) => self.element(array, index, at),
            _ => reject!(at, "this is not a place in memory"),
        }
    }

    fn load(&self, Typed { value: address, ty }: Typed<'m>, at: Position) -> Result<Typed<'m>> {
        Ok(Typed { value: self.b.load(self.globals.types.lower(&ty, at)?, address)?, ty })
    }

    fn dereference(&self, Typed { value, ty }: Typed<'m>, at: Position) -> Result<Typed<'m>> {
        let Ty::Pointer(pointee) = ty else { reject!(at, "`{ty}` is not a pointer") };
        self.throw_if(self.b.is_null(value)?, "null pointer")?;
        Ok(Typed { value, ty: *pointee })
    }

    /// The place of what stands before `.` or `[`, which may be a pointer to it or a temporary.
    fn container(&mut self, expression: &'m Expr) -> Result<Typed<'m>> {
        let at = expression.at;
        let place = match expression.kind {
            ExprKind::Call(..) | ExprKind::Array(_) | ExprKind::AddressOf(_) => {
                let Typed { value, ty } = self.value(expression)?;
                let slot = self.b.entry_alloca(value.ty())?;
                self.b.store(value, slot)?;
                Typed { value: slot, ty }
            }
            _ => self.place(expression)?,
        };
        match place.ty {
            Ty::Pointer(_) => self.dereference(self.load(place, at)?, at),
            _ => Ok(place),
        }
    }

    fn field(&mut self, record: &'m Expr, name: &str, at: Position) -> Result<Typed<'m>> {
        let (Typed { value: address, ty }, types) = (self.container(record)?, &self.globals.types);
        let fields = match &ty {
            Ty::Struct(record) => types.fields(record).unwrap_or_default(),
            _ => &[],
        };
        let Some((index, field)) = (0..).zip(fields).find(|(_, field)| field.name == name) else {
            reject!(at, "`{ty}` has no field `{name}`")
        };
        let address = self.b.struct_gep(types.lower(&ty, at)?, address, index)?.named(name);
        Ok(Typed { value: address, ty: field.ty.clone() })
    }

    fn element(&mut self, array: &'m Expr, index: &'m Expr, at: Position) -> Result<Typed<'m>> {
        let Typed { value: address, ty } = self.container(array)?;
        let Ty::Array(element, len) = &ty else { reject!(at, "`{ty}` is not an array") };
        let index = self.value_of_type(index, &Ty::Int)?;
        let is_outside = self.b.icmp(IntPredicate::Uge, index, self.module.constant(*len))?;
        self.throw_if(is_outside, "index out of bounds")?;
        let indices = [self.module.constant(0_i64), index];
        let address = self.b.gep(self.globals.types.lower(&ty, at)?, address, &indices)?;
        Ok(Typed { value: address.in_bounds()?, ty: (**element).clone() })
    }
}
