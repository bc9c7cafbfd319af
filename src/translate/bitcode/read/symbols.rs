//! The symbols that a bitcode file defines, as an archive's index spells them.

use super::{Modules, read};
use crate::error::Result;
use crate::translate::catalog::{AttrKind, conventions};
use crate::translate::model::{
    AssemblySymbols, AttrSlot, Attribute, DataLayout, Global, Linkage, Module, little_endian,
};
use crate::translate::threads::Threads;

/// The producer's table is made of 32-bit words. These are the places in its header.
const VERSION: usize = 0;
const MODULE_COUNT: usize = 4;
const SYMBOLS_OFFSET: usize = 7;
const SYMBOL_COUNT: usize = 8;
const NEWEST_VERSION: usize = 4;
/// A symbol starts with the offset and the length of its name, and ends with its flags.
const SYMBOL_WORDS: usize = 6;
const UNDEFINED: usize = 1 << 3;
const GLOBAL: usize = 1 << 10;
const LLVMS_OWN: usize = 1 << 11;
const WORD: usize = size_of::<u32>();

/// The producer's table is best, since an assembler has read the module's assembly for it.
pub(crate) fn defined_symbols(file: &[u8]) -> Result<Vec<Vec<u8>>> {
    let modules = Modules::of(file)?;
    if let Some(listed) = from_table(&modules, file.len()) {
        return Ok(listed);
    }
    let mut symbols = Vec::new();
    for module in modules.each_as_a_file()? {
        let (module, _) = read(&module, Threads::default())?;
        let layout = DataLayout::parse(&module.data_layout)?;
        let globals = module.live_globals().map(|(_, global)| global);
        let exported = globals.filter(|global| is_exported(global));
        symbols.extend(exported.map(|global| mangled(&module, &layout, global)));
        symbols.extend(AssemblySymbols::of(&module.inline_asm).exports().cloned());
    }
    Ok(symbols)
}

fn from_table(modules: &Modules, file_size: usize) -> Option<Vec<Vec<u8>>> {
    let (table, strings) = modules.symbol_table()?;
    let word = |bytes: &[u8], at: usize| {
        bytes.get(at * WORD..)?.get(..WORD).map(|word| little_endian(word) as usize)
    };
    if word(table, VERSION)? > NEWEST_VERSION || word(table, MODULE_COUNT)? != modules.len() {
        return None;
    }
    let mut entries = table.get(word(table, SYMBOLS_OFFSET)?..)?.chunks(SYMBOL_WORDS * WORD);
    // Entries may share one long name.
    let (mut symbols, mut room) = (Vec::new(), file_size);
    for _ in 0..word(table, SYMBOL_COUNT)? {
        let entry = entries.next()?;
        if word(entry, SYMBOL_WORDS - 1)? & (UNDEFINED | GLOBAL | LLVMS_OWN) == GLOBAL {
            let name = strings.get(word(entry, 0)?..)?.get(..word(entry, 1)?)?;
            room = room.checked_sub(name.len()).filter(|_| !name.contains(&0))?;
            symbols.push(name.to_vec());
        }
    }
    Some(symbols)
}

fn is_exported(global: &Global) -> bool {
    !(global.is_declaration()
        || global.linkage.is_local()
        || global.linkage == Linkage::AvailableExternally
        || global.name().is_empty()
        || global.name().starts_with(b"llvm.")
        || global.section.as_deref() == Some(b"llvm.metadata"))
}

fn mangled(module: &Module, layout: &DataLayout, global: &Global) -> Vec<u8> {
    let name = global.name();
    let style = module.data_layout.split('-').find_map(|part| part.strip_prefix("m:"));
    if let Some(verbatim) = name.strip_prefix(b"\x01") {
        return verbatim.to_vec();
    }
    let convention = global.as_function().and_then(|it| conventions::find(it.convention));
    let (prefix, separator) = match (style, convention.map(|it| it.name)) {
        (Some("x" | "w"), _) if name.starts_with(b"?") => ("", None),
        (_, Some("x86_vectorcallcc")) => ("", Some("@@")),
        (Some("x"), Some("x86_fastcallcc")) => ("@", Some("@")),
        (Some("x"), Some("x86_stdcallcc")) => ("_", Some("@")),
        (Some("x" | "o"), _) => ("_", None),
        _ => ("", None),
    };
    let suffix = separator.zip(argument_bytes(module, layout, global));
    let suffix = suffix.map(|(separator, bytes)| format!("{separator}{bytes}"));
    [prefix.as_bytes(), name, suffix.unwrap_or_default().as_bytes()].concat()
}

/// What Windows puts at the end of the name of a function that pops its own arguments.
fn argument_bytes(module: &Module, layout: &DataLayout, global: &Global) -> Option<u64> {
    let (list, ty) =
        (global.as_function()?.attributes, module.types.as_function(global.value_type)?);
    let slot = u64::from(layout.pointer(0).bits).div_ceil(8);
    let mut bytes = 0_u64;
    for (index, &param) in ty.params.iter().enumerate() {
        let find = |kind| module.attributes.find(list, AttrSlot::Param(index), kind);
        let passed = match find(AttrKind::ByVal).or(find(AttrKind::InAlloca)) {
            Some(&Attribute::Type(_, pointee)) => pointee,
            _ if find(AttrKind::SRet).is_some() => continue,
            _ => param,
        };
        bytes = bytes
            .checked_add(layout.size(&module.types, passed).checked_next_multiple_of(slot)?)?;
    }
    (!ty.variadic || ty.params.is_empty()).then_some(bytes)
}
