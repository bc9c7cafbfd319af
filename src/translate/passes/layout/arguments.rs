//! `i128` arguments under the System V convention of x86-64.
//!
//! Where too few registers are left, releases put such an argument in different places. Code from
//! elsewhere expects the producer's places, so the argument is passed `byval`, which every release
//! puts on the stack at a stated alignment. One from before LLVM 18 is passed as two words.

use crate::error::Result;
use crate::translate::catalog::{Architecture, AttrKind, Release, conventions, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    Access, Align, AttrListId, AttrSlot, Attribute, Body, Call, DataLayout, FloatKind, GlobalId,
    InstId, Module, Op, Tail, Type, TypeId, Value,
};
use crate::translate::rewrite::{Builder, Editor};

const INTEGER_REGISTERS: u64 = 6;
const VECTOR_REGISTERS: u64 = 8;
const WORD: Align = Align::from_log2(3);
const WIDE: Align = Align::from_log2(4);

/// What happens to an `i128` that two registers cannot hold.
#[derive(Clone, Copy, PartialEq)]
enum Era {
    /// It is two words like any others.
    Split,
    /// It is aligned on the stack, and a last free register goes unused.
    SkipsRegister,
    /// It is aligned on the stack.
    Aligned,
}

impl Era {
    fn of(release: Release) -> Self {
        let eras = [(releases!(21), Self::Aligned), (releases!(18), Self::SkipsRegister)];
        eras.into_iter().find(|era| era.0.contains(release)).map_or(Self::Split, |era| era.1)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Register(u64),
    Stack(u64),
}

/// The places of the arguments so far, word by word for integers.
#[derive(Default)]
struct Assignment {
    places: Vec<Place>,
    integers: u64,
    vectors: u64,
    stack: u64,
}

impl Assignment {
    fn on_stack(&mut self, size: u64, align: Align) {
        let offset = align.max(WORD).round_up(self.stack);
        self.stack = offset.saturating_add(WORD.round_up(size));
        self.places.push(Place::Stack(offset));
    }

    fn word(&mut self) {
        if self.integers < INTEGER_REGISTERS {
            self.places.push(Place::Register(self.integers));
            self.integers += 1;
        } else {
            self.on_stack(WORD.bytes(), WORD);
        }
    }

    fn wide_on_stack(&mut self) {
        self.on_stack(WORD.bytes(), WIDE);
        self.on_stack(WORD.bytes(), WORD);
    }
}

pub(super) struct Passing<'a> {
    target: &'a Target,
    eras: [Era; 2],
    wide: TypeId,
}

impl<'a> Passing<'a> {
    /// `None` if no argument can move.
    pub fn new(module: &Module, target: &'a Target, source_layout: &DataLayout) -> Option<Self> {
        if target.triple.architecture != Architecture::X86_64 || target.triple.is_windows() {
            return None;
        }
        let wide = module.types.ids().find(|&ty| module.types.int_bits(ty) == Some(i128::BITS))?;
        // The layout tells of old IR that a newer release has written again.
        let source = if source_layout.align(&module.types, wide) == WIDE {
            Era::of(target.source)
        } else {
            Era::Split
        };
        let eras = [source, Era::of(target.dialect.release())];
        (eras[0] != eras[1]).then_some(Self { target, eras, wide })
    }

    /// Whether an argument is kept in its place as a pair of words, and not by `byval`.
    fn splits(&self) -> bool {
        self.eras[0] == Era::Split
    }

    /// The type of such an argument.
    fn carrier(&self, module: &mut Module) -> TypeId {
        if self.splits() {
            module.types.literal_struct(&[TypeId::I64; 2], false)
        } else {
            TypeId::PTR
        }
    }

