//! A construct with no faithful old form is refused with its name, its place and the way out.

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Dialect, Format, Options, convert};

use crate::readers::{Subject, assemble, assemble_unverified, check_all, installed_releases};

const X86_64: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

/// The oldest dialect that has a construct, its name, and the body of `@user` with it.
const TOO_NEW: &[(u32, &str, &str)] = &[
    (9, "scalable vector", "%v = load <vscale x 4 x i32>, ptr %p"),
    (11, "bfloat", "%v = getelementptr { i8, [2 x bfloat] }, ptr %p, i32 1"),
    (11, "bfloat", "call void %p(ptr byval(bfloat) %p)"),
    (16, "target(\"spirv.Event\")", "%v = call target(\"spirv.Event\") %p()"),
    (9, "callbr", "callbr void asm \"\", \"!i\"() to label %a [label %b]\na: ret void\nb:"),
    (13, "not naturally aligned", "%v = atomicrmw add ptr %p, i64 1 seq_cst, align 4"),
    (13, "unwinds", "call void asm unwind \"\", \"\"()"),
    (14, "alignment", "%v = load i8, ptr %p, align 4294967296"),
    (15, "passing `half` to or from @foreign", "%v = call half @foreign()"),
    (16, "more than 128 bits", "%v = load float, ptr %p\n%w = fptosi float %v to i256"),
    (9, "a flag as an output", "%v = call i8 asm \"\", \"={@ccz}\"()"),
    (10, "tailcc", "call tailcc void %p()"),
    (19, "preserve_nonecc", "call preserve_nonecc void %p()"),
    (13, "swiftasync", "call void %p(ptr swiftasync %p)"),
    (16, "kcfi", "call void %p() [ \"kcfi\"(i32 1) ]"),
    (19, "ptrauth", "store ptr ptrauth (ptr @user, i32 0), ptr %p"),
    (13, "llvm.set.rounding", "call void @llvm.set.rounding(i32 1)"),
    (11, "llvm.x86.serialize", "call void @llvm.x86.serialize()"),
    (8, "llvm.x86.rdtscp", "%v = call { i64, i32 } @llvm.x86.rdtscp()"),
    (18, "llvm.stacksave.p5", "%v = call ptr addrspace(5) @llvm.stacksave.p5()"),
    (
        12,
        "llvm.vector.reduce.add",
        "%v = call i8 @llvm.vector.reduce.add(<vscale x 4 x i8> zeroinitializer)",
    ),
];

fn user(body: &str) -> Vec<u8> {
    assemble(
        22,
        &format!(
            "{X86_64}declare half @foreign()\ndefine void @user(ptr %p) {{\n{body}\nret void\n}}"
        ),
    )
}

