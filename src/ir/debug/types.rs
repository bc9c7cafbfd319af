//! The types of the source language.

use std::fmt;
use std::ops::Range;
use std::ptr::null_mut;

use super::{Node, SourceName, Tag, Unit};
use crate::Module;
use crate::error::{Result, fail};
use crate::ir::{Metadata, check_name, check_text, coded_enum};
use crate::sys::{self, LLVMMetadataRef, LcDebugBounds};

coded_enum! {
    /// What the bits of a [basic type](Unit::basic_type) mean. [`SourceType`] has an example.
    Encoding {
        /// An address.
        Address = 0x01,
        /// True or false.
        Boolean = 0x02,
        /// A floating-point number.
        Float = 0x04,
        /// A signed integer.
        Signed = 0x05,
        /// A character, as a signed number.
        SignedChar = 0x06,
        /// An unsigned integer.
        Unsigned = 0x07,
        /// A character, as an unsigned number.
        UnsignedChar = 0x08,
        /// A Unicode code point or code unit.
        Unicode = 0x10,
    }
}

coded_enum! {
    /// What [`Unit::qualified_type`], which has an example, adds to a type.
    Qualifier {
        /// `const`.
        Const = 0x26,
        /// `volatile`.
        Volatile = 0x35,
        /// `restrict`.
        Restrict = 0x37,
        /// `_Atomic`, which DWARF has from version 5.
        Atomic = 0x47,
    }
}

/// A type of the source language. A [`Unit`] makes them.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// use llvm_compat::debug::{Encoding, Language, Member};
///
/// let unit = module.add_debug_unit("list.c", Language::C)?;
/// let (file, int) = (unit.file(), unit.basic_type("int", 4, Encoding::Signed)?);
/// let colour = unit.enum_type(file.name_at("colour", 1), int, &[("red", 0), ("black", 1)])?;
/// let data = unit.union_type(file.name_at("data", 2), 16)?;
/// data.set_members(&[
///     Member::new("items", unit.array_type(int, 4)?, 0),
///     Member::new("lanes", unit.vector_type(int, 4)?, 0),
///     Member::new("make", unit.pointer_type(Some(unit.fn_type(Some(int), &[])?))?, 0),
/// ])?;
/// let node = unit.struct_type(file.name_at("node", 7), 32)?;
/// let link = unit.typedef(file.name_at("link", 6), unit.pointer_type(Some(node))?)?;
/// node.set_members(&[
///     Member::new("data", data, 0),
///     Member::new("next", link, 16),
///     Member::bit_field("colour", colour, 24 * 8, 1),
/// ])?;
/// assert!(node.set_members(&[]).is_err());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("DIType", "DIBasicType", "DICompositeType", "DIDerivedType", "DISubroutineType"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceType<'m> {
    pub(super) node: Metadata<'m>,
}

#[track_caller]
fn bits_of(count: u64, each: u64) -> Result<u64> {
    match count.checked_mul(each).filter(|&bits| i64::try_from(bits.max(count)).is_ok()) {
        Some(bits) => Ok(bits),
        None => fail!(InvalidArgument, "{count} times {each} bits is too large for debug info"),
    }
}

