//! The records of instructions. Each gives its operation and result type here; whether the
//! operands fit is for the verifier to say.

use super::Known;
use super::fields::{
    Fields, address_space, damaged, decode, decode_align, invalid, look_up, unknown,
};
use super::function::FunctionReader;
use crate::Pointers;
use crate::error::Result;
use crate::translate::bitcode::records::codes::{alloca, atomic_rmw, function as code};
use crate::translate::bitcode::records::{FlagBits, decode_signed};
use crate::translate::catalog::{Releases, releases};
use crate::translate::model::{
    Access, BinaryOp, CastOp, ConstKind, FastMap, Flags, IndicesId, Op, Ordering, Predicate, RmwOp,
    SyncScope, Type, TypeId, Types, Value,
};

const PHI_REPEATS_FIRST_VALUE: Releases = releases!(15);
/// Up to so many entries, a search is quicker than a map.
const SHORT_PHI: usize = 32;

/// An operation, its result type, and its flags as the record has them.
pub(super) type Decoded = (Op, TypeId, u64);

#[inline]
pub(super) fn binary_op(types: &Types, ty: TypeId, code: u64) -> Result<BinaryOp> {
    let offset =
        if types.float_kind(types.scalar(ty)).is_some() { BinaryOp::FLOAT_OFFSET } else { 0 };
    BinaryOp::from_code(code.saturating_add(offset))
        .ok_or_else(|| unknown("binary operation", code))
}

impl FunctionReader<'_, '_> {
    #[inline]
    pub fn read_instruction(&mut self, code: u32, fields: Fields) -> Result<()> {
        self.add_instruction(fields, |reader, fields| reader.decode(code, fields))
    }

    #[inline(always)]
    pub fn add_instruction(
        &mut self,
        mut fields: Fields,
        decode: impl FnOnce(&mut Self, &mut Fields) -> Result<Decoded>,
    ) -> Result<()> {
        let start = self.body.operand_pool.len();
        let (op, ty, bits) = decode(self, &mut fields)?;
        fields.finish()?;
        let flags = if bits == 0 { Flags::NONE } else { FlagBits::of(&op).decode(bits) };

        let inst = self.create(op, flags, ty, start);
        self.scratch.order.push(inst);
        self.scratch.numbered.push(inst);
        if op.is_terminator() {
            self.scratch.block_ends.push(self.scratch.order.len() as u32);
        }
        if ty != TypeId::VOID {
            self.reader.tables.values.push(Known { value: inst.into(), ty });
        }
        Ok(())
    }

    #[inline(always)]
    fn decode(&mut self, code: u32, fields: &mut Fields) -> Result<Decoded> {
        Ok(match code {
            code::GEP => self.read_gep(fields)?,
            code::CALL => self.read_call(fields)?,
            code::INVOKE => self.read_invoke(fields)?,
            code::CALL_BR => self.read_call_br(fields)?,
            code::PHI => self.read_phi(fields)?,
            code::ATOMIC_RMW | code::UNTYPED_ATOMIC_RMW => self.read_atomic_rmw(code, fields)?,
            code::ALLOCA => self.read_alloca(fields)?,
            code::LOAD => self.read_load(fields)?,
            code::STORE => self.read_store(fields)?,
            code::ATOMIC_LOAD | code::ATOMIC_STORE => {
                self.read_atomic_load_or_store(code, fields)?
            }
            code::BINARY => self.read_binary(fields)?,
            code::CMP | code::SCALAR_CMP => self.read_cmp(fields)?,
            code::CAST => self.read_cast(fields)?,
            code::SELECT | code::SCALAR_SELECT => self.read_select(code, fields)?,
            code::BR => self.read_branch(fields)?,
            code::RET
            | code::SWITCH
            | code::INDIRECT_BR
            | code::UNREACHABLE
            | code::RESUME
            | code::CLEANUP_RET
            | code::CATCH_RET => (self.read_terminator(code, fields)?, TypeId::VOID, 0),
            code::UNARY => match (self.push_typed(fields)?, fields.next()?) {
                (ty, 0) => (Op::FNeg, ty, fields.or_zero()),
                (_, op) => return Err(unknown("unary operation", op)),
            },
            _ => self.read_rare(code, fields).map(|(op, ty)| (op, ty, 0))?,
        })
    }

