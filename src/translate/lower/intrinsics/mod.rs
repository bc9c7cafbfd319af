//! Intrinsics. An old reader takes an unknown `llvm.*` name for an ordinary function, so each one
//! is kept only if the dialect is known to have it; else it is respelt, expanded or refused.

mod float;
mod integer;
mod known;
mod library;
mod memory;
pub(super) mod quadruple;
mod signatures;
mod vector;

use std::rc::Rc;

pub(super) use self::float::Format as FloatFormat;
use self::known::{Known, listed};
use self::signatures::Respelling;
use super::builder::Builder;
use super::losses::Losses;
use super::target::Target;
use super::types::TypeCheck;
use crate::error::{Error, Result, fail};
use crate::translate::dialect::{Span, span};
use crate::translate::model::{
    FloatKind, FunctionType, GlobalId, Module, Op, Type, TypeId, Types, Value,
};

const PREFIX: &str = "llvm.";

/// One use of an intrinsic.
#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    /// Without `llvm.` and without type suffixes.
    pub name: &'a str,
    pub result: TypeId,
    pub arguments: &'a [Value],
}

/// Builds what has the same effect, and gives the result: any value if there is none.
type Expansion = fn(&mut Builder, Use) -> Result<Value>;

impl Use<'_> {
    /// An expansion may take a step for each bit, lane and member, or for each pair of them.
    fn check_size(self, b: &Builder) -> Result<()> {
        const MOST_BITS: u32 = 1 << 12;
        const MOST_LANES: u32 = 1 << 12;
        const MOST_MEMBERS: u64 = 32;
        let types = &b.module.types;
        let members = types.member_count(self.result).filter(|_| types.is_aggregate(self.result));
        let is_small = |ty| b.type_bits(ty) <= MOST_BITS && types.lanes(ty) <= Some(MOST_LANES);
        let arguments = self.arguments.iter().map(|&argument| b.type_of(argument));
        let mut all = arguments.chain([self.result]).chain(types[self.result].parts());
        if members.max(Some(self.arguments.len() as u64)) > Some(MOST_MEMBERS) || !all.all(is_small)
        {
            fail!(
                LimitExceeded,
                "`{PREFIX}{}` is rewritten for up to {MOST_BITS} bits, {MOST_LANES} lanes and {MOST_MEMBERS} arguments or results",
                self.name
            );
        }
        Ok(())
    }

    /// The first `N` arguments.
    fn take<const N: usize>(self) -> Result<[Value; N]> {
        match self.arguments.first_chunk() {
            Some(arguments) => Ok(*arguments),
            None => fail!(Verify, "`llvm.{}` has too few arguments", self.name),
        }
    }

    /// The number in an argument that must be constant.
    fn immediate(self, b: &Builder, argument: Value) -> Result<i64> {
        b.module.as_i64(argument).ok_or_else(|| self.refusal(b, "with a variable argument"))
    }

    /// For a use that the expansion does not cover, such as one "on a scalable vector".
    fn refusal(self, b: &Builder, how: &str) -> Error {
        refusal(b.target, Known::find(self.name), &format!("`{PREFIX}{}` {how}", self.name))
    }
}

fn refusal(target: &Target, known: Option<Known>, construct: &str) -> Error {
    match known {
        None => target.refusal_because(construct, "no dialect has it"),
        Some(known) if target.within(known.span(target)) => {
            target.refusal_because(construct, "its reader cannot compile it")
        }
        Some(known) => target.refusal(construct, known.span(target)),
    }
}

/// Intrinsics that only inform the optimiser or a tool. Those with a result pass their first
/// argument through.
const HINTS: &str = "annotation assume codeview.annotation donothing expect.with.probability \
    experimental.noalias.scope.decl fake.use invariant.group.barrier launder.invariant.group \
    preserve.static.offset pseudoprobe ptr.annotation sideeffect ssa.copy strip.invariant.group \
    var.annotation";

fn expansion(name: &str) -> Option<Expansion> {
    let families = [
        integer::expansion,
        float::expansion,
        library::expansion,
        vector::expansion,
        memory::expansion,
    ];
    families.into_iter().find_map(|family| family(name))
}

