//! Which release has which intrinsic with which signature.

use super::super::surveyed::{Entry, OLDEST_SURVEYED, Run, Table};
use super::super::target::Target;
use crate::translate::dialect::{Capability, Reader, Release, Span, span};

const KNOWN: Table = Table(include_str!("known.txt"));

/// The releases between the two oldest surveyed ones are taken to be like the older.
const UNSURVEYED: Span = span!(3.2, 4);

/// What releases before the survey have, with the release that brought it.
const BEFORE_THE_SURVEY: &[(Span, &str)] = &[
    (
        span!(3.2),
        "adjust.trampoline annotation bswap convert.from.fp16 convert.to.fp16 cos ctlz ctpop cttz \
         debugtrap donothing eh.dwarf.cfa eh.return.i32 eh.return.i64 eh.typeid.for eh.unwind.init \
         exp exp2 expect fabs floor flt.rounds fma fmuladd frameaddress gcread gcroot gcwrite \
         init.trampoline invariant.end invariant.start lifetime.end lifetime.start log log10 log2 \
         memcpy memmove memset objectsize pcmarker pow powi prefetch ptr.annotation \
         readcyclecounter returnaddress sadd.with.overflow sin smul.with.overflow sqrt \
         ssub.with.overflow stackprotector stackrestore stacksave trap uadd.with.overflow \
         umul.with.overflow usub.with.overflow va_copy va_end va_start var.annotation",
    ),
    (span!(3.3), "ceil nearbyint rint trunc"),
    (span!(3.4), "copysign round"),
    (span!(3.5), "clear_cache read_register write_register"),
    (span!(3.6), "assume maxnum minnum"),
];

/// Intrinsics whose old forms later releases do not upgrade as they read, by their names' start.
const NEVER_UPGRADED: &str = "AMDGPU. amdgcn. bitset. convertf converts convertu hexagon. \
    experimental.vector.reduce.fadd experimental.vector.reduce.fmul longjmp matrix.columnwise. \
    mips. ptx. r600. setjmp siglongjmp sigsetjmp stackprotectorcheck";

/// Intrinsics whose signature only became more general, or whose changes `signatures` undoes.
const ONE_MEANING_THROUGHOUT: &str = "addressofreturnaddress clear_cache eh.typeid.for frameaddress \
    invariant.end invariant.start lifetime.end lifetime.start masked.gather masked.load \
    masked.scatter masked.store memcpy memmove memset objectsize powi prefetch ptrmask returnaddress \
    sadd.with.overflow smul.with.overflow sponentry ssub.with.overflow stackrestore stacksave \
    thread.pointer uadd.with.overflow umul.with.overflow usub.with.overflow va_copy va_end va_start";

/// The SPIR-V translator aborts on any other intrinsic, or changes its meaning.
const TRANSLATED_TO_SPIR_V: &str = "abs assume bswap ceil copysign cos ctlz ctpop cttz exp exp2 \
    expect fabs floor fma fmuladd fshl fshr invariant.end invariant.start lifetime.end \
    lifetime.start log log10 log2 maxnum memcpy memmove memset minnum nearbyint pow powi rint \
    round roundeven sin smax smin sqrt trap trunc umax umin";

/// Whether `name` is one of the words of `list`.
pub(super) fn listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

/// An intrinsic that some release has.
#[derive(Clone, Copy)]
pub(super) struct Known(Entry);

impl Known {
    /// Takes a name without `llvm.`, with or without its type suffixes.
    pub fn find(name: &str) -> Option<Self> {
        let mut stems = name.rmatch_indices('.').map(|(dot, _)| name.split_at(dot));
        let overloaded = |(stem, suffix): (&str, &str)| {
            let entry = KNOWN.find(stem).filter(|_| starts_with_type(&suffix[1..]))?;
            entry.runs().any(|run| run.overloaded).then_some(entry)
        };
        KNOWN.find(name).or_else(|| stems.find_map(overloaded)).map(Self)
    }

    /// Without `llvm.` and without type suffixes.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The releases that have it in the form that the input uses.
    pub fn span(self, target: &Target) -> Span {
        let name = self.name();
        let (Some(oldest), Some(newest)) = (self.0.runs().next(), self.0.runs().last()) else {
            return Span::ALWAYS;
        };
        let mut span = if listed(ONE_MEANING_THROUGHOUT, name) {
            oldest.span.until(newest.span.last)
        } else {
            let begun = |run: &Run| run.span.first <= target.source;
            self.0.runs().filter(begun).last().unwrap_or(oldest).span
        };
        if span.first == OLDEST_SURVEYED {
            span.first = self.before_the_survey().map_or(span.first, |since| since.first);
        }
        if span.last == OLDEST_SURVEYED {
            span.last = UNSURVEYED.last;
        }
        span
    }

    fn before_the_survey(self) -> Option<Span> {
        BEFORE_THE_SURVEY.iter().find(|(_, names)| listed(names, self.name())).map(|row| row.0)
    }

    /// Whether the dialect has it in the input's form, or upgrades that form as it reads.
    pub fn is_read(self, target: &Target) -> bool {
        let span = self.span(target);
        let upgraded = |name: &str| {
            !NEVER_UPGRADED.split_ascii_whitespace().any(|start| name.starts_with(start))
        };
        target.within(span) || target.dialect.release() > span.last && upgraded(self.name())
    }

    /// Whether the dialect's reader turns it down although its release of LLVM has it.
    pub fn is_beyond_reader(self, target: &Target) -> bool {
        target.dialect.reader() == Reader::Spir && !listed(TRANSLATED_TO_SPIR_V, self.name())
    }

    /// The releases that have its latest form.
    pub fn newest_span(self) -> Span {
        self.0.runs().last().map_or(Span::ALWAYS, |run| run.span)
    }

    /// Whether the dialect has an intrinsic of this very name.
    pub fn is_named_so(self, target: &Target) -> bool {
        self.0.run_at(surveyed(target)).is_some()
            && self.before_the_survey().is_none_or(|since| target.within(since))
    }

    /// Whether the name takes type suffixes in the dialect.
    pub fn is_overloaded(self, target: &Target) -> bool {
        self.0.run_at(surveyed(target)).is_some_and(|run| run.overloaded)
    }
}

fn surveyed(target: &Target) -> Release {
    if target.has(Capability::Bitcode) { target.dialect.release() } else { OLDEST_SURVEYED }
}

/// Tells the suffixes of a known intrinsic from the longer name of an unknown one.
fn starts_with_type(suffix: &str) -> bool {
    let sized = ["a", "bf", "f", "i", "nxv", "p", "ppcf", "v"];
    let named =
        ["f_", "s_", "sl_", "isVoid", "Metadata", "x86", "triscv", "taarch64", "tspirv", "tdx"];
    let has_size = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    sized.iter().any(|start| suffix.strip_prefix(start).is_some_and(has_size))
        || named.iter().any(|start| suffix.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_from_its_type_suffixes() {
        let stem = |name| Known::find(name).map(Known::name);
        assert_eq!(stem("memcpy.p0.p0.i64"), Some("memcpy"));
        assert_eq!(stem("memcpy.inline.p0.p0.i64"), Some("memcpy.inline"));
        assert_eq!(stem("eh.return.i32"), Some("eh.return.i32"));
        assert_eq!(stem("ssa.copy.s_struct.pairs"), Some("ssa.copy"));
        assert_eq!(stem("memcpy.invented.p0"), None);
        assert_eq!(stem("trap.i32"), None);
    }
}
