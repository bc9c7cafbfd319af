//! Attributes: where each may stand, and that the optimiser understands what is meant.

use llvm_compat::translate::{Format, Options};
use llvm_compat::{Attribute as A, Call, Dialect, Module, Opcode, Target};

use crate::harness::{define, each_mode, opcodes};

#[rustfmt::skip]
const OF_FUNCTIONS: &[A<'_>] = &[
    A::AlwaysInline, A::ArgumentMemoryOnly, A::Cold, A::Convergent, A::Hot, A::InaccessibleMemoryOnly,
    A::InlineHint, A::MinSize, A::MustProgress, A::Naked, A::NoBuiltin, A::NoDuplicate, A::NoImplicitFloat,
    A::NoInline, A::NoRecurse, A::NoRedZone, A::NoReturn, A::NoSync, A::NoUnwind, A::NonLazyBind,
    A::NullPointerIsValid, A::OptimizeForSize, A::OptimizeNone, A::ReturnsTwice, A::SanitizeAddress,
    A::SanitizeMemory, A::SanitizeThread, A::Speculatable, A::StackAlign(32), A::StackProtect,
    A::StackProtectAlways, A::StackProtectStrong, A::StrictFloat, A::UnwindTable, A::WillReturn,
];

/// `F` is the function. `P`, `I`, `D` and `V` are a parameter that is a pointer, an integer, a
/// double or a vector of pointers; in lower case, a result.
const OF_VALUES: &[(&[A<'_>], &str)] = &[
    (&[A::NoMemoryAccess, A::ReadOnly, A::WriteOnly, A::NoFree], "FP"),
    (&[A::NoCapture, A::Nest], "P"),
    (&[A::NoAlias, A::NonNull, A::Dereferenceable(8), A::DereferenceableOrNull(8)], "Pp"),
    (&[A::Align(16)], "PpVv"),
    (&[A::SignExtend, A::ZeroExtend], "Ii"),
    (&[A::NoUndef, A::InRegister], "PpIiDdVv"),
    (&[A::Returned], "PIDV"),
    (&[A::String("key", "a \"value\"")], "FPpIiDdVv"),
];

#[test]
fn each_stands_in_the_same_places_on_every_host() {
    each_mode(|m| {
        let types = [m.i32().pointer(), m.i16(), m.f64(), m.ptr().vector(2)?];
        let mut count = 0..;
        for &(group, allowed) in OF_VALUES.iter().chain([&(OF_FUNCTIONS, "F")]) {
            for &attribute in group {
                let mut accepted = String::new();
                for (index, place) in "FPpIiDdVv".char_indices() {
                    let ty = types[index.saturating_sub(1) / 2];
                    let f = m.add_function(
                        &format!("f{}", count.next().unwrap()),
                        m.fn_type(ty, &[ty])?,
                    )?;
                    let attributes = match place {
                        'F' => f.attributes(),
                        'A'..='Z' => f.param_attributes(0)?,
                        _ => f.result_attributes(),
                    };
                    assert!(!attributes.has(attribute));
                    if attributes.add(attribute).is_ok() {
                        assert!(attributes.has(attribute), "{attribute:?} at {place}");
                        assert!(!attributes.remove(attribute).has(attribute));
                        attributes.add(attribute)?;
                        accepted.push(place);
                    }
                }
                assert_eq!(accepted, allowed, "{attribute:?}");
            }
        }
        m.verify()
    });
}

#[test]
fn promises_about_memory_combine() {
    each_mode(|m| {
        let all = [
            A::NoMemoryAccess,
            A::ReadOnly,
            A::WriteOnly,
            A::ArgumentMemoryOnly,
            A::InaccessibleMemoryOnly,
        ];
        let attributes = m.add_function("f", m.fn_type(m.void(), &[])?)?.attributes();
        let held = || all.map(|attribute| u8::from(attributes.has(attribute)));
        attributes.add(A::ReadOnly)?.add(A::ArgumentMemoryOnly)?;
        assert_eq!(held(), [0, 1, 0, 1, 0]);
        attributes.remove(A::ReadOnly);
        assert_eq!(held(), [0, 0, 0, 1, 0]);
        attributes.add(A::WriteOnly)?.remove(A::ArgumentMemoryOnly);
        assert_eq!(held(), [0, 0, 1, 0, 0]);
        attributes.add(A::ReadOnly)?;
        assert_eq!(held(), [1; 5]);
        m.verify()
    });
}

#[test]
fn a_new_value_replaces_the_old() {
    each_mode(|m| {
        let record = m.struct_type(&[m.ptr(), m.i32()])?;
        let f = m.add_function("f", m.fn_type(m.void(), &[record.pointer()])?)?;
        let result = f.param_attributes(0)?.add(A::Align(4))?.add(A::Align(8))?;
        result.add(A::StructReturn(m.struct_type(&[m.f32().pointer(), m.i32()])?))?;
        assert!(result.has(A::Align(8)) && !result.has(A::Align(4)));
        assert!(result.has(A::StructReturn(record)) && !result.has(A::StructReturn(m.i32())));
        f.attributes().add(A::String("key", "old"))?.add(A::String("key", ""))?;
        assert_eq!(f.attributes().string("key").as_deref(), Some(""));
        m.verify()
    });
}

/// What is left of a function that passes a local to `f`, sets it, calls `g` and reads it again.
fn left_after_optimising(
    mut m: Module,
    promise: Option<A<'_>>,
) -> llvm_compat::Result<Vec<Opcode>> {
    let f = m.add_function("f", m.fn_type(m.void(), &[m.ptr()])?)?;
    let g = m.add_function("g", m.fn_type(m.void(), &[])?)?;
    let (caller, b, []) = define("caller", m.i32(), [])?;
    let slot = b.alloca(m.i32())?;
    b.call(f, &[slot])?;
    b.store(m.constant(1), slot)?;
    let second = Call::try_from(b.call(g, &[])?)?;
    b.ret(b.load(m.i32(), slot)?)?;
    match promise {
        Some(A::NoCapture) => _ = f.param_attributes(0)?.add(A::NoCapture)?,
        Some(promise) => _ = second.attributes().add(promise)?,
        None => {}
    }
    let caller = caller.id();
    m.run_passes(&Target::host()?, "gvn")?;
    Ok(opcodes(m.function(caller)?.entry().unwrap()))
}

#[test]
fn the_optimiser_believes_them() {
    each_mode(|m| {
        assert!(left_after_optimising(m.try_clone()?, None)?.contains(&Opcode::Load));
        for promise in [
            A::NoCapture,
            A::NoMemoryAccess,
            A::ReadOnly,
            A::ArgumentMemoryOnly,
            A::InaccessibleMemoryOnly,
        ] {
            assert!(
                !left_after_optimising(m.try_clone()?, Some(promise))?.contains(&Opcode::Load),
                "{promise:?}"
            );
        }
        Ok(())
    });
}

#[test]
fn attributes_are_listed() {
    each_mode(|m| {
        let (f, b, [x]) = define("f", m.void(), [m.i64().pointer()])?;
        for &attribute in OF_FUNCTIONS.iter().filter(|&&attribute| attribute != A::OptimizeNone) {
            assert_eq!(f.attributes().add(attribute)?.to_vec(), [attribute]);
            assert_eq!(f.attributes().remove(attribute).to_vec(), []);
        }
        let of_pointer =
            [A::ReadOnly, A::NoCapture, A::ByVal(m.i64()), A::Align(8), A::Dereferenceable(8)];
        let of_call =
            [A::ReadOnly, A::ArgumentMemoryOnly, A::Cold, A::String("a", ""), A::String("b", "1")];
        let call = Call::try_from(b.call(f, &[x])?)?;
        for (place, all) in [(f.param_attributes(0)?, of_pointer), (call.attributes(), of_call)] {
            all.into_iter().rev().try_fold(place, |place, attribute| place.add(attribute))?;
            assert_eq!(place.to_vec(), all);
        }
        Ok(())
    });
}

#[test]
fn the_mode_for_subnormal_numbers_reaches_the_back_end() {
    let gpu = Target::new("nvptx64-nvidia-cuda").unwrap();
    let mode = "preserve-sign,preserve-sign";
    for key in ["denormal-fp-math", "denormal-fp-math-f32"] {
        let m = Module::new("subnormal");
        let (add, b, [x, y]) = define("add", m.f32(), [m.f32(), m.f32()]).unwrap();
        b.ret(b.fadd(x, y).unwrap()).unwrap();
        let flushes = |m: &Module| m.emit_assembly(&gpu).unwrap().contains(".ftz.");
        add.attributes().add(A::String(key, mode)).unwrap();
        assert_eq!(add.attributes().string(key).unwrap(), mode);
        assert!(flushes(&m) && flushes(&m.try_clone().unwrap()));

        let old = Options::new(Dialect::llvm(14).unwrap()).format(Format::Text);
        let text = String::from_utf8_lossy(&m.export(old).unwrap()).into_owned();
        assert_eq!(text.matches(&format!("\"{key}\"=\"preserve-sign")).count(), 1, "{text}");

        add.attributes().remove(A::String(key, ""));
        assert!(add.attributes().string(key).is_none() && !flushes(&m));
    }
}
