//! Finding intrinsics by name, and declaring them.

use crate::error::{Result, fail};
use crate::ir::builder::intrinsic_rules;
use crate::ir::symbols::is_debug_intrinsic;
use crate::ir::types::Form;
use crate::ir::{Function, Type};
use crate::{Module, sys, version};

/// An intrinsic of the host, with a type that it can have.
pub(in crate::ir) struct Intrinsic<'a, 'm> {
    pub id: u32,
    /// Without the suffixes.
    pub name: &'a str,
    /// It differs from the type that was asked for in its pointees, and in being variadic.
    pub ty: Type<'m>,
}

impl<'a, 'm> Intrinsic<'a, 'm> {
    /// `given` is a function type.
    #[track_caller]
    pub fn find(full_name: &'a str, given: Type<'m>) -> Result<Self> {
        let Some((id, name)) = look_up(full_name) else {
            fail!(Unsupported, "LLVM {} has no intrinsic `{full_name}`", version());
        };
        // SAFETY: the id is valid, and each candidate is a live function type.
        let accepts = |ty: &Type<'m>| unsafe { sys::lc_intrinsic_accepts(id, ty.raw()) };
        let Some(ty) = signatures_for(name, given).find(accepts) else {
            fail!(
                TypeMismatch,
                "the intrinsic `{name}` has no form `{given}` on LLVM {}",
                version()
            );
        };
        if name.len() < full_name.len() && !spells_types_of(&full_name[name.len()..], given) {
            fail!(TypeMismatch, "the suffixes of `{full_name}` are not the types of `{given}`");
        }
        intrinsic_rules::check_types(name, given)?;
        Ok(Self { id, name, ty })
    }

    pub fn declare(&self) -> sys::LLVMValueRef {
        // SAFETY: the intrinsic has that type.
        unsafe { sys::lc_intrinsic_declare(self.ty.module().raw(), self.id, self.ty.raw()) }
    }
}

/// Intrinsics. [`Builder::intrinsic`](crate::Builder::intrinsic) declares and calls one at once.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// assert!(module.has_intrinsic("llvm.sqrt") && !module.has_intrinsic("llvm.square"));
/// let ty = module.fn_type(module.f32(), &[module.f32()])?;
/// let sqrt = module.declare_intrinsic("llvm.sqrt", ty)?;
/// assert_eq!(sqrt.name(), "llvm.sqrt.f32");
/// assert_eq!(module.declare_intrinsic("llvm.sqrt.f32", ty)?, sqrt);
/// assert!(module.declare_intrinsic("llvm.sqrt.f64", ty).is_err());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// Whether the host has an intrinsic of this name, with or without type suffixes.
    #[doc(alias = "find")]
    pub fn has_intrinsic(&self, name: &str) -> bool {
        look_up(name).is_some()
    }

    /// The declaration of an intrinsic with this function type, which is made if need be. The name
    /// is as [`Builder::intrinsic`](crate::Builder::intrinsic) takes it.
    ///
    /// It takes the whole type, since the types that an intrinsic is overloaded on differ between
    /// hosts. A call of the declaration is checked as any other, so only [`verify`](Self::verify)
    /// finds an argument that had to be a constant.
    #[doc(alias = "get_declaration")]
    #[track_caller]
    pub fn declare_intrinsic<'m>(&'m self, name: &str, ty: Type<'m>) -> Result<Function<'m>> {
        self.check_type(ty)?;
        if ty.signature().is_none() {
            fail!(
                TypeMismatch.found(ty),
                "the intrinsic `{name}` needs a function type, not `{ty}`"
            );
        }
        if is_debug_intrinsic(name.as_bytes()) {
            fail!(InvalidArgument, "`{name}` is debug info, which the `debug` module builds");
        }
        let intrinsic = Intrinsic::find(name, ty)?;
        if intrinsic.ty != ty {
            fail!(TypeMismatch, "the intrinsic `{name}` is a `{}`, not a `{ty}`", intrinsic.ty);
        }
        Function::try_from(self.value_from(intrinsic.declare()))
    }
}

/// The id and the name of the intrinsic that the longest start of a name stands for.
fn look_up(full_name: &str) -> Option<(u32, &str)> {
    let mut starts = std::iter::successors(Some(full_name), |name| Some(name.rsplit_once('.')?.0));
    starts.find_map(|name| {
        // SAFETY: the adaptor takes any text.
        let id = unsafe { sys::lc_intrinsic_id(sys::lend(name)) };
        let is_whole = || full_name[name.len()..].split('.').nth(1).is_none_or(starts_like_a_type);
        (id != 0 && is_whole()).then_some((id, name))
    })
}

