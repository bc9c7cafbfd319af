//! Retypes the instructions of one function.
//!
//! Blocks are visited after their dominators, so an instruction knows the types of its operands
//! and can follow them. Only phis may not know theirs yet, so their operands are converted last.

use super::geometry::Step;
use super::graph::{Node, Term};
use super::placement;
use super::placement::Place;
use super::rewrite::Rewriter;
use super::vtables::is_vtable_address;
use crate::translate::model::{
    Arena, BlockId, Body, CastOp, FastMap, FastSet, GlobalId, Inst, InstId, Op, Span, Type, TypeId,
    Value,
};

pub(super) struct BodyRewriter<'r, 'a> {
    pub rewriter: &'r mut Rewriter<'a>,
    pub function: GlobalId,
    pub body: &'r mut Body,
    /// The casts so far, by value, type and, for a cramped value, user.
    pub casts: FastMap<(Value, TypeId, Option<InstId>), Value>,
    /// The new instructions in the order in which they were made.
    pub additions: Vec<(Place, InstId)>,
    /// The instructions after which no cast can stand.
    pub cramped: FastSet<InstId>,
    /// The instruction before which the cast of a cramped value goes.
    pub user: InstId,
}

pub(super) fn rewrite(rewriter: &mut Rewriter, function: GlobalId, body: &mut Body) {
    if let Some(signature) =
        rewriter.module.types.as_function(rewriter.module.globals[function].value_type)
    {
        body.args.iter_mut().zip(&*signature.params).for_each(|(arg, &ty)| arg.ty = ty);
    }
    let mut this = BodyRewriter {
        rewriter,
        function,
        body,
        casts: FastMap::default(),
        additions: Vec::new(),
        cramped: FastSet::default(),
        user: InstId::new(0),
    };
    let mut phis = Vec::new();
    // Blocks keep to the layout, their order in memory, but each waits for a predecessor.
    let mut visits = Arena::filled(this.body.blocks.len(), Visit::Ahead);
    let mut ready = Vec::new();
    for position in 0..this.body.layout.len() {
        let block = this.body.layout[position];
        if position > 0 && visits[block] != Visit::Reached {
            visits[block] = Visit::Passed;
            continue;
        }
        visits[block] = Visit::Reached;
        let mut next = Some(block);
        while let Some(block) = next {
            this.block(block, &mut phis);
            for successor in this.body.successors(block) {
                if std::mem::replace(&mut visits[successor], Visit::Reached) == Visit::Passed {
                    ready.push(successor);
                }
            }
            next = ready.pop();
        }
    }
    for (block, _) in visits.iter().filter(|&(_, &visit)| visit == Visit::Passed) {
        this.block(block, &mut phis);
    }
    phis.into_iter().for_each(|phi| this.phi_operands(phi));
    placement::insert(this.body, &this.additions);
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Ahead,
    /// Its turn came before that of any predecessor.
    Passed,
    Reached,
}

impl BodyRewriter<'_, '_> {
    fn block(&mut self, block: BlockId, phis: &mut Vec<InstId>) {
        for at in self.body.blocks[block].insts.range() {
            let inst = self.body.order_pool[at];
            self.user = inst;
            let op = self.body[inst].op;
            match op {
                Op::Phi => {
                    self.body[inst].ty = self.phi_type(inst);
                    phis.push(inst);
                }
                Op::Br => {}
                Op::Debug(_)
                | Op::CondBr
                | Op::Switch
                | Op::Binary(_)
                | Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => self.keep_operands(inst),
                Op::Load(_) if self.loads_what_is_there(inst) => {}
                Op::Store(_) if self.stores_what_fits(inst) => {}
                Op::Gep { source } if self.reaches_into_what_is_there(inst, source) => {}
                _ => {
                    if matches!(op, Op::CatchSwitch { .. } | Op::CallBr(_)) {
                        self.cramped.extend(placement::cramped(self.body, block));
                    }
                    if self.prepare_operands(inst) {
                        self.body[inst].ty = self.instruction(inst);
                    }
                }
            }
        }
    }

    #[inline]
    pub fn operand(&self, inst: InstId, index: usize) -> Value {
        self.body.operands(inst)[index]
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.rewriter.module.type_of(self.body, value)
    }

