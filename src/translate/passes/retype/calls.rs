//! Retypes calls, and the attributes that name a pointee.
//!
//! A call takes its callee's type where it can and casts the arguments. Where something else
//! decides a type (`byval`, `musttail`, `swifterror`), the callee is cast instead.

use super::instructions::BodyRewriter;
use super::rewrite::Rewriter;
use crate::error::{Error, ErrorKind};
use crate::translate::catalog::{AttrKind, ids};
use crate::translate::dialect::Capability;
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, Call, ConstKind, FunctionType, Global, GlobalId, InstId, Tail,
    Type, TypeId, Value,
};

impl Rewriter<'_> {
    /// The typed `signature` with the pointees that its attributes demand.
    pub fn signature_with_pointees(&mut self, signature: TypeId, attributes: AttrListId) -> TypeId {
        let mut typed = signature;
        if let Some(param) = self.pointee_attributes.returned(attributes)
            && let Some(result) = self.module.types.as_function(signature).map(|it| it.result)
        {
            // Old passes use the one for the other, with no cast.
            typed = self.with_param(typed, param, |this, ty| {
                if this.erased(ty) == this.erased(result) { result } else { ty }
            });
        }
        for stated in self.pointee_attributes.of(attributes) {
            typed = self.with_param(typed, stated.param, |this, ty| {
                this.pointer_for_attribute(ty, stated.kind, stated.pointee)
            });
        }
        typed
    }

    /// An attribute may state another pointee than the one that an intrinsic takes.
    #[inline]
    fn check_stated_pointees(&mut self, callee: GlobalId, at_call: AttrListId, signature: TypeId) {
        let global = &self.module.globals[callee];
        let (Some(intrinsic), Some(function)) = (global.intrinsic(), global.as_function()) else {
            return;
        };
        let states = |list| self.pointee_attributes.may_have_any(list);
        if !states(at_call) && !states(function.attributes) {
            return;
        }
        // A pointee that can vary shows in the name.
        let plain = self.filled(self.erased(signature));
        if signature != plain
            && self.intrinsic_name(callee, signature) == self.intrinsic_name(callee, plain)
        {
            let message = format!("an attribute states a pointee that `{intrinsic}` does not take");
            self.refusal.get_or_insert(Error::new(ErrorKind::Unsupported, message));
        }
    }

    fn pointer_for_attribute(&mut self, pointer: TypeId, kind: AttrKind, opaque: TypeId) -> TypeId {
        // The type of these two is also stated or relied on elsewhere, so it cannot be inferred.
        let is_free = !matches!(kind, AttrKind::Preallocated | AttrKind::ElementType);
        let fits = is_free && self.erased(self.pointee(pointer)) == opaque;
        if fits || !self.module.types.is_pointer(pointer) {
            pointer
        } else {
            self.repoint(pointer, self.filled(opaque))
        }
    }

    fn with_param(
        &mut self,
        signature: TypeId,
        index: usize,
        change: impl FnOnce(&mut Self, TypeId) -> TypeId,
    ) -> TypeId {
        let Some(function) = self.module.types.as_function(signature).cloned() else {
            return signature;
        };
        let Some(&old) = function.params.get(index) else { return signature };
        let new = change(self, old);
        if new == old {
            return signature;
        }
        let mut params = function.params.to_vec();
        params[index] = new;
        self.signature(FunctionType { params: params.into(), ..function })
    }

    fn signature(&mut self, function: FunctionType) -> TypeId {
        self.plan.facts.intern(&mut self.module.types, Type::Function(function))
    }

    /// The attributes with the typed pointees of `params`.
    pub fn typed_attributes(
        &mut self,
        list: AttrListId,
        params: &[TypeId],
        keeps_element_types: bool,
    ) -> AttrListId {
        let is_dropped = |kind: AttrKind| kind == AttrKind::ElementType && !keeps_element_types;
        let preallocates =
            self.module.attributes.find(list, AttrSlot::Function, AttrKind::Preallocated).is_some();
        let changes =
            self.pointee_attributes.of(list).iter().any(|stated| {
                is_dropped(stated.kind) || self.filled(stated.pointee) != stated.pointee
            });
        if !changes && !preallocates {
            return list;
        }
        let (types, facts) = (&self.module.types, &self.plan.facts);
        self.module.attributes.edit_all(list, |slot, attributes| {
            attributes.retain(|attribute| !attribute.kind().is_some_and(is_dropped));
            let pointee = match slot {
                AttrSlot::Param(index) => params.get(index).and_then(|&param| types.pointee(param)),
                _ => None,
            };
            for attribute in attributes {
                if let Attribute::Type(_, ty) = attribute {
                    *ty = pointee.unwrap_or(facts[*ty].filled);
                }
            }
        })
    }

    /// An intrinsic cannot be cast, so each typed signature gets a declaration of its own.
    pub fn intrinsic_variant(&mut self, original: GlobalId, signature: TypeId) -> GlobalId {
        if let Some(variants) = &mut self.variants {
            variants.push((original, signature));
            return self.declare_variant(b"", original, signature);
        }
        let name = self.intrinsic_name(original, signature);
        // A name with a wrong suffix may be taken by another signature. LLVM renames both as it reads.
        let fitting = self.module.find_global(&name);
        fitting
            .filter(|&id| self.module.globals[id].value_type == signature)
            .unwrap_or_else(|| self.declare_variant(&name, original, signature))
    }

    fn declare_variant(&mut self, name: &[u8], original: GlobalId, signature: TypeId) -> GlobalId {
        let ty = self.repoint(self.module.globals[original].ty, signature);
        let kind = self.module.globals[original].kind.clone();
        self.module.add_global(Global::new(name, ty, signature, kind))
    }
}

