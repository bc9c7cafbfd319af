//! Standard pipelines and those that users write.

#[path = "../../src/backend/pass_names.rs"]
mod pass_names;

use llvm_compat::{ErrorKind, Module, OptLevel, Pointers, Result, Target, version};

use crate::{compile, is_full_run, modes, parse, refusal, status_of};

const STATUS: i32 = 77;

fn loops(pointers: Pointers) -> Module {
    parse(compile("clang-14", "loops.c", &["-O2", "-Xclang", "-disable-llvm-passes"]), pointers)
}

fn is_restricted(pointers: Pointers) -> bool {
    version().major() == 14 && pointers == Pointers::Opaque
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
            if level == O2 && !is_restricted(module.pointers()) {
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
            "lto<O2>",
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
        module.set_target(&host)?;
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
            ("trigger-crash-module", "end the process"),
            ("dot-cfg", "files"),
        ] {
            refusal(module.run_passes(&host, pipeline), ErrorKind::InvalidArgument, &[mention]);
        }
        assert_eq!(module.to_string(), before);
        let vectorised = module.run_passes(&host, "function(mem2reg,loop-vectorize)");
        match is_restricted(module.pointers()) {
            true => _ = refusal(vectorised, ErrorKind::Unsupported, &["loop-vectorize", "opaque"]),
            false => vectorised?,
        }
    }
    Ok(())
}

/// A host may lack a pass, but none may crash or break the module.
#[test]
fn every_pass_that_is_allowed_survives() -> Result<()> {
    let host = Target::host()?;
    for mut original in modes().map(loops) {
        original.run_passes(&host, "function(mem2reg,instcombine,loop(loop-rotate))")?;
        let mut originals = vec![original];
        if is_full_run() {
            let cpp = compile("clang-14", "unwinding.cpp", &["-O1", "-g"]);
            originals.push(parse(cpp, originals[0].pointers()));
        }
        for original in originals {
            let names = [pass_names::PORTABLE, pass_names::OTHERS].join(" ");
            let mut ran = 0;
            for name in names.split_whitespace() {
                let mut module = original.try_clone()?;
                eprintln!("{name}");
                ran += usize::from(module.run_passes(&host, name).is_ok());
                module.verify()?;
            }
            assert!(ran >= 75, "only {ran} passes ran");
        }
    }
    Ok(())
}

#[test]
fn ids_outlast_passes() -> Result<()> {
    let mut module = loops(Pointers::default());
    let [kept, inlined] =
        ["classify", "spread"].map(|name| module.find_function(name).unwrap().id());
    module.optimize(&Target::host()?, OptLevel::O2)?;
    assert_eq!(module.function(kept)?.name(), "classify");
    refusal(module.function(inlined), ErrorKind::NotFound, &["gone"]);
    Ok(())
}