    #[inline(never)]
    fn read_rare(&mut self, code: u32, fields: &mut Fields) -> Result<(Op, TypeId)> {
        Ok(match code {
            code::FREEZE => (Op::Freeze, self.push_typed(fields)?),
            code::EXTRACT_ELEMENT => {
                let vector = self.push_typed(fields)?;
                self.push_typed(fields)?;
                (Op::ExtractElement, self.reader.module.types.scalar(vector))
            }
            code::INSERT_ELEMENT => {
                let vector = self.push_pair(fields)?;
                self.push_typed(fields)?;
                (Op::InsertElement, vector)
            }
            code::SHUFFLE => {
                let (vector, mask) = (self.push_pair(fields)?, self.push_typed(fields)?);
                let types = &mut self.reader.module.types;
                (Op::ShuffleVector, types.with_scalar(mask, types.scalar(vector)))
            }
            code::EXTRACT_VALUE => {
                let aggregate = self.push_typed(fields)?;
                let path = self.read_path(fields)?;
                let member =
                    self.reader.module.types.member_at(aggregate, &self.body.indices[path]);
                (
                    Op::ExtractValue(path),
                    member.ok_or_else(|| {
                        damaged("an `extractvalue` has an index that does not exist")
                    })?,
                )
            }
            code::INSERT_VALUE => {
                let aggregate = self.push_typed(fields)?;
                self.push_typed(fields)?;
                (Op::InsertValue(self.read_path(fields)?), aggregate)
            }
            code::VA_ARG => {
                self.reader.ty(fields)?;
                self.push_value(fields)?;
                (Op::VaArg, self.reader.ty(fields)?)
            }
            code::FENCE => (
                Op::Fence { ordering: ordering(fields)?, scope: self.sync_scope(fields)? },
                TypeId::VOID,
            ),
            code::CMP_XCHG => self.read_cmp_xchg(fields)?,
            code::LANDING_PAD => self.read_landing_pad(fields)?,
            code::CATCH_PAD | code::CLEANUP_PAD | code::CATCH_SWITCH => {
                (self.read_funclet_pad(code, fields)?, TypeId::TOKEN)
            }
            _ => return Err(unknown("instruction record", code)),
        })
    }

    /// Adds two values, of which the record gives the type of only the first.
    #[inline(always)]
    fn push_pair(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let ty = self.push_typed(fields)?;
        self.push_value(fields).map(|()| ty)
    }

    /// Zig writes the case of a `switch` on a pointer as an integer cast to a pointer and back.
    /// LLVM folds that as it reads.
    #[inline]
    fn fold_case(&mut self) {
        let module = &mut self.reader.module;
        let under = |cast, value: Value| match module.constants.kind_of(value)? {
            ConstKind::Expr { op, .. } if *op == Op::Cast(cast) => {
                module.constants.operands(value.as_const()?).first().copied()
            }
            _ => None,
        };
        let Some(case) = self.body.operand_pool.last_mut() else { return };
        let Some(pointer) = under(CastOp::PtrToInt, *case) else { return };
        let number = match module.constants.kind_of(pointer) {
            Some(ConstKind::Null) => Some(0),
            _ => under(CastOp::IntToPtr, pointer).and_then(|it| module.constants.as_u64(it)),
        };
        if let Some(number) = number {
            *case = module.int(module.type_of_constant(*case), number.into());
        }
    }

    fn read_path(&mut self, fields: &mut Fields) -> Result<IndicesId> {
        let index = |&index: &u64| u32::try_from(index).map_err(|_| invalid("index", index));
        let path = fields.rest().iter().map(index).collect::<Result<Vec<_>>>()?;
        Ok(self.body.indices.push(&path))
    }

    /// The record has the condition last, and the model first.
    fn read_select(&mut self, code: u32, fields: &mut Fields) -> Result<Decoded> {
        let mut choices = *fields;
        if self.absolute(fields.next()?) as usize >= self.reader.tables.values.len() {
            fields.next()?;
        }
        fields.next()?;
        match code {
            code::SELECT => self.push_typed(fields).map(drop)?,
            _ => self.push_value(fields)?,
        }
        Ok((Op::Select, self.push_pair(&mut choices)?, fields.or_zero()))
    }

    #[inline(always)]
    pub fn read_gep(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let (bits, source) = (fields.next()?, self.reader.ty(fields)?);
        let first_index = self.body.operand_pool.len() + 1;
        let base = self.push_typed(fields)?;
        let mut shape = base;
        while !fields.is_empty() {
            let index = self.push_typed(fields)?;
            if self.reader.module.types.lanes(index).is_some() {
                shape = index;
            }
        }
        let module = &mut self.reader.module;
        let mut pointer = module.types.scalar(base);
        if module.pointers == Pointers::Typed {
            let target = module.gep_target(source, &self.body.operand_pool[first_index..]);
            let target = target.zip(module.types.address_space(base));
            let (target, space) = target
                .ok_or_else(|| damaged("a `getelementptr` has an index that does not exist"))?;
            pointer = module.types.pointer_to(target, space);
        }
        Ok((Op::Gep { source }, module.types.with_scalar(shape, pointer), bits))
    }

