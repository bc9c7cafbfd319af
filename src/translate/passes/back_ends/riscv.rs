//! The early releases of the RISC-V back end, above all its first, LLVM 9.

use crate::error::Result;
use crate::translate::catalog::{Architecture, AttrKind, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    Align, AttrSlot, Attribute, BinaryOp, Call, CastOp, ConstKind, InstId, Module, Op, TypeId,
    Value,
};
use crate::translate::rewrite::{Builder, sweep};

const STACK_ALIGNMENT: Align = Align::from_log2(4);

/// Refuses what they cannot compile.
pub(crate) fn check(module: &Module, target: &Target) -> Result<()> {
    if target.triple.architecture != Architecture::RiscV || !target.is_older() {
        return Ok(());
    }
    if target.within(releases!(13, 14)) && releases!(15).contains(target.source) {
        check_distances(module, target)?;
    }
    if !target.within(releases!(10)) {
        check_realignment(module, target)?;
    }
    Ok(())
}

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.triple.architecture != Architecture::RiscV
        || !target.within(releases!(9, 9))
        || !target.is_older()
    {
        return Ok(());
    }
    sweep(module, target, align_by_arithmetic)?;
    let may_unwind =
        |list| module.attributes.find(list, AttrSlot::Function, AttrKind::NoUnwind).is_none();
    let functions = module.live_globals().filter_map(|(_, global)| global.as_function());
    if !functions.filter(|it| it.body.is_some()).any(|function| may_unwind(function.attributes)) {
        return Ok(());
    }
    repeat_frame_descriptions(module, target)
}

/// Their assemblers have no relocation for the 64-bit distance that profile data holds.
fn check_distances(module: &Module, target: &Target) -> Result<()> {
    let constants = &module.constants;
    let is_distance = |&member: &Value| {
        matches!(
            constants.kind_of(member),
            Some(ConstKind::Expr { op: Op::Binary(BinaryOp::Sub), .. })
        ) && module.type_of_constant(member) == TypeId::I64
    };
    for (id, global) in module.live_globals() {
        let initializer = global.as_variable().and_then(|it| it.initializer?.as_const());
        let record = initializer.filter(|&it| constants[it].kind == ConstKind::Aggregate);
        if record.is_some_and(|it| constants.operands(it).iter().any(is_distance)) {
            let construct = "the 64-bit distance between two symbols on RISC-V";
            target.defer(module, id, target.refusal(construct, releases!(15)))?;
        }
    }
    Ok(())
}

fn check_realignment(module: &Module, target: &Target) -> Result<()> {
    for (id, global) in module.live_globals() {
        let Some(body) =
            global.body().filter(|_| module.function_string(id, "stackrealign").is_some())
        else {
            continue;
        };
        let grows = |inst: InstId| {
            matches!(body[inst].op, Op::Alloca { .. }) && !body.operands(inst)[0].is_constant()
        };
        if body.inst_ids().any(grows) {
            let construct = "realigning a frame of variable size on RISC-V";
            target.defer(module, id, target.refusal(construct, releases!(10)))?;
        }
    }
    Ok(())
}

/// LLVM 9 cannot realign a frame that also has an array of variable size.
fn align_by_arithmetic(b: &mut Builder) -> Result<()> {
    let inst = b.body[b.current()];
    let Op::Alloca { allocated, align: Some(align), inalloca: false, swifterror: false } = inst.op
    else {
        return Ok(());
    };
    if align <= STACK_ALIGNMENT {
        return Ok(());
    }
    let (word, slack) = (b.int_type_for(inst.ty), i128::from(align.bytes() - 1));
    let element = i128::from(b.target.layout.size(&b.module.types, allocated));
    let count = b.operand(0);
    let size = match b.module.constants.as_u64(count) {
        Some(count) => b.module.int(word, element.wrapping_mul(count.into()).wrapping_add(slack)),
        None => {
            let count = b.resize(count, word, false);
            let size = b.binary_int(BinaryOp::Mul, count, element);
            b.binary_int(BinaryOp::Add, size, slack)
        }
    };
    let op = Op::Alloca {
        allocated: TypeId::I8,
        align: Some(STACK_ALIGNMENT),
        inalloca: false,
        swifterror: false,
    };
    let start = b.emit(op, inst.ty, &[size]);
    let (zero, address) = (b.module.int(word, 0), b.cast(CastOp::PtrToInt, start, word));
    let negated = b.binary(BinaryOp::Sub, zero, address);
    let gap = b.binary_int(BinaryOp::And, negated, slack);
    let aligned = b.offset(TypeId::I8, start, gap);
    b.replace(aligned);
    Ok(())
}

/// It describes the frame as gone from the first epilogue on, so nothing unwinds from a call that
/// lies after one. Each call is preceded by the description that held at the function's start.
fn repeat_frame_descriptions(module: &mut Module, target: &Target) -> Result<()> {
    let attributes = module.attributes.only_no_unwind();
    let function_type = module.types.function(TypeId::VOID, &[], false);
    let [remember, repeat] = [".cfi_remember_state", ".cfi_restore_state\n.cfi_remember_state"]
        .map(|text| module.inline_asm(function_type, text.as_bytes(), b"", true));
    let directive = Call { attributes, ..Call::new(function_type) };
    sweep(module, target, |b| {
        let is_intrinsic = |b: &Builder| {
            b.operand(0).as_global().is_some_and(|id| b.module.globals[id].is_intrinsic())
        };
        if b.body[b.current()].op.is_call() && !is_intrinsic(b) {
            b.emit_call(directive, TypeId::VOID, &[repeat]);
        } else if b.body[b.current()].op == Op::Resume {
            // The back end would make this call in a block of its own.
            let pair = b.operand(0);
            let exception = b.extract_value(pair, &[0]);
            b.emit_call(directive, TypeId::VOID, &[repeat]);
            b.call_named("_Unwind_Resume", TypeId::VOID, &[exception]);
            b.emit(Op::Unreachable, TypeId::VOID, &[]);
            b.remove();
        }
        Ok(())
    })?;
    for global in module.globals.items_mut() {
        let Some(function) = global.as_function_mut() else { continue };
        let Some(body) = &mut function.body else { continue };
        let start = body.create_call(directive, TypeId::VOID, &[remember]);
        body.insert(body.layout[0], 0, &[start]);
        // Any function may get these directives by inlining, and they need a description to be in.
        function.attributes =
            module.attributes.edit(function.attributes, AttrSlot::Function, |set| {
                set.push(Attribute::Flag(AttrKind::UwTable));
                // Such a call cannot be inlined into a frame that catches the exception.
                if function.personality.is_some() {
                    set.retain(|attribute| attribute.kind() != Some(AttrKind::AlwaysInline));
                    set.push(Attribute::Flag(AttrKind::NoInline));
                }
            });
    }
    Ok(())
}
