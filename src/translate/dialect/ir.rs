//! The capability table: the constructs of the IR.

super::table::capabilities! {
    /// A construct of the IR that some dialects lack.
    Capability {
        // Formats and pointers.
        Bitcode = (5) "bitcode output",
        DebugInfo = (5) "debug info",
        TypedPointers = (3.2, 16) "typed pointers",
        OpaquePointers = (14) "opaque pointers",
        OpaquePointersByDefault = (16) "opaque pointers as the default",

        // Types.
        MmxType = (3.2, 19) "the type `x86_mmx`",
        TokenType = (3.8) "the type `token`",
        ScalableVectors = (9) "a scalable vector",
        BFloat = (11) "the type `bfloat`",
        AmxType = (12) "the type `x86_amx`",
        TargetTypes = (16) "a `target(...)` type",

        // Constants.
        Poison = (12) "`poison`",
        DsoLocalEquivalent = (12) "`dso_local_equivalent`",
        NoCfi = (14) "`no_cfi`",
        PtrAuthConstant = (19) "a `ptrauth` constant",

        // Instructions.
        AddrSpaceCast = (3.4) "`addrspacecast`",
        MustTail = (3.5) "`musttail`",
        NoTail = (3.8) "`notail`",
        OperandBundles = (3.8) "an operand bundle",
        FuncletPads = (3.8) "funclet exception handling",
        SyncScopes = (5) "a named `syncscope`",
        FNeg = (8) "`fneg`",
        CallBr = (9) "`callbr`",
        Freeze = (10) "`freeze`",
        AtomicAlignment = (13) "an atomic operation that is not naturally aligned",
        UnwindingAsm = (13) "inline assembly that unwinds",
        PtrToAddr = (22) "`ptrtoaddr`",

        // Symbols.
        Comdat = (3.5) "a comdat",
        IFunc = (3.9) "an ifunc",
        LocalUnnamedAddr = (3.9) "`local_unnamed_addr`",
        DsoLocal = (6) "`dso_local`",
        FunctionAddressSpace = (8) "a function in an address space",
        Partitions = (9) "a partition",

        // Attributes whose form changed.
        ByValType = (9) "`byval` with a type",
        StructRetType = (12) "`sret` with a type",
        InAllocaType = (13) "`inalloca` with a type",
        ElementType = (13) "`elementtype`",
        AsmElementType = (14) "`elementtype` on inline assembly",
        UwTableKind = (15) "`uwtable` with a kind",
        MemoryAttribute = (16) "`memory(...)`",
        CapturesAttribute = (21) "`captures(...)`",

        // Debug info.
        DebugRecords = (19) "debug records",
    }
}
