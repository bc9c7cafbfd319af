//! Calls: their arguments, intrinsics, inline assembly, operand bundles and `musttail`.

use super::attributes::User;
use super::function::{Current, Place};
use super::{Verifier, require};
use crate::Pointers;
use crate::error::Result;
use crate::translate::catalog::{
    AttrKind, Intrinsic, Release, Releases, conventions, ids, names, releases,
};
use crate::translate::dialect::{Capability, Row};
use crate::translate::model::{
    AttrListId, AttrSlot, Body, Call, CastOp, ConstKind, FunctionType, Global, GlobalId, InlineAsm,
    InstId, Module, Op, Tail, Type, TypeId, Value, has_signature,
};

/// Whether a value can stand for a parameter that must be a constant.
pub(crate) fn is_immediate(module: &Module, value: Value) -> bool {
    matches!(
        module.constants.kind_of(value),
        Some(
            ConstKind::Int(_)
                | ConstKind::WideInt(_)
                | ConstKind::Float(_)
                | ConstKind::Null
                | ConstKind::Data(_)
                | ConstKind::Aggregate
        )
    )
}

impl<'m> Verifier<'m> {
    /// `types` are those of the operands after the callee.
    pub(super) fn call(
        &mut self,
        current: Current<'m>,
        id: InstId,
        call: &Call,
        place: &Place,
        types: &[TypeId],
    ) -> Result<()> {
        let module = self.module;
        let body = current.body;
        self.ty(call.function_type)?;
        let Some(signature) = module.types.as_function(call.function_type) else { return Ok(()) };
        let count = body.argument_range(id).len();
        let params = signature.params.len();
        require!(
            count == params || signature.variadic && count > params,
            "it has {count} arguments for {params} parameters"
        );
        require!(body[id].ty == signature.result, "its result does not have the function's type");
        let callee = body.operands(id)[0];
        let mut user = User::Call;
        if let Some(intrinsic) =
            callee.as_global().filter(|&callee| module.globals[callee].is_intrinsic())
        {
            user = User::IntrinsicCall;
            self.intrinsic_call(body, id, intrinsic, signature)?;
        } else {
            let is_special = |ty: &TypeId| matches!(*ty, TypeId::METADATA | TypeId::TOKEN);
            require!(
                !signature.params.iter().any(is_special) && signature.result != TypeId::TOKEN,
                "only an intrinsic can take or give `metadata` or `token`"
            );
            if let Some(ConstKind::InlineAsm(asm)) = module.constants.kind_of(callee) {
                user = User::AsmCall;
                self.inline_asm(body, id, asm, signature)?;
            } else {
                require!(!matches!(body[id].op, Op::CallBr(_)), "it needs inline assembly");
            }
        }
        self.attributes(call.attributes, call.function_type, &types[..count], user)?;
        if call.bundles.is_some() {
            self.bundles(body, id, user)?;
        }
        if call.tail == Tail::Must {
            self.must_tail(current, id, call, &body.insts_of(place.block)[place.position + 1..])?;
        }
        self.legal_call(&body[id].op, call)
    }

    #[inline(never)]
    fn intrinsic_call(
        &mut self,
        body: &Body,
        id: InstId,
        callee: GlobalId,
        signature: &FunctionType,
    ) -> Result<()> {
        let module = self.module;
        let global = &module.globals[callee];
        let immediates = match self.intrinsics.get(&callee) {
            Some(known) => known,
            None => {
                let immediates = self.intrinsic_declaration(global, signature)?;
                self.intrinsics.entry(callee).or_insert(immediates)
            }
        };
        let arguments = body.arguments(id);
        for &param in immediates {
            require!(
                arguments.get(param).is_none_or(|&it| is_immediate(module, it)),
                "argument {} of {} must be a constant",
                param + 1,
                global.display_name()
            );
        }
        let Some(intrinsic) = global.intrinsic() else { return Ok(()) };
        if let Op::Invoke(_) = body[id].op
            && self.holds(releases!(3.2, 22))
        {
            require!(intrinsic.may_be_invoked(), "`{intrinsic}` cannot be invoked");
        }
        if matches!(intrinsic, ids::LIFETIME_START | ids::LIFETIME_END)
            && self.holds(releases!(22))
            && let &[slot] = arguments
        {
            let is_slot =
                slot.as_inst().is_some_and(|slot| matches!(body[slot].op, Op::Alloca { .. }));
            require!(
                is_slot || module.constants.kind_of(slot) == Some(&ConstKind::Poison),
                "`{intrinsic}` needs an `alloca`"
            );
        }
        Ok(())
    }

