//! Garbage collection. A collector here finds its roots in the stack map, and moves the object.

use std::cell::RefCell;

use llvm_compat::ErrorKind::{InvalidArgument, TypeMismatch, Unsupported, Verify};
use llvm_compat::debug::Language;
use llvm_compat::{
    Attribute, Builder, Call, CallingConvention, Clause, Jit, Module, OptLevel, Pointers, Result,
    Statepoint, Target,
};

use crate::harness::{assert_has, define, each_mode};
use crate::journeys::{copies, refuses};

/// Where a value is, by version 3 of the format.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Register,
    /// In memory, this far from the stack pointer.
    Stack(isize),
    Constant(isize),
    Other,
}

/// The number and the places of each record.
///
/// # Safety
/// `start` points to a stack map.
unsafe fn read_stack_map(start: *const u8) -> Vec<(u64, Vec<Place>)> {
    let stack_pointer = if cfg!(target_arch = "aarch64") { 31 } else { 7 };
    // SAFETY: each offset follows from the counts before it.
    let number = |at: usize, len: usize| unsafe {
        let bytes = std::slice::from_raw_parts(start.add(at), len);
        bytes.iter().rfold(0, |high, &byte| high << 8 | usize::from(byte))
    };
    assert_eq!(number(0, 1), 3);
    let mut at = 16 + 24 * number(4, 4) + 8 * number(8, 4);
    let mut records = Vec::new();
    for _ in 0..number(12, 4) {
        let (id, count) = (number(at, 8) as u64, number(at + 14, 2));
        let place = |index: usize| {
            let at = at + 16 + 12 * index;
            let offset = number(at + 8, 4) as i32 as isize;
            match number(at, 1) {
                1 => Place::Register,
                3 if number(at + 4, 2) == stack_pointer => Place::Stack(offset),
                4 => Place::Constant(offset),
                _ => Place::Other,
            }
        };
        records.push((id, (0..count).map(place).collect()));
        at = (at + 16 + 12 * count).next_multiple_of(8);
        at = (at + 4 + 4 * number(at + 2, 2)).next_multiple_of(8);
    }
    records
}

thread_local! {
    static RECORDS: RefCell<Vec<(u64, Vec<Place>)>> = const { RefCell::new(Vec::new()) };
}

/// Moves each live pointer of statepoint 7 two words on, where the object's copy is.
extern "C" fn collect(map: *const u8, stack: *mut u8, narrow: i32) -> i32 {
    // SAFETY: the caller passes its stack map and its stack pointer.
    unsafe {
        RECORDS.set(read_stack_map(map));
        let places = RECORDS.with_borrow(|all| all.iter().find(|it| it.0 == 7).unwrap().1.clone());
        let mut moved = Vec::new();
        // The convention, the flags and the state for deoptimising come first.
        for &place in &places[4..] {
            if let Place::Stack(offset) = place
                && !moved.contains(&offset)
            {
                *stack.offset(offset).cast::<usize>() += 16;
                moved.push(offset);
            }
        }
    }
    narrow
}

/// `f(address)` gives both words of an object after a collection, and what that returned.
fn build_mutator(m: &Module) -> Result<()> {
    let ty = m.fn_type(m.i32(), &[m.ptr(), m.ptr(), m.i8()])?;
    let collect = m.add_function("collect", ty)?;
    collect.param_attributes(2)?.add(Attribute::SignExtend)?;
    let map = m.add_global("__LLVM_StackMaps", m.i8())?;
    let (f, b, [address]) = define("f", m.i64(), [m.i64()])?;
    f.set_gc("statepoint-example")?;
    let unit = m.add_debug_unit("mutator.c", Language::C)?;
    unit.describe_function(f, unit.file().name_at("f", 1), None, &[])?;
    let object = b.int_to_ptr(address, m.i64().pointer_in(1)?)?;
    let second = b.gep(m.i64(), object, &[m.constant(1)])?;
    b.stack_map(9, 0, &[m.constant(5_i64), address])?;
    let args =
        [map.into(), b.stack_save()?, b.trunc(b.or(address, m.constant(0xfd_i64))?, m.i8())?];
    let (live, state) = ([object, second], [m.constant(42)]);
    let point = b.statepoint(Statepoint::new(7).live(&live).deopt(&state), collect, &args)?;
    let first = b.load(m.i64(), b.gc_relocate(point, object, object)?)?;
    let second = b.load(m.i64(), b.gc_relocate(point, object, second)?)?;
    let sum = b.add(b.add(first, second)?, b.sext(b.gc_result(point)?, m.i64())?)?;
    let (same, other, [x]) = define("same", m.i64(), [m.i64()])?;
    other.ret(x)?;
    b.ret(b.gc_result(b.statepoint(Statepoint::new(8), same, &[sum])?)?)?;
    f.verify()
}

