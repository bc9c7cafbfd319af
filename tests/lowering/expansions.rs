//! Each expansion gives LLVM 22's own results on edge values, as a scalar and as a vector.

use crate::edge_values::Scalar::{self, Double, Float, Int};
use crate::edge_values::{
    Case, Shape, agree_with_llvm_22, agree_with_llvm_22_in_the_oldest_dialect, agree_with_llvm_23,
};

const fn scalar(scalar: Scalar) -> Shape {
    Shape { scalar, lanes: None }
}

const fn vector(lanes: usize, scalar: Scalar) -> Shape {
    Shape { scalar, lanes: Some(lanes) }
}

const INTEGERS: &[Shape] = &[
    scalar(Int(1)),
    scalar(Int(8)),
    scalar(Int(13)),
    scalar(Int(32)),
    scalar(Int(64)),
    scalar(Int(128)),
    vector(8, Int(16)),
    vector(3, Int(32)),
    vector(2, Int(64)),
];
const WORDS: &[Shape] = &[scalar(Int(8)), scalar(Int(32)), scalar(Int(64))];
const INTEGER_VECTORS: &[Shape] = &[vector(4, Int(32)), vector(8, Int(8))];
const FLOATS: &[Shape] = &[scalar(Float), scalar(Double), vector(4, Float), vector(2, Double)];
const FLOAT_SCALARS: &[Shape] = FLOATS.split_at(2).0;
const FLOAT_VECTORS: &[Shape] = FLOATS.split_at(2).1;

/// Makes `%mask` from the lanes of `%c`.
const MASK: &str = "%mask = icmp slt $T %c, zeroinitializer";

#[derive(Default)]
struct Cases(Vec<Case>);

impl Cases {
    /// A case for each shape and each of `names`, which stands for `$N`.
    fn giving(
        &mut self,
        result: impl Fn(Shape) -> Shape,
        shapes: &[Shape],
        names: &str,
        body: &str,
    ) {
        for (name, &operand) in
            names.split(' ').flat_map(|name| shapes.iter().map(move |shape| (name, shape)))
        {
            let body = body.replace("$N", name);
            self.0.push(Case { operand, result: result(operand), body });
        }
    }

    fn add(&mut self, shapes: &[Shape], names: &str, body: &str) {
        self.giving(|operand| operand, shapes, names, body);
    }

    fn unary(&mut self, shapes: &[Shape], names: &str) {
        self.add(shapes, names, "%r = call $T @llvm.$N($T %a)");
    }

    fn binary(&mut self, shapes: &[Shape], names: &str) {
        self.add(shapes, names, "%r = call $T @llvm.$N($T %a, $T %b)");
    }

    /// For snippets that leave their result in `%out`.
    fn stored(&mut self, shapes: &[Shape], names: &str, body: &str) {
        self.add(shapes, names, &format!("{body}; %r = load $T, ptr %out"));
    }
}

fn as_int(bits: u32) -> impl Fn(Shape) -> Shape {
    move |operand| operand.of(Int(bits))
}

#[test]
fn integers() {
    let mut cases = Cases::default();
    let wider_than_a_bit = &INTEGERS[1..];
    cases.binary(INTEGERS, "smax smin umax umin sadd.sat ssub.sat uadd.sat usub.sat");
    cases.binary(WORDS, "clmul");
    cases.add(INTEGERS, "abs", "%r = call $T @llvm.$N($T %a, i1 false)");
    cases.add(INTEGERS, "fshl fshr", "%r = call $T @llvm.$N($T %a, $T %c, $T %b)");
    cases.giving(as_int(8), INTEGERS, "scmp ucmp", "%r = call $R @llvm.$N($T %a, $T %b)");
    let in_range = "%n = and $T %b, $[7]";
    cases.add(
        wider_than_a_bit,
        "sshl.sat ushl.sat",
        &format!("{in_range}; %r = call $T @llvm.$N($T %a, $T %n)"),
    );
    // The direction of rounding is unspecified, so no fraction is left over.
    let whole = "%n = shl $T %b, $[3]; %r = call $T @llvm.$N($T %a, $T %n, i32 3)";
    cases.add(WORDS, "smul.fix.sat umul.fix.sat", whole);
    let small = "%m = and $T %a, 7; %n = and $T %b, 24; %r = call $T @llvm.$N($T %m, $T %n, i32 3)";
    cases.add(WORDS, "smul.fix umul.fix", small);
    cases.add(WORDS, "expect.with.probability", "%r = call $T @llvm.$N($T %a, $T 1, double 0.5)");
    cases.giving(
        as_int(8),
        WORDS,
        "is.constant",
        "%c1 = call i1 @llvm.$N($T %a); %r = zext i1 %c1 to i8",
    );
    agree_with_llvm_22(&cases.0);
}

