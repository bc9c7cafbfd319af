//! The features that describe ARM's floating-point unit. LLVM 9 and 10 each respelt them, and a
//! release that misreads them calls the soft-float library or uses registers that are not there.

use super::features::Feature;
use crate::translate::catalog::Release;
use crate::translate::catalog::features::{
    ARM_FLOAT_UNITS, ARM_UNITS_WITH_SUFFIXES, ARM_VFP2_IS_D16,
};
use crate::translate::dialect::Target;

/// Each unit in its least form: 16 registers, and no `double`.
const LEAST_FORMS: [&str; 4] = ["vfp2sp", "vfp3d16sp", "vfp4d16sp", "fp-armv8d16sp"];
const LEAST_VFP2_IN_9: &str = "vfp2d16sp";

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Plain,
    Nine,
    Suffixed,
}

impl Spelling {
    fn of(release: Release) -> Self {
        match (ARM_UNITS_WITH_SUFFIXES.contains(release), ARM_VFP2_IS_D16.contains(release)) {
            (false, _) => Self::Plain,
            (true, false) => Self::Nine,
            (true, true) => Self::Suffixed,
        }
    }

    fn least_form(self, unit: usize) -> &'static str {
        match self {
            Self::Plain => ARM_FLOAT_UNITS[unit],
            Self::Nine if unit == 0 => LEAST_VFP2_IN_9,
            _ => LEAST_FORMS[unit],
        }
    }
}

/// What a list says. Where it is silent, the processor decides.
#[derive(Default)]
struct FloatUnit {
    /// The newest that is turned on, and the oldest that is turned off.
    on: Option<usize>,
    off: Option<usize>,
    doubles: Option<bool>,
    all_registers: Option<bool>,
}

impl FloatUnit {
    /// Takes a feature in, if it is about the unit.
    fn read(&mut self, spelling: Spelling, (is_on, name): Feature) -> bool {
        match name {
            "fp64" => self.doubles = Some(is_on),
            "d32" => self.all_registers = Some(is_on),
            "fp-only-sp" => self.doubles = Some(!is_on),
            "d16" => self.all_registers = Some(!is_on),
            "fpregs" if !is_on => self.turn_off(0),
            _ => {
                let Some(unit) = ARM_FLOAT_UNITS.iter().position(|it| name.starts_with(it)) else {
                    return false;
                };
                if is_on {
                    self.turn_on(spelling, unit, &name[ARM_FLOAT_UNITS[unit].len()..]);
                } else if name == spelling.least_form(unit) {
                    self.turn_off(unit);
                }
            }
        }
        true
    }

    fn turn_on(&mut self, spelling: Spelling, unit: usize, suffix: &str) {
        self.on = self.on.max(Some(unit));
        self.off = self.off.map(|off| off.max(unit + 1)).filter(|&off| off < LEAST_FORMS.len());
        // The plain names leave it to `d16` and `fp-only-sp`, wherever those stand in the list.
        if spelling != Spelling::Plain {
            if !suffix.ends_with("sp") {
                self.doubles = Some(true);
            }
            if !suffix.contains("d16") && (unit > 0 || spelling == Spelling::Nine) {
                self.all_registers = Some(true);
            }
        }
    }

    fn turn_off(&mut self, unit: usize) {
        self.off = Some(self.off.map_or(unit, |off| off.min(unit)));
        self.on = self.on.and_then(|on| if on < unit { Some(on) } else { unit.checked_sub(1) });
    }

    fn write(&self, spelling: Spelling, features: &mut Vec<Feature>) {
        features.extend(self.off.map(|unit| (false, spelling.least_form(unit))));
        features.extend(self.on.map(|unit| (true, spelling.least_form(unit))));
        for (has, plain_lack, suffixed) in
            [(self.doubles, "fp-only-sp", "fp64"), (self.all_registers, "d16", "d32")]
        {
            features.extend(has.map(|has| match spelling {
                Spelling::Plain => (!has, plain_lack),
                _ => (has, suffixed),
            }));
        }
    }
}

pub(super) fn respell<'a>(mut features: Vec<Feature<'a>>, target: &Target) -> Vec<Feature<'a>> {
    let [from, to] = [target.source, target.dialect.release()].map(Spelling::of);
    if from == to {
        return features;
    }
    let mut unit = FloatUnit::default();
    features.retain(|&feature| !unit.read(from, feature));
    let has_neon = features.contains(&(true, "neon"));
    // Only the plain spelling takes a unit to be whole unless it says otherwise.
    if unit.on.is_some() {
        let is_whole = from == Spelling::Plain;
        unit.doubles.get_or_insert(is_whole || has_neon);
        unit.all_registers.get_or_insert(is_whole && unit.on > Some(0) || has_neon);
    }
    // After the unit, since turning a part of it off would turn off what needs that part.
    let mut respelt = Vec::new();
    unit.write(to, &mut respelt);
    respelt.extend(features);
    respelt
}
