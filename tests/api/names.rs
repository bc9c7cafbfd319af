//! Fresh names, the names of intrinsics, and internalising.

use llvm_compat::ErrorKind::{InvalidArgument, NotFound, TypeMismatch, Unsupported};
use llvm_compat::{ComdatKind, Linkage, OptLevel, Target, Visibility};

use crate::harness::{assert_refused, define, each_mode, probe};

#[test]
fn fresh_names_skip_what_is_taken() {
    each_mode(|m| {
        m.add_function("x.2", m.fn_type(m.void(), &[])?)?;
        for expected in ["x", "x.1", "x.3", "x.4"] {
            assert_eq!(m.fresh_name("x"), expected);
            assert_eq!(m.add_global(&m.fresh_name("x"), m.i8())?.name(), expected);
        }
        for expected in ["x", "x.1"] {
            assert_eq!(m.add_struct(&m.fresh_struct_name("x"))?.name().unwrap(), expected);
        }
        assert_eq!(m.fresh_name(""), "anon");
        Ok(())
    });
}

#[test]
fn intrinsics_take_the_suffixes_of_any_release() {
    probe(|m, b| {
        let (from, to) = (b.local(m.constant(7))?, b.local(m.constant(0))?);
        for name in ["llvm.memcpy.p0.p0.i64", "llvm.memcpy.p0i8.p0s_a.bs.i64"] {
            b.intrinsic(name, m.void(), &[to, from, m.constant(4_u64), m.constant(false)])?;
        }
        b.sees(b.load(m.i32(), to)?, 7);
        let saved = b.intrinsic("llvm.stacksave.p0", m.ptr(), &[])?;
        b.intrinsic("llvm.stackrestore.p0", m.void(), &[saved])?;
        let lanes = m.i16().vector(4)?.const_int(3)?;
        b.sees(b.intrinsic("llvm.vector.reduce.add.v4i16", m.i16(), &[lanes])?, 12_i16);
        b.sees(b.intrinsic("llvm.fptosi.sat.i8.f64", m.i8(), &[m.constant(1e9)])?, 127_i8);

        let pair = m.struct_type(&[m.i8(), m.i1()])?;
        let ty = m.fn_type(pair, &[m.i8(), m.i8()])?;
        let add = m.declare_intrinsic("llvm.uadd.with.overflow.i8", ty)?;
        assert_eq!(m.declare_intrinsic("llvm.uadd.with.overflow", ty)?, add);
        b.sees(b.extract_value(b.call(add, &[m.constant(200_u8); 2])?, 1)?, true);
        let params = [m.i32().pointer(), m.i8(), m.i64(), m.i1()];
        let fill = m.declare_intrinsic("llvm.memset", m.fn_type(m.void(), &params)?)?;
        b.call(fill, &[to, m.constant(1_u8), m.constant(4_u64), m.constant(false)])?;
        b.sees(b.load(m.i32(), to)?, 0x0101_0101);

        let before = m.to_string();
        for name in ["llvm.sqrt.f32", "llvm.sqrt.f64.f64.f64", "llvm.sqrt.v2f64", "llvm.sqrt.f640"]
        {
            assert_refused(b.intrinsic(name, m.f64(), &[m.constant(4.0)]), TypeMismatch, &[name]);
        }
        for name in ["llvm.sqrt.fast", "llvm.sqrt.", "sqrt.f64", "llvm"] {
            assert!(!m.has_intrinsic(name));
            assert_refused(m.declare_intrinsic(name, ty), Unsupported, &[name]);
        }
        assert!(m.has_intrinsic("llvm.memcpy.inline.p0.p0.i64"));
        assert_refused(m.declare_intrinsic("llvm.sqrt", ty), TypeMismatch, &["no form"]);
        assert_refused(m.declare_intrinsic("llvm.sqrt", m.f64()), TypeMismatch, &["function type"]);
        assert_refused(m.declare_intrinsic("llvm.dbg.value", ty), InvalidArgument, &["debug"]);
        assert_eq!(m.to_string(), before);
        Ok(())
    });
}

#[test]
fn internalising_lets_passes_drop_the_rest() {
    each_mode(|mut m| {
        for (name, comdat) in
            [("entry", "entry"), ("partner", "entry"), ("inline", "inline"), ("plain", "")]
        {
            let (f, b, []) = define(name, m.void(), [])?;
            b.ret_void()?;
            f.set_visibility(Visibility::Hidden)?;
            if !comdat.is_empty() {
                f.set_linkage(Linkage::WeakOdr)?;
                f.set_comdat(comdat, ComdatKind::Any)?;
            }
        }
        m.add_alias("other", m.find_function("partner").unwrap())?;
        m.add_global("outside", m.i8())?;
        m.internalize(|symbol| symbol.name() == "entry");
        let local = m.symbols().filter(|symbol| symbol.linkage() == Linkage::Internal);
        assert_eq!(local.map(|symbol| symbol.name()).collect::<Vec<_>>(), ["inline", "plain"]);
        assert_eq!(m.find_symbol("inline").unwrap().comdat(), None);
        assert_refused(m.set_comdat_kind("inline", ComdatKind::Largest), NotFound, &["inline"]);
        m.set_comdat_kind("entry", ComdatKind::NoDeduplicate)?;
        assert_eq!(
            m.find_symbol("partner").unwrap().comdat().unwrap().1,
            ComdatKind::NoDeduplicate
        );

        m.optimize(&Target::host()?, OptLevel::O2)?;
        assert_eq!(m.functions().map(|it| it.name()).collect::<Vec<_>>(), ["entry", "partner"]);
        Ok(())
    });
}
