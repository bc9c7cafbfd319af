//! Declared pointees: what they check, and that nothing else can tell the pointer mode.

use std::hash::{BuildHasher, RandomState};

use llvm_compat::{ErrorKind, Instruction, Module, Opcode};

use crate::harness::{define, each_mode, opcodes, probe};

#[test]
fn equality_ignores_pointees_at_every_depth() {
    each_mode(|m| {
        let hasher = RandomState::new();
        let [ints, floats] = [m.i32(), m.f32()].map(|pointee| {
            let inner = m.struct_type(&[pointee.pointer().vector(2).unwrap()]).unwrap();
            m.fn_type(inner.array(3).unwrap(), &[pointee.pointer().pointer()]).unwrap()
        });
        assert_eq!((ints, hasher.hash_one(ints)), (floats, hasher.hash_one(floats)));
        assert_ne!(ints.to_string(), floats.to_string());
        assert_ne!(m.ptr(), m.ptr_in(1)?);
        assert_eq!((m.ptr().pointee(), m.void().pointer().pointee()), (None, None));
        Ok(())
    });
}

#[test]
fn an_access_must_fit_the_pointee() {
    each_mode(|m| {
        let (float, row) = (m.f32(), m.f32().array(4)?);
        let record = m.struct_type(&[row, m.i32()])?;
        let (_, b, [raw]) = define("f", m.void(), [m.ptr()])?;
        for (pointee, accessed, fits) in [
            (record, record, true),
            (record, row, true),
            (record, float, true),
            (record, m.i32(), false),
            (record, m.i8(), true),
            (record, m.i8().array(20)?, true),
            (float, float.vector(4)?, true),
            (float, m.i32().vector(4)?, false),
            (float, m.i32(), false),
            (float, row, false),
            (m.i8(), record, true),
            (m.i8().array(64)?, record, true),
            (m.void(), record, true),
            (float.pointer(), m.i32().pointer(), true),
            (m.add_struct("handle")?, m.i64(), false),
        ] {
            let (pointer, value) = (b.cast_pointer(raw, pointee.pointer())?, accessed.zero()?);
            for checked in [true, false] {
                m.set_pointee_checks(checked);
                let expected = (checked && !fits).then_some(ErrorKind::PointeeMismatch);
                for result in [
                    b.load(accessed, pointer),
                    b.store(value, pointer),
                    b.gep(accessed, pointer, &[]),
                ] {
                    assert_eq!(
                        result.err().map(|error| error.kind()),
                        expected,
                        "`{accessed}` at `{pointee}`"
                    );
                }
            }
        }
        b.ret_void()?;
        m.verify()
    });
}

#[test]
fn parsed_pointers_have_no_pointee() {
    for &pointers in llvm_compat::Pointers::available() {
        let text = "define void @f(float* %p) {\n  ret void\n}";
        let m =
            Module::parse_with(text, &llvm_compat::ParseOptions::new().pointers(pointers)).unwrap();
        let f = m.find_function("f").unwrap();
        let b = llvm_compat::Builder::before(f.entry().unwrap().terminator().unwrap()).unwrap();
        assert_eq!(f.param(0).unwrap().ty().pointee(), None);
        b.load(m.i64(), f.param(0).unwrap()).unwrap();
        m.verify().unwrap();
    }
}

#[test]
fn aggregates_that_differ_only_in_pointees_stand_for_each_other() {
    probe(|m, p| {
        let [ints, raw] = [m.i32().pointer(), m.ptr()].map(|pointer| {
            m.struct_type(&[m.i64(), pointer.array(2).unwrap(), pointer.vector(2).unwrap()])
                .unwrap()
        });
        let (f, b, [given]) = define("same", ints, [raw])?;
        b.ret(given)?;

        let cells = [p.local(m.constant(1))?, p.local(m.constant(2))?];
        let members = [
            m.constant(7_u64),
            p.aggregate(m.ptr().array(2)?, &cells)?,
            p.aggregate(m.f32().pointer().vector(2)?, &cells)?,
        ];
        let whole = p.aggregate(ints, &members)?;
        let returned = p.call(f, &[whole])?;
        let (from, [next]) = (p.block(), p.blocks(["next"]));
        p.br(next)?;
        p.move_to(next)?;
        let phi = p.phi(raw)?;
        phi.add_incoming(returned, from)?;
        let slot = p.local(ints.zero()?)?;
        p.store(p.select(m.constant(true), phi, ints.poison()?)?, slot)?;
        let last = p.load(ints, slot)?;
        p.sees(p.extract_value(last, 0)?, 7_u64);
        p.sees(p.load(m.i32(), p.extract_value(p.extract_value(last, 1)?, 1)?)?, 2);
        p.sees(p.load(m.i32(), p.extract_element(p.extract_value(last, 2)?, m.constant(0))?)?, 1);
        assert_eq!(Instruction::try_from(returned)?.operands()?[0], whole);
        assert_eq!(returned.users()?, [*phi]);
        Ok(())
    });
}

#[test]
fn a_cast_pointer_is_the_same_value_wherever_it_was_cast() {
    each_mode(|m| {
        let (f, b, [choice, param, other]) =
            define("f", m.void(), [m.i1(), m.f32().pointer(), m.f32().pointer()])?;
        let slot = b.alloca(m.f32())?;
        let [left, right] = ["left", "right"].map(|name| f.add_block(name));
        let branch = b.cond_br(choice, left, right)?;
        b.move_to(left)?;
        let casts =
            [b.cast_pointer(param, m.i32().pointer())?, b.bitcast(slot, m.i32().pointer())?];
        assert_eq!(casts, [param, slot]);
        b.ret_void()?;
        assert_eq!(opcodes(left), [Opcode::Ret]);

        b.move_to(right)?;
        let before = b.load(m.i32(), casts[0])?;
        param.replace_uses_with(other)?;
        let after = b.load(m.i32(), casts[0])?;
        assert_eq!(Instruction::try_from(before)?.operands()?, [other]);
        assert_eq!(Instruction::try_from(after)?.operands()?, [param]);
        b.load(m.i32(), casts[1])?;
        b.ret_void()?;
        m.verify()?;

        Instruction::try_from(branch)?.erase()?;
        left.erase()?;
        b.move_to(f.entry().unwrap())?;
        b.br(right)?;
        m.verify()
    });
}
