//! Calls that stay calls: their attributes, tail markers and operand bundles.

use super::builder::Builder;
use super::{Lowering, asm_goto, conventions};
use crate::error::Result;
use crate::translate::dialect::{Capability, Row, Span, span};
use crate::translate::model::{AttrKind, AttrSlot, Call, GlobalId, InstId, Module, Op, Tail};

impl Lowering<'_> {
    pub(super) fn lower_call(
        &mut self,
        b: &mut Builder,
        function: GlobalId,
        inst: InstId,
    ) -> Result<()> {
        let Some(mut call) = b.body[inst].op.as_call().copied() else { return Ok(()) };
        conventions::check(self.target, call.convention)?;
        call.attributes =
            self.attributes.lower(b.module, self.target, &self.types, call.attributes)?;
        match call.tail {
            // That convention guarantees a plain tail call, whatever the two signatures are.
            Tail::Must
                if call.convention == conventions::TAIL && !self.target.within(span!(13)) =>
            {
                call.tail = Tail::May;
            }
            Tail::Must => {
                self.target.require(Capability::MustTail)?;
                if self.target.is_older() && !self.target.within(span!(11)) {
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
        if let Op::CallBr(_) = b.body[inst].op {
            asm_goto::lower(b, function, &mut call)?;
        }
        if let Some(place) = b.body[inst].op.as_call_mut() {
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
        let callee = b.operand(0).as_global();
        let assumes =
            callee.is_some_and(|callee| b.module.globals[callee].name() == b"llvm.assume");
        let tags =
            b.body.operand_bundles(inst).map(|(bundle, _)| &b.module.bundle_tags[bundle.tag]);
        let spans =
            tags.map(|tag| (tag, if assumes { assumption_span(tag) } else { bundle_span(tag) }));
        let lacking =
            spans.filter(|_| self.target.is_older()).find(|(_, span)| !self.target.within(*span));
        let Some((tag, span)) = lacking else { return Ok(()) };
        if !assumes {
            let construct = format!("the operand bundle \"{}\"", String::from_utf8_lossy(tag));
            return Err(self.target.refusal(&construct, span));
        }
        let without_bundles = b.body.operands(inst)[..b.body.argument_range(inst).end].to_vec();
        b.body.set_operands(inst, &without_bundles);
        call.bundles = None;
        self.losses.note("operand bundles of", "llvm.assume");
        Ok(())
    }
}

fn bundle_span(tag: &[u8]) -> Span {
    match tag {
        b"gc-transition" => span!(3.9),
        b"cfguardtarget" => span!(10),
        b"gc-live" | b"preallocated" => span!(11),
        b"clang.arc.attachedcall" => span!(14),
        b"ptrauth" => span!(15),
        b"kcfi" => span!(16),
        b"convergencectrl" => span!(17),
        b"deactivation-symbol" => span!(22),
        _ => Capability::OperandBundles.span(),
    }
}

fn assumption_span(tag: &[u8]) -> Span {
    match tag {
        b"align" | b"nonnull" => span!(12),
        b"separate_storage" => span!(16),
        _ => span!(22),
    }
}
