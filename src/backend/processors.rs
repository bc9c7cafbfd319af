//! Pairs of a triple, a CPU and features that are each known, and that hosts treat differently.

use crate::error::{Result, fail};

/// The first version of PTX, times ten, that has each processor. Others need no more than 3.2.
#[rustfmt::skip]
const FIRST_PTX: &[(&str, u32)] = &[
    ("sm_32", 40), ("sm_37", 41), ("sm_50", 40), ("sm_52", 41), ("sm_53", 42), ("sm_60", 50),
    ("sm_61", 50), ("sm_62", 50), ("sm_70", 60), ("sm_72", 61), ("sm_75", 63), ("sm_80", 70),
    ("sm_86", 71), ("sm_87", 74), ("sm_88", 90), ("sm_89", 78), ("sm_90", 78), ("sm_90a", 80),
    ("sm_100", 86), ("sm_100a", 86), ("sm_100f", 88), ("sm_101", 86), ("sm_101a", 86),
    ("sm_101f", 88), ("sm_103", 88), ("sm_103a", 88), ("sm_103f", 88), ("sm_110", 90),
    ("sm_110a", 90), ("sm_110f", 90), ("sm_120", 87), ("sm_120a", 87), ("sm_120f", 88),
    ("sm_121", 88), ("sm_121a", 88), ("sm_121f", 88),
];

/// The features to give to LLVM.
///
/// A version of PTX that is too old for the processor is left out, so the processor's first one
/// is written. LLVM does that by itself up to release 21, and gives up from 22 on.
pub(super) fn features_for_host(cpu: &str, features: &str) -> String {
    let first = FIRST_PTX.iter().find(|row| row.0 == cpu).map_or(0, |row| row.1);
    let version = |feature: &str| feature.strip_prefix("+ptx")?.parse::<u32>().ok();
    let kept = features.split(',').filter(|feature| version(feature).is_none_or(|it| it >= first));
    kept.collect::<Vec<_>>().join(",")
}

#[track_caller]
pub(super) fn check(triple: &str, cpu: &str, features: &str) -> Result<()> {
    let is_wide = triple.starts_with("mips64") || triple.starts_with("mipsisa64");
    let is_narrow = cpu.starts_with("mips32") || ["mips1", "mips2", "p5600"].contains(&cpu);
    let widens = |feature: &str| {
        feature.starts_with("+mips64") || ["+gp64", "+mips3", "+mips4"].contains(&feature)
    };
    if is_wide && is_narrow && !features.split(',').any(widens) {
        fail!(InvalidArgument, "the CPU `{cpu}` has another word size than {triple}");
    }
    Ok(())
}
