//! Integers of any width and floating-point numbers, spelt so that they parse back bit for bit.

use std::io::Write;

use crate::translate::model::FloatKind;

/// Past this many words an integer is written in hexadecimal, which takes linear time.
const LONGEST_DECIMAL: usize = 64;

#[inline]
pub(super) fn push_decimal(out: &mut Vec<u8>, mut number: u64) {
    const MOST_DIGITS: usize = u64::MAX.ilog10() as usize + 1;
    let count = number.checked_ilog10().unwrap_or(0) as usize + 1;
    let mut digits = [0; MOST_DIGITS];
    for digit in digits[..count].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
    // A copy of fixed size is a few moves, where one of `count` bytes would be a call.
    let end = out.len() + count;
    out.extend_from_slice(&digits);
    out.truncate(end);
}

/// The low `bits` bits, with leading zeros.
pub(super) fn push_hex(out: &mut Vec<u8>, number: u64, bits: u32) {
    let digit = |shift: u32| b"0123456789ABCDEF"[(number >> shift & 0xf) as usize];
    out.extend((0..bits).step_by(4).rev().map(digit));
}

/// The signed value of an integer of `bits` bits, given as zero-extended words, the lowest first.
pub(super) fn push_wide(out: &mut Vec<u8>, words: impl Iterator<Item = u64>, bits: u32) {
    let unsigned: Vec<u64> = words.collect();
    let (sign_word, sign_bit) = ((bits - 1) / u64::BITS, (bits - 1) % u64::BITS);
    let negative = unsigned.get(sign_word as usize).is_some_and(|top| top >> sign_bit & 1 == 1);
    let mut magnitude = unsigned.clone();
    if negative {
        let mut carry = true;
        for word in &mut magnitude {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
        magnitude[sign_word as usize] &= u64::MAX >> (u64::BITS - 1 - sign_bit);
    }
    while magnitude.pop_if(|top| *top == 0).is_some() {}

    if magnitude.len() > LONGEST_DECIMAL {
        out.extend_from_slice(b"u0x");
        unsigned.iter().rev().for_each(|&word| push_hex(out, word, u64::BITS));
    } else {
        out.extend(negative.then_some(b'-'));
        push_magnitude(out, magnitude);
    }
}

fn push_magnitude(out: &mut Vec<u8>, mut words: Vec<u64>) {
    const GROUP_DIGITS: usize = u64::MAX.ilog10() as usize;
    const GROUP: u128 = 10u128.pow(GROUP_DIGITS as u32);
    let mut groups = Vec::new();
    while !words.is_empty() {
        let mut remainder = 0;
        for word in words.iter_mut().rev() {
            let dividend = remainder << u64::BITS | u128::from(*word);
            (*word, remainder) = ((dividend / GROUP) as u64, dividend % GROUP);
        }
        groups.push(remainder as u64);
        words.pop_if(|top| *top == 0);
    }
    push_decimal(out, groups.pop().unwrap_or(0));
    for group in groups.iter().rev() {
        // Writing to a vector cannot fail.
        let _ = write!(out, "{group:0GROUP_DIGITS$}");
    }
}

pub(super) fn push_float(out: &mut Vec<u8>, kind: FloatKind, [low, high]: [u64; 2]) {
    let mut hex = |prefix: &str, parts: &[(u64, u32)]| {
        out.extend_from_slice(prefix.as_bytes());
        parts.iter().for_each(|&(part, bits)| push_hex(out, part, bits));
    };
    match kind {
        FloatKind::Half => hex("0xH", &[(low, 16)]),
        FloatKind::BFloat => hex("0xR", &[(low, 16)]),
        FloatKind::X86Fp80 => hex("0xK", &[(high, 16), (low, 64)]),
        FloatKind::Fp128 => hex("0xL", &[(low, 64), (high, 64)]),
        FloatKind::PpcFp128 => hex("0xM", &[(low, 64), (high, 64)]),
        FloatKind::Float => push_double(out, widen(low as u32)),
        FloatKind::Double => push_double(out, low),
    }
}

/// The `double` that text uses for a `float`. A conversion by the CPU would quieten a NaN.
fn widen(bits: u32) -> u64 {
    let single = f32::from_bits(bits);
    if !single.is_nan() {
        return f64::from(single).to_bits();
    }
    let sign = u64::from(single.is_sign_negative()) << (u64::BITS - 1);
    let payload = u64::from(bits & ((1 << (f32::MANTISSA_DIGITS - 1)) - 1));
    sign | f64::INFINITY.to_bits() | payload << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)
}

/// In decimal if six digits hold it exactly, and else in hexadecimal.
fn push_double(out: &mut Vec<u8>, bits: u64) {
    let short = format!("{:.5e}", f64::from_bits(bits));
    let is_exact = short.parse().is_ok_and(|parsed: f64| parsed.to_bits() == bits);
    let _ = match short.split_once('e').filter(|_| is_exact) {
        Some((digits, exponent)) => {
            write!(out, "{digits}0e{:+03}", exponent.parse::<i32>().unwrap_or(0))
        }
        None => write!(out, "0x{bits:X}"),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(push: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        push(&mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn wide_integers_agree_with_i128() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [0, -1, i128::MIN, i128::MAX, 10i128.pow(19), 1 << 64];
        let numbers = (0..2000).map(|_| random.i128(..) >> random.u32(..128));
        for number in numbers.chain(edges) {
            let words = [number as u64, (number >> 64) as u64];
            assert_eq!(spelt(|out| push_wide(out, words.into_iter(), 128)), number.to_string());
        }
        assert_eq!(spelt(|out| push_wide(out, [u64::MAX, 1].into_iter(), 65)), "-1");
    }

    #[test]
    fn floats_are_decimal_only_where_that_is_exact() {
        let float = |bits: u32| spelt(|out| push_float(out, FloatKind::Float, [bits.into(), 0]));
        assert_eq!(float((-1.5f32).to_bits()), "-1.500000e+00");
        assert_eq!(float(0.1f32.to_bits()), "0x3FB99999A0000000");
        assert_eq!(float(0x7f80_0001), "0x7FF0000020000000");
        assert_eq!(spelt(|out| push_double(out, 1e-300f64.to_bits())), "1.000000e-300");
    }
}
