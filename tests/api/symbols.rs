//! Functions, variables and aliases as symbols, and their ids.

use llvm_compat::{
    Attribute, Call, CallingConvention, ComdatKind, DllStorage, ErrorKind, Global, Jit, Linkage,
    Module, OptLevel, ParseOptions, Target, ThreadLocal, Visibility,
};

use crate::harness::{assert_has, define, each_mode, ints, new_module, probe};

#[test]
fn properties_are_set_and_read() {
    each_mode(|m| {
        let g = m.add_global("g", m.i32().array(1)?)?;
        g.set_linkage(Linkage::ExternalWeak)?;
        assert_has(&g.to_string(), &["extern_weak global"]);
        g.set_initializer(g.value_type().zero()?)?;
        for (linkage, keyword) in [
            (Linkage::AvailableExternally, "available_externally"),
            (Linkage::LinkOnceAny, "linkonce"),
            (Linkage::LinkOnceOdr, "linkonce_odr"),
            (Linkage::WeakAny, "weak"),
            (Linkage::WeakOdr, "weak_odr"),
            (Linkage::Appending, "appending"),
            (Linkage::Common, "common"),
            (Linkage::Internal, "internal"),
            (Linkage::Private, "private"),
            (Linkage::External, "="),
        ] {
            g.set_linkage(linkage)?;
            assert_eq!(g.linkage(), linkage);
            assert_has(&g.to_string(), &[&format!("{keyword} global")]);
            m.verify()?;
        }
        for (model, keyword) in [
            (ThreadLocal::GeneralDynamic, "thread_local "),
            (ThreadLocal::LocalDynamic, "(localdynamic)"),
            (ThreadLocal::InitialExec, "(initialexec)"),
            (ThreadLocal::LocalExec, "(localexec)"),
        ] {
            g.set_thread_local(Some(model));
            assert_eq!(g.thread_local(), Some(model));
            assert_has(&g.to_string(), &[keyword]);
        }
        g.set_thread_local(None);
        assert_eq!(g.alignment(), None);
        g.set_visibility(Visibility::Protected)?;
        g.set_section(".mine")?;
        g.set_alignment(64)?;
        g.set_comdat("group", ComdatKind::NoDeduplicate)?;
        g.set_unnamed_address(true);
        g.set_read_only(true);
        g.rename("a \"name\"")?;
        assert_eq!(
            (g.visibility(), g.section(), g.alignment()),
            (Visibility::Protected, ".mine".into(), Some(64))
        );
        let exported = m.add_global("exported", m.i8())?;
        let facts = |g: Global<'_>| {
            (g.comdat(), [g.has_unnamed_address(), g.is_dso_local(), g.is_externally_initialized()])
        };
        assert_eq!(
            facts(g),
            (Some(("group".into(), ComdatKind::NoDeduplicate)), [true, true, false])
        );
        assert_eq!(facts(exported), (None, [false; 3]));
        exported.set_dll_storage(DllStorage::Export)?;
        exported.set_dso_local(true);
        exported.set_externally_initialized(true);
        assert_eq!(facts(exported), (None, [false, true, true]));
        assert_has(
            &m.to_string(),
            &[
                "$group = comdat nodeduplicate",
                r#"@"a \22name\22" = protected unnamed_addr constant [1 x i32] zeroinitializer, section ".mine", comdat($group), align 64"#,
                "@exported = external dso_local dllexport externally_initialized global i8",
            ],
        );
        m.verify()
    });
}

#[test]
fn aliases_and_thread_locals_run() {
    probe(|m, p| {
        let row = m.add_global("row", m.i32().array(2)?)?;
        row.set_initializer(ints(row.value_type(), &[1, 2])?)?;
        let second = m.add_alias("second", m.const_gep(m.i32(), row, &[m.constant(1)])?)?;
        p.sees(p.load(m.i32(), second)?, 2);
        let (f, b, []) = define("f", m.i32(), [])?;
        b.ret(m.constant(3))?;
        let alias = m.add_alias("g", f)?;
        assert_eq!(alias.aliasee(), Some(f.into()));
        p.sees(p.call_indirect(alias.value_type(), alias, &[])?, 3);
        let names: Vec<_> = m.symbols().map(|symbol| symbol.name()).collect();
        assert_eq!(names, ["row", "probe", "f", "second", "g"]);

        let own = m.add_global("own", m.i32())?;
        own.set_initializer(m.constant(4))?;
        own.set_thread_local(Some(ThreadLocal::GeneralDynamic));
        p.sees(p.load(m.i32(), own)?.volatile()?, 4);
        Ok(())
    });
}

