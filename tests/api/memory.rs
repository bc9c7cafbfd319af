//! The stack, addresses, atomics, and the intrinsics on memory.

use llvm_compat::{AtomicOp, AtomicOrdering, Builder, Instruction, Opcode, Target};

use crate::harness::{assert_has, define, each_mode, ints, opcodes, probe};

#[test]
fn addresses_follow_the_layout() {
    probe(|m, p| {
        let row = m.i16().array(3)?;
        let record = m.struct_type(&[m.i8(), m.i64(), row])?;
        let records = p.array_alloca(record, m.constant(2))?;
        let cell = p.gep(record, records, &[m.constant(1_i8), m.constant(2), m.constant(2_u64)])?;
        p.store(m.constant(77_i16), cell)?;
        let offset = p.sub(p.ptr_to_int(cell, m.i64())?, p.ptr_to_int(records, m.i64())?)?;
        p.sees(offset, 24_u64 + 16 + 4);
        let second = p.struct_gep(record, p.gep(record, records, &[m.constant(1)])?, 2)?;
        p.sees(p.load(m.i16(), p.gep(m.i16(), second, &[m.constant(2)])?)?, 77_i16);
        p.store(m.constant(5_i16), p.gep(m.i16(), cell, &[m.constant(-2_i8)])?)?;
        p.sees(p.load(m.i16(), second)?.volatile()?, 5_i16);
        Ok(())
    });
}

#[test]
fn blocks_of_memory() {
    probe(|m, p| {
        let row = m.i16().array(4)?;
        let (from, to) = (p.local(ints(row, &[1, 2, 3, 4])?)?, p.entry_alloca(row)?);
        p.lifetime_start(to)?;
        p.memset(to, 2, m.constant(1_u8), m.constant(8))?;
        p.sees(p.load(row, to)?, [0x101_u16; 4]);
        p.memcpy(to, 2, from, 1, m.constant(4_u64))?;
        p.sees(p.load(row, to)?, [1_u16, 2, 0x101, 0x101]);
        p.lifetime_end(to)?;
        p.memmove(p.gep(m.i16(), from, &[m.constant(1)])?, 1, from, 2, m.constant(6))?;
        p.sees(p.load(row, from)?, [1_u16, 1, 2, 3]);

        let saved = p.stack_save()?;
        p.store(m.constant(1), p.array_alloca(m.i32(), p.load(m.i16(), from)?)?)?.volatile()?;
        p.stack_restore(saved)?;
        Ok(())
    });
}

#[test]
fn every_atomic_operation() {
    use AtomicOp as A;
    use AtomicOrdering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
    probe(|m, p| {
        #[rustfmt::skip]
        let table = [
            (A::Exchange, 6), (A::Add, 3), (A::Sub, -9), (A::And, -3 & 6), (A::Nand, !(-3 & 6)), (A::Or, -3 | 6),
            (A::Xor, -3 ^ 6), (A::SMax, 6), (A::SMin, -3), (A::UMax, -3), (A::UMin, 6),
        ];
        for (op, stored) in table {
            let cell = p.local(m.constant(-3))?;
            p.sees(p.atomic_rmw(op, cell, m.constant(6), AcqRel)?, -3);
            p.sees(p.load(m.i32(), cell)?.atomic(Acquire)?, stored);
        }
        for (op, stored) in [(A::FAdd, 2.5_f64), (A::FSub, 1.5), (A::Exchange, 0.5)] {
            let cell = p.local(m.constant(2.0))?;
            p.sees(p.atomic_rmw(op, cell, m.constant(0.5), Relaxed)?, 2.0_f64);
            p.sees(p.load(m.f64(), cell)?.atomic(SeqCst)?, stored);
        }
        p.fence(SeqCst)?.sync_scope("singlethread")?;

        let (one, two) = (p.local(m.constant(1))?, p.local(m.constant(2_f32))?);
        let cell = p.entry_alloca(m.ptr())?;
        p.store(one, cell)?.atomic(Release)?;
        let old =
            p.atomic_rmw(A::Exchange, cell, two, SeqCst)?.volatile()?.sync_scope("singlethread")?;
        assert_has(&m.to_string(), &["atomicrmw volatile xchg"]);
        p.sees(p.load(m.i32(), p.cast_pointer(old, one.ty())?)?, 1);
        p.sees(p.extract_value(p.cmpxchg(cell, one, one, SeqCst, Relaxed)?, 1)?, false);
        let swapped = p.cmpxchg(cell, two, one, AcqRel, Acquire)?;
        p.sees(p.extract_value(swapped, 1)?, true);
        p.sees(p.load(m.f32(), p.extract_value(swapped, 0)?)?, 2_f32);
        Ok(())
    });
}

