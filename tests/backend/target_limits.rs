//! Valid options and IR that some host's back end would crash or hang on.

use llvm_compat::debug::{Language, Member};
use llvm_compat::{Dialect, ErrorKind, Module, OptLevel, Result, Target, TargetOptions};

use crate::{modes, parse, refusal};

const X86: &str = "x86_64-unknown-linux-gnu";
const MSVC: &str = "x86_64-pc-windows-msvc";
const EMPTY_FUNCTION: &str = "define void @f() { ret void }";

#[test]
fn a_version_of_ptx_is_raised_to_the_first_that_has_the_processor() -> Result<()> {
    for (cpu, features, version) in [
        ("sm_80", "+ptx60", "7.0"),
        ("sm_75", "+ptx42,+ptx50", "6.3"),
        ("sm_70", "+ptx42,+ptx64", "6.4"),
        ("sm_80", "+ptx72", "7.2"),
    ] {
        let options = TargetOptions::new().cpu(cpu).features(features);
        let target = Target::with_options("nvptx64-nvidia-cuda", &options)?;
        for pointers in modes() {
            let ptx = parse(EMPTY_FUNCTION, pointers).emit_assembly(&target)?;
            assert!(ptx.contains(&format!(".version {version}\n.target {cpu}")), "{ptx}");
        }
    }
    Ok(())
}

#[test]
fn mips64_needs_a_processor_of_64_bits() -> Result<()> {
    let target = |triple, cpu| Target::with_options(triple, &TargetOptions::new().cpu(cpu));
    for triple in ["mips64el-unknown-linux-gnuabi64", "mips64-unknown-linux-gnuabin32"] {
        for cpu in ["mips32r2", "mips32r6", "mips2", "p5600"] {
            refusal(target(triple, cpu), ErrorKind::InvalidArgument, &[cpu, "word size"]);
        }
        for pointers in modes() {
            parse(EMPTY_FUNCTION, pointers).emit_object(&target(triple, "mips64r2")?)?;
        }
    }
    target("mips-unknown-linux-gnu", "mips32r2").map(drop)
}

