//! The IR itself, in each mode, under the host's FileCheck. The patterns are in `filecheck/`.

use std::process::Command;

use llvm_compat::{Addresses, AtomicOp, AtomicOrdering, Attribute, Call, Module};

use crate::harness::{define, each_mode, host_program};
use crate::support::{project_path, succeed};

fn check(module: &Module, name: &str) -> llvm_compat::Result<()> {
    module.verify()?;
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, module.to_string()).unwrap();
    succeed(
        Command::new(host_program("FileCheck"))
            .arg(project_path(&format!("tests/api/filecheck/{name}.check")))
            .arg(format!("--check-prefixes=CHECK,{}", module.pointers().to_string().to_uppercase()))
            .arg("--input-file")
            .arg(input.path()),
    );
    Ok(())
}

#[test]
fn every_pattern_for_a_load_or_gep_spells_out_its_type() {
    let mut count = 0;
    for file in std::fs::read_dir(project_path("tests/api/filecheck")).unwrap() {
        for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            let line = line.replace("{{( inbounds)?}}", "");
            let Some((_, rest)) = line.split_once(" load ").or(line.split_once(" getelementptr "))
            else {
                continue;
            };
            let ty = rest.split_once(", ").map(|(ty, _)| ty);
            assert!(ty.is_some_and(|ty| !ty.contains("{{") && !ty.contains("[[")), "{line}");
            count += 1;
        }
    }
    assert!(count >= 20);
}

#[test]
fn memory() {
    each_mode(|m| {
        let node = m.add_struct("node")?;
        node.set_fields(&[m.i32(), node.pointer(), m.f32().array(4)?])?;
        let (_, b, [list, i]) = define("declared", m.f32(), [node.pointer(), m.i64()])?;
        let link = b.struct_gep(node, list.named("list"), 1)?.named("link");
        let next = b.load(node.pointer(), link)?.named("next");
        let cell = b.gep(node, next, &[m.constant(0), m.constant(2), i.named("i")])?.named("cell");
        b.ret(b.load(m.f32(), cell)?.named("x"))?;

        let (_, b, [raw]) = define("undeclared", m.void(), [m.ptr()])?;
        let x = b.load(m.i32(), raw.named("raw"))?.aligned(1)?.volatile()?.named("x");
        let next = b.gep(m.i32(), raw, &[m.constant(1)])?.named("next");
        b.store(x, next)?;
        b.load(m.f32(), b.cast_pointer(next, m.f32().pointer())?)?
            .atomic(AtomicOrdering::Acquire)?
            .named("y");
        b.atomic_rmw(AtomicOp::Add, next, x, AtomicOrdering::Relaxed)?.named("old");
        b.ret_void()?;

        let (_, b, [shared]) = define("spaces", m.f64(), [m.ptr_in(3)?])?;
        let cell = b.gep(m.f64(), shared.named("shared"), &[m.constant(2)])?.named("cell");
        b.ret(b.load(m.f64(), b.coerce(cell, m.f64().pointer())?.named("generic"))?.named("x"))?;
        check(&m, "memory")
    });
}

#[test]
fn globals() {
    each_mode(|m| {
        let numbers = m.add_global("numbers", m.i32().array(4)?)?;
        numbers.set_initializer(numbers.value_type().zero()?)?;
        let third =
            m.const_gep(numbers.value_type(), numbers, &[m.constant(0_u64), m.constant(2_u64)])?;
        m.add_global("third", third.ty())?.set_initializer(third)?;
        let callback = m.fn_type(m.void(), &[m.i32().pointer()])?;
        let table = m.add_global("table", m.ptr())?;
        table.set_initializer(m.add_function("callee", callback)?)?;
        let (_, b, []) = define("dispatch", m.void(), [])?;
        b.call_indirect(callback, b.load(m.ptr(), table)?.named("entry.point"), &[third])?;
        b.ret_void()?;
        check(&m, "globals")
    });
}

#[test]
fn calls() {
    each_mode(|m| {
        let (pair, loose) =
            (m.struct_type(&[m.f32().pointer(), m.i64()])?, m.struct_type(&[m.ptr(), m.i64()])?);
        let (_, b, [given]) = define("loosen", loose, [pair])?;
        b.ret(given.named("pair"))?;

        let (_, b, [callee, from]) = define("copy", m.void(), [m.ptr(), pair.pointer()])?;
        let slot = b.alloca(pair)?.named("slot");
        b.memcpy(slot, 8, from.named("from"), 2, m.constant(16_u64))?;
        let call = b.call_indirect(
            m.fn_type(m.void(), &[pair.pointer()])?,
            callee.named("callee"),
            &[slot],
        )?;
        Call::try_from(call)?.param_attributes(0)?.add(Attribute::ByVal(pair))?;
        b.ret_void()?;

        let varying = m.f32().vector(2)?;
        let (_, b, [base, indices, mask]) =
            define("varying", varying, [varying.pointer(), m.i32().vector(2)?, m.i1().vector(2)?])?;
        let places = Addresses::indexed(base.named("base"), indices.named("indices"));
        b.ret(b.gather(varying, places, mask.named("mask"))?)?;
        check(&m, "calls")
    });
}
