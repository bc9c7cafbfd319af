//! The likely cause of an error in IR text, and the way out.

use super::text::tokens;
use crate::{Pointers, version};

/// What LLVM's parser says of the syntax before 3.7.
const OLD_SYNTAX: [&str; 5] = [
    "expected comma after load's type",
    "expected comma after getelementptr's type",
    "expected comma after alias or ifunc's type",
    "unexpected type in metadata definition",
    "metadata-value-metadata roundtrip",
];

/// Words that compilers often write, each after the release that brought it.
const NEW_WORDS: [(u32, &str); 9] = [
    (15, "allocalign allockind allocptr nocallback nosanitize_bounds presplitcoroutine sync"),
    (16, "memory skipprofile udec_wrap uinc_wrap DIAssignID"),
    (17, "nofpclass"),
    (18, "code_model dead_on_unwind disjoint nneg splat writable"),
    (19, "#dbg_assign #dbg_declare #dbg_label #dbg_value initializes nusw range"),
    (20, "noext samesign usub_cond usub_sat"),
    (21, "captures dead_on_return"),
    (22, "nocreateundeforpoison ptrtoaddr"),
    (23, "denormal_fpenv elementwise flatten fmaximumnum fminimumnum noipa nooutline prefalign"),
];

pub(super) fn for_text(message: &str, text: &[u8], pointers: Pointers) -> Option<String> {
    let host = version();
    if OLD_SYNTAX.iter().any(|sign| message.contains(sign)) {
        return Some(
            "This looks like the syntax of LLVM 3.6 or older. Assemble it with that release's \
             `llvm-as`; its bitcode can be read here."
                .into(),
        );
    }
    if let Some((release, sign)) = newest_sign(text).filter(|(release, _)| *release > host.major())
    {
        return Some(format!(
            "This looks like text for LLVM {release} or later ({sign}), and the host is {host}. \
             Hand over bitcode (`clang -c -emit-llvm`, `rustc --emit=llvm-bc`, or that release's \
             `llvm-as`), which is translated for the host."
        ));
    }
    if pointers == Pointers::Typed && tokens(text).any(|(_, token)| token == b"ptr") {
        return Some(
            "The text has opaque pointers (`ptr`), and the module typed ones. Parse it with \
             `ParseOptions::pointers(Pointers::Opaque)`, or hand over bitcode, which is retyped."
                .into(),
        );
    }
    message.contains("no longer supported").then(|| {
        format!(
            "LLVM {host} has dropped this from its text. Assemble it with the `llvm-as` of the \
             release that wrote it; its bitcode can be read here."
        )
    })
}

/// The newest release that the text shows a sign of, and that sign.
fn newest_sign(text: &[u8]) -> Option<(u32, String)> {
    let words = NEW_WORDS
        .iter()
        .flat_map(|&(release, words)| words.split(' ').map(move |word| (word.as_bytes(), release)));
    let words: std::collections::HashMap<_, _> = words.collect();
    let mut previous: &[u8] = b"";
    let signs = tokens(text).filter_map(|(at, token)| {
        // `!range` and `memory:` are a kind of metadata and a label.
        let is_keyword = std::mem::replace(&mut previous, token) != b"!"
            && text.get(at + token.len()) != Some(&b':');
        if let Some(&release) = words.get(token).filter(|_| is_keyword) {
            return Some((release, format!("it has `{}`", String::from_utf8_lossy(token))));
        }
        let (_, after) = str::from_utf8(token).ok()?.split_once("clang version ")?;
        let release = after.split('.').next()?.parse().ok()?;
        Some((release, format!("clang {release} wrote it")))
    });
    signs.max_by_key(|(release, _)| *release)
}
