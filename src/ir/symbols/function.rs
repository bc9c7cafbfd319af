//! Functions.

use std::ffi::CString;
use std::ptr::null;

use crate::error::{Result, fail};
use crate::ir::instructions::block::raw_blocks;
use crate::ir::symbols::is_debug_intrinsic;
use crate::ir::value::{name_bytes, view};
use crate::ir::{Block, CallingConvention, Symbol, Type, Value, check_text};
use crate::sys::LLVMValueRef;
use crate::sys::stack::{SPARE, STACK_FOR_NODE, with_stack};
use crate::{Module, sys};

/// A function. It is a declaration until it has a block.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let f = module.add_function("f", module.fn_type(module.i32(), &[module.i32()])?)?;
/// assert_eq!((f.result_type(), f.params().len(), f.entry()), (module.i32(), 1, None));
///
/// let entry = f.add_block("entry");
/// assert!(f.verify().is_err());
/// Builder::at_end(entry).ret(f.param(0)?)?;
/// f.verify()?;
/// assert!(f.blocks().eq([entry]) && module.functions().eq([f]));
/// assert_eq!(module.find_function("f"), Some(f));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "FunctionValue")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'m> {
    symbol: Symbol<'m>,
}

view!(Function, symbol: Symbol, as_function, "a function");

impl<'m> Value<'m> {
    /// The view of a function.
    #[doc(alias("is_function_value", "into_function_value"))]
    pub fn as_function(self) -> Option<Function<'m>> {
        let symbol = self.as_symbol()?;
        (symbol.class() == sys::LC_VALUE_FUNCTION).then_some(Function { symbol })
    }

    /// The function that it is, or that it is an alias of.
    pub(crate) fn function_behind(self) -> Option<Function<'m>> {
        std::iter::successors(Some(self), |name| name.as_symbol()?.aliasee()).last()?.as_function()
    }
}

/// Functions. [`Function`] has an example.
impl Module {
    /// Declares a function of a [function type](Self::fn_type), under a name that no other symbol
    /// has.
    #[track_caller]
    pub fn add_function<'m>(&'m self, name: &str, ty: Type<'m>) -> Result<Function<'m>> {
        self.check_type(ty)?;
        if ty.signature().is_none() {
            fail!(
                TypeMismatch.found(ty),
                "the function `{name}` needs a function type, not `{ty}`"
            );
        }
        self.check_new_symbol(name)?;
        // SAFETY: the module and the function type are live, and the name is free.
        let raw = unsafe { sys::lc_add_function(self.raw(), sys::lend(name), ty.raw()) };
        Ok(Function { symbol: self.declare_symbol(raw, ty) })
    }

    /// The function of this name and type, which is declared if the module lacks it.
    #[track_caller]
    pub fn find_or_add_function<'m>(&'m self, name: &str, ty: Type<'m>) -> Result<Function<'m>> {
        match self.find_function(name) {
            Some(known) if known.value_type() == ty => Ok(known),
            _ => self.add_function(name, ty),
        }
    }

    /// The function of this name.
    #[doc(alias = "get_function")]
    pub fn find_function(&self, name: &str) -> Option<Function<'_>> {
        self.find_symbol(name)?.as_function()
    }

    /// The functions, declarations included.
    #[doc(alias = "get_functions", alias = "get_first_function")]
    #[doc(alias = "get_last_function")]
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        // SAFETY: the module is live. The list is read at once, since printing may free the
        // declarations that are left out.
        let all =
            unsafe { sys::list(sys::LLVMGetFirstFunction(self.raw()), sys::LLVMGetNextFunction) };
        let shown: Vec<_> = all.filter(|&raw| !is_debug_intrinsic(&name_bytes(raw))).collect();
        shown.into_iter().map(|raw| Function { symbol: self.symbol_from(raw) })
    }
}

