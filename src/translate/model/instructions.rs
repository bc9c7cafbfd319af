//! Instructions: a fixed-size record each, with the operands in the body's pool.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use super::{AttrListId, BundlesId, Id, IndicesId, MdId, Span, TypeId, id_type};
use crate::translate::catalog::coded_enum;

id_type!(InstId);
id_type!(
    /// An index into [`Body::calls`](super::Body::calls).
    CallId
);
id_type!(
    /// An index into [`Module::bundle_tags`](super::Module::bundle_tags).
    BundleTag
);
id_type!(DebugRecordId);

/// An index into [`Module::sync_scopes`](super::Module::sync_scopes). It is a byte in LLVM too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SyncScope(u8);

impl SyncScope {
    pub const SINGLE_THREAD: Self = Self(0);
    pub const SYSTEM: Self = Self(1);
    pub const LIMIT: usize = 1 << u8::BITS;

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Id for SyncScope {
    fn new(index: usize) -> Self {
        Self(index as u8)
    }

    fn index(self) -> usize {
        self.index()
    }
}

/// Its name, location and attachments are in tables of the [`Body`](super::Body).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst {
    pub op: Op,
    pub flags: Flags,
    /// The type of the result, `void` if there is none.
    pub ty: TypeId,
    /// See [`Op`] for the order, and [`Body::operands`](super::Body::operands).
    pub operands: Span,
}

const _: () = assert!(size_of::<Inst>() == 24);

/// What an instruction or constant expression does. Each variant lists its operands; blocks are
/// operands like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[target]`
    Br,
    /// `[condition, if true, if false]`
    CondBr,
    /// `[value, default, (case, target)*]`
    Switch,
    /// `[address, target*]`
    IndirectBr,
    Unreachable,
    /// `[exception]`
    Resume,
    /// `[callee, argument*, bundle operand*]`
    Call(CallId),
    /// As `Call`, then `[normal, unwind]`
    Invoke(CallId),
    /// As `Call`, then `[default, indirect*]`
    CallBr(CallId),
    /// `[pad, unwind?]`
    CleanupRet,
    /// `[pad, target]`
    CatchRet,
    /// `[parent pad, handler*, unwind?]`
    CatchSwitch {
        has_unwind: bool,
    },
    /// `[catchswitch, argument*]`
    CatchPad,
    /// `[parent pad, argument*]`
    CleanupPad,
    /// `[clause*]`; a clause of array type is a filter, any other a catch.
    LandingPad {
        cleanup: bool,
    },
    /// `[value]`
    FNeg,
    /// `[value]`
    Freeze,
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[value]`
    Cast(CastOp),
    /// `[left, right]`
    Cmp(Predicate),
    /// `[condition, if true, if false]`
    Select,
    /// `[(value, block)*]`
    Phi,
    /// `[count]`
    Alloca {
        allocated: TypeId,
        align: Option<Align>,
        inalloca: bool,
        swifterror: bool,
    },
    /// `[pointer]`
    Load(Access),
    /// `[pointer, value]`
    Store(Access),
    /// `[pointer, expected, new]`; the access holds the ordering on success.
    CmpXchg {
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    /// `[pointer, value]`
    AtomicRmw {
        op: RmwOp,
        access: Access,
    },
    Fence {
        ordering: Ordering,
        scope: SyncScope,
    },
    /// `[base, index*]`
    Gep {
        source: TypeId,
    },
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[left, right, constant mask]`
    ShuffleVector,
    /// `[aggregate]`, with the path in [`Body::indices`](super::Body::indices)
    ExtractValue(IndicesId),
    /// `[aggregate, value]`
    InsertValue(IndicesId),
    /// `[list]`
    VaArg,
    /// A debug record or, which is only another spelling, a call of `llvm.dbg.*`. See
    /// [`DebugRecord`] for the operands, which may have any type and are not real uses.
    Debug(DebugRecordId),
}

