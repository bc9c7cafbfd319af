//! Arguments and results that two releases of a back end put in different places. Code from
//! elsewhere expects the producer's places, so such a value travels as one of another type, which the
//! dialect puts there.

mod carriers;

use self::carriers::{Carrier, Form};
use crate::error::Result;
use crate::translate::catalog::AttrKind;
use crate::translate::dialect::Target;
use crate::translate::model::{
    AttrListId, AttrSlot, BinaryOp, Body, Call, CastOp, ConstKind, Flags, GlobalId, Inst, InstId,
    Module, Op, Tail, TypeId, Value,
};
use crate::translate::rewrite::{Builder, Editor};

/// By the index of the type that is carried.
struct Carriers {
    arguments: Vec<Option<Carrier>>,
    results: Vec<Option<Carrier>>,
}

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let carriers = Carriers {
        arguments: carriers::find(module, target, false),
        results: carriers::find(module, target, true),
    };
    let may_pass = |ty| {
        carriers.affect(module, ty) || module.types.as_function(ty).is_some_and(|it| it.variadic)
    };
    if carriers.arguments.iter().all(Option::is_none) {
        return Ok(());
    }
    let may_pass: Vec<_> = module.types.ids().map(may_pass).collect();
    if !may_pass.contains(&true) {
        return Ok(());
    }
    for id in module.global_ids() {
        let global = &module.globals[id];
        if global.as_function().is_none() || global.is_intrinsic() {
            continue;
        }
        let outcome = module.with_body(id, |module, body| {
            carriers.rewrite_body(module, body, target, id, &may_pass)
        });
        if let Some(Err(error)) = outcome {
            target.defer(module, id, error)?;
        }
        let old = module.globals[id].value_type;
        if let Some(list) = module.globals[id].as_function().map(|function| function.attributes) {
            let (ty, list) = carriers.signature(module, old, list);
            module.globals[id].value_type = ty;
            if let Some(function) = module.globals[id].as_function_mut() {
                function.attributes = list;
            }
        }
    }
    Ok(())
}

impl Carriers {
    fn of(&self, ty: TypeId, is_result: bool) -> Option<Carrier> {
        let all = if is_result { &self.results } else { &self.arguments };
        all.get(ty.index()).copied().flatten()
    }

    /// Whether it is a signature that may pass or return a value in a carrier.
    fn affect(&self, module: &Module, ty: TypeId) -> bool {
        module.types.as_function(ty).is_some_and(|signature| {
            self.of(signature.result, true).is_some()
                || signature.params.iter().any(|&param| self.of(param, false).is_some())
        })
    }

    /// A signature and its attributes, of which none stays with a value that is carried.
    fn signature(&self, module: &mut Module, ty: TypeId, list: AttrListId) -> (TypeId, AttrListId) {
        let Some(old) = module.types.as_function(ty).filter(|_| self.affect(module, ty)).cloned()
        else {
            return (ty, list);
        };
        let list = module.attributes.edit_all(list, |slot, set| {
            let carrier = match slot {
                AttrSlot::Function => None,
                AttrSlot::Result => self.of(old.result, true),
                AttrSlot::Param(at) => old.params.get(at).and_then(|&param| self.of(param, false)),
            };
            set.retain(|attribute| {
                attribute.kind() == Some(AttrKind::InReg)
                    || carrier.is_none() && attribute.kind() != Some(AttrKind::Returned)
            });
        });
        let carried = |ty, is_result| self.of(ty, is_result).map_or(ty, |carrier| carrier.ty);
        let params: Vec<_> = old.params.iter().map(|&param| carried(param, false)).collect();
        (module.types.function(carried(old.result, true), &params, old.variadic), list)
    }

