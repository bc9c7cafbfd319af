//! Structs and arrays of very many scalars, as values. Instruction selection makes a node for each
//! scalar, which takes quadratic time and fails past 65,535. Here such values move into memory.

use std::collections::HashMap;

use crate::error::{Result, fail};
use crate::{Builder, Function, Instruction, Linkage, Module, Opcode, Type, TypeKind, Value, sys};

/// Values of up to so many scalars are left to the back end.
const FEW_SCALARS: u64 = 4096;
const MOST_SCALARS: u64 = u16::MAX as u64;

/// `most_scalars` are in the module's largest value.
#[track_caller]
pub(super) fn lower(module: &Module, most_scalars: u64) -> Result<()> {
    if most_scalars <= FEW_SCALARS {
        return Ok(());
    }
    module.set_pointee_checks(false);
    let mut lowering = Lowering { module, places: HashMap::new(), counts: HashMap::new() };
    for function in module.functions() {
        lowering.lower_function(function)?;
    }
    // SAFETY: the module is live.
    let left = unsafe { sys::lc_module_survey(module.raw()) }.most_scalars;
    if left > MOST_SCALARS {
        fail!(
            LimitExceeded,
            "a struct or array of {left} scalars is a parameter, a result or a phi, which can have \
             up to {MOST_SCALARS}; use a pointer to it"
        );
    }
    Ok(())
}

struct Lowering<'m> {
    module: &'m Module,
    /// The memory that holds each large value.
    places: HashMap<Value<'m>, Value<'m>>,
    counts: HashMap<Type<'m>, u64>,
}

impl<'m> Lowering<'m> {
    fn scalars_in(&mut self, ty: Type<'m>) -> u64 {
        if let Some(&count) = self.counts.get(&ty) {
            return count;
        }
        let count = match (ty.fields(), ty.element().zip(ty.element_count())) {
            (Some(fields), _) => {
                fields.iter().map(|&field| self.scalars_in(field)).fold(0, u64::saturating_add)
            }
            (_, Some((element, len))) if ty.kind() == TypeKind::Array => {
                self.scalars_in(element).saturating_mul(len)
            }
            _ => 1,
        };
        self.counts.insert(ty, count);
        count
    }

    fn is_large(&mut self, value: Value<'m>) -> bool {
        self.scalars_in(value.ty()) > FEW_SCALARS
    }

    #[track_caller]
    fn lower_function(&mut self, function: Function<'m>) -> Result<()> {
        let all: Vec<_> = function.blocks().flat_map(|block| block.instructions()).collect();
        let mut moved = Vec::new();
        for instruction in all {
            if self.lower_instruction(instruction)? {
                moved.push(instruction);
            }
        }
        for instruction in moved.into_iter().rev() {
            if instruction.users()?.is_empty() {
                instruction.erase()?;
            }
        }
        Ok(())
    }

    /// Whether the instruction is needed no more, unless something still uses its result.
    #[track_caller]
    fn lower_instruction(&mut self, instruction: Instruction<'m>) -> Result<bool> {
        use Opcode::{ExtractValue, Freeze, InsertValue, Load, Select, Store};
        let opcode = instruction.opcode();
        if !matches!(opcode, Load | Store | ExtractValue | InsertValue | Select | Freeze) {
            return Ok(false);
        }
        let (result, operands) = (*instruction, instruction.operands()?);
        if !self.is_large(result) && !self.is_large(operands[0]) {
            return Ok(false);
        }
        let (b, is_volatile) = (Builder::before(instruction)?, instruction.is_volatile());
        let place = match opcode {
            Store => return self.store(&b, operands[0], operands[1], is_volatile),
            Load if is_only_copied(instruction)? => operands[0],
            Load => {
                let slot = b.entry_alloca(result.ty())?;
                self.copy(&b, result.ty(), operands[0], slot, is_volatile)?;
                slot
            }
            ExtractValue => {
                let Some(whole) = self.place_of(operands[0])? else { return Ok(false) };
                let member = self.member(&b, instruction, operands[0].ty(), whole)?;
                if !self.is_large(result) {
                    result.replace_uses_with(b.load(result.ty(), member)?.aligned(1)?)?;
                    return Ok(true);
                }
                member
            }
            InsertValue => {
                let slot = match self.slot_to_reuse(instruction, operands[0])? {
                    Some(slot) => slot,
                    None => {
                        let slot = b.entry_alloca(result.ty())?;
                        if !self.store(&b, operands[0], slot, false)? {
                            return Ok(false);
                        }
                        slot
                    }
                };
                let member = self.member(&b, instruction, result.ty(), slot)?;
                if !self.is_large(operands[1]) || !self.store(&b, operands[1], member, false)? {
                    b.store(operands[1], member)?.aligned(1)?;
                }
                slot
            }
            Select => match (self.place_of(operands[1])?, self.place_of(operands[2])?) {
                (Some(yes), Some(no)) => b.select(operands[0], yes, b.coerce(no, yes.ty())?)?,
                _ => return Ok(false),
            },
            _ => {
                // A copy in memory is as defined as `freeze` makes a value, for a back end.
                let slot = b.entry_alloca(result.ty())?;
                if !self.store(&b, operands[0], slot, false)? {
                    return Ok(false);
                }
                slot
            }
        };
        self.places.insert(result, place);
        Ok(true)
    }

