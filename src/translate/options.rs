//! What a conversion is asked to produce.

use std::fmt;
use std::sync::Arc;

use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::catalog::RESERVED_PREFIX;
use crate::translate::declared::Declarations;
use crate::translate::dialect::BFloats;
use crate::translate::dialect::Dialect;
use crate::translate::report::{Loss, LossClass, Report};
use crate::translate::threads::Threads;

/// The encoding of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// What `llvm-as` writes, usually in a `.bc` file.
    Bitcode,
    /// What `llvm-dis` writes, usually in a `.ll` file.
    Text,
}

/// A [`Dialect`] and the choices within it. A `Dialect` converts to its default options.
///
/// ```
/// use llvm_compat::Pointers;
/// use llvm_compat::translate::{Dialect, Format, Options};
///
/// let options = Options::new(Dialect::llvm(15)?)
///     .format(Format::Text)
///     .pointers(Pointers::Opaque)
///     .strip_debug(true);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) dialect: Dialect,
    pub(crate) source: Option<Dialect>,
    pub(crate) input_name: Option<String>,
    pub(crate) format: Format,
    pub(crate) pointers: Pointers,
    pub(crate) signatures: Option<Arc<[u8]>>,
    /// The earlier ones count where several have a name.
    pub(crate) declarations: Vec<Declarations>,
    /// Each starts with `llvm.`.
    pub(crate) vendor_prefixes: Vec<String>,
    pub(crate) strip_debug: bool,
    /// Set if the output goes straight to the code generator of the release that wrote the input.
    pub(crate) back_end: Option<BFloats>,
    pub(crate) threads: Threads,
    deny_loss: bool,
    denied: Vec<LossClass>,
}

impl Options {
    /// Also lowers what the dialect's code generator cannot compile, though the input is no newer.
    #[allow(dead_code)] // For the LLVM-backed half.
    pub(crate) fn for_back_end(self, bfloats: BFloats) -> Self {
        Self { back_end: Some(bfloats), ..self }
    }

