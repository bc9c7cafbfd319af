//! Taking tokens, and saying what was expected in place of one.

use std::borrow::Cow;
use std::fmt::Display;

use super::Parser;
use super::lexer::{Lexer, Token, unescape};
use super::symbols::Name;
use crate::error::{Error, ErrorKind, Result};
use crate::translate::model::{Align, limits};

impl<'a> Parser<'a> {
    #[inline(always)]
    pub(super) fn token(&self) -> Token {
        self.lexer.token
    }

    /// The offset of the current token.
    #[inline(always)]
    pub(super) fn here(&self) -> usize {
        self.lexer.start
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.lexer.advance();
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Lexer<'a> {
        Lexer::new(self.lexer.text, self.lexer.end)
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, token: Token) -> bool {
        let is_there = self.token() == token;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, token: Token) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(token.description())) }
    }

    /// Empty if the token is no word.
    #[inline(always)]
    pub(super) fn word(&self) -> &'a [u8] {
        if self.token() == Token::Word { self.lexer.spelling() } else { &[] }
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.word() == word.as_bytes();
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("`{word}`"))) }
    }

    /// Takes a word if `meaning` knows it.
    #[inline]
    pub(super) fn eat_keyword<T>(&mut self, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        if self.token() != Token::Word {
            return None;
        }
        let known = meaning(self.lexer.spelling())?;
        self.advance();
        Some(known)
    }

    pub(super) fn keyword<T>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        self.eat_keyword(meaning).ok_or_else(|| self.expected(what))
    }

    /// Without its colon; empty if the token is no label.
    #[inline]
    pub(super) fn label(&self) -> &'a [u8] {
        match self.lexer.spelling() {
            [label @ .., b':'] if self.token() == Token::Label => label,
            _ => &[],
        }
    }

    /// Items with commas between them, up to and with `close`.
    #[inline]
    pub(super) fn list(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(Token::Comma) {
                return self.end_list(close);
            }
        }
    }

    #[inline]
    pub(super) fn end_list(&mut self, close: Token) -> Result<()> {
        if self.eat(close) { Ok(()) } else { Err(self.unended_list(close)) }
    }

    #[cold]
    fn unended_list(&self, close: Token) -> Error {
        self.expected(format_args!("`,` or {}", close.description()))
    }

    pub(super) fn in_parentheses<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(Token::OpenParen)?;
        let item = inside(self)?;
        self.expect(Token::CloseParen)?;
        Ok(item)
    }

    /// Passes over an opening parenthesis and all up to its partner.
    pub(super) fn skip_parentheses(&mut self) -> Result<()> {
        self.within_parentheses(|parser| {
            parser.advance();
            Ok(())
        })
    }

    /// The same with a call at each other token, which must take at least that.
    pub(super) fn within_parentheses(
        &mut self,
        mut other: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expect(Token::OpenParen)?;
        let mut depth = 1_usize;
        while depth > 0 {
            match self.token() {
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                Token::End | Token::Invalid => return Err(self.expected("`)`")),
                _ => {
                    other(self)?;
                    continue;
                }
            }
            self.advance();
        }
        Ok(())
    }

    /// Goes one level deeper into a type, constant or node, which the caller undoes.
    #[inline]
    pub(super) fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING { Err(too_deep()) } else { Ok(()) }
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let spelling = self.lexer.spelling();
        self.expect(Token::String)?;
        Ok(unescape(&spelling[1..spelling.len() - 1]))
    }

    /// A string that LLVM ends at a NUL.
    pub(super) fn string_without_nul(&mut self) -> Result<Cow<'a, [u8]>> {
        let at = self.here();
        let string = self.string()?;
        if string.contains(&0) {
            return Err(self.error_at(at, "this string cannot hold a NUL"));
        }
        Ok(string)
    }

    /// Takes the current token, which is a name or a number with its sigil, or a label.
    #[inline(always)]
    pub(super) fn name(&mut self) -> Result<Name<'a>> {
        let name = self.current_name()?;
        self.advance();
        Ok(name)
    }

    #[inline(always)]
    pub(super) fn current_name(&self) -> Result<Name<'a>> {
        match self.token() {
            Token::LocalNumber | Token::GlobalNumber | Token::MetadataNumber | Token::Group => {
                Ok(Name::Number(self.lexer.number as u32))
            }
            Token::Label => self.name_of_label(),
            _ => self.spelt_name(&self.lexer.spelling()[1..]),
        }
    }

    fn name_of_label(&self) -> Result<Name<'a>> {
        let label = self.label();
        if !label.iter().all(u8::is_ascii_digit) {
            return self.spelt_name(label);
        }
        if label.len() > u32::MAX.ilog10() as usize {
            return Err(self.error("the number of this label is too large"));
        }
        Ok(Name::Number(self.lexer.number as u32))
    }

    #[inline]
    fn spelt_name(&self, spelling: &'a [u8]) -> Result<Name<'a>> {
        let [b'"', quoted @ .., b'"'] = spelling else { return Ok(Name::Text(spelling.into())) };
        let name = unescape(quoted);
        if name.contains(&0) {
            return Err(self.error("a name cannot hold a NUL"));
        }
        Ok(Name::Text(name))
    }

    #[inline]
    pub(super) fn unsigned(&mut self) -> Result<u64> {
        if self.token() != Token::Integer || self.lexer.text[self.here()] == b'-' {
            return self.long_unsigned();
        }
        let number = self.lexer.number;
        self.advance();
        Ok(number)
    }

    #[cold]
    fn long_unsigned(&mut self) -> Result<u64> {
        let at = self.here();
        let number = self.integer()?.to_i128().and_then(|number| number.try_into().ok());
        number.ok_or_else(|| self.error_at(at, format_args!("expected 0 to {}", u64::MAX)))
    }

    #[inline]
    pub(super) fn unsigned_up_to(&mut self, most: u64) -> Result<u64> {
        let at = self.here();
        match self.unsigned()? {
            number if number <= most => Ok(number),
            _ => Err(self.error_at(at, format_args!("expected a number from 0 to {most}"))),
        }
    }

    #[inline]
    pub(super) fn u32(&mut self) -> Result<u32> {
        Ok(self.unsigned_up_to(u32::MAX.into())? as u32)
    }

    pub(super) fn signed(&mut self) -> Result<i64> {
        let at = self.here();
        let number = self.integer()?.to_i128().and_then(|number| number.try_into().ok());
        number.ok_or_else(|| self.error_at(at, "expected a signed number of 64 bits"))
    }

    pub(super) fn boolean(&mut self) -> Result<bool> {
        self.keyword("`true` or `false`", |word| match word {
            b"true" => Some(true),
            b"false" => Some(false),
            _ => None,
        })
    }

    /// The number after `align`. Old releases take 0 for none.
    #[inline]
    pub(super) fn alignment(&mut self) -> Result<Option<Align>> {
        let at = self.here();
        match self.unsigned_up_to(1 << limits::ALIGN_LOG2)? {
            bytes if bytes.count_ones() <= 1 => Ok(Align::from_bytes(bytes)),
            _ => Err(self.error_at(at, "expected an alignment that is a power of two")),
        }
    }
}

