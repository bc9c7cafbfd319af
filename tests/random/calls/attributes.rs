//! Attributes of functions, calls, parameters and results.

use llvm_compat::{Attribute, Attributes, Builder, Result};

use super::Call;
use crate::scene::Scene;

pub const CALLS: &[Call] = &[
    |s| of_function(s, s.function()?.attributes()),
    |s| of_function(s, s.function()?.attributes()),
    |s| of_function(s, s.new_call()?.as_call().unwrap().attributes()),
    |s| string(s, s.function()?.attributes()),
    |s| string(s, s.function()?.attributes()),
    |s| string(s, s.function()?.attributes()),
    |s| string(s, s.new_call()?.as_call().unwrap().attributes()),
    |s| of_value(s, s.function()?.param_attributes(s.dice.below(2))?),
    |s| of_value(s, s.function()?.result_attributes()),
    |s| of_value(s, s.new_call()?.as_call().unwrap().param_attributes(0)?),
    processor,
    passed_in_memory,
];

/// The keys that LLVM interprets, with values that it expects.
const STRINGS: &[(&str, &str)] = &[
    ("frame-pointer", "all non-leaf none"),
    ("reciprocal-estimates", "all none divf:2 !sqrtd,vec-divf default:1"),
    ("denormal-fp-math denormal-fp-math-f32", "ieee preserve-sign,preserve-sign positive-zero"),
    ("no-nans-fp-math no-infs-fp-math unsafe-fp-math no-signed-zeros-fp-math", "true false"),
    ("no-trapping-math less-precise-fpmad use-soft-float no-jump-tables", "true false"),
    ("disable-tail-calls fentry-call branch-target-enforcement", "true false"),
    ("stack-probe-size stack-protector-buffer-size warn-stack-size", "0 8 4096"),
    ("min-legal-vector-width prefer-vector-width", "0 128 512"),
    ("patchable-function-entry patchable-function-prefix", "0 1 5"),
    ("patchable-function", "prologue-short-redirect"),
    ("probe-stack", "inline-asm __probestack"),
    (
        "instrument-function-entry instrument-function-exit-inlined",
        "mcount __cyg_profile_func_exit",
    ),
    ("function-instrument", "xray-always xray-never"),
    ("xray-instruction-threshold function-inline-cost call-inline-cost", "1 200"),
    ("sign-return-address", "all non-leaf none"),
    ("sign-return-address-key", "a_key b_key"),
    ("zero-call-used-regs", "skip used-gpr all"),
    ("interrupt", "machine supervisor IRQ sw0"),
    ("split-stack stackrealign no-realign-stack no-builtins backchain packed-stack", "1"),
    ("no_caller_saved_registers no_callee_saved_registers no-stack-arg-probe thunk", "1"),
    ("aarch64_pstate_sm_enabled aarch64_pstate_sm_body cmse_nonsecure_entry mips16 micromips", "1"),
    ("wasm-import-module wasm-import-name wasm-export-name trap-func-name", "name"),
    ("implicit-section-name alloc-family", "name"),
    ("vector-function-abi-variant", "_ZGV_LLVM_N2v_f(f)"),
    ("amdgpu-flat-work-group-size amdgpu-waves-per-eu nvvm.maxntid nvvm.reqntid", "1,256 4"),
    ("amdgpu-num-vgpr amdgpu-num-sgpr nvvm.maxnreg nvvm.minctasm", "32"),
    ("dontcall-error dontcall-warn", "why"),
    ("coroutine.presplit", "0 1"),
];

const ODD_VALUES: &[&str] = &["", "x", "-1", "divf:x", "1,", "a,b,c", "99999999999999999999"];

fn of_function(s: &Scene<'_>, place: Attributes<'_>) -> Result<()> {
    use Attribute as A;
    #[rustfmt::skip]
    let all = [
        A::NoMemoryAccess, A::ReadOnly, A::WriteOnly, A::ArgumentMemoryOnly,
        A::InaccessibleMemoryOnly, A::StackAlign(s.dice.alignment()), A::AlwaysInline, A::Cold,
        A::Convergent, A::Hot, A::InlineHint, A::MinSize, A::MustProgress, A::Naked, A::NoBuiltin,
        A::NoDuplicate, A::NoFree, A::NoImplicitFloat, A::NoInline, A::NoRecurse, A::NoRedZone,
        A::NoReturn, A::NoSync, A::NoUnwind, A::NonLazyBind, A::NullPointerIsValid,
        A::OptimizeForSize, A::OptimizeNone, A::ReturnsTwice, A::SanitizeAddress,
        A::SanitizeMemory, A::SanitizeThread, A::Speculatable, A::StackProtect,
        A::StackProtectStrong, A::StackProtectAlways, A::StrictFloat, A::UnwindTable, A::WillReturn,
    ];
    place.add(s.dice.pick(&all))?.add(s.dice.pick(&all))?.remove(s.dice.pick(&all));
    Ok(())
}

fn of_value(s: &Scene<'_>, place: Attributes<'_>) -> Result<()> {
    use Attribute as A;
    let bytes = s.dice.number().cast_unsigned();
    #[rustfmt::skip]
    let all = [
        A::NoMemoryAccess, A::ReadOnly, A::WriteOnly, A::Align(s.dice.alignment()),
        A::Dereferenceable(bytes), A::DereferenceableOrNull(bytes), A::InRegister, A::Nest,
        A::NoAlias, A::NoCapture, A::NoUndef, A::NonNull, A::Returned, A::SignExtend, A::ZeroExtend,
    ];
    place.add(s.dice.pick(&all)).map(drop)
}

fn string(s: &Scene<'_>, place: Attributes<'_>) -> Result<()> {
    let (keys, values) = s.dice.pick(STRINGS);
    let value = if s.dice.percent(35) { s.dice.pick(ODD_VALUES) } else { s.dice.word(values) };
    place.add(Attribute::String(s.dice.word(keys), value)).map(drop)
}

fn processor(s: &Scene<'_>) -> Result<()> {
    let key = s.dice.word("target-cpu tune-cpu target-features");
    let value = match key {
        _ if s.dice.percent(15) => s.dice.pick(ODD_VALUES).to_owned(),
        "target-features" => s.family.features(&s.dice),
        _ => s.family.cpu(&s.dice).to_owned(),
    };
    s.function()?.attributes().add(Attribute::String(key, &value)).map(drop)
}

fn passed_in_memory(s: &Scene<'_>) -> Result<()> {
    let ty = s.types().any()?;
    let callee = s.m.add_function(&s.fresh_name(), s.types().function(&[ty.pointer()])?)?;
    if s.dice.flip() {
        Builder::at_end(callee.add_block("")).unreachable()?;
    }
    let attribute = s.dice.pick(&[Attribute::ByVal(ty), Attribute::StructReturn(ty)]);
    callee.param_attributes(0)?.add(attribute)?;
    s.keep(s.b.call(callee, &s.arguments(callee.value_type())?)?)
}
