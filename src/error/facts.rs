//! What an error is about, as data.

use std::fmt;

use super::Error;
use crate::Dialect;

/// A place in a text file.
///
/// ```
/// use llvm_compat::translate::{Dialect, Options, convert};
///
/// let options = Options::new(Dialect::llvm(7)?).input_name("a.ll");
/// let error = convert(b"\n@x = global i32 oops", options).unwrap_err();
/// let position = error.position().unwrap();
/// assert_eq!((position.file(), position.line(), position.column()), ("a.ll", 2, 17));
/// assert_eq!(position.to_string(), "a.ll:2:17");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    file: String,
    line: u32,
    column: u32,
}

impl Position {
    pub(crate) fn new(file: &str, line: u32, column: u32) -> Self {
        Self { file: file.into(), line, column }
    }

    /// The name of the file, as the options or the debug info have it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1. Debug info has 0 where it knows none.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in bytes, from 1. Debug info has 0 where it knows none.
    pub fn column(&self) -> u32 {
        self.column
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Default)]
pub(super) struct Facts {
    construct: Option<String>,
    symbol: Option<String>,
    function: Option<String>,
    dialect: Option<Dialect>,
    expected_type: Option<String>,
    found_type: Option<String>,
    position: Option<Position>,
    byte_offset: Option<u64>,
    pub causes: Vec<Error>,
}

/// The data of an error. Each is `None` where it does not apply or is not known, and a later release
/// may know more. With several [causes](Self::causes) they are those of the first.
///
/// ```
/// use llvm_compat::translate::{Dialect, convert};
///
/// let text = "define void @f(ptr %p) { load <vscale x 4 x i32>, ptr %p  ret void }";
/// let error = convert(text.as_bytes(), Dialect::llvm(7)?).unwrap_err();
/// assert!(error.construct().unwrap().contains("scalable"));
/// assert_eq!((error.function(), error.dialect()), (Some("f"), Some(Dialect::llvm(7)?)));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Error {
    /// What a dialect or the host lacks, in the words of the message, or the instruction, pass or
    /// option that is at fault.
    pub fn construct(&self) -> Option<&str> {
        self.0.facts.construct.as_deref()
    }

    /// The name of the function whose body has the fault.
    pub fn function(&self) -> Option<&str> {
        self.0.facts.function.as_deref()
    }

    /// The name of the function or variable that is at fault, missing, or defined twice.
    pub fn symbol(&self) -> Option<&str> {
        self.0.facts.symbol.as_deref().or(self.function())
    }

    /// The dialect that lacks something, or that would lose it.
    pub fn dialect(&self) -> Option<Dialect> {
        self.0.facts.dialect
    }

    /// The one type that would have been right, as a `Type` is displayed. For a `PointeeMismatch`
    /// it is the declared pointee.
    pub fn expected_type(&self) -> Option<&str> {
        self.0.facts.expected_type.as_deref()
    }

    /// The type that was given in its place.
    pub fn found_type(&self) -> Option<&str> {
        self.0.facts.found_type.as_deref()
    }

    /// The place in IR text or, for what a back end reports, the debug location.
    pub fn position(&self) -> Option<&Position> {
        self.0.facts.position.as_ref()
    }

    /// How far into bitcode the reader had got.
    pub fn byte_offset(&self) -> Option<u64> {
        self.0.facts.byte_offset
    }

    /// Each fault that the error lists: the constructs that a dialect lacks, the members of an
    /// archive, or the symbols that the JIT cannot find. Any other error is its own one cause.
    pub fn causes(&self) -> &[Error] {
        match &self.0.facts.causes[..] {
            [] => std::slice::from_ref(self),
            causes => causes,
        }
    }
}

/// The innermost call knows best, so none of these replaces what is known.
#[allow(dead_code)] // Some are for the LLVM-backed half.
impl Error {
    #[cold]
    pub(crate) fn of_construct(mut self, construct: impl fmt::Display) -> Self {
        self.0.facts.construct.get_or_insert_with(|| construct.to_string());
        self
    }

    #[cold]
    pub(crate) fn in_function(mut self, name: impl AsRef<[u8]>) -> Self {
        self.0.facts.function.get_or_insert_with(|| String::from_utf8_lossy(name.as_ref()).into());
        self
    }

    #[cold]
    pub(crate) fn of_symbol(mut self, name: impl AsRef<[u8]>) -> Self {
        self.0.facts.symbol.get_or_insert_with(|| String::from_utf8_lossy(name.as_ref()).into());
        self
    }

    #[cold]
    pub(crate) fn for_dialect(mut self, dialect: Dialect) -> Self {
        self.0.facts.dialect.get_or_insert(dialect);
        for cause in &mut self.0.facts.causes {
            cause.0.facts.dialect.get_or_insert(dialect);
        }
        self
    }

    #[cold]
    pub(crate) fn expected(mut self, ty: impl fmt::Display) -> Self {
        self.0.facts.expected_type.get_or_insert_with(|| ty.to_string());
        self
    }

    #[cold]
    pub(crate) fn found(mut self, ty: impl fmt::Display) -> Self {
        self.0.facts.found_type.get_or_insert_with(|| ty.to_string());
        self
    }

    #[cold]
    pub(crate) fn at_position(mut self, position: Position) -> Self {
        self.0.facts.position.get_or_insert(position);
        self
    }

    #[cold]
    pub(crate) fn at_byte(mut self, offset: u64) -> Self {
        self.0.facts.byte_offset.get_or_insert(offset);
        self
    }

    /// Lists them, and takes the data of the first.
    #[cold]
    pub(crate) fn caused_by(mut self, causes: Vec<Error>) -> Self {
        if let Some(first) = causes.first() {
            self.0.facts = first.0.facts.clone();
        }
        self.0.facts.causes = causes;
        self
    }
}
