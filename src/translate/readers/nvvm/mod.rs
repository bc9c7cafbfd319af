//! What NVIDIA's libNVVM needs beyond the IR of the LLVM release that it is built on.
//!
//! It takes a subset of that release, and much of what is outside the subset it does not refuse
//! but leaves undefined in the PTX, compiles to something weaker, or crashes on. Most of these
//! passes run before lowering, while the module still says what it means; the rest see what lowering
//! brought in.

pub(crate) mod atomics;
pub(crate) mod by_value;
pub(crate) mod generic;
mod integers;
pub(crate) mod intrinsics;
pub(crate) mod kernels;
mod matrices;
pub(crate) mod predicates;
pub(crate) mod ptx;
mod scopes;
pub(crate) mod spaces;
pub(crate) mod subset;
pub(crate) mod symbols;

use crate::error::{Result, fail};
use crate::translate::dialect::Target;
use crate::translate::model::Module;

const TRIPLE: &str = "nvptx64-nvidia-cuda";

/// The address spaces of NVPTX.
mod space {
    pub const GENERIC: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const SHARED: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const LOCAL: u32 = 5;
    /// Those that libNVVM has.
    pub const ALL: [u32; 5] = [GENERIC, GLOBAL, SHARED, CONSTANT, LOCAL];
    pub const CLUSTER: u32 = 7;
}

/// Refuses a module for another target, and spells the triple as libNVVM does.
pub(crate) fn set_target(module: &mut Module, target: &Target) -> Result<()> {
    let dialect = target.dialect;
    if !target.triple.mentions("nvptx64") {
        let has = match &module.triple[..] {
            "" => "has no target triple".to_owned(),
            triple => format!("is for `{}`", triple.escape_debug()),
        };
        fail!(Unsupported, "dialect {dialect} needs a module for `{TRIPLE}`, and this one {has}");
    }
    for space in space::ALL {
        let bits = target.layout.pointer(space).bits;
        if bits != u64::BITS {
            fail!(
                Unsupported,
                "dialect {dialect} needs 64-bit pointers, and the data layout gives those of \
                 address space {space} {bits} bits"
            );
        }
    }
    module.triple = TRIPLE.to_owned();
    Ok(())
}
