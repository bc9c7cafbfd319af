//! The symbols that a module's assembly defines, as far as they show without an assembler.

use std::collections::BTreeSet;

const EXPORTING: [&str; 4] = [".globl", ".global", ".weak", ".weak_definition"];
const DEFINING: [&str; 6] = [".set", ".equ", ".equiv", ".eqv", ".lcomm", ".thumb_set"];
/// These make statements that the text does not show.
const GENERATING: [&str; 6] = [".macro", ".irp", ".irpc", ".include", ".altmacro", ".if"];

#[derive(Default)]
pub(crate) struct AssemblySymbols {
    defined: BTreeSet<Vec<u8>>,
    exported: BTreeSet<Vec<u8>>,
    /// There may be more, or fewer.
    pub is_uncertain: bool,
}

impl AssemblySymbols {
    pub fn of(assembly: &[u8]) -> Self {
        let mut symbols = Self::default();
        for statement in statements(assembly) {
            symbols.read(&statement);
        }
        symbols
    }

    pub fn locals(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.defined.difference(&self.exported)
    }

    #[cfg(feature = "archives")]
    pub fn exports(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.defined.intersection(&self.exported)
    }

    fn read(&mut self, statement: &[u8]) {
        let (mut first, mut rest) = word(statement);
        while let Some(after) = rest.strip_prefix(b":").filter(|_| !first.is_empty()) {
            self.defined.insert(first.to_vec());
            (first, rest) = word(after);
        }
        let directive = str::from_utf8(first).unwrap_or_default();
        let names = rest.split(|&byte| byte == b',').map(|item| word(item).0.to_vec());
        if rest.starts_with(b"=") {
            self.defined.insert(first.to_vec());
        } else if EXPORTING.contains(&directive) {
            self.exported.extend(names);
        } else if DEFINING.contains(&directive) {
            self.defined.extend(names.take(1));
        } else if directive == ".comm" {
            self.defined.extend(names.clone().take(1));
            self.exported.extend(names.take(1));
        } else if GENERATING.iter().any(|start| directive.starts_with(start)) {
            self.is_uncertain = true;
        }
    }
}

/// The name at the start, which may be quoted, and what follows it.
fn word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    if let Some(quoted) = text.strip_prefix(b"\"") {
        let end = quoted.iter().position(|&byte| byte == b'"').unwrap_or(quoted.len());
        return (&quoted[..end], quoted.get(end + 1..).unwrap_or_default().trim_ascii_start());
    }
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.$?".contains(byte);
    let (name, rest) = text.split_at(text.iter().take_while(is_part).count());
    (name, rest.trim_ascii_start())
}

/// Without comments. `#` and `@` start one only at the start, since operands have them too.
fn statements(mut text: &[u8]) -> Vec<Vec<u8>> {
    let (mut all, mut statement, mut is_quoted) = (Vec::new(), Vec::new(), false);
    while let Some(&byte) = text.first() {
        let until = |end: &[u8]| text.windows(end.len()).position(|window| window == end);
        let mut length = 1;
        if byte == b'\n' || byte == b';' && !is_quoted {
            all.push(std::mem::take(&mut statement));
            is_quoted = false;
        } else if is_quoted {
            length += usize::from(byte == b'\\');
            is_quoted = byte != b'"';
            statement.push(byte);
        } else if text.starts_with(b"/*") {
            length = until(b"*/").map_or(text.len(), |end| end + 2);
        } else if text.starts_with(b"//") || b"#@".contains(&byte) && statement.is_empty() {
            length = until(b"\n").unwrap_or(text.len());
        } else if !statement.is_empty() || !byte.is_ascii_whitespace() {
            is_quoted = byte == b'"';
            statement.push(byte);
        }
        text = text.get(length..).unwrap_or_default();
    }
    all.push(statement);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_and_directives_define_symbols_but_comments_and_strings_do_not() {
        let symbols = AssemblySymbols::of(
            b".globl a, \"b c\"\na: own: ret; \"b c\" :\n # no; no: \n /* no:\nno: */ set = 1\n\
              .ascii \"; no:\"\n.lcomm room, 8\n.globl elsewhere // no:",
        );
        let locals: Vec<_> = symbols.locals().map(|name| &name[..]).collect();
        assert_eq!(locals, [&b"own"[..], b"room", b"set"]);
        assert!(!symbols.is_uncertain);
        assert!(AssemblySymbols::of(b".macro make name\n\\name:\n.endm").is_uncertain);
    }
}