    fn read_phi(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let ty = self.reader.ty(fields)?;
        let (pairs, flags) = fields.rest().as_chunks();
        // A block that is named again gives its first value, whatever the record says.
        let repeats_first = PHI_REPEATS_FIRST_VALUE.contains(self.reader.module.source());
        let mut firsts = FastMap::default();
        for (index, &[distance, block]) in pairs.iter().enumerate() {
            let distance = match pairs.len() {
                _ if !repeats_first => distance,
                ..=SHORT_PHI => {
                    let earlier = pairs[..index].iter().find(|pair| pair[1] == block);
                    earlier.map_or(distance, |pair| pair[0])
                }
                _ => *firsts.entry(block).or_insert(distance),
            };
            self.push_numbered(self.absolute(decode_signed(distance) as u64));
            self.push_blocks(&[block])?;
        }
        Ok((Op::Phi, ty, Fields(flags).or_zero()))
    }

    #[inline(always)]
    pub fn read_alloca(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let (allocated, _) = (self.reader.ty(fields)?, self.reader.ty(fields)?);
        self.push_absolute(fields)?;
        let bits = fields.next()?;
        if bits & alloca::EXPLICIT_TYPE == 0 {
            return Err(damaged("an `alloca` does not give its type"));
        }
        let low = bits & ((1 << alloca::LOW_ALIGN_BITS) - 1);
        let align = decode_align(low | bits >> alloca::HIGH_ALIGN_SHIFT << alloca::LOW_ALIGN_BITS)?;
        let space =
            fields.optional().map_or(Ok(self.reader.layout.alloca_address_space), address_space)?;
        let op = Op::Alloca {
            allocated,
            align,
            inalloca: bits & alloca::INALLOCA != 0,
            swifterror: bits & alloca::SWIFT_ERROR != 0,
        };
        Ok((op, self.reader.module.pointer_type(allocated, space), 0))
    }

    #[inline(always)]
    pub fn read_load(&mut self, fields: &mut Fields) -> Result<Decoded> {
        self.push_typed(fields)?;
        let ty = self.reader.ty(fields)?;
        Ok((Op::Load(plain_access(fields)?), ty, 0))
    }

    #[inline(always)]
    pub fn read_store(&mut self, fields: &mut Fields) -> Result<Decoded> {
        self.push_typed(fields)?;
        self.push_typed(fields)?;
        Ok((Op::Store(plain_access(fields)?), TypeId::VOID, 0))
    }

    #[inline(never)]
    fn read_atomic_load_or_store(&mut self, code: u32, fields: &mut Fields) -> Result<Decoded> {
        let mut decoded = match code {
            code::ATOMIC_LOAD => self.read_load(fields)?,
            _ => self.read_store(fields)?,
        };
        if let Some(access) = decoded.0.access_mut() {
            (access.ordering, access.scope) = (ordering(fields)?, self.sync_scope(fields)?);
        }
        Ok(decoded)
    }

    #[inline(always)]
    pub fn read_binary(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let ty = self.push_pair(fields)?;
        let op = binary_op(&self.reader.module.types, ty, fields.next()?)?;
        Ok((Op::Binary(op), ty, fields.or_zero()))
    }

    #[inline(always)]
    pub fn read_cmp(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let compared = self.push_pair(fields)?;
        let predicate = decode(Predicate::from_code, fields.next()?, "predicate")?;
        let ty = self.reader.module.types.with_scalar(compared, TypeId::I1);
        Ok((Op::Cmp(predicate), ty, fields.or_zero()))
    }

    #[inline(always)]
    pub fn read_cast(&mut self, fields: &mut Fields) -> Result<Decoded> {
        self.push_typed(fields)?;
        let ty = self.reader.ty(fields)?;
        let op = decode(CastOp::from_code, fields.next()?, "cast")?;
        Ok((Op::Cast(op), ty, fields.or_zero()))
    }

    #[inline(always)]
    pub fn read_branch(&mut self, fields: &mut Fields) -> Result<Decoded> {
        if fields.0.len() == 1 {
            self.push_blocks(fields.rest())?;
            return Ok((Op::Br, TypeId::VOID, 0));
        }
        let targets = fields.take(2)?;
        self.push_value(fields)?;
        self.push_blocks(targets)?;
        Ok((Op::CondBr, TypeId::VOID, 0))
    }

    /// The `volatile`, ordering and scope of `cmpxchg` and `atomicrmw`, whose alignment is later.
    fn read_atomic_access(&self, fields: &mut Fields) -> Result<Access> {
        Ok(Access {
            align: None,
            volatile: fields.flag()?,
            ordering: ordering(fields)?,
            scope: self.sync_scope(fields)?,
        })
    }

