//! Tokens and operand bundles.

use llvm_compat::ErrorKind::{InvalidArgument, TypeMismatch, Unsupported};
use llvm_compat::{
    Attribute, Builder, Call, CallingConvention, Clause, Module, OptLevel, TailCall, Target,
};

use crate::harness::{assert_has, define, each_mode, probe};
use crate::journeys::{copies, refuses};

#[test]
fn a_token_is_no_ordinary_value() {
    each_mode(|m| {
        let (f, b, [raw]) = define("f", m.void(), [m.ptr()])?;
        let (token, none) = (m.token(), m.token_none());
        assert!(none.ty().is_token() && none.is_constant() && !m.void().is_token());
        refuses(&m, TypeMismatch, "token", || m.fn_type(token, &[]));
        refuses(&m, TypeMismatch, "token", || m.struct_type(&[token]));
        refuses(&m, TypeMismatch, "token", || m.add_global("g", token));
        refuses(&m, TypeMismatch, "token", || token.poison());
        refuses(&m, TypeMismatch, "token", || b.store(none, raw));
        refuses(&m, TypeMismatch, "token", || b.select(m.constant(true), none, none));
        refuses(&m, TypeMismatch, "token", || b.freeze(none));
        let printf = m.add_function("printf", m.variadic_fn_type(m.void(), &[])?)?;
        refuses(&m, TypeMismatch, "token", || b.call(printf, &[none]));
        let relocate = "llvm.experimental.gc.relocate";
        let args = [none, m.constant(0), m.constant(0)];
        refuses(&m, InvalidArgument, "gc_relocate", || b.intrinsic(relocate, m.ptr(), &args));

        let setup = b.intrinsic("llvm.call.preallocated.setup", token, &[m.constant(0)])?;
        let user =
            Call::try_from(b.intrinsic("llvm.call.preallocated.teardown", m.void(), &[setup])?)?;
        refuses(&m, InvalidArgument, "cannot be replaced", || setup.replace_uses_with(none));
        refuses(&m, InvalidArgument, "cannot be replaced", || user.set_operand(0, none));
        let other = b.insert(Call::try_from(setup)?.duplicate()?)?;
        user.set_operand(0, other)?;
        other.replace_uses_with(setup)?;
        assert_eq!(user.args()?, [setup]);
        b.move_to(f.add_block("next"))?;
        refuses(&m, TypeMismatch, "token", || b.phi(token));
        Ok(())
    });
}

#[test]
fn a_call_with_a_bundle_is_otherwise_the_same() {
    probe(|m, p| {
        let (same, b, [pointer]) = define("same", m.i32().pointer(), [m.i32().pointer()])?;
        b.ret(pointer)?;
        same.set_calling_convention(CallingConvention::FAST)?;
        let slot = p.local(m.constant(5))?;
        let old = p.call_indirect(m.fn_type(m.ptr(), &[m.ptr()])?, same, &[slot])?;
        let call = Call::try_from(old)?;
        call.named("result").with_metadata("mine", m.metadata_node(&[])?)?;
        call.result_attributes().add(Attribute::NonNull)?;
        call.set_tail(TailCall::Forbidden)?;
        p.sees(p.load(m.i32(), old)?, 5);

        let new = old.with_bundle("mine", &[slot, m.token_none()])?.with_bundle("mine", &[])?;
        let call = Call::try_from(new)?;
        let bundles = call.bundles()?;
        assert_eq!(
            (bundles[0].tag(), bundles[0].operands()),
            ("mine", &[slot, m.token_none()][..])
        );
        assert_eq!(
            (bundles.len(), call.args()?, call.called_function()),
            (2, vec![slot], Some(same))
        );
        call.set_operand(1, m.ptr().zero()?)?;
        assert!(call.bundles()?[0].operands()[0].is_zero());

        let call = Call::try_from(new.without_bundle("mine")?)?;
        assert_has(&call.to_string(), &["%result = notail call fastcc nonnull", "!mine"]);
        assert!(call.bundles()?.is_empty());
        p.sees(p.load(m.i32(), call)?, 5);
        Ok(())
    });
}

