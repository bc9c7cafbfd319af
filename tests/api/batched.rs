//! Accesses under a mask.

use llvm_compat::Addresses;

use crate::harness::{assert_has, define, each_mode, ints, probe};

/// An index that leads far outside any mapped memory.
const WILD: i64 = 1 << 50;

#[test]
fn contiguous_lanes() {
    probe(|m, p| {
        let (row, ty) = (m.i32().array(5)?, m.i32().vector(4)?);
        let memory = p.local(ints(row, &[1, 2, 3, 4, 5])?)?;
        let unaligned = p.gep(m.i32(), memory, &[m.constant(1)])?;
        let mask = ints(m.i1().vector(4)?, &[1, 0, 1, 0])?;
        p.sees(p.masked_load(ty, unaligned, mask)?, [2, 0, 4, 0]);
        p.masked_store(ty.const_int(9)?, unaligned, mask)?;
        p.sees(p.load(row, memory)?, [1, 9, 3, 9, 5]);
        p.sees(p.masked_load(ty, m.ptr().zero()?, mask.ty().zero()?)?, [0; 4]);
        Ok(())
    });
}

#[test]
fn uniform_and_varying_arrays() {
    probe(|m, p| {
        let (varying, mask) = (m.i32().vector(4)?, ints(m.i1().vector(4)?, &[1, 1, 0, 1])?);
        let indices = ints(m.i64().vector(4)?, &[1, 0, WILD, 1])?;
        let values = ints(varying, &[5, 6, 7, 8])?;

        let uniform = p.local(ints(m.i32().array(2)?, &[10, 20])?)?;
        p.sees(p.gather(m.i32(), Addresses::indexed(uniform, indices), mask)?, [20, 10, 0, 20]);
        p.scatter(m.i32(), values, p.gep(m.i32(), uniform, &[indices])?, mask)?;
        p.sees(p.load(m.i32().array(2)?, uniform)?, [6, 8]);

        let table = varying.array(2)?;
        let rows = [ints(varying, &[10, 11, 12, 13])?, ints(varying, &[20, 21, 22, 23])?];
        let memory = p.local(table.const_aggregate(&rows)?)?;
        p.sees(p.gather(varying, p.gep(varying, memory, &[indices])?, mask)?, [20, 11, 0, 23]);
        p.scatter(varying, values, Addresses::indexed(memory, indices), mask)?;
        p.sees(p.load(table, memory)?, [10, 6, 12, 13, 5, 21, 22, 8]);
        Ok(())
    });
}

#[test]
fn lanes_that_are_pointers() {
    probe(|m, p| {
        let mask = ints(m.i1().vector(2)?, &[1, 1])?;
        let swapped = ints(m.i32().vector(2)?, &[1, 0])?;
        let targets = [p.local(m.constant(1))?, p.local(m.constant(2))?];
        for element in [m.ptr(), m.i32().pointer(), m.f32().pointer()] {
            let ty = element.vector(2)?;
            let read = |pointers| p.gather(m.i32(), p.coerce(pointers, m.ptr().vector(2)?)?, mask);
            let memory = p.local(ty.zero()?)?;
            p.masked_store(p.aggregate(ty, &targets)?, memory, mask)?;
            let cells = p.coerce(p.gep(element, memory, &[swapped])?, m.ptr().vector(2)?)?;
            p.sees(read(p.gather(element, cells, mask)?)?, [2, 1]);
            p.scatter(element, p.aggregate(ty, &targets)?, cells, mask)?;
            p.sees(read(p.masked_load(ty, memory, mask)?)?, [2, 1]);
        }
        Ok(())
    });
}

#[test]
fn gather_and_scatter_compile_for_nvptx() {
    each_mode(|m| {
        let target = llvm_compat::Target::new("nvptx64-nvidia-cuda")?;
        m.set_target(&target)?;
        let (_, b, [base, indices]) =
            define("f", m.void(), [m.f32().pointer_in(1)?, m.i32().vector(4)?])?;
        let (places, mask) = (Addresses::indexed(base, indices), b.not(b.is_null(indices)?)?);
        b.scatter(m.f32(), b.fneg(b.gather(m.f32(), places, mask)?)?, places, mask)?;
        b.ret_void()?;
        assert_has(&m.emit_assembly(&target)?, &["ld.global", "st.global"]);
        Ok(())
    });
}
