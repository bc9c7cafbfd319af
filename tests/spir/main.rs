//! Output for the `spir` dialect passes the SPIR-V translator and `spirv-val`, and runs under PoCL.

#[path = "../support/mod.rs"]
mod support;

mod compiled;
mod written;

use self::support::{opencl, readers};
use llvm_compat::translate::{Dialect, convert};
use opencl::{Argument, Spirv, Word};

const ITEMS: usize = 16;
const GROUP: usize = 8;

/// The converted module, which LLVM 14's verifier has passed.
#[track_caller]
fn spir(bitcode: &[u8]) -> Vec<u8> {
    let output = convert(bitcode, Dialect::SPIR).unwrap().into_bytes();
    readers::Subject::new(14, &output).verify().unwrap();
    output
}

#[track_caller]
fn build(bitcode: &[u8]) -> Spirv {
    Spirv::translate(&spir(bitcode))
}

/// Runs a kernel that reads `input` and fills an output as long as `expected`.
#[track_caller]
fn assert_computes<T>(
    program: &Spirv,
    kernel: &str,
    input: &[T],
    expected: impl IntoIterator<Item = T>,
) where
    T: Word + Default + PartialEq + std::fmt::Debug,
{
    let expected: Vec<_> = expected.into_iter().collect();
    let (mut input, mut output) = (input.to_vec(), vec![T::default(); expected.len()]);
    let mut arguments = [Argument::Buffer(&mut input), Argument::Buffer(&mut output)];
    program.run(kernel, ITEMS, GROUP, &mut arguments);
    let wrong = output.iter().zip(&expected).enumerate().find(|(_, (got, right))| got != right);
    assert_eq!(wrong, None, "{kernel}: the first wrong place, its value and the right one");
}
