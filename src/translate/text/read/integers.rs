//! Integer literals of any length.

use std::cmp::Ordering;

use super::Parser;
use super::lexer::Token;
use crate::error::Result;
use crate::translate::model::{TypeId, Value};

/// A number that is not negative, as words with the lowest first and no zero on top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Natural(Vec<u64>);

impl Natural {
    pub fn new(number: u64) -> Self {
        Self(if number == 0 { Vec::new() } else { vec![number] })
    }

    /// It takes time in the square of the length.
    pub fn from_decimal(digits: &[u8]) -> Self {
        let mut number = Self::default();
        for group in digits.chunks(u64::MAX.ilog10() as usize) {
            let value = group.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
            number.multiply_add(10_u64.pow(group.len() as u32), value);
        }
        number
    }

    pub fn from_hex(digits: &[u8]) -> Option<Self> {
        let word = |group: &[u8]| Some(hex(group)? as u64);
        let mut number = Self(digits.rchunks(16).map(word).collect::<Option<_>>()?);
        number.trim();
        (!digits.is_empty()).then_some(number)
    }

    fn trim(&mut self) {
        while self.0.pop_if(|top| *top == 0).is_some() {}
    }

    pub fn bits(&self) -> u64 {
        self.0.last().map_or(0, |top| 64 * self.0.len() as u64 - u64::from(top.leading_zeros()))
    }

    pub fn multiply_add(&mut self, factor: u64, mut carry: u64) {
        for word in &mut self.0 {
            let product = u128::from(*word) * u128::from(factor) + u128::from(carry);
            (*word, carry) = (product as u64, (product >> u64::BITS) as u64);
        }
        if carry != 0 {
            self.0.push(carry);
        }
    }

    pub fn shift_left(&mut self, bits: u64) {
        if !self.0.is_empty() {
            self.multiply_add(1 << (bits % 64), 0);
            self.0.splice(0..0, std::iter::repeat_n(0, bits as usize / 64));
        }
    }

    /// Subtracts `other` unless that is greater, and says whether it did.
    pub fn try_subtract(&mut self, other: &Self) -> bool {
        let by_words = || self.0.iter().rev().cmp(other.0.iter().rev());
        if self.0.len().cmp(&other.0.len()).then_with(by_words) == Ordering::Less {
            return false;
        }
        let mut borrow = 0;
        for (at, word) in self.0.iter_mut().enumerate() {
            let taken = i128::from(other.0.get(at).copied().unwrap_or(0)) + borrow;
            let difference = i128::from(*word) - taken;
            (*word, borrow) = (difference as u64, (difference < 0).into());
        }
        self.trim();
        true
    }
}

/// The number in 1 to 32 hexadecimal digits.
pub(super) fn hex(digits: &[u8]) -> Option<u128> {
    if !(1..=32).contains(&digits.len()) {
        return None;
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(u128::from);
    digits.iter().try_fold(0, |number, &byte| Some(number << 4 | digit(byte)?))
}

pub(super) struct Integer {
    pub is_negative: bool,
    pub magnitude: Natural,
}

impl Integer {
    /// `None` if it needs more than a word and a sign.
    pub fn to_i128(&self) -> Option<i128> {
        match self.magnitude.0[..] {
            [] => Some(0),
            [word] if self.is_negative => Some(-i128::from(word)),
            [word] => Some(word.into()),
            _ => None,
        }
    }

    /// The fewest bits that hold it.
    pub fn width(&self, is_unsigned: bool) -> u64 {
        let mut magnitude = self.magnitude.clone();
        if self.is_negative {
            magnitude.try_subtract(&Natural::new(1));
        }
        magnitude.bits() + u64::from(self.is_negative || !is_unsigned)
    }

    /// In two's complement, with the word that repeats above them.
    pub fn words(self) -> (Vec<u64>, u64) {
        let mut magnitude = self.magnitude;
        if !self.is_negative || !magnitude.try_subtract(&Natural::new(1)) {
            return (magnitude.0, 0);
        }
        (magnitude.0.into_iter().map(|word| !word).collect(), u64::MAX)
    }
}

impl Parser<'_> {
    pub(super) fn at_integer(&self) -> bool {
        matches!(self.token(), Token::Integer | Token::LongInteger)
            || matches!(self.word(), [b'u' | b's', b'0', b'x', ..])
    }

    /// The current token, which is a [`Token::Integer`].
    #[inline(always)]
    pub(super) fn short_integer(&mut self) -> i128 {
        let magnitude = i128::from(self.lexer.number);
        let is_negative = self.lexer.text[self.here()] == b'-';
        self.advance();
        if is_negative { -magnitude } else { magnitude }
    }

    pub(super) fn integer(&mut self) -> Result<Integer> {
        let spelling = self.lexer.spelling();
        let mut is_negative = spelling.starts_with(b"-");
        let magnitude = match (self.token(), spelling) {
            (Token::Integer, _) => Some(Natural::new(self.lexer.number)),
            (Token::LongInteger, [b'-' | b'+', digits @ ..] | digits) => {
                self.spend_on_digits(digits.len())?;
                Some(Natural::from_decimal(digits))
            }
            (Token::Word, [b'u', b'0', b'x', digits @ ..]) => Natural::from_hex(digits),
            // Its highest bit that is set is its sign.
            (Token::Word, [b's', b'0', b'x', digits @ ..]) => {
                Natural::from_hex(digits).map(|bits| {
                    let mut magnitude = Natural::new(bits.bits().min(1));
                    magnitude.shift_left(bits.bits());
                    magnitude.try_subtract(&bits);
                    is_negative = true;
                    magnitude
                })
            }
            _ => None,
        };
        let magnitude = magnitude.ok_or_else(|| self.expected("an integer"))?;
        self.advance();
        Ok(Integer { is_negative, magnitude })
    }

    /// Pays for arithmetic on a number with so many decimal digits.
    pub(super) fn spend_on_digits(&mut self, digits: usize) -> Result<()> {
        const DIGITS_FOR_EACH_ITEM: usize = 128;
        let items = digits / DIGITS_FOR_EACH_ITEM;
        self.allowance.spend(items.saturating_mul(items))
    }

    /// It is cut to the width of the type, as in LLVM.
    pub(super) fn integer_of_type(&mut self, integer: Integer, ty: TypeId) -> Result<Value> {
        let (words, fill) = integer.words();
        if fill != 0 {
            self.allowance.spend(self.module.types.scalar_bits(ty).unwrap_or(0) as usize / 64)?;
        }
        Ok(self.module.int_from_words(ty, &words, fill))
    }
}
