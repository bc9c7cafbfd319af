//! What a newer host compiles, an older one compiles too, with the same results.

use llvm_compat::{ErrorKind, Jit, Pointers, Result, Target, TargetOptions};

use crate::{modes, parse, refusal};

/// A function that computes on a record of words.
struct Kernel(Jit);

impl Kernel {
    /// `body` makes `%r`, a `result`, of `%a`, `%b` and `%c`, each an `operand`.
    fn text(operand: &str, result: &str, body: &str, declarations: &str) -> String {
        let place = |name: &str, ty: &str, index: usize| {
            format!(
                "%{name}.at = getelementptr [4 x i64], [4 x i64]* %all, i32 {index}
                 %{name}.place = bitcast [4 x i64]* %{name}.at to {ty}*\n"
            )
        };
        let mut text = format!("{declarations}\ndefine void @f([4 x i64]* %all) {{\n");
        for (index, name) in ["a", "b", "c"].into_iter().enumerate() {
            text += &place(name, operand, index);
            text += &format!("%{name} = load {operand}, {operand}* %{name}.place, align 8\n");
        }
        let place = place("r", result, 3);
        format!("{text}{body}\n{place}store {result} %r, {result}* %r.place, align 8\nret void }}")
    }

    #[track_caller]
    fn new(text: &str, pointers: Pointers) -> Self {
        // The baseline, so that no instruction of this machine stands in for a lowering.
        let jit = Jit::with_options(&TargetOptions::new()).unwrap();
        jit.add(parse(text, pointers)).unwrap_or_else(|error| panic!("{error}\n{text}"));
        Self(jit)
    }

    fn wide(&self, operands: [[u64; 4]; 3]) -> [u64; 4] {
        let mut all = [operands[0], operands[1], operands[2], [0; 4]];
        let f = self.0.function::<extern "C" fn(*mut [[u64; 4]; 4])>("f").unwrap();
        // SAFETY: it touches only these words.
        unsafe { f.call(&mut all) };
        all[3]
    }

    fn call(&self, operands: [u64; 3]) -> u64 {
        self.wide(operands.map(|low| [low, 0, 0, 0]))[0]
    }
}

fn extended(number: i128) -> [u64; 4] {
    let sign = (number >> 127) as u64;
    [number as u64, (number >> 64) as u64, sign, sign]
}

#[test]
fn integers_of_256_bits_are_divided() {
    for pointers in modes() {
        let kernel = |op| Kernel::new(&Kernel::text("i256", "i256", op, ""), pointers);
        let (quotient, rest) = (kernel("%r = sdiv i256 %a, %b"), kernel("%r = srem i256 %a, %b"));
        for (a, b) in [(7, 2), (-7, 2), (7, -2), (i128::MIN + 1, -12_345_678_901_234_567_890)] {
            let operands = [extended(a), extended(b), [0; 4]];
            assert_eq!(quotient.wide(operands), extended(a / b));
            assert_eq!(rest.wide(operands), extended(a % b));
        }
        let operands = [[0, 0, 0, u64::MAX], [0, 3, 0, 0], [0; 4]];
        assert_eq!(kernel("%r = udiv i256 %a, %b").wide(operands), [0, 0, u64::MAX / 3, 0]);
    }
}

