//! What LLVM reports while it works on a module: remarks, warnings, errors, and that it gives up.

use std::ffi::c_void;

use super::diagnostic::{Diagnostic, Severity};
use crate::error::{Error, ErrorKind, Result};
use crate::{Module, sys};

/// So that a program which never asks does not grow. One that asks for remarks gets them all.
const MOST_WARNINGS: usize = 1024;

/// The diagnostics that nobody has taken yet.
#[derive(Default)]
pub(crate) struct Diagnostics {
    all: Vec<Diagnostic>,
    warnings: usize,
}

impl Diagnostics {
    pub fn extend(&mut self, more: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in more {
            self.warnings += usize::from(diagnostic.severity() == Severity::Warning);
            self.all.push(diagnostic);
        }
        if self.warnings > 2 * MOST_WARNINGS {
            self.drop_old_warnings();
        }
    }

    pub fn take(&mut self) -> Vec<Diagnostic> {
        self.drop_old_warnings();
        std::mem::take(self).all
    }

    fn drop_old_warnings(&mut self) {
        self.all.retain(|diagnostic| {
            let goes = self.warnings > MOST_WARNINGS && diagnostic.severity() == Severity::Warning;
            self.warnings -= usize::from(goes);
            !goes
        });
    }
}

struct Reported {
    is_error: bool,
    cookie: u64,
    diagnostic: Diagnostic,
}

/// Diagnostics.
impl Module {
    /// The warnings and remarks of parsing, linking, passes and code generation since the last call,
    /// oldest first. Of the warnings only the latest 1,024 are kept. [`Diagnostic`] has an example.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.state().diagnostics.borrow_mut().take()
    }

    /// Asks these passes, those of the code generator too, for remarks on their work. `"*"` stands
    /// for all of them, and an empty list for none, as at the start. The names are those of clang's
    /// `-Rpass=`, and what a pass remarks on differs between hosts.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let text = "define void @small() { ret void } define void @f() { call void @small() ret void }";
    /// let mut module = Module::parse(text)?;
    /// module.set_remarks(&["inline"]);
    /// module.run_passes(&Target::host()?, "inline")?;
    /// let remark = &module.take_diagnostics()[0];
    /// assert_eq!((remark.remark_kind(), remark.function()), (Some(RemarkKind::Passed), Some("f")));
    /// assert!(remark.arguments().contains(&("Callee".into(), "small".into())));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn set_remarks(&self, passes: &[&str]) {
        let passes: Vec<_> = passes.iter().map(sys::lend).collect();
        // SAFETY: the context is live, and the adaptor copies the names.
        unsafe { sys::lc_context_set_remarks(self.context(), passes.as_ptr(), passes.len()) }
    }

    pub(in crate::ir) fn take_remark_settings_of(&self, original: &Module) {
        // SAFETY: both contexts are live.
        unsafe { sys::lc_context_copy_remarks(self.context(), original.context()) }
    }

    pub(crate) fn add_diagnostics(&self, more: Vec<Diagnostic>) {
        self.state().diagnostics.borrow_mut().extend(more);
    }

    pub(crate) fn warn(&self, message: String) {
        self.add_diagnostics(vec![Diagnostic::warning(message)]);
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

    /// Keeps the warnings and remarks that LLVM has reported, and fails if there were errors.
    #[track_caller]
    pub(in crate::ir) fn take_reported_errors(&self) -> Result<()> {
        let mut errors = Vec::new();
        for Reported { is_error, cookie, mut diagnostic } in self.take_reported() {
            diagnostic.location = self.assembly_source(cookie);
            match is_error {
                true => errors.push(diagnostic),
                false => self.state().diagnostics.borrow_mut().extend([diagnostic]),
            }
        }
        let Some(first) = errors.first() else { return Ok(()) };
        let texts: Vec<_> = errors.iter().map(Diagnostic::message).collect();
        let mut error = Error::new(ErrorKind::Backend, texts.join("\n"));
        if let Some(function) = first.function() {
            error = error.in_function(function);
        }
        if let Some(position) = first.position() {
            error = error.at_position(position.clone());
        }
        Err(match first.location() {
            Some(source) => error.context("bad inline assembly").at(source),
            None => error,
        })
    }

    fn take_reported(&self) -> Vec<Reported> {
        unsafe extern "C" fn take(list: *mut c_void, raw: *const sys::LcDiagnostic) {
            // SAFETY: `list` is the one below, and the adaptor passes a valid diagnostic.
            unsafe {
                let (is_error, cookie) = ((*raw).kind == sys::LC_REPORTED_ERROR, (*raw).cookie);
                let diagnostic = Diagnostic::from_raw(&*raw);
                (*list.cast::<Vec<Reported>>()).push(Reported { is_error, cookie, diagnostic });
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
