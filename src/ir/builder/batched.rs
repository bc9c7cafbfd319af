//! Memory accesses under a mask, for code that works on a batch of lanes at once.

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::instructions::addressing::{check_access, check_pointee};
use crate::ir::types::{Form, Scalar};
use crate::sys::compat;
use crate::{Attribute, Call, Type, Value};

/// Where the lanes of a [gather](Builder::gather) or [scatter](Builder::scatter) go.
///
/// A vector of pointers converts to it, and [`indexed`](Self::indexed) makes it from a base.
/// [`Builder::gather`] has an example.
#[derive(Clone, Copy, Debug)]
pub struct Addresses<'m> {
    base: Value<'m>,
    indices: Option<Value<'m>>,
}

impl<'m, P: Into<Value<'m>>> From<P> for Addresses<'m> {
    fn from(pointers: P) -> Self {
        Self { base: pointers.into(), indices: None }
    }
}

impl<'m> Addresses<'m> {
    /// For each lane, the element at its signed index in the array that `base` points to.
    pub fn indexed(base: impl Into<Value<'m>>, indices: impl Into<Value<'m>>) -> Self {
        Self { base: base.into(), indices: Some(indices.into()) }
    }
}

/// Accesses under a mask, which is a vector of `i1`. Inactive lanes touch no memory, whatever their
/// address, and read as zero. Each lane is aligned as its scalar type is.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let row = f.param(0)?; // ptr
/// let (float, floats) = (module.f32(), module.f32().vector(4)?);
/// let mask = module.i1().vector(4)?.const_int(true)?;
/// let values = b.masked_load(floats, row, mask)?;
/// assert_eq!(values.ty(), floats);
/// b.masked_store(values, row, mask)?;
/// b.scatter(float, values, Addresses::indexed(row, module.i32().vector(4)?.zero()?), mask)?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// Reads the active lanes of a vector of this type.
    #[track_caller]
    pub fn masked_load(
        &self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
        mask: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (pointer, mask) = (pointer.into(), mask.into());
        self.check_contiguous("`masked_load`", ty, pointer, mask)?;
        self.masked("llvm.masked.load", ty, vec![pointer, mask, ty.zero()?], 0)
    }

    /// Writes the active lanes of a vector.
    #[track_caller]
    pub fn masked_store(
        &self,
        value: impl Into<Value<'m>>,
        pointer: impl Into<Value<'m>>,
        mask: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (value, pointer, mask) = (value.into(), pointer.into(), mask.into());
        self.check_contiguous("`masked_store`", value.ty(), pointer, mask)?;
        self.masked("llvm.masked.store", self.module.void(), vec![value, pointer, mask], 1)
    }

    #[track_caller]
    fn check_contiguous(
        &self,
        operation: &str,
        ty: Type<'m>,
        pointer: Value<'m>,
        mask: Value<'m>,
    ) -> Result<()> {
        self.admit(&[pointer, mask])?;
        self.admit_type(ty)?;
        if ty.lanes().is_none() || !lanes_have_addresses(ty) {
            fail!(
                TypeMismatch.found(ty),
                "{operation} accesses a vector of whole scalars, not `{ty}`"
            );
        }
        mask.check_type(
            self.module.i1().with_lanes(ty.lanes()),
            format_args!("the mask for `{ty}`"),
        )?;
        check_access(operation, ty, pointer).map(drop)
    }

    /// Reads one value for each active lane, from an array of `element`.
    ///
    /// A scalar `element`, `T`, is *uniform*: lane `l` reads `base[index[l]]`. A vector with the
    /// mask's length, `<W x T>`, is *varying*: each element holds a value for every lane, and lane
    /// `l` reads `base[index[l]][l]`. Either way the result is a `<W x T>`.
    ///
    /// ```
    /// use llvm_compat::{Addresses, Builder, Module};
    ///
    /// let module = Module::new("batch");
    /// let (float, indices, mask) = (module.f32(), module.i32().vector(8)?, module.i1().vector(8)?);
    /// let ty = module.fn_type(float.vector(8)?, &[float.pointer(), indices, mask])?;
    /// let look_up = module.add_function("look_up", ty)?;
    /// let b = Builder::at_end(look_up.add_block("entry"));
    /// let places = Addresses::indexed(look_up.param(0)?, look_up.param(1)?);
    /// assert_eq!(b.gather(float, places, look_up.param(2)?)?.ty(), float.vector(8)?);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn gather(
        &self,
        element: Type<'m>,
        addresses: impl Into<Addresses<'m>>,
        mask: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (addresses, mask) = (addresses.into(), mask.into());
        let ty = self.check_scattered("`gather`", element, addresses, mask)?;
        let pointers = self.lane_pointers(element, addresses)?;
        self.masked("llvm.masked.gather", ty, vec![pointers, mask, ty.zero()?], 0)
    }

    /// Writes each active lane of `value` where [`gather`](Self::gather) would read it. Where
    /// addresses are equal, the highest lane wins.
    #[track_caller]
    pub fn scatter(
        &self,
        element: Type<'m>,
        value: impl Into<Value<'m>>,
        addresses: impl Into<Addresses<'m>>,
        mask: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (value, addresses, mask) = (value.into(), addresses.into(), mask.into());
        self.admit(&[value])?;
        let ty = self.check_scattered("`scatter`", element, addresses, mask)?;
        value.check_type(ty, format_args!("a value scattered over `{element}`"))?;
        let pointers = self.lane_pointers(element, addresses)?;
        self.masked(
            "llvm.masked.scatter",
            self.module.void(),
            vec![self.convert(value, ty), pointers, mask],
            1,
        )
    }

    /// Gives the type of the vector that is read or written.
    #[track_caller]
    fn check_scattered(
        &self,
        operation: &str,
        element: Type<'m>,
        addresses: Addresses<'m>,
        mask: Value<'m>,
    ) -> Result<Type<'m>> {
        let Addresses { base, indices } = addresses;
        let per_lane = indices.unwrap_or(base);
        self.admit(&[base, per_lane, mask])?;
        self.admit_type(element)?;
        let lanes = mask.ty().lanes();
        if lanes.is_none() || !mask.ty().lane().is_int(1) {
            fail!(
                TypeMismatch.found(mask.ty()),
                "the mask of {operation} is a vector of `i1`, not `{}`",
                mask.ty()
            );
        }
        let well_formed = match indices {
            Some(indices) => {
                matches!(base.ty().form(), Form::Pointer { .. })
                    && indices.ty().scalar() == Scalar::Int
            }
            None => base.ty().scalar() == Scalar::Pointer,
        };
        if !well_formed || per_lane.ty().lanes() != lanes {
            fail!(
                TypeMismatch,
                "{operation} under `{}` needs as many pointers, or one pointer and as many indices, not `{}`",
                mask.ty(),
                Type::list([base].into_iter().chain(indices).map(Value::ty))
            );
        }
        let is_addressable = || !element.is_scalable() && lanes_have_addresses(element);
        if element.scalar() == Scalar::None
            || element.lanes().is_some() && (element.lanes() != lanes || !is_addressable())
        {
            fail!(
                TypeMismatch,
                "the element of {operation} is a scalar, or a vector of whole scalars as long as `{}`, not `{element}`",
                mask.ty()
            );
        }
        check_pointee(operation, element, base.ty())?;
        if let Some(varying) = varying_part(base.ty(), element) {
            fail!(
                PointeeMismatch,
                "{operation} of uniform `{element}` through `{}`, whose elements are the varying `{varying}`",
                base.ty()
            );
        }
        Ok(element.lane().with_lanes(lanes))
    }

    /// The address of each lane's scalar.
    #[track_caller]
    fn lane_pointers(&self, element: Type<'m>, addresses: Addresses<'m>) -> Result<Value<'m>> {
        let pointers = match addresses.indices {
            Some(indices) => self.gep(element, addresses.base, &[indices])?,
            None => addresses.base,
        };
        let Some((len, _)) = element.lanes() else { return Ok(pointers) };
        let numbers: Vec<_> = (0..len).map(|lane| self.module.constant(lane)).collect();
        let numbers = self.module.i32().vector(len)?.const_aggregate(&numbers)?;
        self.gep(element.lane(), pointers, &[numbers])
    }

    /// Calls a masked intrinsic whose address is `args[address]`, adding the alignment as the host
    /// wants it.
    #[track_caller]
    fn masked(
        &self,
        name: &str,
        result: Type<'m>,
        mut args: Vec<Value<'m>>,
        address: usize,
    ) -> Result<Value<'m>> {
        let data = if result.is_void() { args[0].ty() } else { result };
        let align = data.lane().access_align();
        if compat::MASKED_ACCESS_TAKES_ALIGNMENT {
            args.insert(address + 1, self.module.constant(align));
            return self.intrinsic(name, result, &args);
        }
        let access = self.intrinsic(name, result, &args)?;
        Call::try_from(access)?.param_attributes(address)?.add(Attribute::Align(align))?;
        Ok(access)
    }
}

/// The lanes of a vector are packed, so only those without padding do.
fn lanes_have_addresses(vector: Type<'_>) -> bool {
    let lane = vector.lane();
    lane.bits().is_none_or(|bits| u64::from(bits) == lane.fixed_size() * 8)
}

/// The vectors that a pointer is declared to lead to, where a scalar is gathered through it. That
/// would take the lanes of one element for the elements of an array.
fn varying_part<'m>(pointer: Type<'m>, element: Type<'m>) -> Option<Type<'m>> {
    let checked = pointer.module().state().checks_pointees.get() && element.lanes().is_none();
    let pointee = pointer.pointee().filter(|_| checked)?;
    std::iter::successors(Some(pointee), |outer| outer.element())
        .find(|part| part.lanes().is_some() && part.lane() == element)
}
