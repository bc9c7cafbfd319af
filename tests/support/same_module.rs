//! Whether text and bitcode are one module to the translator.

use llvm_compat::translate::{Dialect, Format, Options, convert};

use super::readers::{Subject, Verdict};
use super::{stdout, succeed};

/// What the release's `llvm-dis` prints.
pub fn printed_by(release: u32, bitcode: &[u8]) -> String {
    stdout(Subject::new(release, bitcode).tool("llvm-dis").args(["-o", "-"]))
}

pub fn first_difference(got: &str, wanted: &str) -> Verdict {
    let end = || ["the end"];
    let mut pairs = got.lines().chain(end()).zip(wanted.lines().chain(end()));
    match pairs.find(|(got, wanted)| got != wanted) {
        Some((got, wanted)) => Err(format!("\n     got {got}\n  wanted {wanted}")),
        None => Ok(()),
    }
}

/// What the release prints of its bitcode converts as that does, for that release and for an older
/// one, or is refused as that is.
pub fn text_reads_as_bitcode(release: u32, bitcode: &[u8]) -> Verdict {
    // LLVM upgrades layouts and attributes whenever it reads, so both come from one such reading.
    let subject = Subject::new(release, bitcode);
    let bitcode = &succeed(subject.tool("llvm-modextract").args(["-n", "0", "-o", "-"])).stdout[..];
    let text = printed_by(release, bitcode);
    let own = Dialect::llvm(release).unwrap();
    for dialect in [own, Dialect::llvm(7).unwrap()] {
        let options = Options::new(dialect).format(Format::Text).source(own).vendor_intrinsics("");
        let [from_text, from_bitcode] =
            [text.as_bytes(), bitcode].map(|input| match convert(input, &options) {
                Ok(output) => String::from_utf8_lossy(&output).into_owned(),
                Err(error) => error.message().to_owned(),
            });
        first_difference(&from_text, &from_bitcode)
            .map_err(|problem| format!("from {release} for {dialect}: {problem}"))?;
    }
    Ok(())
}
