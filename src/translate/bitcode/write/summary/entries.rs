//! The entry of each definition: its flags, and whether another module may import it.

use super::bit;
use super::walk::{Walked, Walker, object_of};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::summary::{
    function_flag, linkage_code, symbol_flag, variable_flag,
};
use crate::translate::catalog::AttrKind;
use crate::translate::catalog::module_flags::SEMANTIC_INTERPOSITION;
use crate::translate::dialect::{Dialect, Record};
use crate::translate::model::{
    AssemblySymbols, AttrSlot, Attribute, DllStorage, FastSet, Function, Global, GlobalId,
    GlobalKind, Linkage, Module, Op, UnnamedAddr, Variable, Visibility,
};

const USED_LISTS: [&[u8]; 2] = [b"llvm.used", b"llvm.compiler.used"];
/// The linker sees no use of these.
const OTHER_ROOTS: [&[u8]; 3] =
    [b"llvm.global_ctors", b"llvm.global_dtors", b"llvm.global.annotations"];
/// The bit for writing, in each place of `memory(...)`.
const MEMORY_WRITES: u64 = 0xaaaa_aaaa;

pub(super) struct Entry {
    pub symbol: GlobalId,
    pub flags: u64,
    /// Those that a function only reads, and then those that it only writes, come last.
    pub references: Vec<GlobalId>,
    pub details: Details,
}

pub(super) enum Details {
    Function { flags: u64, walked: Walked },
    Variable { flags: u64 },
    Alias { object: GlobalId },
}

/// Aliases come last, since a reader looks up the entry of their object.
pub(super) fn of(module: &Module, dialect: Dialect, is_thin: bool) -> Result<Vec<Entry>> {
    let mut walker = Walker::new(module, is_thin);
    let assembly = AssemblySymbols::of(&module.inline_asm);
    let in_assembly: FastSet<GlobalId> = (assembly.locals())
        .filter_map(|name| module.find_global(name))
        .filter(|&id| module.globals[id].is_declaration())
        .collect();
    let mut used = FastSet::default();
    for list in USED_LISTS.iter().filter_map(|name| module.find_global(name)) {
        used.extend(walker.operands_of(&module.globals[list]).0);
    }
    used.retain(|&id| module.globals[id].linkage.is_local());
    let assembly_may_name_locals = !used.is_empty() || assembly.locals().next().is_some();
    // Importing a reference to a local renames it, which assembly and sections would not follow.
    let keeps_its_name = |id: &GlobalId| {
        used.contains(id) || in_assembly.contains(id) || is_local_in_section(module, *id)
    };
    let mut live = resolvers(module);
    live.extend(USED_LISTS.iter().chain(&OTHER_ROOTS).filter_map(|name| module.find_global(name)));
    live.extend(&in_assembly);

    let mut entries = Vec::new();
    for (id, global) in module.live_globals() {
        if global.is_declaration() && !in_assembly.contains(&id) {
            continue;
        }
        let (references, details, is_bound_here) = match &global.kind {
            GlobalKind::Function(function) => {
                let (references, walked) = walker.function(global);
                let is_bound_here = walked.is_bound_here
                    || walked.has_assembly && assembly_may_name_locals
                    || walked.calls.iter().any(|call| keeps_its_name(&call.0));
                let flags = function_flags(module, function, &walked);
                (references, Details::Function { flags, walked }, is_bound_here)
            }
            GlobalKind::Variable(variable) => {
                let (references, is_bound_here) = walker.operands_of(global);
                let flags = variable_flags(module, global, variable);
                (references, Details::Variable { flags }, is_bound_here)
            }
            GlobalKind::Alias { aliasee } => match object_of(module, *aliasee) {
                Some(object) if matches!(module.globals[object].kind, GlobalKind::IFunc { .. }) => {
                    continue;
                }
                Some(object) if !module.globals[object].is_declaration() => {
                    (Vec::new(), Details::Alias { object }, false)
                }
                _ => fail!(
                    Unsupported,
                    "the alias {} cannot be summarised, since it leads to no one definition",
                    global.display_name()
                ),
            },
            GlobalKind::IFunc { .. } => continue,
        };
        let is_importable = is_thin
            && !assembly.is_uncertain
            && !is_bound_here
            && !keeps_its_name(&id)
            && !references.iter().any(keeps_its_name);
        let flags = symbol_flags(global, dialect)
            | bit(!is_importable, symbol_flag::NOT_IMPORTABLE)
            | bit(live.contains(&id), symbol_flag::LIVE);
        entries.push(Entry { symbol: id, flags, references, details });
    }
    entries.sort_by_key(|entry| matches!(entry.details, Details::Alias { .. }));
    Ok(entries)
}

fn is_local_in_section(module: &Module, id: GlobalId) -> bool {
    let global = &module.globals[id];
    let has_section = |id: GlobalId| module.globals[id].section.is_some();
    global.linkage.is_local() && object_of(module, id.into()).is_some_and(has_section)
}

