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
pub(crate) mod narrow_floats;
mod odd_rounding;
pub(crate) mod predicates;
pub(crate) mod ptx;
mod scopes;
pub(crate) mod spaces;
pub(crate) mod subset;
pub(crate) mod symbols;

use crate::error::{Result, fail};
use crate::translate::dialect::Target;
use crate::translate::model::{Global, Module, Op, TypeId, Types, Value};
use crate::translate::rewrite::{Builder, sweep};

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

/// What stands for each type, by its index, once `replace` has had its say on each of its parts.
fn map_types(
    module: &mut Module,
    replace: impl Fn(&Types, TypeId) -> Option<TypeId>,
) -> Vec<TypeId> {
    let mut mapped: Vec<TypeId> = Vec::new();
    for id in module.types.ids() {
        let ty = &module.types[id];
        mapped.push(match replace(&module.types, id) {
            Some(new) => new,
            None if ty.is_identified_struct() => id,
            None => {
                let new = ty.map_parts(|part| mapped.get(part.index()).copied().unwrap_or(part));
                module.types.intern(new)
            }
        });
    }
    mapped
}

/// A call of an intrinsic.
struct Use {
    result: TypeId,
    arguments: Vec<Value>,
}

/// Carries out a plan at each call of the intrinsics for whose declaration `plan` has one.
/// `apply` gives the result, if there is any. The declarations go, so that an
/// unused one does no harm.
fn replace_intrinsics<Plan>(
    module: &mut Module,
    target: &Target,
    plan: impl Fn(&Types, &Global) -> Option<Plan>,
    mut apply: impl FnMut(&mut Builder, &Plan, Use) -> Result<Option<Value>>,
) -> Result<()> {
    let mut plans = Vec::new();
    plans.resize_with(module.globals.len(), || None);
    for id in module.global_ids() {
        if module.globals[id].is_intrinsic()
            && let Some(plan) = plan(&module.types, &module.globals[id])
        {
            plans[id.index()] = Some(plan);
            module.remove_global(id);
        }
    }
    if plans.iter().all(Option::is_none) {
        return Ok(());
    }
    sweep(module, target, |b| {
        let inst = b.current();
        let callee =
            matches!(b.body[inst].op, Op::Call(_)).then(|| b.operand(0).as_global()).flatten();
        let Some(plan) = callee.and_then(|callee| plans.get(callee.index())?.as_ref()) else {
            return Ok(());
        };
        let result = b.body[inst].ty;
        let arguments = b.body.arguments(inst).to_vec();
        match apply(b, plan, Use { result, arguments })? {
            _ if result == TypeId::VOID => b.remove(),
            Some(value) if b.type_of(value) == result => b.replace(value),
            _ => fail!(Verify, "a call of an intrinsic has the wrong signature"),
        }
        Ok(())
    })
}

impl Use {
    fn take<const N: usize>(&self) -> Result<[Value; N]> {
        match self.arguments[..].try_into() {
            Ok(arguments) => Ok(arguments),
            Err(_) => fail!(Verify, "a call of an intrinsic has the wrong number of arguments"),
        }
    }
}