#[test]
fn wide_integers_are_converted_exactly() {
    const SATURATING: &str = "declare i256 @llvm.fptosi.sat.i256.f64(double) declare i256 @llvm.fptoui.sat.i256.f32(float)";
    let word = |low: u64| [low, 0, 0, 0];
    let (double, float) = (|x: f64| word(x.to_bits()), |x: f32| word(x.to_bits().into()));
    let (power, all) = (|n| 2_f64.powi(n), [u64::MAX; 4]);
    let (most, least) = ([u64::MAX, u64::MAX, u64::MAX, u64::MAX >> 1], [0, 0, 0, 1 << 63]);
    // 2⁵³ + 1 is a tie, which any lower bit breaks.
    let (tie, above) = ([0, 0, (1 << 53) + 1, 0], [1, 0, (1 << 53) + 1, 0]);
    let through = |ty: &str| format!("%f = sitofp i256 %a to {ty}  %r = fptosi {ty} %f to i256");
    let mut rows = vec![
        (
            "i256",
            "double",
            "%r = sitofp i256 %a to double".to_owned(),
            vec![
                (word(0), double(0.0)),
                (extended(-7), double(-7.0)),
                (least, double(-power(255))),
                (tie, double(power(181))),
                (above, double(power(181) + power(129))),
            ],
        ),
        (
            "i256",
            "float",
            "%r = uitofp i256 %a to float".into(),
            vec![
                ([0, 1 << 63, 0, 0], float(2_f32.powi(127))),
                ([0, 0, 1, 0], float(f32::INFINITY)),
                (all, float(f32::INFINITY)),
            ],
        ),
        (
            "i256",
            "half",
            "%r = sitofp i256 %a to half".into(),
            vec![(word(3), word(0x4200)), (least, word(0xfc00))],
        ),
        (
            "i256",
            "bfloat",
            "%r = uitofp i256 %a to bfloat".into(),
            vec![([1, 0x101, 0, 0], word(0x6381))],
        ),
        (
            "double",
            "i256",
            "%r = call i256 @llvm.fptosi.sat.i256.f64(double %a)".into(),
            vec![
                (double(-2.5), extended(-2)),
                (double(1e-300), word(0)),
                (double(power(254)), [0, 0, 0, 1 << 62]),
                (double(power(255)), most),
                (double(f64::NEG_INFINITY), least),
                (double(f64::NAN), word(0)),
            ],
        ),
        (
            "float",
            "i256",
            "%r = call i256 @llvm.fptoui.sat.i256.f32(float %a)".into(),
            vec![
                (float(-3.0), word(0)),
                (float(f32::MAX), [0, 0xffff_ff00_0000_0000, 0, 0]),
                (float(f32::INFINITY), all),
            ],
        ),
        (
            "i256",
            "i256",
            through("fp128"),
            vec![
                ([1, 0, 1 << 48, 0], [0, 0, 1 << 48, 0]),
                ([0, 1, 1 << 48, 0], [0, 1, 1 << 48, 0]),
            ],
        ),
        (
            "i256",
            "i256",
            "%v = insertelement <2 x i256> zeroinitializer, i256 %a, i32 1
             %q = sdiv <2 x i256> %v, <i256 5, i256 -3>
             %f = sitofp <2 x i256> %q to <2 x double>
             %i = fptosi <2 x double> %f to <2 x i256>
             %r = extractelement <2 x i256> %i, i32 1"
                .into(),
            vec![([0, 0, 0, 6], [0, 0, 0, -2_i64 as u64])],
        ),
    ];
    // Valgrind computes this type with the precision of a `double`.
    if cfg!(target_arch = "x86_64") {
        rows.push((
            "i256",
            "i256",
            through("x86_fp80"),
            vec![([1, 0, (1 << 53) - 1, 0], [0, 0, (1 << 53) - 1, 0])],
        ));
    }
    for pointers in modes() {
        for (operand, result, body, cases) in &rows {
            let kernel = Kernel::new(&Kernel::text(operand, result, body, SATURATING), pointers);
            for &(given, expected) in cases {
                assert_eq!(kernel.wide([given; 3]), expected, "`{body}` of {given:x?}");
            }
        }
    }
}

#[test]
fn maths_on_fp128_calls_the_functions_of_that_type() {
    let declarations = "declare fp128 @llvm.sqrt.f128(fp128) declare fp128 @llvm.floor.f128(fp128)
        declare fp128 @llvm.pow.f128(fp128, fp128) declare fp128 @llvm.minnum.f128(fp128, fp128)";
    for (operation, expected) in [
        ("call fp128 @llvm.sqrt.f128(fp128 %x)", 2.5),
        ("call fp128 @llvm.floor.f128(fp128 %x)", 6.0),
        ("call fp128 @llvm.pow.f128(fp128 %x, fp128 %y)", 39.0625),
        ("call fp128 @llvm.minnum.f128(fp128 %x, fp128 %y)", 2.0),
        ("frem fp128 %x, %y", 0.25),
    ] {
        let body = format!(
            "%x = fpext double %a to fp128  %y = fpext double %b to fp128
             %z = {operation}  %r = fptrunc fp128 %z to double"
        );
        for pointers in modes() {
            let kernel =
                Kernel::new(&Kernel::text("double", "double", &body, declarations), pointers);
            let result = kernel.call([6.25, 2.0, 0.0].map(f64::to_bits));
            assert_eq!(f64::from_bits(result), expected, "{operation}");
        }
    }
}

