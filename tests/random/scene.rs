//! The module that a program builds, with random types and values for its calls.

use std::cell::{Cell, RefCell};

use llvm_compat::debug::{Scope, Unit};
use llvm_compat::{
    Builder, Function, Global, Instruction, Module, Result, Symbol, Type, TypeKind, Value,
};

use crate::dice::Dice;
use crate::limits;
use crate::targets::Family;

pub struct Scene<'m> {
    pub m: &'m Module,
    /// At the end of the last block of `f`, which every value in the pool dominates.
    pub b: Builder<'m>,
    pub f: Function<'m>,
    pub dice: Dice,
    pub family: &'static Family,
    /// The JIT would not find a function that is only declared.
    defines_all: bool,
    pub unit: Cell<Option<Unit<'m>>>,
    pub scope: Cell<Option<Scope<'m>>>,
    pool: RefCell<Vec<Value<'m>>>,
    names: Cell<u32>,
}

impl<'m> Scene<'m> {
    /// Starts `f`, whose first parameter points to the memory that it reads and writes.
    pub fn new(
        m: &'m Module,
        family: &'static Family,
        defines_all: bool,
        signature: Option<Dice>,
    ) -> Result<Self> {
        let ty = match &signature {
            Some(dice) => Types { m, dice, family }.function(&[m.ptr()])?,
            None => m.fn_type(m.void(), &[m.ptr()])?,
        };
        let f = m.add_function("f", ty)?;
        let (b, pool) = (Builder::at_end(f.add_block("entry")), RefCell::new(f.params().collect()));
        let (unit, scope, names) = Default::default();
        Ok(Self { m, b, f, dice: Dice::new(0, 0), family, defines_all, unit, scope, pool, names })
    }

    pub fn finish(self) -> Result<()> {
        match self.f.result_type() {
            ty if ty == self.m.void() => self.b.ret_void().map(drop),
            ty => self.b.ret(self.value(ty)?).map(drop),
        }
    }

    pub fn types(&self) -> Types<'_, 'm> {
        Types { m: self.m, dice: &self.dice, family: self.family }
    }

    pub fn fresh_name(&self) -> String {
        self.names.set(self.names.get() + 1);
        format!("s{}", self.names.get())
    }