    /// The places of all arguments, and the numbers of the wide ones that found no registers.
    /// Those among `forced` are taken to be in their carrier.
    fn assign(
        &self,
        module: &Module,
        types: &[TypeId],
        list: AttrListId,
        era: Era,
        forced: &[usize],
    ) -> (Vec<Place>, Vec<usize>) {
        let (layout, mut taken, mut spilled) =
            (&self.target.layout, Assignment::default(), Vec::new());
        for (index, &ty) in types.iter().enumerate() {
            let find = |kind| module.attributes.find(list, AttrSlot::Param(index), kind);
            if let Some(&Attribute::Type(_, pointee)) = find(AttrKind::ByVal) {
                let stated = find(AttrKind::Align).and_then(|align| {
                    if let Attribute::Int(_, bytes) = *align {
                        Align::from_bytes(bytes)
                    } else {
                        None
                    }
                });
                taken.on_stack(layout.size(&module.types, pointee), stated.unwrap_or(WORD));
            } else if ty != self.wide {
                self.assign_other(module, ty, &mut taken);
            } else if forced.contains(&index) && !self.splits() {
                taken.wide_on_stack();
            } else if era == Era::Split
                || forced.contains(&index)
                || taken.integers + 2 <= INTEGER_REGISTERS
            {
                taken.word();
                taken.word();
            } else {
                taken.integers =
                    if era == Era::SkipsRegister { INTEGER_REGISTERS } else { taken.integers };
                taken.wide_on_stack();
                spilled.push(index);
            }
        }
        (taken.places, spilled)
    }

    fn assign_other(&self, module: &Module, ty: TypeId, taken: &mut Assignment) {
        let (layout, types) = (&self.target.layout, &module.types);
        match &types[ty] {
            Type::Struct(record) => {
                record.fields.iter().for_each(|&field| self.assign_other(module, field, taken))
            }
            Type::Float(FloatKind::X86Fp80) => taken.on_stack(WIDE.bytes(), WIDE),
            Type::Float(_) | Type::Vector { .. } if taken.vectors < VECTOR_REGISTERS => {
                taken.vectors += 1
            }
            Type::Float(_) | Type::Vector { .. } => {
                taken.on_stack(layout.size(types, ty), layout.align(types, ty))
            }
            _ => taken.word(),
        }
    }

    /// The arguments to pass in a carrier. If that does not help, a call that `stays_inside` the
    /// module is still right, since both its ends change alike.
    fn plan(
        &self,
        module: &Module,
        types: &[TypeId],
        list: AttrListId,
        stays_inside: bool,
    ) -> Result<Vec<usize>> {
        if !types.contains(&self.wide) {
            return Ok(Vec::new());
        }
        let [source, target] = self.eras;
        let (wanted, mut spilled) = self.assign(module, types, list, source, &[]);
        if self.splits() {
            spilled = (0..types.len()).filter(|&index| types[index] == self.wide).collect();
        }
        let helps =
            |forced: &Vec<usize>| self.assign(module, types, list, target, forced).0 == wanted;
        match [Vec::new(), spilled].into_iter().find(helps) {
            Some(forced) => Ok(forced),
            None if stays_inside => Ok(Vec::new()),
            None => Err(self.target.refusal_because(
                "an `i128` argument that is not in registers",
                "it is passed in another place there",
            )),
        }
    }

    pub fn function(&self, module: &mut Module, id: GlobalId) -> Result<()> {
        let global = &module.globals[id];
        let Some((function, signature)) =
            global.as_function().zip(module.types.as_function(global.value_type))
        else {
            return Ok(());
        };
        let mut forced = Vec::new();
        if function.convention == conventions::C && !global.is_intrinsic() {
            forced = self.plan(
                module,
                &signature.params,
                function.attributes,
                global.linkage.is_local(),
            )?;
        }
        if !forced.is_empty() {
            let (ty, list) = self.by_value(module, global.value_type, function.attributes, &forced);
            module.globals[id].value_type = ty;
            module.globals[id]
                .as_function_mut()
                .into_iter()
                .for_each(|function| function.attributes = list);
        }
        module.with_body(id, |module, body| self.body(module, body, &forced)).unwrap_or(Ok(()))
    }

    /// A signature and its attributes with these arguments in their carrier.
    fn by_value(
        &self,
        module: &mut Module,
        ty: TypeId,
        mut list: AttrListId,
        forced: &[usize],
    ) -> (TypeId, AttrListId) {
        let Some(signature) = module.types.as_function(ty).cloned() else { return (ty, list) };
        let mut params = signature.params.to_vec();
        for &index in forced {
            let carrier = self.carrier(module);
            params.get_mut(index).into_iter().for_each(|param| *param = carrier);
            let mut attributes = vec![
                Attribute::Type(AttrKind::ByVal, self.wide),
                Attribute::Int(AttrKind::Align, WIDE.bytes()),
            ];
            attributes.retain(|_| !self.splits());
            list = module.attributes.edit(list, AttrSlot::Param(index), |set| *set = attributes);
        }
        let limits_memory = |kind| matches!(kind, AttrKind::Memory | AttrKind::Speculatable);
        list = module.attributes.edit(list, AttrSlot::Function, |set| {
            set.retain(|one| !one.kind().is_some_and(limits_memory))
        });
        (module.types.function(signature.result, &params, signature.variadic), list)
    }

