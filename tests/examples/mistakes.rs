//! Pebble reports a mistake in a program at its place, and never as an error from the builder.

use std::fs;

use llvm_compat::{OptLevel, Target};

use crate::compiler::compile;

const MISTAKES: &[(&str, &str)] = &[
    ("", "1:1: the program needs a `fn main()`"),
    ("fn main() {", "1:12: expected an expression"),
    ("fn main() { print(\"a); }", "1:19: the string does not end on its line"),
    (
        "fn main() { 9223372036854775808; }",
        "1:13: `9223372036854775808` is neither an int nor a float",
    ),
    ("fn main() {}\nfn main() {}", "2:1: there are two functions named `main`"),
    ("fn main() { let x = 1 + 2.0; }", "1:25: expected `int`, found `float`"),
    ("fn main() { let x = main(); }", "1:25: this gives no value"),
    ("fn main() { if true { let x = 1; } x; }", "1:36: there is no variable or function `x`"),
    ("fn main() { main(1); }", "1:17: expected 0 arguments, found 1"),
    ("fn main() { let x: Missing; }", "1:13: there is no type `Missing`"),
    ("fn main() { let x: [str; 2]; }", "1:13: a variable of type `[str; 2]` needs a value"),
    ("fn main() { let x = 1; x.y = 2; }", "1:25: `int` has no field `y`"),
    ("fn main() { let x = 1; let p: *bool = &x; }", "1:39: expected `*bool`, found `*int`"),
    ("fn main() { return 1; }", "1:20: expected `nothing`, found `int`"),
    ("fn f() -> int { if true { return 1; } }", "1:39: `f` can end without a result"),
    ("struct A { a: A }", "1:12: `a` holds a struct that is not declared above; use a pointer"),
];

#[test]
fn each_mistake_is_named_at_its_place() {
    let (folder, target) = (tempfile::tempdir().unwrap(), Target::host().unwrap());
    let path = folder.path().join("wrong.peb");
    for (source, message) in MISTAKES {
        fs::write(&path, source).unwrap();
        let error = compile(&path, &target, OptLevel::O0).unwrap_err();
        assert_eq!(error, format!("{}:{message}", path.display()), "for {source}");
    }
}
