//! Importing from other modules, and ids that outlast passes.

use llvm_compat::ErrorKind::{
    DuplicateSymbol, InvalidArgument, InvalidHandle, TypeMismatch, Unsupported,
};
use llvm_compat::{
    Attribute, CallingConvention, Jit, Linkage, Module, OptLevel, ParseOptions, Pointers, Result,
    Target, ThreadLocal, Value, Visibility,
};

use crate::harness::{assert_has, assert_refused, define, each_mode, ints, new_module};

/// Has the type `node`, a list of two, and `weigh`, which takes a node in memory.
fn library(m: &Module) -> Result<()> {
    let node = m.add_struct("node")?;
    node.set_fields(&[m.i64(), node.pointer(), m.i8().pointer(), m.i64()])?;
    let last = m.add_global("last", node)?;
    last.set_initializer(node.const_aggregate(&[
        m.constant(30_i64),
        m.ptr().zero()?,
        m.add_string("z"),
        m.constant(0_i64),
    ])?)?;

    let (weigh, b, [at]) = define("weigh", m.i64(), [node.pointer()])?;
    weigh.param_attributes(0)?.add(Attribute::ByVal(node))?;
    weigh.set_calling_convention(CallingConvention::FAST)?;
    let letter = b.load(m.i8(), b.load(m.i8().pointer(), b.struct_gep(node, at, 2)?)?)?;
    let own = b.load(m.i64(), at)?;
    b.store(m.constant(0_i64), at)?;
    b.ret(b.add(own, b.zext(letter, m.i64())?)?).map(drop)
}

/// Has `sum`, which weighs a node, its successor, and then the first again.
fn middle(m: &Module, library: &Module) -> Result<()> {
    let node = m.import_type(library.find_struct("node").unwrap())?;
    let weigh = m.import_function(library.find_function("weigh").unwrap())?;
    let (_, b, [first]) = define("sum", m.i64(), [node.pointer()])?;
    let second = b.load(node.pointer(), b.struct_gep(node, first, 1)?)?;
    let both = b.add(b.call(weigh, &[first])?, b.call(weigh, &[second])?)?;
    b.ret(b.add(both, b.call(weigh, &[first])?)?).map(drop)
}

fn program(m: &Module, middle: &Module, library: &Module) -> Result<()> {
    let sum = m.import_function(middle.find_function("sum").unwrap())?;
    let (theirs, last) =
        (library.find_struct("node").unwrap(), library.find_global("last").unwrap());
    let fields =
        [library.constant(1000_i64), last.into(), library.add_string("a"), library.constant(0_i64)];
    let contents = m.import_constant(theirs.const_aggregate(&fields)?)?;
    assert_eq!(Some(contents.ty()), sum.param(0)?.ty().pointee());
    let first = m.add_global("first", contents.ty())?;
    first.set_initializer(contents)?;
    let (_, b, []) = define("run", m.i64(), [])?;
    b.ret(b.call(sum, &[first.into()])?).map(drop)
}

#[test]
fn a_program_of_modules_that_share_types_runs() -> Result<()> {
    let modes = Pointers::available();
    for (&outer, &inner) in modes.iter().flat_map(|a| modes.iter().map(move |b| (a, b))) {
        let parts = [new_module(outer)?, new_module(inner)?, new_module(outer)?];
        library(&parts[0])?;
        middle(&parts[1], &parts[0])?;
        program(&parts[2], &parts[1], &parts[0])?;

        let mut whole = new_module(inner)?;
        parts.iter().try_for_each(|part| whole.link(part))?;
        assert_eq!(whole.structs(), [whole.find_struct("node").unwrap()]);
        whole.optimize(&Target::host()?, OptLevel::O2)?;
        for modules in [vec![whole], parts.into()] {
            let jit = Jit::new()?;
            for module in modules {
                jit.add(module)?;
            }
            // SAFETY: it only reads the two nodes.
            let result = unsafe { jit.function::<extern "C" fn() -> i64>("run")?.call() };
            assert_eq!(result, 2 * (1000 + i64::from(b'a')) + 30 + i64::from(b'z'));
        }
    }
    Ok(())
}

