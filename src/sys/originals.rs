//! The C functions that the API calls and the shim replaces. These reach the host's own even in a
//! program that has a shim, and hide the declarations of the same names.

#![allow(non_snake_case)]

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::LazyLock;

use llvm_sys::core;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMBool, LLVMContextRef, LLVMTypeRef, LLVMValueRef};

macro_rules! originals {
    ($($module:ident::$name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        /// # Safety
        /// As for the C function.
        #[inline]
        pub(crate) unsafe extern "C" fn $name($($parameter: $type),*) $(-> $result)? {
            type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
            static FUNCTION: LazyLock<Function> = LazyLock::new(|| {
                let name = concat!(stringify!($name), "\0").as_ptr().cast();
                // SAFETY: the name ends in a NUL, and the result is null or the function of that
                // name, whose type the fallback checks.
                let found = unsafe {
                    let found = super::lc_original_function(name);
                    std::mem::transmute::<*mut c_void, Option<Function>>(found)
                };
                found.unwrap_or($module::$name)
            });
            // SAFETY: as the caller promises.
            unsafe { FUNCTION($($parameter),*) }
        }
    )*};
}

originals! {
    core::LLVMConstInt(ty: LLVMTypeRef, number: u64, is_signed: LLVMBool) -> LLVMValueRef;
    core::LLVMContextCreate() -> LLVMContextRef;
    core::LLVMGetElementType(ty: LLVMTypeRef) -> LLVMTypeRef;
    core::LLVMGetFirstInstruction(block: LLVMBasicBlockRef) -> LLVMValueRef;
    core::LLVMGetIntrinsicID(function: LLVMValueRef) -> c_uint;
    core::LLVMGetLastInstruction(block: LLVMBasicBlockRef) -> LLVMValueRef;
    core::LLVMGetNextInstruction(instruction: LLVMValueRef) -> LLVMValueRef;
    core::LLVMGetNumOperands(user: LLVMValueRef) -> c_int;
    core::LLVMGetOperand(user: LLVMValueRef, index: c_uint) -> LLVMValueRef;
    core::LLVMGetPreviousInstruction(instruction: LLVMValueRef) -> LLVMValueRef;
    core::LLVMGetValueName2(value: LLVMValueRef, length: *mut usize) -> *const c_char;
    core::LLVMIsAConstantInt(value: LLVMValueRef) -> LLVMValueRef;
    core::LLVMSetInitializer(global: LLVMValueRef, value: LLVMValueRef);
    core::LLVMSetOperand(user: LLVMValueRef, index: c_uint, value: LLVMValueRef);
}
