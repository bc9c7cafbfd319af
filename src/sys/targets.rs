//! The host's back ends, as far as reading IR needs them.

use std::sync::Once;

use super::target_machine::{self as machines, LLVMTargetMachineRef};
use crate::sys;

/// Comes before any target is looked up.
pub(crate) fn initialize() {
    static BACK_ENDS: Once = Once::new();
    // SAFETY: it runs once.
    BACK_ENDS.call_once(|| unsafe { sys::lc_targets_initialize() });
}

/// The host's data layout for a triple, if it has the back end.
pub(crate) fn layout_of(triple: &str) -> Option<String> {
    initialize();
    let wanted = sys::LcTargetOptions {
        triple: sys::lend(triple),
        cpu: sys::lend(""),
        features: sys::lend(""),
        abi: sys::lend(""),
        opt_level: 2,
        relocation: sys::LC_RELOCATION_PIC,
        code_model: sys::LC_CODE_MODEL_DEFAULT,
        function_sections: false,
        verbose_assembly: false,
        detected: false,
        for_jit: false,
    };
    // SAFETY: the strings outlive the call, and nothing uses the machine after it is freed.
    unsafe {
        let machine = sys::non_null(sys::collect(|error| sys::lc_target_create(&wanted, error)).0)?;
        let layout = layout_of_machine(machine);
        machines::LLVMDisposeTargetMachine(machine);
        Some(layout)
    }
}

/// # Safety
/// The machine is live.
pub(crate) unsafe fn layout_of_machine(machine: LLVMTargetMachineRef) -> String {
    // SAFETY: as the caller promises; the layout and its text are ours to free.
    unsafe {
        let layout = machines::LLVMCreateTargetDataLayout(machine);
        let text = sys::owned_string(sys::target::LLVMCopyStringRepOfTargetData(layout));
        sys::target::LLVMDisposeTargetData(layout);
        text
    }
}
