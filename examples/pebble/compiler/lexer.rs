//! From text to tokens.

use super::error::{Result, reject};
use super::syntax::Position;

#[derive(Clone, PartialEq)]
pub enum Token {
    /// A keyword or punctuation.
    Fixed(&'static str),
    Name(String),
    Int(i64),
    Float(f64),
    Str(String),
    End,
}

const KEYWORDS: [&str; 14] = [
    "catch", "defer", "else", "false", "fn", "if", "let", "null", "return", "struct", "throw",
    "true", "try", "while",
];

/// Longer ones come first.
const PUNCTUATION: [&str; 27] = [
    "->", "==", "!=", "<=", ">=", "&&", "||", "+", "-", "*", "/", "%", "<", ">", "=", "!", "&",
    "(", ")", "[", "]", "{", "}", ",", ";", ":", ".",
];

/// The last token is [`Token::End`].
pub fn split(source: &str) -> Result<Vec<(Position, Token)>> {
    let mut tokens = Vec::new();
    let mut at = Position { line: 1, column: 1 };
    for (number, line) in (1..).zip(source.trim_start_matches('\u{feff}').lines()) {
        let mut rest = line;
        loop {
            rest = rest.trim_start();
            at = Position { line: number, column: (line.len() - rest.len()) as u32 + 1 };
            if rest.is_empty() || rest.starts_with("//") {
                break;
            }
            let (token, len) = first_token(rest, at)?;
            tokens.push((at, token));
            rest = &rest[len..];
        }
    }
    tokens.push((at, Token::End));
    Ok(tokens)
}

/// The token that `text` starts with, and its length.
fn first_token(text: &str, at: Position) -> Result<(Token, usize)> {
    let run_of = |fits: fn(char) -> bool| &text[..text.find(|c| !fits(c)).unwrap_or(text.len())];
    if text.starts_with('"') {
        return string(text, at);
    }
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let digits = run_of(|c| c.is_ascii_digit() || c == '.');
        return match (digits.parse(), digits.parse()) {
            (Ok(int), _) => Ok((Token::Int(int), digits.len())),
            (_, Ok(float)) if digits.contains('.') => Ok((Token::Float(float), digits.len())),
            _ => reject!(at, "`{digits}` is neither an int nor a float"),
        };
    }
    let word = run_of(|c| c.is_alphanumeric() || c == '_');
    let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == word);
    match keyword.or_else(|| PUNCTUATION.into_iter().find(|mark| text.starts_with(mark))) {
        Some(fixed) => Ok((Token::Fixed(fixed), fixed.len())),
        None if word.is_empty() => reject!(at, "this character has no meaning"),
        None => Ok((Token::Name(word.into()), word.len())),
    }
}

fn string(text: &str, at: Position) -> Result<(Token, usize)> {
    let mut value = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        value.push(match character {
            '"' => return Ok((Token::Str(value), offset + 1)),
            '\\' => match characters.next() {
                Some((_, 'n')) => '\n',
                Some((_, escaped @ ('"' | '\\'))) => escaped,
                _ => reject!(at, r#"the escapes are \n, \" and \\"#),
            },
            _ => character,
        });
    }
    reject!(at, "the string does not end on its line")
}
