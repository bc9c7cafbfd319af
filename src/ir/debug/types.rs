//! The types of the source language.

use std::ptr::null_mut;

use super::{SourceName, Unit};
use crate::Module;
use crate::error::{Result, fail};
use crate::ir::{Metadata, check_name, check_text, coded_enum};
use crate::sys::{self, LLVMMetadataRef};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceType<'m> {
    node: Metadata<'m>,
    bits: u64,
    /// That of a basic type, or of the one that this is another name for.
    encoding: Option<Encoding>,
}

/// A member of a struct or union, for [`SourceType::set_members`]. [`SourceType`] has an example.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a, 'm> {
    name: &'a str,
    ty: SourceType<'m>,
    first_bit: u64,
    width: Option<u32>,
}

impl<'a, 'm> Member<'a, 'm> {
    /// A member at a byte offset, such as [`Type::offset_of`](crate::Type::offset_of) gives.
    pub fn new(name: &'a str, ty: SourceType<'m>, offset: u64) -> Self {
        Self { name, ty, first_bit: offset.saturating_mul(8), width: None }
    }

    /// A member that takes only some bits, counted from the start of the struct.
    pub fn bit_field(name: &'a str, ty: SourceType<'m>, first_bit: u64, width: u32) -> Self {
        Self { name, ty, first_bit, width: Some(width) }
    }

    fn bits(self) -> u64 {
        self.width.map_or(self.ty.bits, u64::from)
    }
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
    #[track_caller]
    pub fn basic_type(self, name: &str, size: u64, encoding: Encoding) -> Result<SourceType<'m>> {
        check_name("a basic type", name)?;
        let bits = bits_of(size, 8)?;
        // SAFETY: the module is live.
        let raw = unsafe {
            sys::lc_debug_basic_type(self.module().raw(), sys::lend(name), bits, encoding.code())
        };
        Ok(SourceType { encoding: Some(encoding), ..self.wrap(raw, bits) })
    }

    /// A pointer to a type, or with `None` C's `void *`. Its size comes from the data layout.
    #[track_caller]
    pub fn pointer_type(self, pointee: Option<SourceType<'m>>) -> Result<SourceType<'m>> {
        let (pointee, bits) = (self.raw_or_void(pointee)?, self.module().ptr().fixed_size() * 8);
        // SAFETY: the module is live, and the pointee is null or one of its types.
        Ok(self
            .wrap(unsafe { sys::lc_debug_pointer_type(self.module().raw(), pointee, bits) }, bits))
    }

    /// An array.
    #[track_caller]
    pub fn array_type(self, element: SourceType<'m>, len: u64) -> Result<SourceType<'m>> {
        self.sequence(element, len, false)
    }

    /// A SIMD vector.
    #[track_caller]
    pub fn vector_type(self, element: SourceType<'m>, len: u32) -> Result<SourceType<'m>> {
        if element.bits == 0 || len == 0 {
            fail!(InvalidArgument, "a vector needs lanes, and they need a size");
        }
        self.sequence(element, len.into(), true)
    }

    #[track_caller]
    fn sequence(
        self,
        element: SourceType<'m>,
        len: u64,
        is_vector: bool,
    ) -> Result<SourceType<'m>> {
        let (bits, element) = (bits_of(len, element.bits)?, element.raw_in(self.module())?);
        // SAFETY: the module is live, and the element is one of its types.
        Ok(self.wrap(
            unsafe { sys::lc_debug_array_type(self.module().raw(), element, bits, len, is_vector) },
            bits,
        ))
    }

    /// A struct. Its [members](SourceType::set_members) come afterwards, so they may point to it.
    #[track_caller]
    pub fn struct_type(self, name: SourceName<'_, 'm>, size: u64) -> Result<SourceType<'m>> {
        self.record(name, size, false)
    }

    /// A union. Its [members](SourceType::set_members) come afterwards.
    #[track_caller]
    pub fn union_type(self, name: SourceName<'_, 'm>, size: u64) -> Result<SourceType<'m>> {
        self.record(name, size, true)
    }

    #[track_caller]
    fn record(self, name: SourceName<'_, 'm>, size: u64, is_union: bool) -> Result<SourceType<'m>> {
        let (name, bits) = (name.lend(self.module())?, bits_of(size, 8)?);
        // SAFETY: the module is live, and the file is its own.
        Ok(self.wrap(
            unsafe { sys::lc_debug_record_type(self.module().raw(), &name, is_union, bits) },
            bits,
        ))
    }

    /// An enumeration, stored as a basic integer type.
    #[track_caller]
    pub fn enum_type(
        self,
        name: SourceName<'_, 'm>,
        base: SourceType<'m>,
        variants: &[(&str, i64)],
    ) -> Result<SourceType<'m>> {
        let module = self.module();
        let (name, raw_base) = (name.lend(module)?, base.raw_in(module)?);
        let is_unsigned = match base.encoding {
            Some(Encoding::Signed | Encoding::SignedChar) => false,
            None | Some(Encoding::Float) => {
                fail!(TypeMismatch, "an enumeration is stored as a basic integer type")
            }
            Some(_) => true,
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
                    is_unsigned,
                )
            });
        }
        // SAFETY: all are live and of this module.
        let raw = unsafe {
            sys::lc_debug_enum_type(
                module.raw(),
                &name,
                raw_base,
                base.bits,
                module.raw_tuple(raws).raw(),
            )
        };
        Ok(self.wrap(raw, base.bits))
    }

    /// Another name for a type.
    #[track_caller]
    pub fn typedef(self, name: SourceName<'_, 'm>, ty: SourceType<'m>) -> Result<SourceType<'m>> {
        check_name("a type", name.name)?;
        let (name, raw) = (name.lend(self.module())?, ty.raw_in(self.module())?);
        // SAFETY: all are live and of this module.
        let raw = unsafe { sys::lc_debug_typedef(self.module().raw(), &name, raw) };
        Ok(SourceType { node: Metadata::new(raw, self.module()), ..ty })
    }

    /// The type of a function, for pointing to. A result of `None` is C's `void`.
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
        Ok(self.wrap(
            unsafe { sys::lc_debug_function_type(module.raw(), module.raw_tuple(raws).raw()) },
            0,
        ))
    }

    #[track_caller]
    fn raw_or_void(self, ty: Option<SourceType<'m>>) -> Result<LLVMMetadataRef> {
        match ty {
            Some(ty) => ty.raw_in(self.module()),
            None => Ok(null_mut()),
        }
    }

    fn wrap(self, raw: LLVMMetadataRef, bits: u64) -> SourceType<'m> {
        SourceType { node: Metadata::new(raw, self.module()), bits, encoding: None }
    }
}

