//! The one list of passes, and the conversion that runs it.

use super::bitcode::write::Uses;
use super::declared::Declarations;
use super::input::{Doubt, Input, Origin, load, load_on};
use super::passes::back_ends::{
    amdgpu, argument_copies, bit_vectors, function_signatures, half, hooks, ifuncs, interrupts,
    nvptx, nvptx_atomics, passing, riscv, stack_alignment, strict_floats, vector_arguments,
    warnings, wasm, wide_floats,
};
use super::passes::lower::debug::DebugRecords;
use super::passes::retype::Declared;
use super::passes::{layout, legacy, lower, narrow_floats, output, retype};
use super::readers::{nvvm, spir};
use super::report::{LossClass, Output};
use super::{bitcode, text, verify, *};
use crate::error::{Error, ErrorKind, Result};
use crate::translate::dialect::{BFloats, Capability, Target};
use crate::translate::model::DataLayout;
use crate::translate::rewrite::{Losses, each_body, strip_debug_info, sweep};
use crate::translate::verify::{Findings, Visitor, check_nesting};

/// What the passes work on, and hand on to each other.
struct Conversion<'a> {
    options: &'a Options,
    module: Module,
    target: Target,
    /// The layout that the module had before `layout`.
    source_layout: DataLayout,
    /// Those of the input that its module cannot hold.
    declarations: Declarations,
    /// The pointees that `retype` is to honour.
    declared: Declared,
    /// What `debug-info` leaves for the sweep of `lower`.
    debug_records: DebugRecords,
    losses: Losses,
}

struct Pass {
    name: &'static str,
    when: When,
    run: fn(&mut Conversion) -> Result<()>,
}

enum When {
    Always,
    /// If the dialect's profile names it.
    InProfile,
    /// For the dialects before LLVM 5.
    TextOnly,
    TypedInput,
    TypedOutput,
    /// For a code generator that cannot compute with `bfloat`.
    BFloatsLacking,
}

/// A row is `"name" When => |conversion| what it runs;`.
macro_rules! passes {
    ($($name:literal $when:ident => |$c:ident| $run:expr;)+) => {
        &[$(Pass { name: $name, when: When::$when, run: |$c| { $run; Ok(()) } }),+]
    };
}

