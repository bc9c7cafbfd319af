//! Runs a snippet of IR on edge values, compiled by LLVM 22 and, after conversion, by an older
//! release, and compares the results.

use std::fmt::{self, Write};
use std::path::Path;
use std::process::Command;

use libloading::Library;
use llvm_compat::translate::{Dialect, convert};

use crate::readers::{Subject, Verdict, assemble, check_all, full_run, releases};
use crate::support::{succeed, tool};

/// Room for one operand or result.
const SLOT: usize = 128;

#[repr(align(128))]
struct Buffer([u8; 3 * SLOT]);

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Int(u32),
    Float,
    Double,
}

/// A scalar, or a vector of `lanes` of them.
#[derive(Clone, Copy)]
pub struct Shape {
    pub scalar: Scalar,
    pub lanes: Option<usize>,
}

/// A snippet that computes `%r` from `%a`, `%b` and `%c`, which have the shape `operand`.
///
/// In `body`, `$T` is the operands' type, `$E` its element, `$R` the result's type, and `$B` and
/// `$I` are `i1` and `i32` with the operands' lanes; `$[7]` is 7 in each lane. `%in` points to `%a`, and `%out` to zeroed
/// memory. Statements end with `;`.
pub struct Case {
    pub operand: Shape,
    pub result: Shape,
    pub body: String,
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    fn bytes(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    fn edges(self) -> Vec<u128> {
        let (width, sign) = (u128::from(self.bits()), 1u128 << (self.bits() - 1));
        let magnitudes = match self {
            Self::Int(_) => {
                let half = 1 << (width / 2);
                let pattern = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
                let values =
                    [0, 1, 2, 3, width - 1, width, width + 1, half, sign - 1, sign, pattern];
                let signed = values.into_iter().flat_map(|value| [value, value.wrapping_neg()]);
                return signed.map(|value| value & (sign | (sign - 1))).collect();
            }
            Self::Float => {
                let limits = [f32::MIN_POSITIVE, f32::MAX, 1e-45, 0.5f32.next_down()];
                let values = FLOATS.map(|value| value as f32).into_iter().chain(limits);
                values.map(|value| u128::from(value.to_bits())).collect::<Vec<_>>()
            }
            Self::Double => {
                let limits = [f64::MIN_POSITIVE, f64::MAX, 5e-324, 0.5f64.next_down()];
                FLOATS.into_iter().chain(limits).map(|value| value.to_bits().into()).collect()
            }
        };
        magnitudes.into_iter().flat_map(|bits| [bits, bits | sign]).collect()
    }

    /// The bits that count. Every NaN is as good as another.
    fn canonical(self, bytes: &[u8]) -> u128 {
        let mut wide = [0; 16];
        wide[..self.bytes()].copy_from_slice(&bytes[..self.bytes()]);
        let bits = u128::from_le_bytes(wide) & (u128::MAX >> (128 - self.bits()));
        match self {
            Self::Float if f32::from_bits(bits as u32).is_nan() => f32::NAN.to_bits().into(),
            Self::Double if f64::from_bits(bits as u64).is_nan() => f64::NAN.to_bits().into(),
            _ => bits,
        }
    }
}

/// Ties, and the places where integer types and the fractions of floats end.
const FLOATS: [f64; 19] = [
    0.0,
    0.5,
    1.0,
    1.5,
    2.5,
    3.7,
    127.5,
    128.0,
    256.0,
    8_388_607.5,
    8_388_609.0,
    2_147_483_647.0,
    2_147_483_648.0,
    4_294_967_296.0,
    4_503_599_627_370_497.0,
    9_223_372_036_854_775_808.0,
    18_446_744_073_709_551_616.0,
    f64::INFINITY,
    f64::NAN,
];

impl Shape {
    pub fn of(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn element(self) -> Self {
        Self { lanes: None, ..self }
    }

    fn read(self, bytes: &[u8]) -> Vec<u128> {
        let lanes = bytes.chunks(self.scalar.bytes()).take(self.lanes.unwrap_or(1));
        lanes.map(|lane| self.scalar.canonical(lane)).collect()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.scalar) {
            (Some(lanes), _) => write!(f, "<{lanes} x {}>", self.element()),
            (None, Scalar::Int(bits)) => write!(f, "i{bits}"),
            (None, Scalar::Float) => f.write_str("float"),
            (None, Scalar::Double) => f.write_str("double"),
        }
    }
}

impl Case {
    fn statements(&self) -> String {
        let shapes = [
            ("$T", self.operand),
            ("$E", self.operand.element()),
            ("$R", self.result),
            ("$B", self.operand.of(Scalar::Int(1))),
            ("$I", self.operand.of(Scalar::Int(32))),
        ];
        let fill = |body: String, (name, shape): (_, Shape)| body.replace(name, &shape.to_string());
        let (open, close) =
            if self.operand.lanes.is_some() { ("splat ($E ", ")") } else { ("", "") };
        let mut body = self.body.clone();
        while let Some((before, (number, after))) =
            body.split_once("$[").and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
        {
            body = format!("{before}{open}{number}{close}{after}");
        }
        shapes.into_iter().fold(body, fill)
    }