    fn sync_scope(&self, fields: &mut Fields) -> Result<SyncScope> {
        match &self.reader.tables.sync_scopes[..] {
            [] => look_up(
                &[SyncScope::SINGLE_THREAD, SyncScope::SYSTEM],
                fields.next()?,
                "`syncscope`",
            ),
            scopes => look_up(scopes, fields.next()?, "`syncscope`"),
        }
    }

    fn read_cmp_xchg(&mut self, fields: &mut Fields) -> Result<(Op, TypeId)> {
        self.push_typed(fields)?;
        let ty = self.push_pair(fields)?;
        let mut access = self.read_atomic_access(fields)?;
        let (failure, weak) = (ordering(fields)?, fields.flag()?);
        access.align = decode_align(fields.or_zero())?;
        Ok((
            Op::CmpXchg { access, failure, weak },
            self.reader.module.types.literal_struct(&[ty, TypeId::I1], false),
        ))
    }

    fn read_atomic_rmw(&mut self, code: u32, fields: &mut Fields) -> Result<Decoded> {
        let pointer = self.push_typed(fields)?;
        let ty = match code {
            code::ATOMIC_RMW => self.push_typed(fields)?,
            _ => self
                .push_value(fields)
                .map(|()| self.reader.module.types.pointee(pointer).unwrap_or(TypeId::VOID))?,
        };
        let op = fields.next()?;
        let is_elementwise = op & atomic_rmw::ELEMENTWISE != 0;
        let op = decode(RmwOp::from_code, op & !atomic_rmw::ELEMENTWISE, "`atomicrmw` operation")?;
        let mut access = self.read_atomic_access(fields)?;
        access.align = decode_align(fields.or_zero())?;
        Ok((Op::AtomicRmw { op, access }, ty, is_elementwise.into()))
    }

    #[inline]
    fn read_terminator(&mut self, code: u32, fields: &mut Fields) -> Result<Op> {
        Ok(match code {
            code::RET if fields.is_empty() => Op::Ret,
            code::RET => self.push_typed(fields).map(|_| Op::Ret)?,
            code::RESUME => self.push_typed(fields).map(|_| Op::Resume)?,
            code::SWITCH => {
                self.reader.ty(fields)?;
                self.push_value(fields)?;
                self.push_blocks(fields.take(1)?)?;
                while !fields.is_empty() {
                    self.push_absolute(fields)?;
                    self.fold_case();
                    self.push_blocks(fields.take(1)?)?;
                }
                Op::Switch
            }
            code::INDIRECT_BR => {
                self.reader.ty(fields)?;
                self.push_value(fields)?;
                self.push_blocks(fields.rest()).map(|()| Op::IndirectBr)?
            }
            code::CLEANUP_RET | code::CATCH_RET => {
                self.push_value(fields)?;
                self.push_blocks(fields.rest())?;
                if code == code::CATCH_RET { Op::CatchRet } else { Op::CleanupRet }
            }
            _ => Op::Unreachable,
        })
    }

    fn read_landing_pad(&mut self, fields: &mut Fields) -> Result<(Op, TypeId)> {
        let (ty, cleanup) = (self.reader.ty(fields)?, fields.flag()?);
        for _ in 0..fields.next()? {
            let is_filter = fields.flag()?;
            let clause = self.push_typed(fields)?;
            if is_filter != matches!(self.reader.module.types[clause], Type::Array { .. }) {
                return Err(damaged("a clause of a `landingpad` has the wrong type"));
            }
        }
        Ok((Op::LandingPad { cleanup }, ty))
    }

    fn read_funclet_pad(&mut self, code: u32, fields: &mut Fields) -> Result<Op> {
        self.push_value(fields)?;
        if code == code::CATCH_SWITCH {
            self.push_blocks(fields.counted()?)?;
            let unwind = fields.optional();
            self.push_blocks(unwind.as_slice())?;
            return Ok(Op::CatchSwitch { has_unwind: unwind.is_some() });
        }
        for _ in 0..fields.next()? {
            self.push_typed(fields)?;
        }
        Ok(if code == code::CATCH_PAD { Op::CatchPad } else { Op::CleanupPad })
    }
}

#[inline(always)]
fn plain_access(fields: &mut Fields) -> Result<Access> {
    let align = decode_align(fields.next()?)?;
    Ok(Access { volatile: fields.flag()?, ..Access::plain(align) })
}

fn ordering(fields: &mut Fields) -> Result<Ordering> {
    let code = fields.next()?;
    Ordering::from_code(code)
        .filter(|&ordering| ordering != Ordering::NotAtomic)
        .ok_or_else(|| invalid("atomic ordering", code))
}
