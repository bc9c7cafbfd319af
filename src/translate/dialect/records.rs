//! The capability table: how each release lays out the records of bitcode.

super::table::capabilities! {
    /// A layout of bitcode records.
    Record {
        SeparateReassoc = (6) "`reassoc` and `afn` as flags of their own",
        ImplicitCode = (8) "implicit code in a debug location",
        SelectFastMath = (9) "fast-math flags on `select`",
        PhiFastMath = (10) "fast-math flags on `phi`",
        AtomicRmwValueType = (13) "the value type of `atomicrmw`",
        AsmFunctionType = (14) "the function type of inline assembly",
        AllocaAddressSpace = (14) "the address space of `alloca`",
        GepFlags = (19) "the wrap flags of `getelementptr`",
        StatedTargetMemory = (23) "a version of `memory(...)` that has the target's locations",
        SourceAtoms = (21) "atoms in a debug location",
    }
}
