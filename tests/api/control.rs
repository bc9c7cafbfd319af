//! Branches, phis and exceptions.

use llvm_compat::{
    Clause, ErrorKind, Function, Instruction, IntPredicate, Module, Opcode, Result, Switch, Value,
};

use crate::harness::{assert_has, define, each_mode, opcodes, probe};

#[test]
fn a_switch_with_two_edges_to_one_block() {
    probe(|m, p| {
        let (f, b, [x]) = define("classify", m.i32(), [m.i8()])?;
        let [other, done] = ["other", "done"].map(|name| f.add_block(name));
        let switch = Switch::try_from(b.switch(x, other, &[(m.constant(1_i8), done)])?)?;
        switch.add_case(m.constant(-1_i8), done)?;
        assert_eq!(switch.cases()?, [(m.constant(1_i8), done), (m.constant(-1_i8), done)]);
        assert_eq!(switch.operands()?, [x]);
        let entry = b.block();
        assert_eq!(entry.successors(), [other, done, done]);
        b.move_to(other)?;
        b.br(done)?;
        b.move_to(done)?;
        let class = b.phi(m.i32())?;
        for from in done.predecessors() {
            class.add_incoming(m.constant(if from == entry { 10 } else { 20 }), from)?;
        }
        b.ret(class)?;
        for (x, class) in [(1_i8, 10), (-1, 10), (0, 20)] {
            p.sees(p.call(f, &[m.constant(x)])?, class);
        }
        Ok(())
    });
}

#[test]
fn a_loop_through_a_table_of_labels() {
    probe(|m, p| {
        let (entry, [step, done, never]) = (p.block(), p.blocks(["step", "done", "never"]));
        let labels = m.ptr().array(2)?.const_aggregate(&[step.address()?, done.address()?])?;
        let table = m.add_global("labels", labels.ty())?;
        table.set_initializer(labels)?;
        p.br(step)?;
        p.move_to(never)?;
        p.trap()?;
        p.unreachable()?;
        p.move_to(step)?;
        let product = p.phi(m.i32())?;
        let next = p.mul(product, m.constant(3))?;
        product.add_incoming(m.constant(1), entry)?;
        product.add_incoming(next, step)?;
        let index = p.zext(p.icmp(IntPredicate::Ugt, next, m.constant(100))?, m.i32())?;
        p.indirect_br(p.load(m.ptr(), p.gep(m.ptr(), table, &[index])?)?, &[step, done, never])?;
        assert!(p.is_terminated());
        p.move_to(done)?;
        p.sees(next, 243);
        Ok(())
    });
}

/// Defines `i32* checked(i32* x)`, which throws a negative `*x` as a C++ `int`. Gives it with the
/// personality and the type that is thrown.
fn define_thrower(m: &Module) -> Result<(Function<'_>, Function<'_>, Value<'_>)> {
    let int_type = m.add_global("_ZTIi", m.ptr())?.into();
    let allocate = m.add_function("__cxa_allocate_exception", m.fn_type(m.ptr(), &[m.i64()])?)?;
    let throw = m.add_function("__cxa_throw", m.fn_type(m.void(), &[m.ptr(); 3])?)?;
    let (f, b, [x]) = define("checked", m.i32().pointer(), [m.i32().pointer()])?;
    let [good, bad] = ["good", "bad"].map(|name| f.add_block(name));
    let number = b.load(m.i32(), x)?;
    b.cond_br(b.icmp(IntPredicate::Slt, number, m.constant(0))?, bad, good)?;
    b.move_to(good)?;
    b.ret(x)?;
    b.move_to(bad)?;
    let exception = b.call(allocate, &[m.constant(4_u64)])?;
    b.store(number, exception)?;
    b.call(throw, &[exception, int_type, m.ptr().zero()?])?;
    b.unreachable()?;
    Ok((f, m.add_function("__gxx_personality_v0", m.variadic_fn_type(m.i32(), &[])?)?, int_type))
}