#[test]
fn division() {
    let mut cases = Cases::default();
    let divisor = "%is_zero = icmp eq $T %b, $[0]; %n = select $B %is_zero, $T $[5], $T %b";
    let fixed = format!("{divisor}; %r = call $T @llvm.$N($T %a, $T %n, i32 3)");
    cases.add(WORDS, "sdiv.fix.sat udiv.fix.sat", &fixed);
    let small = "%m = and $T %a, 7; %n = or $T %b, 1; %r = call $T @llvm.$N($T %m, $T %n, i32 3)";
    cases.add(WORDS, "sdiv.fix udiv.fix", small);
    for shift in [0, 72] {
        let wide = format!(
            "{divisor}; %x = sext i128 %a to i200; %y = sext i128 %c to i200; %z = sext i128 %n to i200; \
             %high = shl i200 %x, 70; %left = xor i200 %high, %y; %q = $N i200 %left, %z; \
             %part = lshr i200 %q, {shift}; %r = trunc i200 %part to i128"
        );
        cases.add(&[scalar(Int(128))], "udiv sdiv urem srem", &wide);
    }
    agree_with_llvm_22(&cases.0);
}

#[test]
fn half_precision() {
    let mut cases = Cases::default();
    let (floats, bits) = (&[scalar(Float), vector(4, Float)], &[scalar(Int(16))]);
    let through = |wide: &str| {
        format!(
            "%s = fmul $T %a, $N; %w = {wide} ; %h = fptrunc $W %w to half; %r = fpext half %h to $T"
        )
    };
    // The factors reach the subnormal numbers, their ties, and the tie before infinity.
    let factors = "1.0 0x3E70000000000000 0x3F00000000000000 0x40EFFE0000000000 0x3FF0020000000000";
    cases.add(FLOAT_SCALARS, factors, &through("freeze $T %s").replace("$W", "$T"));
    cases.add(&[scalar(Double)], factors, &through("fpext $T %s to $W").replace("$W", "x86_fp80"));
    let chain = "%x = bitcast i16 %a to half; %y = bitcast i16 %b to half; %p = $N half %x, %y; \
        %d = fsub half %p, %x; %r = fpext half %d to float";
    cases.giving(|_| scalar(Float), bits, "fadd fmul fdiv", chain);
    cases.giving(
        |_| scalar(Float),
        &WORDS[1..2],
        "sitofp uitofp",
        "%h = $N $T %a to half; %r = fpext half %h to float",
    );
    let lanes = "%h = fptrunc $T %a to <4 x half>; %s = fadd <4 x half> %h, %h; %r = fpext <4 x half> %s to $T";
    cases.add(&floats[1..], "", lanes);
    agree_with_llvm_22(&cases.0);
}

#[test]
fn what_came_with_llvm_23() {
    let mut cases = Cases::default();
    cases.binary(&INTEGERS[1..5], "pdep pext");
    cases.binary(INTEGER_VECTORS, "pdep pext");
    let masked = "%mask = icmp sgt $T %b, zeroinitializer; %q = call $T @llvm.masked.$N($T %a, $T %b, $B %mask); \
        %r = select $B %mask, $T %q, $T %c";
    cases.add(INTEGER_VECTORS, "sdiv srem udiv urem", masked);
    cases.add(
        INTEGER_VECTORS,
        "",
        &format!("{MASK}; %r = call $T @llvm.masked.expandload(ptr %in, $B %mask, $T %b)"),
    );
    cases.stored(
        INTEGER_VECTORS,
        "",
        &format!("{MASK}; call void @llvm.masked.compressstore($T %a, ptr %out, $B %mask)"),
    );
    let caller = "call void @llvm.clear_cache(ptr %in, ptr %in); %p = call ptr @llvm.returnaddress(i32 0); \
        %is = icmp ne ptr %p, null; %r = zext i1 %is to i8";
    cases.add(&WORDS[..1], "", caller);
    agree_with_llvm_23(&cases.0);
}

