//! What a definition calls and refers to.

use crate::translate::catalog::ids;
use crate::translate::model::{
    BinaryOp, Body, CastOp, ConstKind, FastMap, FastSet, Global, GlobalId, GlobalKind, InstId,
    Module, Op, Tail, Value, ValueKind,
};

/// What a function's instructions show.
#[derive(Default)]
pub(super) struct Walked {
    pub instructions: u64,
    /// Each callee once, and whether a call of it is a tail call.
    pub calls: Vec<(GlobalId, bool)>,
    pub only_read: usize,
    pub only_written: usize,
    pub may_throw: bool,
    pub has_unknown_call: bool,
    pub has_assembly: bool,
    /// It uses, or has, what no other module can refer to: a local ifunc or a block's address.
    pub is_bound_here: bool,
}

/// Symbols in the order in which they were met, each once.
#[derive(Default)]
struct Symbols {
    order: Vec<GlobalId>,
    members: FastSet<GlobalId>,
    has_block_address: bool,
    has_local_ifunc: bool,
}

impl Symbols {
    fn add(&mut self, id: GlobalId) {
        if self.members.insert(id) {
            self.order.push(id);
        }
    }
}

pub(super) struct Walker<'m> {
    module: &'m Module,
    is_thin: bool,
    /// The functions that have a block whose address is taken, other than by their `asm goto`.
    have_labels_taken: FastSet<GlobalId>,
    seen: FastSet<Value>,
    work: Vec<Value>,
}

impl<'m> Walker<'m> {
    pub fn new(module: &'m Module, is_thin: bool) -> Self {
        let have_labels_taken = functions_with_labels_taken(module);
        Self { module, is_thin, have_labels_taken, seen: FastSet::default(), work: Vec::new() }
    }

    /// The symbols in a variable's initialiser, and whether it can be in this module only.
    pub fn operands_of(&mut self, global: &Global) -> (Vec<GlobalId>, bool) {
        let mut found = Symbols::default();
        self.seen = FastSet::default();
        for operand in global.operands() {
            self.follow(None, operand, &mut found);
        }
        (found.order, found.has_block_address || found.has_local_ifunc)
    }

    pub fn function(&mut self, global: &Global) -> (Vec<GlobalId>, Walked) {
        let (mut found, mut walked) = (Symbols::default(), Walked::default());
        self.seen = FastSet::default();
        for operand in global.operands() {
            self.follow(None, operand, &mut found);
        }
        let Some(body) = global.body() else { return (found.order, walked) };
        let (mut loads, mut stores, mut callees) = (Vec::new(), Vec::new(), FastMap::default());
        for inst in body.inst_ids() {
            let (op, operands) = (&body[inst].op, body.operands(inst));
            let is_probe = || self.module.intrinsic(operands[0]) == Some(ids::PSEUDOPROBE);
            match op {
                Op::Debug(_) => continue,
                Op::Call(_) if is_probe() => continue,
                // Full LTO copies no variable, so there it matters not how one is used.
                Op::Load(access) if self.is_thin && !access.volatile => {
                    self.seen.insert(inst.into());
                    loads.push(inst);
                }
                Op::Store(access) if self.is_thin && !access.volatile => {
                    self.follow(Some(body), operands[1], &mut found);
                    stores.push(inst);
                }
                _ => self.follow(Some(body), inst.into(), &mut found),
            }
            walked.instructions += 1;
            match op {
                Op::Resume | Op::CatchSwitch { has_unwind: false } => walked.may_throw = true,
                Op::CleanupRet => walked.may_throw |= operands.len() == 1,
                _ => self.note_call(body, inst, &mut walked, &mut callees),
            }
        }

        // An address may come from other instructions, and a symbol in any of them counts.
        let (mut read, mut written) = (Symbols::default(), Symbols::default());
        for load in loads {
            self.seen.remove(&load.into());
            self.follow(Some(body), load.into(), &mut read);
        }
        self.seen = FastSet::default();
        for store in stores {
            self.follow(Some(body), store.into(), &mut written);
        }
        for &id in written.order.iter().filter(|id| read.members.contains(id)) {
            found.add(id);
        }
        for (symbols, count) in
            [(&read, &mut walked.only_read), (&written, &mut walked.only_written)]
        {
            let before = found.order.len();
            for &id in &symbols.order {
                found.add(id);
            }
            *count = found.order.len() - before;
        }
        let own = self.module.find_global(global.name());
        walked.is_bound_here |= [&found, &read, &written].iter().any(|it| it.has_local_ifunc)
            || own.is_some_and(|id| self.have_labels_taken.contains(&id));
        (found.order, walked)
    }

