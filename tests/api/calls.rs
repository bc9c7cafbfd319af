//! Direct, indirect, variadic and tail calls, and inline assembly.

use llvm_compat::{Attribute, Builder, Call, CallingConvention, InlineAsm, Instruction, TailCall};

use crate::harness::{define, each_mode, ints, probe};

#[test]
fn a_direct_call_takes_the_convention_of_its_callee() {
    probe(|m, p| {
        let (f, b, [x, y]) = define("difference", m.i32(), [m.i32(); 2])?;
        b.ret(b.sub(x, y)?)?;
        let args = [m.constant(9), m.constant(4)];
        let before = p.call(f, &args)?;
        f.set_calling_convention(CallingConvention::WIN64)?;
        let after = p.call_indirect(f.value_type(), f, &args)?;
        let pointer = p.load(f.ty(), p.local(f.into())?)?;
        let indirect = p.call_indirect(f.value_type(), pointer, &args)?;
        Call::try_from(indirect)?.set_calling_convention(CallingConvention::WIN64)?;
        let unknown = p.freeze(f.ty().zero()?)?;
        let made_direct = p.call_indirect(f.value_type(), unknown, &args)?;
        unknown.replace_uses_with(f)?;
        for call in [before, after, indirect, made_direct] {
            assert_eq!(Call::try_from(call)?.calling_convention(), CallingConvention::WIN64);
            p.sees(call, 5);
        }
        Ok(())
    });
}

#[test]
fn a_copy_is_passed_however_the_callee_is_reached() {
    probe(|m, p| {
        let row = m.i64().array(4)?;
        let (f, b, [copy]) = define("clear", m.i64().pointer(), [row.pointer()])?;
        f.param_attributes(0)?.add(Attribute::ByVal(row))?;
        let first = m.add_global("first", m.i64())?;
        first.set_initializer(m.constant(0_u64))?;
        b.store(b.load(m.i64(), copy)?, first)?;
        b.store(row.zero()?, copy)?;
        b.ret(first)?;

        let (original, loose) =
            (p.local(ints(row, &[1, 2, 3, 4])?)?, m.fn_type(m.ptr(), &[m.ptr()])?);
        let check = |result| {
            p.sees(p.load(m.i64(), result)?, 1_u64);
            p.sees(p.load(row, original)?, [1_u64, 2, 3, 4]);
            p.store(m.constant(0_u64), result).map(drop)
        };
        check(p.call(f, &[original])?)?;
        check(p.call_indirect(loose, f, &[original])?)?;
        let indirect = p.call_indirect(loose, p.freeze(f)?, &[original])?;
        Call::try_from(indirect)?.param_attributes(0)?.add(Attribute::ByVal(row))?;
        check(indirect)?;
        let edited = p.call_indirect(loose, m.ptr().zero()?, &[original])?;
        Instruction::try_from(edited)?.set_operand(1, f)?;
        check(edited)
    });
}

#[test]
fn variadic_functions() {
    probe(|m, p| {
        let sum = m.add_function("sum", m.variadic_fn_type(m.f64(), &[m.f64()])?)?;
        let b = Builder::at_end(sum.add_block("entry"));
        let list_type = m.i64().array(4)?;
        let (list, copy) = (b.alloca(list_type)?, b.alloca(list_type)?);
        b.va_start(list)?;
        b.va_copy(copy, list)?;
        let whole = b.add(b.va_arg(m.i32(), list)?, b.va_arg(m.i32(), copy)?)?;
        let total = b.fadd(b.si_to_fp(whole, m.f64())?, b.va_arg(m.f64(), list)?)?;
        b.va_end(copy)?;
        b.va_end(list)?;
        b.ret(b.fadd(total, sum.param(0)?)?)?;
        p.sees(p.call(sum, &[m.constant(100.0), m.constant(3), m.constant(0.5)])?, 106.5_f64);

        let print =
            m.add_function("snprintf", m.variadic_fn_type(m.i32(), &[m.ptr(), m.i64(), m.ptr()])?)?;
        let text = p.entry_alloca(m.i8().array(5)?)?;
        p.call(
            print,
            &[text, m.constant(5_u64), m.add_string("%s%d"), m.add_string("no"), m.constant(42)],
        )?;
        p.sees(p.load(m.i8().array(5)?, text)?, *b"no42\0");
        Ok(())
    });
}

