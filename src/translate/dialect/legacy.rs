//! The capability table: the constructs that only the dialects before LLVM 5 lack.

super::table::capabilities! {
    /// A construct that came with one of the releases from 3.3 to 5.
    Legacy {
        ExternallyInitialized = (3.3) "`externally_initialized`",
        StructPathTbaa = (3.4) "struct-path TBAA",
        AnyLaneNumberType = (3.5) "a lane number that is not an `i32`",
        ConstructorData = (3.5) "a third field in `llvm.global_ctors`",
        OverloadedHalfConversions = (3.5) "`llvm.convert.to.fp16` or its inverse on more than `float`",
        RangeOnCalls = (3.5) "`!range` on a call",
        MetadataOnDefinitions = (3.7) "metadata on a function",
        VectorGep = (3.7) "a constant `getelementptr` on vectors",
        AtomicsOfAnyScalar = (3.8) "an atomic load or store of what is not an integer",
        CmpXchgOfPointers = (3.9) "`cmpxchg` on pointers",
        MetadataOnGlobals = (3.9) "metadata on a variable or declaration",
        RustPersonality = (3.9) "Rust's personality on a function with no landing pad",
        AnyProductWidth = (4) "multiplication of more than 4096 bits",
        AllocaAddressSpace = (5) "an `alloca` in an address space",
    }
}
