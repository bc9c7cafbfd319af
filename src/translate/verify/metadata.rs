//! Module flags, and the attachments whose form LLVM prescribes.

use super::debug_locations::Detail;
use super::function::Scratch;
use super::places::at_instruction;
use super::{Verifier, require};
use crate::error::{Result, fail};
use crate::translate::catalog::module_flags::{
    APPEND, APPEND_UNIQUE, BEHAVIOUR, ERROR, KEY, MAX, MIN, MODULE_FLAGS, REQUIRE, VALUE,
};
use crate::translate::catalog::releases;
use crate::translate::dialect::Capability;
use crate::translate::model::{
    Body, CastOp, InputMap, Inst, InstId, MdId, Metadata, MetadataTable, Op, Slot, Slots, TypeId,
};

/// What a kind of attachment needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    None,
    Range,
    NonNull,
    Bytes,
    Alignment,
    Accuracy,
    AliasScopes,
    Profile,
}

/// By the index of the kind.
pub(super) fn rules(metadata: &MetadataTable) -> Vec<Rule> {
    let rule = |kind| match &metadata.kinds[kind] {
        b"range" => Rule::Range,
        b"nonnull" => Rule::NonNull,
        b"dereferenceable" | b"dereferenceable_or_null" => Rule::Bytes,
        b"align" => Rule::Alignment,
        b"fpmath" => Rule::Accuracy,
        b"alias.scope" | b"noalias" => Rule::AliasScopes,
        b"prof" => Rule::Profile,
        _ => Rule::None,
    };
    metadata.kinds.ids().map(rule).collect()
}

