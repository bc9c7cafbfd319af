//! Constants. New spellings become old ones, and an expression that a later release removed
//! becomes instructions where it is used in a function.

use super::flags::FlagFilter;
use crate::error::{Error, Result};
use crate::translate::catalog::{Architecture, LossClass, releases};
use crate::translate::dialect::{Capability, Construct, Target, expression_releases};
use crate::translate::model::{
    BinaryOp, Body, CastOp, ConstId, ConstKind, Constant, FastMap, InRange, InlineAsm, Module, Op,
    TypeId, Value,
};
use crate::translate::rewrite::{Editor, Losses};
use crate::translate::verify::LackingTypes;

/// Rewrites the constants that have an older form.
pub(crate) fn use_older_forms(
    module: &mut Module,
    target: &Target,
    losses: &mut Losses,
) -> Result<()> {
    let mut flags = FlagFilter::new(target);
    module.replace_constants(|module, value| {
        let Some(id) = value.as_const() else { return Ok(value) };
        let Constant { ty, kind, .. } = module.constants[id];
        let function = || module.constants.operands(id)[0];
        let is_local = |id| module.globals[id].dso_local || module.globals[id].linkage.is_local();
        let new_kind = match kind {
            ConstKind::Poison if !target.has(Capability::Poison) => ConstKind::Undef,
            // Without the pass that makes jump tables it is the function itself.
            ConstKind::NoCfi if !target.has(Capability::NoCfi) => return Ok(function()),
            // Nothing can sign or authenticate a pointer there.
            ConstKind::PtrAuth
                if !target.has(Capability::PtrAuthConstant)
                    && !target.triple.is_empty()
                    && target.triple.architecture != Architecture::AArch64 =>
            {
                losses.note_as(LossClass::Hardening, "the signature of a `ptrauth` constant", "");
                return Ok(function());
            }
            ConstKind::DsoLocalEquivalent
                if !target.has(Capability::DsoLocalEquivalent)
                    && function().as_global().is_some_and(is_local) =>
            {
                return Ok(function());
            }
            ConstKind::Expr { op, flags: present, in_range } => ConstKind::Expr {
                op: older_op(op, target),
                flags: flags.filter(module, op, ty, present),
                in_range: kept_range(in_range, target, losses),
            },
            _ => kind,
        };
        if new_kind == kind {
            return Ok(value);
        }
        let operands = module.constants.operands(id).to_vec();
        Ok(module.constants.intern(ty, new_kind, &operands))
    })?;
    flags.count_losses(losses);
    Ok(())
}

/// `ptrtoint` gives the same bits as `ptrtoaddr`, and promises less.
#[inline]
pub(super) fn older_op(op: Op, target: &Target) -> Op {
    match op {
        Op::Cast(CastOp::PtrToAddr) if !target.has(Capability::PtrToAddr) => {
            Op::Cast(CastOp::PtrToInt)
        }
        _ => op,
    }
}

fn kept_range(range: Option<InRange>, target: &Target, losses: &mut Losses) -> Option<InRange> {
    let needed = match range? {
        InRange::Index(_) => Capability::InRangeIndex,
        InRange::Bytes { .. } => Capability::InRangeBytes,
    };
    if !target.has(needed) {
        losses.note("flag", "inrange");
    }
    range.filter(|_| target.has(needed))
}

#[derive(Clone)]
struct Problem {
    refusal: Error,
    /// Instructions can compute the value.
    unfolds: bool,
}

/// The constants that the dialect cannot spell.
pub(super) struct ConstantCheck {
    /// Empty, as nearly always, or with every constant that contains one.
    problems: FastMap<ConstId, Problem>,
}

impl ConstantCheck {
    /// Also blanks such constants in metadata, where they only describe.
    pub fn new(module: &mut Module, target: &Target, types: &LackingTypes) -> Self {
        let mut check = Self { problems: FastMap::default() };
        for id in module.constants.ids() {
            let own = own_problem(module, id, target, types);
            if own.is_some() || !check.all_fine() {
                let inner = module
                    .constants
                    .operands(id)
                    .iter()
                    .filter_map(|&operand| check.problem(operand));
                if let Some(worst) =
                    own.iter().chain(inner).min_by_key(|problem| problem.unfolds).cloned()
                {
                    check.problems.insert(id, worst);
                }
            }
        }
        if !check.all_fine() {
            let blank = module.undef(TypeId::I8);
            module
                .metadata
                .map_values(|value| if check.problem(value).is_some() { blank } else { value });
        }
        check
    }

    #[inline]
    pub fn all_fine(&self) -> bool {
        self.problems.is_empty()
    }

