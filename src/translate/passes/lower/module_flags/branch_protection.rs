//! Arm's branch protection, which went from function attributes to module flags and back. Each
//! function gets the attributes that give it, in the dialect, the protection that it had.

use super::edit_definitions;
use crate::translate::catalog::module_flags::{
    BRANCH_FLAGS_ARE_DEFAULTS, BRANCH_FLAGS_ARE_TWO, BRANCH_PROTECTION, BRANCH_TARGETS, ERROR,
    GUARDED_CONTROL_STACK, SIGN_LEAVES, SIGN_RETURNS, SIGN_WITH_B_KEY, SIGN_WITH_PC, SIGNING_KEY,
    VALUE, request,
};
use crate::translate::catalog::{Architecture, LossClass};
use crate::translate::dialect::Target;
use crate::translate::model::{AttrSetId, AttrSlot, Attribute, Module};
use crate::translate::rewrite::{Losses, flags};

/// The attributes that are only on or off.
const SWITCHES: [&str; 3] = [BRANCH_TARGETS, GUARDED_CONTROL_STACK, SIGN_WITH_PC];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Protection {
    switches: [bool; SWITCHES.len()],
    signs: bool,
    signs_leaves: bool,
    b_key: bool,
}

pub(super) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) {
    let architecture = target.triple.architecture;
    if !matches!(architecture, Architecture::AArch64 | Architecture::Arm) {
        return;
    }
    let mut sets =
        (0..module.attributes.set_count()).map(|at| module.attributes.set(AttrSetId::new(at)));
    if !sets.any(|set| set.iter().any(is_protection))
        && Protection::of_flags(module) == Protection::default()
    {
        return;
    }
    let flag_values = BRANCH_PROTECTION
        .map(|key| module.find_flag(key).and_then(|flag| flags::number(module, flag, VALUE)));
    let was_default = BRANCH_FLAGS_ARE_DEFAULTS.contains(target.source)
        || BRANCH_FLAGS_ARE_TWO.contains(target.source) && !flag_values.contains(&Some(2));
    let inherited = if was_default { Protection::of_flags(module) } else { Protection::default() };
    let is_default = target.within(BRANCH_FLAGS_ARE_DEFAULTS);
    if target.source < BRANCH_FLAGS_ARE_DEFAULTS.first {
        state_what_all_functions_have(module, target);
    }
    let default = if is_default { Protection::of_flags(module) } else { Protection::default() };

    let heeds = |key: &str| {
        request(key.as_bytes(), architecture).is_some_and(|row| target.within(row.releases))
    };
    edit_definitions(module, |set| {
        let stated = |key| Attribute::find_bytes(set, key).is_some();
        let (stated_switches, stated_signing) = (SWITCHES.map(stated), stated(SIGN_RETURNS));
        let own = inherited.with_attributes(set);
        set.retain(|attribute| !is_protection(attribute));
        let mut add = |key: &str, value: &str| {
            set.push(Attribute::string(key.as_bytes(), value.as_bytes()));
        };
        for (at, key) in SWITCHES.into_iter().enumerate() {
            let differs = own.switches[at] != default.switches[at] || stated_switches[at];
            match own.switches[at] {
                true if !heeds(key) => losses.note_as(LossClass::Hardening, "attribute", key),
                on if is_default && differs && heeds(key) => add(key, &on.to_string()),
                true if !is_default => add(key, ""),
                _ => {}
            }
        }
        if !heeds(SIGN_RETURNS) {
            if own.signs {
                losses.note_as(LossClass::Hardening, "attribute", SIGN_RETURNS);
            }
        } else if own.signs && (stated_signing || own != default) {
            add(SIGN_RETURNS, if own.signs_leaves { "all" } else { "non-leaf" });
            add(SIGNING_KEY, if own.b_key { "b_key" } else { "a_key" });
        } else if !own.signs && is_default && (stated_signing || default.signs) {
            add(SIGN_RETURNS, "none");
        }
    });

    let on = if target.within(BRANCH_FLAGS_ARE_TWO) { 2 } else { 1 };
    for key in BRANCH_PROTECTION {
        if let Some(flag) = module.find_flag(key).filter(|_| module.flag_is_on(key)) {
            flags::set_number(module, flag, VALUE, on);
        }
    }
}

/// Before there were flags, the object's note stated what every function has.
fn state_what_all_functions_have(module: &mut Module, target: &Target) {
    let definitions = module.live_globals().filter(|(_, global)| !global.is_declaration());
    let each: Vec<_> = definitions
        .filter_map(|(_, global)| global.as_function())
        .map(|function| module.attributes.get(function.attributes, AttrSlot::Function))
        .map(|set| Protection::default().with_attributes(set))
        .collect();
    if each.is_empty() || target.dialect.release() < BRANCH_FLAGS_ARE_DEFAULTS.first {
        return;
    }
    let common = [
        (BRANCH_TARGETS, each.iter().all(|it| it.switches[0])),
        (SIGN_RETURNS, each.iter().all(|it| it.signs)),
    ];
    for (key, all_have_it) in common {
        if all_have_it && module.find_flag(key).is_none() {
            flags::add(module, ERROR, key, 1);
        }
    }
}

impl Protection {
    fn of_flags(module: &Module) -> Self {
        let is_on = |key| module.flag_is_on(key);
        Self {
            switches: SWITCHES.map(is_on),
            signs: is_on(SIGN_RETURNS),
            signs_leaves: is_on(SIGN_LEAVES),
            b_key: is_on(SIGN_WITH_B_KEY),
        }
    }

    fn with_attributes(mut self, set: &[Attribute]) -> Self {
        for (on, key) in self.switches.iter_mut().zip(SWITCHES) {
            *on = Attribute::find_bytes(set, key).map_or(*on, |value| value != b"false");
        }
        if let Some(scope) = Attribute::find_bytes(set, SIGN_RETURNS) {
            self.signs = scope != b"none";
            self.signs_leaves = scope == b"all";
        }
        self.b_key =
            Attribute::find_bytes(set, SIGNING_KEY).map_or(self.b_key, |key| key == b"b_key");
        self
    }
}

fn is_protection(attribute: &Attribute) -> bool {
    let mut keys = SWITCHES.into_iter().chain([SIGN_RETURNS, SIGNING_KEY]);
    keys.any(|key| Attribute::find_bytes(std::slice::from_ref(attribute), key).is_some())
}