    /// Gives the parameters that must be constants.
    fn intrinsic_declaration(
        &self,
        global: &Global,
        signature: &FunctionType,
    ) -> Result<Vec<usize>> {
        let types = &self.module.types;
        let Releases { first, last } = self.era;
        // To LLVM, a name that it does not know is an ordinary function's.
        let is_known =
            |intrinsic: &Intrinsic| intrinsic.exists_in(first) && intrinsic.exists_in(last);
        self.legal_intrinsic(global, signature)?;
        let Some(intrinsic) = global.intrinsic().filter(is_known) else { return Ok(Vec::new()) };
        // A fork or a development build may be ahead of its number, and NVIDIA's is by years.
        let newest = Release::NEWEST.max(last);
        let is_nvidias = intrinsic.name().starts_with("nvvm.");
        let reader = if is_nvidias { newest } else { last.next_major().min(newest) };
        // The table only says that its result is a vector.
        let counts_without_integers = intrinsic.newest_form() == ids::STEPVECTOR
            && types.int_bits(types.scalar(signature.result)).is_none();
        require!(
            has_signature(types, intrinsic, signature, reader) && !counts_without_integers,
            "`{intrinsic}` cannot have the type `{}`",
            types.display(global.value_type)
        );
        if intrinsic.arity(first) != Some(signature.params.len())
            || intrinsic.arity(last) != intrinsic.arity(first)
        {
            return Ok(Vec::new());
        }
        let mut immediates = intrinsic.immediates(first);
        let newer = intrinsic.immediates(last);
        immediates.retain(|param| newer.contains(param));
        Ok(immediates)
    }

    #[inline(never)]
    fn inline_asm(
        &self,
        body: &Body,
        id: InstId,
        asm: &InlineAsm,
        signature: &FunctionType,
    ) -> Result<()> {
        let module = self.module;
        let mut outputs = 0;
        let mut inputs = 0;
        let mut labels = 0;
        let constraints = &module.constants.bytes[asm.constraints];
        for constraint in constraints.split(|&byte| byte == b',') {
            match constraint {
                [] => require!(constraints.is_empty(), "inline assembly has an empty constraint"),
                [b'~', ..] => {}
                [b'!', ..] => labels += 1,
                [b'*', ..] | [b'=', b'*', ..] => {
                    let is_pointer =
                        signature.params.get(inputs).is_some_and(|&ty| module.types.is_pointer(ty));
                    require!(is_pointer, "an indirect constraint needs a pointer");
                    let list = body.call(id).map_or(AttrListId::EMPTY, |call| call.attributes);
                    let has_type = module
                        .attributes
                        .find(list, AttrSlot::Param(inputs), AttrKind::ElementType)
                        .is_some();
                    require!(
                        has_type || module.pointers == Pointers::Typed,
                        "an indirect constraint needs `elementtype`"
                    );
                    inputs += 1;
                }
                [b'=', ..] => outputs += 1,
                _ => inputs += 1,
            }
        }
        let results = match &module.types[signature.result] {
            Type::Void => 0,
            Type::Struct(fields) => fields.fields.len(),
            _ => 1,
        };
        require!(
            inputs == signature.params.len() && outputs == results,
            "the constraints of inline assembly do not fit its type"
        );
        if self.holds(Capability::CallBrLabelConstraints.releases()) {
            let targets =
                body.operands(id).iter().filter(|operand| operand.as_block().is_some()).count();
            let indirect = if let Op::CallBr(_) = body[id].op { targets - 1 } else { 0 };
            require!(
                labels == indirect,
                "inline assembly has {labels} label constraints for {indirect} labels"
            );
        }
        Ok(())
    }