/// Errors. One without a place of its own is at the current token.
impl Parser<'_> {
    #[cold]
    pub(super) fn error(&self, message: impl Display) -> Error {
        Error::new(ErrorKind::Parse, message.to_string())
    }

    #[cold]
    pub(super) fn error_at(&self, offset: usize, message: impl Display) -> Error {
        self.place(offset, self.error(message))
    }

    #[cold]
    pub(super) fn place(&self, offset: usize, error: Error) -> Error {
        self.error_offset.set(Some(offset));
        error
    }

    #[cold]
    pub(super) fn expected(&self, what: impl Display) -> Error {
        let found = match (self.token(), self.lexer.spelling()) {
            (Token::End, _) => "the end of the file".to_owned(),
            (Token::Invalid, [.., b'"']) => "a string with no closing quote".to_owned(),
            (Token::Invalid, b"/*") => "a comment with no end".to_owned(),
            (Token::Invalid, [byte]) if !byte.is_ascii_graphic() => format!("the byte {byte:#04x}"),
            _ => self.quote(self.here()),
        };
        self.error(format_args!("expected {what}, but found {found}"))
    }

    /// The token at an offset, for a message.
    #[cold]
    pub(super) fn quote(&self, offset: usize) -> String {
        const LONGEST: usize = 100;
        let spelling = Lexer::new(self.lexer.text, offset).spelling();
        let line = spelling.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let shown = &line[..line.len().min(LONGEST)];
        let cut = if shown.len() < spelling.len() { "…" } else { "" };
        format!("`{}{cut}`", String::from_utf8_lossy(shown))
    }

    #[cold]
    pub(super) fn undefined(&self, first_use: usize) -> Error {
        self.error_at(first_use, format_args!("{} is not defined", self.quote(first_use)))
    }

    #[cold]
    pub(super) fn defined_twice(&self, offset: usize) -> Error {
        self.error_at(offset, format_args!("{} is defined twice", self.quote(offset)))
    }
}

#[cold]
fn too_deep() -> Error {
    let message = format!("brackets are nested more than {} levels deep", limits::NESTING);
    Error::new(ErrorKind::LimitExceeded, message)
}
