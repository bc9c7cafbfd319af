//! Importing symbols as declarations.

use super::types::{Made, Types, are_same};
use crate::error::{Result, fail};
use crate::ir::symbols::intrinsics::Intrinsic;
use crate::ir::types::Form;
use crate::ir::value::name_bytes;
use crate::ir::{DllStorage, Function, Linkage, Symbol, Type};
use crate::sys;
use crate::translate::named_attributes::PASSING_ATTRIBUTES;

/// Checks that the symbol can be declared, and adds the types that this needs.
#[track_caller]
pub(super) fn gather<'s>(symbol: Symbol<'s>, types: &mut Types<'s, '_>) -> Result<()> {
    let (module, name) = (types.module, symbol.name());
    let source = symbol.module().name();
    if symbol.linkage().is_local() || name.is_empty() {
        fail!(
            InvalidArgument,
            "`{name}` is local to `{source}`, so no other module can declare it"
        );
    }
    if symbol.is_reserved() {
        if symbol.as_function().is_none() {
            fail!(InvalidArgument, "`{name}` is LLVM's own, and each module has one for itself");
        }
        Intrinsic::find(&name, symbol.value_type())?;
    } else if let Some(own) = module.find_symbol_by_bytes(&name_bytes(symbol.raw())) {
        if let Some(difference) = difference(own, symbol) {
            fail!(DuplicateSymbol, "the module has another `{name}` than `{source}`: {difference}");
        }
    } else if is_code(symbol) {
        // SAFETY: the module is live.
        let space = unsafe { sys::lc_layout_program_space(module.raw()) };
        if symbol.ty().address_space() != Some(space) {
            fail!(
                TypeMismatch,
                "`{name}` is a `{}`, and this module's functions are in address space {space}",
                symbol.ty()
            );
        }
    }
    types.add(symbol.value_type())?;
    for pointee in attribute_types(symbol).into_iter().flatten() {
        types.add(pointee)?;
    }
    Ok(())
}

fn is_code(symbol: Symbol<'_>) -> bool {
    symbol.value_type().signature().is_some()
}

/// The function whose convention and attributes a call of the symbol follows.
fn function_of(symbol: Symbol<'_>) -> Option<Function<'_>> {
    symbol.function_behind().filter(|function| function.value_type() == symbol.value_type())
}

fn difference<'a>(own: Symbol<'a>, theirs: Symbol<'a>) -> Option<String> {
    let is_thread_local = |symbol: Symbol<'_>| symbol.get(sys::LC_SYMBOL_THREAD_LOCAL) != 0;
    let conventions = [own, theirs].map(|it| function_of(it).map(Function::calling_convention));
    Some(if own.linkage().is_local() {
        "it is local here".into()
    } else if !are_same(&[own.value_type(), own.ty()], &[theirs.value_type(), theirs.ty()]) {
        format!("it is a `{}` here, and a `{}` there", own.ty(), theirs.ty())
    } else if is_thread_local(own) != is_thread_local(theirs) {
        "only one is thread-local".into()
    } else if matches!(conventions, [Some(own), Some(theirs)] if own != theirs) {
        "their calling conventions differ".into()
    } else if let Some(name) =
        function_of(own).zip(function_of(theirs)).and_then(passing_difference)
    {
        format!("they differ in `{name}`")
    } else if own.class() != theirs.class()
        && matches!(theirs.class(), sys::LC_VALUE_FUNCTION | sys::LC_VALUE_VARIABLE)
    {
        "it is an alias here".into()
    } else {
        return None;
    })
}

/// An attribute by which two functions of one type take a parameter or give their result in
/// different ways.
fn passing_difference<'a>((own, theirs): (Function<'a>, Function<'a>)) -> Option<&'static str> {
    let places = |function: Function<'a>| {
        let params = (0..function.params().len()).flat_map(move |at| function.param_attributes(at));
        params.chain([function.result_attributes()])
    };
    places(own).zip(places(theirs)).find_map(|(own, theirs)| {
        let mut names = PASSING_ATTRIBUTES.iter().map(|(kind, _)| kind.name());
        names.find(|name| own.has_named(name) != theirs.has_named(name))
    })
}

