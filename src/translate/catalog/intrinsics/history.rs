//! What the generated table cannot say: which names and signatures are forms of one intrinsic.

use crate::translate::catalog::{Intrinsic, Releases, ids, releases};

/// What releases older than the table have, with the release that brought it.
pub(crate) const BEFORE_THE_TABLE: &[(Releases, &[Intrinsic])] = &[
    (
        releases!(3.2),
        &[
            ids::ADJUST_TRAMPOLINE,
            ids::ANNOTATION,
            ids::BSWAP,
            ids::CONVERT_FROM_FP16,
            ids::CONVERT_TO_FP16,
            ids::COS,
            ids::CTLZ,
            ids::CTPOP,
            ids::CTTZ,
            ids::DEBUGTRAP,
            ids::DONOTHING,
            ids::EH_DWARF_CFA,
            ids::EH_RETURN_I32,
            ids::EH_RETURN_I64,
            ids::EH_TYPEID_FOR,
            ids::EH_UNWIND_INIT,
            ids::EXP,
            ids::EXP2,
            ids::EXPECT,
            ids::FABS,
            ids::FLOOR,
            ids::FLT_ROUNDS,
            ids::FMA,
            ids::FMULADD,
            ids::FRAMEADDRESS,
            ids::GCREAD,
            ids::GCROOT,
            ids::GCWRITE,
            ids::INIT_TRAMPOLINE,
            ids::INVARIANT_END,
            ids::INVARIANT_START,
            ids::LIFETIME_END,
            ids::LIFETIME_START,
            ids::LOG,
            ids::LOG10,
            ids::LOG2,
            ids::MEMCPY,
            ids::MEMMOVE,
            ids::MEMSET,
            ids::NVVM_PTR_CONSTANT_TO_GEN,
            ids::NVVM_PTR_GEN_TO_CONSTANT,
            ids::NVVM_PTR_GEN_TO_GLOBAL,
            ids::NVVM_PTR_GEN_TO_LOCAL,
            ids::NVVM_PTR_GEN_TO_SHARED,
            ids::NVVM_PTR_GLOBAL_TO_GEN,
            ids::NVVM_PTR_LOCAL_TO_GEN,
            ids::NVVM_PTR_SHARED_TO_GEN,
            ids::OBJECTSIZE,
            ids::PCMARKER,
            ids::POW,
            ids::POWI,
            ids::PREFETCH,
            ids::PTR_ANNOTATION,
            ids::READCYCLECOUNTER,
            ids::RETURNADDRESS,
            ids::SADD_WITH_OVERFLOW,
            ids::SIN,
            ids::SMUL_WITH_OVERFLOW,
            ids::SQRT,
            ids::SSUB_WITH_OVERFLOW,
            ids::STACKPROTECTOR,
            ids::STACKRESTORE,
            ids::STACKSAVE,
            ids::TRAP,
            ids::UADD_WITH_OVERFLOW,
            ids::UMUL_WITH_OVERFLOW,
            ids::USUB_WITH_OVERFLOW,
            ids::VA_COPY,
            ids::VA_END,
            ids::VA_START,
            ids::VAR_ANNOTATION,
        ],
    ),
    (releases!(3.3), &[ids::CEIL, ids::NEARBYINT, ids::RINT, ids::TRUNC]),
    (releases!(3.4), &[ids::COPYSIGN, ids::ROUND]),
    (releases!(3.5), &[ids::CLEAR_CACHE, ids::READ_REGISTER, ids::WRITE_REGISTER]),
    (releases!(3.6), &[ids::ASSUME, ids::MAXNUM, ids::MINNUM]),
];

/// Intrinsics whose old forms later releases do not upgrade as they read, by their names' start.
pub(crate) const NEVER_UPGRADED: &str = "AMDGPU. amdgcn. bitset. convertf converts convertu hexagon. \
    experimental.vector.reduce.fadd experimental.vector.reduce.fmul longjmp matrix.columnwise. \
    mips. ptx. r600. setjmp siglongjmp sigsetjmp stackprotectorcheck";

/// Intrinsics whose signature only became more general, or whose changes lowering undoes.
pub(crate) const ONE_MEANING_THROUGHOUT: &[Intrinsic] = &[
    ids::ADDRESSOFRETURNADDRESS,
    ids::CLEAR_CACHE,
    ids::EH_TYPEID_FOR,
    ids::FRAMEADDRESS,
    ids::INVARIANT_END,
    ids::INVARIANT_START,
    ids::LIFETIME_END,
    ids::LIFETIME_START,
    ids::MASKED_GATHER,
    ids::MASKED_LOAD,
    ids::MASKED_SCATTER,
    ids::MASKED_STORE,
    ids::MEMCPY,
    ids::MEMMOVE,
    ids::MEMSET,
    ids::OBJECTSIZE,
    ids::POWI,
    ids::PREFETCH,
    ids::PTRMASK,
    ids::RETURNADDRESS,
    ids::SADD_WITH_OVERFLOW,
    ids::SMUL_WITH_OVERFLOW,
    ids::SPONENTRY,
    ids::SSUB_WITH_OVERFLOW,
    ids::STACKRESTORE,
    ids::STACKSAVE,
    ids::THREAD_POINTER,
    ids::UADD_WITH_OVERFLOW,
    ids::UMUL_WITH_OVERFLOW,
    ids::USUB_WITH_OVERFLOW,
    ids::VA_COPY,
    ids::VA_END,
    ids::VA_START,
];

