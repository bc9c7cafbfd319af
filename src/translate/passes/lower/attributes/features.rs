//! `"target-cpu"` and `"target-features"`. The dialect ends up with the same instructions or with
//! fewer, and never with more.

use super::{NewSet, arm_float_unit};
use crate::error::Result;
use crate::translate::catalog::features::{GROUPS, MISCOMPILED, SPLITS, gained, synonyms};
use crate::translate::catalog::requests::{Ignoring, ignoring_feature};
use crate::translate::catalog::{Architecture, LossClass, processors};
use crate::translate::dialect::{Capability, Target};

/// Whether it is turned on, and its name.
pub(super) type Feature<'a> = (bool, &'a str);

impl NewSet<'_> {
    pub(super) fn lower_processor(&mut self, key: &'static str, name: &str) {
        let known = known_processor(self.target, name);
        if known != Some(name) {
            self.dropped.push((LossClass::Hint, "attribute", key));
        }
        if let Some(known) = known {
            self.add(key, known);
        }
    }

    /// `list` is such as `+sse2,-avx`, and later entries override earlier ones.
    pub(super) fn lower_features(&mut self, list: Option<&str>, processor: &str) -> Result<()> {
        let target = self.target;
        let architecture = target.triple.architecture;
        let gained = gained(architecture, processor, [target.source, target.dialect.release()]);
        let mut features: Vec<_> = gained.iter().map(|&name| (false, name)).collect();
        let entries = list.unwrap_or_default().split(',').filter(|entry| !entry.is_empty());
        features
            .extend(entries.map(|it| (!it.starts_with('-'), it.trim_start_matches(['+', '-']))));
        let mut loses_instructions = false;
        if architecture == Architecture::AArch64 && list.is_some() {
            // The list names a version of the architecture, which would turn them on again.
            let unwanted = gained.iter().filter(|name| state_of(&features, name) == Some(false));
            let unwanted: Vec<_> = unwanted.map(|&name| (false, name)).collect();
            loses_instructions = !unwanted.is_empty();
            features.extend(unwanted);
        }
        for &(own, name, right) in MISCOMPILED {
            let is_stated = list.is_some() || !processor.is_empty();
            if own == architecture && is_stated && target.loses(right) {
                loses_instructions |= state_of(&features, name) == Some(true);
                features.push((false, name));
            }
        }
        if list.is_none() && features.is_empty() {
            return Ok(());
        }
        match architecture {
            Architecture::Arm => features = arm_float_unit::respell(features, target),
            Architecture::RiscV if target.dialect.release() > target.source => {
                put_removals_first(&mut features)
            }
            _ => {}
        }
        merge_groups(&mut features, target);

        let mut kept = Vec::new();
        for (is_on, name) in features {
            let mut names = [name]
                .into_iter()
                .chain(synonyms(target.triple.architecture, name).map(|it| it as &str));
            if let Some(known) = names.find(|name| is_known(target, "feature", name)) {
                kept.push((is_on, known));
            } else if is_on {
                let Some((name, releases)) = processors::find(&target.triple, "feature", name)
                else {
                    loses_instructions = true;
                    continue;
                };
                match ignoring_feature(name) {
                    Ignoring::Loses(LossClass::Hint) => loses_instructions = true,
                    Ignoring::Loses(class) => self.dropped.push((class, "feature", name)),
                    Ignoring::Breaks => {
                        return Err(target.refusal(&format!("the feature `{name}`"), releases));
                    }
                }
            }
        }
        if !target.has(Capability::StringAttributes) {
            return Ok(());
        }
        add_split_parts(&mut kept, target);
        if loses_instructions {
            self.dropped.push((LossClass::Hint, "part of the attribute", "target-features"));
        }
        let entries =
            kept.iter().map(|&(is_on, name)| [if is_on { "+" } else { "-" }, name].concat());
        self.add("target-features", &entries.collect::<Vec<_>>().join(","));
        Ok(())
    }
}

fn is_known(target: &Target, sort: &str, name: &str) -> bool {
    let known = processors::is_known(&target.triple, sort, name, target.dialect.release());
    known.unwrap_or(!target.is_older())
}

/// The processor itself, an older one that it includes, or none.
fn known_processor<'a>(target: &Target, mut name: &'a str) -> Option<&'a str> {
    while !name.is_empty() && !is_known(target, "cpu", name) {
        name = processors::fallback(&target.triple, name)?;
    }
    Some(name)
}

fn state_of(features: &[Feature], name: &str) -> Option<bool> {
    features.iter().rev().find(|feature| feature.1 == name).map(|feature| feature.0)
}

/// Clang turns off each extension that is not on. A later release may take one of those for a part
/// of an extension that is on, which would then go with it.
fn put_removals_first(features: &mut Vec<Feature>) {
    let stated = features.clone();
    features.retain(|&(is_on, name)| state_of(&stated, name) == Some(is_on));
    features.sort_by_key(|&(is_on, _)| is_on);
}

fn merge_groups(features: &mut Vec<Feature>, target: &Target) {
    for &(architectures, whole, parts) in GROUPS {
        if !architectures.contains(&target.triple.architecture)
            || is_known(target, "feature", parts[0])
        {
            continue;
        }
        let states: Vec<_> = parts.iter().map(|part| state_of(features, part)).collect();
        if states.iter().all(|&state| state == Some(true)) {
            features.retain(|feature| !parts.contains(&feature.1));
            features.push((true, whole));
        } else if states.contains(&Some(false)) {
            features.push((false, whole));
        }
    }
}

fn add_split_parts(features: &mut Vec<Feature>, target: &Target) {
    for split in SPLITS {
        let includes_it = |&(_, name): &Feature| {
            split.wholes.iter().any(|whole| name.starts_with(whole))
                && state_of(features, name) == Some(true)
        };
        if split.architectures.contains(&target.triple.architecture)
            && target.within(split.apart_in)
            && !split.apart_in.contains(target.source)
            && state_of(features, split.part) != Some(true)
            && features.iter().any(includes_it)
        {
            features.push((true, split.part));
        }
    }
}
