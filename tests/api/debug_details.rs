//! The finer types of debug info, and reading, rewriting and stripping what exists.

use llvm_compat::ErrorKind::{InvalidArgument, InvalidHandle, TypeMismatch};
use llvm_compat::debug::{
    Access, Encoding, Language, Member, Node, Qualifier, Step, Tag, UnitOptions,
};
use llvm_compat::{Builder, Instruction, Module, OptLevel, ParseOptions, Result, Target};

use crate::debug::dwarf;
use crate::harness::{assert_has, assert_refused, define, each_mode, opcodes};

#[test]
fn qualifiers_bounds_and_declarations_reach_the_object() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit("types.cpp", Language::CPP)?;
        let (file, int) = (unit.file(), unit.basic_type("int", 4, Encoding::Signed)?);
        let (handle, late) = (
            unit.declare_union(file.name_at("handle", 1))?,
            unit.declare_struct(file.name_at("late", 2))?,
        );
        let alias = unit.typedef(file.name_at("alias", 3), late)?;
        let holder = unit.struct_type(file.name_at("holder", 4).aligned(64), 256)?;
        assert_refused(
            holder.set_members(&[Member::new("early", alias, 0)]),
            TypeMismatch,
            &["early", "late"],
        );
        assert_refused(unit.array_type(handle, 1), TypeMismatch, &["handle"]);
        assert_refused(late.set_members(&[]), InvalidArgument, &["define"]);
        late.define(12)?;
        late.set_members(&[Member::new("inner", int, 8)])?;
        assert_eq!((alias.size(), handle.size()), (Some(12), None));
        assert_refused(late.define(4), InvalidArgument, &["late"]);
        assert_refused(holder.set_members(&[Member::base(int, 0)]), TypeMismatch, &["derived"]);
        let backwards = std::ops::Range { start: 3, end: 1 };
        assert_refused(unit.array_type_with_bounds(int, &[backwards]), InvalidArgument, &["3..1"]);
        assert_refused(
            unit.array_type_with_bounds(int, &[0..1, i64::MIN..1]),
            InvalidArgument,
            &["large"],
        );

        assert_refused(unit.qualified_type(None, Qualifier::Atomic), TypeMismatch, &["void"]);
        let fixed = unit.qualified_type(Some(int), Qualifier::Const)?;
        let anything = unit.pointer_type(Some(unit.qualified_type(None, Qualifier::Volatile)?))?;
        holder.set_members(&[
            Member::base(late, 16).access(Access::Private),
            Member::new("reference", unit.reference_type(fixed)?, 32).at(file, 77),
            Member::new("moved", unit.rvalue_reference_type(alias)?, 40),
            Member::new("alone", unit.qualified_type(Some(anything), Qualifier::Restrict)?, 48),
            Member::new("named", unit.named_pointer_type("*mut handle", Some(handle), 0)?, 56),
            Member::new("board", unit.array_type_with_bounds(int, &[1..4, -2..3])?, 64),
            Member::new("rest", unit.unsized_array_type(int)?, 256),
        ])?;
        let global = m.add_global("g", m.i8().array(256)?)?;
        global.set_initializer(global.value_type().zero()?)?;
        unit.describe_global(global, file.name_at("shown", 9).linked_as("linked"), holder)?;
        unit.describe_constant(file.name_at("LEAST", 10), fixed, -77)?;
        assert_refused(
            unit.describe_constant(file.name_at("c", 1), late, 0),
            TypeMismatch,
            &["late"],
        );
        #[rustfmt::skip]
        assert_has(&dwarf(&mut m)?, &[
            "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type", "DW_TAG_reference_type",
            "DW_TAG_rvalue_reference_type", "\"*mut handle\"", "DW_AT_declaration\t(true)", "\"inner\"",
            "DW_AT_byte_size\t(0x0c)", "DW_AT_lower_bound\t(1)", "DW_AT_lower_bound\t(-2)",
            "DW_AT_count\t(0x05)", "\"int[]\"", "DW_TAG_inheritance", "DW_ACCESS_private",
            "DW_AT_data_member_location\t(0x10)", "DW_AT_decl_line\t(77)", "DW_AT_alignment\t(64)",
            "DW_AT_linkage_name\t(\"linked\")", "DW_AT_const_value\t(-77)",
        ]);
        Ok(())
    });
}

