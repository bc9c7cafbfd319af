//! The blocks and instructions of a function.

use super::Writer;
use super::constants::{Typed, typed_list};
use super::conventions::Convention;
use super::pieces::{Piece, Quoted, list, put, when};
use super::types::{AddressSpace, Ellipsis};
use crate::translate::dialect::{Capability, Syntax};
use crate::translate::model::{
    Access, AttrSlot, BlockId, Call, Cfg, Flags, Inst, InstId, Op, Ordering, SyncScope, Tail,
    TypeId, Value,
};

/// Where the comment after a label starts.
const COMMENT_COLUMN: usize = 50;
/// Goes on with an instruction on the next line.
const NEXT_LINE: &str = "\n          ";

/// The scope, unless it is the whole system, and the ordering of what is atomic.
struct Atomic(SyncScope, Ordering);

impl Piece for Atomic {
    #[inline]
    fn put(self, writer: &mut Writer) {
        match self {
            Self(_, Ordering::NotAtomic) => return,
            Self(SyncScope::SYSTEM, _) => {}
            Self(SyncScope::SINGLE_THREAD, _) if !writer.has(Capability::SyncScopes) => {
                put!(writer, " singlethread");
            }
            Self(scope, _) => {
                put!(writer, " syncscope(", Quoted(&writer.module.sync_scopes[scope]), ")")
            }
        }
        put!(writer, " ", self.1.name());
    }
}

/// Where a funclet instruction unwinds to.
struct Unwind<'a>(Option<&'a Value>);

impl Piece for Unwind<'_> {
    fn put(self, writer: &mut Writer) {
        match self.0 {
            Some(&block) => put!(writer, " unwind ", Typed(block)),
            None => put!(writer, " unwind to caller"),
        }
    }
}

