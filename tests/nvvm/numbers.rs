//! Integer widths and 16-bit floats that libNVVM lacks. What stands for them is plain IR, so the
//! CPU runs it, and LLVM 22's constant folder says what is right.

use std::fmt::Write;
use std::process::Command;

use llvm_compat::translate::Dialect;

use crate::readers::{Subject, quietly};
use crate::support::project_path;
use crate::{Route, as_text, check_ptx, has_each, kernel, module};

/// An instruction on the operands `A`, `B` and `C`.
struct Operation {
    operand: String,
    result: String,
    code: String,
}

fn operation(operand: &str, result: &str, code: String) -> Operation {
    Operation { operand: operand.to_owned(), result: result.to_owned(), code }
}

fn on_integers(bits: u32) -> Vec<Operation> {
    let ty = &format!("i{bits}");
    let mut names = vec!["ctpop(T A)", "ctlz(T A, i1 false)", "cttz(T A, i1 false)"];
    names.extend(bits.is_multiple_of(16).then_some("bswap(T A)"));
    let call = |name: &str| format!("call {ty} @llvm.{}", name.replace('T', ty));
    let mut all: Vec<_> = names.into_iter().map(|name| operation(ty, ty, call(name))).collect();
    for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        let pair = format!("{{ {ty}, i1 }}");
        let code = format!("call {pair} @llvm.{name}.with.overflow({ty} A, {ty} B)");
        all.push(operation(ty, &pair, code));
    }
    all
}

fn on_floats(ty: &str) -> Vec<Operation> {
    let mut all = vec![
        operation(ty, ty, format!("fneg {ty} A")),
        operation(ty, ty, format!("call {ty} @llvm.fma({ty} A, {ty} B, {ty} C)")),
        operation(ty, "i1", format!("fcmp ult {ty} A, B")),
        operation(ty, "i1", format!("call i1 @llvm.is.fpclass({ty} A, i32 144)")),
        operation(ty, "i16", format!("call i16 @llvm.fptosi.sat({ty} A)")),
        operation(ty, "double", format!("fpext {ty} A to double")),
    ];
    for name in ["fadd", "fsub", "fmul", "fdiv"] {
        all.push(operation(ty, ty, format!("{name} {ty} A, B")));
    }
    for name in ["maximum", "copysign"] {
        all.push(operation(ty, ty, format!("call {ty} @llvm.{name}({ty} A, {ty} B)")));
    }
    let casts = "fptrunc:float fptrunc:double sitofp:i16 sitofp:i32 sitofp:i64 uitofp:i64";
    for (cast, from) in casts.split(' ').filter_map(|pair| pair.split_once(':')) {
        all.push(operation(from, ty, format!("{cast} {from} A to {ty}")));
    }
    all
}

fn bits_of(ty: &str) -> u32 {
    match ty {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        _ => ty[1..].parse().unwrap(),
    }
}

/// Long runs of equal bits are where carries, ties and limits are.
fn constant(random: &mut fastrand::Rng, ty: &str) -> String {
    let bits = bits_of(ty);
    let (low, high) = (random.u32(..bits), random.u32(..bits));
    let mut pattern = random.u128(..) >> (128 - bits) >> low << low | u128::from(random.bool());
    match ty {
        // Within the range of a `half`.
        "double" => pattern = pattern & !(0x7e << 56) & !(1 << 56) | 0x40 << 56,
        "float" | "half" | "bfloat" => {}
        _ => pattern = (pattern >> high).wrapping_mul(if random.bool() { 1 } else { u128::MAX }),
    }
    format!("bitcast (i{bits} {} to {ty})", pattern & u128::MAX >> (128 - bits))
}

/// Code that prints `value`. All NaNs count as one.
fn show(value: &str, ty: &str) -> String {
    if let Some((first, _)) = ty.strip_prefix("{ ").and_then(|fields| fields.split_once(',')) {
        let field = |(at, field)| {
            let name = format!("{value}.{at}");
            format!("{name} = extractvalue {ty} {value}, {at}\n{}", show(&name, field))
        };
        return [first, "i1"].into_iter().enumerate().map(field).collect();
    }
    let bits = bits_of(ty);
    let is_nan = if ty.starts_with('i') { "icmp ne" } else { "fcmp uno" };
    format!(
        "{value}.bits = bitcast {ty} {value} to i{bits}
        {value}.nan = {is_nan} {ty} {value}, {value}
        {value}.one = select i1 {value}.nan, i{bits} -1, i{bits} {value}.bits
        {value}.wide = zext i{bits} {value}.one to i192
        {value}.top = lshr i192 {value}.wide, 64
        {value}.low = trunc i192 {value}.wide to i64
        {value}.high = trunc i192 {value}.top to i64
        call void @show(i64 {value}.low, i64 {value}.high)\n"
    )
}

