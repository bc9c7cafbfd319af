//! What a conversion gives back: the bytes, and an account of what it dropped.

use std::fmt;
use std::ops::Deref;

pub use crate::translate::catalog::LossClass;

/// A converted module. It dereferences to its bytes.
///
/// ```
/// # #[cfg(feature = "llvm")] {
/// use llvm_compat::Module;
/// use llvm_compat::translate::{Dialect, convert};
///
/// let new = Module::parse("declare i32 @abs(i32)")?.to_bitcode()?;
/// let old = convert(&new, "3.8".parse::<Dialect>()?)?;
/// assert!(old.report().is_empty());
/// assert!(old.bytes().is_ascii());
/// assert!(String::from_utf8(old.into_bytes()).unwrap().contains("declare i32 @abs(i32)"));
/// # }
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Output {
    pub(crate) bytes: Vec<u8>,
    pub(crate) report: Report,
}

impl Output {
    /// The bitcode or the text.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bitcode or the text, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// What was dropped.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

impl AsRef<[u8]> for Output {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Deref for Output {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = format_args!("{} bytes", self.bytes.len()).to_string();
        f.debug_struct("Output").field("bytes", &bytes).field("report", &self.report).finish()
    }
}

/// What a conversion dropped because the dialect lacks it. The program gives the same results
/// without; each loss's [class](LossClass) says what it costs.
///
/// `Display` gives a line for each kind.
///
/// ```
/// # #[cfg(feature = "llvm")] {
/// use llvm_compat::translate::{Dialect, Options, convert};
/// use llvm_compat::{ErrorKind, Module};
///
/// let new = Module::parse("declare noundef i32 @abs(i32 noundef)")?.to_bitcode()?;
/// let old = convert(&new, Dialect::llvm(7)?)?;
/// let loss = &old.report().losses()[0];
/// assert_eq!((loss.kind(), loss.count()), ("attribute `noundef`", 2));
///
/// let strict = Options::new(Dialect::llvm(7)?).deny_loss(true);
/// assert_eq!(convert(&new, strict).unwrap_err().kind(), ErrorKind::Loss);
/// # }
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    losses: Vec<Loss>,
    warnings: Vec<String>,
}

impl Report {
    /// One entry for each kind, sorted by kind.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// What the user should know though nothing was dropped for it, such as that the result depends
    /// on a release which a text does not tell, or that the dialect's back end cannot compile it.
    /// `Display` leaves these out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// Whether nothing was dropped.
    pub fn is_empty(&self) -> bool {
        self.losses.is_empty()
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for loss in &other.losses {
            self.add(loss.class, &loss.kind, loss.count);
        }
    }

    /// Counts what was dropped. It searches by name, so a hot loop adds up first.
    pub(crate) fn add(&mut self, class: LossClass, kind: impl AsRef<str>, count: u64) {
        let kind = kind.as_ref();
        match self.losses.binary_search_by(|loss| loss.kind.as_str().cmp(kind)) {
            Ok(at) => self.losses[at].count += count,
            Err(at) if count > 0 => {
                self.losses.insert(at, Loss { class, kind: kind.to_owned(), count })
            }
            Err(_) => {}
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, loss) in self.losses.iter().enumerate() {
            write!(f, "{}{loss}", if position == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// One kind of thing that was dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    class: LossClass,
    kind: String,
    count: u64,
}

impl Loss {
    /// What it costs.
    pub fn class(&self) -> LossClass {
        self.class
    }

    /// What was dropped, such as ``attribute `noundef` ``.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// How many times it was dropped.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.kind, self.count)
    }
}