#[test]
fn a_required_tail_call_takes_no_stack() {
    probe(|m, p| {
        let (f, b, [left, total]) = define("count", m.i32(), [m.i32(); 2])?;
        let [done, more] = ["done", "more"].map(|name| f.add_block(name));
        b.cond_br(b.is_null(left)?, done, more)?;
        b.move_to(done)?;
        b.ret(total)?;
        b.move_to(more)?;
        let args = [b.sub(left, m.constant(1))?, b.add(total, m.constant(2))?];
        let call = Call::try_from(b.call(f, &args)?)?;
        for tail in
            [TailCall::Allowed, TailCall::Forbidden, TailCall::Unspecified, TailCall::Required]
        {
            call.set_tail(tail)?;
            assert_eq!(call.tail(), tail);
        }
        b.ret(call)?;
        p.sees(p.call(f, &[m.constant(1_000_000), m.constant(0)])?, 2_000_000);
        Ok(())
    });
}

#[test]
#[cfg(target_arch = "aarch64")]
fn inline_assembly() {
    probe(|m, p| {
        let swap = InlineAsm::new("rev ${0:w}, ${0:w}", "=r,0");
        p.sees(p.inline_asm(swap, m.i32(), &[m.constant(1)])?, 1 << 24);
        let two = InlineAsm::new("mov $0, 3\nmov $1, 4", "=r,=r");
        p.sees(p.inline_asm(two, m.struct_type(&[m.i32(); 2])?, &[])?, [3, 4]);
        let cell = p.local(m.constant(40))?;
        let store = InlineAsm::new("str ${1:w}, $0", "=*Q,r").side_effects(true);
        p.inline_asm(store, m.void(), &[cell, m.constant(42)])?;
        p.sees(p.load(m.i32(), cell)?, 42);

        m.add_assembly(".text\n.local seven\nseven: mov w0, 7\nret")?;
        p.sees(p.call(m.add_function("seven", m.fn_type(m.i32(), &[])?)?, &[])?, 7);
        Ok(())
    });
}

#[test]
#[cfg(not(target_arch = "aarch64"))]
fn inline_assembly() {
    probe(|m, p| {
        let swap = InlineAsm::new("bswap $0", "=r,0");
        p.sees(p.inline_asm(swap, m.i32(), &[m.constant(1)])?, 1 << 24);
        let two = InlineAsm::new("mov $0, 3\nmov ${1:k}, 4", "=r,=r").intel_syntax(true);
        p.sees(p.inline_asm(two, m.struct_type(&[m.i32(); 2])?, &[])?, [3, 4]);
        let cell = p.local(m.constant(40))?;
        let add =
            InlineAsm::new("addl $$2, $0", "=*m,*m,~{flags}").side_effects(true).align_stack(true);
        p.inline_asm(add, m.void(), &[cell, cell])?;
        p.sees(p.load(m.i32(), cell)?, 42);

        m.add_assembly(".text\n.local seven\nseven: movl $7, %eax\nret")?;
        p.sees(p.call(m.add_function("seven", m.fn_type(m.i32(), &[])?)?, &[])?, 7);
        Ok(())
    });
}

#[test]
fn a_call_tells_its_parts() {
    each_mode(|m| {
        let (f, b, [x]) = define("f", m.void(), [m.i32().pointer()])?;
        let slot = b.alloca(m.f64())?;
        let call = Call::try_from(b.call(f, &[slot])?)?;
        assert_eq!((call.callee()?, call.args()?), (f.into(), vec![slot]));
        assert_eq!(call.operands()?, [slot, f.into()]);
        assert_eq!(call.stated_type(), Some(f.value_type()));
        b.ret(b.call(m.find_or_add_function("f", m.fn_type(m.void(), &[m.ptr()])?)?, &[x])?)?;
        m.verify()
    });
}