#[track_caller]
fn check_values(operations: &[Operation], samples: usize) {
    let mut random = fastrand::Rng::with_seed(8);
    let mut source = String::from(
        r#"@format = constant [9 x i8] c"%ld %ld\0A\00"
        declare i32 @printf(ptr, ...)
        define void @show(i64 %low, i64 %high) {
          call i32 (ptr, ...) @printf(ptr @format, i64 %low, i64 %high)
          ret void
        }
        define i32 @main() {"#,
    );
    let mut cases = Vec::new();
    for Operation { operand, result, code } in operations {
        for _ in 0..samples {
            let fill = |code: String, name| code.replace(name, &constant(&mut random, operand));
            let (code, value) = (['A', 'B', 'C'].into_iter().fold(code.clone(), fill), cases.len());
            let shown = show(&format!("%v{value}"), result);
            writeln!(source, "%v{value} = {code}\n{shown}").unwrap();
            cases.extend(vec![code; shown.matches("@show").count()]);
        }
    }
    let bitcode = module(&(source + "ret i32 0\n}"));

    let folded =
        quietly(Subject::new(22, &bitcode).tool("opt").args(["-S", "-passes=instsimplify"]));
    let folded = folded.unwrap();
    let calls = folded.lines().filter_map(|line| line.strip_prefix("  call void @show(i64 "));
    let wanted: Vec<_> = calls.map(|call| call.replace(", i64", "").replace(')', "")).collect();

    let converted = as_text(&bitcode, Dialect::NVVM_1).unwrap();
    let converted = String::from_utf8_lossy(&converted).replace("@llvm.nvvm.", "@nvvm.");
    let for_the_cpu: Vec<_> = converted.lines().filter(|it| !it.starts_with("target ")).collect();
    let mut linker = Command::new("cc");
    linker.arg(project_path("tests/nvvm/shims.c")).args(["-Wl,--no-as-needed", "-lm"]);
    let printed =
        Subject::new(7, for_the_cpu.join("\n").as_bytes()).run("-O0", linker).unwrap().printed;

    assert_eq!((printed.lines().count(), wanted.len()), (cases.len(), cases.len()));
    for ((got, wanted), case) in printed.lines().zip(wanted).zip(cases) {
        assert_eq!(got, wanted, "{case}");
    }
}

/// A kernel that does each operation on what it loads.
fn kernel_with(operations: &[Operation]) -> Vec<u8> {
    let mut body = String::new();
    for (at, Operation { operand, result, code }) in operations.iter().enumerate() {
        let mut code = code.clone();
        for name in ['A', 'B', 'C'] {
            let value = format!("%{}{at}", name.to_ascii_lowercase());
            writeln!(body, "{value} = load volatile {operand}, ptr %p").unwrap();
            code = code.replace(name, &value);
        }
        writeln!(body, "%r{at} = {code}\nstore volatile {result} %r{at}, ptr %p").unwrap();
    }
    kernel(&body, "")
}

#[test]
fn integers_of_any_width_give_llvms_own_results() {
    let operations: Vec<_> = [1, 8, 24, 48, 80, 128].into_iter().flat_map(on_integers).collect();
    check_values(&operations, 12);
}

#[test]
fn narrow_floats_give_llvms_own_results() {
    for ty in ["half", "bfloat"] {
        check_values(&on_floats(ty), 60);
    }
}

#[test]
fn a_narrow_float_is_rounded_once() {
    // Each lies just beyond a tie that rounding to `float` first would make of it.
    let cases = [
        ("half", "fptrunc double 0x3ff0020000000001 to half"),
        ("bfloat", "fptrunc double 0x3ff0100000000001 to bfloat"),
        ("bfloat", "sitofp i64 -4629700416936869889 to bfloat"),
        (
            "bfloat",
            "call bfloat @llvm.fma(bfloat 1.5, bfloat 1.0078125, bfloat 0xba70000000000000)",
        ),
    ];
    let operation = |(ty, code): (&str, &str)| operation(ty, ty, code.to_owned());
    check_values(&cases.map(operation), 1);
}

#[test]
fn libnvvm_compiles_what_stands_for_them() {
    let mut operations: Vec<_> = [1, 8, 24, 48].into_iter().flat_map(on_integers).collect();
    operations.extend(["half", "bfloat"].into_iter().flat_map(on_floats));
    for ty in ["<2 x half>", "<4 x bfloat>"] {
        operations.push(operation(ty, ty, format!("fmul fast {ty} A, B")));
        operations.push(operation(ty, ty, format!("select nnan i1 %b, {ty} A, {ty} B")));
        operations.push(operation(ty, ty, format!("call {ty} @llvm.sqrt({ty} A)")));
    }
    operations.push(operation(
        "bfloat",
        "bfloat",
        "atomicrmw fmax ptr %p, bfloat A monotonic".into(),
    ));
    operations.push(operation(
        "<4 x i8>",
        "<4 x i8>",
        "call <4 x i8> @llvm.ctpop(<4 x i8> A)".into(),
    ));
    check_ptx(&kernel_with(&operations), Route::usual(), |ptx| has_each(ptx, &["popc", "fma.rm"]));

    let mut wide: Vec<_> = [80, 128].into_iter().flat_map(on_integers).collect();
    wide.push(operation("i128", "i128", "srem i128 A, B".into()));
    wide.push(operation("i128", "double", "uitofp i128 A to double".into()));
    let routes = Route::usual().into_iter().filter(|route| !route.is_legacy());
    check_ptx(&kernel_with(&wide), routes, |ptx| has_each(ptx, &["popc.b64", "clz.b64"]));
}

#[test]
fn a_frozen_value_stays_in_a_register() {
    let types = ["i1", "i8", "i32", "i48", "float", "double", "ptr", "bfloat"];
    let operations = types.map(|ty| operation(ty, ty, format!("freeze {ty} A")));
    check_ptx(&kernel_with(&operations), Route::usual(), |ptx| {
        assert!(!ptx.contains(".local"), "{ptx}");
        has_each(ptx, &["mov.b16", "mov.b32", "mov.b64"])
    });
}
