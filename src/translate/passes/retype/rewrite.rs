//! Applies the plan to the module: structs and symbols first, then constants, then bodies.

use super::constants::ConstantCache;
use super::evidence::Variables;
use super::facts::pointee_of;
use super::geometry::{Geometry, Step, leading_types};
use super::graph::{Graph, Node, Usage, Var};
use super::instructions;
use super::plan::Plan;
use super::pointee_attributes::PointeeAttributes;
use crate::Pointers;
use crate::error::{Error, Result};
use crate::translate::dialect::Dialect;
use crate::translate::model::{GlobalId, GlobalKind, Module, TypeId, Value, remangle};

/// What inference has found, and what else the threads share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub dialect: Dialect,
    pub graph: &'a Graph,
    pub variables: &'a Variables,
    pub pointee_attributes: &'a PointeeAttributes,
}

pub(super) struct Rewriter<'a> {
    pub module: &'a mut Module,
    pub dialect: Dialect,
    pub plan: Plan<'a>,
    pub geometry: Geometry,
    pub variables: &'a Variables,
    pub pointee_attributes: &'a PointeeAttributes,
    pub constants: ConstantCache,
    /// In a copy of the module: the intrinsic and the signature that each new global stands in for.
    pub variants: Option<Vec<(GlobalId, TypeId)>>,
    /// The first thing that no cast can mend.
    pub refusal: Option<Error>,
}

/// A `getelementptr` in typed form.
pub(super) struct TypedGep {
    pub source: TypeId,
    pub target: TypeId,
    /// Whether its indices are now those of [`Geometry::path`], which the next cast overwrites.
    pub follows_path: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(module: &'a mut Module, geometry: Geometry, shared: Shared<'a>) -> Self {
        let Shared { dialect, graph, variables, pointee_attributes } = shared;
        module.pointers = Pointers::Typed;
        Self {
            module,
            dialect,
            plan: Plan::new(graph),
            geometry,
            variables,
            pointee_attributes,
            constants: ConstantCache::default(),
            variants: None,
            refusal: None,
        }
    }

    /// Does all that comes before the bodies.
    pub fn prepare(&mut self) {
        for id in self.module.globals.ids() {
            self.type_symbol(id);
        }
        self.type_struct_bodies();
        self.type_constants();
        for id in self.module.global_ids() {
            self.type_operands(id);
        }
        self.plan.settle_chains(&mut self.module.types);
    }

    pub fn type_bodies(&mut self, functions: &[GlobalId]) {
        for &id in functions {
            self.type_body(id);
        }
    }

    /// Does all that comes after the bodies.
    pub fn finish(mut self) -> Result<()> {
        self.type_metadata();
        // The variants of intrinsics have their names already.
        for id in self.variables.globals.ids() {
            self.rename_intrinsic(id);
        }
        self.refusal.map_or(Ok(()), Err)
    }

    fn type_struct_bodies(&mut self) {
        let types = &mut self.module.types;
        let mut bodies = Vec::new();
        for id in types.ids() {
            if let Some(body) =
                types.as_struct(id).filter(|body| body.name.is_some() && !body.opaque)
            {
                let packed = body.packed;
                bodies.push((id, self.plan.planned_fields(types, id), packed));
            }
        }
        bodies.into_iter().for_each(|(id, fields, packed)| types.set_body(id, &fields, packed));
    }

    fn type_symbol(&mut self, id: GlobalId) {
        let mut content =
            self.plan.planned_type(&mut self.module.types, self.variables.globals[id].1);
        if let Some(attributes) =
            self.module.globals[id].as_function().map(|function| function.attributes)
        {
            content = self.signature_with_pointees(content, attributes);
            let params =
                self.module.types.as_function(content).map(|function| function.params.clone());
            let typed = self.typed_attributes(attributes, &params.unwrap_or_default(), true);
            self.module.globals[id]
                .as_function_mut()
                .into_iter()
                .for_each(|function| function.attributes = typed);
        }
        self.module.globals[id].ty = self.repoint(self.module.globals[id].ty, content);
        self.module.globals[id].value_type = content;
    }

    /// Retypes an initialiser, an aliasee, a resolver, or a function's personality and data.
    fn type_operands(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        let (operands, address) = (global.operands(), global.ty);
        let wanted = match global.kind {
            GlobalKind::Variable(_) => Some(global.value_type),
            GlobalKind::Alias { .. } => Some(address),
            GlobalKind::IFunc { resolver } => {
                let function = self.module.types.function(address, &[], false);
                self.plan.facts.update(&mut self.module.types);
                Some(self.repoint(self.module.type_of_constant(resolver), function))
            }
            GlobalKind::Function(_) => None,
        };
        for (position, operand) in operands.enumerate() {
            let typed = match wanted {
                Some(ty) => self.constant_as(operand, ty),
                None => self.natural(operand),
            };
            self.module.globals[id]
                .operands_mut()
                .nth(position)
                .into_iter()
                .for_each(|place| *place = typed);
        }
    }

    fn type_body(&mut self, id: GlobalId) {
        let Some(mut body) = self.module.globals[id].body_mut().map(std::mem::take) else { return };
        body.prefetch();
        instructions::rewrite(self, id, &mut body);
        if let Some(place) = self.module.globals[id].body_mut() {
            *place = body;
        }
    }

