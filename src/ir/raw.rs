//! The way out to LLVM's C API, for what this crate lacks.
//!
//! The pointers are untyped, so that `.cast()` makes them those of any llvm-sys. That llvm-sys
//! must use the same LLVM as this crate; the `llvm-sys-NN` features see to it.

use std::ffi::c_void;

use super::{Block, Metadata, Type, Value};
use crate::Module;

/// Raw handles.
///
/// Getting a pointer is safe. Whoever uses one must keep what this crate relies on: free or
/// replace nothing that a handle may point to, leave no temporary metadata, and change no
/// value's type.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// assert_ne!(module.as_raw(), module.raw_context());
/// // SAFETY: all are of this module, and nothing frees them.
/// unsafe {
///     assert_eq!(module.value_from_raw(x.as_raw()), x);
///     assert_eq!(module.type_from_raw(x.ty().as_raw()), module.i32());
///     assert_eq!(module.block_from_raw(b.block().as_raw()), b.block());
/// }
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// The `LLVMModuleRef`.
    #[doc(alias = "as_mut_ptr")]
    pub fn as_raw(&self) -> *mut c_void {
        self.complete_lists();
        self.state().unverified.add_all();
        self.raw().cast()
    }

    /// The `LLVMContextRef`, which belongs to this module alone.
    #[doc(alias("raw", "as_ctx_ref"))]
    pub fn raw_context(&self) -> *mut c_void {
        self.context().cast()
    }

    /// The handle of an `LLVMValueRef`.
    ///
    /// # Safety
    /// It is a constant, symbol, parameter or instruction of this module, other than a debug
    /// intrinsic or a list that [`globals`](Self::globals) leaves out, and is not freed while the
    /// module is borrowed.
    #[doc(alias = "new")]
    pub unsafe fn value_from_raw(&self, value: *mut c_void) -> Value<'_> {
        self.value_from(value.cast())
    }

    /// The handle of an `LLVMTypeRef`, with no declared pointees.
    ///
    /// # Safety
    /// It is a type of this module's context.
    #[doc(alias = "new")]
    pub unsafe fn type_from_raw(&self, ty: *mut c_void) -> Type<'_> {
        self.undeclared_type(ty.cast())
    }

    /// The handle of an `LLVMBasicBlockRef`.
    ///
    /// # Safety
    /// It is a block of this module, and is not freed while the module is borrowed.
    #[doc(alias = "new")]
    pub unsafe fn block_from_raw(&self, block: *mut c_void) -> Block<'_> {
        Block::new(block.cast(), self)
    }
}

macro_rules! as_raw {
    ($($handle:ident: $c_type:literal,)*) => {$(
        impl $handle<'_> {
            #[doc = concat!("The `", $c_type, "`; see [`Module::as_raw`].")]
            #[doc(alias("as_mut_ptr", "as_type_ref", "as_value_ref"))]
            pub fn as_raw(self) -> *mut c_void {
                self.module().state().unverified.add_all();
                self.raw().cast()
            }
        }
    )*};
}

as_raw! {
    Type: "LLVMTypeRef",
    Value: "LLVMValueRef",
    Block: "LLVMBasicBlockRef",
    Metadata: "LLVMMetadataRef",
}
