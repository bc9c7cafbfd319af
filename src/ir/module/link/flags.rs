//! Merging two modules' flags.

use std::collections::{HashMap, HashSet};
use std::ptr::null_mut;

use crate::error::{Result, fail};
use crate::ir::metadata::{MODULE_FLAGS, Metadata};
use crate::sys::{self, LLVMMetadataRef, LLVMModuleRef};
use crate::{Module, Value};

const ERROR: u32 = 1;
const WARNING: u32 = 2;
/// The value is a key with the value that its flag must have.
const REQUIRE: u32 = 3;
const OVERRIDE: u32 = 4;
const APPEND: u32 = 5;
const APPEND_UNIQUE: u32 = 6;
const MAX: u32 = 7;
/// Like `REQUIRE`, it is no `FlagBehavior`: only parsed IR has it.
const MIN: u32 = 8;

/// The starts of the keys for which LLVM's readers turn `ERROR` or `MAX` into `MAX` or `MIN`, each
/// release in its own way. A parsed module's flag so differs from the same flag of a built one.
const UPGRADED: [&str; 4] =
    ["PIC Level", "PIE Level", "branch-target-enforcement", "sign-return-address"];

/// Nodes can form a cycle.
const MAX_DEPTH: u32 = 8;

#[derive(Clone)]
struct Flag<'m> {
    behavior: u32,
    key: Metadata<'m>,
    name: String,
    value: Option<Metadata<'m>>,
}

/// What a merged flag holds. The source's values are known by their index until they have moved.
#[derive(Clone, Copy)]
enum Origin {
    Ours,
    Theirs(usize),
    Joined(usize),
    Zero,
}

pub(super) struct MergedFlags<'m> {
    module: &'m Module,
    source: LLVMModuleRef,
    flags: Vec<(Flag<'m>, Origin)>,
    warnings: Vec<String>,
}

impl<'m> MergedFlags<'m> {
    /// `source` is a live copy of `other` in the context of `module`. Neither changes.
    #[track_caller]
    pub fn plan(module: &'m Module, source: LLVMModuleRef, other: &Module) -> Result<Self> {
        let mut merged = Self { module, source, flags: Vec::new(), warnings: Vec::new() };
        let mut incoming = read_flags(module, source);
        if incoming.is_empty() {
            return Ok(merged);
        }
        // The translator and the parser of text may have changed the behaviours on the way.
        let stated = read_flags(other, other.raw());
        let stated: HashMap<_, _> =
            stated.iter().filter(|it| it.behavior != REQUIRE).map(|it| (&it.name, it)).collect();
        for flag in incoming.iter_mut().filter(|flag| flag.behavior != REQUIRE) {
            flag.behavior = stated.get(&flag.name).map_or(flag.behavior, |it| it.behavior);
        }

        let own = read_flags(module, module.raw());
        let mut unmet: HashMap<_, _> =
            own.iter().zip(0..).map(|(flag, place)| (flag.identity(), place)).collect();
        // A module with other flags but not this one has none of what it measures.
        let alone = |flag: &Flag<'_>, origin| match flag.behavior {
            MIN if !own.is_empty() => Origin::Zero,
            _ => origin,
        };
        merged.flags = own.iter().map(|flag| (flag.clone(), alone(flag, Origin::Ours))).collect();
        for (index, theirs) in incoming.iter().enumerate() {
            match unmet.remove(&theirs.identity()) {
                Some(place) => {
                    let (behavior, origin) = merged.merge(&own[place], theirs, index, other)?;
                    merged.flags[place] = (Flag { behavior, ..own[place].clone() }, origin);
                }
                None => merged.flags.push((theirs.clone(), alone(theirs, Origin::Theirs(index)))),
            }
        }
        merged.check_requirements(&incoming, other)?;
        Ok(merged)
    }

    #[track_caller]
    fn merge(
        &mut self,
        ours: &Flag<'_>,
        theirs: &Flag<'_>,
        index: usize,
        other: &Module,
    ) -> Result<(u32, Origin)> {
        let (name, behaviors) = (&ours.name, [ours.behavior, theirs.behavior]);
        let is_equal = is_alike(ours.value, theirs.value, MAX_DEPTH);
        let difference = || {
            let [own, their] = [ours, theirs].map(|it| it.value.map(|value| value.to_string()));
            let [own, their] = [own, their].map(|text| text.unwrap_or("null".into()));
            format!("the flag `{name}` is `{own}` here and `{their}` in module `{}`", other.name())
        };
        let is_upgraded = UPGRADED.iter().any(|start| name.starts_with(start))
            && behaviors.iter().all(|behavior| [ERROR, MAX, MIN].contains(behavior));
        let behavior = match behaviors {
            [own, their] if own == their => own,
            [OVERRIDE, _] => return Ok((OVERRIDE, Origin::Ours)),
            [_, OVERRIDE] => return Ok((OVERRIDE, Origin::Theirs(index))),
            [WARNING, extreme @ (MAX | MIN)] | [extreme @ (MAX | MIN), WARNING] => extreme,
            [own, _] if is_upgraded && is_equal => own,
            [ERROR, _] | [_, ERROR] if is_upgraded => ERROR,
            _ if is_upgraded => MIN,
            _ => fail!(
                InvalidArgument,
                "module `{}` merges the flag `{name}` in another way",
                other.name()
            ),
        };
        if !is_equal && behaviors.contains(&WARNING) {
            self.warnings.push(difference());
        }
        let origin = match (behavior, ours.number().zip(theirs.number())) {
            (APPEND | APPEND_UNIQUE, _) => Origin::Joined(index),
            _ if is_equal => Origin::Ours,
            (MAX, Some((own, their))) if their > own => Origin::Theirs(index),
            (MIN, Some((own, their))) if their < own => Origin::Theirs(index),
            (MAX | MIN, Some(_)) | (WARNING, _) => Origin::Ours,
            _ => fail!(InvalidArgument, "{}", difference()),
        };
        Ok((behavior, origin))
    }

    #[track_caller]
    fn check_requirements(&self, incoming: &[Flag<'m>], other: &Module) -> Result<()> {
        for (requirement, _) in self.flags.iter().filter(|(flag, _)| flag.behavior == REQUIRE) {
            let parts = requirement.value.and_then(Metadata::elements).unwrap_or_default();
            let [Some(key), wanted] = parts[..] else { continue };
            let is_met = self.flags.iter().any(|(flag, origin)| {
                flag.key == key
                    && flag.behavior != REQUIRE
                    && is_alike(self.value_of(flag, *origin, incoming), wanted, MAX_DEPTH)
            });
            if !is_met {
                fail!(
                    InvalidArgument,
                    "with module `{}`, the flag `{}` would not have the value that is required",
                    other.name(),
                    key.as_string().unwrap_or_default()
                );
            }
        }
        Ok(())
    }

    fn value_of(
        &self,
        flag: &Flag<'m>,
        origin: Origin,
        incoming: &[Flag<'m>],
    ) -> Option<Metadata<'m>> {
        match origin {
            Origin::Ours => flag.value,
            Origin::Theirs(index) => incoming[index].value,
            Origin::Zero => {
                let zero = flag.value?.as_constant()?.ty().zero().ok()?;
                self.module.metadata_constant(zero).ok()
            }
            Origin::Joined(index) => {
                let nodes = [flag.value, incoming[index].value].into_iter().flatten();
                let elements = nodes.flat_map(|node| node.elements().unwrap_or_default());
                let mut elements: Vec<_> = elements.map(raw_or_null).collect();
                if flag.behavior == APPEND_UNIQUE {
                    let mut seen = HashSet::new();
                    elements.retain(|&element| seen.insert(element));
                }
                Some(self.module.raw_tuple(elements))
            }
        }
    }

    /// Comes after the source's contents have moved, and before any symbol is freed.
    pub fn apply(self) {
        let module = self.module;
        if self.flags.is_empty() {
            return;
        }
        let incoming = read_flags(module, self.source);
        let mut nodes = Vec::new();
        for (flag, origin) in &self.flags {
            let behavior = module.metadata_constant(module.constant(flag.behavior)).ok();
            let parts = [behavior, Some(flag.key), self.value_of(flag, *origin, &incoming)];
            nodes.push(module.raw_tuple(parts.map(raw_or_null).into()).raw());
        }
        // SAFETY: the module is live, and these are nodes of its context.
        unsafe { sys::lc_module_set_flags(module.raw(), nodes.as_ptr(), nodes.len()) };
        for warning in self.warnings {
            module.warn(warning);
        }
    }
}