#[test]
fn the_builder_tells_its_place_even_in_inlined_code() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit("/src/places.c", Language::C)?;
        let (file, int) = (unit.file(), unit.basic_type("int", 4, Encoding::Signed)?);
        let (callee, first, []) = define("callee", m.void(), [])?;
        assert_eq!((first.location(), first.scope(), Builder::new(&m).scope()), (None, None, None));
        let inner = unit.describe_function(callee, file.name_at("callee", 1), None, &[])?;
        assert_eq!((first.scope(), inner.parent(), inner.unit()), (Some(inner), None, Some(unit)));
        first.ret_void()?;

        let (caller, b, [environment]) = define("caller", m.void(), [m.ptr()])?;
        let outer = unit.describe_function(
            caller,
            file.name_at("caller", 10).body_at(11).artificial(),
            None,
            &[],
        )?;
        let call_site = outer.in_file(unit.add_file("/src/body.inc")?)?.location(12, 3);
        b.set_location(inner.block(2, 1).location(3, 4).inlined_at(call_site)?)?;
        let scope = b.scope().unwrap();
        assert_eq!(b.location().unwrap().call_site(), Some(call_site));
        assert_eq!(call_site.scope().file().path().to_str(), Some("/src/body.inc"));
        assert_eq!(scope.parent().unwrap().node(), inner.node());
        b.set_location(scope.location(4, 5))?;
        let slot = b.alloca(m.ptr())?;
        b.declare_variable_via(
            scope.variable("captured", 4, int)?,
            slot,
            &[Step::Deref, Step::Offset(-8)],
        )?;
        b.store(environment, slot)?.volatile()?;
        let call = Instruction::try_from(
            b.call(m.add_function("work", m.fn_type(m.void(), &[m.ptr()])?)?, &[slot])?,
        )?;
        assert_eq!(Builder::before(call)?.location(), call.location());
        assert_refused(
            call.set_location(inner.location(1, 1)),
            InvalidHandle,
            &["callee", "caller"],
        );
        call.clear_location()?;
        assert_eq!(call.location(), Some(outer.location(0, 0)));
        call.set_location(scope.location(5, 1))?;
        outer.variable("unused", 13, int)?.keep().keep();
        b.set_location(outer.location(14, 1))?;
        b.ret_void()?;
        assert_has(&m.to_string(), &["scopeLine: 11"]);
        let parts = [
            "DW_TAG_inlined_subroutine",
            "\"captured\"",
            "DW_OP_deref",
            "\"unused\"",
            "DW_AT_artificial",
        ];
        assert_has(&dwarf(&mut m)?, &parts);
        Ok(())
    });
}

