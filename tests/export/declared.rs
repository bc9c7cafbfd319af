//! An export for LLVM 14 has the types that the same source builds there in typed mode. Each test
//! states these once: hosts with a typed mode must print them, and every host must export them.

use llvm_compat::{Builder, Dialect, IntPredicate, Module, OptLevel, Pointers, Result, Target};

use crate::readers::Subject;

/// The struct bodies, variables and function signatures in a module's text, without attributes.
fn declarations(text: &str) -> Vec<String> {
    let is_declaration = |line: &&str| {
        ["%", "@", "define ", "declare "].iter().any(|start| line.starts_with(start))
            && !line.contains("@llvm.")
    };
    let plain = |line: &str| {
        let line = line.split(" #").next().unwrap().trim_end_matches(" {");
        let hints =
            ["nocapture", "nofree", "readonly", "readnone", "writeonly", "local_unnamed_addr"];
        line.split(' ').filter(|word| !hints.contains(word)).collect::<Vec<_>>().join(" ")
    };
    let mut lines: Vec<_> = text.lines().filter(is_declaration).map(plain).collect();
    lines.sort();
    lines
}

fn exported(module: &Module) -> String {
    let subject = Subject::new(14, &module.export(Dialect::llvm(14).unwrap()).unwrap());
    subject.verify().unwrap();
    subject.disassemble().unwrap()
}

/// What `define` builds in each mode of the host, once its types have been checked.
#[track_caller]
fn assert_types(define: fn(&Module) -> Result<()>, expected: &str) -> Vec<Module> {
    let expected: Vec<_> = expected.lines().map(str::trim).collect();
    let expected = declarations(&expected.join("\n"));
    let mut modules = Vec::new();
    for &mode in Pointers::available() {
        let module = Module::with_pointers("declared", mode).unwrap();
        module.set_target(&Target::host().unwrap()).unwrap();
        define(&module).unwrap();
        if mode == Pointers::Typed {
            assert_eq!(declarations(&module.to_string()), expected, "as built");
        }
        assert_eq!(declarations(&exported(&module)), expected, "exported from {mode} mode");
        modules.push(module);
    }
    modules
}

/// The function of `examples/tour.rs`.
fn define_sum(module: &Module) -> Result<()> {
    let (float, long) = (module.f32(), module.i64());
    let sum = module.add_function("sum", module.fn_type(float, &[float.pointer(), long])?)?;
    let [entry, body, done] = ["entry", "body", "done"].map(|name| sum.add_block(name));
    Builder::at_end(entry).br(body)?;

    let b = Builder::at_end(body);
    let (i, total) = (b.phi(long)?, b.phi(float)?);
    let next_total = b.fadd(total, b.load(float, b.gep(float, sum.param(0)?, &[i.into()])?)?)?;
    let next_i = b.add(i, module.constant(1_i64))?;
    b.cond_br(b.icmp(IntPredicate::Ult, next_i, sum.param(1)?)?, body, done)?;
    for (phi, next) in [(i, next_i), (total, next_total)] {
        phi.add_incoming(next.ty().zero()?, entry)?;
        phi.add_incoming(next, body)?;
    }
    Builder::at_end(done).ret(next_total)?;
    Ok(())
}

#[test]
fn the_tour_keeps_its_types() {
    for module in assert_types(define_sum, "define float @sum(float* %0, i64 %1)") {
        assert!(!exported(&module).contains("bitcast"));
    }
}

/// Structs that point to each other and to functions, with uses that would mislead inference.
fn define_tree(module: &Module) -> Result<()> {
    let (int, bytes) = (module.i32(), module.ptr());
    let [node, owner, unused] = ["node", "owner", "unused"].map(|name| module.add_struct(name));
    let (node, owner, unused) = (node?, owner?, unused?);
    let visitor = module.fn_type(int, &[node.pointer(), bytes])?;
    node.set_fields(&[node.pointer().array(2)?, owner.pointer(), visitor.pointer(), bytes])?;
    owner.set_packed_fields(&[module.i8(), node.pointer().pointer(), unused.pointer_in(1)?])?;

    let count = module.add_function("count", visitor)?;
    let root = module.add_global("root", node)?;
    let children = module.const_gep(node, root, &[module.constant(0), module.constant(0)])?;
    let fields =
        [node.pointer().array(2)?.zero()?, owner.pointer().zero()?, count.into(), bytes.zero()?];
    root.set_initializer(node.const_aggregate(&fields)?)?;
    module.add_global("children", children.ty())?.set_initializer(children)?;
    module.add_global("visitors", visitor.pointer().array(1)?)?;
    let pair = module.struct_type(&[owner.pointer(), module.f64().pointer().vector(2)?])?;
    module.add_function("split", module.variadic_fn_type(pair, &[visitor.pointer().pointer()])?)?;

    let b = Builder::at_end(count.add_block("entry"));
    let (this, raw) = (count.param(0)?, count.param(1)?);
    let visit = b.load(visitor.pointer(), b.struct_gep(node, this, 2)?)?;
    let other = b.cast_pointer(raw, node.pointer())?;
    b.store(b.cast_pointer(other, bytes)?, b.struct_gep(node, other, 3)?)?;
    b.ret(b.call_indirect(visitor, visit, &[other, raw])?)?;
    Ok(())
}

const TREE: &str = "
    %node = type { [2 x %node*], %owner*, i32 (%node*, i8*)*, i8* }
    %owner = type <{ i8, %node**, %unused addrspace(1)* }>
    %unused = type opaque
    @root = global %node { [2 x %node*] zeroinitializer, %owner* null, i32 (%node*, i8*)* @count, i8* null }
    @children = global [2 x %node*]* getelementptr inbounds (%node, %node* @root, i32 0, i32 0)
    @visitors = external global [1 x i32 (%node*, i8*)*]
    define i32 @count(%node* %0, i8* %1)
    declare { %owner*, <2 x double*> } @split(i32 (%node*, i8*)**, ...)";

#[test]
fn recursive_structs_and_function_pointers_keep_their_types() {
    assert_types(define_tree, TREE);
}

#[test]
fn declared_types_outlast_passes_copies_and_linking() {
    for module in assert_types(define_tree, TREE) {
        let mut linked = Module::with_pointers("linked", module.pointers()).unwrap();
        linked.link(&module.try_clone().unwrap()).unwrap();
        linked.optimize(&Target::host().unwrap(), OptLevel::O2).unwrap();
        let kept = declarations(&exported(&linked));
        let starts = [
            "%node = type { [2 x %node*], %owner*, i32 (%node*, i8*)*, i8* }",
            "%owner = type <{ i8, %node**, %unused addrspace(1)* }>",
            "@children = global [2 x %node*]* ",
            "define i32 @count(%node* %0, i8* %1)",
        ];
        for start in starts {
            assert!(kept.iter().any(|line| line.starts_with(start)), "no `{start}` in {kept:#?}");
        }
    }
}
