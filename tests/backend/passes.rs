//! Standard pipelines and those that users write.

#[path = "../../src/backend/pass_names.rs"]
mod pass_names;

use llvm_compat::{Attribute, ErrorKind, Module, OptLevel, Pointers, Result, Target};

use crate::{compile, is_full_run, modes, parse, refusal, status_of};

const STATUS: i32 = 77;

fn loops(pointers: Pointers) -> Module {
    parse(compile("clang-14", "loops.c", &["-O2", "-Xclang", "-disable-llvm-passes"]), pointers)
}

#[test]
fn every_level_keeps_the_behaviour() -> Result<()> {
    use OptLevel::{O0, O1, O2, O3, Os, Oz};
    let host = Target::host()?;
    for original in modes().map(loops) {
        for level in [O0, O1, O2, O3, Os, Oz] {
            let mut module = original.try_clone()?;
            module.optimize(&host, level)?;
            assert_eq!(module.find_function("spread").is_some(), level == O0, "{level:?}");
            // From this release on, only the attributes make the passes care for size.
            if llvm_compat::version().major() >= 23 {
                let main = module.find_function("main").unwrap().attributes();
                assert_eq!(main.has(Attribute::OptimizeForSize), [Os, Oz].contains(&level));
                assert_eq!(main.has(Attribute::MinSize), level == Oz);
            }
            if level == O2 {
                assert!(module.to_string().contains(" x i32>"), "nothing was vectorised");
            }
            assert_eq!(status_of(module), STATUS, "{level:?}");
        }
    }
    Ok(())
}

#[test]
fn a_pipeline_means_the_same_on_every_host() -> Result<()> {
    let host = Target::host()?;
    for mut module in modes().map(loops) {
        for pipeline in [
            "instcombine",
            "function(mem2reg, lower-switch), globaldce",
            "lowerswitch,flatten-cfg",
            "licm",
            "loop-rotate,licm,loop(indvars),globalopt",
            "function(licm,loop-mssa(licm),simplifycfg<no-keep-loops>)",
            "cgscc(inline,function(sroa))",
            "function(loop-vectorize,loop-load-elim),argpromotion,attributor",
            "lto<O2>",
            "thinlto-pre-link<Os>,default<Oz>",
        ] {
            module.run_passes(&host, pipeline)?;
            if pipeline.contains("switch") {
                assert!(!module.to_string().contains(" switch "));
            }
        }
        assert_eq!(status_of(module), STATUS);
    }
    Ok(())
}

#[test]
fn a_bad_pipeline_changes_nothing() -> Result<()> {
    let host = Target::host()?;
    let deep = "function(".repeat(10_000) + "sroa" + &")".repeat(10_000);
    for mut module in modes().map(loops) {
        module.set_triple("")?;
        let before = module.to_string();
        for (pipeline, mention) in [
            ("", "not a list"),
            ("sroa,", "not a list"),
            ("function(sroa", "not a list"),
            ("sroa)", "not a list"),
            ("sroa\0", "not a list"),
            (&deep, "not a list"),
            ("sroa,no-such-pass", "`no-such-pass`"),
            ("function", "needs passes"),
            ("sroa(gvn)", "takes no passes"),
            ("function(loop(licm))", "loop-mssa"),
            ("function(loop-mssa(loop-unroll-full))", "`loop-unroll-full`"),
            ("function(globaldce)", "globaldce"),
            ("default<O9>", "O9"),
            ("simplifycfg<nonsense>", "nonsense"),
            ("default<Oz>,function(simplifycfg<nonsense>)", "nonsense"),
            ("loop-unroll<Os>", "no level for size"),
            ("trigger-crash-module", "end the process"),
            ("dot-cfg", "files"),
            ("function(require<gc-function>)", "code generator"),
            ("require<machine-function-info>", "code generator"),
            ("require<bb-sections-profile-reader>", "code generator"),
        ] {
            refusal(module.run_passes(&host, pipeline), ErrorKind::InvalidArgument, &[mention]);
        }
        assert_eq!(module.to_string(), before);
    }
    Ok(())
}

/// The first and the last host that has a pass or an analysis, where not all have it.
const HOSTS: &[(&str, u32, u32)] = &[
    ("attributor-light attributor-light-cgscc infer-alignment", 18, u32::MAX),
    ("coro-annotation-elide last-run-tracking", 20, u32::MAX),
    ("drop-type-tests strip-convergence-intrinsics", 23, u32::MAX),
    ("drop-unnecessary-assumes", 22, u32::MAX),
    ("function-simplification move-auto-init", 17, u32::MAX),
    ("jump-table-to-switch should-run-extra-simple-loop-unswitch", 19, u32::MAX),
    ("recompute-globalsaa", 15, u32::MAX),
    ("msan-module cfl-anders-aa cfl-steens-aa", 14, 15),
    ("mergereturn", 14, 22),
    ("asan-globals-md", 14, 14),
    ("divergence", 14, 16),
    ("uniformity", 16, u32::MAX),
    ("ephemerals", 21, u32::MAX),
    ("inliner-size-estimator", 14, 21),
    ("targetir targetlibinfo", 14, 18),
    ("target-ir target-lib-info", 19, u32::MAX),
];

