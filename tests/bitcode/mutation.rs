//! Damage to single records. A flipped bit mostly breaks the bitstream; these changes leave it
//! whole, and so reach the later stages. The fuzz targets use them too.

use std::sync::LazyLock;

use fastrand::Rng;
use llvm_compat::translate::internals::Step;

/// Numbers at the edges of fields and limits.
const EDGES: [u64; 12] = [
    63,
    64,
    128,
    1024,
    (1 << 16) - 1,
    1 << 16,
    1 << 23,
    1 << 31,
    u32::MAX as u64,
    1 << 32,
    1 << 63,
    u64::MAX,
];
const CODES: u32 = 68;

/// The names of the intrinsics, in groups by their first word, since a few targets have most.
static INTRINSICS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    let lines = include_str!("../../src/translate/catalog/intrinsics/table.txt").lines();
    let names: Vec<_> = lines.filter_map(|line| line.split(' ').next()).collect();
    names.chunk_by(|a, b| a.split('.').next() == b.split('.').next()).map(Vec::from).collect()
});

/// Changes, repeats, removes or moves one record.
pub fn mutate(steps: &mut Vec<Step>, rng: &mut Rng) {
    let records: Vec<usize> =
        (0..steps.len()).filter(|&at| matches!(steps[at], Step::Record { .. })).collect();
    let Some(position) = rng.choice(0..records.len()) else { return };
    let at = records[position];
    let near = records[position.saturating_add_signed(rng.isize(-8..=8)).min(records.len() - 1)];
    match rng.u8(..16) {
        0 => drop(steps.remove(at)),
        1 => steps.insert(near, steps[at].clone()),
        2 => steps.swap(at, near),
        3 => steps[at] = steps[near].clone(),
        4 => rename_function(steps, rng),
        _ => {
            let Step::Record { code, operands, blob } = &mut steps[at] else { return };
            change_record(code, operands, blob, rng);
        }
    }
}

/// Gives a declaration the name of an intrinsic, whose signature it is unlikely to have.
fn rename_function(steps: &mut [Step], rng: &mut Rng) {
    let [module @ .., Step::Record { blob: names, .. }, Step::Leave] = steps else { return };
    let declarations = module.iter_mut().filter_map(|step| match step {
        Step::Record { code: 8, operands, .. } if operands.get(4) == Some(&1) => Some(operands),
        _ => None,
    });
    let Some(operands) = rng.choice(declarations.collect::<Vec<_>>()) else { return };
    let family = &INTRINSICS[rng.usize(..INTRINSICS.len())];
    let suffix = ["", ".i32", ".p0", ".v4f32.p0.i64"][rng.usize(..4)];
    let name = format!("llvm.{}{suffix}", family[rng.usize(..family.len())]);
    (operands[0], operands[1]) = (names.len() as u64, name.len() as u64);
    names.extend(name.bytes());
}

fn change_record(code: &mut u32, operands: &mut Vec<u64>, blob: &mut [u8], rng: &mut Rng) {
    let at = rng.usize(..=operands.len());
    match (rng.u8(..12), operands.get(at)) {
        (0..10, _) if !blob.is_empty() => blob[rng.usize(..blob.len())] ^= 1 << rng.u8(..7),
        (0, _) => *code = rng.u32(..CODES),
        (1, _) => operands.truncate(at),
        (2, Some(_)) => _ = operands.remove(at),
        (3, _) | (_, None) => operands.insert(at, near_number(1, rng)),
        (_, Some(&number)) => operands[at] = near_number(number, rng),
    }
}

fn near_number(number: u64, rng: &mut Rng) -> u64 {
    match rng.u8(..8) {
        0 => 0,
        1 => EDGES[rng.usize(..EDGES.len())],
        2 => number ^ 1 << rng.u32(..18),
        3 | 4 => rng.u64(..=number.saturating_mul(2).max(24)),
        _ => number.wrapping_add_signed(rng.i64(-3..=3)),
    }
}
