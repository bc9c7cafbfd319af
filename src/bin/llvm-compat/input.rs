//! Reading an input file, or standard input, whole.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use llvm_compat::translate::MAX_INPUT_BYTES;

use crate::failure::{Failure, Result, describe};

pub struct Input {
    /// What messages call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = if is_standard_stream(path) {
            if io::stdin().is_terminal() {
                crate::failure::tell("reading a module from standard input");
            }
            ("<stdin>".to_owned(), read_up_to_limit(io::stdin(), 0))
        } else {
            (path.display().to_string(), read_file(path))
        };
        match bytes {
            Ok(bytes) => Ok(Self { name, bytes }),
            Err(error) => Err(Failure::about(&name, describe(&error))),
        }
    }

    /// A refusal for what the library found in this input.
    pub fn blame(&self, error: &llvm_compat::Error) -> Failure {
        // Text that the library was given no name for.
        match error.message().strip_prefix("<input>:") {
            Some(rest) => Failure::Refusal(format!("{}:{rest}", self.name)),
            None => Failure::about(&self.name, error.message()),
        }
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_dir() {
        return Err(io::Error::other("this is a directory, not an LLVM module"));
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_up_to_limit(file, size)
}

/// A pipe or a device has no size, and may have no end.
fn read_up_to_limit(source: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_INPUT_BYTES as u64;
    let too_large =
        || io::Error::other(format!("the input is larger than the limit of {} MiB", limit >> 20));
    if expected_size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected_size as usize);
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// An input after the host LLVM has read and verified it.
pub struct ReadByHost {
    pub bitcode: Vec<u8>,
    /// A line for each kind of hint that the host could not take.
    pub dropped: String,
}