#[test]
fn a_collector_moves_an_object_by_the_stack_map() {
    each_mode(|m| {
        build_mutator(&m)?;
        let mut modules = copies(&m)?;
        let mut optimised = m.try_clone()?;
        optimised.optimize(&Target::host()?, OptLevel::O2)?;
        modules.extend([optimised, m]);
        for (index, module) in modules.into_iter().enumerate() {
            assert_eq!(module.find_function("f").unwrap().gc(), "statepoint-example");
            let jit = Jit::new()?;
            // It takes the byte as that is widened for the call.
            jit.define_address("collect", collect as *const ())?;
            jit.add(module)?;
            let heap = [1_i64, 2, 100, 200];
            let f = jit.function::<extern "C" fn(usize) -> i64>("f")?;
            // SAFETY: it reads the heap.
            assert_eq!(unsafe { f.call(heap.as_ptr().expose_provenance()) }, 297, "module {index}");
            let [(9, plain), (7, point), (8, _)] = &RECORDS.take()[..] else {
                panic!("other records")
            };
            assert_eq!(plain[..], [Place::Constant(5), Place::Register]);
            assert_eq!(point[..4], [0, 0, 1, 42].map(Place::Constant));
            // A base and a derived pointer each. The optimiser may derive the second afterwards.
            assert!([6, 8].contains(&point.len()), "{point:?}");
            assert!(point[4..].iter().all(|place| matches!(place, Place::Stack(_))), "{point:?}");
        }
        Ok(())
    });
}

#[test]
fn the_pass_makes_statepoints_of_calls_and_invokes() {
    each_mode(|mut m| {
        let work = m.add_function("work", m.fn_type(m.void(), &[])?)?;
        let (f, b, [object]) = define("f", m.i64(), [m.i64().pointer_in(1)?])?;
        f.set_gc("statepoint-example")?;
        f.set_personality(m.add_function("personality", m.variadic_fn_type(m.i32(), &[])?)?)?;
        let [done, pad] = ["done", "pad"].map(|name| f.add_block(name));
        let call = b.call(work, &[])?.with_bundle("deopt", &[m.constant(1)])?;
        Call::try_from(call)?.attributes().add(Attribute::String("statepoint-id", "4321"))?;
        // The verifier of LLVM 14 takes no invoked statepoint with opaque pointers.
        let invokes = m.pointers() == Pointers::Typed || llvm_compat::version().major() > 14;
        if invokes { b.invoke(work, &[], done, pad) } else { b.br(done) }?;
        b.move_to(pad)?;
        b.landing_pad(m.token(), &[Clause::Cleanup])?;
        for block in [pad, done] {
            let b = Builder::at_end(block);
            b.ret(b.load(m.i64(), object)?)?;
        }
        let host = Target::host()?;
        m.run_passes(&host, "rewrite-statepoints-for-gc")?;
        assert_eq!(
            m.to_string().matches("call coldcc").count(),
            if invokes { 3 } else { 1 },
            "{m}"
        );
        assert_has(&m.emit_assembly(&host)?, &[".llvm_stackmaps", "4321"]);
        if invokes {
            // LLVM's printer would look for the one statepoint that leads to the pad.
            let f = m.find_function("f").unwrap();
            let pad = f.entry().unwrap().successors()[1];
            Builder::at_end(f.add_block("stray")).br(pad)?;
            assert_has(&format!("{f} {}", pad.instructions().nth(1).unwrap()), &["gc.relocate"]);
            refuses(&m, Verify, "landing pad", || f.verify());
            refuses(&m, Verify, "landing pad", || m.verify());
        }
        Ok(())
    });
}

#[test]
fn what_the_pass_makes_compiles_for_aarch64() -> Result<()> {
    let target = Target::new("aarch64-linux-gnu")?;
    for &pointers in Pointers::available() {
        let mut m = Module::with_pointers("cross", pointers)?;
        let work = m.add_function("work", m.fn_type(m.i64(), &[])?)?;
        let (f, b, [object]) = define("f", m.i64(), [m.i64().pointer_in(1)?])?;
        f.set_gc("statepoint-example")?;
        let result = b.call(work, &[])?;
        b.ret(b.add(result, b.load(m.i64(), object)?)?)?;
        m.run_passes(&target, "rewrite-statepoints-for-gc")?;
        assert_has(&m.to_string(), &["call coldcc", "gc.relocate", "gc.result"]);
        assert_has(&m.emit_assembly(&target)?, &["bl\twork", ".llvm_stackmaps"]);
    }
    Ok(())
}

