//! Splits text into tokens. A token is a range of the text, so none allocates.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    End,
    /// The parser reports it as it does any token that it does not expect.
    Invalid,
    Word,
    /// `name:`, `"name":` or `7:`, of a block or of a field.
    Label,
    /// `i32`, with the width as its number.
    IntType,
    Ptr,
    AddrSpace,
    /// With its magnitude as its number.
    Integer,
    /// One whose magnitude may not fit 64 bits.
    LongInteger,
    /// Any literal that starts with a digit or a sign and is no integer.
    Float,
    String,
    Local,
    LocalNumber,
    Global,
    GlobalNumber,
    Comdat,
    MetadataName,
    MetadataNumber,
    /// The `!` before a brace or a string.
    Bang,
    /// `#0`
    Group,
    /// `#dbg_value`
    Record,
    /// `^0`
    Summary,
    Ellipsis,
    Comma,
    Equals,
    Star,
    Bar,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    OpenAngle,
    CloseAngle,
}

impl Token {
    /// What a message calls it where it is missing.
    pub fn description(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Comdat => "a comdat's name",
            Self::Group => "`#` and a number",
            Self::Label => "a label",
            Self::Summary => "`^` and a number",
            Self::Bang => "`!`",
            Self::Comma => "`,`",
            Self::Equals => "`=`",
            Self::Star => "`*`",
            Self::OpenParen => "`(`",
            Self::CloseParen => "`)`",
            Self::OpenBracket => "`[`",
            Self::CloseBracket => "`]`",
            Self::OpenBrace => "`{`",
            Self::CloseBrace => "`}`",
            Self::OpenAngle => "`<`",
            Self::CloseAngle => "`>`",
            _ => "another token",
        }
    }
}

const DIGIT: u8 = 1;
/// Letters, digits and `_`.
const IN_WORD: u8 = 2;
/// Those and `-$.`.
const IN_NAME: u8 = 4;
const SPACE: u8 = 8;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT | IN_WORD | IN_NAME,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => IN_WORD | IN_NAME,
            b'-' | b'$' | b'.' => IN_NAME,
            b' ' | b'\t' | b'\r' | b'\n' | 0 => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// So many digits always fit 64 bits.
const SHORT_DIGITS: usize = u64::MAX.ilog10() as usize;

/// The current token. A copy is a place to come back to.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    pub text: &'a [u8],
    pub token: Token,
    pub start: usize,
    pub end: usize,
    pub number: u64,
}

impl<'a> Lexer<'a> {
    /// At the first token from `offset` on.
    pub fn new(text: &'a [u8], offset: usize) -> Self {
        let mut lexer = Self { text, token: Token::End, start: offset, end: offset, number: 0 };
        lexer.advance();
        lexer
    }