fn is_on_host(name: &str) -> bool {
    let row = HOSTS.iter().find(|(names, ..)| names.split(' ').any(|listed| listed == name));
    row.is_none_or(|&(_, first, last)| (first..=last).contains(&llvm_compat::version().major()))
}

/// Each runs on the hosts that have it and leaves a valid module, and is refused on the others.
#[test]
fn every_pass_and_analysis_that_is_allowed_runs() -> Result<()> {
    let (host, gpu) = (Target::host()?, Target::new("nvptx64-nvidia-cuda")?);
    let passes = pass_names::PASSES.split_whitespace().map(|name| match name {
        "require" | "invalidate" => (name, format!("{name}<aa>")),
        "function-simplification" => (name, format!("{name}<O2>")),
        _ => (name, name.into()),
    });
    let analyses = pass_names::ANALYSES.split_whitespace();
    let pipelines: Vec<_> =
        passes.chain(analyses.map(|it| (it, format!("require<{it}>")))).collect();

    let mut originals = vec![loops(Pointers::default())];
    originals[0].run_passes(&host, "function(mem2reg,instcombine,loop(loop-rotate))")?;
    if is_full_run() {
        let cpp = compile("clang-14", "unwinding.cpp", &["-O1", "-g"]);
        originals.push(parse(cpp, Pointers::default()));
    }
    let mut wrong = Vec::new();
    for original in originals {
        for (name, pipeline) in &pipelines {
            let (mut module, target) = match name.starts_with("nvvm-") {
                true => (parse("define void @f() { ret void }", Pointers::default()), &gpu),
                false => (original.try_clone()?, &host),
            };
            let outcome = module.run_passes(target, pipeline).and_then(|()| module.verify());
            let expected = if is_on_host(name) { Ok(()) } else { Err(ErrorKind::InvalidArgument) };
            if outcome.clone().map_err(|error| error.kind()) != expected {
                wrong.push(format!("{pipeline}: {outcome:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    Ok(())
}

#[test]
fn ids_and_declared_types_outlast_passes() -> Result<()> {
    for mut module in modes().map(loops) {
        let [kept, inlined] =
            ["classify", "spread"].map(|name| module.find_function(name).unwrap().id());
        let qubit = module.add_struct("Qubit")?.pointer();
        let declared = module.add_global("qubit", qubit)?;
        declared.set_initializer(qubit.zero()?)?;
        let (declared, pointers) = (declared.id(), module.pointers());
        module.optimize(&Target::host()?, OptLevel::O2)?;
        assert_eq!(
            (module.function(kept)?.name(), module.pointers()),
            ("classify".into(), pointers)
        );
        assert_eq!(module.global(declared)?.value_type().to_string(), "%Qubit*");
        refusal(module.function(inlined), ErrorKind::NotFound, &["gone"]);
    }
    Ok(())
}

/// LLVM 14's passes take these two for the same if pointers are opaque.
#[test]
fn geps_that_differ_only_in_their_type_stay_apart() -> Result<()> {
    let text = "
        define i64 @distance(i8* %p, i64 %n) noinline {
          %as_words = bitcast i8* %p to i32*
          %words = getelementptr i32, i32* %as_words, i64 %n
          %bytes = getelementptr i8, i8* %p, i64 %n
          %far = ptrtoint i32* %words to i64
          %near = ptrtoint i8* %bytes to i64
          %distance = sub i64 %far, %near
          ret i64 %distance
        }
        define i32 @main(i32 %count, i8** %words) {
          %p = load i8*, i8** %words
          %distance = call i64 @distance(i8* %p, i64 5)
          %status = trunc i64 %distance to i32
          ret i32 %status
        }";
    for pointers in modes() {
        let mut module = parse(text, pointers);
        module.run_passes(&Target::host()?, "instsimplify,early-cse,gvn")?;
        assert_eq!(status_of(module), 15);
    }
    Ok(())
}

#[test]
fn raw_handles_outlast_passes_that_succeed() -> Result<()> {
    let text = "@g = global i32 0
        define i32 @f() { %x = load volatile i32, i32* @g  %y = add i32 %x, 0  ret i32 %y }";
    let handles = |module: &Module| {
        let (f, g) = (module.find_function("f").unwrap(), module.find_global("g").unwrap());
        let entry = f.entry().unwrap();
        let load = entry.instructions().next().unwrap();
        let values = [f.as_raw(), g.as_raw(), entry.as_raw(), load.as_raw(), load.ty().as_raw()];
        (module.as_raw(), module.raw_context(), values)
    };
    for pointers in modes() {
        let mut module = parse(text, pointers);
        let before = handles(&module);
        module.optimize(&Target::host()?, OptLevel::O2)?;
        module.run_passes(&Target::host()?, "instcombine")?;
        assert!(!module.to_string().contains("add i32"));
        // There the passes have always needed a typed copy.
        if llvm_compat::version().major() > 14 || pointers == Pointers::Typed {
            assert_eq!(handles(&module), before);
        }
    }
    Ok(())
}
