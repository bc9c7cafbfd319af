//! Metadata, module flags and type-based alias analysis.

use llvm_compat::{FlagBehavior, Instruction, Opcode, Target};

use crate::harness::{assert_has, define, each_mode, opcodes};

#[test]
fn nodes_are_attached_and_read() {
    each_mode(|mut m| {
        let (f, b, [pointer]) = define("f", m.void(), [m.ptr()])?;
        let number = |value: i32| m.metadata_constant(m.constant(value));
        let range = m.metadata_node(&[number(0)?, number(10)?])?;
        assert_eq!(range, m.metadata_node(&[number(0)?, number(10)?])?);
        let load = b.load(m.i32(), pointer)?.with_metadata("range", range)?;
        assert_eq!(load.metadata("range"), Some(range));
        assert_eq!(range.elements().unwrap()[1].unwrap().as_constant(), Some(m.constant(10)));
        load.with_metadata("mine", range)?.remove_metadata("mine")?;
        assert_eq!(load.metadata("mine"), None);

        let hint = m.metadata_node(&[m.metadata_string("llvm.loop.unroll.count"), number(4)?])?;
        let identity = m.distinct_metadata_node(&[hint])?;
        assert_ne!(identity, m.distinct_metadata_node(&[hint])?);
        let body = f.add_block("body");
        b.br(body)?;
        b.move_to(body)?;
        b.br(body)?.with_metadata("llvm.loop", identity)?;

        let gone = m.add_global("gone", m.i8())?;
        let text = m.metadata_string(b"a\0\xff");
        let note = m.metadata_node(&[text, m.metadata_constant(gone)?])?;
        f.with_metadata("note", note)?;
        m.add_named_metadata("my notes", note)?;
        m.add_flag(FlagBehavior::Max, "PIC Level", number(2)?)?;
        assert_eq!(m.flag("PIC Level"), Some(number(2)?));
        assert_has(
            &m.to_string(),
            &["!range", "!llvm.loop", r#"!"a\00\FF""#, r#"i32 7, !"PIC Level", i32 2"#],
        );
        let gone = gone.id();
        m.remove_symbol(gone)?;
        assert_eq!(m.named_metadata("my notes")[0].elements().unwrap()[1], None);
        m.try_clone()?.verify()
    });
}

#[test]
fn a_handle_survives_the_edits_of_what_it_is_attached_to() {
    each_mode(|m| {
        let (_, b, [x]) = define("f", m.i32(), [m.i32()])?;
        let node = m.metadata_node(&[m.metadata_string("kept")])?;
        let negated = b.neg(x)?.with_metadata("note", node)?;
        b.ret(negated)?;
        negated.replace_uses_with(x)?;
        Instruction::try_from(negated)?.erase()?;
        assert_eq!(node.elements().unwrap()[0].unwrap().as_string().unwrap(), "kept");
        m.verify()
    });
}

#[test]
fn the_optimiser_tells_types_apart() {
    each_mode(|mut m| {
        let byte = m.tbaa_root("test").scalar("byte");
        let (int, float) = (byte.scalar("int"), byte.scalar("float"));
        let pair = m.tbaa_struct("pair", &[(0, int), (4, int)])?;
        let mut expected = Vec::new();
        for (within, offset, accessed, may_overlap) in [
            (float, 0, float, false),
            (byte, 0, byte, true),
            (int, 0, int, true),
            (pair, 4, int, false),
        ] {
            let (f, b, [first, second]) =
                define(&format!("f{}", expected.len()), m.i32(), [m.ptr(); 2])?;
            b.store(m.constant(1), first)?.tbaa_field(pair, 0, int)?;
            b.store(m.constant(2), second)?.tbaa_field(within, offset, accessed)?;
            b.ret(b.load(m.i32(), first)?.tbaa_field(pair, 0, int)?)?;
            expected.push((f.id(), may_overlap));
        }
        m.run_passes(&Target::host()?, "gvn")?;
        for (f, may_overlap) in expected {
            assert_eq!(
                opcodes(m.function(f)?.entry().unwrap()).contains(&Opcode::Load),
                may_overlap,
                "{m}"
            );
        }
        Ok(())
    });
}