impl Op {
    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Ret | Br
                | CondBr
                | Switch
                | IndirectBr
                | Unreachable
                | Resume
                | Invoke(_)
                | CallBr(_)
                | CleanupRet
                | CatchRet
                | CatchSwitch { .. }
        )
    }

    /// Whether it must be the first of its block after the phis.
    pub fn is_pad(&self) -> bool {
        matches!(
            self,
            Self::LandingPad { .. } | Self::CatchPad | Self::CleanupPad | Self::CatchSwitch { .. }
        )
    }

    #[inline]
    pub fn call_id(self) -> Option<CallId> {
        match self {
            Self::Call(call) | Self::Invoke(call) | Self::CallBr(call) => Some(call),
            _ => None,
        }
    }

    #[inline]
    pub fn is_call(&self) -> bool {
        self.call_id().is_some()
    }

    #[inline]
    pub(super) fn call_id_mut(&mut self) -> Option<&mut CallId> {
        match self {
            Self::Call(call) | Self::Invoke(call) | Self::CallBr(call) => Some(call),
            _ => None,
        }
    }

    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Self::Load(access)
            | Self::Store(access)
            | Self::CmpXchg { access, .. }
            | Self::AtomicRmw { access, .. } => Some(access),
            _ => None,
        }
    }

    /// The type that an `alloca` or a `getelementptr` names besides those of its operands and result.
    #[inline]
    pub fn explicit_type_mut(&mut self) -> Option<&mut TypeId> {
        match self {
            Self::Alloca { allocated: ty, .. } | Self::Gep { source: ty } => Some(ty),
            _ => None,
        }
    }

    #[inline]
    pub fn explicit_type(mut self) -> Option<TypeId> {
        self.explicit_type_mut().copied()
    }

    /// The keyword in text.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Ret => "ret",
            Self::Br | Self::CondBr => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Unreachable => "unreachable",
            Self::Resume => "resume",
            Self::Call(_) => "call",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::CleanupRet => "cleanupret",
            Self::CatchRet => "catchret",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CatchPad => "catchpad",
            Self::CleanupPad => "cleanuppad",
            Self::LandingPad { .. } => "landingpad",
            Self::FNeg => "fneg",
            Self::Freeze => "freeze",
            Self::Binary(op) => op.name(),
            Self::Cast(op) => op.name(),
            Self::Cmp(predicate) if predicate.is_float() => "fcmp",
            Self::Cmp(_) => "icmp",
            Self::Select => "select",
            Self::Phi => "phi",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::AtomicRmw { .. } => "atomicrmw",
            Self::Fence { .. } => "fence",
            Self::Gep { .. } => "getelementptr",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::VaArg => "va_arg",
            Self::Debug(_) => "debug record",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub function_type: TypeId,
    pub attributes: AttrListId,
    pub bundles: Option<BundlesId>,
    /// LLVM's number for the calling convention; 0 is C's.
    pub convention: u16,
    pub tail: Tail,
}

impl Call {
    pub fn new(function_type: TypeId) -> Self {
        Self {
            function_type,
            attributes: AttrListId::EMPTY,
            bundles: None,
            convention: 0,
            tail: Tail::None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tail {
    None,
    May,
    Must,
    Never,
}

/// An operand bundle, which owns the next `len` of its call's bundle operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bundle {
    pub tag: BundleTag,
    pub len: u32,
}

/// How memory is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    /// `None` is the type's ABI alignment, or its size for `cmpxchg` and `atomicrmw`.
    pub align: Option<Align>,
    pub volatile: bool,
    pub ordering: Ordering,
    pub scope: SyncScope,
}

impl Access {
    pub fn plain(align: Option<Align>) -> Self {
        Self { align, volatile: false, ordering: Ordering::NotAtomic, scope: SyncScope::SYSTEM }
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        self.ordering != Ordering::NotAtomic
    }
}

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Align(std::num::NonZeroU8);

impl Align {
    pub const ONE: Self = Self::from_log2(0);

