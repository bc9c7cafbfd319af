//! The source languages of DWARF 5.

/// The source language, which decides how a debugger shows values and reads expressions.
/// [`UnitOptions`](super::UnitOptions) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "DWARFSourceLanguage")]
pub struct Language(pub(super) u16);

impl Language {
    /// Ada 95.
    pub const ADA: Self = Self(0x0d);
    /// C99: the usual choice for a language that debuggers do not know.
    pub const C: Self = Self(0x0c);
    /// C++.
    pub const CPP: Self = Self(0x04);
    /// D.
    pub const D: Self = Self(0x13);
    /// Fortran 95.
    pub const FORTRAN: Self = Self(0x0e);
    /// Go.
    pub const GO: Self = Self(0x16);
    /// Haskell.
    pub const HASKELL: Self = Self(0x18);
    /// Java.
    pub const JAVA: Self = Self(0x0b);
    /// Julia.
    pub const JULIA: Self = Self(0x1f);
    /// Objective-C.
    pub const OBJECTIVE_C: Self = Self(0x10);
    /// OCaml.
    pub const OCAML: Self = Self(0x1b);
    /// OpenCL C.
    pub const OPENCL: Self = Self(0x15);
    /// Pascal.
    pub const PASCAL: Self = Self(0x09);
    /// Python.
    pub const PYTHON: Self = Self(0x14);
    /// Rust.
    pub const RUST: Self = Self(0x1c);
    /// Swift.
    pub const SWIFT: Self = Self(0x1e);

    /// The language with this `DW_LANG_` code of DWARF 5.
    pub const fn from_number(code: u16) -> Self {
        Self(code)
    }

    /// Its `DW_LANG_` code.
    pub const fn number(self) -> u16 {
        self.0
    }

    pub(super) fn is_known_to_every_host(self) -> bool {
        (0x01..=0x25).contains(&self.0)
    }
}