/// Tells a suffix from the rest of a name that only a later host has.
fn starts_like_a_type(part: &str) -> bool {
    let numbered = ["i", "f", "bf", "ppcf", "p", "v", "nxv", "a"].into_iter().any(|start| {
        part.strip_prefix(start)
            .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
    });
    numbered || part.starts_with("s_") || part.starts_with("sl_")
}

/// Whether the suffixes name types of the signature, in their order. Which of them a name must
/// have, and whether with pointees, depends on the host and the mode, so any choice serves.
fn spells_types_of(suffixes: &str, signature: Type<'_>) -> bool {
    let mut rest = suffixes;
    let result = signature.result().unwrap_or(signature);
    let results = [result].into_iter().chain(result.fields().unwrap_or_default().iter().copied());
    for ty in results.chain(signature.params().unwrap_or_default().iter().copied()) {
        let after = rest.strip_prefix('.').and_then(|text| after_spelling(ty, text));
        rest = after.filter(|after| after.is_empty() || after.starts_with('.')).unwrap_or(rest);
    }
    rest.is_empty()
}

/// What follows the spelling of a type at the start of a text.
fn after_spelling<'t>(ty: Type<'_>, text: &'t str) -> Option<&'t str> {
    let end_of_part = |text: &'t str| match text.split('.').next()?.contains("s_") {
        // The name of a struct may have dots.
        true => Some(text.find("s.").map_or("", |end| &text[end + 1..])),
        false => Some(text.find('.').map_or("", |end| &text[end..])),
    };
    let text = match ty.lanes() {
        Some((len, true)) => text.strip_prefix(&format!("nxv{len}"))?,
        Some((len, false)) => text.strip_prefix(&format!("v{len}"))?,
        None => text,
    };
    match *ty.lane().form() {
        Form::Int(bits) => text.strip_prefix(&format!("i{bits}")),
        Form::Float(sys::LC_TYPE_BFLOAT) => text.strip_prefix("bf16"),
        Form::Float(sys::LC_TYPE_PPC_FP128) => text.strip_prefix("ppcf128"),
        Form::Float(_) => text.strip_prefix(&format!("f{}", ty.lane().bits()?)),
        Form::Pointer { space, .. } => {
            let pointee = text.strip_prefix(&format!("p{space}"))?;
            end_of_part(pointee).filter(|_| !pointee.starts_with(|it: char| it.is_ascii_digit()))
        }
        Form::Array { len, .. } => end_of_part(text.strip_prefix(&format!("a{len}"))?),
        Form::Struct { .. } | Form::NamedStruct if text.starts_with('s') => end_of_part(text),
        _ => None,
    }
}

/// The function types that an intrinsic may have for a call of type `given`. In typed mode it
/// wants pointers to bytes, pointers to the data that it moves, or takes any.
fn signatures_for<'m>(name: &str, given: Type<'m>) -> impl Iterator<Item = Type<'m>> {
    let module = given.module();
    let (result, params, _) = given.signature().unwrap_or((given, &[], false));
    let function = move |result, params: &[Type<'m>], variadic| {
        module.make_type(Form::Function { result, params: params.into(), variadic })
    };
    let data = if result.is_void() { params.first().copied().unwrap_or(result) } else { result };
    // A store starts with its data, and a load ends with what inactive lanes get.
    let data_index = if result.is_void() { 0 } else { params.len().max(2) - 1 };
    let to_data =
        move |(index, &param): (usize, &Type<'m>)| match (param.address_space(), param.lanes()) {
            _ if index == data_index && param == data => data,
            (Some(space), None) => data.pointer_in_valid(space),
            (Some(space), lanes) => data.lane().pointer_in_valid(space).with_lanes(lanes),
            _ => param,
        };
    let moving_data = std::iter::once_with(move || {
        function(result, &params.iter().enumerate().map(to_data).collect::<Vec<_>>(), false)
    });
    let variadic =
        (0..=params.len()).map(move |fixed| function(result, &params[..fixed], true).shape());
    // These are declared to take any pointer, but the verifier wants one to their data.
    let to_bytes = (!name.starts_with("llvm.masked.")).then(|| given.shape());
    to_bytes.into_iter().chain(moving_data).chain([given]).chain(variadic)
}
