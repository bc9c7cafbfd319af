//! Walking and changing IR, copying and linking it, and raw handles.

use std::ffi::{c_char, c_void};

use llvm_compat::{
    Attribute, Builder, Instruction, Jit, Module, Opcode, ParseOptions, Phi, Pointers,
};

use crate::harness::{define, each_mode, new_module, opcodes, probe};

#[test]
fn parsed_ir_is_walked() {
    let text = "
        @table = global [2 x i32] zeroinitializer
        define { i32, i1 } @f(i32 %x) {
        entry:
          %y = load i32, i32* getelementptr ([2 x i32], [2 x i32]* @table, i32 0, i32 1)
          %z = mul nsw i32 %y, %y
          br label %done
        done:
          %pair = insertvalue { i32, i1 } zeroinitializer, i32 %z, 0
          ret { i32, i1 } %pair
        }";
    for &pointers in Pointers::available() {
        let m = Module::parse_with(text, &ParseOptions::new().pointers(pointers)).unwrap();
        let f = m.functions().next().unwrap();
        let blocks: Vec<_> = f.blocks().collect();
        assert_eq!(blocks.iter().map(|block| block.name()).collect::<Vec<_>>(), ["entry", "done"]);
        assert_eq!(opcodes(blocks[0]), [Opcode::Load, Opcode::Mul, Opcode::Br]);
        let load = blocks[0].instructions().next().unwrap();
        let product = load.next().unwrap();
        assert_eq!((load.previous(), product.previous()), (None, Some(load)));
        assert_eq!(m.find_global("table").unwrap().users().unwrap(), [load]);
        assert_eq!(load.users().unwrap(), [product]);
        assert_eq!(product.operands().unwrap(), [*load, *load]);
        assert_eq!((product.function(), product.block()), (Some(f), Some(blocks[0])));
        assert_eq!(product.users().unwrap()[0].member_indices(), Some(vec![0]));
        assert_eq!(blocks[1].terminator().unwrap().next(), None);
    }
}

#[test]
fn replaced_uses_take_effect() {
    probe(|m, p| {
        let placeholder = p.freeze(m.constant(0))?;
        let square = p.mul(placeholder, placeholder)?;
        let five = Builder::before(square.try_into()?)?.add(m.constant(2), m.constant(3))?;
        placeholder.replace_uses_with(five)?;
        Instruction::try_from(placeholder)?.erase()?;
        p.sees(square, 25);
        let difference = Instruction::try_from(p.sub(square, square)?)?;
        difference.set_operand(1, five)?;
        p.sees(difference, 20);

        let (old, new) = (p.entry_alloca(m.f32())?, p.local(m.constant(1))?);
        p.store(m.constant(2_f32), old)?;
        let boxed = p.aggregate(m.struct_type(&[m.ptr()])?, &[old])?;
        p.sees(p.load(m.f32(), p.extract_value(boxed, 0)?)?, 2_f32);
        old.replace_uses_with(new)?;
        assert!(old.users()?.is_empty());
        Instruction::try_from(old)?.erase()?;
        p.sees(p.load(m.i32(), new)?, 2_f32.to_bits());
        Ok(())
    });
}

#[test]
fn lifetime_markers_stay_only_with_an_alloca() {
    each_mode(|m| {
        let (_, b, [raw]) = define("f", m.void(), [m.ptr()])?;
        let (first, second) = (b.alloca(m.i32())?, b.alloca(m.f32())?);
        let marker = Instruction::try_from(b.lifetime_start(first)?)?;
        b.ret_void()?;
        first.replace_uses_with(second)?;
        assert_eq!(second.users()?, [marker]);
        assert!(marker.set_operand(marker.operands()?.len() - 2, raw).is_err());
        second.replace_uses_with(raw)?;
        assert_eq!(marker.block(), None);
        m.verify()
    });
}

#[test]
fn a_call_that_copies_its_argument_is_linked_where_names_are_discarded() {
    each_mode(|mut m| {
        let library = new_module(m.pointers())?;
        let (f, b, [copy]) = define("f", library.void(), [library.i64().pointer()])?;
        f.param_attributes(0)?.add(Attribute::ByVal(library.i64()))?;
        b.ret(b.call(f, &[copy.named("copy")])?)?;
        m.set_discard_names(true);
        m.link(&library)?;
        assert!(m.find_function("f").unwrap().param_attributes(0)?.has(Attribute::ByVal(m.i64())));
        m.verify()
    });
}

