//! The form of the capability table. Its rows stand in three parts: the constructs of the IR
//! (`ir`), the layouts of bitcode records (`records`) and the spellings of text (`syntax`).

use super::Span;

/// A row of the capability table.
pub(crate) trait Row: Copy {
    /// The releases that have it.
    fn span(self) -> Span;

    /// Its name in a message.
    fn description(self) -> &'static str;
}

/// Declares a part of the table. A row is `Name = (first) "description",` or, for what a later
/// release removed, `Name = (first, last) "description",`.
macro_rules! capabilities {
    (
        $(#[$doc:meta])* $part:ident {
            $($name:ident = ($($release:literal),+) $description:literal,)+
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $part {
            $(#[doc = $description] $name,)+
        }

        impl $crate::translate::dialect::Row for $part {
            #[inline]
            fn span(self) -> $crate::translate::dialect::Span {
                match self {
                    $(Self::$name => $crate::translate::dialect::span!($($release),+),)+
                }
            }

            fn description(self) -> &'static str {
                match self {
                    $(Self::$name => $description,)+
                }
            }
        }
    };
}
pub(super) use capabilities;