    fn write_function(&self, number: usize, module: &mut String) -> fmt::Result {
        writeln!(module, "define void @case{number}(ptr %in, ptr %out) {{")?;
        for (slot, name) in ["a", "b", "c"].into_iter().enumerate() {
            writeln!(module, "%{name}.at = getelementptr i8, ptr %in, i64 {}", slot * SLOT)?;
            writeln!(module, "%{name} = load {}, ptr %{name}.at", self.operand)?;
        }
        let statements = self.statements().replace(';', "\n");
        writeln!(module, "{statements}\nstore {} %r, ptr %out\nret void\n}}", self.result)
    }

    /// Every pair of edge values is `%a` and `%b` once; other lanes and `%c` are drawn at random.
    fn compare(&self, wanted: Function, got: Function) -> Verdict {
        let (scalar, lanes) = (self.operand.scalar, self.operand.lanes.unwrap_or(1));
        let edges = scalar.edges();
        let mut random = fastrand::Rng::with_seed(1);
        for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let mut input = Buffer([0; 3 * SLOT]);
            for (slot, first) in input.0.chunks_mut(SLOT).zip([Some(a), Some(b), None]) {
                for (lane, bytes) in slot.chunks_mut(scalar.bytes()).take(lanes).enumerate() {
                    let value = first.filter(|_| lane == 0).or(random.choice(&edges)).unwrap();
                    bytes.copy_from_slice(&value.to_le_bytes()[..scalar.bytes()]);
                }
            }
            let [wanted, got] = [wanted, got].map(|function| {
                let (mut input, mut output) = (Buffer(input.0), Buffer([0; 3 * SLOT]));
                // SAFETY: a case touches nothing but its three operands' slots and its result's.
                unsafe { function(input.0.as_mut_ptr(), output.0.as_mut_ptr()) };
                self.result.read(&output.0)
            });
            if got != wanted {
                let operands: Vec<_> = input.0.chunks(SLOT).map(|s| self.operand.read(s)).collect();
                return Err(format!("{operands:x?} gives {got:x?}, not {wanted:x?}"));
            }
        }
        Ok(())
    }
}

type Function = unsafe extern "C" fn(*mut u8, *mut u8);

struct Compiled(Library);

impl Compiled {
    fn new(subject: &Subject, level: &str) -> Verdict<Self> {
        let mut linker = Command::new("cc");
        linker.args(["-shared", "-Wl,-z,defs,--no-as-needed", "-lm"]);
        Ok(Self::load(&subject.link(level, linker)?))
    }

    fn load(library: &Path) -> Self {
        // SAFETY: the library has no initialisers.
        Self(unsafe { Library::new(library) }.unwrap())
    }

