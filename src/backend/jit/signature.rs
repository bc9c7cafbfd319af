//! Rust function types, and whether one agrees with a function in IR.

use std::fmt;
use std::ptr::NonNull;

use super::JitFunction;
use super::trailer::{Reader, Writer};
use crate::error::{Result, fail};
use crate::ir::Form;
use crate::translate::named_attributes::Passing;
use crate::{Attribute, Attributes, CallingConvention, Symbol, Type, sys};

pub(super) use sealed::Scalar;

mod sealed {
    /// What a value is to the C calling convention.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Scalar {
        Void,
        /// `signed` is `None` where IR does not ask for the value to be extended.
        Int {
            bits: u32,
            signed: Option<bool>,
        },
        F32,
        F64,
        Pointer,
        /// Rust would not pass it as LLVM does.
        Other,
    }

    pub trait Type {
        const SCALAR: Scalar;
    }

    pub trait Signature {
        /// The result, then the parameters.
        const SCALARS: &[Scalar];

        fn address(self) -> usize;

        /// # Safety
        /// `address` is that of a function, and no safe code gets to call the result.
        unsafe fn from_address(address: usize) -> Self;
    }
}

/// A Rust type that can be a parameter or the result of a [`JitSignature`]: an integer of up to 64
/// bits, `bool` for `i1`, `f32`, `f64`, a raw or function pointer, or `()` for `void`.
///
/// Structs and vectors go by pointer, since Rust and LLVM do not pass them alike.
/// [`JitFunction`] has an example.
pub trait JitType: sealed::Type {}

/// An `extern "C" fn` or `extern "C-unwind" fn` type, `unsafe` or not, of up to 12 [`JitType`]s.
/// [`JitFunction`] has an example.
pub trait JitSignature: sealed::Signature + Copy {}

macro_rules! jit_types {
    ($([$($generic:tt)*] $rust:ty = $scalar:expr;)*) => {$(
        impl<$($generic)*> JitType for $rust {}
        impl<$($generic)*> sealed::Type for $rust {
            const SCALAR: Scalar = $scalar;
        }
    )*};
}

macro_rules! jit_integers {
    ($($int:ty)*) => {
        jit_types! { $([] $int = Scalar::Int { bits: <$int>::BITS, signed: Some(<$int>::MIN != 0) };)* }
    };
}

jit_integers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);
jit_types! {
    [] () = Scalar::Void;
    [] bool = Scalar::Int { bits: 1, signed: Some(false) };
    [] f32 = Scalar::F32;
    [] f64 = Scalar::F64;
    [T] *const T = Scalar::Pointer;
    [T] *mut T = Scalar::Pointer;
    [T] NonNull<T> = Scalar::Pointer;
    [T] Option<NonNull<T>> = Scalar::Pointer;
    [F: JitSignature] Option<F> = Scalar::Pointer;
}

macro_rules! jit_signatures {
    () => { jit_signatures!(@arity); };
    ($first:ident: $First:ident $($arg:ident: $Arg:ident)*) => {
        jit_signatures!(@arity $first: $First $($arg: $Arg)*);
        jit_signatures!($($arg: $Arg)*);
    };
    (@arity $($arg:ident: $Arg:ident)*) => {
        jit_signatures!(@one extern "C" fn($($Arg),*) -> R, $($arg: $Arg)*);
        jit_signatures!(@one unsafe extern "C" fn($($Arg),*) -> R, $($arg: $Arg)*);
        jit_signatures!(@one extern "C-unwind" fn($($Arg),*) -> R, $($arg: $Arg)*);
        jit_signatures!(@one unsafe extern "C-unwind" fn($($Arg),*) -> R, $($arg: $Arg)*);
    };
    (@one $function:ty, $($arg:ident: $Arg:ident)*) => {
        jit_types! { [R: JitType, $($Arg: JitType),*] $function = Scalar::Pointer; }

        impl<R: JitType, $($Arg: JitType),*> JitSignature for $function {}

        impl<R: JitType, $($Arg: JitType),*> sealed::Signature for $function {
            const SCALARS: &[Scalar] = &[R::SCALAR, $($Arg::SCALAR),*];

            fn address(self) -> usize {
                (self as *const ()).expose_provenance()
            }

            unsafe fn from_address(address: usize) -> Self {
                // SAFETY: as the caller promises.
                unsafe { std::mem::transmute::<usize, Self>(address) }
            }
        }

        impl<R: JitType, $($Arg: JitType),*> JitFunction<'_, $function> {
            /// Calls the function.
            ///
            /// # Safety
            /// Its IR must have no undefined behaviour for these arguments.
            #[inline]
            #[allow(clippy::too_many_arguments, unused_unsafe)]
            pub unsafe fn call(&self, $($arg: $Arg),*) -> R {
                // SAFETY: as the caller promises, and the borrow of the JIT keeps the code.
                unsafe { (self.function)($($arg),*) }
            }
        }
    };
}

