//! `callbr`. From LLVM 15 its labels are no arguments, and their constraint is `!i`. Before, they are
//! block addresses among the arguments, and no block may be a target twice.

use crate::error::Result;
use crate::translate::catalog::{Release, releases};
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{
    AttrSlot, BlockId, Body, Cfg, ConstKind, Dominators, GlobalId, InlineAsm, InstId, Module, Op,
    TypeId, Value,
};

/// Where the labels stand among the operands of the assembly.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    ArgumentsBeforeTiedInputs,
    LastArguments,
    Constraints,
}

impl Form {
    fn of(release: Release) -> Self {
        match release {
            _ if Capability::CallBrLabelConstraints.releases().contains(release) => {
                Self::Constraints
            }
            _ if releases!(14).contains(release) => Self::LastArguments,
            _ => Self::ArgumentsBeforeTiedInputs,
        }
    }
}

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let mut is_type_of_assembly = vec![false; module.types.len()];
    for id in module.constants.ids() {
        if let ConstKind::InlineAsm(asm) = module.constants[id].kind {
            is_type_of_assembly[asm.function_type.index()] = true;
        }
    }
    if !is_type_of_assembly.contains(&true) {
        return Ok(());
    }
    module.for_each_body(|module, function, body| {
        let mut calls = body.find_calls(|call| is_type_of_assembly[call.function_type.index()]);
        if !calls.any(|inst| matches!(body[inst].op, Op::CallBr(_))) {
            return Ok(());
        }
        drop(calls);
        for block in body.layout.clone() {
            let inst =
                body.terminator(block).filter(|&inst| matches!(body[inst].op, Op::CallBr(_)));
            if let Some(Err(error)) =
                inst.map(|inst| lower_one(module, body, target, function, block, inst))
            {
                target.defer(module, function, error)?;
            }
        }
        Ok(())
    })
}

fn lower_one(
    module: &mut Module,
    body: &mut Body,
    target: &Target,
    function: GlobalId,
    block: BlockId,
    inst: InstId,
) -> Result<()> {
    let has_result = body[inst].ty != TypeId::VOID;
    target.require_each([(true, Capability::CallBr), (has_result, Capability::CallBrResult)])?;
    let [from, to] = [target.source, target.dialect.release()].map(Form::of);
    if from == Form::Constraints && to != Form::Constraints {
        separate_targets(body, block, inst);
    }
    if has_result
        && Capability::CallBrResultOnEveryEdge.releases().contains(target.source)
        && !target.has(Capability::CallBrResultOnEveryEdge)
        && !is_used_only_after_falling_through(body, block, inst)
    {
        target.require(Capability::CallBrResultOnEveryEdge)?;
    }
    if from != to {
        move_labels(module, body, function, inst, to).ok_or_else(|| {
            target.refusal_because(
                "a `callbr` with unusual operands",
                "its labels have another place there",
            )
        })?;
    }
    Ok(())
}

/// Leads each label that repeats an earlier target through a block of its own.
fn separate_targets(body: &mut Body, block: BlockId, inst: InstId) {
    let mut seen = Vec::new();
    for index in 0..body.operands(inst).len() {
        let Some(label) = body.operands(inst)[index].as_block() else { continue };
        if !seen.contains(&label) {
            seen.push(label);
            continue;
        }
        let jump = body.create(Op::Br, TypeId::VOID, &[label.into()]);
        let detour = body.add_block(&[jump]);
        body.layout.push(detour);
        body.operands_mut(inst)[index] = detour.into();
        body.redirect_phis(label.into(), block, detour);
    }
}

fn is_used_only_after_falling_through(body: &Body, block: BlockId, inst: InstId) -> bool {
    let (cfg, mut dominators) = (Cfg::of(body), Dominators::default());
    dominators.compute(&cfg);
    let &[next, ref labels @ ..] = cfg.successors(block) else { return false };
    let is_own_edge = !labels.contains(&next);
    let is_own_block = is_own_edge
        && cfg
            .predecessors(next)
            .iter()
            .all(|&from| from == block || dominators.dominates(next, from));
    let comes_after = |place| is_own_block && dominators.dominates(next, place);
    dominators.reachable().all(|place| {
        body.insts_of(place).iter().all(|&user| match body[user].op {
            Op::Phi => body.incoming(user).all(|(value, from)| {
                value != inst.into()
                    || comes_after(from)
                    || from == block && place == next && is_own_edge
            }),
            Op::Debug(_) => true,
            _ => !body.operands(user).contains(&inst.into()) || comes_after(place),
        })
    })
}

/// An operand of the assembly.
struct Operand<'a> {
    /// What the text calls it.
    number: usize,
    constraint: &'a [u8],
    argument: Option<usize>,
}

