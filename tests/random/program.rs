//! One program: a target, a module of random calls, perhaps passes, and then machine code.

use std::hint::black_box;

use llvm_compat::{
    BackEnd, Diagnostic, Dialect, Error, Jit, Module, ParseOptions, Pointers, Result, Target,
};

use crate::dice::Dice;
use crate::scene::Scene;
use crate::targets::{Family, LEVELS};
use crate::{calls, pipelines};

pub const COMPILED: &str = "compiled";

/// The parts of a program that can be left out. The calls follow them.
const OPTIONS: u32 = 0;
const SIGNATURE: u32 = 1;
const DETOUR: u32 = 2;
const PASSES: u32 = 3;
const FIRST_CALL: u32 = 4;
pub const MAX_STEPS: u32 = FIRST_CALL + 9;

#[derive(Clone, Copy)]
pub struct Settings {
    /// A bit for each step to leave out.
    pub skipped: u32,
    pub shown: bool,
}

impl Settings {
    fn show(self, text: impl FnOnce() -> String) {
        if self.shown {
            eprintln!("{}", text());
        }
    }
}

/// A call that is refused while the module is built does not end the program.
pub fn run(seed: u64, settings: Settings) -> Result<()> {
    let step = |step: u32| (settings.skipped & 1 << step == 0).then(|| Dice::new(seed, step));
    let dice = Dice::new(seed, MAX_STEPS);
    let uses_jit = dice.percent(12);
    let family = if uses_jit { Family::of_this_machine() } else { Family::random(&dice) };
    let triple = dice.word(family.triples);
    let options = step(OPTIONS).map(|dice| family.options(&dice)).unwrap_or_default();
    settings.show(|| format!("; {} {options:?}", if uses_jit { "JIT" } else { triple }));
    let jit = match uses_jit {
        true => Some(Jit::with_options(&options).or_else(|_| Jit::new())?),
        false => None,
    };
    let target = match &jit {
        Some(jit) => jit.target().clone(),
        None => Target::with_options(triple, &options).or_else(|_| Target::new(triple))?,
    };

    if dice.percent(2) {
        let found = BackEnd::find(target.back_end().name())?.expect("its back end is listed");
        assert!(BackEnd::all()?.contains(&found));
        black_box((found.description(), found.writes_objects(), found.has_jit()));
        black_box(Target::normalize_triple(&triple[dice.below(triple.len())..]));
    }

    let (pointers, knows_target) = (dice.pick(Pointers::available()), dice.percent(90));
    let end = MAX_STEPS - dice.below(6) as u32;
    let mut first = FIRST_CALL;
    // Only the verifier finds some mistakes. The program then starts over with one call less.
    let mut module = loop {
        let module = Module::with_pointers("random", pointers)?;
        if knows_target {
            module.set_target(&target)?;
        }
        let scene = Scene::new(&module, family, uses_jit, step(SIGNATURE))?;
        for dice in (first..end).filter_map(step) {
            scene.dice.replace(dice);
            if let Err(error) = calls::make_one(&scene) {
                read_data(&error);
            }
        }
        scene.finish()?;
        if first == end || module.verify().is_ok() {
            break module;
        }
        first += 1;
    };
    settings.show(|| module.to_string());

    if let Some(dice) = step(DETOUR) {
        module = detour(module, &dice, settings)?;
    }
    if let Some(dice) = step(PASSES) {
        if dice.percent(15) {
            module.set_remarks(&[dice.word("* * inline loop-vectorize size-info asm-printer")]);
        }
        // The module must stay usable after a failure, but a crash is to be counted.
        let optimized = optimize(&mut module, &target, &dice, settings);
        module.take_diagnostics().iter().for_each(read_diagnostic);
        if optimized.as_ref().is_err_and(is_crash) {
            return module.verify().and(optimized);
        }
    }
    settings.show(|| "; generating code".into());
    match jit {
        Some(jit) => look_up(jit, module, &dice),
        None if family.name == "nvptx" || dice.percent(25) => {
            module.emit_assembly(&target).map(drop)
        }
        None => module.emit_object(&target).map(drop),
    }
}

