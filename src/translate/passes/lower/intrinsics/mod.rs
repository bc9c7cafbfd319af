//! Intrinsics. An old reader takes an unknown `llvm.*` name for an ordinary function, so each one
//! is kept only if the dialect is known to have it; else it is renamed, expanded or refused.

mod amdgpu;
mod float;
mod forms;
mod integer;
mod library;
mod memory;
mod nvptx;
mod other_targets;
mod selection;
mod signatures;
mod vector;
mod x86;

use std::rc::Rc;

pub(crate) use self::float::Format as FloatFormat;
pub(crate) use self::library::{call_library, expansion as library_expansion};
use self::selection::compiled_by;
use self::signatures::Adaptation;
use crate::error::{Error, Result, fail};
use crate::translate::catalog::{
    Architecture, HINTS, Intrinsic, RESERVED_PREFIX, Release, releases,
};
use crate::translate::dialect::Target;
use crate::translate::model::{
    FunctionType, GlobalId, Module, Op, Type, TypeId, Types, Value, has_signature,
};
use crate::translate::rewrite::{Builder, Losses};
use crate::translate::verify::{LackingTypes, is_immediate};

/// One call of an intrinsic.
#[derive(Clone, Copy)]
pub(crate) struct IntrinsicCall<'a> {
    /// In its newest form.
    pub intrinsic: Intrinsic,
    pub result: TypeId,
    pub arguments: &'a [Value],
}

/// Builds what has the same effect, and gives the result: any value if there is none.
pub(crate) type Expansion = fn(&mut Builder, IntrinsicCall) -> Result<Value>;

impl IntrinsicCall<'_> {
    pub fn name(self) -> &'static str {
        self.intrinsic.name()
    }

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
                "`{}` is rewritten for up to {MOST_BITS} bits, {MOST_LANES} lanes and {MOST_MEMBERS} arguments or results",
                self.intrinsic
            );
        }
        Ok(())
    }

    /// The first `N` arguments.
    pub fn take<const N: usize>(self) -> Result<[Value; N]> {
        match self.arguments.first_chunk() {
            Some(arguments) => Ok(*arguments),
            None => fail!(Verify, "`{}` has too few arguments", self.intrinsic),
        }
    }

    /// The number in an argument that must be constant.
    fn immediate(self, b: &Builder, argument: Value) -> Result<i64> {
        b.module.as_i64(argument).ok_or_else(|| self.refusal(b, "with a variable argument"))
    }

    /// For a call that no expansion covers.
    fn lacking(self, b: &Builder) -> Error {
        refusal(b.target, self.intrinsic, &format!("the intrinsic `{}`", self.intrinsic))
    }

    /// For a use that the expansion does not cover, such as one "on a scalable vector".
    fn refusal(self, b: &Builder, how: &str) -> Error {
        refusal(b.target, self.intrinsic, &format!("`{}` {how}", self.intrinsic))
    }
}

fn refusal(target: &Target, intrinsic: Intrinsic, construct: &str) -> Error {
    let releases = intrinsic.releases(target.source);
    if target.within(releases) {
        return target.refusal_because(construct, target.profile().refusal);
    }
    target.refusal(construct, releases)
}

fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    let families = [
        integer::expansion,
        float::expansion,
        library::expansion,
        vector::expansion,
        memory::expansion,
    ];
    families.into_iter().find_map(|family| family(intrinsic))
}

/// An expansion for one target. Another form of the intrinsic goes before it.
fn target_expansion(intrinsic: Intrinsic, target: &Target) -> Option<Expansion> {
    let own = match target.triple.architecture {
        // They call intrinsics that no older dialect has.
        Architecture::AmdGcn => {
            amdgpu::expansion(intrinsic).filter(|_| target.within(releases!(5)))
        }
        Architecture::Nvptx => nvptx::expansion(intrinsic),
        _ => x86::expansion(intrinsic),
    };
    own.or_else(|| other_targets::expansion(intrinsic))
}

/// What becomes of the calls of one declaration.
#[derive(Clone)]
enum Plan {
    Adapt(Rc<Adaptation>),
    /// The first of these that the arguments allow, or else the plan.
    OtherForm(Rc<[Adaptation]>, Rc<Plan>),
    Expand(Intrinsic, Expansion),
    DropHint(Intrinsic),
    Refuse(Error),
    /// The dialect needs constants for these parameters, and the input does not.
    KeepIfConstant(Vec<usize>, Rc<Plan>),
}

/// Marks the declarations of the intrinsics whose names start with one of the prefixes.
pub(crate) fn mark_vendors(module: &mut Module, prefixes: &[String]) {
    for prefix in prefixes {
        for global in module.globals.items_mut() {
            global.is_vendors |=
                global.is_intrinsic() && global.name().starts_with(prefix.as_bytes());
        }
    }
}

