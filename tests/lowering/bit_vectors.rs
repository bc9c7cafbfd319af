//! Masks keep their bits in bitcasts and in memory.

use std::process::Command;

use llvm_compat::translate::{Dialect, convert};

use crate::readers::{Subject, assemble};

/// Exits with 0 if each of four ways between `<lanes x i1>` and an integer agrees on the bits.
fn program(lanes: u32) -> String {
    let bits = 0x9e37_79b9_7f4a_7c16_u64 & (u64::MAX >> (64 - lanes));
    let bytes: Vec<_> = (0..lanes).map(|lane| format!("i8 -{}", bits >> lane & 1)).collect();
    let (mask, wide, int) =
        (format!("<{lanes} x i1>"), format!("<{lanes} x i8>"), format!("i{lanes}"));
    format!(
        "@wide = global {wide} <{}>
         @packed = global {int} {}, align 8
         @slot = global i64 0, align 8
         define i1 @differs({mask} %mask) {{
           %wide = load volatile {wide}, ptr @wide
           %widened = sext {mask} %mask to {wide}
           %wrong = xor {wide} %wide, %widened
           %any = call i8 @llvm.vector.reduce.or.v{lanes}i8({wide} %wrong)
           %differs = icmp ne i8 %any, 0
           ret i1 %differs
         }}
         define i32 @main() {{
           %wide = load volatile {wide}, ptr @wide
           %packed = load volatile {int}, ptr @packed
           %mask = icmp slt {wide} %wide, zeroinitializer
           %cast = bitcast {mask} %mask to {int}
           %a = icmp ne {int} %cast, %packed
           store volatile {mask} %mask, ptr @slot, align 8
           %stored = load volatile {int}, ptr @slot
           %b = icmp ne {int} %stored, %packed
           %back = bitcast {int} %packed to {mask}
           %c = call i1 @differs({mask} %back)
           %loaded = load volatile {mask}, ptr @packed, align 8
           %d = call i1 @differs({mask} %loaded)
           %ab = or i1 %a, %b
           %cd = or i1 %c, %d
           %bad = or i1 %ab, %cd
           %status = zext i1 %bad to i32
           ret i32 %status
         }}",
        bytes.join(", "),
        bits as i64
    )
}

#[test]
fn masks_stay_packed() {
    for lanes in [3, 16, 32] {
        let bitcode = assemble(22, &program(lanes));
        for release in [5, 7] {
            let output = convert(&bitcode, Dialect::llvm(release).unwrap()).unwrap();
            let outcome = Subject::new(release, &output).run("-O1", Command::new("cc")).unwrap();
            assert_eq!(outcome.status, 0, "{lanes} lanes under {release}");
        }
    }
}