    fn type_metadata(&mut self) {
        let mut metadata = std::mem::take(&mut self.module.metadata);
        metadata.map_values(|value| self.natural(value));
        self.module.metadata = metadata;
    }

    fn rename_intrinsic(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        if global.is_intrinsic() && !global.is_removed() {
            let name = self.intrinsic_name(id, global.value_type);
            self.module.rename_global(id, &name);
        }
    }

    /// The name for the typed form `ty` of an intrinsic that still has its opaque name.
    pub fn intrinsic_name(&self, id: GlobalId, ty: TypeId) -> Vec<u8> {
        remangle(&self.module.types, self.module.globals[id].name(), self.erased(ty), ty)
    }
}

/// Questions about types that constants and instructions share.
impl Rewriter<'_> {
    #[inline]
    pub fn erased(&self, ty: TypeId) -> TypeId {
        self.plan.facts[ty].erased
    }

    #[inline]
    pub fn filled(&self, ty: TypeId) -> TypeId {
        self.plan.facts[ty].filled
    }

    /// The type with `i8*` for every pointer, whatever it pointed to.
    pub fn raw(&self, ty: TypeId) -> TypeId {
        self.filled(self.erased(ty))
    }

    #[inline]
    pub fn pointee(&self, pointer: TypeId) -> TypeId {
        pointee_of(&self.module.types, pointer)
    }

    /// The pointer, or vector of pointers, that is `like` but for its pointee.
    #[inline]
    pub fn repoint(&mut self, like: TypeId, pointee: TypeId) -> TypeId {
        self.plan.facts.repoint(&mut self.module.types, like, pointee)
    }

    /// The typed type at the start of a `pointee` whose opaque form is `opaque`.
    #[inline]
    pub fn leading(&self, pointee: TypeId, opaque: TypeId) -> Option<TypeId> {
        leading_types(&self.module.types, pointee).find(|&ty| self.erased(ty) == opaque)
    }

    /// If a `pointee` starts with a `wanted`, leaves the zeros that lead there in the geometry's
    /// path: such a `getelementptr` is how a typed compiler converts.
    pub fn find_leading_path(&mut self, pointee: TypeId, wanted: TypeId) -> bool {
        let types = &self.module.types;
        let Some(depth) = leading_types(types, pointee).position(|ty| ty == wanted) else {
            return false;
        };
        self.geometry.path.clear();
        self.geometry.path.resize(1 + depth, 0);
        self.geometry.is_sized(types, pointee)
    }

    /// Appends the geometry's path over `source` to the operands of a `getelementptr`.
    pub fn append_path(&mut self, source: TypeId, operands: &mut Vec<Value>) {
        let mut outer = None;
        for &index in &self.geometry.path {
            // As in clang, the zero before a field is an `i32` too.
            let within = outer.or((index == 0).then_some(source));
            let is_narrow = within.is_some_and(|ty| self.module.types.as_struct(ty).is_some());
            let ty = if is_narrow { TypeId::I32 } else { TypeId::I64 };
            operands.push(self.module.int(ty, index.into()));
            outer = outer.map_or(Some(source), |ty| self.module.types.member(ty, index as u64));
        }
    }

    /// How to spell a `getelementptr` over the opaque `source`, whose base points to `held` and
    /// whose result has the variable `result`.
    pub fn typed_gep(
        &mut self,
        source: TypeId,
        held: TypeId,
        result: Var,
        step: Option<Step>,
        indices: &[Value],
    ) -> TypedGep {
        if let Some(gep) = step.and_then(|step| self.typed_step(step, held, result)) {
            return gep;
        }
        let source = self.leading(held, source).unwrap_or_else(|| {
            let planned = self.plan.planned_pointee(&mut self.module.types, result);
            if self.erased(planned) == source { planned } else { self.filled(source) }
        });
        let target = self.module.gep_target(source, indices).unwrap_or(source);
        TypedGep { source, target, follows_path: false }
    }

    /// Spells a step in bytes as a field of what the base holds or, failing that, as an element
    /// of what the result is used as. One cast of the base then serves all such steps.
    fn typed_step(&mut self, step: Step, held: TypeId, result: Var) -> Option<TypedGep> {
        let planned = self.plan.planned_pointee(&mut self.module.types, result);
        let (types, facts, geometry) = (&self.module.types, &self.plan.facts, &mut self.geometry);
        // Unoptimised C++ steps over bytes to any base class but the first.
        let is_bare = matches!(
            self.plan.graph.nodes[result],
            Node { shape: Some(_), usage: Usage::None, .. }
        );
        let is_struct = |ty| types.as_struct(ty).is_some();
        if let Step::Offset(bytes @ 1..) = step
            && (planned == TypeId::I8 && is_bare && is_struct(held))
            && let Some(target) = geometry.locate(types, held, bytes, is_struct)
            && geometry.path[0] == 0
        {
            return Some(TypedGep { source: held, target, follows_path: true });
        }
        [held, planned].into_iter().find_map(|source| match step {
            Step::Offset(bytes) => {
                let is_wanted = |ty: TypeId| facts[ty].erased == facts[planned].erased;
                let target = geometry.locate(types, source, bytes, is_wanted)?;
                Some(TypedGep { source, target, follows_path: true })
            }
            Step::Stride(_) => geometry.spans_elements(types, source, step).then_some(TypedGep {
                source,
                target: source,
                follows_path: false,
            }),
        })
    }
}
