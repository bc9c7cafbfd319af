//! Input at a limit converts on an ordinary thread's stack. Input past one is refused, with little
//! memory and little work.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use llvm_compat::ErrorKind::{self, LimitExceeded, Parse};
use llvm_compat::translate::internals::Step;
use llvm_compat::translate::{Format, MAX_INPUT_BYTES, Options, convert};

use crate::built::*;
use crate::readers::Subject;
use crate::samples::{every_output, llvm};

const NESTING: u64 = 1024;

/// Counts the bytes that each thread asks for, which bound its memory and stand for its work.
struct Counting;

thread_local!(static ASKED: Cell<usize> = const { Cell::new(0) });

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ASKED.set(ASKED.get() + layout.size());
        // SAFETY: the caller's promises are those of the same method.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ASKED.set(ASKED.get() + layout.size());
        // SAFETY: the caller's promises are those of the same method.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are those of the same method.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[track_caller]
pub fn assert_refused_for(input: &[u8], options: Options, kind: ErrorKind, words: &str) {
    let before = ASKED.get();
    let error = convert(input, options).unwrap_err();
    let asked = ASKED.get() - before;
    assert!(error.kind() == kind && error.message().contains(words), "{error:?}");
    assert!(asked < 128 << 20, "it allocated {asked} bytes");
}

#[track_caller]
fn assert_refused(input: &[u8], kind: ErrorKind, words: &str) {
    assert_refused_for(input, llvm(7).into(), kind, words);
}

/// Every output is made, or is refused for what the dialect lacks.
#[track_caller]
fn assert_converts_everywhere(input: &[u8]) {
    convert(input, llvm(7)).unwrap();
    for options in every_output() {
        if let Err(error) = convert(input, &options) {
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{options:?}: {error}");
        }
    }
}

/// Types that each hold the one before, the first a pointer.
fn nest(depth: u64, around: impl Fn(u64) -> Step) -> impl Iterator<Item = Step> {
    (0..depth).map(move |level| around(if level == 0 { PTR } else { FIRST_OWN_TYPE + level - 1 }))
}

/// `@g` of the outermost type, with a constant as deep whose leaves are `@g`.
fn nested_aggregate(depth: u64, width: usize, around: impl Fn(&[u64]) -> Step) -> Vec<u8> {
    let constants = (0..depth)
        .flat_map(|level| [record(1, &[FIRST_OWN_TYPE + level]), record(7, &vec![level; width])]);
    let global = variable(FIRST_OWN_TYPE + depth - 1, Some(depth));
    module(
        nest(depth, |inner| around(&vec![inner; width])),
        [global].into_iter().chain(within(block::CONSTANTS, constants)),
    )
}

/// `@g` with so many `getelementptr`s around its own address, each written before its operand.
fn nested_expression(depth: u64) -> Vec<u8> {
    let one = depth + 1;
    let steps = (1..=depth).map(|number| record(12, &[I32, PTR, (number + 1) % one, I32, one]));
    let leaf = [record(1, &[I32]), record(4, &[2])];
    let constants = [record(1, &[PTR])].into_iter().chain(steps).chain(leaf);
    module([], [variable(PTR, Some(1))].into_iter().chain(within(block::CONSTANTS, constants)))
}

#[test]
fn types_and_constants_nest_up_to_the_limit() {
    assert_converts_everywhere(&nested_aggregate(NESTING, 1, literal_struct));
    assert_converts_everywhere(&nested_aggregate(NESTING, 1, identified_struct));
    assert_converts_everywhere(&nested_aggregate(NESTING, 1, |inner| array_type(1, inner[0])));
    assert_converts_everywhere(&nested_expression(NESTING));
}

#[test]
fn deeper_nesting_is_refused() {
    for depth in [NESTING + 1, 100_000] {
        for around in [literal_struct, identified_struct] {
            let input = nested_aggregate(depth, 1, around);
            assert_refused(&input, LimitExceeded, "a type is nested more than 1024 levels");
        }
        let words = "a constant is nested more than 1024 levels";
        assert_refused(&nested_expression(depth), LimitExceeded, words);
    }
}

