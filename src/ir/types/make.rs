//! Making types.

use std::collections::{BTreeMap, HashSet};
use std::ffi::CString;

use super::table::Common;
use super::{Form, Scalar, Type};
use crate::error::{Result, fail};
use crate::ir::check_name;
use crate::{Module, sys};

const MAX_INT_BITS: u32 = 1 << 23;
/// Code generation counts the operands of an operation in 16 bits.
const MAX_LANES: u32 = 1 << 15;
/// A vector is aligned to its size.
const MAX_VECTOR_BITS: u64 = 1 << 32;
const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;

macro_rules! primitive_types {
    ($($(#[$doc:meta])* $name:ident = $form:expr $(, $common:ident)?;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(&self) -> Type<'_> {
            primitive_types!(@make self, $form $(, $common)?)
        }
    )*};
    (@make $module:ident, $form:expr) => { $module.make_type($form) };
    (@make $module:ident, $form:expr, $common:ident) => {
        $module.common_type(Common::$common, || $form)
    };
}

/// Types.
///
/// ```
/// let m = llvm_compat::Module::new("example");
/// let integers = [m.i1(), m.i8(), m.i16(), m.int(24)?, m.i32(), m.i64(), m.i128()];
/// assert_eq!(integers.map(|ty| ty.bits().unwrap()), [1, 8, 16, 24, 32, 64, 128]);
/// let floats = [m.f16(), m.bf16(), m.f32(), m.f64(), m.x86_f80(), m.f128(), m.ppc_f128()];
/// assert_eq!(floats.map(|ty| ty.bits().unwrap()), [16, 16, 32, 64, 80, 128, 128]);
///
/// assert_eq!(m.struct_type(&[m.i8(), m.i32()])?.to_string(), "{ i8, i32 }");
/// assert_eq!(m.packed_struct_type(&[m.i8(), m.i32()])?.to_string(), "<{ i8, i32 }>");
/// assert_eq!(m.ptr_in(3)?.address_space(), Some(3));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    primitive_types! {
        /// The result type of a function that returns nothing.
        #[doc(alias = "void_type")]
        void = Form::Void, Void;
        /// The type of conditions.
        #[doc(alias = "bool_type")]
        i1 = Form::Int(1), I1;
        /// The 8-bit integer. Integers have no sign; operations do.
        #[doc(alias = "i8_type")]
        i8 = Form::Int(8), I8;
        /// The 16-bit integer.
        #[doc(alias = "i16_type")]
        i16 = Form::Int(16), I16;
        /// The 32-bit integer.
        #[doc(alias = "i32_type")]
        i32 = Form::Int(32), I32;
        /// The 64-bit integer.
        #[doc(alias = "i64_type")]
        i64 = Form::Int(64), I64;
        /// The 128-bit integer.
        #[doc(alias = "i128_type")]
        i128 = Form::Int(128);
        /// LLVM's `half`.
        #[doc(alias = "f16_type")]
        f16 = Form::Float(sys::LC_TYPE_HALF);
        /// LLVM's `bfloat`.
        #[doc(alias = "bf16_type")]
        bf16 = Form::Float(sys::LC_TYPE_BFLOAT);
        /// LLVM's `float`.
        #[doc(alias = "f32_type")]
        f32 = Form::Float(sys::LC_TYPE_FLOAT), F32;
        /// LLVM's `double`.
        #[doc(alias = "f64_type")]
        f64 = Form::Float(sys::LC_TYPE_DOUBLE), F64;
        /// LLVM's `fp128`, the IEEE quadruple.
        #[doc(alias = "f128_type")]
        f128 = Form::Float(sys::LC_TYPE_FP128);
        /// LLVM's `x86_fp80`.
        #[doc(alias = "x86_f80_type")]
        x86_f80 = Form::Float(sys::LC_TYPE_X86_FP80);
        /// LLVM's `ppc_fp128`, a pair of doubles.
        #[doc(alias = "ppc_f128_type")]
        ppc_f128 = Form::Float(sys::LC_TYPE_PPC_FP128);
        /// A pointer with no declared pointee: `ptr`, or in typed mode `i8*`.
        #[doc(alias = "ptr_type")]
        ptr = Form::Pointer { pointee: None, space: 0 }, Ptr;
    }

    /// An integer of 1 to 2²³ bits.
    #[doc(alias = "custom_width_int_type")]
    #[track_caller]
    pub fn int(&self, bits: u32) -> Result<Type<'_>> {
        if !(1..=MAX_INT_BITS).contains(&bits) {
            fail!(InvalidArgument, "an integer has 1 to {MAX_INT_BITS} bits, not {bits}");
        }
        Ok(self.make_type(Form::Int(bits)))
    }

    /// A pointer into an address space, with no declared pointee.
    #[doc(alias = "ptr_type")]
    #[track_caller]
    pub fn ptr_in(&self, address_space: u32) -> Result<Type<'_>> {
        self.void().pointer_in(address_space)
    }

    /// A struct that is known by its fields.
    #[track_caller]
    pub fn struct_type<'m>(&'m self, fields: &[Type<'m>]) -> Result<Type<'m>> {
        self.check_parts("a field", fields)?;
        Ok(self.make_type(Form::Struct { fields: fields.into(), packed: false }))
    }

    /// A struct that is known by its fields and has no padding between them.
    #[track_caller]
    pub fn packed_struct_type<'m>(&'m self, fields: &[Type<'m>]) -> Result<Type<'m>> {
        self.check_parts("a field", fields)?;
        Ok(self.make_type(Form::Struct { fields: fields.into(), packed: true }))
    }

    /// Declares a struct that is known by its name. It has no size until
    /// [its fields are set](Type::set_fields), and those may point to it.
    ///
    /// ```
    /// let module = llvm_compat::Module::new("list");
    /// let node = module.add_struct("node")?;
    /// node.set_fields(&[module.i32(), node.pointer()])?;
    /// assert_eq!(node.fields().unwrap()[1].pointee(), Some(node));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "opaque_struct_type")]
    #[track_caller]
    pub fn add_struct(&self, name: &str) -> Result<Type<'_>> {
        check_name("a struct", name)?;
        if self.find_struct(name).is_some() {
            fail!(DuplicateSymbol, "the module already has a struct named `{name}`");
        }
        Ok(self.add_struct_like(name))
    }

    /// A new named struct, with a suffix if the name is taken.
    pub(crate) fn add_struct_like(&self, name: &str) -> Type<'_> {
        let name = CString::new(name).unwrap_or_default();
        // SAFETY: the context is live, and the name ends in a NUL.
        self.undeclared_type(unsafe { sys::LLVMStructCreateNamed(self.context(), name.as_ptr()) })
    }

    /// The struct of this name, if there is one.
    #[doc(alias = "get_struct_type")]
    pub fn find_struct(&self, name: &str) -> Option<Type<'_>> {
        let name = CString::new(name).ok()?;
        // SAFETY: the context is live, and the name ends in a NUL.
        let raw = unsafe { sys::LLVMGetTypeByName2(self.context(), name.as_ptr()) };
        sys::non_null(raw).map(|raw| self.undeclared_type(raw))
    }

    /// The named structs that the module uses or that were given fields, in the order of their
    /// names.
    ///
    /// ```
    /// let module = llvm_compat::Module::parse("%pair = type { i8, i8 }  @g = external global %pair")?;
    /// assert_eq!(module.structs(), [module.find_struct("pair").unwrap()]);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn structs(&self) -> Vec<Type<'_>> {
        // SAFETY: the module is live.
        let list = |types| unsafe { sys::lc_module_named_structs(self.raw(), types) };
        let used = sys::pointers(&sys::collect(|types| self.walk(|| list(types))).1);
        let mut pending: Vec<_> = used.into_iter().map(|raw| self.undeclared_type(raw)).collect();
        // Opaque mode leaves the declared pointees out of the IR.
        pending.extend(self.declared_structs());
        pending.extend(self.symbols().map(|symbol| symbol.value_type()));
        let (mut found, mut seen) = (BTreeMap::new(), HashSet::new());
        while let Some(ty) = pending.pop() {
            if seen.insert(ty.identity()) {
                found.extend(ty.name().filter(|name| !name.is_empty()).map(|name| (name, ty)));
                pending.extend(
                    ty.form().parts().iter().chain(ty.declared_fields().unwrap_or_default()),
                );
            }
        }
        found.into_values().collect()
    }

    /// The type of a function.
    #[track_caller]
    pub fn fn_type<'m>(&'m self, result: Type<'m>, params: &[Type<'m>]) -> Result<Type<'m>> {
        self.signature_type(result, params, false)
    }

    /// The type of a function that takes further arguments after `params`, as `printf` does.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let printf = module.variadic_fn_type(module.i32(), &[module.ptr()])?;
    /// assert_eq!((printf.result(), printf.params()), (Some(module.i32()), Some(&[module.ptr()][..])));
    /// assert!(printf.is_variadic() && !module.fn_type(module.void(), &[])?.is_variadic());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn variadic_fn_type<'m>(
        &'m self,
        result: Type<'m>,
        params: &[Type<'m>],
    ) -> Result<Type<'m>> {
        self.signature_type(result, params, true)
    }

    #[track_caller]
    pub(crate) fn signature_type<'m>(
        &'m self,
        result: Type<'m>,
        params: &[Type<'m>],
        variadic: bool,
    ) -> Result<Type<'m>> {
        self.check_type(result)?;
        if !result.is_void() {
            self.check_parts("a result", &[result])?;
        }
        self.check_parts("a parameter", params)?;
        Ok(self.make_type(Form::Function { result, params: params.into(), variadic }))
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_type(&self, ty: Type<'_>) -> Result<()> {
        if !ty.module().is(self) {
            fail!(InvalidHandle, "the type `{ty}` belongs to another module");
        }
        Ok(())
    }

    #[track_caller]
    pub(crate) fn check_parts(&self, role: &str, parts: &[Type<'_>]) -> Result<()> {
        for &part in parts {
            self.check_type(part)?;
            if !part.is_value_type() {
                fail!(TypeMismatch, "{role} cannot have the type `{part}`");
            }
        }
        Ok(())
    }
}

