//! The stack, loads, stores and addresses.

use std::ptr::null_mut;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::instructions::addressing::{check_access, check_gep, is_plain_access};
use crate::ir::types::{Form, Scalar};
use crate::ir::value::lend_values;
use crate::sys::{self, LLVMValueRef, LcCursor};
use crate::{Block, Type, Value};

/// Memory. Accesses get the alignment of their type, which [`Value::aligned`] changes.
///
/// An access must fit the pointee that its pointer was declared with: it is that type, one of its
/// leading fields or elements, a vector of those, or bytes. A pointer with no pointee, or to `i8`
/// or an array of `i8`, takes any access.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let count = f.param(0)?; // i32
/// let buffer = b.array_alloca(module.f64(), count)?;
/// let local = b.entry_alloca(module.f64())?;
/// b.store(b.load(module.f64(), buffer)?, local)?;
/// assert_eq!(b.load(module.i64(), local).unwrap_err().kind(), ErrorKind::PointeeMismatch);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// Makes room for a value on the stack, here. In a loop that takes more stack each time; a
    /// local variable wants [`entry_alloca`](Self::entry_alloca).
    #[doc(alias = "build_alloca")]
    #[track_caller]
    pub fn alloca(&self, ty: Type<'m>) -> Result<Value<'m>> {
        self.admit(&[])?;
        self.alloca_at(self.cursor(), ty, null_mut())
    }

    /// Makes room for `count` values on the stack, here.
    #[doc(alias = "build_array_alloca")]
    #[track_caller]
    pub fn array_alloca(&self, ty: Type<'m>, count: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let count = count.into();
        self.admit(&[count])?;
        if !matches!(count.ty().form(), Form::Int(_)) {
            fail!(
                TypeMismatch.found(count.ty()),
                "the count of an `alloca` is an integer, not `{}`",
                count.ty()
            );
        }
        self.alloca_at(self.cursor(), ty, count.raw())
    }

    /// Makes room for a value at the start of the function, wherever the builder stands. Only
    /// such a slot can be turned into registers.
    #[track_caller]
    pub fn entry_alloca(&self, ty: Type<'m>) -> Result<Value<'m>> {
        let function = self.block().live_function()?;
        // The builder may stand among the allocas, and what it builds must see this one.
        let here = self.at.get().before;
        // SAFETY: the function is live and has a block, which has the place to start from.
        let (block, before) = unsafe {
            let entry = sys::LLVMGetFirstBasicBlock(function);
            let start = self.last_entry_alloca(Block::new(entry, self.module));
            let start = start.unwrap_or_else(|| sys::LLVMGetFirstInstruction(entry));
            let ends_them = |&next: &LLVMValueRef| next == here || self.ends_allocas(next);
            (entry, sys::list(start, sys::LLVMGetNextInstruction).find(ends_them))
        };
        let at = LcCursor {
            function,
            block,
            before: before.unwrap_or(null_mut()),
            location: null_mut(),
        };
        let slot = self.alloca_at(&at, ty, null_mut())?;
        let mut indexes = self.module.state().indexes.borrow_mut();
        indexes.entry_allocas.entry(function).or_default().made.push(slot.raw());
        Ok(slot)
    }

    fn ends_allocas(&self, instruction: LLVMValueRef) -> bool {
        // SAFETY: the instruction is live.
        unsafe { sys::LLVMIsAAllocaInst(instruction) }.is_null() && self.module.shows(instruction)
    }

    /// The latest that any builder made in this entry block, unless this one stands before it.
    fn last_entry_alloca(&self, entry: Block<'m>) -> Option<LLVMValueRef> {
        let mut indexes = self.module.state().indexes.borrow_mut();
        let known = indexes.entry_allocas.get_mut(&entry.raw_function())?;
        // SAFETY: only `&mut` frees instructions, and then the indexes go.
        let is_in_entry = |raw| unsafe { sys::LLVMGetInstructionParent(raw) } == entry.raw();
        while known.made.pop_if(|last| !is_in_entry(*last)).is_some() {
            known.follower = None;
        }
        let (last, here) = (*known.made.last()?, self.at.get().before);
        if here.is_null() || !is_in_entry(here) || known.follower == Some(here) {
            return Some(last);
        }
        if !precedes(last, here) {
            return None;
        }
        if self.ends_allocas(here) {
            known.follower = Some(here);
        }
        Some(last)
    }

    /// `at` can take an instruction, and `count` is null or a usable integer.
    #[track_caller]
    fn alloca_at(
        &self,
        at: *const LcCursor,
        ty: Type<'m>,
        count: LLVMValueRef,
    ) -> Result<Value<'m>> {
        self.admit_type(ty)?;
        ty.check_sized("`alloca`")?;
        // SAFETY: as above, and the type is live and sized.
        unsafe {
            let space = sys::lc_layout_alloca_space(self.module.raw());
            Ok(Value::new(
                sys::lc_build_alloca(at, ty.raw(), count, space),
                ty.pointer_in_valid(space),
            ))
        }
    }

    /// Reads a value of this type.
    #[doc(alias = "build_load")]
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn load(&self, ty: Type<'m>, pointer: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let pointer = pointer.into();
        self.admit(&[pointer])?;
        self.admit_type(ty)?;
        let pointer = self.convert(pointer, check_access("`load`", ty, pointer)?);
        // SAFETY: the pointer is admitted and points to the type, which is sized.
        Ok(Value::new(
            unsafe {
                sys::lc_build_load(self.cursor(), ty.raw(), pointer.raw(), ty.access_align())
            },
            ty,
        ))
    }

    /// Writes a value.
    #[doc(alias = "build_store")]
    #[inline]
    #[track_caller]
    pub fn store(
        &self,
        value: impl Into<Value<'m>>,
        pointer: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (value, pointer) = (value.into(), pointer.into());
        self.admit(&[value, pointer])?;
        let pointer = self.convert(pointer, check_access("`store`", value.ty(), pointer)?);
        let align = value.ty().access_align();
        // SAFETY: both are admitted, and the pointer points to the value's type, which is sized.
        let raw = unsafe { sys::lc_build_store(self.cursor(), value.raw(), pointer.raw(), align) };
        Ok(Value::new(raw, self.module.void()))
    }

    /// Computes an address. The first index steps over whole values of `ty`, and each further one
    /// goes into the field or element that it names; a field takes a constant `i32`. With a vector
    /// of pointers or of indices, the result is a vector of pointers.
    ///
    /// The result is declared to point to the type that the indices lead to. It is not
    /// [in bounds](Value::in_bounds) unless you say so.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i64()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let index = f.param(0)?; // i64
    /// let row = module.i32().array(8)?;
    /// let cell = b.gep(row, b.alloca(row)?, &[module.constant(0), index])?.in_bounds()?;
    /// assert_eq!(cell.ty().pointee(), Some(module.i32()));
    /// assert!(Instruction::try_from(cell)?.is_in_bounds());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_gep")]
    #[inline]
    #[track_caller]
    pub fn gep(
        &self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
        indices: &[Value<'m>],
    ) -> Result<Value<'m>> {
        let pointer = pointer.into();
        if let Some(constant) = self.admit_or_fold_gep(ty, pointer, indices)? {
            return Ok(constant);
        }
        self.admit_more(indices)?;
        self.admit_type(ty)?;
        Ok(self.build_gep(ty, pointer, indices, check_gep(ty, pointer, indices)?, false))
    }

    /// The address of a field of the struct that a pointer points to. It is in bounds.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let int = module.i32();
    /// # let f = module.add_function("f", module.fn_type(int, &[module.ptr()])?)?;
    /// # let entry = f.add_block("entry");
    /// # let b = Builder::at_end(entry);
    /// let pair = module.struct_type(&[module.f64(), int])?;
    /// let second = b.struct_gep(pair, f.param(0)?, 1)?;
    /// assert_eq!(second.ty().pointee(), Some(int));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_struct_gep")]
    #[inline]
    #[track_caller]
    pub fn struct_gep(
        &self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
        field: u32,
    ) -> Result<Value<'m>> {
        let (pointer, member) = (pointer.into(), ty.field(field)?);
        if let Some(constant) = self.admit_or_fold_field(ty, pointer, field)? {
            return Ok(constant);
        }
        self.admit_type(ty)?;
        let indices = [self.module.field_index(0), self.module.field_index(field)];
        let types = if is_plain_access(ty, pointer) {
            (ty.pointer(), member.pointer())
        } else {
            check_gep(ty, pointer, &indices)?
        };
        Ok(self.build_gep(ty, pointer, &indices, types, true))
    }

    /// All are admitted and checked, which gave the types of the base and of the result.
    #[inline(always)]
    fn build_gep(
        &self,
        ty: Type<'m>,
        pointer: Value<'m>,
        indices: &[Value<'m>],
        (base, result): (Type<'m>, Type<'m>),
        in_bounds: bool,
    ) -> Value<'m> {
        let base = self.convert(pointer, base);
        // SAFETY: all are admitted, the base points to the type, and the indices fit it.
        let raw = unsafe {
            sys::lc_build_gep(self.cursor(), ty.raw(), base.raw(), lend_values(indices), in_bounds)
        };
        Value::new(raw, result)
    }

    /// Takes the next argument from a `va_list`.
    /// [`va_start`](Self::va_start) has an example.
    #[doc(alias = "build_va_arg")]
    #[track_caller]
    pub fn va_arg(&self, ty: Type<'m>, list: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let list = list.into();
        self.admit(&[list])?;
        self.admit_type(ty)?;
        if ty.scalar() == Scalar::None {
            fail!(
                TypeMismatch.found(ty),
                "`va_arg` takes a number, a pointer or a vector, not `{ty}`"
            );
        }
        check_access("`va_arg`", self.module.i8(), list)?;
        // SAFETY: the list is an admitted pointer, and the type is sized.
        Ok(Value::new(unsafe { sys::lc_build_va_arg(self.cursor(), list.raw(), ty.raw()) }, ty))
    }
}

/// For two live instructions of one block. It looks from both at once, and so stops at the nearer
/// of the other and the end.
fn precedes(first: LLVMValueRef, second: LLVMValueRef) -> bool {
    // SAFETY: as above.
    let from = |start| unsafe { sys::list(start, sys::LLVMGetNextInstruction) };
    let mut from_second = from(second);
    for next in from(first) {
        match from_second.next() {
            Some(later) if later == first => return false,
            Some(_) if next != second => {}
            _ => return true,
        }
    }
    false
}