/// The plans for the intrinsics that cannot stay as they are.
pub(super) struct Intrinsics {
    /// By the index of the declaration.
    plans: Vec<Option<Plan>>,
}

impl Intrinsics {
    /// Removes each declaration that cannot stay, so that an unused one does no harm.
    pub fn plan(module: &mut Module, target: &Target, types: &LackingTypes) -> Self {
        let mut plans = vec![None; module.globals.len()];
        for id in module.global_ids() {
            if module.globals[id].is_intrinsic() {
                let unwritable = types.check(module.globals[id].value_type).err();
                let is_vendors = module.globals[id].is_vendors;
                let plan = plan(module, id, target)
                    .filter(|plan| !(is_vendors && matches!(plan, Plan::Refuse(_))));
                plans[id.index()] = unwritable.map(Plan::Refuse).or(plan);
                if !matches!(plans[id.index()], None | Some(Plan::KeepIfConstant(..))) {
                    module.remove_global(id);
                }
            }
        }
        Self { plans }
    }

    /// Whether calls of this hint are dropped.
    pub fn drops(&self, intrinsic: Intrinsic) -> bool {
        self.plans
            .iter()
            .any(|plan| matches!(plan, Some(Plan::DropHint(hint)) if *hint == intrinsic))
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

const UNKNOWN: &str = "no dialect has it; if the reader is a fork that does, name it with \
    `--vendor-intrinsics` or `Options::vendor_intrinsics`";

fn plan(module: &mut Module, id: GlobalId, target: &Target) -> Option<Plan> {
    let global = &module.globals[id];
    if target.profile().own_name(global.name()).is_some() {
        return None;
    }
    let signature = module.types.as_function(global.value_type)?;
    let symbol = String::from_utf8_lossy(global.name());
    let Some(intrinsic) = global.intrinsic() else {
        let construct = format!("the unknown intrinsic `{symbol}`");
        return Some(Plan::Refuse(target.refusal_because(&construct, UNKNOWN)));
    };
    if !has_signature(&module.types, intrinsic, signature, Release::NEWEST_READ) {
        let construct =
            format!("`{symbol}` with the type `{}`", module.types.display(global.value_type));
        return Some(Plan::Refuse(
            target.refusal_because(&construct, "no release has that signature"),
        ));
    }
    let release = target.dialect.release();
    let newest = intrinsic.newest_form();
    let expansion = expansion(newest);
    let is_scalable = is_scalable(&module.types, signature);
    let compiled = compiled_by(newest, &module.types, signature, target);
    // A newer release compiles what the source did, but an earlier pass may have made the call.
    let is_mended = target.back_end.is_some() && expansion.is_some();
    let was_compiled = !target.is_older() && !is_mended && intrinsic.exists_in(target.source);
    let is_selected = if was_compiled { release <= compiled.last } else { target.within(compiled) };
    let is_trusted = is_selected || is_scalable;
    let mut immediates = Vec::new();
    if is_trusted
        && target.profile().compiles(intrinsic)
        && !intrinsic.is_unselected(symbol.as_bytes(), release)
    {
        let suffix = &symbol[RESERVED_PREFIX.len() + intrinsic.name().len()..];
        let expandable = expansion.is_some() && !is_scalable;
        match signatures::adapt(intrinsic, suffix, &module.types, signature, target, expandable) {
            Err(error) => return Some(Plan::Refuse(error)),
            Ok(Some(adaptation)) => return Some(Plan::Adapt(Rc::new(adaptation))),
            Ok(None)
                if intrinsic.is_read_by(release, target.source)
                    && has_signature(&module.types, intrinsic, signature, release) =>
            {
                immediates = new_immediates(intrinsic, signature, target);
                if immediates.is_empty() {
                    return None;
                }
            }
            Ok(None) => {}
        }
    }

    let own_expansion = target_expansion(newest, target);
    let mut instead = match own_expansion.or(expansion) {
        Some(expansion) => Plan::Expand(newest, expansion),
        None if HINTS.contains(&intrinsic) => Plan::DropHint(intrinsic),
        None => Plan::Refuse(refusal(target, intrinsic, &format!("the intrinsic `{symbol}`"))),
    };
    if !immediates.is_empty() {
        return Some(Plan::KeepIfConstant(immediates, Rc::new(instead)));
    }
    if is_trusted && (expansion.is_none() || is_scalable) && !matches!(instead, Plan::DropHint(_)) {
        let forms = forms::find(intrinsic, &signature.clone(), &mut module.types, target);
        if !forms.is_empty() {
            instead = Plan::OtherForm(forms.into(), Rc::new(instead));
        }
    }
    Some(instead)
}

/// Whether the module declares an intrinsic that is expanded for the dialect's code generator.
pub(crate) fn expands_any(module: &mut Module, target: &Target) -> bool {
    module.global_ids().into_iter().any(|id| {
        module.globals[id].is_intrinsic()
            && matches!(plan(module, id, target), Some(Plan::Expand(..)))
    })
}

/// The parameters that must be constants in the dialect, and need not be in the input.
fn new_immediates(intrinsic: Intrinsic, signature: &FunctionType, target: &Target) -> Vec<usize> {
    let release = target.dialect.release();
    let mut immediates = intrinsic.immediates(release);
    if !immediates.is_empty() {
        let is_upgraded = intrinsic.arity(release) != Some(signature.params.len());
        let source = target.source;
        let already =
            if intrinsic.exists_in(source) { intrinsic.immediates(source) } else { Vec::new() };
        immediates.retain(|param| !is_upgraded && !already.contains(param));
    }
    immediates
}

fn is_scalable(types: &Types, signature: &FunctionType) -> bool {
    let mut all = signature.params.iter().chain([&signature.result]);
    all.any(|&ty| matches!(types[ty], Type::Vector { scalable: true, .. }))
}

fn carry_out(b: &mut Builder, plan: &Plan, losses: &mut Losses) -> Result<Lowered> {
    let call = b.current();
    let (result, arguments) = (b.body[call].ty, b.body.arguments(call));
    // The model passes a wrapped value as itself, so a rewritten call would get the wrong signature.
    let signature = b.body.call(call).map(|call| call.function_type);
    let params = signature.and_then(|ty| b.module.types.as_function(ty)).map(|ty| &*ty.params);
    let wraps_value = params
        .unwrap_or_default()
        .iter()
        .zip(arguments)
        .any(|(&param, &argument)| param != b.type_of(argument));
    let (value, lowered) = match plan {
        Plan::Refuse(error) => return Err(error.clone()),
        Plan::KeepIfConstant(params, otherwise) => {
            let is_constant =
                |&param: &usize| arguments.get(param).is_none_or(|&it| is_immediate(b.module, it));
            if params.iter().all(is_constant) {
                return Ok(Lowered::StillACall);
            }
            return carry_out(b, otherwise, losses);
        }
        Plan::Adapt(_) | Plan::OtherForm(..) | Plan::Expand(..) if wraps_value => {
            fail!(Verify, "an intrinsic that takes no value as metadata is given one")
        }
        Plan::Adapt(adaptation) => return adaptation.apply(b, losses),
        Plan::OtherForm(forms, otherwise) => {
            return match forms.iter().find(|form| form.applies(b)) {
                Some(form) => form.apply(b, losses),
                None => carry_out(b, otherwise, losses),
            };
        }
        &Plan::Expand(intrinsic, _) | &Plan::DropHint(intrinsic)
            if !matches!(b.body[call].op, Op::Call(_)) =>
        {
            let arguments = arguments.to_vec();
            return Err(IntrinsicCall { intrinsic, result, arguments: &arguments }
                .refusal(b, "in an `invoke`"));
        }
        &Plan::Expand(intrinsic, expand) => {
            let arguments = arguments.to_vec();
            let call = IntrinsicCall { intrinsic, result, arguments: &arguments };
            call.check_size(b)?;
            (Some(expand(b, call)?), Lowered::Expanded)
        }
        &Plan::DropHint(intrinsic) => {
            (arguments.first().copied(), Lowered::DroppedHint(intrinsic.name()))
        }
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
    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        result: TypeId,
        arguments: &[Value],
    ) -> Result<Value> {
        let target = self.target;
        let params = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let signature = FunctionType { result, params, variadic: false };
        let is_available = target.within(intrinsic.releases(target.source))
            && target.within(compiled_by(intrinsic, &self.module.types, &signature, target))
            && target.profile().compiles(intrinsic);
        if !is_available {
            return self.expand(IntrinsicCall { intrinsic, result, arguments });
        }
        Ok(self.call_overloaded(intrinsic, &signature.params[..1], result, arguments))
    }

    /// [`Self::intrinsic`] with a result like the first argument.
    pub fn apply(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Result<Value> {
        let result = self.type_of(arguments[0]);
        self.intrinsic(intrinsic, result, arguments)
    }

    /// Expands an intrinsic whether or not the dialect has it.
    pub fn expand(&mut self, call: IntrinsicCall) -> Result<Value> {
        match target_expansion(call.intrinsic, self.target).or(expansion(call.intrinsic)) {
            Some(expand) => expand(self, call),
            None => Err(call.refusal(self, "in an expansion")),
        }
    }
}