#[test]
fn overflow() {
    let mut cases = Cases::default();
    let call = "%p = call {$T, $B} @llvm.$N.with.overflow($T %a, $T %b)";
    let flag = format!("{call}; %o = extractvalue {{$T, $B}} %p, 1; %r = sext $B %o to $T");
    for body in [format!("{call}; %r = extractvalue {{$T, $B}} %p, 0"), flag] {
        cases.add(&[vector(4, Int(32)), scalar(Int(128))], "sadd uadd ssub usub smul umul", &body);
    }
    agree_with_llvm_22(&cases.0);
}

#[test]
fn floats() {
    let mut cases = Cases::default();
    cases.binary(FLOATS, "maximum minimum maximumnum minimumnum");
    cases.unary(FLOATS, "roundeven canonicalize arithmetic.fence");
    for bits in [8, 32, 64] {
        cases.giving(as_int(bits), FLOATS, "fptosi.sat fptoui.sat", "%r = call $R @llvm.$N($T %a)");
    }
    cases.giving(
        as_int(128),
        FLOAT_SCALARS,
        "fptosi.sat fptoui.sat",
        "%r = call $R @llvm.$N($T %a)",
    );
    let in_range = "%s = call $T @llvm.fabs($T %a); %ok = fcmp olt $T %s, $[0x43C0000000000000]; \
        %n = select $B %ok, $T %a, $T zeroinitializer; %r = call $R @llvm.$N($T %n)";
    cases.giving(as_int(64), FLOAT_SCALARS, "lround llround", in_range);
    cases.giving(as_int(64), FLOATS, "lrint llrint", in_range);
    let classes = "0 1 2 3 4 8 16 32 64 128 256 512 96 144 264 516 504 1023";
    cases.giving(
        as_int(32),
        FLOATS,
        classes,
        "%is = call $B @llvm.is.fpclass($T %a, i32 $N); %r = zext $B %is to $R",
    );
    let extended = "%x = fpext $T %a to x86_fp80; %is = call i1 @llvm.is.fpclass(x86_fp80 %x, i32 $N); %r = zext i1 %is to i32";
    cases.giving(as_int(32), &[scalar(Double)], classes, extended);
    // As bits, since `fneg` must flip the sign of a NaN too.
    cases.giving(
        as_int(32),
        &[scalar(Float), vector(4, Float)],
        "fneg",
        "%n = $N $T %a; %r = bitcast $T %n to $R",
    );
    agree_with_llvm_22(&cases.0);
}

#[test]
fn library_calls() {
    let mut cases = Cases::default();
    cases.unary(FLOATS, "tan asin acos atan sinh cosh tanh exp10");
    cases.binary(FLOATS, "atan2");
    let exponent = "%e = call $I @llvm.fptosi.sat($T %b)";
    cases.add(FLOATS, "ldexp", &format!("{exponent}; %r = call $T @llvm.$N($T %a, $I %e)"));
    cases.add(FLOAT_SCALARS, "powi", &format!("{exponent}; %r = call $T @llvm.$N($T %a, i32 %e)"));
    for field in 0..2 {
        let pair = format!(
            "%p = call {{$T, $T}} @llvm.$N($T %a); %r = extractvalue {{$T, $T}} %p, {field}"
        );
        cases.add(FLOATS, "sincos modf", &pair);
    }
    let parts = "%p = call {$T, $I} @llvm.$N($T %a)";
    cases.add(FLOATS, "frexp", &format!("{parts}; %r = extractvalue {{$T, $I}} %p, 0"));
    // LLVM 22 itself loses the second exponent of two doubles.
    cases.giving(
        as_int(32),
        &FLOATS[..3],
        "frexp",
        &format!("{parts}; %r = extractvalue {{$T, $I}} %p, 1"),
    );
    agree_with_llvm_22(&cases.0);
}