    pub const fn from_log2(log2: u8) -> Self {
        Self(std::num::NonZeroU8::MIN.saturating_add(log2 % u64::BITS as u8))
    }

    /// `None` unless `bytes` is a power of two.
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self::from_log2(bytes.trailing_zeros() as u8))
    }

    pub fn log2(self) -> u8 {
        self.0.get() - 1
    }

    pub fn bytes(self) -> u64 {
        1 << self.log2()
    }

    /// The next multiple of this alignment, saturating.
    pub fn round_up(self, offset: u64) -> u64 {
        offset.checked_next_multiple_of(self.bytes()).unwrap_or(u64::MAX)
    }
}

/// The flags that only add poison or allow optimisation. `INBOUNDS` comes without `NUSW`, which
/// it implies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Flags(u16);

impl Flags {
    /// For telling sets apart; the bits have no meaning outside.
    #[inline]
    pub fn bits(self) -> u16 {
        self.0
    }

    pub const NONE: Self = Self(0);
    pub const NUW: Self = Self(1);
    pub const NSW: Self = Self(1 << 1);
    pub const EXACT: Self = Self(1 << 2);
    pub const DISJOINT: Self = Self(1 << 3);
    pub const NNEG: Self = Self(1 << 4);
    pub const SAMESIGN: Self = Self(1 << 5);
    pub const INBOUNDS: Self = Self(1 << 6);
    pub const NUSW: Self = Self(1 << 7);
    pub const REASSOC: Self = Self(1 << 8);
    pub const NNAN: Self = Self(1 << 9);
    pub const NINF: Self = Self(1 << 10);
    pub const NSZ: Self = Self(1 << 11);
    pub const ARCP: Self = Self(1 << 12);
    pub const CONTRACT: Self = Self(1 << 13);
    pub const AFN: Self = Self(1 << 14);
    /// Each lane of an `atomicrmw` is atomic by itself. Lowering splits it, and never only drops this.
    pub const ELEMENTWISE: Self = Self(1 << 15);
    /// All seven fast-math flags.
    pub const FAST: Self = Self(0x7f << 8);

    /// In the order of text. A keyword for several flags stands before theirs.
    pub const KEYWORDS: [(Self, &str); 16] = [
        (Self::INBOUNDS, "inbounds"),
        (Self::NUSW, "nusw"),
        (Self::NUW, "nuw"),
        (Self::NSW, "nsw"),
        (Self::EXACT, "exact"),
        (Self::DISJOINT, "disjoint"),
        (Self::SAMESIGN, "samesign"),
        (Self::FAST, "fast"),
        (Self::REASSOC, "reassoc"),
        (Self::NNAN, "nnan"),
        (Self::NINF, "ninf"),
        (Self::NSZ, "nsz"),
        (Self::ARCP, "arcp"),
        (Self::CONTRACT, "contract"),
        (Self::AFN, "afn"),
        (Self::NNEG, "nneg"),
    ];

    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Self::KEYWORDS.iter().find(|row| row.1.as_bytes() == name).map(|row| row.0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, all: Self) -> bool {
        self.0 & all.0 == all.0
    }

    #[inline]
    pub fn intersects(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// `|` for constants.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.union(other);
    }
}

