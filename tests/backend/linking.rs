//! Cloning and linking, across pointer modes.

mod flags;
mod structs;
mod symbols;

use llvm_compat::translate::{Format, Options};
use llvm_compat::{
    Builder, Dialect, ErrorKind, FlagBehavior, Jit, Module, Pointers, Result, Target, Type,
};

use crate::{compile, modes, parse, refusal, status_of};

fn pairs() -> impl Iterator<Item = (Pointers, Pointers)> {
    modes().flat_map(|first| modes().map(move |second| (first, second)))
}

fn add_node(module: &Module) -> Result<Type<'_>> {
    let node = module.add_struct("node")?;
    node.set_fields(&[module.i32(), node.pointer()])?;
    Ok(node)
}

/// Defines `node* rest(node*)` and `node* head`.
fn list_library(pointers: Pointers) -> Result<Module> {
    let module = Module::with_pointers("library", pointers)?;
    let node = add_node(&module)?;
    module.add_global("head", node.pointer())?.set_initializer(node.pointer().zero()?)?;
    let rest = module.add_function("rest", module.fn_type(node.pointer(), &[node.pointer()])?)?;
    let b = Builder::at_end(rest.add_block("entry"));
    b.ret(b.load(node.pointer(), b.struct_gep(node, rest.param(0)?, 1)?)?)?;
    Ok(module)
}

#[track_caller]
fn assert_has_declared_list(module: &Module) -> Result<()> {
    assert_eq!(module.find_function("rest").unwrap().value_type().to_string(), "%node* (%node*)");
    let node = module.find_global("head").unwrap().value_type().pointee().unwrap();
    assert_eq!(node.fields().unwrap()[1].pointee(), Some(node));
    let text = module.export(Options::new(Dialect::llvm(14)?).format(Format::Text))?;
    let text = String::from_utf8_lossy(&text);
    for line in
        ["%node = type { i32, %node* }", "@head = global %node* null", "%node* @rest(%node* "]
    {
        assert!(text.contains(line), "no {line:?} in:\n{text}");
    }
    Ok(())
}

#[test]
fn a_clone_is_its_own_module_with_the_same_declarations() -> Result<()> {
    for pointers in modes() {
        let original = list_library(pointers)?;
        let copy = original.try_clone()?;
        assert_eq!(copy.to_string(), original.to_string());
        assert_has_declared_list(&copy)?;
        copy.add_global("extra", copy.i8())?;
        assert!(original.find_global("extra").is_none());
        let id = original.find_global("head").unwrap().id();
        refusal(copy.global(id), ErrorKind::InvalidHandle, &["another module"]);
    }
    Ok(())
}

#[test]
fn declared_types_survive_linking() -> Result<()> {
    for (own, their) in pairs() {
        let mut empty = Module::with_pointers("empty", own)?;
        empty.link(&list_library(their)?)?;
        assert_has_declared_list(&empty)?;

        let mut user = Module::with_pointers("user", own)?;
        let list = add_node(&user)?.pointer();
        let rest = user.add_function("rest", user.fn_type(list, &[list])?)?.id();
        user.link(&list_library(their)?)?;
        assert!(!user.function(rest)?.is_declaration());
        assert_has_declared_list(&user)?;
    }
    Ok(())
}

#[test]
fn a_newer_compilers_module_and_a_built_one_call_each_other() -> Result<()> {
    let library = compile("clang-23", "library.c", &["-O2", "-g"]);
    for (own, their) in pairs() {
        let mut module = Module::with_pointers("program", own)?;
        module.set_target(&Target::host()?)?;
        let (int, long) = (module.i32(), module.i64());
        let weigh = module.add_function("weigh", module.fn_type(int, &[int])?)?;
        let b = Builder::at_end(weigh.add_block("entry"));
        b.ret(b.mul(weigh.param(0)?, module.constant(-3))?)?;

        let span = module.struct_type(&[int.pointer(), long])?;
        let total = module.add_function("total", module.fn_type(int, &[span.pointer()])?)?;
        let run = module.add_function("run", module.fn_type(int, &[int.pointer(), long])?)?;
        b.move_to(run.add_block("entry"))?;
        let slot = b.alloca(span)?;
        b.store(b.aggregate(span, &[run.param(0)?, run.param(1)?])?, slot)?;
        b.ret(b.call(total, &[slot])?)?;

        module.link(&parse(&library, their))?;
        let jit = Jit::new()?;
        jit.add(module)?;
        let run = jit.function::<extern "C" fn(*const i32, i64) -> i32>("run")?;
        // SAFETY: it reads three numbers.
        assert_eq!(unsafe { run.call([1, 2, 4].as_ptr(), 3) }, 21);
    }
    Ok(())
}

#[test]
fn local_symbols_keep_apart() -> Result<()> {
    let part = |name: &str, value: i32| {
        format!(
            "@own = internal global i32 {value} define i32 @{name}() {{ %x = load i32, i32* @own ret i32 %x }}"
        )
    };
    let mut module = Module::parse(part("first", 30))?;
    module.link(&Module::parse(part("second", 4))?)?;
    module.link(&Module::parse(
        "declare i32 @first() declare i32 @second()
         define i32 @main() { %a = call i32 @first() %b = call i32 @second() %c = add i32 %a, %b ret i32 %c }",
    )?)?;
    assert_eq!(status_of(module), 34);
    Ok(())
}

