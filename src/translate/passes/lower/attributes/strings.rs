//! String attributes. A reader ignores a key that it does not know, so only those need care whose
//! values it would misread, that it knows by another name, or that ask for something.

use super::NewSet;
use crate::translate::catalog::{
    Architecture, DENORMAL_MODES, LossClass, Releases, STRING_REQUESTS, processors, releases,
};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::Attribute;

impl NewSet<'_> {
    pub(super) fn lower_string(&mut self, key: &[u8], value: &[u8]) {
        let target = self.target;
        if !target.has(Capability::StringAttributes) {
            return self.dropped.push((LossClass::Hint, "string attributes", ""));
        }
        let lacks = |releases: Releases| !target.within(releases);
        let is_ignored = |(start, releases): &&(&str, Releases)| {
            key.starts_with(start.as_bytes()) && lacks(*releases)
        };
        if let Some((start, _)) = STRING_REQUESTS.iter().find(is_ignored) {
            return self.dropped.push((LossClass::Hint, "attribute", start));
        }
        match (str::from_utf8(key).unwrap_or_default(), str::from_utf8(value).unwrap_or_default()) {
            ("target-cpu", name) => self.lower_processor("target-cpu", name),
            ("tune-cpu", name) if target.within(releases!(12)) => {
                self.lower_processor("tune-cpu", name)
            }
            ("target-features", list) => {
                let known = known_features(target, list);
                if known != list {
                    self.dropped.push((
                        LossClass::Hint,
                        "part of the attribute",
                        "target-features",
                    ));
                }
                self.add("target-features", &known);
            }
            ("frame-pointer", "all") if lacks(releases!(8)) => {
                self.add("no-frame-pointer-elim", "true")
            }
            ("frame-pointer", "none") if lacks(releases!(8)) => {}
            ("frame-pointer", _) if lacks(releases!(8)) => {
                self.add("no-frame-pointer-elim-non-leaf", "")
            }
            ("frame-pointer", "reserved") if lacks(releases!(19)) => {
                self.add("frame-pointer", "non-leaf")
            }
            ("frame-pointer", "non-leaf-no-reserve") if lacks(releases!(22)) => {
                self.add("frame-pointer", "non-leaf")
            }
            // An older release would call a function of that name.
            ("probe-stack", "inline-asm") if lacks(self.inline_probes()) => {
                self.dropped.push((LossClass::Hint, "attribute", "probe-stack"))
            }
            (key @ ("denormal-fp-math" | "denormal-fp-math-f32"), modes) => {
                self.lower_denormal_string(key, modes)
            }
            (
                key @ ("branch-target-enforcement"
                | "branch-protection-pauth-lr"
                | "guarded-control-stack"),
                "",
            ) if lacks(releases!(19)) => {
                self.add(key, "true");
            }
            _ => self.attributes.push(Attribute::string(key, value)),
        }
    }

    fn add(&mut self, key: &str, value: &str) {
        self.attributes.push(Attribute::string(key.as_bytes(), value.as_bytes()));
    }

    fn lower_processor(&mut self, key: &'static str, name: &str) {
        let known = known_processor(self.target, name);
        if known != Some(name) {
            self.dropped.push((LossClass::Hint, "attribute", key));
        }
        if let Some(known) = known {
            self.add(key, known);
        }
    }

    fn inline_probes(&self) -> Releases {
        match self.target.triple.architecture {
            Architecture::RiscV => releases!(20),
            Architecture::AArch64 => releases!(18),
            _ if self.target.triple.mentions("windows") => releases!(16),
            _ => releases!(11),
        }
    }

    /// `modes` is that of results, and then perhaps that of operands.
    fn lower_denormal_string(&mut self, key: &str, modes: &str) {
        if modes.contains("dynamic") && !self.target.within(releases!(17)) {
            self.dropped.push((LossClass::Hint, "attribute", "denormal-fp-math"));
        } else if self.target.within(releases!(11)) {
            self.add(key, modes);
        } else {
            self.add(key, modes.split(',').next().unwrap_or_default());
        }
    }

    /// `denormal_fpenv` holds two bits each for results and operands, and then the same for `float`.
    pub(super) fn lower_denormal_modes(&mut self, encoded: u64) {
        let [results, operands, float_results, float_operands] =
            std::array::from_fn(|at| DENORMAL_MODES[(encoded >> (2 * at) & 0b11) as usize]);
        let [all, float] =
            [format!("{results},{operands}"), format!("{float_results},{float_operands}")];
        self.lower_string(b"denormal-fp-math", all.as_bytes());
        if float != all {
            self.lower_string(b"denormal-fp-math-f32", float.as_bytes());
        }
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

/// Those of a list such as `+sse2,-avx` that the dialect knows.
fn known_features(target: &Target, list: &str) -> String {
    let is_kept = |feature: &&str| {
        feature.is_empty() || is_known(target, "feature", feature.trim_start_matches(['+', '-']))
    };
    list.split(',').filter(is_kept).collect::<Vec<_>>().join(",")
}