    fn function(&self, number: usize) -> Function {
        // SAFETY: `Case::write_function` defines each with this type, and callers keep `self`.
        *unsafe { self.0.get(format!("case{number}").as_bytes()) }.unwrap()
    }
}

/// Each release gives the results that LLVM 22 gives.
#[track_caller]
pub fn agree_with_llvm_22(cases: &[Case]) {
    // The oldest release needs every expansion.
    let releases = if full_run() { releases() } else { vec![5, 11, 17] };
    compare_on(cases, releases, Subject::converted);
}

/// The same for what only LLVM 23 has, which comes with no tools but clang.
#[track_caller]
pub fn agree_with_llvm_23(cases: &[Case]) {
    let source = Subject::new(22, module_of(cases).as_bytes());
    let clang = |options: &[&str]| {
        let mut clang = tool("clang-23", "clang");
        clang.args(["-w", "-fPIC", "-Xclang", "-disable-llvm-passes"]).args(options);
        succeed(clang.arg(source.path())).stdout
    };
    let library = source.path().with_extension("so");
    clang(&["-O1", "-shared", "-o", library.to_str().unwrap()]);
    let bitcode = clang(&["-c", "-emit-llvm", "-o", "-"]);
    let releases = if full_run() { releases() } else { vec![5, 22] };
    compare_with(&Compiled::load(&library), cases, releases, |release| {
        Subject::converted(release, &bitcode)
    });
}

/// The same for the text of 3.2, which LLVM 3.8 reads once its types are stated twice.
#[track_caller]
pub fn agree_with_llvm_22_in_the_oldest_dialect(cases: &[Case]) {
    compare_on(cases, ["3.2"], |name, bitcode| {
        let text = convert(bitcode, name.parse::<Dialect>().unwrap()).unwrap();
        let lines: Vec<_> =
            str::from_utf8(&text).unwrap().lines().map(with_explicit_type).collect();
        Ok(Subject::new("3.8", lines.join("\n").as_bytes()))
    });
}

fn with_explicit_type(line: &str) -> String {
    let keywords = ["= load volatile ", "= load ", "= getelementptr inbounds ", "= getelementptr "];
    let start = keywords.iter().find_map(|keyword| Some(line.find(keyword)? + keyword.len()));
    let Some((head, rest)) = start.map(|start| line.split_at(start)) else {
        return line.to_owned();
    };
    format!("{head}{}, {rest}", rest.split_once("* ").unwrap().0)
}

#[track_caller]
fn compare_on<Name: fmt::Display + Send>(
    cases: &[Case],
    dialects: impl IntoIterator<Item = Name>,
    converted: impl Fn(Name, &[u8]) -> Verdict<Subject> + Sync,
) {
    let bitcode = assemble(22, &module_of(cases));
    let reference = Compiled::new(&Subject::new(22, &bitcode), "-O1").unwrap();
    compare_with(&reference, cases, dialects, |dialect| converted(dialect, &bitcode));
}

fn module_of(cases: &[Case]) -> String {
    let mut module = "target triple = \"x86_64-unknown-linux-gnu\"\n".to_owned();
    for (number, case) in cases.iter().enumerate() {
        case.write_function(number, &mut module).unwrap();
    }
    module
}

#[track_caller]
fn compare_with<Name: fmt::Display + Send>(
    reference: &Compiled,
    cases: &[Case],
    dialects: impl IntoIterator<Item = Name>,
    converted: impl Fn(Name) -> Verdict<Subject> + Sync,
) {
    check_all(dialects.into_iter().map(|dialect| (format!("on {dialect}"), dialect)), |dialect| {
        let compiled = Compiled::new(&converted(dialect)?, "-O1")?;
        let differences = cases.iter().enumerate().filter_map(|(number, case)| {
            let outcome = case.compare(reference.function(number), compiled.function(number));
            Some(format!("\n  {}\n    {}", case.statements(), outcome.err()?))
        });
        let differences: String = differences.collect();
        if differences.is_empty() { Ok(()) } else { Err(differences) }
    });
}