/// Pointers are opaque from `erase-pointees` up to `retype`. Each pass leaves a valid module.
const PASSES: &[Pass] = passes! {
    "vendor-intrinsics" Always => |c| lower::mark_vendors(&mut c.module, &c.options.vendor_prefixes);
    "interrupt-frames" TypedInput => |c| interrupts::state_frames(&mut c.module, &c.target);
    "erase-pointees" TypedInput => |c| c.declared = retype::erase(&mut c.module)?;
    "declared-pointees" TypedOutput => |c| c.import_pointees()?;

    "nvvm-target" InProfile => |c| nvvm::set_target(&mut c.module, &c.target)?;
    "nvvm-symbols" InProfile => |c| nvvm::symbols::prepare(&mut c.module, &c.target, &mut c.losses)?;
    "nvvm-by-value" InProfile => |c|
        nvvm::by_value::pass_as_values(&mut c.module, &c.target, c.options.format)?;
    "nvvm-kernels" InProfile => |c| nvvm::kernels::annotate(&mut c.module, c.target.dialect);
    "nvptx-annotations" Always => |c| nvptx::annotate(&mut c.module, &c.target, &mut c.losses)?;
    "nvptx-tanh" Always => |c| nvptx::use_portable_tanh(&mut c.module, &c.target)?;
    "nvptx-atomics" InProfile => |c| nvptx_atomics::lower(&mut c.module, &c.target, &mut c.losses)?;
    "nvvm-intrinsics" InProfile => |c| nvvm::intrinsics::rewrite(&mut c.module, &c.target)?;
    "nvvm-spaces" InProfile => |c| nvvm::spaces::lower(&mut c.module, &c.target)?;
    "nvvm-predicates" InProfile => |c| sweep(&mut c.module, &c.target, nvvm::predicates::rewrite)?;
    "nvvm-maths" InProfile => |c| nvvm::generic::rewrite(&mut c.module, &c.target, &mut c.losses)?;
    "nvvm-atomics" InProfile => |c| sweep(&mut c.module, &c.target, nvvm::atomics::rewrite)?;
    "nvvm-narrow-floats" InProfile => |c|
        narrow_floats::lower(&mut c.module, &c.target, &mut c.declared)?;
    "nvvm-freeze" InProfile => |c| sweep(&mut c.module, &c.target, nvvm::ptx::freeze)?;
    "spir-target" InProfile => |c| spir::set_target(&mut c.module)?;
    "spir-handles" InProfile => |c|
        spir::handles::replace_target_types(&mut c.module, &mut c.declared)?;

    "bfloat" BFloatsLacking => |c| narrow_floats::lower(&mut c.module, &c.target, &mut c.declared)?;
    "amdgpu-target" Always => |c| amdgpu::lower(&mut c.module, &c.target)?;
    "bit-vector-data" Always => |c| bit_vectors::pack_initializers(&mut c.module, &c.target)?;
    "layout" Always => |c| c.source_layout = layout::lower(&mut c.module, &mut c.target)?;
    "warnings" Always => |c| warnings::warn(&c.module, &c.target, &c.source_layout, &mut c.losses);
    "debug-info" Always => |c| c.lower_debug_info();
    "module-flags" Always => |c| lower::module_flags::lower(&mut c.module, &c.target, &mut c.losses);
    "constructors" Always => |c| lower::structors::lower(&mut c.module, &c.target);
    "mach-o-ifuncs" Always => |c| ifuncs::lower(&mut c.module, &c.target);
    "coroutines" Always => |c| lower::coroutines::lower(&mut c.module, &c.target)?;
    "statepoints" Always => |c| lower::statepoints::lower(&mut c.module, &c.target)?;
    "objective-c" Always => |c| lower::objective_c::lower(&mut c.module, &c.target)?;
    "function-signatures" Always => |c|
        function_signatures::lower(&mut c.module, &c.target, &mut c.losses);
    "hooks" Always => |c| hooks::insert(&mut c.module, &c.target, &mut c.losses)?;
    "strict-floats" Always => |c| strict_floats::lower(&mut c.module, &c.target)?;
    "asm-goto" Always => |c| lower::asm_goto::lower(&mut c.module, &c.target)?;
    "stack-alignment" Always => |c| stack_alignment::drop_idle(&mut c.module, &c.target);
    "half-conversions" Always => |c| half::define_conversions(&mut c.module, &c.target)?;
    "riscv-limits" Always => |c| riscv::check(&c.module, &c.target)?;
    "vector-arguments" Always => |c| vector_arguments::check(&c.module, &c.target)?;
    "passing" Always => |c| passing::lower(&mut c.module, &c.target)?;
    "preserving" Always => |c| lower::preserving::lower(&mut c.module, &c.target)?;
    "constants" Always => |c|
        lower::constants::use_older_forms(&mut c.module, &c.target, &mut c.losses)?;
    "lower" Always => |c| c.lower()?;

    // After the expansions of `lower`, which make more of what these look for.
    "wide-float-maths" Always => |c| wide_floats::lower(&mut c.module, &c.target)?;
    "half-rounding" Always => |c| half::round_results(&mut c.module, &c.target)?;
    "argument-copies" Always => |c| argument_copies::separate(&mut c.module, &c.target);
    "wasm-basics" Always => |c| wasm::lower(&mut c.module, &c.target)?;
    "riscv-frames" Always => |c| riscv::lower(&mut c.module, &c.target)?;
    "bit-vectors" Always => |c| bit_vectors::lower(&mut c.module, &c.target)?;
    "funclets" Always => |c| lower::funclets::name_in_new_calls(&mut c.module, &c.target)?;

    "legacy-symbols" TextOnly => |c| legacy::symbols::lower(&mut c.module, &c.target, &mut c.losses)?;
    "legacy-metadata" TextOnly => |c| legacy::metadata::lower(&mut c.module, &c.target, &mut c.losses);
    "legacy-instructions" TextOnly => |c| legacy::instructions::lower(&mut c.module, &c.target)?;
    "legacy-address-spaces" TextOnly => |c| legacy::address_spaces::lower(&mut c.module, &c.target)?;

    "nvvm-late-maths" InProfile => |c|
        nvvm::generic::rewrite_after_lowering(&mut c.module, &c.target, &mut c.losses)?;
    "nvvm-subset" InProfile => |c| nvvm::subset::check(&mut c.module, &c.target)?;
    "nvvm-attributes" InProfile => |c| nvvm::subset::drop_attributes(&mut c.module, &mut c.losses);
    "nvvm-debug-variables" InProfile => |c| nvvm::symbols::keep_described_whole(&mut c.module);
    "nvvm-names" InProfile => |c|
        nvvm::symbols::legalise_names(&mut c.module, &c.target, &mut c.losses)?;

    // Each of these may use what a later one removes.
    "spir-memory" InProfile => |c| sweep(&mut c.module, &c.target, spir::memory::rewrite)?;
    "spir-odd-intrinsics" InProfile => |c| spir::widths::expand_intrinsics(&mut c.module, &c.target)?;
    "spir-long-integers" InProfile => |c|
        each_body(&mut c.module, |module, body| spir::long_integers::split(module, body, &c.target))?;
    "spir-instructions" InProfile => |c|
        sweep(&mut c.module, &c.target, |b| spir::legalize::rewrite(b, &mut c.losses))?;
    "spir-booleans" InProfile => |c| sweep(&mut c.module, &c.target, spir::booleans::rewrite)?;
    "spir-widths" InProfile => |c| each_body(&mut c.module, spir::widths::widen)?;
    "spir-control-flow" InProfile => |c|
        each_body(&mut c.module, |_, body| spir::control_flow::arrange(body))?;
    "spir-subset" InProfile => |c| spir::subset::check(&c.module)?;
    "spir-symbols" InProfile => |c| spir::finish_symbols(&mut c.module, &mut c.declared)?;

    "retype" TypedOutput => |c| retype::retype(&mut c.module, c.target.dialect, &c.declared)?;
    "summary" Always => |c|
        lower::summary::lower(&mut c.module, &c.target, c.options.format, &mut c.losses)?;
    "prepare-output" Always => |c| output::prepare(&mut c.module, c.options)?;
};

