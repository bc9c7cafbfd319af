//! Makes a function of random builder calls, many of them wrong.

use llvm_compat::{
    Addresses, AtomicOp, AtomicOrdering, Attribute, Builder, Call, Clause, ErrorKind,
    FloatPredicate, Function, Instruction, IntPredicate, Module, Opcode, Result, Type, TypeKind,
    Value,
};

use crate::harness::define;

const STEPS: usize = 150;
/// No type is larger.
const SLOT: usize = 32;
pub const REPORT_BYTES: usize = SLOT * (STEPS + 64);

/// The declared type of what a call gave, or why it was refused.
pub type Outcome = std::result::Result<String, ErrorKind>;

#[derive(Clone, Copy)]
struct Known<'m> {
    value: Value<'m>,
    /// Every pointer in it is into the arena.
    is_tame: bool,
}

struct Program<'m> {
    m: &'m Module,
    b: Builder<'m>,
    random: fastrand::Rng,
    /// Whether it must have defined behaviour.
    runs: bool,
    types: Vec<Type<'m>>,
    /// Functions that return their argument, declared with other pointees where there are any.
    identities: Vec<Function<'m>>,
    /// Each dominates those after it, and the builder's position.
    pool: Vec<Known<'m>>,
    /// Whether all the operands picked for the current call were tame.
    all_tame: bool,
    outcomes: Vec<Outcome>,
}

/// Defines `void program(ptr arena, ptr report)`, which if it `runs` ends by reporting every
/// value in scope.
pub fn generate(m: &Module, seed: u64, runs: bool) -> Result<Vec<Outcome>> {
    let (function, b, [arena, report]) = define("program", m.void(), [m.ptr(); 2])?;
    let (personality, unwinding, []) = define("personality", m.void(), [])?;
    unwinding.unreachable()?;
    function.set_personality(personality)?;
    let (random, types) = (fastrand::Rng::with_seed(seed), types(m)?);
    let (identities, pool, outcomes) = Default::default();
    let mut program =
        Program { m, b, random, runs, types, identities, pool, all_tame: true, outcomes };
    program.define_identities()?;
    program.pool.push(Known { value: arena, is_tame: true });
    for ty in program.types.clone() {
        let pointer = program.b.cast_pointer(arena, ty.pointer())?;
        let value = program.b.load(ty, pointer)?.aligned(1)?;
        program.keep(value, !holds_pointers(ty))?;
        program.keep(pointer, true)?;
    }
    while program.outcomes.len() < STEPS {
        program.step()?;
    }
    let b = &program.b;
    for (index, known) in
        program.pool.iter().enumerate().filter(|(_, known)| runs && is_storable(known.value.ty()))
    {
        assert!(known.value.ty().size()? <= SLOT as u64 && (index + 1) * SLOT <= REPORT_BYTES);
        b.store(known.value, b.gep(m.i8(), report, &[m.constant((index * SLOT) as u64)])?)?
            .aligned(1)?;
    }
    b.ret_void()?;
    Ok(program.outcomes)
}

/// None has padding, and several differ only in pointees.
fn types(m: &Module) -> Result<Vec<Type<'_>>> {
    let node = m.add_struct("node")?;
    node.set_fields(&[m.i32(), m.f32(), node.pointer()])?;
    let mut types = vec![
        m.i8(),
        m.i32(),
        m.i64(),
        m.f32(),
        m.f64(),
        m.i32().vector(2)?,
        m.f32().vector(2)?,
        node,
    ];
    for pointer in [m.ptr(), m.i32().pointer(), node.pointer()] {
        let pair = m.struct_type(&[pointer, m.i64()])?;
        types.extend([pointer, pointer.vector(2)?, pair, pair.array(2)?]);
    }
    Ok(types)
}

