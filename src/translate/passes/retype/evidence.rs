//! Gives every pointer of the module its variable, and records what each use says about it.
//!
//! Optimised code has values, and one cast serves all uses of a value, so each takes the type that
//! its first `getelementptr` needs. Unoptimised code has variables, which are loaded and cast anew
//! for each use. There a loaded value shares the variable of its place, and each use is one vote.

use super::geometry::Step;
use super::graph::{Graph, Node, Origin, Term, Var};
use super::pointee_attributes::PointeeAttributes;
use super::unoptimised::is_unoptimised;
use crate::translate::model::{
    Arena, Body, Call, CastOp, ConstId, ConstKind, FastSet, GlobalId, GlobalKind, InstId, Module,
    Op, Type, TypeId, Value, ValueKind,
};

/// The first variable of each value's term.
pub(super) struct Variables {
    /// The variable of a global's address, and the term of what is there.
    pub globals: Arena<GlobalId, (Var, Term)>,
    pub constants: Arena<ConstId, Var>,
    /// Whether each function is as its front end wrote it.
    pub is_unoptimised: Arena<GlobalId, bool>,
    /// Where each function's instructions start in `insts`.
    inst_starts: Arena<GlobalId, usize>,
    insts: Vec<Var>,
}

impl Variables {
    /// Starts with the globals, so that declarations can be applied before any evidence.
    pub fn new(module: &Module, graph: &mut Graph) -> Self {
        let mut globals = Arena::default();
        for global in module.globals.items() {
            let (address, content) = (graph.fresh(global.ty).first, graph.fresh(global.value_type));
            graph.set_shape(address, content, Origin::Object);
            if global.as_function().is_some() {
                graph.slots(content).for_each(|var| graph.nodes[var].in_signature = true);
            }
            globals.push((address, content));
        }
        let inst_starts = Arena::filled(globals.len(), 0);
        let is_unoptimised = Arena::filled(globals.len(), false);
        Self {
            globals,
            is_unoptimised,
            constants: Arena::default(),
            inst_starts,
            insts: Vec::new(),
        }
    }

    #[inline]
    pub fn of_inst(&self, function: GlobalId, inst: InstId) -> Var {
        self.insts[self.inst_starts[function] + inst.index()]
    }
}

pub(super) fn gather(
    module: &Module,
    pointee_attributes: &PointeeAttributes,
    graph: &mut Graph,
    variables: &mut Variables,
) {
    // Room that goes unused is never touched, and growing would copy.
    let insts = module.instruction_count();
    variables.insts.reserve(insts);
    graph.nodes.items_mut().reserve(insts);
    graph.links.items_mut().reserve(insts);
    let no_body = Body::default();
    let mut gatherer = Gatherer {
        module,
        pointee_attributes,
        graph,
        variables,
        function: GlobalId::new(0),
        body: &no_body,
        first_inst: 0,
        is_unoptimised: false,
        vtable_loads: None,
    };
    module.constants.ids().for_each(|id| gatherer.constant(id));
    for (id, global) in module.live_globals() {
        let (address, content) = gatherer.variables.globals[id];
        match &global.kind {
            GlobalKind::Variable(variable) => {
                variable.initializer.into_iter().for_each(|value| gatherer.flow(value, content))
            }
            GlobalKind::Alias { aliasee } => {
                gatherer.flow(*aliasee, Term { ty: global.ty, first: address })
            }
            GlobalKind::Function(function) => {
                if let Some(body) = &function.body {
                    gatherer.is_unoptimised = is_unoptimised(module, function.attributes, body);
                    gatherer.variables.is_unoptimised[id] = gatherer.is_unoptimised;
                    gatherer.function(id, body, function.personality.is_some());
                }
            }
            GlobalKind::IFunc { .. } => {}
        }
    }
}

pub(super) struct Gatherer<'a> {
    pub module: &'a Module,
    pointee_attributes: &'a PointeeAttributes,
    pub graph: &'a mut Graph,
    variables: &'a mut Variables,
    function: GlobalId,
    pub body: &'a Body,
    /// Where the function's instructions start in the variables.
    first_inst: usize,
    pub is_unoptimised: bool,
    /// Those of the function, once they have been asked for.
    pub vtable_loads: Option<FastSet<InstId>>,
}