#[test]
fn a_link_that_cannot_be_changes_nothing() -> Result<()> {
    let flagged = |module: Module, behavior, value: i32| -> Result<Module> {
        module.add_flag(
            behavior,
            "wchar_size",
            module.metadata_constant(module.constant(value))?,
        )?;
        Ok(module)
    };
    let mut module = flagged(list_library(Pointers::default())?, FlagBehavior::Error, 4)?;
    module.set_target(&Target::new("x86_64-unknown-linux-gnu")?)?;
    let before = module.to_string();
    let (duplicate, invalid) = (ErrorKind::DuplicateSymbol, ErrorKind::InvalidArgument);
    for (other, kind, mention) in [
        (Module::parse("@new = global i8 0 @head = global i8 0")?, duplicate, "`head`"),
        (Module::parse("declare i32 @rest(i32)")?, ErrorKind::TypeMismatch, "i32 (i32)"),
        (Module::parse("@rest = external global i8")?, ErrorKind::TypeMismatch, "`rest`"),
        (Module::parse("target triple = \"wasm32\"")?, invalid, "wasm32"),
        (
            Module::parse("target datalayout = \"e-p:32:32\" @p = global i8* null")?,
            invalid,
            "lays out",
        ),
        (Module::parse("target datalayout = \"E\" @p = global i32 1")?, invalid, "byte order"),
        (Module::parse("declare fastcc i8* @rest(i8*)")?, ErrorKind::TypeMismatch, "convention"),
        (
            Module::parse("@head = external thread_local global i8*")?,
            ErrorKind::TypeMismatch,
            "thread",
        ),
        (flagged(Module::new("narrow"), FlagBehavior::Error, 2)?, invalid, "wchar_size"),
        (flagged(Module::new("largest"), FlagBehavior::Max, 4)?, invalid, "wchar_size"),
    ] {
        refusal(module.link(&other), kind, &[mention]);
        assert_eq!(module.to_string(), before);
    }
    Ok(())
}

#[test]
fn a_late_refusal_changes_nothing_either() -> Result<()> {
    let own = r#"
        %Env = type { i8 }
        %Hole = type opaque
        $any = comdat any
        $exact = comdat exactmatch
        $sized = comdat samesize
        $keyless = comdat largest
        @any = global i8 0, comdat
        @exact = global i8 0, comdat
        @sized = global i8 0, comdat
        @member = global i8 0, comdat($keyless)
        @list = appending global [1 x i8] [i8 1]
        @env = weak global %Env zeroinitializer
        @hole = external global %Hole
        declare void @wanted()
        !llvm.module.flags = !{!0, !1}
        !0 = !{i32 7, !"level", i32 1}
        !1 = !{i32 3, !"needs", !{!"level", i32 1}}"#;
    // All of this would change the destination.
    let common = r#"
        target datalayout = "e"
        target triple = "x86_64-unknown-linux-gnu"
        module asm ".text"
        %Env = type { i64 }
        %Hole = type { i8 }
        %New = type { %Env }
        @env = hidden global %New zeroinitializer
        @hole = global %Hole zeroinitializer
        define void @wanted() { ret void }"#;
    let (backend, invalid) = (ErrorKind::Backend, ErrorKind::InvalidArgument);
    let faults = [
        ("$any = comdat samesize @any = global i8 0, comdat", backend, "another kind"),
        ("$exact = comdat exactmatch @exact = global i8 1, comdat", backend, "other contents"),
        ("$sized = comdat samesize @sized = global i16 0, comdat", backend, "another size"),
        ("$keyless = comdat largest @x = global i8 0, comdat($keyless)", backend, "a variable"),
        ("@any = global i8 0", backend, "`any` is defined in both"),
        ("@list = appending global [1 x i16] [i16 1]", backend, "type of elements"),
        ("@list = appending constant [1 x i8] [i8 1]", backend, "mutability"),
        ("@list = appending global [1 x i8] [i8 1], section \"s\"", backend, "section"),
        ("@list = weak global [1 x i8] [i8 1]", backend, "linkage"),
        ("!llvm.module.flags = !{!0} !0 = !{i32 7, !\"level\", i32 2}", invalid, "required"),
    ];
    for (own_mode, their_mode) in pairs() {
        let mut module = parse(own, own_mode);
        let (before, wanted) = (module.to_string(), module.find_symbol("wanted").unwrap().id());
        for (fault, kind, mention) in faults {
            refusal(module.link(&parse(format!("{common} {fault}"), their_mode)), kind, &[mention]);
            assert_eq!(module.to_string(), before);
            assert_eq!(module.find_struct("New"), None);
            assert!(!module.find_struct("Hole").unwrap().is_sized());
        }
        module.link(&parse(common, their_mode))?;
        assert!(!module.function(wanted)?.is_declaration());
        assert!(module.find_struct("Hole").unwrap().is_sized());
        assert_eq!(module.find_global("env").unwrap().value_type().name().unwrap(), "New");
        assert!(module.to_string().contains(".text") && module.triple().starts_with("x86_64"));
        module.verify()?;
    }
    Ok(())
}

#[test]
fn what_changed_since_the_last_link_is_verified() -> Result<()> {
    let text = "@g = global i8 0 define void @f() { store i8 1, i8* @g ret void }";
    let ways: [fn(&Module) -> Result<()>; 4] = [
        |m| m.find_function("f").unwrap().entry().unwrap().terminator().unwrap().erase(),
        |m| m.find_function("f").unwrap().blocks().next().unwrap().terminator().unwrap().erase(),
        |m| m.find_global("g").unwrap().users()?[0].block().unwrap().terminator().unwrap().erase(),
        |m| m.find_function("f").unwrap().add_block("open").address().map(drop),
    ];
    for pointers in modes() {
        for spoil in ways {
            let mut module = Module::with_pointers("whole", pointers)?;
            module.link(&parse(text, pointers))?;
            spoil(&module)?;
            for _ in 0..2 {
                refusal(module.link(&Module::new("empty")), ErrorKind::Verify, &["`whole`"]);
            }
        }
    }
    Ok(())
}
