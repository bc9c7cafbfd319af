//! The intrinsics of the tensor cores, as inline PTX. Their names spell out the instruction.

use super::ptx;
use crate::error::{Result, fail};
use crate::translate::catalog::patterns::is_among;
use crate::translate::model::Value;
use crate::translate::rewrite::{Builder, Use};

const PRODUCTS: &str = "mma.m{8,16}n8k* mma.{and,xor}.popc.*";
const MOVES: &str = "{ld,st}matrix.sync.aligned.m8n8.x{1,2,4}{,.trans}.b16.p*";

/// The types of a factor's elements, with their bits and the type of the sum.
const FACTORS: &[(&str, usize, &str)] = &[
    ("b1", 1, "s32"),
    ("s4 u4", 4, "s32"),
    ("s8 u8", 8, "s32"),
    ("e4m3 e5m2", 8, "f32"),
    ("f16 bf16", 16, "f32"),
    ("tf32", 32, "f32"),
    ("f64", 64, "f64"),
];

const THREADS_IN_A_WARP: usize = 32;

pub(super) enum Instruction {
    /// A load or store. The pointer's state space goes between the two parts of its name.
    Move { start: String, element: String, has_stride: bool },
    /// `d = a * b + c`, with the number of registers that `a` and `b` take.
    Product { name: String, factors: [usize; 2] },
}

impl Instruction {
    /// Takes a name without `llvm.nvvm.`.
    pub fn find(name: &str) -> Option<Self> {
        let words: Vec<_> = name.split('.').collect();
        match words[..] {
            ["wmma", shape, way @ ("load" | "store"), matrix, order, .., element, _pointer] => {
                Some(Self::Move {
                    start: format!("wmma.{way}.{matrix}.sync.aligned.{order}.{shape}"),
                    element: element.to_owned(),
                    has_stride: words.contains(&"stride"),
                })
            }
            [ref start @ .., element, _pointer] if is_among(MOVES, name) => Some(Self::Move {
                start: start.join("."),
                element: element.to_owned(),
                has_stride: false,
            }),
            ["wmma", _, "mma", ..] => product(&words),
            _ if is_among(PRODUCTS, name) => product(&words),
            _ => None,
        }
    }

    pub fn emit(&self, b: &mut Builder, call: &Use) -> Result<Value> {
        let mut arguments = call.arguments.clone();
        let outputs = ptx::outputs(b, call.result).len();
        let end = outputs + arguments.len();
        let text = match self {
            Self::Product { name, factors: [a, b] } if outputs + a + b < end => {
                let bounds = [0, outputs, outputs + a, outputs + a + b, end];
                let matrices: Vec<_> = bounds.windows(2).map(|it| vector(it[0], it[1])).collect();
                format!("{name} {};", matrices.join(", "))
            }
            Self::Move { start, element, has_stride } if !arguments.is_empty() => {
                let space = ptx::state_space(b, &mut arguments[0]);
                let stride = if *has_stride { format!(", ${}", end - 1) } else { String::new() };
                let operands = match outputs {
                    0 => format!("[$0], {}", vector(1, end - usize::from(*has_stride))),
                    _ => format!("{}, [${outputs}]", vector(0, outputs)),
                };
                format!("{start}{space}.{element} {operands}{stride};")
            }
            _ => fail!(Verify, "a call of an intrinsic has too few arguments"),
        };
        ptx::inline_on_registers(b, &text, call.result, &arguments)
    }
}

fn vector(start: usize, end: usize) -> String {
    let operands: Vec<_> = (start..end).map(|number| format!("${number}")).collect();
    format!("{{{}}}", operands.join(", "))
}

fn product(words: &[&str]) -> Option<Instruction> {
    let among =
        |list| -> Vec<&str> { words.iter().copied().filter(|word| is_among(list, word)).collect() };
    let suffix = |list| among(list).iter().flat_map(|word| [".", word]).collect::<String>();
    const TYPES: &str = "b1 {s,u}{4,8} e4m3 e5m2 {f,bf}16 {f,tf}32 f64";
    const SHAPES: &str = "m8n* m16n* m32n*";
    const OTHERS: &str = "wmma mma row col and xor popc satfinite r{m,n,p,z}";
    if !words.iter().all(|word| [TYPES, SHAPES, OTHERS].iter().any(|list| is_among(list, word))) {
        return None;
    }

    let (shape, named) = (*among(SHAPES).first()?, among(TYPES));
    let factor = |element| FACTORS.iter().find(|row| is_among(row.0, element));
    let is_of_halves = is_among("f16 f32", named.first()?) && named.len() == 2;
    let [d, a, b, c] = match named[..] {
        [d, c] if is_of_halves => [d, "f16", "f16", c],
        [a] => [factor(a)?.2, a, a, factor(a)?.2],
        [a, b] => [factor(a)?.2, a, b, factor(a)?.2],
        _ => named[..].try_into().ok()?,
    };

    let sizes: Vec<usize> = shape.split(['m', 'n', 'k']).flat_map(str::parse).collect();
    let ([m, n, k], bits) = (sizes[..].try_into().ok()?, factor(a)?.1);
    let is_wmma = words[0] == "wmma";
    let registers = |rows: usize| match shape {
        // These hold each element more than once.
        _ if is_of_halves && is_wmma => Some(8),
        "m8n8k4" if is_of_halves => Some(2),
        _ => Some(rows.checked_mul(k)?.checked_mul(bits)? / THREADS_IN_A_WARP / bits.max(32)),
    };

    let [orders, bitwise, saturates, rounding] =
        ["row col", "and xor popc", "satfinite", "r{m,n,p,z}"].map(suffix);
    let types = if is_of_halves && is_wmma { [d, c].join(".") } else { [d, a, b, c].join(".") };
    let name = if is_wmma {
        format!("wmma.mma{bitwise}.sync.aligned{orders}.{shape}{rounding}.{types}{saturates}")
    } else {
        format!("mma.sync.aligned.{shape}{orders}{saturates}.{types}{bitwise}")
    };
    Some(Instruction::Product { name, factors: [registers(m)?, registers(n)?] })
}
