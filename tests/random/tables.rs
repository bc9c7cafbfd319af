//! The names that the host has, from the translator's tables.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::dice::Dice;

const INTRINSICS: &str = include_str!("../../src/translate/catalog/intrinsics/table.txt");
const PROCESSORS: &str = include_str!("../../src/translate/catalog/processors.txt");

#[rustfmt::skip]
const TARGET_PREFIXES: &[&str] = &[
    "aarch64.", "amdgcn.", "arm.", "avr.", "bpf.", "dx.", "hexagon.", "loongarch.", "mips.",
    "nvvm.", "ppc.", "r600.", "riscv.", "s390.", "spv.", "ve.", "wasm.", "x86.", "xcore.",
];

#[derive(Clone, Copy)]
pub struct Intrinsic {
    /// Without `llvm.`.
    pub name: &'static str,
    /// `RESULTS:PARAMETERS`
    pub signature: &'static str,
}

fn major(release: &str) -> u32 {
    release.split('.').next().unwrap().parse().unwrap()
}

/// Whether one of the runs of releases, such as `5-22*` or `23`, has the host.
fn has_host(words: &str) -> bool {
    let host = llvm_compat::version().major();
    words.split(' ').take_while(|word| !word.contains('=')).any(|run| {
        let run = run.trim_end_matches('*');
        let (first, last) = run.split_once('-').unwrap_or((run, "999"));
        (major(first)..=major(last)).contains(&host)
    })
}

/// The rest of each line of a sorted table that starts so.
fn lines_under(table: &'static str, start: &str) -> impl Iterator<Item = &'static str> {
    let first = table.find(&format!("\n{start}")).map_or(table.len(), |index| index + 1);
    table[first..].lines().map_while(move |line| line.strip_prefix(start))
}

fn read_intrinsic(line: &'static str) -> Option<Intrinsic> {
    let (name, rest) = line.split_once(' ')?;
    let mut forms = rest.rsplit(' ').filter_map(|word| word.split_once('='));
    let (_, signature) = forms.find(|(since, _)| major(since) <= llvm_compat::version().major())?;
    has_host(rest).then_some(Intrinsic { name, signature })
}

/// One of a target's intrinsics, or with an empty prefix one that belongs to no target.
pub fn intrinsic(dice: &Dice, prefix: &str) -> Option<Intrinsic> {
    static BY_PREFIX: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let (mut all, mut last) = (HashMap::<_, Vec<_>>::new(), "");
        for line in INTRINSICS.lines() {
            if last.is_empty() || !line.starts_with(last) {
                last = TARGET_PREFIXES.iter().find(|it| line.starts_with(**it)).unwrap_or(&"");
            }
            all.entry(last.trim_end_matches('.')).or_default().push(line);
        }
        all
    });
    (0..5).find_map(|_| read_intrinsic(dice.pick(&BY_PREFIX[prefix])))
}

/// A name of one `kind`, `cpu` or `feature`, for a family such as `x86`.
pub fn processor_name(dice: &Dice, family: &str, kind: &str) -> &'static str {
    let lines: Vec<_> = lines_under(PROCESSORS, &format!("{family}/{kind}/")).collect();
    let mut rows = (0..5).filter_map(|_| dice.pick(&lines).split_once(' '));
    rows.find(|(_, runs)| has_host(runs)).map_or("generic", |(name, _)| name)
}