/// Types. Sizes are in bytes, as [`Type::size`](crate::Type::size) gives them.
/// [`SourceType`] has an example.
impl<'m> Unit<'m> {
    /// A number, character or boolean.
    #[doc(alias = "create_basic_type")]
    #[track_caller]
    pub fn basic_type(self, name: &str, size: u64, encoding: Encoding) -> Result<SourceType<'m>> {
        check_name("a basic type", name)?;
        let bits = bits_of(size, 8)?;
        // SAFETY: the module is live.
        let raw = unsafe {
            sys::lc_debug_basic_type(self.module().raw(), sys::lend(name), bits, encoding.code())
        };
        Ok(self.wrap(raw))
    }

    /// A pointer to a type, or with `None` C's `void *`. Its size comes from the data layout.
    #[doc(alias = "create_pointer_type")]
    #[track_caller]
    pub fn pointer_type(self, pointee: Option<SourceType<'m>>) -> Result<SourceType<'m>> {
        self.named_pointer_type("", pointee, 0)
    }

    /// A pointer with a name of its own, such as Rust's `*mut u8`, into an address space.
    /// [`qualified_type`](Self::qualified_type) has an example.
    #[track_caller]
    pub fn named_pointer_type(
        self,
        name: &str,
        pointee: Option<SourceType<'m>>,
        address_space: u32,
    ) -> Result<SourceType<'m>> {
        let module = self.module();
        check_text("a name in debug info", name)?;
        let (pointee, bits) =
            (self.raw_or_void(pointee)?, module.ptr_in(address_space)?.fixed_size() * 8);
        // SAFETY: the module is live, and the pointee is null or one of its types.
        Ok(self.wrap(unsafe {
            sys::lc_debug_pointer_type(module.raw(), pointee, bits, sys::lend(name), address_space)
        }))
    }

    /// A C++ reference. [`qualified_type`](Self::qualified_type) has an example.
    #[doc(alias = "create_reference_type")]
    #[track_caller]
    pub fn reference_type(self, to: SourceType<'m>) -> Result<SourceType<'m>> {
        self.derived(Tag::REFERENCE.number().into(), Some(to), self.module().ptr().fixed_size() * 8)
    }

    /// A C++ `&&`. [`qualified_type`](Self::qualified_type) has an example.
    #[track_caller]
    pub fn rvalue_reference_type(self, to: SourceType<'m>) -> Result<SourceType<'m>> {
        self.derived(
            Tag::RVALUE_REFERENCE.number().into(),
            Some(to),
            self.module().ptr().fixed_size() * 8,
        )
    }

    /// A type, or with `None` C's `void`, with a qualifier.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let unit = module.add_debug_unit("main.cpp", debug::Language::CPP)?;
    /// use llvm_compat::debug::{Encoding, Qualifier};
    ///
    /// let int = unit.basic_type("int", 4, Encoding::Signed)?;
    /// let fixed = unit.qualified_type(Some(int), Qualifier::Const)?;
    /// assert_eq!((fixed.size(), unit.reference_type(fixed)?.size()), (Some(4), Some(8)));
    /// assert_eq!(unit.rvalue_reference_type(int)?.node().ty(), Some(int.node()));
    /// assert_eq!(unit.named_pointer_type("handle", None, 0)?.node().name(), "handle");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn qualified_type(
        self,
        ty: Option<SourceType<'m>>,
        qualifier: Qualifier,
    ) -> Result<SourceType<'m>> {
        // Code generation leaves these out of older DWARF, and then needs the type under them.
        if ty.is_none() && matches!(qualifier, Qualifier::Atomic | Qualifier::Restrict) {
            fail!(TypeMismatch, "`void` cannot be {qualifier:?}");
        }
        self.derived(qualifier.code(), ty, 0)
    }

    #[track_caller]
    fn derived(self, tag: u32, base: Option<SourceType<'m>>, bits: u64) -> Result<SourceType<'m>> {
        let base = self.raw_or_void(base)?;
        // SAFETY: the module is live, and the base is null or one of its types.
        Ok(self.wrap(unsafe { sys::lc_debug_derived_type(self.module().raw(), tag, base, bits) }))
    }

    /// An array.
    #[track_caller]
    pub fn array_type(self, element: SourceType<'m>, len: u64) -> Result<SourceType<'m>> {
        self.sequence(element, &[(0, Some(len))], false)
    }

    /// An array with the range of indices of each dimension, the outermost first.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let unit = module.add_debug_unit("main.c", debug::Language::C)?;
    /// # let int = unit.basic_type("int", 4, debug::Encoding::Signed)?;
    /// let board = unit.array_type_with_bounds(int, &[1..9, -2..3])?; // array [1..8, -2..2]
    /// assert_eq!(board.size(), Some(8 * 5 * 4));
    /// assert_eq!(unit.unsized_array_type(int)?.size(), Some(0));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "create_array_type")]
    #[track_caller]
    pub fn array_type_with_bounds(
        self,
        element: SourceType<'m>,
        bounds: &[Range<i64>],
    ) -> Result<SourceType<'m>> {
        if bounds.is_empty() {
            fail!(InvalidArgument, "an array needs a dimension");
        }
        if let Some(wrong) = bounds.iter().find(|range| range.end < range.start) {
            fail!(InvalidArgument, "the indices {wrong:?} of an array end before they start");
        }
        let dimension = |range: &Range<i64>| (range.start, Some(range.end.abs_diff(range.start)));
        self.sequence(element, &bounds.iter().map(dimension).collect::<Vec<_>>(), false)
    }

    /// An array whose length is not stated, such as C's `int[]` at the end of a struct. It takes no
    /// room. [`array_type_with_bounds`](Self::array_type_with_bounds) has an example.
    #[track_caller]
    pub fn unsized_array_type(self, element: SourceType<'m>) -> Result<SourceType<'m>> {
        self.sequence(element, &[(0, None)], false)
    }

    /// A SIMD vector.
    #[track_caller]
    pub fn vector_type(self, element: SourceType<'m>, len: u32) -> Result<SourceType<'m>> {
        if element.bits() == 0 || len == 0 {
            fail!(InvalidArgument, "a vector needs lanes, and they need a size");
        }
        self.sequence(element, &[(0, Some(len.into()))], true)
    }

    /// Each dimension has its first index and its length.
    #[track_caller]
    fn sequence(
        self,
        element: SourceType<'m>,
        dimensions: &[(i64, Option<u64>)],
        is_vector: bool,
    ) -> Result<SourceType<'m>> {
        let (module, mut bounds) = (self.module(), Vec::new());
        let (raw, mut bits) = (element.raw_in(module)?, element.complete_bits("an element")?);
        for &(first, len) in dimensions {
            bits = bits_of(len.unwrap_or(0), bits)?;
            bounds.push(LcDebugBounds { first, count: len.map_or(-1, u64::cast_signed) });
        }
        // SAFETY: the module is live, and the element is one of its types.
        Ok(self.wrap(unsafe {
            sys::lc_debug_array_type(
                module.raw(),
                raw,
                bits,
                bounds.as_ptr(),
                bounds.len(),
                is_vector,
            )
        }))
    }

    /// A struct. Its [members](SourceType::set_members) come afterwards, so they may point to it.
    #[doc(alias = "create_struct_type")]
    #[track_caller]
    pub fn struct_type(self, name: SourceName<'_, 'm>, size: u64) -> Result<SourceType<'m>> {
        self.record(name, Some(size), false)
    }

    /// A union. Its [members](SourceType::set_members) come afterwards.
    #[doc(alias = "create_union_type")]
    #[track_caller]
    pub fn union_type(self, name: SourceName<'_, 'm>, size: u64) -> Result<SourceType<'m>> {
        self.record(name, Some(size), true)
    }

    /// A forward declaration of a struct, which can be pointed to. Unless it is
    /// [defined](SourceType::define) later, a debugger looks for it in other units.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let unit = module.add_debug_unit("list.c", debug::Language::C)?;
    /// let node = unit.declare_struct(unit.file().name_at("node", 1))?;
    /// let link = unit.pointer_type(Some(node))?;
    /// assert!(node.size().is_none() && unit.array_type(node, 2).is_err());
    /// node.define(8)?;
    /// node.set_members(&[debug::Member::new("next", link, 0)])?;
    /// assert_eq!(node.size(), Some(8));
    /// assert!(unit.declare_union(unit.file().name_at("data", 2))?.node().is_declaration());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "create_placeholder_derived_type")]
    #[track_caller]
    pub fn declare_struct(self, name: SourceName<'_, 'm>) -> Result<SourceType<'m>> {
        self.record(name, None, false)
    }

    /// As [`declare_struct`](Self::declare_struct), of a union.
    #[track_caller]
    pub fn declare_union(self, name: SourceName<'_, 'm>) -> Result<SourceType<'m>> {
        self.record(name, None, true)
    }

    /// With no size it is only declared.
    #[track_caller]
    fn record(
        self,
        name: SourceName<'_, 'm>,
        size: Option<u64>,
        is_union: bool,
    ) -> Result<SourceType<'m>> {
        let module = self.module();
        if size.is_none() {
            check_name("a declared type", name.name)?;
        }
        let (name, bits) = (name.lend(module)?, bits_of(size.unwrap_or(0), 8)?);
        // SAFETY: the module is live, and the file is its own.
        Ok(self.wrap(unsafe {
            sys::lc_debug_record_type(module.raw(), &name, is_union, bits, size.is_none())
        }))
    }

    /// An enumeration, stored as a basic integer type.
    #[doc(alias("create_enumeration_type", "create_enumerator"))]
    #[track_caller]
    pub fn enum_type(
        self,
        name: SourceName<'_, 'm>,
        base: SourceType<'m>,
        variants: &[(&str, i64)],
    ) -> Result<SourceType<'m>> {
        let module = self.module();
        let (name, raw_base) = (name.lend(module)?, base.raw_in(module)?);
        let Some(is_signed) = base.signedness() else {
            fail!(TypeMismatch, "an enumeration is stored as a basic integer type");
        };
        let mut raws = Vec::with_capacity(variants.len());
        for &(variant, value) in variants {
            check_name("a variant", variant)?;
            // SAFETY: the module is live.
            raws.push(unsafe {
                sys::lc_debug_enumerator(
                    module.raw(),
                    sys::lend(variant),
                    value.cast_unsigned(),
                    !is_signed,
                )
            });
        }
        // SAFETY: all are live and of this module.
        let raw = unsafe {
            sys::lc_debug_enum_type(
                module.raw(),
                &name,
                raw_base,
                base.bits(),
                module.raw_tuple(raws).raw(),
            )
        };
        Ok(self.wrap(raw))
    }

    /// Another name for a type.
    #[doc(alias = "create_typedef")]
    #[track_caller]
    pub fn typedef(self, name: SourceName<'_, 'm>, ty: SourceType<'m>) -> Result<SourceType<'m>> {
        check_name("a type", name.name)?;
        let (name, raw) = (name.lend(self.module())?, ty.raw_in(self.module())?);
        // SAFETY: all are live and of this module.
        let raw = unsafe { sys::lc_debug_typedef(self.module().raw(), &name, raw) };
        Ok(self.wrap(raw))
    }

    /// The type of a function, for pointing to. A result of `None` is C's `void`.
    #[doc(alias = "create_subroutine_type")]
    #[track_caller]
    pub fn fn_type(
        self,
        result: Option<SourceType<'m>>,
        params: &[SourceType<'m>],
    ) -> Result<SourceType<'m>> {
        let module = self.module();
        let mut raws = vec![self.raw_or_void(result)?];
        for param in params {
            raws.push(param.raw_in(module)?);
        }
        // SAFETY: the tuple holds types of this module, of which only the first may be null.
        Ok(self.wrap(unsafe {
            sys::lc_debug_function_type(module.raw(), module.raw_tuple(raws).raw())
        }))
    }

    #[track_caller]
    fn raw_or_void(self, ty: Option<SourceType<'m>>) -> Result<LLVMMetadataRef> {
        match ty {
            Some(ty) => ty.raw_in(self.module()),
            None => Ok(null_mut()),
        }
    }

    fn wrap(self, raw: LLVMMetadataRef) -> SourceType<'m> {
        SourceType { node: Metadata::new(raw, self.module()) }
    }
}

