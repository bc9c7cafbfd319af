//! Linking many small modules, one by one.

use std::fs;
use std::process::Command;
use std::time::Duration;

use llvm_compat::{Builder, FlagBehavior, Module, Pointers, Result, Target};

use crate::cold::time;
use crate::{ROUNDS, Row, support};

pub const ROWS: &[Row] = &[Row { name: "`link`", count: 100, run: link }];

const MODULES: usize = 500;
const FUNCTIONS: usize = 10;

/// Has a struct that all share and one of its own, a flag, a string, and functions that each
/// call one of the next module's.
fn part(index: usize, pointers: Pointers, target: &Target) -> Result<Module> {
    let module = Module::with_pointers(&format!("part{index}"), pointers)?;
    module.set_target(target)?;
    let int = module.i32();
    module.add_flag(
        FlagBehavior::Max,
        "PIC Level",
        module.metadata_constant(module.constant(2))?,
    )?;
    let node = module.add_struct("Node")?;
    node.set_fields(&[int, node.pointer()])?;
    let own = module.add_struct(&format!("State{index}"))?;
    own.set_fields(&[int, module.ptr()])?;
    let state = module.add_global(&format!("state{index}"), own)?;
    state
        .set_initializer(own.const_aggregate(&[module.constant(1), module.add_string("part")])?)?;

    let signature = module.fn_type(int, &[node.pointer()])?;
    for number in 0..FUNCTIONS {
        let callee = module.add_function(&format!("f{}_{number}", index + 1), signature)?;
        let function = module.add_function(&format!("f{index}_{number}"), signature)?;
        let (b, list) = (Builder::at_end(function.add_block("entry")), function.param(0)?);
        let rest = b.call(callee, &[b.load(node.pointer(), b.struct_gep(node, list, 1)?)?])?;
        let sum = b.add(b.load(int, list)?, b.load(int, state)?)?;
        b.ret(b.add(sum, rest)?)?;
    }
    Ok(module)
}

fn parts(count: usize, pointers: Pointers) -> Result<Vec<Module>> {
    let target = Target::host()?;
    (0..count).map(|index| part(index, pointers, &target)).collect()
}

fn link_all(parts: &[Module], pointers: Pointers) -> Result<Module> {
    let mut whole = Module::with_pointers("whole", pointers)?;
    for part in parts {
        whole.link(part)?;
    }
    Ok(whole)
}

fn link(count: usize, pointers: Pointers) -> Result<Duration> {
    let parts = parts(count, pointers)?;
    time(|| link_all(&parts, pointers).map(drop))
}

/// Both sides verify the result and write it as bitcode.
pub fn compare() -> Result<()> {
    let (pointers, scratch) = (Pointers::default(), tempfile::tempdir().unwrap());
    let parts = parts(MODULES, pointers)?;
    let mut peer = support::tool(&format!("llvm-{}", llvm_compat::version().major()), "llvm-link");
    peer.arg("-o").arg(scratch.path().join("whole.bc"));
    for part in &parts {
        let path = scratch.path().join(part.name());
        fs::write(&path, part.to_bitcode()?).unwrap();
        peer.arg(path);
    }
    let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        ours = ours.min(time(|| link_all(&parts, pointers)?.to_bitcode().map(drop))?);
        theirs = theirs.min(time_command(&mut peer));
    }
    println!("\n| Modules | `link` | `llvm-link` | Ratio |\n|---:|---:|---:|---:|");
    println!("| {MODULES} | {ours:.0?} | {theirs:.0?} | {:.2} |", ours.div_duration_f64(theirs));
    Ok(())
}

fn time_command(command: &mut Command) -> Duration {
    let start = of_children();
    support::succeed(command);
    of_children() - start
}

fn of_children() -> Duration {
    // SAFETY: `rusage` is plain numbers, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}
