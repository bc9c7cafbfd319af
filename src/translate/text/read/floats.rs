//! Floating-point literals: bit patterns, and decimal or hexadecimal numbers that are rounded to
//! the nearest value of their type.

use super::Parser;
use super::integers::{Natural, hex};
use super::lexer::Token;
use crate::error::Result;
use crate::translate::dialect::Syntax;
use crate::translate::model::FloatKind;

/// A magnitude, `bits` × 2^`exponent`. The lowest bit also stands for any below it.
#[derive(Clone, Copy)]
struct Exact {
    bits: u128,
    exponent: i64,
}

/// More than any type has, with room for rounding.
const COMPUTED_BITS: i64 = 120;
/// Past this power of ten or of two, a number is too large for every type, or rounds to zero.
const LARGEST_POWER: i64 = 20_000;

#[derive(Clone, Copy)]
struct Format {
    /// With the leading bit.
    precision: u32,
    exponent_bits: u32,
    stores_leading_bit: bool,
}

impl Format {
    /// That of `ppc_fp128` is that of each of its halves.
    fn of(kind: FloatKind) -> Self {
        let (precision, exponent_bits) = match kind {
            FloatKind::Half => (11, 5),
            FloatKind::BFloat => (8, 8),
            FloatKind::Float => (24, 8),
            FloatKind::Double | FloatKind::PpcFp128 => (53, 11),
            FloatKind::X86Fp80 => (64, 15),
            FloatKind::Fp128 => (113, 15),
        };
        Self { precision, exponent_bits, stores_leading_bit: kind == FloatKind::X86Fp80 }
    }

    fn fraction_bits(self) -> u32 {
        self.precision - u32::from(!self.stores_leading_bit)
    }

    fn sign(self, is_negative: bool) -> u128 {
        u128::from(is_negative) << (self.fraction_bits() + self.exponent_bits)
    }

    fn infinity(self) -> u128 {
        let leading = u128::from(self.stores_leading_bit) << (self.precision - 1);
        ((1 << self.exponent_bits) - 1) << self.fraction_bits() | leading
    }

    fn quiet_bit(self) -> u128 {
        1 << (self.precision - 2)
    }

    /// That of the lowest bit of the least number.
    fn least_exponent(self) -> i64 {
        3 - (1 << (self.exponent_bits - 1)) - i64::from(self.precision)
    }

    /// To the nearest number of `precision` bits, and to the even one of two. Also says whether
    /// that is the same number.
    fn round(self, number: Exact, precision: u32) -> (Exact, bool) {
        let length = i64::from(u128::BITS - number.bits.leading_zeros());
        let exponent = (number.exponent + length - i64::from(precision)).max(self.least_exponent());
        let dropped = exponent - number.exponent;
        if number.bits == 0 || dropped > length {
            return (Exact { bits: 0, exponent: self.least_exponent() }, number.bits == 0);
        }
        if dropped <= 0 {
            return (Exact { bits: number.bits << -dropped, exponent }, true);
        }
        let (kept, half) = (number.bits >> dropped, 1 << (dropped - 1));
        let rest = number.bits - (kept << dropped);
        let bits = kept + u128::from(rest > half || rest == half && kept & 1 == 1);
        let carry = bits >> precision;
        (Exact { bits: bits >> carry, exponent: exponent + carry as i64 }, rest == 0)
    }

    /// `None` if it is too large.
    fn encode(self, is_negative: bool, number: Exact) -> Option<(u128, bool)> {
        let (Exact { bits, exponent }, is_exact) = self.round(number, self.precision);
        let is_normal = bits >> (self.precision - 1) != 0;
        let biased = if is_normal { exponent - self.least_exponent() + 1 } else { 0 };
        if biased >= (1 << self.exponent_bits) - 1 {
            return None;
        }
        let fraction = bits & ((1 << self.fraction_bits()) - 1);
        Some((
            self.sign(is_negative) | (biased as u128) << self.fraction_bits() | fraction,
            is_exact,
        ))
    }
}

