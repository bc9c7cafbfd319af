//! Reading instructions.

pub(super) mod addressing;
pub(super) mod block;
mod block_order;
pub(super) mod bundles;
pub(super) mod call;
pub(super) mod conversion_places;
pub(super) mod conversions;
pub(super) mod detached;
mod edges;
pub(super) mod edit;
mod flag_setters;
pub(super) mod flags;
pub(super) mod indexes;
mod moving;
pub(super) mod phi;
mod phi_entries;
pub(super) mod switch;
pub(super) mod uses;

use std::fmt;

use crate::error::{Result, fail};
use crate::ir::value::{class_of, view};
use crate::ir::{Block, FloatPredicate, IntPredicate, Type, Value};
use crate::sys::{self, LLVMValueRef};

/// An instruction. As a [`Value`] it is its result.
///
/// ```
/// use llvm_compat::{Module, Opcode};
///
/// let module = Module::parse("define i32 @f(i32 %x) {\n %y = mul i32 %x, 3\n ret i32 %y\n}")?;
/// let entry = module.find_function("f").unwrap().entry().unwrap();
/// let product = entry.instructions().next().unwrap();
/// assert_eq!(product.opcode(), Opcode::Mul);
/// assert_eq!(product.operands()?[1].to_i64(), Some(3));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "InstructionValue")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction<'m> {
    value: Value<'m>,
}

view!(Instruction, value: Value, as_instruction, "an instruction");

macro_rules! opcodes {
    ($($variant:ident = $keyword:literal,)*) => {
        /// What an instruction does. It prints as its keyword. [`Instruction`] has an example.
        #[doc(alias = "InstructionOpcode")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
            /// An instruction of a host newer than this crate knows.
            Unknown,
        }

        impl Opcode {
            fn from_keyword(keyword: &str) -> Self {
                match keyword {
                    $($keyword => Self::$variant,)*
                    _ => Self::Unknown,
                }
            }
        }

        impl fmt::Display for Opcode {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $keyword,)*
                    Self::Unknown => "unknown",
                })
            }
        }
    };
}

opcodes! {
    Ret = "ret", Br = "br", Switch = "switch", IndirectBr = "indirectbr", Invoke = "invoke",
    CallBr = "callbr", Resume = "resume", Unreachable = "unreachable",
    CleanupRet = "cleanupret", CatchRet = "catchret", CatchSwitch = "catchswitch",
    CatchPad = "catchpad", CleanupPad = "cleanuppad", LandingPad = "landingpad",
    Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem",
    SRem = "srem", Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
    FNeg = "fneg", FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    Alloca = "alloca", Load = "load", Store = "store", Gep = "getelementptr", Fence = "fence",
    CmpXchg = "cmpxchg", AtomicRmw = "atomicrmw",
    Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
    FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
    PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr", Bitcast = "bitcast",
    AddressSpaceCast = "addrspacecast",
    ICmp = "icmp", FCmp = "fcmp", Phi = "phi", Select = "select", Freeze = "freeze", Call = "call",
    VaArg = "va_arg", ExtractElement = "extractelement", InsertElement = "insertelement",
    Shuffle = "shufflevector", ExtractValue = "extractvalue", InsertValue = "insertvalue",
}

impl<'m> Value<'m> {
    /// The view of an instruction.
    #[doc(alias = "as_instruction_value")]
    #[doc(alias("is_instruction_value", "into_instruction_value"))]
    #[doc(alias("instruction", "is_instruction", "unwrap_instruction", "expect_instruction"))]
    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        let value = self.unconverted();
        matches!(value.class(), sys::LC_VALUE_INSTRUCTION | sys::LC_VALUE_PHI)
            .then_some(Instruction { value })
    }
}

impl<'m> Instruction<'m> {
    #[inline]
    pub(crate) fn new(value: Value<'m>) -> Self {
        Self { value }
    }

    /// What it does.
    #[doc(alias = "get_opcode")]
    pub fn opcode(self) -> Opcode {
        // SAFETY: the instruction is live, and the keyword is a static string.
        let keyword = unsafe {
            let keyword = sys::lc_instruction_opcode(self.raw());
            sys::bytes(keyword.data, keyword.len)
        };
        str::from_utf8(keyword).map_or(Opcode::Unknown, Opcode::from_keyword)
    }

    /// Whether it ends its block.
    pub fn is_terminator(self) -> bool {
        // SAFETY: the instruction is live.
        !unsafe { sys::LLVMIsATerminatorInst(self.raw()) }.is_null()
    }

    /// Whether it is a `br` with a condition.
    pub fn is_conditional(self) -> bool {
        // SAFETY: the instruction is a live terminator.
        self.opcode() == Opcode::Br && unsafe { sys::LLVMGetNumSuccessors(self.raw()) } == 2
    }

    /// Whether it must come first in its block but for phis, to receive an exception.
    pub(in crate::ir) fn is_pad(self) -> bool {
        use Opcode::{CatchPad, CatchSwitch, CleanupPad, LandingPad};
        matches!(self.opcode(), LandingPad | CatchSwitch | CatchPad | CleanupPad)
    }