/// As a Rust compiler writes it: shared nodes in a cycle, and members in the order of the source.
const PARSED: &str = r#"
@pair = global i64 0, !dbg !20
define i32 @helper(i32 %x) !dbg !10 {
  call void @llvm.dbg.value(metadata i32 %x, metadata !13, metadata !DIExpression()), !dbg !14
  ret i32 %x, !dbg !14
}
declare void @llvm.dbg.value(metadata, metadata, metadata)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug, globals: !{!20})
!1 = !DIFile(filename: "lib.rs", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair<u32>", file: !1, line: 3, size: 64, align: 32, elements: !{!5, !6})
!5 = !DIDerivedType(tag: DW_TAG_member, name: "high", scope: !4, baseType: !3, size: 32, offset: 32)
!6 = !DIDerivedType(tag: DW_TAG_member, name: "low", scope: !4, baseType: !3, size: 32)
!7 = !DIDerivedType(tag: DW_TAG_typedef, name: "one", baseType: !3)
!8 = !DIDerivedType(tag: DW_TAG_typedef, name: "two", baseType: !3)
!10 = distinct !DISubprogram(name: "helper<T>", linkageName: "mangled", scope: !1, file: !1, line: 7, type: !11, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DISubroutineType(types: !{!7, !8})
!13 = !DILocalVariable(name: "x", arg: 1, scope: !10, file: !1, line: 7, type: !3)
!14 = !DILocation(line: 8, column: 2, scope: !10)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "PAIR", scope: !0, file: !1, line: 5, type: !4, isLocal: false, isDefinition: true)
"#;

fn parsed(like: &Module) -> Result<Module> {
    Module::parse_with(PARSED, &ParseOptions::new().pointers(like.pointers()))
}

fn find<'m>(m: &'m Module, name: &str) -> Node<'m> {
    m.debug_nodes().into_iter().find(|node| node.name() == name).unwrap()
}

#[test]
fn parsed_debug_info_is_read_and_rewritten() {
    each_mode(|m| {
        let mut m = parsed(&m)?;
        let mut names: Vec<_> = m.debug_nodes().iter().map(|node| node.name()).collect();
        names.retain(|name| !name.is_empty());
        names.sort();
        assert_eq!(
            names,
            ["PAIR", "Pair<u32>", "helper<T>", "high", "lib.rs", "low", "one", "two", "u32", "x"]
        );
        let (helper, global) = (m.find_function("helper").unwrap(), m.find_global("pair").unwrap());
        let (function, variable) = (helper.debug_node().unwrap(), global.debug_node().unwrap());
        let (pair, [one, two]) =
            (variable.ty().unwrap(), ["one", "two"].map(|name| find(&m, name)));
        assert_eq!(
            (pair.tag(), pair.line(), pair.size_in_bits(), pair.alignment_in_bits()),
            (Tag::STRUCT, 3, 64, 32)
        );
        assert_eq!(pair.file().unwrap().path().to_str(), Some("/src/lib.rs"));
        assert_eq!(function.ty().unwrap().signature(), [Some(one), Some(two)]);
        assert_eq!(
            (function.linkage_name(), find(&m, "x").parent()),
            ("mangled".into(), Some(function))
        );
        let [high, low] = pair.members().try_into().unwrap();
        assert_eq!((high.offset_in_bits(), high.parent(), high.as_type()), (32, Some(pair), None));

        let before = m.to_string();
        assert_refused(pair.rearrange_members(&[low, one]), InvalidArgument, &["one", "Pair<u32>"]);
        assert_refused(pair.rearrange_members(&[low, low]), InvalidArgument, &["twice"]);
        assert_refused(one.rearrange_members(&[]), InvalidArgument, &["no struct"]);
        assert_refused(variable.set_name(""), InvalidArgument, &["empty"]);
        assert_refused(function.ty().unwrap().set_name("f"), InvalidArgument, &["no name"]);
        assert_refused(pair.set_local(true), InvalidArgument, &["definition"]);
        assert_refused(pair.set_linkage_name("p"), InvalidArgument, &["no function"]);
        assert_eq!(m.to_string(), before);

        pair.rearrange_members(&[low, high])?;
        pair.set_name("Pair_u32_")?;
        low.set_name("first")?;
        // The two become alike, and both handles must stay good.
        two.set_name("one")?;
        assert_eq!([one.name(), two.name()], ["one", "one"]);
        for (node, name) in [(function, "helper_T_"), (variable, "RENAMED")] {
            node.set_name(name)?;
            node.set_linkage_name("")?;
            node.set_local(true)?;
            assert!(node.is_local());
        }
        let unit = m.debug_units()[0];
        unit.describe_constant(unit.file().name_at("ADDED", 1), one.as_type().unwrap(), 4)?;
        let end = helper.entry().unwrap().instructions().next().unwrap();
        end.set_location(helper.debug_scope().unwrap().location(99, 1))?;

        assert_eq!(find(&m.try_clone()?, "Pair_u32_").members()[0].name(), "first");
        let dump = dwarf(&mut m)?;
        assert_has(&dump, &["\"Pair_u32_\"", "\"helper_T_\"", "\"RENAMED\"", "\"ADDED\""]);
        assert!(dump.find("\"first\"").unwrap() < dump.find("\"high\"").unwrap());
        assert!(
            !["DW_AT_external", "mangled", "\"PAIR\""].iter().any(|gone| dump.contains(gone)),
            "{dump}"
        );
        Ok(())
    });
}

