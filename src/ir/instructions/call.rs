//! Calls that are already built, and calling conventions.

use crate::error::{Result, fail};
use crate::ir::value::view;
use crate::ir::{Function, Instruction, Opcode, Type, Value, coded_enum};
use crate::sys;

pub(in crate::ir) const STATEPOINT: &str = "llvm.experimental.gc.statepoint";
/// Among a statepoint's arguments: what it calls, and the first that it passes on.
pub(in crate::ir) const STATEPOINT_TARGET: usize = 2;
const FIRST_PASSED: usize = 5;

/// A `call` or an `invoke`.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr(), module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let callback = f.param(0)?; // ptr
/// let x = f.param(1)?; // i32
/// let ty = module.fn_type(module.void(), &[module.i32()])?;
/// let call = b.call_indirect(ty, callback, &[x])?.as_call().unwrap();
/// assert_eq!((call.callee()?, call.args()?), (callback, vec![x]));
///
/// call.set_calling_convention(CallingConvention::FAST)?;
/// call.set_tail(TailCall::Allowed)?;
/// call.param_attributes(0)?.add(Attribute::NoUndef)?;
/// assert_eq!((call.calling_convention(), call.tail()), (CallingConvention::FAST, TailCall::Allowed));
/// assert!(call.to_string().starts_with("tail call fastcc void"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "CallSiteValue")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call<'m> {
    instruction: Instruction<'m>,
}

view!(Call, instruction: Instruction, as_call, "a call");

/// How arguments and results are passed.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
/// f.set_calling_convention(CallingConvention::from_number(9))?;
/// assert_eq!(f.calling_convention(), CallingConvention::COLD);
/// assert_eq!(CallingConvention::C.number(), 0);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallingConvention(u32);

impl CallingConvention {
    /// That of C on the target, and the default.
    pub const C: Self = Self(0);
    /// Whatever is fastest. It allows tail calls.
    pub const FAST: Self = Self(8);
    /// For functions that are rarely called.
    pub const COLD: Self = Self(9);
    /// That of the Glasgow Haskell Compiler, in which no register is saved.
    pub const GHC: Self = Self(10);
    /// The callee saves most registers.
    pub const PRESERVE_MOST: Self = Self(14);
    /// The callee saves nearly all registers.
    pub const PRESERVE_ALL: Self = Self(15);
    /// That of Swift.
    pub const SWIFT: Self = Self(16);
    /// A call in tail position never grows the stack, whatever the signatures.
    pub const TAIL: Self = Self(18);
    /// `__stdcall` on 32-bit x86.
    pub const X86_STDCALL: Self = Self(64);
    /// `__fastcall` on 32-bit x86.
    pub const X86_FASTCALL: Self = Self(65);
    /// A CUDA kernel; see [`Function::mark_kernel`].
    pub const PTX_KERNEL: Self = Self(71);
    /// An ordinary function of SPIR, such as an OpenCL built-in.
    pub const SPIR_FUNCTION: Self = Self(75);
    /// An OpenCL kernel; see [`Function::mark_kernel`].
    pub const SPIR_KERNEL: Self = Self(76);
    /// That of System V on x86-64, whatever the system.
    pub const X86_64_SYSV: Self = Self(78);
    /// That of Windows on x86-64 and AArch64, whatever the system.
    pub const WIN64: Self = Self(79);
    /// An AMD GPU kernel; see [`Function::mark_kernel`].
    pub const AMDGPU_KERNEL: Self = Self(91);

    const LARGEST: u32 = 1023;

    /// The convention that IR writes as `cc N`.
    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// LLVM's number for it.
    pub const fn number(self) -> u32 {
        self.0
    }

    #[track_caller]
    pub(in crate::ir) fn check(self, signature: Type<'_>) -> Result<()> {
        if self.0 > Self::LARGEST {
            fail!(
                InvalidArgument,
                "calling conventions go up to {}, not {}",
                Self::LARGEST,
                self.0
            );
        }
        if signature.is_variadic() && [Self::FAST, Self::COLD, Self::PTX_KERNEL].contains(&self) {
            fail!(
                InvalidArgument,
                "calling convention {} has no variadic form for `{signature}`",
                self.0
            );
        }
        Ok(())
    }
}

coded_enum! {
    /// Whether a call may reuse its caller's stack frame. [`Call`] has an example.
    TailCall {
        /// The optimiser decides.
        Unspecified = 0,
        /// It may: the callee does not touch the caller's allocas.
        Allowed = 1,
        /// It must. The call has to be followed by a `ret` of its result.
        Required = 2,
        /// It must not.
        Forbidden = 3,
    }
}

