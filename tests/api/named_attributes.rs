//! Attributes by their names in LLVM, old and new.

use llvm_compat::ErrorKind::{InvalidArgument, PointeeMismatch, Unsupported};
use llvm_compat::{Attribute, Attributes, Call, NamedAttribute, Opcode, Target};

use crate::harness::{define, each_mode, opcodes};
use crate::journeys::refuses;

fn host() -> u32 {
    llvm_compat::version().major()
}

fn listed(attributes: Attributes<'_>) -> String {
    attributes.named().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// A valid use of each attribute that has a value.
const VALUED: &str = r#"align 8|alignstack(16)|allockind("alloc,zeroed")|allocsize(0)|captures(none)|
    denormal_fpenv(preservesign)|dereferenceable(8)|dereferenceable_or_null(8)|initializes((0, 4))|
    memory(read)|nofpclass(nan)|range(i32 0, 10)|vscale_range(1,16)"#;
const UNREAD: &str = "hybrid_patchable";
const TYPED: [&str; 6] = ["byval", "sret", "byref", "inalloca", "preallocated", "elementtype"];

#[test]
fn every_name_stands_where_the_verifier_takes_it() {
    each_mode(|m| {
        let types = [m.ptr().pointer(), m.i32(), m.f32()];
        let mut count = 0..;
        for name in NamedAttribute::all_names() {
            let has_name = |text: &&str| text.split([' ', '(']).next() == Some(name);
            let text = VALUED.split('|').map(str::trim).find(has_name).unwrap_or(name);
            let mut places = 0;
            for place in 0..7 {
                let ty = types[if place == 6 { 1 } else { place % 3 }];
                let name_of_f = format!("f{}", count.next().unwrap());
                let result = if name == "sret" { m.void() } else { ty };
                let f = m.add_function(&name_of_f, m.fn_type(result, &[ty])?)?;
                f.set_unnamed_address(true);
                let attributes = match place {
                    0..3 => f.param_attributes(0)?,
                    3..6 => f.result_attributes(),
                    _ => f.attributes(),
                };
                let add = || match TYPED.contains(&name) {
                    true => attributes.add_named_type(name, m.ptr()),
                    false => attributes.add_named(text),
                };
                match add() {
                    Ok(_) => {}
                    Err(error) if error.kind() == Unsupported => {
                        assert!(host() < 22 || name == UNREAD, "{error}")
                    }
                    Err(_) => continue,
                }
                places += 1;
                // The newest hosts leave nothing out.
                assert!(
                    host() < 23 || name == UNREAD || attributes.find_named(name)?.is_some(),
                    "{name}"
                );
                if attributes.find_named(name)?.is_some() {
                    assert!(attributes.remove_named(name)?.find_named(name)?.is_none(), "{name}");
                    assert_eq!(listed(attributes.remove_named("noinline")?), "", "{name}");
                    add()?;
                }
            }
            assert_eq!(places == 0, ["builtin", "elementtype", "immarg"].contains(&name), "{name}");
        }
        m.try_clone().map(drop)
    });
}

#[test]
fn old_and_new_spellings_read_back_alike() {
    each_mode(|m| {
        let ty = m.fn_type(m.void(), &[m.ptr(), m.i32(), m.i32()])?;
        let rows = [
            ("readnone", "memory(none)"),
            ("memory(none)", "memory(none)"),
            ("readonly|argmemonly", "memory(argmem: read)"),
            ("memory(write)|memory(argmem: read)", "memory(argmem: read)"),
            ("writeonly|inaccessiblememonly", "memory(inaccessiblemem: write)"),
            (
                "readonly|inaccessiblemem_or_argmemonly",
                "memory(argmem: read, inaccessiblemem: read)",
            ),
            ("readonly|memory(readwrite)", ""),
            ("uwtable(async)", "uwtable"),
            (r#""coroutine.presplit"="0""#, "presplitcoroutine"),
            ("presplitcoroutine", "presplitcoroutine"),
            (r#""null-pointer-is-valid"="true""#, "null_pointer_is_valid"),
            ("allocsize(1)|allocsize(1, 2)", "allocsize(1,2)"),
            ("optnone", "noinline optnone"),
            (
                "denormal_fpenv(float: positivezero)",
                "denormal_fpenv(ieee|ieee, float: positivezero|positivezero)",
            ),
        ];
        for (index, (texts, expected)) in rows.into_iter().enumerate() {
            let attributes = m.add_function(&format!("f{index}"), ty)?.attributes();
            for text in texts.split('|') {
                attributes.add_named(text)?;
            }
            assert_eq!(listed(attributes), expected, "{texts}");
            let copy = m.try_clone()?;
            let copied = copy.find_function(&format!("f{index}")).unwrap().attributes();
            assert_eq!(listed(copied), expected, "{texts}");
        }
        m.set_discard_names(true);
        let f = m.add_function("f", ty)?;
        for text in ["nocapture", "captures(none)"] {
            let pointer = f.param_attributes(0)?.add_named(text)?.add_named("align(16)")?;
            assert_eq!(listed(pointer), "align 16 captures(none)");
            assert!(
                pointer.has(Attribute::NoCapture) && pointer.find_named("nocapture")?.is_some()
            );
            assert_eq!(pointer.find_named("align")?.unwrap().number(), Some(16));
            assert!(!pointer.add_named("captures(address)")?.has(Attribute::NoCapture));
            assert_eq!(listed(pointer.remove_named("captures")?), "align 16");
        }
        let whole = f.attributes().add_named(r#""no-frame-pointer-elim"="true""#)?;
        assert_eq!(whole.to_vec(), [Attribute::String("frame-pointer", "all")]);
        let range = f.param_attributes(1)?.add_named("range(i32 -1, 10)")?;
        assert_eq!(listed(range), if host() < 19 { "" } else { "range(i32 -1, 10)" });
        m.verify()
    });
}

#[test]
fn the_optimiser_believes_a_new_spelling() {
    each_mode(|mut m| {
        let g = m.add_function("g", m.fn_type(m.void(), &[])?)?;
        let (f, b, [slot]) = define("f", m.i32(), [m.i32().pointer()])?;
        b.store(m.constant(1), slot)?;
        Call::try_from(b.call(g, &[])?)?
            .attributes()
            .add_named("memory(inaccessiblemem: write)")?;
        b.ret(b.load(m.i32(), slot)?)?;
        let f = f.id();
        m.run_passes(&Target::host()?, "gvn")?;
        assert!(!opcodes(m.function(f)?.entry().unwrap()).contains(&Opcode::Load));
        Ok(())
    });
}

#[test]
fn mistakes_are_the_same_on_every_host() {
    each_mode(|m| {
        let (f, b, [pointer, x, _]) = define("f", m.void(), [m.i64().pointer(), m.i32(), m.i32()])?;
        let (whole, first, second) =
            (f.attributes(), f.param_attributes(0)?, f.param_attributes(1)?);
        second.add_named("swiftself")?;
        first.add_named("readonly")?;
        let rows = [
            (whole, "nounwnd", "no release"),
            (whole, "", "no release"),
            (whole, "nounwind cold", "expected the end"),
            (whole, "memory(everything)", "`read`"),
            (whole, "nonnull", "as a whole"),
            (whole, "allocsize(0)", "integers"),
            (whole, "allocsize(1,1)", "differ"),
            (whole, "vscale_range(3,4)", "powers of two"),
            (whole, r#"allockind("alloc,free")"#, "`free` alone"),
            (whole, "builtin", "for calls"),
            (whole, r#""frame-pointer"="some""#, "one of"),
            (first, "byval(i64)", "add_named_type"),
            (first, "align 3", "align"),
            (first, "writable", "contradicts `readonly`"),
            (first, "initializes((4, 8), (0, 2))", "rising"),
            (first, "nofpclass(nan)", "parameter 0"),
            (second, "range(i64 0, 1)", "parameter 1"),
            (second, "range(i32 1, 1)", "differ"),
            (f.param_attributes(2)?, "swiftself", "another parameter"),
        ];
        for (attributes, text, words) in rows {
            refuses(&m, InvalidArgument, words, || attributes.add_named(text));
        }
        refuses(&m, InvalidArgument, "no release", || whole.find_named("noinlin"));
        refuses(&m, InvalidArgument, "no release", || whole.remove_named("noinlin"));
        refuses(&m, InvalidArgument, "no type", || first.add_named_type("nonnull", m.i64()));
        refuses(&m, PointeeMismatch, "`i32*`", || first.add_named_type("byref", m.i32()));
        if host() < 20 {
            refuses(&m, Unsupported, "sanitize_type", || whole.add_named("sanitize_type"));
        }
        first.add_named_type("byref", m.i64())?;
        assert_eq!(first.find_named("byref")?.unwrap().ty(), Some(m.i64()));
        Call::try_from(b.call(f, &[pointer, x, x])?)?.attributes().add_named("builtin")?;
        b.ret_void()?;
        m.verify()
    });
}