pub fn is_crash(error: &Error) -> bool {
    error.message().contains("LLVM crashed")
}

/// What came from parsed IR has passed no check of the builder.
fn detour(mut module: Module, dice: &Dice, settings: Settings) -> Result<Module> {
    let parsing = ParseOptions::new().pointers(module.pointers());
    let way = dice.below(30);
    settings.show(|| format!("; detour {way}"));
    match way {
        0 => return module.try_clone(),
        1 => return Module::parse_with(module.to_string(), &parsing),
        2 => return Module::parse_with(module.to_bitcode()?, &parsing),
        3 => _ = module.link(&module.try_clone()?),
        4 => _ = module.export(Dialect::llvm(dice.pick(&[7, 14, 17]))?),
        5 => {
            let mut empty = Module::with_pointers("empty", module.pointers())?;
            return empty.link(&module).map(|()| empty);
        }
        6 => {
            let ids: Vec<_> = module.symbols().map(|symbol| symbol.id()).collect();
            let (first, second) = (dice.pick(&ids), dice.pick(&ids));
            _ = match dice.below(3) {
                0 => module.remove_symbol(first),
                1 => module.remove_definition(first),
                _ => module.replace_symbol(first, second),
            };
        }
        7 => _ = module.strip_debug_info(),
        _ => {}
    }
    Ok(module)
}

fn optimize(module: &mut Module, target: &Target, dice: &Dice, settings: Settings) -> Result<()> {
    match dice.below(10) {
        0..3 => {
            let level = dice.pick(LEVELS);
            settings.show(|| format!("; optimising at {level:?}"));
            module.optimize(target, level)
        }
        3..6 => {
            let pipeline = pipelines::random(dice);
            settings.show(|| format!("; running {pipeline}"));
            module.run_passes(target, &pipeline)
        }
        6 if dice.flip() => {
            let (pipeline, options) = (pipelines::standard(dice), pipelines::options(dice));
            settings.show(|| format!("; running {pipeline} with {options:?}"));
            module.run_passes_with(target, &pipeline, &options)
        }
        6 => {
            let ids: Vec<_> =
                module.symbols().filter(|it| !it.is_declaration()).map(|it| it.id()).collect();
            let chosen: Vec<_> = dice.several(3, || dice.pick_if_any(&ids));
            let chosen: Vec<_> = chosen.into_iter().flatten().collect();
            let pipeline = pipelines::for_functions(dice);
            settings.show(|| format!("; running {pipeline} on {chosen:?}"));
            module.run_passes_on(target, &pipeline, &chosen)
        }
        _ => Ok(()),
    }
}

fn read_data(error: &Error) {
    for it in error.causes() {
        let names = (it.construct(), it.function(), it.symbol(), it.dialect());
        black_box((names, it.expected_type(), it.found_type(), it.position(), it.byte_offset()));
    }
}

fn read_diagnostic(it: &Diagnostic) {
    let place = it.position().map(|place| (place.file(), place.line(), place.column()));
    black_box((
        it.to_string(),
        it.function(),
        place,
        it.remark_kind(),
        it.pass(),
        it.name(),
        it.arguments(),
    ));
}

fn look_up(mut jit: Jit, module: Module, dice: &Dice) -> Result<()> {
    if dice.percent(20) {
        jit.register_with_gdb();
    }
    if dice.percent(20) {
        jit.register_with_perf()?;
        _ = std::fs::remove_file(format!("/tmp/perf-{}.map", std::process::id()));
    }
    let added = match dice.percent(30) {
        // SAFETY: it is what `compile` gave.
        true => unsafe { jit.add_object(jit.compile(module)?) }?,
        false => jit.add(module)?,
    };
    let found = jit.address("f").map(drop);
    jit.remove(added).and(found)
}