    #[inline(never)]
    fn bundles(&self, body: &Body, id: InstId, user: User) -> Result<()> {
        let mut seen = Vec::new();
        for (bundle, operands) in body.operand_bundles(id) {
            let tag = &self.module.bundle_tags[bundle.tag];
            if names::SINGLE_BUNDLES.iter().any(|single| single.as_bytes() == tag) {
                require!(
                    !seen.contains(&bundle.tag),
                    "it has two \"{}\" bundles",
                    tag.escape_ascii()
                );
                seen.push(bundle.tag);
            }
            if tag == b"funclet" {
                let is_pad = |pad: InstId| matches!(body[pad].op, Op::CatchPad | Op::CleanupPad);
                require!(
                    matches!(operands, [pad] if pad.as_inst().is_some_and(is_pad)),
                    "a \"funclet\" bundle needs one pad"
                );
            }
            if user != User::IntrinsicCall {
                self.legal_in(names::bundle_releases(tag), "an operand bundle")?;
            }
        }
        Ok(())
    }

    /// `after` are the instructions that follow it in its block.
    #[inline(never)]
    fn must_tail(
        &self,
        current: Current<'m>,
        id: InstId,
        call: &Call,
        after: &[InstId],
    ) -> Result<()> {
        let module = self.module;
        let body = current.body;
        let mut after =
            after.iter().copied().filter(|&inst| !matches!(body[inst].op, Op::Debug(_))).peekable();
        let is_cast = |&inst: &InstId| {
            body[inst].op == Op::Cast(CastOp::BitCast) && body.operands(inst) == [id.into()]
        };
        let result = after.next_if(is_cast).unwrap_or(id);
        let returned =
            after.next().filter(|&last| body[last].op == Op::Ret).map(|last| body.operands(last));
        let is_undefined = |value| {
            matches!(module.constants.kind_of(value), Some(ConstKind::Undef | ConstKind::Poison))
        };
        require!(
            returned.is_some_and(|values| values
                .iter()
                .all(|&value| value == result.into() || is_undefined(value))),
            "a `musttail` call must be followed by the `ret` of its result"
        );
        let caller = &module.globals[current.id];
        let (Some(function), Some(own), Some(called)) = (
            caller.as_function(),
            module.types.as_function(caller.value_type),
            module.types.as_function(call.function_type),
        ) else {
            return Ok(());
        };
        let agree = |one: TypeId, other: TypeId| {
            one == other
                || module.types.is_pointer(one)
                    && module.types.address_space(one) == module.types.address_space(other)
        };
        require!(
            function.convention == call.convention
                && own.variadic == called.variadic
                && agree(own.result, called.result),
            "a `musttail` call must have its caller's convention and result"
        );
        let is_intrinsic =
            body.operands(id)[0].as_global().is_some_and(|id| module.globals[id].is_intrinsic());
        if matches!(call.convention, conventions::TAIL | conventions::SWIFT_TAIL) || is_intrinsic {
            return Ok(());
        }
        require!(
            own.params.len() == called.params.len()
                && own.params.iter().zip(&*called.params).all(|(&one, &other)| agree(one, other)),
            "a `musttail` call must have its caller's parameters"
        );
        for slot in (0..own.params.len()).map(AttrSlot::Param) {
            for kind in [
                AttrKind::SRet,
                AttrKind::ByVal,
                AttrKind::InAlloca,
                AttrKind::InReg,
                AttrKind::SwiftSelf,
                AttrKind::SwiftError,
            ] {
                let [ours, theirs] = [function.attributes, call.attributes]
                    .map(|list| module.attributes.find(list, slot, kind).is_some());
                require!(
                    ours == theirs,
                    "a `musttail` call and its caller must agree on `{}`",
                    kind.name()
                );
            }
        }
        Ok(())
    }
}
