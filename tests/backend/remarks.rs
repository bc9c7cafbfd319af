//! Remarks, warnings and the back end's errors as data.

use llvm_compat::{
    Diagnostic, ErrorKind, Jit, OptLevel, RemarkKind, Result, Severity, Target, TargetOptions,
};

use crate::{modes, parse, refusal};

/// `f` calls `small` on line 7 and `far` on line 8.
const DESCRIBED: &str = r#"
    define i32 @f(i32 %x) !dbg !3 {
      %y = call i32 @small(i32 %x), !dbg !4
      call void @far(), !dbg !5
      ret i32 %y
    }
    define internal i32 @small(i32 %x) { ret i32 %x }
    define void @far() noinline { call void @note() ret void }
    declare void @note()
    !llvm.module.flags = !{!0}
    !llvm.dbg.cu = !{!1}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
    !2 = !DIFile(filename: "a.c", directory: "/")
    !3 = distinct !DISubprogram(name: "f", file: !2, line: 6, unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
    !4 = !DILocation(line: 7, column: 3, scope: !3)
    !5 = !DILocation(line: 8, column: 5, scope: !3)"#;

fn argument<'a>(remark: &'a Diagnostic, key: &str) -> Option<&'a str> {
    remark.arguments().iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
}

#[test]
fn the_passes_that_are_asked_make_remarks() -> Result<()> {
    let host = Target::host()?;
    for original in modes().map(|pointers| parse(DESCRIBED, pointers)) {
        let mut silent = original.try_clone()?;
        silent.optimize(&host, OptLevel::O2)?;
        assert_eq!(silent.take_diagnostics(), []);

        original.set_remarks(&["inline"]);
        let mut module = original.try_clone()?;
        module.optimize(&host, OptLevel::O2)?;
        let remarks = module.take_diagnostics();
        assert!(
            remarks
                .iter()
                .all(|it| it.pass() == Some("inline") && it.severity() == Severity::Remark)
        );
        let missed = remarks.iter().find(|it| argument(it, "Callee") == Some("far")).unwrap();
        assert_eq!(
            (missed.remark_kind(), missed.name()),
            (Some(RemarkKind::Missed), Some("NeverInline"))
        );

        let mut module = original.try_clone()?;
        module.run_passes(&host, "inline")?;
        let remarks = module.take_diagnostics();
        let done = remarks.iter().find(|it| it.remark_kind() == Some(RemarkKind::Passed)).unwrap();
        assert_eq!((done.function(), argument(done, "Callee")), (Some("f"), Some("small")));
        assert_eq!(done.to_string(), format!("a.c:7:3: {}", done.message()));

        module.set_remarks(&[]);
        module.optimize(&host, OptLevel::O2)?;
        assert_eq!(module.take_diagnostics(), []);
    }
    Ok(())
}

#[test]
fn the_code_generator_makes_remarks_too() -> Result<()> {
    let check = |remarks: Vec<Diagnostic>| {
        let is_frame =
            |it: &&Diagnostic| it.name() == Some("StackSize") && it.function() == Some("f");
        let frame = remarks.iter().find(is_frame).unwrap();
        assert_eq!(frame.pass().unwrap().replace('-', ""), "prologepilog");
        assert_eq!(frame.remark_kind(), Some(RemarkKind::Analysis));
        assert!(argument(frame, "NumStackBytes").unwrap().parse::<u32>().unwrap() >= 8);
    };
    for module in modes().map(|pointers| parse(DESCRIBED, pointers)) {
        module.set_remarks(&["*"]);
        module.emit_object(&Target::host()?)?;
        check(module.take_diagnostics());
        let jit = Jit::new()?;
        jit.add(module)?;
        check(jit.take_diagnostics());
    }
    Ok(())
}

#[test]
fn remarks_are_all_kept_and_warnings_are_not() -> Result<()> {
    let calls = "call void @far()\n".repeat(1100);
    let text = format!(
        r#"define void @far() noinline "dontcall-warn"="no" {{ ret void }} define void @f() {{ {calls} ret void }}"#
    );
    let (mut module, host) = (parse(text, llvm_compat::Pointers::default()), Target::host()?);
    module.set_remarks(&["inline"]);
    module.run_passes(&host, "inline")?;
    module.emit_object(&host)?;
    let all = module.take_diagnostics();
    let count = |severity| all.iter().filter(|it| it.severity() == severity).count();
    assert_eq!((count(Severity::Remark), count(Severity::Warning)), (1100, 1024));
    Ok(())
}

#[test]
fn an_error_of_a_back_end_has_its_function_and_line() -> Result<()> {
    let text = DESCRIBED.replace("call void @far()", "%real = call double @real()")
        + "declare double @real()";
    let text = text.replace("ret i32 %y", "store volatile double %real, double* null  ret i32 %y");
    let without_sse =
        Target::with_options("x86_64-linux-gnu", &TargetOptions::new().features("-sse"))?;
    for module in modes().map(|pointers| parse(&text, pointers)) {
        let error = refusal(module.emit_object(&without_sse), ErrorKind::Backend, &["SSE"]);
        assert_eq!((error.function(), error.position().map(|it| it.line())), (Some("f"), Some(8)));
    }
    Ok(())
}

#[test]
fn bpf_calls_a_library_function_that_the_module_defines() -> Result<()> {
    let user = "declare void @llvm.memmove.p0i8.p0i8.i64(i8*, i8*, i64, i1)
        define void @f(i8* %p, i8* %q, i64 %n) {
          call void @llvm.memmove.p0i8.p0i8.i64(i8* %p, i8* %q, i64 %n, i1 false)
          ret void
        }";
    let library = "define i8* @memmove(i8* %p, i8* %q, i64 %n) { ret i8* %p }";
    for module in modes().map(|pointers| parse(format!("{user} {library}"), pointers)) {
        assert!(module.emit_assembly(&Target::new("bpfel")?)?.contains("call memmove"));
        assert_eq!(module.take_diagnostics(), []);
    }
    Ok(())
}