    pub fn memory(&self) -> Value<'m> {
        self.f.param(0).unwrap()
    }

    /// Offers a result to later calls, and stores it so that it reaches the code generator.
    pub fn keep(&self, value: Value<'m>) -> Result<()> {
        if value.ty().is_sized() {
            self.pool.borrow_mut().push(value);
            self.b.store(value, self.memory())?.volatile()?;
        }
        Ok(())
    }

    /// Runs calls in a block that does not dominate what follows.
    pub fn aside(&self, calls: impl FnOnce() -> Result<()>) {
        let known = self.pool.borrow().len();
        _ = calls();
        self.pool.borrow_mut().truncate(known);
    }

    pub fn value(&self, ty: Type<'m>) -> Result<Value<'m>> {
        let known: Vec<_> = self.pool.borrow().iter().copied().filter(|it| it.ty() == ty).collect();
        match self.dice.below(10) {
            0..2 => self.constant(ty),
            2..8 if !known.is_empty() => Ok(self.dice.pick(&known)),
            _ => self.b.load(ty, self.memory())?.volatile(),
        }
    }

    pub fn values(&self, types: &[Type<'m>]) -> Result<Vec<Value<'m>>> {
        types.iter().map(|&ty| self.value(ty)).collect()
    }

    pub fn any_value(&self) -> Result<Value<'m>> {
        self.value(self.types().any()?)
    }

    pub fn pointer(&self) -> Result<Value<'m>> {
        match self.dice.below(10) {
            0..5 => Ok(self.memory()),
            5..7 => Ok(*self.symbol()),
            7 => self.b.entry_alloca(self.types().any()?),
            _ => self.value(self.types().pointer()?),
        }
    }

    pub fn constant(&self, ty: Type<'m>) -> Result<Value<'m>> {
        let dice = &self.dice;
        match (ty.kind(), dice.below(16)) {
            (_, 0) => ty.undef(),
            (_, 1) => ty.poison(),
            (_, 2..4) => ty.zero(),
            (TypeKind::Int, 4) | (TypeKind::Pointer, _) => {
                let offset = self.m.constant(dice.pick(&[0, 0, 1, -8, 1 << 20]));
                let address = self.m.const_gep(self.m.i8(), *self.symbol(), &[offset])?;
                address.const_coerce(ty).or_else(|_| ty.zero())
            }
            (TypeKind::Int, _) => self.integer(ty),
            (TypeKind::Float, _) => {
                ty.const_float(dice.pick(&[1.0, -0.0, 0.5, 2.0, 1e30, f64::INFINITY, f64::NAN]))
            }
            _ if ty.is_scalable() => ty.zero(),
            _ => {
                let members = members_of(ty).into_iter().map(|member| self.constant(member));
                ty.const_aggregate(&members.collect::<Result<Vec<_>>>()?)
            }
        }
    }

    pub fn integer(&self, ty: Type<'m>) -> Result<Value<'m>> {
        ty.const_int(self.dice.number()).or_else(|_| ty.const_int(1))
    }

    pub fn symbol(&self) -> Symbol<'m> {
        let is_own = |symbol: &Symbol<'m>| !symbol.name().starts_with("llvm.");
        self.dice.pick(&self.m.symbols().filter(is_own).collect::<Vec<_>>())
    }

    /// A new variable, which `f` uses.
    pub fn new_global(&self) -> Result<Global<'m>> {
        let ty = self.types().any()?;
        let global = self.m.add_global_in(&self.fresh_name(), ty, self.types().address_space())?;
        if self.dice.percent(80) {
            global.set_initializer(self.constant(ty)?)?;
        }
        self.keep(global.into())?;
        Ok(global)
    }

    /// A new function that is only declared, or that returns one of its arguments or a zero.
    pub fn new_function(&self) -> Result<Function<'m>> {
        let function = self.m.add_function(&self.fresh_name(), self.types().function(&[])?)?;
        if self.dice.flip() || self.defines_all {
            let (b, result) = (Builder::at_end(function.add_block("")), function.result_type());
            match function.params().find(|param| param.ty() == result) {
                Some(param) => b.ret(param)?,
                None if result == self.m.void() => b.ret_void()?,
                None => b.ret(result.zero()?)?,
            };
        }
        Ok(function)
    }

    /// A call of a new function.
    pub fn new_call(&self) -> Result<Value<'m>> {
        let callee = self.new_function()?;
        let call = self.b.call(callee, &self.arguments(callee.value_type())?)?;
        self.keep(call)?;
        Ok(call)
    }

    pub fn arguments(&self, signature: Type<'m>) -> Result<Vec<Value<'m>>> {
        let mut arguments = self.values(signature.params().unwrap_or_default())?;
        if signature.is_variadic() {
            arguments.push(self.any_value()?);
        }
        Ok(arguments)
    }

    /// `f`, or a new function that it calls.
    pub fn function(&self) -> Result<Function<'m>> {
        if self.dice.percent(60) {
            return Ok(self.f);
        }
        self.new_call()?.as_call().unwrap().callee()?.try_into()
    }

    pub fn instruction(&self) -> Result<Instruction<'m>> {
        let all: Vec<_> = self.f.blocks().flat_map(|block| block.instructions()).collect();
        match self.dice.pick_if_any(&all) {
            Some(instruction) => Ok(instruction),
            None => self.b.load(self.m.i32(), self.memory())?.try_into(),
        }
    }
}

