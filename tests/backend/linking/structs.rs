//! Which named structs become one.

use llvm_compat::translate::{Format, Options};
use llvm_compat::{
    Attribute, Builder, Dialect, Function, Linkage, Module, Pointers, Result, Type, Value,
};

use super::pairs;
use crate::{parse, status_of};

fn record<'m>(module: &'m Module, name: &str, fields: &[Type<'m>]) -> Result<Type<'m>> {
    let record = module.add_struct(name)?;
    record.set_fields(fields)?;
    Ok(record)
}

/// Defines a function of one parameter that returns an `i32`.
fn define<'m>(
    name: &str,
    param: Type<'m>,
    body: impl FnOnce(&Builder<'m>, Value<'m>) -> Result<Value<'m>>,
) -> Result<Function<'m>> {
    let module = param.module();
    let function = module.add_function(name, module.fn_type(module.i32(), &[param])?)?;
    let b = Builder::at_end(function.add_block("entry"));
    b.ret(body(&b, function.param(0)?)?)?;
    Ok(function)
}

fn param_of<'m>(module: &'m Module, name: &str) -> Type<'m> {
    module.find_function(name).unwrap().param(0).unwrap().ty()
}

fn exported(module: &Module) -> Result<String> {
    let text = module.export(Options::new(Dialect::llvm(14)?).format(Format::Text))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// `Size` and `Range` look like each other, and like the `Point` of the tests.
fn shapes(pointers: Pointers) -> Result<Module> {
    let m = Module::with_pointers("shapes", pointers)?;
    let [size, range] = ["Size", "Range"].map(|name| record(&m, name, &[m.i32(); 2]).unwrap());
    define("width", size, |b, size| b.extract_value(size, 0))?;
    define("end", range, |b, range| b.extract_value(range, 1))?;
    define("height", size.pointer(), |b, at| b.load(m.i32(), b.struct_gep(size, at, 1)?))?;
    let copied = define("copied", size.pointer(), |b, at| b.load(m.i32(), at))?;
    copied.param_attributes(0)?.add(Attribute::ByVal(size))?;
    Ok(m)
}

#[test]
fn structs_that_look_alike_stay_apart() -> Result<()> {
    for (own, their) in pairs() {
        let mut m = Module::with_pointers("program", own)?;
        let point = record(&m, "Point", &[m.i32(); 2])?;
        m.add_global("origin", point)?.set_initializer(point.zero()?)?;
        m.link(&shapes(their)?)?;

        let [size, range] = ["Size", "Range"].map(|name| m.find_struct(name).unwrap());
        assert_eq!([param_of(&m, "width"), param_of(&m, "end")], [size, range]);
        assert_eq!(param_of(&m, "height").pointee(), Some(size));
        let copied = m.find_function("copied").unwrap();
        assert!(copied.param_attributes(0)?.has(Attribute::ByVal(size)));
        assert!(exported(&m)?.contains("@height(%Size* "));
        define("main", m.i32(), |b, _| {
            let value = size.const_aggregate(&[m.constant(3), m.constant(4)])?;
            let slot = b.alloca(size)?;
            b.store(value, slot)?;
            let call = |name, argument| b.call(m.find_function(name).unwrap(), &[argument]);
            b.add(b.mul(call("width", value)?, call("height", slot)?)?, call("copied", slot)?)
        })?;
        m.find_function("main").unwrap().rename("run")?;
        m.link(&parse(
            "declare i32 @run(i32) define i32 @main() { %x = call i32 @run(i32 0) ret i32 %x }",
            own,
        ))?;
        assert_eq!(status_of(m), 15);
    }
    Ok(())
}

#[test]
fn a_shared_function_makes_its_structs_one() -> Result<()> {
    for (own, their) in pairs() {
        let mut m = Module::with_pointers("program", own)?;
        let point = record(&m, "Point", &[m.i32(); 2])?;
        let width = m.add_function("width", m.fn_type(m.i32(), &[point])?)?;
        let main = m.add_function("main", m.fn_type(m.i32(), &[])?)?;
        let b = Builder::at_end(main.add_block("entry"));
        b.ret(b.call(width, &[point.const_aggregate(&[m.constant(3), m.constant(4)])?])?)?;
        let width = width.id();
        m.link(&shapes(their)?)?;

        assert_eq!(m.function(width)?.value_type().to_string(), "i32 (%Point)");
        assert_eq!(param_of(&m, "height").pointee(), m.find_struct("Point"));
        assert_eq!(Some(param_of(&m, "end")), m.find_struct("Range"));
        assert_eq!(status_of(m), 3);
    }
    Ok(())
}

/// Has an `Env` of two fields, a `Frame` that points to it, and a `Node` that points to itself.
fn closures(pointers: Pointers, prefix: &str, field: fn(&Module) -> Type<'_>) -> Result<Module> {
    let m = Module::with_pointers(prefix, pointers)?;
    let env = record(&m, "Env", &[m.i32(), field(&m)])?;
    let frame = record(&m, "Frame", &[m.i32(), env.pointer()])?;
    let node = m.add_struct("Node")?;
    node.set_fields(&[m.i32(), node.pointer()])?;
    for (name, ty) in [("env", env), ("frame", frame), ("node", node)] {
        define(&format!("{prefix}_{name}"), ty.pointer(), |b, at| b.load(m.i32(), at))?;
    }
    // Both modules have a local symbol of this name.
    let local = m.add_global("current", env.pointer())?;
    local.set_initializer(env.pointer().zero()?)?;
    local.set_linkage(Linkage::Internal)?;
    local.keep()?;
    Ok(m)
}

#[test]
fn namesakes_with_other_fields_keep_their_own() -> Result<()> {
    for (own, their) in pairs() {
        let mut m = closures(own, "a", Module::i8)?;
        m.link(&closures(their, "b", Module::f64)?)?;
        m.link(&closures(their, "c", Module::f64)?)?;
        m.link(&closures(their, "d", Module::i8)?)?;
        for m in [m.try_clone()?, m] {
            let pointee = |name: &str| param_of(&m, name).pointee().unwrap();
            let [a, b] = ["a_env", "b_env"].map(pointee);
            assert_eq!(Some(a), m.find_struct("Env"));
            assert_eq!([a, b].map(|env| env.fields().unwrap()[1]), [m.i8(), m.f64()]);
            assert_eq!(["c_env", "d_env"].map(pointee), [b, a]);
            let frames = ["a_frame", "b_frame", "c_frame", "d_frame"].map(pointee);
            assert_eq!(frames.map(|it| it.fields().unwrap()[1].pointee().unwrap()), [a, b, b, a]);
            assert_eq!([frames[0], frames[1]], [frames[3], frames[2]]);
            assert_eq!(["b_node", "c_node", "d_node"].map(pointee), [pointee("a_node"); 3]);
            let locals: Vec<_> = m.globals().map(|it| it.value_type().pointee().unwrap()).collect();
            assert_eq!(locals, [a, b, b, a]);
            let text = exported(&m)?;
            assert!(text.contains(&format!("{b} = type {{ i32, double }}")), "{text}");
            assert!(text.contains(&format!("@b_env({b}* ")), "{text}");
        }
    }
    Ok(())
}

#[test]
fn pointees_alone_tell_namesakes_apart() -> Result<()> {
    for (own, their) in pairs() {
        let mut m = closures(own, "a", |m| m.i32().pointer())?;
        m.link(&closures(their, "b", |m| m.f32().pointer())?)?;
        let inner = |name| param_of(&m, name).pointee()?.fields()?[1].pointee();
        assert_eq!(["a_env", "b_env"].map(inner), [Some(m.i32()), Some(m.f32())]);
    }
    Ok(())
}

#[test]
fn a_struct_without_fields_is_its_namesake() -> Result<()> {
    for (own, their) in pairs() {
        let user = |pointers| -> Result<Module> {
            let m = Module::with_pointers("user", pointers)?;
            define("user", m.add_struct("Env")?.pointer(), |_, _| Ok(m.constant(0)))?;
            Ok(m)
        };
        for (mut m, other) in [
            (user(own)?, closures(their, "a", Module::i8)?),
            (closures(own, "a", Module::i8)?, user(their)?),
        ] {
            m.link(&other)?;
            let env = m.find_struct("Env").unwrap();
            assert_eq!(env.fields(), Some(&[m.i32(), m.i8()][..]));
            assert_eq!(["user", "a_env"].map(|name| param_of(&m, name).pointee()), [Some(env); 2]);
        }
    }
    Ok(())
}

#[test]
fn two_structs_do_not_come_to_contain_each_other() -> Result<()> {
    for (own, their) in pairs() {
        let mut m = parse("%A = type opaque %B = type { %A } @b = external global %B", own);
        m.link(&parse("%B = type opaque %A = type { %B } @a = external global %A", their))?;
        assert!(!m.find_struct("A").unwrap().is_sized());
        m.verify()?;
    }
    Ok(())
}

#[test]
fn the_pointees_of_parsed_text_follow_their_structs() -> Result<()> {
    for (own, their) in pairs() {
        let mut m = parse("%Env = type { i8 } define void @a(%Env* %e) { ret void }", own);
        m.link(&parse("%Env = type { double } define void @b(%Env* %e) { ret void }", their))?;
        let text = exported(&m)?;
        let fields_for = |function: &str| {
            let name = text.split_once(function)?.1.split_once('*')?.0;
            text.lines().find_map(|line| line.strip_prefix(&format!("{name} = type ")))
        };
        assert_eq!(fields_for("@a("), Some("{ i8 }"), "{text}");
        // An opaque module has no use for what typed text says of pointees.
        if (own, their) != (Pointers::Opaque, Pointers::Typed) {
            assert_eq!(fields_for("@b("), Some("{ double }"), "{text}");
        }
    }
    Ok(())
}