/// The releases whose code generators cope with this use, which may come later than its name.
fn compiled_by(name: &str, types: &Types, signature: &FunctionType, target: &Target) -> Span {
    let first = signature.params.first().copied().unwrap_or(TypeId::VOID);
    let on_vectors = types.lanes(first).is_some();
    let pointer_bits = target.layout.pointer(0).bits;
    match name {
        "maximum" | "minimum" | "vector.reduce.fmaximum" | "vector.reduce.fminimum" => span!(18),
        "maximumnum" | "minimumnum" => span!(22),
        "fshl" | "fshr"
            if !types.scalar_bits(types.scalar(first)).is_some_and(u32::is_power_of_two) =>
        {
            span!(8)
        }
        "canonicalize" if target.triple.is_x86() => span!(20),
        "lrint" | "llrint" | "ptrmask" if on_vectors => span!(18),
        "lround" | "llround" if on_vectors => span!(20),
        "ptrmask" => span!(11),
        // LLVM 11 counts its second argument as one of the active lanes.
        "get.active.lane.mask" => span!(12),
        "vector.insert" | "vector.extract" => span!(22),
        // The x86 back ends of 20 and 21 never finish with it.
        _ if name.ends_with("extract.last.active") => span!(22),
        "frexp" if on_vectors && target.triple.has_c_library() => span!(22),
        "expect.with.probability" => span!(21),
        "masked.expandload" | "masked.compressstore" => span!(9),
        "masked.load" | "masked.store" | "masked.gather" | "masked.scatter" => span!(5),
        "powi" if signature.params.get(1) != Some(&TypeId::I32) => span!(13),
        // Older releases call a helper that only LLVM's own runtime library has.
        "smul.with.overflow" if types.int_bits(first) > Some(pointer_bits) => span!(14),
        _ if name.ends_with(".with.overflow") && on_vectors => span!(9),
        _ => Span::ALWAYS,
    }
}

