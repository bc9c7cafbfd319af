//! Converts a bitcode file, which may be wrapped and may hold several modules.

use crate::error::Result;
use crate::translate::bitcode::read::Modules;
use crate::translate::bitcode::records::MAGIC;
use crate::translate::container::wrapper;
use crate::translate::options::{Format, Options};
use crate::translate::pipeline::{self, Observer};
use crate::translate::report::{Output, Report};

pub(super) fn convert(file: &[u8], options: &Options, observe: &mut Observer) -> Result<Output> {
    if options.format == Format::Text || !options.dialect.profile().has_linker {
        return pipeline::run(file, options, observe);
    }
    let Output { bytes, report } = match Modules::of(file) {
        Ok(modules) if modules.len() > 1 => convert_each(&modules, options, observe)?,
        _ => pipeline::run(file, options, observe)?,
    };
    Ok(Output { bytes: wrapper::like(file, bytes), report })
}

fn convert_each(modules: &Modules, options: &Options, observe: &mut Observer) -> Result<Output> {
    let mut all = Output { bytes: MAGIC.to_vec(), report: Report::default() };
    for (number, module) in (1..).zip(modules.each_as_a_file()?) {
        let output = pipeline::run(&module, options, observe)
            .map_err(|error| error.context(format_args!("in module {number}")))?;
        all.bytes.extend(&output[MAGIC.len()..]);
        all.report.merge(output.report());
    }
    Ok(all)
}