#[test]
fn constructors_run_by_priority() {
    each_mode(|m| {
        m.add_global("digits", m.i32())?.set_initializer(m.constant(0))?;
        for (digit, priority) in [(2, 200), (1, 100), (3, 65535), (4, 0)] {
            let digits = m.find_global("digits").unwrap();
            let (f, b, []) = define(&format!("append{digit}"), m.void(), [])?;
            let shifted = b.mul(b.load(m.i32(), digits)?, m.constant(10))?;
            b.store(b.add(shifted, m.constant(digit))?, digits)?;
            b.ret_void()?;
            if digit == 4 {
                m.add_destructor(f, priority)?
            } else {
                m.add_constructor(f, priority)?
            }
            if digit == 1 {
                m.verify()?;
            }
        }
        let jit = Jit::new()?;
        jit.add(m)?;
        // SAFETY: they only change `digits`, which is an `i32`.
        unsafe {
            jit.run_constructors()?;
            jit.run_destructors();
            assert_eq!(*jit.address("digits")?.cast::<i32>(), 1234);
        }
        Ok(())
    });
}

#[test]
fn the_lists_of_parsed_ir_grow_out_of_sight() {
    each_mode(|m| {
        let parse =
            |text: &str| Module::parse_with(text, &ParseOptions::new().pointers(m.pointers()));
        let lists = "%entry = type { i32, void ()*, i8* }
            @llvm.global_ctors = appending global [1 x %entry] [%entry { i32 5, void ()* @f, i8* null }]
            @llvm.used = appending global [1 x i8*] [i8* @a], section \"llvm.metadata\"
            @a = internal global i8 1
            @b = internal global i16 2
            @c = internal global i32 3
            define void @f() { ret void }\n";
        let mut m = parse(lists)?;
        assert!(m.find_symbol("llvm.used").is_none());
        for global in m.globals().skip(1) {
            global.keep()?;
            m.add_constructor(m.find_function("f").unwrap(), 6)?;
            m.verify()?;
        }
        assert_eq!(m.globals().map(|global| global.name()).collect::<Vec<_>>(), ["a", "b", "c"]);
        assert_has(&m.to_string(), &["@llvm.global_ctors = appending global [3 x %entry]"]);

        let [late, heir] = ["late", "heir"].map(|name| m.add_global(name, m.i8()).unwrap().id());
        m.symbol(late)?.keep()?;
        assert_has(m.remove_symbol(late).unwrap_err().message(), &["used"]);
        m.symbol(late)?.keep()?;
        m.replace_symbol(late, heir)?;
        m.run_passes(&Target::host()?, "globaldce")?;
        assert_eq!(m.globals().count(), 4);

        for mention in
            ["!n = !{!0} !0 = !{[1 x i8*]* @llvm.used}", "@p = global [1 x i8*]* @llvm.used"]
        {
            assert_eq!(parse(&(lists.to_owned() + mention)).unwrap_err().kind(), ErrorKind::Parse);
        }
        Ok(())
    });
}

#[test]
fn linking_joins_the_lists_and_they_grow_on() {
    fn add_routine(m: &Module, name: &str) -> llvm_compat::Result<()> {
        let (f, b, []) = define(name, m.void(), [])?;
        b.ret_void()?;
        m.add_constructor(f, 1)?;
        f.keep()
    }
    each_mode(|mut m| {
        let other = new_module(m.pointers())?;
        add_routine(&m, "first")?;
        add_routine(&other, "second")?;
        m.link(&other)?;
        add_routine(&m, "third")?;
        let lists =
            ["@llvm.global_ctors = appending global [3 x", "@llvm.used = appending global [3 x"];
        assert_has(&Module::parse(m.to_bitcode()?)?.to_string(), &lists);
        Ok(())
    });
}

#[test]
fn a_call_through_an_alias_passes_as_the_function_takes() {
    probe(|m, p| {
        let row = m.i64().array(4)?;
        let (f, b, [copy]) = define("f", m.i64(), [row.pointer()])?;
        f.param_attributes(0)?.add(Attribute::ByVal(row))?;
        b.ret(b.load(m.i64(), copy)?)?;
        let alias = m.add_alias("outer", m.add_alias("inner", f)?)?;
        let (ty, given) = (m.fn_type(m.i64(), &[m.ptr()])?, p.local(ints(row, &[9, 8, 7, 6])?)?);
        let early = p.call_indirect(ty, alias, &[given])?;
        f.set_calling_convention(CallingConvention::FAST)?;
        for result in [early, p.call_indirect(f.value_type(), alias, &[given])?] {
            let call = Call::try_from(result)?;
            assert_eq!(
                (call.callee()?, call.calling_convention()),
                (*alias, CallingConvention::FAST)
            );
            assert!(call.set_calling_convention(CallingConvention::C).is_err());
            p.sees(result, 9_u64);
        }
        Ok(())
    });
}