#[test]
fn an_exception_passes_a_cleanup_and_is_caught() {
    probe(|m, p| {
        let (checked, personality, int_type) = define_thrower(m)?;
        let exception = m.struct_type(&[m.ptr(), m.i32()])?;
        let cleanups = p.local(m.constant(0))?;

        // Its pads and its `resume` declare other pointees, and its result needs a conversion.
        let (guarded, b, [x, count]) = define("guarded", m.ptr(), [m.ptr(), cleanups.ty()])?;
        guarded.set_personality(personality)?;
        let [again, done, first_pad, second_pad] =
            ["again", "done", "", ""].map(|name| guarded.add_block(name));
        b.invoke(checked, &[x], again, first_pad)?;
        b.move_to(again)?;
        let result = b.invoke(checked, &[x], done, second_pad)?;
        for (pad, object) in [(first_pad, m.f32().pointer()), (second_pad, m.ptr())] {
            b.move_to(pad)?;
            let caught = b.landing_pad(m.struct_type(&[object, m.i32()])?, &[Clause::Cleanup])?;
            b.store(b.add(b.load(m.i32(), count)?, m.constant(1))?, count)?;
            b.resume(caught)?;
            assert_eq!(opcodes(pad)[0], Opcode::LandingPad);
        }
        b.move_to(done)?;
        b.ret(result)?;

        let begin =
            m.add_function("__cxa_begin_catch", m.fn_type(m.i32().pointer(), &[m.ptr()])?)?;
        let end = m.add_function("__cxa_end_catch", m.fn_type(m.void(), &[])?)?;
        p.function()?.set_personality(personality)?;
        for (input, output) in [(7, 7), (-5, -50)] {
            let (cell, from) = (p.local(m.constant(input))?, p.block());
            let [pad, done] = p.blocks(["pad", "done"]);
            let returned = p.invoke(guarded, &[cell, cleanups], done, pad)?;
            p.move_to(pad)?;
            let caught = p.landing_pad(exception, &[Clause::Catch(int_type)])?;
            let is_int = p.icmp(
                IntPredicate::Eq,
                p.extract_value(caught, 1)?,
                p.exception_type_id(int_type)?,
            )?;
            let thrown = p.load(m.i32(), p.call(begin, &[p.extract_value(caught, 0)?])?)?;
            let replacement =
                p.local(p.select(is_int, p.mul(thrown, m.constant(10))?, m.constant(0))?)?;
            p.call(end, &[])?;
            p.br(done)?;
            p.move_to(done)?;
            let place = p.phi(m.i32().pointer())?;
            place.add_incoming(replacement, pad)?;
            place.add_incoming(returned, from)?;
            assert_eq!(place.incoming()?, [(replacement, pad), (returned, from)]);
            assert_eq!(from.successors(), [done, pad]);
            p.sees(p.load(m.i32(), place)?, output);
        }
        p.sees(p.load(m.i32(), cleanups)?, 1);
        Ok(())
    });
}

#[test]
fn an_invoke_whose_result_was_converted_can_be_erased() {
    each_mode(|m| {
        let (checked, personality, int_type) = define_thrower(&m)?;
        let (f, b, [x]) = define("f", m.ptr(), [m.i32().pointer()])?;
        f.set_personality(personality)?;
        let (entry, [done, pad]) = (b.block(), ["done", "pad"].map(|name| f.add_block(name)));
        let result = b.invoke(checked, &[x], done, pad)?;
        b.move_to(pad)?;
        let exception = m.struct_type(&[m.ptr(), m.i32()])?;
        b.resume(b.landing_pad(exception, &[Clause::Filter(&[int_type])])?)?;
        b.move_to(done)?;
        let phi = b.phi(m.ptr())?;
        phi.add_incoming(result, entry)?;
        b.ret(phi)?;
        m.verify()?;
        assert!(f.blocks().eq([entry, done, pad]));
        assert_eq!(done.predecessors(), [entry]);

        result.replace_uses_with(x)?;
        entry.terminator().unwrap().erase()?;
        pad.erase()?;
        b.move_to(entry)?;
        b.br(done)?;
        assert_eq!(phi.incoming()?, [(x, entry)]);
        m.verify()
    });
}

#[test]
fn clauses_keep_their_order() {
    each_mode(|m| {
        let (checked, personality, int_type) = define_thrower(&m)?;
        let (f, b, []) = define("f", m.void(), [])?;
        assert_eq!(f.personality(), None);
        f.set_personality(personality)?;
        assert_eq!((f.personality(), checked.personality()), (Some(personality), None));
        b.move_to(f.add_block("pad"))?;
        let (exception, any) = (m.struct_type(&[m.ptr(), m.i32()])?, m.ptr().zero()?);
        for (clauses, kind) in [
            (&[][..], ErrorKind::InvalidArgument),
            (&[Clause::Filter(&[any])], ErrorKind::InvalidArgument),
            (&[Clause::Catch(m.constant(0))], ErrorKind::TypeMismatch),
            (&[Clause::Catch(Module::new("other").ptr().zero()?)], ErrorKind::InvalidHandle),
        ] {
            assert_eq!(b.landing_pad(exception, clauses).unwrap_err().kind(), kind);
        }
        let clauses =
            [Clause::Catch(int_type), Clause::Cleanup, Clause::Filter(&[]), Clause::Catch(any)];
        let pad = Instruction::try_from(b.landing_pad(exception, &clauses)?)?;
        assert_eq!(pad.operands()?, [int_type, m.ptr().array(0)?.zero()?, any]);
        assert_has(&pad.to_string(), &["cleanup", "filter [0 x "]);
        Ok(())
    });
}