#[test]
fn an_arm_of_a_branch_is_cut_out() {
    probe(|m, p| {
        let (entry, [left, right, done]) = (p.block(), p.blocks(["left", "right", "done"]));
        p.cond_br(m.constant(true), left, right)?;
        p.move_to(done)?;
        let phi = p.phi(m.ptr())?;
        for (arm, number) in [(left, 1), (right, 2)] {
            let b = Builder::at_end(arm);
            let slot = b.alloca(m.i32())?;
            b.store(m.constant(number), slot)?;
            b.br(done)?;
            phi.add_incoming(slot, arm)?;
        }
        p.sees(p.load(m.i32(), phi)?, 2);
        entry.terminator().unwrap().erase()?;
        Builder::at_end(entry).br(right)?;
        let erased = left.instructions().next().unwrap();
        left.erase()?;
        assert_eq!(
            (left.function(), erased.block(), erased.to_string()),
            (None, None, "<erased>".into())
        );
        assert_eq!(done.phis().collect::<Vec<Phi<'_>>>(), [phi]);
        let [(slot, from)] = phi.incoming()?[..] else { panic!("{phi}") };
        phi.remove_incoming(from)?;
        phi.add_incoming(slot, right)?;
        right.move_after(done)?;
        assert!(p.function()?.blocks().eq([entry, done, right]));
        Ok(())
    });
}

#[test]
fn copies_link_across_modes_and_keep_their_pointees() {
    each_mode(|program| {
        let get = program
            .add_function("get", program.fn_type(program.i32(), &[program.i32().pointer()])?)?;
        let (_, b, [x]) = define("twice", program.i32(), [program.i32()])?;
        let slot = b.alloca(program.i32())?;
        b.store(x, slot)?;
        b.ret(b.add(b.call(get, &[slot])?, x)?)?;
        for &pointers in Pointers::available() {
            let library = new_module(pointers)?;
            let (_, b, [raw]) = define("get", library.i32(), [library.ptr()])?;
            b.ret(b.load(library.i32(), raw)?)?;
            let mut copy = program.try_clone()?;
            copy.link(&library)?;
            assert_eq!(copy.find_function("twice").unwrap().value_type().to_string(), "i32 (i32)");
            let jit = Jit::new()?;
            jit.add(copy)?;
            // SAFETY: it only adds.
            assert_eq!(unsafe { jit.function::<extern "C" fn(i32) -> i32>("twice")?.call(21) }, 42);
        }
        let copy = program.try_clone()?;
        assert_eq!(copy.find_function("get").unwrap().param(0)?.ty().pointee(), Some(copy.i32()));
        Ok(())
    });
}

unsafe extern "C" {
    fn LLVMInt16TypeInContext(context: *mut c_void) -> *mut c_void;
    fn LLVMConstAllOnes(ty: *mut c_void) -> *mut c_void;
    fn LLVMGetNamedFunction(module: *mut c_void, name: *const c_char) -> *mut c_void;
    fn LLVMGetInstructionParent(instruction: *mut c_void) -> *mut c_void;
}

#[test]
fn raw_handles_go_to_the_c_api_and_back() {
    probe(|m, p| {
        let sum = p.add(m.constant(1), m.constant(2))?;
        // SAFETY: each pointer is of this module and of the sort that the function takes.
        unsafe {
            assert_eq!(m.type_from_raw(LLVMInt16TypeInContext(m.raw_context())), m.i16());
            assert_eq!(m.block_from_raw(LLVMGetInstructionParent(sum.as_raw())), p.block());
            let probe = m.value_from_raw(LLVMGetNamedFunction(m.as_raw(), c"probe".as_ptr()));
            assert_eq!(probe.as_function(), Some(p.function()?));
            p.sees(p.add(sum, m.value_from_raw(LLVMConstAllOnes(m.i32().as_raw())))?, 2);
        }
        Ok(())
    });
}
