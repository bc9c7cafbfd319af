//! Passes on some functions, their parameters and options, and LLVM's own options.

use llvm_compat::{
    BackEnd, Builder, ErrorKind, Module, PassOptions, Pointers, Result, Target, TargetOptions,
    set_llvm_options,
};

use crate::{modes, parse, refusal, runs_alone, status_of};

/// Gives 45, in a loop with a variable in memory.
fn summing(name: &str) -> String {
    format!(
        "define i32 @{name}() {{
         entry:
           %sum = alloca i32  store i32 0, i32* %sum  br label %loop
         loop:
           %i = phi i32 [ 0, %entry ], [ %next, %loop ]
           %old = load volatile i32, i32* %sum  %new = add i32 %old, %i  store i32 %new, i32* %sum
           %dead = mul i32 %i, 3
           %next = add i32 %i, 1  %more = icmp ult i32 %next, 10
           br i1 %more, label %loop, label %end
         end:
           ret i32 %new
         }}\n"
    )
}

fn has_loop(module: &Module) -> bool {
    module.to_string().contains(" phi ")
}

#[test]
fn only_the_chosen_functions_change() -> Result<()> {
    let (host, names) = (Target::host()?, ["first", "main", "last"]);
    let text = names.map(summing).concat() + "declare void @outside() @g = global i8 0";
    for mut module in modes().map(|pointers| parse(&text, pointers)) {
        let id = |name| module.find_symbol(name).unwrap().id();
        let ([first, main, last], outside, variable) = (names.map(id), id("outside"), id("g"));
        let before = module.to_string();
        for (pipeline, chosen, kind, mention) in [
            ("dce", outside, ErrorKind::InvalidArgument, "no body"),
            ("dce", variable, ErrorKind::InvalidArgument, "not a function"),
            ("dce,globaldce", main, ErrorKind::InvalidArgument, "globaldce"),
            ("default<O2>", main, ErrorKind::InvalidArgument, "default"),
        ] {
            let error = module.run_passes_on(&host, pipeline, &[main, chosen]).unwrap_err();
            assert!(error.kind() == kind && error.message().contains(mention), "{error}");
        }
        assert_eq!(module.to_string(), before);

        let size = |module: &Module, id| {
            module.function(id).unwrap().blocks().flat_map(|block| block.instructions()).count()
        };
        let whole = size(&module, first);
        module.run_passes_on(&host, "dce", &[])?;
        module.run_passes_on(&host, "dce", &[main, last])?;
        assert_eq!([first, main, last].map(|id| size(&module, id)), [whole, whole - 1, whole - 1]);
        module.run_passes_on(&host, "indvars,licm,loop-unroll,simplifycfg", &[main])?;
        let blocks = |id| module.function(id).unwrap().blocks().count();
        assert_eq!([first, main, last].map(blocks), [3, 1, 3]);
        assert_eq!(status_of(module), 45);
    }
    Ok(())
}

#[test]
fn the_other_functions_keep_their_conversions_hidden() -> Result<()> {
    for pointers in modes() {
        let mut module = Module::with_pointers("casts", pointers)?;
        let mut ids = Vec::new();
        for name in ["f", "g"] {
            let f = module.add_function(name, module.fn_type(module.i32(), &[module.ptr()])?)?;
            let b = Builder::at_end(f.add_block("entry"));
            b.ret(b.load(module.i32(), f.param(0)?)?)?;
            ids.push(f.id());
        }
        module.run_passes_on(&Target::host()?, "instcombine", &ids[..1])?;
        assert_eq!(module.function(ids[1])?.entry().unwrap().instructions().count(), 2);
    }
    Ok(())
}

