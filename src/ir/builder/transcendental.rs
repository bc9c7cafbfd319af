//! Trigonometry, exponentials and logarithms, by meaning.

use super::Builder;
use super::arithmetic::check_operands;
use crate::error::{Result, fail};
use crate::ir::types::Scalar;
use crate::{Attribute, Call, Function, Linkage, Type, Value};

/// The starts of the names of architectures that have no C library.
const WITHOUT_C_LIBRARY: [&str; 6] = ["nvptx", "amdgcn", "r600", "spir", "dxil", "bpf"];

macro_rules! functions {
    ($how:ident: $($(#[$doc:meta])* $name:ident($($arg:ident),+);)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name(&self, $($arg: impl Into<Value<'m>>),+) -> Result<Value<'m>> {
            self.$how(stringify!($name), [$($arg.into()),+])
        }
    )*};
}

/// The functions of C's `math.h` that are not exact, with angles in radians. They take `half`,
/// `bfloat`, `float`, `double` and fixed vectors of those. They do not fold, and the program must
/// not read `errno` after one.
///
/// `tan`, the inverse and the hyperbolic functions are intrinsics only from LLVM 19 or 20. So on
/// every host they call the C library, lane by lane, and declare its function if the module lacks
/// it: `tan` for a `double`, and `tanf` for the others. The optimiser knows those as well. They are
/// refused in a module for a GPU or BPF.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.f64()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // double
/// for intrinsic in [
///     b.sin(x)?, b.cos(x)?, b.exp(x)?, b.exp2(x)?, b.log(x)?, b.log2(x)?, b.log10(x)?, b.pow(x, x)?,
/// ] {
///     assert!(intrinsic.to_string().contains("call double @llvm."));
/// }
/// for call in [
///     b.tan(x)?, b.asin(x)?, b.acos(x)?, b.atan(x)?, b.atan2(x, x)?, b.sinh(x)?, b.cosh(x)?, b.tanh(x)?,
/// ] {
///     assert_eq!(call.ty(), module.f64());
/// }
/// assert!(module.find_function("atan2").is_some());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    functions! { by_intrinsic:
        /// The sine.
        sin(angle);
        /// The cosine.
        cos(angle);
        /// e to this power.
        exp(power);
        /// 2 to this power.
        exp2(power);
        /// The natural logarithm.
        log(value);
        /// The logarithm to base 2.
        log2(value);
        /// The logarithm to base 10.
        log10(value);
        /// One float to the power of another.
        pow(base, power);
    }

    functions! { by_library:
        /// The tangent.
        tan(angle);
        /// The angle from -π/2 to π/2 that has this sine.
        asin(value);
        /// The angle from 0 to π that has this cosine.
        acos(value);
        /// The angle from -π/2 to π/2 that has this tangent.
        atan(value);
        /// The angle of the point (`x`, `y`), from -π to π.
        atan2(y, x);
        /// The hyperbolic sine.
        sinh(value);
        /// The hyperbolic cosine.
        cosh(value);
        /// The hyperbolic tangent.
        tanh(value);
    }

    #[track_caller]
    fn by_intrinsic<const N: usize>(&self, name: &str, args: [Value<'m>; N]) -> Result<Value<'m>> {
        let ty = self.admit_inexact(name, args)?;
        self.intrinsic(&format!("llvm.{name}"), ty, &args)
    }

    #[track_caller]
    fn by_library<const N: usize>(&self, name: &str, args: [Value<'m>; N]) -> Result<Value<'m>> {
        let (ty, module) = (self.admit_inexact(name, args)?, self.module);
        let function = self.library_function(name, ty.lane(), N)?;
        let Some((len, _)) = ty.lanes() else { return self.call_library(function, args) };
        let mut result = ty.poison()?;
        for index in 0..len {
            let (index, mut lanes) = (module.constant(index), args);
            for lane in &mut lanes {
                *lane = self.extract_element(*lane, index)?;
            }
            result = self.insert_element(result, self.call_library(function, lanes)?, index)?;
        }
        Ok(result)
    }

    /// Gives the type of the operands. For wider floats the library's names and their convention
    /// depend on the target.
    #[track_caller]
    fn admit_inexact<const N: usize>(&self, name: &str, args: [Value<'m>; N]) -> Result<Type<'m>> {
        self.admit_or_fold(name, args, || Ok(None))?;
        check_operands(name, Scalar::Float, &args)?;
        let ty = args[0].ty();
        if ty.is_scalable() || ty.lane().bits() > Some(64) {
            fail!(
                Unsupported,
                "`{name}` takes floats of up to 64 bits and fixed vectors of them, not `{ty}`"
            );
        }
        Ok(ty)
    }

    #[track_caller]
    fn library_function(&self, name: &str, lane: Type<'m>, arity: usize) -> Result<Function<'m>> {
        let (module, architecture) = (self.module, self.module.architecture());
        if WITHOUT_C_LIBRARY.iter().any(|start| architecture.starts_with(start)) {
            fail!(Unsupported, "`{name}` calls the C library, and `{}` has none", module.triple());
        }
        let (float, suffix) = if lane == module.f64() { (lane, "") } else { (module.f32(), "f") };
        let symbol = format!("{name}{suffix}");
        let function =
            module.find_or_add_function(&symbol, module.fn_type(float, &vec![float; arity])?)?;
        if matches!(function.linkage(), Linkage::Internal | Linkage::Private) {
            fail!(
                DuplicateSymbol,
                "`{name}` calls the C library, but the module has a local function `{symbol}`"
            );
        }
        Ok(function)
    }

    #[track_caller]
    fn call_library<const N: usize>(
        &self,
        function: Function<'m>,
        mut args: [Value<'m>; N],
    ) -> Result<Value<'m>> {
        let ty = args[0].ty();
        for arg in &mut args {
            *arg = self.fp_ext_or_trunc(*arg, function.result_type())?;
        }
        let call = self.call(function, &args)?;
        // On the call alone, since the module's other calls of the function may need `errno`.
        for promise in [Attribute::NoMemoryAccess, Attribute::NoUnwind, Attribute::WillReturn] {
            Call::try_from(call)?.attributes().add(promise)?;
        }
        self.fp_ext_or_trunc(call, ty)
    }
}