/// Old and new names of one intrinsic with one signature.
pub(crate) const RENAMED: &[(Intrinsic, Intrinsic)] = &[
    (ids::AARCH64_NEON_ADDP, ids::AARCH64_NEON_FADDP),
    (ids::FLT_ROUNDS, ids::GET_ROUNDING),
    (ids::INVARIANT_GROUP_BARRIER, ids::LAUNDER_INVARIANT_GROUP),
    (ids::EXPERIMENTAL_STEPVECTOR, ids::STEPVECTOR),
    (ids::EXPERIMENTAL_VECTOR_DEINTERLEAVE2, ids::VECTOR_DEINTERLEAVE2),
    (ids::EXPERIMENTAL_VECTOR_EXTRACT, ids::VECTOR_EXTRACT),
    (ids::EXPERIMENTAL_VECTOR_INSERT, ids::VECTOR_INSERT),
    (ids::EXPERIMENTAL_VECTOR_INTERLEAVE2, ids::VECTOR_INTERLEAVE2),
    (ids::EXPERIMENTAL_VECTOR_PARTIAL_REDUCE_ADD, ids::VECTOR_PARTIAL_REDUCE_ADD),
    (ids::EXPERIMENTAL_VECTOR_REVERSE, ids::VECTOR_REVERSE),
    (ids::EXPERIMENTAL_VECTOR_SPLICE, ids::VECTOR_SPLICE),
];

/// Intrinsics that gained a suffix for an address space.
pub(crate) const GAINED_A_SUFFIX: &[Intrinsic] = &[
    ids::ADDRESSOFRETURNADDRESS,
    ids::CLEAR_CACHE,
    ids::EH_TYPEID_FOR,
    ids::FRAMEADDRESS,
    ids::INVARIANT_END,
    ids::INVARIANT_START,
    ids::LIFETIME_END,
    ids::LIFETIME_START,
    ids::PREFETCH,
    ids::RETURNADDRESS,
    ids::SPONENTRY,
    ids::STACKRESTORE,
    ids::STACKSAVE,
    ids::THREAD_POINTER,
    ids::VA_COPY,
    ids::VA_END,
    ids::VA_START,
];

/// Intrinsics that gained a last suffix, for an address space, in these releases. In another space
/// than 0 they are expanded, or dropped as hints.
pub(crate) const GAINED_A_LAST_SUFFIX: &[(&[Intrinsic], Releases)] = &[
    (&[ids::ANNOTATION, ids::PTR_ANNOTATION, ids::VAR_ANNOTATION], releases!(16)),
    (&[ids::MASKED_COMPRESSSTORE, ids::MASKED_EXPANDLOAD], releases!(23)),
];

/// Intrinsics that only inform the optimiser or a tool. Those with a result pass their first
/// argument through.
pub(crate) const HINTS: &[Intrinsic] = &[
    ids::ANNOTATION,
    ids::ASSUME,
    ids::CODEVIEW_ANNOTATION,
    ids::DONOTHING,
    ids::EXPECT_WITH_PROBABILITY,
    ids::EXPERIMENTAL_NOALIAS_SCOPE_DECL,
    ids::FAKE_USE,
    ids::INVARIANT_GROUP_BARRIER,
    ids::LAUNDER_INVARIANT_GROUP,
    ids::PRESERVE_STATIC_OFFSET,
    ids::PSEUDOPROBE,
    ids::PTR_ANNOTATION,
    ids::SIDEEFFECT,
    ids::SSA_COPY,
    ids::STRIP_INVARIANT_GROUP,
    ids::VAR_ANNOTATION,
];

/// The intrinsics that need `elementtype` once pointers are opaque, and on which parameter.
pub(crate) const ELEMENT_TYPED: &[(Intrinsic, usize)] = &[
    (ids::AARCH64_LDAXR, 0),
    (ids::AARCH64_LDXR, 0),
    (ids::AARCH64_STLXR, 1),
    (ids::AARCH64_STXR, 1),
    (ids::ARM_LDAEX, 0),
    (ids::ARM_LDREX, 0),
    (ids::ARM_STLEX, 1),
    (ids::ARM_STREX, 1),
    (ids::EXPERIMENTAL_GC_STATEPOINT, 2),
    (ids::PRESERVE_ARRAY_ACCESS_INDEX, 0),
    (ids::PRESERVE_STRUCT_ACCESS_INDEX, 0),
];

/// How the names start of the intrinsics that an `invoke` can call.
pub(crate) const INVOKED: &str = "coro. donothing experimental.gc.statepoint experimental.patchpoint seh. wasm.rethrow wasm.throw";
