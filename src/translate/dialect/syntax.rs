//! The capability table: how each release spells its text.

super::table::capabilities! {
    /// A spelling of IR text.
    Syntax {
        AttributeGroups = (3.3) "attribute groups",
    }
}
