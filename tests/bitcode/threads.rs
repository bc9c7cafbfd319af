//! Several threads give what one does: the same bytes, report and errors.

use llvm_compat::translate::internals::{Step, decode, encode, is_read_on_threads, on_threads};
use llvm_compat::translate::{Options, convert};

use crate::corpus::{self, CLANG_22_O0, CLANG_22_O2_G, Producer, Source};
use crate::readers::{Subject, Verdict, assemble, check_all, full_run};
use crate::samples::{SAMPLES, every_output, llvm};

pub fn agrees_with_one_thread(input: &[u8], options: &Options, threads: usize) -> Verdict {
    let outcome = |options| convert(input, options).map_err(|error| error.to_string());
    let alone = outcome(options.clone());
    let shared = outcome(on_threads(options.clone(), threads));
    if shared == alone {
        return Ok(());
    }
    Err(format!("for {options:?}, {threads} threads give {shared:?} and one gives {alone:?}"))
}

#[test]
fn samples_in_every_form() {
    let outputs = every_output();
    check_all(SAMPLES.iter().map(|sample| (sample.name.clone(), sample)), |sample| {
        let mut outputs = outputs.iter().zip((2..=4).cycle());
        outputs.try_for_each(|(options, count)| {
            agrees_with_one_thread(&sample.bitcode, options, count)
        })
    });
}

#[test]
fn programs_are_shared_out_and_come_out_the_same() {
    let typed = Producer { compiler: "clang-14", options: &["-O2", "-g"] };
    let mut programs =
        [CLANG_22_O0, CLANG_22_O2_G, typed].map(|by| Source::Containers.by(by)).to_vec();
    if full_run() {
        programs.extend(corpus::large_programs());
        programs.extend([Source::Templates.by(CLANG_22_O0), Source::Lua.by(typed)]);
    }
    check_all(programs.into_iter().map(|program| (program.to_string(), program)), |program| {
        let bitcode = program.bitcode();
        for (release, threads) in [(7, 2), (7, 5), (14, 3), (22, 2)] {
            assert!(is_read_on_threads(&bitcode, threads), "{program} is left to one thread");
            agrees_with_one_thread(&bitcode, &Options::new(llvm(release)), threads)?;
        }
        let options = Options::new(llvm(7));
        let asked = convert(&bitcode, options.clone().threads(usize::MAX));
        assert!(asked.unwrap() == convert(&bitcode, options.threads(0)).unwrap());
        Ok(())
    });
}

/// Four functions of one size, so that each of four threads has one.
fn accessing_four_structs() -> Vec<u8> {
    const INTRINSIC: &str = "ptr @llvm.preserve.struct.access.index.p0.p0";
    let mut text = format!("declare {INTRINSIC}(ptr, i32, i32)\n");
    // Each needs one variant that is new, and one that another needs too.
    for (index, [first, second]) in [[8, 16], [32, 16], [64, 8], [128, 64]].iter().enumerate() {
        text += &format!(
            "define ptr @f{index}(ptr %p) {{
               %a = call {INTRINSIC}(ptr elementtype({{ i{first} }}) %p, i32 0, i32 0)
               %b = call {INTRINSIC}(ptr elementtype({{ i{second} }}) %a, i32 0, i32 0)
               ret ptr %b
             }}\n"
        );
    }
    assemble(22, &text)
}

#[test]
fn threads_share_the_variants_of_an_intrinsic() {
    let (bitcode, options) = (accessing_four_structs(), Options::new(llvm(14)));
    for threads in 2..=4 {
        agrees_with_one_thread(&bitcode, &options, threads).unwrap();
    }
    let output = convert(&bitcode, on_threads(options, 4)).unwrap();
    let reader = Subject::new(14, output.bytes());
    reader.verify().unwrap();
    let text = reader.disassemble().unwrap();
    for (bits, calls) in [(8, 2), (16, 2), (32, 1), (64, 2), (128, 1)] {
        let variant = format!("p0sl_i{bits}s({{ i{bits} }}*");
        let count =
            |word| text.lines().filter(|it| it.contains(word) && it.contains(&variant)).count();
        assert_eq!([count("declare "), count("call ")], [1, calls], "i{bits} in\n{text}");
    }
}

#[test]
fn block_info_within_a_function_is_ignored() {
    const BLOCK_INFO: u32 = 0;
    const FUNCTION: u32 = 12;
    let (bitcode, options) = (accessing_four_structs(), Options::new(llvm(22)));
    let (mut steps, _) = decode(&bitcode).unwrap();
    let inside = 1 + steps.iter().position(|step| *step == Step::Enter(FUNCTION)).unwrap();
    // A blob takes an abbreviation, which is here for no block.
    let record = Step::Record { code: 2, operands: Vec::new(), blob: vec![0] };
    steps.splice(inside..inside, [Step::Enter(BLOCK_INFO), record, Step::Leave]);
    let (changed, expected) = (encode(&steps), convert(&bitcode, options.clone()).unwrap());
    assert!(convert(&changed, options.clone()).unwrap() == expected);
    agrees_with_one_thread(&changed, &options, 4).unwrap();
}
