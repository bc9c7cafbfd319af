//! LLVM's JIT as a linker of objects. Names here are those of IR, without the platform's prefix.

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::{Mutex, Once, PoisonError};

use super::JitModule;
use crate::error::{Error, ErrorKind, Result};
use crate::sys::orc2::{self, lljit};
use crate::sys::{self, LLVMErrorRef};

pub(super) struct Orc {
    raw: lljit::LLVMOrcLLJITRef,
    /// The causes behind a failed link, which ORC would otherwise print.
    reported: Box<Mutex<Vec<String>>>,
}

/// The code and data of one object. It must be dropped before its [`Orc`].
pub(super) struct Loaded(orc2::LLVMOrcResourceTrackerRef);

// SAFETY: ORC is thread-safe.
unsafe impl Send for Orc {}
// SAFETY: as above.
unsafe impl Send for Loaded {}

/// What an object does with a name that other objects can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Defines,
    DefinesWeakly,
    Needs,
}

extern "C" fn record_error(reported: *mut c_void, error: LLVMErrorRef) {
    // SAFETY: `reported` is the list of a live `Orc`, and the error is ours to consume.
    let (reported, error) =
        unsafe { (&*reported.cast::<Mutex<Vec<String>>>(), sys::take_error(error)) };
    reported.lock().unwrap_or_else(PoisonError::into_inner).extend(error.err());
}

extern "C" fn old_linker(
    _: *mut c_void,
    session: orc2::LLVMOrcExecutionSessionRef,
    _triple: *const c_char,
) -> orc2::LLVMOrcObjectLayerRef {
    // SAFETY: ORC passes the live session of the JIT that takes over the layer.
    unsafe { orc2::ee::LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session) }
}

fn c_name(name: &[u8]) -> CString {
    CString::new(name).unwrap_or_default()
}

impl Orc {
    #[track_caller]
    pub fn new() -> Result<Self> {
        let mut raw = null_mut();
        // SAFETY: the back ends are initialised, and the JIT takes over the builder.
        let created = unsafe {
            let builder = lljit::LLVMOrcCreateLLJITBuilder();
            if sys::compat::JIT_NEEDS_OLD_LINKER {
                lljit::LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(
                    builder,
                    old_linker,
                    null_mut(),
                );
            }
            sys::take_error(sys::LLVMOrcCreateLLJIT(&mut raw, builder))
        };
        if let Err(cause) = created {
            return Err(Error::new(ErrorKind::Backend, cause).context("cannot start the JIT"));
        }
        let orc = Self { raw, reported: Box::default() };
        let reported = std::ptr::from_ref(&*orc.reported).cast_mut().cast();
        // SAFETY: the list outlives the JIT.
        unsafe {
            orc2::LLVMOrcExecutionSessionSetErrorReporter(orc.session(), record_error, reported)
        };
        Ok(orc)
    }

    fn session(&self) -> orc2::LLVMOrcExecutionSessionRef {
        // SAFETY: the JIT is live.
        unsafe { lljit::LLVMOrcLLJITGetExecutionSession(self.raw) }
    }

    /// # Safety
    /// `error` is null or an error that nothing else consumes.
    #[track_caller]
    unsafe fn check(&self, error: LLVMErrorRef) -> Result<()> {
        // SAFETY: as the caller promises.
        let Err(summary) = (unsafe { sys::take_error(error) }) else { return Ok(()) };
        let causes =
            std::mem::take(&mut *self.reported.lock().unwrap_or_else(PoisonError::into_inner));
        let cause = causes.into_iter().next().unwrap_or(summary);
        Err(Error::new(ErrorKind::Backend, cause).context("the JIT failed"))
    }