    /// Its block, unless the instruction was erased or is [detached](Self::detach).
    #[doc(alias = "get_parent")]
    pub fn block(self) -> Option<Block<'m>> {
        self.holding_block().filter(|block| !block.is_holder())
    }

    /// Its block, or the one that holds it while it is detached.
    pub(in crate::ir) fn holding_block(self) -> Option<Block<'m>> {
        (!self.is_erased()).then(|| {
            // SAFETY: the instruction is live.
            Block::new(unsafe { sys::LLVMGetInstructionParent(self.raw()) }, self.module())
        })
    }

    /// The instruction after it in its block, as [`Block::instructions`] shows them.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let slot = Instruction::try_from(b.alloca(module.i8())?)?;
    /// let end = Instruction::try_from(b.ret_void()?)?;
    /// assert_eq!((slot.next(), end.previous(), end.next()), (Some(end), Some(slot), None));
    /// assert_eq!(end.block(), f.entry());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "get_next_instruction")]
    pub fn next(self) -> Option<Instruction<'m>> {
        self.neighbour(sys::LLVMGetNextInstruction)
    }

    /// The instruction before it in its block.
    #[doc(alias = "get_previous_instruction")]
    pub fn previous(self) -> Option<Instruction<'m>> {
        self.neighbour(sys::LLVMGetPreviousInstruction)
    }

    fn neighbour(self, step: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> Option<Self> {
        let module = self.block()?.module();
        // SAFETY: the instruction is live and in a block, whose list is read at once.
        let found =
            unsafe { sys::list(self.raw(), step) }.skip(1).find(|&raw| module.shows(raw))?;
        Some(Self::new(module.value_from(found)))
    }

    /// The values that it uses. A call has its arguments and then its callee.
    ///
    /// Blocks, the cases of a `switch` and metadata are not values: see
    /// [`Block::successors`] and [`Switch::cases`](crate::Switch::cases).
    #[doc(alias = "get_operands", alias = "get_num_operands")]
    #[track_caller]
    pub fn operands(self) -> Result<Vec<Value<'m>>> {
        self.live_block()?;
        Ok(self
            .operand_slots()
            .into_iter()
            .map(|slot| self.operand_at(slot).unconverted())
            .collect())
    }

    /// The type that it states beside its operands: what an `alloca` makes room for, a GEP steps
    /// over, or a `load` or `store` accesses, or the signature of a call.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let slot = Instruction::try_from(b.alloca(module.f64())?)?;
    /// assert_eq!(slot.stated_type(), Some(module.f64()));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "get_allocated_type", alias = "get_gep_source_element_type")]
    pub fn stated_type(self) -> Option<Type<'m>> {
        match self.opcode() {
            Opcode::Load => Some(self.ty()),
            Opcode::Store => Some(self.operands().ok()?[0].ty()),
            _ => {
                // SAFETY: the instruction is live.
                let raw = sys::non_null(unsafe { sys::lc_instruction_stated_type(self.raw()) })?;
                Some(self.module().undeclared_type(raw))
            }
        }
    }

    /// The predicate of an `icmp`.
    #[doc(alias = "get_icmp_predicate")]
    pub fn int_predicate(self) -> Option<IntPredicate> {
        IntPredicate::from_code(self.flag(sys::LC_FLAG_PREDICATE)? as u32)
    }

    /// The predicate of an `fcmp`.
    #[doc(alias = "get_fcmp_predicate")]
    pub fn float_predicate(self) -> Option<FloatPredicate> {
        FloatPredicate::from_code(self.flag(sys::LC_FLAG_PREDICATE)? as u32)
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    #[doc(alias = "get_indices", alias = "get_num_indices")]
    pub fn member_indices(self) -> Option<Vec<u32>> {
        // SAFETY: the instruction is live and of a kind that has that many indices.
        matches!(self.opcode(), Opcode::ExtractValue | Opcode::InsertValue).then(|| unsafe {
            let count = sys::LLVMGetNumIndices(self.raw()) as usize;
            std::slice::from_raw_parts(sys::LLVMGetIndices(self.raw()), count).to_vec()
        })
    }

    /// LLVM's indices of the [operands](Self::operands) of an instruction that was not erased.
    pub(in crate::ir) fn operand_slots(self) -> Vec<u32> {
        // SAFETY: the instruction is live and has its operands.
        unsafe {
            // Hosts differ in whether the cases of a switch are operands.
            let count = match self.opcode() {
                Opcode::Switch => 1,
                _ => sys::LLVMGetNumOperands(self.raw()) as u32,
            };
            let class = |slot| class_of(sys::LLVMGetOperand(self.raw(), slot));
            (0..count)
                .filter(|&slot| {
                    !matches!(class(slot), sys::LC_VALUE_BLOCK | sys::LC_VALUE_METADATA)
                })
                .collect()
        }
    }

    /// `slot` is LLVM's index of an operand that is a value.
    pub(in crate::ir) fn operand_at(self, slot: u32) -> Value<'m> {
        self.module().value_from(self.raw_operand(slot))
    }

    pub(in crate::ir) fn raw_operand(self, slot: u32) -> LLVMValueRef {
        // SAFETY: callers have checked that the instruction was not erased, and know the slot.
        unsafe { sys::LLVMGetOperand(self.raw(), slot) }
    }

    /// As [`holding_block`](Self::holding_block), so it must not reach the user.
    #[track_caller]
    pub(in crate::ir) fn live_block(self) -> Result<Block<'m>> {
        match self.holding_block() {
            Some(block) => Ok(block),
            None => fail!(InvalidHandle, "the `{}` instruction was erased", self.opcode()),
        }
    }
}
