//! Linking an object into memory. Names here are those of IR, without the platform's prefix.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::null_mut;

use super::memory::{AREAS, Allocation, Memory};
use super::unwinding::Frames;
use crate::error::{Result, fail};
use crate::sys;

/// What an object does with a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Defines,
    DefinesWeakly,
    DefinesCommon,
    Needs,
    NeedsWeakly,
    /// It is that of a section of constructors or destructors.
    Routines,
}

/// A symbol that an object shares with others, or a section that the JIT must know.
pub(super) struct Part {
    pub role: Role,
    pub name: Vec<u8>,
    /// 0 if it is not known.
    pub size: u64,
}

#[track_caller]
pub(super) fn parts_of(object: &[u8]) -> Result<Vec<Part>> {
    // SAFETY: the adaptor checks the object.
    let (readable, list) =
        sys::collect(|list| unsafe { sys::lc_object_parts(sys::lend(object), list) });
    if !readable {
        fail!(Backend, "the JIT cannot read the compiled object");
    }
    let part = |sys::LcObjectPart { role, name, size }| {
        let role = match role {
            sys::LC_OBJECT_DEFINES => Role::Defines,
            sys::LC_OBJECT_DEFINES_WEAKLY => Role::DefinesWeakly,
            sys::LC_OBJECT_DEFINES_COMMON => Role::DefinesCommon,
            sys::LC_OBJECT_NEEDS => Role::Needs,
            sys::LC_OBJECT_NEEDS_WEAKLY => Role::NeedsWeakly,
            _ => Role::Routines,
        };
        // SAFETY: the name is within the object.
        Part { role, name: unsafe { sys::bytes(name.data, name.len) }.to_vec(), size }
    };
    // SAFETY: the adaptor wrote such records.
    Ok(unsafe { sys::records(&list) }.map(part).collect())
}

/// An object that has its place in memory, and waits for the addresses of what it needs.
pub(super) struct Placed<'o> {
    raw: *mut sys::LcLoader,
    /// One for each of its [parts](parts_of). Only those that it defines are known.
    pub addresses: Vec<usize>,
    object: PhantomData<&'o [u8]>,
}

struct Reservation<'a> {
    memory: &'a mut Memory,
    allocation: Option<Allocation>,
}

unsafe extern "C" fn reserve(state: *mut c_void, sizes: *const u64, starts: *mut usize) -> bool {
    // SAFETY: `state` is the reservation of `Placed::new`, and both arrays have an item for each
    // area.
    unsafe {
        let reservation = &mut *state.cast::<Reservation<'_>>();
        reservation.allocation = reservation.memory.allocate(*sizes.cast::<[u64; AREAS]>());
        let Some(allocation) = &reservation.allocation else { return false };
        *starts.cast::<[usize; AREAS]>() = allocation.starts();
    }
    true
}

impl<'o> Placed<'o> {
    /// Copies the object into memory, which the caller frees.
    ///
    /// # Safety
    /// `is_own` has an item for each of the object's [parts](parts_of): whether its own definition
    /// is the one that counts.
    #[track_caller]
    pub unsafe fn new(
        object: &'o [u8],
        is_own: impl Iterator<Item = bool>,
        memory: &mut Memory,
    ) -> Result<(Self, Allocation)> {
        let elsewhere = sys::LC_ADDRESS_ELSEWHERE as usize;
        let mut addresses: Vec<_> = is_own.map(|own| if own { 0 } else { elsewhere }).collect();
        let mut reservation = Reservation { memory, allocation: None };
        let state = (&raw mut reservation).cast();
        let (mut raw, mut ends) = (null_mut(), [0; AREAS]);
        // SAFETY: as the caller promises; all that is lent outlives the call.
        let outcome = sys::contained(|error| unsafe {
            let reserve = sys::LcReserve { state, call: Some(reserve) };
            let (addresses, ends) = (addresses.as_mut_ptr(), ends.as_mut_ptr());
            sys::lc_loader_place(sys::lend(object), reserve, addresses, ends, &mut raw, error)
        });
        let Reservation { memory, allocation } = reservation;
        let mut allocation = allocation.unwrap_or_default();
        if let Err(error) = outcome {
            sys::abandon(raw);
            memory.free(allocation);
            return Err(error);
        }
        memory.shrink(&mut allocation, ends);
        Ok((Self { raw, addresses, object: PhantomData }, allocation))
    }

    /// Fills in the addresses, and gives the tables for unwinding.
    ///
    /// # Safety
    /// The memory of the object is still allocated and not sealed, and `addresses` has an item for
    /// each of its parts.
    #[track_caller]
    pub unsafe fn link(mut self, addresses: &[usize]) -> Result<(Linked<'o>, Option<Frames>)> {
        let mut frames = sys::lend("");
        // SAFETY: as the caller promises.
        let outcome = sys::contained(|error| unsafe {
            sys::lc_loader_link(self.raw, addresses.as_ptr(), &mut frames, error)
        });
        if let Err(error) = outcome {
            sys::abandon(std::mem::replace(&mut self.raw, null_mut()));
            return Err(error);
        }
        Ok((Linked(self), Frames::new(frames)))
    }
}

/// What the linker knows of an object that it has finished.
pub(super) struct Linked<'o>(Placed<'o>);

impl Linked<'_> {
    pub fn raw(&self) -> *const sys::LcLoader {
        self.0.raw
    }
}

impl Drop for Placed<'_> {
    fn drop(&mut self) {
        // SAFETY: this is its only owner, and it is null if a call has failed in it.
        unsafe { sys::lc_loader_dispose(self.raw) }
    }
}
