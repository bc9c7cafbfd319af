//! What can be said about a bitcode file without reading its functions.

use super::fields::{Fields, string_of};
use super::file::Container;
use crate::translate::bitcode::records::MODULE_VERSION;
use crate::translate::bitcode::records::codes::{block, module, types};
use crate::translate::bitcode::stream::{BitReader, Entry, Operands};
use crate::translate::catalog::Releases;
use crate::translate::dialect::Dialect;
use crate::translate::model::Module;
use crate::translate::options::Format;
use crate::{Pointers, Result};

/// The facts in the header of a bitcode file, or in text. See [`inspect`](crate::translate::inspect).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileInfo {
    producer: Option<String>,
    llvm_major: Option<u32>,
    pointers: Option<Pointers>,
    triple: String,
    data_layout: String,
    convertible: bool,
    text_releases: Option<(Dialect, Dialect)>,
}

impl FileInfo {
    /// Whether the file is bitcode or text.
    pub fn format(&self) -> Format {
        if self.text_releases.is_some() { Format::Text } else { Format::Bitcode }
    }

    /// For text, the oldest and the newest release that it can be from.
    pub fn text_releases(&self) -> Option<(Dialect, Dialect)> {
        self.text_releases
    }

    /// The name that the producer gave itself, such as `LLVM22.1.2`. LLVM gives one from 3.8 on.
    pub fn producer(&self) -> Option<&str> {
        self.producer.as_deref()
    }

    /// The major version of the LLVM that wrote the file, or that Apple's clang or Zig wrote it
    /// for; `None` if the producer does not say.
    pub fn llvm_major(&self) -> Option<u32> {
        self.llvm_major
    }

    /// Whether pointers are typed or opaque; `None` if the file names no pointer type.
    pub fn pointers(&self) -> Option<Pointers> {
        self.pointers
    }

    /// The target triple, which may be empty.
    pub fn triple(&self) -> &str {
        &self.triple
    }

    /// The data layout string, which may be empty.
    pub fn data_layout(&self) -> &str {
        &self.data_layout
    }

    /// Whether the file is text, or has the format of LLVM 5 or later, which
    /// [`convert`](crate::translate::convert) needs. Any newer LLVM can read and rewrite an older one.
    pub fn is_convertible(&self) -> bool {
        self.convertible
    }

    pub(crate) fn of_text(module: Module, releases: Releases, pointers: Option<Pointers>) -> Self {
        Self {
            pointers,
            triple: module.triple,
            data_layout: module.data_layout,
            convertible: true,
            text_releases: Some([releases.first, releases.last].map(Dialect::of_release).into()),
            ..Self::default()
        }
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self> {
        let Container { origin, module: mut stream, .. } = Container::open(bytes)?;
        let mut info = Self {
            producer: origin.producer.clone(),
            llvm_major: origin.release(),
            ..Self::default()
        };
        info.read_module(&mut stream).map_err(|error| origin.locate(error, &stream))?;
        Ok(info)
    }

    fn read_module(&mut self, stream: &mut BitReader) -> Result<()> {
        stream.enter()?;
        let mut operands = Operands::default();
        loop {
            match stream.next(&mut operands)? {
                Entry::Record(module::VERSION) => {
                    self.convertible = Fields(&operands).next()? == MODULE_VERSION
                }
                Entry::Record(module::TRIPLE) => self.triple = string_of(&operands),
                Entry::Record(module::DATA_LAYOUT) => self.data_layout = string_of(&operands),
                Entry::Record(_) => {}
                Entry::Block(block::TYPES) => self.read_types(stream)?,
                Entry::Block(block::FUNCTION) | Entry::End => return Ok(()),
                Entry::Block(_) => stream.skip()?,
            }
        }
    }

    fn read_types(&mut self, stream: &mut BitReader) -> Result<()> {
        stream.enter()?;
        let mut operands = Operands::default();
        while let Some(code) = stream.next_record(&mut operands)? {
            match code {
                types::TYPED_POINTER => self.pointers = Some(Pointers::Typed),
                types::OPAQUE_POINTER => self.pointers = Some(Pointers::Opaque),
                _ => {}
            }
        }
        Ok(())
    }
}
