//! The JIT's code as gdb and perf see it.

use std::fs;

use llvm_compat::debug::{Encoding, Language};
use llvm_compat::{Builder, Jit, Module, OptLevel, Result, TargetOptions};

use crate::support::{stdout, tool};
use crate::{ALONE, is_alone, modes, parse, runs_alone};

/// `twice` has a parameter `x`, and its sum is on line 3 of the file.
fn described(source: &str) -> Result<Module> {
    let module = Module::new("described");
    let unit = module.add_debug_unit(source, Language::C)?;
    let int = unit.basic_type("int", 4, Encoding::Signed)?;
    let twice = module.add_function("twice", module.fn_type(module.i32(), &[module.i32()])?)?;
    let scope =
        unit.describe_function(twice, unit.file().name_at("twice", 1), Some(int), &[int])?;
    let b = Builder::at_end(twice.add_block("entry"));
    b.set_location(scope.location(2, 1))?;
    let slot = b.alloca(module.i32())?;
    b.store(twice.param(0)?, slot)?;
    b.declare_variable(scope.param(0, "x", 1, int)?, slot)?;
    b.set_location(scope.location(3, 3))?;
    let x = b.load(module.i32(), slot)?;
    b.ret(b.add(x, x)?)?;
    Ok(module)
}

#[test]
fn gdb_shows_the_source_line_of_a_jit_function() -> Result<()> {
    const SOURCE: &str = "LLVM_COMPAT_TEST_SOURCE";
    if is_alone() {
        let mut jit = Jit::with_options(&TargetOptions::new().opt_level(OptLevel::O0))?;
        jit.register_with_gdb();
        let source = std::env::var(SOURCE).unwrap();
        // The second comes from a cache, after the first is gone.
        let first = jit.add(described(&source)?)?;
        // SAFETY: it only adds.
        let call = |jit: &Jit, x| unsafe {
            jit.function::<extern "C" fn(i32) -> i32>("twice").unwrap().call(x)
        };
        assert_eq!(call(&jit, 21), 42);
        jit.remove(first)?;
        // SAFETY: it is what `compile` gave.
        unsafe { jit.add_object(jit.compile(described(&source)?)?) }?;
        assert_eq!(call(&jit, 4), 8);
        return Ok(());
    }
    let scratch = tempfile::tempdir().unwrap();
    let source = scratch.path().join("twice.c");
    fs::write(&source, "int twice(int x)\n{\n  return x + x;\n}\n").unwrap();
    let mut gdb = tool("gdb", "gdb");
    gdb.args(["-batch", "-nx"]).env_remove("DEBUGINFOD_URLS").env(ALONE, "1").env(SOURCE, &source);
    for command in [
        "set breakpoint pending on",
        "break twice.c:3",
        "run",
        "backtrace 2",
        "continue",
        "continue",
    ] {
        gdb.args(["-ex", command]);
    }
    gdb.arg("--args").arg(std::env::current_exe().unwrap());
    let transcript =
        stdout(gdb.args(["--exact", "jit_tools::gdb_shows_the_source_line_of_a_jit_function"]));
    let mut rest = transcript.as_str();
    for shown in
        ["twice (x=21)", "3\t  return x + x;", "#1 ", "JitFunction", "twice (x=4)", "1 passed"]
    {
        rest = rest.split_once(shown).unwrap_or_else(|| panic!("no {shown:?} in:\n{transcript}")).1;
    }
    Ok(())
}

#[test]
fn the_map_for_perf_covers_each_function() -> Result<()> {
    if !runs_alone("jit_tools::the_map_for_perf_covers_each_function") {
        return Ok(());
    }
    let text = r#"@place = global i32 ()* @"own\0Aone"
        define internal i32 @"own\0Aone"() { ret i32 1 }
        define i32 @shared() { ret i32 2 }"#;
    let path = format!("/tmp/perf-{}.map", std::process::id());
    for pointers in modes() {
        let (unlisted, jit) = (Jit::new()?, Jit::new()?);
        _ = fs::remove_file(&path);
        jit.register_with_perf()?;
        for jit in [&unlisted, &jit] {
            jit.add(parse(text, pointers))?;
            jit.address("shared")?;
        }
        let map = fs::read_to_string(&path).unwrap();
        fs::remove_file(&path).unwrap();
        let number = |word| usize::from_str_radix(word, 16).unwrap();
        let lines = map.lines().map(|line| line.splitn(3, ' ').collect::<Vec<_>>());
        let mut listed: Vec<_> =
            lines.map(|words| (number(words[0]), number(words[1]), words[2])).collect();
        listed.sort();
        let [(own, own_size, "own?one"), (shared, 1..=32, "shared")] = listed[..] else {
            panic!("{map}")
        };
        // SAFETY: it holds a pointer.
        assert_eq!(own, unsafe { *jit.address("place")?.cast::<usize>() });
        assert!(
            own_size > 0 && own + own_size <= shared && shared == jit.address("shared")?.addr()
        );
    }
    Ok(())
}
