//! Debug info, judged by the host's `llvm-dwarfdump`.

use std::process::Command;

use llvm_compat::debug::{Encoding, Language, Member, UnitOptions};
use llvm_compat::{Builder, Instruction, Module, Opcode, OptLevel, Result, Target};

use crate::harness::{assert_has, define, each_mode, host_program, opcodes};
use crate::support::stdout;

/// The verified DWARF of the module's object file.
pub fn dwarf(module: &mut Module) -> Result<String> {
    let object = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&object, module.emit_object(&Target::host()?)?).unwrap();
    let dump = |option| {
        stdout(Command::new(host_program("llvm-dwarfdump")).arg(option).arg(object.path()))
    };
    assert_has(&dump("--verify"), &["No errors"]);
    Ok(dump("--debug-info"))
}

#[test]
fn types_that_refer_to_each_other() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit(
            "/src/tree.c",
            UnitOptions::new(Language::C).producer("a \"compiler\""),
        )?;
        let (file, header) = (unit.file(), unit.add_file("tree.h")?);
        let int = unit.basic_type("int", 4, Encoding::Signed)?;
        let tree = unit.struct_type(header.name_at("tree", 1), 48)?;
        let forest = unit.union_type(header.name_at("forest", 2), 16)?;
        let link = unit.typedef(header.name_at("link", 3), unit.pointer_type(Some(tree))?)?;
        let colour =
            unit.enum_type(header.name_at("colour", 4), int, &[("red", -1), ("black", 2)])?;
        forest.set_members(&[
            Member::new("pair", unit.array_type(link, 2)?, 0),
            Member::new("lanes", unit.vector_type(int, 4)?, 0),
        ])?;
        tree.set_members(&[
            Member::new("children", forest, 0),
            Member::new("visit", unit.pointer_type(Some(unit.fn_type(None, &[link])?))?, 16),
            Member::new("colour", colour, 24),
            Member::bit_field("depth", int, 28 * 8 + 3, 7),
            Member::new("data", unit.pointer_type(None)?, 32),
        ])?;
        for name in ["root", "spare"] {
            let global = m.add_global(&format!("tree.{name}"), m.i8().array(48)?)?;
            global.set_initializer(global.value_type().zero()?)?;
            unit.describe_global(global, file.name_at(name, 9), tree)?;
            m.verify()?;
        }
        #[rustfmt::skip]
        assert_has(&dwarf(&mut m)?, &[
            "\"tree.c\"", "\"/src\"", "tree.h\"", "\"root\"", "\"spare\"", "DW_TAG_union_type",
            "\"tree *\"", "\"link[2]\"", "DW_AT_GNU_vector", "DW_TAG_subroutine_type", "\"red\"", "(-1)",
            "DW_AT_bit_size\t(0x07)", "compiler",
        ]);
        Ok(())
    });
}

#[test]
fn variables_in_scopes_survive_inlining() {
    each_mode(|mut m| {
        let unit =
            m.add_debug_unit("scopes.rs", UnitOptions::new(Language::RUST).optimized(true))?;
        let (file, int) = (unit.file(), unit.basic_type("i32", 4, Encoding::Signed)?);
        let sink = m.add_function("sink", m.fn_type(m.void(), &[m.ptr()])?)?;

        let (inner, b, [x]) = define("inner", m.i32(), [m.i32()])?;
        let scope = unit.describe_function(inner, file.name_at("inner", 1), Some(int), &[int])?;
        b.assign_variable(scope.param(0, "argument", 1, int)?, x)?;
        let (block, slot) = (scope.block(2, 5), b.entry_alloca(m.i32())?);
        b.set_location(block.location(3, 9))?;
        b.declare_variable(block.variable("local", 3, int)?, b.cast_pointer(slot, m.ptr())?)?;
        assert_eq!(Instruction::try_from(b.store(x, slot)?)?.source_position(), Some((3, 9)));
        b.call(sink, &[slot])?;
        b.clear_location();
        assert_eq!(Instruction::try_from(b.ret(x)?)?.source_position(), None);

        // A call has no location, and one even comes before the description.
        let (outer, b, [x]) = define("outer", m.i32(), [m.i32()])?;
        let once = b.call(inner, &[x])?;
        unit.describe_function(outer, file.name_at("outer", 7), Some(int), &[int])?;
        b.ret(b.call(inner, &[once])?)?;

        let parts = [
            "DW_LANG_Rust",
            "DW_TAG_formal_parameter",
            "\"argument\"",
            "DW_TAG_lexical_block",
            "\"local\"",
        ];
        assert_has(&m.to_string(), &["isOptimized: true"]);
        assert_has(&dwarf(&mut m.try_clone()?)?, &parts);
        m.optimize(&Target::host()?, OptLevel::O2)?;
        assert_has(&dwarf(&mut m)?, &["DW_TAG_inlined_subroutine", "\"local\""]);
        Ok(())
    });
}

