//! Numbers from text, measures of types, and reading back what a module has.

use llvm_compat::ErrorKind::{InvalidArgument, Io, LimitExceeded, TypeMismatch};
use llvm_compat::{FlagBehavior, Jit, Module, Target};

use crate::harness::{assert_has, assert_refused, define, each_mode, ints};

fn in_radix(mut number: u128, radix: u32) -> String {
    let mut digits = Vec::new();
    while digits.is_empty() || number != 0 {
        digits.push(char::from_digit((number % u128::from(radix)) as u32, radix).unwrap());
        number /= u128::from(radix);
    }
    digits.iter().rev().collect()
}

#[test]
fn integers_from_text() {
    each_mode(|m| {
        for radix in 2..=36 {
            for number in [0, 1, u128::from(u64::MAX), 1 << 64, u128::MAX / 7, 1 << 127] {
                let text = in_radix(number, radix);
                assert_eq!(m.i128().const_int_from_str(&text, radix)?.to_bits(), Some(number));
                let negative =
                    m.i128().const_int_from_str(&format!("-00{}", text.to_uppercase()), radix)?;
                assert_eq!(negative.to_i128(), Some(number.cast_signed().wrapping_neg()));
            }
        }
        for (text, fits) in
            [("255", true), ("+256", false), ("-128", true), ("-129", false), ("-0", true)]
        {
            assert_eq!(m.i8().const_int_from_str(text, 10).is_ok(), fits, "{text}");
        }
        assert_eq!(m.i1().const_int_from_str("-1", 2)?, m.constant(true));
        let long = format!("-{}", "1234567890".repeat(30));
        assert_eq!(
            m.int(1000)?.const_int_from_str(&long, 10)?.to_string(),
            format!("i1000 {long}")
        );
        assert_eq!(
            m.i8().vector(2)?.const_int_from_str("z", 36)?,
            ints(m.i8().vector(2)?, &[35, 35])?
        );
        for text in ["", "-", "0x10", "1_000", " 1", "12a", "--1", "١"] {
            assert_refused(m.i32().const_int_from_str(text, 10), InvalidArgument, &["radix 10"]);
        }
        assert_refused(m.i8().const_int_from_str(&long, 10), InvalidArgument, &["does not fit"]);
        assert_refused(m.i32().const_int_from_str("0", 37), InvalidArgument, &["37"]);
        assert_refused(m.f32().const_int_from_str("0", 10), TypeMismatch, &["float"]);
        Ok(())
    });
}

#[test]
fn floats_from_text() {
    each_mode(|m| {
        let zeros = "0".repeat(9000);
        let (late, early) = (format!("0.{zeros}17e9001"), format!("17{zeros}e-9001"));
        #[rustfmt::skip]
        let texts = [
            "0", "-0.0", ".5", "5.", "+1E3", "0.1", "1e-45", "4.9e-324", "1e309", "-inf", "Infinity",
            "1.00000005960464477539062500001", "1e99999999999", "1e-99999999999", &late, &early,
        ];
        for text in texts {
            assert_eq!(
                m.f64().const_float_from_str(text)?,
                m.constant(text.parse::<f64>().unwrap())
            );
            assert_eq!(
                m.f32().const_float_from_str(text)?,
                m.constant(text.parse::<f32>().unwrap())
            );
        }
        assert_eq!(m.f64().const_float_from_str("-0X0.0Cp+6")?.to_f64(), Some(-3.0));
        assert_eq!(m.f128().const_float_from_str("0x1p-16494")?.to_bits(), Some(1));
        assert_eq!(m.f16().const_float_from_str("nan")?.to_bits(), Some(0x7e00));
        let tenth = m.f128().const_float_from_str("0.1")?.to_bits();
        assert_eq!(tenth, Some(0x3ffb_9999_9999_9999_9999_9999_9999_999a));
        assert!(m.f128().const_float_from_str(&format!("{}e-14000", "7".repeat(9900))).is_ok());
        for text in ["", ".", "e5", "1e", "1.2.3", "0x1", "0xp1", "1f", "snan", "nan(1)", "1e+-1"] {
            assert_refused(
                m.f64().const_float_from_str(text),
                InvalidArgument,
                &["not a floating"],
            );
        }
        assert_refused(m.f64().const_float_from_str(&zeros.repeat(2)), LimitExceeded, &["10000"]);
        Ok(())
    });
}

