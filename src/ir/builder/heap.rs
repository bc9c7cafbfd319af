//! Calls of the C library's allocator.

use super::Builder;
use crate::error::{Result, fail};
use crate::{Function, Type, TypeKind, Value};

/// The heap. These declare `malloc` and `free` if the module lacks them, and `malloc` needs the
/// module's target. The memory is aligned as the C library's is, whatever the type.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # module.set_target(&Target::host()?)?;
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let count = f.param(0)?; // i32
/// let (one, many) = (b.malloc(module.f64())?, b.array_malloc(module.f64(), count)?);
/// assert_eq!(many.ty().pointee(), Some(module.f64()));
/// b.free(one)?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// Allocates room for a value, or gives null.
    #[doc(alias = "build_malloc")]
    #[track_caller]
    pub fn malloc(&self, ty: Type<'m>) -> Result<Value<'m>> {
        self.admit(&[])?;
        let size = self.allocation_size(ty)?;
        self.cast_pointer(self.call(self.allocator()?, &[size])?, ty.pointer())
    }

    /// Allocates room for an unsigned `count` of values, or gives null. If their size overflows, it
    /// asks for the largest size.
    #[doc(alias = "build_array_malloc")]
    #[track_caller]
    pub fn array_malloc(&self, ty: Type<'m>, count: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let count = count.into();
        self.admit(&[count])?;
        let each = self.allocation_size(ty)?;
        let word = each.ty();
        if count.ty().kind() != TypeKind::Int || count.ty().bits() > word.bits() {
            fail!(
                TypeMismatch,
                "a count is an integer no wider than `{word}`, not `{}`",
                count.ty()
            );
        }
        let (allocator, largest) = (self.allocator()?, word.const_int(-1)?);
        let count = self.zext_or_trunc(count, word)?;
        // A division of constants, since not every target can test a product for overflow.
        let most = largest.to_bits().unwrap_or(0) / each.to_bits().unwrap_or(1).max(1);
        let is_too_many = self.icmp(crate::IntPredicate::Ugt, count, word.const_int(most)?)?;
        let size = self.select(is_too_many, largest, self.mul(count, each)?)?;
        self.cast_pointer(self.call(allocator, &[size])?, ty.pointer())
    }

    /// Frees what [`malloc`](Self::malloc) gave.
    #[doc(alias = "build_free")]
    #[track_caller]
    pub fn free(&self, pointer: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let (pointer, module) = (pointer.into(), self.module);
        self.admit(&[pointer])?;
        pointer.check_type(module.ptr(), "what is freed")?;
        let ty = module.fn_type(module.void(), &[module.ptr()])?;
        self.call(module.find_or_add_function("free", ty)?, &[pointer])
    }

    #[track_caller]
    fn allocation_size(&self, ty: Type<'m>) -> Result<Value<'m>> {
        self.admit_type(ty)?;
        self.module.isize()?.const_int(ty.size()?)
    }

    #[track_caller]
    fn allocator(&self) -> Result<Function<'m>> {
        let module = self.module;
        module.find_or_add_function("malloc", module.fn_type(module.ptr(), &[module.isize()?])?)
    }
}