    #[inline(always)]
    pub fn operand_type(&self, inst: InstId, index: usize) -> TypeId {
        self.type_of(self.operand(inst, index))
    }

    /// The typed type that the plan has for an instruction that is still opaque.
    #[inline]
    pub fn planned(&mut self, inst: InstId) -> TypeId {
        let term = Term {
            ty: self.body[inst].ty,
            first: self.rewriter.variables.of_inst(self.function, inst),
        };
        self.rewriter.plan.planned_type(&mut self.rewriter.module.types, term)
    }

    /// Makes an operand have the typed type `wanted`.
    #[inline(always)]
    pub fn convert_operand(&mut self, inst: InstId, index: usize, wanted: TypeId) {
        let operand = self.operand(inst, index);
        if operand.as_inst().is_none_or(|definition| self.body[definition].ty != wanted) {
            self.replace_operand(inst, index, wanted);
        }
    }

    #[inline(never)]
    fn replace_operand(&mut self, inst: InstId, index: usize, wanted: TypeId) {
        self.body.operands_mut(inst)[index] = self.convert(self.operand(inst, index), wanted);
    }

    /// Makes a pointer operand point to `pointee`.
    #[inline(always)]
    pub fn repoint_operand(&mut self, inst: InstId, index: usize, pointee: TypeId) {
        let wanted = self.rewriter.repoint(self.operand_type(inst, index), pointee);
        self.convert_operand(inst, index, wanted);
    }

    /// What the first operand points to, if it is the result of an instruction that is typed.
    #[inline(always)]
    fn held_by_result(&self, inst: InstId) -> Option<TypeId> {
        self.rewriter.module.types.pointee(self.body[self.operand(inst, 0).as_inst()?].ty)
    }

    /// Types the commonest load, which needs no cast, and says whether this is one.
    #[inline(always)]
    fn loads_what_is_there(&mut self, load: InstId) -> bool {
        let Some(held) = self.held_by_result(load) else { return false };
        let fits = self.rewriter.erased(held) == self.body[load].ty;
        if fits {
            self.body[load].ty = held;
        }
        fits
    }

    /// The same for a store.
    #[inline(always)]
    fn stores_what_fits(&mut self, store: InstId) -> bool {
        let Some(held) = self.held_by_result(store) else { return false };
        let value = self.operand(store, 1);
        self.type_of(value) == held && self.rewriter.natural(value) == value
    }

    /// The same for a `getelementptr` to a field or an element.
    #[inline(always)]
    fn reaches_into_what_is_there(&mut self, gep: InstId, source: TypeId) -> bool {
        let indices @ [_, _, ..] = &self.body.operands(gep)[1..] else { return false };
        let held = self.held_by_result(gep).filter(|&held| self.rewriter.erased(held) == source);
        let Some(held) = held else { return false };
        let target = self.rewriter.module.gep_target(held, indices).unwrap_or(held);
        self.keep_operands(gep);
        self.body[gep].op = Op::Gep { source: held };
        self.body[gep].ty = self.rewriter.repoint(self.body[gep].ty, target);
        true
    }

    #[inline(always)]
    fn keep_operands(&mut self, inst: InstId) {
        for operand in self.body.operands_mut(inst) {
            *operand = self.rewriter.natural(*operand);
        }
    }

    /// Gives every operand a typed type, and says whether the instruction involves any pointer.
    #[inline]
    fn prepare_operands(&mut self, inst: InstId) -> bool {
        let Inst { ty, operands, .. } = self.body[inst];
        let mut any = self.rewriter.plan.facts[ty].may_hold_pointers;
        for at in operands.range() {
            let mut operand = self.body.operand_pool[at];
            if operand.as_const().is_some() {
                operand = self.rewriter.natural(operand);
                self.body.operand_pool[at] = operand;
            }
            let ty = self.type_of(operand);
            let facts = &self.rewriter.plan.facts[ty];
            any |= facts.may_hold_pointers;
            if facts.filled != ty {
                self.body.operand_pool[at] = self.not_yet_defined(ty);
            }
        }
        any
    }

    /// Only code that is never reached may use a value before its definition.
    #[cold]
    fn not_yet_defined(&mut self, ty: TypeId) -> Value {
        self.rewriter.module.undef(self.rewriter.filled(ty))
    }

