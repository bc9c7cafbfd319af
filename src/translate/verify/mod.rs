//! The rules of the IR, and whether a module is legal in a dialect.
//!
//! | File | Rules |
//! |---|---|
//! | `types` | Which types can be parts of which; no struct holds itself; the limits on nesting. |
//! | `typing` | The operands and result of each instruction and constant have types that fit. |
//! | `symbols` | Linkage against definitions and comdats; initialisers; aliases; LLVM's own lists; conventions. |
//! | `function` | Each block ends in its one terminator; nothing leads to the entry; definitions dominate uses. |
//! | `phis` | Phis come first, with one entry for each edge and one value for each predecessor. |
//! | `instructions` | Sized types, atomic orderings and widths, distinct cases, shuffle masks. |
//! | `calls` | Argument counts, `musttail`, bundles, inline assembly; intrinsics' signatures and constants. |
//! | `exceptions` | Pads come first and are entered only by unwinding; their parents and personalities. |
//! | `attributes` | Each stands where it can, on a type that it fits, beside none that it excludes. |
//! | `metadata` | Module flags, and the attachments that LLVM gives a form. |
//! | `debug_nodes`, `debug_locations` | What makes LLVM discard the debug info as it reads. |
//! | `legality`, `lacking_types` | The dialect has each type, constant, operation, attribute and intrinsic. |
//!
//! Only what the globals and named metadata lead to is checked, as only that is written. A rule that
//! came with some release holds only for modules of that release or later.

mod attributes;
mod calls;
mod debug_locations;
mod debug_nodes;
mod exceptions;
mod forms;
mod function;
mod instructions;
mod lacking_types;
mod legality;
mod metadata;
mod phis;
mod places;
mod shares;
mod symbols;
mod types;
pub(crate) mod typing;

pub(crate) use attributes::fits_type;
pub(crate) use calls::is_immediate;
pub(crate) use debug_nodes::is_scope;
pub(crate) use lacking_types::LackingTypes;
pub(crate) use types::*;

use self::debug_locations::DebugState;
use self::function::Scratch;
use self::types::TypeFacts;
use crate::error::{Error, ErrorKind, Result};
use crate::translate::catalog::{AttrPlaces, Release, Releases};
use crate::translate::dialect::Dialect;
use crate::translate::model::{
    AttrListId, AttrSetId, FastMap, FastSet, Global, GlobalId, InstId, MdId, Module, TypeId,
};

/// The faults that LLVM mends as it reads bitcode, where it refuses all others.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// The first fault in the debug info. LLVM discards all of that.
    pub broken_debug_info: Option<Error>,
    /// The first attribute on a type that it does not fit. LLVM drops each such attribute.
    pub misfit_attribute: Option<Error>,
}

impl Findings {
    /// Takes any finding for an error.
    pub fn deny(self) -> Result<()> {
        self.broken_debug_info.or(self.misfit_attribute).map_or(Ok(()), Err)
    }
}

/// Checks a module by its producer's rules.
pub(crate) fn check_input(module: &Module) -> Result<Findings> {
    let verifier = || Verifier::new(module, module.source(), None);
    let mut nobody = vec![(); module.threads.count()];
    let visitors = nobody.iter_mut().map(|it| it as &mut dyn Visitor).collect();
    if module.threads.count() > 1 && verifier().finds_nothing(visitors) {
        return Ok(Findings::default());
    }
    verifier().run(&mut ())
}

/// Checks a module that is on its way to `dialect`, by the rules that both releases have.
pub(crate) fn check_in_progress(module: &Module, dialect: Dialect) -> Result<Findings> {
    Verifier::new(module, dialect.release(), None).run(&mut ())
}

/// Is told what the module uses, which spares it a walk of its own.
pub(crate) trait Visitor: Send {
    /// Gets a live global while its body is in the cache, with the instructions of the body that were
    /// checked in full. The others use only types, lists of attributes, constants and globals that
    /// such an instruction has used.
    fn global(&mut self, _global: &Global, _samples: &[InstId]) -> Result<()> {
        Ok(())
    }

    /// Gets, by index, the metadata that the instructions of those globals refer to, and the kinds
    /// that they have attached. It may get what globals and named metadata refer to as well.
    fn metadata(&mut self, _items: &dyn Fn() -> Vec<bool>, _kinds: &[bool]) {}
}

impl Visitor for () {}

/// Checks what the passes answer for: the rules that both releases have, and that the dialect has
/// all that the module holds.
pub(crate) fn check_converted(module: &Module, dialect: Dialect) -> Result<Findings> {
    Verifier::new(module, dialect.release(), Some(dialect)).run(&mut ())
}

