//! Arguments and results that two releases of a back end put in different places. Code from
//! elsewhere expects the producer's places, so such a value travels as one of another type, which the
//! dialect puts there.

use crate::error::Result;
use crate::translate::catalog::{Architecture, AttrKind, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    AttrListId, AttrSlot, Body, CastOp, ConstKind, Flags, FloatKind, GlobalId, Inst, InstId,
    Module, Op, Tail, Type, TypeId, Value,
};
use crate::translate::rewrite::{Builder, Editor};

/// Before these, a back end makes the lanes of a short vector wider, and not their number greater.
const X86_WIDENS_VECTORS: Releases = releases!(10);
const X86_HALF_IN_VECTOR_REGISTER: Releases = releases!(15);
/// Before, it is passed as a `float`.
const X86_HALF_AS_INTEGER: Releases = releases!(11, 14);
const WASM_WIDENS_VECTORS: Releases = releases!(14);
const VECTOR_REGISTER_BITS: u32 = 128;
const WIDEST_REGISTER_BITS: u32 = 512;

/// How a value is put into its carrier.
#[derive(Clone, Copy)]
enum Form {
    /// Its lanes are the carrier's first, and their bits the lowest there.
    Bits,
    /// The carrier is the same number with more precision.
    Number,
    /// Each field of a struct has its own form.
    Fields,
}

#[derive(Clone, Copy)]
struct Carrier {
    ty: TypeId,
    form: Form,
}

/// By the index of the type that is carried.
struct Carriers {
    arguments: Vec<Option<Carrier>>,
    results: Vec<Option<Carrier>>,
}

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if !target.triple.is_x86() && target.triple.architecture != Architecture::Wasm {
        return Ok(());
    }
    let carriers = Carriers {
        arguments: find_carriers(module, target, false),
        results: find_carriers(module, target, true),
    };
    if !module.types.ids().any(|ty| carriers.affect(module, ty)) {
        return Ok(());
    }
    // A declaration may say nothing of the processor, so the definitions speak for it.
    let has_them =
        |id| module.globals[id].body().is_some() && has_vector_registers(module, target, id);
    if !module.globals.ids().any(has_them) {
        return Ok(());
    }
    for id in module.global_ids() {
        let global = &module.globals[id];
        if global.as_function().is_none() || global.is_intrinsic() {
            continue;
        }
        let outcome =
            module.with_body(id, |module, body| carriers.rewrite_body(module, body, target, id));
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

fn has_vector_registers(module: &Module, target: &Target, function: GlobalId) -> bool {
    if target.triple.architecture == Architecture::Wasm {
        return module.stated_feature(function, "simd128") == Some(true);
    }
    let by_default = target.triple.architecture == Architecture::X86_64
        || module.function_string(function, "target-cpu") == Some("pentium4");
    module.stated_feature(function, "sse2").unwrap_or(by_default)
        && module.stated_feature(function, "soft-float") != Some(true)
}

fn find_carriers(module: &mut Module, target: &Target, is_result: bool) -> Vec<Option<Carrier>> {
    let mut carriers: Vec<Option<Carrier>> = Vec::with_capacity(module.types.len());
    for ty in module.types.ids() {
        let carrier = match module.types.as_struct(ty).filter(|record| record.name.is_none()) {
            Some(record) => {
                let carried = |field: &TypeId| carriers.get(field.index()).copied().flatten();
                record
                    .fields
                    .iter()
                    .find_map(carried)
                    .map(|_| {
                        let fields = record
                            .fields
                            .iter()
                            .map(|field| carried(field).map_or(*field, |it| it.ty));
                        (fields.collect::<Vec<_>>(), record.packed)
                    })
                    .map(|(fields, packed)| Carrier {
                        ty: module.types.literal_struct(&fields, packed),
                        form: Form::Fields,
                    })
            }
            None => carrier(module, target, ty, is_result),
        };
        carriers.push(carrier);
    }
    carriers
}

fn carrier(module: &mut Module, target: &Target, ty: TypeId, is_result: bool) -> Option<Carrier> {
    let loses = |releases: Releases| releases.contains(target.source) && !target.within(releases);
    let gains = |releases: Releases| !releases.contains(target.source) && target.within(releases);
    let (scalar, lanes) = match module.types[ty] {
        Type::Vector { element, len, scalable: false } => (element, Some(len)),
        _ => (ty, None),
    };
    let is_x86 = target.triple.is_x86();
    let widens = if is_x86 { X86_WIDENS_VECTORS } else { WASM_WIDENS_VECTORS };
    let is_half = is_x86 && module.types.float_kind(scalar) == Some(FloatKind::Half);
    let bits = module.types.scalar_bits(scalar).filter(|bits| matches!(bits, 8 | 16 | 32))?;
    let total = bits.checked_mul(lanes.unwrap_or(1).checked_next_power_of_two()?)?;
    if total > WIDEST_REGISTER_BITS {
        return None;
    }
    let types = &mut module.types;
    let (ty, form) = match lanes {
        _ if is_half && loses(X86_HALF_IN_VECTOR_REGISTER) => match lanes {
            // On the stack it takes a word. The 32-bit convention returns a `float` in an x87 register.
            None if !is_result || target.triple.architecture == Architecture::X86_64 => {
                (TypeId::FLOAT, Form::Bits)
            }
            _ => (types.vector(TypeId::I16, total.max(VECTOR_REGISTER_BITS) / bits), Form::Bits),
        },
        None if is_half && gains(X86_HALF_IN_VECTOR_REGISTER) => match loses(X86_HALF_AS_INTEGER) {
            true => (TypeId::I16, Form::Bits),
            false => (TypeId::FLOAT, Form::Number),
        },
        None if is_half && loses(X86_HALF_AS_INTEGER) => (TypeId::I16, Form::Bits),
        None if is_half && gains(X86_HALF_AS_INTEGER) => (TypeId::FLOAT, Form::Number),
        Some(lanes @ 2..) if types.int_bits(scalar).is_some() && total < VECTOR_REGISTER_BITS => {
            if loses(widens) {
                (types.vector(scalar, VECTOR_REGISTER_BITS / bits), Form::Bits)
            } else if gains(widens) {
                let lanes = lanes.next_power_of_two();
                let lane = types.int(VECTOR_REGISTER_BITS / lanes);
                (types.vector(lane, lanes), Form::Bits)
            } else {
                return None;
            }
        }
        _ => return None,
    };
    Some(Carrier { ty, form })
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
    ) -> Result<()> {
        let is_affected = |body: &Body, module: &Module, inst: InstId| {
            let callee = body.operands(inst).first().copied();
            body[inst].op.as_call().is_some_and(|call| self.affect(module, call.function_type))
                && callee.is_some_and(|callee| {
                    !matches!(module.constants.kind_of(callee), Some(ConstKind::InlineAsm(_)))
                        && !callee.as_global().is_some_and(|id| module.globals[id].is_intrinsic())
                })
        };
        let mut calls: Vec<_> =
            body.inst_ids().filter(|&inst| is_affected(body, module, inst)).collect();
        calls.sort_unstable();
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
        let Inst { mut op, ty, .. } = b.body[inst];
        let Some(call) = op.as_call_mut() else { return Tail::None };
        (call.function_type, call.attributes) =
            self.signature(b.module, call.function_type, call.attributes);
        let tail = call.tail;
        b.body[inst].op = op;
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
                let fields: Vec<_> =
                    b.module.types[ty].parts().zip(b.module.types[carried].parts()).collect();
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
            Some(Form::Bits) => resize_bits(b, value, ty),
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
