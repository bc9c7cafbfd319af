//! What typed mode adds stays out of sight wherever a function goes.

use llvm_compat::{Builder, Instruction, Module, Pointers, Result, Target};

use crate::harness::{define, each_mode, new_module};

/// Needs conversions of a parameter, of a result, of an aggregate, and on the edge of an `invoke`.
fn add_converting(m: &Module) -> Result<()> {
    let pair = |pointer| m.struct_type(&[m.i32(), pointer]);
    let make = m.add_function("make", m.fn_type(m.f32().pointer(), &[pair(m.ptr())?])?)?;
    let (f, b, [raw, given]) = define("f", m.ptr(), [m.ptr(), pair(m.i64().pointer())?])?;
    f.set_personality(m.add_function("personality", m.variadic_fn_type(m.i32(), &[])?)?)?;
    let [entry, done, pad] = [b.block(), f.add_block("done"), f.add_block("pad")];
    b.store(b.load(m.i32(), raw)?, b.load(m.ptr(), raw)?)?;
    let made = b.invoke(make, &[given], done, pad)?;
    b.move_to(done)?;
    let phi = b.phi(m.ptr())?;
    phi.add_incoming(made, entry)?;
    b.ret(phi)?;
    b.move_to(pad)?;
    b.resume(b.landing_pad(m.struct_type(&[m.ptr(), m.i32()])?, &[llvm_compat::Clause::Cleanup])?)?;
    Ok(())
}

/// The function as the API shows it.
fn outline(m: &Module, name: &str) -> Result<String> {
    let mut text = String::new();
    for block in m.find_function(name).unwrap().blocks() {
        text += &format!("{block:?} {:?} {:?}:", block.predecessors(), block.successors());
        for instruction in block.instructions() {
            let operands = instruction.operands()?.into_iter();
            let sources: Vec<_> =
                operands.map(|it| it.as_instruction().map(Instruction::opcode)).collect();
            text +=
                &format!(" {} {sources:?} {};", instruction.opcode(), instruction.users()?.len());
        }
    }
    Ok(text)
}

#[test]
fn conversions_stay_hidden_in_copies_links_and_refused_pipelines() {
    each_mode(|mut m| {
        add_converting(&m)?;
        let (built, target) = (outline(&m, "f")?, Target::host()?);
        assert!(!built.contains("bitcast") && !built.contains("extractvalue"));

        let mut whole = new_module(m.pointers())?;
        whole.link(&m)?;
        let copy = whole.try_clone()?.try_clone()?;
        m.link(&Module::parse("define void @personality2() { ret void }")?)?;
        assert_eq!(outline(&m, "f")?, built);
        for pipeline in ["gvn<bogus>", "no-such-pass", "function(globalopt)"] {
            assert!(m.run_passes(&target, pipeline).is_err());
        }
        for module in [m, whole, copy] {
            assert_eq!(outline(&module, "f")?, built);
            // They are still shared, and still go with the terminator that they follow.
            let f = module.find_function("f").unwrap();
            let (casts, end) = (
                f.to_string().matches("bitcast").count(),
                f.entry().unwrap().terminator().unwrap(),
            );
            Builder::before(end)?.load(module.i32(), f.param(0)?)?;
            assert_eq!(f.to_string().matches("bitcast").count(), casts);
            module.verify()?;
            end.users()?[0].as_phi().unwrap().remove_incoming(f.entry().unwrap())?;
            end.erase()?;
            assert_eq!(f.blocks().count(), 3);
            assert_eq!(f.to_string().matches("br label").count(), 0);
        }
        Ok(())
    });
}

#[test]
fn a_link_across_modes_shows_no_casts_between_pointers() {
    each_mode(|m| {
        let (_, b, [raw]) = define("f", m.f32(), [m.ptr()])?;
        b.store(b.load(m.i32(), raw)?, b.load(m.ptr(), raw)?)?;
        b.ret(b.load(m.f32(), raw)?)?;
        for &pointers in Pointers::available() {
            let mut whole = new_module(pointers)?;
            whole.link(&m)?;
            assert_eq!(outline(&whole, "f")?, outline(&m, "f")?);
            whole.verify()?;
        }
        Ok(())
    });
}