    /// A chain of insertions fills one slot.
    fn slot_to_reuse(&self, user: Instruction<'m>, old: Value<'m>) -> Result<Option<Value<'m>>> {
        let Some(previous) = old.as_instruction() else { return Ok(None) };
        let is_spent = matches!(previous.opcode(), Opcode::InsertValue | Opcode::Load)
            && previous.block() == user.block()
            && old.users()? == [user];
        Ok(self.places.get(&old).copied().filter(|_| is_spent))
    }

    fn place_of(&mut self, value: Value<'m>) -> Result<Option<Value<'m>>> {
        if value.is_constant() && !self.places.contains_key(&value) {
            let global = self.module.add_global(&self.free_name(), value.ty())?;
            global.set_initializer(value)?;
            global.set_linkage(Linkage::Private)?;
            // Zeros take no room in the object unless they are constant.
            global.set_read_only(!value.is_zero() && !value.is_undefined());
            self.places.insert(value, global.into());
        }
        Ok(self.places.get(&value).copied())
    }

    fn free_name(&self) -> String {
        let mut names = (self.places.len()..).map(|number| format!("large.value.{number}"));
        names.find(|name| self.module.find_symbol(name).is_none()).unwrap_or_default()
    }

    fn member(
        &self,
        b: &Builder<'m>,
        access: Instruction<'m>,
        ty: Type<'m>,
        whole: Value<'m>,
    ) -> Result<Value<'m>> {
        let path = [0].into_iter().chain(access.member_indices().unwrap_or_default());
        let indices: Vec<_> = path.map(|index| self.module.constant(index)).collect();
        b.gep(ty, whole, &indices)
    }

    /// False if the value is not in memory.
    fn store(
        &mut self,
        b: &Builder<'m>,
        value: Value<'m>,
        to: Value<'m>,
        is_volatile: bool,
    ) -> Result<bool> {
        if value.is_zero() || value.is_undefined() {
            let zero = self.module.constant(0_u8);
            self.call(b, "llvm.memset", value.ty(), [to, zero], is_volatile)?;
            return Ok(true);
        }
        let Some(from) = self.place_of(value)? else { return Ok(false) };
        self.copy(b, value.ty(), from, to, is_volatile).map(|()| true)
    }

    fn copy(
        &self,
        b: &Builder<'m>,
        ty: Type<'m>,
        from: Value<'m>,
        to: Value<'m>,
        is_volatile: bool,
    ) -> Result<()> {
        self.call(b, "llvm.memmove", ty, [to, from], is_volatile)
    }

    fn call(
        &self,
        b: &Builder<'m>,
        intrinsic: &str,
        ty: Type<'m>,
        operands: [Value<'m>; 2],
        is_volatile: bool,
    ) -> Result<()> {
        let module = self.module;
        let mut args = Vec::new();
        for operand in operands {
            args.push(match operand.ty().address_space() {
                Some(space) => b.cast_pointer(operand, module.i8().pointer_in(space)?)?,
                None => operand,
            });
        }
        args.extend([module.constant(ty.size()?), module.constant(is_volatile)]);
        b.intrinsic(intrinsic, module.void(), &args).map(drop)
    }
}

/// Whether a load is stored again at once, and used for nothing else.
fn is_only_copied(load: Instruction<'_>) -> Result<bool> {
    let next = load.next().filter(|next| next.opcode() == Opcode::Store);
    Ok(!load.is_volatile() && next.is_some() && load.users()? == next.as_slice())
}
