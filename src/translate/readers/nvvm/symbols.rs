//! Globals as PTX can have them: their names, their properties and their initialisers.

use super::kernels::is_kernel;
use super::{space, spaces};
use crate::error::Result;
use crate::translate::dialect::Target;
use crate::translate::model::{
    BinaryOp, CastOp, ConstKind, DllStorage, Global, GlobalId, GlobalKind, Linkage, Module, Op,
    ThreadLocal, TypeId, Value, Variable, Visibility,
};
use crate::translate::rewrite::Losses;
use crate::translate::verify::check_nesting;

pub(crate) fn prepare(module: &mut Module, target: &Target, losses: &mut Losses) -> Result<()> {
    resolve_aliases(module)?;
    check_nesting(module)?;
    let needed = needed_globals(module);
    let computed = computed_addresses(module);
    for id in module.global_ids() {
        let initializer =
            module.globals[id].as_variable().and_then(|it| it.initializer?.as_const());
        let lacking = match initializer {
            Some(id) if computed.get(id.index()) == Some(&true) => {
                Some("an initialiser that computes more than an address with an offset")
            }
            _ => what_ptx_lacks(module, id),
        };
        // Unoptimised, clang declares `threadIdx` and its kin as `extern_weak` and never uses them.
        if is_empty_constructor_list(module, id) || lacking.is_some() && !needed[id.index()] {
            module.remove_global(id);
            continue;
        }
        if let Some(construct) = lacking {
            let construct = format!("{construct}, as in {},", module.globals[id].display_name());
            return Err(target.refusal_because(&construct, "libNVVM lacks it"));
        }
        if let Err(error) = spaces::check(&module.types, target, module.globals[id].ty) {
            target.defer(module, id, error)?;
        }
        drop_hints(&mut module.globals[id], losses);
        if shared_initializer(module, id) == Some(Shared::Zero) {
            // Front ends write zero for "none", and LLVM's own back end ignores it too.
            let undefined = module.undef(module.globals[id].value_type);
            module.globals[id].operands_mut().for_each(|initializer| *initializer = undefined);
            losses.add_named("the zero initialiser of a shared variable", 1);
        }
    }
    Ok(())
}

/// Whether each constant, by its index, holds an expression on an address that PTX cannot state.
fn computed_addresses(module: &Module) -> Vec<bool> {
    let (mut has_address, mut computed) = (Vec::new(), Vec::new());
    for id in module.constants.ids() {
        let operands = module.constants.operands(id);
        let look_up = |table: &[bool], value: &Value| {
            value.as_const().is_some_and(|it| table.get(it.index()) == Some(&true))
        };
        let is_address =
            |value: &Value| value.as_global().is_some() || look_up(&has_address, value);
        let count = operands.iter().filter(|it| is_address(it)).count();
        let is_stated = match module.constants[id].kind {
            ConstKind::Expr { op, .. } if count > 0 => match op {
                Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => {
                    module.constants[id].ty == TypeId::I64
                }
                Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast | CastOp::IntToPtr) => true,
                Op::Gep { .. } | Op::Binary(BinaryOp::Add) => {
                    count == 1 && is_address(&operands[0])
                }
                _ => false,
            },
            _ => true,
        };
        computed.push(!is_stated || operands.iter().any(|it| look_up(&computed, it)));
        has_address.push(count > 0);
    }
    computed
}

/// libNVVM's optimiser splits a local aggregate, and its debug info then has names that ptxas
/// refuses. It leaves alone what `llvm.used` lists.
pub(crate) fn keep_described_whole(module: &mut Module) {
    const USED: &[u8] = b"llvm.used";
    let debug = module.metadata.kinds.find(b"dbg");
    let may_split = |global: &Global| {
        global.linkage.is_local()
            && module.types.member_count(global.value_type).is_some()
            && global.attachments.iter().any(|attachment| Some(attachment.kind) == debug)
    };
    let mut used: Vec<Value> =
        module.live_globals().filter(|it| may_split(it.1)).map(|(id, _)| id.into()).collect();
    if used.is_empty() {
        return;
    }
    for value in used.iter_mut() {
        if module.type_of_constant(*value) != TypeId::PTR {
            *value = module.const_cast(CastOp::AddrSpaceCast, *value, TypeId::PTR);
        }
    }
    if let Some(old) = module.find_global(USED) {
        let list = module.globals[old].operands().next().and_then(Value::as_const);
        used.extend(list.map_or(&[][..], |list| module.constants.operands(list)));
        module.remove_global(old);
    }
    let ty = module.types.array(TypeId::PTR, used.len() as u64);
    let variable =
        Variable { initializer: Some(module.aggregate(ty, &used)), ..Variable::default() };
    let mut global = Global::new(USED, TypeId::PTR, ty, GlobalKind::Variable(variable));
    (global.linkage, global.section) = (Linkage::Appending, Some(b"llvm.metadata"[..].into()));
    module.add_global(global);
}

/// Whether each global, by its index, is defined or used.
pub(super) fn needed_globals(module: &Module) -> Vec<bool> {
    let mut needed: Vec<_> = module.globals.iter().map(|(_, it)| !it.is_declaration()).collect();
    let mut note =
        |value: Value| value.as_global().into_iter().for_each(|id| needed[id.index()] = true);
    module
        .constants
        .ids()
        .flat_map(|id| module.constants.operands(id))
        .copied()
        .for_each(&mut note);
    for (_, global) in module.live_globals() {
        global.operands().for_each(&mut note);
        if let Some(body) = global.body() {
            body.inst_ids().flat_map(|inst| body.operands(inst)).copied().for_each(&mut note);
        }
    }
    needed
}