#[test]
fn maximum_and_minimum_keep_nans_and_signed_zeros() {
    for pointers in modes() {
        for (name, of_zeros, of_numbers) in [("maximum", 0.0, 2.0), ("minimum", -0.0, 1.0_f64)] {
            let body = format!("%r = call double @llvm.{name}.f64(double %a, double %b)");
            let declaration = format!("declare double @llvm.{name}.f64(double, double)");
            let kernel =
                Kernel::new(&Kernel::text("double", "double", &body, &declaration), pointers);
            let of = |a: f64, b: f64| kernel.call([a.to_bits(), b.to_bits(), 0]);
            assert_eq!([of(0.0, -0.0), of(-0.0, 0.0)], [f64::to_bits(of_zeros); 2]);
            assert_eq!(of(1.0, 2.0), of_numbers.to_bits());
            assert!(
                [of(f64::NAN, 1.0), of(1.0, f64::NAN)]
                    .map(f64::from_bits)
                    .iter()
                    .all(|it| it.is_nan())
            );
        }
    }
}

/// Each has an operand type, a result type, what makes `%r`, and operands with their result.
type Narrow = (&'static str, &'static str, &'static str, &'static [([u64; 3], u64)]);

const NARROW: &[Narrow] = &[
    // 1 + 2⁻⁸ is a tie that goes down to even, and 1 + 3 × 2⁻⁸ one that goes up.
    (
        "bfloat",
        "bfloat",
        "%r = fadd bfloat %a, %b",
        &[
            ([0x3f80, 0x3b80, 0], 0x3f80),
            ([0x3f81, 0x3b80, 0], 0x3f82),
            ([0x7f7f, 0x7f7f, 0], 0x7f80),
        ],
    ),
    ("bfloat", "bfloat", "%r = fdiv bfloat %a, %b", &[([0x3f80, 0x4040, 0], 0x3eab)]),
    ("bfloat", "bfloat", "%r = fneg bfloat %a", &[([0x3f80, 0, 0], 0xbf80)]),
    (
        "bfloat",
        "bfloat",
        "%r = call bfloat @llvm.sqrt.bf16(bfloat %a)",
        &[([0x4000, 0, 0], 0x3fb5)],
    ),
    (
        "bfloat",
        "bfloat",
        "%r = call bfloat @llvm.pow.bf16(bfloat %a, bfloat %b)",
        &[([0x4000, 0x4040, 0], 0x4100)],
    ),
    (
        "bfloat",
        "bfloat",
        "%r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)",
        &[([0x3f81, 0x3f81, 0xbf82], 0x3880)],
    ),
    (
        "bfloat",
        "bfloat",
        "%less = fcmp olt bfloat %a, %b  %r = select i1 %less, bfloat %a, bfloat %b",
        &[([0xc000, 0x3f80, 0], 0xc000), ([0x4000, 0x3f80, 0], 0x3f80)],
    ),
    (
        "<2 x bfloat>",
        "<2 x bfloat>",
        "%r = fmul <2 x bfloat> %a, %b",
        &[([0x4000_4040, 0x4080_4040, 0], 0x4100_4110)],
    ),
    (
        "bfloat",
        "{ i16, [2 x bfloat] }",
        "%r = insertvalue { i16, [2 x bfloat] } { i16 7, [2 x bfloat] [bfloat 2.0, bfloat 0.0] }, bfloat %a, 1, 1",
        &[([0x3f20, 0, 0], 0x3f20_4000_0007)],
    ),
    (
        "bfloat",
        "<2 x bfloat>",
        "%r = insertelement <2 x bfloat> <bfloat 2.0, bfloat 0.0>, bfloat %a, i32 1",
        &[([0x3f20, 0, 0], 0x3f20_4000)],
    ),
    ("bfloat", "i32", "%r = fptosi bfloat %a to i32", &[([0x4120, 0, 0], 10)]),
    ("bfloat", "double", "%r = fpext bfloat %a to double", &[([0x4120, 0, 0], 10_f64.to_bits())]),
    (
        "i64",
        "bfloat",
        "%r = sitofp i64 %a to bfloat",
        &[([-10_i64 as u64, 0, 0], 0xc120), ([(-0x103_i64 << 52) as u64, 0, 0], 0xdd82)],
    ),
    // Just above a tie, which a `float` on the way would lose.
    ("i32", "bfloat", "%r = uitofp i32 %a to bfloat", &[([(0x101 << 21) + 1, 0, 0], 0x4e01)]),
    (
        "double",
        "bfloat",
        "%r = fptrunc double %a to bfloat",
        &[([0x3ff0_1000_0000_0001, 0, 0], 0x3f81), ([0xbff0_0fff_ffff_ffff, 0, 0], 0xbf80)],
    ),
    (
        "double",
        "bfloat",
        "%wide = fpext double %a to fp128  %sum = fadd fp128 %wide, %wide  %r = fptrunc fp128 %sum to bfloat",
        &[([0x3ff0_1000_0000_0001, 0, 0], 0x4001)],
    ),
    ("half", "half", "%r = fadd half %a, %b", &[([0x3c00, 0x4000, 0], 0x4200)]),
    ("double", "half", "%r = fptrunc double %a to half", &[([3_f64.to_bits(), 0, 0], 0x4200)]),
];

