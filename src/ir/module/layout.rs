//! A module's triple and data layout, and the sizes and offsets that follow from them.

use std::ffi::CString;

use crate::error::{ErrorKind, Result, fail};
use crate::ir::{Type, check_text};
use crate::sys::target::{self, LLVMTargetDataRef};
use crate::{Module, sys};

/// Triple and data layout. [`set_target`](Self::set_target) sets both.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// module.set_triple("spir-unknown-unknown")?;
/// module.set_data_layout("e-p:32:32")?;
/// assert_eq!(module.triple(), "spir-unknown-unknown");
/// assert_eq!(module.data_layout(), "e-p:32:32");
/// assert_eq!(module.isize()?, module.i32());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// The target triple, or an empty string.
    pub fn triple(&self) -> String {
        // SAFETY: the module is live.
        unsafe { sys::borrowed_string(sys::LLVMGetTarget(self.raw())) }
    }

    /// Sets the triple alone, for a machine that the host has no [`Target`](crate::Target) for.
    #[track_caller]
    pub fn set_triple(&self, triple: &str) -> Result<()> {
        let Ok(triple) = CString::new(triple) else {
            fail!(InvalidArgument, "the triple {triple:?} contains a NUL");
        };
        // SAFETY: the module is live, and the triple ends in a NUL.
        unsafe { sys::LLVMSetTarget(self.raw(), triple.as_ptr()) };
        Ok(())
    }

    /// The data layout, or an empty string.
    pub fn data_layout(&self) -> String {
        // SAFETY: the module is live.
        unsafe { sys::borrowed_string(sys::LLVMGetDataLayoutStr(self.raw())) }
    }

    /// Sets the data layout. Do so before building: loads, stores and allocas take their
    /// alignment from it. Accesses that were built earlier keep theirs, or get a lower one.
    ///
    /// Replacing one layout by another is refused if it would move anything in the module's memory.
    #[track_caller]
    pub fn set_data_layout(&self, layout: &str) -> Result<()> {
        let current = self.data_layout();
        if layout == current {
            return Ok(());
        }
        check_layout(layout)?;
        if let Some(moved) = self.first_moved_type(layout) {
            fail!(
                InvalidArgument,
                "the data layout `{layout}` would change the size or offsets of `{moved}`, which \
                 the module uses under `{current}`"
            );
        }
        // SAFETY: the module is live, and the layout is valid.
        self.walk(|| unsafe { change_layout(self.raw(), layout) });
        self.forget_measures();
        Ok(())
    }

    /// A type in the module's memory that a valid layout would lay out differently. A module
    /// without a layout has promised nothing.
    pub(crate) fn first_moved_type(&self, layout: &str) -> Option<Type<'_>> {
        let current = self.data_layout();
        if current.is_empty() || current == layout {
            return None;
        }
        // SAFETY: the module is live, and the layout is valid.
        let moved =
            self.walk(|| unsafe { sys::lc_layout_first_moved(self.raw(), sys::lend(layout)) });
        sys::non_null(moved).map(|raw| self.undeclared_type(raw))
    }

    /// The integer type as wide as a pointer. It needs the data layout.
    #[track_caller]
    pub fn isize(&self) -> Result<Type<'_>> {
        self.int(self.ptr().size()? as u32 * 8)
    }

    pub(crate) fn layout(&self) -> LLVMTargetDataRef {
        // SAFETY: the module is live.
        unsafe { target::LLVMGetModuleDataLayout(self.raw()) }
    }

    /// LLVM's name for the architecture of the triple.
    pub(crate) fn architecture(&self) -> String {
        // SAFETY: any text is some triple.
        sys::text(|text| unsafe { sys::lc_triple_architecture(sys::lend(&self.triple()), text) })
    }
}

/// # Safety
/// The module is live, and the layout is valid.
pub(in crate::ir) unsafe fn change_layout(module: sys::LLVMModuleRef, layout: &str) {
    // SAFETY: as the caller promises.
    unsafe {
        sys::lc_layout_relax_accesses(module, sys::lend(layout));
        sys::LLVMSetDataLayout(module, CString::new(layout).unwrap_or_default().as_ptr());
    }
}

/// Whether code for one triple runs on the other. An empty triple agrees with any.
pub(crate) fn triples_agree(first: &str, second: &str) -> bool {
    // SAFETY: any text is some triple.
    unsafe { sys::lc_triples_agree(sys::lend(first), sys::lend(second)) }
}

#[track_caller]
pub(in crate::ir) fn check_layout(layout: &str) -> Result<()> {
    check_text("the data layout", layout)?;
    // SAFETY: the adaptor takes any text.
    sys::attempt(ErrorKind::InvalidArgument, |error| unsafe {
        sys::lc_layout_is_valid(sys::lend(layout), error).then_some(())
    })
    .map_err(|error| error.context(format_args!("the data layout `{layout}` is not valid")))
}

/// Sizes and offsets. They are errors until the module has a data layout, since any answer would
/// be a guess.
impl Type<'_> {
    /// The size in bytes, padding included: the distance between elements of an array.
    ///
    /// ```
    /// use llvm_compat::{Module, Target};
    ///
    /// let module = Module::new("sizes");
    /// module.set_target(&Target::host()?)?;
    /// let pair = module.struct_type(&[module.i8(), module.i32()])?;
    /// assert_eq!((pair.size()?, pair.alignment()?, pair.offset_of(1)?), (8, 4, 4));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn size(self) -> Result<u64> {
        self.check_measurable()?;
        if self.is_scalable() {
            fail!(TypeMismatch, "the size of `{self}` is known only at run time");
        }
        Ok(self.fixed_size())
    }

    /// The size of a sized type that is not scalable, under whatever layout there is.
    pub(crate) fn fixed_size(self) -> u64 {
        // SAFETY: the type is live and has a fixed size.
        unsafe { target::LLVMABISizeOfType(self.module().layout(), self.raw()) }
    }

    /// The alignment in bytes.
    #[track_caller]
    pub fn alignment(self) -> Result<u32> {
        self.check_measurable()?;
        Ok(self.access_align())
    }

    /// The offset in bytes of a struct's field.
    #[track_caller]
    pub fn offset_of(self, field: u32) -> Result<u64> {
        self.field(field)?;
        self.check_measurable()?;
        // SAFETY: the type is a live, sized struct with that field.
        Ok(unsafe { target::LLVMOffsetOfElement(self.module().layout(), self.raw(), field) })
    }

    #[track_caller]
    fn check_measurable(self) -> Result<()> {
        self.check_sized("measuring")?;
        if self.module().data_layout().is_empty() {
            fail!(InvalidArgument, "`{self}` cannot be measured before the module's target is set");
        }
        if !self.is_scalable() && self.checked_size().is_none() {
            fail!(LimitExceeded, "`{self}` is too large to be measured");
        }
        Ok(())
    }
}

impl<'m> Type<'m> {
    #[inline]
    #[track_caller]
    pub(crate) fn field(self, index: u32) -> Result<Type<'m>> {
        match self.fields().and_then(|fields| fields.get(index as usize)) {
            Some(&field) => Ok(field),
            None => self.explain_missing_field(index),
        }
    }

    #[cold]
    #[track_caller]
    fn explain_missing_field(self, index: u32) -> Result<Type<'m>> {
        let Some(fields) = self.fields() else {
            fail!(TypeMismatch, "`{self}` is not a struct with fields");
        };
        fail!(InvalidArgument, "`{self}` has {} fields, so none at {index}", fields.len())
    }
}
