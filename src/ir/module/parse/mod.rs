//! Loading text and bitcode, from older and newer compilers alike.

mod detour;
mod guarded;
mod text;

use std::panic::Location;

use self::guarded::{Input, verified};
use crate::error::{ErrorKind, Result, fail};
use crate::ir::module::export::for_host;
use crate::ir::module::layout::check_layout;
use crate::sys::stack::{STACK_FOR_INPUT_BYTE, with_stack};
use crate::sys::{self, LLVMModuleRef};
use crate::translate::{self, FileInfo, MAX_INPUT_BYTES, Output, Report};
use crate::{Module, Pointers, version};

/// The choices for [`Module::parse_with`].
///
/// ```
/// # use llvm_compat::*;
/// let options = ParseOptions::new().name("a.ll").pointers(Pointers::Opaque);
/// let module = Module::parse_with("declare void @f(i8*)", &options)?;
/// assert!(module.to_string().contains("@f(ptr)") && module.parse_report().is_empty());
/// assert!(Module::parse_with("nonsense", &options).unwrap_err().message().starts_with("a.ll:1:"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ParseOptions {
    name: String,
    pointers: Pointers,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl ParseOptions {
    /// A module named `<input>`, in the [default](Pointers::default) pointer mode.
    pub fn new() -> Self {
        Self { name: "<input>".into(), pointers: Pointers::default() }
    }

    /// The name of the module, and of the file in messages.
    pub fn name(self, name: &str) -> Self {
        Self { name: name.replace(['\0', '\n', '\r'], "_"), ..self }
    }

    /// The pointer mode of the module, whatever that of the input.
    pub fn pointers(self, pointers: Pointers) -> Self {
        Self { pointers, ..self }
    }
}

/// Parsing.
impl Module {
    /// Reads and verifies IR text or bitcode.
    ///
    /// Input that the host cannot read, because it is newer, is text in an old syntax, or has
    /// opaque pointers for a typed module, is [translated](translate) first;
    /// [`parse_report`](Self::parse_report) lists what was dropped. No field moves, even where the
    /// host lays out a type differently from the producer. An opaque module keeps the pointees of
    /// typed text for [`export`](Self::export) alone.
    ///
    /// Invalid debug info is dropped, with a [warning](Self::take_diagnostics).
    ///
    /// Bitcode is checked before LLVM sees it, and a crash of LLVM's readers is an error. But they
    /// are not hardened: hostile input can still end the process.
    ///
    /// ```
    /// use llvm_compat::Module;
    ///
    /// let module = Module::parse("define i32 @one() { ret i32 1 }")?;
    /// let again = Module::parse(module.to_bitcode()?)?;
    /// assert!(again.find_function("one").is_some());
    /// let error = Module::parse("define i32 @one() { ret i32 }").unwrap_err();
    /// assert!(error.message().starts_with("<input>:1:29: "));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("parse_bitcode_from_buffer", "parse_bitcode_from_path", "create_module_from_ir"))]
    #[doc(alias("MemoryBuffer", "create_from_file", "create_from_stdin"))]
    #[doc(alias("create_from_memory_range", "create_from_memory_range_copy"))]
    #[track_caller]
    pub fn parse(input: impl AsRef<[u8]>) -> Result<Self> {
        Self::parse_with(input, &ParseOptions::new())
    }

    /// [Parses](Self::parse) with a name or a pointer mode.
    #[track_caller]
    pub fn parse_with(input: impl AsRef<[u8]>, options: &ParseOptions) -> Result<Self> {
        let caller = Location::caller();
        load(input.as_ref(), options).map_err(|error| error.at(caller))
    }

    /// The hints that [`parse`](Self::parse) dropped to bring the input to the host.
    pub fn parse_report(&self) -> &Report {
        &self.state().parse_report
    }
}