fn parts(ty: Type<'_>) -> Vec<Type<'_>> {
    match (ty.fields(), ty.element()) {
        (Some(fields), _) => fields.to_vec(),
        (_, Some(element)) => vec![element; ty.element_count().unwrap() as usize],
        _ => Vec::new(),
    }
}

fn holds_pointers(ty: Type<'_>) -> bool {
    ty.kind() == TypeKind::Pointer || parts(ty).into_iter().any(holds_pointers)
}

/// Whether a store of it defines every byte that it writes.
fn is_storable(ty: Type<'_>) -> bool {
    ty.bits() != Some(1) && parts(ty).into_iter().all(is_storable)
}

impl<'m> Program<'m> {
    fn define_identities(&mut self) -> Result<()> {
        for (index, ty) in self.types.clone().into_iter().enumerate() {
            let (identity, b, [given]) = define(&format!("same{index}"), self.type_like(ty), [ty])?;
            b.ret(given)?;
            self.identities.push(identity);
        }
        Ok(())
    }

    fn any_type(&mut self) -> Type<'m> {
        let ty = self.types[self.random.usize(..self.types.len())];
        if self.random.u8(..5) == 0 { ty.pointer() } else { ty }
    }

    /// An equal type, whatever its pointees.
    fn type_like(&mut self, ty: Type<'m>) -> Type<'m> {
        let equal: Vec<_> = self.types.iter().copied().filter(|&other| other == ty).collect();
        self.random.choice(equal).unwrap_or(ty)
    }

    /// Mostly one that suits, if there is any.
    fn pick_where(&mut self, suits: &dyn Fn(&Known<'m>) -> bool) -> Known<'m> {
        let suited: Vec<_> = self.pool.iter().copied().filter(suits).collect();
        let any = self.pool[self.random.usize(..self.pool.len())];
        let picked =
            if self.random.u8(..8) == 0 { any } else { self.random.choice(suited).unwrap_or(any) };
        self.all_tame &= picked.is_tame || !holds_pointers(picked.value.ty());
        picked
    }

    fn any(&mut self) -> Value<'m> {
        self.pick_where(&|_| true).value
    }

    fn of_type(&mut self, ty: Type<'m>) -> Value<'m> {
        self.pick_where(&|known| known.value.ty() == ty).value
    }

    /// A scalar or vector of this kind.
    fn made_of(&mut self, kind: TypeKind) -> Value<'m> {
        let lane =
            |ty: Type<'m>| ty.element().filter(|_| ty.kind() == TypeKind::Vector).unwrap_or(ty);
        self.pick_where(&|known| lane(known.value.ty()).kind() == kind).value
    }

    /// A pointer that the program may go through, or something that is no pointer at all.
    fn address(&mut self) -> Value<'m> {
        let picked =
            self.pick_where(&|known| known.is_tame && known.value.ty().kind() == TypeKind::Pointer);
        let is_wild = !picked.is_tame && holds_pointers(picked.value.ty());
        if self.runs && is_wild { self.pool[0].value } else { picked.value }
    }

    /// Mostly the declared pointee.
    fn type_at(&mut self, pointer: Value<'m>) -> Type<'m> {
        let other = self.any_type();
        pointer.ty().pointee().filter(|_| self.random.u8(..4) != 0).unwrap_or(other)
    }

    fn small(&mut self) -> Value<'m> {
        self.m.constant(self.random.i32(0..3))
    }

    /// Adds a value to the pool. The bits of a computed NaN are not defined, so it becomes zero.
    fn keep(&mut self, mut value: Value<'m>, is_tame: bool) -> Result<()> {
        use Opcode::{FAdd, FMul, FpExt, FpTrunc};
        if matches!(
            value.as_instruction().map(Instruction::opcode),
            Some(FAdd | FMul | FpExt | FpTrunc)
        ) {
            value = self.b.select(
                self.b.fcmp(FloatPredicate::Ord, value, value)?,
                value,
                value.ty().zero()?,
            )?;
        }
        if value.ty().is_sized() {
            self.pool.push(Known { value, is_tame: is_tame || !holds_pointers(value.ty()) });
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.all_tame = true;
        let last = |program: &Self| program.b.block().instructions().last();
        let result = match self.random.u8(..if self.runs { 24 } else { 32 }) {
            0 => self.diamond(),
            1 => self.invoke(),
            2 | 3 => self.edit(),
            choice => {
                let before = last(self);
                let result =
                    if choice < 24 { self.defined_call(choice) } else { self.risky_call(choice) };
                assert!(result.is_ok() || last(self) == before, "{result:?} left something");
                result
            }
        };
        self.outcomes.push(
            result.as_ref().map(|value| value.ty().to_string()).map_err(|error| error.kind()),
        );
        result.map_or(Ok(()), |value| self.keep(value, self.all_tame))
    }

    fn defined_call(&mut self, choice: u8) -> Result<Value<'m>> {
        let b = self.b.clone();
        match choice {
            4 | 5 => {
                let x = self.made_of(TypeKind::Int);
                let y = self.of_type(x.ty());
                [Builder::add, Builder::mul, Builder::xor, Builder::smax][self.random.usize(..4)](
                    &b, x, y,
                )
            }
            6 => {
                let x = self.made_of(TypeKind::Float);
                let y = self.of_type(x.ty());
                if self.random.bool() { b.fadd(x, y) } else { b.fmul(x, y) }
            }
            7 => {
                let kind = if self.random.bool() { TypeKind::Int } else { TypeKind::Pointer };
                let x = self.made_of(kind);
                b.icmp(IntPredicate::Ult, x, self.of_type(x.ty()))
            }
            8 => {
                let x = self.any();
                b.select(self.of_type(self.m.i1()), x, self.of_type(x.ty()))
            }
            9 | 10 => {
                let casts = [
                    Builder::sext_or_trunc,
                    Builder::si_to_fp,
                    Builder::fp_ext_or_trunc,
                    Builder::bitcast,
                    Builder::coerce,
                ];
                let (x, ty) = (self.any(), self.any_type());
                self.all_tame &= holds_pointers(x.ty());
                casts[self.random.usize(..casts.len())](&b, x, ty)
            }
            11 => {
                let x = self.any();
                b.coerce(x, self.type_like(x.ty()))
            }
            12 => b.cast_pointer(self.address(), self.any_type().pointer()),
            13 | 14 => {
                let pointer = self.address();
                let ty = self.type_at(pointer);
                self.all_tame = false;
                b.load(ty, pointer)?.aligned(1)
            }
            15 => {
                let pointer = self.address();
                let ty = self.type_at(pointer);
                let value = Some(self.of_type(ty)).filter(|value| is_storable(value.ty()));
                b.store(value.unwrap_or(pointer), pointer)?.aligned(1)
            }
            16 | 17 => {
                let pointer = self.address();
                let indices: Vec<_> = (0..self.random.u8(..3)).map(|_| self.small()).collect();
                b.gep(self.type_at(pointer), pointer, &indices)
            }
            18 => {
                let ty = self.pick_where(&|known| !parts(known.value.ty()).is_empty()).value.ty();
                b.aggregate(
                    ty,
                    &parts(ty).into_iter().map(|part| self.of_type(part)).collect::<Vec<_>>(),
                )
            }
            19 | 20 => {
                let whole = self.pick_where(&|known| !parts(known.value.ty()).is_empty()).value;
                let index = self.random.u32(..3);
                let part = self
                    .of_type(parts(whole.ty()).get(index as usize).copied().unwrap_or(whole.ty()));
                match (whole.ty().kind(), self.random.bool()) {
                    (TypeKind::Vector, true) => b.extract_element(whole, self.m.constant(index)),
                    (TypeKind::Vector, false) => {
                        b.insert_element(whole, part, self.m.constant(index))
                    }
                    (_, true) => b.extract_value(whole, index),
                    (_, false) => b.insert_value(whole, part, index),
                }
            }
            21 => {
                let x = self.pick_where(&|known| known.value.ty().kind() == TypeKind::Vector).value;
                b.shuffle(x, self.of_type(x.ty()), &[self.random.i32(0..5), 1])
            }
            _ => {
                let (callee, arg) = self.callee_and_arg()?;
                let ty = self.m.fn_type(self.type_like(arg.ty()), &[self.type_like(arg.ty())])?;
                if choice == 22 {
                    b.call(callee, &[arg])
                } else {
                    b.call_indirect(ty, callee, &[arg])
                }
            }
        }
    }

    /// Calls that may have undefined behaviour, for programs that are only verified.
    fn risky_call(&mut self, choice: u8) -> Result<Value<'m>> {
        let (b, order) = (self.b.clone(), AtomicOrdering::SeqCst);
        let pointer = self.made_of(TypeKind::Pointer);
        let ty = self.type_at(pointer);
        let (value, mask) = (self.of_type(ty), self.m.i1().vector(2)?.zero()?);
        let places = match self.random.bool() {
            true => Addresses::indexed(pointer, self.of_type(self.m.i32().vector(2)?)),
            false => pointer.into(),
        };
        match choice {
            24 => b.atomic_rmw(AtomicOp::Exchange, pointer, value, order)?.volatile(),
            25 => b.cmpxchg(pointer, value, self.of_type(ty), order, order),
            26 => b.gather(ty, places, mask),
            27 => b.scatter(ty, self.of_type(ty.vector(2).unwrap_or(ty)), places, mask),
            28 if self.random.bool() => b.masked_load(ty, pointer, mask),
            28 => b.masked_store(value, pointer, mask),
            29 if self.random.bool() => b.memcpy(pointer, 1, self.address(), 1, self.small()),
            29 => b.entry_alloca(ty).and_then(|slot| b.lifetime_start(slot).map(|_| slot)),
            30 => b.gep(
                ty,
                pointer,
                &[self.made_of(TypeKind::Int), self.small()][..self.random.usize(1..3)],
            ),
            _ => {
                let call = b.call_indirect(
                    self.m.fn_type(ty, &[self.m.ptr()])?,
                    self.pool[0].value,
                    &[pointer],
                )?;
                Call::try_from(call)?.param_attributes(0)?.add(Attribute::ByVal(ty))?;
                Ok(call)
            }
        }
    }

    fn callee_and_arg(&mut self) -> Result<(Function<'m>, Value<'m>)> {
        let callee = self.identities[self.random.usize(..self.identities.len())];
        Ok((callee, self.of_type(callee.param(0)?.ty())))
    }

    /// An `invoke` whose result goes straight into a phi.
    fn invoke(&mut self) -> Result<Value<'m>> {
        let (b, (callee, arg)) = (self.b.clone(), self.callee_and_arg()?);
        let [next, pad] = [(); 2].map(|()| b.function().unwrap().add_block(""));
        let result = b.invoke(callee, &[arg], next, pad).inspect_err(|_| {
            [next, pad].into_iter().for_each(|block| block.erase().unwrap());
        })?;
        let unwinding = Builder::at_end(pad);
        let exception = self.m.struct_type(&[self.type_like(self.m.ptr()), self.m.i32()])?;
        unwinding.resume(unwinding.landing_pad(exception, &[Clause::Cleanup])?)?;
        self.b.move_to(next)?;
        let ty = self.type_like(result.ty());
        let phi = self.b.phi(ty)?;
        phi.add_incoming(result, b.block())?;
        Ok(phi.into())
    }

    /// Two arms of a few steps each, joined by a phi.
    fn diamond(&mut self) -> Result<Value<'m>> {
        let (seed, function) = (self.any(), self.b.function()?);
        let condition = self.b.is_null(seed)?;
        let [left, right, join] = [(); 3].map(|()| function.add_block(""));
        let condition =
            if condition.ty() == self.m.i1() { condition } else { self.m.constant(true) };
        self.b.cond_br(condition, left, right)?;
        let fallback = self.any();
        let (mut all_tame, in_scope) = (self.all_tame, self.pool.len());
        let phi = Builder::at_end(join).phi(self.type_like(fallback.ty()))?;
        for arm in [left, right] {
            self.b.move_to(arm)?;
            for _ in 0..3 {
                if self.outcomes.len() < STEPS {
                    self.step()?;
                }
            }
            self.all_tame = true;
            let incoming = self.of_type(phi.ty());
            all_tame &= self.all_tame;
            let end = self.b.block();
            phi.add_incoming(incoming, end)
                .or_else(|_| phi.add_incoming(fallback, end))
                .or_else(|_| phi.add_incoming(phi.ty().zero()?, end))?;
            self.b.br(join)?;
            self.pool.truncate(in_scope);
        }
        self.all_tame = all_tame;
        self.b.move_to(join)?;
        Ok(phi.into())
    }

    /// Replaces the uses of a value by an earlier one that is no wilder, and perhaps erases it.
    fn edit(&mut self) -> Result<Value<'m>> {
        let picked = self.any();
        let first = self.pool.iter().position(|known| known.value == picked).unwrap();
        let old = self.pool[first].value;
        let suits = |known: &&Known<'m>| known.is_tame && known.value.ty() == old.ty();
        let earlier: Vec<_> = self.pool[..first].iter().filter(suits).collect();
        let new = self.random.choice(earlier).unwrap_or(&self.pool[0]).value;
        old.replace_uses_with(new)?;
        if !self.runs && old != new && self.random.bool() {
            Instruction::try_from(old)?.erase()?;
        }
        self.all_tame = true;
        Ok(new)
    }
}
