//! Intrinsics by name, and by meaning those that concern memory and the machine.

use super::{Builder, intrinsic_rules};
use crate::error::{Result, fail};
use crate::ir::check_alignment;
use crate::ir::constants::fold;
use crate::ir::symbols::intrinsics::Intrinsic;
use crate::ir::types::Form;
use crate::sys::{self, compat};
use crate::{Attribute, Call, Metadata, Type, Value};

/// Intrinsics.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let saved = b.stack_save()?;
/// let slot = b.alloca(module.i32())?;
/// b.lifetime_start(slot)?;
/// b.store(b.expect(x, module.constant(0))?, slot)?;
/// b.lifetime_end(slot)?;
/// b.stack_restore(saved)?;
/// b.assume(b.is_null(x)?)?;
/// assert_eq!(b.trap()?.to_string(), "call void @llvm.trap()");
/// assert!(b.nvvm_barrier()?.to_string().contains("@llvm.nvvm.barrier"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// Calls any intrinsic of the host. Its type suffixes follow from `result` and the arguments, as
    /// this host and mode want them. If the name has some already they must fit those types, and
    /// may be any release's: `llvm.memcpy.p0.p0.i64` and `llvm.memcpy.p0i8.p0i8.i64` both serve.
    ///
    /// A few intrinsics take other arguments on other hosts. The methods that call them by meaning,
    /// such as [`lifetime_start`](Self::lifetime_start), hide that.
    ///
    /// ```
    /// # let module = llvm_compat::Module::new("intrinsics");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = llvm_compat::Builder::at_end(f.add_block(""));
    /// let power = b.intrinsic("llvm.powi", module.f64(), &[module.constant(2.0), module.constant(8)])?;
    /// assert!(power.to_string().contains("@llvm.powi.f64.i32"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn intrinsic(&self, name: &str, result: Type<'m>, args: &[Value<'m>]) -> Result<Value<'m>> {
        self.intrinsic_with_metadata(name, result, args, &[])
    }

    /// Calls an [intrinsic](Self::intrinsic) whose last arguments are metadata, such as the
    /// rounding mode of `llvm.experimental.constrained.fadd`.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.f64()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?; // double
    /// let modes = ["round.upward", "fpexcept.strict"].map(|mode| module.metadata_string(mode));
    /// let name = "llvm.experimental.constrained.fadd";
    /// let sum = b.intrinsic_with_metadata(name, module.f64(), &[x, x], &modes)?;
    /// assert!(sum.to_string().contains("round.upward"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn intrinsic_with_metadata(
        &self,
        name: &str,
        result: Type<'m>,
        args: &[Value<'m>],
        metadata: &[Metadata<'m>],
    ) -> Result<Value<'m>> {
        let module = self.module;
        self.admit_unless_folded(args)?;
        let mut params: Vec<_> = args.iter().map(|arg| arg.ty()).collect();
        intrinsic_rules::check_parts(module, name, result, &params)?;
        let mut operands = args.to_vec();
        for item in metadata {
            item.check_of(module)?;
            // SAFETY: the metadata is live and of this context. No handle to its wrapper, which
            // an edit may free, leaves this call.
            let wrapper = module
                .value_from(unsafe { sys::LLVMMetadataAsValue(module.context(), item.raw()) });
            params.push(wrapper.ty());
            operands.push(wrapper);
        }
        let given =
            module.make_type(Form::Function { result, params: params.into(), variadic: false });
        let intrinsic = Intrinsic::find(name, given)?;
        let Intrinsic { id, name, ty } = intrinsic;
        intrinsic_rules::check_arguments(name, args)?;
        intrinsic_rules::check_metadata(name, metadata)?;
        for (index, arg) in (0..).zip(args) {
            // SAFETY: the intrinsic has that type, and the argument is live.
            let must_be_number = unsafe { sys::lc_intrinsic_needs_constant(id, ty.raw(), index) };
            if must_be_number && arg.to_bits().is_none() {
                fail!(
                    InvalidArgument,
                    "argument {index} of `{name}` must be a constant, not {}",
                    arg.describe()
                );
            }
        }
        if self.is_folding() {
            let fold = || Ok(fold::intrinsic(&name["llvm.".len()..], result, args));
            if let Some(constant) = self.fold_or_admit(name, args, fold)? {
                return Ok(constant);
            }
        }
        let callee = module.value_from(intrinsic.declare());
        Ok(self.convert(self.build_call(ty, callee, &operands, None), result))
    }

    /// Copies `len` bytes between places that do not overlap. Each is followed by its alignment.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr(), module.ptr()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let to = f.param(0)?.named("to"); // ptr
    /// let from = f.param(1)?.named("from"); // ptr
    /// let len = module.constant(16_u64);
    /// let copy = b.memcpy(to, 8, from, 1, len)?.to_string();
    /// assert!(copy.contains("align 8 %to") && copy.contains("align 1 %from"));
    /// b.memmove(to, 8, from, 1, len)?;
    /// b.memset(to, 8, module.constant(0_u8), len)?;
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_memcpy")]
    #[track_caller]
    pub fn memcpy(
        &self,
        to: impl Into<Value<'m>>,
        to_align: u32,
        from: impl Into<Value<'m>>,
        from_align: u32,
        len: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let args = [to.into(), from.into(), len.into()];
        self.block_operation("llvm.memcpy", args, &[to_align, from_align])
    }

    /// As [`memcpy`](Self::memcpy), between places that may overlap.
    #[doc(alias = "build_memmove")]
    #[track_caller]
    pub fn memmove(
        &self,
        to: impl Into<Value<'m>>,
        to_align: u32,
        from: impl Into<Value<'m>>,
        from_align: u32,
        len: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let args = [to.into(), from.into(), len.into()];
        self.block_operation("llvm.memmove", args, &[to_align, from_align])
    }

    /// Fills `len` bytes, aligned to `align`, with an `i8`.
    /// [`memcpy`](Self::memcpy) has an example.
    #[doc(alias = "build_memset")]
    #[track_caller]
    pub fn memset(
        &self,
        to: impl Into<Value<'m>>,
        align: u32,
        byte: impl Into<Value<'m>>,
        len: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        self.block_operation("llvm.memset", [to.into(), byte.into(), len.into()], &[align])
    }

    /// The first arguments are pointers, with these alignments.
    #[track_caller]
    fn block_operation(
        &self,
        name: &str,
        [to, source, len]: [Value<'m>; 3],
        alignments: &[u32],
    ) -> Result<Value<'m>> {
        for &align in alignments {
            check_alignment(align.into())?;
        }
        if !len.ty().is_int(32) && !len.ty().is_int(64) {
            fail!(
                TypeMismatch,
                "the length for `{name}` is an `i32` or an `i64`, not `{}`",
                len.ty()
            );
        }
        let call = self.procedure(name, &[to, source, len, self.module.constant(false)])?;
        for (index, &align) in alignments.iter().enumerate() {
            Call::try_from(call)?.param_attributes(index)?.add(Attribute::Align(align))?;
        }
        Ok(call)
    }

    /// Says that the memory of an `alloca` comes into use, with undefined contents.
    #[track_caller]
    pub fn lifetime_start(&self, slot: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.lifetime_marker("llvm.lifetime.start", slot.into())
    }

    /// Says that the memory of an `alloca` goes out of use.
    #[track_caller]
    pub fn lifetime_end(&self, slot: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.lifetime_marker("llvm.lifetime.end", slot.into())
    }

    #[track_caller]
    fn lifetime_marker(&self, name: &str, slot: Value<'m>) -> Result<Value<'m>> {
        self.admit(&[slot])?;
        if !slot.is_alloca() {
            fail!(
                InvalidArgument,
                "`{name}` marks an `alloca`, and {} is not one",
                slot.describe()
            );
        }
        let whole_object = self.module.constant(-1_i64);
        self.procedure(name, &[whole_object, slot][usize::from(!compat::LIFETIME_TAKES_SIZE)..])
    }

    /// The state of the stack, for [`stack_restore`](Self::stack_restore).
    #[track_caller]
    pub fn stack_save(&self) -> Result<Value<'m>> {
        self.intrinsic("llvm.stacksave", self.module.ptr(), &[])
    }

    /// Frees what `alloca` took since [`stack_save`](Self::stack_save).
    #[track_caller]
    pub fn stack_restore(&self, saved: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.procedure("llvm.stackrestore", &[saved.into()])
    }

    /// Sets up the target's `va_list` at this address for the further arguments of the function.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let f = module.add_function("f", module.variadic_fn_type(module.i32(), &[module.i32()])?)?;
    /// let b = Builder::at_end(f.add_block("entry"));
    /// let va_list = module.i64().array(4)?; // large enough for x86-64 and AArch64
    /// let (list, copy) = (b.alloca(va_list)?, b.alloca(va_list)?);
    /// b.va_start(list)?;
    /// b.va_copy(copy, list)?;
    /// assert_eq!(b.va_arg(module.i32(), copy)?.ty(), module.i32());
    /// b.va_end(copy)?;
    /// b.va_end(list)?;
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn va_start(&self, list: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let function = self.function()?;
        if !function.value_type().is_variadic() {
            fail!(
                InvalidArgument,
                "`va_start` needs a variadic function, and `{}` is not",
                function.name()
            );
        }
        self.procedure("llvm.va_start", &[list.into()])
    }

    /// Copies a `va_list`. [`va_start`](Self::va_start) has an example.
    #[track_caller]
    pub fn va_copy(
        &self,
        to: impl Into<Value<'m>>,
        from: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        self.procedure("llvm.va_copy", &[to.into(), from.into()])
    }

    /// Ends the use of a `va_list`. [`va_start`](Self::va_start) has an example.
    #[track_caller]
    pub fn va_end(&self, list: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.procedure("llvm.va_end", &[list.into()])
    }

    /// Stops the program abnormally. Follow it by [`unreachable`](Self::unreachable).
    #[track_caller]
    pub fn trap(&self) -> Result<Value<'m>> {
        self.procedure("llvm.trap", &[])
    }

    /// Promises that an `i1` is true.
    #[track_caller]
    pub fn assume(&self, condition: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.procedure("llvm.assume", &[condition.into()])
    }

    /// The integer `value`, which is likely to equal the constant `likely`.
    #[track_caller]
    pub fn expect(&self, value: impl Into<Value<'m>>, likely: Value<'m>) -> Result<Value<'m>> {
        let value = value.into();
        self.intrinsic("llvm.expect", value.ty(), &[value, likely])
    }

    /// Waits for every thread of the block on an NVIDIA GPU: CUDA's `__syncthreads`.
    #[track_caller]
    pub fn nvvm_barrier(&self) -> Result<Value<'m>> {
        if compat::NVVM_BARRIER_IS_NUMBERED {
            self.procedure("llvm.nvvm.barrier.cta.sync.aligned.all", &[self.module.constant(0)])
        } else {
            self.procedure("llvm.nvvm.barrier0", &[])
        }
    }

    #[track_caller]
    fn procedure(&self, name: &str, args: &[Value<'m>]) -> Result<Value<'m>> {
        self.intrinsic(name, self.module.void(), args)
    }
}
