//! The capability table: how each release lays out the records of bitcode.

super::table::capabilities! {
    /// A layout of bitcode records.
    Record {
        DebugValueOffset = (3.2, 5) "an offset argument of `llvm.dbg.value`",
        SeparateReassoc = (6) "`reassoc` and `afn` as flags of their own",
        ImplicitCode = (8) "implicit code in a debug location",
        SelectFastMath = (9) "fast-math flags on `select`",
        PhiFastMath = (10) "fast-math flags on `phi`",
        AtomicRmwValueType = (13) "the value type of `atomicrmw`",
        AsmFunctionType = (14) "the function type of inline assembly",
        AllocaAddressSpace = (14) "the address space of `alloca`",
        GlobalSanitizer = (15) "sanitizer flags on a variable",
        GlobalCodeModel = (18) "a variable's code model",
        GepFlags = (19) "the wrap flags of `getelementptr`",
        ErrnoMemory = (21) "`errnomem` in `memory(...)`",
        SourceAtoms = (21) "atoms in a debug location",
        TargetMemory = (22) "target memory in `memory(...)`",
    }
}
