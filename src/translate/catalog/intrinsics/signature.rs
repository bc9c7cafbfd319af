//! The signatures in the table: `RESULTS:PARAMETERS`, each a list of patterns with commas between.
//! A `!` before a parameter marks one that must be a constant.

/// What a result or parameter may be. A number refers to an overloaded type, counted from 0 in the
/// order of the signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// `any`, `anyint`, `anyfloat`, `anyvector` and `anyptr`: an overloaded type.
    Any(Class),
    /// `anyptrsN`: an overloaded vector of pointers with as many lanes.
    AnyPointers(usize),
    /// `sameN`
    Same(usize),
    /// `elementN`
    Element(usize),
    /// `widerN`: with twice the bits in each lane.
    Wider(usize),
    /// `narrowerN`: with half of them.
    Narrower(usize),
    /// `partN.K`: with the lanes divided by K.
    Part(usize, u32),
    /// `lanesN.TYPE`: a scalar, in as many lanes. It may be `?`.
    Lanes(usize, &'static str),
    /// `pN` in that address space, or `ptr` in any.
    Pointer(Option<u32>),
    /// A type as a suffix spells it, such as `v4i32`; also `metadata` and `token`.
    Exactly(&'static str),
    /// `?`: one that the table has no words for.
    Unknown,
}

/// The types that an overloaded type can be. Integers and floats include their vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    All,
    Integers,
    Floats,
    Vectors,
    Pointer,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Signature {
    /// Several make a struct.
    pub results: Vec<Pattern>,
    pub params: Vec<Pattern>,
    pub variadic: bool,
    /// The numbers of the parameters that must be constants.
    pub immediates: Vec<usize>,
}

impl Signature {
    /// `None` where the table says `unknown`.
    pub(super) fn parse(text: &'static str) -> Option<Self> {
        let (results, params) = text.split_once(':')?;
        let mut signature = Self::default();
        for word in results.split_terminator(',') {
            signature.results.push(Pattern::parse(word)?);
        }
        for (number, word) in params.split_terminator(',').enumerate() {
            if word == "..." {
                signature.variadic = true;
                continue;
            }
            if word.starts_with('!') {
                signature.immediates.push(number);
            }
            signature.params.push(Pattern::parse(word.trim_start_matches('!'))?);
        }
        Some(signature)
    }
}

impl Pattern {
    fn parse(word: &'static str) -> Option<Self> {
        let (name, rest) =
            word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
        let (number, detail) = rest.split_once('.').unwrap_or((rest, ""));
        Some(match name {
            "any" => Self::Any(Class::All),
            "anyint" => Self::Any(Class::Integers),
            "anyfloat" => Self::Any(Class::Floats),
            "anyvector" => Self::Any(Class::Vectors),
            "anyptr" => Self::Any(Class::Pointer),
            "anyptrs" => Self::AnyPointers(number.parse().ok()?),
            "same" => Self::Same(number.parse().ok()?),
            "element" => Self::Element(number.parse().ok()?),
            "wider" => Self::Wider(number.parse().ok()?),
            "narrower" => Self::Narrower(number.parse().ok()?),
            "part" => Self::Part(number.parse().ok()?, detail.parse().ok()?),
            "lanes" => Self::Lanes(number.parse().ok()?, detail),
            "p" => Self::Pointer(Some(number.parse().ok()?)),
            "ptr" => Self::Pointer(None),
            "?" => Self::Unknown,
            _ => Self::Exactly(word),
        })
    }
}
