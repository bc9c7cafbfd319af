//! Targets, their options, and the files that they give.

use llvm_compat::{
    Attribute, Builder, CodeModel, ErrorKind, InlineAsm, Module, Relocation, Result, Target,
    TargetOptions,
};

use crate::support::{output, succeed};
use crate::{compile, machine, modes, parse, refusal};

const X86: &str = "x86_64-unknown-linux-gnu";
const READS_GLOBAL: &str = "@g = external dso_local global i32
    define i32 @read() { %x = load i32, i32* @g ret i32 %x }
    define i32* @address() { ret i32* @g }";

#[test]
fn an_object_links_and_runs() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (object, program) = (folder.path().join("loops.o"), folder.path().join("loops"));
    let target = Target::new(&Target::host_triple())?;
    for pointers in modes() {
        let module = parse(compile("clang-14", "loops.c", &["-O1", "-fPIC"]), pointers);
        assert!(module.emit_assembly(&target)?.contains("classify:"));
        std::fs::write(&object, module.emit_object(&target)?).unwrap();
        succeed(machine::linker().arg(&object).arg("-o").arg(&program));
        assert_eq!(output(&mut machine::command(&program)).status.code(), Some(77));
    }
    Ok(())
}

#[test]
fn other_machines_get_their_own_formats() -> Result<()> {
    for (triple, magic) in [
        ("aarch64-unknown-linux-gnu", &b"\x7fELF\x02"[..]),
        ("thumbv7em-none-eabihf", b"\x7fELF\x01"),
        ("riscv64-unknown-linux-gnu", b"\x7fELF\x02"),
        ("arm64-apple-macosx11", b"\xcf\xfa\xed\xfe"),
        ("x86_64-pc-windows-msvc", b"\x64\x86"),
        ("wasm32-unknown-unknown", b"\0asm"),
    ] {
        let module = Module::parse(READS_GLOBAL)?;
        assert!(module.emit_object(&Target::new(triple)?)?.starts_with(magic), "{triple}");
    }
    let gpu = Target::with_options("nvptx64-nvidia-cuda", &TargetOptions::new().cpu("sm_75"))?;
    let module = Module::parse(READS_GLOBAL)?;
    refusal(module.emit_object(&gpu), ErrorKind::Unsupported, &["emit_assembly"]);
    assert!(module.emit_assembly(&gpu)?.contains(".target sm_75"));
    module.set_target(&gpu)?;
    refusal(module.emit_object(&Target::new(X86)?), ErrorKind::InvalidArgument, &["nvptx64", X86]);
    Ok(())
}

#[test]
fn options_show_in_the_assembly() -> Result<()> {
    let assembly = |text: &str, options: TargetOptions| {
        Module::parse(text)?.emit_assembly(&Target::with_options(X86, &options)?)
    };
    let fixed = TargetOptions::new().relocation(Relocation::Static);
    assert!(assembly(READS_GLOBAL, TargetOptions::new())?.contains("leaq\tg(%rip)"));
    assert!(assembly(READS_GLOBAL, fixed.clone())?.contains("movl\t$g,"));
    assert!(assembly(READS_GLOBAL, fixed.code_model(CodeModel::Large))?.contains("movabsq\t$g,"));
    let sections = TargetOptions::new().function_sections(true);
    assert!(assembly(READS_GLOBAL, sections)?.contains(".text.read"));
    let sum =
        "define <8 x float> @f(<8 x float> %x) { %y = fadd <8 x float> %x, %x ret <8 x float> %y }";
    assert!(!assembly(sum, TargetOptions::new())?.contains("ymm"));
    assert!(assembly(sum, TargetOptions::new().features("+avx"))?.contains("ymm"));
    assert!(assembly(sum, TargetOptions::new().cpu("haswell"))?.contains("ymm"));
    Ok(())
}

#[test]
fn what_a_target_lacks_is_an_error() -> Result<()> {
    let new = TargetOptions::new;
    for (triple, options, mention) in [
        ("", new(), "no back end"),
        ("z80-unknown-none", new(), "z80"),
        ("x86_64\0", new(), "NUL"),
        (X86, new().cpu("cortex-a72"), "cortex-a72"),
        (X86, new().cpu("i386"), "word size"),
        (X86, TargetOptions::native().cpu("no-such"), "no-such"),
        (X86, new().features("avx"), "+ or -"),
        (X86, new().features("+neon"), "neon"),
        (X86, new().code_model(CodeModel::Tiny), "code model"),
        ("riscv64", new().abi("ilp32"), "ilp32"),
        ("riscv64", new().abi("lp64d").features("+f"), "+d"),
        ("riscv32", new().abi("ilp32e").features("+d"), "+d"),
    ] {
        refusal(Target::with_options(triple, &options), ErrorKind::InvalidArgument, &[mention]);
    }
    // An emulator's CPU is `generic`, as is one of every target.
    if Target::host()?.cpu() != "generic" {
        let native = Target::with_options("wasm32", &TargetOptions::native());
        refusal(native, ErrorKind::InvalidArgument, &["wasm32"]);
    }
    let module = Module::parse(READS_GLOBAL)?;
    module
        .find_function("read")
        .unwrap()
        .attributes()
        .add(Attribute::String("target-cpu", "i386"))?;
    refusal(module.emit_object(&Target::new(X86)?), ErrorKind::InvalidArgument, &["`read`"]);
    Ok(())
}

