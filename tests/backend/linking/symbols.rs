//! Which definition a name gets, beside the host's `llvm-link`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use llvm_compat::{Module, Pointers, Result, Symbol, Value};

use super::pairs;
use crate::{compile, parse, status_of, support};

/// The numbers in a definition, which tell where it came from.
fn origin(symbol: Symbol<'_>) -> Option<String> {
    if let Some(target) = symbol.aliasee() {
        return origin(target.as_symbol()?);
    }
    let value = match symbol.as_function() {
        Some(function) => *function.entry()?.terminator()?.operands().ok()?.first()?,
        None => symbol.as_global()?.initializer()?,
    };
    let numbers = value.elements().unwrap_or(vec![value]).into_iter().map(Value::to_u64);
    Some(format!("{:?}", numbers.collect::<Vec<_>>()))
}

/// Local symbols are left out, since their names are a linker's own choice. Those of intrinsics
/// depend on the mode.
fn facts(module: &Module) -> BTreeSet<String> {
    use llvm_compat::Linkage::{Internal, Private};
    let shared = module.symbols().filter(|it| !matches!(it.linkage(), Internal | Private));
    let describe = |it: Symbol<'_>| {
        let access = (it.linkage(), it.visibility(), it.has_unnamed_address(), it.is_dso_local());
        let data = (it.alignment(), it.as_global().map(|global| global.is_read_only()));
        format!("{}: {access:?} {data:?} {:?} {:?}", it.name(), it.comdat(), origin(it))
    };
    shared.filter(|it| !it.name().starts_with("llvm.")).map(describe).collect()
}

fn linked_by_llvm(inputs: &[impl AsRef<[u8]>]) -> Result<Module> {
    let scratch = tempfile::tempdir().unwrap();
    let mut peer = support::tool(&format!("llvm-{}", llvm_compat::version().major()), "llvm-link");
    for (index, input) in inputs.iter().enumerate() {
        let path = scratch.path().join(index.to_string());
        fs::write(&path, parse(input, Pointers::available()[0]).to_bitcode()?).unwrap();
        peer.arg(path);
    }
    Module::parse(support::succeed(&mut peer).stdout)
}

#[track_caller]
fn assert_links_like_llvm(inputs: &[impl AsRef<[u8]>]) -> Result<()> {
    let expected = facts(&linked_by_llvm(inputs)?);
    assert!(!expected.is_empty());
    for (own, their) in pairs() {
        let mut module = Module::with_pointers("whole", own)?;
        for input in inputs {
            module.link(&parse(input, their))?;
        }
        module.verify()?;
        let found = facts(&module);
        let (extra, missing) = (&found - &expected, &expected - &found);
        assert!(found == expected, "{own}, {their}: {extra:#?} in place of {missing:#?}");
    }
    Ok(())
}

#[test]
fn each_pair_of_linkages_resolves_as_in_llvm() -> Result<()> {
    let linkages = [
        "",
        "external",
        "extern_weak",
        "available_externally",
        "linkonce",
        "linkonce_odr",
        "weak",
        "weak_odr",
        "common",
        "internal",
        "absent",
    ];
    let mut random = fastrand::Rng::with_seed(17);
    let mut texts = [String::new(), String::new()];
    let combinations = linkages.iter().flat_map(|first| linkages.map(|second| [*first, second]));
    for (index, pair) in combinations.filter(|pair| *pair != ["", ""]).enumerate() {
        for (side, (text, linkage)) in texts.iter_mut().zip(pair).enumerate() {
            let is_local = linkage == "internal";
            let visibility =
                ["", "", "hidden", "protected"][random.usize(..4) * !is_local as usize];
            let unnamed = ["", "unnamed_addr"][random.usize(..2)];
            let kind = ["global", "constant"][random.usize(..2)];
            let (len, align, head) =
                (random.u8(1..3), 4 << random.u8(..3), format!("{linkage} {visibility}"));
            let (variable, function) =
                (format!("@v{index} = {head} {unnamed}"), format!("@f{index}"));
            let ty = if linkage == "common" { format!("[{len} x i32]") } else { "i32".into() };
            _ = match linkage {
                "absent" => continue,
                "common" => writeln!(text, "{variable} global {ty} zeroinitializer, align {align}"),
                "external" | "extern_weak" => {
                    writeln!(
                        text,
                        "{variable} {kind} i32 declare {head} i32 {function}() {unnamed}"
                    )
                }
                _ => writeln!(
                    text,
                    "{variable} {kind} i32 {side}, align {align}
                     define {head} i32 {function}() {unnamed} {{ ret i32 {side} }}"
                ),
            };
            if random.u8(..4) > 0 {
                _ = writeln!(text, "@use{side}v{index} = global {ty}* @v{index}");
                if linkage != "common" {
                    _ = writeln!(text, "@use{side}f{index} = global i32 ()* {function}");
                }
            }
        }
    }
    assert_links_like_llvm(&texts)
}