#[test]
fn a_parameter_that_only_some_hosts_know_runs_on_all() -> Result<()> {
    let (host, major) = (Target::host()?, llvm_compat::version().major());
    let mut module = parse(summing("main"), Pointers::default());
    // Each with the first host that needs no warning.
    for (pipeline, since) in [
        ("instcombine<no-verify-fixpoint>", 14),
        ("instcombine<verify-fixpoint;no-use-loop-info>", 14),
        ("instcombine<max-iterations=3;no-verify-fixpoint>", 17),
        ("function(sroa<modify-cfg>,sroa<preserve-cfg>)", 14),
        (
            "simplifycfg<no-keep-loops;speculate-blocks;simplify-cond-branch;switch-to-arithmetic>",
            14,
        ),
        ("gvn<no-pre>,gvn<scalar-pre;no-memoryssa>", 14),
        ("licm<allowspeculation>,loop-rotate<header-duplication;no-prepare-for-lto>", 14),
        ("licm<no-allowspeculation>", 15),
        ("ipsccp<func-spec>,globaldce<>", 14),
        ("function-attrs<skip-non-recursive-function-attrs>", 17),
        ("scalarizer<load-store>", 20),
    ] {
        module.run_passes(&host, pipeline)?;
        let warnings = module.take_diagnostics();
        assert_eq!(warnings.len(), usize::from(major < since), "{pipeline}: {warnings:?}");
    }
    for nonsense in ["instcombine<nonsense>", "sroa<modify-cfg;nonsense>"] {
        refusal(module.run_passes(&host, nonsense), ErrorKind::InvalidArgument, &["nonsense"]);
    }
    match module.run_passes(&host, "internalize<preserve-gv=main>") {
        Ok(()) => assert!(major >= 19),
        Err(error) => {
            assert!(major < 19 && error.kind() == ErrorKind::Unsupported, "{error}");
            assert_eq!(error.construct(), Some("internalize<preserve-gv=main>"));
        }
    }
    assert_eq!(status_of(module), 45);
    Ok(())
}

#[test]
fn options_tune_a_standard_pipeline() -> Result<()> {
    let (host, text) = (Target::host()?, summing("main") + &summing("twin"));
    for pointers in modes() {
        let run = |options: PassOptions| {
            let mut module = parse(&text, pointers);
            module.run_passes_with(&host, "default<O2>", &options).map(|()| module)
        };
        let loads = |module: Module| module.to_string().matches("load volatile").count();
        assert_eq!(loads(run(PassOptions::new().verify_each(true))?), 20);
        assert_eq!(loads(run(PassOptions::new().merge_functions(true))?), 10);
        let rolled = run(PassOptions::new().loop_unrolling(false).licm_walk_limit(1))?;
        assert!(has_loop(&rolled));
        assert_eq!(status_of(rolled), 45);
    }
    Ok(())
}

#[test]
fn each_vectoriser_can_be_turned_on_and_off() -> Result<()> {
    let in_a_loop = "define void @f(i32* noalias %p, i64 %n) {
        entry: br label %loop
        loop:
          %i = phi i64 [ 0, %entry ], [ %next, %loop ]
          %at = getelementptr inbounds i32, i32* %p, i64 %i
          %old = load i32, i32* %at  %new = add i32 %old, 7  store i32 %new, i32* %at
          %next = add nuw i64 %i, 1  %more = icmp ult i64 %next, %n
          br i1 %more, label %loop, label %end
        end: ret void
        }";
    let step = |at| {
        format!(
            "%at{at} = getelementptr inbounds i32, i32* %p, i64 {at}  %old{at} = load i32, i32* %at{at}
             %new{at} = add i32 %old{at}, 7  store i32 %new{at}, i32* %at{at}\n"
        )
    };
    let steps: String = (0..4).map(step).collect();
    let in_a_row = format!("define void @f(i32* %p) {{\n{steps}ret void\n}}");
    let target = Target::new("x86_64-unknown-linux-gnu")?;
    let stores = |text: &str, options: PassOptions| -> Result<usize> {
        let mut module = parse(text, Pointers::default());
        module.run_passes_with(&target, "default<O2>", &options.loop_unrolling(false))?;
        Ok(module.to_string().matches("store <4 x i32>").count())
    };
    let singly = || PassOptions::new().loop_interleaving(false);
    assert_eq!(stores(in_a_loop, singly().loop_vectorization(true))?, 1);
    assert_eq!(stores(in_a_loop, singly().loop_vectorization(false))?, 0);
    assert!(stores(in_a_loop, PassOptions::new().loop_interleaving(true))? > 1);
    assert_eq!(stores(&in_a_row, PassOptions::new().slp_vectorization(true))?, 1);
    assert_eq!(stores(&in_a_row, PassOptions::new().slp_vectorization(false))?, 0);

    for pipeline in ["default<O1>", "globaldce,default<Oz>", "module(thinlto<O2>),lto<O3>"] {
        for enabled in [false, true] {
            let mut module = parse(&in_a_row, Pointers::default());
            let options = PassOptions::new().slp_vectorization(enabled);
            module.run_passes_with(&target, pipeline, &options)?;
            assert_eq!(module.to_string().contains("<4 x i32>"), enabled, "{pipeline}");
        }
    }
    Ok(())
}

