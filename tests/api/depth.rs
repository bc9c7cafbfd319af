//! Long chains of metadata, types and constants, on a thread with Rust's default stack.

use llvm_compat::debug::{Encoding, Language, Member};
use llvm_compat::{Module, Pointers, Result, Type};

use crate::harness::{define, new_module};

const DEPTH: usize = 10_000;

/// Builds a module in each mode, then verifies, prints, copies, links and drops it.
fn survives(build: fn(&Module) -> Result<()>) {
    let run = move |pointers| -> Result<()> {
        let m = new_module(pointers)?;
        build(&m)?;
        m.verify()?;
        let mut whole = new_module(pointers)?;
        whole.link(&m)?;
        let copy = whole.try_clone()?;
        let text = m.to_string();
        assert!(m.symbols().all(|symbol| text.contains(&format!("@{}", symbol.name()))));
        for symbol in copy.symbols() {
            assert!(symbol.to_string().contains(&symbol.name()));
        }
        copy.functions().try_for_each(|function| function.verify())
    };
    for &pointers in Pointers::available() {
        let thread = std::thread::Builder::new().stack_size(2 << 20);
        thread.spawn(move || run(pointers)).unwrap().join().unwrap().unwrap();
    }
}

#[test]
fn debug_types() {
    survives(|m| {
        let unit = m.add_debug_unit("chain.c", Language::C)?;
        let mut last = unit.basic_type("int", 4, Encoding::Signed)?;
        for _ in 0..DEPTH / 2 {
            let record = unit.struct_type(unit.file().name_at("link", 1), 8)?;
            record.set_members(&[Member::new("next", unit.pointer_type(Some(last))?, 0)])?;
            last = record;
        }
        for _ in 0..DEPTH {
            last = unit.pointer_type(Some(last))?;
        }
        let (f, b, [x]) = define("f", m.i32(), [m.i32()])?;
        let scope = unit.describe_function(f, unit.file().name_at("f", 1), Some(last), &[])?;
        b.set_location(scope.location(1, 1))?;
        let sum = b.add(x, x)?;
        assert!(f.verify().unwrap_err().message().contains("terminator"));
        b.ret(sum)?;
        f.verify()?;
        assert!(sum.to_string().contains("add i32") && format!("{sum:?}").contains("i32 %"));
        assert!(
            f.to_string().contains("define")
                && sum.metadata("dbg").unwrap().to_string().contains("line: 1")
        );
        assert!(b.add(sum, m.constant(1.0)).is_err());
        Ok(())
    });
}

#[test]
fn metadata_nodes() {
    survives(|m| {
        let mut last = m.metadata_node(&[])?;
        for _ in 0..DEPTH * 3 {
            last = m.metadata_node(&[last])?;
        }
        let (_, b, []) = define("f", m.void(), [])?;
        let end = b.ret_void()?.with_metadata("chain", last)?;
        assert!(end.to_string().contains("!chain") && last.to_string().contains("!{"));
        Ok(())
    });
}

fn use_type(ty: Type<'_>) -> Result<()> {
    let m = ty.module();
    assert_eq!((ty.size()?, ty.alignment()?), (8, 8));
    assert!(!ty.to_string().is_empty());
    m.add_global("g", ty)?.set_initializer(ty.zero()?)?;
    let (_, b, [at]) = define("f", m.void(), [ty.pointer()])?;
    b.store(b.load(ty, at)?, b.alloca(ty)?)?;
    b.ret_void().map(drop)
}

#[test]
fn pointers() {
    survives(|m| use_type((0..DEPTH).fold(m.i64(), |inner, _| inner.pointer())));
}

#[test]
fn structs_within_structs() {
    survives(|m| use_type((0..DEPTH).try_fold(m.i64(), |inner, _| m.struct_type(&[inner]))?));
}

#[test]
fn named_structs_that_point_on() {
    survives(|m| {
        let mut last = m.i64();
        for index in 0..DEPTH {
            let record = m.add_struct(&format!("s{index}"))?;
            record.set_fields(&[last.pointer()])?;
            last = record;
        }
        use_type(last)
    });
}

#[test]
fn constant_addresses() {
    fn chain(m: &Module, name: &str) -> Result<llvm_compat::SymbolId> {
        let base = m.add_global(name, m.i8())?;
        let mut last = base.const_coerce(m.ptr())?;
        for step in 0..DEPTH {
            // LLVM would fold two steps of one type.
            let ty = [m.i16(), m.i32()][step % 2];
            last = m.const_gep(ty, last.const_coerce(m.ptr())?, &[m.constant(1)])?;
        }
        assert!(last.to_string().contains(name));
        if name == "used" {
            m.add_global("end", last.ty())?.set_initializer(last)?;
        }
        Ok(base.id())
    }
    survives(|m| {
        chain(m, "used")?;
        let mut other = new_module(m.pointers())?;
        let (used, unused) = (chain(&other, "used")?, chain(&other, "unused")?);
        assert!(other.remove_symbol(used).is_err());
        other.remove_symbol(unused)?;
        let heir = other.add_global("heir", other.i8())?.id();
        other.replace_symbol(used, heir)
    });
}