const ON_BFLOAT: &str =
    "declare bfloat @llvm.sqrt.bf16(bfloat) declare bfloat @llvm.pow.bf16(bfloat, bfloat)
    declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)";

#[test]
fn narrow_floats_round_to_nearest_even() {
    for pointers in modes() {
        for &(operand, result, body, cases) in NARROW {
            let kernel = Kernel::new(&Kernel::text(operand, result, body, ON_BFLOAT), pointers);
            for &(operands, expected) in cases {
                let found = kernel.call(operands);
                assert_eq!(found, expected, "{found:x} from `{body}` of {operands:x?}");
            }
        }
    }
}

#[test]
fn bfloat_constants_compile_wherever_they_stand() -> Result<()> {
    const FUNCTIONS: &[&str] = &[
        "define bfloat @f() { ret bfloat B }",
        "define void @f(bfloat* %p) { store volatile bfloat B, bfloat* %p  ret void }",
        "define <4 x bfloat> @f() { ret <4 x bfloat> <bfloat B, bfloat 0.0, bfloat 2.0, bfloat B> }",
        "define { i8, [2 x bfloat] } @f() {
           ret { i8, [2 x bfloat] } { i8 1, [2 x bfloat] [bfloat 0.0, bfloat B] }
         }",
        "declare void @g(bfloat, [2 x bfloat])
         define bfloat @f(i1 %calls, bfloat %x) {
         entry: br i1 %calls, label %call, label %end
         call: call void @g(bfloat 0.0, [2 x bfloat] zeroinitializer)  br label %end
         end: %r = phi bfloat [ %x, %entry ], [ B, %call ]  ret bfloat %r
         }",
    ];
    for triple in ["aarch64-linux-gnu", "arm64-apple-macos", "x86_64-linux-gnu", "riscv64"] {
        let target = Target::new(triple)?;
        for text in FUNCTIONS.iter().map(|text| text.replace('B', "0xR3F20")) {
            for module in modes().map(|pointers| parse(&text, pointers)) {
                let assembly = module.emit_assembly(&target)?;
                assert!(assembly.contains("f:"), "{text} for {triple}: {assembly}");
            }
        }
    }
    Ok(())
}

#[test]
fn other_targets_get_the_same_lowerings() -> Result<()> {
    let text = "declare float @llvm.maximum.f32(float, float)
        define float @f(i256* %p, bfloat* %q, float %x) {
          %n = load i256, i256* %p
          %m = sub i256 %n, 5
          %quotient = sdiv i256 %n, %m
          store i256 %quotient, i256* %p
          %b = load bfloat, bfloat* %q
          %square = fmul bfloat %b, %b
          %wide = fpext bfloat %square to float
          %r = call float @llvm.maximum.f32(float %x, float %wide)
          ret float %r
        }";
    for module in modes().map(|pointers| parse(text, pointers)) {
        for triple in ["aarch64-linux-gnu", "i686-linux-gnu", "riscv64-linux-gnu", "wasm32"] {
            let assembly = module.emit_assembly(&Target::new(triple)?)?;
            assert!(assembly.contains("f:") && !assembly.contains("__divei4"), "{assembly}");
        }
        assert!(module.to_string().contains("sdiv i256"));
    }
    Ok(())
}