fn move_labels(
    module: &mut Module,
    body: &mut Body,
    function: GlobalId,
    inst: InstId,
    to: Form,
) -> Option<()> {
    let &ConstKind::InlineAsm(asm) = module.constants.kind_of(body.operands(inst)[0])? else {
        return None;
    };
    let mut arguments = body.arguments(inst).to_vec();
    let rest = body.operands(inst)[1 + arguments.len()..].to_vec();
    let labels: Vec<_> = rest.iter().filter_map(|operand| operand.as_block()).skip(1).collect();
    let constraints = module.constants.bytes[asm.constraints].to_vec();
    let (mut operands, clobbers) = parse_constraints(&constraints);

    let is_label = |operand: &Operand| match operand.argument {
        None => operand.constraint.starts_with(b"!"),
        Some(at) => arguments.get(at).is_some_and(|&argument| {
            matches!(module.constants.kind_of(argument), Some(ConstKind::BlockAddress(_)))
        }),
    };
    // Inputs that only hold the address of some label come before those that are targets.
    let mut found: Vec<_> = operands.iter().filter(|it| is_label(it)).map(|it| it.number).collect();
    found.drain(..found.len().checked_sub(labels.len())?);
    let mut moved: Vec<_> = operands.extract_if(.., |it| found.contains(&it.number)).collect();
    for (operand, &label) in moved.iter_mut().zip(&labels) {
        let address = module.constants.intern(
            TypeId::PTR,
            ConstKind::BlockAddress(label),
            &[function.into()],
        );
        if operand.argument.is_some_and(|at| arguments.get(at) != Some(&address)) {
            return None;
        }
        operand.constraint = if to == Form::Constraints { b"!i" } else { b"X" };
        operand.argument = (to != Form::Constraints).then_some(arguments.len());
        arguments.push(address);
    }
    if to == Form::ArgumentsBeforeTiedInputs {
        moved.extend(operands.extract_if(.., |it| it.constraint[0].is_ascii_digit()));
    }
    operands.extend(moved);

    let order: Vec<_> = operands.iter().filter_map(|operand| operand.argument).collect();
    let arguments: Vec<Value> =
        order.iter().map(|&at| arguments.get(at).copied()).collect::<Option<_>>()?;
    let params: Vec<_> = arguments.iter().map(|&argument| module.type_of(body, argument)).collect();
    let function_type = module.types.function(body[inst].ty, &params, false);
    let call = body.call_mut(inst)?;
    let slots = module.attributes.slots(call.attributes).filter_map(|(slot, set)| match slot {
        AttrSlot::Param(old) => {
            Some((AttrSlot::Param(order.iter().position(|&at| at == old)?), set))
        }
        _ => Some((slot, set)),
    });
    let slots: Vec<_> = slots.collect();
    (call.function_type, call.attributes) = (function_type, module.attributes.intern_list(slots));

    let text = renumbered(&module.constants.bytes[asm.text], &operands);
    let constraints: Vec<_> =
        operands.iter().map(|operand| operand.constraint).chain(clobbers).collect();
    let [text, constraints] =
        [text, constraints.join(&b',')].map(|it| module.constants.bytes.intern(&it));
    let asm = InlineAsm { function_type, text, constraints, ..asm };
    let callee = module.constants.intern(TypeId::PTR, ConstKind::InlineAsm(asm), &[]);
    body.set_operands(inst, &[&[callee], &arguments[..], &rest].concat());
    Some(())
}

/// The operands and the clobbers.
fn parse_constraints(constraints: &[u8]) -> (Vec<Operand<'_>>, Vec<&[u8]>) {
    let all = constraints.split(|&byte| byte == b',').filter(|it| !it.is_empty());
    let (clobbers, others): (Vec<_>, Vec<_>) = all.partition(|it| it.starts_with(b"~"));
    let mut arguments = 0..;
    let operands = others.into_iter().enumerate().map(|(number, constraint)| {
        let is_argument = !matches!(constraint[0], b'=' | b'!') || constraint.starts_with(b"=*");
        Operand { number, constraint, argument: is_argument.then(|| arguments.next()).flatten() }
    });
    (operands.collect(), clobbers)
}

/// The text with each `$1` and `${1:l}` naming its operand's new place.
fn renumbered(mut text: &[u8], operands: &[Operand]) -> Vec<u8> {
    let mut new = Vec::new();
    while let Some(dollar) = text.iter().position(|&byte| byte == b'$') {
        let start = dollar + 1 + usize::from(matches!(text.get(dollar + 1), Some(b'{' | b'$')));
        new.extend_from_slice(&text[..start]);
        let is_escape = text[dollar..].starts_with(b"$$");
        text = &text[start..];
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit() && !is_escape).count();
        let number = str::from_utf8(&text[..digits]).ok().and_then(|digits| digits.parse().ok());
        if let Some(place) = operands.iter().position(|operand| Some(operand.number) == number) {
            new.extend_from_slice(place.to_string().as_bytes());
            text = &text[digits..];
        }
    }
    new.extend_from_slice(text);
    new
}
