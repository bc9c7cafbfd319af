//! A warning or a remark, as data.

use std::fmt;
use std::panic::Location;

use crate::error::Position;
use crate::sys;

/// How much a [`Diagnostic`] matters. An error is no diagnostic: the call fails with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The call succeeded, but its result may not be what was meant.
    Warning,
    /// A pass tells of its work, since it was [asked to](crate::Module::set_remarks).
    Remark,
}

/// What a remark tells. [`Module::set_remarks`](crate::Module::set_remarks) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RemarkKind {
    /// The pass made a change.
    Passed,
    /// It could not make one, or chose not to.
    Missed,
    /// It found something out, often why it missed a change.
    Analysis,
}

/// Something that LLVM said while it read, linked, optimised or compiled a module.
///
/// ```
/// # use llvm_compat::*;
/// let module = Module::new("example");
/// module.add_assembly(r#".warning "look here""#)?;
/// module.emit_object(&Target::host()?)?;
/// let diagnostics = module.take_diagnostics();
/// assert_eq!(diagnostics[0].severity(), Severity::Warning);
/// assert!(diagnostics[0].message().contains("look here") && diagnostics[0].location().is_none());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "DiagnosticInfo")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    remark_kind: Option<RemarkKind>,
    message: String,
    pub(super) location: Option<&'static Location<'static>>,
    function: Option<String>,
    position: Option<Position>,
    pass: Option<String>,
    name: Option<String>,
    arguments: Vec<(String, String)>,
}

impl Diagnostic {
    pub(super) fn warning(message: String) -> Self {
        Self {
            remark_kind: None,
            message,
            location: None,
            function: None,
            position: None,
            pass: None,
            name: None,
            arguments: Vec::new(),
        }
    }

    /// # Safety
    /// The strings and the array of `raw` are valid.
    pub(super) unsafe fn from_raw(raw: &sys::LcDiagnostic) -> Self {
        // SAFETY: as the caller promises.
        let text = |it: sys::LcStr| sys::lossy(unsafe { sys::bytes(it.data, it.len) }.into());
        let stated = |it: sys::LcStr| (it.len != 0).then(|| text(it));
        // SAFETY: as the caller promises.
        let words = unsafe { std::slice::from_raw_parts(raw.arguments, raw.argument_words) };
        Self {
            remark_kind: match raw.kind {
                sys::LC_REPORTED_PASSED => Some(RemarkKind::Passed),
                sys::LC_REPORTED_MISSED => Some(RemarkKind::Missed),
                sys::LC_REPORTED_ANALYSIS => Some(RemarkKind::Analysis),
                _ => None,
            },
            message: text(raw.text).trim_end().into(),
            location: None,
            function: stated(raw.function),
            position: stated(raw.file).map(|file| Position::new(&file, raw.line, raw.column)),
            pass: stated(raw.pass),
            name: stated(raw.name),
            arguments: words.chunks(2).map(|pair| (text(pair[0]), text(pair[1]))).collect(),
        }
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        if self.remark_kind.is_some() { Severity::Remark } else { Severity::Warning }
    }

    /// LLVM's own words, which differ between hosts.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The call that built the inline assembly that it is about.
    pub fn location(&self) -> Option<&'static Location<'static>> {
        self.location
    }

    /// The name of the function that it is about.
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }

    /// The debug location that it is about.
    pub fn position(&self) -> Option<&Position> {
        self.position.as_ref()
    }

    /// What it tells, if it is a remark.
    pub fn remark_kind(&self) -> Option<RemarkKind> {
        self.remark_kind
    }

    /// The pass that it comes from, such as `inline`.
    pub fn pass(&self) -> Option<&str> {
        self.pass.as_deref()
    }

    /// That pass's name for it, such as `NeverInline`.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The pieces of a pass's message, each with a key such as `Callee`. Plain words have the key
    /// `String`.
    pub fn arguments(&self) -> &[(String, String)] {
        &self.arguments
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // LLVM puts the position into the message of a warning itself.
        if let Some(position) = self.position.as_ref().filter(|_| self.remark_kind.is_some()) {
            write!(f, "{position}: ")?;
        }
        match self.location {
            Some(location) => write!(f, "{} (at {location})", self.message),
            None => f.write_str(&self.message),
        }
    }
}