#[test]
fn memory_is_copied_without_sse_where_floats_are_in_software() -> Result<()> {
    let text = r#"declare void @llvm.va_copy(i8*, i8*)
        define void @f(i8* %to, i8* %from) "use-soft-float"="true" {
          call void @llvm.va_copy(i8* %to, i8* %from)
          ret void
        }"#;
    let target = Target::with_options("x86_64-linux-gnu", &TargetOptions::new().cpu("btver1"))?;
    for module in modes().map(|pointers| parse(text, pointers)) {
        let assembly = module.emit_assembly(&target)?;
        assert!(assembly.contains("16(%rdi)") && !assembly.contains("xmm"), "{assembly}");
    }
    Ok(())
}

#[test]
fn vectors_of_floats_in_software_stay_out_of_neon() -> Result<()> {
    let text = "declare V @llvm.fma.v8f64(V, V, V)
        define void @f(V* %p) {
          %x = load V, V* %p
          %y = call V @llvm.fma.v8f64(V %x, V %x, V %x)
          store V %y, V* %p
          ret void
        }"
    .replace('V', "<8 x double>");
    let options = TargetOptions::new().cpu("cortex-a72").features("+soft-float");
    let target = Target::with_options("thumbv7em-none-eabihf", &options)?;
    for module in modes().map(|pointers| parse(&text, pointers)) {
        assert_eq!(module.emit_assembly(&target)?.matches("bl\tfma").count(), 8);
    }
    Ok(())
}

#[test]
fn values_of_65536_scalars_move_through_memory() -> Result<()> {
    const LEN: usize = 1 << 16;
    let text = format!(
        "define void @clear(T* %p) {{ store T zeroinitializer, T* %p  ret void }}
         define void @fill(T* %p) {{ store T c\"{}\", T* %p  ret void }}
         define void @copy(T* %to, T* %from) {{ %all = load T, T* %from  store T %all, T* %to  ret void }}
         define i8 @change(T* %p, T* %q, i1 %which) {{
           %old = load T, T* %p
           store T zeroinitializer, T* %p
           %once = insertvalue T %old, i8 1, 65535
           %twice = insertvalue T %once, i8 2, 0
           %pair = insertvalue {{ i32, T }} undef, T %twice, 1
           %again = extractvalue {{ i32, T }} %pair, 1
           %chosen = select i1 %which, T %again, T %old
           store T %chosen, T* %q
           %last = extractvalue T %old, 65535
           ret i8 %last
         }}",
        "x".repeat(LEN)
    )
    .replace('T', "[65536 x i8]");
    for pointers in modes() {
        let jit = Jit::new()?;
        jit.add(parse(&text, pointers))?;
        let (mut first, mut second) = (vec![9; LEN + 1], vec![9; LEN + 1]);
        let (p, q) = (first.as_mut_ptr(), second.as_mut_ptr());
        let change = jit.function::<extern "C" fn(*mut u8, *mut u8, bool) -> u8>("change")?;
        // SAFETY: each touches only `LEN` bytes behind its pointers.
        unsafe {
            let seen = |bytes: *mut u8| [0, 1, LEN - 1, LEN].map(|at| *bytes.add(at));
            jit.function::<extern "C" fn(*mut u8)>("clear")?.call(q);
            jit.function::<extern "C" fn(*mut u8)>("fill")?.call(p);
            assert_eq!([seen(p), seen(q)], [*b"xxx\x09", [0, 0, 0, 9]]);
            assert_eq!(change.call(p, q, true), b'x');
            assert_eq!([seen(p), seen(q)], [[0, 0, 0, 9], [2, b'x', 1, 9]]);
            jit.function::<extern "C" fn(*mut u8, *mut u8)>("copy")?.call(p, q);
            assert_eq!(change.call(p, q, false), 1);
            assert_eq!(seen(q), [2, b'x', 1, 9]);
        }
        let returned = "define [256 x [256 x i8]] @g() { ret [256 x [256 x i8]] zeroinitializer }";
        refusal(jit.add(parse(returned, pointers)), ErrorKind::LimitExceeded, &["65536 scalars"]);
    }
    Ok(())
}
