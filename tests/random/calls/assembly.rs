//! Inline assembly, and that of the module.

use llvm_compat::{InlineAsm, Result};

use super::Call;
use crate::limits;
use crate::scene::Scene;

pub const CALLS: &[Call] = &[inline, inline, inline, directive];

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", "", "", "nop", "/* $0 */", "/* $0 $1 */", "/* ${0:c} */", "/* ${0:w} ${1:a} */", "${:uid}:",
    "$(nop$|nop$)", "frobnicate",
];

#[rustfmt::skip]
const DIRECTIVES: &[&str] = &[
    "", "nop", ".text", ".globl own\nown:", "f:", ".section mine", ".byte 1", ".p2align 4",
    ".set own, f", ".long missing - f", ".cfi_endproc", ".no_such_directive",
];

fn directive(s: &Scene<'_>) -> Result<()> {
    let text = s.dice.pick(DIRECTIVES);
    s.m.add_assembly(if limits::has_directive(text, s.family) { text } else { "" })
}

fn code(s: &Scene<'_>) -> String {
    match s.dice.below(10) {
        0..4 => "r".into(),
        4..6 => s.dice.word("m i n s X g rm imr p").into(),
        6..9 => s.dice.word(s.family.constraints).into(),
        _ => format!("{{{}}}", s.dice.word(s.family.registers)),
    }
}

fn inline(s: &Scene<'_>) -> Result<()> {
    let (mut constraints, mut outputs, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..s.dice.pick(&[0, 1, 1, 2]) {
        constraints.push(format!("{}{}", s.dice.pick(&["=", "=", "=&"]), code(s)));
        outputs.push(s.types().any()?);
    }
    for _ in 0..s.dice.below(3) {
        let (constraint, argument) = match (s.dice.below(6), outputs.first()) {
            (0, _) => (s.dice.word("*m *m *r *X").into(), s.pointer()?),
            (1, Some(&tied)) => ("0".into(), s.value(tied)?),
            _ => (code(s), s.any_value()?),
        };
        constraints.push(constraint);
        arguments.push(argument);
    }
    if s.dice.percent(30) {
        constraints
            .push(format!("~{{{}}}", s.dice.pick(&["memory", s.dice.word(s.family.registers)])));
    }
    let result = match outputs[..] {
        [] => s.m.void(),
        [only] => only,
        _ => s.m.struct_type(&outputs)?,
    };
    let constraints = constraints.join(",");
    let assembly = InlineAsm::new(s.dice.pick(TEXTS), &constraints)
        .side_effects(s.dice.flip())
        .align_stack(s.dice.percent(10))
        .intel_syntax(s.dice.percent(10))
        .can_unwind(s.dice.percent(10));
    s.keep(s.b.inline_asm(assembly, result, &arguments)?)
}