/// Checks the same, and the rules that only the dialect's release has.
pub(crate) fn check_output(
    module: &Module,
    dialect: Dialect,
    visitor: &mut dyn Visitor,
) -> Result<Findings> {
    Verifier::for_output(module, dialect).run(visitor)
}

/// Whether [`check_output`] would find nothing. Each thread has a visitor, for its own functions.
pub(crate) fn is_valid_output(
    module: &Module,
    dialect: Dialect,
    visitors: Vec<&mut dyn Visitor>,
) -> bool {
    Verifier::for_output(module, dialect).finds_nothing(visitors)
}

/// Fails with the message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::translate::verify::violation(format_args!($($message)+)));
        }
    };
}
pub(crate) use require;

#[cold]
#[inline(never)]
fn violation(message: std::fmt::Arguments) -> Error {
    Error::new(ErrorKind::Parse, message.to_string())
}

#[derive(Clone)]
struct Verifier<'m> {
    module: &'m Module,
    /// From the older to the newer of the producer and the release that the module is for.
    era: Releases,
    /// The releases that must all have a rule for it to hold.
    judges: Releases,
    /// The dialect that must have everything, if any.
    dialect: Option<Dialect>,
    findings: Findings,
    types: TypeFacts,
    /// The type of each constant that has been checked and may stand anywhere, by its index.
    constants: Vec<Option<TypeId>>,
    /// The same for globals.
    globals: Vec<Option<TypeId>>,
    /// Each list of attributes with a function type and a sort of user that it has passed for.
    attribute_lists: FastSet<(AttrListId, TypeId, attributes::User)>,
    /// The same for each set, with its place and type.
    attribute_sets: FastMap<(AttrSetId, AttrPlaces, TypeId), attributes::Kinds>,
    /// The intrinsics whose signatures have passed, with the parameters that must be constants.
    intrinsics: FastMap<GlobalId, Vec<usize>>,
    attachment_rules: Vec<metadata::Rule>,
    /// Whether an instruction has each kind of attachment.
    attached_kinds: Vec<bool>,
    /// The long lists of alias scopes that have passed.
    scope_lists: FastSet<MdId>,
    debug: DebugState,
}

impl<'m> Verifier<'m> {
    fn new(module: &'m Module, release: Release, dialect: Option<Dialect>) -> Self {
        let source = module.source();
        let (lists, sets) = (module.attributes.list_count(), module.attributes.set_count());
        let era = Releases::since(source.min(release)).until(source.max(release));
        Self {
            module,
            era,
            judges: era,
            dialect,
            findings: Findings::default(),
            types: TypeFacts::new(&module.types),
            constants: vec![None; module.constants.len()],
            globals: vec![None; module.globals.len()],
            attribute_lists: FastSet::with_capacity_and_hasher(lists, Default::default()),
            attribute_sets: FastMap::with_capacity_and_hasher(sets, Default::default()),
            intrinsics: FastMap::default(),
            attachment_rules: metadata::rules(&module.metadata),
            attached_kinds: vec![false; module.metadata.kinds.len()],
            scope_lists: FastSet::default(),
            debug: DebugState::new(module),
        }
    }

    fn for_output(module: &'m Module, dialect: Dialect) -> Self {
        let release = dialect.release();
        let judges = Releases::since(release).until(release);
        Self { judges, ..Self::new(module, release, Some(dialect)) }
    }

    fn run(mut self, visitor: &mut dyn Visitor) -> Result<Findings> {
        self.symbols()?;
        let mut scratch = Scratch::new(self.module);
        for (id, _) in self.module.live_globals() {
            self.definition(id, &mut scratch, visitor)?;
        }
        self.named_metadata()?;
        self.finish(visitor)
    }

    fn symbols(&mut self) -> Result<()> {
        let module = self.module;
        for (id, global) in module.live_globals() {
            self.symbol(id, global).map_err(|error| module.blame(error, id))?;
        }
        Ok(())
    }

    fn definition(
        &mut self,
        id: GlobalId,
        scratch: &mut Scratch,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let module = self.module;
        scratch.checked_in_full.clear();
        if let Some(body) = module.globals[id].body() {
            self.function(id, body, scratch).map_err(|error| module.blame(error, id))?;
        }
        visitor.global(&module.globals[id], &scratch.checked_in_full)
    }

    fn finish(mut self, visitor: &mut dyn Visitor) -> Result<Findings> {
        visitor.metadata(&|| self.debug.reached(), &self.attached_kinds);
        self.check_reached_nodes()?;
        Ok(self.findings)
    }

    /// Whether the rule of these releases holds for the module.
    #[inline]
    fn holds(&self, rule: Releases) -> bool {
        rule.contains(self.judges.first) && rule.contains(self.judges.last)
    }
}