    /// Converts the operands of an instruction, and gives its typed type.
    fn instruction(&mut self, inst: InstId) -> TypeId {
        let ty = self.body[inst].ty;
        match self.body[inst].op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.call(inst, self.body[call])
            }
            Op::Gep { source } => self.gep(inst, source),
            Op::Alloca { allocated, .. } => self.alloca(inst, allocated),
            Op::Load(_) => {
                let held = self.held_at(inst, ty, self.loads_own_type(inst));
                let loaded = held.unwrap_or_else(|| self.planned(inst));
                self.repoint_operand(inst, 0, loaded);
                loaded
            }
            Op::Store(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => self.write(inst),
            Op::Cast(_) => self
                .rewriter
                .cast_result(self.operand_type(inst, 0), ty)
                .unwrap_or_else(|| self.planned(inst)),
            Op::Cmp(_) => {
                let (left, right) = (self.operand(inst, 0), self.operand_type(inst, 1));
                let has_cast =
                    || self.type_of(left) != right && self.casts.contains_key(&(left, right, None));
                let kept = usize::from(left.is_constant() || has_cast());
                self.convert_operand(inst, 1 - kept, self.operand_type(inst, kept));
                ty
            }
            Op::Ret => {
                self.convert_operand(inst, 0, self.returned_type());
                ty
            }
            // All landing pads and resumes of a function must agree.
            Op::LandingPad { .. } | Op::Resume => {
                for index in 0..self.body.operands(inst).len() {
                    let bytes = self.rewriter.raw(self.operand_type(inst, index));
                    self.convert_operand(inst, index, bytes);
                }
                self.rewriter.filled(ty)
            }
            _ => self.value_operation(inst),
        }
    }

    /// The instructions that only move pointers about.
    fn value_operation(&mut self, inst: InstId) -> TypeId {
        let ty = self.body[inst].ty;
        let member_at = |this: &Self, whole: TypeId, path| {
            this.rewriter.module.types.member_at(whole, &this.body.indices[path]).unwrap_or(ty)
        };
        match self.body[inst].op {
            Op::Freeze => self.operand_type(inst, 0),
            Op::ExtractElement => self.rewriter.module.types.scalar(self.operand_type(inst, 0)),
            Op::ExtractValue(path) => member_at(self, self.operand_type(inst, 0), path),
            Op::InsertValue(path) => {
                let whole = self.following_first_operand(inst);
                self.convert_operand(inst, 1, member_at(self, whole, path));
                whole
            }
            Op::InsertElement => {
                let vector = self.following_first_operand(inst);
                self.convert_operand(inst, 1, self.rewriter.module.types.scalar(vector));
                vector
            }
            Op::ShuffleVector => {
                let first = self.operand_type(inst, 0);
                self.convert_operand(inst, 1, first);
                self.rewriter.cast_result(first, ty).unwrap_or(ty)
            }
            Op::Select => {
                let planned = self.planned(inst);
                (1..=2).for_each(|arm| self.convert_operand(inst, arm, planned));
                planned
            }
            _ => self.planned(inst),
        }
    }

    /// The type of an instruction that changes its first operand; a constant one follows the plan.
    fn following_first_operand(&mut self, inst: InstId) -> TypeId {
        if self.operand(inst, 0).is_constant() {
            let planned = self.planned(inst);
            self.convert_operand(inst, 0, planned);
        }
        self.operand_type(inst, 0)
    }

    pub fn returned_type(&self) -> TypeId {
        let module = &self.rewriter.module;
        let signature = module.types.as_function(module.globals[self.function].value_type);
        signature.map_or(TypeId::VOID, |signature| signature.result)
    }

    /// The typed form of `opaque` that the address of a memory access is known to hold. A first
    /// field takes a cast of the address to reach, which can as well give a value its own type.
    #[inline]
    fn held_at(&self, inst: InstId, opaque: TypeId, value_has_type: bool) -> Option<TypeId> {
        let pointee = self.rewriter.pointee(self.operand_type(inst, 0));
        self.rewriter.leading(pointee, opaque).filter(|&held| held == pointee || !value_has_type)
    }

    /// Optimised code shares that cast among accesses, so there a value must need its type itself.
    fn loads_own_type(&self, load: InstId) -> bool {
        let node = self.node(load);
        !node.is_vacant() && (self.is_unoptimised() || !node.is_open())
    }

    fn is_unoptimised(&self) -> bool {
        self.rewriter.variables.is_unoptimised[self.function]
    }

    fn node(&self, inst: InstId) -> &Node {
        &self.rewriter.plan.graph.nodes[self.rewriter.variables.of_inst(self.function, inst)]
    }

    fn write(&mut self, inst: InstId) -> TypeId {
        let (ty, value) = (self.body[inst].ty, self.operand(inst, 1));
        let given = self.type_of(value);
        let opaque = self.rewriter.erased(given);
        // One cast of the address is cheaper than rebuilding an aggregate.
        let is_convertible = value.is_constant() || !self.rewriter.module.types.is_aggregate(given);
        let has_type = self.is_unoptimised() && !value.is_constant()
            || is_vtable_address(self.rewriter.module, value);
        let stored =
            self.held_at(inst, opaque, has_type).filter(|_| is_convertible).unwrap_or(given);
        self.repoint_operand(inst, 0, stored);
        (1..self.body.operands(inst).len())
            .for_each(|index| self.convert_operand(inst, index, stored));
        match &self.rewriter.module.types[ty] {
            Type::Void => ty,
            pair @ Type::Struct(_) => {
                let typed = pair.map_parts(|part| if part == opaque { stored } else { part });
                self.rewriter.plan.facts.intern(&mut self.rewriter.module.types, typed)
            }
            _ => stored,
        }
    }

    fn alloca(&mut self, inst: InstId, opaque: TypeId) -> TypeId {
        let Rewriter { module, plan, variables, .. } = &mut *self.rewriter;
        let shape = plan.graph.nodes[variables.of_inst(self.function, inst)].shape;
        let allocated = plan.planned_type(&mut module.types, shape.unwrap_or(Term::raw(opaque)));
        self.body[inst].op.explicit_type_mut().into_iter().for_each(|ty| *ty = allocated);
        self.rewriter.repoint(self.body[inst].ty, allocated)
    }

    fn gep(&mut self, inst: InstId, source: TypeId) -> TypeId {
        let (ty, held) = (self.body[inst].ty, self.rewriter.pointee(self.operand_type(inst, 0)));
        let indices = &self.body.operands(inst)[1..];
        let step = Step::of(self.rewriter.module, source, ty, indices);
        let result = self.rewriter.variables.of_inst(self.function, inst);
        let gep = self.rewriter.typed_gep(source, held, result, step, indices);
        if gep.follows_path {
            self.follow_path(inst, self.operand(inst, 0), gep.source);
        }
        self.repoint_operand(inst, 0, gep.source);
        self.body[inst].op = Op::Gep { source: gep.source };
        self.rewriter.repoint(ty, gep.target)
    }

    /// Gives a `getelementptr` over `source` the geometry's path as its indices.
    pub fn follow_path(&mut self, inst: InstId, base: Value, source: TypeId) {
        let start = self.body.operand_pool.len();
        self.body.operand_pool.push(base);
        self.rewriter.append_path(source, &mut self.body.operand_pool);
        self.body[inst].operands = Span::since(start, &self.body.operand_pool);
    }

    /// The planned type or, without evidence, that of all incoming values that have one so far.
    fn phi_type(&mut self, phi: InstId) -> TypeId {
        if self.body[phi].ty == TypeId::PTR && self.node(phi).is_vacant() {
            let values = self.body.incoming(phi).map(|(value, _)| value).filter(|it| it.is_local());
            let mut types = values.map(|it| self.type_of(it)).filter(|&ty| ty != TypeId::PTR);
            if let Some(first) = types.next().filter(|&first| types.all(|ty| ty == first)) {
                return first;
            }
        }
        self.planned(phi)
    }

    fn phi_operands(&mut self, phi: InstId) {
        let wanted = self.body[phi].ty;
        for index in (0..self.body.operands(phi).len()).step_by(2) {
            let from = self.operand(phi, index + 1).as_block();
            self.user = from.and_then(|block| self.body.terminator(block)).unwrap_or(phi);
            self.convert_operand(phi, index, wanted);
        }
    }
}
