//! Sizes, offsets and the places of arguments stay, where releases disagree about them.

use crate::readers::{Subject, Verdict, assemble, check_all, installed_releases, quietly};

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
