//! Stands in for `host` in a program that was built without LLVM.

use serde_json::Value;

use crate::arguments::Run;
use crate::failure::{Failure, Result};
use crate::input::{Input, ReadByHost};

const NO_HOST: &str =
    "this llvm-compat was built without LLVM; install it again without `--no-default-features`";

pub fn facts() -> Vec<(&'static str, Value)> {
    vec![("llvm", Value::Null)]
}

pub fn has_typed_pointers() -> bool {
    false
}

pub fn check_can_upgrade(_release: Option<u32>) -> std::result::Result<(), String> {
    Err(format!("{NO_HOST}, or print it as text with its own release's llvm-dis"))
}

pub fn read(input: &Input) -> Result<ReadByHost> {
    Err(Failure::about(&input.name, NO_HOST))
}

pub fn run(_arguments: &Run) -> Result<()> {
    Err(Failure::Refusal(format!("`run` needs a JIT, but {NO_HOST}")))
}

pub fn serve_if_child() -> Option<Result<()>> {
    None
}
