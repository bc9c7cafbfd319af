//! What LLVM reports while it works on a module: warnings, errors, and that it gives up.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::fmt;
use std::panic::Location;

use crate::error::{Error, ErrorKind, Result};
use crate::{Module, sys};

/// So that a program which never asks does not grow.
const MOST_KEPT: usize = 1024;

/// How much a [`Diagnostic`] matters. An error is no diagnostic: the call fails with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The call succeeded, but its result may not be what was meant.
    Warning,
}

/// Something that LLVM said while it linked, optimised or compiled a module.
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    location: Option<&'static Location<'static>>,
}

impl Diagnostic {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// LLVM's own words, which differ between hosts.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The call that built the inline assembly that it is about.
    pub fn location(&self) -> Option<&'static Location<'static>> {
        self.location
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location {
            Some(location) => write!(f, "{} (at {location})", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// The latest diagnostics that nobody has taken yet.
#[derive(Default)]
pub(crate) struct Diagnostics(VecDeque<Diagnostic>);

impl Diagnostics {
    pub fn extend(&mut self, more: impl IntoIterator<Item = Diagnostic>) {
        self.0.extend(more);
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    pub fn take(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.0).into()
    }
}

struct Reported {
    is_error: bool,
    text: String,
    cookie: u64,
}

/// Diagnostics.
impl Module {
    /// The warnings of parsing, linking, passes and code generation since the last call, oldest first. Only
    /// the latest 1,024 are kept. [`Diagnostic`] has an example.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.state().diagnostics.borrow_mut().take()
    }

    pub(crate) fn add_diagnostics(&self, more: Vec<Diagnostic>) {
        self.state().diagnostics.borrow_mut().extend(more);
    }

    pub(in crate::ir) fn warn(&self, message: String) {
        self.add_diagnostics(vec![Diagnostic {
            severity: Severity::Warning,
            message,
            location: None,
        }]);
    }

    /// Puts a twin in this module's place, which gets its diagnostics.
    pub(crate) fn replace_by(&mut self, twin: Module) {
        let own = twin.take_diagnostics();
        twin.add_diagnostics(self.take_diagnostics());
        twin.add_diagnostics(own);
        *self = twin;
    }

    /// Runs a call of the adaptor that works on the module and gives one of `LC_ENDED_*`. If LLVM
    /// gave up in it, the module is [abandoned](Self::is_abandoned).
    ///
    /// # Safety
    /// It is called within [`rewrite`](Self::rewrite). After a failure nothing uses the module but
    /// to take its diagnostics and to drop it.
    #[track_caller]
    pub(crate) unsafe fn contain(&self, call: impl FnOnce(sys::LcSink) -> u32) -> Result<()> {
        let outcome = sys::contained(call);
        self.state().is_abandoned.set(outcome.is_err());
        outcome
    }

    /// For a module that is dropped next, since LLVM gave up in it.
    pub(in crate::ir) fn abandon(&self) {
        self.state().is_abandoned.set(true);
    }

    /// Whether LLVM gave up half way through a change. Its context may then point into a stack that
    /// is gone, so it is never read or freed.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.state().is_abandoned.get()
    }

    /// Keeps the warnings that LLVM has reported, and fails if there were errors.
    #[track_caller]
    pub(in crate::ir) fn take_reported_errors(&self) -> Result<()> {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            self.take_reported().into_iter().partition(|reported| reported.is_error);
        self.state().diagnostics.borrow_mut().extend(warnings.into_iter().map(|warning| {
            let location = self.assembly_source(warning.cookie);
            Diagnostic { severity: Severity::Warning, message: warning.text, location }
        }));
        let Some(first) = errors.first() else { return Ok(()) };
        let texts: Vec<_> = errors.iter().map(|error| error.text.as_str()).collect();
        let error = Error::new(ErrorKind::Backend, texts.join("\n"));
        Err(match self.assembly_source(first.cookie) {
            Some(source) => error.context("bad inline assembly").at(source),
            None => error,
        })
    }

    fn take_reported(&self) -> Vec<Reported> {
        unsafe extern "C" fn take(list: *mut c_void, diagnostic: *const sys::LcDiagnostic) {
            // SAFETY: `list` is the one below, and the adaptor passes a valid diagnostic.
            unsafe {
                let sys::LcDiagnostic { is_error, text, cookie } = *diagnostic;
                let text = String::from_utf8_lossy(sys::bytes(text.data, text.len));
                let reported = Reported { is_error, text: text.trim_end().into(), cookie };
                (*list.cast::<Vec<Reported>>()).push(reported);
            }
        }
        let mut list = Vec::<Reported>::new();
        // SAFETY: the adaptor made the context, and reads only its own record in it.
        unsafe {
            sys::lc_context_take_diagnostics(self.context(), (&raw mut list).cast(), Some(take))
        };
        list
    }
}