impl<'a> Gatherer<'a> {
    #[inline(always)]
    pub fn term(&mut self, value: Value) -> Term {
        match value.as_inst() {
            Some(inst) => self.result(inst),
            None => self.other_term(value),
        }
    }

    #[inline(always)]
    pub fn result(&mut self, inst: InstId) -> Term {
        let (ty, var) =
            (self.body[inst].ty, &mut self.variables.insts[self.first_inst + inst.index()]);
        if *var == Var::PENDING {
            *var = self.graph.fresh(ty).first;
        }
        Term { ty, first: *var }
    }

    /// Makes the result of an instruction one with `place`, unless a use has come before it.
    #[inline]
    pub fn share(&mut self, inst: InstId, place: Term) {
        match &mut self.variables.insts[self.first_inst + inst.index()] {
            var @ &mut Var::PENDING => *var = place.first,
            _ => self.flow(inst.into(), place),
        }
    }

    #[inline(never)]
    fn other_term(&self, value: Value) -> Term {
        let ty = self.module.type_of(self.body, value);
        let first = match value.kind() {
            ValueKind::Arg(index) => {
                self.signature_part(1 + index as usize).map_or(Var::RAW, |term| term.first)
            }
            ValueKind::Const(id) => self.variables.constants[id],
            ValueKind::Global(id) => self.variables.globals[id].0,
            _ => Var::RAW,
        };
        Term { ty, first }
    }

    fn signature_part(&self, index: usize) -> Option<Term> {
        self.part(self.variables.globals[self.function].1, index)
    }

    #[inline]
    fn part(&self, term: Term, index: usize) -> Option<Term> {
        self.graph.part(&self.module.types, term, index)
    }

    #[inline]
    fn flow(&mut self, value: Value, to: impl Into<Option<Term>>) {
        if let Some(to) = to.into().filter(|to| to.first != Var::RAW) {
            let from = self.term(value);
            self.graph.flow(from, to);
        }
    }

    #[inline]
    pub fn access(&mut self, pointer: Value, value: Value) {
        let (pointer, value) = (self.term(pointer), self.term(value));
        self.graph.access(&self.module.types, pointer.first, value);
    }

    #[inline]
    fn require(&mut self, pointer: Value, ty: TypeId) -> Term {
        let var = self.term(pointer).first;
        match &self.graph.nodes[var] {
            node if self.is_unoptimised && node.is_open() => self.graph.suggest(var, ty),
            Node { shape: Some(shape), .. } if shape.ty == ty => *shape,
            _ => self.graph.require(&self.module.types, var, ty),
        }
    }

    fn constant(&mut self, id: ConstId) {
        let (constant, operands) = (&self.module.constants[id], self.module.constants.operands(id));
        // A null pointer is shared by all its uses, and must not tie them together.
        let term = if operands.is_empty() {
            Term::raw(constant.ty)
        } else {
            self.graph.fresh(constant.ty)
        };
        self.variables.constants.push(term.first);
        match constant.kind {
            // It was left behind by erasing.
            _ if self.graph.facts[constant.ty].erased != constant.ty => {}
            ConstKind::Aggregate => {
                for (index, &member) in operands.iter().enumerate() {
                    self.flow(member, self.part(term, index));
                }
            }
            ConstKind::Expr { op: op @ (Op::Gep { .. } | Op::Cast(_)), .. } => {
                self.operation(op, term, operands)
            }
            ConstKind::DsoLocalEquivalent | ConstKind::NoCfi => self.flow(operands[0], term),
            _ => {}
        }
    }

