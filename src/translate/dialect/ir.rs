//! The capability table: the constructs of the IR.

super::table::capabilities! {
    /// A construct of the IR that some dialects lack.
    Capability by super::Profile::exception {
        // Formats and pointers.
        Bitcode = (5) "bitcode output",
        DebugInfo = (5) "debug info",
        TypedPointers = (3.2, 16) "typed pointers",
        OpaquePointers = (14) "opaque pointers",
        OpaquePointersByDefault = (16) "opaque pointers as the default",
        Summary = (12) "a summary for link-time optimisation",

        // Types.
        MmxType = (3.2, 19) "the type `x86_mmx`",
        TokenType = (3.8) "the type `token`",
        ScalableVectors = (9) "a scalable vector",
        BFloat = (11) "the type `bfloat`",
        AmxType = (12) "the type `x86_amx`",
        ByteTypes = (23) "a byte type such as `b8`",
        TargetTypes = (16) "a `target(...)` type",

        // Constants.
        InRangeIndex = (4, 18) "`inrange` on an index",
        InRangeBytes = (19) "`inrange` with offsets",
        Poison = (12) "`poison`",
        DsoLocalEquivalent = (12) "`dso_local_equivalent`",
        NoCfi = (14) "`no_cfi`",
        PtrAuthConstant = (19) "a `ptrauth` constant",

        // Instructions.
        PackedLanes = (7) "a bitcast or store of a vector of bits",
        PackedLoadsOfAnyWidth = (11) "a load of a vector of bits",
        AddrSpaceCast = (3.4) "`addrspacecast`",
        InAlloca = (3.5) "`inalloca`",
        SwiftError = (3.9) "`swifterror`",
        AllocaAddressSpace = (15) "an `alloca` outside the data layout's address space",
        MustTail = (3.5) "`musttail`",
        NoTail = (3.8) "`notail`",
        FuncletPads = (3.8) "funclet exception handling",
        SyncScopes = (5) "a named `syncscope`",
        FNeg = (8) "`fneg`",
        CallBr = (9) "`callbr`",
        CallBrResult = (11) "a `callbr` with a result",
        CallBrLabelConstraints = (15) "label constraints on `callbr`",
        CallBrResultOnEveryEdge = (17) "a `callbr` whose result reaches every target",
        AnyFailureOrdering = (13) "a `cmpxchg` that orders more on failure than on success",
        AtomicVectors = (22) "an atomic load or store of a vector",
        Freeze = (10) "`freeze`",
        AtomicAlignment = (13) "an atomic operation that is not naturally aligned",
        UnwindingAsm = (13) "inline assembly that unwinds",
        PtrToAddr = (22) "`ptrtoaddr`",
        ElementwiseAtomics = (23) "an `elementwise` `atomicrmw`",

        // Symbols.
        AssemblyProperties = (23) "target of module assembly",
        Comdat = (3.5) "a comdat",
        NoDeduplicateOnElf = (13) "a `nodeduplicate` comdat on ELF",
        PrefixData = (3.6) "prefix or prologue data",
        VariableAttributes = (5) "attributes on a variable",
        SanitizerFlags = (15) "a variable's sanitizer flags",
        VariableCodeModel = (18) "a variable's code model",
        PreferredAlignment = (23) "`prefalign`",
        TwoFieldStructors = (3.2, 8) "a list of constructors with two fields",
        AvailableExternallyAlias = (16) "an `available_externally` alias",
        IFunc = (3.9) "an ifunc",
        MachOIFunc = (18) "an ifunc on Mach-O",
        LocalUnnamedAddr = (3.9) "`local_unnamed_addr`",
        DsoLocal = (6) "`dso_local`",
        FunctionAddressSpace = (8) "a function in an address space",
        Partitions = (9) "a partition",

        // Attributes whose form changed.
        StringAttributes = (3.3) "string attributes",
        ByValType = (9) "`byval` with a type",
        StructRetType = (12) "`sret` with a type",
        InAllocaType = (13) "`inalloca` with a type",
        ElementType = (13) "`elementtype`",
        AsmElementType = (14) "`elementtype` on inline assembly",
        UwTableKind = (15) "`uwtable` with a kind",
        MemoryAttribute = (16) "`memory(...)`",
        ErrnoMemory = (21) "`errnomem` in `memory(...)`",
        TargetMemory = (22) "`target_mem0` and `target_mem1` in `memory(...)`",
        DeadOnReturnSize = (23) "`dead_on_return` with a size",

        // Intrinsics whose signature changed. Which release has which is in the catalog.
        ObjectSizePointerSuffix = (3.4) "`objectsize` with a suffix for its pointer",
        ObjectSizeOfNull = (5) "`objectsize` with a flag for null",
        TransferAlignmentAttributes = (7) "`memcpy` without an alignment argument",
        DynamicObjectSize = (9) "`objectsize` with a flag for run-time results",
        PowiExponentSuffix = (13) "`powi` with a suffix for its exponent",
        LifetimeWithoutSize = (22) "`lifetime.start` without a size",
        MaskedAlignmentAttributes = (22) "`masked.load` without an alignment argument",

        // Module flags.
        MaxModuleFlag = (5) "a module flag that merges to the greater",
        MinModuleFlag = (15) "a module flag that merges to the lesser",

        // Debug info.
        DebugValueOffset = (3.2, 5) "the offset argument of `llvm.dbg.value`",
        DeclarationSubprograms = (10) "debug info on a function's declaration",
        Dwarf5 = (9) "DWARF 5",
        DebugLabels = (8) "debug labels",
        DebugArgumentLists = (13) "a variable's location from several values",
        AssignmentTracking = (16) "assignment tracking",
        DeclareValueRecords = (22) "`#dbg_declare_value`",
        DebugRecords = (19) "debug records",

        // What a reader's profile may add to its release, or take from it.
        AddrSpaceCastInInitializer = (3.4) "`addrspacecast` in an initialiser",
        LocalExternallyInitialized = (3.3) "`externally_initialized` on a local variable",
        AtomicRmwBeyondTheCore = (3.2) "`atomicrmw nand`, or any that came after LLVM 3.2",
        AtomicFloatAddIntrinsic = (3.2) "`llvm.nvvm.atomic.load.add`",
        ByValInText = (3.2) "`byval` and `sret` in text",
        DynamicAlloca = (3.2) "an `alloca` of variable size",
        GridConstant = (19) "a `grid_constant` parameter",
        Half = (3.2) "the type `half`",
        Int128Division = (3.2) "division or conversion of `i128`",
        PtxAfterCuda9 = (3.2) "a PTX instruction that is newer than CUDA 9.2",
        VariadicFunctions = (3.2) "a variadic function",
        WideAtomicsInPtx = (22) "an atomic operation on 128 bits",
        WideProducts = (3.2) "multiplication of more than 128 bits",
    }
}
