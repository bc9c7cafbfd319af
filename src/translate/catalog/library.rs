//! Functions of the C library and of language runtimes.

use super::{Intrinsic, ids};

/// A [pattern](super::patterns) of the library functions whose pointers are all `void *` or
/// `char *`. Old optimisers simplify calls of most of them, and assume those types as they do. The
/// last ones are `new`, `delete`, the exception runtime and Rust's allocator.
pub(crate) const BYTE_FUNCTIONS: &str = "\
    aligned_alloc calloc free malloc memalign mmap munmap realloc reallocf valloc read write \
    b{cmp,copy,zero} index rindex mem{ccpy,chr,cmp,cpy,move,pcpy,rchr,set} stp{cpy,ncpy} \
    str{cat,chr,cmp,coll,cpy,cspn,dup,lcat,lcpy,len,pbrk,rchr,spn,str} strn{cat,cmp,cpy,dup,len} \
    ato{f,i,l,ll} {,v}{,s,sn}printf puts __nvvm_reflect \
    __{mem,st}{ccpy,cpy,move,pcpy,set,pncpy,rcat,rcpy,rlcat,rlcpy,rlen,rncat,rncpy}_chk \
    __{,v}{s,sn}printf_chk \
    _Zn{w,a}* _Zd{l,a}* __cxa_{allocate,begin_catch,throw}* __rust_*";

/// Those that take a string and a place for a pointer into it.
pub(crate) const NUMBER_PARSERS: &str = "strto{d,f,l,ld,ll,ul,ull}";

/// The intrinsics that NVIDIA's libdevice has under the same name.
pub(crate) const IN_LIBDEVICE: &[Intrinsic] = &[
    ids::ACOS,
    ids::ASIN,
    ids::ATAN,
    ids::ATAN2,
    ids::COS,
    ids::COSH,
    ids::EXP,
    ids::EXP10,
    ids::EXP2,
    ids::FREXP,
    ids::LDEXP,
    ids::LOG,
    ids::LOG10,
    ids::LOG2,
    ids::POW,
    ids::POWI,
    ids::ROUND,
    ids::SIN,
    ids::SINH,
    ids::TAN,
    ids::TANH,
];

/// The intrinsics that code generators turn into a call of their namesake in C, in every release.
pub(crate) const IN_C_LIBRARY: &[Intrinsic] = &[
    ids::CEIL,
    ids::COS,
    ids::EXP,
    ids::EXP2,
    ids::FLOOR,
    ids::FMA,
    ids::LLRINT,
    ids::LLROUND,
    ids::LOG,
    ids::LOG10,
    ids::LOG2,
    ids::LRINT,
    ids::LROUND,
    ids::NEARBYINT,
    ids::POW,
    ids::RINT,
    ids::ROUND,
    ids::ROUNDEVEN,
    ids::SIN,
    ids::SQRT,
    ids::TRUNC,
];