    fn plan_call(&self, module: &Module, body: &Body, inst: InstId) -> Result<Vec<usize>> {
        let Some(call) = body.call(inst).filter(|call| call.convention == conventions::C) else {
            return Ok(Vec::new());
        };
        let types = body.arguments(inst).iter().map(|&argument| module.type_of(body, argument));
        let callee = body.operands(inst)[0];
        let is_intrinsic = callee.as_global().is_some_and(|id| module.globals[id].is_intrinsic());
        if !types.clone().any(|ty| ty == self.wide) || is_intrinsic || callee.as_const().is_some() {
            return Ok(Vec::new());
        }
        // The callee's own declaration is judged by its linkage, but it says nothing of `...`.
        let is_fixed = module
            .types
            .as_function(call.function_type)
            .is_some_and(|signature| !signature.variadic);
        self.plan(
            module,
            &types.collect::<Vec<_>>(),
            call.attributes,
            is_fixed && callee.as_global().is_some(),
        )
    }

    fn body(&self, module: &mut Module, body: &mut Body, forced: &[usize]) -> Result<()> {
        let mut calls = Vec::new();
        // Only a call of such a type can pass one, and a plain scan finds that most bodies have none.
        let may_pass = |call: &Call| {
            let ty = module.types.as_function(call.function_type);
            ty.is_some_and(|ty| ty.variadic || ty.params.contains(&self.wide))
        };
        let is_wide = |&argument: &Value| module.type_of(body, argument) == self.wide;
        let any = body.find_calls(may_pass).any(|inst| body.arguments(inst).iter().any(is_wide));
        let all = body.inst_ids().take_while(|_| any);
        for inst in all.filter(|&inst| body.call(inst).is_some_and(may_pass)) {
            let forced = self.plan_call(module, body, inst)?;
            calls.extend((!forced.is_empty()).then_some((inst, forced)));
        }
        let mut loads = Vec::new();
        for &index in forced {
            let load = body.create(Op::Load(Access::plain(Some(WIDE))), self.wide, &[]);
            body.map_operands(
                |operand| if operand == Value::arg(index) { load.into() } else { operand },
            );
            let mut place = Value::arg(index);
            if self.splits() {
                let op = Op::Alloca {
                    allocated: self.wide,
                    align: Some(WIDE),
                    inalloca: false,
                    swifterror: false,
                };
                let slot = body.create(op, TypeId::PTR, &[module.int(TypeId::I32, 1)]);
                let store = Op::Store(Access::plain(Some(WIDE)));
                loads.extend([slot, body.create(store, TypeId::VOID, &[slot.into(), place])]);
                place = slot.into();
            }
            body.set_operands(load, &[place]);
            body.args[index].ty = self.carrier(module);
            loads.push(load);
        }
        body.insert(body.layout[0], 0, &loads);
        if !calls.is_empty() {
            self.rewrite_calls(
                &mut Builder::new(&mut Editor::new(module, body), self.target),
                calls,
            )?;
        }
        Ok(())
    }

    /// `calls` is in the order of the sweep.
    fn rewrite_calls(&self, b: &mut Builder, calls: Vec<(InstId, Vec<usize>)>) -> Result<()> {
        let mut calls = calls.into_iter().peekable();
        while let Some(inst) = b.advance() {
            let Some((_, forced)) = calls.next_if(|call| call.0 == inst) else { continue };
            for &index in &forced {
                let (slot, value) =
                    (b.entry_alloca(self.wide, Some(WIDE), 0), b.operand(1 + index));
                b.store(slot, value, Some(WIDE));
                let carrier = self.carrier(b.module);
                b.body.operands_mut(inst)[1 + index] =
                    if self.splits() { b.load(carrier, slot, Some(WIDE)) } else { slot };
            }
            if let Some(id) = b.body[inst].op.call_id() {
                let mut call = b.body[id];
                if std::mem::replace(&mut call.tail, Tail::None) == Tail::Must {
                    return Err(self
                        .target
                        .refusal("a `musttail` call with an `i128` on the stack", releases!(21)));
                }
                (call.function_type, call.attributes) =
                    self.by_value(b.module, call.function_type, call.attributes, &forced);
                b.body[id] = call;
            }
        }
        Ok(())
    }
}
