//! How each back end's data layout string changed from release to release.

use super::triple::Architecture::*;
use super::triple::{Architecture, Triple};
use super::{Release, Releases, releases};

/// A part that the back ends of some architectures have in some releases. It stands before the
/// first part that starts with one of the letters, or else last.
struct Change(&'static [Architecture], Releases, &'static str, &'static str);

const CHANGES: &[Change] = &[
    Change(&[X86_64], Releases::ALWAYS, "i64:64", "fn"),
    Change(&[X86_64], Releases::ALWAYS, "f80:128", "n"),
    Change(&[X86, X86_64], releases!(10), "p270:32:32", "ifn"),
    Change(&[X86, X86_64], releases!(10), "p271:32:32", "ifn"),
    Change(&[X86, X86_64], releases!(10), "p272:64:64", "ifn"),
    Change(&[X86, X86_64], releases!(18), "i128:128", "fn"),
    Change(&[AArch64], releases!(19), "Fn32", ""),
    Change(&[AArch64], releases!(20), "p272:64:64", "pin"),
    Change(&[AArch64], releases!(20), "p271:32:32", "pin"),
    Change(&[AArch64], releases!(20), "p270:32:32", "pin"),
    Change(&[Arm], releases!(9), "Fi8", "ifv"),
    Change(&[Bpf], releases!(11), "i128:128", "n"),
    Change(&[Mips64, PowerPc64, Sparc, Wasm], releases!(20), "i128:128", "fn"),
    Change(&[Nvptx], releases!(6), "i128:128", "fvn"),
    Change(&[Nvptx], releases!(21), "p6:32:32", "i"),
    Change(&[Nvptx], releases!(22), "i256:256", "fvn"),
    Change(&[SystemZ], releases!(16), "v128:64", "an"),
    Change(&[SystemZ], releases!(23), "S64", "m"),
    Change(&[Wasm], releases!(13), "ni:1:10:20", ""),
    Change(&[Wasm], releases!(14), "p10:8:8", "i"),
    Change(&[Wasm], releases!(14), "p20:8:8", "i"),
    Change(&[AmdGcn], releases!(17), "p7:160:256:256:32", "i"),
    Change(&[AmdGcn], releases!(17), "p8:128:128", "i"),
    Change(&[AmdGcn], releases!(18), "p9:192:256:256:32", "i"),
    Change(&[AmdGcn], releases!(22), "m:e", "p"),
    Change(&[AmdGcn], releases!(12), "G1", ""),
    Change(&[AmdGcn], releases!(9), "ni:7", ""),
];

/// Those of 64-bit PowerPC on Linux and AIX.
const POWER_CHANGES: &[Change] = &[
    Change(&[PowerPc64], releases!(13), "S128", "v"),
    Change(&[PowerPc64], releases!(12), "v256:256:256", ""),
    Change(&[PowerPc64], releases!(12), "v512:512:512", ""),
];

/// The forms that one part has had. Any other form of it is the module's own, and stays.
const FORMS: &[(Architecture, &[(Releases, &str)])] = &[
    (RiscV, &[(releases!(3.2, 15), "n64"), (releases!(16), "n32:64")]),
    (LoongArch, &[(releases!(3.2, 18), "n64"), (releases!(19), "n32:64")]),
    (Avr, &[(releases!(3.2, 21), "n8"), (releases!(22), "n8:16")]),
    (AmdGcn, &[(releases!(17, 20), "p8:128:128"), (releases!(21), "p8:128:128:128:48")]),
    (
        AmdGcn,
        &[(releases!(9, 16), "ni:7"), (releases!(17, 17), "ni:7:8"), (releases!(18), "ni:7:8:9")],
    ),
];

/// How parts start that older releases cannot parse.
const SYNTAX: &[(&str, Releases)] = &[
    ("m:a", releases!(11)),
    ("m:l", releases!(13)),
    ("m:", releases!(3.5)),
    ("ni:", releases!(4)),
    ("A", releases!(5)),
    ("P", releases!(7)),
    ("F", releases!(9)),
    ("G", releases!(12)),
    ("ve", releases!(23)),
];

/// A pointer's part has a fifth number, the width of an index, in these releases.
const INDEX_WIDTH: Releases = releases!(7);
const FIELDS_WITHOUT_INDEX_WIDTH: usize = 4;

/// The layout `stated`, as the back end for `triple` has it in `release`.
pub(crate) fn for_release(stated: &str, triple: &Triple, release: Release) -> String {
    let mut parts: Vec<&str> = stated.split('-').collect();
    // A module without a triple is compiled for the host, and this is x86-64's signature.
    let is_unnamed_x86 = triple.is_empty() && stated.contains("f80:128-n8:16:32:64");
    let architecture = if is_unnamed_x86 { X86_64 } else { triple.architecture };
    let is_power = triple.mentions("linux") || triple.mentions("aix");
    let changes = CHANGES
        .iter()
        .chain(POWER_CHANGES.iter().filter(|_| is_power))
        .filter(|change| change.0.contains(&architecture) && !triple.mentions("elfiamcu"));
    for &Change(_, releases, part, before) in changes {
        set(&mut parts, part, releases.contains(release), before);
    }
    for (_, forms) in FORMS.iter().filter(|row| row.0 == architecture) {
        let old = parts.iter_mut().find(|part| forms.iter().any(|form| form.1 == **part));
        if let (Some(old), Some(new)) = (old, forms.iter().find(|form| form.0.contains(release))) {
            *old = new.1;
        }
    }
    if architecture == X86 && triple.mentions("msvc") {
        set(
            &mut parts,
            if releases!(14).contains(release) { "f80:128" } else { "f80:32" },
            true,
            "n",
        );
    }
    if matches!(architecture, PowerPc32 | PowerPc64) {
        if triple.mentions("aix") {
            set(&mut parts, "f64:32:64", releases!(22).contains(release), "Sv");
        }
        // The ABI that a module was compiled for need not be the triple's usual one.
        if !parts.iter().any(|part| part.starts_with('F')) {
            set(&mut parts, power_function_pointers(triple), true, "i");
        }
        parts.retain(|part| !part.starts_with('F') || releases!(17).contains(release));
    }

    let parses = |part: &&str| {
        SYNTAX.iter().find(|row| part.starts_with(row.0)).is_none_or(|row| row.1.contains(release))
    };
    let shorten = |part: &str| match part.starts_with('p') && !INDEX_WIDTH.contains(release) {
        true => part.split(':').take(FIELDS_WITHOUT_INDEX_WIDTH).collect::<Vec<_>>().join(":"),
        false => part.to_owned(),
    };
    parts.into_iter().filter(parses).map(shorten).collect::<Vec<_>>().join("-")
}

/// Where a function pointer points to a descriptor, it is aligned as that is.
fn power_function_pointers(triple: &Triple) -> &'static str {
    let second_abi = ["powerpc64le", "ppc64le", "musl", "freebsd", "openbsd"];
    match triple.architecture {
        PowerPc64 if !second_abi.iter().any(|word| triple.mentions(word)) => "Fi64",
        PowerPc32 if triple.mentions("aix") => "Fi32",
        _ => "Fn32",
    }
}