impl BitAnd for Flags {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

coded_enum! {
    /// The floating-point ones share the codes of their signed kin in bitcode; theirs here are
    /// our own.
    BinaryOp {
        Add = 0 "add", Sub = 1 "sub", Mul = 2 "mul", UDiv = 3 "udiv", SDiv = 4 "sdiv",
        URem = 5 "urem", SRem = 6 "srem", Shl = 7 "shl", LShr = 8 "lshr", AShr = 9 "ashr",
        And = 10 "and", Or = 11 "or", Xor = 12 "xor",
        FAdd = 16 "fadd", FSub = 17 "fsub", FMul = 18 "fmul", FDiv = 20 "fdiv", FRem = 22 "frem",
    }
}

impl BinaryOp {
    /// What the code of a floating-point operation is above that of its integer kin.
    pub const FLOAT_OFFSET: u64 = Self::FAdd.code();

    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

coded_enum! {
    CastOp {
        Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext", FpToUi = 3 "fptoui",
        FpToSi = 4 "fptosi", UiToFp = 5 "uitofp", SiToFp = 6 "sitofp", FpTrunc = 7 "fptrunc",
        FpExt = 8 "fpext", PtrToInt = 9 "ptrtoint", IntToPtr = 10 "inttoptr",
        BitCast = 11 "bitcast", AddrSpaceCast = 12 "addrspacecast", PtrToAddr = 13 "ptrtoaddr",
    }
}

coded_enum! {
    Predicate {
        FFalse = 0 "false", FOeq = 1 "oeq", FOgt = 2 "ogt", FOge = 3 "oge", FOlt = 4 "olt",
        FOle = 5 "ole", FOne = 6 "one", FOrd = 7 "ord", FUno = 8 "uno", FUeq = 9 "ueq",
        FUgt = 10 "ugt", FUge = 11 "uge", FUlt = 12 "ult", FUle = 13 "ule", FUne = 14 "une",
        FTrue = 15 "true",
        Eq = 32 "eq", Ne = 33 "ne", Ugt = 34 "ugt", Uge = 35 "uge", Ult = 36 "ult",
        Ule = 37 "ule", Sgt = 38 "sgt", Sge = 39 "sge", Slt = 40 "slt", Sle = 41 "sle",
    }
}

impl Predicate {
    pub fn is_float(self) -> bool {
        self < Self::Eq
    }
}

coded_enum! {
    RmwOp {
        Xchg = 0 "xchg", Add = 1 "add", Sub = 2 "sub", And = 3 "and", Nand = 4 "nand",
        Or = 5 "or", Xor = 6 "xor", Max = 7 "max", Min = 8 "min", UMax = 9 "umax",
        UMin = 10 "umin", FAdd = 11 "fadd", FSub = 12 "fsub", FMax = 13 "fmax", FMin = 14 "fmin",
        UIncWrap = 15 "uinc_wrap", UDecWrap = 16 "udec_wrap", USubCond = 17 "usub_cond",
        USubSat = 18 "usub_sat", FMaximum = 19 "fmaximum", FMinimum = 20 "fminimum",
        FMaximumNum = 21 "fmaximumnum", FMinimumNum = 22 "fminimumnum",
    }
}

coded_enum! {
    Ordering {
        NotAtomic = 0 "", Unordered = 1 "unordered", Monotonic = 2 "monotonic",
        Acquire = 3 "acquire", Release = 4 "release", AcqRel = 5 "acq_rel", SeqCst = 6 "seq_cst",
    }
}

/// What an [`Op::Debug`] says. Its operands are the variable's location: one value (a metadata
/// value, the empty tuple, if it is gone), any number if `arg_list`, none for a label. An
/// assignment has its address as one more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DebugRecord {
    pub kind: DebugKind,
    /// The `DILocalVariable` or `DILabel`.
    pub variable: MdId,
    /// `None` for a label only.
    pub expression: Option<MdId>,
    /// The location is a `DIArgList`.
    pub arg_list: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DebugKind {
    Value,
    Declare,
    DeclareValue,
    Assign { id: MdId, address_expression: MdId },
    Label,
}

impl DebugKind {
    /// The function that stands for such a record in the releases that have none.
    pub fn intrinsic_name(self) -> String {
        format!("llvm.dbg.{}", self.name())
    }

    /// What follows `#dbg_` or `llvm.dbg.`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Declare => "declare",
            Self::DeclareValue => "declare_value",
            Self::Assign { .. } => "assign",
            Self::Label => "label",
        }
    }
}