#[test]
fn types_keep_their_pointees_and_follow_their_source() {
    each_mode(|m| {
        let source = Module::new("source");
        let (outer, late) = (source.add_struct("outer")?, source.add_struct("late")?);
        let callback = source.variadic_fn_type(source.void(), &[late.pointer_in(2)?])?;
        outer.set_packed_fields(&[callback.pointer(), source.bf16().vector(2)?.array(3)?])?;
        let own = m.import_type(outer)?;
        let shown = |ty: llvm_compat::Type<'_>| format!("{:?}", ty.fields());
        assert_eq!((shown(own), own.is_packed()), (shown(outer), true));
        assert_eq!((m.import_type(outer)?, m.import_type(own)?), (own, own));
        assert_eq!(m.import_type(source.token())?, m.token());

        assert!(!m.find_struct("late").unwrap().is_sized());
        late.set_fields(&[outer])?;
        m.import_type(outer)?;
        assert_eq!(m.find_struct("late").unwrap().fields(), Some(&[own][..]));

        let (mut deep, mut constant) = (source.i8(), source.constant(1_u8));
        for _ in 0..5_000 {
            constant = deep.const_array(&[constant])?;
            deep = constant.ty();
        }
        let first = m.import_constant(constant)?;
        assert_eq!(std::iter::successors(Some(first), |it| it.element(0)).count(), 5_001);
        Ok(())
    });
}

#[test]
fn constants_and_declarations_arrive_whole() {
    each_mode(|m| {
        let s = new_module(Pointers::default())?;
        let row = s.i16().array(3)?;
        let counter = s.add_global_in("counter", row, 1)?;
        counter.set_initializer(ints(row, &[1, 2, 3])?)?;
        counter.set_linkage(Linkage::WeakOdr)?;
        counter.set_visibility(Visibility::Hidden)?;
        counter.set_alignment(32)?;
        let inside = s.const_in_bounds_gep(row, counter, &[s.constant(0), s.constant(2)])?;
        for constant in [
            s.int(200)?.const_bits(&[1, 2, 3])?,
            s.x86_f80().const_float(-0.0)?,
            ints(row, &[1, -2, 3])?,
            s.const_packed_struct(&[s.i8().undef()?, s.f32().poison()?, s.constant(true)])?,
            s.const_vector(&[s.constant(0.5), s.f64().undef()?])?,
            s.i32().scalable_vector(2)?.const_int(7)?,
            s.i8().array(1 << 40)?.zero()?,
        ] {
            assert_eq!(m.import_constant(constant)?.to_string(), constant.to_string());
        }
        let own = m.import_constant(inside)?;
        let (declared, offset) = own.to_address().unwrap();
        assert_eq!((offset, own.ty().pointee()), (4, Some(m.i16())));
        assert_eq!(
            declared.to_string(),
            "@counter = external hidden addrspace(1) global [3 x i16], align 32"
        );
        assert_eq!(m.import_constant(inside.const_coerce(s.i64())?)?, own.const_coerce(m.i64())?);

        let errno = s.add_global("errno", s.i32())?;
        errno.set_thread_local(Some(ThreadLocal::InitialExec));
        errno.set_linkage(Linkage::ExternalWeak)?;
        assert_eq!(m.import_global(errno)?.to_string(), errno.to_string());

        let (f, b, [x]) = define("f", s.i8(), [s.i8()])?;
        b.ret(b.count_ones(x)?)?;
        f.result_attributes().add(Attribute::SignExtend)?;
        f.attributes().add(Attribute::NoMemoryAccess)?.add(Attribute::String("key", "value"))?;
        let alias = m.import_symbol(s.add_alias("alias", f)?)?.as_function().unwrap();
        assert!(alias.is_declaration() && alias.result_attributes().has(Attribute::SignExtend));
        assert_eq!(
            format!("{:?}", alias.attributes().to_vec()),
            format!("{:?}", f.attributes().to_vec())
        );
        let count = s.find_function("llvm.ctpop.i8").unwrap();
        assert_eq!(m.import_function(count)?.name(), count.name());
        m.verify()
    });
}

#[test]
fn a_function_with_a_jump_table_has_a_valid_declaration() {
    each_mode(|m| {
        let source = Module::parse("define void @f() unnamed_addr jumptable cold { ret void }")?;
        let own = m.import_function(source.find_function("f").unwrap())?;
        assert_eq!(
            own.attributes().named().iter().map(|it| it.name()).collect::<Vec<_>>(),
            ["cold"]
        );
        m.verify()
    });
}