#[test]
fn functions_arrive_in_the_order_that_llvm_gives() -> Result<()> {
    let inputs = [
        "define internal void @leaf() { ret void }
         define internal void @other_leaf() { call void @far() ret void }
         define internal void @left() { call void @leaf() ret void }
         define internal void @right() { call void @other_leaf() call void @last() ret void }
         define void @first() { call void @left() call void @right() ret void }
         define void @second() { ret void }
         define void @last() { ret void }
         define internal void @listed() { ret void }
         declare void @far()
         @list = global void ()* @listed",
        "define linkonce void @lazy() { ret void }
         define void @near() { ret void }
         define void @far() { call void @lazy() ret void }",
    ];
    let names = |module: &Module| module.functions().map(|it| it.name()).collect::<Vec<_>>();
    let expected = names(&linked_by_llvm(&inputs)?);
    for (own, their) in pairs() {
        let mut module = Module::with_pointers("whole", own)?;
        inputs.iter().try_for_each(|input| module.link(&parse(input, their)))?;
        assert_eq!(names(&module), expected, "{own}, {their}");
    }
    Ok(())
}

#[test]
fn comdats_aliases_and_lists_resolve_as_in_llvm() -> Result<()> {
    let part = |side: usize, more: &str| {
        format!(
            "$any = comdat any  $exact = comdat exactmatch  $sized = comdat samesize
             $largest = comdat largest  $all = comdat nodeduplicate  $lazy{side} = comdat any
             @any = global i32 {side}, comdat
             @member = weak global i32 {side}, comdat($any)
             @exact = global i32 7, comdat
             @sized = global i32 {side}, comdat
             @largest = global [{side} x i32] zeroinitializer, comdat
             @all = weak global i32 {side}, comdat
             @lazy{side} = linkonce global i32 {side}, comdat
             @sibling{side} = linkonce global i32 {side}, comdat($lazy{side})
             @user{side} = global i32* @lazy{side}
             @list = appending global [1 x i32] [i32 {side}]
             define weak i32 @weak() {{ ret i32 {side} }}
             @alias{side} = alias i32 (), i32 ()* @weak
             {more}"
        )
    };
    assert_links_like_llvm(&[
        part(1, "@named = weak alias i32, i32* @sized  @late = external global i32"),
        part(2, "@named = global i32 2  @late = alias i32, i32* @named"),
    ])
}

#[test]
fn the_members_of_a_comdat_that_gives_way_become_declarations() -> Result<()> {
    for (own, their) in pairs() {
        let mut module = parse(
            "$table = comdat largest  @table = global i8 1, comdat
             @member = global i8 1, comdat($table)  @user = global i8* @member",
            own,
        );
        let [table, member] = ["table", "member"].map(|it| module.find_symbol(it).unwrap().id());
        module.link(&parse("$table = comdat any  @table = global i16 2, comdat", their))?;
        assert_eq!(module.global(table)?.initializer(), Some(module.constant(2_i16)));
        assert!(module.global(member)?.is_declaration());
        module.verify()?;
    }
    Ok(())
}