impl<'m> SourceType<'m> {
    /// Its size in bytes, unless it is only declared. [`Unit::declare_struct`] has an example.
    pub fn size(self) -> Option<u64> {
        (!self.underlying().is_declaration()).then(|| self.bits().div_ceil(8))
    }

    /// Its entry, to read or change.
    pub fn node(self) -> Node<'m> {
        Node(self.node)
    }

    /// Turns a [forward declaration](Unit::declare_struct) into a struct or union of this size,
    /// wherever it is used. Its [members](Self::set_members) come afterwards.
    #[doc(alias = "replace_placeholder_derived_type")]
    #[track_caller]
    pub fn define(self, size: u64) -> Result<()> {
        let bits = bits_of(size, 8)?;
        // SAFETY: the type is live.
        if !self.node().tag().is_record() || !unsafe { sys::lc_debug_define(self.node.raw(), bits) }
        {
            fail!(
                InvalidArgument,
                "{:?} is not an open `declare_struct` or `declare_union`",
                self.node()
            );
        }
        Ok(())
    }

    /// The type under its typedefs and qualifiers.
    pub(super) fn underlying(self) -> Node<'m> {
        // SAFETY: the type is live, and so is the one that it leads to.
        Node(Metadata::known(
            unsafe { sys::lc_debug_underlying_type(self.node.raw()) },
            self.node.module(),
        ))
    }

    pub(super) fn bits(self) -> u64 {
        self.underlying().size_in_bits()
    }

    /// `role` names what has the type in the message.
    #[track_caller]
    pub(super) fn complete_bits(self, role: impl fmt::Display) -> Result<u64> {
        let underlying = self.underlying();
        let fields = underlying.read();
        if fields.is_declaration {
            fail!(TypeMismatch, "{role} needs a size, and {underlying:?} is only declared");
        }
        Ok(fields.size)
    }

    /// For a basic integer type, whether it is signed.
    pub(super) fn signedness(self) -> Option<bool> {
        match Encoding::from_code(self.underlying().read().encoding)? {
            Encoding::Float => None,
            encoding => Some(matches!(encoding, Encoding::Signed | Encoding::SignedChar)),
        }
    }

    #[track_caller]
    pub(super) fn raw_in(self, module: &Module) -> Result<LLVMMetadataRef> {
        self.node.check_of(module)?;
        Ok(self.node.raw())
    }
}