#[test]
fn parsed_modules_are_sources_too() {
    let text = "%big = type { i64, i64, i64 }  %0 = type { i8 }
        declare void @make(%big* sret(%big))  @anonymous = external global %0
        @ring = private unnamed_addr constant i8* bitcast (i8** @ring to i8*)
        @label = global i8* blockaddress(@jump, %there)
        define void @jump() { br label %there  there: ret void }";
    let modes = Pointers::available();
    for (&from, &to) in modes.iter().flat_map(|a| modes.iter().map(move |b| (a, b))) {
        let s = Module::parse_with(text, &ParseOptions::new().pointers(from)).unwrap();
        let (m, global) = (new_module(to).unwrap(), |name| s.find_global(name).unwrap());
        let make = m.import_function(s.find_function("make").unwrap()).unwrap();
        assert_has(&make.to_string(), &["sret(%big)"]);
        let ring = m.import_constant(global("ring")).unwrap().as_global().unwrap();
        assert_eq!(ring.initializer(), Some(ring.into()));
        assert_refused(m.import_global(global("anonymous")), Unsupported, &["parsed"]);
        let label = global("label").initializer().unwrap();
        assert_refused(m.import_constant(label), Unsupported, &["blockaddress"]);
        m.verify().unwrap();
    }
}

#[test]
fn a_failed_import_changes_nothing() {
    each_mode(|m| {
        let s = Module::new("source");
        let [new, clash, ring, holder] =
            ["new", "clash", "ring", "holder"].map(|it| s.add_struct(it).unwrap());
        new.set_fields(&[clash.pointer()])?;
        clash.set_fields(&[s.i32()])?;
        ring.set_fields(&[holder])?;
        m.add_struct("clash")?.set_fields(&[m.f32()])?;
        m.add_struct("holder")?.set_fields(&[m.add_struct("ring")?.array(2)?])?;
        m.add_global("taken", m.i8())?;
        m.add_function("fast", m.fn_type(m.void(), &[])?)?
            .set_calling_convention(CallingConvention::FAST)?;
        let [fine, taken, local] =
            ["fine", "taken", "local"].map(|it| s.add_global(it, s.i32()).unwrap());
        local.set_linkage(Linkage::Internal)?;
        let (fast, _, []) = define("fast", s.void(), [])?;
        let (narrow, _, [_]) = define("narrow", s.void(), [s.i8()])?;
        narrow.param_attributes(0)?.add(Attribute::SignExtend)?;
        m.add_function("narrow", m.fn_type(m.void(), &[m.i8()])?)?;
        let (_, _, [parameter]) = define("f", s.void(), [s.i8()])?;

        let before = m.to_string();
        assert_refused(
            m.import_type(new),
            TypeMismatch,
            &["%clash", "{ i32 }", "{ float }", "source"],
        );
        assert_refused(m.import_type(ring), TypeMismatch, &["%ring", "itself"]);
        assert_refused(m.import_global(taken), DuplicateSymbol, &["taken", "i8*", "i32*"]);
        assert_refused(m.import_function(fast), DuplicateSymbol, &["conventions"]);
        assert_refused(m.import_function(narrow), DuplicateSymbol, &["narrow", "signext"]);
        let both = s.const_struct(&[s.add_string("text"), fine.into(), Value::from(local)])?;
        assert_refused(m.import_constant(both), InvalidArgument, &["local", "source"]);
        assert_refused(m.import_constant(parameter), InvalidArgument, &["constant"]);
        assert_eq!(m.to_string(), before);
        assert!(
            m.find_struct("new").is_none() && m.find_struct("ring").unwrap().fields().is_none()
        );
        Ok(())
    });
}

#[test]
fn type_ids_last_through_passes_and_linking() {
    each_mode(|mut m| {
        library(&m)?;
        let node = m.find_struct("node").unwrap();
        let types = [node, node.pointer().array(2)?, m.add_struct("unused")?.pointer(), m.ptr()];
        let (ids, shown) = (types.map(|ty| ty.id()), types.map(|ty| ty.to_string()));
        assert_ne!(node.pointer().id(), m.ptr().id());
        m.optimize(&Target::host()?, OptLevel::O2)?;
        m.link(&new_module(m.pointers())?)?;
        m.emit_object(&Target::host()?)?;
        assert_eq!(ids.map(|id| m.ty(id).unwrap().to_string()), shown);
        assert_eq!(m.ty(ids[0])?, m.find_global("last").unwrap().value_type());
        assert_eq!(m.ty(ids[0])?.fields().unwrap()[1].pointee().map(|ty| ty.id()), Some(ids[0]));
        assert_refused(m.try_clone()?.ty(ids[0]), InvalidHandle, &["another module"]);
        Ok(())
    });
}