#[test]
fn vectors() {
    let mut cases = Cases::default();
    let reduce = "%r = call $E @llvm.vector.reduce.$N($T %a)";
    cases.giving(Shape::element, INTEGER_VECTORS, "add mul and or xor smax smin umax umin", reduce);
    cases.giving(Shape::element, FLOAT_VECTORS, "fmaximum fminimum", reduce);
    // Which zero these give is unspecified.
    let either_zero = "%z = call $E @llvm.vector.reduce.$N($T %a); %r = fadd $E %z, 0.0";
    cases.giving(Shape::element, FLOAT_VECTORS, "fmax fmin", either_zero);
    let in_order =
        "%s = extractelement $T %b, i32 0; %r = call $E @llvm.vector.reduce.$N($E %s, $T %a)";
    cases.giving(Shape::element, FLOAT_VECTORS, "fadd fmul", in_order);
    cases.unary(INTEGER_VECTORS, "vector.reverse");
    cases.add(
        INTEGER_VECTORS,
        "left right",
        "%r = call $T @llvm.vector.splice.$N($T %a, $T %b, i32 1)",
    );
    let halves = "%h = call <2 x $E> @llvm.vector.extract($T %b, i64 2); %r = call $T @llvm.vector.insert($T %a, <2 x $E> %h, i64 $N)";
    cases.add(INTEGER_VECTORS, "0 2", halves);
    let last = format!(
        "{MASK}; %r = call $E @llvm.experimental.vector.extract.last.active($T %a, $B %mask, $E 7)"
    );
    cases.giving(Shape::element, INTEGER_VECTORS, "", &last);
    cases.add(
        INTEGER_VECTORS,
        "",
        &format!("{MASK}; %r = call $T @llvm.experimental.vector.compress($T %a, $B %mask, $T %b)"),
    );
    let leading = format!("{MASK}; %r = call i32 @llvm.experimental.cttz.elts($B %mask, i1 false)");
    cases.giving(|_| scalar(Int(32)), INTEGER_VECTORS, "", &leading);
    cases.add(INTEGER_VECTORS, "stepvector", "%r = call $T @llvm.$N()");

    let four = &[vector(4, Int(32))];
    cases.giving(
        |_| vector(8, Int(32)),
        four,
        "",
        "%r = call $R @llvm.vector.interleave2($T %a, $T %b)",
    );
    let part =
        "%p = call {$R, $R} @llvm.vector.deinterleave2($T %a); %r = extractvalue {$R, $R} %p, $N";
    let eight = &[vector(8, Int(32))];
    cases.giving(|_| vector(4, Int(32)), eight, "0 1", part);
    let partial = "%p = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> splat (i32 1), $T %a); \
        %r = call i32 @llvm.vector.reduce.add(<4 x i32> %p)";
    cases.giving(Shape::element, eight, "", partial);
    let active =
        "%m = call <4 x i1> @llvm.get.active.lane.mask($T %a, $T %b); %r = sext <4 x i1> %m to $R";
    cases.giving(|_| vector(4, Int(32)), &WORDS[1..], "", active);
    agree_with_llvm_22(&cases.0);
}

