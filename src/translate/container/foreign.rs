//! Names the files that people hand over in place of bitcode.

const ARCHIVES: &[&[u8]] = &[b"!<arch>\n", b"!<thin>\n", b"<bigaf>\n"];

/// How many of the signatures, from the first, are those of the formats that `Object` reads.
#[cfg(feature = "archives")]
const OBJECT_FORMATS: usize = 3;

/// What a file is by its first bytes, with advice where there is some.
const SIGNATURES: &[(&[&[u8]], &str)] = &[
    (
        &[b"\x7fELF"],
        "an ELF object file or program; compile with `-emit-llvm -c` or `--emit=llvm-bc` to get bitcode",
    ),
    (
        &[
            b"\xcf\xfa\xed\xfe",
            b"\xce\xfa\xed\xfe",
            b"\xfe\xed\xfa\xcf",
            b"\xfe\xed\xfa\xce",
            b"\xca\xfe\xba\xbe",
        ],
        "a Mach-O object file or program; compile with `-emit-llvm -c` to get bitcode",
    ),
    (
        &[b"\x64\x86", b"\x4c\x01", b"\x64\xaa", b"MZ\x90", b"MZx\0"],
        "a COFF object file or program; compile with `-emit-llvm -c` to get bitcode",
    ),
    (
        &[b"\0asm"],
        "a WebAssembly object file or module; compile with `-emit-llvm -c` to get bitcode",
    ),
    (
        ARCHIVES,
        "an archive; `convert_archive` converts one, and `llvm-link` joins its members into a module",
    ),
    (
        &[b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"],
        "a SPIR-V module; `llvm-spirv -r` turns it into bitcode",
    ),
    (&[b"DXBC"], "a DirectX shader container"),
    (&[b"CPCH"], "a precompiled header of clang"),
    (&[b"ML\xefR"], "MLIR bytecode"),
    (
        &[b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ\0", b"BZh9", b"PK\x03\x04"],
        "a compressed file; unpack it first",
    ),
    (&[b"version https://git-lfs"], "a Git LFS pointer; run `git lfs pull`"),
    (
        &[b"BC\xef\xbf\xbd", b"BC\xc3\x80\xc3\x9e", b"\xff\xfeB\0C\0", b"\xef\xbb\xbfBC"],
        "bitcode that was re-encoded as text, as a shell's redirect on Windows does; write it with `-o`",
    ),
];

/// How lines of IR text start, and how lines of C and its kin do.
const IR_STARTS: &[&str] = &[
    "; ModuleID",
    "source_filename",
    "target ",
    "define ",
    "declare ",
    "attributes #",
    "module asm",
    "@",
    "%",
    "!",
    "$",
];
const C_STARTS: &[&str] = &[
    "#include",
    "#define",
    "#pragma",
    "#if",
    "# 1 ",
    "//",
    "/*",
    "int ",
    "void ",
    "char ",
    "float ",
    "double ",
    "long ",
    "unsigned ",
    "static ",
    "extern ",
    "const ",
    "typedef ",
    "struct ",
    "template",
    "namespace ",
    "__kernel ",
    "kernel ",
    "__global__ ",
];

/// How much of a file is looked at.
const SAMPLE_BYTES: usize = 1 << 16;

#[cfg(feature = "archives")]
pub(crate) fn is_archive(start: &[u8]) -> bool {
    ARCHIVES.iter().any(|magic| start.starts_with(magic))
}

#[cfg(feature = "archives")]
pub(crate) fn is_object(start: &[u8]) -> bool {
    SIGNATURES[..OBJECT_FORMATS].iter().flat_map(|row| row.0).any(|magic| start.starts_with(magic))
}

/// What a file without bitcode's magic number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Foreign {
    IrText,
    /// Text of no kind that is known here, which may yet be IR.
    OtherText,
    /// Certainly no module. The words follow "the input is".
    Named(&'static str),
}

impl Foreign {
    pub fn of(bytes: &[u8]) -> Self {
        let has_signature =
            |signatures: &[&[u8]]| signatures.iter().any(|start| bytes.starts_with(start));
        match SIGNATURES.iter().find(|(signatures, _)| has_signature(signatures)) {
            Some((_, name)) => Self::Named(name),
            None if bytes.is_empty() => Self::Named("empty"),
            None => Self::of_text(&bytes[..bytes.len().min(SAMPLE_BYTES)]),
        }
    }

    fn of_text(sample: &[u8]) -> Self {
        // Keeping only ASCII reads UTF-16 and byte-order marks well enough to tell the language.
        let ascii = sample.iter().filter(|byte| (1..0x80).contains(*byte));
        let text: String = ascii.map(|&byte| char::from(byte)).collect();
        let control = |c: char| c.is_ascii_control() && !c.is_ascii_whitespace();
        if text.is_empty() || text.matches(control).count() * 32 > text.len() {
            return Self::Named("neither LLVM bitcode nor IR text");
        }
        for line in text.lines().map(str::trim_start) {
            let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
            if starts(IR_STARTS) {
                return Self::IrText;
            }
            if starts(C_STARTS) {
                return Self::Named(
                    "C source or the like; compile it with `clang -emit-llvm -c` first",
                );
            }
        }
        Self::OtherText
    }
}