impl Verifier<'_> {
    /// Runs when every instruction of the function has been defined.
    pub(super) fn attachments(&mut self, body: &Body, scratch: &Scratch) -> Result<()> {
        for (id, list) in body.insts.ids().zip(body.inst_attachments.items()) {
            if list.is_some() && scratch.is_defined(id) {
                self.attachments_of(body, id).map_err(|error| at_instruction(error, body, id))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn attachments_of(&mut self, body: &Body, id: InstId) -> Result<()> {
        for attachment in body.attachments_of(id) {
            self.reach(attachment.node);
            self.attached_kinds[attachment.kind.index()] = true;
            let rule = self.attachment_rules[attachment.kind.index()];
            if rule != Rule::None && !self.follows(rule, &body[id], attachment.node) {
                fail!(
                    Parse,
                    "its `!{}` is malformed, or does not fit it",
                    self.module.metadata.kinds[attachment.kind].escape_ascii()
                );
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn follows(&mut self, rule: Rule, inst: &Inst, node: MdId) -> bool {
        let module = self.module;
        let metadata = &module.metadata;
        let is_load = matches!(inst.op, Op::Load(_));
        let gives_pointer = module.types.is_pointer(inst.ty);
        let only_value = || {
            metadata
                .element(node, 0)
                .and_then(|first| metadata.as_value(first))
                .filter(|_| metadata.elements(node).len() == 1)
        };
        let bytes = || {
            only_value()
                .filter(|&value| module.type_of_constant(value) == TypeId::I64)
                .and_then(|value| module.constants.as_u64(value))
        };
        match rule {
            Rule::None => true,
            Rule::Range => {
                (is_load || matches!(inst.op, Op::Call(_) | Op::Invoke(_)))
                    && self.is_range(node, inst.ty)
            }
            Rule::NonNull => is_load && gives_pointer,
            Rule::Bytes => {
                (is_load || inst.op == Op::Cast(CastOp::IntToPtr))
                    && gives_pointer
                    && bytes().is_some()
            }
            Rule::Alignment => {
                is_load && gives_pointer && bytes().is_some_and(u64::is_power_of_two)
            }
            Rule::Accuracy => {
                let is_float = |ty| module.types.float_kind(module.types.scalar(ty)).is_some();
                (is_float(inst.ty) || module.types.is_aggregate(inst.ty))
                    && only_value().is_some_and(|value| is_float(module.type_of_constant(value)))
            }
            Rule::AliasScopes => !self.holds(releases!(14)) || self.is_scope_list(node),
            Rule::Profile => {
                !self.holds(releases!(10))
                    || metadata
                        .element(node, 0)
                        .is_some_and(|name| metadata.as_string(name).is_some())
            }
        }
    }

    fn is_scope_list(&mut self, list: MdId) -> bool {
        const SHORT_LIST: usize = 16;
        let mut scopes = self.module.metadata.elements(list);
        scopes.len() > SHORT_LIST && !self.scope_lists.insert(list)
            || scopes
                .all(|it| it.is_some_and(|it| self.debug.mark(it).detail == Detail::AliasScope))
    }

    /// Pairs of bounds of the value's own type.
    fn is_range(&self, node: MdId, ty: TypeId) -> bool {
        let module = self.module;
        let slots = module.metadata.slots(node);
        let bound = |slot: Slot| {
            module
                .metadata
                .as_value(slot.reference()?)
                .filter(|&value| module.type_of_constant(value) == module.types.scalar(ty))
        };
        let is_pair = |first: usize| {
            let [low, high] = [first, first + 1].map(|at| slots.get(at).and_then(bound));
            low.is_some() && high.is_some() && low != high
        };
        let is_integer = module.types.int_bits(module.types.scalar(ty)).is_some();
        is_integer
            && module.metadata.elements(node).len() > 0
            && (0..slots.len()).step_by(2).take(MOST_RANGES).all(is_pair)
    }

    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let metadata = &self.module.metadata;
        for named in &metadata.named {
            for &node in &named.nodes {
                self.reach(node);
            }
        }
        for &ident in metadata.named(b"llvm.ident") {
            let is_text = metadata.elements(ident).len() == 1
                && metadata
                    .element(ident, 0)
                    .is_some_and(|text| metadata.as_string(text).is_some());
            require!(is_text, "each entry of !llvm.ident must be one string");
        }
        let mut keys = InputMap::default();
        for &flag in metadata.named(MODULE_FLAGS) {
            let key = metadata.element(flag, KEY).and_then(|key| metadata.as_string(key));
            let Some(key) = key.filter(|_| metadata.elements(flag).len() == 3) else {
                fail!(Parse, "a module flag must have a behaviour, a name and a value")
            };
            let behaviour = self.module_flag(flag).map_err(|error| {
                error.context(format_args!("in the module flag \"{}\"", key.escape_ascii()))
            })?;
            require!(
                behaviour == REQUIRE || keys.insert(key, ()).is_none(),
                "the module flag \"{}\" stands twice",
                key.escape_ascii()
            );
        }
        Ok(())
    }

    /// Gives its behaviour.
    fn module_flag(&self, flag: MdId) -> Result<u64> {
        let metadata = &self.module.metadata;
        let number =
            |at| self.module.constants.as_u64(metadata.as_value(metadata.element(flag, at)?)?);
        let value =
            metadata.element(flag, VALUE).filter(|&value| metadata.as_node(value).is_some());
        let Some(behaviour @ ERROR..=MIN) = number(BEHAVIOUR) else {
            fail!(Parse, "its behaviour is unknown")
        };
        let fits = match behaviour {
            MIN | MAX => number(VALUE).is_some(),
            APPEND | APPEND_UNIQUE => value.is_some(),
            REQUIRE => value.is_some_and(|pair| metadata.elements(pair).len() == 2),
            _ => true,
        };
        require!(fits, "its value does not fit its behaviour");
        match behaviour {
            MIN => self.legal(Capability::MinModuleFlag)?,
            MAX => self.legal(Capability::MaxModuleFlag)?,
            _ => {}
        }
        Ok(behaviour)
    }
}

/// Many instructions can share one long list.
const MOST_RANGES: usize = 16;

/// Itself or a name, its domain, and perhaps a description.
#[inline]
pub(super) fn is_alias_scope(metadata: &MetadataTable, scope: MdId, slots: Slots) -> bool {
    let is_identified = |node: MdId, first: Option<MdId>| {
        first.is_some_and(|first| first == node || matches!(metadata[first], Metadata::String(_)))
    };
    let is_domain = |domain| is_identified(domain, metadata.element(domain, 0));
    matches!(slots.len(), 2 | 3)
        && is_identified(scope, slots.at(0).reference())
        && slots.at(1).reference().is_some_and(is_domain)
}
