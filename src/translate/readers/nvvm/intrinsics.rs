//! LLVM's `llvm.nvvm.*` intrinsics in terms of libNVVM's, from which they have drifted apart.

use super::{atomics, matrices, ptx};
use crate::error::Result;
use crate::translate::catalog::patterns::is_among;
use crate::translate::dialect::{Capability, Dialect, Target};
use crate::translate::model::{CastOp, Module, Predicate, TypeId, Value};
use crate::translate::rewrite::{Builder, Use, replace_intrinsics};

enum Plan {
    /// Another intrinsic with the same signature.
    Rename(&'static str),
    /// The text of an instruction with the same operands.
    Inline(String),
    /// The same, for one whose result follows from its operands alone.
    Function(String),
    Matrix(matrices::Instruction),
    /// A barrier for all threads of the block.
    Barrier,
    /// The same, which also combines a predicate by `popc`, `and` or `or`.
    Reduction(String),
    Shuffle {
        mode: usize,
    },
    Vote {
        mode: usize,
    },
    AddressSpaceCast,
    FloatAdd,
    /// A `membar` whose level is its operand.
    MemoryBarrier,
    /// `mapa` on shared memory.
    InOtherBlock,
    Refuse(String),
}

const RENAMED: &[(&str, &str)] = &[
    ("barrier.cta.sync.all", "barrier.sync"),
    ("barrier.cta.sync.count", "barrier.sync.cnt"),
    ("ex2.approx.f32", "ex2.approx.f"),
    ("ex2.approx.ftz.f32", "ex2.approx.ftz.f"),
    ("fabs.f32", "fabs.f"),
    ("fabs.f64", "fabs.d"),
    ("fabs.ftz.f32", "fabs.ftz.f"),
];

const INSTRUCTIONS: &[(&str, &str)] = &[
    ("activemask", "activemask.b32 $0;"),
    ("barrier barrier.cta.sync.aligned.count", "bar.sync $0, $1;"),
    ("barrier.cta.arrive.aligned.count", "bar.arrive $0, $1;"),
    ("barrier.cta.arrive.count", "barrier.arrive $0, $1;"),
    ("cp.async.commit.group", "cp.async.commit_group;"),
    ("cp.async.wait.all", "cp.async.wait_all;"),
    ("cp.async.wait.group", "cp.async.wait_group $0;"),
    ("div.full", "div.full.f32 $0, $1, $2;"),
    ("div.full.ftz", "div.full.ftz.f32 $0, $1, $2;"),
    ("getctarank", "getctarank.u64 $0, $1;"),
    ("getctarank.shared.cluster", "getctarank.shared::cluster.u64 $0, $1;"),
    ("is_explicit_cluster", "mov.pred $0, %is_explicit_cluster;"),
    ("isspacep.shared.cluster", "isspacep.shared::cluster $0, $1;"),
    ("mapa", "mapa.u64 $0, $1, $2;"),
    ("griddepcontrol.launch.dependents", "griddepcontrol.launch_dependents;"),
    ("nanosleep", "nanosleep.u32 $0;"),
    ("rcp.approx.ftz.f", "rcp.approx.ftz.f32 $0, $1;"),
    ("read.ptx.sreg.globaltimer", "mov.u64 $0, %globaltimer;"),
    ("read.ptx.sreg.globaltimer.lo", "mov.u32 $0, %globaltimer_lo;"),
    ("redux.sync.add", "redux.sync.add.s32 $0, $1, $2;"),
    ("redux.sync.max", "redux.sync.max.s32 $0, $1, $2;"),
    ("redux.sync.min", "redux.sync.min.s32 $0, $1, $2;"),
    ("redux.sync.umax", "redux.sync.max.u32 $0, $1, $2;"),
    ("redux.sync.umin", "redux.sync.min.u32 $0, $1, $2;"),
    ("redux.sync.and", "redux.sync.and.b32 $0, $1, $2;"),
    ("redux.sync.or", "redux.sync.or.b32 $0, $1, $2;"),
    ("redux.sync.xor", "redux.sync.xor.b32 $0, $1, $2;"),
    ("rsqrt.approx.ftz.d", "rsqrt.approx.ftz.f64 $0, $1;"),
];

/// Each has a variant for shared memory, with `.shared` at the end of its name.
const MBARRIERS: &[(&str, &str, &str)] = &[
    ("cp.async.mbarrier.arrive", "cp.async.mbarrier.arrive", "[$0]"),
    ("cp.async.mbarrier.arrive.noinc", "cp.async.mbarrier.arrive.noinc", "[$0]"),
    ("mbarrier.arrive", "mbarrier.arrive", "$0, [$1]"),
    ("mbarrier.arrive.drop", "mbarrier.arrive_drop", "$0, [$1]"),
    ("mbarrier.arrive.drop.noComplete", "mbarrier.arrive_drop.noComplete", "$0, [$1], $2"),
    ("mbarrier.arrive.noComplete", "mbarrier.arrive.noComplete", "$0, [$1], $2"),
    ("mbarrier.init", "mbarrier.init", "[$0], $1"),
    ("mbarrier.inval", "mbarrier.inval", "[$0]"),
    ("mbarrier.pending.count", "mbarrier.pending_count", "$0, $1"),
    ("mbarrier.test.wait", "mbarrier.test_wait", "$0, [$1], $2"),
];

/// From one or two `float`s to the types of the tensor cores.
const CONVERSIONS: &str = "{f2f16,f2bf16,ff2f16x2,ff2bf16x2,f2tf32}.{rn,rz}{,.relu} f2tf32.rna";

/// Instructions without operands that PTX names as LLVM does.
const NAMED_ALIKE: &str = "exit griddepcontrol.wait fence.sc.cluster fence.proxy.{alias,async}
    barrier.cluster.{arrive,arrive.relaxed,wait}{,.aligned}";

/// Special registers of 32 bits, after `read.ptx.sreg.`.
const REGISTERS: &str = "lanemask.{eq,ge,gt,le,lt} smid nsmid warpid nwarpid pm{0,1,2,3}
    {clusterid,nclusterid}.{x,y,z,w} cluster.{ctaid,nctaid}.{x,y,z,w} cluster.{ctarank,nctarank}
    {aggr,dynamic,total}_smem_size";

/// In the order of libNVVM's numbers for them.
const SHUFFLES: [&str; 4] = ["idx", "up", "down", "bfly"];
const VOTES: [&str; 4] = ["all", "any", "uni", "ballot"];

pub(crate) fn rewrite(module: &mut Module, target: &Target) -> Result<()> {
    replace_intrinsics(
        module,
        target,
        |_, global| {
            let plan = plan(target.profile().own_name(global.name())?, target.dialect)?;
            (!(global.is_vendors && matches!(plan, Plan::Refuse(_)))).then_some(plan)
        },
        apply,
    )
}

fn plan(name: &str, dialect: Dialect) -> Option<Plan> {
    let find = |table: &[(&str, &'static str)]| {
        table.iter().find(|row| is_among(row.0, name)).map(|row| row.1)
    };
    let mode =
        |modes: [&str; 4]| modes.iter().position(|&mode| name.split('.').any(|part| part == mode));
    let is = |patterns| is_among(patterns, name);
    Some(if dialect.profile().has_own(name) {
        return None;
    } else if let Some(new) = find(RENAMED) {
        Plan::Rename(new)
    } else if let Some(text) =
        find(INSTRUCTIONS).map(String::from).or_else(|| derived_instruction(name))
    {
        Plan::Inline(text)
    } else if let Some(plan) =
        newer_instruction(name).filter(|_| dialect.has(Capability::PtxAfterCuda9))
    {
        plan
    } else if is("barrier.cta.sync.aligned.all bar.sync barrier.n") {
        Plan::Barrier
    } else if is("barrier.cta.red.{popc,and,or}.aligned.all") {
        Plan::Reduction(name.split('.').nth(3)?.to_owned())
    } else if is("shfl.sync.{idx,up,down,bfly}.{i32,f32}{,p}") {
        Plan::Shuffle { mode: mode(SHUFFLES)? }
    } else if is("vote.{all,any,uni,ballot}.sync") {
        Plan::Vote { mode: mode(VOTES)? }
    } else if is(
        "ptr.gen.to.{global,shared,constant,local}.* ptr.{global,shared,constant,local}.to.gen.*",
    ) {
        Plan::AddressSpaceCast
    } else if is("atomic.load.add.{f32,f64}.*") {
        Plan::FloatAdd
    } else if is("membar") {
        Plan::MemoryBarrier
    } else if is("mapa.shared.cluster") {
        Plan::InOtherBlock
    } else {
        Plan::Refuse(format!("the intrinsic `llvm.nvvm.{name}`"))
    })
}

/// The instructions whose text follows from the intrinsic's name.
fn derived_instruction(name: &str) -> Option<String> {
    if is_among(NAMED_ALIKE, name) {
        return Some(format!("{name};"));
    }
    if let Some(register) =
        name.strip_prefix("read.ptx.sreg.").filter(|name| is_among(REGISTERS, name))
    {
        let is_component = [".x", ".y", ".z", ".w"].iter().any(|axis| register.ends_with(axis));
        let joints = register.matches('.').count() - usize::from(is_component);
        return Some(format!("mov.u32 $0, %{};", register.replacen('.', "_", joints)));
    }
    if is_among("idp4a.{s,u}.{s,u}", name) {
        let signs: Vec<_> = name.split('.').skip(1).collect();
        return Some(format!("dp4a.{}32.{}32 $0, $1, $2, $3;", signs[0], signs[1]));
    }
    if is_among("cp.async.{ca,cg}.shared.global.{4,8,16}{,.s}", name) {
        let (name, source_size) = name.strip_suffix(".s").map_or((name, ""), |name| (name, ", $2"));
        let (instruction, size) = name.rsplit_once('.')?;
        return Some(format!("{instruction} [$0], [$1], {size}{source_size};"));
    }
    None
}

/// The instructions that came after the PTX of CUDA 9.2.
fn newer_instruction(name: &str) -> Option<Plan> {
    let (name_alone, space) = name.strip_suffix(".shared").map_or((name, ""), |it| (it, ".shared"));
    if let Some((_, instruction, operands)) = MBARRIERS.iter().find(|row| row.0 == name_alone) {
        return Some(Plan::Inline(format!("{instruction}{space}.b64 {operands};")));
    }
    if is_among("fma.rn{,.ftz}{,.relu,.sat}.{f16,f16x2} fma.rn{,.relu}.{bf16,bf16x2}", name) {
        return Some(Plan::Function(format!("{name} $0, $1, $2, $3;")));
    }
    if is_among(CONVERSIONS, name) {
        let ((from, to), modes) =
            name.split_once('.').and_then(|(head, modes)| Some((head.split_once('2')?, modes)))?;
        let second = if from == "ff" { ", $2" } else { "" };
        return Some(Plan::Function(format!("cvt.{modes}.{to}.f32 $0, $1{second};")));
    }
    matrices::Instruction::find(name).map(Plan::Matrix)
}

fn apply(b: &mut Builder, plan: &Plan, call: Use) -> Result<Option<Value>> {
    let Use { result, ref arguments } = call;
    Ok(Some(match plan {
        Plan::Rename(name) => ptx::intrinsic(b, name, result, arguments),
        Plan::Inline(text) => ptx::inline(b, text, result, arguments)?,
        Plan::Function(text) => ptx::inline_function(b, text, result, arguments)?,
        Plan::Matrix(instruction) => instruction.emit(b, &call)?,
        Plan::Barrier if is_barrier_zero(b, &call) => ptx::intrinsic(b, "barrier0", result, &[]),
        Plan::Barrier => ptx::inline(b, "bar.sync $0;", result, arguments)?,
        Plan::Reduction(how) => reduction(b, how, &call)?,
        &Plan::Shuffle { mode } => shuffle(b, mode, &call)?,
        &Plan::Vote { mode } => {
            let [mask, predicate] = call.take()?;
            let outcome = with_mode(b, "vote.sync", mask, mode, &[predicate]);
            b.extract_value(outcome, &[u32::from(result == TypeId::I1)])
        }
        Plan::AddressSpaceCast => b.cast(CastOp::AddrSpaceCast, call.take::<1>()?[0], result),
        Plan::FloatAdd => {
            let [pointer, value] = call.take()?;
            atomics::add_float(b, pointer, value)?
        }
        Plan::MemoryBarrier => memory_barrier(b, &call)?,
        Plan::InOtherBlock => {
            let [pointer, rank] = call.take()?;
            // Before there was a space for it, the result passed for a pointer to shared memory.
            if b.type_of(pointer) == result {
                return ptx::inline(b, "mapa.shared::cluster.u64 $0, $1, $2;", result, arguments)
                    .map(Some);
            }
            let generic = b.cast(CastOp::AddrSpaceCast, pointer, TypeId::PTR);
            let mapped = ptx::inline(b, "mapa.u64 $0, $1, $2;", TypeId::PTR, &[generic, rank])?;
            b.cast(CastOp::AddrSpaceCast, mapped, result)
        }
        Plan::Refuse(construct) => {
            let reason = "not every compiler of that libNVVM has it, but inline PTX can stand in";
            return Err(b.target.refusal_because(construct, reason));
        }
    }))
}

/// libNVVM has this intrinsic, but for the level of one GPU it writes PTX that ptxas refuses.
fn memory_barrier(b: &mut Builder, call: &Use) -> Result<Value> {
    let name = match b.module.constants.as_u64(call.take::<1>()?[0]) {
        Some(0) => "membar.gl",
        Some(1) => "membar.cta",
        Some(2) => "membar.sys",
        Some(4) => return ptx::inline(b, "fence.sc.cluster;", TypeId::VOID, &[]),
        _ => {
            let construct = "`llvm.nvvm.membar` with this level";
            return Err(b.target.refusal_because(construct, "libNVVM has 0, 1, 2 and 4"));
        }
    };
    Ok(ptx::intrinsic(b, name, TypeId::VOID, &[]))
}

fn is_barrier_zero(b: &Builder, call: &Use) -> bool {
    call.arguments.first().is_some_and(|&id| b.module.constants.as_u64(id) == Some(0))
}

fn reduction(b: &mut Builder, how: &str, call: &Use) -> Result<Value> {
    let [barrier, predicate] = call.take()?;
    let predicate = b.resize(predicate, TypeId::I32, false);
    let outcome = if is_barrier_zero(b, call) {
        ptx::intrinsic(b, &format!("barrier0.{how}"), TypeId::I32, &[predicate])
    } else {
        let reduce = match how {
            "popc" => "bar.red.popc.u32 $0, $1, p;".to_owned(),
            _ => format!("bar.red.{how}.pred p, $1, p; selp.u32 $0, 1, 0, p;"),
        };
        let text = format!("{{ .reg .pred p; setp.ne.u32 p, $2, 0; {reduce} }}");
        ptx::inline(b, &text, TypeId::I32, &[barrier, predicate])?
    };
    Ok(if call.result == TypeId::I1 { b.cmp_int(Predicate::Ne, outcome, 0) } else { outcome })
}

fn shuffle(b: &mut Builder, mode: usize, call: &Use) -> Result<Value> {
    let [mask, value, lane, bounds] = call.take()?;
    let (ty, bits) = (b.type_of(value), b.reinterpret(value, TypeId::I32));
    let outcome = with_mode(b, "shfl.sync.i32", mask, mode, &[bits, lane, bounds]);
    let bits = b.extract_value(outcome, &[0]);
    let value = b.reinterpret(bits, ty);
    if call.result == ty {
        return Ok(value);
    }
    let in_range = b.extract_value(outcome, &[1]);
    Ok(b.record(call.result, &[value, in_range]))
}

/// libNVVM has one intrinsic for all shuffles and one for all votes, which give a word and a flag.
fn with_mode(b: &mut Builder, name: &str, mask: Value, mode: usize, rest: &[Value]) -> Value {
    let result = b.module.types.literal_struct(&[TypeId::I32, TypeId::I1], false);
    let mode = b.module.int(TypeId::I32, mode as i128);
    ptx::intrinsic(b, name, result, &[&[mask, mode], rest].concat())
}