#[cfg(feature = "unstable-internals")]
pub(super) const LAST_PASS: &str = PASSES[PASSES.len() - 1].name;
/// What an [`Observer`] is told before the first pass.
const INPUT: &str = "input";

/// Sees the module as it was read, and after each pass that runs, with the pass's name.
pub(super) type Observer<'a> = dyn FnMut(&'static str, &Module) -> Result<()> + 'a;

pub(super) fn run(bytes: &[u8], options: &Options, observe: &mut Observer) -> Result<Output> {
    options.check().map_err(|error| blame_dialect(error, options))?;
    let name = options.input_name.as_deref();
    let threads = options.threads.for_input(bytes.len());
    let release = options.source.map(Dialect::release);
    let mut input = load_on(threads, bytes, Origin { name, release })?;
    let doubt = input.doubt.take();
    let outcome = convert(input, options, observe).map_err(|error| blame_dialect(error, options));
    let Some(Doubt { releases, read_as, subject }) = doubt else { return outcome };
    let convert_as = |release| {
        let input = load_on(threads, bytes, Origin { name, release: Some(release) })?;
        convert(input, options, &mut |_, _| Ok(()))
    };
    let changes = |output: &Output, release| {
        release != read_as && !convert_as(release).is_ok_and(|other| other.bytes == output.bytes)
    };
    // Text is not refused for the release that it is only taken to be from.
    let nearest = options.dialect.release().clamp(releases.first, releases.last);
    let (mut output, release) = match outcome {
        Ok(output) if changes(&output, releases.first) || changes(&output, releases.last) => {
            (output, read_as)
        }
        Err(error) if error.kind() == ErrorKind::Unsupported && nearest != read_as => {
            (convert_as(nearest).map_err(|_| error)?, nearest)
        }
        outcome => return outcome,
    };
    output.report.warn(format!(
        "{}: the text can be from LLVM {} to {}, and the release may matter to `{subject}`; it is read as {release}'s, unless you name the release (`--from`, or `Options::source`)",
        name.unwrap_or(text::read::UNNAMED),
        releases.first,
        releases.last,
    ));
    Ok(output)
}