impl BodyRewriter<'_, '_> {
    /// Converts the callee and arguments of a call, invoke or callbr, and gives its typed type.
    pub fn call(&mut self, inst: InstId, call: Call) -> TypeId {
        let signature = self.call_signature(inst, &call);
        if let Some(callee) = self.operand(inst, 0).as_global() {
            self.rewriter.check_stated_pointees(callee, call.attributes, signature);
        }
        let Some(function) = self.rewriter.module.types.as_function(signature).cloned() else {
            return self.planned(inst);
        };
        let callee = self.operand(inst, 0);
        self.body.operands_mut(inst)[0] = self.convert_callee(callee, signature);
        let arguments = self.body.argument_range(inst);
        for (index, &param) in arguments.clone().zip(&*function.params) {
            if param != TypeId::METADATA {
                self.convert_operand(inst, index, param);
            }
        }
        let mut attributes = call.attributes;
        if !self.rewriter.pointee_attributes.of(attributes).is_empty()
            || self.intrinsic(callee).is_some()
        {
            self.convert_variadic_arguments(inst, attributes, function.params.len());
            attributes = self.call_attributes(inst, attributes);
        }
        self.body
            .call_mut(inst)
            .into_iter()
            .for_each(|it| *it = Call { function_type: signature, attributes, ..call });
        function.result
    }

    fn intrinsic(&self, callee: Value) -> Option<GlobalId> {
        callee.as_global().filter(|&id| self.rewriter.module.globals[id].is_intrinsic())
    }

    fn is_inline_asm(&self, callee: Value) -> bool {
        matches!(self.rewriter.module.constants.kind_of(callee), Some(ConstKind::InlineAsm(_)))
    }