pub fn members_of(ty: Type<'_>) -> Vec<Type<'_>> {
    match (ty.fields(), ty.element()) {
        (Some(fields), _) => fields.to_vec(),
        (_, Some(element)) => vec![element; ty.element_count().unwrap() as usize],
        _ => Vec::new(),
    }
}

/// Random types: mostly the usual ones.
#[derive(Clone, Copy)]
pub struct Types<'d, 'm> {
    m: &'m Module,
    dice: &'d Dice,
    family: &'static Family,
}

impl<'m> Types<'_, 'm> {
    pub fn int(self) -> Result<Type<'m>> {
        self.m.int(match self.dice.percent(88) {
            true => self.dice.pick(&[1, 8, 16, 32, 32, 32, 64, 64]),
            false => self.dice.pick(&[3, 24, 65, 128, 128, 256]),
        })
    }

    pub fn float(self) -> Result<Type<'m>> {
        let m = self.m;
        let own = limits::own_float(m, self.family).unwrap_or(m.f128());
        let bfloat = if limits::has_bfloat(self.family) { m.bf16() } else { m.f16() };
        Ok(match self.dice.percent(88) {
            true => self.dice.pick(&[m.f32(), m.f64()]),
            false => self.dice.pick(&[m.f16(), m.f16(), bfloat, m.f128(), own]),
        })
    }

    pub fn address_space(self) -> u32 {
        if self.dice.percent(95) { 0 } else { self.dice.pick(&[1, 3, 4, 5, 256, 270]) }
    }

    pub fn pointer(self) -> Result<Type<'m>> {
        self.m.ptr_in(self.address_space())
    }

    pub fn scalar(self) -> Result<Type<'m>> {
        match self.dice.below(10) {
            0..5 => self.int(),
            5..8 => self.float(),
            _ => self.pointer(),
        }
    }

    pub fn vector_of(self, lane: Type<'m>) -> Result<Type<'m>> {
        let has_single =
            lane.kind() != TypeKind::Float || limits::has_vectors_of_one_float(self.family);
        let fewest = if has_single { 1 } else { 2 };
        match self.dice.percent(5) && limits::has_scalable_vectors(self.family) {
            true => lane.scalable_vector(self.dice.pick(&[1, 2, 4])),
            false => lane.vector(self.dice.pick(&[fewest, 2, 2, 3, 4, 4, 4, 8, 16])),
        }
    }

    pub fn vector(self) -> Result<Type<'m>> {
        self.vector_of(self.scalar()?)
    }

    /// The scalar, or at times a vector of it.
    pub fn lanes_of(self, lane: Type<'m>) -> Result<Type<'m>> {
        if self.dice.percent(25) { self.vector_of(lane) } else { Ok(lane) }
    }

    pub fn ints(self) -> Result<Type<'m>> {
        self.lanes_of(self.int()?)
    }

    pub fn floats(self) -> Result<Type<'m>> {
        self.lanes_of(self.float()?)
    }

    pub fn aggregate(self) -> Result<Type<'m>> {
        let fields: Vec<_> = self.dice.several::<_, Result<_>>(3, || self.any())?;
        match self.dice.below(5) {
            0 | 1 => self.scalar()?.array(self.dice.pick(&[0, 1, 2, 5])),
            2 => self.m.packed_struct_type(&fields),
            _ => self.m.struct_type(&fields),
        }
        .or_else(|_| self.m.struct_type(&[]))
    }

    pub fn any(self) -> Result<Type<'m>> {
        match self.dice.below(10) {
            0..8 => self.scalar(),
            8 => self.vector(),
            _ => self.aggregate(),
        }
    }

    pub fn function(self, first_params: &[Type<'m>]) -> Result<Type<'m>> {
        let result = if self.dice.percent(40) { self.m.void() } else { self.any()? };
        let more: Vec<_> = self.dice.several::<_, Result<_>>(3, || self.any())?;
        let params = [first_params, &more].concat();
        match self.dice.percent(8) {
            true => self.m.variadic_fn_type(result, &params),
            false => self.m.fn_type(result, &params),
        }
    }
}

/// A type with the lanes of `shape`, if that is a vector.
pub fn with_lanes_of<'m>(shape: Type<'m>, lane: Type<'m>) -> Result<Type<'m>> {
    match shape.element_count().filter(|_| shape.kind() == TypeKind::Vector) {
        Some(lanes) if shape.is_scalable() => lane.scalable_vector(lanes as u32),
        Some(lanes) => lane.vector(lanes as u32),
        None => Ok(lane),
    }
}
