//! Mistakes. Each is an error at the faulty call, of the right kind and in the user's terms, and
//! leaves the module as it was.

mod scene;

use llvm_compat::debug::{Encoding, Language, Member};
use llvm_compat::{
    Addresses, AtomicOp, AtomicOrdering as Order, Attribute, Builder, Call, CallingConvention,
    Clause, ComdatKind, Error, ErrorKind, FastMath, FlagBehavior, FloatPredicate, InlineAsm,
    IntPredicate, Jit, Linkage, Module, OptLevel, Pointers, Reduction, Result, SymbolId, TailCall,
    Target, TargetOptions, Visibility,
};

use crate::harness::{assert_has, define, each_mode, new_module};
use scene::Scene;

struct Mistake<F> {
    line: u32,
    kind: ErrorKind,
    /// What the message must contain, with `|` between the parts.
    words: &'static str,
    make: F,
}

impl<F> Mistake<F> {
    /// What is wrong with the outcome, if anything.
    fn fault(&self, result: Result<()>) -> Option<String> {
        let is_right = result.as_ref().is_err_and(|error| {
            error.kind() == self.kind
                && self.words.split('|').all(|word| error.message().contains(word))
                && (error.location().file(), error.location().line()) == (file!(), self.line)
        });
        (!is_right).then(|| format!("line {} gave {result:?}", self.line))
    }
}

fn assert_blames(error: &Error, line: u32) {
    assert_eq!((error.location().file(), error.location().line()), (file!(), line), "{error}");
}

/// Each row stands on one line, which is the line that its error must name.
macro_rules! row {
    ($kind:ident, $words:literal, |$($name:pat_param),+| $call:expr) => {
        Mistake { line: line!(), kind: ErrorKind::$kind, words: $words, make: |$($name),+| $call.map(drop) }
    };
}

type WhileBuilding = for<'m> fn(&'m Module, &Builder<'m>, &Scene<'m>) -> Result<()>;