#[track_caller]
pub(crate) fn check_address_space(space: u32) -> Result<()> {
    if space > MAX_ADDRESS_SPACE {
        fail!(InvalidArgument, "address spaces go up to {MAX_ADDRESS_SPACE}, not {space}");
    }
    Ok(())
}

/// Types made from this one.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let float = module.f32();
/// assert_eq!(float.pointer_in(1)?.array(2)?.to_string(), "[2 x float addrspace(1)*]");
/// assert_eq!((float.vector(4)?.element(), float.vector(4)?.element_count()), (Some(float), Some(4)));
/// assert!(float.scalable_vector(4)?.is_scalable());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Type<'m> {
    /// A pointer that is declared to point to this type. That of `void` has no pointee.
    #[doc(alias = "ptr_type")]
    #[inline]
    pub fn pointer(self) -> Type<'m> {
        self.data.pointer.get().unwrap_or_else(|| {
            let pointer = self.make_pointer(0);
            self.data.pointer.set(Some(pointer.keep()));
            pointer
        })
    }

    /// A [pointer](Self::pointer) into an address space.
    #[doc(alias = "ptr_type")]
    #[track_caller]
    pub fn pointer_in(self, address_space: u32) -> Result<Type<'m>> {
        check_address_space(address_space)?;
        Ok(self.pointer_in_valid(address_space))
    }

    #[inline]
    pub(crate) fn pointer_in_valid(self, space: u32) -> Type<'m> {
        if space == 0 { self.pointer() } else { self.make_pointer(space) }
    }

    fn make_pointer(self, space: u32) -> Type<'m> {
        let pointee = (self.is_value_type() || self.signature().is_some()).then_some(self);
        self.module().make_type(Form::Pointer { pointee, space })
    }

    /// An array of `len` of these.
    #[doc(alias = "array_type")]
    #[track_caller]
    pub fn array(self, len: u64) -> Result<Type<'m>> {
        if !self.is_value_type() || self.is_scalable() {
            fail!(TypeMismatch, "an array cannot hold `{self}`");
        }
        Ok(self.module().make_type(Form::Array { element: self, len }))
    }

    /// A vector of `len` of these integers, floats or pointers.
    #[doc(alias = "vec_type")]
    #[track_caller]
    pub fn vector(self, len: u32) -> Result<Type<'m>> {
        self.checked_vector(len, false)
    }

    /// A vector of a multiple of `len` of these, which only the CPU knows.
    #[doc(alias = "scalable_vec_type")]
    #[track_caller]
    pub fn scalable_vector(self, len: u32) -> Result<Type<'m>> {
        self.checked_vector(len, true)
    }

    #[track_caller]
    fn checked_vector(self, len: u32, scalable: bool) -> Result<Type<'m>> {
        if self.scalar() == Scalar::None || self.lanes().is_some() {
            fail!(
                TypeMismatch.found(self),
                "a vector holds integers, floats or pointers, not `{self}`"
            );
        }
        let most = (MAX_VECTOR_BITS / u64::from(self.bits().unwrap_or(64))).min(MAX_LANES.into());
        if !(1..=most).contains(&len.into()) {
            fail!(InvalidArgument, "a vector of `{self}` has 1 to {most} lanes, not {len}");
        }
        Ok(self.with_lanes(Some((len, scalable))))
    }

    /// Gives a [named struct](Module::add_struct) its fields, once.
    #[doc(alias = "set_body")]
    #[track_caller]
    pub fn set_fields(self, fields: &[Type<'m>]) -> Result<()> {
        self.set_body(fields, false)
    }

    /// Gives a [named struct](Module::add_struct) its fields, with no padding between them.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let header = module.add_struct("header")?;
    /// assert!(!header.is_sized());
    /// header.set_packed_fields(&[module.i8(), module.i32()])?;
    /// assert!(header.is_packed() && header.is_sized());
    /// assert_eq!(module.find_struct("header").unwrap().name().unwrap(), "header");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn set_packed_fields(self, fields: &[Type<'m>]) -> Result<()> {
        self.set_body(fields, true)
    }

    #[track_caller]
    pub(crate) fn set_body(self, fields: &[Type<'m>], packed: bool) -> Result<()> {
        if !matches!(self.form(), Form::NamedStruct) {
            fail!(TypeMismatch.found(self), "only a named struct is given fields, not `{self}`");
        }
        if self.has_llvm_body() {
            fail!(InvalidArgument, "`{self}` already has its fields");
        }
        self.module().check_parts("a field", fields)?;
        if self.is_inside(fields) {
            fail!(TypeMismatch, "`{self}` cannot contain itself, only a pointer to itself");
        }
        self.set_checked_body(fields, packed);
        Ok(())
    }

    /// For a named struct with no body, and valid fields of its module that do not hold it.
    pub(crate) fn set_checked_body(self, fields: &[Type<'m>], packed: bool) {
        let mut raws: Vec<_> = fields.iter().map(|field| field.raw()).collect();
        // SAFETY: the struct has no body yet, and the fields are valid and of its context.
        unsafe {
            sys::LLVMStructSetBody(self.raw(), raws.as_mut_ptr(), raws.len() as u32, packed.into());
        }
        self.module().declare_fields(self, fields);
    }

    fn is_inside(self, fields: &[Type<'m>]) -> bool {
        let mut pending: Vec<_> = fields.iter().copied().filter(|it| !it.is_sized()).collect();
        let mut seen = HashSet::new();
        while let Some(part) = pending.pop() {
            if part == self {
                return true;
            }
            // What has a size cannot hold this struct, which has none yet.
            if !part.data.known_sized.get() && seen.insert(part.identity()) {
                pending.extend(part.element());
                pending.extend(part.fields().unwrap_or_default());
            }
        }
        false
    }
}
