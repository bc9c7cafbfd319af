//! What an error names is there as data too.

use llvm_compat::translate::{Options, convert};
use llvm_compat::{Builder, Dialect, Error, ErrorKind, Jit, Module, ParseOptions, Result, Target};

use crate::{modes, parse, refusal};

fn place(error: &Error) -> Option<(&str, u32, u32)> {
    error.position().map(|it| (it.file(), it.line(), it.column()))
}

fn types(error: &Error) -> (Option<&str>, Option<&str>) {
    (error.expected_type(), error.found_type())
}

#[test]
fn a_refused_export_lists_each_construct_with_its_function() -> Result<()> {
    let text = "define void @plain() { ret void }
        define swifttailcc void @first() { ret void }
        define void @\"second one\"(float* %p) { atomicrmw fadd float* %p, float 1.0 seq_cst, align 4
          %v = load volatile <vscale x 4 x i32>, <vscale x 4 x i32>* null  ret void }";
    let old = Dialect::llvm(7)?;
    for module in modes().map(|pointers| parse(text, pointers)) {
        let error = refusal(module.export(old), ErrorKind::Unsupported, &[]);
        let causes = error.causes();
        assert_eq!(causes.len(), error.message().lines().count());
        for (construct, function) in [("swifttail", "first"), ("scalable", "second one")] {
            let names_it =
                |cause: &&Error| cause.construct().is_some_and(|it| it.contains(construct));
            let cause = causes.iter().find(names_it).unwrap_or_else(|| panic!("{error}"));
            assert_eq!((cause.function(), cause.symbol()), (Some(function), Some(function)));
            assert_eq!((cause.dialect(), cause.location()), (Some(old), error.location()));
            assert!(error.message().lines().any(|line| line == cause.message()));
        }
        assert_eq!(
            (error.construct(), error.function()),
            (causes[0].construct(), causes[0].function())
        );
    }
    let strict = Options::new(old).deny_loss(true);
    let error = refusal(convert(b"declare void @f(i32 noundef)", strict), ErrorKind::Loss, &[]);
    assert_eq!((error.dialect(), error.causes().len()), (Some(old), 1));
    Ok(())
}

#[test]
fn bad_input_has_its_place() -> Result<()> {
    let deep = format!("\n@g = external global {}", "[".repeat(300));
    for pointers in modes() {
        let options = ParseOptions::new().name("c:1:a.ll").pointers(pointers);
        let failure = |input: &[u8]| Module::parse_with(input, &options).unwrap_err();
        let error = failure(b"define i32 @f() {\n  ret i32 oops\n}");
        assert_eq!(place(&error), Some(("c:1:a.ll", 2, 11)));
        assert_eq!(place(&failure(deep.as_bytes())).map(|it| it.1), Some(2));

        let error =
            failure(b"define i32 @f() {\n %a = add i32 %b, 1\n %b = mul i32 2, 1\n ret i32 %a }");
        assert_eq!((error.function(), error.construct()), (Some("f"), Some("add")));
        assert_eq!((place(&error), error.dialect()), (Some(("c:1:a.ll", 2, 2)), None));

        let bitcode = parse("define void @f() { ret void }", pointers).to_bitcode()?;
        let error = failure(&bitcode[..200]);
        assert_eq!((error.byte_offset(), place(&error)), (Some(200), None));
    }
    Ok(())
}

#[test]
fn the_builder_gives_both_types() -> Result<()> {
    for pointers in modes() {
        let m = Module::with_pointers("typed", pointers)?;
        let f = m.add_function("f", m.fn_type(m.i32(), &[m.i32(), m.f32().pointer()])?)?;
        let (b, int, pointer) = (Builder::at_end(f.add_block("entry")), f.param(0)?, f.param(1)?);
        let (long, global) = (m.constant(1_i64), m.add_global("g", m.i32())?);
        for (outcome, expected, found) in [
            (b.add(int, long), Some("i32"), "i64"),
            (b.fadd(int, int), None, "i32"),
            (b.call(f, &[long, pointer]), Some("i32"), "i64"),
            (b.load(m.f64(), pointer), Some("float"), "double"),
            (b.load(m.f64(), int), None, "i32"),
            (b.trunc(int, m.i64()), None, "i32"),
            (global.set_initializer(long).map(|_| long), Some("i32"), "i64"),
            (b.ret(long), Some("i32"), "i64"),
            (b.ret_void(), Some("i32"), "void"),
        ] {
            let error = outcome.unwrap_err();
            assert_eq!(types(&error), (expected, Some(found)), "{error}");
        }
        assert_eq!(b.add(int, long).unwrap_err().construct(), Some("add"));
        for unfinished in [f.verify(), m.verify()] {
            assert_eq!(refusal(unfinished, ErrorKind::Verify, &[]).function(), Some("f"));
        }
    }
    Ok(())
}

#[test]
fn linking_and_the_jit_name_the_symbol() -> Result<()> {
    let text = "declare void @a() @b = external thread_local global i8
        define i32 @f() { call void @a() store i8 0, i8* @b  ret i32 0 }";
    for pointers in modes() {
        let mut module = parse(text, pointers);
        assert_eq!(module.link(&parse(text, pointers)).unwrap_err().symbol(), Some("f"));
        let pipeline = module.run_passes(&Target::host()?, "sroa,nonsense");
        assert_eq!(pipeline.unwrap_err().construct(), Some("nonsense"));
        let jit = Jit::new()?;
        jit.add(module)?;
        let error = refusal(jit.address("f"), ErrorKind::NotFound, &[]);
        let mut missing: Vec<_> = error.causes().iter().filter_map(Error::symbol).collect();
        missing.sort();
        assert_eq!(missing, ["a", "b"]);
        let error = jit.function::<extern "C" fn(f32)>("f").unwrap_err();
        assert_eq!(
            (error.symbol(), types(&error)),
            (Some("f"), (Some("i32 ()"), Some("void (float)")))
        );
    }
    Ok(())
}