#[rustfmt::skip]
const WHILE_BUILDING: &[Mistake<WhileBuilding>] = &[
    // Operands.
    row!(TypeMismatch, "add|i32, float", |_, b, s| b.add(s.int, s.float)),
    row!(TypeMismatch, "i32, i64", |m, b, _| b.mul(m.constant(1), m.constant(1_i64))),
    row!(TypeMismatch, "fadd|i32, i32", |_, b, s| b.fadd(s.int, s.int)),
    row!(TypeMismatch, "i32*, i32*", |_, b, s| b.sub(s.ints, s.ints)),
    row!(TypeMismatch, "<4 x i32>, i32", |_, b, s| b.shl(s.lanes, s.int)),
    row!(TypeMismatch, "void", |_, b, s| b.add(s.store, s.store)),
    row!(TypeMismatch, "fneg|i32", |_, b, s| b.fneg(s.int)),
    row!(TypeMismatch, "i32*, i32", |_, b, s| b.icmp(IntPredicate::Eq, s.ints, s.int)),
    row!(TypeMismatch, "float, double", |m, b, s| b.fcmp(FloatPredicate::Oeq, s.float, m.constant(1.0))),
    row!(TypeMismatch, "i1|i32", |_, b, s| b.select(s.int, s.int, s.int)),
    row!(TypeMismatch, "i32|float", |m, b, s| b.select(m.constant(true), s.int, s.float)),
    row!(TypeMismatch, "void", |_, b, s| b.freeze(s.store)),
    row!(TypeMismatch, "i32|i64", |m, b, s| b.trunc(s.int, m.i64())),
    row!(TypeMismatch, "i32|i32", |m, b, s| b.zext(s.int, m.i32())),
    row!(TypeMismatch, "float|i64", |m, b, s| b.bitcast(s.float, m.i64())),
    row!(TypeMismatch, "i32*|i64", |m, b, s| b.bitcast(s.ints, m.i64())),
    row!(TypeMismatch, "i32*|addrspace(1)", |m, b, s| b.cast_pointer(s.ints, m.ptr_in(1)?)),
    row!(TypeMismatch, "i32*|ptr", |m, b, s| b.address_space_cast(s.ints, m.ptr())),
    row!(TypeMismatch, "float|ptr", |m, b, s| b.coerce(s.float, m.ptr())),
    // Memory.
    row!(TypeMismatch, "pointer|i32", |m, b, s| b.load(m.i32(), s.int)),
    row!(TypeMismatch, "%unknown", |_, b, s| b.load(s.unknown, s.raw)),
    row!(TypeMismatch, "void", |m, b, _| b.alloca(m.void())),
    row!(TypeMismatch, "float", |m, b, s| b.array_alloca(m.i8(), s.float)),
    row!(TypeMismatch, "pointer|i32", |_, b, s| b.store(s.ints, s.int)),
    row!(TypeMismatch, "void", |_, b, s| b.store(s.store, s.raw)),
    row!(PointeeMismatch, "float|i32*", |m, b, s| b.load(m.f32(), s.ints)),
    row!(PointeeMismatch, "i64|i32*", |m, b, s| b.store(m.constant(1_i64), s.ints)),
    row!(PointeeMismatch, "{ i32, float }|i32*", |_, b, s| b.struct_gep(s.pair.ty(), s.ints, 1)),
    row!(InvalidArgument, "{ i32, float }|2", |_, b, s| b.struct_gep(s.pair.ty(), s.raw, 2)),
    row!(TypeMismatch, "i32", |m, b, s| b.struct_gep(m.i32(), s.ints, 0)),
    row!(InvalidArgument, "{ i32, float }|i32 %int", |_, b, s| b.gep(s.pair.ty(), s.raw, &[s.int, s.int])),
    row!(InvalidArgument, "too many|i32", |m, b, s| b.gep(m.i32(), s.ints, &[s.int, s.int])),
    row!(TypeMismatch, "index|float", |m, b, s| b.gep(m.i32(), s.ints, &[s.float])),
    row!(TypeMismatch, "{ i32, float }", |_, b, s| b.va_arg(s.pair.ty(), s.raw)),
    row!(TypeMismatch, "Add|float", |_, b, s| b.atomic_rmw(AtomicOp::Add, s.raw, s.float, Order::SeqCst)),
    row!(TypeMismatch, "i1", |m, b, s| b.atomic_rmw(AtomicOp::Or, s.raw, m.constant(true), Order::SeqCst)),
    row!(TypeMismatch, "i32|float", |_, b, s| b.cmpxchg(s.ints, s.int, s.float, Order::SeqCst, Order::SeqCst)),
    row!(InvalidArgument, "Release", |_, b, s| b.cmpxchg(s.ints, s.int, s.int, Order::SeqCst, Order::Release)),
    row!(InvalidArgument, "Relaxed", |_, b, _| b.fence(Order::Relaxed)),
    row!(InvalidArgument, "store|Acquire", |_, _, s| s.store.atomic(Order::Acquire)),
    row!(InvalidArgument, "power of two|3", |_, _, s| s.store.aligned(3)),
    row!(InvalidArgument, "add|i32|exact", |_, _, s| s.sum.exact()),
    row!(InvalidArgument, "add|i32|fast-math", |_, _, s| s.sum.fast_math(FastMath::ALL)),
    row!(InvalidArgument, "i32 1|instruction", |m, _, _| m.constant(1).no_signed_wrap()),
    // Aggregates, vectors and batches.
    row!(InvalidArgument, "{ i32, float }|2", |_, b, s| b.extract_value(s.pair, 2)),
    row!(TypeMismatch, "<4 x i32>", |_, b, s| b.extract_value(s.lanes, 0)),
    row!(TypeMismatch, "{ i32, float }|`float`|`i32`", |_, b, s| b.insert_value(s.pair, s.int, 1)),
    row!(TypeMismatch, "{ i32, float }|member 1", |_, b, s| b.aggregate(s.pair.ty(), &[s.int, s.int])),
    row!(InvalidArgument, "<4 x i32>|4", |m, b, s| b.extract_element(s.lanes, m.constant(4))),
    row!(TypeMismatch, "<4 x i32>|float", |_, b, s| b.splat(s.lanes.ty(), s.float)),
    row!(InvalidArgument, "<4 x i32>|8", |_, b, s| b.shuffle(s.lanes, s.lanes, &[8])),
    row!(TypeMismatch, "<4 x i1>|<4 x i32>", |_, b, s| b.masked_load(s.lanes.ty(), s.ints, s.lanes)),
    row!(TypeMismatch, "<4 x i1>", |_, b, s| b.masked_store(s.mask, s.raw, s.mask)),
    row!(TypeMismatch, "<4 x i1>|i32*", |m, b, s| b.gather(m.i32(), s.ints, s.mask)),
    row!(PointeeMismatch, "float|i32*", |m, b, s| b.gather(m.f32(), Addresses::indexed(s.ints, s.lanes), s.mask)),
    row!(PointeeMismatch, "uniform `i32`|<4 x i32>", |m, b, s| b.gather(m.i32(), Addresses::indexed(s.varying, s.lanes), s.mask)),
    row!(TypeMismatch, "<4 x float>|<4 x i32>", |m, b, s| b.scatter(m.f32(), s.lanes, Addresses::indexed(s.raw, s.lanes), s.mask)),
    // Calls and intrinsics.
    row!(TypeMismatch, "callee|i32 (i32)|(float)", |_, b, s| b.call(s.callee, &[s.float])),
    row!(TypeMismatch, "i32 (i32)|()", |_, b, s| b.call(s.callee, &[])),
    row!(TypeMismatch, "(i32, i32)", |_, b, s| b.call(s.callee, &[s.int, s.int])),
    row!(TypeMismatch, "function type|i32", |m, b, s| b.call_indirect(m.i32(), s.raw, &[])),
    row!(PointeeMismatch, "void ()|i32 (i32)*", |m, b, s| b.call_indirect(m.fn_type(m.void(), &[])?, s.callee, &[])),
    row!(InvalidArgument, "callee", |_, _, s| Call::try_from(s.call)?.set_calling_convention(CallingConvention::FAST)),
    row!(TypeMismatch, "i32 (i32)|main", |_, _, s| Call::try_from(s.call)?.set_tail(TailCall::Required)),
    row!(Unsupported, "llvm.nothing", |m, b, _| b.intrinsic("llvm.nothing", m.void(), &[])),
    row!(TypeMismatch, "llvm.sqrt|i32 (i32)", |m, b, s| b.intrinsic("llvm.sqrt", m.i32(), &[s.int])),
    row!(InvalidArgument, "constant|i1 %flag", |m, b, s| b.intrinsic("llvm.ctlz", m.i32(), &[s.int, s.flag])),
    row!(TypeMismatch, "i32, float", |_, b, s| b.sadd_overflow(s.int, s.float)),
    row!(TypeMismatch, "i32", |_, b, s| b.reduce(Reduction::Add, s.int)),
    row!(TypeMismatch, "llvm.memset|i32*, i32, i32", |_, b, s| b.memset(s.ints, 4, s.int, s.int)),
    row!(InvalidArgument, "power of two|3", |_, b, s| b.memcpy(s.ints, 4, s.ints, 3, s.int)),
    row!(InvalidArgument, "alloca|i32* %ints", |_, b, s| b.lifetime_start(s.ints)),
    row!(InvalidArgument, "variadic|main", |_, b, s| b.va_start(s.raw)),
    row!(InvalidArgument, "=r,r|void (i32)", |m, b, s| b.inline_asm(InlineAsm::new("nop", "=r,r"), m.void(), &[s.int])),
    row!(InvalidArgument, "=r,0|i32 (float)", |m, b, s| b.inline_asm(InlineAsm::new("", "=r,0"), m.i32(), &[s.float])),
    row!(InvalidArgument, "=m|i32 ()", |m, b, _| b.inline_asm(InlineAsm::new("", "=m"), m.i32(), &[])),
    row!(InvalidArgument, "$1", |m, b, s| b.inline_asm(InlineAsm::new("push $1", "r"), m.void(), &[s.int])),
    // Control flow and positions.
    row!(TypeMismatch, "main|i32|float", |_, b, s| b.ret(s.float)),
    row!(TypeMismatch, "i32|void", |_, b, _| b.ret_void()),
    row!(TypeMismatch, "i1|i32", |_, b, s| b.cond_br(s.int, s.last, s.last)),
    row!(InvalidArgument, "entry", |_, b, s| b.br(s.entry)),
    row!(TypeMismatch, "i32|i64", |m, b, s| b.switch(s.int, s.last, &[(m.constant(1_i64), s.last)])),
    row!(InvalidArgument, "two cases|i32 1", |m, b, s| b.switch(s.int, s.last, &[(m.constant(1), s.last); 2])),
    row!(InvalidArgument, "i32 %int", |_, b, s| b.switch(s.int, s.last, &[(s.int, s.last)])),
    row!(InvalidArgument, "last", |_, b, s| b.invoke(s.callee, &[s.int], s.last, s.last)),
    row!(TypeMismatch, "exception|i32", |m, _, s| Builder::at_end(s.last).landing_pad(m.i32(), &[Clause::Cleanup])),
    row!(InvalidArgument, "personality", |m, _, s| Builder::at_end(s.last).landing_pad(m.struct_type(&[m.ptr(), m.i32()])?, &[Clause::Cleanup])),
    row!(TypeMismatch, "exception|{ i32, float }", |_, b, s| b.resume(s.pair)),
    row!(TypeMismatch, "i32|float", |_, _, s| s.phi.add_incoming(s.float, s.last)),
    row!(InvalidArgument, "i32 %int|i32 7", |m, _, s| s.phi.add_incoming(m.constant(7), s.entry)),
    row!(InvalidPosition, "phi|body", |m, b, _| b.phi(m.i32())),
    row!(InvalidPosition, "phi|entry", |m, _, s| Builder::before(s.entry.terminator().unwrap())?.phi(m.i32())),
    row!(InvalidPosition, "entry|terminator", |_, _, s| Builder::at_end(s.entry).add(s.int, s.int)),
    row!(InvalidPosition, "entry|terminator", |_, _, s| Builder::at_end(s.entry).ret(s.int)),
    row!(InvalidPosition, "middle|body", |_, _, s| Builder::before(s.sum)?.unreachable()),
    row!(InvalidPosition, "phi|body", |_, _, s| Builder::before(*s.phi)?.add(s.int, s.int)),
    // Handles of other functions and modules, and erased ones.
    row!(InvalidHandle, "i32 %theirs|callee|main", |_, b, s| b.add(s.int, s.of_callee)),
    row!(InvalidHandle, "i32 %theirs|callee", |_, b, s| b.call(s.callee, &[s.of_callee])),
    row!(InvalidHandle, "i32 %theirs|callee", |_, _, s| s.phi.add_incoming(s.of_callee, s.last)),
    row!(InvalidHandle, "callee|main", |_, b, s| b.br(s.callee.entry().unwrap())),
    row!(InvalidHandle, "i32 1|another module", |_, b, s| b.add(s.int, s.stranger.module().constant(1))),
    row!(InvalidHandle, "i32|another module", |_, b, s| b.load(s.stranger.result_type(), s.raw)),
    row!(InvalidHandle, "stranger|another module", |_, b, s| b.call(s.stranger, &[])),
    row!(InvalidHandle, "another module", |_, b, s| b.move_to(s.stranger.entry().unwrap())),
    row!(InvalidHandle, "i32|another module", |m, _, s| m.struct_type(&[s.stranger.result_type()])),
    row!(InvalidHandle, "another module", |_, _, s| s.global.set_initializer(s.stranger.module().constant(1))),
    row!(InvalidHandle, "another module", |m, _, s| m.function(s.stranger.id())),
    row!(InvalidHandle, "another module", |m, _, s| m.metadata_node(&[s.stranger.module().metadata_string("")])),
    row!(InvalidHandle, "i32|erased", |_, b, s| b.add(s.int, s.erased)),
    row!(InvalidHandle, "erased", |_, _, s| s.erased.erase()),
    row!(InvalidHandle, "erased", |_, _, s| s.erased.operands()),
    row!(InvalidHandle, "erased", |_, _, s| s.before_erased.add(s.int, s.int)),
    row!(InvalidHandle, "gone|erased", |_, b, s| b.br(s.erased_block)),
    row!(InvalidHandle, "gone|erased", |m, _, s| Builder::at_end(s.erased_block).entry_alloca(m.i8())),
    // Editing.
    row!(InvalidArgument, "i32 %sum|used", |_, _, s| s.sum.erase()),
    row!(InvalidArgument, "body|branched", |_, b, _| b.block().erase()),
    row!(TypeMismatch, "i32|float", |_, _, s| s.sum.replace_uses_with(s.float)),
    row!(InvalidArgument, "i32 1|constant", |m, _, s| m.constant(1).replace_uses_with(s.int)),
    row!(InvalidArgument, "itself", |_, _, s| s.phi.replace_uses_with(s.sum)),
    row!(InvalidArgument, "operand 2", |_, _, s| s.sum.set_operand(2, s.int)),
    row!(TypeMismatch, "i32|float", |_, _, s| s.sum.set_operand(0, s.float)),
    row!(PointeeMismatch, "i32|i32 (i32)*", |_, _, s| s.store.set_operand(1, s.callee)),
    row!(InvalidArgument, "operand 2|getelementptr", |m, _, s| s.field.set_operand(2, m.constant(9))),
    // Types and constants.
    row!(InvalidArgument, "0", |m, _, _| m.int(0)),
    row!(TypeMismatch, "void", |m, _, _| m.void().array(1)),
    row!(TypeMismatch, "{ i32, float }", |_, _, s| s.pair.ty().vector(2)),
    row!(InvalidArgument, "i8|4294967295", |m, _, _| m.i8().vector(u32::MAX)),
    row!(TypeMismatch, "parameter|void", |m, _, _| m.fn_type(m.i32(), &[m.void()])),
    row!(TypeMismatch, "%unknown|itself", |_, _, s| s.unknown.set_fields(&[s.unknown.array(1)?])),
    row!(DuplicateSymbol, "unknown", |m, _, _| m.add_struct("unknown")),
    row!(TypeMismatch, "%unknown", |_, _, s| s.unknown.size()),
    row!(LimitExceeded, "i64", |m, _, _| m.i64().array(1 << 61)?.size()),
    row!(InvalidArgument, "256|i8", |m, _, _| m.i8().const_int(256)),
    row!(InvalidArgument, "i127", |m, _, _| m.int(127)?.const_int(i128::MIN)),
    row!(TypeMismatch, "i32", |m, _, _| m.i32().const_float(1.0)),
    row!(TypeMismatch, "{ i32, float }|`float`|`i32`", |m, _, s| s.pair.ty().const_aggregate(&[m.constant(1); 2])),
    row!(InvalidArgument, "constant|i32 %int", |m, _, s| m.const_struct(&[s.int])),
    row!(TypeMismatch, "i32*|i128", |m, _, s| s.global.const_coerce(m.i128())),
    row!(InvalidArgument, "numbers|i64", |m, _, s| m.const_gep(m.i32(), s.global, &[s.global.const_coerce(m.i64())?])),
    // Symbols and attributes.
    row!(InvalidArgument, "NUL", |m, _, s| m.add_function("a\0b", s.callee.value_type())),
    row!(InvalidArgument, "empty", |m, _, _| m.add_global("", m.i32())),
    row!(InvalidArgument, "llvm.trap", |m, _, s| m.add_function("llvm.trap", s.callee.value_type())),
    row!(DuplicateSymbol, "callee|i32 (i32)", |m, _, _| m.add_global("callee", m.i32())),
    row!(DuplicateSymbol, "callee|i32 (i32)", |m, _, _| m.find_or_add_function("callee", m.fn_type(m.void(), &[])?)),
    row!(DuplicateSymbol, "main", |_, _, s| s.global.rename("main")),
    row!(TypeMismatch, "function type|i32", |m, _, _| m.add_function("f", m.i32())),
    row!(InvalidArgument, "i32 (i32)|1", |_, _, s| s.callee.param(1)),
    row!(TypeMismatch, "global|i32|float", |m, _, s| s.global.set_initializer(m.constant(1_f32))),
    row!(InvalidArgument, "callee|Common", |_, _, s| s.callee.set_linkage(Linkage::Common)),
    row!(InvalidArgument, "global|local", |_, _, s| s.global.set_visibility(Visibility::Hidden)),
    row!(InvalidArgument, "NUL", |_, _, s| s.global.set_comdat("\0", ComdatKind::Any)),
    row!(TypeMismatch, "kernel|i32 (i32)", |_, _, s| s.callee.mark_kernel()),
    row!(InvalidArgument, "NoCapture|i32|callee", |_, _, s| s.callee.param_attributes(0)?.add(Attribute::NoCapture)),
    row!(InvalidArgument, "AlwaysInline|noinline", |_, _, s| s.callee.attributes().add(Attribute::AlwaysInline)),
    row!(PointeeMismatch, "i32*|float*", |m, b, _| b.function()?.param_attributes(0)?.add(Attribute::ByVal(m.f32()))),
    // Metadata, debug info and the layout.
    row!(InvalidArgument, "node|text", |m, _, s| s.sum.with_metadata("note", m.metadata_string("text"))),
    row!(InvalidArgument, "llvm.loop|distinct", |m, _, s| s.sum.with_metadata("llvm.loop", m.metadata_node(&[])?)),
    row!(InvalidArgument, "PIC Level|integer", |m, _, _| m.add_flag(FlagBehavior::Error, "PIC Level", m.metadata_string("2"))),
    row!(InvalidArgument, "nvvm.annotations", |m, _, _| m.add_named_metadata("nvvm.annotations", m.metadata_node(&[])?)),
    row!(InvalidArgument, "add", |m, _, s| s.sum.tbaa(m.tbaa_root("root").scalar("int"))),
    row!(InvalidHandle, "callee|main", |_, b, s| b.set_location(s.callee_scope.location(1, 1))),
    row!(InvalidArgument, "callee|already", |_, _, s| s.unit.describe_function(s.callee, s.unit.file().name_at("f", 1), None, &[])),
    row!(InvalidArgument, "wide|4 bytes", |_, _, s| s.unit.struct_type(s.unit.file().name_at("s", 1), 4)?.set_members(&[Member::new("wide", s.unit.basic_type("long", 8, Encoding::Signed)?, 0)])),
    row!(InvalidArgument, "0x7777", |m, _, _| m.add_debug_unit("a.c", Language::from_number(0x7777))),
    row!(InvalidArgument, "e-p:nonsense", |m, _, _| m.set_data_layout("e-p:nonsense")),
    row!(InvalidArgument, "{ i32, float }", |m, _, _| m.set_data_layout("e-f32:64")),
];

