//! Modules made record by record, for shapes that LLVM's own tools are too slow or too recursive
//! to make.

use llvm_compat::translate::internals::{Step, encode};

pub mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const METADATA: u32 = 15;
    pub const TYPES: u32 = 17;
    pub const STRING_TABLE: u32 = 23;
}

/// The numbers of the types that every module starts with, and of the first that a test adds.
pub const I32: u64 = 0;
pub const PTR: u64 = 1;
pub const PROCEDURE: u64 = 3;
pub const FIRST_OWN_TYPE: u64 = 4;

pub fn record(code: u32, operands: &[u64]) -> Step {
    Step::Record { code, operands: operands.to_vec(), blob: Vec::new() }
}

pub fn within(block: u32, steps: impl IntoIterator<Item = Step>) -> Vec<Step> {
    [Step::Enter(block)].into_iter().chain(steps).chain([Step::Leave]).collect()
}

pub fn array_type(len: u64, element: u64) -> Step {
    record(11, &[len, element])
}

pub fn literal_struct(fields: &[u64]) -> Step {
    record(18, &[&[0], fields].concat())
}

pub fn identified_struct(fields: &[u64]) -> Step {
    record(20, &[&[0], fields].concat())
}

/// `@g`, with the number of its initializer if it has one.
pub fn variable(ty: u64, initializer: Option<u64>) -> Step {
    record(7, &[0, 1, ty, 2, initializer.map_or(0, |number| number + 1), 0, 0, 0])
}

/// `define void @f()`, with these records as its body.
pub fn function(body: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let header = record(8, &[1, 1, PROCEDURE, 0, 0, 0, 0, 0, 0]);
    [vec![header], within(block::FUNCTION, body)].concat()
}

/// A module with `i32`, `ptr`, `void`, `void ()` and these types.
pub fn module(
    types: impl IntoIterator<Item = Step>,
    rest: impl IntoIterator<Item = Step>,
) -> Vec<u8> {
    let first = [record(7, &[32]), record(25, &[0]), record(2, &[]), record(21, &[0, 2])];
    let types = within(block::TYPES, first.into_iter().chain(types));
    let module = within(block::MODULE, [record(1, &[2])].into_iter().chain(types).chain(rest));
    let names = Step::Record { code: 1, operands: Vec::new(), blob: b"gf".to_vec() };
    encode(&[module, within(block::STRING_TABLE, [names])].concat())
}