/// An ifunc has no entry, so nothing else would lead to these.
fn resolvers(module: &Module) -> FastSet<GlobalId> {
    let mut found = FastSet::default();
    for (_, global) in module.live_globals() {
        let GlobalKind::IFunc { resolver } = global.kind else { continue };
        let mut work = vec![resolver];
        while let Some(value) = work.pop() {
            work.extend(value.as_const().map_or(&[][..], |id| module.constants.operands(id)));
            let next = value.as_global().filter(|&id| found.insert(id));
            if let Some(GlobalKind::Alias { aliasee }) = next.map(|id| &module.globals[id].kind) {
                work.push(*aliasee);
            }
        }
    }
    found
}

fn is_dso_local(global: &Global) -> bool {
    global.dso_local
        || global.linkage.is_local()
        || global.visibility != Visibility::Default && global.linkage != Linkage::ExternWeak
}

fn symbol_flags(global: &Global, dialect: Dialect) -> u64 {
    let is_mutable = global.as_variable().is_some_and(|variable| !variable.constant);
    let can_hide = global.linkage == Linkage::LinkOnceOdr
        && match global.unnamed_addr {
            UnnamedAddr::Global => true,
            UnnamedAddr::Local => !is_mutable && dialect.has(Record::SummaryHidesLocalUnnamed),
            UnnamedAddr::No => false,
        };
    // A declaration has an entry only if the module's assembly defines it, as a local.
    let (linkage, visibility) = match global.is_declaration() {
        true => (Linkage::Internal, Visibility::Default),
        false => (global.linkage, global.visibility),
    };
    let visibility = visibility.code() << symbol_flag::VISIBILITY_SHIFT;
    linkage_code(linkage)
        | bit(is_dso_local(global), symbol_flag::DSO_LOCAL)
        | bit(can_hide, symbol_flag::CAN_HIDE)
        | bit(dialect.has(Record::SummaryVisibility), visibility)
}

fn function_flags(module: &Module, function: &Function, walked: &Walked) -> u64 {
    let find = |slot, kind| module.attributes.find(function.attributes, slot, kind);
    let has = |kind| find(AttrSlot::Function, kind).is_some();
    let memory = match find(AttrSlot::Function, AttrKind::Memory) {
        Some(&Attribute::Int(_, effects)) => effects,
        _ => u64::MAX,
    };
    let reads_nothing = has(AttrKind::ReadNone) || memory == 0;
    let only_reads = has(AttrKind::ReadOnly) || memory & MEMORY_WRITES == 0;
    let body = function.body.as_deref();
    let is_unreachable = body.is_some_and(|body| {
        let end = body.layout.first().and_then(|&entry| body.terminator(entry));
        end.is_some_and(|end| body[end].op == Op::Unreachable)
    });
    bit(reads_nothing, function_flag::READ_NONE)
        | bit(only_reads && !reads_nothing, function_flag::READ_ONLY)
        | bit(has(AttrKind::NoRecurse), function_flag::NO_RECURSE)
        | bit(find(AttrSlot::Result, AttrKind::NoAlias).is_some(), function_flag::RESULT_NO_ALIAS)
        | bit(has(AttrKind::NoInline) && body.is_some(), function_flag::NO_INLINE)
        | bit(has(AttrKind::AlwaysInline), function_flag::ALWAYS_INLINE)
        | bit(has(AttrKind::NoUnwind), function_flag::NO_UNWIND)
        | bit(walked.may_throw || body.is_none(), function_flag::MAY_THROW)
        | bit(walked.has_unknown_call || body.is_none(), function_flag::UNKNOWN_CALL)
        | bit(is_unreachable, function_flag::UNREACHABLE)
}

fn variable_flags(module: &Module, global: &Global, variable: &Variable) -> u64 {
    use Linkage::{External, Internal, LinkOnceOdr, Private, WeakOdr};
    let can_be_made_local =
        matches!(global.linkage, External | Internal | Private | LinkOnceOdr | WeakOdr)
            && (is_dso_local(global) || !module.flag_is_on(SEMANTIC_INTERPOSITION))
            && global.comdat.is_none()
            && global.dll_storage != DllStorage::Export
            && !global.is_declaration();
    let metadata = &module.metadata;
    let kind = metadata.kinds.find(b"vcall_visibility");
    let attachment = global.attachments.iter().find(|attachment| Some(attachment.kind) == kind);
    let visibility = attachment
        .and_then(|attachment| metadata.as_value(metadata.element(attachment.node, 0)?))
        .and_then(|value| module.constants.as_u64(value));
    bit(can_be_made_local, variable_flag::MAYBE_READ_ONLY)
        | bit(can_be_made_local && !variable.constant, variable_flag::MAYBE_WRITE_ONLY)
        | bit(variable.constant, variable_flag::CONSTANT)
        | (visibility.unwrap_or(0) & 0b11) << variable_flag::VCALL_VISIBILITY_SHIFT
}
