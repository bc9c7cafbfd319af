//! Turning flags on and off, and the builder's shorthands.

use llvm_compat::ErrorKind::{InvalidArgument, InvalidHandle, InvalidPosition, TypeMismatch};
use llvm_compat::{
    AtomicOp, AtomicOrdering as Order, FastMath, Instruction, IntPredicate, Opcode, Result, Value,
};

use crate::harness::{define, each_mode, probe};
use crate::journeys::refuses;

type Row<'m> = (
    Value<'m>,
    fn(Instruction<'m>, bool) -> Result<()>,
    fn(Instruction<'m>) -> bool,
    &'static str,
    u32,
);

#[test]
fn each_flag_goes_on_and_off() {
    each_mode(|m| {
        use Instruction as I;
        let (_, b, [x, raw]) = define("f", m.void(), [m.i32(), m.ptr()])?;
        let swap = b.cmpxchg(raw, x, x, Order::SeqCst, Order::Relaxed)?;
        // Each with its keyword, and the first host that has it.
        let rows: [Row<'_>; 9] = [
            (b.add(x, x)?, I::set_no_signed_wrap, I::has_no_signed_wrap, "nsw", 14),
            (b.shl(x, x)?, I::set_no_unsigned_wrap, I::has_no_unsigned_wrap, "nuw", 14),
            (b.udiv(x, x)?, I::set_exact, I::is_exact, "exact", 14),
            (b.gep(m.i8(), raw, &[x])?, I::set_in_bounds, I::is_in_bounds, "inbounds", 14),
            (b.zext(x, m.i64())?, I::set_non_negative, I::is_non_negative, "nneg", 18),
            (b.or(x, x)?, I::set_disjoint, I::is_disjoint, "disjoint", 18),
            (b.icmp(IntPredicate::Ult, x, x)?, I::set_same_sign, I::has_same_sign, "samesign", 20),
            (b.load(m.i32(), raw)?, I::set_volatile, I::is_volatile, "volatile", 14),
            (swap, I::set_weak, I::is_weak, "weak", 14),
        ];
        let end = I::try_from(b.ret_void()?)?;
        for (value, set, get, keyword, first) in rows {
            let (instruction, plain) = (I::try_from(value)?, value.to_string());
            let is_kept = llvm_compat::version().major() >= first;
            set(instruction, true)?;
            assert_eq!((get(instruction), value.to_string().contains(keyword)), (is_kept, is_kept));
            m.verify()?;
            set(instruction, false)?;
            assert_eq!((get(instruction), value.to_string()), (false, plain.clone()));
            set(instruction, true)?;
            instruction.clear_flags()?;
            assert_eq!(value.to_string() == plain, !["volatile", "weak"].contains(&keyword));
            assert_eq!(set(end, false).unwrap_err().kind(), InvalidArgument);
        }
        refuses(&m, InvalidArgument, "disjoint", || rows[0].0.disjoint());
        rows[4].0.non_negative()?;
        rows[6].0.same_sign()?;
        assert!(end.is_terminator() && !end.is_conditional() && !end.takes_fast_math());
        m.verify()
    });
}

#[test]
fn orderings_and_fast_math_change() {
    each_mode(|m| {
        let (f, b, [x, raw]) = define("f", m.void(), [m.f32(), m.ptr()])?;
        let sum = Instruction::try_from(b.fadd(x, x)?.fast_math(FastMath::ALL)?)?;
        sum.clear_flags()?;
        assert!(sum.takes_fast_math() && sum.fast_math_flags() == FastMath::NONE);

        let load = Instruction::try_from(b.load(m.i32(), raw)?)?;
        let plain = load.to_string();
        load.set_ordering(Some(Order::Acquire))?;
        load.sync_scope("singlethread")?;
        refuses(&m, InvalidArgument, "Release", || load.set_ordering(Some(Order::Release)));
        load.set_ordering(None)?;
        assert_eq!((load.ordering(), load.to_string()), (None, plain));

        let update = b.atomic_rmw(AtomicOp::UMax, raw, load, Order::Relaxed)?;
        let swap = b.cmpxchg(raw, load, load, Order::Relaxed, Order::Relaxed)?;
        for value in [update, swap, b.fence(Order::Acquire)?] {
            let instruction = Instruction::try_from(value)?;
            instruction.set_ordering(Some(Order::SeqCst))?;
            assert_eq!(instruction.ordering(), Some(Order::SeqCst));
            assert_eq!(instruction.atomic_op(), (value == update).then_some(AtomicOp::UMax));
            refuses(&m, InvalidArgument, "always atomic", || instruction.set_ordering(None));
        }
        let exchange = b.atomic_rmw(AtomicOp::Exchange, raw, raw, Order::Relaxed)?;
        assert_eq!(Instruction::try_from(exchange)?.atomic_op(), Some(AtomicOp::Exchange));
        refuses(&m, InvalidArgument, "no ordering", || sum.set_ordering(None));
        let next = f.add_block("next");
        assert!(Instruction::try_from(b.cond_br(m.constant(true), next, next)?)?.is_conditional());
        b.move_to(next)?;
        b.ret_void()?;
        b.clear_position();
        refuses(&m, InvalidHandle, "not moved to a block", || b.ret_void());
        m.verify()
    });
}

#[test]
fn shorthands_compute() {
    probe(|m, p| {
        let (x, y) = (m.constant(-7), m.constant(2));
        p.sees(p.binary_op(Opcode::SDiv, x, y)?, -3);
        p.sees(p.binary_op(Opcode::FSub, m.constant(1.5), m.constant(1.0))?, 0.5);
        p.sees(p.cast_op(Opcode::SiToFp, x, m.f32())?, -7_f32);
        p.sees(p.sext_or_bitcast(x, m.i64())?, -7_i64);
        p.sees(p.zext_or_bitcast(x, m.i32())?, -7);
        p.sees(p.zext_or_bitcast(m.constant(1_f32), m.i32())?, 1_f32.to_bits());
        p.sees(p.trunc_or_bitcast(x, m.i8())?, -7_i8);
        refuses(m, InvalidArgument, "`load`", || p.binary_op(Opcode::Load, x, y));
        refuses(m, InvalidArgument, "`add`", || p.cast_op(Opcode::Add, x, m.i8()));
        refuses(m, TypeMismatch, "zext", || p.zext_or_bitcast(x, m.i8()));

        let (one, many) = (p.malloc(m.f64())?, p.array_malloc(m.f64(), m.constant(200_u8))?);
        let last = p.gep(m.f64(), many, &[m.constant(199)])?;
        p.store(m.constant(2.5), last)?;
        p.store(p.load(m.f64(), last)?, one)?;
        p.sees(p.load(m.f64(), one)?, 2.5);
        p.sees(p.ptr_diff(m.f64(), many, last)?, -199_isize);
        p.sees(p.is_not_null(one)?, true);
        p.free(one)?;
        p.free(many)?;
        let overflowing = p.array_malloc(m.f64(), m.constant((1_u64 << 61) + 1))?;
        // The optimiser takes an allocation that nothing sees to succeed.
        p.store(overflowing, p.alloca(m.ptr())?)?.volatile()?;
        p.sees(p.is_not_null(overflowing)?, false);
        refuses(m, TypeMismatch, "count", || p.array_malloc(m.i8(), m.constant(1_i128)));
        refuses(m, InvalidArgument, "no room", || p.ptr_diff(m.i8().array(0)?, one, one));

        let (pair, b, [z]) = define("pair", m.struct_type(&[m.i32(), m.ptr()])?, [m.i32()])?;
        refuses(m, TypeMismatch, "", || b.ret_aggregate(&[z, z]));
        b.ret_aggregate(&[z, m.i64().pointer().zero()?])?;
        refuses(m, InvalidPosition, "terminator", || b.ret_aggregate(&[z, z]));
        p.sees(p.extract_value(p.call(pair, &[x])?, 0)?, -7);
        Ok(())
    });
}
