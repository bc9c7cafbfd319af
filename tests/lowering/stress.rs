//! Random modules from `llvm-stress` come out valid.

use crate::readers::{Subject, assemble, check_all, full_run};
use crate::support::{stdout, tool};

#[test]
fn seeded_modules_verify_on_7_and_14() {
    let seeds = 0..if full_run() { 300 } else { 20 };
    check_all(seeds.map(|seed| (format!("seed {seed}"), seed)), |seed| {
        let mut stress = tool("llvm-22", "llvm-stress");
        let bitcode = assemble(22, &stdout(stress.args([&format!("-seed={seed}"), "-size=300"])));
        [7, 14].into_iter().try_for_each(|release| Subject::converted(release, &bitcode)?.verify())
    });
}