fn blame_dialect(error: Error, options: &Options) -> Error {
    match error.kind() {
        ErrorKind::Unsupported | ErrorKind::Loss => error.for_dialect(options.dialect),
        _ => error,
    }
}

fn convert(input: Input, options: &Options, observe: &mut Observer) -> Result<Output> {
    let Input { module, losses, declarations, .. } = input;
    observe(INPUT, &module)?;
    let mut target = Target::new(&module, options.dialect)?;
    target.back_end = options.back_end;
    let mut conversion = Conversion {
        options,
        target,
        module,
        source_layout: DataLayout::default(),
        declarations,
        declared: Declared::default(),
        debug_records: DebugRecords::default(),
        losses,
    };
    for (index, pass) in PASSES.iter().enumerate() {
        if conversion.needs(pass) {
            let outcome = (pass.run)(&mut conversion);
            if !conversion.target.refusals().is_empty() {
                return Err(conversion.list_refusals(outcome, &PASSES[index + 1..]));
            }
            outcome?;
            observe(pass.name, &conversion.module)?;
        }
    }
    let bytes = conversion.finish()?;
    conversion.module.free_bodies();
    let report = conversion.losses.into_report();
    options.check_losses(&report)?;
    Ok(Output { bytes, report })
}

/// Takes a rule that the module breaks after some pass for the translator's own fault.
pub(super) fn our_fault(error: Error, after: &str) -> Error {
    if error.kind() != ErrorKind::Parse {
        return error;
    }
    let message = format!(
        "llvm-compat has a fault, since the module is invalid after {after}: {}",
        error.message()
    );
    error.with_kind(ErrorKind::Internal).with_message(message)
}

pub(super) fn write(module: &Module, options: &Options) -> Result<Vec<u8>> {
    match options.format {
        Format::Bitcode => bitcode::write::write(module, options.dialect),
        Format::Text => text::write::write(module, options.dialect),
    }
}