fn encode(kind: FloatKind, is_negative: bool, number: Exact) -> Option<(u128, bool)> {
    let format = Format::of(kind);
    if kind != FloatKind::PpcFp128 {
        return format.encode(is_negative, number);
    }
    let (whole, is_exact) = format.round(number, 2 * format.precision);
    let (leading, _) = format.round(whole, format.precision);
    let rest = whole.bits as i128 - (leading.bits << (leading.exponent - whole.exponent)) as i128;
    let trailing = Exact { bits: rest.unsigned_abs(), exponent: whole.exponent };
    let (high, _) = format.encode(is_negative, leading)?;
    let (low, _) = format.encode(rest != 0 && (rest < 0) != is_negative, trailing)?;
    Some((high | low << u64::BITS, is_exact))
}

/// The same number in another type, as `0x` spells those of most types. `None` if it has no such.
fn from_double(kind: FloatKind, bits: u64) -> Option<u128> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let (double, format) = (f64::from_bits(bits), Format::of(kind));
    let fraction = u128::from(bits) & ((1 << FRACTION_BITS) - 1);
    if !double.is_finite() {
        let aligned = fraction << (u128::BITS - FRACTION_BITS);
        let payload = aligned >> (u128::BITS - (format.precision - 1));
        let is_whole = payload.count_ones() == fraction.count_ones();
        return is_whole
            .then(|| format.sign(double.is_sign_negative()) | format.infinity() | payload);
    }
    let biased = (double.abs().to_bits() >> FRACTION_BITS) as i64;
    let number = Exact {
        bits: fraction | u128::from(biased > 0) << FRACTION_BITS,
        exponent: Format::of(FloatKind::Double).least_exponent() + (biased - 1).max(0),
    };
    let (bits, is_exact) = encode(kind, double.is_sign_negative(), number)?;
    is_exact.then_some(bits)
}

/// `numerator` / `denominator` × 2^`exponent`, by long division.
fn divide(mut numerator: Natural, mut denominator: Natural, exponent: i64) -> Exact {
    let excess = numerator.bits() as i64 - denominator.bits() as i64;
    if excess > 0 { &mut denominator } else { &mut numerator }.shift_left(excess.unsigned_abs());
    let mut bits = 0;
    for _ in 0..COMPUTED_BITS {
        bits = bits << 1 | u128::from(numerator.try_subtract(&denominator));
        numerator.multiply_add(2, 0);
    }
    let inexact = u128::from(numerator.bits() > 0);
    Exact { bits: bits << 1 | inexact, exponent: exponent + excess - COMPUTED_BITS }
}

/// The digits without their point, how many of them follow it, and the power after `mark`.
fn split(literal: &str, mark: [char; 2]) -> Option<(Vec<u8>, i64, i64)> {
    let (digits, power) = literal.split_once(mark).unwrap_or((literal, "0"));
    let (whole, fraction) = digits.split_once('.').filter(|(whole, _)| !whole.is_empty())?;
    let power = power.parse::<i32>().ok()?;
    Some(([whole, fraction].concat().into_bytes(), fraction.len() as i64, power.into()))
}

