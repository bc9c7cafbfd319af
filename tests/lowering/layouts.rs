//! Sizes, offsets and the places of arguments stay, where releases disagree about them.

use std::process::Command;

use crate::readers::{
    MAIN_RELEASES, Subject, Verdict, assemble, check_all, installed_releases, quietly,
};

/// The data layout that a release's own back end has for a triple.
fn own_layout(release: u32, triple: &str) -> Verdict<String> {
    let subject = Subject::new(release, b"define void @f() {\nret void\n}");
    let mut llc = subject.tool("llc");
    llc.args(["-O0", "-stop-after=expand-reductions", "-o", "-", "-mtriple", triple]);
    layout_in(&quietly(&mut llc)?)
}

fn layout_in(text: &str) -> Verdict<String> {
    let layout = text.split_once("datalayout = \"").and_then(|(_, rest)| rest.split('"').next());
    layout.map(str::to_owned).ok_or_else(|| format!("no data layout in:\n{text}"))
}

#[test]
fn the_layout_is_the_releases_own_in_both_directions() {
    let triples = [
        "x86_64-unknown-linux-gnu",
        "i686-pc-windows-msvc",
        "aarch64-unknown-linux-gnu",
        "armv7-unknown-linux-gnueabihf",
        "mips64el-unknown-linux-gnuabi64",
        "nvptx64-nvidia-cuda",
        "s390x-unknown-linux-gnu",
        "sparcv9-unknown-linux-gnu",
    ];
    check_all(triples.map(|triple| (triple.to_owned(), triple)), |triple| {
        let [old, new] = [5, 22].map(|release| {
            let layout = own_layout(release, triple).unwrap();
            assemble(
                release,
                &format!("target datalayout = \"{layout}\"\ntarget triple = \"{triple}\""),
            )
        });
        installed_releases().into_iter().try_for_each(|release| {
            let wanted = own_layout(release, triple)?;
            for bitcode in [&old, &new] {
                let got = layout_in(&Subject::converted(release, bitcode)?.disassemble()?)?;
                if got != wanted {
                    return Err(format!("{release} has {wanted}, not {got}"));
                }
            }
            Ok(())
        })
    });
}

/// One half of a program. The other half is never converted.
const CALLEE: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
%record = type { i8, i128, i16 }

define i128 @wide(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i128 %split, i64 %f, i64 %g, i128 %late, ptr byval(%record) %r) {
  %tail.at = getelementptr %record, ptr %r, i32 0, i32 2
  %tail = load i16, ptr %tail.at
  %sum = add i64 %f, %g
  %sum.wide = zext i64 %sum to i128
  %tail.wide = zext i16 %tail to i128
  %difference = sub i128 %split, %late
  %part = add i128 %difference, %sum.wide
  %all = add i128 %part, %tail.wide
  ret i128 %all
}
"#;

const CALLER: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
%record = type { i8, i128, i16 }
@record = global %record { i8 1, i128 2, i16 30 }
declare i128 @wide(i64, i64, i64, i64, i64, i128, i64, i64, i128, ptr byval(%record))

define i32 @main() {
  %all = call i128 @wide(i64 0, i64 0, i64 0, i64 0, i64 0, i128 u0x50000000000000009, i64 1, i64 4, i128 u0x50000000000000002, ptr byval(%record) @record)
  %right = icmp eq i128 %all, 42
  %status = select i1 %right, i32 42, i32 1
  ret i32 %status
}
"#;

#[test]
fn wide_arguments_reach_code_that_was_not_converted() {
    let halves = [("the caller", CALLER, CALLEE), ("the callee", CALLEE, CALLER)];
    let releases = MAIN_RELEASES.into_iter().chain([19]);
    let cases = releases.flat_map(|release| {
        halves.map(|half| (format!("{} on {release}", half.0), (release, half)))
    });
    check_all(cases, |(release, (_, converted, native))| {
        let native = Subject::new(22, native.as_bytes());
        let mut linker = Command::new("cc");
        linker.arg(native.compile("-O2")?);
        match Subject::converted(release, &assemble(22, converted))?.run("-O2", linker)?.status {
            42 => Ok(()),
            status => Err(format!("it exits with {status}")),
        }
    });
}