#[test]
fn memory() {
    let mut cases = Cases::default();
    let masked = |body: &str| format!("{MASK}; {body}");
    let places = "%s = call $I @llvm.stepvector(); %i = xor $I %s, splat (i32 1); %p = getelementptr $E, ptr";
    cases.add(
        INTEGER_VECTORS,
        "load expandload",
        &masked("%r = call $T @llvm.masked.$N(ptr align 4 %in, $B %mask, $T %b)"),
    );
    cases.stored(
        INTEGER_VECTORS,
        "store compressstore",
        &masked("call void @llvm.masked.$N($T %a, ptr %out, $B %mask)"),
    );
    let four = &[vector(4, Int(32))];
    cases.add(four, "gather", &masked(&format!("{places} %in, $I %i; %r = call $T @llvm.masked.$N(<4 x ptr> align 4 %p, $B %mask, $T %b)")));
    cases.stored(
        four,
        "scatter",
        &masked(&format!(
            "{places} %out, $I %i; call void @llvm.masked.$N($T %a, <4 x ptr> align 4 %p, $B %mask)"
        )),
    );

    let (wide, count) =
        (&[scalar(Int(128))], "%n = and i128 %b, 15; %count = trunc i128 %n to i64");
    cases.stored(
        wide,
        "memcpy memmove",
        &format!(
            "{count}; call void @llvm.$N(ptr align 16 %out, ptr align 4 %in, i64 %count, i1 false)"
        ),
    );
    cases.stored(
        wide,
        "0 11",
        "call void @llvm.memcpy.inline(ptr %out, ptr %in, i64 $N, i1 false)",
    );
    cases.stored(
        wide,
        "memset memset.inline",
        "%v = trunc i128 %a to i8; call void @llvm.$N(ptr %out, i8 %v, i64 11, i1 false)",
    );
    cases.stored(wide, "", "%v = trunc i128 %a to i16; call void @llvm.experimental.memset.pattern(ptr %out, i16 %v, i64 5, i1 false)");
    let word = &[scalar(Int(64))];
    cases.add(word, "", "%p = inttoptr i64 %a to ptr; %m = call ptr @llvm.ptrmask(ptr %p, i64 %b); %r = ptrtoaddr ptr %m to i64");
    cases.add(
        word,
        "launder strip",
        "%p = call ptr @llvm.$N.invariant.group(ptr %in); %r = load i64, ptr %p",
    );
    cases.add(word, "", "%s = alloca [24 x i8]; %r = call i64 @llvm.objectsize(ptr %s, i1 false, i1 true, i1 false)");
    cases.add(word, "", "call void @llvm.prefetch(ptr %in, i32 0, i32 3, i32 1); %m = call i32 @llvm.get.rounding(); %r = zext i32 %m to i64");
    agree_with_llvm_22(&cases.0);
}

#[test]
fn atomics_and_freeze() {
    let mut cases = Cases::default();
    let operation = "store $T %a, ptr %out; %old = atomicrmw $N ptr %out, $T %b acq_rel";
    let rows = [
        (WORDS, "uinc_wrap udec_wrap usub_cond usub_sat"),
        (FLOAT_SCALARS, "xchg fadd fsub fmaximum fminimum"),
    ];
    for (shapes, names) in rows {
        cases.stored(shapes, names, operation);
        cases.add(shapes, names, &format!("{operation}; %r = freeze $T %old"));
    }
    cases.add(
        FLOAT_SCALARS,
        "fmax fmin",
        &format!("{operation}; %z = load $T, ptr %out; %r = fadd $T %z, 0.0"),
    );
    cases.stored(&[vector(2, Float)], "fadd", operation);
    cases.stored(
        &[scalar(Int(64))],
        "xchg",
        "%p = inttoptr i64 %a to ptr; %old = atomicrmw $N ptr %out, ptr %p seq_cst",
    );
    cases.stored(
        WORDS,
        "monotonic release",
        "store $T %a, ptr %out; %old = cmpxchg ptr %out, $T %b, $T %c $N acquire",
    );
    cases.add(
        INTEGERS,
        "",
        "%less = icmp ult $T %a, %b; %f = freeze $B %less; %r = select $B %f, $T %a, $T %c",
    );
    agree_with_llvm_22(&cases.0);
}

#[test]
fn what_only_the_oldest_releases_lack() {
    let mut cases = Cases::default();
    cases.unary(FLOATS, "ceil trunc round rint nearbyint roundeven");
    cases.unary(WORDS, "bitreverse");
    cases.binary(FLOATS, "copysign");
    cases.add(
        FLOATS,
        "maxnum minnum",
        "%z = call $T @llvm.$N($T %a, $T %b); %r = fadd $T %z, zeroinitializer",
    );
    cases.add(
        INTEGER_VECTORS,
        "load",
        &format!("{MASK}; %r = call $T @llvm.masked.$N(ptr %in, $B %mask, $T %b)"),
    );
    cases.stored(
        INTEGER_VECTORS,
        "store",
        &format!("{MASK}; call void @llvm.masked.$N($T %a, ptr %out, $B %mask)"),
    );
    agree_with_llvm_22_in_the_oldest_dialect(&cases.0);
}