impl<'m> Value<'m> {
    /// The view of a `call` or an `invoke`.
    pub fn as_call(self) -> Option<Call<'m>> {
        let instruction = self.as_instruction()?;
        matches!(instruction.opcode(), Opcode::Call | Opcode::Invoke)
            .then_some(Call { instruction })
    }
}

impl<'m> Value<'m> {
    /// Whether it is a call of the intrinsic with this name, given without suffixes.
    pub(in crate::ir) fn calls_intrinsic(self, name: &str) -> bool {
        let callee = self.as_call().and_then(Call::called_function);
        callee.and_then(Function::intrinsic_name).is_some_and(|own| own == name)
    }

    /// The value, unless it is a call or another instruction that gives nothing.
    #[doc(alias("try_as_basic_value", "basic", "is_basic", "unwrap_basic", "expect_basic"))]
    pub fn non_void(self) -> Option<Value<'m>> {
        (!self.ty().is_void()).then_some(self)
    }
}

impl<'m> Call<'m> {
    /// What it calls: a function, a pointer or inline assembly.
    #[track_caller]
    pub fn callee(self) -> Result<Value<'m>> {
        self.live_block()?;
        Ok(self.operand_at(self.callee_slot()).unconverted())
    }

    /// The function that it calls, unless it goes through an alias, a pointer or assembly.
    #[doc(alias = "get_called_fn_value")]
    pub fn called_function(self) -> Option<Function<'m>> {
        self.callee().ok()?.as_function()
    }

    /// The arguments, less any that are metadata.
    #[doc(alias = "count_arguments")]
    #[track_caller]
    pub fn args(self) -> Result<Vec<Value<'m>>> {
        self.live_block()?;
        let slots = self.operand_slots().into_iter().filter(|&slot| slot < self.arg_count());
        Ok(slots.map(|slot| self.operand_at(slot).unconverted()).collect())
    }

    /// The calling convention.
    #[doc(alias = "get_call_convention")]
    pub fn calling_convention(self) -> CallingConvention {
        // SAFETY: the call is live.
        CallingConvention(unsafe { sys::LLVMGetInstructionCallConv(self.raw()) })
    }

    /// Sets the convention of an indirect call. A call of a function, or of an alias of one, has
    /// that function's.
    #[doc(alias = "set_call_convention")]
    #[track_caller]
    pub fn set_calling_convention(self, convention: CallingConvention) -> Result<()> {
        convention.check(self.signature())?;
        let callee = self.callee()?.function_behind();
        if let Some(callee) = callee.filter(|callee| callee.calling_convention() != convention) {
            fail!(
                InvalidArgument,
                "a call of `{0}` has the convention of `{0}`; set it there",
                callee.name()
            );
        }
        // SAFETY: the call is live, and the convention is in range.
        unsafe { sys::LLVMSetInstructionCallConv(self.raw(), convention.0) };
        Ok(())
    }

    /// Whether it may reuse its caller's stack frame.
    #[doc(alias = "get_tail_call_kind", alias = "is_tail_call")]
    pub fn tail(self) -> TailCall {
        let code = self.flag(sys::LC_FLAG_TAIL).unwrap_or(0);
        TailCall::from_code(code as u32).unwrap_or(TailCall::Unspecified)
    }

    /// Says whether it may, or must, reuse its caller's stack frame.
    #[doc(alias = "set_tail_call_kind", alias = "set_tail_call")]
    #[track_caller]
    pub fn set_tail(self, tail: TailCall) -> Result<()> {
        if let Some(caller) = self.function().filter(|_| tail == TailCall::Required) {
            self.check_can_replace(caller)?;
        }
        self.set_flag(sys::LC_FLAG_TAIL, tail.code().into(), "be a tail call").map(drop)
    }

    #[track_caller]
    fn check_can_replace(self, caller: Function<'m>) -> Result<()> {
        let (own, convention) = (self.signature(), self.calling_convention());
        if convention != caller.calling_convention() {
            fail!(
                InvalidArgument,
                "a required tail call needs the convention of `{}`",
                caller.name()
            );
        }
        let fits = match convention {
            CallingConvention::TAIL => self.ty() == caller.result_type(),
            _ => own == caller.value_type(),
        };
        if !fits {
            fail!(
                TypeMismatch,
                "a required tail call of a `{own}` cannot replace `{}`, a `{}`",
                caller.name(),
                caller.value_type()
            );
        }
        Ok(())
    }

    /// The function type that the call states, with no declared pointees.
    #[doc(alias = "get_called_fn_type")]
    pub fn signature(self) -> Type<'m> {
        // SAFETY: the call is live.
        self.module().undeclared_type(unsafe { sys::LLVMGetCalledFunctionType(self.raw()) })
    }

    pub(in crate::ir) fn arg_count(self) -> u32 {
        // SAFETY: the call is live.
        unsafe { sys::LLVMGetNumArgOperands(self.raw()) }
    }

    pub(in crate::ir) fn callee_slot(self) -> u32 {
        // SAFETY: the call is live.
        unsafe { sys::LLVMGetNumOperands(self.raw()) as u32 - 1 }
    }

    #[track_caller]
    pub(in crate::ir) fn check_new_callee(self, callee: Value<'m>) -> Result<()> {
        match callee.as_function() {
            Some(function)
                if function.value_type() != self.signature() || function.is_reserved() =>
            {
                fail!(
                    TypeMismatch,
                    "`{}`, a `{}`, cannot become the callee of a call of a `{}`",
                    function.name(),
                    function.value_type(),
                    self.signature()
                )
            }
            _ => Ok(()),
        }
    }

    /// Makes a call that has become direct pass its arguments as its callee takes them.
    pub(in crate::ir) fn follow_callee(self) {
        if self.calls_intrinsic(STATEPOINT) {
            return self.follow_target();
        }
        let Some(callee) = self.callee().ok().and_then(Value::function_behind) else { return };
        // SAFETY: the call is live.
        unsafe { sys::LLVMSetInstructionCallConv(self.raw(), callee.calling_convention().0) };
        // LLVM does not look for attributes behind an alias, or the cast that typed mode may need.
        let is_hidden = self.raw_operand(self.callee_slot()) != callee.raw();
        if is_hidden && callee.value_type() == self.signature() {
            self.result_attributes().pass_as(callee.result_attributes());
            for index in 0..callee.params().len() {
                if let (Ok(own), Ok(theirs)) =
                    (self.param_attributes(index), callee.param_attributes(index))
                {
                    own.pass_as(theirs);
                }
            }
        }
    }

    /// The same for a statepoint, which calls one of its arguments.
    fn follow_target(self) {
        let Some(target) = self.operand(STATEPOINT_TARGET).ok().and_then(Value::function_behind)
        else {
            return;
        };
        // SAFETY: the call is live.
        unsafe { sys::LLVMSetInstructionCallConv(self.raw(), target.calling_convention().0) };
        for index in 0..target.params().len() {
            if let (Ok(own), Ok(theirs)) =
                (self.param_attributes(FIRST_PASSED + index), target.param_attributes(index))
            {
                own.pass_as(theirs);
            }
        }
    }

    /// Makes a pointer argument point to `pointee`, as an attribute with a type demands in typed
    /// mode. The call was not erased.
    #[track_caller]
    pub(in crate::ir) fn retype_arg(self, slot: u32, pointee: Type<'m>) -> Result<()> {
        let (arg, at) = (self.operand_at(slot), self.cursor_before());
        let wanted = pointee.pointer_in_valid(arg.ty().address_space().unwrap_or(0));
        if arg.ty().raw() == wanted.raw() {
            return Ok(());
        }
        let signature = self.signature();
        let mut params = signature.params().unwrap_or_default().to_vec();
        if let Some(param) = params.get_mut(slot as usize) {
            if self.operand_is_fixed(self.callee_slot()) {
                fail!(
                    PointeeMismatch,
                    "argument {slot} of this intrinsic or assembly does not point to `{pointee}`"
                );
            }
            *param = wanted;
        }
        let signature =
            self.module().signature_type(self.ty(), &params, signature.is_variadic())?;
        let callee = self.operand_at(self.callee_slot());
        let callee = callee
            .converted(signature.pointer_in_valid(callee.ty().address_space().unwrap_or(0)), &at);
        // SAFETY: the argument and the callee get the very types of the new signature.
        unsafe {
            sys::LLVMSetOperand(self.raw(), slot, arg.converted(wanted, &at).raw());
            sys::lc_call_set_callee(self.raw(), signature.raw(), callee.raw());
        }
        Ok(())
    }
}
