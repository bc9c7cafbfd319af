//! Edits of functions that are too large to search, which must end as those of small ones do.

use std::collections::HashSet;

use llvm_compat::debug::{Encoding, Language};
use llvm_compat::{Builder, ErrorKind, Instruction, Opcode, Target, Value};

use crate::harness::{define, each_mode, opcodes};

#[test]
fn a_large_switch_refuses_each_case_that_it_has() {
    each_mode(|m| {
        let (f, b, [x]) = define("f", m.void(), [m.i32()])?;
        let to = f.add_block("to");
        let first: Vec<_> = (0..20).map(|case| (m.constant(case), to)).collect();
        let switch = b.switch(x, to, &first)?.as_switch().unwrap();
        for case in 20..100 {
            switch.add_case(m.constant(case), to)?;
            for known in [0, case / 2, case] {
                assert!(switch.add_case(m.constant(known), to).is_err());
            }
        }
        assert_eq!(switch.cases()?.len(), 100);
        Ok(())
    });
}

#[test]
fn phis_follow_a_model_through_random_edits() {
    each_mode(|m| {
        let mut random = fastrand::Rng::with_seed(3);
        let (f, _, []) = define("f", m.void(), [])?;
        let b = Builder::at_end(f.add_block("join"));
        let phis = [b.phi(m.i64())?, b.phi(m.i64())?];
        // None leads to the phis, so only their entries tell of it.
        let mut blocks: Vec<_> = (0..40).map(|_| f.add_block("")).collect();
        let (mut models, mut sizes) = ([Vec::new(), Vec::new()], HashSet::new());
        for step in 0..2000 {
            let (which, place) = (random.usize(..2), random.usize(..blocks.len()));
            let (phi, from, value) = (phis[which], blocks[place], m.constant(place as u64));
            let (was_large, grows) =
                (models.each_ref().map(|it| it.len() >= 32), step / 250 % 2 == 0);
            if random.u8(..10) < if grows { 9 } else { 3 } {
                phi.add_incoming(value, from)?;
                assert!(phi.add_incoming(m.constant(99_u64), from).is_err());
                models[which].push((value, from));
            } else if random.bool() {
                phi.remove_incoming(from)?;
                models[which].retain(|entry| entry.1 != from);
            } else {
                from.erase()?;
                blocks[place] = f.add_block("");
                models.iter_mut().for_each(|model| model.retain(|entry| entry.1 != from));
            }
            for ((phi, model), was_large) in phis.iter().zip(&mut models).zip(was_large) {
                let mut found = phi.incoming()?;
                let as_found = found.clone();
                if was_large {
                    found.sort_by_key(|entry| entry.0.to_u64());
                    model.sort_by_key(|entry| entry.0.to_u64());
                }
                assert_eq!(&found, model);
                *model = as_found;
                sizes.insert(found.len());
            }
        }
        assert!(sizes.contains(&10) && sizes.contains(&64));
        Ok(())
    });
}

#[test]
fn a_block_stays_while_a_phi_takes_its_value_from_elsewhere() {
    each_mode(|m| {
        let (f, _, []) = define("f", m.void(), [])?;
        let [own, other, join] = ["own", "other", "join"].map(|name| f.add_block(name));
        let slot = Builder::at_end(own).alloca(m.i32())?;
        let phi = Builder::at_end(join).phi(m.ptr())?;
        phi.add_incoming(slot, own)?;
        phi.add_incoming(slot, other)?;
        assert_eq!(own.erase().unwrap_err().kind(), ErrorKind::InvalidArgument);
        other.erase()?;
        own.erase()?;
        assert_eq!(phi.incoming()?, []);
        Ok(())
    });
}

#[test]
fn entry_allocas_of_any_builder_come_before_their_uses() {
    each_mode(|mut m| {
        let mut random = fastrand::Rng::with_seed(5);
        let (f, b, []) = define("f", m.void(), [])?;
        let (entry, later) = (b.block(), f.add_block("later"));
        b.br(later)?;
        Builder::at_end(later).ret_void()?;
        let mut made: Vec<Value<'_>> = Vec::new();
        for _ in 0..20 {
            made.push(Builder::at_end(later).entry_alloca(m.i32())?);
            made.push(Builder::before(entry.terminator().unwrap())?.entry_alloca(m.i32())?);
        }
        assert!(entry.instructions().take(40).map(Value::from).eq(made));
        for _ in 0..300 {
            let places: Vec<_> = f.blocks().flat_map(|block| block.instructions()).collect();
            let b = Builder::before(places[random.usize(..places.len())])?;
            for _ in 0..random.u8(1..4) {
                let slot = b.entry_alloca(m.i32())?;
                match random.u8(..4) {
                    0 => Instruction::try_from(slot)?.erase()?,
                    _ => drop(b.store(m.constant(0_u8), slot)?),
                }
            }
        }
        f.verify()?;

        // What was remembered of the old body does not outlive it.
        let id = f.id();
        m.run_passes(&Target::host()?, "function(sroa)")?;
        let entry = m.function(id)?.entry().unwrap();
        Builder::at_end(entry).entry_alloca(m.i8())?;
        assert_eq!(opcodes(entry), [Opcode::Alloca, Opcode::Br]);
        m.remove_definition(id)?;
        let b = Builder::at_end(m.function(id)?.add_block("again"));
        b.entry_alloca(m.i8())?;
        b.ret_void()?;
        m.verify()
    });
}

#[test]
fn offsets_follow_a_new_layout() {
    each_mode(|m| {
        let record = m.struct_type(&[m.ptr(); 100])?;
        assert_eq!((record.offset_of(99)?, record.size()?), (792, 800));
        m.set_data_layout("e-p:32:32")?;
        assert_eq!((record.offset_of(99)?, record.size()?), (396, 400));
        Ok(())
    });
}

#[test]
fn verifying_one_function_leaves_the_debug_info_whole() {
    each_mode(|m| {
        let unit = m.add_debug_unit("a.c", Language::C)?;
        let (place, int) =
            (unit.file().name_at("f", 1), unit.basic_type("int", 4, Encoding::Signed)?);
        let record = unit.struct_type(place, 4)?;
        record.set_members(&[llvm_compat::debug::Member::new("only", int, 0)])?;
        unit.describe_global(m.add_global("g", m.i32())?, place, record)?;
        let (f, b, []) = define("f", m.void(), [])?;
        b.set_location(unit.describe_function(f, place, None, &[record])?.location(1, 1))?;
        let before = m.to_string();
        assert_eq!(f.verify().unwrap_err().kind(), ErrorKind::Verify);
        assert_eq!(m.to_string(), before);
        b.ret_void()?;
        let before = m.to_string();
        f.verify()?;
        assert_eq!(m.to_string(), before);
        Ok(())
    });
}
