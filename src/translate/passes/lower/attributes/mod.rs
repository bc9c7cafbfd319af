//! Attributes. Lists repeat a lot, so each is lowered once.

mod arm_float_unit;
mod features;
mod memory;
mod strings;

use crate::error::Result;
use crate::translate::catalog::{
    ASYNCHRONOUS_TABLES, Architecture, AttrKind, LossClass, Releases, releases,
};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{AttrListId, AttrSetId, AttrSlot, Attribute, FastMap, Module};
use crate::translate::rewrite::{Dropped, Losses};
use crate::translate::verify::LackingTypes;

#[derive(Default)]
pub(super) struct AttributeLists {
    /// By the index of the original list.
    lowered: Vec<Option<LoweredList>>,
    sets: LoweredSets,
}

/// Many lists share a set, above all the long one that describes the processor.
type LoweredSets = FastMap<(AttrSlot, AttrSetId), (AttrSetId, Vec<Dropped>)>;

struct LoweredList {
    list: AttrListId,
    dropped: Vec<Dropped>,
    uses: u64,
    has_by_value: bool,
}

impl AttributeLists {
    #[inline]
    pub fn lower(
        &mut self,
        module: &mut Module,
        target: &Target,
        types: &LackingTypes,
        list: AttrListId,
    ) -> Result<AttrListId> {
        let lowered = self.entry(module, target, types, list)?;
        lowered.uses += 1;
        Ok(lowered.list)
    }

    pub fn lower_uncounted(
        &mut self,
        module: &mut Module,
        target: &Target,
        types: &LackingTypes,
        list: AttrListId,
    ) -> Result<AttrListId> {
        Ok(self.entry(module, target, types, list)?.list)
    }

    #[inline]
    fn entry(
        &mut self,
        module: &mut Module,
        target: &Target,
        types: &LackingTypes,
        list: AttrListId,
    ) -> Result<&mut LoweredList> {
        if self.lowered.len() <= list.index() {
            self.lowered.resize_with(module.attributes.list_count(), || None);
            self.sets.reserve(module.attributes.set_count().saturating_sub(self.sets.len()));
        }
        Ok(match &mut self.lowered[list.index()] {
            Some(lowered) => lowered,
            empty => empty.insert(lower_list(module, target, types, list, &mut self.sets)?),
        })
    }

    /// Whether a list that has been lowered passes an argument `byval`.
    #[inline]
    pub fn has_by_value(&self, list: AttrListId) -> bool {
        self.lowered[list.index()].as_ref().is_some_and(|lowered| lowered.has_by_value)
    }

    pub fn count_losses(&self, losses: &mut Losses) {
        for lowered in self.lowered.iter().flatten() {
            lowered.dropped.iter().for_each(|&hint| losses.add(hint, lowered.uses));
        }
    }
}

fn lower_list(
    module: &mut Module,
    target: &Target,
    types: &LackingTypes,
    list: AttrListId,
    sets: &mut LoweredSets,
) -> Result<LoweredList> {
    let mut slots: Vec<_> = module.attributes.slots(list).collect();
    let mut dropped = Vec::new();
    for (slot, set) in &mut slots {
        let (key, start) = ((*slot, *set), dropped.len());
        if let Some((lowered, hints)) = sets.get(&key) {
            *set = *lowered;
            dropped.extend_from_slice(hints);
            continue;
        }
        let mut new = NewSet { target, slot: *slot, attributes: Vec::new(), dropped: &mut dropped };
        let null_is_harmless = matches!(slot, AttrSlot::Param(_))
            && target.loses(NULL_ARGUMENT_IS_POISON)
            && !module.attributes.set(*set).iter().any(implies_defined);
        for attribute in memory::said_once(module.attributes.set(*set)) {
            if let Attribute::Type(_, ty) = attribute {
                types.check(*ty)?;
            }
            if *attribute == NON_NULL && null_is_harmless {
                new.drop(AttrKind::NonNull);
            } else {
                new.lower(attribute)?;
            }
        }
        if new.attributes.contains(&Attribute::Flag(AttrKind::OptNone)) {
            use AttrKind::{AlwaysInline, MinSize, OptSize};
            new.attributes
                .retain(|it| !matches!(it.kind(), Some(AlwaysInline | MinSize | OptSize)));
        }
        let value = |key| Attribute::find_string(module.attributes.set(*set), key);
        let (features, processor) = (value("target-features"), value("target-cpu"));
        if features.is_some() || processor.is_some() || *slot == AttrSlot::Function {
            new.lower_features(features, processor.unwrap_or_default())?;
        }
        if new.attributes != module.attributes.set(*set) {
            // What lowering made counts over an attribute of that name which the input had too.
            new.attributes.sort_by_key(|it| !module.attributes.set(*set).contains(it));
            *set = module.attributes.intern_set(new.attributes);
        }
        sets.insert(key, (*set, dropped[start..].to_vec()));
    }
    let mut all = slots.iter().flat_map(|&(_, set)| module.attributes.set(set));
    let has_by_value = all.any(|attribute| attribute.kind() == Some(AttrKind::ByVal));
    Ok(LoweredList { list: module.attributes.intern_list(slots), dropped, uses: 0, has_by_value })
}

/// What stands for one attribute by itself, and what is lost.
pub(crate) fn lower_attribute(
    target: &Target,
    slot: AttrSlot,
    attribute: &Attribute,
) -> Result<(Vec<Attribute>, Vec<Dropped>)> {
    let mut dropped = Vec::new();
    let mut new = NewSet { target, slot, attributes: Vec::new(), dropped: &mut dropped };
    new.lower(attribute)?;
    Ok((new.attributes, dropped))
}