#[test]
fn llvms_own_options_hold_for_the_process() -> Result<()> {
    if !runs_alone("pass_control::llvms_own_options_hold_for_the_process") {
        return Ok(());
    }
    // SAFETY: this is the only thread that uses LLVM, and the options only tune it.
    let set = |options: &[&str]| unsafe { set_llvm_options(options) };
    let is_unrolled = || -> Result<bool> {
        let mut module = parse(summing("main"), Pointers::default());
        module.run_passes(&Target::host()?, "loop-unroll,simplifycfg")?;
        Ok(!has_loop(&module))
    };
    for (bad, mention) in [
        ("-no-such-option", "not known"),
        ("unroll-runtime", "dash"),
        ("--help", "end the process"),
        ("-version", "end the process"),
        ("-unroll-count", "value"),
    ] {
        let error =
            refusal(set(&["-unroll-threshold=1", bad]), ErrorKind::InvalidArgument, &[mention]);
        assert_eq!(error.construct(), Some(bad));
    }
    refusal(set(&["-unroll-max-upperbound=many"]), ErrorKind::InvalidArgument, &["that value"]);
    assert!(is_unrolled()?);
    set(&["-unroll-threshold=1", "--unroll-runtime=false", "-unroll-allow-partial=0"])?;
    assert!(!is_unrolled()?);
    set(&["--unroll-threshold=1000", "-x86-asm-syntax=intel", "-bpf-expand-memcpy-in-order"])?;
    assert!(is_unrolled()?);
    let module = parse(summing("main"), Pointers::default());
    assert!(module.emit_assembly(&Target::new("x86_64-linux-gnu")?)?.contains("dword ptr"));
    Ok(())
}

#[test]
fn each_pass_that_the_manual_has_for_inkwell_runs() -> Result<()> {
    let (_, table) = include_str!("../../docs/passes.md").split_once("## From inkwell").unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| `")).skip(1);
    let cells = rows.flat_map(|row| row.split('|').skip(2).step_by(2));
    let passes: Vec<_> = cells.filter_map(|cell| cell.split('`').nth(1)).collect();
    assert_eq!(passes.len(), 59);
    let pipeline: Vec<_> =
        passes.iter().flat_map(|it| it.split(',')).map(|it| format!("module({it})")).collect();
    parse(summing("main"), Pointers::default()).run_passes(&Target::host()?, &pipeline.join(","))
}

#[test]
fn a_target_has_a_back_end_and_may_write_no_comments() -> Result<()> {
    let all = BackEnd::all()?;
    let gpu = Target::new("nvptx64-nvidia-cuda")?.back_end();
    assert!(all.contains(&gpu) && gpu.name() == "nvptx64" && !gpu.writes_objects());
    assert!(Target::host()?.back_end().has_jit() && BackEnd::find("abacus")?.is_none());
    assert_eq!(Target::normalize_triple("bpfel"), Target::new("bpfel")?.triple());
    let module = parse(summing("main"), Pointers::default());
    for is_verbose in [true, false] {
        let target = Target::with_options(
            "x86_64-linux-gnu",
            &TargetOptions::new().verbose_assembly(is_verbose),
        )?;
        assert_eq!(module.emit_assembly(&target)?.contains("# %loop"), is_verbose);
    }
    Ok(())
}