fn load(input: &[u8], options: &ParseOptions) -> Result<Module> {
    Module::check_mode(options.pointers)?;
    if input.len() as u64 > MAX_INPUT_BYTES as u64 {
        fail!(LimitExceeded, "the input is larger than the limit of {MAX_INPUT_BYTES} bytes");
    }
    let module = match translate::is_bitcode(input) {
        true => verified(load_bitcode(input, options)?)?,
        false => load_text(input, options)?,
    };
    module.check_lists_are_unused()?;
    let pointees = module.state().parsed_pointees.take();
    let module = take_host_layout(expand_newer_intrinsics(module, options)?, options)?;
    module.state().parsed_pointees.replace(pointees);
    Ok(module)
}

/// The host reads what it can, and the translator the rest.
fn load_text(input: &[u8], options: &ParseOptions) -> Result<Module> {
    let survey = translate::survey(input);
    if survey.is_err() {
        translate::check_kind(input)?;
    }
    let decoded = translate::decode(input)?;
    let by_host = || verified(text::load(&decoded, options)?);
    let translated =
        || translate::convert(input, for_host(options.pointers)?.input_name(&options.name));
    let load = |output| verified(load_output(&output, options, Report::default())?);
    // A host crashes on some newer forms of its intrinsics, so such text goes the other way first.
    let module = if survey.as_ref().is_ok_and(|it| it.oldest_major > version().major()) {
        translated().and_then(load).or_else(|error| by_host().map_err(|_| error))?
    } else {
        match by_host() {
            Err(error) if error.kind() == ErrorKind::Parse => {
                load(translated()?).map_err(|_| error)?
            }
            outcome => outcome?,
        }
    };
    if let Ok(survey) = survey
        && options.pointers == Pointers::Opaque
        && !survey.pointees.types.is_empty()
    {
        module.state().parsed_pointees.borrow_mut().push(survey.pointees);
    }
    Ok(module)
}

/// LLVM takes an intrinsic of a later release for an external function, which nothing defines.
/// One that the translator does not know either stays as it is.
fn expand_newer_intrinsics(module: Module, options: &ParseOptions) -> Result<Module> {
    let has_unknown_intrinsic = module.functions().any(|function| {
        // SAFETY: the function is live.
        function.is_reserved() && unsafe { sys::LLVMGetIntrinsicID(function.raw()) } == 0
    });
    if !has_unknown_intrinsic {
        return Ok(module);
    }
    let report = module.parse_report().clone();
    Ok(load_translated(&module.to_bitcode()?, options, report).unwrap_or(module))
}

fn load_bitcode(bitcode: &[u8], options: &ParseOptions) -> Result<Module> {
    let info = translate::inspect(bitcode)?;
    let reads_pointers = match (info.pointers(), options.pointers) {
        (Some(Pointers::Opaque), Pointers::Typed) => false,
        (Some(Pointers::Typed), Pointers::Opaque) => sys::compat::READER_UPGRADES_TYPED_POINTERS,
        _ => true,
    };
    // A development build of LLVM 5 has that release's header and older records.
    let has_old_records = || {
        info.llvm_major() == Some(5)
            && translate::validate(bitcode).is_err_and(|error| error.kind() == ErrorKind::NeedsHost)
    };
    if !info.is_convertible() || has_old_records() {
        if reads_pointers {
            return load_as_it_is(bitcode, &info, options, Report::default());
        }
        let typed = options.clone().pointers(Pointers::Typed);
        let upgraded = load_as_it_is(bitcode, &info, &typed, Report::default())?.to_bitcode()?;
        return load_translated(&upgraded, options, Report::default());
    }
    if !reads_pointers || info.llvm_major().is_none_or(|major| major > version().major()) {
        return load_translated(bitcode, options, Report::default());
    }
    match translate::validate(bitcode) {
        // The host knows the records of its own release and of earlier ones.
        Err(error) if error.kind() != ErrorKind::Unsupported => return Err(error),
        _ => {}
    }
    // LLVM turns down some sound files, such as padded ones.
    load_as_it_is(bitcode, &info, options, Report::default())
        .or_else(|error| load_translated(bitcode, options, Report::default()).map_err(|_| error))
}