    fn rewrite_body(
        &self,
        module: &mut Module,
        body: &mut Body,
        target: &Target,
        id: GlobalId,
        may_pass: &[bool],
    ) -> Result<()> {
        let is_affected = |body: &Body, module: &Module, inst: InstId| {
            let callee = body.operands(inst).first().copied();
            let is_carried =
                |&argument: &Value| self.of(module.type_of(body, argument), false).is_some();
            let passes_one = |call: &Call| {
                self.affect(module, call.function_type)
                    || body.arguments(inst).iter().any(is_carried)
            };
            body.call(inst).is_some_and(passes_one)
                && callee.is_some_and(|callee| {
                    !matches!(module.constants.kind_of(callee), Some(ConstKind::InlineAsm(_)))
                        && !callee.as_global().is_some_and(|id| module.globals[id].is_intrinsic())
                })
        };
        // A plain scan, which sees removed instructions too, finds that most bodies have none.
        let any = body
            .find_calls(|call| may_pass[call.function_type.index()])
            .any(|inst| is_affected(body, module, inst));
        let mut calls = Vec::new();
        if any {
            calls.extend(body.inst_ids().filter(|&inst| is_affected(body, module, inst)));
            calls.sort_unstable();
        }
        if calls.is_empty() && !self.affect(module, module.globals[id].value_type) {
            return Ok(());
        }
        let mut received = self.stand_in_for_arguments(body);
        for &call in &calls {
            if matches!(body[call].op, Op::Invoke(_)) {
                received.extend(self.stand_in_for_result(body, call));
            }
        }
        let mut editor = Editor::new(module, body);
        let b = &mut Builder::new(&mut editor, target);
        let mut returns_as_it_is = false;
        while let Some(inst) = b.advance() {
            if let Ok(at) = received.binary_search_by_key(&inst, |it| it.0) {
                let (carried, ty) = (b.operand(0), b.body[inst].ty);
                let value = self.convert(b, carried, ty, ty, received[at].1);
                b.replace(value);
            } else if calls.binary_search(&inst).is_ok() {
                returns_as_it_is = self.rewrite_call(b) == Tail::Must;
            } else if b.body[inst].op == Op::Ret
                && !std::mem::take(&mut returns_as_it_is)
                && let &[value] = b.body.operands(inst)
            {
                b.body.operands_mut(inst)[0] = self.pack(b, value, true);
            }
            b.module.check_work()?;
        }
        Ok(())
    }

    /// Rewrites the current instruction, and gives its marker.
    fn rewrite_call(&self, b: &mut Builder) -> Tail {
        let inst = b.current();
        for index in b.body.argument_range(inst) {
            b.body.operands_mut(inst)[index] = self.pack(b, b.operand(index), false);
        }
        let Inst { op, ty, .. } = b.body[inst];
        let Some(id) = op.call_id() else { return Tail::None };
        let mut call = b.body[id];
        (call.function_type, call.attributes) =
            self.signature(b.module, call.function_type, call.attributes);
        let tail = call.tail;
        b.body[id] = call;
        if let (Op::Call(_), Some(carrier)) = (op, self.of(ty, true)) {
            let copy = b.emit_copy();
            (b.body[copy].ty, b.body[copy].flags) = (carrier.ty, Flags::NONE);
            b.body.set_attachments(copy, &[]);
            let value = if tail == Tail::Must {
                copy.into()
            } else {
                self.convert(b, copy.into(), ty, ty, true)
            };
            b.replace(value);
        }
        tail
    }

    /// Gives each carried argument its carrier's type, and its uses an instruction that the sweep
    /// replaces. `false` says that it is no result.
    fn stand_in_for_arguments(&self, body: &mut Body) -> Vec<(InstId, bool)> {
        let mut stand_ins = Vec::new();
        for index in 0..body.args.len() {
            if let Some(carrier) = self.of(body.args[index].ty, false) {
                let ty = std::mem::replace(&mut body.args[index].ty, carrier.ty);
                stand_ins.push(stand_in(body, Value::arg(index), ty));
            }
        }
        body.insert(body.layout[0], 0, &stand_ins);
        stand_ins.into_iter().map(|inst| (inst, false)).collect()
    }

