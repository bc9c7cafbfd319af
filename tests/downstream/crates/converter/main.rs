//! `app INPUT DIALECT OUTPUT` converts a module or an archive through the library.

use std::fs::{self, File};

use llvm_compat::translate::{ArchiveOptions, Dialect, convert, convert_archive, is_archive};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, dialect, output] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: app INPUT DIALECT OUTPUT".into());
    };
    let (bytes, dialect) = (fs::read(input)?, dialect.parse::<Dialect>()?);
    if is_archive(&bytes) {
        let mut converted = convert_archive(File::open(input)?, ArchiveOptions::new(dialect))?;
        converted.write_to(File::create(output)?)?;
    } else {
        fs::write(output, convert(&bytes, dialect)?)?;
    }
    Ok(())
}
