//! Reads the parameter types of an OpenCL built-in from its Itanium-mangled name.

/// How deep pointers and qualifiers may nest; built-ins need three levels.
const MAX_NESTING: usize = 16;

/// A type as a mangled name spells it, without qualifiers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Spelled<'name> {
    Void,
    Bool,
    Int(u32),
    Half,
    Float,
    Double,
    Vector(u32, Box<Self>),
    Pointer(Box<Self>),
    /// A struct, an enum, or one of OpenCL's opaque types such as `ocl_image2d_ro`.
    Named(&'name str),
}

/// The parameters of the function `name`, or `None` if it is not a plain mangled function.
pub(super) fn parameters(name: &[u8]) -> Option<Vec<Spelled<'_>>> {
    let rest = std::str::from_utf8(name).ok()?.strip_prefix("_Z")?;
    let mut parser = Parser { rest, substitutions: Vec::new() };
    parser.identifier()?;
    let mut parameters = Vec::new();
    while !matches!(parser.rest, "" | "v" | "z") {
        parameters.push(parser.spelled(MAX_NESTING)?);
    }
    Some(parameters)
}

struct Parser<'name> {
    rest: &'name str,
    /// What `S_`, `S0_`, `S1_` and so on refer to.
    substitutions: Vec<Spelled<'name>>,
}

impl<'name> Parser<'name> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, len: usize) -> Option<&'name str> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(len)?;
        Some(taken)
    }

    fn number(&mut self) -> Option<u32> {
        self.take(self.rest.bytes().take_while(u8::is_ascii_digit).count())?.parse().ok()
    }

    fn identifier(&mut self) -> Option<&'name str> {
        let len = self.number()?;
        self.take(len as usize)
    }

    fn spelled(&mut self, nesting: usize) -> Option<Spelled<'name>> {
        let nesting = nesting.checked_sub(1)?;
        let spelled = if self.eat("P") {
            Spelled::Pointer(Box::new(self.spelled(nesting)?))
        } else if self.eat("Dv") {
            let len = self.number()?;
            self.eat("_").then_some(())?;
            Spelled::Vector(len, Box::new(self.spelled(nesting)?))
        } else if self.eat("U7_Atomic") || self.qualifiers()? {
            self.spelled(nesting)?
        } else if self.eat("S") {
            return self.substitution(nesting);
        } else if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            Spelled::Named(self.identifier()?)
        } else {
            return self.scalar();
        };
        self.substitutions.push(spelled.clone());
        Some(spelled)
    }

    /// Skips an address space and `restrict`, `volatile` and `const`, which together make one
    /// substitution, and says whether there were any.
    fn qualifiers(&mut self) -> Option<bool> {
        let before = self.rest.len();
        if self.eat("U") {
            self.identifier()?;
        }
        self.rest = self.rest.trim_start_matches(['r', 'V', 'K']);
        Some(self.rest.len() < before)
    }

    fn substitution(&mut self, nesting: usize) -> Option<Spelled<'name>> {
        const RADIX: u32 = 36;
        let digits;
        (digits, self.rest) = self.rest.split_once('_')?;
        let index = match digits {
            "" => 0,
            _ => usize::from_str_radix(digits, RADIX).ok()?.checked_add(1)?,
        };
        self.substitutions.get(index).filter(|earlier| earlier.depth() <= nesting).cloned()
    }

    fn scalar(&mut self) -> Option<Spelled<'name>> {
        if self.eat("Dh") || self.eat("DF16_") {
            return Some(Spelled::Half);
        }
        Some(match self.take(1)? {
            "v" => Spelled::Void,
            "b" => Spelled::Bool,
            "a" | "c" | "h" => Spelled::Int(8),
            "s" | "t" => Spelled::Int(16),
            "i" | "j" => Spelled::Int(32),
            "l" | "m" | "x" | "y" => Spelled::Int(64),
            "f" => Spelled::Float,
            "d" => Spelled::Double,
            _ => return None,
        })
    }
}

impl Spelled<'_> {
    fn depth(&self) -> usize {
        match self {
            Self::Vector(_, inner) | Self::Pointer(inner) => 1 + inner.depth(),
            _ => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Spelled::{self, Float, Half, Int, Named};
    use super::parameters;

    fn pointer(to: Spelled<'_>) -> Spelled<'_> {
        Spelled::Pointer(Box::new(to))
    }

    #[test]
    fn reads_the_parameters_of_built_ins() {
        let float4 = || Spelled::Vector(4, Box::new(Float));
        let cases = [
            ("_Z12get_work_dimv", vec![]),
            ("_Z6vload4mPU3AS1Kf", vec![Int(64), pointer(Float)]),
            ("_Z10vload_halfmPKDh", vec![Int(64), pointer(Half)]),
            ("_Z5fractDv4_fPU3AS1S_", vec![float4(), pointer(float4())]),
            ("_Z17wait_group_eventsiP9ocl_event", vec![Int(32), pointer(Named("ocl_event"))]),
            ("_Z12atomic_storePU3AS4VU7_Atomicii", vec![pointer(Int(32)), Int(32)]),
            ("_Z1fPU3AS1KfS0_", vec![pointer(Float), pointer(Float)]),
        ];
        for (name, expected) in cases {
            assert_eq!(parameters(name.as_bytes()), Some(expected), "{name}");
        }
    }

    #[test]
    fn gives_up_on_other_names() {
        let deep = format!("_Z1f{}i", "P".repeat(100_000));
        for name in ["printf", "_Z", "_Z9f", "_ZN1a1bEv", "_Z1fS_", "_Z1fP", "_Z1fDv4", &deep] {
            assert_eq!(parameters(name.as_bytes()), None);
        }
    }
}