impl<'m> Flag<'m> {
    /// What two modules have in common if they have the same flag. Requirements may share a key.
    fn identity(&self) -> Option<Metadata<'m>> {
        if self.behavior == REQUIRE { self.value } else { Some(self.key) }
    }

    fn number(&self) -> Option<u128> {
        let number = self.value?.as_constant()?;
        number.to_bits().filter(|_| number.ty().kind() == crate::TypeKind::Int)
    }
}

fn raw_or_null(metadata: Option<Metadata<'_>>) -> LLVMMetadataRef {
    metadata.map_or(null_mut(), Metadata::raw)
}

/// `holder` is a live module in the context of `module`.
fn read_flags(module: &Module, holder: LLVMModuleRef) -> Vec<Flag<'_>> {
    let list = sys::lend(MODULE_FLAGS);
    // SAFETY: as above.
    let node_at = |index| sys::non_null(unsafe { sys::lc_named_metadata_get(holder, list, index) });
    let read = |raw| {
        let [behavior, key, value] = Metadata::new(raw, module).elements()?.try_into().ok()?;
        let behavior = behavior?.as_constant().and_then(Value::to_u64)? as u32;
        Some(Flag { behavior, key: key?, name: key?.as_string()?, value })
    };
    (0..).map_while(node_at).filter_map(read).collect()
}

/// Equal values are one node, unless they are distinct or name a symbol or a struct.
fn is_alike(ours: Option<Metadata<'_>>, theirs: Option<Metadata<'_>>, depth: u32) -> bool {
    let (Some(own), Some(their)) = (ours, theirs) else { return ours == theirs };
    if own == their {
        return true;
    }
    match (own.elements(), their.elements()) {
        (Some(own), Some(their)) => {
            depth > 0
                && own.len() == their.len()
                && own.into_iter().zip(their).all(|(own, their)| is_alike(own, their, depth - 1))
        }
        _ => own.to_string() == their.to_string(),
    }
}