#[test]
fn mistakes_while_building() {
    each_mode(|m| {
        let other = new_module(m.pointers())?;
        let (scene, b) = Scene::build(&m, &other)?;
        let before = m.to_string();
        let mut faults = Vec::new();
        for mistake in WHILE_BUILDING {
            faults.extend(mistake.fault((mistake.make)(&m, &b, &scene)));
            assert_eq!(m.to_string(), before, "after line {}; {faults:#?}", mistake.line);
        }
        assert!(faults.is_empty(), "{faults:#?}");
        scene.finish(&b)?;
        scene::run(m)
    });
}

type WhenFinished = fn(&mut Module, &Target, [SymbolId; 2]) -> Result<()>;

#[rustfmt::skip]
const WHEN_FINISHED: &[Mistake<WhenFinished>] = &[
    row!(InvalidArgument, "callee|used", |m, _, [callee, _]| m.remove_symbol(callee)),
    row!(TypeMismatch, "i32 (i32)|global", |m, _, [callee, global]| m.replace_symbol(callee, global)),
    row!(TypeMismatch, "void ()|i32 (i32)", |m, _, [callee, _]| m.add_constructor(m.function(callee)?, 1)),
    row!(InvalidHandle, "another module", |m, _, [callee, _]| Module::new("").add_destructor(m.function(callee)?, 1)),
    row!(DuplicateSymbol, "callee", |m, _, _| m.link(&m.try_clone()?)),
    row!(InvalidArgument, "no-such-pass", |m, target, _| m.run_passes(target, "no-such-pass")),
    row!(InvalidArgument, "licm", |m, target, _| m.run_passes(target, "function(loop(licm))")),
    row!(InvalidArgument, "no-such-cpu", |_, target, _| Target::with_options(target.triple(), &TargetOptions::new().cpu("no-such-cpu"))),
    row!(InvalidArgument, "riscv64", |m, _, _| m.emit_object(&Target::new("riscv64-unknown-linux-gnu")?)),
];