/// What becomes of the calls of one declaration.
#[derive(Clone)]
enum Plan {
    Respell(Rc<Respelling>),
    Expand(&'static str, Expansion),
    DropHint(&'static str),
    Refuse(Error),
}

/// The plans for the intrinsics that cannot stay as they are.
pub(super) struct Intrinsics {
    /// By the index of the declaration.
    plans: Vec<Option<Plan>>,
}

impl Intrinsics {
    /// Removes each declaration that cannot stay, so that an unused one does no harm.
    pub fn plan(module: &mut Module, target: &Target, types: &TypeCheck) -> Self {
        let mut plans = vec![None; module.globals.len()];
        for id in module.global_ids() {
            if module.globals[id].is_intrinsic() {
                let unwritable = types.check(module.globals[id].value_type).err();
                plans[id.index()] =
                    unwritable.map(Plan::Refuse).or_else(|| plan(module, id, target));
                if plans[id.index()].is_some() {
                    module.remove_global(id);
                }
            }
        }
        Self { plans }
    }

    /// Whether calls of the hint `name` are dropped.
    pub fn drops(&self, name: &str) -> bool {
        self.plans.iter().any(|plan| matches!(plan, Some(Plan::DropHint(hint)) if *hint == name))
    }

    /// Deals with the current instruction, a call, if its callee has a plan.
    #[inline]
    pub fn lower_call(&self, b: &mut Builder, losses: &mut Losses) -> Result<Lowered> {
        let callee = b.operand(0).as_global();
        match callee.and_then(|callee| self.plans.get(callee.index())?.as_ref()) {
            None => Ok(Lowered::StillACall),
            Some(plan) => carry_out(b, plan, losses),
        }
    }
}

pub(super) enum Lowered {
    StillACall,
    Expanded,
    DroppedHint(&'static str),
}

fn plan(module: &Module, id: GlobalId, target: &Target) -> Option<Plan> {
    let global = &module.globals[id];
    let full_name = String::from_utf8_lossy(global.name());
    let name = &full_name[PREFIX.len()..];
    if name.starts_with("nvvm.") && target.dialect.is_nvvm() {
        // libNVVM has a set of its own, which its stage checks.
        return None;
    }
    let signature = module.types.as_function(global.value_type)?;
    let Some(known) = Known::find(name) else {
        return Some(Plan::Refuse(refusal(
            target,
            None,
            &format!("the unknown intrinsic `{full_name}`"),
        )));
    };
    let stem = known.name();
    let compiled = compiled_by(signatures::newest_name(stem), &module.types, signature, target);
    let expansion = expansion(signatures::newest_name(stem));
    let expandable = expansion.is_some() && !is_scalable(&module.types, signature);
    let is_trusted =
        !target.is_older() || target.within(compiled) || is_scalable(&module.types, signature);
    if is_trusted && !known.is_beyond_reader(target) {
        let respelling = signatures::respell(
            known,
            &name[stem.len()..],
            &module.types,
            signature,
            target,
            expandable,
        );
        match respelling {
            Err(error) => return Some(Plan::Refuse(error)),
            Ok(Some(respelling)) => return Some(Plan::Respell(Rc::new(respelling))),
            Ok(None) if known.is_read(target) => return None,
            Ok(None) => {}
        }
    }
    Some(match expansion {
        Some(expansion) => Plan::Expand(signatures::newest_name(stem), expansion),
        None if listed(HINTS, stem) => Plan::DropHint(stem),
        None => Plan::Refuse(refusal(target, Some(known), &format!("the intrinsic `{full_name}`"))),
    })
}

fn is_scalable(types: &Types, signature: &FunctionType) -> bool {
    let mut all = signature.params.iter().chain([&signature.result]);
    all.any(|&ty| matches!(types[ty], Type::Vector { scalable: true, .. }))
}

fn carry_out(b: &mut Builder, plan: &Plan, losses: &mut Losses) -> Result<Lowered> {
    let call = b.current();
    let (result, arguments) = (b.body[call].ty, b.body.arguments(call).to_vec());
    // The model passes a wrapped value as itself, so a rewritten call would get the wrong signature.
    let signature = b.body[call].op.as_call().map(|call| call.function_type);
    let params = signature.and_then(|ty| b.module.types.as_function(ty)).map(|ty| &*ty.params);
    let wraps_value = params
        .unwrap_or_default()
        .iter()
        .zip(&arguments)
        .any(|(&param, &argument)| param != b.type_of(argument));
    let (value, lowered) = match plan {
        Plan::Refuse(error) => return Err(error.clone()),
        Plan::Respell(_) | Plan::Expand(..) if wraps_value => {
            fail!(Verify, "an intrinsic that takes no value as metadata is given one")
        }
        Plan::Respell(respelling) => {
            return respelling.apply(b, losses).map(|()| Lowered::StillACall);
        }
        Plan::Expand(name, _) | Plan::DropHint(name) if !matches!(b.body[call].op, Op::Call(_)) => {
            return Err(Use { name, result, arguments: &arguments }.refusal(b, "in an `invoke`"));
        }
        Plan::Expand(name, expand) => {
            let call = Use { name, result, arguments: &arguments };
            call.check_size(b)?;
            (Some(expand(b, call)?), Lowered::Expanded)
        }
        Plan::DropHint(name) => (arguments.first().copied(), Lowered::DroppedHint(name)),
    };
    match value {
        _ if result == TypeId::VOID => b.remove(),
        Some(value) if b.type_of(value) == result => b.replace(value),
        _ => fail!(Verify, "a call of an intrinsic has the wrong signature"),
    }
    Ok(lowered)
}

impl Builder<'_, '_> {
    /// Calls an intrinsic whose one overloaded type is that of its first argument, such as `smax`
    /// or `floor`, or expands it if the dialect lacks it.
    pub fn intrinsic(&mut self, name: &str, result: TypeId, arguments: &[Value]) -> Result<Value> {
        let params = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let signature = FunctionType { result, params, variadic: false };
        let compiled = compiled_by(name, &self.module.types, &signature, self.target);
        let known = Known::find(name).is_some_and(|known| {
            self.target.within(known.span(self.target)) && !known.is_beyond_reader(self.target)
        });
        if !known || !self.target.within(compiled) {
            return self.expand(Use { name, result, arguments });
        }
        let suffix = mangle(&self.module.types, signature.params[0]);
        Ok(self.call_named(&format!("{PREFIX}{name}.{suffix}"), result, arguments))
    }

    /// [`Self::intrinsic`] with a result like the first argument.
    pub fn apply(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        let result = self.type_of(arguments[0]);
        self.intrinsic(name, result, arguments)
    }

    /// Expands an intrinsic whether or not the dialect has it.
    pub fn expand(&mut self, call: Use) -> Result<Value> {
        match expansion(call.name) {
            Some(expand) => expand(self, call),
            None => Err(call.refusal(self, "in an expansion")),
        }
    }
}

/// A number or a vector of numbers as the suffix of a name.
fn mangle(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Vector { element, len, scalable } => {
            format!("{}v{len}{}", if scalable { "nx" } else { "" }, mangle(types, element))
        }
        Type::Float(FloatKind::BFloat) => "bf16".to_owned(),
        Type::Float(FloatKind::PpcFp128) => "ppcf128".to_owned(),
        Type::Float(kind) => format!("f{}", kind.bits()),
        _ => types.display(ty).to_string(),
    }
}
