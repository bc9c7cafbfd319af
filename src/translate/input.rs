//! Reading a module from bitcode or text, and checking it by its producer's rules.

use crate::Pointers;
use crate::error::{ErrorKind, Result};
use crate::translate::bitcode::read::{FileInfo, check_kind, is_bitcode, read as read_bitcode};
use crate::translate::catalog::{Release, Releases, conventions};
use crate::translate::declared::Declarations;
use crate::translate::model::{ConstKind, FloatKind, Module, Type};
use crate::translate::report::LossClass;
use crate::translate::rewrite::{Losses, drop_misfit_attributes, strip_debug_info};
use crate::translate::text::read::{Parsed, UNNAMED, decode, pointees_of, read as read_text};
use crate::translate::threads::Threads;
use crate::translate::verify::{self, Findings};

/// What the user says of text. Bitcode needs neither.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin<'a> {
    pub name: Option<&'a str>,
    pub release: Option<Release>,
}

/// A valid module.
pub(crate) struct Input {
    pub module: Module,
    pub losses: Losses,
    /// The pointees of text that mixes typed and opaque pointers.
    pub declarations: Declarations,
    pub doubt: Option<Doubt>,
}

/// Text that can be from several releases, with something whose meaning may depend on which.
pub(crate) struct Doubt {
    pub releases: Releases,
    pub read_as: Release,
    pub subject: String,
}

/// What LLVM would mend is mended.
pub(crate) fn load(bytes: &[u8], origin: Origin) -> Result<Input> {
    load_on(Threads::default(), bytes, origin)
}

pub(crate) fn load_on(threads: Threads, bytes: &[u8], origin: Origin) -> Result<Input> {
    if !is_bitcode(bytes) {
        return load_text(bytes, origin, threads);
    }
    let (module, report) = read_bitcode(bytes, threads)?;
    let findings = check(&module)?;
    mend(module, report.into(), findings)
}

pub(crate) fn inspect(bytes: &[u8]) -> Result<FileInfo> {
    if is_bitcode(bytes) {
        return FileInfo::read(bytes);
    }
    let Parsed { module, releases, pointers, .. } = parse(bytes, Origin::default())?;
    Ok(FileInfo::of_text(module, releases, pointers))
}

/// What a host needs to know before it reads text.
#[allow(dead_code)] // For the LLVM-backed half.
pub(crate) struct Survey {
    /// No older release has all its constructs.
    pub oldest_major: u32,
    /// Those that an opaque module of the text would lose.
    pub pointees: Declarations,
}

#[allow(dead_code)] // For the LLVM-backed half.
pub(crate) fn survey(text: &[u8]) -> Result<Survey> {
    let Parsed { module, oldest, declarations, pointers, .. } = parse(text, Origin::default())?;
    let mut pointees = declarations;
    if pointers == Some(Pointers::Typed) {
        let symbols = module.live_globals().map(|(id, global)| (id, global.value_type));
        pointees = pointees_of(&module, symbols, &Default::default());
    }
    Ok(Survey { oldest_major: oldest.major_number(), pointees })
}

/// Whatever is no module in text may be a file of another kind, which is then named.
fn parse(bytes: &[u8], origin: Origin) -> Result<Parsed> {
    let name = origin.name.unwrap_or(UNNAMED);
    let parsed = decode(bytes).and_then(|text| read_text(name, &text, origin.release));
    if parsed.as_ref().map_or(true, |parsed| parsed.module.globals.is_empty()) {
        check_kind(bytes)?;
    }
    parsed
}