impl Conversion<'_> {
    fn needs(&self, pass: &Pass) -> bool {
        match pass.when {
            When::Always => true,
            When::InProfile => self.target.profile().passes.contains(&pass.name),
            When::TextOnly => !self.target.has(Capability::Bitcode),
            When::TypedInput => self.module.pointers == Pointers::Typed,
            When::TypedOutput => self.options.pointers == Pointers::Typed,
            When::BFloatsLacking => self.options.back_end.is_some_and(|it| it != BFloats::Computed),
        }
    }

    /// Runs the passes that are left only to hear what else they refuse. They rely on a valid
    /// module, which a rewrite that was given up half way may not leave.
    #[cold]
    fn list_refusals(&mut self, mut outcome: Result<()>, left: &[Pass]) -> Error {
        for pass in left.iter().take_while(|pass| !matches!(pass.when, When::TypedOutput)) {
            if !self.needs(pass) {
                continue;
            }
            let dialect = self.options.dialect;
            if outcome.is_err() || verify::check_in_progress(&self.module, dialect).is_err() {
                break;
            }
            outcome = (pass.run)(self);
        }
        let mut refusals = std::mem::take(&mut *self.target.refusals());
        if let Some(error) = outcome.err().filter(|error| error.kind() == ErrorKind::Unsupported) {
            refusals.add(&self.module, None, error);
        }
        refusals.into_error()
    }

    /// Verifies the result and writes it. Broken debug info costs the user that, and not the
    /// whole module.
    fn finish(&mut self) -> Result<Vec<u8>> {
        let (module, options) = (&self.module, self.options);
        let mut uses = None;
        let visitor: &mut dyn Visitor = match options.format {
            Format::Bitcode => match self.check_on_threads() {
                Some(uses) => return bitcode::write::write_used(uses),
                None => uses.insert(Uses::new(module, options.dialect)),
            },
            Format::Text => &mut (),
        };
        let checked = verify::check_output(module, options.dialect, visitor);
        let mut findings = checked.map_err(|error| self.explain(error, |_| true))?;
        let broken_debug_info = findings.broken_debug_info.take();
        findings.deny().map_err(|error| our_fault(error, "conversion"))?;
        match (broken_debug_info, uses) {
            (None, Some(uses)) => return bitcode::write::write_used(uses),
            (None, None) => {}
            (Some(fault), _) => {
                let fault = self.explain(fault, |findings| findings.broken_debug_info.is_none());
                strip_debug_info(&mut self.module);
                let kind = format!("debug info: {}", fault.message());
                self.losses.add_named_as(LossClass::DebugInfo, kind, 1);
            }
        }
        write(&self.module, options)
    }

    /// Gives what the result uses, if there are several threads and they find no fault.
    fn check_on_threads(&self) -> Option<Uses<'_>> {
        let (module, dialect, threads) = (&self.module, self.options.dialect, self.module.threads);
        if threads.count() == 1 {
            return None;
        }
        let mut shares: Vec<_> = (0..threads.count()).map(|_| Uses::new(module, dialect)).collect();
        let visitors = shares.iter_mut().map(|uses| uses as &mut dyn Visitor).collect();
        if !verify::is_valid_output(module, dialect, visitors) {
            return None;
        }
        let mut all = shares.pop()?;
        for share in &shares {
            all.merge(share);
        }
        Some(all)
    }

    /// Tells a rule that the input's own release lacks from a fault of ours.
    #[cold]
    fn explain(&self, error: Error, is_clean: fn(Findings) -> bool) -> Error {
        let dialect = self.options.dialect;
        if error.kind() != ErrorKind::Parse
            || !verify::check_converted(&self.module, dialect).is_ok_and(is_clean)
        {
            return our_fault(error, "conversion");
        }
        let message = format!(
            "dialect {dialect} has a rule that the input's release lacks: {}",
            error.message()
        );
        error.with_kind(ErrorKind::Unsupported).with_message(message)
    }

    fn import_pointees(&mut self) -> Result<()> {
        for declarations in self.options.declarations.iter().chain([&self.declarations]) {
            self.declared.import(&mut self.module, declarations);
        }
        if let Some(signatures) = &self.options.signatures {
            let typed = load(signatures, Origin::default())
                .map_err(|error| error.context("the signatures"))?
                .module;
            self.declared.import_signatures(&mut self.module, &typed, &mut self.losses)?;
            check_nesting(&self.module).map_err(|error| error.context("with the signatures"))?;
        }
        Ok(())
    }

    fn lower_debug_info(&mut self) {
        let strip = self.options.strip_debug;
        self.debug_records =
            lower::debug::lower(&mut self.module, &self.target, strip, &mut self.losses);
    }

    fn lower(&mut self) -> Result<()> {
        let debug_records = std::mem::take(&mut self.debug_records);
        lower::lower(
            &mut self.module,
            &self.target,
            self.options.format,
            &self.source_layout,
            debug_records,
            &mut self.losses,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::translate::dialect::Dialect;

    #[test]
    fn each_name_in_a_profile_is_that_of_one_pass() {
        for name in Dialect::all().flat_map(|dialect| dialect.profile().passes) {
            let named: Vec<_> = PASSES.iter().filter(|pass| pass.name == *name).collect();
            assert!(matches!(named[..], [Pass { when: When::InProfile, .. }]), "{name}");
        }
    }
}