    fn function(&mut self, id: GlobalId, body: &'a Body, has_personality: bool) {
        body.prefetch();
        (self.function, self.body) = (id, body);
        let start = self.variables.insts.len();
        (self.variables.inst_starts[id], self.first_inst, self.vtable_loads) = (start, start, None);
        self.variables.insts.resize(start + body.insts.len(), Var::PENDING);
        // No cast can stand between a `catchswitch` and its successors, so their phis must agree.
        for &block in body.layout.iter().take_while(|_| has_personality) {
            if body
                .terminator(block)
                .is_some_and(|last| matches!(body[last].op, Op::CatchSwitch { .. }))
            {
                for block in body.successors(block).chain([block]) {
                    let phis =
                        body.insts_of(block).iter().take_while(|&&inst| body[inst].op == Op::Phi);
                    phis.for_each(|phi| self.variables.insts[start + phi.index()] = Var::RAW);
                }
            }
        }
        for &block in &body.layout {
            for &id in body.insts_of(block) {
                match body[id].op {
                    Op::Br | Op::CondBr | Op::Binary(_) | Op::Debug(_) => {}
                    Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) | Op::Switch => {}
                    Op::LandingPad { .. } => self.variables.insts[start + id.index()] = Var::RAW,
                    Op::Load(_) => self.load(id, body.operands(id)[0]),
                    Op::Store(_) => self.store(body.operands(id)[0], body.operands(id)[1]),
                    Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                        self.call(id, &body[call])
                    }
                    op => {
                        let result = self.result(id);
                        self.operation(op, result, body.operands(id));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn operation(&mut self, op: Op, result: Term, operands: &[Value]) {
        let member_at = |this: &Self, term: Term, path| {
            this.body.indices[path]
                .iter()
                .try_fold(term, |term, &index| this.part(term, index as usize))
        };
        match (op, operands) {
            (Op::Alloca { allocated, .. }, _) => {
                let content = self.graph.fresh(allocated);
                self.graph.set_shape(result.first, content, Origin::Object);
            }
            (Op::CmpXchg { .. } | Op::AtomicRmw { .. }, &[pointer, ref values @ ..]) => {
                for &value in values {
                    self.access(pointer, value);
                    self.flow(value, result);
                }
            }
            (Op::Gep { source }, &[base, ref indices @ ..]) => {
                self.gep(source, result, base, indices)
            }
            (Op::Ret, &[value]) => self.flow(value, self.signature_part(0)),
            (Op::Cmp(_), &[left, right]) => {
                let right = self.term(right);
                self.flow(left, right);
            }
            (Op::Phi | Op::Select, _) if result.first == Var::RAW => {}
            (Op::ExtractValue(path), &[whole]) => {
                let whole = self.term(whole);
                if let Some(member) = member_at(self, whole, path) {
                    self.graph.flow(member, result);
                }
            }
            (Op::InsertValue(path), &[whole, member]) => {
                self.flow(whole, result);
                self.flow(member, member_at(self, result, path));
            }
            (
                Op::Phi
                | Op::Select
                | Op::Freeze
                | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast)
                | Op::ExtractElement
                | Op::InsertElement
                | Op::ShuffleVector,
                _,
            ) => operands.iter().for_each(|&operand| self.flow(operand, result)),
            _ => {}
        }
    }

    fn gep(&mut self, source: TypeId, result: Term, base: Value, indices: &[Value]) {
        // A front end steps over bytes only where the source does.
        let is_as_written = self.is_unoptimised && source == TypeId::I8;
        if !is_as_written && let Some(step) = Step::of(self.module, source, result.ty, indices) {
            let base = self.term(base).first;
            return self.graph.steps.push((base, step, result.first));
        }
        let whole = self.require(base, source);
        let reached = indices.iter().skip(1).try_fold(whole, |term, &index| {
            match self.module.types[term.ty] {
                Type::Struct(_) => self.part(term, self.module.field_index(index)? as usize),
                _ => self.part(term, 0),
            }
        });
        if let Some(reached) = reached {
            let origin = if indices.len() > 1 { Origin::Object } else { Origin::Inferred };
            self.graph.set_shape(result.first, reached, origin);
        }
    }

    fn call(&mut self, inst: InstId, call: &Call) {
        let arguments = self.body.arguments(inst);
        let signature = self.require(self.body.operands(inst)[0], call.function_type);
        match self.part(signature, 0) {
            Some(returned) if self.is_unoptimised => self.share(inst, returned),
            returned => {
                let result = self.result(inst);
                self.graph.flow(returned.unwrap_or(Term::raw(result.ty)), result);
            }
        }
        for (index, &argument) in arguments.iter().enumerate() {
            self.flow(argument, self.part(signature, 1 + index));
        }
        for stated in self.pointee_attributes.of(call.attributes) {
            if let Some(&argument) = arguments.get(stated.param) {
                self.require(argument, stated.pointee);
            }
        }
    }
}