    fn note_call(
        &self,
        body: &Body,
        inst: InstId,
        walked: &mut Walked,
        places: &mut FastMap<GlobalId, usize>,
    ) {
        let (module, op) = (self.module, &body[inst].op);
        let Some(call) = body.call(inst) else { return };
        let callee = without_casts(module, body, body.operands(inst)[0]);
        let object = callee.as_global().and_then(|_| object_of(module, callee));
        match (callee.as_global(), object.map(|id| &module.globals[id])) {
            (_, Some(object)) if object.is_intrinsic() && matches!(op, Op::Call(_)) => {}
            (Some(id), Some(object)) if object.as_function().is_some() => {
                let place = *places.entry(id).or_insert(walked.calls.len());
                if place == walked.calls.len() {
                    walked.calls.push((id, false));
                }
                walked.calls[place].1 |= matches!(call.tail, Tail::May | Tail::Must);
            }
            (_, object) => {
                walked.has_unknown_call = true;
                walked.has_assembly |=
                    matches!(module.constants.kind_of(callee), Some(ConstKind::InlineAsm(_)));
                walked.is_bound_here |= object.is_some_and(|object| object.linkage.is_local());
            }
        }
    }

    /// Adds the symbols that a value is made of, but not through a value that was seen before.
    fn follow(&mut self, body: Option<&Body>, value: Value, found: &mut Symbols) {
        let module = self.module;
        self.work.push(value);
        while let Some(value) = self.work.pop() {
            match (value.kind(), body) {
                (ValueKind::Global(id), _) => match &module.globals[id] {
                    // Readers of a summary give an ifunc no number.
                    global @ Global { kind: GlobalKind::IFunc { .. }, .. } => {
                        found.has_local_ifunc |= global.linkage.is_local()
                    }
                    _ => found.add(id),
                },
                (ValueKind::Const(id), _) => {
                    let operands = module.constants.operands(id);
                    if matches!(module.constants[id].kind, ConstKind::BlockAddress(_)) {
                        found.has_block_address = true;
                    } else if !operands.is_empty() && self.seen.insert(value) {
                        self.work.extend(operands.iter().rev());
                    }
                }
                (ValueKind::Inst(inst), Some(body)) if self.seen.insert(value) => {
                    let operands = body.operands(inst);
                    // A callee is an edge of its own, unless it is a variable.
                    let is_edge = body[inst].op.is_call()
                        && operands[0].as_global().is_some_and(|_| {
                            let object = object_of(module, operands[0]);
                            object.is_none_or(|id| module.globals[id].as_variable().is_none())
                        });
                    self.work.extend(operands[usize::from(is_edge)..].iter().rev());
                }
                _ => {}
            }
        }
    }
}

fn functions_with_labels_taken(module: &Module) -> FastSet<GlobalId> {
    let function_of = |value: Value| {
        let id = value.as_const()?;
        let is_label = matches!(module.constants[id].kind, ConstKind::BlockAddress(_));
        is_label.then(|| module.constants.operands(id).first()?.as_global())?
    };
    if module.constants.ids().all(|id| function_of(id.into()).is_none()) {
        return FastSet::default();
    }
    let mut uses: Vec<Value> = Vec::new();
    uses.extend(module.constants.ids().flat_map(|id| module.constants.operands(id)));
    for (_, global) in module.live_globals() {
        uses.extend(global.operands());
        let Some(body) = global.body() else { continue };
        let others = body.inst_ids().filter(|&inst| !matches!(body[inst].op, Op::CallBr(_)));
        uses.extend(others.flat_map(|inst| body.operands(inst)).filter(|it| it.is_constant()));
    }
    uses.into_iter().filter_map(function_of).collect()
}

/// What is left without the casts and the zero offsets around a pointer.
fn without_casts(module: &Module, body: &Body, mut value: Value) -> Value {
    // Unreachable code may cast its own result.
    const MOST_CASTS: usize = 64;
    for _ in 0..MOST_CASTS {
        let (op, operands) = match (value.kind(), module.constants.kind_of(value)) {
            (ValueKind::Inst(inst), _) => (body[inst].op, body.operands(inst)),
            (ValueKind::Const(id), Some(ConstKind::Expr { op, .. })) => {
                (*op, module.constants.operands(id))
            }
            _ => break,
        };
        let is_zero = |index: &Value| module.constants.as_u64(*index) == Some(0);
        match op {
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => value = operands[0],
            Op::Gep { .. } if operands[1..].iter().all(is_zero) => value = operands[0],
            _ => break,
        }
    }
    value
}

/// The function, variable or ifunc that a constant address lies in, through any aliases.
pub(super) fn object_of(module: &Module, mut value: Value) -> Option<GlobalId> {
    let is_number = |value: Value| module.constants.as_u64(value).is_some();
    for _ in 0..=module.globals.len() + module.constants.len() {
        if let Some(id) = value.as_global() {
            let GlobalKind::Alias { aliasee } = module.globals[id].kind else { return Some(id) };
            value = aliasee;
            continue;
        }
        let id = value.as_const()?;
        let ConstKind::Expr { op, .. } = module.constants[id].kind else { return None };
        value = match (op, module.constants.operands(id)) {
            (Op::Cast(_) | Op::Gep { .. }, &[base, ..]) => base,
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[base, right]) if is_number(right) => base,
            (Op::Binary(BinaryOp::Add), &[left, base]) if is_number(left) => base,
            _ => return None,
        };
    }
    None
}