#[test]
fn code_generation_ignores_a_tag_of_the_users_own() {
    probe(|m, p| {
        let (twice, b, [x]) = define("twice", m.i32(), [m.i32()])?;
        b.ret(b.add(x, x)?)?;
        twice.attributes().add(Attribute::NoInline)?;
        let slot = p.local(m.constant(5))?;
        let call = p.call(twice, &[m.constant(4)])?.with_bundle("mine", &[slot])?;
        p.sees(call.with_bundle("other", &[])?.with_bundle("gc-transition", &[])?, 8);

        let personality = m.variadic_fn_type(m.i32(), &[])?;
        let routine = m.add_function("personality", personality)?;
        Builder::at_end(routine.add_block("")).unreachable()?;
        p.function()?.set_personality(routine)?;
        let [done, pad] = p.blocks(["done", "pad"]);
        let result = p.invoke(twice, &[m.constant(3)], done, pad)?.with_bundle("mine", &[slot])?;
        p.move_to(pad)?;
        p.landing_pad(m.struct_type(&[m.ptr(), m.i32()])?, &[Clause::Cleanup])?;
        p.unreachable()?;
        p.move_to(done)?;
        p.sees(result, 6);
        Ok(())
    });
}

#[test]
fn bundles_survive() {
    each_mode(|m| {
        let m = Module::with_pointers("", m.pointers())?;
        let (f, b, [target, x]) = define("f", m.void(), [m.ptr(), m.i32()])?;
        f.set_personality(m.add_function("personality", m.variadic_fn_type(m.i32(), &[])?)?)?;
        let [done, pad] = ["done", "pad"].map(|name| f.add_block(name));
        let call = b.invoke_indirect(m.fn_type(m.void(), &[])?, target, &[], done, pad)?;
        let call = call.with_bundle("deopt", &[x, target])?;
        refuses(&m, InvalidArgument, "already", || call.with_bundle("deopt", &[]));
        refuses(&m, InvalidArgument, "catchpad", || call.in_funclet(m.token_none()));
        refuses(&m, InvalidArgument, "constant `i32`", || call.with_bundle("kcfi", &[x]));
        refuses(&m, InvalidArgument, "empty", || call.with_bundle("", &[]));
        refuses(&m, InvalidArgument, "not a call", || x.with_bundle("deopt", &[]));
        refuses(&m, TypeMismatch, "void", || call.with_bundle("mine", &[call]));
        if llvm_compat::version().major() < 16 {
            refuses(&m, Unsupported, "kcfi", || call.with_bundle("kcfi", &[m.constant(1)]));
        }
        b.move_to(done)?;
        b.ret_void()?;
        b.move_to(pad)?;
        b.resume(b.landing_pad(m.struct_type(&[m.ptr(), m.i32()])?, &[Clause::Cleanup])?)?;
        let wasm = Target::new("wasm32-unknown-unknown")?;
        refuses(&m, Unsupported, "`deopt`", || m.emit_object(&wasm));
        for copy in copies(&m)? {
            let f = copy.find_function("f").unwrap();
            let call = f.entry().unwrap().terminator().unwrap().as_call().unwrap();
            let [bundle] = &call.bundles()?[..] else { panic!("{copy}") };
            assert_eq!(
                (bundle.tag(), bundle.operands()),
                ("deopt", &[f.param(1)?, f.param(0)?][..])
            );
        }
        Ok(())
    });
}

#[test]
fn the_optimiser_believes_an_assumption() {
    each_mode(|mut m| {
        let (_, b, [pointer, other]) = define("f", m.i1(), [m.i32().pointer(), m.ptr()])?;
        let promise = b.assume(m.constant(true))?.with_bundle("nonnull", &[pointer])?;
        refuses(&m, InvalidArgument, "assume", || promise.with_bundle("deopt", &[]));
        refuses(&m, InvalidArgument, "power of two", || {
            promise.with_bundle("align", &[pointer, m.constant(3)])
        });
        let promise = promise.with_bundle("align", &[pointer, m.constant(16_u64)])?;
        let promise = promise.with_bundle("dereferenceable", &[pointer, m.constant(4_u64)])?;
        promise
            .with_bundle("noundef", &[other])?
            .with_bundle("separate_storage", &[pointer, other])?;
        let empty = b.ret(b.is_null(pointer)?)?;
        assert_eq!((empty.non_void(), pointer.non_void()), (None, Some(pointer)));
        let names: Vec<_> = m.functions().map(|function| function.intrinsic_name()).collect();
        assert_eq!(names, [None, Some("llvm.assume".into())]);
        m.optimize(&Target::host()?, OptLevel::O2)?;
        assert_has(&m.to_string(), &["ret i1 false"]);
        Ok(())
    });
}
