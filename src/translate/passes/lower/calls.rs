//! Calls that stay calls: their attributes, tail markers and operand bundles.

use super::{Lowering, preserving};
use crate::error::Result;
use crate::translate::catalog::names::{assumption_releases, bundle_releases};
use crate::translate::catalog::{AttrKind, conventions, ids, releases};
use crate::translate::dialect::Capability;
use crate::translate::model::{AttrSlot, Call, GlobalId, InstId, Module, Tail};
use crate::translate::rewrite::Builder;

impl Lowering<'_> {
    pub(super) fn lower_call(
        &mut self,
        b: &mut Builder,
        function: GlobalId,
        inst: InstId,
    ) -> Result<()> {
        let Some(mut call) = b.body.call(inst).copied() else { return Ok(()) };
        self.target.require_convention(call.convention)?;
        call.convention = preserving::convention_of(b.module, self.target, &call);
        let original = call.attributes;
        call.attributes = self.attributes.lower(b.module, self.target, &self.types, original)?;
        match call.tail {
            // Older optimisers conclude that the call reads no local, and remove the stores to it.
            Tail::May
                if !self.target.within(releases!(8)) && self.attributes.has_by_value(original) =>
            {
                call.tail = Tail::None;
            }
            // That convention guarantees a plain tail call, whatever the two signatures are.
            Tail::Must
                if call.convention == conventions::TAIL && !self.target.within(releases!(13)) =>
            {
                call.tail = Tail::May;
            }
            Tail::Must => {
                self.target.require(Capability::MustTail)?;
                if self.target.is_older() && !self.target.within(releases!(11)) {
                    self.drop_alignments(b.module, function, &mut call);
                }
            }
            Tail::Never if !self.target.has(Capability::NoTail) => {
                call.tail = Tail::None;
                self.losses.note("flag", "notail");
            }
            _ => {}
        }
        if call.bundles.is_some() {
            self.lower_bundles(b, inst, &mut call)?;
        }
        if let Some(place) = b.body.call_mut(inst) {
            *place = call;
        }
        Ok(())
    }

    /// Older verifiers want a `musttail` call and its function to promise the same alignments.
    fn drop_alignments(&mut self, module: &mut Module, function: GlobalId, call: &mut Call) {
        let own = module.globals[function].as_function_mut().map(|own| &mut own.attributes);
        for list in own.into_iter().chain([&mut call.attributes]) {
            *list = module.attributes.edit_all(*list, |slot, set| {
                let find = |kind| set.iter().position(|one| one.kind() == Some(kind));
                if let (AttrSlot::Param(_), None, Some(at)) =
                    (slot, find(AttrKind::ByVal), find(AttrKind::Align))
                {
                    set.remove(at);
                    self.losses.note("attribute", AttrKind::Align.name());
                }
            });
        }
    }

    /// The bundles of `llvm.assume` are hints; all others have a meaning.
    fn lower_bundles(&mut self, b: &mut Builder, inst: InstId, call: &mut Call) -> Result<()> {
        let assumes = b.module.intrinsic(b.operand(0)) == Some(ids::ASSUME);
        let tags =
            b.body.operand_bundles(inst).map(|(bundle, _)| &b.module.bundle_tags[bundle.tag]);
        let spans = tags.map(|tag| {
            (tag, if assumes { assumption_releases(tag) } else { bundle_releases(tag) })
        });
        let lacking = spans
            .filter(|_| self.target.is_older())
            .find(|(_, releases)| !self.target.within(*releases));
        let Some((tag, releases)) = lacking else { return Ok(()) };
        if !assumes {
            let construct = format!("the operand bundle \"{}\"", String::from_utf8_lossy(tag));
            return Err(self.target.refusal(&construct, releases));
        }
        let without_bundles = b.body.operands(inst)[..b.body.argument_range(inst).end].to_vec();
        b.body.set_operands(inst, &without_bundles);
        call.bundles = None;
        self.losses.note("operand bundles of", "llvm.assume");
        Ok(())
    }
}