#[test]
fn measures_follow_the_layout() {
    each_mode(|m| {
        assert_refused(m.import_type(m.i8())?.field_at_offset(0), TypeMismatch, &["i8"]);
        let m = Module::with_pointers("measures", m.pointers())?;
        assert_refused(m.i8().store_size(), InvalidArgument, &["target"]);
        assert_refused(m.is_big_endian(), InvalidArgument, &["target"]);
        m.set_data_layout("E-p:32:32-p3:16:16-i64:32:64-f80:128")?;
        let record = m.struct_type(&[m.i8(), m.i64(), m.i8().array(0)?, m.i16()])?;
        for (ty, expected) in [
            (m.i1(), (1, 1, 1, 1)),
            (m.i64(), (64, 8, 8, 8)),
            (m.x86_f80(), (80, 10, 16, 16)),
            (m.i1().vector(12)?, (12, 2, 2, 2)),
            (m.f32().vector(3)?, (96, 12, 16, 16)),
            (m.int(17)?.array(3)?, (96, 12, 12, 4)),
            (record, (128, 16, 16, 8)),
        ] {
            let measures =
                (ty.size_in_bits()?, ty.store_size()?, ty.size()?, ty.preferred_alignment()?);
            assert_eq!(measures, expected, "{ty}");
        }
        assert_eq!(
            [0, 3, 4, 12, 15].map(|at| record.field_at_offset(at).unwrap()),
            [0, 0, 1, 3, 3]
        );
        assert_refused(record.field_at_offset(16), InvalidArgument, &["16 bytes"]);
        assert_refused(m.i8().scalable_vector(2)?.size_in_bits(), TypeMismatch, &["run time"]);
        assert_refused(m.void().preferred_alignment(), TypeMismatch, &["void"]);
        assert_eq!((m.isize_in(3)?, m.is_big_endian()?), (m.i16(), true));
        assert_eq!(m.add_global("g", m.i64())?.preferred_alignment()?, 8);
        Ok(())
    });
}

#[test]
fn sizes_can_wait_for_the_target() {
    each_mode(|m| {
        let m = Module::with_pointers("later", m.pointers())?;
        let record = m.struct_type(&[m.i8(), m.ptr(), m.i16()])?;
        let (_, b, []) = define("measure", m.i64(), [])?;
        b.ret(
            b.add(b.mul(record.const_size()?, m.constant(100_i64))?, record.const_alignment()?)?,
        )?;
        let jit = Jit::new()?;
        jit.add(m)?;
        // SAFETY: it only computes.
        assert_eq!(unsafe { jit.function::<extern "C" fn() -> u64>("measure")?.call() }, 2408);
        Ok(())
    });
}

#[test]
fn a_module_tells_what_it_has() {
    each_mode(|m| {
        let (used, pointee) = (m.add_struct("used")?, m.add_struct("pointee")?);
        m.add_struct("filled")?.set_fields(&[])?;
        let global = m.add_global("g", used)?;
        m.add_function("f", m.fn_type(m.void(), &[pointee.pointer()])?)?;
        let names: Vec<_> = m.structs().iter().filter_map(|ty| ty.name()).collect();
        assert_eq!(names, ["filled", "pointee", "used"]);

        let node = m.metadata_node(&[])?;
        global.with_metadata("second", node)?.with_metadata("first", node)?;
        assert_eq!(global.attachments(), [("first".into(), node), ("second".into(), node)]);
        assert!(m.constant(1).attachments().is_empty());
        m.add_flag(FlagBehavior::Warning, "mine", node)?;
        assert_eq!(m.flags(), [("mine".into(), node)]);

        m.set_name("a\nname");
        m.set_source_filename("the \"source\".c")?;
        assert_refused(m.set_source_filename("a\0"), InvalidArgument, &["NUL"]);
        m.add_assembly(".globl first")?;
        m.add_assembly(".globl second\n")?;
        let copy = m.try_clone()?;
        assert_eq!((copy.name(), copy.source_filename()), ("a_name".into(), m.source_filename()));
        assert_eq!(copy.assembly(), ".globl first\n.globl second\n");
        copy.set_assembly("")?;
        assert!(copy.assembly().is_empty() && !copy.to_string().contains("module asm"));

        let folder = tempfile::tempdir().unwrap();
        m.write_bitcode(folder.path().join("m.bc"))?;
        let read = Module::parse(std::fs::read(folder.path().join("m.bc")).unwrap())?;
        assert_eq!(read.source_filename(), m.source_filename());
        assert_refused(m.write_text(folder.path()), Io, &["cannot write"]);
        m.set_assembly(".globl third")?;
        assert_has(&m.emit_assembly(&Target::host()?)?, &[r#"the \"source\".c"#, "third"]);
        Ok(())
    });
}