#[test]
fn a_shadow_stack_lists_its_roots() {
    each_mode(|m| {
        let chain = m.add_global("llvm_gc_root_chain", m.ptr())?;
        let (f, b, [object]) = define("f", m.ptr(), [m.i32().pointer()])?;
        let slot = b.alloca(object.ty())?;
        refuses(&m, InvalidArgument, "shadow-stack", || b.gc_root(slot, m.ptr().zero()?));
        f.set_gc("shadow-stack")?;
        refuses(&m, InvalidArgument, "`alloca`", || b.gc_root(object, m.ptr().zero()?));
        b.gc_root(slot, m.ptr().zero()?)?;
        b.store(object, slot)?;
        // An entry has the next one, the frame's map, and then the roots.
        let entry = b.load(m.ptr(), chain)?.volatile()?;
        b.ret(b.load(m.ptr(), b.gep(m.ptr(), entry, &[m.constant(2)])?)?.volatile()?)?;
        let jit = Jit::new()?;
        jit.add(m)?;
        let (f, object) = (jit.function::<extern "C" fn(*const i32) -> *const i32>("f")?, 1);
        // SAFETY: it reads its own frame.
        assert_eq!(unsafe { f.call(&raw const object) }, &raw const object);
        Ok(())
    });
}

#[test]
fn a_statepoint_follows_its_callee_and_mistakes_are_refused() {
    each_mode(|m| {
        let m = Module::with_pointers("", m.pointers())?;
        let work = m.add_function("work", m.fn_type(m.void(), &[])?)?;
        let (f, b, [object, raw, byte]) = define("f", m.void(), [m.ptr_in(1)?, m.ptr(), m.i8()])?;
        let plain = Statepoint::new(0);
        refuses(&m, InvalidArgument, "statepoint-example", || b.statepoint(plain, work, &[]));
        f.set_gc("coreclr")?;
        refuses(&m, TypeMismatch, "address space 1", || {
            b.statepoint(plain.live(&[raw]), work, &[])
        });
        refuses(&m, TypeMismatch, "`i8`", || b.statepoint(plain.deopt(&[byte]), work, &[]));
        let undefined = [object.ty().poison()?];
        refuses(&m, InvalidArgument, "null", || b.statepoint(plain.live(&undefined), work, &[]));
        refuses(&m, TypeMismatch, "`i8`", || b.stack_map(0, 0, &[byte]));
        refuses(&m, TypeMismatch, "`work`", || b.statepoint(plain, work, &[raw]));
        refuses(&m, InvalidArgument, "multiple", || b.statepoint(plain.patch_bytes(3), work, &[]));
        let variadic = m.variadic_fn_type(m.void(), &[])?;
        refuses(&m, Unsupported, "variadic", || b.statepoint_indirect(plain, variadic, raw, &[]));
        for result in [m.struct_type(&[m.i64(); 3])?, m.i64().array(9)?, m.f64().vector(16)?] {
            let ty = m.fn_type(result, &[])?;
            refuses(&m, Unsupported, "in memory", || b.statepoint_indirect(plain, ty, raw, &[]));
        }

        let point = b.statepoint(plain.transition(&[raw]), work, &[])?;
        refuses(&m, TypeMismatch, "no result", || b.gc_result(point));
        refuses(&m, InvalidArgument, "not live", || b.gc_relocate(point, object, object));
        refuses(&m, InvalidArgument, "statepoint", || b.gc_result(m.token_none()));
        refuses(&m, InvalidArgument, "when it is built", || point.without_bundle("gc-live"));
        work.set_calling_convention(CallingConvention::PRESERVE_MOST)?;
        assert_eq!(Call::try_from(point)?.calling_convention(), CallingConvention::PRESERVE_MOST);
        let patched = plain.patch_bytes(16).calling_convention(CallingConvention::FAST);
        let point = b.statepoint_indirect(patched, m.fn_type(m.f64(), &[m.i8()])?, raw, &[byte])?;
        assert_eq!(b.gc_result(point)?.ty(), m.f64());
        let unknown = b.freeze(raw)?;
        let point =
            Call::try_from(b.statepoint_indirect(plain, work.value_type(), unknown, &[])?)?;
        unknown.replace_uses_with(work)?;
        assert_eq!(point.calling_convention(), CallingConvention::PRESERVE_MOST);
        b.ret_void()?;
        assert_has(&m.emit_assembly(&Target::new("x86_64-linux-gnu")?)?, &["nop", "work"]);
        let arm = Target::new("armv7-linux-gnueabihf")?;
        refuses(&m, Unsupported, "a statepoint", || m.emit_object(&arm));
        f.set_gc("")?;
        assert_eq!(f.gc(), "");
        Ok(())
    });
}