/// A triple, a module that it cannot take, a word of the error, and a triple that can take it.
#[rustfmt::skip]
const BEYOND_ONE_TARGET: &[(&str, &str, &str, &str)] = &[
    ("i686-unknown-linux-gnu", "@x = global i8 0 @g = global i64 ptrtoint (i8* @x to i64)", "wider", X86),
    ("armv7", "@x = global i8 0 @g = global i64 ptrtoint (i8* @x to i64)", "wider", "aarch64"),
    (
        "wasm32",
        "@x = global i8 0 @g = global {i8, [1 x i64]} {i8 1, [1 x i64] [i64 ptrtoint (i8* @x to i64)]}",
        "wider",
        "wasm64",
    ),
    ("wasm32", r#"define void @g() "patchable-function-prefix"="1" { ret void }"#, "patchable", X86),
    (MSVC, r#"define void @g() "function-instrument"="xray-always" { ret void }"#, "XRay", X86),
    ("aarch64", r#"define i32 @g() { %x = call i32 asm "", "=Q"() ret i32 %x }"#, "indirect", X86),
    (
        MSVC,
        "declare i32 @__CxxFrameHandler3(...)
         define void @g() personality i32 (...)* @__CxxFrameHandler3 {
           invoke void @g() to label %done unwind label %pad
         pad:
           %caught = landingpad {i8*, i32} cleanup
           br label %done
         done:
           ret void
         }",
        "landingpad",
        "wasm32",
    ),
    (
        "amdgcn-amd-amdhsa",
        "declare void @h(...) define i32 @g() { %x = call i32 bitcast (void (...)* @h to i32 ()*)() ret i32 %x }",
        "variadic",
        X86,
    ),
];

#[test]
fn what_one_target_cannot_express_another_can() -> Result<()> {
    for &(triple, text, mention, other) in BEYOND_ONE_TARGET {
        for module in modes().map(|pointers| parse(text, pointers)) {
            let emitted = module.emit_object(&Target::new(triple)?);
            refusal(emitted, ErrorKind::Unsupported, &[mention, "`g`"]);
            assert!(!module.emit_object(&Target::new(other)?)?.is_empty());
        }
    }
    Ok(())
}

#[test]
fn nvptx_lacks_hardware_loops_and_vectors_of_bits_in_variables() -> Result<()> {
    let target = Target::new("nvptx64-nvidia-cuda")?;
    let count = "declare i1 @llvm.test.set.loop.iterations.i8(i8)
        define i1 @g(i8 %n) { %any = call i1 @llvm.test.set.loop.iterations.i8(i8 %n) ret i1 %any }";
    let bits = format!("@g = global <64 x i1> <{}i1 true>", "i1 false, ".repeat(63));
    for pointers in modes() {
        let ptx = parse(count, pointers).emit_assembly(&target);
        refusal(ptx, ErrorKind::Unsupported, &["hardware loop", "`g`"]);
        let ptx = parse(&bits, pointers).emit_assembly(&target);
        match llvm_compat::version().major() {
            23.. => assert!(ptx?.contains("{0, 0, 0, 0, 0, 0, 0, 128}")),
            _ => _ = refusal(ptx, ErrorKind::Unsupported, &["`i1`", "`g`"]),
        }
    }
    Ok(())
}

#[test]
fn the_first_thumb_computes_vectors_of_floats_without_neon() -> Result<()> {
    let text = "declare <4 x float> @llvm.fma.v4f32(<4 x float>, <4 x float>, <4 x float>)
        define void @g(<4 x float>* %p) {
          %x = load <4 x float>, <4 x float>* %p
          %y = call <4 x float> @llvm.fma.v4f32(<4 x float> %x, <4 x float> %x, <4 x float> %x)
          store <4 x float> %y, <4 x float>* %p
          ret void
        }";
    let options = TargetOptions::new().features("+i8mm").opt_level(OptLevel::O0);
    let target = Target::with_options("thumbv6m-none-eabi", &options)?;
    for module in modes().map(|pointers| parse(text, pointers)) {
        assert_eq!(module.emit_assembly(&target)?.matches("bl\tfmaf").count(), 4);
    }
    Ok(())
}

#[test]
fn powerpc_lacks_two_constraints() -> Result<()> {
    let text =
        r#"define void @g(i8* %p) { call void asm "", "*X"(i8* elementtype(i8) %p) ret void }"#;
    for module in modes().map(|pointers| parse(text, pointers)) {
        refusal(
            module.emit_object(&Target::new("powerpc64le")?),
            ErrorKind::Unsupported,
            &["`*X`"],
        );
    }
    let text = r#"define void @g(i8* %p) { call void asm "", "p"(i8* %p) ret void }"#;
    for module in modes().map(|pointers| parse(text, pointers)) {
        let emitted = module.emit_object(&Target::new("powerpc64le")?);
        match llvm_compat::version().major() {
            14 => _ = refusal(emitted, ErrorKind::Backend, &["'p'"]),
            _ => _ = refusal(emitted, ErrorKind::Unsupported, &["`p`"]),
        }
    }
    Ok(())
}

#[test]
fn ghc_has_no_register_for_some_floats_on_aarch64() -> Result<()> {
    let target = Target::new("aarch64")?;
    for pointers in modes() {
        let taking = |ty| parse(format!("define ghccc void @g({ty} %x) {{ ret void }}"), pointers);
        refusal(
            taking("half").emit_object(&target),
            ErrorKind::Unsupported,
            &["convention", "`g`"],
        );
        refusal(
            taking("<1 x double>").emit_object(&target),
            ErrorKind::Unsupported,
            &["convention"],
        );
        assert!(taking("float").emit_assembly(&target)?.contains("g:"));
    }
    Ok(())
}

#[test]
fn very_wide_lanes_are_compiled_for_aarch64_without_optimisation() -> Result<()> {
    let text = "define void @g(<3 x i8> %v, <3 x i256>* %p) {
        %wide = zext <3 x i8> %v to <3 x i256>  store <3 x i256> %wide, <3 x i256>* %p  ret void }";
    let options = TargetOptions::new().opt_level(OptLevel::O0);
    let target = Target::with_options("aarch64", &options)?;
    for module in modes().map(|pointers| parse(text, pointers)) {
        assert!(module.emit_assembly(&target)?.contains("g:"));
    }
    Ok(())
}

#[test]
fn a_vector_of_bits_is_packed_or_refused() -> Result<()> {
    let text = "@g = global <8 x i1> <i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0>";
    for pointers in modes() {
        let emitted = parse(text, pointers).emit_assembly(&Target::new(X86)?);
        match llvm_compat::version().major() {
            14 => _ = refusal(emitted, ErrorKind::Unsupported, &["`i1`", "`g`"]),
            _ => assert!(emitted?.contains(".byte\t67")),
        }
    }
    Ok(())
}

#[test]
fn codeview_needs_a_name_in_each_cycle_of_types() -> Result<()> {
    for pointers in modes() {
        for (triple, outer, inner, is_refused) in [
            (MSVC, "", "", true),
            (MSVC, "", "inner", false),
            (MSVC, "outer", "", false),
            (X86, "", "", false),
        ] {
            let (module, target) =
                (Module::with_pointers("types", pointers)?, Target::new(triple)?);
            module.set_target(&target)?;
            let unit = module.add_debug_unit("cycle.c", Language::C)?;
            let outer = unit.struct_type(unit.file().name_at(outer, 3), 8)?;
            let inner = unit.struct_type(unit.file().name_at(inner, 3), 8)?;
            let alias = unit.typedef(unit.file().name_at("alias", 1), outer)?;
            inner.set_members(&[Member::new("next", unit.pointer_type(Some(alias))?, 0)])?;
            outer.set_members(&[Member::new("items", unit.array_type(inner, 1)?, 0)])?;
            let global = module.add_global("g", module.ptr())?;
            global.set_initializer(module.ptr().zero()?)?;
            unit.describe_global(global, unit.file().name_at("g", 1), outer)?;
            match module.emit_object(&target) {
                emitted if is_refused => {
                    refusal(emitted, ErrorKind::Unsupported, &["CodeView", "cycle.c:3"]);
                }
                emitted => assert!(emitted?.windows(4).any(|bytes| bytes == b"next")),
            }
        }
    }
    Ok(())
}

/// LLVM 14 would write damaged bitcode for it with opaque pointers.
#[test]
fn an_initialiser_may_step_over_a_type_that_nothing_else_has() -> Result<()> {
    for pointers in modes() {
        let module = Module::with_pointers("steps", pointers)?;
        let (base, field) = (module.add_global("base", module.i8())?, module.i16().array(3)?);
        let inside = module.const_gep(field, base, &[module.constant(1)])?;
        module.add_global("g", inside.ty())?.set_initializer(inside)?;
        let text = module.to_string();
        let copy = module.try_clone()?.to_string();
        assert_eq!(copy.split_once("@base").unwrap().1, text.split_once("@base").unwrap().1);
        assert!(module.emit_assembly(&Target::new(X86)?)?.contains("base+6"));
        module.export(Dialect::llvm(7)?)?;
        assert_eq!(module.to_string(), text);
    }
    Ok(())
}

#[test]
fn a_call_that_a_back_end_would_die_or_hang_on_is_refused() -> Result<()> {
    let calling = |declaration: &str, call: &str| {
        format!(
            r#"declare {declaration} define void @g() section "llvm.metadata" {{ call {call} ret void }}"#
        )
    };
    let guard = |args| {
        calling("cfguard_checkcc void @h(...)", &format!("cfguard_checkcc void (...) @h({args})"))
    };
    let frame = |name, depth| {
        calling(&format!("i8* @llvm.{name}(i32)"), &format!("i8* @llvm.{name}(i32 {depth})"))
    };
    let target = Target::new("aarch64")?;
    for pointers in modes() {
        for (refused, mention, taken) in [
            (guard("i1 true, float 1.0"), "convention", guard("i8* null")),
            (frame("frameaddress.p0i8", -1), "frames", frame("frameaddress.p0i8", 2)),
            (frame("returnaddress", 1025), "frames", frame("returnaddress", 0)),
        ] {
            let emitted = parse(refused, pointers).emit_object(&target);
            refusal(emitted, ErrorKind::Unsupported, &[mention, "`g`"]);
            assert!(parse(taken, pointers).emit_assembly(&target)?.contains("g:"));
        }
    }
    Ok(())
}

#[test]
fn a_volatile_vector_is_shuffled_without_avx2() -> Result<()> {
    let text = "define <4 x i64> @g(<4 x i64>* %p) {
        %v = load volatile <4 x i64>, <4 x i64>* %p
        %w = shufflevector <4 x i64> %v, <4 x i64> undef, <4 x i32> <i32 3, i32 1, i32 2, i32 0>
        ret <4 x i64> %w }";
    let target = Target::with_options(X86, &TargetOptions::new().cpu("sandybridge"))?;
    for module in modes().map(|pointers| parse(text, pointers)) {
        assert_eq!(module.emit_assembly(&target)?.matches("(%rdi)").count(), 1);
    }
    Ok(())
}

#[test]
fn a_constant_that_holds_a_vector_of_bits_is_compiled_or_refused_for_aarch64() -> Result<()> {
    let text = "define <4 x i1> @g() {
        %v = extractvalue { i8, <4 x i1> } { i8 1, <4 x i1> <i1 0, i1 1, i1 1, i1 0> }, 1
        ret <4 x i1> %v }";
    for module in modes().map(|pointers| parse(text, pointers)) {
        let emitted = module.emit_object(&Target::new("aarch64")?);
        match llvm_compat::version().major() {
            14 => _ = refusal(emitted, ErrorKind::Unsupported, &["`i1`", "`g`"]),
            _ => assert!(emitted?.len() < 4096),
        }
    }
    Ok(())
}
