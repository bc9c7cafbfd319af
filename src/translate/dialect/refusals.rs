//! Gathers what stands in the way of a conversion, so that one error can list all of it.

use crate::error::{Error, ErrorKind};
use crate::translate::model::{FastMap, GlobalId, Module};

/// How many further functions a line names before it only counts them.
const NAMED_PLACES: usize = 3;

/// Each cause once, in the order in which they were met.
#[derive(Default)]
pub(crate) struct Refusals {
    causes: Vec<Cause>,
    /// The index of each cause, by its own words.
    indices: FastMap<String, usize>,
}

struct Cause {
    /// With its first place.
    error: Error,
    last_place: Option<GlobalId>,
    other_names: Vec<String>,
    other_places: usize,
}

impl Refusals {
    pub fn is_empty(&self) -> bool {
        self.causes.is_empty()
    }

    /// `place` is the function or variable that holds the construct, unless the error names it.
    pub fn add(&mut self, module: &Module, place: Option<GlobalId>, error: Error) {
        let Some(&index) = self.indices.get(error.message()) else {
            self.indices.insert(error.message().to_owned(), self.causes.len());
            let error = match place {
                Some(id) => module.blame(error, id),
                None => error,
            };
            let cause = Cause { error, last_place: place, other_names: vec![], other_places: 0 };
            return self.causes.push(cause);
        };
        let cause = &mut self.causes[index];
        if let Some(id) = place.filter(|_| place != cause.last_place) {
            cause.last_place = place;
            cause.other_places += 1;
            if cause.other_names.len() < NAMED_PLACES {
                cause.other_names.push(module.globals[id].display_name());
            }
        }
    }

    /// A line for each cause.
    pub fn into_error(self) -> Error {
        let lines: Vec<_> = self.causes.iter().map(Cause::line).collect();
        let error = Error::new(ErrorKind::Unsupported, lines.join("\n"));
        let causes = self.causes.into_iter().zip(lines);
        error.caused_by(causes.map(|(cause, line)| cause.error.with_message(line)).collect())
    }
}

impl Cause {
    fn line(&self) -> String {
        let (message, names) = (self.error.message(), self.other_names.join(", "));
        match self.other_places - self.other_names.len() {
            _ if names.is_empty() => message.to_owned(),
            0 => format!("{message} (also in {names})"),
            more => format!("{message} (also in {names} and {more} more)"),
        }
    }
}