jit_signatures!(a: A b: B c: C d: D e: E f: F g: G h: H i: I j: J k: K l: L);

/// Stored objects have the places in this list.
const SORTS: [Scalar; 8] = [
    Scalar::Other,
    Scalar::Void,
    Scalar::F32,
    Scalar::F64,
    Scalar::Pointer,
    Scalar::Int { bits: 0, signed: None },
    Scalar::Int { bits: 0, signed: Some(false) },
    Scalar::Int { bits: 0, signed: Some(true) },
];

#[derive(Clone)]
pub(super) struct Signature {
    /// The result, then the parameters.
    scalars: Vec<Scalar>,
    is_variadic: bool,
    convention: CallingConvention,
    /// It comes from the API. C compilers get away with declarations that differ.
    is_binding: bool,
}

impl Signature {
    pub fn of_rust<F: JitSignature>() -> Self {
        Self {
            scalars: F::SCALARS.to_vec(),
            is_variadic: false,
            convention: CallingConvention::C,
            is_binding: true,
        }
    }

    /// The symbol has a function type.
    pub fn of_symbol(symbol: Symbol<'_>) -> Self {
        let ty = symbol.value_type();
        let function = symbol.function_behind();
        let result =
            ty.result().map(|result| scalar(result, function.map(|f| f.result_attributes())));
        let params = ty.params().unwrap_or_default().iter().enumerate();
        let params = params
            .map(|(index, &ty)| scalar(ty, function.and_then(|f| f.param_attributes(index).ok())));
        let scalars: Vec<_> = result.into_iter().chain(params).collect();
        let convention =
            function.map_or(CallingConvention::C, |function| function.calling_convention());
        let (is_variadic, is_binding) = (ty.is_variadic(), symbol.has_declared_type());
        Self { scalars, is_variadic, convention, is_binding }
    }

    pub fn write(&self, out: &mut Writer<'_>) {
        out.number(self.scalars.len() as u64);
        for &scalar in &self.scalars {
            let (sort, bits) = match scalar {
                Scalar::Int { bits, signed } => (Scalar::Int { bits: 0, signed }, bits),
                other => (other, 0),
            };
            out.number(SORTS.iter().position(|&it| it == sort).unwrap_or_default() as u64);
            out.number(bits.into());
        }
        out.number(self.is_variadic.into());
        out.number(self.convention.number().into());
        out.number(self.is_binding.into());
    }

    pub fn read(fields: &mut Reader<'_>) -> Option<Self> {
        let scalars =
            fields.list(|it| match (*SORTS.get(it.number()? as usize)?, it.number()?) {
                (Scalar::Int { signed, .. }, bits) => {
                    Some(Scalar::Int { bits: bits as u32, signed })
                }
                (other, _) => Some(other),
            })?;
        Some(Self {
            scalars,
            is_variadic: fields.number()? != 0,
            convention: CallingConvention::from_number(fields.number()? as u32),
            is_binding: fields.number()? != 0,
        })
    }