#[test]
fn records_and_intrinsics_stay_out_of_sight_and_follow_edits() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit("edits.c", Language::C)?;
        let address = unit.pointer_type(None)?;
        let (f, b, [x]) = define("f", m.void(), [m.f32().pointer()])?;
        let scope = unit.describe_function(f, unit.file().name_at("f", 1), None, &[])?;
        let variable = scope.variable("variable", 2, address)?;
        b.set_location(scope.location(2, 1))?;
        let (entry, [next, unfinished]) =
            (b.block(), ["next", "unfinished"].map(|name| f.add_block(name)));
        let (old, new) = (b.alloca(m.i32())?.named("old"), b.alloca(m.f64())?.named("new"));
        b.br(next)?;
        b.move_to(unfinished)?;
        b.assign_variable(variable, b.freeze(x)?)?;
        b.move_to(next)?;
        b.assign_variable(variable, old)?;
        let phi = b.phi(x.ty())?;
        phi.add_incoming(x, entry)?;
        let unused = b.freeze(phi)?;
        b.assign_variable(variable, unused)?;
        let end = Instruction::try_from(b.ret_void()?)?;
        Builder::before(end)?.assign_variable(variable, phi)?;
        assert_eq!(opcodes(next), [Opcode::Phi, Opcode::Freeze, Opcode::Ret]);
        assert!(m.functions().eq([f]) && old.users()?.is_empty());
        assert_eq!(end.previous().map(|previous| *previous), Some(unused));

        old.replace_uses_with(new)?;
        Instruction::try_from(old)?.erase()?;
        assert!(!m.to_string().contains("undef"), "{m}");
        Instruction::try_from(unused)?.erase()?;
        unfinished.erase()?;
        end.erase()?;
        b.ret_void()?;
        assert_has(&dwarf(&mut m)?, &["\"f\""]);
        Ok(())
    });
}

#[test]
fn an_unfinished_function_is_dropped_with_its_variables() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit("unfinished.c", Language::CPP)?;
        let int = unit.basic_type("int", 4, Encoding::Signed)?;
        for name in ["removed", "left"] {
            let (f, b, [x]) = define(name, m.void(), [m.i32()])?;
            let scope = unit.describe_function(f, unit.file().name_at(name, 1), None, &[int])?;
            b.assign_variable(scope.param(0, "x", 1, int)?, x)?;
        }
        let removed = m.find_function("removed").unwrap().id();
        m.remove_symbol(removed)?;
        assert_has(m.verify().unwrap_err().message(), &["left", "terminator"]);
        Ok(())
    });
}

/// The names in a dump, each with the depth of its entry.
fn named_entries(dump: &str) -> Vec<(usize, &str)> {
    let names = dump.lines().filter_map(|line| line.split_once("DW_AT_name\t(\""));
    let top = names.clone().next().unwrap().0.len();
    names.map(|(indent, name)| ((indent.len() - top) / 2, name.trim_end_matches("\")"))).collect()
}

#[test]
fn names_stand_in_their_namespaces() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit("spaces.cpp", Language::CPP)?;
        let inner = unit.namespace("outer")?.namespace("inner")?;
        let name = |name| unit.file().name_at(name, 1).within(inner);
        let int = unit.basic_type("int", 4, Encoding::Signed)?;
        let record = unit.struct_type(name("record"), 4)?;
        record.set_members(&[Member::new(
            "field",
            unit.enum_type(name("choice"), int, &[])?,
            0,
        )])?;
        let global = m.add_global("g", m.i32())?;
        global.set_initializer(m.constant(0))?;
        unit.describe_global(global, name("g"), unit.typedef(name("other"), record)?)?;
        let (f, b, []) = define("f", m.void(), [])?;
        b.set_location(unit.describe_function(f, name("f"), None, &[])?.location(1, 1))?;
        b.ret_void()?;

        let stranger = Module::new("stranger");
        let foreign = stranger.add_debug_unit("a.c", Language::C)?.namespace("foreign")?;
        assert!(unit.typedef(name("t").within(foreign), int).is_err());

        let dump = dwarf(&mut m)?;
        let entries = named_entries(&dump);
        let nested = ["record", "choice", "other", "g", "f"].map(|name| (3, name));
        for entry in [(1, "int"), (1, "outer"), (2, "inner")].iter().chain(&nested) {
            assert!(entries.contains(entry), "{entry:?} is not among {entries:?}");
        }
        Ok(())
    });
}

#[test]
fn code_that_the_front_end_inlined_shows_every_frame() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit("inlined.c", Language::C)?;
        let mut described = Vec::new();
        for (line, name) in [(10, "leaf"), (20, "middle"), (30, "root")] {
            let (f, b, []) = define(name, m.void(), [])?;
            let scope = unit.describe_function(f, unit.file().name_at(name, line), None, &[])?;
            described.push((b, scope.location(line + 1, 1)));
        }
        let [leaf, middle, root] = [0, 1, 2].map(|index| described[index].1);
        let (place, b) = (leaf.inlined_at(middle)?.inlined_at(root)?, &described[2].0);
        assert_eq!(place, leaf.inlined_at(middle.inlined_at(root)?)?);
        assert!(described[0].0.set_location(place).is_err());
        b.set_location(place)?;
        b.call(m.add_function("work", m.fn_type(m.void(), &[])?)?, &[])?;
        for (b, own) in &described {
            b.set_location(*own)?;
            b.ret_void()?;
        }
        let dump = dwarf(&mut m)?;
        let calls: Vec<_> =
            dump.lines().filter_map(|line| line.split_once("DW_AT_call_line\t")).collect();
        assert!(calls.iter().map(|call| call.1).eq(["(31)", "(21)"]), "{dump}");
        Ok(())
    });
}
