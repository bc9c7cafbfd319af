//! Inline PTX with the constraint `b`, for a predicate, which not every compiler of libNVVM has. The
//! operand becomes a word, and the text gets a predicate of its own in its place.

use crate::error::Result;
use crate::translate::model::{AttrSlot, Call, ConstKind, InlineAsm, Op, Predicate, TypeId, Value};
use crate::translate::rewrite::Builder;

use super::ptx;

pub(crate) fn rewrite(b: &mut Builder) -> Result<()> {
    let inst = b.current();
    let Op::Call(call) = b.body[inst].op else { return Ok(()) };
    let call = b.body[call];
    let Some(&ConstKind::InlineAsm(asm)) = b.module.constants.kind_of(b.operand(0)) else {
        return Ok(());
    };
    let (result, mut arguments) = (b.body[inst].ty, b.body.arguments(inst).to_vec());
    let outputs = ptx::outputs(b, result);
    let types: Vec<_> =
        outputs.iter().copied().chain(arguments.iter().map(|&it| b.type_of(it))).collect();
    let [text, constraints] = [asm.text, asm.constraints]
        .map(|id| String::from_utf8_lossy(&b.module.constants.bytes[id]).into_owned());
    let mut constraints: Vec<_> = constraints.split(',').map(String::from).collect();
    let is_predicate =
        |at: usize| types.get(at) == Some(&TypeId::I1) && constraints[at].ends_with('b');
    let predicates: Vec<_> = (0..constraints.len()).filter(|&at| is_predicate(at)).collect();
    if predicates.is_empty() {
        return Ok(());
    }
    let is_odd =
        |it: &String| it.contains('*') || it.parse().is_ok_and(|tied| predicates.contains(&tied));
    if constraints.iter().any(is_odd) {
        let construct =
            "inline assembly with a predicate that is tied, or beside a memory operand,";
        return Err(b.target.refusal_because(construct, "pass the predicate as an `i32`"));
    }

    let (mut before, mut after, mut held) = (String::new(), String::new(), outputs.clone());
    for &at in &predicates {
        constraints[at] = constraints[at].replace('b', "r");
        before += &format!(".reg .pred operand_{at}; ");
        if let Some(output) = held.get_mut(at) {
            *output = TypeId::I32;
            after += &format!("selp.u32 ${at}, 1, 0, operand_{at}; ");
        } else {
            let argument = &mut arguments[at - outputs.len()];
            *argument = b.resize(*argument, TypeId::I32, false);
            before += &format!("setp.ne.u32 operand_{at}, ${at}, 0; ");
        }
    }
    let text = format!("{{ {before}\n{}\n{after}}}", substitute(&text, &predicates));
    let returned = match held[..] {
        [] => TypeId::VOID,
        [one] => one,
        _ => b.module.types.literal_struct(&held, false),
    };
    let params: Vec<_> = arguments.iter().map(|&argument| b.type_of(argument)).collect();
    let function_type = b.module.types.function(returned, &params, false);
    let [text, constraints] =
        [text, constraints.join(",")].map(|it| b.module.constants.bytes.intern(it.as_bytes()));
    let asm = ConstKind::InlineAsm(InlineAsm { function_type, text, constraints, ..asm });
    let callee = b.module.constants.intern(TypeId::PTR, asm, &[]);
    let own = b.module.attributes.slot(call.attributes, AttrSlot::Function);
    let attributes = b.module.attributes.intern_list([(AttrSlot::Function, own)]);
    let call = Call { attributes, ..Call::new(function_type) };
    let value = b.emit_call(call, returned, &[&[callee], &arguments[..]].concat());

    let mut parts: Vec<Value> = Vec::new();
    for (at, (&output, &held)) in (0..).zip(outputs.iter().zip(&held)) {
        let part = if outputs.len() == 1 { value } else { b.extract_value(value, &[at]) };
        parts.push(if output == held { part } else { b.cmp_int(Predicate::Ne, part, 0) });
    }
    match parts[..] {
        [] => b.remove(),
        [only] => b.replace(only),
        _ => {
            let record = b.record(result, &parts);
            b.replace(record);
        }
    }
    Ok(())
}

/// Puts the name of its predicate for each `$N` and `${N}` of these operands.
fn substitute(mut text: &str, predicates: &[usize]) -> String {
    let mut new = String::new();
    while let Some((before, rest)) = text.split_once('$') {
        new += before;
        let (number, after) = match rest.strip_prefix('{').and_then(|it| it.split_once('}')) {
            Some(braced) => braced,
            None if rest.starts_with('$') => rest.split_at(1),
            None => rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())),
        };
        match number.parse().ok().filter(|at| predicates.contains(at)) {
            Some(at) => new += &format!("operand_{at}"),
            None => new.extend(["$", &rest[..rest.len() - after.len()]]),
        }
        text = after;
    }
    new + text
}
