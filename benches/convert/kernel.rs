//! A small GPU kernel, as a program converts it just before it calls the driver.

use std::fs;
use std::path::Path;
use std::time::Instant;

use llvm_compat::translate::{Dialect, convert};

use crate::support::{project_path, succeed, tool};
use crate::{library, median};

const ROUNDS: usize = 101;

pub fn measure(scratch: &Path) {
    let (input, output) = (scratch.join("kernel.bc"), scratch.join("ours.bc"));
    let mut clang = tool("clang-22", "clang++");
    clang.args(["-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_75", "-O2"]);
    clang.arg("--cuda-feature=+ptx70");
    clang.args(["-nocudainc", "-nocudalib", "-emit-llvm", "-c"]);
    succeed(clang.arg(project_path("tests/nvvm/kernels/shared.cu")).arg("-o").arg(&input));
    let bitcode = fs::read(&input).unwrap();

    println!("\n| A kernel of {} bytes, for | First call | Later calls |", bitcode.len());
    println!("|---|---|---|");
    for name in ["7", "nvvm-2"] {
        let first = median(
            (0..ROUNDS).map(|_| library::elapsed(&mut library::command(&input, &output, name, 1))),
        );
        let dialect: Dialect = name.parse().unwrap();
        let later = median((0..ROUNDS).map(|_| {
            let start = Instant::now();
            convert(&bitcode, dialect).unwrap();
            start.elapsed().as_secs_f64()
        }));
        println!("| {name} | {:.2} ms | {:.2} ms |", first * 1e3, later * 1e3);
    }
}
