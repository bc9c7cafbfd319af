//! Enums that have a number in bitcode and a keyword in text.

/// Declares an enum whose variants each have a number in bitcode and a keyword in text.
macro_rules! coded_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $code:literal $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum $name {
            $($(#[$note])* $variant = $code,)+
        }

        #[allow(dead_code)] // Not every enum needs every direction.
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            #[inline]
            pub fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }

            #[inline]
            pub const fn code(self) -> u64 {
                self as u64
            }

            #[inline]
            pub fn from_name(name: &[u8]) -> Option<Self> {
                $(if name == $text.as_bytes() {
                    return Some(Self::$variant);
                })+
                None
            }

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }
    };
}

pub(crate) use coded_enum;