#[test]
fn mistakes_with_a_finished_module() {
    each_mode(|mut m| {
        let other = new_module(m.pointers())?;
        let (scene, b) = Scene::build(&m, &other)?;
        scene.finish(&b)?;
        let (ids, before, target) =
            ([scene.callee.id(), scene.global.id()], m.to_string(), Target::host()?);
        let mut faults = Vec::new();
        for mistake in WHEN_FINISHED {
            faults.extend(mistake.fault((mistake.make)(&mut m, &target, ids)));
            assert_eq!(m.to_string(), before, "after line {}; {faults:#?}", mistake.line);
        }
        assert!(faults.is_empty(), "{faults:#?}");
        scene::run(m)
    });
}

#[test]
fn an_unfinished_block_is_refused_before_llvm_works_on_it() {
    each_mode(|mut m| {
        let (other, target) = (new_module(m.pointers())?, Target::host()?);
        let id = define("unfinished", m.void(), [])?.0.id();
        let first = line!() + 2;
        let errors = [
            m.optimize(&target, OptLevel::O2).unwrap_err(),
            m.run_passes(&target, "gvn").unwrap_err(),
            m.emit_object(&target).unwrap_err(),
            m.to_bitcode().unwrap_err(),
            m.try_clone().unwrap_err(),
            m.link(&other).unwrap_err(),
        ];
        for (line, error) in (first..).zip(errors) {
            assert_eq!(error.kind(), ErrorKind::Verify);
            assert_has(error.message(), &["unfinished"]);
            assert_blames(&error, line);
        }
        Builder::at_end(m.function(id)?.entry().unwrap()).ret_void()?;
        m.emit_object(&target).map(drop)
    });
}