    #[inline]
    pub fn spelling(&self) -> &'a [u8] {
        &self.text[self.start..self.end]
    }

    /// 0 past the end.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn is(&self, at: usize, class: u8) -> bool {
        self.text.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0)
    }

    #[inline(always)]
    fn skip(&self, mut at: usize, class: u8) -> usize {
        while self.is(at, class) {
            at += 1;
        }
        at
    }

    pub fn advance(&mut self) {
        let mut start = self.end;
        (self.token, self.end) = loop {
            start = self.skip(start, SPACE);
            let Some(&first) = self.text.get(start) else { break (Token::End, start) };
            let next = start + 1;
            break match first {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(start),
                b'%' => self.name(next, Token::Local, Token::LocalNumber),
                b',' => (Token::Comma, next),
                b'0'..=b'9' | b'-' | b'+' => self.literal(start),
                b'=' => (Token::Equals, next),
                b'!' => self.metadata(next),
                b'(' => (Token::OpenParen, next),
                b')' => (Token::CloseParen, next),
                b'[' => (Token::OpenBracket, next),
                b']' => (Token::CloseBracket, next),
                b'{' => (Token::OpenBrace, next),
                b'}' => (Token::CloseBrace, next),
                b'<' => (Token::OpenAngle, next),
                b'>' => (Token::CloseAngle, next),
                b'*' => (Token::Star, next),
                b'|' => (Token::Bar, next),
                b'@' => self.name(next, Token::Global, Token::GlobalNumber),
                b';' => {
                    start = self.line_end(next);
                    continue;
                }
                b'/' if self.byte(next) == b'*' => {
                    let rest = &self.text[next + 1..];
                    let Some(length) = rest.windows(2).position(|pair| pair == b"*/") else {
                        break (Token::Invalid, next + 1);
                    };
                    start += length + "/**/".len();
                    continue;
                }
                _ => self.rare(start),
            };
        };
        self.start = start;
    }

    /// Comments are a fifth of what a compiler prints, so it looks at eight bytes at once.
    fn line_end(&self, mut at: usize) -> usize {
        const ONES: u64 = u64::MAX / 0xff;
        const ABOVE_LINE_ENDS: u64 = b'\r' as u64 + 1;
        while let Some(&bytes) = self.text[at..].first_chunk::<8>() {
            let word = u64::from_le_bytes(bytes);
            if word.wrapping_sub(ONES * ABOVE_LINE_ENDS) & !word & ONES << 7 != 0 {
                break;
            }
            at += bytes.len();
        }
        let rest = &self.text[at..];
        at + rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(rest.len())
    }

    /// Sets the number, which wraps after [`SHORT_DIGITS`], and gives the end of the digits.
    #[inline(always)]
    fn digits(&mut self, mut at: usize) -> usize {
        let mut number = 0_u64;
        while let digit @ 0..=9 = self.byte(at).wrapping_sub(b'0') {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        self.number = number;
        at
    }

    /// A number that stands for a name, which has 32 bits.
    #[inline(always)]
    fn numbered(&mut self, start: usize, token: Token) -> (Token, usize) {
        let end = self.digits(start);
        let fits = end > start && end - start <= SHORT_DIGITS && self.number < u32::MAX.into();
        (if fits { token } else { Token::Invalid }, end)
    }

    #[inline(always)]
    fn word(&mut self, start: usize) -> (Token, usize) {
        let end = self.skip(start + 1, IN_NAME);
        if self.byte(end) == b':' {
            return (Token::Label, end + 1);
        }
        let token = match &self.text[start..end] {
            b"ptr" => Token::Ptr,
            [b'i', b'0'..=b'9', ..] => match self.numbered(start + 1, Token::IntType) {
                (token, digits_end) if digits_end == end => token,
                _ => Token::Word,
            },
            b"addrspace" => Token::AddrSpace,
            _ => Token::Word,
        };
        (token, end)
    }

    #[inline(always)]
    fn name(&mut self, start: usize, named: Token, numbered: Token) -> (Token, usize) {
        match self.byte(start) {
            b'0'..=b'9' => self.numbered(start, numbered),
            b'"' => self.quoted(start, named),
            _ if self.is(start, IN_NAME) => (named, self.skip(start, IN_NAME)),
            _ => (Token::Invalid, start),
        }
    }

    fn quoted(&self, quote: usize, token: Token) -> (Token, usize) {
        match self.text[quote + 1..].iter().position(|&byte| byte == b'"') {
            Some(length) => (token, quote + length + 2),
            None => (Token::Invalid, quote + 1),
        }
    }

    #[inline(always)]
    fn metadata(&mut self, start: usize) -> (Token, usize) {
        if self.is(start, DIGIT) {
            return self.numbered(start, Token::MetadataNumber);
        }
        let mut end = self.skip(start, IN_NAME);
        while self.byte(end) == b'\\' {
            end = self.skip(end + 1, IN_NAME);
        }
        (if end == start { Token::Bang } else { Token::MetadataName }, end)
    }

    #[inline(always)]
    fn literal(&mut self, start: usize) -> (Token, usize) {
        let first_digit = start + usize::from(!self.is(start, DIGIT));
        let end = self.digits(first_digit);
        if end == first_digit || self.is(end, IN_NAME) {
            return self.unusual_literal(start, first_digit, end);
        }
        match self.byte(end) {
            b':' => (Token::Label, end + 1),
            _ if end - first_digit > SHORT_DIGITS => (Token::LongInteger, end),
            _ => (Token::Integer, end),
        }
    }

    #[inline(never)]
    fn unusual_literal(&self, start: usize, first_digit: usize, digits: usize) -> (Token, usize) {
        let mut end = self.skip(digits, IN_NAME);
        if self.byte(end) == b':' && self.byte(start) != b'+' {
            return (Token::Label, end + 1);
        }
        // As in `[4x i8]`.
        if &self.text[digits..end] == b"x" && (1..=SHORT_DIGITS).contains(&(digits - first_digit)) {
            return (Token::Integer, digits);
        }
        if self.byte(end) == b'+' && matches!(self.byte(end - 1), b'e' | b'E' | b'p' | b'P') {
            end = self.skip(end + 1, DIGIT);
        }
        (Token::Float, end)
    }

    #[inline(never)]
    fn rare(&mut self, start: usize) -> (Token, usize) {
        let next = start + 1;
        let name_end = self.skip(start, IN_NAME);
        match self.byte(start) {
            b'"' => match self.quoted(start, Token::String) {
                (Token::String, end) if self.byte(end) == b':' => (Token::Label, end + 1),
                string => string,
            },
            b'#' if self.is(next, DIGIT) => self.numbered(next, Token::Group),
            b'#' => (Token::Record, self.skip(next, IN_WORD)),
            b'^' => self.numbered(next, Token::Summary),
            b'.' | b'$' if self.byte(name_end) == b':' => (Token::Label, name_end + 1),
            b'$' => self.name(next, Token::Comdat, Token::Invalid),
            b'.' if &self.text[start..name_end] == b"..." => (Token::Ellipsis, name_end),
            _ => (Token::Invalid, name_end.max(next)),
        }
    }
}

/// The bytes that the inside of a string or name stands for. A line that ends in CRLF there ends
/// in LF, as it did before the file was saved on Windows.
#[inline]
pub(super) fn unescape(spelling: &[u8]) -> Cow<'_, [u8]> {
    if !spelling.iter().any(|&byte| byte == b'\\' || byte == b'\r') {
        return Cow::Borrowed(spelling);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(spelling.len());
    let mut rest = spelling;
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\\', high, low, ..] => match (digit(high), digit(low)) {
                (Some(high), Some(low)) => (high << 4 | low, 3),
                _ => (first, 1),
            },
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(bytes)
}
