//! Names, strings and numbers stay data, and come back bit for bit.

use std::fmt::Write;

use llvm_compat::ErrorKind;

use crate::fidelity::means_the_same;
use crate::readers::{Subject, assemble, check_all};
use crate::support::succeed;
use crate::{disassemble, text, try_convert};

fn escaped(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\{byte:02X}")).collect()
}

/// Names that look like numbers, syntax or escapes, and then random ones.
fn awkward_names() -> Vec<Vec<u8>> {
    let chosen =
        ["0", "7up", "-1", "-", "a b", "\"", "\\", "\\22", "x\ny", "; c", "é", "$", "a:", "%a"];
    let mut random = fastrand::Rng::with_seed(5);
    let mut names: Vec<_> = chosen.iter().map(|name| name.as_bytes().to_vec()).collect();
    names.extend((0..100).map(|_| (0..random.usize(4..9)).map(|_| random.u8(2..)).collect()));
    names
}

fn module_with_awkward_names() -> Vec<u8> {
    let mut source = String::new();
    for (number, name) in awkward_names().iter().enumerate() {
        let bare = escaped(name);
        let (name, size) = (format!("\"{bare}\""), name.len());
        writeln!(
            source,
            r#"%{name} = type {{ [{size} x i8] }}
            ${name} = comdat any
            @"v{bare}" = global %{name} {{ [{size} x i8] c{name} }}, section {name}
            define i32 @{name}(i32 %"a{bare}") {name}={name} comdat {{
              br label %{name}
            {name}:
              %"r{bare}" = call i32 asm {name}, "=r,r"(i32 %"a{bare}"), !{bare} !{number}
              ret i32 %"r{bare}"
            }}
            !{bare} = !{{!{number}}}
            !{number} = !{{!{name}}}"#
        )
        .unwrap();
    }
    assemble(22, &source)
}

#[test]
fn any_name_or_string_comes_back() {
    let bitcode = module_with_awkward_names();
    means_the_same(22, &bitcode).unwrap_or_else(|problem| panic!("{problem}"));
    check_all(["3.8", "7", "14"].map(|release| (release.to_owned(), release)), |release| {
        let old = assemble(release, &text(&bitcode, release)?);
        let symbols = |bitcode| succeed(&mut Subject::new(22, bitcode).tool("llvm-nm")).stdout;
        if symbols(&old) == symbols(&bitcode) {
            Ok(())
        } else {
            Err("the symbols differ".to_owned())
        }
    });
}

#[test]
fn every_float_comes_back_bit_for_bit() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut source = String::new();
    for (ty, bits, fraction) in
        [("half", 16, 10), ("float", 32, 23), ("double", 64, 52), ("fp128", 128, 112)]
    {
        let all = u128::MAX >> (128 - bits);
        let (sign, infinity) = (all ^ all >> 1, all >> 1 >> fraction << fraction);
        let edges = [0, sign, 1, infinity, infinity - 1, infinity + 1, all, sign + infinity + 1];
        // With few digits set, many have a short decimal form.
        let others = (0..300).map(|at| (random.u128(..) & all) >> (at % bits) << (at % bits));
        for (at, pattern) in edges.into_iter().chain(others).enumerate() {
            writeln!(source, "@{ty}{at} = global {ty} bitcast (i{bits} {pattern} to {ty})")
                .unwrap();
        }
    }
    let bitcode = assemble(22, &source);
    let values = |bitcode: &[u8]| -> Vec<String> {
        let listing = disassemble(22, bitcode);
        listing.lines().filter(|line| line.starts_with('@')).map(String::from).collect()
    };
    let wanted = values(&bitcode);
    check_all(["3.8", "7", "14", "22"].map(|release| (release.to_owned(), release)), |release| {
        let back = values(&assemble(release, &text(&bitcode, release)?));
        assert_eq!(back.len(), wanted.len());
        let difference = back.iter().zip(&wanted).find(|(back, wanted)| back != wanted);
        difference.map_or(Ok(()), |(back, wanted)| Err(format!("`{wanted}` came back as `{back}`")))
    });
}

#[test]
fn an_integer_too_long_for_decimal_comes_back() {
    let digits = "8123456789ABCDEF".repeat(100);
    let bitcode = assemble(22, &format!("@n = global i6400 u0x{digits}\n@m = global i6400 -2"));
    assert!(text(&bitcode, 22).unwrap().contains(&format!("u0x{digits}\n@m = global i6400 -2\n")));
    means_the_same(22, &bitcode).unwrap();
}

#[test]
fn a_block_whose_address_is_taken_gets_a_name() {
    let source = "define void @f() {\n br label %1\n1:\n ret void\n}
        define ptr @g() {\n ret ptr blockaddress(@f, %late)\n}";
    let named = assemble(22, &source.replace("%1", "%late").replace("1:", "late:"));
    let stripped = succeed(Subject::new(22, &named).tool("opt").arg("-passes=strip")).stdout;
    assert!(disassemble(22, &stripped).contains("blockaddress(@f, %1)"));
    for release in [7, 22] {
        Subject::new(release, text(&stripped, release).unwrap().as_bytes()).verify().unwrap();
    }
}

#[test]
fn a_vector_of_pointers_to_a_literal_struct_is_no_packed_struct() {
    let source = "@s = global { i8 } { i8 1 }
        @v = global <2 x { i8 }*> insertelement (<2 x { i8 }*> zeroinitializer, { i8 }* @s, i32 1)";
    means_the_same(14, &assemble(14, source)).unwrap();
}

#[test]
fn a_constant_that_would_unfold_without_end_is_refused() {
    let mut source =
        "@g = global i8 0\ndefine i64 @f() {\n%v0 = ptrtoint ptr @g to i64\n".to_owned();
    for at in 0..28 {
        writeln!(source, "%v{} = add i64 %v{at}, %v{at}", at + 1).unwrap();
    }
    source.push_str("ret i64 %v28\n}");
    let folded = Subject::new(22, source.as_bytes());
    let folded = succeed(folded.tool("opt").args(["-passes=sccp", "-disable-verify"])).stdout;
    assert_eq!(try_convert(&folded, 22).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
