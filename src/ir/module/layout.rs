//! A module's triple and data layout, and the sizes and offsets that follow from them.

use std::ffi::CString;

use crate::error::{ErrorKind, Result, fail};
use crate::ir::{Global, Type, Value, check_text};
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
/// assert_eq!((module.isize()?, module.isize_in(1)?), (module.i32(), module.i32()));
/// assert!(!module.is_big_endian()?);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// The target triple, or an empty string.
    #[doc(alias = "get_triple")]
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
    #[doc(alias = "get_data_layout")]
    #[doc(alias = "as_str")]
    pub fn data_layout(&self) -> String {
        // SAFETY: the module is live.
        unsafe { sys::borrowed_string(sys::LLVMGetDataLayoutStr(self.raw())) }
    }

    /// Sets the data layout. Do so before building: loads, stores and allocas take their
    /// alignment from it. Accesses that were built earlier keep theirs, or get a lower one.
    ///
    /// Replacing one layout by another is refused if it would move anything in the module's memory.
    #[doc(alias = "create")]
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
    #[doc(alias("ptr_sized_int_type", "ptr_sized_int_type_in_context", "get_pointer_byte_size"))]
    #[track_caller]
    pub fn isize(&self) -> Result<Type<'_>> {
        self.int(self.ptr().size()? as u32 * 8)
    }

    /// The integer type as wide as a pointer into an address space. It needs the data layout.
    #[track_caller]
    pub fn isize_in(&self, address_space: u32) -> Result<Type<'_>> {
        self.int(self.ptr_in(address_space)?.size_in_bits()? as u32)
    }

    /// Whether a number starts in memory with its most significant byte. It needs the data layout.
    #[doc(alias = "get_byte_ordering")]
    #[track_caller]
    pub fn is_big_endian(&self) -> Result<bool> {
        if self.data_layout().is_empty() {
            fail!(
                InvalidArgument,
                "the order of bytes is unknown before the module's target is set"
            );
        }
        // SAFETY: the module is live.
        Ok(unsafe { sys::lc_layout_is_big_endian(self.raw()) })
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
    #[doc(alias = "get_abi_size")]
    #[track_caller]
    pub fn size(self) -> Result<u64> {
        self.check_measurable()?;
        if self.is_scalable() {
            fail!(TypeMismatch, "the size of `{self}` is known only at run time");
        }
        Ok(self.fixed_size())
    }

    /// The bytes that a store may write: the [size](Self::size) without the padding that follows
    /// a number or a vector.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// module.set_data_layout("e-i32:32:64")?;
    /// let odd = module.int(17)?;
    /// assert_eq!((odd.size_in_bits()?, odd.store_size()?, odd.size()?), (17, 3, 4));
    /// assert_eq!((odd.alignment()?, odd.preferred_alignment()?), (4, 8));
    /// assert_eq!(module.struct_type(&[module.i8(), odd])?.field_at_offset(5)?, 1);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "get_store_size")]
    #[track_caller]
    pub fn store_size(self) -> Result<u64> {
        Ok(self.size_in_bits()?.div_ceil(8))
    }

    /// The bits that hold a value: 1 for `i1`, and 80 for `x86_fp80`. A struct or an array counts
    /// with all of its padding. [`store_size`](Self::store_size) has an example.
    #[doc(alias = "get_bit_size")]
    #[track_caller]
    pub fn size_in_bits(self) -> Result<u64> {
        let size = self.size()?;
        if self.lanes().is_none() && self.member_count().is_some() {
            return Ok(size * 8);
        }
        // SAFETY: the type is live and has a fixed size.
        Ok(unsafe { target::LLVMSizeOfTypeInBits(self.module().layout(), self.raw()) })
    }

    /// The alignment in bytes that the target would like, which an `alloca` gets. It is no less
    /// than the [one that it needs](Self::alignment). [`store_size`](Self::store_size) has an example.
    #[doc(alias = "get_preferred_alignment")]
    #[track_caller]
    pub fn preferred_alignment(self) -> Result<u32> {
        self.check_measurable()?;
        // SAFETY: the type is live and sized.
        Ok(unsafe { target::LLVMPreferredAlignmentOfType(self.module().layout(), self.raw()) })
    }

    /// The field of a struct that holds the byte at an offset. Padding goes with the field before
    /// it. [`store_size`](Self::store_size) has an example.
    #[doc(alias = "element_at_offset")]
    #[track_caller]
    pub fn field_at_offset(self, offset: u64) -> Result<u32> {
        if self.fields().is_none() {
            fail!(TypeMismatch, "`{self}` is not a struct with fields");
        }
        let size = self.size()?;
        if offset >= size {
            fail!(InvalidArgument, "`{self}` has {size} bytes, so none at {offset}");
        }
        // SAFETY: the type is a live, sized struct that has that byte.
        Ok(unsafe { target::LLVMElementAtOffset(self.module().layout(), self.raw(), offset) })
    }

    /// The size of a sized type that is not scalable, under whatever layout there is.
    pub(crate) fn fixed_size(self) -> u64 {
        // SAFETY: the type is live and has a fixed size.
        unsafe { target::LLVMABISizeOfType(self.module().layout(), self.raw()) }
    }

    /// The alignment in bytes.
    #[doc(alias("get_abi_alignment", "get_call_frame_alignment"))]
    #[track_caller]
    pub fn alignment(self) -> Result<u32> {
        self.check_measurable()?;
        Ok(self.access_align())
    }

    /// The offset in bytes of a struct's field.
    #[doc(alias = "offset_of_element")]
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

/// Sizes as constants, for a module whose target is chosen later.
///
/// Each is an `i64`: a plain number if the module has a data layout, and otherwise an expression
/// that becomes one with the layout.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let pair = module.struct_type(&[module.i8(), module.i32()])?;
/// assert!(pair.const_size()?.is_constant() && pair.const_size()?.to_u64().is_none());
/// module.set_target(&Target::host()?)?;
/// assert_eq!([pair.const_size()?, pair.const_alignment()?], [8_u64, 4].map(|n| module.constant(n)));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Type<'m> {
    /// Its [size](Self::size).
    #[doc(alias = "size_of")]
    #[track_caller]
    pub fn const_size(self) -> Result<Value<'m>> {
        if self.is_scalable() || !self.module().data_layout().is_empty() {
            return Ok(self.module().constant(self.size()?));
        }
        self.check_sized("measuring")?;
        self.offset_from_null(&[1])
    }

    /// Its [alignment](Self::alignment).
    #[doc(alias = "get_alignment")]
    #[track_caller]
    pub fn const_alignment(self) -> Result<Value<'m>> {
        let module = self.module();
        if self.is_scalable() || !module.data_layout().is_empty() {
            return Ok(module.constant(u64::from(self.alignment()?)));
        }
        self.check_sized("measuring")?;
        module.struct_type(&[module.i8(), self])?.offset_from_null(&[0, 1])
    }

    #[track_caller]
    fn offset_from_null(self, indices: &[u32]) -> Result<Value<'m>> {
        let module = self.module();
        let indices: Vec<_> = indices.iter().map(|&index| module.constant(index)).collect();
        module.const_gep(self, self.pointer().zero()?, &indices)?.const_coerce(module.i64())
    }
}

/// Layout.
impl Global<'_> {
    /// The alignment in bytes that code generation gives it. It needs the data layout.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// module.set_data_layout("e")?;
    /// let table = module.add_global("table", module.i32())?;
    /// assert_eq!(table.preferred_alignment()?, 4);
    /// table.set_alignment(64)?;
    /// assert_eq!(table.preferred_alignment()?, 64);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "get_preferred_alignment_of_global")]
    #[track_caller]
    pub fn preferred_alignment(self) -> Result<u32> {
        self.value_type().size()?;
        // SAFETY: it is a live variable whose type has a fixed size.
        Ok(unsafe { target::LLVMPreferredAlignmentOfGlobal(self.module().layout(), self.raw()) })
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
