//! Detaching, copying and moving instructions, and moving and splitting blocks.

use llvm_compat::ErrorKind::{InvalidArgument, InvalidHandle, InvalidPosition, Verify};
use llvm_compat::debug::{Encoding, Language};
use llvm_compat::{Builder, Clause, Instruction, Module, Opcode, Result, Value};

use crate::harness::{define, each_mode, opcodes, probe};
use crate::journeys::refuses;

fn instruction(value: Value<'_>) -> Instruction<'_> {
    value.as_instruction().unwrap()
}

#[test]
fn a_moved_instruction_runs_at_its_new_place() {
    probe(|m, p| {
        let slot = p.local(m.constant(1))?;
        let read = instruction(p.load(m.i32(), slot)?);
        let write = instruction(p.store(m.constant(2), slot)?);
        let doubled = p.add(read, read)?;
        read.detach()?;
        assert!(read.is_detached() && read.block().is_none() && read.next().is_none());
        assert_eq!(read.users()?, [instruction(doubled)]);
        assert_eq!(p.function()?.blocks().count(), 1);
        Builder::before(instruction(doubled))?.insert(read)?;
        assert_eq!(write.next(), Some(read));
        p.sees(doubled, 4);

        let copy = write.duplicate()?;
        copy.set_operand(0, m.constant(5))?;
        p.insert(copy)?;
        p.sees(p.insert(read.duplicate()?)?, 5);
        Ok(())
    });
}

#[test]
fn conversions_move_with_their_value() {
    probe(|m, p| {
        let first = instruction(p.freeze(m.constant(0))?);
        let slot = p.alloca(m.f32())?;
        let boxed = p.aggregate(m.struct_type(&[slot.ty()])?, &[slot])?;
        let erased = p.select(m.constant(true), boxed, m.struct_type(&[m.ptr()])?.zero()?)?;
        let bits = p.cast_pointer(slot, m.i32().pointer())?;
        Builder::before(first)?.insert(instruction(slot))?;
        // These share the conversions that the later uses have made.
        let early = Builder::before(first)?;
        early.store(m.constant(7), bits)?;
        instruction(boxed).detach()?;
        early.insert(instruction(boxed))?;
        early.select(m.constant(true), boxed, erased.ty().zero()?)?;
        p.sees(p.load(m.i32(), p.extract_value(erased, 0)?)?, 7);
        Ok(())
    });
}

#[test]
fn what_is_detached_follows_edits_and_keeps_its_function_from_llvm() {
    each_mode(|mut m| {
        let (f, b, [x, y]) = define("f", m.i32(), [m.i32(), m.i32()])?;
        let sum = instruction(b.add(x, x)?.named("sum"));
        let end = instruction(b.ret(sum)?);
        sum.detach()?;
        x.replace_uses_with(y)?;
        assert_eq!(sum.operands()?, [y, y]);
        refuses(&m, Verify, "%sum = add", || f.verify());
        refuses(&m, Verify, "detached", || m.try_clone());
        refuses(&m, InvalidPosition, "detached", || Builder::before(sum));
        refuses(&m, InvalidArgument, "still used", || sum.erase());
        refuses(&m, InvalidPosition, "terminator", || b.insert(sum));
        let (_, other, []) = define("other", m.void(), [])?;
        refuses(&m, InvalidHandle, "`f`", || other.insert(sum));
        other.ret_void()?;
        end.set_operand(0, y)?;
        sum.erase()?;
        refuses(&m, InvalidHandle, "erased", || Builder::before(end)?.insert(sum));
        m.verify()?;

        end.duplicate()?;
        let f = f.id();
        m.remove_definition(f)?;
        m.verify()
    });
}

#[test]
fn phis_and_terminators_move() {
    probe(|m, p| {
        let (entry, [middle, done]) = (p.block(), p.blocks(["middle", "done"]));
        let slot = p.local(m.constant(3))?;
        let jump = instruction(p.br(done)?);
        p.move_to(done)?;
        let phi = p.phi(m.ptr())?;
        phi.add_incoming(slot, entry)?;
        p.sees(p.load(m.i32(), phi)?, 3);

        jump.detach()?;
        assert!(done.predecessors().is_empty() && entry.terminator().is_none());
        refuses(m, InvalidArgument, "branched to", || done.erase());
        Builder::at_end(entry).br(middle)?;
        let b = Builder::at_end(middle);
        b.insert(*phi)?;
        let early = b.load(m.i32(), phi)?;
        let second = phi.duplicate()?;
        refuses(m, InvalidPosition, "a phi", || b.insert(second));
        second.erase()?;
        b.insert(jump)?;
        assert_eq!(done.predecessors(), [middle]);
        p.sees(early, 3);
        Ok(())
    });
}

#[test]
fn a_split_block_hands_on_its_edges() {
    probe(|m, p| {
        let (entry, [body, done]) = (p.block(), p.blocks(["body", "done"]));
        p.br(body)?;
        p.move_to(body)?;
        let count = p.phi(m.i32())?;
        let next = p.add(count, m.constant(1))?;
        let again = p.icmp(llvm_compat::IntPredicate::Ult, next, m.constant(40))?;
        count.add_incoming(m.constant(0), entry)?;
        count.add_incoming(next, body)?;
        p.cond_br(again, body, done)?;
        p.move_to(done)?;
        let last = p.phi(m.i32())?;
        last.add_incoming(next, body)?;

        refuses(m, InvalidPosition, "phi", || body.split_before(*count, ""));
        refuses(m, InvalidArgument, "not in the block", || {
            done.split_before(instruction(next), "")
        });
        let latch = body.split_before(instruction(again), "latch")?;
        assert_eq!(opcodes(body), [Opcode::Phi, Opcode::Add, Opcode::Br]);
        assert_eq!((count.incoming()?[1].1, last.incoming()?[0].1), (latch, latch));
        assert_eq!((body.next(), latch.next()), (Some(latch), Some(done)));

        // A block that is still being built.
        let half = p.lshr(last, m.constant(1))?;
        p.move_to(done.split_before(instruction(half), "rest")?)?;
        p.sees(half, 20);
        Ok(())
    });
}

/// In typed mode the phi's conversion stands on the edge from the `invoke`.
fn edit_an_invoke(m: Module) -> Result<()> {
    let source = m.add_function("source", m.fn_type(m.i32().pointer(), &[])?)?;
    let (f, b, []) = define("f", m.ptr(), [])?;
    f.set_personality(m.add_function("personality", m.variadic_fn_type(m.i32(), &[])?)?)?;
    let (entry, [done, pad, other]) =
        (b.block(), ["done", "pad", "other"].map(|it| f.add_block(it)));
    let call = instruction(b.invoke(source, &[], done, pad)?);
    b.move_to(pad)?;
    b.resume(b.landing_pad(m.struct_type(&[m.ptr(), m.i32()])?, &[Clause::Cleanup])?)?;
    b.move_to(done)?;
    let phi = b.phi(m.ptr())?;
    phi.add_incoming(call, entry)?;
    let end = instruction(b.ret(phi)?);
    Builder::at_end(other).unreachable()?;

    let rest = entry.split_before(call, "rest")?;
    assert_eq!((phi.incoming()?, rest.successors()), (vec![(*call, rest)], vec![done, pad]));
    m.verify()?;
    call.detach()?;
    assert_eq!(phi.incoming()?, [(*call, rest)]);
    Builder::at_end(rest).insert(call)?;
    m.verify()?;

    let copy = call.duplicate()?;
    assert_eq!(done.predecessors(), [rest]);
    copy.erase()?;
    refuses(&m, InvalidArgument, "both", || call.set_successor(0, pad));
    other.terminator().unwrap().erase()?;
    done.replace_uses_with(other)?;
    Builder::at_end(other).insert(*phi)?;
    Builder::at_end(other).insert(end)?;
    done.erase()?;
    assert_eq!((phi.incoming()?, rest.successors()), (vec![(*call, rest)], vec![other, pad]));
    let copy = m.try_clone()?;
    assert_eq!(copy.find_function("f").unwrap().blocks().count(), 4);
    Ok(())
}

#[test]
fn an_invoke_takes_its_edge_along() {
    each_mode(edit_an_invoke);
}

#[test]
fn blocks_are_ordered_and_detached() {
    each_mode(|m| {
        let (f, b, [raw]) = define("f", m.i32(), [m.ptr()])?;
        let (old, exit) = (b.block(), f.add_block("").named("exit"));
        let first = b.load(m.i32(), raw)?.named("first");
        b.br(exit)?;
        exit.detach()?;
        assert!(exit.is_detached() && f.blocks().eq([old]) && old.next().is_none());
        Builder::at_end(exit).ret(first)?;
        refuses(&m, Verify, "the block `exit` is detached", || m.verify());
        refuses(&m, InvalidPosition, "detached", || exit.add_after(""));
        refuses(&m, InvalidArgument, "entry", || old.detach());
        f.append_block(exit)?;
        refuses(&m, InvalidArgument, "cannot become the entry", || exit.move_before(old));

        // The new entry uses the conversion of the parameter that the old one has made.
        let entry = old.add_before("start")?;
        b.move_to(entry)?;
        b.store(m.constant(1), raw)?;
        let slot = b.entry_alloca(m.i8())?;
        b.br(old)?;
        assert!(f.blocks().eq([entry, old, exit]) && f.last_block() == Some(exit));
        assert_eq!((entry.previous(), exit.previous()), (None, Some(old)));
        assert_eq!(entry.first_instruction(), slot.as_instruction());
        assert_eq!(entry.last_instruction(), entry.terminator());
        assert_eq!(old.find_instruction("first"), first.as_instruction());
        assert_eq!((old.find_instruction(""), exit.find_instruction("first")), (None, None));

        let unused = exit.add_after("unused")?;
        unused.detach()?;
        unused.erase()?;
        let g = m.add_function("g", f.value_type())?;
        assert_eq!((f.next(), g.previous(), g.next()), (Some(g), Some(f), None));
        refuses(&m, InvalidHandle, "`f`", || g.append_block(exit));
        m.verify()
    });
}

#[test]
fn branches_are_redirected() {
    probe(|m, p| {
        let [wrong, right, worse, done] = p.blocks(["wrong", "right", "worse", "done"]);
        let slot = p.local(m.constant(0))?;
        let cases = [(m.constant(1), wrong), (m.constant(2), wrong)];
        let switch = instruction(p.switch(m.constant(2), worse, &cases)?);
        for (block, number) in [(wrong, 1), (right, 2), (worse, 3)] {
            let b = Builder::at_end(block);
            b.store(m.constant(number), slot)?;
            b.br(done)?;
        }
        wrong.replace_uses_with(right)?;
        switch.set_successor(0, done)?;
        assert_eq!(p.block().successors(), [done, right, right]);
        refuses(m, InvalidArgument, "no successor 3", || switch.set_successor(3, done));
        refuses(m, InvalidArgument, "entry", || switch.set_successor(0, p.block()));
        worse.address()?;
        refuses(m, InvalidArgument, "address", || worse.replace_uses_with(right));
        refuses(m, InvalidArgument, "address", || worse.erase());
        p.move_to(done)?;
        p.sees(p.load(m.i32(), slot)?, 2);
        Ok(())
    });
}

#[test]
fn uses_are_listed_one_by_one() {
    each_mode(|m| {
        let (_, b, [raw]) = define("f", m.void(), [m.ptr()])?;
        let store = instruction(b.store(raw, raw)?);
        let load = instruction(b.load(m.i32(), raw)?);
        let mut uses = raw.uses()?;
        uses.sort_by_key(|it| (it.user() == load, it.index()));
        assert_eq!(uses, [store.operand_uses()?, vec![load.operand_use(0)?]].concat());
        uses[0].set(m.ptr().zero()?)?;
        assert!(uses[0].value()?.is_zero() && store.operand(1)? == raw);
        refuses(&m, InvalidArgument, "no operand 2", || store.operand_use(2));
        Ok(())
    });
}

#[test]
fn debug_info_stays_where_it_is() {
    each_mode(|m| {
        let (f, b, [x]) = define("f", m.i32(), [m.i32()])?;
        let unit = m.add_debug_unit("f.c", Language::C)?;
        let scope = unit.describe_function(f, unit.file().name_at("f", 1), None, &[])?;
        let variable = scope.variable("v", 1, unit.basic_type("int", 4, Encoding::Signed)?)?;
        b.set_location(scope.location(2, 1))?;
        b.assign_variable(variable, m.constant(101))?;
        let sum = instruction(b.add(x, x)?);
        b.assign_variable(variable, m.constant(102))?;
        let product = instruction(b.mul(x, x)?);
        b.assign_variable(variable, m.constant(103))?;

        let entry = b.block();
        b.set_location(scope.location(3, 1))?;
        b.move_to(entry.split_before(product, "rest")?)?;
        sum.detach()?;
        b.ret(b.insert(sum)?)?;
        assert_eq!(sum.source_position(), Some((2, 1)));
        assert_eq!(entry.terminator().unwrap().source_position(), Some((2, 1)));
        m.verify()?;
        let text = f.to_string();
        let order = ["i32 101", "i32 102", "rest:", " mul ", "i32 103", " add "];
        assert!(order.map(|part| text.find(part).expect(part)).is_sorted(), "{text}");
        Ok(())
    });
}