impl Parser<'_> {
    pub(super) fn at_float(&self) -> bool {
        self.token() == Token::Float || self.word().starts_with(b"f0x")
    }

    /// The bits of the current token as a number of this type.
    pub(super) fn float(&mut self, kind: FloatKind) -> Result<u128> {
        let at = self.here();
        let literal = str::from_utf8(self.lexer.spelling()).unwrap_or_default();
        self.advance();
        let bits = match literal.as_bytes() {
            [b'f', b'0', b'x', digits @ ..] => {
                self.evidence.has(Syntax::FloatLiterals);
                hex(digits).filter(|_| digits.len() == kind.bits() as usize / 4)
            }
            [b'0', b'x', digits @ ..] if !digits.contains(&b'.') => {
                self.evidence.predates(Syntax::FloatLiterals);
                bit_pattern(kind, digits)
            }
            _ => self.signed_float(kind, literal)?,
        };
        bits.ok_or_else(|| {
            self.error_at(at, format_args!("{} is no value of `{}`", self.quote(at), kind.name()))
        })
    }

    fn signed_float(&mut self, kind: FloatKind, literal: &str) -> Result<Option<u128>> {
        let is_negative = literal.starts_with('-');
        let unsigned = literal.strip_prefix(['-', '+']).unwrap_or(literal);
        let number = if let Some(digits) = unsigned.strip_prefix("0x") {
            self.evidence.has(Syntax::FloatLiterals);
            split(digits, ['p', 'P']).and_then(|(digits, after_point, power)| {
                Some(divide(Natural::from_hex(&digits)?, Natural::new(1), power - 4 * after_point))
            })
        } else if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
            self.evidence.has(Syntax::FloatLiterals);
            let format = Format::of(kind);
            return Ok(self
                .special_float(format, unsigned)?
                .map(|it| it | format.sign(is_negative)));
        } else if !unsigned.contains('.') {
            None
        } else if kind == FloatKind::Double {
            return Ok(literal.parse().ok().map(|number: f64| number.to_bits().into()));
        } else if kind == FloatKind::Float {
            let number = literal.parse().ok().filter(|number: &f32| number.is_finite());
            return Ok(number.map(|number| number.to_bits().into()));
        } else {
            self.decimal(unsigned)?
        };
        Ok(number.and_then(|number| encode(kind, is_negative, number)).map(|(bits, _)| bits))
    }

    fn special_float(&mut self, format: Format, name: &str) -> Result<Option<u128>> {
        let quiet = format.quiet_bit();
        let fraction = match name {
            "inf" => Some(0),
            "qnan" => Some(quiet),
            "nan" | "snan" => {
                self.expect(Token::OpenParen)?;
                let payload = self.lexer.spelling().strip_prefix(b"0x").and_then(hex);
                self.advance();
                self.expect(Token::CloseParen)?;
                payload.filter(|&payload| payload < quiet).map(|payload| match (name, payload) {
                    ("nan", _) => payload | quiet,
                    (_, 0) => quiet >> 1,
                    _ => payload,
                })
            }
            _ => None,
        };
        Ok(fraction.map(|fraction| format.infinity() | fraction))
    }

    fn decimal(&mut self, literal: &str) -> Result<Option<Exact>> {
        /// The most fives whose product fits a word.
        const FIVES: u64 = u64::MAX.ilog(5) as u64;
        let parts = split(literal, ['e', 'E']);
        let Some((digits, after_point, power)) =
            parts.filter(|(digits, ..)| digits.iter().all(u8::is_ascii_digit))
        else {
            return Ok(None);
        };
        let power =
            (power - after_point).clamp(-LARGEST_POWER - digits.len() as i64, LARGEST_POWER);
        self.spend_on_digits(digits.len() + power.unsigned_abs() as usize)?;
        let (mut numerator, mut denominator) = (Natural::from_decimal(&digits), Natural::new(1));
        let scaled = if power > 0 { &mut numerator } else { &mut denominator };
        let mut fives = power.unsigned_abs();
        while fives > 0 {
            scaled.multiply_add(5_u64.pow(fives.min(FIVES) as u32), 0);
            fives = fives.saturating_sub(FIVES);
        }
        Ok(Some(divide(numerator, denominator, power)))
    }
}

/// What follows `0x`: a `double`, or a letter for the type and its bits.
fn bit_pattern(kind: FloatKind, digits: &[u8]) -> Option<u128> {
    let fitting = |digits| hex(digits).filter(|bits| bits >> (kind.bits() - 1) <= 1);
    match (kind, digits) {
        (FloatKind::Half, [b'H', digits @ ..])
        | (FloatKind::BFloat, [b'R', digits @ ..])
        | (FloatKind::X86Fp80, [b'K', digits @ ..]) => fitting(digits),
        // The low word comes first.
        (FloatKind::Fp128, [b'L', digits @ ..]) | (FloatKind::PpcFp128, [b'M', digits @ ..]) => {
            match digits.split_at_checked(16) {
                Some((low, [])) => hex(low),
                Some((low, high)) if high.len() <= 16 => Some(hex(low)? | hex(high)? << u64::BITS),
                Some(_) => None,
                None => Some(hex(digits)? << u64::BITS),
            }
        }
        _ => from_double(kind, hex(digits)?.try_into().ok()?),
    }
}
