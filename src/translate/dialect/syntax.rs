//! The capability table: how each release spells its text.

super::table::capabilities! {
    /// A spelling of IR text.
    Syntax {
        AttributeGroups = (3.3) "attribute groups",
        SanitizeAddress = (3.3) "`sanitize_address` for `address_safety`",
        CmpXchgPair = (3.5) "`cmpxchg` with two orderings and a pair as its result",
        DllStorageClass = (3.5) "`dllimport` and `dllexport` beside a linkage",
        EarlyUnnamedAddr = (3.5) "`unnamed_addr` before the address space",
        AliasProperties = (3.5) "`thread_local` and `unnamed_addr` on an alias",
        UntypedMetadata = (3.6) "metadata without types",
        ComdatInParentheses = (3.6) "`comdat($name)`",
        LinkageBeforeAlias = (3.6) "the linkage before `alias`",
        ExplicitTypes = (3.7) "explicit types on `load`, `getelementptr` and `call`",
        PersonalityOnFunction = (3.7) "`personality` on the function",
        AliasValueType = (3.8) "an alias's value type",
        SourceFilename = (3.9) "`source_filename`",
        InlineExpressions = (6) "a `DIExpression` written where it is used",
        RetainedNodes = (7) "`retainedNodes` for `variables`",
        SubprogramFlags = (8) "`spFlags`",
        NameTableKind = (8) "`nameTableKind` for `gnuPubnames`",
        MainSubprogramFlag = (9) "`DISPFlagMainSubprogram`",
        NumericLabels = (9) "numeric labels",
        NumberedArguments = (10) "numbered arguments",
        OptionalCount = (11) "a `DISubrange` without a count",
        WideEnumerators = (11) "an enumerator of more than 64 bits",
        NoDeduplicate = (13) "`nodeduplicate` for `noduplicates`",
        SplatIsRead = (18) "`splat (...)`",
        FloatLiterals = (23) "floating-point literals such as `f0x3FB8AA3B` and `+inf`",
        Splat = (20) "`splat (...)` as the usual spelling",
    }
}
