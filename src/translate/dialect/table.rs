//! The form of the capability table. Its rows stand in three parts: the constructs of the IR
//! (`ir`), the layouts of bitcode records (`records`) and the spellings of text (`syntax`).

use super::Profile;
use crate::translate::catalog::Releases;

/// A row of the capability table.
pub(crate) trait Row: Copy {
    /// The releases that have it.
    fn releases(self) -> Releases;

    /// Its name in a message.
    fn description(self) -> &'static str;

    /// Whether a reader has it, where that is not as in the release that it is built on.
    #[inline]
    fn exception_in(self, _: &Profile) -> Option<bool> {
        None
    }
}

/// Declares a part of the table. A row is `Name = (first) "description",` or, for what a later
/// release removed, `Name = (first, last) "description",`.
macro_rules! capabilities {
    (
        $(#[$doc:meta])* $part:ident $(by $exception:path)? {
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
            fn releases(self) -> $crate::translate::catalog::Releases {
                match self {
                    $(Self::$name => $crate::translate::catalog::releases!($($release),+),)+
                }
            }

            fn description(self) -> &'static str {
                match self {
                    $(Self::$name => $description,)+
                }
            }

            $(#[inline]
            fn exception_in(self, profile: &$crate::translate::dialect::Profile) -> Option<bool> {
                $exception(profile, self)
            })?
        }
    };
}
pub(super) use capabilities;