#[track_caller]
fn refusal(bitcode: &[u8], release: u32) -> String {
    let error = convert(bitcode, Dialect::llvm(release).unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    error.message().to_owned()
}

#[test]
fn the_message_names_a_dialect_that_works() {
    let cases = TOO_NEW.iter().map(|case| (case.1.to_owned(), case));
    check_all(cases, |&(oldest, name, body)| {
        let bitcode = user(body);
        let message = refusal(&bitcode, oldest - 1);
        let advice = format!("the oldest dialect that has it is {oldest}");
        if ![name, "in function @user", &advice].iter().all(|part| message.contains(part)) {
            return Err(message);
        }
        convert(&bitcode, Dialect::llvm(oldest).unwrap()).map_err(|error| error.to_string())?;
        let reader = installed_releases().into_iter().find(|&release| release >= oldest);
        Subject::converted(reader.unwrap(), &bitcode)?.verify()
    });
}

#[test]
fn an_unknown_intrinsic_is_refused_only_if_it_is_called() {
    let declaration = "declare void @llvm.of.the.future()\n";
    let unused = Subject::converted(7, &assemble(22, declaration)).unwrap();
    assert!(!unused.disassemble().unwrap().contains("future"));

    let call = "define void @user() {\ncall void @llvm.of.the.future()\nret void\n}";
    let message = refusal(&assemble(7, &format!("{declaration}{call}")), 7);
    assert!(message.contains("unknown intrinsic `llvm.of.the.future`"), "{message}");
}

#[test]
fn an_initialiser_cannot_become_instructions() {
    let text =
        "@a = global i8 0\n@holder = global i64 and (i64 ptrtoint (i8* @a to i64), i64 4080)";
    let message = refusal(&assemble(14, text), 18);
    assert!(message.contains("in @holder: the constant expression `and`"), "{message}");
    assert!(message.contains("3.2 to 17"), "{message}");
}

#[test]
fn an_alias_needs_a_definition_of_its_own() {
    let text = "@g = available_externally global i8 0\n@a = available_externally alias i8, ptr @g";
    let message = refusal(&assemble(22, text), 15);
    assert!(message.contains("in @a: an `available_externally` alias"), "{message}");
    Subject::converted(16, &assemble(22, text)).unwrap().verify().unwrap();
}

#[test]
fn a_pointer_keeps_its_width_or_is_refused() {
    let message = refusal(&user("%v = load ptr addrspace(270), ptr %p"), 9);
    assert!(message.contains("32-bit pointer in address space 270"), "{message}");
}

#[test]
fn a_gpu_has_no_library_to_call() {
    let text = "target triple = \"amdgcn-amd-amdhsa\"
        define float @user(float %x) {\n%y = call float @llvm.tan(float %x)\nret float %y\n}";
    let message = refusal(&assemble(22, text), 14);
    assert!(message.contains("`llvm.tan` on a target without a C library"), "{message}");
}

#[test]
fn a_rewritten_intrinsic_takes_no_value_as_metadata() {
    let text = "declare i32 @llvm.smax.i32(metadata, i32)
        define void @f(i32 %n) {
          call i32 @llvm.smax.i32(metadata i32 %n, i32 0)
          ret void
        }";
    let error = convert(&assemble_unverified(14, text), Dialect::llvm(7).unwrap()).unwrap_err();
    assert!(error.message().contains("no value as metadata"), "{error}");
}

#[test]
fn a_removed_intrinsic_is_no_metadata_argument() {
    let text = "declare i32 @llvm.smax.i32(i32, i32)
        declare i64 @llvm.read_register.i64(metadata)
        define void @f() {
          call i64 @llvm.read_register.i64(metadata i32 (i32, i32)* @llvm.smax.i32)
          ret void
        }";
    let message = refusal(&assemble_unverified(14, text), 7);
    assert!(message.contains("@f uses a global that dialect 7 cannot have"), "{message}");
}

#[test]
fn two_signatures_never_share_an_intrinsics_old_name() {
    let text = "declare void @llvm.va_start.p0(ptr)
        declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
        define void @f(ptr %p, ...) {
          call void @llvm.va_start.p0(ptr %p)
          call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
          ret void
        }";
    let bitcode = renamed(&assemble(22, text), "llvm.prefetch.p0", "llvm.va_start.p1");
    let error = convert(&bitcode, Dialect::llvm(18).unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Verify);
    assert!(error.message().contains("`llvm.va_start` would have two signatures"), "{error}");
}

#[test]
fn a_variable_is_not_taken_for_a_debug_intrinsic() {
    let text = r#"@llvm_dbg_value = external global i8
        define void @f(i32 %n) !dbg !3 {
            #dbg_value(i32 %n, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
          ret void
        }
        !llvm.dbg.cu = !{!1}
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
        !2 = !DIFile(filename: "f.c", directory: "")
        !3 = distinct !DISubprogram(name: "f", type: !5, spFlags: DISPFlagDefinition, unit: !1)
        !4 = !DILocalVariable(name: "n", scope: !3)
        !5 = !DISubroutineType(types: !{null})"#;
    let bitcode = renamed(&assemble(22, text), "llvm_dbg_value", "llvm.dbg.value");
    for format in [Format::Bitcode, Format::Text] {
        let options = Options::new(Dialect::llvm(14).unwrap()).format(format);
        let error = convert(&bitcode, &options).unwrap_err();
        assert!(error.message().contains("@llvm.dbg.value is not the intrinsic"), "{error}");
    }
}

#[test]
fn the_oldest_objectsize_is_for_address_space_0() {
    let bitcode = user("%v = call i64 @llvm.objectsize(ptr addrspace(1) null, i1 0, i1 1, i1 0)");
    let text = |name: &str| Options::new(name.parse().unwrap()).format(Format::Text);
    let error = convert(&bitcode, text("3.3")).unwrap_err();
    assert!(error.message().contains("outside address space 0"), "{error}");
    assert!(error.message().contains("the oldest dialect that has it is 3.4"), "{error}");
    let output = String::from_utf8(convert(&bitcode, text("3.4")).unwrap().to_vec()).unwrap();
    assert!(output.contains("@llvm.objectsize.i64.p1i8(i8 addrspace(1)* null"), "{output}");
}

/// Gives a symbol a name of the same length that LLVM's assembler would correct or refuse.
fn renamed(bitcode: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bitcode.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
    [&bitcode[..at], new.as_bytes(), &bitcode[at + old.len()..]].concat()
}