#[test]
fn parts_that_double_at_each_level_are_refused() {
    for around in [literal_struct, identified_struct] {
        assert_refused(&nested_aggregate(60, 2, around), LimitExceeded, "parts when written out");
    }
    let arrays = nested_aggregate(60, 2, |inner| array_type(2, inner[0]));
    assert_refused(&arrays, LimitExceeded, "a constant has more than");
}

#[test]
fn what_holds_itself_is_refused() {
    let types = [identified_struct(&[FIRST_OWN_TYPE + 1]), identified_struct(&[FIRST_OWN_TYPE])];
    assert_refused(&module(types, []), Parse, "holds itself");
    let sum = within(block::CONSTANTS, [record(10, &[0, 0, 0])]);
    assert_refused(&module([], sum), Parse, "a constant is part of itself");
}

#[test]
fn counts_that_nothing_backs_allocate_nothing() {
    const MANY: u64 = 100_000_000;
    let filler = || vec![record(60, &[u64::MAX; 1000]); 300];
    let blocks = function([record(1, &[10_000_000])].into_iter().chain(filler()));
    assert_refused(&module([], blocks), Parse, "the terminators are not as many as the blocks");
    let later = within(block::METADATA, [record(3, &[MANY])]);
    assert_refused(&module([], later), Parse, "is not a valid metadata number");
    let strings = Step::Record { code: 35, operands: vec![MANY, 4], blob: vec![0; 8] };
    assert_refused(&module([], within(block::METADATA, [strings])), Parse, "outside its record");
    convert(&module([record(1, &[MANY])], [variable(I32, None)]), llvm(7)).unwrap();
}

#[test]
fn wide_things_are_refused() {
    let vector = |lanes| record(12, &[lanes, I32]);
    assert_refused(&module([vector(65_537)], []), LimitExceeded, "a vector has 65537 lanes");
    let parameters = record(21, &[0; 2 + 65_537]);
    assert_refused(&module([parameters], []), LimitExceeded, "more than 65536 parameters");

    let splats = (0..1000).map(|number| record(4, &[2 * number]));
    let splats = within(block::CONSTANTS, [record(1, &[FIRST_OWN_TYPE])].into_iter().chain(splats));
    assert_refused(&module([vector(65_536)], splats), LimitExceeded, "for each byte of the file");

    let keys = (0..1025).flat_map(|key| [3, 1 + key % 100, 1 + key / 100, 0]);
    let group = record(3, &[1, 0].into_iter().chain(keys).collect::<Vec<_>>());
    let group = within(block::ATTRIBUTE_GROUPS, [group]);
    assert_refused(&module([], group), LimitExceeded, "more than 1024 attributes");
    let layout = record(3, &[b'-'.into(); 4097]);
    assert_refused(&module([], [layout]), LimitExceeded, "the data layout has 4097 bytes");
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let mut file = vec![0; MAX_INPUT_BYTES + 1];
    file[..4].copy_from_slice(b"BC\xc0\xde");
    assert_refused(&file, LimitExceeded, "the limit is 1073741824");
}

#[test]
fn long_chains_of_metadata_are_ordinary() {
    type Link<'a> = &'a dyn Fn(u64) -> u64;
    const LINKS: u64 = 200_000;
    const TUPLE: u32 = 3;
    const DISTINCT_TUPLE: u32 = 5;
    // Each node refers to the next, or to the one before; a reference is the number plus one.
    let forwards = |number| (number + 2) % (LINKS + 1);
    let chains: [(u32, Link, u64); 3] = [
        (TUPLE, &forwards, 0),
        (TUPLE, &|number| number, LINKS - 1),
        (DISTINCT_TUPLE, &forwards, 0),
    ];
    for (code, next, head) in chains {
        let nodes = (0..LINKS).map(|number| record(code, &[next(number)]));
        let named = [record(4, &[b'n'.into()]), record(10, &[head])];
        let input = module([], within(block::METADATA, nodes.chain(named)));
        let output = convert(&input, llvm(7)).unwrap();
        for dialect in ["3.2", "22"] {
            let as_text = Options::new(dialect.parse().unwrap()).format(Format::Text);
            let text = convert(&output, as_text).unwrap();
            assert!(text.split(|&byte| byte == b'\n').count() > LINKS as usize);
        }
        // LLVM's verifier recurses along the chain.
        let subject = Subject::new(7, &output);
        crate::support::succeed(subject.tool("llvm-bcanalyzer").arg("-disable-histogram"));
    }
}