/// Uses the aliasee in place of each local alias.
fn resolve_aliases(module: &mut Module) -> Result<()> {
    let aliasee = |module: &Module, id: GlobalId| match module.globals[id].kind {
        GlobalKind::Alias { aliasee } if module.globals[id].linkage.is_local() => Some(aliasee),
        _ => None,
    };
    // One at a time, since an aliasee may hold further aliases.
    for id in module.global_ids() {
        if let Some(aliasee) = aliasee(module, id) {
            module.replace_constants(|_, value| {
                Ok(if value == id.into() { aliasee } else { value })
            })?;
            module.remove_global(id);
        }
    }
    Ok(())
}

fn is_constructor_list(global: &Global) -> bool {
    matches!(global.name(), b"llvm.global_ctors" | b"llvm.global_dtors")
}

fn is_empty_constructor_list(module: &Module, id: GlobalId) -> bool {
    let global = &module.globals[id];
    is_constructor_list(global) && module.types.member_count(global.value_type) == Some(0)
}

#[derive(PartialEq)]
enum Shared {
    Zero,
    Other,
}

/// `None` unless the global is a shared variable with a defined value.
fn shared_initializer(module: &Module, id: GlobalId) -> Option<Shared> {
    let global = &module.globals[id];
    let initializer = global.as_variable()?.initializer?;
    match module.constants.kind_of(initializer) {
        _ if module.types.address_space(global.ty) != Some(space::SHARED) => None,
        Some(ConstKind::Undef | ConstKind::Poison) => None,
        Some(ConstKind::Null | ConstKind::Int(0) | ConstKind::Float([0, 0])) => Some(Shared::Zero),
        _ => Some(Shared::Other),
    }
}

fn what_ptx_lacks(module: &Module, id: GlobalId) -> Option<&'static str> {
    let global = &module.globals[id];
    let is_function = |value| {
        module.global_under_casts(value).is_some_and(|id| module.globals[id].body().is_some())
    };
    Some(match &global.kind {
        _ if is_constructor_list(global) => "a global constructor or destructor",
        _ if global.thread_local != ThreadLocal::No => "a thread-local variable",
        _ if global.linkage == Linkage::ExternWeak => "`extern_weak` linkage",
        _ if shared_initializer(module, id) == Some(Shared::Other) => {
            "an initialiser for shared memory"
        }
        GlobalKind::Alias { aliasee } if !is_function(*aliasee) => "an alias of a variable",
        GlobalKind::Alias { aliasee }
            if module.global_under_casts(*aliasee).is_some_and(|id| is_kernel(module, id)) =>
        {
            "an alias of a kernel"
        }
        GlobalKind::IFunc { .. } => "an ifunc",
        GlobalKind::Function(function) if function.gc.is_some() => "a garbage collector",
        GlobalKind::Function(function) if function.prefix.or(function.prologue).is_some() => {
            "prefix or prologue data"
        }
        GlobalKind::Function(function) => {
            let body = function.body.as_deref()?;
            return body.inst_ids().find_map(|inst| match body[inst].op {
                Op::Invoke(_) | Op::Resume => Some("exception handling"),
                Op::IndirectBr => Some("`indirectbr`"),
                _ => None,
            });
        }
        _ => return None,
    })
}

/// What means nothing in PTX, and which libNVVM refuses or passes on for ptxas to refuse.
fn drop_hints(global: &mut Global, losses: &mut Losses) {
    (global.visibility, global.dll_storage) = (Visibility::Default, DllStorage::Default);
    let section = global.section.take_if(|section| &section[..] != b"llvm.metadata");
    losses.add_named("a section", section.is_some().into());
    if let GlobalKind::Function(function) = &mut global.kind {
        function.personality = None;
        losses.add_named("the alignment of a function", global.align.take().is_some().into());
    }
}

/// Renames what PTX cannot name, a dot as the NVPTX back end does. The new name of an external
/// symbol follows from its old one alone, so that modules still link.
pub(crate) fn legalise_names(
    module: &mut Module,
    target: &Target,
    losses: &mut Losses,
) -> Result<()> {
    for id in module.global_ids() {
        let global = &module.globals[id];
        let mut name = legal_name(global.name());
        if name.as_bytes() == global.name() || global.name().starts_with(b"llvm.") {
            continue;
        }
        let old = global.display_name();
        if global.linkage.is_local() {
            while module.find_global(name.as_bytes()).is_some() {
                name = format!("{name}${}", id.index());
            }
        } else if module.find_global(name.as_bytes()).is_some() {
            let reason = format!("PTX does not allow it, and `{name}` is taken");
            return Err(target.refusal_because(&format!("the name {old}"), &reason));
        } else {
            losses.add_named(format!("the name {old}, which is now @{name}"), 1);
        }
        module.rename_global(id, name.as_bytes());
    }
    Ok(())
}

fn legal_name(name: &[u8]) -> String {
    let mut legal = String::new();
    if name.first().is_some_and(u8::is_ascii_digit) || matches!(name, b"_" | b"$") {
        legal.push_str("_$");
    }
    for &byte in name {
        match byte {
            b'.' => legal.push_str("_$_"),
            _ if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') => {
                legal.push(byte.into())
            }
            _ => legal.push_str(&format!("_${byte:02x}")),
        }
    }
    legal
}
