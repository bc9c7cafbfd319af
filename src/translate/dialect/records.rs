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
        SummaryVisibility = (13) "a symbol's visibility in a summary",
        SummaryHidesLocalUnnamed = (15) "`local_unnamed_addr` as a reason to hide a symbol",
        UnifiedLto = (17) "a summary for both kinds of link-time optimisation",
        SummaryTailCalls = (18) "tail calls in a summary",
        SourceAtoms = (21) "atoms in a debug location",
    }
}