/// The alignment of the stack that a layout states, in bytes.
pub(crate) fn stack_alignment(layout: &str) -> Option<u64> {
    let bits: u64 = layout.split('-').find_map(|part| part.strip_prefix('S')?.parse().ok())?;
    Some(bits / 8)
}

/// What a module that states no layout gets in `release`, as far as sizes go, for the
/// architectures where that has changed.
pub(crate) fn implied(triple: &Triple, release: Release) -> String {
    let narrow = ["wasm32", "gnux32", "gnuabin32"].iter().any(|word| triple.mentions(word));
    let common = match triple.architecture {
        X86 if triple.is_windows() => "p:32:32-i64:64-f80:32",
        X86 => "p:32:32-f64:32:64-f80:32",
        Wasm | X86_64 | Mips64 if narrow => "p:32:32-i64:64",
        Nvptx if !triple.mentions("nvptx64") => "p:32:32-i64:64",
        Sparc if !triple.mentions("sparcv9") && !triple.mentions("sparc64") => {
            "p:32:32-i64:64-f128:64"
        }
        X86_64 | Bpf | Mips64 | Nvptx | PowerPc64 | Sparc | Wasm => "i64:64",
        // With no triple either, the commonest host is the best guess.
        _ if triple.is_empty() => "i64:64-f80:128-n8:16:32:64",
        _ => return String::new(),
    };
    for_release(common, triple, release)
}

/// Adds or removes `part`. One that says the same with more numbers is left as it is.
fn set<'a>(parts: &mut Vec<&'a str>, part: &'a str, wanted: bool, before: &str) {
    let subject = |part: &'a str| part.split(':').next();
    match (parts.iter().position(|other| subject(other) == subject(part)), wanted) {
        (Some(at), true) if !parts[at].starts_with(part) => parts[at] = part,
        (Some(at), false) => drop(parts.remove(at)),
        (None, true) => {
            let at =
                parts.iter().position(|other| other.starts_with(|first| before.contains(first)));
            parts.insert(at.unwrap_or(parts.len()), part);
        }
        _ => {}
    }
}