fn load_text(bytes: &[u8], origin: Origin, threads: Threads) -> Result<Input> {
    let Parsed {
        mut module,
        report,
        mut releases,
        mut release,
        declarations,
        has_old_debug_info,
        places,
        ..
    } = parse(bytes, origin)?;
    let mut losses = Losses::from(report);
    if has_old_debug_info {
        strip_debug_info(&mut module);
        losses.add_named_as(LossClass::DebugInfo, "debug info in a form from before LLVM 4", 1);
    }
    module.threads = threads;
    let mut checked = check(&module);
    let is_clean = checked.as_ref().is_ok_and(|findings| findings.broken_debug_info.is_none());
    if origin.release.is_none() && !is_clean {
        match check_as_older(&mut module, releases.until(release)) {
            Some((older, findings)) => {
                (release, releases.last, checked) = (older, older, Ok(findings))
            }
            None => module.set_source(release),
        }
    }
    let findings = match checked {
        Ok(findings) => findings,
        Err(error) => {
            return Err(places.locate(origin.name.unwrap_or(UNNAMED), &decode(bytes)?, error));
        }
    };
    let doubt = doubt(&module, releases, release).filter(|_| origin.release.is_none());
    Ok(Input { declarations, doubt, ..mend(module, losses, findings)? })
}

fn check(module: &Module) -> Result<Findings> {
    verify::check_input(module).map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => error,
        _ => error.context("the input is not valid IR").with_kind(ErrorKind::Parse),
    })
}

/// Text that breaks a rule of the newest release that it can be from is from one before the rule.
fn check_as_older(module: &mut Module, releases: Releases) -> Option<(Release, Findings)> {
    let older: Vec<_> =
        Release::all().filter(|&it| releases.contains(it) && it < releases.last).collect();
    let mut check_as = |&release: &Release| {
        module.set_source(release);
        let findings =
            check(module).ok().filter(|findings| findings.broken_debug_info.is_none())?;
        Some((release, findings))
    };
    // Most such text is wrong in every release, which the oldest shows at once.
    check_as(older.first()?)?;
    older.iter().rev().find_map(check_as)
}

fn mend(mut module: Module, mut losses: Losses, findings: Findings) -> Result<Input> {
    if findings.misfit_attribute.is_some() {
        drop_misfit_attributes(&mut module)?;
    }
    if let Some(fault) = findings.broken_debug_info {
        strip_debug_info(&mut module);
        let kind = format!("debug info, which is invalid: {}", fault.message());
        losses.add_named_as(LossClass::DebugInfo, kind, 1);
    }
    Ok(Input { module, losses, declarations: Declarations::default(), doubt: None })
}

/// Looks for the sorts of thing that releases lay out, pass or compute in different ways.
fn doubt(module: &Module, releases: Releases, read_as: Release) -> Option<Doubt> {
    if releases.first.major_number() == releases.last.major_number() {
        return None;
    }
    let types = &module.types;
    let is_doubtful = |ty: &Type| match *ty {
        Type::Int(bits) => bits > u64::BITS,
        Type::Float(kind) => !matches!(kind, FloatKind::Float | FloatKind::Double),
        Type::Vector { element, len, .. } => types
            .scalar_bits(element)
            .is_some_and(|bits| bits < 8 || u64::from(bits) * u64::from(len) < 128),
        _ => false,
    };
    let ty = types.ids().find(|&ty| is_doubtful(&types[ty]));
    // Before LLVM 15 a `callbr` has the addresses of its blocks among its arguments.
    let constants = &module.constants;
    let has_address =
        constants.ids().any(|id| matches!(constants[id].kind, ConstKind::BlockAddress(_)));
    let subject = ty.map(|ty| types.display(ty).to_string());
    let subject = subject.or(has_address.then(|| "blockaddress".to_owned())).or_else(|| {
        module.live_globals().find_map(|(_, global)| match global.intrinsic() {
            Some(it) => {
                (it.releases(releases.first) != it.releases(releases.last)).then(|| it.to_string())
            }
            None => {
                let number = global.as_function()?.convention;
                let known = conventions::find(number)
                    .filter(|_| !conventions::FIXED_ARITY.contains(&number));
                known.map(|convention| convention.name.to_owned())
            }
        })
    })?;
    Some(Doubt { releases, read_as, subject })
}