/// For each parameter, what an attribute such as `byval` says that it points to.
fn attribute_types(symbol: Symbol<'_>) -> Vec<Option<Type<'_>>> {
    let Some(function) = function_of(symbol) else { return Vec::new() };
    let stated = |index| {
        // SAFETY: the function is live and has that parameter.
        let raw = sys::non_null(unsafe { sys::lc_param_attribute_type(function.raw(), index) })?;
        Some(symbol.module().undeclared_type(raw))
    };
    (0..function.params().len() as u32).map(stated).collect()
}

/// The symbol was [gathered](gather).
#[track_caller]
pub(super) fn declare<'m>(symbol: Symbol<'_>, types: &Made<'m>) -> Result<Symbol<'m>> {
    let (module, name) = (types.module, name_bytes(symbol.raw()));
    let ty = types.of(symbol.value_type());
    if symbol.is_reserved() {
        return Ok(*module.declare_intrinsic(&symbol.name(), ty)?);
    }
    if let Some(own) = module.find_symbol_by_bytes(&name) {
        return Ok(own);
    }
    let own = match is_code(symbol) {
        true => declare_function(symbol, &name, types),
        false => declare_variable(symbol, &name, ty),
    };
    // It concerns the definition, and is not valid without that one's unnamed address.
    if let Some(function) = own.as_function().filter(|it| it.attributes().has_named("jumptable")) {
        function.attributes().remove_named("jumptable")?;
    }
    if symbol.linkage() == Linkage::ExternalWeak {
        own.set(sys::LC_SYMBOL_LINKAGE, Linkage::ExternalWeak.code());
    }
    if symbol.dll_storage() == DllStorage::Import {
        own.set(sys::LC_SYMBOL_DLL_STORAGE, DllStorage::Import.code());
    }
    own.set(sys::LC_SYMBOL_VISIBILITY, symbol.get(sys::LC_SYMBOL_VISIBILITY));
    Ok(own)
}

fn declare_function<'m>(symbol: Symbol<'_>, name: &[u8], types: &Made<'m>) -> Symbol<'m> {
    let (module, ty) = (types.module, types.of(symbol.value_type()));
    let (result, params, variadic) = ty.signature().unwrap_or((ty, &[], false));
    let (mut params, mut pointees) = (params.to_vec(), Vec::new());
    // Typed mode wants a parameter to point to the very type in its attribute.
    for (param, stated) in params.iter_mut().zip(attribute_types(symbol)) {
        let stated = stated.map(|stated| types.of(stated));
        let pointee = param.pointee().filter(|&declared| Some(declared) == stated).or(stated);
        if let (Some(pointee), &Form::Pointer { space, .. }) = (pointee, param.form()) {
            *param = pointee.pointer_in_valid(space);
        }
        pointees.push(pointee.map_or(std::ptr::null_mut(), Type::raw));
    }
    let ty = module.make_type(Form::Function { result, params: params.into(), variadic });
    // SAFETY: the module and the function type are live, and the name is free.
    let raw = unsafe { sys::lc_add_function(module.raw(), sys::lend(name), ty.raw()) };
    if let Some(function) = function_of(symbol) {
        // SAFETY: both are live functions with the same parameters, each of which has an item.
        unsafe {
            sys::lc_function_copy_attributes(function.raw(), raw, pointees.as_ptr());
            sys::lc_function_set_convention(raw, function.calling_convention().number());
        }
    }
    module.declare_symbol(raw, ty)
}

/// A variable like `symbol`, with no initialiser. The name is free.
pub(super) fn declare_variable<'m>(symbol: Symbol<'_>, name: &[u8], ty: Type<'m>) -> Symbol<'m> {
    let (module, space) = (ty.module(), symbol.ty().address_space().unwrap_or(0));
    // SAFETY: the module is live, and the type is one that a variable of the other has.
    let raw = unsafe { sys::lc_add_variable(module.raw(), sys::lend(name), ty.raw(), space) };
    let own = module.declare_symbol(raw, ty);
    own.set(sys::LC_SYMBOL_THREAD_LOCAL, symbol.get(sys::LC_SYMBOL_THREAD_LOCAL));
    if let Some((own, theirs)) = own.as_global().zip(symbol.as_global()) {
        own.set_read_only(theirs.is_read_only());
        own.set_externally_initialized(theirs.is_externally_initialized());
        // SAFETY: both are live variables, and the alignment is 0 or valid.
        unsafe { sys::LLVMSetAlignment(raw, sys::LLVMGetAlignment(theirs.raw())) };
    }
    own
}
