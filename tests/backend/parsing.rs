//! Text and bitcode from any producer, however it was saved.

use llvm_compat::translate::{Format, Options, convert};
use llvm_compat::{Dialect, ErrorKind, Module, ParseOptions, Pointers, Result, version};

use crate::{compile, modes, parse, refusal, status_of};

const TEXT: &str =
    "; größe\n@\"größe\" = global [2 x i8] c\"a\n\"\ndefine i32 @main() {\n  ret i32 3\n}\n";

#[test]
fn text_is_the_same_however_it_was_saved() -> Result<()> {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let (marked, windows) = (format!("\u{feff}{TEXT}"), TEXT.replace('\n', "\r\n"));
    let variants: [Vec<u8>; 7] = [
        windows.clone().into(),
        marked.clone().into(),
        TEXT.trim_end().into(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(TEXT, u16::to_le_bytes),
        utf16(TEXT, u16::to_be_bytes),
    ];
    let classic = Module::parse("; a comment\rtarget datalayout = \"e-p:32:32\"\r")?;
    assert_eq!(classic.data_layout(), "e-p:32:32");
    let clean = Module::parse(TEXT)?;
    assert!(clean.find_global("größe").is_some());
    for variant in &variants {
        assert_eq!(Module::parse(variant)?.to_string(), clean.to_string());
    }
    refusal(Module::parse(&variants[3][..51]), ErrorKind::Parse, &["UTF-16"]);
    Ok(())
}

#[test]
fn bitcode_is_the_same_padded_or_wrapped() -> Result<()> {
    let bitcode = Module::parse(TEXT)?.to_bitcode()?;
    let header = [0x0b17_c0de, 0, 20, bitcode.len() as u32, 0].map(u32::to_le_bytes).concat();
    for variant in [
        [&bitcode[..], &[0; 3]].concat(),
        [&bitcode[..], &[0; 4096]].concat(),
        [&header[..], &bitcode, &[0; 12]].concat(),
    ] {
        assert_eq!(status_of(Module::parse(variant)?), 3);
    }
    refusal(Module::parse(&bitcode[..bitcode.len() / 2]), ErrorKind::Parse, &["truncated"]);
    refusal(Module::parse([&bitcode[..], &bitcode].concat()), ErrorKind::Parse, &["modules"]);
    Ok(())
}

#[test]
fn what_is_no_module_is_named() {
    for (input, mention) in [
        (&b""[..], "empty"),
        (b"\x7fELF\x02\x01\x01", "object file"),
        (b"#include <stdio.h>\nint main() {}\n", "C source"),
    ] {
        refusal(Module::parse(input), ErrorKind::Parse, &[mention]);
    }
}

#[test]
fn bitcode_of_any_age_runs_in_either_mode() -> Result<()> {
    let newest = compile("clang-23", "loops.c", &["-O2", "-g"]);
    let old = convert(&newest, Dialect::llvm(5)?)?.into_bytes();
    let thin = compile("clang-22", "loops.c", &["-O1", "-flto=thin"]);
    for pointers in modes() {
        for bitcode in [&newest, &old, &thin] {
            let module = parse(bitcode, pointers);
            assert_eq!(module.to_string().contains(", ptr %"), pointers == Pointers::Opaque);
            assert_eq!(status_of(module), 77);
        }
    }
    let report = Module::parse(&newest)?.parse_report().clone();
    if version().major() < 23 {
        let host = Options::new(Dialect::llvm(version().major())?).pointers(Pointers::default());
        assert_eq!(&report, convert(&newest, host)?.report());
    } else {
        assert!(report.is_empty());
    }
    assert!(Module::parse(&old)?.parse_report().is_empty());
    Ok(())
}

#[test]
#[cfg(target_arch = "x86_64")] // It is the layout of x86 that releases disagree on.
fn no_field_moves_on_the_way_in() -> Result<()> {
    for (wide, offset) in [("", 24), ("-i128:128", 32)] {
        let text = format!(
            "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64{wide}-f80:128-n8:16:32:64-S128\"
             target triple = \"x86_64-unknown-linux-gnu\"
             %record = type {{ i8, i128, i16 }}
             define i32 @main() {{
               %field = getelementptr %record, %record* null, i32 0, i32 2
               %offset = ptrtoint i16* %field to i32
               ret i32 %offset
             }}"
        );
        for pointers in modes() {
            let module = parse(&text, pointers);
            assert_eq!(status_of(parse(module.to_bitcode()?, pointers)), offset);
            assert_eq!(status_of(module), offset);
        }
    }
    Ok(())
}

#[test]
fn text_of_any_age_runs_in_either_mode() -> Result<()> {
    let newest = compile("clang-23", "loops.c", &["-O2", "-g"]);
    let written_for = |dialect: &str| -> Result<_> {
        convert(&newest, Options::new(dialect.parse()?).format(Format::Text))
    };
    let literal = "define i32 @main() {\n %x = fptosi float f0x429A0000 to i32\n ret i32 %x\n}";
    for pointers in modes() {
        for dialect in ["3.2", "3.6", "7", "15", "17", "23"] {
            let module = parse(written_for(dialect)?, pointers);
            assert_eq!(module.pointers(), pointers);
            assert_eq!(status_of(module), 77, "{dialect}");
        }
        assert_eq!(status_of(parse(literal, pointers)), 77);
    }
    Ok(())
}

#[test]
fn the_pointees_of_typed_text_show_only_in_export() -> Result<()> {
    let text = "%Qubit = type opaque\n%pair = type { float*, %Qubit* }\n@p = external global %pair
        declare void @h(%Qubit*)";
    let module = parse(text, Pointers::Opaque);
    let function = module.find_function("h").unwrap();
    assert!(module.to_string().contains("@h(ptr)") && function.param(0)?.ty().pointee().is_none());
    for module in [&module, &module.try_clone()?] {
        let typed = module.export(Options::new(Dialect::llvm(14)?).format(Format::Text))?;
        let typed = String::from_utf8_lossy(&typed);
        assert!(typed.contains("@h(%Qubit*)") && typed.contains("{ float*, %Qubit* }"), "{typed}");
    }
    Ok(())
}

#[test]
fn text_that_nothing_reads_gets_its_place() {
    let named = ParseOptions::new().name("dir/a b.ll");
    let fault = |text: &str, mentions: &[&str]| {
        refusal(Module::parse_with(text, &named), ErrorKind::Parse, mentions);
    };
    let old = "define i32 @f(i32* %p) {\n %x = load i32* %p\n ret i32 %y\n}";
    fault(old, &["dir/a b.ll:3:10: ", "`%y` is not defined"]);
    let future = "declare void @f() unheard_of\n!0 = !{!\"clang version 99.1.0\"}";
    fault(future, &["dir/a b.ll:1:19: ", "from LLVM 99"]);
    fault(
        "@a = global i32 0\ntarget datalayout = \"e-p:\\33\\33:1\"",
        &["b.ll:2:21: ", "e-p:33:1"],
    );
    if !Pointers::available().contains(&Pointers::Typed) {
        let typed = Module::parse_with(TEXT, &named.pointers(Pointers::Typed));
        refusal(typed, ErrorKind::Unsupported, &["export"]);
    }
}

#[test]
fn text_that_would_end_the_process_is_an_error() {
    let nested =
        |depth| format!("@g = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    assert!(Module::parse(nested(256)).is_ok());
    refusal(Module::parse(nested(100_000)), ErrorKind::LimitExceeded, &["<input>:1:", "256"]);
    let invalid = "define i32 @f() { %a = add i32 %b, 1 %b = add i32 %a, 1 ret i32 %a }";
    let flagged = format!(
        "{invalid} !llvm.module.flags = !{{!0}} !0 = !{{i32 2, !\"Debug Info Version\", i32 3}}"
    );
    for text in [invalid, &flagged] {
        refusal(Module::parse(text), ErrorKind::Parse, &["dominate"]);
    }
}

#[test]
fn long_chains_do_not_overflow_the_stack() -> Result<()> {
    const LINKS: usize = 30_000;
    let built = Module::new("chain");
    let mut node = built.metadata_node(&[])?;
    for _ in 0..LINKS {
        node = built.metadata_node(&[node])?;
    }
    built.add_named_metadata("chain", node)?;
    let from_text = Module::parse(built.to_string())?;
    let mut from_bitcode = Module::parse(from_text.to_bitcode()?)?;
    from_bitcode.optimize(&llvm_compat::Target::host()?, llvm_compat::OptLevel::O1)?;
    assert_eq!(from_bitcode.named_metadata("chain").len(), 1);

    let nested: String = (0..LINKS).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect();
    let module = Module::parse(format!(
        "{nested}%t{LINKS} = type {{ i8 }} @g = global %t0 zeroinitializer"
    ))?;
    assert!(module.find_global("g").is_some());
    let prefixed = format!("@g = global i8* {}@g", "no_cfi ".repeat(100_000));
    refusal(Module::parse(prefixed), ErrorKind::Parse, &["name of a function"]);
    Ok(())
}