impl<'m> Function<'m> {
    /// The type of its result.
    pub fn result_type(self) -> Type<'m> {
        self.value_type().result().unwrap_or_else(|| self.module().void())
    }

    /// A parameter, counting from 0.
    #[doc(alias = "get_nth_param", alias = "get_first_param")]
    #[track_caller]
    pub fn param(self, index: usize) -> Result<Value<'m>> {
        match self.value_type().params().unwrap_or_default().get(index) {
            // SAFETY: the function is live and has that parameter.
            Some(&ty) => Ok(Value::new(unsafe { sys::LLVMGetParam(self.raw(), index as u32) }, ty)),
            None => fail!(
                InvalidArgument,
                "`{}`, a `{}`, has no parameter {index}",
                self.name(),
                self.value_type()
            ),
        }
    }

    /// The parameters.
    #[doc(alias = "get_params", alias = "get_param_iter")]
    #[doc(alias = "count_params", alias = "get_last_param")]
    pub fn params(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        let types = self.value_type().params().unwrap_or_default();
        // SAFETY: the function is live and has a parameter of each type.
        let param = move |index| unsafe { sys::LLVMGetParam(self.raw(), index as u32) };
        (0..types.len()).map(move |index| Value::new(param(index), types[index]))
    }

    /// Adds an empty block at the end. The first block is the entry, and the name is only a hint.
    #[doc(alias = "append_basic_block")]
    #[inline]
    pub fn add_block(self, name: &str) -> Block<'m> {
        self.module().state().unverified.add(self.raw());
        // SAFETY: the function is live.
        let block = Block::new(unsafe { sys::lc_block_create(self.raw()) }, self.module());
        self.module().hint_name(block.as_raw_value(), name);
        block
    }

    /// The first block, unless it is a declaration.
    #[doc(alias = "get_first_basic_block")]
    pub fn entry(self) -> Option<Block<'m>> {
        let first = raw_blocks(self.raw()).next()?;
        self.module().state().unverified.add(self.raw());
        Some(Block::new(first, self.module()))
    }

    /// The blocks that it has now, in order.
    #[doc(alias = "get_basic_blocks", alias = "get_basic_block_iter")]
    #[doc(alias = "count_basic_blocks")]
    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        let module = self.module();
        module.state().unverified.add(self.raw());
        let all = raw_blocks(self.raw());
        let shown: Vec<_> = all.filter(|&raw| module.shows_block(raw)).collect();
        shown.into_iter().map(move |raw| Block::new(raw, module))
    }

    /// [Verifies](Module::verify) this function alone, while others may be unfinished.
    #[track_caller]
    pub fn verify(self) -> Result<()> {
        self.check_nothing_detached()?;
        if self.is_plainly_valid() {
            return Ok(());
        }
        // SAFETY: the function is live.
        let is_valid =
            |error| self.module().walk(|| unsafe { sys::lc_function_verify(self.raw(), error) });
        sys::attempt(crate::ErrorKind::Verify, |error| is_valid(error).then_some(())).map_err(
            |error| {
                error
                    .in_function(self.name())
                    .context(format_args!("the function `{}` is not valid", self.name()))
            },
        )
    }

    /// Takes no more time or stack than this function needs, however large the module is.
    fn is_plainly_valid(self) -> bool {
        let mut reached = 0;
        let mut verify = |most: usize| {
            let stack_need = most.saturating_mul(STACK_FOR_NODE);
            // SAFETY: the function is live, and LLVM does not tie it to a thread.
            let is_valid = unsafe {
                with_stack(stack_need, || {
                    sys::lc_function_verify_quickly(self.raw(), most, &mut reached)
                })
            };
            (is_valid, reached)
        };
        match verify(SPARE / STACK_FOR_NODE) {
            (false, reached) if reached > SPARE / STACK_FOR_NODE => verify(reached).0,
            (is_valid, _) => is_valid,
        }
    }

    /// The calling convention.
    #[doc(alias = "get_call_conventions")]
    pub fn calling_convention(self) -> CallingConvention {
        // SAFETY: the function is live.
        CallingConvention::from_number(unsafe { sys::LLVMGetFunctionCallConv(self.raw()) })
    }

    /// Sets the calling convention of the function and of its calls, present and future, that
    /// name it or an alias of it.
    #[doc(alias = "set_call_conventions")]
    #[track_caller]
    pub fn set_calling_convention(self, convention: CallingConvention) -> Result<()> {
        convention.check(self.value_type())?;
        // SAFETY: the function is live, and the convention is in range.
        unsafe { sys::lc_function_set_convention(self.raw(), convention.number()) };
        Ok(())
    }

    /// Makes it an entry point on the GPU that the module's triple names: NVPTX, AMDGPU or SPIR.
    /// For a CPU it stays an ordinary function, so one generator serves both.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// module.set_triple("nvptx64-nvidia-cuda")?;
    /// let kernel = module.add_function("kernel", module.fn_type(module.void(), &[])?)?;
    /// kernel.mark_kernel()?;
    /// assert_eq!(kernel.calling_convention(), CallingConvention::PTX_KERNEL);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn mark_kernel(self) -> Result<()> {
        if !self.result_type().is_void() || self.value_type().is_variadic() {
            fail!(
                TypeMismatch,
                "a kernel returns `void` and is not variadic, unlike `{}`",
                self.value_type()
            );
        }
        if self.module().triple().is_empty() {
            fail!(
                InvalidArgument,
                "set the module's target before marking `{}` as a kernel",
                self.name()
            );
        }
        self.set_calling_convention(match self.module().architecture().as_str() {
            "nvptx" | "nvptx64" => CallingConvention::PTX_KERNEL,
            "amdgcn" => CallingConvention::AMDGPU_KERNEL,
            spir if spir.starts_with("spir") => CallingConvention::SPIR_KERNEL,
            _ => return Ok(()),
        })
    }

    /// Its [personality](Self::set_personality), if that is a function or an alias of one.
    #[doc(alias = "get_personality_function")]
    pub fn personality(self) -> Option<Function<'m>> {
        // SAFETY: the function is live and has a personality.
        let raw =
            self.has_personality().then(|| unsafe { sys::LLVMGetPersonalityFn(self.raw()) })?;
        self.module().value_from(raw).function_behind()
    }

    /// Sets the routine that the unwinder consults for its
    /// [landing pads](crate::Builder::landing_pad).
    /// [`Builder::landing_pad`](crate::Builder::landing_pad) has an example.
    #[doc(alias = "set_personality_function")]
    #[track_caller]
    pub fn set_personality(self, personality: Function<'m>) -> Result<()> {
        self.module().check_value(personality.into())?;
        // SAFETY: both are live functions of one module.
        unsafe { sys::LLVMSetPersonalityFn(self.raw(), personality.raw()) };
        Ok(())
    }

    /// Whether it has a [personality](Self::set_personality).
    #[doc(alias = "has_personality_function")]
    pub fn has_personality(self) -> bool {
        // SAFETY: the function is live.
        unsafe { sys::LLVMHasPersonalityFn(self.raw()) != 0 }
    }

    /// If it is one of the host's intrinsics, its name without the type suffixes.
    #[doc(alias = "get_intrinsic_id")]
    pub fn intrinsic_name(self) -> Option<String> {
        // SAFETY: the function is live.
        let name = sys::text(|name| unsafe { sys::lc_intrinsic_name(self.raw(), name) });
        (!name.is_empty()).then_some(name)
    }

    /// The name of its [garbage collector](Self::set_gc), or an empty string.
    #[doc(alias = "get_gc")]
    pub fn gc(self) -> String {
        // SAFETY: the function is live, and the name is null or ends in a NUL.
        unsafe { sys::borrowed_string(sys::LLVMGetGC(self.raw())) }
    }

    /// Names the garbage collector that it works with; an empty name takes that back. Code is
    /// generated for `statepoint-example`, `coreclr`, `shadow-stack`, `erlang` and `ocaml`.
    /// [`Statepoint`](crate::Statepoint) has an example.
    #[track_caller]
    pub fn set_gc(self, name: &str) -> Result<()> {
        check_text("the name of a collector", name)?;
        let text = CString::new(name).unwrap_or_default();
        self.module().state().unverified.add(self.raw());
        // SAFETY: the function is live, and the name is null or ends in a NUL.
        unsafe { sys::LLVMSetGC(self.raw(), if name.is_empty() { null() } else { text.as_ptr() }) };
        Ok(())
    }

    /// The function after it in its module, as [`Module::functions`] shows them.
    #[doc(alias = "get_next_function")]
    pub fn next(self) -> Option<Function<'m>> {
        self.neighbour(sys::LLVMGetNextFunction)
    }

    /// The function before it in its module.
    #[doc(alias = "get_previous_function")]
    pub fn previous(self) -> Option<Function<'m>> {
        self.neighbour(sys::LLVMGetPreviousFunction)
    }

    fn neighbour(self, step: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> Option<Self> {
        // SAFETY: the function is live, and the module's list is read at once.
        let mut others = unsafe { sys::list(self.raw(), step) }.skip(1);
        let raw = others.find(|&raw| !is_debug_intrinsic(&name_bytes(raw)))?;
        Some(Function { symbol: self.module().symbol_from(raw) })
    }
}
