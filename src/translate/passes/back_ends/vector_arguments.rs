//! Vectors that an older back end passes otherwise, and for which no other type can stand in.

use crate::error::Result;
use crate::translate::catalog::features::WASM_FINAL_SIMD;
use crate::translate::catalog::{Architecture, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{Module, TypeId};

/// Refuses each function that others may call with one, or that may be called with one elsewhere.
pub(crate) fn check(module: &Module, target: &Target) -> Result<()> {
    let (construct, releases, feature, least_bits) = match target.triple.architecture {
        // It goes in words, which may start at an odd register.
        Architecture::Arm => {
            ("passing a long vector without NEON", releases!(7), ("neon", false), 129)
        }
        // The feature is turned off, so it would go in scalars.
        Architecture::Wasm => {
            ("passing a vector with `simd128`", WASM_FINAL_SIMD, ("simd128", true), 0)
        }
        _ => return Ok(()),
    };
    if target.within(releases)
        || !releases.contains(target.source)
        || !module.globals.ids().any(|id| module.stated_feature(id, feature.0) == Some(feature.1))
    {
        return Ok(());
    }
    let types = &module.types;
    let is_such =
        |ty: TypeId| types.lanes(ty).is_some() && target.layout.bits(types, ty) >= least_bits;
    for (id, global) in module.live_globals() {
        let passes_one =
            global.as_function().is_some() && types[global.value_type].parts().any(is_such);
        if passes_one && !global.linkage.is_local() && !global.is_intrinsic() {
            target.defer(module, id, target.refusal(construct, releases))?;
        }
    }
    Ok(())
}
