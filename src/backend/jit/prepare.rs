//! Rewrites what a static linker and a C runtime would otherwise see to.

use std::collections::HashMap;

use super::exit;
use super::routines::{self, Routine};
use super::signature::Signature;
use super::symbols::Symbols;
use crate::error::Result;
use crate::{
    Attribute, Attributes, Builder, Function, Linkage, Module, Symbol, TypeKind, Visibility, sys,
};

/// What an object has before the name of an emulated thread-local.
pub(super) const THREAD_LOCAL: &[u8] = b"__emutls_v.";

/// What a JIT keeps of a module beside its object.
#[derive(Default)]
pub(super) struct Description {
    pub name: String,
    /// Of the functions that it defines for others, or declares.
    pub signatures: HashMap<Vec<u8>, Signature>,
    /// In the order of its [table](routines::TABLE).
    pub routines: Vec<Routine>,
}

/// When weak declarations are found to be null or not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WeakDeclarations {
    /// Now, which needs nothing of the object's format.
    Settled,
    /// When the object is added, but for thread-locals: their helper takes no null.
    Left,
}

/// The module is valid, and stays so.
#[track_caller]
pub(super) fn prepare(
    module: &mut Module,
    weak: WeakDeclarations,
    known: &Symbols,
) -> Result<Description> {
    extend_narrow_values(module, known)?;
    let code =
        shared_symbols(module).filter(|symbol| symbol.value_type().kind() == TypeKind::Function);
    let signatures =
        code.map(|symbol| (object_name(symbol), Signature::of_symbol(symbol))).collect();
    let routines = routines::tabulate(module)?;
    take_over_exit_handlers(module)?;
    inline_atomics(module)?;
    let mut absent = Vec::new();
    for symbol in shared_symbols(module) {
        // LLVM would give those of each module the same names.
        if symbol.name().is_empty()
            && symbol.linkage() == Linkage::External
            && !symbol.is_declaration()
        {
            symbol.set_linkage(Linkage::Internal)?;
            continue;
        }
        // Any other module may be far away, which only a whole address or the GOT can reach.
        symbol.set_visibility(Visibility::Default)?;
        let is_own = symbol.linkage() == Linkage::External && !symbol.is_declaration();
        symbol.set_dso_local(is_own || cfg!(all(target_arch = "aarch64", target_os = "linux")));
        if symbol.linkage() != Linkage::ExternalWeak {
            continue;
        }
        let name = object_name(symbol);
        if weak == WeakDeclarations::Settled || name.starts_with(THREAD_LOCAL) {
            match known.can_find(&name) {
                true => symbol.set_linkage(Linkage::External)?,
                false => absent.push(symbol.raw()),
            }
        }
    }
    // SAFETY: the module is valid, and `rewrite` proves that no handle is left.
    module.rewrite(|module| unsafe {
        for symbol in absent {
            sys::LLVMReplaceAllUsesWith(symbol, sys::LLVMConstNull(sys::LLVMTypeOf(symbol)));
            sys::lc_symbol_erase(symbol);
        }
        sys::lc_module_lower_ifuncs(module.raw());
    })?;
    Ok(Description { name: module.name(), signatures, routines })
}

fn shared_symbols(module: &Module) -> impl Iterator<Item = Symbol<'_>> {
    module.symbols().filter(|symbol| !symbol.linkage().is_local() && !symbol.is_reserved())
}

/// A leading byte 1 only says that the name takes no prefix.
pub(super) fn object_name(symbol: Symbol<'_>) -> Vec<u8> {
    let name = crate::ir::name_bytes(symbol.raw());
    match symbol.as_global().and_then(|global| global.thread_local()) {
        Some(_) => [THREAD_LOCAL, &name].concat(),
        None => name.strip_prefix(&[1]).map(<[u8]>::to_vec).unwrap_or(name),
    }
}

/// Rust reads all eight bits of a `bool`, and all 32 of a narrower argument.
#[track_caller]
fn extend_narrow_values(module: &Module, known: &Symbols) -> Result<()> {
    let extend = |place: Attributes<'_>, signed: bool| {
        let [zero, sign] = [Attribute::ZeroExtend, Attribute::SignExtend];
        if place.has(zero) || place.has(sign) {
            Ok(())
        } else {
            place.add(if signed { sign } else { zero }).map(drop)
        }
    };
    for function in module.functions().filter(|function| !function.is_reserved()) {
        if !function.is_declaration() {
            if function.result_type().is_int(1) {
                extend(function.result_attributes(), false)?;
            }
            continue;
        }
        let rust = known.host_signature(&object_name(*function));
        for (index, signed) in rust.into_iter().flat_map(Signature::narrow_params) {
            if function.param(index).is_ok_and(|param| param.ty().kind() == TypeKind::Int) {
                extend(function.param_attributes(index)?, signed)?;
            }
        }
    }
    Ok(())
}

/// On AArch64, compilers ask for calls of helpers that only a static library has.
#[track_caller]
fn inline_atomics(module: &Module) -> Result<()> {
    const KEY: &str = "target-features";
    const OUTLINED: &str = "+outline-atomics";
    for attributes in module.functions().map(Function::attributes) {
        if let Some(features) = attributes.string(KEY).filter(|list| list.contains(OUTLINED)) {
            let features = features.replace(OUTLINED, "-outline-atomics");
            attributes.add(Attribute::String(KEY, &features))?;
        }
    }
    Ok(())
}

#[track_caller]
fn take_over_exit_handlers(module: &Module) -> Result<()> {
    if let Some(handle) =
        module.find_global("__dso_handle").filter(|handle| handle.is_declaration())
    {
        handle.set_initializer(handle.value_type().zero()?)?;
        handle.set_linkage(Linkage::Internal)?;
    }
    for name in ["atexit", "__cxa_atexit"] {
        if let Some(function) =
            module.find_function(name).filter(|function| function.is_declaration())
        {
            forward_to_register(function)?;
        }
    }
    Ok(())
}

#[track_caller]
fn forward_to_register(function: Function<'_>) -> Result<()> {
    let module = function.module();
    let ty = module.fn_type(module.i32(), &[module.ptr(); 3])?;
    let register = module.find_or_add_function(exit::REGISTER, ty)?;
    // A declaration may carry debug info that a definition must not.
    // SAFETY: the function is live.
    unsafe { sys::LLVMGlobalClearMetadata(function.raw()) };
    let b = Builder::at_end(function.add_block(""));
    let handler = b.coerce(function.param(0)?, module.ptr())?;
    let argument =
        b.coerce(function.params().nth(1).unwrap_or(module.ptr().zero()?), module.ptr())?;
    let status = b.call(register, &[handler, argument, b.coerce(function, module.ptr())?])?;
    match function.result_type() {
        void if void.is_void() => b.ret_void()?,
        result => b.ret(b.zext_or_trunc(status, result)?)?,
    };
    function.set_linkage(Linkage::Internal)
}
