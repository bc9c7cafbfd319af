//! The module that is linked in, as a copy in the destination's context.

use crate::error::{Result, fail};
use crate::ir::instructions::block::raw_blocks;
use crate::ir::instructions::conversion_places::raw_definitions;
use crate::ir::module::export::for_host;
use crate::ir::module::layout::change_layout;
use crate::ir::module::parse::read_copy;
use crate::sys::stack::{STACK_FOR_INPUT_BYTE, with_stack};
use crate::sys::{self, LLVMModuleRef, LLVMValueRef, LcStructPair};
use crate::{Block, Module, Pointers};

pub(super) struct Source<'m> {
    destination: &'m Module,
    raw: LLVMModuleRef,
    stack_need: usize,
}

/// Pairs of a symbol and the destination's symbol that takes its place.
#[derive(Default)]
pub(super) struct Heirs {
    pub of_source: Vec<(LLVMValueRef, LLVMValueRef)>,
    /// An heir may be replaced in its turn, by a later pair.
    pub of_destination: Vec<(LLVMValueRef, LLVMValueRef)>,
    /// The functions whose bodies came from the source.
    pub bodies: Vec<LLVMValueRef>,
}

impl<'m> Source<'m> {
    /// Verifies `other`, and writes it so that the destination's context can read it.
    #[track_caller]
    pub fn bitcode_of(other: &Module, destination: &Module) -> Result<Vec<u8>> {
        let pointers = destination.pointers();
        let is_readable = pointers == other.pointers()
            || pointers == Pointers::Opaque && sys::compat::READER_UPGRADES_TYPED_POINTERS;
        match is_readable {
            true => other.to_bitcode(),
            false => Ok(other.export(for_host(pointers)?)?.into_bytes()),
        }
    }

    #[track_caller]
    pub fn read(bitcode: &[u8], other: &Module, destination: &'m Module) -> Result<Self> {
        let raw = read_copy(destination, bitcode, &other.name(), &other.data_layout())?;
        let stack_need = bitcode.len().saturating_mul(STACK_FOR_INPUT_BYTE);
        let source = Self { destination, raw, stack_need };
        let layout = destination.data_layout();
        if !layout.is_empty() && layout != other.data_layout() {
            // SAFETY: the source is live, and the layout is a module's.
            source.walk(|| unsafe { change_layout(raw, &layout) });
        }
        if destination.pointers() == other.pointers() {
            destination.hide_conversions_in(raw, &other.hidden_conversions());
        }
        Ok(source)
    }

    pub fn raw(&self) -> LLVMModuleRef {
        self.raw
    }

    /// Moves its contents into the destination, or fails and changes nothing. No handle to a
    /// symbol of the destination is used after that, unless it is found anew.
    #[track_caller]
    pub fn move_contents(&self, structs: &[LcStructPair]) -> Result<Heirs> {
        let (destination, len) = (self.destination.raw(), structs.len());
        let entries: Vec<_> =
            raw_definitions(self.raw).filter_map(|function| raw_blocks(function).next()).collect();
        let ((is_linked, cause), pairs) = sys::collect(|heirs| {
            // SAFETY: both are live and of one context, the source is valid, and each target has
            // the fields of its source or none.
            let link = |error| unsafe {
                sys::lc_link(destination, self.raw, structs.as_ptr(), len, heirs, error)
            };
            sys::collect(|error| self.walk(|| link(error)))
        });
        if !is_linked {
            fail!(Backend, "{}", sys::lossy(cause));
        }
        let mut heirs = Heirs::default();
        for pair in sys::pointers(&pairs).chunks(2) {
            // SAFETY: linking has freed no symbol.
            match unsafe { sys::LLVMGetGlobalParent(pair[0]) } == self.raw {
                true => heirs.of_source.push((pair[0], pair[1])),
                false => heirs.of_destination.push((pair[0], pair[1])),
            }
        }
        for entry in entries {
            let function = Block::new(entry, self.destination).raw_function();
            // SAFETY: each block is still in a function, of one module or the other.
            if unsafe { sys::LLVMGetGlobalParent(function) } == destination {
                heirs.bodies.push(function);
            }
        }
        Ok(heirs)
    }

    /// As [`Module::walk`], for what stays within the source.
    fn walk<R>(&self, calls: impl FnOnce() -> R) -> R {
        // SAFETY: neither LLVM nor this crate ties a module to a thread, and no user's code runs.
        unsafe { with_stack(self.stack_need, calls) }
    }
}

impl Drop for Source<'_> {
    fn drop(&mut self) {
        let raw = self.raw;
        for function in raw_definitions(raw) {
            self.destination.state().conversions.borrow_mut().forget_function(function);
        }
        // SAFETY: this is its only owner, and nothing of the destination refers to it.
        self.walk(|| unsafe { sys::lc_module_dispose(raw) });
    }
}