    /// The names that an object of the JIT's target shares with others. It renames the
    /// object's own helpers after `id`.
    #[track_caller]
    pub fn names_in(&self, object: &mut [u8], id: JitModule) -> Result<Vec<(Role, Vec<u8>)>> {
        // SAFETY: the JIT is live, and the adaptor checks the object.
        let (prefix, (readable, list)) = unsafe {
            let list = sys::collect(|list| {
                sys::lc_object_symbols(object.as_mut_ptr().cast(), object.len(), id.0, list)
            });
            (lljit::LLVMOrcLLJITGetGlobalPrefix(self.raw).to_ne_bytes(), list)
        };
        if !readable {
            return Err(Error::new(ErrorKind::Backend, "the JIT cannot read the compiled object"));
        }
        let entries = list.split(|&byte| byte == 0).filter_map(<[u8]>::split_first);
        let named = entries.map(|(&role, name)| {
            let role = match role.into() {
                sys::LC_OBJECT_DEFINES => Role::Defines,
                sys::LC_OBJECT_DEFINES_WEAKLY => Role::DefinesWeakly,
                _ => Role::Needs,
            };
            (role, name.strip_prefix(&prefix).unwrap_or(name).to_vec())
        });
        Ok(named.collect())
    }

    #[track_caller]
    pub fn add(&self, object: &[u8]) -> Result<Loaded> {
        // SAFETY: the JIT is live, and takes over the copy of the object.
        unsafe {
            let library = lljit::LLVMOrcLLJITGetMainJITDylib(self.raw);
            let loaded = Loaded(orc2::LLVMOrcJITDylibCreateResourceTracker(library));
            let copy = sys::LLVMCreateMemoryBufferWithMemoryRangeCopy(
                object.as_ptr().cast(),
                object.len(),
                c"jit".as_ptr(),
            );
            self.check(lljit::LLVMOrcLLJITAddObjectFileWithRT(self.raw, loaded.0, copy))?;
            Ok(loaded)
        }
    }

    /// Gives a name that nothing defines yet an address that is not null, for good.
    #[track_caller]
    pub fn define(&self, name: &[u8], address: usize) -> Result<()> {
        let exported = orc2::LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8;
        // SAFETY: the JIT is live. The unit takes over the name, and the library the unit unless
        // it fails.
        unsafe {
            let mut pair = orc2::LLVMJITCSymbolMapPair {
                Name: lljit::LLVMOrcLLJITMangleAndIntern(self.raw, c_name(name).as_ptr()),
                Sym: orc2::LLVMJITEvaluatedSymbol {
                    Address: address as u64,
                    Flags: orc2::LLVMJITSymbolFlags { GenericFlags: exported, TargetFlags: 0 },
                },
            };
            let unit = orc2::LLVMOrcAbsoluteSymbols(&mut pair, 1);
            let error =
                orc2::LLVMOrcJITDylibDefine(lljit::LLVMOrcLLJITGetMainJITDylib(self.raw), unit);
            if !error.is_null() {
                orc2::LLVMOrcDisposeMaterializationUnit(unit);
            }
            self.check(error)
        }
    }

    /// Links the object that defines the name, and those that it needs.
    #[track_caller]
    pub fn look_up(&self, name: &[u8]) -> Result<usize> {
        let mut address = 0;
        // SAFETY: the JIT is live, and the name ends in a NUL.
        unsafe {
            self.check(lljit::LLVMOrcLLJITLookup(self.raw, &mut address, c_name(name).as_ptr()))?
        };
        Ok(address as usize)
    }

    pub fn free_unused_names(&self) {
        // SAFETY: the session is live.
        unsafe {
            orc2::LLVMOrcSymbolStringPoolClearDeadEntries(
                orc2::LLVMOrcExecutionSessionGetSymbolStringPool(self.session()),
            )
        }
    }
}

impl Drop for Orc {
    fn drop(&mut self) {
        // SAFETY: this is its only owner. Nothing could be done about an error.
        _ = unsafe { sys::take_error(lljit::LLVMOrcDisposeLLJIT(self.raw)) };
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: this is its only owner, and its JIT is live.
        unsafe {
            _ = sys::take_error(orc2::LLVMOrcResourceTrackerRemove(self.0));
            orc2::LLVMOrcReleaseResourceTracker(self.0);
        }
    }
}

/// The address of a symbol that the program or one of its libraries exports.
pub(super) fn find_in_process(name: &[u8]) -> Option<usize> {
    static OPENED: Once = Once::new();
    // SAFETY: a null path opens the program itself, which runs nothing; the name ends in a NUL.
    unsafe {
        OPENED.call_once(|| _ = sys::support::LLVMLoadLibraryPermanently(null()));
        let address = sys::support::LLVMSearchForAddressOfSymbol(c_name(name).as_ptr());
        sys::non_null(address).map(|address| address.expose_provenance())
    }
}
