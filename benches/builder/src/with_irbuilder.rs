//! The workload through C++, whose code is in `irbuilder.cpp`.

use std::ffi::CStr;

use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use inkwell::llvm_sys::core::{
    LLVMContextCreate, LLVMContextSetDiscardValueNames, LLVMModuleCreateWithNameInContext,
    LLVMPrintModuleToString,
};
use inkwell::llvm_sys::prelude::LLVMModuleRef;

use crate::{Workload, counted};

unsafe extern "C" {
    fn fill_with_irbuilder(module: LLVMModuleRef, workload: Workload);
}

/// With `print`, verifies the module and gives its text.
pub fn build(workload: Workload, print: bool) -> Option<String> {
    // SAFETY: the context, the module and its text are never freed.
    unsafe {
        let context = LLVMContextCreate();
        LLVMContextSetDiscardValueNames(context, workload.discard_names.into());
        let module = LLVMModuleCreateWithNameInContext(c"bench".as_ptr(), context);
        counted(&mut || fill_with_irbuilder(module, workload));
        print.then(|| {
            let abort = LLVMVerifierFailureAction::LLVMAbortProcessAction;
            LLVMVerifyModule(module, abort, std::ptr::null_mut());
            CStr::from_ptr(LLVMPrintModuleToString(module)).to_string_lossy().into_owned()
        })
    }
}
