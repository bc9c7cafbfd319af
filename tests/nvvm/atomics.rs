//! Orderings become barriers, and the loops that stand for missing operations compute the same.

use std::fmt::Write;
use std::process::Command;

use llvm_compat::translate::Dialect;

use crate::readers::Subject;
use crate::{as_text, module};

/// Another scope would need inline PTX.
const ORDER: &str = "syncscope(\"device\") monotonic";

/// A program that applies each operation at each place in 16 bytes, and prints all that it sees.
fn every_operation() -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let mut source = String::from(
        r#"@memory = global [2 x i64] [i64 -81985529216486896, i64 9141386507638288912], align 8
        @format = constant [16 x i8] c"%llx %llx %llx\0A\00"
        declare i32 @printf(ptr, ...)
        define void @show(i64 %result) {
          %low = load i64, ptr @memory
          %high = load i64, ptr getelementptr (i64, ptr @memory, i64 1)
          call i32 (ptr, ...) @printf(ptr @format, i64 %result, i64 %low, i64 %high)
          ret void
        }
        define i32 @main() {"#,
    );
    let operations = "xchg add sub and nand or xor max min umax umin usub_cond usub_sat uinc_wrap udec_wrap cas miss";
    for (bits, operation) in
        [8, 16, 32, 64].into_iter().flat_map(|bits| operations.split(' ').map(move |op| (bits, op)))
    {
        // On 32 bits these two are instructions of the GPU.
        let is_native = bits == 32 && operation.ends_with("_wrap");
        for place in (0..128 / bits).filter(|_| !is_native) {
            let (id, ty) = (format!("%{operation}.{bits}.{place}"), format!("i{bits}"));
            let pointer = format!("ptr getelementptr ({ty}, ptr @memory, i64 {place})");
            let operand = random.i64(..) >> (64 - bits);
            let code = match operation {
                "cas" | "miss" => format!(
                    "{id}.now = load {ty}, {pointer}
                    {id}.guess = xor {ty} {id}.now, {}
                    {id}.pair = cmpxchg {pointer}, {ty} {id}.guess, {ty} {operand} {ORDER} monotonic
                    {id}.old = extractvalue {{ {ty}, i1 }} {id}.pair, 0
                    {id}.ok = extractvalue {{ {ty}, i1 }} {id}.pair, 1
                    {id} = select i1 {id}.ok, {ty} 1, {ty} {id}.old",
                    u8::from(operation == "miss")
                ),
                _ => format!("{id} = atomicrmw {operation} {pointer}, {ty} {operand} {ORDER}"),
            };
            let widen = if bits == 64 { "bitcast" } else { "zext" };
            writeln!(
                source,
                "{code}\n{id}.wide = {widen} {ty} {id} to i64\ncall void @show(i64 {id}.wide)"
            )
            .unwrap();
        }
    }
    source + "ret i32 0\n}"
}

/// What is left of relaxed operations is plain IR, so the CPU can run it.
#[test]
fn narrow_and_missing_operations_give_llvms_own_results() {
    let run = |release, text: &str| {
        let for_the_cpu: Vec<_> =
            text.lines().filter(|line| !line.starts_with("target ")).collect();
        Subject::new(release, for_the_cpu.join("\n").as_bytes())
            .run("-O0", Command::new("cc"))
            .unwrap()
    };
    let source = every_operation();
    let converted = as_text(&module(&source), Dialect::NVVM_2).unwrap();
    let converted = String::from_utf8_lossy(&converted);
    let is_atomic = |line: &&str| line.contains("= atomicrmw") || line.contains("= cmpxchg");
    for line in converted.lines().filter(is_atomic) {
        assert!(
            !line.contains(", i8 %") && !line.contains(", i16 %") && !line.contains(" nand "),
            "{line}"
        );
    }
    let wanted = run(22, &source);
    assert!(wanted.printed.lines().count() > 400);
    assert_eq!(run(7, &converted), wanted);
}