impl<'m> SourceType<'m> {
    /// Gives a struct or union its members, once.
    #[track_caller]
    pub fn set_members(self, members: &[Member<'_, 'm>]) -> Result<()> {
        let module = self.node.module();
        let mut raws = Vec::with_capacity(members.len());
        for &member in members {
            check_text("the name of a member", member.name)?;
            let ty = member.ty.raw_in(module)?;
            if member.ty == self || member.first_bit.saturating_add(member.bits()) > self.bits {
                fail!(
                    InvalidArgument,
                    "the member `{}` does not fit in a type of {} bytes",
                    member.name,
                    self.bits / 8
                );
            }
            let (name, is_bit_field) = (sys::lend(member.name), member.width.is_some());
            // SAFETY: both are live types of this module.
            raws.push(unsafe {
                sys::lc_debug_member(
                    module.raw(),
                    self.node.raw(),
                    name,
                    ty,
                    member.first_bit,
                    member.bits(),
                    is_bit_field,
                )
            });
        }
        // SAFETY: the type is live, and the tuple holds members.
        if !unsafe { sys::lc_debug_set_members(self.node.raw(), module.raw_tuple(raws).raw()) } {
            fail!(InvalidArgument, "only a struct or union is given members, and only once");
        }
        Ok(())
    }

    #[track_caller]
    pub(super) fn raw_in(self, module: &Module) -> Result<LLVMMetadataRef> {
        self.node.check_of(module)?;
        Ok(self.node.raw())
    }
}
