//! String attributes. A reader ignores a key that it does not know, so only those need care whose
//! values it would misread, that it knows by another name, or that ask for something.

use super::NewSet;
use crate::error::Result;
use crate::translate::catalog::requests::{ATTRIBUTE_REQUESTS, Ignoring, Request};
use crate::translate::catalog::{
    Architecture, AttrKind, DENORMAL_MODES, LossClass, Releases, releases,
};
use crate::translate::dialect::Capability;
use crate::translate::model::Attribute;

impl NewSet<'_> {
    pub(super) fn lower_string(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let target = self.target;
        let request = Request::among(ATTRIBUTE_REQUESTS, key, target.triple.architecture);
        let is_ignored = |row: &&Request| target.loses(row.releases);
        match request.filter(is_ignored) {
            // Only LLVM's reader of bitcode upgrades it, and not that of text.
            None if key == b"null-pointer-is-valid" && value == b"true" => {
                self.lower(&Attribute::Flag(AttrKind::NullPointerIsValid))?
            }
            None => self.respell(key, value),
            Some(_) if matches!(value, b"false" | b"0" | b"xray-never" | b"skip") => {}
            Some(&Request { key, ignoring: Ignoring::Loses(class), .. }) => {
                self.dropped.push((class, "attribute", key.trim_end_matches('*')))
            }
            Some(&Request { releases, .. }) => {
                let construct = format!("the attribute \"{}\"", key.escape_ascii());
                return Err(target.refusal(&construct, releases));
            }
        }
        Ok(())
    }

    fn respell(&mut self, key: &[u8], value: &[u8]) {
        let target = self.target;
        if !target.has(Capability::StringAttributes) {
            return self.dropped.push((LossClass::Hint, "string attributes", ""));
        }
        let lacks = |releases: Releases| !target.within(releases);
        match (str::from_utf8(key).unwrap_or_default(), str::from_utf8(value).unwrap_or_default()) {
            ("target-cpu", name) => self.lower_processor("target-cpu", name),
            ("tune-cpu", name) if target.within(releases!(12)) => {
                self.lower_processor("tune-cpu", name)
            }
            // With the processor, once the whole set has been seen.
            ("target-features", _) => {}
            // Only LLVM's reader of bitcode upgrades these, and not that of text.
            ("no-frame-pointer-elim" | "no-frame-pointer-elim-non-leaf", "false")
                if !lacks(releases!(10)) => {}
            ("no-frame-pointer-elim", _) if !lacks(releases!(10)) => {
                self.add("frame-pointer", "all")
            }
            ("no-frame-pointer-elim-non-leaf", _) if !lacks(releases!(10)) => {
                // A set is sorted, so the stronger request has been seen.
                if !self.attributes.contains(&Attribute::string(b"frame-pointer", b"all")) {
                    self.add("frame-pointer", "non-leaf");
                }
            }
            // Those back ends would call `__exp_finite` and its kin, which glibc no longer has.
            ("no-infs-fp-math", "true")
                if !lacks(releases!(6, 10))
                    && target.is_older()
                    && target.triple.mentions("linux") =>
            {
                self.dropped.push((LossClass::Hint, "attribute", "no-infs-fp-math"))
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
                self.dropped.push((LossClass::Hardening, "attribute", "probe-stack"))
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

    pub(super) fn add(&mut self, key: &str, value: &str) {
        self.attributes.push(Attribute::string(key.as_bytes(), value.as_bytes()));
    }

    fn inline_probes(&self) -> Releases {
        match self.target.triple.architecture {
            Architecture::RiscV => releases!(20),
            Architecture::AArch64 => releases!(18),
            _ if self.target.triple.is_windows() => releases!(16),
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
        self.respell(b"denormal-fp-math", all.as_bytes());
        if float != all {
            self.respell(b"denormal-fp-math-f32", float.as_bytes());
        }
    }
}