#[test]
fn a_constructor_goes_with_its_data_and_labels_with_their_function() -> Result<()> {
    let part = |name: &str| {
        format!(
            "$data = comdat any
             @data = linkonce_odr global i32 0, comdat
             @llvm.global_ctors = appending global [1 x {{ i32, void ()*, i8* }}] [
                 {{ i32, void ()*, i8* }} {{ i32 1, void ()* @init, i8* bitcast (i32* @data to i8*) }}]
             define internal void @init() comdat($data) {{
                 %x = load i32, i32* @data  %y = add i32 %x, 20  store i32 %y, i32* @data  ret void
             }}
             @label = internal global i8* blockaddress(@{name}, %read)
             define i32 @{name}() {{
                 %to = load i8*, i8** @label  indirectbr i8* %to, [label %none, label %read]
             none: ret i32 0
             read: %x = load i32, i32* @data  ret i32 %x
             }}"
        )
    };
    for (own, their) in pairs() {
        let mut module = parse(
            "declare i32 @a() declare i32 @b() define i32 @main() {
                 %a = call i32 @a() %b = call i32 @b() %c = add i32 %a, %b ret i32 %c }",
            own,
        );
        module.link(&parse(part("a"), their))?;
        module.link(&parse(part("b"), their))?;
        assert_eq!(status_of(module), 40);
    }
    Ok(())
}

#[test]
fn a_compilers_templates_and_debug_info_link_as_in_llvm() -> Result<()> {
    let parts = ["1", "2"].map(|part| {
        compile("clang-14", "templates.cpp", &["-g", "-fno-rtti", &format!("-DPART={part}")])
    });
    assert_links_like_llvm(&parts)?;
    for (own, their) in pairs() {
        let mut module = parse(&parts[0], own);
        module.link(&parse(&parts[1], their))?;
        assert_eq!(module.named_metadata("llvm.dbg.cu").len(), 2);
        assert_eq!(module.find_struct("struct.Counter.0"), None);
        assert_eq!(status_of(module), 123);
    }
    Ok(())
}

/// `llvm-link` lets the alias follow the name instead, unlike the system's linker.
#[test]
fn an_alias_keeps_its_definition_when_the_name_goes_to_another() -> Result<()> {
    let weak = "@pair = linkonce global [2 x i32] [i32 0, i32 10]
        @second = alias i32, i32* getelementptr ([2 x i32], [2 x i32]* @pair, i32 0, i32 1)
        @first_f = alias i32 (), i32 ()* @f
        @label = internal global i8* blockaddress(@f, %end)
        define linkonce i32 @f() {
          %to = load i8*, i8** @label  indirectbr i8* %to, [label %none, label %end]
        none: ret i32 0
        end: ret i32 1
        }
        define i32 @main() {
          %a = call i32 @first_f()  %b = call i32 @f()  %c = load i32, i32* @second
          %d = load i32, i32* getelementptr ([2 x i32], [2 x i32]* @pair, i32 0, i32 1)
          %ab = add i32 %a, %b  %cd = add i32 %c, %d  %all = add i32 %ab, %cd  ret i32 %all
        }";
    let strong = "@pair = global [2 x i32] [i32 0, i32 100]
        @f = weak alias i32 (), i32 ()* @two
        define i32 @two() { ret i32 2 }";
    for (own, their) in pairs() {
        for [first, second] in [[weak, strong], [strong, weak]] {
            let mut module = parse(first, own);
            module.link(&parse(second, their))?;
            assert_eq!(status_of(module), 113);
        }
    }
    Ok(())
}

#[test]
fn the_prefix_of_a_declaration_comes_along() -> Result<()> {
    let text =
        "@g = internal global i32 7  declare void @f() prefix i32* @g  @user = global void ()* @f";
    for (own, their) in pairs() {
        let mut module = Module::with_pointers("whole", own)?;
        module.link(&parse(text, their))?;
        let text = module.try_clone()?.to_string();
        assert!(text.contains("@g = internal global i32 7") && text.contains(" @g\n"), "{text}");
    }
    Ok(())
}