    fn call_signature(&mut self, inst: InstId, call: &Call) -> TypeId {
        let callee = self.operand(inst, 0);
        let offered = self.rewriter.pointee(self.type_of(callee));
        let own = self.rewriter.module.globals[self.function].value_type;
        let is_last = call.tail == Tail::Must || self.is_deoptimization(callee);
        let mut signature =
            if call.tail == Tail::Must && self.rewriter.erased(own) == call.function_type {
                own
            } else if self.rewriter.erased(offered) == call.function_type
                && !is_last
                && !self.is_inline_asm(callee)
            {
                offered
            } else {
                // Nothing may come between the last call and the `ret`, so it has the caller's result.
                let result = if is_last { self.returned_type() } else { self.planned(inst) };
                self.signature_from_arguments(inst, call.function_type, result)
            };
        signature = self.rewriter.signature_with_pointees(signature, call.attributes);
        for stated in self
            .rewriter
            .pointee_attributes
            .of(call.attributes)
            .iter()
            .filter(|stated| stated.kind == AttrKind::SwiftError)
        {
            if let Some(&argument) = self.body.arguments(inst).get(stated.param) {
                let uncastable = self.type_of(argument);
                signature = self.rewriter.with_param(signature, stated.param, |_, _| uncastable);
            }
        }
        signature
    }

    fn is_deoptimization(&self, callee: Value) -> bool {
        self.rewriter.module.intrinsic(callee) == Some(ids::EXPERIMENTAL_DEOPTIMIZE)
    }

    fn signature_from_arguments(&mut self, inst: InstId, opaque: TypeId, result: TypeId) -> TypeId {
        let Some(function) = self.rewriter.module.types.as_function(opaque) else { return opaque };
        let typed = |param: TypeId, given: TypeId| {
            if self.rewriter.erased(given) == param { given } else { self.rewriter.filled(param) }
        };
        let arguments = function.params.iter().zip(self.body.arguments(inst));
        let params =
            arguments.map(|(&param, &argument)| typed(param, self.type_of(argument))).collect();
        let function = FunctionType {
            result: typed(function.result, result),
            params,
            variadic: function.variadic,
        };
        self.rewriter.signature(function)
    }

    fn convert_callee(&mut self, callee: Value, signature: TypeId) -> Value {
        let ty = self.type_of(callee);
        if self.rewriter.pointee(ty) == signature {
            return callee;
        }
        if let Some(intrinsic) = self.intrinsic(callee) {
            let variant = self.rewriter.intrinsic_variant(intrinsic, signature);
            let wanted = self.rewriter.repoint(ty, signature);
            return self.convert(variant.into(), wanted);
        }
        if let Some(&ConstKind::InlineAsm(asm)) = self.rewriter.module.constants.kind_of(callee) {
            return self.rewriter.inline_asm(asm, ty, signature);
        }
        let wanted = self.rewriter.repoint(ty, signature);
        self.convert(callee, wanted)
    }

    fn convert_variadic_arguments(
        &mut self,
        inst: InstId,
        attributes: AttrListId,
        fixed_count: usize,
    ) {
        let variadic = self.body.argument_range(inst).skip(fixed_count);
        let pointee_attributes = self.rewriter.pointee_attributes.of(attributes);
        // A statepoint passes its arguments on to a function of its `elementtype`.
        let passes_on =
            pointee_attributes.iter().any(|stated| stated.kind == AttrKind::ElementType);
        for (param, index) in (fixed_count..).zip(variadic) {
            let ty = self.operand_type(inst, index);
            let wanted = match pointee_attributes.iter().find(|stated| stated.param == param) {
                Some(stated) => {
                    self.rewriter.pointer_for_attribute(ty, stated.kind, stated.pointee)
                }
                None if passes_on => self.rewriter.raw(ty),
                None => ty,
            };
            self.convert_operand(inst, index, wanted);
        }
    }

    fn call_attributes(&mut self, inst: InstId, attributes: AttrListId) -> AttrListId {
        let find =
            |kind| self.rewriter.module.attributes.find(attributes, AttrSlot::Function, kind);
        if self.rewriter.pointee_attributes.of(attributes).is_empty()
            && find(AttrKind::Preallocated).is_none()
        {
            return attributes;
        }
        let params: Vec<_> =
            self.body.arguments(inst).iter().map(|&argument| self.type_of(argument)).collect();
        let capability = match self.is_inline_asm(self.operand(inst, 0)) {
            true => Capability::AsmElementType,
            false => Capability::ElementType,
        };
        self.rewriter.typed_attributes(attributes, &params, self.rewriter.dialect.has(capability))
    }
}
