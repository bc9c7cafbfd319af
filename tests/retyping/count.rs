//! Counts the casts in a module's text, whoever wrote it.

use std::fmt;
use std::iter::Sum;

/// Each way in which typed IR gives a pointer another type. A constant counts once for each use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Casts {
    pub bitcasts: usize,
    pub zero_geps: usize,
    pub constant_bitcasts: usize,
    pub constant_zero_geps: usize,
}

impl Casts {
    pub fn of(text: &str) -> Self {
        let mut casts = Self::default();
        // Quotes hold names and strings, which may say anything.
        let text: String = text.split('"').step_by(2).collect();
        for line in text.lines() {
            for (at, _) in line.match_indices(" bitcast ") {
                let is_instruction = line[..at].ends_with(" =");
                *if is_instruction { &mut casts.bitcasts } else { &mut casts.constant_bitcasts } +=
                    1;
            }
            for (at, keyword) in line.match_indices(" getelementptr ") {
                let operands = line[at + keyword.len()..].trim_start_matches("inbounds ");
                let operands = operands.trim_start_matches("nuw ");
                match operands.strip_prefix('(') {
                    Some(operands) => casts.constant_zero_geps += usize::from(stays_put(operands)),
                    None => casts.zero_geps += usize::from(stays_put(operands)),
                }
            }
        }
        casts
    }

    pub fn total(self) -> usize {
        self.bitcasts + self.zero_geps + self.constant_bitcasts + self.constant_zero_geps
    }
}

/// Whether all indices are zero in the `getelementptr` whose operands start this text.
fn stays_put(operands: &str) -> bool {
    let mut depth = 0;
    let mut ends_operand = |symbol| {
        depth += i32::from("([{<".contains(symbol)) - i32::from(")]}>".contains(symbol));
        match depth {
            ..0 => None,
            0 if symbol == ',' => Some('\n'),
            _ => Some(symbol),
        }
    };
    let operands: String = operands.chars().map_while(&mut ends_operand).collect();
    operands.lines().skip(2).all(|index| index.ends_with(" 0") || index.starts_with(" !"))
}

impl Sum for Casts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            bitcasts: a.bitcasts + b.bitcasts,
            zero_geps: a.zero_geps + b.zero_geps,
            constant_bitcasts: a.constant_bitcasts + b.constant_bitcasts,
            constant_zero_geps: a.constant_zero_geps + b.constant_zero_geps,
        })
    }
}

impl fmt::Display for Casts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bitcasts, zero_geps, constant_bitcasts, constant_zero_geps } = self;
        write!(
            f,
            "{} (bitcasts {bitcasts} + {constant_bitcasts} constant, \
             zero GEPs {zero_geps} + {constant_zero_geps} constant)",
            self.total()
        )
    }
}

#[test]
fn every_kind_of_cast_is_counted() {
    let text = r#"
        @s = constant [10 x i8] c" bitcast (", align 1
        @t = global [2 x i8*] [i8* bitcast (i32* @i to i8*), i8* bitcast (i32* @i to i8*)]
        %a = bitcast i8* %p to { i32, i32 }*
        %b = getelementptr inbounds { i32, i32 }, { i32, i32 }* %a, i32 0, i32 0, !dbg !10
        %c = getelementptr inbounds { i32, i32 }, { i32, i32 }* %a, i32 0, i32 1
        %d = getelementptr i8, i8* getelementptr ([10 x i8], [10 x i8]* @s, i64 0, i64 0), i64 10
        call void @f(i8* getelementptr inbounds ([10 x i8], [10 x i8]* @s, i64 0, i64 1), i32 0)"#;
    let expected = Casts { bitcasts: 1, zero_geps: 1, constant_bitcasts: 2, constant_zero_geps: 1 };
    assert_eq!(Casts::of(text), expected);
}
