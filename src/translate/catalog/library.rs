//! Functions of the C library and of language runtimes.

use super::{Intrinsic, ids};

/// Library functions whose pointers are all `void *` or `char *`. The callers of one that is
/// called only once would otherwise suggest their own type.
pub(crate) const BYTE_FUNCTIONS: &[&str] = &[
    "aligned_alloc",
    "bcmp",
    "calloc",
    "free",
    "malloc",
    "memalign",
    "memchr",
    "memcmp",
    "memcpy",
    "memmove",
    "memset",
    "mmap",
    "munmap",
    "read",
    "realloc",
    "strcmp",
    "strcpy",
    "strlen",
    "strncmp",
    "strncpy",
    "vprintf",
    "write",
];

/// The same for whole families: `new`, `delete`, the exception runtime and Rust's allocator.
pub(crate) const BYTE_FUNCTION_PREFIXES: &[&str] = &[
    "_Znw",
    "_Zna",
    "_Zdl",
    "_Zda",
    "__cxa_allocate",
    "__cxa_begin_catch",
    "__cxa_throw",
    "__rust_",
];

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