    fn stand_in_for_result(&self, body: &mut Body, call: InstId) -> Option<(InstId, bool)> {
        let carrier = self.of(body[call].ty, true)?;
        let ty = std::mem::replace(&mut body[call].ty, carrier.ty);
        body[call].flags = Flags::NONE;
        body.set_attachments(call, &[]);
        let inst = stand_in(body, call.into(), ty);
        body.insert_after(call, inst);
        Some((inst, true))
    }

    fn pack(&self, b: &mut Builder, value: Value, is_result: bool) -> Value {
        let ty = b.type_of(value);
        self.of(ty, is_result)
            .map_or(value, |carrier| self.convert(b, value, carrier.ty, ty, is_result))
    }

    /// Puts a value of the type `carried` into its carrier or takes it out, whichever gives a `ty`.
    fn convert(
        &self,
        b: &mut Builder,
        value: Value,
        ty: TypeId,
        carried: TypeId,
        is_result: bool,
    ) -> Value {
        match self.of(carried, is_result).map(|carrier| carrier.form) {
            None => value,
            Some(Form::Fields) => {
                let types = &b.module.types;
                let members = |at| types.member(ty, at).zip(types.member(carried, at));
                let count = types.member_count(ty).unwrap_or(0);
                let fields: Vec<_> = (0..count).filter_map(members).collect();
                let fields = (0..).zip(fields).map(|(at, (ty, carried))| {
                    let field = b.extract_value(value, &[at]);
                    self.convert(b, field, ty, carried, is_result)
                });
                let fields: Vec<_> = fields.collect();
                b.record(ty, &fields)
            }
            Some(Form::Number) => {
                b.cast(if ty == carried { CastOp::FpTrunc } else { CastOp::FpExt }, value, ty)
            }
            Some(Form::Boxed) if ty != carried => {
                let bits = resize_bits(b, value, TypeId::I32);
                let boxed = b.binary_int(BinaryOp::Or, bits, -1 << u16::BITS);
                b.reinterpret(boxed, ty)
            }
            Some(Form::Bits | Form::Boxed) => resize_bits(b, value, ty),
        }
    }
}

/// An instruction of type `ty` that takes over the uses of `value`, and has it as its operand.
fn stand_in(body: &mut Body, value: Value, ty: TypeId) -> InstId {
    let inst = body.create(Op::Freeze, ty, &[]);
    body.map_operands(|operand| if operand == value { inst.into() } else { operand });
    body.set_operands(inst, &[value]);
    inst
}

/// Adds or drops lanes at the end, and bits at the top of each lane.
fn resize_bits(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    let integers = b.int_type_like(value, b.bits(value));
    let mut value = reinterpret_lanes(b, value, integers);
    match (b.lanes(integers), b.lanes(ty)) {
        (None, Some(_)) => {
            let zeros = b.module.null(ty);
            return b.insert_element(zeros, value, 0);
        }
        (Some(_), None) => value = b.extract_element(value, 0),
        (Some(old), Some(new)) if old != new => {
            let zeros = b.module.null(integers);
            value = b.shuffle(value, zeros, (0..new).map(|lane| lane.min(old)));
        }
        _ => {}
    }
    let wanted = b.int_type_like(value, b.type_bits(ty));
    let value = b.resize(value, wanted, false);
    reinterpret_lanes(b, value, ty)
}

/// Lane by lane, since old back ends lose lanes as they cast a whole vector of `half`.
fn reinterpret_lanes(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    let Some(lanes) = b.lanes(ty).filter(|_| b.type_of(value) != ty) else {
        return b.reinterpret(value, ty);
    };
    let (element, mut vector) = (b.module.types.scalar(ty), b.module.undef(ty));
    for at in 0..lanes {
        let lane = b.lane(value, at);
        let lane = b.reinterpret(lane, element);
        vector = b.insert_element(vector, lane, at);
    }
    vector
}
