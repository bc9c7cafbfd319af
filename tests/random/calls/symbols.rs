//! Variables, aliases and constructors, and the properties of symbols.

use llvm_compat::{
    Builder, ComdatKind, DllStorage, Linkage, Result, Symbol, ThreadLocal, Visibility,
};

use super::Call;
use crate::scene::Scene;

pub const CALLS: &[Call] = &[
    |s| s.new_global().map(drop),
    |s| s.keep(s.m.add_string(s.dice.pick(&["", "text", "a\0b"]))),
    |s| symbol(s)?.set_section(s.dice.word(SECTIONS)),
    |s| symbol(s)?.set_section(s.dice.word(SECTIONS)),
    |s| symbol(s)?.set_alignment(s.dice.alignment()),
    |s| symbol(s)?.keep(),
    |s| s.keep(*s.m.add_alias(&s.fresh_name(), *symbol(s)?)?),
    |s| s.keep(*s.m.add_alias(&s.fresh_name(), s.constant(s.m.ptr())?)?),
    linkage,
    linkage,
    visibility,
    comdat,
    variable,
    rename,
    constructor,
];

const SECTIONS: &str = ".text .text.hot .data .data.rel.ro .rodata .rodata.str1.1 .rodata.cst8 \
    .bss .bss.mine .tbss .tdata .init_array .note.mine .debug_info .eh_frame .comment .symtab mine \
    llvm.metadata __DATA,mine __TEXT,__text __TEXT,__cstring,cstring_literals __DATA,__bss,zerofill \
    .CRT$XCU .drectve .custom_section.mine .maps license a\"b";

const NAMES: &[&str] = &[
    "main",
    "memcpy",
    "memset",
    "malloc",
    "free",
    "sqrt",
    "printf",
    "strlen",
    "setjmp",
    "fmod",
    "__stack_chk_guard",
    "__stack_chk_fail",
    "__tls_get_addr",
    "_GLOBAL_OFFSET_TABLE_",
    "a b",
    "\u{1}raw",
    "é",
    ".text",
    ".Ltmp0",
    "rax",
    "0",
    "llvm.used",
    "llvm.global_ctors",
    "llvm.own",
];

fn symbol<'m>(s: &Scene<'m>) -> Result<Symbol<'m>> {
    Ok(match s.dice.below(4) {
        0 => s.symbol(),
        1 => *s.function()?,
        _ => *s.new_global()?,
    })
}

fn linkage(s: &Scene<'_>) -> Result<()> {
    use Linkage as L;
    #[rustfmt::skip]
    let all = [
        L::AvailableExternally, L::LinkOnceAny, L::LinkOnceOdr, L::WeakAny, L::WeakOdr,
        L::Appending, L::Internal, L::Private, L::ExternalWeak, L::Common,
    ];
    symbol(s)?.set_linkage(s.dice.pick(&all))
}

fn visibility(s: &Scene<'_>) -> Result<()> {
    let symbol = symbol(s)?;
    symbol.set_dso_local(s.dice.flip());
    symbol.set_unnamed_address(s.dice.flip());
    match s.dice.flip() {
        true => symbol.set_visibility(s.dice.pick(&[Visibility::Hidden, Visibility::Protected])),
        false => symbol.set_dll_storage(s.dice.pick(&[DllStorage::Import, DllStorage::Export])),
    }
}

fn comdat(s: &Scene<'_>) -> Result<()> {
    use ComdatKind::{Any, ExactMatch, Largest, NoDeduplicate, SameSize};
    let symbol = symbol(s)?;
    let name = if s.dice.percent(80) { symbol.name() } else { s.symbol().name() };
    symbol.set_comdat(
        &name,
        s.dice.pick(&[Any, Any, Any, ExactMatch, Largest, NoDeduplicate, SameSize]),
    )
}

fn variable(s: &Scene<'_>) -> Result<()> {
    use ThreadLocal::{GeneralDynamic, InitialExec, LocalDynamic, LocalExec};
    let global = s.new_global()?;
    global.set_read_only(s.dice.flip());
    global.set_externally_initialized(s.dice.percent(20));
    let model = s.dice.pick(&[GeneralDynamic, LocalDynamic, InitialExec, LocalExec]);
    global.set_thread_local(s.dice.flip().then_some(model));
    Ok(())
}

fn rename(s: &Scene<'_>) -> Result<()> {
    match symbol(s)? {
        symbol if symbol == *s.f => Ok(()),
        symbol => symbol.rename(s.dice.pick(NAMES)),
    }
}

fn constructor(s: &Scene<'_>) -> Result<()> {
    let routine = s.m.add_function(&s.fresh_name(), s.m.fn_type(s.m.void(), &[])?)?;
    Builder::at_end(routine.add_block("")).ret_void()?;
    let priority = s.dice.pick(&[0, 101, 65535]);
    match s.dice.flip() {
        true => s.m.add_constructor(routine, priority),
        false => s.m.add_destructor(routine, priority),
    }
}