#[test]
fn code_generation_leaves_the_module_as_it_was() -> Result<()> {
    let text =
        "define i32 @f(i32* %p) sspreq { %x = atomicrmw add i32* %p, i32 1 seq_cst ret i32 %x }";
    for module in modes().map(|pointers| parse(text, pointers)) {
        let (before, arm) = (module.to_string(), Target::new("aarch64-unknown-linux-gnu")?);
        assert_eq!(module.emit_assembly(&arm)?, module.emit_assembly(&arm)?);
        assert_eq!(module.to_string(), before);
    }
    Ok(())
}

#[test]
fn a_late_target_lowers_the_alignments_that_it_does_not_have() -> Result<()> {
    let module = Module::parse(
        "define void @f(<4 x float>* %v, i8** %p) {
           %a = load <4 x float>, <4 x float>* %v
           %b = load i8*, i8** %p
           store <4 x float> %a, <4 x float>* %v, align 64
           ret void
         }",
    )?;
    module.set_target(&Target::new("armv7-unknown-linux-gnueabihf")?)?;
    let entry = module.find_function("f").unwrap().entry().unwrap();
    let alignments: Vec<_> = entry.instructions().filter_map(|access| access.alignment()).collect();
    assert_eq!(alignments, [8, 4, 64]);
    Ok(())
}

#[test]
fn what_a_back_end_would_abort_on_is_refused() -> Result<()> {
    let (mac, gpu) = ("arm64-apple-macosx", "nvptx64-nvidia-cuda");
    for (triple, text, mention) in [
        (X86, "$g = comdat largest @g = global i8 0, comdat", "kind of comdat"),
        (mac, "$g = comdat any @g = global i8 0, comdat", "a comdat"),
        ("x86_64-pc-windows-msvc", "$k = comdat any @g = global i8 0, comdat($k)", "not named"),
        (mac, "@g = global i8 0, section \"mine\"", "SEGMENT"),
        (X86, "@g = appending global [1 x i8] [i8 1]", "appending"),
        (X86, "@g = global i8 0, section \".tbss\"", "thread-local"),
        ("wasm32", "@g = common global i8 0", "common"),
        (mac, "define coldcc void @g() { ret void }", "convention"),
        ("riscv64", "define void @g(void ()* %f) { call tailcc void %f() ret void }", "convention"),
        (gpu, "@h = global i8 0 @g = alias i8, i8* @h", "alias"),
        (gpu, "@g = thread_local global i8 0", "thread-local"),
        (gpu, "@g = global i8* bitcast (i8** @g to i8*)", "each other"),
        (gpu, "@\"g` `\" = global i8 0", "name"),
    ] {
        let emitted = Module::parse(text)?.emit_assembly(&Target::new(triple)?);
        refusal(emitted, ErrorKind::Unsupported, &[mention, "`g`"]);
    }
    let sound = "@g = global i8 0, section \"__DATA,mine\" define tailcc void @f() { ret void }";
    assert!(Module::parse(sound)?.emit_assembly(&Target::new(mac)?)?.contains("__DATA,mine"));
    Ok(())
}

#[test]
fn bad_assembly_blames_the_call_that_built_it() -> Result<()> {
    let (mut module, target) = (Module::new("assembly"), Target::new(X86)?);
    let function = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    let b = Builder::at_end(function.add_block("entry"));
    let nonsense = InlineAsm::new("frobnicate", "").side_effects(true);
    let (_, line) = (b.inline_asm(nonsense, module.void(), &[])?, line!());
    b.ret_void()?;
    let id = function.id();
    let error = refusal(module.emit_object(&target), ErrorKind::Backend, &["frobnicate"]);
    assert_eq!(error.location().line(), line);
    module.remove_symbol(id)?;
    assert!(module.emit_object(&target)?.starts_with(b"\x7fELF"));
    module.add_assembly(".no_such_directive")?;
    refusal(module.emit_object(&target), ErrorKind::Backend, &["no_such_directive"]);
    Ok(())
}

#[test]
fn a_target_keeps_nothing_of_the_modules_that_it_has_compiled() -> Result<()> {
    let variables: String = (0..40).map(|n| format!("@g{n} = global i32 {}\n", n + 1)).collect();
    let plain = variables
        + "declare void @use(i8*)
           define void @f() { %slot = alloca i8 call void @use(i8* %slot) ret void }";
    let kept: Vec<_> = (0..40).map(|n| format!("i8* bitcast (i32* @g{n} to i8*)")).collect();
    let others = [
        format!(
            "@llvm.used = appending global [40 x i8*] [{}], section \"llvm.metadata\"",
            kept.join(",")
        ),
        "!llvm.module.flags = !{!0} !0 = !{i32 1, !\"override-stack-alignment\", i32 64}".into(),
        "@a = global i32 1, section \"s\", !associated !0 @b = global i32 1 !0 = !{i32* @b}".into(),
        "define void @vector() \"target-features\"=\"+simd128\" { ret void }".into(),
    ];
    for pointers in modes() {
        for (triple, others) in [(X86, &others[..3]), ("wasm32", &others[3..])] {
            let shared = Target::new(triple)?;
            for other in others.iter().chain([&String::new()]).cycle().take(2 * others.len() + 2) {
                let module = parse(format!("{plain}\n{other}"), pointers);
                let fresh = module.emit_assembly(&Target::new(triple)?)?;
                assert_eq!(module.emit_assembly(&shared)?, fresh, "{other}");
            }
        }
    }
    Ok(())
}