#[test]
fn bad_instructions_in_assembly_are_blamed_on_the_call_that_built_them() {
    each_mode(|m| {
        let (f, b, []) = define("f", m.void(), [])?;
        let assembly = InlineAsm::new("no_such_instruction", "").side_effects(true);
        let (_, line) = (b.inline_asm(assembly, m.void(), &[])?, line!());
        b.ret_void()?;
        let (f, target) = (f.id(), Target::host()?);
        let error = m.emit_object(&target).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Backend);
        assert_has(error.message(), &["no_such_instruction"]);
        assert_blames(&error, line);
        m.function(f)?.entry().unwrap().instructions().next().unwrap().erase()?;
        m.emit_object(&target).map(drop)
    });
}

#[test]
fn an_unresolved_symbol_is_an_error_until_it_is_defined() {
    extern "C" fn seven() -> i32 {
        7
    }
    each_mode(|m| {
        let (f, b, []) = define("f", m.i32(), [])?;
        b.ret(b.call(m.add_function("nowhere", f.value_type())?, &[])?)?;
        let jit = Jit::new()?;
        jit.add(m)?;
        let (error, line) = (jit.function::<extern "C" fn() -> i32>("f").unwrap_err(), line!());
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert_has(error.message(), &["nowhere"]);
        assert_blames(&error, line);
        jit.define_function("nowhere", seven as extern "C" fn() -> i32)?;
        // SAFETY: it only calls `seven`.
        assert_eq!(unsafe { jit.function::<extern "C" fn() -> i32>("f")?.call() }, 7);
        Ok(())
    });
}

#[test]
fn a_mode_that_the_host_lacks_points_to_export() {
    match Module::with_pointers("typed", Pointers::Typed) {
        Ok(_) => assert!(Pointers::available().contains(&Pointers::Typed)),
        Err(error) => {
            assert_eq!(
                (error.kind(), Pointers::available()),
                (ErrorKind::Unsupported, &[Pointers::Opaque][..])
            );
            assert_has(error.message(), &["export"]);
        }
    }
}
