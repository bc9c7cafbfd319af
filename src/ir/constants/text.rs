//! Numbers from text.

use crate::error::{Result, fail};
use crate::ir::types::{Form, Scalar};
use crate::ir::{Type, Value};
use crate::sys;

/// LLVM keeps a power of five for the digits in a buffer of a fixed size.
const LONGEST_FLOAT: usize = 10_000;

/// Constants from text. They fill every lane of a vector type.
///
/// ```
/// let module = llvm_compat::Module::new("text");
/// assert_eq!(module.i8().const_int_from_str("-7f", 16)?, module.constant(-127_i8));
/// let huge = module.int(256)?.const_int_from_str("340282366920938463463374607431768211456", 10)?;
/// assert_eq!(huge.to_words(), Some(vec![0, 0, 1, 0]));
/// assert_eq!(module.f32().const_float_from_str("0x1.8p1")?, module.constant(3.0_f32));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Type<'m> {
    /// An integer of any width from an optional sign and digits in a radix from 2 to 36, with no
    /// prefix and no separators. It must fit the type as a signed or as an unsigned number.
    #[doc(alias = "const_int_from_string")]
    #[track_caller]
    pub fn const_int_from_str(self, text: &str, radix: u32) -> Result<Value<'m>> {
        let Form::Int(bits) = *self.lane().form() else {
            fail!(TypeMismatch, "an integer constant cannot have the type `{self}`");
        };
        if !(2..=36).contains(&radix) {
            fail!(InvalidArgument, "a radix is from 2 to 36, not {radix}");
        }
        let (is_negative, digits) = split_sign(text);
        let digits: Option<Vec<_>> = digits.chars().map(|digit| digit.to_digit(radix)).collect();
        let Some(digits) = digits.filter(|digits| !digits.is_empty()) else {
            fail!(InvalidArgument, "{} is not an integer in radix {radix}", quote(text));
        };
        match words_of(&digits, radix, is_negative, bits) {
            Some(words) => Ok(self.constant_from_words(&words)),
            None => fail!(InvalidArgument, "{} does not fit in `{}`", quote(text), self.lane()),
        }
    }

    /// A floating-point number, rounded once, so a type wider than `double` gets all of its digits.
    ///
    /// After an optional sign the text is decimal (`1.5e-3`), hexadecimal with an exponent as in C
    /// (`0x1.8p1`), `inf` or `nan`. A number that is too large becomes infinite.
    #[doc(alias = "const_float_from_string")]
    #[track_caller]
    pub fn const_float_from_str(self, text: &str) -> Result<Value<'m>> {
        if self.scalar() != Scalar::Float {
            fail!(TypeMismatch, "a floating-point constant cannot have the type `{self}`");
        }
        if text.len() > LONGEST_FLOAT {
            fail!(
                LimitExceeded,
                "a float has up to {LONGEST_FLOAT} characters, not {}",
                text.len()
            );
        }
        let (is_negative, magnitude) = split_sign(text);
        let sign = if is_negative { -1.0 } else { 1.0 };
        let magnitude = magnitude.to_ascii_lowercase();
        let plain = match magnitude.as_str() {
            "inf" | "infinity" => return self.const_float(f64::INFINITY.copysign(sign)),
            "nan" => return self.const_float(f64::from_bits(0x7ff8 << 48).copysign(sign)),
            number => plain_float(number),
        };
        let raw = plain.and_then(|plain| {
            let signed = format!("{}{plain}", if is_negative { "-" } else { "" });
            // SAFETY: the type is live and made of floats, and the text is a number.
            sys::non_null(unsafe { sys::lc_constant_from_text(self.raw(), sys::lend(&signed)) })
        });
        match raw {
            Some(raw) => Ok(Value::new(raw, self)),
            None => fail!(InvalidArgument, "{} is not a floating-point number", quote(text)),
        }
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The number in two's complement, if it fits in `bits`.
fn words_of(digits: &[u32], radix: u32, is_negative: bool, bits: u32) -> Option<Vec<u64>> {
    let (radix, most) = (u64::from(radix), bits.div_ceil(64) as usize);
    let mut words: Vec<u64> = Vec::new();
    for chunk in digits.chunks(u64::MAX.ilog(radix) as usize) {
        let scale = u128::from(radix.pow(chunk.len() as u32));
        let mut carry = chunk.iter().fold(0, |sum, &digit| sum * radix + u64::from(digit));
        for word in &mut words {
            let product = u128::from(*word) * scale + u128::from(carry);
            (*word, carry) = (product as u64, (product >> 64) as u64);
        }
        if carry != 0 {
            words.push(carry);
        }
        if words.len() > most {
            return None;
        }
    }
    let used = words.last().map_or(0, |last| words.len() as u32 * 64 - last.leading_zeros());
    let is_power_of_two = words.iter().map(|word| word.count_ones()).sum::<u32>() == 1;
    if used + u32::from(is_negative && !is_power_of_two) > bits {
        return None;
    }
    words.resize(most, 0);
    if is_negative {
        let mut carry = true;
        for word in &mut words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    }
    Some(words)
}

/// An unsigned number in a form that every host reads alike, if the text is one.
fn plain_float(text: &str) -> Option<String> {
    /// Past this a number is zero or infinite in any format, whatever its digits.
    const FARTHEST: i32 = 60_000;
    let (prefix, radix, marker) =
        if text.starts_with("0x") { ("0x", 16, 'p') } else { ("", 10, 'e') };
    let (digits, exponent) = match text[prefix.len()..].split_once(marker) {
        Some(parts) => parts,
        None if radix == 10 => (text, "0"),
        None => return None,
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (is_small, exponent) = split_sign(exponent);
    let is_number =
        |text: &str, radix| !text.is_empty() && text.chars().all(|it| it.is_digit(radix));
    let digits = [whole, fraction].concat();
    if !is_number(&digits, radix) || !is_number(exponent, 10) {
        return None;
    }
    // LLVM's own exponents saturate early, so the point moves to the first digit that counts.
    let significant = digits.trim_start_matches('0');
    if significant.is_empty() {
        return Some("0".into());
    }
    let places = significant.len() as i32 - 1 - fraction.len() as i32;
    let stated = exponent.parse().unwrap_or(FARTHEST).min(FARTHEST);
    let exponent =
        places * if radix == 16 { 4 } else { 1 } + if is_small { -stated } else { stated };
    let (first, rest) = significant.split_at(1);
    Some(format!("{prefix}{first}.{rest}{marker}{}", exponent.clamp(-20_000, 20_000)))
}