#[test]
fn calls_follow_an_alias_to_a_new_function() {
    each_mode(|mut m| {
        let [old, new] = ["old", "new"].map(|name| {
            let (f, b, []) = define(name, m.void(), []).unwrap();
            b.ret_void().unwrap();
            f
        });
        new.set_calling_convention(CallingConvention::COLD)?;
        let (caller, b, []) = define("caller", m.void(), [])?;
        b.ret(b.call_indirect(old.value_type(), m.add_alias("alias", old)?, &[])?)?;
        let [old, new, caller] = [old, new, caller].map(|function| function.id());
        m.replace_symbol(old, new)?;
        assert_has(&m.function(caller)?.to_string(), &["call coldcc void @alias()"]);
        Ok(())
    });
}

#[test]
fn ids_outlast_passes() {
    each_mode(|mut m| {
        let [kept, dropped] = ["kept", "dropped"].map(|name| {
            let global = m.add_global(name, m.f32().pointer()).unwrap();
            global.set_initializer(m.ptr().zero().unwrap()).unwrap();
            global.set_linkage(Linkage::Internal).unwrap();
            global.id()
        });
        m.symbol(kept)?.keep()?;
        m.optimize(&Target::host()?, OptLevel::O1)?;
        assert_eq!(m.global(kept)?.value_type().pointee(), Some(m.f32()));
        assert_eq!(m.global(dropped).unwrap_err().kind(), ErrorKind::NotFound);
        Ok(())
    });
}

#[test]
fn a_function_is_replaced_by_one_with_other_pointees() {
    each_mode(|mut m| {
        let row = m.i64().array(4)?;
        let (old, b, _) = define("old", m.i64(), [m.ptr()])?;
        let label = old.add_block("label");
        b.indirect_br(label.address()?, &[label])?;
        b.move_to(label)?;
        b.ret(m.constant(0_u64))?;
        let (new, b, [copy]) = define("new", m.i64(), [row.pointer()])?;
        new.set_calling_convention(CallingConvention::FAST)?;
        new.param_attributes(0)?.add(Attribute::ByVal(row))?;
        b.ret(b.load(m.i64(), copy)?)?;
        let (_, b, [given]) = define("caller", m.i64(), [m.ptr()])?;
        b.ret(b.call(old, &[given])?)?;
        let (old, new) = (old.id(), new.id());
        m.replace_symbol(old, new)?;
        assert!(m.find_function("old").is_none());

        let mut spare = m.try_clone()?;
        let [caller, new] = ["caller", "new"].map(|name| spare.find_function(name).unwrap().id());
        spare.remove_definition(caller)?;
        spare.remove_symbol(new)?;
        assert!(spare.functions().map(|f| f.is_declaration()).eq([true]));
        spare.verify()?;

        let jit = Jit::new()?;
        jit.add(m)?;
        let caller = jit.function::<extern "C" fn(*const [u64; 4]) -> u64>("caller")?;
        // SAFETY: it reads the array.
        assert_eq!(unsafe { caller.call(&[9, 8, 7, 6]) }, 9);
        Ok(())
    });
}

#[test]
fn a_kernel_gets_the_convention_of_its_target() {
    for (triple, convention) in [
        ("nvptx64-nvidia-cuda", CallingConvention::PTX_KERNEL),
        ("amdgcn-amd-amdhsa", CallingConvention::AMDGPU_KERNEL),
        ("spir64-unknown-unknown", CallingConvention::SPIR_KERNEL),
        ("x86_64-unknown-linux-gnu", CallingConvention::C),
    ] {
        let m = Module::new("kernel");
        m.set_triple(triple).unwrap();
        let (kernel, ..) = define("kernel", m.void(), []).unwrap();
        kernel.mark_kernel().unwrap();
        assert_eq!(kernel.calling_convention(), convention);
    }
}

#[test]
fn names_of_values_are_only_hints() {
    each_mode(|m| {
        let (f, b, [x]) = define("f", m.void(), [m.i32()])?;
        assert_eq!(x.named("a\0b").name(), "a_b");
        assert_ne!(b.neg(x)?.named("a_b").name(), "a_b");
        for _ in 0..2 {
            assert!(b.neg(x)?.named(&"long".repeat(1000)).name().starts_with("long"));
        }
        assert_eq!(
            (m.constant(1).named("one").name(), f.named("g").name()),
            (String::new(), "f".into())
        );
        m.set_discard_names(true);
        assert_eq!(x.name(), "");
        assert_eq!(b.neg(x)?.named("y").name(), "");
        assert_eq!(b.ret_void()?.named("end").name(), "");
        assert_eq!(m.add_global("g", m.i8())?.name(), "g");
        m.verify()
    });
}