#[test]
fn accesses_tell_their_flags() {
    each_mode(|m| {
        let (_, b, [pointer]) = define("f", m.void(), [m.i64().pointer()])?;
        let load = Instruction::try_from(b.load(m.i64(), pointer)?)?;
        assert_eq!((load.alignment(), load.is_volatile(), load.ordering()), (Some(8), false, None));
        load.aligned(64)?.volatile()?.atomic(AtomicOrdering::Unordered)?;
        assert_eq!((load.alignment(), load.is_volatile()), (Some(64), true));
        assert_eq!(load.ordering(), Some(AtomicOrdering::Unordered));
        let address = Instruction::try_from(b.gep(m.i64(), pointer, &[*load])?)?;
        assert!(
            !address.is_in_bounds()
                && address.in_bounds()?.as_instruction().unwrap().is_in_bounds()
        );
        let order = AtomicOrdering::SeqCst;
        assert_has(
            &b.cmpxchg(pointer, load, load, order, order)?.weak()?.to_string(),
            &["cmpxchg weak"],
        );
        b.ret_void()?;
        m.verify()
    });
}

#[test]
fn entry_allocas_gather_at_the_start() {
    each_mode(|m| {
        let (f, b, [raw]) = define("f", m.void(), [m.ptr()])?;
        let first = b.alloca(m.f32())?;
        b.memset(first, 4, m.constant(0_u8), m.constant(4))?;
        b.load(m.i32(), raw)?;
        let later = f.add_block("later");
        b.br(later)?;
        b.move_to(later)?;
        let slots =
            [first, b.entry_alloca(m.i32())?, Builder::at_end(later).entry_alloca(m.i64())?];
        b.ret_void()?;
        let entry = f.entry().unwrap();
        assert!(entry.instructions().map(|alloca| *alloca).take(3).eq(slots));
        assert_eq!(opcodes(entry)[3..], [Opcode::Call, Opcode::Load, Opcode::Br]);
        m.verify()
    });
}

#[test]
fn address_spaces() {
    each_mode(|m| {
        let target = Target::new("nvptx64-nvidia-cuda")?;
        m.set_target(&target)?;
        let tile = m.add_global_in("tile", m.f32().array(8)?, 3)?;
        tile.set_initializer(tile.value_type().undef()?)?;
        let (kernel, b, [output, handle]) =
            define("kernel", m.void(), [m.f32().pointer_in(1)?, m.i64()])?;
        kernel.mark_kernel()?;
        let lane = b.intrinsic("llvm.nvvm.read.ptx.sreg.tid.x", m.i32(), &[])?;
        let cell = b.gep(m.f32(), tile, &[lane])?;
        assert_eq!(cell.ty().address_space(), Some(3));
        let name = b.load(m.i8(), b.coerce(handle, m.i8().pointer())?)?;
        b.store(b.ui_to_fp(name, m.f32())?, cell)?;
        b.nvvm_barrier()?;
        b.store(b.load(m.f32(), b.address_space_cast(tile, m.f32().pointer())?)?, output)?;
        b.ret_void()?;
        assert_has(
            &m.emit_assembly(&target)?,
            &[".entry kernel", "st.shared", "bar.sync", "st.global"],
        );
        Ok(())
    });
}

#[test]
fn allocas_are_in_the_address_space_of_the_layout() {
    each_mode(|m| {
        m.set_data_layout("e-A5")?;
        let (_, b, []) = define("f", m.void(), [])?;
        let slot = b.entry_alloca(m.i32())?;
        assert_eq!(slot.ty().address_space(), Some(5));
        b.lifetime_start(slot)?;
        b.store(m.constant(1), slot)?;
        b.ret_void()?;
        m.verify()
    });
}
