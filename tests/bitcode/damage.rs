//! Damaged bitcode is refused with its position, or is another module; it never panics.

use std::fs;
use std::panic::catch_unwind;
use std::sync::LazyLock;

use fastrand::Rng;
use llvm_compat::ErrorKind;
use llvm_compat::translate::internals::{self, Step, decode, encode};
use llvm_compat::translate::{Format, Options, convert, inspect};

use crate::built::{PTR, block, module, record, within};
use crate::corpus::{CLANG_22_O2_G, Source};
use crate::mutation::mutate;
use crate::readers::{Subject, Verdict, assemble, check_all, full_run};
use crate::samples::{SAMPLES, every_output, llvm};
use crate::support::{project_path, succeed};
use crate::threads::agrees_with_one_thread;

/// The samples, the fuzzer's own seeds and a compiler's output, and each again for NVPTX.
static INPUTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let mut inputs: Vec<_> = SAMPLES.iter().map(|sample| sample.bitcode.clone()).collect();
    for name in ["floats", "integers", "memory", "vectors"] {
        let text = fs::read_to_string(project_path(&format!("fuzz/seeds/{name}.ll"))).unwrap();
        inputs.push(assemble(22, &text));
    }
    inputs.push(Source::Records.by(CLANG_22_O2_G).bitcode());
    let retargeted = |input: &Vec<u8>| {
        let subject = Subject::new(22, input);
        succeed(subject.tool("opt").args(["-mtriple=nvptx64-nvidia-cuda", "-o", "-"])).stdout
    };
    inputs.iter().map(retargeted).chain(inputs.clone()).collect()
});

/// Tries `count` damaged copies of the inputs, each for a random output.
fn check_damaged(count: u64, damage: impl Fn(&[u8], &mut Rng) -> Vec<u8> + Sync) {
    let outputs = every_output();
    let seeds = 0..if full_run() { 20 * count } else { count };
    check_all(seeds.map(|seed| (format!("seed {seed}"), seed)), |seed| {
        let mut rng = Rng::with_seed(seed);
        let damaged = damage(rng.choice(INPUTS.iter()).unwrap(), &mut rng);
        let options = rng.choice(&outputs).unwrap();
        catch_unwind(|| ends_well(&damaged, options)).map_err(|_| "it panicked".to_owned())?
    });
}

fn ends_well(damaged: &[u8], options: &Options) -> Verdict {
    _ = inspect(damaged);
    agrees_with_one_thread(damaged, options, 2)?;
    if let Err(error) = internals::read(damaged) {
        let says_where = ["at byte ", "the input "].iter().any(|s| error.message().contains(s));
        return match error.kind() {
            ErrorKind::Parse | ErrorKind::LimitExceeded if !says_where => Err(error.to_string()),
            _ => Ok(()),
        };
    }
    match internals::convert_checked(damaged, options) {
        Err(error) if error.kind() == ErrorKind::Internal => {
            Err(format!("for {options:?}: {error}"))
        }
        Ok(output) if output.starts_with(b"BC") => {
            internals::read(&output).map_err(|error| format!("for {options:?} came {error}"))
        }
        _ => Ok(()),
    }
}

#[test]
fn truncated_files_are_called_so() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let whole = &rng.choice(SAMPLES.iter()).unwrap().bitcode;
        let cut = &whole[..rng.usize(1..whole.len())];
        match convert(cut, llvm(22)) {
            Err(error) => assert!(error.message().contains("truncated"), "{}: {error}", cut.len()),
            // Only the padding or the symbol table is missing.
            Ok(output) => assert_eq!(output, convert(whole, llvm(22)).unwrap()),
        }
    }
}

#[test]
fn flipped_bits_end_well() {
    check_damaged(4000, |whole, rng| {
        let mut damaged = whole.to_vec();
        for _ in 0..rng.u8(1..=2) {
            damaged[rng.usize(..whole.len())] ^= 1 << rng.u8(..8);
        }
        damaged
    });
}

#[test]
fn changed_records_end_well() {
    check_damaged(8000, |whole, rng| {
        let (mut steps, _) = decode(whole).unwrap();
        (0..rng.u8(1..=2)).for_each(|_| mutate(&mut steps, rng));
        encode(&steps)
    });
}

#[test]
fn a_nul_in_a_structs_name_reaches_no_symbol() {
    let text = "%pair = type { i32, i64 }
        define void @f(ptr %p) {
          %copy = call ptr @llvm.preserve.struct.access.index(ptr elementtype(%pair) %p, i32 0, i32 0)
          ret void
        }";
    let (mut steps, _) = decode(&assemble(22, text)).unwrap();
    for step in &mut steps {
        if let Step::Record { operands, .. } = step
            && *operands == b"pair".map(u64::from)
        {
            operands.push(0);
        }
    }
    for format in [Format::Bitcode, Format::Text] {
        let options = Options::new(llvm(14)).format(format);
        let error = convert(&encode(&steps), &options).unwrap_err();
        assert!(error.message().contains(r"pair\x00s` would have a NUL"), "{error}");
    }
}

#[test]
fn an_attribute_with_a_type_belongs_on_a_parameter() {
    const TYPE_FORM: u64 = 6;
    const BYVAL: u64 = 3;
    let with_byval_in = |slot: u64| {
        let group = record(3, &[1, slot, TYPE_FORM, BYVAL, PTR]);
        internals::read(&module([], within(block::ATTRIBUTE_GROUPS, [group])))
    };
    let (result, first_parameter, function) = (0, 1, u32::MAX.into());
    with_byval_in(first_parameter).unwrap();
    for slot in [result, function] {
        let error = with_byval_in(slot).unwrap_err();
        assert!(error.message().contains("`byval` is not on a parameter"), "{error}");
    }
}
