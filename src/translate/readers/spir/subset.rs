//! Refuses what is left that SPIR-V for OpenCL lacks. The translator would abort on it, or write an
//! invalid module without a word.

use super::widths::odd_width;
use super::{refusal, space};
use crate::error::Result;
use crate::translate::catalog::ids;
use crate::translate::model::{
    Body, CastOp, ConstKind, FastSet, FloatKind, Global, GlobalKind, InstId, Module, Op, Ordering,
    Type, TypeId, Value,
};

const VECTOR_LENGTHS: [u32; 5] = [2, 3, 4, 8, 16];

pub(crate) fn check(module: &Module) -> Result<()> {
    let mut subset = Subset { module, types: FastSet::default(), constants: FastSet::default() };
    let mut own = module.live_globals().filter(|(_, global)| !global.name().starts_with(b"llvm."));
    own.try_for_each(|(id, global)| subset.global(global).map_err(|error| module.blame(error, id)))
}

/// What has passed already.
struct Subset<'a> {
    module: &'a Module,
    types: FastSet<TypeId>,
    constants: FastSet<Value>,
}

impl Subset<'_> {
    fn global(&mut self, global: &Global) -> Result<()> {
        let home = self.module.types.address_space(global.ty).unwrap_or(space::PRIVATE);
        self.ty(global.value_type)?;
        match &global.kind {
            GlobalKind::Alias { .. } => Err(refusal("an alias")),
            GlobalKind::IFunc { .. } => Err(refusal("an ifunc")),
            GlobalKind::Variable(_) if matches!(home, space::PRIVATE | space::GENERIC) => {
                Err(refusal(&format!("a global variable in address space {home}")))
            }
            GlobalKind::Variable(_) => global.operands().try_for_each(|value| self.constant(value)),
            GlobalKind::Function(_) => global.body().map_or(Ok(()), |body| {
                body.inst_ids().try_for_each(|inst| self.instruction(body, inst))
            }),
        }
    }

    fn instruction(&mut self, body: &Body, inst: InstId) -> Result<()> {
        let (op, ty, operands) = (body[inst].op, body[inst].ty, body.operands(inst));
        let operand_type = |index: usize| self.module.type_of(body, operands[index]);
        match op {
            Op::Call(call) => self.callee(operands[0], body[call].function_type)?,
            Op::Cast(CastOp::AddrSpaceCast) => self.space_cast(operand_type(0), ty)?,
            Op::Load(access) => self.access(access.ordering, ty)?,
            Op::Store(access) | Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => {
                self.access(access.ordering, operand_type(1))?
            }
            Op::Invoke(_) | Op::CallBr(_) | Op::IndirectBr | Op::Resume | Op::VaArg => {
                return Err(refusal(&format!("`{}`", op.name())));
            }
            _ => {}
        }
        body.explicit_type(inst).into_iter().chain([ty]).try_for_each(|ty| self.ty(ty))?;
        // A shuffle's mask is no value in SPIR-V.
        let values = if op == Op::ShuffleVector { &operands[..2] } else { operands };
        values.iter().try_for_each(|&operand| self.constant(operand))
    }

    fn callee(&self, callee: Value, called_as: TypeId) -> Result<()> {
        let Some(function) = callee.as_global().map(|id| &self.module.globals[id]) else {
            let kind = self.module.constants.kind_of(callee);
            let is_assembly = matches!(kind, Some(ConstKind::InlineAsm(_)));
            return Err(refusal(if is_assembly { "inline assembly" } else { "an indirect call" }));
        };
        if function.value_type != called_as {
            let name = function.display_name();
            return Err(refusal(&format!("a call of {name} with another type than its own")));
        }
        // The translator leaves it out, and the kernel would go on.
        if function.intrinsic() == Some(ids::TRAP) { Err(refusal("`llvm.trap`")) } else { Ok(()) }
    }

    fn space_cast(&self, from: TypeId, to: TypeId) -> Result<()> {
        let spaces = [from, to].map(|ty| self.module.types.address_space(ty).unwrap_or_default());
        if spaces.contains(&space::GENERIC) && !spaces.contains(&space::CONSTANT) {
            return Ok(());
        }
        let [from, to] = spaces;
        Err(refusal(&format!("an `addrspacecast` from address space {from} to {to}")))
    }

    fn access(&self, ordering: Ordering, ty: TypeId) -> Result<()> {
        let types = &self.module.types;
        let (is_atomic, shown) = (ordering != Ordering::NotAtomic, types.display(ty));
        if is_atomic && !matches!(types.scalar_bits(ty), Some(32 | 64)) {
            return Err(refusal(&format!("an atomic access of `{shown}`")));
        }
        if types.scalar(ty) == TypeId::I1 {
            return Err(refusal(&format!("`{shown}` in memory")));
        }
        Ok(())
    }

    fn constant(&mut self, value: Value) -> Result<()> {
        let mut waiting = vec![value];
        while let Some(value) = waiting.pop() {
            let Some(id) = value.as_const().filter(|_| self.constants.insert(value)) else {
                continue;
            };
            let (constant, operands) =
                (self.module.constants[id], self.module.constants.operands(id));
            self.ty(constant.ty)?;
            if let ConstKind::BlockAddress(_) = constant.kind {
                return Err(refusal("a `blockaddress`"));
            }
            if let ConstKind::Expr { op, .. } = constant.kind {
                op.explicit_type().map_or(Ok(()), |ty| self.ty(ty))?;
                if op == Op::Cast(CastOp::AddrSpaceCast) {
                    self.space_cast(self.module.type_of_constant(operands[0]), constant.ty)?;
                }
            }
            waiting.extend(operands);
        }
        Ok(())
    }

    fn ty(&mut self, ty: TypeId) -> Result<()> {
        let types = &self.module.types;
        let mut waiting = vec![ty];
        while let Some(ty) = waiting.pop() {
            if !self.types.insert(ty) {
                continue;
            }
            let is_lacking = match types[ty] {
                Type::Int(_) => odd_width(types, ty).is_some(),
                Type::Float(kind) => kind == FloatKind::BFloat || kind.bits() > u64::BITS,
                Type::Array { len, .. } => len == 0,
                Type::Vector { element, len, scalable } => {
                    scalable || types.is_pointer(element) || !VECTOR_LENGTHS.contains(&len)
                }
                _ => false,
            };
            if is_lacking {
                return Err(refusal(&format!("the type `{}`", types.display(ty))));
            }
            waiting.extend(types[ty].parts());
        }
        Ok(())
    }
}