#[test]
fn stripping_leaves_the_code() {
    each_mode(|m| {
        let mut m = parsed(&m)?;
        let unit = m.add_debug_unit("more.c", Language::C)?;
        let (f, b, [x]) = define("unfinished", m.void(), [m.f32().pointer()])?;
        let scope = unit.describe_function(f, unit.file().name_at("unfinished", 1), None, &[])?;
        b.set_location(scope.location(1, 1))?;
        let first = b.load(m.i8(), x)?;
        b.assign_variable(scope.variable("v", 1, unit.pointer_type(None)?)?, first)?;
        unit.describe_global(
            m.add_global("g", m.i8())?,
            unit.file().name_at("g", 1),
            unit.pointer_type(None)?,
        )?;
        let (id, code) = (f.id(), opcodes(b.block()));

        assert!(m.strip_debug_info());
        let entry = m.function(id)?.entry().unwrap();
        assert_eq!(opcodes(entry), code);
        Builder::at_end(entry).ret_void()?;
        let text = m.to_string();
        assert!(
            m.debug_nodes().is_empty() && !text.contains("dbg") && !text.contains("!DI"),
            "{text}"
        );
        assert!(!m.strip_debug_info());
        m.optimize(&Target::host()?, OptLevel::O1)
    });
}

#[test]
fn a_unit_of_lines_has_no_variables() {
    each_mode(|mut m| {
        let unit = m.add_debug_unit(
            "lean.c",
            UnitOptions::new(Language::C).flags("-g1").lines_only(true),
        )?;
        let (f, b, [x]) = define("f", m.i32(), [m.i32()])?;
        let scope = unit.describe_function(f, unit.file().name_at("f", 1), None, &[])?;
        b.set_location(scope.location(2, 1))?;
        b.assign_variable(
            scope.param(0, "argument", 1, unit.basic_type("int", 4, Encoding::Signed)?)?,
            x,
        )?;
        b.ret(x)?;
        assert_has(&m.to_string(), &["flags: \"-g1\"", "LineTablesOnly"]);
        let dump = dwarf(&mut m)?;
        assert!(dump.contains("lean.c") && !dump.contains("argument"), "{dump}");
        Ok(())
    });
}

#[test]
fn languages_are_those_that_llvm_names() {
    let m = Module::new("languages");
    for (language, name) in [
        (Language::ADA, "Ada95"),
        (Language::D, "D"),
        (Language::FORTRAN, "Fortran95"),
        (Language::GO, "Go"),
        (Language::HASKELL, "Haskell"),
        (Language::JAVA, "Java"),
        (Language::JULIA, "Julia"),
        (Language::OBJECTIVE_C, "ObjC"),
        (Language::OCAML, "OCaml"),
        (Language::OPENCL, "OpenCL"),
        (Language::PASCAL, "Pascal83"),
        (Language::PYTHON, "Python"),
        (Language::SWIFT, "Swift"),
    ] {
        let unit = m.add_debug_unit(name, language).unwrap();
        assert_has(&unit.as_metadata().to_string(), &[&format!("language: DW_LANG_{name},")]);
    }
    m.verify().unwrap();
}
