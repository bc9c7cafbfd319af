//! The capability table: how each release lays out the records of bitcode.

super::table::capabilities! {
    /// A layout of bitcode records.
    Record {
        StringTable = (5) "symbol names in a string table",
    }
}