fn load_translated(bitcode: &[u8], options: &ParseOptions, report: Report) -> Result<Module> {
    load_output(&translate::convert(bitcode, for_host(options.pointers)?)?, options, report)
}

fn load_output(output: &Output, options: &ParseOptions, mut report: Report) -> Result<Module> {
    for warning in output.report().warnings() {
        report.warn(warning.clone());
    }
    for loss in output.report().losses() {
        report.add(loss.class(), loss.kind(), loss.count());
    }
    load_as_it_is(output, &translate::inspect(output)?, options, report)
}

fn load_as_it_is(
    bitcode: &[u8],
    info: &FileInfo,
    options: &ParseOptions,
    report: Report,
) -> Result<Module> {
    check_stated_layout(info.data_layout())?;
    Module::create(options.pointers, report, |new| {
        let (name, layout) = (&options.name, info.data_layout());
        match detour::text_if_needed(new.pointers(), bitcode) {
            Some(text) => guarded::read(new, Input::Text(&text[..text.len() - 1]), name, layout),
            None => guarded::read(new, Input::Bitcode(bitcode), name, layout),
        }
    })
}

fn check_stated_layout(layout: &str) -> Result<()> {
    match check_layout(layout) {
        Err(error) => fail!(Parse, "{}", error.message()),
        valid => valid,
    }
}

/// Reads what was written of a valid module into the context of `owner`, with the valid `layout` in
/// place of an upgraded one, and the module flags as they were.
#[track_caller]
pub(super) fn read_copy(
    owner: &Module,
    bitcode: &[u8],
    name: &str,
    layout: &str,
) -> Result<LLVMModuleRef> {
    let stack_need = bitcode.len().saturating_mul(STACK_FOR_INPUT_BYTE);
    owner.add_stack_need(stack_need);
    if let Some(text) = detour::text_if_needed(owner.pointers(), bitcode) {
        return detour::read(owner, &text, name, layout);
    }
    let [bitcode, name, layout] = [bitcode, name.as_bytes(), layout.as_bytes()].map(sys::lend);
    sys::attempt(ErrorKind::Parse, |error| {
        let context = owner.context();
        // SAFETY: the context is live and tied to no thread, and the module keeps none of the
        // borrowed bytes.
        sys::non_null(unsafe {
            with_stack(stack_need, || {
                sys::lc_parse_bitcode(context, bitcode, name, layout, true, error)
            })
        })
    })
}

/// LLVM swaps in its own layout for a triple even if that moves fields. Here the translator pads
/// such types first; a layout that it cannot bring to the host's stays as it is.
fn take_host_layout(module: Module, options: &ParseOptions) -> Result<Module> {
    if module.data_layout().is_empty() {
        return Ok(module);
    }
    let native = sys::targets::layout_of(&module.triple());
    let upgraded = upgraded_layout(&module);
    let moves = |layout: &str| module.first_moved_type(layout).is_some();
    let module = if moves(&upgraded) || native.is_some_and(|native| moves(&native)) {
        load_translated(&module.to_bitcode()?, options, module.parse_report().clone())?
    } else {
        module
    };
    let upgraded = upgraded_layout(&module);
    if module.first_moved_type(&upgraded).is_none() {
        module.set_data_layout(&upgraded)?;
    }
    Ok(module)
}

/// Always valid: the module's own where the host's upgrade makes nonsense of it.
fn upgraded_layout(module: &Module) -> String {
    // SAFETY: the module is live.
    let upgraded = sys::text(|text| unsafe { sys::lc_layout_upgraded(module.raw(), text) });
    if check_layout(&upgraded).is_ok() { upgraded } else { module.data_layout() }
}