impl Writer<'_> {
    pub(super) fn blocks(&mut self) {
        let body = self.body;
        let cfg = Cfg::of(body);

        for (position, &block) in body.layout.iter().enumerate() {
            self.label(block, position == 0, cfg.predecessors(block).iter().rev().copied());
            body.insts_of(block).iter().for_each(|&inst| self.instruction(inst));
        }
    }

    fn label(
        &mut self,
        block: BlockId,
        is_entry: bool,
        predecessors: impl Iterator<Item = BlockId>,
    ) {
        let is_numbered = self.locals.is_numbered(block.into());
        put!(self, "\n");
        if is_entry && is_numbered {
            return;
        }
        let start = self.out.len();
        put!(self, when(is_numbered && !self.has(Syntax::NumericLabels), "; <label>:"));
        self.out.extend_from_slice(self.locals.get(block.into()).map_or(&[], |name| &name[1..]));
        put!(self, ":");
        if !is_entry {
            self.out.resize((start + COMMENT_COLUMN).max(self.out.len() + 1), b' ');
            let mut predecessors = predecessors.map(Value::from).peekable();
            let comment =
                if predecessors.peek().is_some() { "; preds = " } else { "; No predecessors!" };
            put!(self, comment, list(predecessors));
        }
        put!(self, "\n");
    }

    fn instruction(&mut self, id: InstId) {
        let body = self.body;
        let inst = &body[id];
        if let Op::Debug(record) = inst.op {
            self.debug_record(id, body.debug_records[record]);
            return put!(self, "\n");
        }
        put!(self, "  ", when(inst.ty != TypeId::VOID, (Value::from(id), " = ")));
        if let Op::Call(call) = inst.op {
            match body[call].tail {
                Tail::May => put!(self, "tail "),
                Tail::Must => put!(self, "musttail "),
                Tail::Never => put!(self, "notail "),
                Tail::None => {}
            }
        }
        put!(self, inst.op.name(), inst.flags);
        self.operands(id, inst, body.operands(id));
        put!(self, body.location_of(id).map(|location| (", !dbg ", location)));
        self.attachments(body.attachments_of(id), ", ");
        put!(self, "\n");
    }

    /// All that follows the keyword and the flags.
    fn operands(&mut self, id: InstId, inst: &Inst, operands: &[Value]) {
        match (inst.op, operands) {
            (Op::Ret, []) => put!(self, " void"),
            (Op::Unreachable, _) => {}
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => {
                self.call(id, &self.body[call])
            }
            (Op::Binary(_), &[left, right]) => put!(self, " ", Typed(left), ", ", right),
            (Op::Cmp(predicate), &[left, right]) => {
                put!(self, " ", predicate.name(), " ", Typed(left), ", ", right);
            }
            (Op::Cast(_), &[value]) => put!(self, " ", Typed(value), " to ", inst.ty),
            (Op::Gep { source }, _) => {
                put!(self, " ", self.explicit_type(source), typed_list(operands))
            }
            (Op::Phi, _) => {
                let edges =
                    operands.chunks_exact(2).map(|edge| ("[ ", edge[0], ", ", edge[1], " ]"));
                put!(self, " ", inst.ty, " ", list(edges));
            }
            (Op::ExtractValue(path) | Op::InsertValue(path), _) => {
                put!(
                    self,
                    " ",
                    typed_list(operands),
                    ", ",
                    list(self.body.indices[path].iter().copied())
                );
            }
            (Op::VaArg, &[arguments]) => put!(self, " ", Typed(arguments), ", ", inst.ty),
            (Op::Switch, [value, default, cases @ ..]) => {
                put!(self, " ", Typed(*value), ", ", Typed(*default), " [");
                cases.chunks_exact(2).for_each(|case| put!(self, "\n    ", typed_list(case)));
                put!(self, "\n  ]");
            }
            (Op::IndirectBr, [address, targets @ ..]) => {
                put!(self, " ", Typed(*address), ", [", typed_list(targets), "]");
            }
            _ => self.memory_operands(inst, operands),
        }
    }

    fn memory_operands(&mut self, inst: &Inst, operands: &[Value]) {
        let order = |access: Access| Atomic(access.scope, access.ordering);
        let volatile = |access: Access| when(access.volatile, " volatile");
        let marks = |access: Access| (when(access.is_atomic(), " atomic"), volatile(access), " ");
        let has_atomic_alignment = self.has(Capability::AtomicAlignment);
        let atomic_align = |access: Access| access.align.filter(|_| has_atomic_alignment);
        match (inst.op, operands) {
            (Op::Load(access), &[pointer]) => {
                put!(self, marks(access), self.explicit_type(inst.ty), Typed(pointer));
                put!(self, order(access), access.align);
            }
            (Op::Store(access), &[pointer, value]) => {
                put!(
                    self,
                    marks(access),
                    Typed(value),
                    ", ",
                    Typed(pointer),
                    order(access),
                    access.align
                );
            }
            (Op::Alloca { allocated, align, inalloca, swifterror }, &[count]) => {
                put!(
                    self,
                    when(inalloca, " inalloca"),
                    when(swifterror, " swifterror"),
                    " ",
                    allocated
                );
                let is_one =
                    self.type_of(count) == TypeId::I32 && self.module.as_i64(count) == Some(1);
                put!(self, when(!is_one, (", ", Typed(count))), align);
                let space =
                    self.module.types.address_space(inst.ty).and_then(AddressSpace::unless_zero);
                put!(self, space.map(|space| (",", space)));
            }
            (Op::CmpXchg { access, failure, weak }, _) => {
                put!(
                    self,
                    when(weak, " weak"),
                    volatile(access),
                    " ",
                    typed_list(operands),
                    order(access)
                );
                put!(
                    self,
                    when(self.has(Syntax::CmpXchgPair), (" ", failure.name())),
                    atomic_align(access)
                );
            }
            (Op::AtomicRmw { op, access }, _) => {
                let lanes = when(inst.flags.contains(Flags::ELEMENTWISE), " elementwise");
                put!(self, volatile(access), lanes, " ", op.name(), " ", typed_list(operands));
                put!(self, order(access), atomic_align(access));
            }
            (Op::Fence { ordering, scope }, _) => put!(self, Atomic(scope, ordering)),
            _ => self.exception_operands(inst, operands),
        }
    }

    fn exception_operands(&mut self, inst: &Inst, operands: &[Value]) {
        match (inst.op, operands) {
            (Op::LandingPad { cleanup }, _) => self.landing_pad(inst.ty, cleanup, operands),
            (Op::CatchSwitch { has_unwind }, [parent, rest @ ..]) => {
                let (handlers, unwind) =
                    rest.split_at(rest.len().saturating_sub(has_unwind.into()));
                put!(
                    self,
                    " within ",
                    *parent,
                    " [",
                    typed_list(handlers),
                    "]",
                    Unwind(unwind.first())
                );
            }
            (Op::CatchPad | Op::CleanupPad, [parent, arguments @ ..]) => {
                put!(self, " within ", *parent, " [", typed_list(arguments), "]");
            }
            (Op::CatchRet, &[pad, target]) => put!(self, " from ", pad, " to ", Typed(target)),
            (Op::CleanupRet, [pad, unwind @ ..]) => {
                put!(self, " from ", *pad, Unwind(unwind.first()))
            }
            // Every other instruction is a plain list of its operands.
            _ => put!(self, " ", typed_list(operands)),
        }
    }

    fn landing_pad(&mut self, ty: TypeId, cleanup: bool, clauses: &[Value]) {
        put!(self, " ", ty);
        if !self.has(Syntax::PersonalityOnFunction) {
            let function = self.module.globals[self.function].as_function();
            put!(
                self,
                function.and_then(|f| f.personality).map(|value| (" personality ", Typed(value)))
            );
        }
        put!(self, when(cleanup, (NEXT_LINE, "cleanup")));
        for &clause in clauses {
            let is_filter = self.module.types.is_aggregate(self.type_of(clause));
            put!(self, NEXT_LINE, if is_filter { "filter " } else { "catch " }, Typed(clause));
        }
    }

    fn call(&mut self, id: InstId, call: &Call) {
        let (body, types) = (self.body, &self.module.types);
        let Some(ty) = types.as_function(call.function_type) else { return };
        let callee = body.operands(id)[0];
        let space = self.code_address_space(types.address_space(self.type_of(callee)).unwrap_or(0));
        put!(self, " ", Convention(call.convention));
        put!(self, self.attributes_at(call.attributes, AttrSlot::Result).map(|set| (set, " ")));
        put!(self, space.map(|AddressSpace(space)| ("addrspace(", space, ") ")));

        // An old reader would take a result that points to a function for the callee's type.
        let returns_function =
            types.pointee(ty.result).and_then(|to| types.as_function(to)).is_some();
        match self.has(Syntax::ExplicitTypes) {
            true if ty.variadic => put!(self, call.function_type),
            false if ty.variadic || returns_function => put!(self, call.function_type, "*"),
            _ => put!(self, ty.result),
        }
        put!(self, " ", callee, "(");
        let arguments = body.arguments(id);
        for (index, &argument) in arguments.iter().enumerate() {
            let wraps =
                ty.params.get(index) == Some(&TypeId::METADATA) && argument.as_metadata().is_none();
            put!(self, when(index > 0, ", "), when(wraps, "metadata "), self.type_of(argument));
            put!(
                self,
                self.attributes_at(call.attributes, AttrSlot::Param(index)).map(|set| (" ", set))
            );
            put!(self, " ", argument);
        }
        let caller = types.as_function(self.module.globals[self.function].value_type);
        let forwards = call.tail == Tail::Must && caller.is_some_and(|caller| caller.variadic);
        put!(self, Ellipsis { variadic: forwards, after: arguments.len() }, ")");
        self.function_attributes(call.attributes);
        if call.bundles.is_some() {
            self.bundles(id);
        }
        self.call_targets(id);
    }

    fn bundles(&mut self, id: InstId) {
        let tags = &self.module.bundle_tags;
        let bundles = self.body.operand_bundles(id);
        let bundles =
            bundles.map(|(bundle, own)| (Quoted(&tags[bundle.tag]), "(", typed_list(own), ")"));
        put!(self, " [ ", list(bundles), " ]");
    }

    fn call_targets(&mut self, id: InstId) {
        let operands = self.body.operands(id);
        let count = operands.iter().rev().take_while(|value| value.as_block().is_some()).count();
        match (self.body[id].op, &operands[operands.len() - count..]) {
            (Op::Invoke(_), &[.., normal, unwind]) => {
                put!(self, NEXT_LINE, "to ", Typed(normal), " unwind ", Typed(unwind));
            }
            (Op::CallBr(_), [default, others @ ..]) => {
                put!(self, NEXT_LINE, "to ", Typed(*default), " [", typed_list(others), "]");
            }
            _ => {}
        }
    }
}