    fn problem(&self, value: Value) -> Option<&Problem> {
        self.problems.get(&value.as_const()?)
    }

    pub fn check(&self, value: Value) -> Result<()> {
        self.problem(value).map_or(Ok(()), |problem| Err(problem.refusal.clone()))
    }

    /// Computes the removed expressions that a function uses.
    pub fn unfold(&self, module: &mut Module, body: &mut Body) {
        unfold(module, body, |value| self.problem(value).is_some_and(|problem| problem.unfolds));
    }
}

/// Computes constants that a function uses at its start, where they dominate every use, those of
/// phis too. Whatever contains a wanted constant must be wanted.
pub(crate) fn unfold(module: &mut Module, body: &mut Body, is_wanted: impl Fn(Value) -> bool) {
    let real_uses = body.inst_ids().filter(|&inst| !matches!(body[inst].op, Op::Debug(_)));
    let mut pending: Vec<_> = real_uses.flat_map(|inst| body.operands(inst)).copied().collect();
    let mut needed = std::collections::BTreeSet::new();
    while let Some(value) = pending.pop() {
        let id = value.as_const().filter(|_| is_wanted(value));
        if let Some(id) = id.filter(|id| needed.insert(id.index())) {
            pending.extend(module.constants.operands(id));
        }
    }
    if needed.is_empty() {
        return;
    }
    let mut editor = Editor::new(module, body);
    editor.advance();
    let mut computed = FastMap::<Value, Value>::default();
    // Operands have smaller ids, so they come first.
    for id in needed.into_iter().map(ConstId::new) {
        let operands = editor.module.constants.operands(id).iter();
        let operands: Vec<_> =
            operands.map(|operand| *computed.get(operand).unwrap_or(operand)).collect();
        computed.insert(id.into(), compute(&mut editor, id, &operands));
    }
    while editor.advance().is_some() {}
    body.map_operands(|operand| *computed.get(&operand).unwrap_or(&operand));
}

fn own_problem(
    module: &Module,
    id: ConstId,
    target: &Target,
    types: &LackingTypes,
) -> Option<Problem> {
    let Constant { ty, kind, .. } = module.constants[id];
    let writable = types.check(ty).and_then(|()| match kind {
        ConstKind::Expr { op, .. } => op.explicit_type().map_or(Ok(()), |ty| types.check(ty)),
        ConstKind::DsoLocalEquivalent => target.require(Capability::DsoLocalEquivalent),
        ConstKind::PtrAuth => target.require(Capability::PtrAuthConstant),
        ConstKind::InlineAsm(asm) => check_assembly(module, asm, target),
        _ => Ok(()),
    });
    match (writable, kind) {
        (Err(refusal), _) => Some(Problem { refusal, unfolds: false }),
        (Ok(()), ConstKind::Expr { op, .. }) if !target.within(expression_releases(op)) => {
            let construct = format!("the constant expression `{}`", op.name());
            let divides = matches!(
                op,
                Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
            );
            let divisor =
                module.constants.operands(id).last().and_then(|&last| module.as_i64(last));
            // A division that may trap must not run earlier than it did.
            let unfolds = !divides || divisor > Some(0);
            Some(Problem { refusal: target.refusal(&construct, expression_releases(op)), unfolds })
        }
        _ => None,
    }
}

fn check_assembly(module: &Module, asm: InlineAsm, target: &Target) -> Result<()> {
    target.require_each([(asm.can_unwind, Capability::UnwindingAsm)])?;
    let mut constraints = module.constants.bytes[asm.constraints].split(|&byte| byte == b',');
    if !constraints.any(|constraint| constraint.starts_with(b"={@cc")) {
        return Ok(());
    }
    let releases = match target.triple.architecture {
        Architecture::AArch64 => releases!(17),
        Architecture::SystemZ => releases!(22),
        _ => releases!(9),
    };
    target.require(Construct { name: "inline assembly with a flag as an output", releases })
}

fn compute(editor: &mut Editor, id: ConstId, operands: &[Value]) -> Value {
    let Constant { ty, kind, .. } = editor.module.constants[id];
    if let ConstKind::Expr { op, flags, .. } = kind {
        let inst = editor.emit_inst(op, ty, operands);
        editor.body[inst].flags = flags;
        return inst.into();
    }
    let (blank, is_vector) = (editor.module.undef(ty), editor.module.types.lanes(ty).is_some());
    (0..).zip(operands).fold(blank, |whole, (at, &member)| {
        if is_vector {
            editor.insert_element(whole, member, at)
        } else {
            editor.insert_value(whole, member, &[at])
        }
    })
}