const NON_NULL: Attribute = Attribute::Flag(AttrKind::NonNull);

/// Where null for a `nonnull` parameter is only poison. Older optimisers take it for undefined
/// behaviour, and remove the caller's later tests for null.
const NULL_ARGUMENT_IS_POISON: Releases = releases!(13);

fn implies_defined(attribute: &Attribute) -> bool {
    matches!(attribute.kind(), Some(AttrKind::NoUndef | AttrKind::Dereferenceable))
}

/// Whether the dialect's back end makes code for a stack guard that does not link or run.
fn breaks_stack_guards(target: &Target) -> bool {
    let triple = &target.triple;
    let broken = match triple.architecture {
        Architecture::Wasm => releases!(3.2, 10),
        // They call a checker that only Microsoft's library has.
        _ if triple.is_windows() && !triple.mentions("msvc") => releases!(3.9, 6),
        _ => return false,
    };
    target.is_older() && target.within(broken)
}

/// A set of attributes in the making.
struct NewSet<'a> {
    target: &'a Target,
    slot: AttrSlot,
    attributes: Vec<Attribute>,
    dropped: &'a mut Vec<Dropped>,
}

impl NewSet<'_> {
    fn lower(&mut self, attribute: &Attribute) -> Result<()> {
        use {AttrKind as K, Attribute::*};
        let target = self.target;
        let lacks = |kind: AttrKind| !target.within(kind.releases(self.slot.place()));
        match *attribute {
            String { ref key, ref value } => self.lower_string(key, value)?,
            Int(K::Memory, effects) => self.lower_memory(effects),
            Int(K::DenormalFpEnv, modes) if lacks(K::DenormalFpEnv) => {
                self.lower_denormal_modes(modes)
            }
            Int(K::Captures, CAPTURES_NOTHING) if lacks(K::Captures) => {
                self.attributes.push(Flag(K::NoCapture))
            }
            // The old form asks for the fuller tables.
            Int(K::UwTable, _) if !target.has(Capability::UwTableKind) => {
                self.attributes.push(Flag(K::UwTable))
            }
            Flag(K::UwTable) if target.has(Capability::UwTableKind) => {
                self.attributes.push(Int(K::UwTable, ASYNCHRONOUS_TABLES))
            }
            Int(K::DeadOnReturn, WHOLE_OBJECT) => self.lower(&Flag(K::DeadOnReturn))?,
            Int(K::DeadOnReturn, _) if !target.has(Capability::DeadOnReturnSize) => {
                self.drop(K::DeadOnReturn)
            }
            Flag(K::NullPointerIsValid)
                if lacks(K::NullPointerIsValid) && target.within(releases!(7)) =>
            {
                self.attributes.push(Attribute::string(b"null-pointer-is-valid", b"true"));
            }
            // An older optimiser would remove tests for null, so it must leave the function alone.
            Flag(K::NullPointerIsValid) if lacks(K::NullPointerIsValid) && !lacks(K::OptNone) => {
                self.attributes.extend([Flag(K::OptNone), Flag(K::NoInline)]);
                self.dropped.push((
                    LossClass::Hint,
                    "the optimisation of a function in which null is valid",
                    "",
                ));
            }
            Flag(K::PresplitCoroutine)
                if lacks(K::PresplitCoroutine) && target.within(releases!(4)) =>
            {
                self.attributes.push(Attribute::string(b"coroutine.presplit", b"0"));
            }
            Flag(kind @ (K::Ssp | K::SspReq | K::SspStrong)) if breaks_stack_guards(target) => {
                self.drop(kind)
            }
            // The register that points to that stack is another one there.
            Flag(K::ShadowCallStack)
                if target.triple.architecture == Architecture::RiscV
                    && releases!(17).contains(target.source) != target.within(releases!(17)) =>
            {
                self.drop(K::ShadowCallStack)
            }
            // What is left of its meaning, once the operations are ordinary ones.
            Flag(K::StrictFp) if lacks(K::StrictFp) && !lacks(K::NoBuiltin) => {
                self.attributes.push(Flag(K::NoBuiltin))
            }
            // It forbids more, and is what barriers had before.
            Flag(K::Convergent) if lacks(K::Convergent) && !lacks(K::NoDuplicate) => {
                self.attributes.push(Flag(K::NoDuplicate))
            }
            // Retyping reads the type, and removes the attribute where the dialect lacks it.
            Type(K::ElementType, _) => self.attributes.push(attribute.clone()),
            _ => match attribute.kind().filter(|&kind| lacks(kind)) {
                Some(kind) => self.drop_or_refuse(kind)?,
                None => self.attributes.push(attribute.clone()),
            },
        }
        Ok(())
    }

    fn drop_or_refuse(&mut self, kind: AttrKind) -> Result<()> {
        // Only there does `byref` decide how an argument is passed.
        let passes =
            kind == AttrKind::ByRef && self.target.triple.architecture == Architecture::AmdGcn;
        if passes || kind.has_meaning(self.slot.place()) {
            let construct = format!("the attribute `{}`", kind.name());
            return Err(self.target.refusal(&construct, kind.releases(self.slot.place())));
        }
        self.drop(kind);
        Ok(())
    }

    fn drop(&mut self, kind: AttrKind) {
        self.dropped.push((kind.class(), "attribute", kind.name()));
    }
}

const CAPTURES_NOTHING: u64 = 0;
const WHOLE_OBJECT: u64 = u64::MAX;