    /// Bitcode where the dialect has it and text otherwise, with the dialect's
    /// [default pointers](Dialect::default_pointers). Debug info is kept and hints may be dropped.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            source: None,
            input_name: None,
            format: if dialect.supports_bitcode() { Format::Bitcode } else { Format::Text },
            pointers: dialect.default_pointers(),
            signatures: None,
            declarations: Vec::new(),
            vendor_prefixes: Vec::new(),
            strip_debug: false,
            back_end: None,
            threads: Threads::default(),
            deny_loss: false,
            denied: Vec::new(),
        }
    }

    /// Names the release that text input was written for, which is otherwise worked out from the
    /// text. Bitcode names its own, and this has no effect on it.
    ///
    /// ```
    /// use llvm_compat::translate::{Dialect, Options, convert};
    ///
    /// // LLVM 18 moved the second field, and nothing here says from which side of that it comes.
    /// let text = b"@pair = global { i8, i128 } { i8 1, i128 2 }";
    /// let options = Options::new(Dialect::llvm(22)?);
    /// assert_eq!(convert(text, &options)?.report().warnings().len(), 1);
    /// assert!(convert(text, options.source(Dialect::llvm(17)?))?.report().warnings().is_empty());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn source(self, release: Dialect) -> Self {
        Self { source: Some(release), ..self }
    }

    /// The name of the file in messages about text input, in place of `<input>`.
    pub fn input_name(self, name: impl Into<String>) -> Self {
        Self { input_name: Some(name.into()), ..self }
    }

    /// Chooses bitcode or text. Dialects below 5 have only text.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Chooses typed or opaque pointers. Dialects 14 to 16 have both.
    pub fn pointers(self, pointers: Pointers) -> Self {
        Self { pointers, ..self }
    }

    /// Gives each function and global variable the type that it has, by name, in this module. That is
    /// bitcode or text with typed pointers. Use it for readers that need the true pointee types.
    ///
    /// ```
    /// # #[cfg(feature = "llvm")] {
    /// use llvm_compat::Module;
    /// use llvm_compat::translate::{Dialect, Format, Options, convert};
    ///
    /// let typed = Module::new("signatures");
    /// typed.add_function("scale", typed.fn_type(typed.void(), &[typed.f32().pointer()])?)?;
    /// let typed = typed.export(Dialect::llvm(14)?)?;
    /// let opaque = convert(&typed, Dialect::llvm(22)?)?;
    ///
    /// let options = Options::new(Dialect::llvm(7)?).format(Format::Text);
    /// let guessed = convert(&opaque, &options)?;
    /// assert!(String::from_utf8_lossy(&guessed).contains("@scale(i8*)"));
    /// let declared = convert(&opaque, options.signatures(typed))?;
    /// assert!(String::from_utf8_lossy(&declared).contains("@scale(float*)"));
    /// # }
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn signatures(self, typed_bitcode: impl AsRef<[u8]>) -> Self {
        Self { signatures: Some(typed_bitcode.as_ref().into()), ..self }
    }

    /// Lets intrinsics whose names start with `prefix` through where they would be refused, for a
    /// reader that is a fork of LLVM and has them. Each call adds a prefix, such as `llvm.aie2.`;
    /// its `llvm.` may be left out. One that no release knows is retyped like any declaration.
    ///
    /// ```
    /// use llvm_compat::translate::{Dialect, Options};
    ///
    /// let options = Options::new(Dialect::llvm(7)?).vendor_intrinsics("llvm.fpga.");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn vendor_intrinsics(mut self, prefix: impl AsRef<str>) -> Self {
        let prefix = prefix.as_ref();
        let rest = prefix.strip_prefix(RESERVED_PREFIX).unwrap_or(prefix);
        self.vendor_prefixes.push(format!("{RESERVED_PREFIX}{rest}"));
        self
    }

    /// Leaves out all debug info. That does not count as a loss.
    pub fn strip_debug(self, strip_debug: bool) -> Self {
        Self { strip_debug, ..self }
    }

    /// Makes the conversion fail, with [`ErrorKind::Loss`](crate::ErrorKind::Loss), rather than
    /// drop anything.
    pub fn deny_loss(self, deny_loss: bool) -> Self {
        Self { deny_loss, ..self }
    }

    /// The same for one class of loss. Each call adds a class.
    pub fn deny(mut self, class: LossClass) -> Self {
        self.denied.push(class);
        self
    }

    /// Lets up to this many threads, the caller's among them, work on one large module. The output
    /// is the same for any number. By default no thread is started.
    ///
    /// ```
    /// use llvm_compat::translate::{Dialect, Options};
    ///
    /// let cores = std::thread::available_parallelism()?.get();
    /// let options = Options::new(Dialect::llvm(7)?).threads(cores);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Threads::at_most(threads), ..self }
    }

    /// Hands over the pointees that a front end declared.
    #[allow(dead_code)] // For the LLVM-backed half.
    pub(crate) fn declarations(mut self, declarations: Declarations) -> Self {
        self.declarations.push(declarations);
        self
    }

    /// Refuses choices that the dialect does not have.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { dialect, pointers, .. } = *self;
        if self.format == Format::Bitcode && !dialect.supports_bitcode() {
            fail!(
                Unsupported,
                "dialect {dialect} is written as text only, since bitcode output starts with LLVM 5; ask for text (`--emit ll`, or `Format::Text`)"
            );
        }
        if !dialect.supports_pointers(pointers) {
            let others = match pointers {
                Pointers::Typed => "the newest dialect that has them is 16",
                Pointers::Opaque => "the oldest dialect that has them is 14",
            };
            fail!(Unsupported, "dialect {dialect} has no {pointers} pointers; {others}");
        }
        if self.signatures.is_some() && pointers == Pointers::Opaque {
            fail!(
                InvalidArgument,
                "signatures need typed pointers, but the output for dialect {dialect} has opaque ones"
            );
        }
        Ok(())
    }

    /// Refuses the losses that are denied.
    pub(crate) fn check_losses(&self, report: &Report) -> Result<()> {
        let is_denied = |loss: &&Loss| self.deny_loss || self.denied.contains(&loss.class());
        let denied: Vec<_> =
            report.losses().iter().filter(is_denied).map(Loss::to_string).collect();
        if !denied.is_empty() {
            fail!(Loss, "dialect {} would lose: {}", self.dialect, denied.join(", "));
        }
        Ok(())
    }
}

impl From<Dialect> for Options {
    fn from(dialect: Dialect) -> Self {
        Self::new(dialect)
    }
}

impl From<&Options> for Options {
    fn from(options: &Options) -> Self {
        options.clone()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("dialect", &self.dialect)
            .field("source", &self.source)
            .field("format", &self.format)
            .field("pointers", &self.pointers)
            .field("vendor_intrinsics", &self.vendor_prefixes)
            .field("strip_debug", &self.strip_debug)
            .field("threads", &self.threads.count())
            .field("deny_loss", &self.deny_loss)
            .field("denied", &self.denied)
            .finish_non_exhaustive()
    }
}