    /// Why no Rust type can stand for it.
    fn obstacle(&self) -> Option<&'static str> {
        if self.is_variadic {
            Some("is variadic")
        } else if self.convention != CallingConvention::C {
            Some("does not have the C calling convention")
        } else if self.scalars.contains(&Scalar::Other) {
            Some("passes by value what Rust does not pass alike, and needs a plain pointer there")
        } else {
            None
        }
    }

    /// The parameters that the caller must extend, each with whether it is signed.
    pub fn narrow_params(&self) -> impl Iterator<Item = (usize, bool)> {
        self.scalars.iter().skip(1).enumerate().filter_map(|(index, scalar)| match *scalar {
            Scalar::Int { bits: ..32, signed: Some(signed) } => Some((index, signed)),
            _ => None,
        })
    }

    /// Checks a declaration against the Rust function that it is bound to.
    #[track_caller]
    pub fn check_can_call(&self, name: &str, rust: &Self) -> Result<()> {
        self.check_against(name, rust)?;
        if !self.narrow_params().eq(rust.narrow_params()) {
            fail!(
                TypeMismatch.of_symbol(name),
                "`{name}` is declared as a `{self}`, but Rust needs a `{rust}`; add those attributes, \
                 or define the function before adding the module"
            );
        }
        Ok(())
    }

    /// Checks a declaration against the definition in another module.
    #[track_caller]
    pub fn check_can_link(&self, name: &str, defined: &Self) -> Result<()> {
        let agree = |(own, their): (&Scalar, &Scalar)| match (*own, *their) {
            (Scalar::Int { bits, .. }, Scalar::Int { bits: wanted, .. }) => bits == wanted,
            _ => own == their,
        };
        if !self.is_binding && !defined.is_binding {
            return Ok(());
        }
        if self.scalars.len() != defined.scalars.len()
            || !self.scalars.iter().zip(&defined.scalars).all(agree)
        {
            fail!(
                TypeMismatch.of_symbol(name).expected(defined).found(self),
                "`{name}` is declared as a `{self}`, but defined as a `{defined}`"
            );
        }
        if self.convention != defined.convention {
            fail!(
                TypeMismatch.of_symbol(name),
                "`{name}` is declared and defined with different calling conventions"
            );
        }
        Ok(())
    }

    #[track_caller]
    pub fn check_against(&self, name: &str, rust: &Self) -> Result<()> {
        if let Some(obstacle) = self.obstacle() {
            fail!(
                TypeMismatch.of_symbol(name),
                "`{name}` {obstacle}, so no Rust function type stands for it"
            );
        }
        let agree = |(own, rust): (&Scalar, &Scalar)| match (*own, *rust) {
            (Scalar::Int { bits, signed: None }, Scalar::Int { bits: wanted, .. }) => {
                bits == wanted
            }
            _ => own == rust,
        };
        if self.scalars.len() != rust.scalars.len()
            || !self.scalars.iter().zip(&rust.scalars).all(agree)
        {
            fail!(
                TypeMismatch.of_symbol(name).expected(self).found(rust),
                "`{name}` is a `{self}` in IR, but the Rust type is a `{rust}`"
            );
        }
        Ok(())
    }

    /// Gives the result.
    #[track_caller]
    pub fn check_as_main(&self) -> Result<Scalar> {
        use Scalar::{Int, Pointer, Void};
        match self.scalars[..] {
            [result @ (Void | Int { bits: 32, .. }), ref params @ ..]
                if matches!(
                    params,
                    [] | [Int { bits: 32, .. }]
                        | [Int { bits: 32, .. }, Pointer]
                        | [Int { bits: 32, .. }, Pointer, Pointer]
                ) =>
            {
                Ok(result)
            }
            _ => {
                fail!(TypeMismatch, "`main` is a `{self}`, not an `i32 ()` or an `i32 (i32, ptr)`")
            }
        }
    }
}

fn scalar(ty: Type<'_>, attributes: Option<Attributes<'_>>) -> Scalar {
    let has = |attribute| attributes.is_some_and(|all| all.has(attribute));
    let special = [Passing::InMemory, Passing::InRegister, Passing::Swift];
    match *ty.form() {
        _ if attributes.is_some_and(|all| all.passed_as(&special).is_some()) => Scalar::Other,
        Form::Void => Scalar::Void,
        Form::Int(bits @ (1 | 8 | 16)) if has(Attribute::SignExtend) => {
            Scalar::Int { bits, signed: Some(true) }
        }
        Form::Int(bits @ (1 | 8 | 16)) if has(Attribute::ZeroExtend) => {
            Scalar::Int { bits, signed: Some(false) }
        }
        Form::Int(bits @ ..=64) => Scalar::Int { bits, signed: None },
        Form::Float(sys::LC_TYPE_FLOAT) => Scalar::F32,
        Form::Float(sys::LC_TYPE_DOUBLE) => Scalar::F64,
        Form::Pointer { .. } => Scalar::Pointer,
        _ => Scalar::Other,
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = self.scalars.iter().map(|scalar| match *scalar {
            Scalar::Void => "void".into(),
            Scalar::Int { bits: bits @ ..32, signed: Some(true) } => format!("i{bits} signext"),
            Scalar::Int { bits: bits @ 2..32, signed: Some(false) } => format!("i{bits} zeroext"),
            Scalar::Int { bits, .. } => format!("i{bits}"),
            Scalar::F32 => "float".into(),
            Scalar::F64 => "double".into(),
            Scalar::Pointer => "ptr".into(),
            Scalar::Other => "…".into(),
        });
        write!(f, "{} ({})", words.next().unwrap_or_default(), words.collect::<Vec<_>>().join(", "))
    }
}
